"""prepare(X): the ones and z-scores, and the centre and spread of each feature."""

from typing import Any

import numpy as np

from downhill_kit.checking import Exercise, Function, same

from ..maths import Array, prepare, with_ones
from .shared.samples import related_table
from .shared.special_cases import (
    ALL_TENTHS,
    INTEGER_TABLE,
    INTEGER_TABLE_CAUTION,
    NUMPY_ALONE,
    ON_A_CONSTANT,
    ROUND_OFF_CAUTION,
    TINY_CAUTION,
    TINY_COLUMN,
    WITH_A_CONSTANT,
)
from .shared.variants import RIGHT, Variant, wrong_programs

Result = tuple[Array, Any, Any]


AXIS = "It does not work down each column separately. Use axis=0."

STATISTICS: list[Variant] = [  # Each gives the centre and the spread.
    (RIGHT, lambda X: (X.mean(axis=0), X.std(axis=0))),
    (AXIS, lambda X: (X.mean(), X.std())),
    (AXIS, lambda X: (X.mean(axis=0), np.full(X.shape[1], X.std()))),
    ("The spread is the variance. Use std.", lambda X: (X.mean(axis=0), X.var(axis=0))),
    ("It divides by the range. Use std.", lambda X: (X.mean(axis=0), np.ptp(X, axis=0))),
    (
        "Every spread is 1. Only that of a constant column should be.",
        lambda X: (X.mean(axis=0), np.ones(X.shape[1])),
    ),
]
TABLES: list[Variant] = [  # Each gives Z.
    (RIGHT, lambda X, centre, spread: with_ones((X - centre) / spread)),
    (
        "Z has no column of ones, so the intercept is left out.",
        lambda X, centre, spread: (X - centre) / spread,
    ),
    (
        "The ones are the last column of Z. Put them first.",
        lambda X, centre, spread: np.column_stack([(X - centre) / spread, np.ones(len(X))]),
    ),
    ("The mean is not subtracted.", lambda X, centre, spread: with_ones(X / spread)),
    (
        "Only the mean is divided. Write (X - centre).",
        lambda X, centre, spread: with_ones(X - centre / spread),
    ),
    ("Z holds the raw features. Put the z-scores there.", lambda X, centre, spread: with_ones(X)),
]


def prepared(statistics: Function, table: Function, X: Array) -> Result:
    centre, spread = statistics(X)
    return table(X, centre, spread), centre, spread


def agree(got: Any, expected: Any, X: Array) -> bool:
    """A deviation may divide by m − 1."""
    centre = X.mean(axis=0)
    spread = np.where(np.ptp(X, axis=0) == 0, 1, X.std(axis=0, ddof=1))
    return same(got, expected) or same(got, (with_ones((X - centre) / spread), centre, spread))


def ones_scaled(X: Array) -> Result:
    Z, centre, spread = prepare(with_ones(X))
    return Z[:, 1:], centre, spread


def spread_first(X: Array) -> Result:
    Z, centre, spread = prepare(X)
    return Z, spread, centre


EXERCISE = Exercise(
    "prepare",
    solution=prepare,
    cases=lambda rng: related_table(rng)[:1],
    agree=agree,
    examples=[(np.array([[1.0, 10.0], [3.0, 50.0]]),)],
    edge_cases={ON_A_CONSTANT: (WITH_A_CONSTANT,)},
    cautions={
        ROUND_OFF_CAUTION: (ALL_TENTHS,),
        TINY_CAUTION: (TINY_COLUMN,),
        INTEGER_TABLE_CAUTION: (INTEGER_TABLE,),
    },
    discouraged=NUMPY_ALONE,
    hints=[
        "`X.mean(axis=0)` and `X.std(axis=0)` give one number for each column.",
        "A constant column's min equals its max. `np.where(constant, 1, spread)` gives it a 1.",
        "Scale first. Then `np.column_stack([np.ones(len(X)), scaled])` adds the ones.",
    ],
    mistakes=[
        *wrong_programs(prepared, STATISTICS, TABLES),
        ("The ones are scaled too, which makes them zeros. Add them after scaling.", ones_scaled),
        ("Return the parts in this order: Z, centre, spread.", spread_first),
        ("It returns Z alone. Return the centre and the spread too.", lambda X: prepare(X)[0]),
    ],
)
