"""Showing a widget together with a fallback for where no kernel runs."""

import html
from collections.abc import Callable
from typing import Any, NamedTuple

import anywidget
import ipywidgets
import traitlets
from IPython.core.formatters import JSONFormatter
from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle, display

from .assets import script, style
from .closing import close_on_rerun, close_widget

LAB_MIME = "application/vnd.downhill.lab+json"
RUN_ALL = "run the notebook from the top (in the Run menu, Run All Cells)"
# The rules travel in the output itself, since a reopened notebook has loaded none of our files.
RULES = " ".join(style("fallback.css").partition("*/")[2].split())


class Still(NamedTuple):
    """A picture to show in place of a widget."""

    png: str  # in base 64
    description: str
    caption: str


class _LiveMarker(anywidget.AnyWidget):
    """Has no look. It is in the page only when the widget beside it is live."""

    _esm = script("fallback.js")
    box_id = traitlets.Unicode().tag(sync=True)  # Its messages go by that box. See lab._Channel.


class _Shown(ipywidgets.VBox):  # type: ignore[misc]
    """One showing of a widget."""

    def __init__(self, widget: Any) -> None:
        self.fallbacks: list[DisplayHandle] = []
        super().__init__(layout={"overflow": "visible"})
        self.marker = _LiveMarker(box_id=self.model_id)
        self.children = [widget, self.marker]
        self.on_msg(self._answer)
        close_on_rerun(self._discard)

    def __repr__(self) -> str:
        return ""  # Where widgets cannot be shown, the fallback says all that there is to say.

    def add_fallback(self, bundle: dict[str, str], metadata: dict[str, Any] | None = None) -> None:
        self.fallbacks.append(display(bundle, metadata=metadata, raw=True, display_id=True))

    def _answer(self, _box: Any, request: dict[str, bool], _buffers: Any) -> None:
        """Where style rules cannot hide the fallbacks, the view asks twice to erase them."""
        if not request["erase"]:
            self.send({"cell_has_ended": True})
            return
        while self.fallbacks:
            self.fallbacks.pop().update({"text/plain": ""}, raw=True)

    def _discard(self) -> None:
        self.on_msg(self._answer, remove=True)
        self.children = [self.marker]  # The widget belongs to whoever made it.
        close_widget(self)


def show(widget: Any, *, fallback: str) -> None:
    """Display a widget. The words `fallback` replace it whenever it has no kernel."""
    shown = _Shown(widget)
    display(shown)
    words = f'<p class="widget-fallback mathjax_ignore"><em>{html.escape(fallback)}</em></p>'
    shown.add_fallback({"text/html": f"<style>{RULES}</style>{words}", "text/plain": fallback})


def show_with_still(widget: Any, *, still: Callable[[], Still]) -> None:
    """Display a widget, and a picture for where it cannot run, which is drawn while it loads."""
    shown = _Shown(widget)
    display(shown)
    png, description, caption = still()
    shown.add_fallback({"image/png": png}, metadata={"image/png": {"alt": description}})
    advice = f'<span class="still-advice">To move it, {RUN_ALL}.</span>'
    about = f"<em>This is a still picture. {html.escape(description)} {advice}</em>"
    words = f'<p class="still-words mathjax_ignore">{html.escape(caption)} {about}</p>'
    shown.add_fallback({"text/html": f"<style>{RULES}</style>{words}", "text/plain": caption})


def export_labs(convert: Callable[[Any], dict[str, Any]]) -> None:
    """From now on this kernel shows a lab as `convert(lab)`, in one output of type LAB_MIME."""
    shell: Any = get_ipython()
    formatters = shell.display_formatter
    formatter = JSONFormatter(parent=formatters, format_type=LAB_MIME, print_method="_repr_lab_")
    formatter.for_type_by_name("downhill_kit.live.lab", "Lab", convert)
    formatters.formatters[LAB_MIME] = formatter


def exporter(lab: Any) -> Callable[[Any], dict[str, Any]] | None:
    """The function that `export_labs` was given, if it was called."""
    shell: Any = get_ipython()
    if shell is None or LAB_MIME not in shell.display_formatter.formatters:
        return None
    return shell.display_formatter.formatters[LAB_MIME].lookup(lab)
