"""The released notebook with a student's work put in.

The given cells keep their order, and each of the student's own stays after the cell that it
followed. Nothing that the student typed is dropped, and nothing else of theirs has any say.
"""

import re
from collections import defaultdict
from copy import deepcopy
from html import escape, unescape
from typing import NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from .doubts import find_doubts
from .handout import (
    ID_NAME,
    Cell,
    Handout,
    is_code_answer,
    is_written_answer,
    name_of,
    set_up_cells,
)
from .variables import names_set_by

ANSWERED_ABOVE = "# This is answered in a cell above."
FOUND_ELSEWHERE = "*The cell for this answer was empty. These words are from other cells.*\n\n"
PLAIN_TEXT = '<pre style="white-space: pre-wrap; word-break: normal">{}</pre>'
PROSE_IN_CODE = re.compile(r"(#|(\b[^\W\d]+[,.]? ){6}).*")  # a comment, or six words in a row


class Rebuilt(NamedTuple):
    notebook: NotebookNode
    notes: list[str]
    doubts: dict[str, list[str]]  # for each test, the notes that matter only if it loses points
    may_retry: list[str]  # the tests that may be run again at the end


def rebuild(handout: Handout, handed_in: list[Cell]) -> Rebuilt:
    kept, added = _match(handout, handed_in)
    notebook = deepcopy(handout.notebook)
    cells = list(map(_new_cell, added[None]))
    notes = []
    restored = []
    for cell in notebook.cells:
        name = name_of(cell)
        if name is None:
            if cell.cell_type != "code":  # Such code is the student's, and is among the added.
                cells.append(cell)
            continue
        theirs = kept.get(name)
        following = added[name]
        if is_code_answer(cell):
            cell.source = cell.source if theirs is None else theirs
        elif is_written_answer(cell):  # Students often write under the cell, and not in it.
            parts = [theirs or "", *(more.source for more in following if not more.is_code)]
            following = [more for more in following if more.is_code]
            if written := [part for part in parts if handout.new_lines(part)]:
                cell.source = as_plain_text("\n\n".join(written))
            elif words := _stray_words(handout, handed_in):
                cell.source = FOUND_ELSEWHERE + as_plain_text("\n".join(words))
                notes.append(f"The cell for {name} is empty, but other cells have words to read.")
        elif cell.cell_type == "code" and theirs != cell.source:
            restored.append(name)
            if theirs:  # It may hold an import, an ID or an answer.
                cells.append(new_code_cell(theirs))
        elif words := handout.new_lines(theirs or ""):
            cells.append(new_markdown_cell(as_plain_text("\n".join(words))))
        cells += [cell, *map(_new_cell, following)]

    notebook.cells = _with_id_first(handout, cells)
    _clear_needless_stubs(handout, notebook.cells)
    if restored:
        notes.append(f"Edited or deleted cells were put back: {', '.join(restored)}.")
    doubts = find_doubts(handout, handed_in, notebook.cells)
    return Rebuilt(notebook, notes, doubts, handout.tests_to_retry())


def _match(
    handout: Handout, handed_in: list[Cell]
) -> tuple[dict[str, str], dict[str | None, list[Cell]]]:
    """The source of each given cell, and the other cells by the name of the one before them."""
    kept: dict[str, str] = {}
    added = defaultdict(list)
    previous = None
    for cell in handed_in:
        name = handout.identify(cell)
        if name and name not in kept:
            kept[name] = cell.source
            previous = name
        elif cell.is_code or handout.new_lines(cell.source):
            added[previous].append(cell)
    return kept, added


def _stray_words(handout: Handout, handed_in: list[Cell]) -> list[str]:
    """Every line of the student's that could be a written answer, and is not in the cell of one."""
    written = {name for name, cell in handout.answers.items() if is_written_answer(cell)}
    first_copies: dict[str | None, Cell] = {}
    for cell in handed_in:
        first_copies.setdefault(handout.identify(cell), cell)
    in_place = [cell for name, cell in first_copies.items() if name in written]
    return [
        line
        for cell in handed_in
        if cell not in in_place
        for line in handout.new_lines(cell.source)
        if not cell.is_code or _has_own_prose(handout, line)
    ]


def _has_own_prose(handout: Handout, line_of_code: str) -> bool:
    prose = PROSE_IN_CODE.search(line_of_code)
    return prose is not None and prose[0].strip() not in handout.text


def _with_id_first(handout: Handout, cells: list[NotebookNode]) -> list[NotebookNode]:
    """Without the ID's cell if it is blank, and with any ID that was typed further down."""
    cells = [
        cell
        for cell in cells
        if not (handout.is_unchanged(cell.source) and names_set_by(cell.source) == {ID_NAME})
    ]
    set_up = set_up_cells(cells)
    above = cells[: cells.index(set_up[0])] if set_up else []
    typed = handout.id_in([text_of(cell) for cell in cells])
    if typed and not any(ID_NAME in names_set_by(cell.source) for cell in above):
        cells.insert(0, new_code_cell(f"{ID_NAME} = {typed!r}"))
    return cells


def _clear_needless_stubs(handout: Handout, cells: list[NotebookNode]) -> None:
    """An answer cell that is as it was given must not overwrite an answer in a cell above it."""
    stubs = {cell.source.strip() for cell in handout.answers.values()}
    typed: set[str] = set()
    for cell in cells:
        names = names_set_by(cell.source)
        if not handout.is_unchanged(cell.source):
            typed |= names
        elif cell.source.strip() in stubs and names and names <= typed:
            cell.source = ANSWERED_ABOVE


def _new_cell(cell: Cell) -> NotebookNode:
    if cell.is_code:
        return new_code_cell(cell.source)
    return new_markdown_cell(as_plain_text(cell.source))


def as_plain_text(text: str) -> str:
    """nbgrader's marking page runs any HTML in a cell, with the rights of the teacher's Jupyter."""
    return PLAIN_TEXT.format("<br>".join(escape(text).splitlines()))


def text_of(cell: NotebookNode) -> str:
    """What was typed in a cell of a rebuilt notebook."""
    plain = cell.cell_type != "code" and re.search(PLAIN_TEXT.format("(.*)"), cell.source)
    return unescape(plain[1].replace("<br>", "\n")) if plain else cell.source
