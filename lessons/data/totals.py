"""The rows of totals and means at the foot of a spreadsheet, which would ruin a fit."""

import re
from collections.abc import Sequence

import numpy as np

from .cells import is_number, numbers
from .columns import Column
from .report import some_rows

LABEL = re.compile(r"(grand )?(totals?|sum|mean|average)\b", re.IGNORECASE)
MOST = 4  # rows


def _sums_up(cells: list[str], count: int) -> bool:
    """Whether each of the last numbers is roughly the sum or the mean of those above."""
    for mark in ".,":
        body, foot = (part[np.isfinite(part)] for part in np.split(numbers(cells, mark), [-count]))
        if len(body) > 1 and len(foot):
            matches = np.isclose(foot[:, None], [body.sum(), body.mean()], rtol=0.02)
            if matches.any(axis=1).all():
                return True
    return False


def without_totals(columns: list[Column], rows: Sequence[int], notes: list[str]) -> Sequence[int]:
    """Take them off the columns. A label alone is not proof, since Total is also a company."""
    ends = ("\0".join(column.blocks[-2:]).split("\0")[-MOST:] for column in columns)
    foot = list(zip(*ends, strict=True))
    while not all(any(map(LABEL.match, row)) for row in foot):
        del foot[0]
    if not foot:
        return rows
    count, where = len(foot), some_rows(rows[-len(foot) :])
    filled = [c for c, *cells in zip(columns, *foot, strict=True) if any(map(is_number, cells))]
    if not filled or not all(_sums_up(list(column), count) for column in filled):
        notes.append(f"Labelled as a total, but kept: {where}. If it is one, delete it.")
        return rows
    notes.append(f"Passed over as the totals or means of the rows above: {where}.")
    for column in columns:
        column.blocks = ["\0".join(list(column)[:-count])]
    return rows[:-count]
