"""What every data set looks like, and the other forms in which Python code may hold one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Array

# Seeded by `seed` alone, the draw would undo an earlier shuffle of the rows with the same seed.
HOLD_OUT_STREAM = 1


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Features X (m rows, n columns, no column of ones), targets y, and their names."""

    X: Array
    y: Array
    features: tuple[str, ...]
    target: str

    def split(self, share: float = 0.25, seed: int = 0) -> tuple["Table", "Table"]:
        """Rows to learn from, and a share of rows to hold out, drawn at random."""
        is_held = self.held_out(share, seed)
        return self._only(~is_held), self._only(is_held)

    def _only(self, rows: NDArray[np.bool_]) -> "Table":
        return Table(self.X[rows], self.y[rows], self.features, self.target)

    def held_out(self, share: float = 0.25, seed: int = 0) -> NDArray[np.bool_]:
        """For each row, whether `split` holds it out."""
        m = len(self.y)
        if not 0 < share < 1 or m < 2:
            raise ValueError(
                f"Cannot hold out a share of {share} from {m} rows. It takes a share between "
                "0 and 1, such as 0.25, and at least 2 rows."
            )
        count = max(1, int(share * m))
        places = np.random.RandomState([seed, HOLD_OUT_STREAM]).permutation(m)
        return places < count

    def __repr__(self) -> str:
        return f"{len(self.y):,} rows: {self.target} from {'; '.join(self.features)}"


def is_frame(data: object) -> bool:
    """pandas is not required, so a DataFrame is known by what it can do."""
    return isinstance(data, Mapping) or hasattr(data, "itertuples")


def is_pair(data: object) -> bool:
    return isinstance(data, tuple | list) and len(data) == 2


def named_columns(data: Any, name: str = "x") -> list[tuple[str, list[Any]]]:
    """The columns of a DataFrame, a dict, a Table or an array. A gap in pandas becomes None."""
    if isinstance(data, Table):
        return [*zip(data.features, data.X.T.tolist(), strict=True), (data.target, data.y.tolist())]
    if hasattr(data, "itertuples") and any(data.index.names):
        data = data.reset_index(allow_duplicates=True)
    if is_frame(data):
        return [(str(key), as_column(values, str(key))) for key, values in data.items()]
    array = np.array(data, dtype=object)
    if array.ndim == 2 and array.shape[1] > 1:
        return [(f"{name}{place}", values) for place, values in enumerate(array.T.tolist(), 1)]
    own_name = getattr(data, "name", None)
    return [(own_name if isinstance(own_name, str) else name, as_column(data, name))]


def as_column(values: Any, name: str) -> list[Any]:
    """The values of a list, a Series, an array of shape (m,) or (m, 1), or a single value."""
    if isinstance(values, Iterable) and not isinstance(values, str | np.ndarray):
        values = values if hasattr(values, "isna") else list(values)
    is_array_of_dates = isinstance(values, np.ndarray) and values.dtype.kind == "M"
    array = np.array(values.astype(str) if is_array_of_dates else values, dtype=object, ndmin=1)
    if hasattr(values, "isna"):
        array[np.asarray(values.isna())] = None
    if array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name!r} has shape {array.shape}. Give it one value for each row.")
    return list(array.ravel())


def from_pair(given_X: Any, given_y: Any) -> Table:
    X = _as_matrix(given_X, "X")
    y = _as_matrix(given_y, "y")
    if y.shape[1] != 1:
        raise ValueError(f"y has {y.shape[1]} columns. Give one target for each row.")
    if len(X) != len(y):
        raise ValueError(f"X has {len(X)} rows and y has {len(y)}. Give one target for each row.")
    numbered = [f"x{j + 1}" for j in range(X.shape[1])]
    features = _names(given_X) or (numbered if len(numbered) > 1 else ["x"])
    (target,) = _names(given_y) or ["y"]
    return Table(X, y[:, 0], tuple(features), target)


def _as_matrix(values: Any, name: str) -> Array:
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must hold only numbers, in rows of one length.") from None
    if array.ndim not in (1, 2) or array.size == 0:
        raise ValueError(f"{name} has shape {array.shape}. Give it one row for each example.")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or infinity. Leave those rows out of both X and y.")
    return array.reshape(len(array), -1)


def _names(values: Any) -> list[str]:
    """The names of a DataFrame's columns, or of a Series. An array has none."""
    names = getattr(values, "columns", [getattr(values, "name", None)])
    return list(names) if all(isinstance(name, str) for name in names) else []
