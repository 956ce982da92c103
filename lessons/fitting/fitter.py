"""Check the data, scale it, run a method, and judge the answer. docs/fit.md has the promises."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..maths import Array, Status
from . import convergence, solvers, validation
from .geometry import Bowl
from .progress import progress_line
from .zscores import ZScores

METHODS = {"normal": solvers.normal, "batch": solvers.batch, "sgd": solvers.sgd}
# Condition numbers. Past 1e5, H costs "normal" its digits. Past 1e12, H cannot even tell collinear
# columns; descent gives up long before that.
TRUST_H_UP_TO = {"normal": 1e5, "batch": 1e12, "sgd": 1e12}


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A fitted model. `theta` is in the data's own units, with the intercept first."""

    theta: Array
    status: Status
    steps: int
    notes: tuple[str, ...]
    names: tuple[str, ...]
    _mean_row: Array  # the mean of each feature
    _mean_prediction: float
    _may_be_zero: NDArray[np.bool_]  # the entries of theta that cannot be told from zero

    def predict(self, X: ArrayLike) -> Array:
        """One prediction for each row of X. Named columns are matched by name."""
        rows = validation.new_rows(X, self.names, n=len(self.theta) - 1)
        # From the middle of the data, since a huge intercept would swallow the last digits.
        return self._mean_prediction + (rows - self._mean_row) @ self.theta[1:]

    def __repr__(self) -> str:
        entries = np.where(self._may_be_zero, 0, self.theta)
        rounded = [float(f"{entry:.4g}") for entry in entries]  # so that 12345 is not 1.234e+04
        theta = ", ".join(f"{entry:g}" for entry in rounded)
        summary = f"θ = ({theta}): {self.status}"
        if self.steps:
            summary += f" after {self.steps:,} steps"
        return "\n".join([summary, *self.notes])


def fit(X: ArrayLike, y: ArrayLike, method: str = "normal", names: Sequence[str] = ()) -> Fit:
    """Fit y ≈ θ0 + θ1 x1 + ... by "normal", "batch" or "sgd". X needs no column of ones."""
    if method not in METHODS:
        raise ValueError(f'There is no method {method!r}. Use "normal", "batch" or "sgd".')
    names = validation.column_names(X, names)
    X, y = validation.examples(X, y, names)

    with progress_line() as report:
        data = ZScores(X, y, report)
        bowl = Bowl(data, TRUST_H_UP_TO[method])
        for steps, scaled_theta in METHODS[method](bowl):
            report(f"step {steps:,} of at most {solvers.MOST_STEPS:,}")
            status = convergence.status_of(bowl, scaled_theta, method)
            if status != "out of steps":
                break

    with np.errstate(all="ignore"):
        theta = data.in_units(scaled_theta)
    may_be_zero = convergence.may_be_zero(bowl, scaled_theta, method)
    too_large = ~np.isfinite(theta)
    too_small = ~may_be_zero & (np.abs(theta) < sys.float_info.min)
    if too_large.any() or too_small.any():
        raise ValueError("θ is too large or too small to store. Change the units of X or y.")
    return Fit(
        theta=theta,
        status=status,
        steps=steps,
        notes=convergence.notes_on(bowl, method, status, names),
        names=names,
        _mean_row=data.centre[:-1],
        _mean_prediction=data.centre[-1] + scaled_theta[0] * data.spread[-1],
        _may_be_zero=may_be_zero,
    )
