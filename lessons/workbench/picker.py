"""Naming a file, by an upload or by its path, and a workbook's sheet."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from downhill_kit.live.assets import script
from downhill_kit.tables import sheet_titles

from .layout import WIDE, row, set_visible

UPLOADS = Path("uploads")
MOST_BYTES = 10_000_000  # Jupyter cuts the connection at a message just over this size.
ANY_SHEET = ("the first with a table", "")
# These are passed over here, since reading the file will say what is wrong.
FILE_ERRORS = (OSError, ValueError, RuntimeError)


class Upload(anywidget.AnyWidget):
    """Unlike ipywidgets' own button, it looks at a file's size before it sends the file."""

    most_bytes = traitlets.Int(MOST_BYTES).tag(sync=True)
    _esm = script(Path(__file__).with_name("upload.js"))


def keep_upload(name: str, content: bytes) -> Path:
    """Store an uploaded file beside the notebook, under a name that no other file has."""
    UPLOADS.mkdir(exist_ok=True)
    path = wanted = UPLOADS / Path(name).name
    numbers = count(2)
    while path.exists() and path.read_bytes() != content:
        path = wanted.with_stem(f"{wanted.stem}-{next(numbers)}")
    path.write_bytes(content)
    return path


class Picker:
    """`on_change` is called when there is another file, sheet or version of the file to read."""

    def __init__(self, path: str, when_empty: str, on_change: Callable[[], None]) -> None:
        self.upload = Upload()
        self.path = widgets.Text(
            path,
            description="or its path",
            placeholder=when_empty,
            continuous_update=False,
            layout=WIDE,
        )
        self.sheet = widgets.Dropdown(description="sheet", options=[ANY_SHEET], layout=WIDE)
        self.widget = row(self.upload, self.path, self.sheet)
        self._on_change = on_change
        self.upload_problem = ""
        self._wanted_sheet = ""  # It outlasts a file that has no such sheet.
        self._is_listing = False
        self._opened = self.version()
        self._list_sheets()
        self.upload.on_msg(self._receive)
        self.path.observe(lambda _: self._open(), "value")
        self.path.on_msg(lambda *_: self._open() if self.upload_problem else self.catch_up())
        self.sheet.observe(lambda _: self._on_sheet(), "value")

    @property
    def file(self) -> str:
        """The path, or "" if there is none."""
        return self.path.value.strip(' "')  # Windows copies a path with quotes round it.

    def arguments(self) -> dict[str, Any]:
        """Those for the reader. After a failed upload there is nothing to read."""
        if self.upload_problem:
            raise ValueError(self.upload_problem)
        return {"sheet": self.sheet.value} if self.sheet.value else {}

    def version(self) -> tuple[object, ...]:
        """This differs whenever there is another file, or it has been written again."""
        with suppress(*FILE_ERRORS):
            if self.file:
                status = Path(self.file).expanduser().stat()
                return self.file, status.st_size, status.st_mtime_ns
        return (self.file,)

    def catch_up(self) -> None:
        """Open the file again if it has changed since it was opened."""
        if self.version() != self._opened:
            self._open()

    def _open(self) -> None:
        self.upload_problem = ""
        self._opened = self.version()
        self._list_sheets()
        self._on_change()

    def _on_sheet(self) -> None:
        if not self._is_listing:
            self._wanted_sheet = self.sheet.value
            self.upload_problem = ""
            self._on_change()

    def _list_sheets(self) -> None:
        titles = []
        with suppress(*FILE_ERRORS):
            titles = sheet_titles(Path(self.file).expanduser()) if self.file else []
        self._is_listing = True
        self.sheet.options = [ANY_SHEET, *((title, title) for title in titles)]
        self.sheet.value = self._wanted_sheet if self._wanted_sheet in titles else ""
        self._is_listing = False
        set_visible(self.sheet, len(titles) > 1)

    def _receive(self, _widget: Any, file: dict[str, Any], parts: list[memoryview]) -> None:
        if file["size"] > MOST_BYTES:
            self._fail(
                f"{file['name']} is over the {MOST_BYTES // 10**6} MB that this button can carry. "
                "Add it with Jupyter's own file browser, and type its name as the path."
            )
            return
        try:
            path = keep_upload(file["name"], b"".join(parts)).as_posix()
        except OSError as error:
            self._fail(f"Cannot keep {file['name']} beside the notebook: {error.strerror}.")
            return
        if path == self.path.value:
            self._open()
        else:
            self.path.value = path

    def _fail(self, problem: str) -> None:
        self.upload_problem = problem
        self._on_change()
