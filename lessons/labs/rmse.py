"""The RMSE, from the errors themselves or from a cost."""

from typing import Any

import numpy as np

from ..maths import Array


def rms(errors: Array) -> Any:
    """The root of the mean square, along the last axis."""
    return np.sqrt(np.mean(errors**2, axis=-1))


def rmse_at(J: Any) -> float:
    """The RMSE of a line whose cost is J."""
    return float(np.sqrt(2 * max(J, 0)))
