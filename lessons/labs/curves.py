"""What lessons 10 and 11 share: rows to fit a curve to, and rows to judge it by."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .. import maths
from ..data import simulated, true_price
from ..maths import Array
from .problem import line_problem
from .rmse import rms

NOISE = 25  # of the simulated town, unless a slider sets it
HELD_OUT_ROWS = 300
HELD_OUT_SEED = 0  # The seeds of training rows begin at 1.
FEWEST_ROWS = 9  # in a table
TRAINING_SHARE = 2 / 3  # of a small table, at most
GRID_POINTS = 200
ROUND_OFF = 1e-6  # An RMSE under this share of the target's deviation is none.

Features = Callable[[Array], Array]  # x -> X


class Rows(NamedTuple):
    x: Array
    y: Array


class Errors(NamedTuple):
    """The RMSE of each of several fits."""

    training: Array
    held_out: Array


@lru_cache(maxsize=32)  # Most frames use the rows of the frame before.
def town_rows(m: int, *, seed: int, noise: float = NOISE) -> Rows:
    town = simulated(m, noise, seed)
    return Rows(town.X[:, 0], town.y)


def errors_of(thetas: Array, features: Features, train: Rows, held: Rows) -> Errors:
    return Errors(
        training=rms(thetas @ features(train.x).T - train.y),
        held_out=rms(thetas @ features(held.x).T - held.y),
    )


class RowPool:
    """The simulated town, where the truth is known, or else a table."""

    def __init__(self, data: Any = None, *, most_rows: int = 100) -> None:
        self.is_simulated = data is None
        self.problem = line_problem(simulated(HELD_OUT_ROWS) if data is None else data)
        m = len(self.problem.y)
        if m < FEWEST_ROWS:
            raise ValueError(f"This lab needs at least {FEWEST_ROWS} rows, and the table has {m}.")
        used = np.random.RandomState(0).permutation(m)[: most_rows + HELD_OUT_ROWS]
        self.most_rows = min(most_rows, int(TRAINING_SHARE * len(used)))  # for training
        self._for_training = used[: self.most_rows]
        self._held_out = used[self.most_rows :]
        self.notes = self.problem.rows(used).notes
        self.grid = np.linspace(self.problem.x.min(), self.problem.x.max(), GRID_POINTS)
        self.truth = true_price(self.grid) if self.is_simulated else None
        self.deviation = float(self.problem.y.std())
        self.round_off = ROUND_OFF * self.deviation

    def training_rows(self, m: int, *, seed: int, noise: float = NOISE) -> Rows:
        """A larger m keeps the earlier rows and adds more."""
        if self.is_simulated:
            return town_rows(m, seed=seed, noise=noise)
        chosen = np.random.RandomState(seed).permutation(self._for_training)[:m]
        return Rows(self.problem.x[chosen], self.problem.y[chosen])

    def held_out_rows(self, noise: float = NOISE) -> Rows:
        if self.is_simulated:
            return town_rows(HELD_OUT_ROWS, seed=HELD_OUT_SEED, noise=noise)
        return Rows(self.problem.x[self._held_out], self.problem.y[self._held_out])

    def polynomial(self, x: Array, degree: int) -> Array:
        """Columns that are unlike each other, so that round-off stays small."""
        return maths.polynomial(x, degree, self.grid[0], self.grid[-1])

    def powers(self, x: Array, degree: int) -> Array:
        """Plain powers of x, moved to -1 to 1. A wiggle needs large θ, which a penalty can see."""
        moved = self.polynomial(x, degree=1)[:, 1]
        return np.vander(moved, degree + 1, increasing=True)

    def fit_each_degree(self, train: Rows, highest: int) -> Array:
        """A θ for each degree from 0, padded with zeros to one length."""
        X = self.polynomial(train.x, highest)
        thetas = np.zeros((highest + 1, highest + 1))
        for degree in range(highest + 1):
            thetas[degree, : degree + 1] = maths.least_squares(X[:, : degree + 1], train.y)
        return thetas
