"""The linear model, its cost, and the shape of the cost's bowl.

X has m rows, one for each example. Its first column is all ones, so theta[0] is the intercept.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.floating]


def with_ones(features: ArrayLike) -> Array:
    """Make X: put the column x0 = 1 before the features."""
    columns = np.asarray(features, dtype=float)
    return np.column_stack([np.ones(len(columns)), columns])


def cost(X: Array, y: Array, theta: Array) -> float:
    """J: half the mean of the squared errors."""
    errors = X @ theta - y
    return float(np.sum(errors**2) / (2 * len(y)))


def gradient(X: Array, y: Array, theta: Array) -> Array:
    """The slope of J along each entry of theta."""
    errors = X @ theta - y
    return X.T @ errors / len(y)


def rmse(X: Array, y: Array, theta: Array) -> float:
    """The root of the mean squared error, in the units of y."""
    return float(np.sqrt(2 * cost(X, y, theta)))


def hessian(X: Array) -> Array:
    """H: the bowl's curvature. It is the same at every theta, and y plays no part in it."""
    return X.T @ X / len(X)


def alpha_limit(H: Array) -> float:
    """Descent converges for every smaller learning rate: 2 over the steepest curvature."""
    return float(2 / np.linalg.eigvalsh(H)[-1])


def condition_number(H: Array) -> float:
    """The steepest curvature over the flattest: 1 for a round bowl, large for a valley."""
    curvatures = np.linalg.eigvalsh(H)
    return float(curvatures[-1] / curvatures[0])


def excess_cost(H: Array, best: Array, thetas: Array) -> Array:
    """J(theta) - J(best) for each theta, without reading the rows again."""
    gaps = thetas - best
    return np.sum(gaps @ H * gaps, axis=-1) / 2
