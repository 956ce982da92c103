"""Turn what a learner passes in into arrays of numbers, or say what is wrong with it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..maths import Array

MOST_COLUMNS = 2_000
LARGEST = 1e300  # Leaves room to subtract one number from another.
NOT_REAL = "cmM"  # numpy's letters for complex numbers, lengths of time and dates
LONGEST_QUOTE = 40  # characters of a bad cell that an error shows


def column_names(X: ArrayLike, names: Sequence[str] = ()) -> tuple[str, ...]:
    """The names given, or else those that a pandas object carries."""
    if len(names):
        return (names,) if isinstance(names, str) else tuple(map(str, names))
    if hasattr(X, "columns"):
        return tuple(map(str, X.columns))
    name = getattr(X, "name", None)
    return (name,) if isinstance(name, str) else ()


def examples(X: Any, y: Any, names: Sequence[str]) -> tuple[Array, Array]:
    """X and y, with one y for each row of X."""
    features = _finite_numbers(X, "X", names)
    targets = _finite_numbers(y, "y")
    if len(features) != len(targets):
        raise ValueError(f"X has {len(features)} rows, but y has {len(targets)}. Give one y a row.")
    if targets.shape[1] > 1:
        raise ValueError(f"y has {targets.shape[1]} columns. Choose one to predict.")
    both_pandas = hasattr(X, "iloc") and hasattr(y, "iloc")
    if both_pandas and not X.index.equals(y.index) and X.index.isin(y.index).all():
        raise ValueError(
            "X and y have the same row labels in different orders. "
            "Pair them by label with y.loc[X.index], or by position with y.to_numpy()."
        )
    return features, targets[:, 0]


def new_rows(X: Any, names: tuple[str, ...], n: int) -> Array:
    """Rows to predict, with the fit's n columns in the fit's order."""
    if np.isscalar(X) or getattr(X, "ndim", None) == 0:
        X = np.atleast_1d(X)
    if n > 1 and hasattr(X, "to_frame"):
        X = X.to_frame().T  # One pandas row, whose labels are column names.
    given = column_names(X)
    if names and given and given != names:
        X = np.asarray(X)[:, _positions(names, among=given)]
    rows = _finite_numbers(X, "X", names if given else ())
    if n > 1 and np.ndim(X) == 1:
        rows = rows.T  # With several features, a flat list can only be one example.
    if rows.shape[1] != n:
        found = "1 column" if rows.shape[1] == 1 else f"{rows.shape[1]} columns"
        raise ValueError(f"X has {found}, but the fit needs {n}. Give it those.")
    return rows


def _positions(names: tuple[str, ...], among: tuple[str, ...]) -> list[int]:
    """Where each of the fit's columns stands among those of a new X."""
    for name in names:
        if among.count(name) != 1 or names.count(name) > 1:
            raise ValueError(
                f"X needs exactly one column named {name!r}. Give it the columns {names}, "
                "or pass X.to_numpy() to match columns by position."
            )
    return [among.index(name) for name in names]


def _finite_numbers(values: Any, what: str, names: Sequence[str] = ()) -> Array:
    """Finite floats in rows and columns. `what` is "X" or "y", for the errors."""
    cells = _rows_and_columns(values, what)
    if names and len(names) != cells.shape[1]:
        raise ValueError(
            f"{what} has {cells.shape[1]} columns but {len(names)} names. Give one name to each."
        )
    try:
        numbers = cells.astype(float, copy=False)
    except (ValueError, TypeError, OverflowError):
        numbers = np.array([[_number_or_nan(cell) for cell in row] for row in cells])
    with np.errstate(all="ignore"):
        if np.isfinite(np.linalg.norm(numbers)):  # The quickest way to find that all is well.
            return numbers
    usable = np.abs(numbers) <= LARGEST
    if usable.all():
        return numbers

    row, column = np.argwhere(~usable)[0]
    quote = str(cells[row, column])[:LONGEST_QUOTE]
    column_name = repr(names[column]) if names else column
    wanted = "a number"
    if np.isfinite(numbers[row, column]):
        wanted += f" between -{LARGEST} and {LARGEST}"
    raise ValueError(
        f"{what} has {quote!r} in row {row}, column {column_name} (counting from 0). "
        f"Remove that row, or put {wanted} there."
    )


def _rows_and_columns(values: Any, what: str) -> NDArray[Any]:
    """The cells, whatever they hold. A flat list is one column."""
    if np.ma.is_masked(values):
        values = np.where(np.ma.getmaskarray(values), np.nan, values)
    try:
        cells = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {what} differ in length. Fill or remove the gaps.") from None
    if cells.ndim not in (1, 2) or cells.dtype.kind in NOT_REAL:
        raise ValueError(f"{what} must be a list or a table of real numbers, one row an example.")
    if not cells.size:
        lacking = "columns" if len(cells) else "rows"
        raise ValueError(f"{what} has no {lacking}. Give it some data.")
    cells = cells.reshape(len(cells), -1)
    if cells.shape[1] > MOST_COLUMNS:
        raise ValueError(f"{what} has over {MOST_COLUMNS:,} columns. Choose fewer.")
    return cells


def _number_or_nan(cell: str) -> float:
    try:
        return float(cell)
    except (ValueError, TypeError, OverflowError):
        return np.nan
