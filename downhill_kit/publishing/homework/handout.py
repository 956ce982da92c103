"""The notebook that students were given, and how its cells are known again in theirs."""

import re
from collections import Counter
from itertools import takewhile
from typing import NamedTuple

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_locked, is_solution

from .variables import names_set_by

ID_NAME = "STUDENT_ID"
ID_VALUE = r"""(?:["']([^"'\n]{1,200})["']|(\d{1,200}))"""


class Cell(NamedTuple):
    """A cell as it was handed in."""

    name: str | None  # nbgrader's grade_id
    id: str | None  # Jupyter's
    is_code: bool
    source: str


def name_of(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def is_test(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and is_grade(cell) and not is_solution(cell)


def is_code_answer(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and is_solution(cell)


def is_written_answer(cell: NotebookNode) -> bool:
    return cell.cell_type != "code" and is_solution(cell)


def above_the_answers(cells: list[NotebookNode]) -> list[NotebookNode]:
    return list(takewhile(lambda cell: not is_solution(cell) and not is_test(cell), cells))


def set_up_cells(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The read-only code that stands above the first answer."""
    return [
        cell for cell in above_the_answers(cells) if cell.cell_type == "code" and is_locked(cell)
    ]


class Handout:
    def __init__(self, notebook: NotebookNode) -> None:
        self.notebook = notebook
        self.named = {name: cell for cell in notebook.cells if (name := name_of(cell))}
        self.answers = {name: cell for name, cell in self.named.items() if is_solution(cell)}
        self.text = "\n".join(cell.source for cell in notebook.cells)
        self.lines = {"", *map(str.strip, self.text.splitlines())}
        self.sources = Counter(cell.source.strip() for cell in notebook.cells)
        self.answer_above: dict[str, NotebookNode] = {}  # the nearest, by the name of each test
        answer = None
        for name, cell in self.named.items():
            if is_code_answer(cell):
                answer = cell
            elif is_test(cell) and answer:
                self.answer_above[name] = answer

    def identify(self, cell: Cell) -> str | None:
        """The name of the given cell that this is. Some editors drop a cell's metadata."""
        if cell.name in self.named:
            return cell.name
        for name, given in self.named.items():
            if cell.id and cell.id == given.get("id"):
                return name
        text = cell.source.strip()
        for name, given in self.named.items():
            if text and text == given.source.strip() and self.sources[text] == 1:
                return name
        return None

    def is_unchanged(self, source: str) -> bool:
        return source.strip() in self.sources

    def new_lines(self, source: str) -> list[str]:
        return [line for line in source.splitlines() if line.strip() not in self.lines]

    def is_work(self, source: str) -> bool:
        """Whether a cell has anything typed in it, besides an ID."""
        is_typed = bool(source.strip()) and not self.is_unchanged(source)
        return is_typed and names_set_by(source) != {ID_NAME}

    def has_work_in(self, cells: list[Cell]) -> bool:
        return any(self.is_work(cell.source) for cell in cells)

    def is_answered_by(self, cells: list[Cell]) -> bool:
        """Whether the cells are this assignment: one answer is named, or most are recognised."""
        if any(cell.name in self.answers for cell in cells):
            return True
        found = {self.identify(cell) for cell in cells}
        made = {name for cell in cells for name in names_set_by(cell.source)}
        recognised = [
            name in found or bool(names_set_by(answer.source) & made)
            for name, answer in self.answers.items()
        ]
        return 2 * sum(recognised) > len(recognised)

    def tests_to_retry(self) -> list[str]:
        """The tests whose answer no later given cell sets, so that it is still there at the end."""
        tests = []
        cells = self.notebook.cells
        for test, answer in self.answer_above.items():
            asked = names_set_by(answer.source)
            later = cells[cells.index(self.named[test]) + 1 :]
            if asked and not any(asked & names_set_by(cell.source) for cell in later):
                tests.append(test)
        return tests

    def id_in(self, sources: list[str]) -> str:
        """The first ID that is typed after `STUDENT_ID =`, or over that name in the set-up."""
        patterns = [rf"^{ID_NAME} *= *{ID_VALUE}"]
        for cell in set_up_cells(self.notebook.cells):
            uses = [line for line in cell.source.splitlines() if ID_NAME in line]
            patterns += [re.escape(line).replace(ID_NAME, ID_VALUE) for line in uses]
        match = re.search("|".join(patterns), "\n".join(sources), re.MULTILINE)
        return match[match.lastindex or 0].strip() if match else ""
