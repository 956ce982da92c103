"""Reading the files that were handed in. Only the text of cells is read: no output, no settings."""

import hashlib
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from .handout import Cell, Handout

MOST_MEGABYTES = 20
MOST_CELLS = 500
MOST_LINES = 20_000
MOST_CHARACTERS = 1_000_000

Opener = Callable[[], IO[bytes]]


@dataclass
class Upload:
    """One file."""

    path: PurePosixPath
    modified: float
    cells: list[Cell] = field(default_factory=list)
    typed_id: str = ""
    fault: str = ""  # why it cannot be graded, such as "is not a notebook"

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([str(self.path), self.cells]).encode()).hexdigest()

    @property
    def version(self) -> str:
        """The time tells a file that is graded twice from one that is handed in twice."""
        return f"{self.digest} {self.modified}"


def as_text(text: str) -> str:
    """Without the halves of characters that JSON and file names can hold, and UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def read_uploads(source: Path, handout: Handout) -> list[Upload]:
    """Every file in a folder or a zip, or one notebook. Nothing is unpacked."""
    if source.is_dir():
        paths = [path for path in source.rglob("*") if path.is_symlink() or not path.is_dir()]
        return _read_all([_on_disk(path, source) for path in paths], handout)
    if source.suffix == ".ipynb" and source.exists():
        return _read_all([_on_disk(source, source.parent)], handout)
    try:
        archive = ZipFile(source)
    except (BadZipFile, OSError) as error:
        raise ValueError(
            f"Cannot read {source}: {error}. Give a folder, or a zip, of the students' files."
        ) from None
    with archive:
        files: list[tuple[str, float, Opener]] = [
            (
                entry.filename,
                time.mktime((*entry.date_time, 0, 0, -1)),
                partial(archive.open, entry),
            )
            for entry in archive.infolist()
            if not entry.is_dir()
        ]
        return _read_all(files, handout)


def _on_disk(path: Path, folder: Path) -> tuple[str, float, Opener]:
    def open_plain_file() -> IO[bytes]:
        if path.is_symlink() or not path.is_file():  # A link could lead to the solutions.
            raise OSError("not a plain file")
        return path.open("rb")

    return path.relative_to(folder).as_posix(), path.lstat().st_mtime, open_plain_file


def _read_all(files: list[tuple[str, float, Opener]], handout: Handout) -> list[Upload]:
    uploads = []
    for name, modified, opener in files:
        upload = Upload(PurePosixPath(as_text(name)), modified)
        if _is_clutter(upload.path):
            continue
        try:
            upload.cells = _read(opener, handout)
            upload.typed_id = handout.id_in([cell.source for cell in upload.cells])
        except ValueError as fault:
            upload.fault = str(fault)
        uploads.append(upload)
    return uploads


def _is_clutter(path: PurePosixPath) -> bool:
    """What Jupyter, Word and the operating system leave in a folder."""
    if not path.parts or path.name in ("Thumbs.db", "desktop.ini"):
        return True
    return any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)


def _read(opener: Opener, handout: Handout) -> list[Cell]:
    most_bytes = MOST_MEGABYTES * 2**20
    try:
        with opener() as stream:
            content = stream.read(most_bytes + 1)
    except Exception as error:  # Each kind of compression has errors of its own.
        raise ValueError(f"could not be read ({error})") from None
    if len(content) > most_bytes:
        raise ValueError(f"is larger than {MOST_MEGABYTES} MB")
    try:
        cells = [_cell(cell) for cell in json.loads(content)["cells"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("is not a notebook") from None
    if len(cells) > MOST_CELLS:
        raise ValueError(f"has more than {MOST_CELLS} cells")
    if sum(len(cell.source.splitlines()) for cell in cells) > MOST_LINES:
        raise ValueError(f"has more than {MOST_LINES:,} lines")
    if sum(len(cell.source) for cell in cells) > MOST_CHARACTERS:
        raise ValueError(f"has more than {MOST_CHARACTERS:,} characters in its cells")
    if not handout.is_answered_by(cells):
        raise ValueError("is not this assignment")
    return cells


def _cell(cell: Any) -> Cell:
    name = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id")
    return Cell(
        name=name if isinstance(name, str) else None,
        id=cell["id"] if isinstance(cell.get("id"), str) else None,
        is_code=cell["cell_type"] == "code",
        source=as_text("".join(cell["source"])),
    )
