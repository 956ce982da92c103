"""The buttons that download or save predictions."""

from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from downhill_kit.live.assets import script
from downhill_kit.live.closing import close_on_rerun, close_widget
from downhill_kit.live.showing import show
from downhill_kit.tables import Table, save_csv
from downhill_kit.tables.report import counted_rows
from downhill_kit.tables.saving import WORKBOOK_SUFFIXES, csv_bytes, titled_columns

from .freshness import RUN_AGAIN, Check, check_for
from .layout import alert, explain, row, words

STALE = f"Your file or your choices have changed since these predictions were made. {RUN_AGAIN}"


class Download(anywidget.AnyWidget):
    """A button that asks the kernel for a file, which may be on another computer.

    anywidget hears nothing from the kernel if its script was slow to load, so the messages go by
    way of a plain widget.
    """

    channel_id = traitlets.Unicode().tag(sync=True)
    _esm = script(Path(__file__).with_name("download.js"))


class Saver:
    """It refuses unless `is_fresh`, and replaces a file only if asked to."""

    def __init__(self, usual_name: str, is_fresh: Check) -> None:
        self._usual_name = usual_name
        self._is_fresh = is_fresh
        self._names: list[str] = []
        self._columns: list[list[Any]] = []
        self.name = widgets.Text(usual_name, description="file", placeholder=usual_name)
        self.said = widgets.HTML()
        self.download = Download(channel_id=self.said.model_id)
        self.save = widgets.Button(description="Save", tooltip="Keep it beside the notebook")
        self.replace = widgets.Checkbox(description="Save may replace a file", indent=False)
        controls = row(self.name, self.download, self.save, self.replace)
        self.widget = widgets.VBox([controls, self.said])
        self.save.on_click(lambda _: self._save())
        self.said.on_msg(self._send)

    def offer(self, names: Any, columns: Any) -> None:
        self._names, self._columns = titled_columns(names, columns)
        self.said.value = ""

    def file_to_download(self) -> tuple[str, bytes] | None:
        try:
            name = self._checked_path().name
        except ValueError as error:
            self.said.value = alert(explain(error))
            return None
        self.said.value = words(f"Sent {name} to your browser, with {self._contents()}.")
        return name, csv_bytes(self._names, self._columns)

    def _send(self, _widget: Any, request: dict[str, str], _buffers: Any) -> None:
        if file := self.file_to_download():
            name, content = file
            self.said.send({"asker": request["asker"], "name": name}, buffers=[content])

    def _save(self) -> None:
        try:
            path = self._checked_path()
            content = csv_bytes(self._names, self._columns)
            if not (path.is_file() and path.read_bytes() == content):  # as after a double click
                save_csv(path, self._names, self._columns, overwrite=self.replace.value)
            self.said.value = words(f"Saved {path}, with {self._contents()}.")
        except (ValueError, OSError) as error:
            self.said.value = alert(explain(error))
        self.replace.value = False

    def _checked_path(self) -> Path:
        """The typed name, ending in .csv, provided that there is something fresh to put there."""
        if not self._is_fresh():
            raise ValueError(STALE)
        path = Path(self.name.value.strip(' "').rstrip(".") or self._usual_name)
        if path.suffix.lower() in WORKBOOK_SUFFIXES:
            return path.with_suffix(".csv")
        return path if path.suffix.lower() == ".csv" else Path(f"{path}.csv")

    def _contents(self) -> str:
        return f"{counted_rows(len(self._columns[0]))} of {', '.join(self._names)}"


def save_button(names: Any, columns: Any = None, *, table: Table | None = None) -> None:
    """Show buttons that download or save columns as CSV. They are given as to `save_csv`.

    `table` is the one that they came from: the buttons refuse once its chooser has moved on.
    """
    titled = titled_columns(names, columns)  # Bad columns are refused before any widget is made.
    saver = Saver("predictions.csv", check_for(table))
    saver.offer(*titled)
    saver.widget.add_class("bench")
    close_on_rerun(lambda: close_widget(saver.widget))
    show(saver.widget, fallback="Run this cell for a button that saves the predictions.")
