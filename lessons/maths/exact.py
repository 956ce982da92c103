"""The bottom of the bowl, found by algebra."""

import numpy as np

from .model import Array


def normal_equation(X: Array, y: Array) -> Array:
    """The theta at which the gradient is zero: the solution of X'X theta = X'y."""
    return np.linalg.solve(X.T @ X, X.T @ y)


def least_squares(X: Array, y: Array) -> Array:
    """The same theta without forming X'X, which squares round-off. In a tie, the shortest one."""
    return np.linalg.lstsq(X, y)[0]


def ridge(X: Array, y: Array, lam: float) -> Array:
    """Minimise |X theta - y|^2 + lam |theta[1:]|^2. The intercept goes unpunished."""
    penalty = lam * np.eye(X.shape[1])
    penalty[0, 0] = 0
    return np.linalg.solve(X.T @ X + penalty, X.T @ y)
