"""standardize(X_train, X): X as z-scores, by the columns of X_train."""

import numpy as np

from downhill_kit.checking import Exercise, Function, same

from ..maths import Array, standardize
from .shared.samples import random_numbers, random_shape
from .shared.special_cases import (
    ALL_TENTHS,
    INTEGER_TABLE,
    INTEGER_TABLE_CAUTION,
    ROUND_OFF_CAUTION,
    TINY_CAUTION,
    TINY_COLUMN,
)
from .shared.variants import RIGHT, Variant, wrong_programs

OWN = "X is scaled by its own statistics. Take both the mean and the deviation from X_train."
AXIS = "It does not work down each column separately. Use axis=0."
VARIANCE = "It divides by the variance. Use std."
RANGE = "It divides by the range, as some books do. A z-score divides by the standard deviation."
MIN_MAX = (
    "This is min-max scaling, which other books use. A z-score subtracts the mean and divides by "
    "the standard deviation."
)
NOT_CENTRED = "The mean is not subtracted."
NOT_DIVIDED = "It is not divided by the standard deviation."

# What may be subtracted and what may be divided by, each with what is wrong with it.
CENTRES: list[Variant] = [
    (RIGHT, lambda X_train, X: X_train.mean(axis=0)),
    (OWN, lambda X_train, X: X.mean(axis=0)),
    (AXIS, lambda X_train, X: X_train.mean()),
    (f"{OWN}\n{AXIS}", lambda X_train, X: X.mean()),
    (NOT_CENTRED, lambda X_train, X: 0),
]
SPREADS: list[Variant] = [
    (RIGHT, lambda X_train, X: X_train.std(axis=0)),
    (OWN, lambda X_train, X: X.std(axis=0)),
    (OWN, lambda X_train, X: X.std(axis=0, ddof=1)),
    (AXIS, lambda X_train, X: X_train.std()),
    (AXIS, lambda X_train, X: X_train.std(ddof=1)),
    (f"{OWN}\n{AXIS}", lambda X_train, X: X.std()),
    (VARIANCE, lambda X_train, X: X_train.var(axis=0)),
    (f"{OWN}\n{VARIANCE}", lambda X_train, X: X.var(axis=0)),
    (RANGE, lambda X_train, X: np.ptp(X_train, axis=0)),
    (NOT_DIVIDED, lambda X_train, X: 1),
]


def cases(rng: np.random.Generator) -> tuple[Array, Array]:
    rows, columns = random_shape(rng)
    units = rng.choice([0.1, 1, 100], size=columns)
    X_train = units * random_numbers(rng, rows + 2, columns)
    return X_train, units * random_numbers(rng, rows, columns)


def agree(got: Array, expected: Array, X_train: Array, X: Array) -> bool:
    """The deviation may divide by m or by m - 1."""
    m = len(X_train)
    constant = np.ptp(X_train, axis=0) == 0
    by_m_less_one = expected * np.where(constant, 1, np.sqrt((m - 1) / m))
    return same(got, expected) or same(got, by_m_less_one)


def scaled(centre: Function, spread: Function, X_train: Array, X: Array) -> Array:
    return (X - centre(X_train, X)) / spread(X_train, X)


def works_along_rows(function: Function) -> str | None:
    """On square arrays the wrong axis raises no error, so it shows in the numbers."""
    X_train, X = np.random.default_rng(0).normal(size=(2, 3, 3))
    got = function(X_train, X)
    for keepdims in (False, True):
        mean = X_train.mean(axis=1, keepdims=keepdims)
        deviation = X_train.std(axis=1, keepdims=keepdims)
        if agree(got, (X - mean) / deviation, X_train, X):
            return AXIS
    return None


EXERCISE = Exercise(
    "standardize",
    solution=standardize,
    cases=cases,
    examples=[(np.array([[1.0, 10], [5, 30]]), np.array([[3.0, 40], [7, 10], [2, 25]]))],
    agree=agree,
    hints=[
        "Each column has its own mean and deviation, and both come from `X_train`.",
        "`X_train.mean(axis=0)` and `X_train.std(axis=0)` give one number for each column.",
        "A constant column's min equals its max. Divide by `np.where(constant, 1, deviation)`.",
    ],
    edge_cases={
        "It fails on a constant column of X_train, whose deviation is 0. Subtract that "
        "column's mean, and divide by 1.": (np.array([[1.0, 1], [1, 5]]), np.array([[2.0, 3]])),
        "It fails when X_train has a constant column and X has several rows.": (
            np.array([[2.0, 7, 0], [6, 7, 0]]),
            np.array([[4.0, 7, 3], [0, 9, 0]]),
        ),
        "It fails when a column of X_train begins and ends with the same value.": (
            np.array([[1.0], [7], [7], [1]]),
            np.array([[10.0]]),
        ),
    },
    cautions={
        ROUND_OFF_CAUTION: (ALL_TENTHS, ALL_TENTHS),
        TINY_CAUTION: (TINY_COLUMN, TINY_COLUMN),
        INTEGER_TABLE_CAUTION: (INTEGER_TABLE, INTEGER_TABLE),
    },
    mistakes=[
        *wrong_programs(scaled, CENTRES, SPREADS),
        (MIN_MAX, lambda X_train, X: (X - X_train.min(axis=0)) / np.ptp(X_train, axis=0)),
        (f"{MIN_MAX}\n{OWN}", lambda X_train, X: (X - X.min(axis=0)) / np.ptp(X, axis=0)),
        (
            "Only the mean is divided. Write (X - mean).",
            lambda X_train, X: X - X_train.mean(axis=0) / X_train.std(axis=0),
        ),
        (
            "It scales X_train. Scale X, by the statistics of X_train.",
            lambda X_train, X: standardize(X_train, X_train),
        ),
    ],
    probes=[works_along_rows],
)
