"""Descent on a few rows at a time, and the averages that calm it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .descent import Run, Slope, descend, plain
from .model import Array

Rows = NDArray[np.int_]


def epoch(X: Array, y: Array, theta: Array, alpha: float) -> Array:
    """One pass of stochastic descent: a step for each row, in the order given."""
    for i in range(len(y)):
        error = X[i] @ theta - y[i]
        theta = theta - alpha * error * X[i]
    return theta


def batches(m: int, size: int, seed: int | None) -> Iterator[Rows]:
    """Row numbers, `size` at a time, for ever. Each epoch is shuffled, unless seed is None."""
    random = np.random.default_rng(seed)
    waiting = np.arange(0)
    while True:
        while len(waiting) < size:  # A batch may straddle epochs, so that none is short.
            order = np.arange(m) if seed is None else random.permutation(m)
            waiting = np.append(waiting, order)
        yield waiting[:size]
        waiting = waiting[size:]


def stochastic_slope(X: Array, y: Array, rows: Iterator[Rows]) -> Slope:
    """The gradient over the next batch of rows only: a cheap, noisy guess at the true one.

    Several runs can step at once. Then theta has a row for each run, and so has each batch.
    """
    y_column = y[:, None]

    def slope(theta: Array) -> Array:
        batch = next(rows)
        batch_X = X.take(batch, axis=0)
        errors = batch_X @ theta[..., None] - y_column.take(batch, axis=0)
        total = batch_X.mT @ errors  # .mT is .T for each run's own matrix.
        return total[..., 0] / batch.shape[-1]

    return slope


def stochastic_descent(
    X: Array,
    y: Array,
    *,
    start: Array,
    steps: int,
    size: int,
    alpha: float,
    decay: float = 0,
    seed: int | None,
) -> Run:
    """Descent that reads `size` rows for each step."""
    slope = stochastic_slope(X, y, batches(len(y), size, seed))
    return descend(plain(slope, alpha, decay), start, steps)


def anchored_slope(X: Array, rows: Iterator[Rows], anchor: Array, grad: Array) -> Slope:
    """A stochastic slope whose noise fades near `anchor`, where the true gradient is `grad`.

    The batch estimates only how the gradient has changed since the anchor. This is SVRG
    (Johnson and Zhang, 2013).
    """
    change = stochastic_slope(X, np.zeros(len(X)), rows)
    return lambda theta: grad + change(theta - anchor)


def average_iterates(thetas: Array) -> Array:
    """The mean of the thetas that a run visited, one in each row."""
    return np.mean(thetas, axis=0)


def running_mean(mean: Array, theta: Array, count: int) -> Array:
    """The mean of `count` thetas, from the newest and the mean of those before it."""
    return mean + (theta - mean) / count
