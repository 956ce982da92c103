"""Controls with which a learner overrules the reader, when it has not asked."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from downhill_kit.tables.opening import CODE_PAGES, SEPARATORS

from .layout import WIDE, row, set_visible

AS_FOUND = ("as the file suggests", "")
HEADER_ROWS = 30  # that the list offers


class Settings:
    """They are out of sight until `switch` is ticked."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        rows = [(f"row {number}", number) for number in range(1, HEADER_ROWS + 1)]
        self._lists = {  # by argument
            "header": _list("names in", [("no row", 0), *rows]),
            "separator": _list("separator", [(name, mark) for mark, name in SEPARATORS.items()]),
            "encoding": _list("letters", [(name, code) for code, name in CODE_PAGES.items()]),
            "decimal": _list("decimals", [("1,234.5", "."), ("1.234,5", ",")]),
        }
        self.missing = widgets.Text(
            description="missing",
            placeholder="codes, such as -200; <0.1",
            continuous_update=False,
            layout=WIDE,
        )
        self.switch = widgets.Checkbox(description="more settings")
        self.widget = row(*self._lists.values(), self.missing)
        set_visible(self.widget, False)
        self.switch.observe(lambda change: set_visible(self.widget, change.new), "value")
        for control in self.widget.children:
            control.observe(lambda _: on_change(), "value")

    @property
    def for_file(self) -> dict[str, Any]:
        """The arguments of `read_sheet`."""
        values = {name: self._lists[name].value for name in ("header", "separator", "encoding")}
        return {name: value for name, value in values.items() if value != ""}

    @property
    def for_columns(self) -> dict[str, Any]:
        """The arguments of a sheet's `table`."""
        codes = [code.strip() for code in self.missing.value.split(";") if code.strip()]
        values = {"decimal": self._lists["decimal"].value, "missing": codes}
        return {name: value for name, value in values.items() if value}

    def reset(self) -> None:
        for control in self.widget.children:
            control.value = ""


def _list(description: str, options: list[Any]) -> Any:
    return widgets.Dropdown(description=description, options=[AS_FOUND, *options], layout=WIDE)
