"""What is taken from a teacher's folder: the notebooks at its top, and the files in data/."""

import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from nbformat import NotebookNode

from .lesson import Lesson, in_order, read_lesson, read_notebook

DATA = "data"
FRONT_PAGE = "index.html"
HIDDEN = (".", "~$")  # Excel keeps a file with the second beside a workbook that is open.
# What nbgrader takes out of a teacher's source, to make the students' version.
TEACHERS_ONLY = re.compile(r"^[ \t#=]*BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)", re.MULTILINE)


class Folder:
    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise ValueError(f"{path} is not a folder. Make one with `downhill copy DIR`.")
        self.path = path
        self.notes: list[str] = []
        self.lessons = in_order(list(self._lessons()))
        self.data = [file.relative_to(path) for file in self._files_in(path / DATA)]
        if not self.lessons:
            raise ValueError(f"There are no notebooks in {path}.")
        refuse_clashing_pages(self.lessons)
        for file in self.data:
            if file.suffix == ".ipynb":
                refuse_solutions(file.as_posix(), read_notebook(path / file))

    def _takes(self, path: Path) -> bool:
        if path.name.startswith(HIDDEN):
            return False
        if path.is_symlink():  # It could lead to anything on the teacher's disk.
            name = path.relative_to(self.path).as_posix()
            self.notes.append(f"{name} is a symbolic link, and is left out. Put a copy there.")
            return False
        return True

    def _lessons(self) -> Iterator[Lesson]:
        for path in filter(self._takes, sorted(self.path.glob("*.ipynb"))):
            lesson = read_lesson(path)
            refuse_solutions(lesson.file, lesson.notebook)
            if any(cell.source.strip() for cell in lesson.notebook.cells):
                yield lesson
            else:
                self.notes.append(f"{lesson.file} is empty, and is left out.")

    def _files_in(self, folder: Path) -> Iterator[Path]:
        if not (folder.is_dir() and self._takes(folder)):
            return
        for path in sorted(folder.iterdir()):
            if path.is_dir():
                yield from self._files_in(path)
            elif self._takes(path) and path.is_file():
                yield path


def refuse_to_mix(source: Path, site: Path) -> None:
    """The site's folder is put on the web whole, and the next build must not take it for data."""
    if source.is_relative_to(site) or site.is_relative_to(source / DATA):
        raise ValueError(
            f"A site in {site} would be mixed with your own files. "
            f"Give it a folder of its own, such as {source / 'site'}."
        )


def refuse_clashing_pages(lessons: list[Lesson]) -> None:
    taken = {FRONT_PAGE: "the front page"}
    for lesson in lessons:
        page = lesson.page.lower()  # Some disks ignore case.
        if page in taken:
            raise ValueError(f"The page of {lesson.file} would be {taken[page]} too. Rename it.")
        taken[page] = f"that of {lesson.file}"


def may_be_answered(cell: NotebookNode) -> bool:
    """Whether it is an answer cell of a homework, and not known to be as it was handed out."""
    grading = cell.metadata.get("nbgrader", {})
    if not grading.get("solution"):
        return False
    if "checksum" not in grading or find_spec("nbgrader") is None:
        return True
    from nbgrader.utils import compute_checksum

    return compute_checksum(cell) != grading["checksum"]


def refuse_solutions(name: str, notebook: NotebookNode) -> None:
    if any(TEACHERS_ONLY.search(cell.source) or may_be_answered(cell) for cell in notebook.cells):
        raise ValueError(
            f"{name} is homework, and seems to hold solutions, so nothing was published. "
            "Move it out of the folder."
        )
