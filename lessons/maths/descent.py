"""Gradient descent: one loop, and the updates that it can repeat."""

from collections.abc import Callable
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from .model import Array, gradient, hessian

BOUND = 5e20  # No sensible theta is this large, and its square is still far from overflow.

Slope = Callable[[Array], Array]  # theta -> the gradient there
Update = Callable[[Array], Array]  # theta -> the next theta
Stop = Callable[[Array, Array], bool]  # theta before a step and after it -> stop here?
Status = Literal["converged", "diverged", "out of steps"]


class Run(NamedTuple):
    thetas: Array  # the start, then theta after each step
    status: Status  # "converged" means only that the stopping rule fired


def step(X: Array, y: Array, theta: Array, alpha: float) -> Array:
    """One step of batch descent: every parameter at once, from every row."""
    return theta - alpha * gradient(X, y, theta)


def descend(update: Update, start: Array, steps: int, stop: Stop | None = None) -> Run:
    """Repeat an update until theta passes the bound, `stop` says so, or the steps run out."""
    thetas = [start]
    for _ in range(steps):
        thetas.append(update(thetas[-1]))
        if not np.vdot(thetas[-1], thetas[-1]) <= BOUND**2:  # "not <=" also catches NaN
            return Run(np.array(thetas), "diverged")
        if stop and stop(thetas[-2], thetas[-1]):
            return Run(np.array(thetas), "converged")
    return Run(np.array(thetas), "out of steps")


def batch_slope(X: Array, y: Array) -> Slope:
    """The gradient over all rows. It equals H theta - X'y/m, so the rows are read only once."""
    H = hessian(X)
    at_zero = -(X.T @ y) / len(y)
    return lambda theta: H.dot(theta) + at_zero


def plain(slope: Slope, alpha: float | Array, decay: float = 0) -> Update:
    """Step against the slope. Step t has the learning rate alpha / (1 + decay * t)."""
    step_numbers = count()

    def update(theta: Array) -> Array:
        t = next(step_numbers)
        return theta - alpha / (1 + decay * t) * slope(theta)

    return update


def momentum_step(
    theta: Array, velocity: Array, grad: Array, alpha: float, beta: float
) -> tuple[Array, Array]:
    """Keep the fraction beta of the old velocity, add the new push, and move."""
    velocity = beta * velocity - alpha * grad
    return theta + velocity, velocity


def momentum(slope: Slope, alpha: float, beta: float) -> Update:
    """Descent with momentum, starting at rest."""
    velocity: Array = np.zeros(1)

    def update(theta: Array) -> Array:
        nonlocal velocity
        theta, velocity = momentum_step(theta, velocity, slope(theta), alpha, beta)
        return theta

    return update


def adam(slope: Slope, alpha: float, beta1: float = 0.9, beta2: float = 0.999) -> Update:
    """Adam (Kingma and Ba, 2015): momentum, with each parameter's step scaled by its own slopes."""
    mean = np.zeros(1)
    square = np.zeros(1)
    t = 0
    tiny = 1e-8  # so that a slope of zero is not divided by zero

    def update(theta: Array) -> Array:
        nonlocal mean, square, t
        t += 1
        grad = slope(theta)
        mean = beta1 * mean + (1 - beta1) * grad
        square = beta2 * square + (1 - beta2) * grad**2
        # Both averages start at zero; dividing by 1 - beta**t makes up for that.
        size = np.sqrt(square / (1 - beta2**t)) + tiny
        return theta - alpha / (1 - beta1**t) * mean / size

    return update
