"""Step 4: telling the user what was read, or what must be settled first. Their text stays text."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Array

ROWS_LISTED = 5
LONGEST_QUOTATION = 60  # characters

# Without this class, JupyterLab typesets whatever stands between two dollar signs.
NO_MATHS = 'class="mathjax_ignore tex2jax_ignore"'
CELL_STYLE = "padding: 0 0.6em; text-align: right; overflow-wrap: normal"
SCROLL_STYLE = "overflow-x: auto; contain: inline-size"  # A wide table never widens its widget.

FAR = 3  # times the range of the other values
FEW_LEVELS = 4  # Among so few, as with doses of 0, 1 and 100, a far value must also be rare.
RARE_SHARE = 1 / 5
PILE_SHARE = 1 / 200
PILE_HEIGHT = 3  # times the commonest of the next few values
PILE_NEIGHBOURS = 5
FEWEST_LEVELS_FOR_PILE = 11


class Choice(NamedTuple):
    """A value for an argument, and what that value would mean."""

    value: object
    meaning: str


class Refusal(ValueError):
    """The `problem` names no argument, so a widget can show it and offer the `choices` itself."""

    def __init__(self, problem: str, argument: str, choices: Sequence[Choice] = ()) -> None:
        super().__init__(problem, argument, choices)
        self.problem = problem
        self.argument = argument
        self.choices = tuple(choices)

    def __str__(self) -> str:
        ways = [f"{self.argument}={choice.value!r} ({choice.meaning})" for choice in self.choices]
        return f"{self.problem} Give {' or '.join(ways) or self.argument + '='}."


def some_rows(rows: Sequence[int] | NDArray[np.integer]) -> str:
    """Such as "row 4", or "rows 2, 3, 5, 8, 9 and 12 more"."""
    listed = ", ".join(map(str, rows[:ROWS_LISTED]))
    if len(rows) > ROWS_LISTED:
        listed += f" and {len(rows) - ROWS_LISTED:,} more"
    return f"row {listed}" if len(rows) == 1 else f"rows {listed}"


def counted_rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTATION else text[: LONGEST_QUOTATION - 1] + "…"


def quoted(*texts: str) -> str:
    return ", ".join(repr(shortened(text)) for text in texts)


def quoted_row(cells: Iterable[str]) -> str:
    return quoted(" | ".join(cells))


def html_report(title: str, notes: Iterable[str]) -> str:
    items = "".join(f"<li>{escape(note)}</li>" for note in notes)
    return f'<div {NO_MATHS}><b>{escape(title)}</b><ul style="margin: 0.2em 0">{items}</ul></div>'


class Reported:
    """What was read, shown as a title and a list of notes."""

    notes: tuple[str, ...]

    @property
    def title(self) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n- ".join([self.title, *self.notes])

    def _repr_html_(self) -> str:
        return html_report(self.title, self.notes)


def html_table(names: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = _html_row("th", names) + "".join(_html_row("td", row) for row in rows)
    return f'<div {NO_MATHS} style="{SCROLL_STYLE}"><table>{lines}</table></div>'


def _html_row(tag: str, cells: Iterable[str]) -> str:
    parts = (f'<{tag} style="{CELL_STYLE}">{escape(shortened(cell))}</{tag}>' for cell in cells)
    return f"<tr>{''.join(parts)}</tr>"


def outlier_notes(name: str, values: Array, rows: NDArray[np.integer]) -> list[str]:
    """Notes on a smallest or largest value that is far from the others, or far commoner."""
    notes = []
    rising, uses = np.unique(values, return_counts=True)
    for end, levels, counts in (("smallest", rising, uses), ("largest", rising[::-1], uses[::-1])):
        is_unusual = len(levels) > FEW_LEVELS or counts[0] < RARE_SHARE * len(values)
        if is_unusual and first_is_far(levels):
            far_rows = some_rows(rows[values == levels[0]])
            where = f"far from all the rest, in {far_rows}. If that is a slip"
        elif _first_is_a_pile(counts):
            where = f"in {counts[0]:,} rows. If that is a cap"
        else:
            continue
        notes.append(
            f"{name!r} has its {end} value, {levels[0]:.10g}, {where} or a code for "
            "'not measured', it bends the fit: mark it as missing to leave the rows out."
        )
    return notes


def first_is_far(levels: Array) -> bool:
    """Whether the first of some different values, in order, is far from all the others."""
    if len(levels) < 3:
        return False
    first, second, last = levels[[0, 1, -1]].tolist()
    return abs(second - first) > FAR * abs(last - second)


def _first_is_a_pile(counts: NDArray[np.integer]) -> bool:
    if len(counts) < FEWEST_LEVELS_FOR_PILE:
        return False
    neighbours = counts[1 : 1 + PILE_NEIGHBOURS]
    return counts[0] > max(PILE_SHARE * counts.sum(), PILE_HEIGHT * neighbours.max())
