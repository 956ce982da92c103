"""split_rows(X, y): X_train, X_test, y_train, y_test, with a random quarter in the test set."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from downhill_kit.checking import Exercise, Function, same

from ..maths import Array, split_rows
from .shared.samples import random_numbers
from .shared.special_cases import NUMPY_ALONE


def cases(rng: np.random.Generator) -> tuple[Array, Array]:
    """No two ys are equal, so each shows which row it came from."""
    rows = int(rng.integers(48, 64))  # so many that no shuffle picks a pattern by chance
    columns = int(rng.integers(1, 4))
    return random_numbers(rng, rows, columns), 100 + np.arange(rows, dtype=float)


def is_regular(rows: list[int], m: int) -> bool:
    """Whether these are evenly spaced, as the last quarter or every fourth row would be."""
    gaps = np.diff(sorted(rows))
    return m / 8 < len(rows) < m / 2 and np.ptp(gaps) == 0


def faults_in(parts: Any, X: Array, y: Array) -> Iterator[str]:
    X_train, X_test, y_train, y_test = map(np.asarray, parts)
    if X_test.shape[1:] != X.shape[1:] and y_train.shape[1:] == X.shape[1:]:
        yield "Return the parts in this order: X_train, X_test, y_train, y_test."
        return
    if len(X_train) != len(y_train) or len(X_test) != len(y_test):
        yield "X and y are cut in different ways, so some rows of X have no y. Cut both alike."
        return

    row_of = {target: row for row, target in enumerate(y)}
    train_rows = [row_of[target] for target in y_train.ravel()]
    test_rows = [row_of[target] for target in y_test.ravel()]
    if not (same(X_train, X[train_rows]) and same(X_test, X[test_rows])):
        yield "Rows of X are paired with the wrong y. Both need the same shuffled order."
        return
    if sorted(train_rows + test_rows) != list(range(len(y))):
        yield "Some rows are used twice, or not at all. Each must be in exactly one set."
    if is_regular(train_rows, len(y)) or is_regular(test_rows, len(y)):
        yield (
            "The rows are not shuffled before the cut, so the test set is not random. A file is "
            "often sorted, and then its end is unlike its start."
        )
    if abs(len(test_rows) - len(y) / 4) >= 1:  # A quarter may be rounded up or down.
        yield f"The test set is not a quarter of the rows: it has {len(test_rows)} of {len(y)}."


def agree(got: Any, expected: Any, X: Array, y: Array) -> bool:
    """Any shuffle will do, so there is no one answer to compare with."""
    return not any(faults_in(got, X, y))


def every_fault(function: Function) -> str | None:
    for case in EXERCISE.ordinary_cases:
        X, y = case.arguments.values()
        if faults := list(faults_in(function(X, y), X, y)):
            return "\n".join(faults)
    return None


EXERCISE = Exercise(
    "split_rows",
    solution=split_rows,
    cases=cases,
    agree=agree,
    probes=[every_fault],
    discouraged=NUMPY_ALONE,
    hints=[
        "Shuffle the row numbers once, and use them for both X and y.",
        "`order[:k]` is the first k row numbers, and `order[k:]` is the rest. A quarter of the "
        "rows is `len(y) // 4`.",
        "`X[test_rows]` and `y[test_rows]` pick the same houses.",
    ],
)
