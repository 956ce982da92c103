"""Lesson 13's widgets: choosing a file and its columns, and saving predictions."""

from collections.abc import Callable, Collection, Sequence
from html import escape
from itertools import count
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from IPython.display import display

from . import labs
from .data import HOUSES_FILE, LoadedTable, Sheet, read_sheet, save_csv
from .data.report import PLAIN
from .live import Lab
from .live.cells import close_on_rerun, close_widget

UPLOADS = Path("uploads")
MOST_BYTES = 10_000_000  # Jupyter cuts the connection at a message just over this size.
WIDE = {"layout": {"width": "27em"}}
ALERT = "font-weight: 600; border-left: 4px solid #e73; padding: 0.3em 0.8em"
DECIMALS = [("as the file suggests", ""), ("1,234.5", "."), ("1.234,5", ",")]


# A reopened notebook has only an error message where a widget was. This shows a line in its place.
ASLEEP = (
    "<style>.jp-OutputArea-child:has(+ * > * > .bench-note):not(:has(.bench)),"
    ".jp-OutputArea-child:has(.bench) + :has(.bench-note) {{display:none}}</style>"
    '<p class="bench-note"><em>{}</em></p>'
)


class _Upload(anywidget.AnyWidget):
    """Unlike ipywidgets' own button, it looks at a file's size before it sends the file."""

    most = traitlets.Int(MOST_BYTES).tag(sync=True)
    _esm = """export default { render({ model, el }) {
      el.innerHTML = `<input type="file" hidden>
        <button class="jupyter-widgets jupyter-button widget-button">Upload a file</button>`;
      const [input, button] = el.children;
      button.onclick = () => input.click();
      input.onchange = async () => {
        const [file] = input.files;
        const content = file.size <= model.get("most") ? [await file.arrayBuffer()] : [];
        model.send({ name: file.name, size: file.size }, undefined, content);
        input.value = "";
      };
    } }"""


def _show(widget: Any, purpose: str) -> None:
    text = f"Run this cell for {purpose}."
    display(widget._repr_mimebundle_() | {"text/plain": text}, raw=True)
    display({"text/html": ASLEEP.format(text)}, raw=True)


def _text(words: str, style: str = "") -> str:
    return _compact(f'<div {PLAIN} style="white-space: pre-wrap; {style}">{escape(words)}</div>')


def _compact(html: str) -> str:
    return f'<div style="line-height: 1.5">{html}</div>'


def _row(*parts: Any) -> Any:
    return widgets.Box(
        parts, layout={"flex_flow": "row wrap", "margin": "0.3em 0", "grid_gap": "0 0.6em"}
    )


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
        self.upload = _Upload()
        self.path = widgets.Text(str(path or ""), description="or its path", **WIDE)
        self.path.placeholder, self.path.continuous_update = "empty for the houses", False
        self.target = widgets.Dropdown(description="target", **WIDE)
        self.features = widgets.SelectMultiple(description="features", rows=4, **WIDE)
        self.decimal = widgets.Dropdown(description="numbers", options=DECIMALS, **WIDE)
        self.preview, self.report, self._picture = widgets.HTML(), widgets.HTML(), widgets.VBox()
        file = _row(self.upload, self.path)
        columns = _row(widgets.VBox([self.target, self.decimal]), self.features)
        self.widget = widgets.VBox([file, self.preview, columns, self.report, self._picture])
        # "lab-view" tells the lab's still picture that this is live, even while it holds no lab.
        self.widget.add_class("bench").add_class("lab-view")
        self._sheet: Sheet | None = None
        self._table: LoadedTable | None = None
        self._lab: Lab | None = None
        self._problem, self._busy = "", False
        self.upload.on_msg(lambda _, file, parts: self._attempt(lambda: self._receive(file, parts)))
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
    def _file(self) -> str:
        return self.path.value.strip(' "')  # Windows copies a path with quotes round it.

    @property
    def code(self) -> str:
        """Python that repeats the choices."""
        path = repr(self._file) if self._file else "lessons.data.HOUSES_FILE"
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
            said = str(error).replace("Give features=.", "Choose at least one feature.")
            self._problem = said.replace("Give the right one.", "Choose one under “numbers”.")
            self.report.value = _text(self._problem, ALERT)
        finally:
            self._busy = False

    def _receive(self, file: dict[str, Any], parts: list[memoryview]) -> None:
        self._clear()
        if file["size"] > MOST_BYTES:
            raise ValueError(
                f"{file['name']} is over the 10 MB that this button can carry. Drag it into the "
                "file browser on the left, and type its name as the path."
            )
        self.path.value = keep_upload(file["name"], b"".join(parts)).as_posix()
        self._open()

    def _clear(self) -> None:
        self._sheet, self.preview.value = None, ""
        self.target.options = self.features.options = ()

    def _open(self) -> None:
        self._clear()
        self._sheet = sheet = read_sheet(self._file or HOUSES_FILE)
        self.preview.value, self.decimal.value = _compact(sheet.preview()), ""
        self.target.options = self.features.options = sheet.names
        self.features.rows = min(max(len(sheet.names), 4), 10)
        *self.features.value, self.target.value = sheet.numeric or sheet.names
        self._choose()

    def _choose(self) -> None:
        if self._sheet is None:
            raise ValueError(self._problem)
        self.features.value = [name for name in self.features.value if name != self.target.value]
        decimal = self.decimal.value or None
        table = self._sheet.table(self.target.value, self.features.value, decimal)
        self._table, self._lab = table, labs.scatter(table)
        self._picture.children = [self._lab.widget]
        self.report.value = _compact(table._repr_html_())

    def __repr__(self) -> str:
        return f"Chooser: {self._table or self._problem}"

    def _ipython_display_(self) -> None:
        if self._lab:
            self._lab.show(self.widget, repr(self))
        else:
            _show(self.widget, "the lists that choose a file and its columns")

    def close(self) -> None:
        if self._lab:
            self._lab.close()
        close_widget(self.widget)
        self._sheet = None


def save_button(names: Sequence[str], columns: Sequence[Collection[Any]]) -> None:
    """Show a button that writes the columns as CSV. It replaces a file only if asked to."""
    name = widgets.Text("predictions.csv", description="file", continuous_update=False)
    replace = widgets.Checkbox(description="replace it if it exists", indent=False)
    button, said = widgets.Button(description="Save"), widgets.HTML()

    def save(_: Any) -> None:
        try:
            path = save_csv(name.value, names, columns, overwrite=replace.value)
            what = f"{path}, with {len(columns[0]):,} rows of {', '.join(names)}"
            said.value = _text(f"Saved {what}. To download it, right-click it in the file browser.")
        except ValueError as error:
            said.value = _text(str(error).replace("overwrite=True", "tick the box"), ALERT)
        replace.value = False

    button.on_click(save)
    box = widgets.VBox([_row(name, button, replace), said]).add_class("bench")
    close_on_rerun(lambda: close_widget(box))
    _show(box, "a button that saves the predictions")
