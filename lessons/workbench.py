"""Lesson 13's widgets: choosing a file and its columns, and saving predictions."""

from collections.abc import Callable, Collection, Sequence
from html import escape
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from . import labs
from .data import HOUSES_FILE, LoadedTable, Sheet, read_sheet, save_csv
from .data.report import PLAIN
from .live import Lab
from .live.cells import close_on_rerun, close_widget

UPLOADS = Path("uploads")
DECIMALS = [("as the file suggests", None), ("1,234.5", "."), ("1.234,5", ",")]


def _text(words: str) -> str:
    # A widget typesets whatever stands between two dollar signs, unless told not to.
    return f'<div {PLAIN} style="white-space: pre-wrap; line-height: 1.5">{escape(words)}</div>'


def keep_upload(name: str, content: bytes) -> Path:
    """Store an uploaded file beside the notebook, under a name that no other file has."""
    UPLOADS.mkdir(exist_ok=True)
    plain = Path(Path(name).name)
    paths = (UPLOADS / (f"{plain.stem}-{n}{plain.suffix}" if n > 1 else plain) for n in count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    path.write_bytes(content)
    return path


class Chooser:
    """Upload or name a file, and pick its columns. `.table` is what has been chosen."""

    def __init__(self, path: str | Path | None = None) -> None:
        self.upload = widgets.FileUpload(description="Upload a file", layout={"width": "12em"})
        self.path = widgets.Text(
            str(path or ""), description="or its path", continuous_update=False
        )
        self.path.placeholder = "empty for the Sacramento houses"
        self.target = widgets.Dropdown(description="target")
        self.features = widgets.SelectMultiple(description="features", rows=5)
        self.decimal = widgets.Dropdown(description="numbers", options=DECIMALS)
        self.preview, self.report, self._picture = widgets.HTML(), widgets.HTML(), widgets.VBox()
        rows = [self.upload, self.path], [self.target, self.features, self.decimal]
        file, columns = (widgets.Box(row, layout={"flex_flow": "row wrap"}) for row in rows)
        self.widget = widgets.VBox([file, self.preview, columns, self.report, self._picture])
        self._sheet: Sheet | None = None
        self._table: LoadedTable | None = None
        self._lab: Lab | None = None
        self._problem, self._busy = "", False
        self.upload.observe(lambda _: self._attempt(self._receive), "value")
        self.path.observe(lambda _: self._attempt(self._open), "value")
        for widget in (self.target, self.features, self.decimal):
            widget.observe(lambda _: self._attempt(self._choose), "value")
        close_on_rerun(self.close)
        self._attempt(self._open)

    @property
    def table(self) -> LoadedTable:
        if self._table is None:
            raise ValueError(f"No table is chosen yet. {self._problem}")
        return self._table

    @property
    def code(self) -> str:
        """Python that repeats the choices."""
        path = repr(self.path.value) if self.path.value else "lessons.data.HOUSES_FILE"
        columns = f"target={self.target.value!r}, features={list(self.features.value)!r}"
        decimal = f", decimal={self.decimal.value!r}" if self.decimal.value else ""
        return f"table = lessons.load_table({path}, {columns}{decimal})"

    def _attempt(self, action: Callable[[], None]) -> None:
        """Drop the old table, so that it cannot pass for the new one, and show any failure."""
        if self._busy:  # An action sets other widgets, which call here again.
            return
        self._busy, self._table, self._picture.children = True, None, ()
        self.report.value = _text("Reading…")
        if self._lab:
            self._lab.close()
            self._lab = None
        try:
            action()
        except (ValueError, OSError) as error:
            self._problem = str(error)
            self.report.value = _text(self._problem)
        finally:
            self._busy = False

    def _receive(self) -> None:
        files, self.upload.value = self.upload.value, ()
        self.path.value = keep_upload(files[0].name, bytes(files[0].content)).as_posix()
        self._open()

    def _open(self) -> None:
        self._sheet, self.preview.value, self.target.options, self.features.options = (
            None,
            "",
            (),
            (),
        )
        self._sheet = sheet = read_sheet(self.path.value.strip(' "') or HOUSES_FILE)
        self.preview.value, self.decimal.value = sheet.preview(), None
        self.target.options = self.features.options = sheet.names
        *self.features.value, self.target.value = sheet.numeric or sheet.names
        self._choose()

    def _choose(self) -> None:
        if self._sheet is None:
            raise ValueError(self._problem)
        self.features.value = [name for name in self.features.value if name != self.target.value]
        self._table = self._sheet.table(self.target.value, self.features.value, self.decimal.value)
        self._lab = labs.scatter(self._table)
        self._picture.children = [self._lab.widget]
        self.report.value = self._table._repr_html_()

    def __repr__(self) -> str:
        return f"Chooser: {self._table or self._problem}"

    def _ipython_display_(self) -> None:
        if self._lab:
            self._lab.show(self.widget, repr(self))
        else:
            display(self.widget)

    def close(self) -> None:
        if self._lab:
            self._lab.close()
        close_widget(self.widget)
        self._sheet = None


def save_button(names: Sequence[str], columns: Sequence[Collection[Any]]) -> None:
    """Show a button that writes the columns as CSV. It replaces a file only if asked to."""
    name = widgets.Text("predictions.csv", description="file")
    replace = widgets.Checkbox(description="replace it if it exists", indent=False)
    button, said = widgets.Button(description="Save"), widgets.HTML()

    def save(_: Any) -> None:
        try:
            path = save_csv(name.value, names, columns, overwrite=replace.value)
            said.value = _text(f"Saved {path}. To download it, right-click it in the file browser.")
        except ValueError as error:
            said.value = _text(str(error).replace("overwrite=True", "tick the box"))
        replace.value = False

    button.on_click(save)
    box = widgets.VBox([widgets.HBox([name, button, replace]), said])
    close_on_rerun(lambda: close_widget(box))
    text = "Run this cell for a button that saves the predictions."
    display(box._repr_mimebundle_() | {"text/plain": text}, raw=True)
