"""Naming a file, by an upload or by its path, and a workbook's sheet."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from downhill_kit.tables import sheet_titles

from .parts import WIDE, row, set_visible
from .transfer import MOST_BYTES, Upload, keep_upload

ANY_SHEET = ("the first with a table", "")
# These are passed over here, since reading the file will say what is wrong.
FILE_ERRORS = (OSError, ValueError, RuntimeError)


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
        self._upload_problem = ""
        self._wanted_sheet = ""  # It outlasts a file that has no such sheet.
        self._is_listing = False
        self._opened = self._state()
        self._list_sheets()
        self.upload.on_msg(self._receive)
        self.path.observe(lambda _: self._open(), "value")
        self.path.on_msg(lambda *_: self._on_enter())
        self.sheet.observe(lambda _: self._on_sheet(), "value")

    @property
    def file(self) -> str:
        """The path, or "" if there is none."""
        return self.path.value.strip(' "')  # Windows copies a path with quotes round it.

    @property
    def arguments(self) -> dict[str, Any]:
        return {"sheet": self.sheet.value} if self.sheet.value else {}

    def refuse_failed_upload(self) -> None:
        if self._upload_problem:
            raise ValueError(self._upload_problem)

    def version(self) -> tuple[int, int] | None:
        """This differs whenever the file has been written again."""
        with suppress(*FILE_ERRORS):
            if self.file:
                status = Path(self.file).expanduser().stat()
                return status.st_size, status.st_mtime_ns
        return None

    def catch_up(self) -> None:
        """Open the file again if it has changed since it was opened."""
        if self._state() != self._opened:
            self._open()

    def _state(self) -> tuple[str, tuple[int, int] | None]:
        return self.file, self.version()

    def _on_enter(self) -> None:
        if self._upload_problem:
            self._open()
        else:
            self.catch_up()

    def _open(self) -> None:
        self._upload_problem = ""
        self._opened = self._state()
        self._list_sheets()
        self._on_change()

    def _on_sheet(self) -> None:
        if not self._is_listing:
            self._wanted_sheet = self.sheet.value
            self._upload_problem = ""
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
        self._upload_problem = problem
        self._on_change()
