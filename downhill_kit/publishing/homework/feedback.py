"""A student's page of feedback. nbgrader's own calls every question "Test cell"."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader
from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from .handout import is_test, name_of
from .records import Record, read_graded, write_whole
from .releasing import Assignment

# A heading's words, without the points that it offers.
HEADING = re.compile(r"^#+ +(.+?)(?: \([\d.]+ points?\))?$", re.MULTILINE)
TEMPLATES = Environment(loader=PackageLoader(__name__.rpartition(".")[0]), autoescape=True)


@dataclass
class Task:
    score: float
    most: float
    is_waiting: bool  # to be marked by hand


@dataclass
class Marks:
    record: Record
    score: float
    most: float
    tasks: dict[str, Task]  # in the notebook's order
    comments: dict[str, str]  # the teacher's, by the name of the answer's cell

    @property
    def waiting(self) -> int:
        return sum(task.is_waiting for task in self.tasks.values())


def write_feedback(assignment: Assignment, marks: Marks) -> None:
    student = marks.record.student
    cells = read_graded(assignment, student).cells
    page = TEMPLATES.get_template("feedback.html").render(
        assignment=assignment.name,
        student=student.name or student.id,
        marks=marks,
        cells=cells,
        titles=_titles(cells, marks),
        scores={name: _in_words(task) for name, task in marks.tasks.items()},
        markdown=_markdown,
        is_test=is_test,
    )
    write_whole(assignment.file("feedback", student.key, ".html"), page.encode())


def _titles(cells: list[NotebookNode], marks: Marks) -> dict[str, str]:
    """Each task is called by the heading above it, or by its own name if it has none to itself."""
    headings = {}
    heading = ""
    for cell in cells:
        if cell.cell_type == "markdown":
            heading = [heading, *HEADING.findall(cell.source)][-1]
        if (name := name_of(cell)) in marks.tasks:
            headings[name] = heading
    uses = Counter(headings.values())
    return {name: title if title and uses[title] == 1 else name for name, title in headings.items()}


def _in_words(task: Task) -> str:
    return "not marked yet" if task.is_waiting else f"{task.score:g} of {task.most:g}"


def _markdown(source: str, attachments: Any = None) -> Markup:
    """The teacher's words. A student's were made plain text when the notebook was rebuilt."""
    renderer = IPythonRenderer(escape=False, attachments=attachments)
    return Markup(MarkdownWithMath(renderer=renderer).render(source))
