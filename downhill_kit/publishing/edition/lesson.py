"""What the pages need to know of a notebook: its heading, its question, its time, its picture."""

import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

HEADING = re.compile(r"# +(?:(?P<number>\d+)\. +)?(?P<title>.+)")
# A row of a table of contents: | [title](notebook) | question | minutes |
ENTRY = re.compile(
    r"^\| *\[.+\]\((?P<file>[\w-]+\.ipynb)\).*?\| *(?P<question>.+?) *\| *(?P<minutes>\d+) *\|$",
    re.MULTILINE,
)


@dataclass
class Lesson:
    file: str
    notebook: NotebookNode
    number: str  # empty if it has none
    title: str
    question: str = ""
    minutes: int | None = None

    @property
    def page(self) -> str:
        return Path(self.file).with_suffix(".html").name


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(
            f"{path.name} cannot be read as a notebook ({error}). "
            f"Mend it, or move it out of {path.parent}."
        ) from error


def read_lesson(path: Path) -> Lesson:
    """The heading moves out of the first cell. A notebook with none is called by its file."""
    notebook = read_notebook(path)
    for cell in notebook.cells[:1]:
        if cell.cell_type == "markdown" and (heading := HEADING.match(cell.source)):
            cell.source = cell.source[heading.end() :].strip()
            paragraphs = cell.source.split("\n\n")
            # An attached picture cannot be shown away from its cell.
            opening = next((text for text in paragraphs if "attachment:" not in text), "")
            number = heading["number"] or ""
            return Lesson(path.name, notebook, number, heading["title"], question=opening)
    return Lesson(path.name, notebook, number="", title=path.stem)


def read_lessons(folder: Path) -> list[Lesson]:
    """The notebooks in order. The first one's table of contents gives questions and minutes."""
    lessons = {path.name: read_lesson(path) for path in sorted(folder.glob("*.ipynb"))}
    if not lessons:
        raise ValueError(f"There are no notebooks in {folder}.")
    first = next(iter(lessons.values()))
    for cell in first.notebook.cells:
        for entry in ENTRY.finditer(cell.source):
            if listed := lessons.get(entry["file"]):
                listed.question = entry["question"]
                listed.minutes = int(entry["minutes"])
    return list(lessons.values())
