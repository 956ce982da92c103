"""The words and layout that lesson 13's widgets share."""

from html import escape
from typing import Any

from ipywidgets import Box

from downhill_kit.tables import Refusal
from downhill_kit.tables.report import NO_MATHS

WIDE = {"width": "27em", "max_width": "98%"}
ALERT_STYLE = "font-weight: 600; border-left: 4px solid #e73; padding: 0.3em 0.8em"
ADVICE = {  # for each argument that a refusal may name, what stands for it in the widgets
    "features": "Choose at least one feature.",
    "target": "Choose a target.",
    "overwrite": "Use another name, or tick the box.",
}


def explain(error: Exception) -> str:
    """What went wrong, with advice that suits a widget in place of Python's arguments."""
    if isinstance(error, Refusal):
        return f"{error.problem} {ADVICE.get(error.argument, 'Choose from the list.')}"
    return str(error)


def words(text: str, style: str = "") -> str:
    return compact(f'<div {NO_MATHS} style="white-space: pre-wrap; {style}">{escape(text)}</div>')


def alert(text: str) -> str:
    return words(text, ALERT_STYLE)


def compact(html: str) -> str:
    return f'<div style="line-height: 1.5; overflow-wrap: anywhere">{html}</div>'


def row(*parts: Any) -> Any:
    return Box(parts, layout={"flex_flow": "row wrap", "margin": "0.2em 0", "grid_gap": "0 0.6em"})


def set_visible(widget: Any, is_visible: bool) -> None:
    widget.layout.display = "" if is_visible else "none"


def call_text(function: str, first: str, arguments: dict[str, Any]) -> str:
    """A call as Python, such as f(first, name='value')."""
    keywords = [f"{name}={value!r}" for name, value in arguments.items()]
    return f"{function}({', '.join(filter(None, [first, *keywords]))})"
