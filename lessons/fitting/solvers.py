"""The three methods. Each yields ever better guesses at the scaled theta, with the steps taken."""

from collections.abc import Iterator
from decimal import Context, Decimal, localcontext

import numpy as np

from .. import maths
from ..maths import Array
from .bowl import BLOCK, Bowl

ROUND = 50  # steps between one look at the gradient and the next
MOST_STEPS = 10_000
MOST_POLISHED = 20_000  # cells of X; long decimals are slow

Guesses = Iterator[tuple[int, Array]]


def normal(bowl: Bowl) -> Guesses:
    """The bottom of the bowl, by algebra."""
    lengths = np.linalg.norm(bowl.A, axis=1)  # Evened out, so that no short row is taken for zero.
    inverse = maths.least_squares(bowl.A / lengths[:, None], np.diag(1 / lengths))
    inverse[1:][bowl.constant] = 0  # exactly, since unscaling could magnify a speck
    theta = inverse @ bowl.b
    if not bowl.from_H and bowl.X.size <= MOST_POLISHED:
        # Round-off leaves theta a little way up a ravine's side. A gradient worked out in long
        # decimals shows how far, and a step of H^-1 times that gradient leads to the bottom.
        decimals = np.frompyfunc(Decimal, 1, 1)
        with localcontext(Context(prec=50)):
            data = decimals(np.column_stack([bowl.X, bowl.y]))
            data = (data - decimals(bowl.centre)) / decimals(bowl.spread)
            X, y = np.insert(data[:, :-1], 0, 1, axis=1), data[:, -1]
            for _ in range(2):
                grad = maths.gradient(X, y, decimals(theta)).astype(float)
                theta = theta - len(bowl.A) * inverse @ (grad @ inverse)
    yield 0, theta


def batch(bowl: Bowl) -> Guesses:
    """Descent with momentum on all the rows at once."""
    update = maths.momentum(maths.batch_slope(bowl.A, bowl.b), *_rates(bowl, noise=0))
    theta = np.zeros(bowl.A.shape[1])
    for steps in range(ROUND, MOST_STEPS + 1, ROUND):
        theta = maths.descend(update, theta, ROUND).thetas[-1]
        yield steps, theta


def sgd(bowl: Bowl) -> Guesses:
    """Descent on shuffled mini-batches. Each round's average is the next round's anchor."""
    m = len(bowl.y)
    X, y = np.empty((m, bowl.A.shape[1])), np.empty(m)
    for start, block in zip(range(0, m, BLOCK), bowl.blocks(), strict=True):
        X[start : start + BLOCK], y[start : start + BLOCK] = block[:, :-1], block[:, -1]
    X[:, 1:][:, bowl.constant] = 0
    size = min(m // 4 + 1, max(256, m // 200))
    rows, true_slope = maths.batches(m, size, seed=0), maths.batch_slope(bowl.A, bowl.b)
    slope = maths.stochastic_slope(X, y, rows)
    rates = _rates(bowl, noise=np.einsum("ij,ij->i", X, X).max() / size)
    update = maths.momentum(lambda theta: slope(theta), *rates)  # One velocity, many slopes.
    theta = np.zeros(X.shape[1])
    for steps in range(ROUND, MOST_STEPS + 1, ROUND):
        thetas = maths.descend(update, theta, ROUND).thetas
        theta, average = thetas[-1], maths.average_iterates(thetas[ROUND // 2 :])
        yield steps, average
        slope = maths.anchored_slope(X, rows, average, true_slope(average))


def _rates(bowl: Bowl, noise: float) -> tuple[float, float]:
    """A safe alpha and beta, if one row can add as much as `noise` to a batch's curvature.

    alpha is half the limit. beta is the most that the flattest direction takes without swinging,
    less whatever would let the noise build up.
    """
    alpha = 1 / (bowl.steepest + noise)
    return alpha, min((1 - (alpha * bowl.flattest) ** 0.5) ** 2, 1 - alpha * noise)
