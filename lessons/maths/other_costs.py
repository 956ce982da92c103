"""A cost that outliers cannot rule, a loop for any cost, and a way to test any gradient."""

from collections.abc import Callable

import numpy as np

from .model import Array


def huber_cost(X: Array, y: Array, theta: Array, delta: float) -> float:
    """The mean of Huber's loss: half the square of an error up to delta, then a straight line."""
    sizes = np.abs(X @ theta - y)
    losses = np.where(sizes <= delta, sizes**2 / 2, delta * (sizes - delta / 2))
    return float(np.mean(losses))


def huber_gradient(X: Array, y: Array, theta: Array, delta: float) -> Array:
    """As for the squared cost, but each error is first kept between -delta and delta."""
    errors = X @ theta - y
    derivatives = np.clip(errors, -delta, delta)
    return X.T @ derivatives / len(y)


def minimise(
    cost: Callable[[Array, Array, Array], float],
    gradient: Callable[[Array, Array, Array], Array],
    X: Array,
    y: Array,
    theta: Array,
    alpha: float,
    steps: int,
) -> tuple[Array, list[float]]:
    """Gradient descent on any cost: the last theta, and the cost after each step."""
    costs = []
    for _ in range(steps):
        theta = theta - alpha * gradient(X, y, theta)
        costs.append(cost(X, y, theta))
    return theta, costs


def numerical_gradient(
    cost: Callable[[Array, Array, Array], float], X: Array, y: Array, theta: Array, nudge: float
) -> Array:
    """The slopes of any cost, measured by moving each entry of theta up and down in turn."""
    slopes = []
    for j in range(len(theta)):
        move = np.zeros(len(theta))
        move[j] = nudge
        rise = cost(X, y, theta + move) - cost(X, y, theta - move)
        slopes.append(rise / (2 * nudge))
    return np.array(slopes)
