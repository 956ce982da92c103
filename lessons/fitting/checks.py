"""Turn what a learner passes in into arrays of numbers, or say what is wrong with it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..maths import Array

MOST_COLUMNS = 2_000
LARGEST = 1e300  # Leaves room to subtract one number from another.


def labels(X: ArrayLike, names: Sequence[str] = ()) -> tuple[str, ...]:
    """The names given, or else those that a pandas object carries."""
    if len(names):
        return (names,) if isinstance(names, str) else tuple(map(str, names))
    if hasattr(X, "columns"):
        return tuple(map(str, X.columns))
    name = getattr(X, "name", None)
    return (name,) if isinstance(name, str) else ()


def table(values: Any, what: str, names: Sequence[str] = ()) -> Array:
    """Finite floats in rows and columns. A flat list is one column."""
    if np.ma.is_masked(values):
        values = np.where(np.ma.getmaskarray(values), np.nan, values)
    try:
        cells = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {what} differ in length. Fill or remove the gaps.") from None
    if cells.ndim not in (1, 2) or cells.dtype.kind in "cmM":
        raise ValueError(f"{what} must be a list or a table of real numbers, one row an example.")
    if not cells.size:
        raise ValueError(f"{what} has no {'columns' if len(cells) else 'rows'}. Give it some data.")
    cells = cells.reshape(len(cells), -1)
    if cells.shape[1] > MOST_COLUMNS:
        raise ValueError(f"{what} has over {MOST_COLUMNS:,} columns. Choose fewer.")
    if names and len(names) != cells.shape[1]:
        raise ValueError(
            f"{what} has {cells.shape[1]} columns but {len(names)} names. Give one name to each."
        )
    try:
        numbers = cells.astype(float, copy=False)
    except (ValueError, TypeError, OverflowError):
        numbers = np.array([[_number(cell) for cell in row] for row in cells])
    with np.errstate(all="ignore"):
        if np.isfinite(np.linalg.norm(numbers)):  # The quickest way to find that all is well.
            return numbers
    bounds = f" between -{LARGEST} and {LARGEST}"
    for row, column in np.argwhere(~(np.abs(numbers) <= LARGEST))[:1]:
        raise ValueError(
            f"{what} has {str(cells[row, column])[:40]!r} in row {row}, column "
            f"{repr(names[column]) if names else column} (counting from 0). Remove that row, "
            f"or put a number{bounds * bool(np.isfinite(numbers[row, column]))} there."
        )
    return numbers


def _number(cell: str) -> float:
    try:
        return float(cell)
    except (ValueError, TypeError, OverflowError):
        return np.nan


def examples(X: Any, y: Any, names: Sequence[str]) -> tuple[Array, Array]:
    """X and y, with one y for each row of X."""
    features, targets = table(X, "X", names), table(y, "y")
    if len(features) != len(targets):
        raise ValueError(f"X has {len(features)} rows, but y has {len(targets)}. Give one y a row.")
    if targets.shape[1] > 1:
        raise ValueError(f"y has {targets.shape[1]} columns. Choose one to predict.")
    left, right = (v.index if hasattr(v, "iloc") else None for v in (X, y))
    if left is not None and right is not None and not left.equals(right) and left.isin(right).all():
        raise ValueError(
            "X and y have the same row labels in different orders. "
            "Pair them by label with y.loc[X.index], or by position with y.to_numpy()."
        )
    return features, targets[:, 0]


def new_rows(X: Any, names: tuple[str, ...], n: int) -> Array:
    """Rows to predict, with the fit's n columns in the fit's order."""
    if n > 1 and hasattr(X, "to_frame"):
        X = X.to_frame().T  # One pandas row, whose labels are column names.
    given = labels(X)
    if names and given and given != names:
        if unclear := [name for name in names if given.count(name) != 1 or names.count(name) > 1]:
            raise ValueError(
                f"X needs exactly one column named {unclear[0]!r}. Give it the columns {names}, "
                "or pass X.to_numpy() to match columns by position."
            )
        X = np.asarray(X)[:, [given.index(name) for name in names]]
    rows = table(X, "X", names if given else ())
    if n > 1 and np.ndim(X) == 1:
        rows = rows.T  # With several features, a flat list can only be one example.
    if rows.shape[1] != n:
        raise ValueError(f"X has {rows.shape[1]} columns, but the fit needs {n}. Give it those.")
    return rows
