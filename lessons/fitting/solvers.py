"""The three methods. Each yields ever better estimates of the scaled theta, with its steps."""

from collections.abc import Iterator
from decimal import Context, Decimal, localcontext
from typing import Any

import numpy as np

from .. import maths
from ..maths import Array
from .geometry import Bowl
from .zscores import BLOCK, ZScores

ROUND = 50  # steps between one look at the gradient and the next
MOST_STEPS = 10_000

MOST_REFINED = 20_000  # cells of X; long decimals are slow
REFINEMENT_DIGITS = 50
REFINEMENT_STEPS = 2

USUAL_BATCH = 256  # rows
FEWEST_BATCHES = 4  # in an epoch: a small table gets smaller batches
MOST_BATCHES = 200  # and a large table larger ones

Iterates = Iterator[tuple[int, Array]]


def normal(bowl: Bowl) -> Iterates:
    """The bottom of the bowl, by algebra."""
    lengths = np.linalg.norm(bowl.A, axis=1)  # Evened out, so that no short row is taken for zero.
    inverse = maths.least_squares(bowl.A / lengths[:, None], np.diag(1 / lengths))
    inverse[1:][bowl.data.constant] = 0  # exactly, since unscaling could magnify a speck
    theta = inverse @ bowl.b
    if not bowl.from_H and bowl.data.X.size <= MOST_REFINED:
        theta = _refined(theta, bowl, inverse)
    yield 0, theta


def _refined(theta: Array, bowl: Bowl, inverse_of_A: Array) -> Array:
    """Correct a theta that round-off has left a little way up a ravine's side.

    A gradient worked out in long decimals shows how far, and a step of H^-1 times that gradient
    leads to the bottom.
    """
    decimals: Any = np.frompyfunc(Decimal, 1, 1)
    with localcontext(Context(prec=REFINEMENT_DIGITS)):
        raw = decimals(np.column_stack([bowl.data.X, bowl.data.y]))
        scaled = (raw - decimals(bowl.data.centre)) / decimals(bowl.data.spread)
        X = np.insert(scaled[:, :-1], 0, values=1, axis=1)
        y = scaled[:, -1]
        for _ in range(REFINEMENT_STEPS):
            grad = maths.gradient(X, y, decimals(theta)).astype(float)
            theta = theta - len(bowl.A) * inverse_of_A @ (grad @ inverse_of_A)
    return theta


def batch(bowl: Bowl) -> Iterates:
    """Descent with momentum on all the rows at once."""
    alpha, beta = _safe_rates(bowl, row_curvature=0)
    update = maths.momentum(maths.batch_slope(bowl.A, bowl.b), alpha, beta)
    theta = np.zeros(bowl.A.shape[1])
    for steps in range(ROUND, MOST_STEPS + 1, ROUND):
        theta = maths.descend(update, theta, ROUND).thetas[-1]
        yield steps, theta


def sgd(bowl: Bowl) -> Iterates:
    """Descent on shuffled mini-batches. Each round's average is the next round's anchor."""
    X, y = _all_rows(bowl.data)
    m = len(y)
    size = max(USUAL_BATCH, m // MOST_BATCHES)
    size = min(size, m // FEWEST_BATCHES + 1)
    rows = maths.batches(m, size, seed=0)
    squared_lengths = np.einsum("ij,ij->i", X, X)  # of each row, with no copy of X
    alpha, beta = _safe_rates(bowl, row_curvature=squared_lengths.max() / size)

    true_slope = maths.batch_slope(bowl.A, bowl.b)
    slope = maths.stochastic_slope(X, y, rows)
    # The lambda uses whichever slope is the latest, so the velocity lasts from round to round.
    update = maths.momentum(lambda theta: slope(theta), alpha, beta)
    theta = np.zeros(X.shape[1])
    for steps in range(ROUND, MOST_STEPS + 1, ROUND):
        thetas = maths.descend(update, theta, ROUND).thetas
        theta = thetas[-1]
        average = maths.average_iterates(thetas[ROUND // 2 :])
        yield steps, average
        slope = maths.anchored_slope(X, rows, anchor=average, grad=true_slope(average))


def _all_rows(data: ZScores) -> tuple[Array, Array]:
    """The scaled X, with its column of ones, and the scaled y."""
    X = np.empty((data.m, data.X.shape[1] + 1))
    y = np.empty(data.m)
    for start, block in zip(range(0, data.m, BLOCK), data.blocks(), strict=True):
        X[start : start + BLOCK] = block[:, :-1]
        y[start : start + BLOCK] = block[:, -1]
    X[:, 1:][:, data.constant] = 0
    return X, y


def _safe_rates(bowl: Bowl, row_curvature: float) -> tuple[float, float]:
    """A safe alpha and beta. `row_curvature` is the most that a row adds to a batch's H."""
    alpha = 1 / (bowl.steepest + row_curvature)  # half the limit
    beta_before_swinging = (1 - (alpha * bowl.flattest) ** 0.5) ** 2  # in the flattest direction
    beta_before_noise_builds = 1 - alpha * row_curvature
    return alpha, min(beta_before_swinging, beta_before_noise_builds)
