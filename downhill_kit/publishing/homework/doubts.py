"""Signs that a rebuilt notebook may not give the answers that its student meant.

Each becomes a note only if the test that it concerns loses points.
"""

from collections import defaultdict

from nbformat import NotebookNode

from .handout import ID_NAME, Cell, Handout, is_test, name_of
from .variables import names_needed_by, names_set_by


def find_doubts(
    handout: Handout, handed_in: list[Cell], cells: list[NotebookNode]
) -> dict[str, list[str]]:
    """The doubts about each test, by its name. `cells` are those of the rebuilt notebook."""
    general = _missing_or_moved(handout, handed_in)
    setters = defaultdict(set)
    for cell in cells:
        if cell.cell_type == "code" and not is_test(cell):
            for name in names_set_by(cell.source, with_imports=False):
                setters[name].add(cell.source)
    beside_work = _beside_own_work(handout, cells)
    untouched = {name_of(cell) for cell in cells if handout.is_unchanged(cell.source)}

    doubts = {}
    for test in filter(is_test, cells):
        name = test.metadata.nbgrader.grade_id
        doubts[name] = list(general)
        answer = handout.answer_above.get(name)
        asked = names_set_by(answer.source) if answer else set()
        if twice := _set_twice(asked | {ID_NAME}, setters):
            doubts[name].append(f"More than one cell sets {', '.join(sorted(twice))}.")
        elif answer and name_of(answer) in untouched & beside_work:
            doubts[name].append(f"{name_of(answer)} is not filled in, but a cell near it has work.")
    return doubts


def _missing_or_moved(handout: Handout, handed_in: list[Cell]) -> list[str]:
    doubts = []
    found = [handout.identify(cell) for cell in handed_in]
    if missing := [name for name in handout.answers if name not in found]:
        doubts.append(f"These answer cells were not found: {', '.join(missing)}.")

    order = [name_of(cell) or cell.get("id") for cell in handout.notebook.cells]
    keys = [name or cell.id for name, cell in zip(found, handed_in, strict=True)]
    places = [order.index(key) for key in keys if key and key in order]
    if places != sorted(places):
        doubts.append("Cells were moved.")
    return doubts


def _set_twice(names: set[str], setters: dict[str, set[str]]) -> set[str]:
    """Of these names, and all that they are worked out from, those that several cells set."""
    twice = set()
    followed: set[str] = set()
    waiting = set(names)
    while waiting:
        name = waiting.pop()
        sources = setters.get(name, set())
        if len(sources) > 1:
            twice.add(name)
        elif sources - followed:
            followed |= sources
            waiting.update(*map(names_needed_by, sources))
    return twice


def _beside_own_work(handout: Handout, cells: list[NotebookNode]) -> set[str | None]:
    """The names of the cells that have none of the teacher's text between them and a student's."""
    questions: list[list[NotebookNode]] = [[]]
    for cell in cells:
        if cell.cell_type != "code" and (name_of(cell) or handout.is_unchanged(cell.source)):
            questions.append([])
        else:
            questions[-1].append(cell)
    return {
        name_of(cell)
        for question in questions
        if any(name_of(cell) is None and handout.is_work(cell.source) for cell in question)
        for cell in question
    }
