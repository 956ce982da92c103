"""What a notebook says of itself, and the order of a folder of them."""

import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .links import Link, as_text, composed, links_in, signposts

SHORT_PATH = "The short path"
PRIMERS = "Primers"
REFERENCE = "Reference"
LESSONS = "Lessons"  # the part of a notebook that names no other

NUMBER = r"\d{1,3}(?:\.\d+)?[a-z]?"  # 04, 4, 4b or 4.5
FILE_NUMBER = re.compile(rf"{NUMBER}(?=[ _.-])")
HEADING = re.compile(rf"\s*# +(?:{NUMBER}\. +)?(?P<title>.*\S)")
MINUTES = re.compile(r"\bAllow (\d+) minutes")


@dataclass(eq=False)
class Lesson:
    file: str
    notebook: NotebookNode

    @property
    def stem(self) -> str:
        return Path(self.file).stem

    @property
    def page(self) -> str:
        return f"{self.stem}.html"

    @property
    def number(self) -> str:
        """From the file's name. It is empty if that has none."""
        found = FILE_NUMBER.match(self.file)
        return found[0] if found else ""

    @property
    def text_cells(self) -> list[NotebookNode]:
        return [cell for cell in self.notebook.cells if cell.cell_type == "markdown"]

    @property
    def has_code(self) -> bool:
        return any(cell.cell_type == "code" for cell in self.notebook.cells)

    @property
    def opening(self) -> str:
        """The first cell of text."""
        return next((cell.source for cell in self.text_cells), "")

    @property
    def title(self) -> str:
        """A notebook with no heading is called by its file."""
        heading = HEADING.match(self.opening)
        return heading["title"] if heading else self.stem

    @property
    def numbered_title(self) -> str:
        has_heading = HEADING.match(self.opening)
        return f"{self.number}. {self.title}" if self.number and has_heading else self.title

    @property
    def first_paragraph(self) -> str:
        """The first that can be shown away from its cell, which one with a picture cannot."""
        for paragraph in map(str.strip, without_heading(self.opening).split("\n\n")):
            is_prose = not paragraph.startswith(("#", "Needs:")) and not signposts(paragraph)
            if is_prose and "![" not in paragraph:
                return paragraph
        return ""

    @property
    def id(self) -> str:
        return self.notebook.metadata.get("downhill", {}).get("id", "")

    @property
    def part(self) -> str:
        return self.notebook.metadata.get("downhill", {}).get("part", LESSONS)

    @property
    def question(self) -> str:
        return self.notebook.metadata.get("downhill", {}).get("question", self.first_paragraph)

    @property
    def minutes(self) -> int | None:
        found = MINUTES.search(self.opening)
        return int(found[1]) if found else None

    @property
    def needs(self) -> list[Link]:
        lines = [line for line in self.opening.splitlines() if line.startswith("Needs:")]
        return [link for line in lines for link in links_in(line)]

    @property
    def signposts(self) -> dict[str, Link]:
        """The Before and Next of its opening."""
        lines = map(signposts, self.opening.splitlines())
        return {label: link for line in lines for label, link in line.items()}

    @property
    def is_aside(self) -> bool:
        """Whether it stands outside the sequence of lessons, as a primer or a glossary does."""
        return not self.number and self.part in (PRIMERS, REFERENCE)

    @property
    def link(self) -> str:
        return Link(as_text(self.title), self.file).markdown()


def without_heading(source: str) -> str:
    heading = HEADING.match(source)
    return source[heading.end() :].strip() if heading else source


def sort_key(file: str) -> str:
    """2 comes before 10, and 3 before 3b."""
    words = re.sub("[_-]", " ", Path(file).stem.lower())
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(10), words)


def neighbours(lesson: Lesson, lessons: list[Lesson]) -> tuple[Lesson | None, Lesson | None]:
    """The lessons before and after it. An aside has those that its own opening names."""
    if lesson.is_aside:
        by_file = {each.file: each for each in lessons}
        named = {label: by_file.get(link.file) for label, link in lesson.signposts.items()}
        return named.get("Before"), named.get("Next")
    sequence = [None, *(each for each in lessons if not each.is_aside), None]
    place = sequence.index(lesson)
    return sequence[place - 1], sequence[place + 1]


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(
            f"{path.name} cannot be read as a notebook ({error}). "
            f"Mend it, or move it out of {path.parent}."
        ) from error


def read_lesson(path: Path) -> Lesson:
    return Lesson(composed(path.name), read_notebook(path))


def in_order(lessons: list[Lesson]) -> list[Lesson]:
    return sorted(lessons, key=lambda lesson: (sort_key(lesson.file), lesson.file))


def read_lessons(folder: Path) -> list[Lesson]:
    return in_order([read_lesson(path) for path in folder.glob("*.ipynb")])
