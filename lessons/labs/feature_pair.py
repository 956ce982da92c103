"""Two features of a table, and the shape of their bowl, for the labs on scaling."""

from typing import Any

import numpy as np

from downhill_kit.drawing import (
    number,
)

from .. import maths
from ..data import Table, sacramento
from ..maths import Array
from .drawable import drawable, sample, without_constants, without_units

MOST_ROWS = 2000
MOST_FEATURES = 20  # among which a second one is sought
COLLINEAR = 1 - 1e-9  # a correlation
HIGHEST_CONDITION = 1e15  # Beyond it, the flattest curvature is lost in round-off.
ROOM_FOR_A_NAME = 100  # points


def feature_pair(data: Any) -> tuple[Table, list[str]]:
    """The first feature and the next that is not collinear with it, and what to say of that."""
    given = drawable(data, default=sacramento)
    table = without_constants(given, needed=2)
    candidates = table.X[:, :MOST_FEATURES]
    rows = sample(len(table.y), MOST_ROWS, *candidates.T)
    with_the_first = np.abs(np.corrcoef(candidates[rows].T))[0]
    others = np.flatnonzero(with_the_first < COLLINEAR)
    if not len(others):
        raise ValueError(f"The features are all collinear with {table.features[0]}. Add another.")
    chosen = [0, others[0]]
    names = tuple(without_units(table.features[j]) for j in chosen)
    notes = []
    if len(rows) < len(table.y):
        notes.append(f"Only a sample of the {len(table.y):,} rows is used.")
    if len(given.features) > 2:
        notes.append("Only the two features named are used.")
    return Table(candidates[rows][:, chosen], table.y[rows], names, table.target), notes


def capped_condition(H: Array) -> float:
    curvatures = np.linalg.eigvalsh(H)
    if curvatures[0] * HIGHEST_CONDITION <= curvatures[-1]:
        return HIGHEST_CONDITION
    return maths.condition_number(H)


def number_up_to(value: float, limit: float) -> str:
    return number(value, 2) if value < limit else f"over {number(limit)}"


def describe_bowl(H: Array) -> str:
    condition = number_up_to(capped_condition(H), HIGHEST_CONDITION)
    limit = number(maths.alpha_limit(H))
    return f"The condition number is {condition}, and α must stay under {limit}."
