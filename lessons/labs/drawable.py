"""Making a table fit to draw: checking it, sampling it, and changing its units."""

from collections.abc import Callable
from typing import Any

import numpy as np

from downhill_kit.drawing import rescaled, shared_digits, to_digits

from ..data import Table, as_table
from ..fitting import examples
from ..maths import Array
from .rmse import rms

LARGEST_DRAWN = 1e60
SMALLEST_RANGE = 1e-60
ROUND_OFF = 1e-13  # A column that varies by less than this share of itself is constant.
MOST_NAMED = 3  # constant columns, in one message
SMALLEST_ROUND_SIZE = 0.4


def sample(m: int, most: int, *columns: Array) -> Any:
    """Row numbers at random, and those of each column's extremes, which must not go unseen."""
    extremes = [row for column in columns for row in (column.argmin(), column.argmax())]
    return np.unique([*np.random.RandomState(0).permutation(m)[:most], *extremes])


def drawable(data: Any, default: Callable[[], Table]) -> Table:
    """The learner's table, or else the lab's own. Its numbers are finite, and of a sane size."""
    table = default() if data is None else as_table(data)
    X, y = examples(table.X, table.y, table.features)
    names = [*table.features, table.target]
    ranges = [*np.ptp(X, axis=0), np.ptp(y)]
    for name, spread, first in zip(names, ranges, [*X[0], y[0]], strict=True):
        if spread + abs(first) > LARGEST_DRAWN or 0 < spread < SMALLEST_RANGE:
            raise ValueError(f"{name} is too large or too small to draw. Change its units.")
    return Table(X, y, table.features, table.target)


def _varies(columns: Array) -> Any:
    return np.ptp(columns, axis=0) > ROUND_OFF * np.abs(columns[0])


def without_constants(table: Table, needed: int = 1) -> Table:
    """The table less its constant features. The target must vary, and `needed` features too."""
    varies = _varies(table.X)
    if varies.sum() < needed or not _varies(table.y):
        constant = [table.features[j] for j in np.flatnonzero(~varies)]
        if not _varies(table.y):
            constant.append(table.target)
        reasons = "".join(f" Every row has the same {name}." for name in constant[-MOST_NAMED:])
        raise ValueError(f"Choose a target and {needed} or more features that vary.{reasons}")
    if varies.all():
        return table
    kept = tuple(table.features[j] for j in np.flatnonzero(varies))
    return Table(table.X[:, varies], table.y, kept, table.target)


def without_units(name: str) -> str:
    """Such as "area", for the column "area, sq ft"."""
    return name.split(", ")[0]


def in_round_units(
    values: Array, label: str, *, largest: float, by_powers_of: int, shifted_beyond: float
) -> tuple[Array, str]:
    """Values of a size under `largest`, and the formula that gives them, as a label.

    Those that lie over `shifted_beyond` deviations from 0, as years do, are first moved to it.
    """
    origin = 0.0
    if abs(values.mean()) > shifted_beyond * values.std():
        origin = to_digits(values.min(), shared_digits(values) + 2)
    size = rms(values - origin)
    factor = 1.0
    if not SMALLEST_ROUND_SIZE < size <= largest:
        power = np.log(size / largest) / np.log(by_powers_of)
        factor = by_powers_of ** float(np.ceil(round(power, 9)))
    return (values - origin) / factor, rescaled(label, origin, factor)
