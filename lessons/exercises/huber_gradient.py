"""huber_gradient(X, y, theta, delta): the slopes of the mean of Huber's loss."""

from collections.abc import Callable

import numpy as np

from downhill_kit.checking import Exercise, Function

from ..maths import Array, gradient, huber_cost, huber_gradient
from .shared.samples import SMALL_THETA, SMALL_X, SMALL_Y, random_between, random_X_y_and_theta
from .shared.special_cases import INTEGER_CAUTION, INTEGER_THETA


def cases(rng: np.random.Generator) -> tuple[Array, Array, Array, float]:
    """δ is near to the middle error's size, so that both parts of the loss are used."""
    X, y, theta = random_X_y_and_theta(rng)
    middle = float(np.median(np.abs(X @ theta - y)))
    return X, y, theta, random_between(rng, 0.7 * middle, 1.3 * middle)


def with_slopes(slopes: Callable[[Array, float], Array]) -> Function:
    """The gradient that comes from another rule for the slope of the loss."""
    return lambda X, y, theta, delta: X.T @ slopes(X @ theta - y, delta) / len(y)


EXERCISE = Exercise(
    "huber_gradient",
    solution=huber_gradient,
    cases=cases,
    examples=[
        (SMALL_X, np.array([2.0, 9.0, 7.5, 4.0]), SMALL_THETA, 2.0),
        (SMALL_X, np.array([200.0, -900, 50, 400]), SMALL_THETA, 300.0),
    ],
    hints=[
        "Start from your `gradient`. The slope of each row's loss takes the place of its error.",
        "That slope is the error, clipped: it is never above δ, and never below −δ.",
        "`np.clip(errors, -delta, delta)` clips all the errors at once.",
    ],
    edge_cases={
        "It fails when an error is exactly 0, δ or −δ.": (
            SMALL_X,
            np.array([3.0, 3.0, 9.0, 4.0]),
            SMALL_THETA,
            2.0,
        )
    },
    cautions={INTEGER_CAUTION: (SMALL_X, SMALL_Y, INTEGER_THETA, 1.5)},
    factors={-1: "An error is h − y, and the gradient points uphill."},
    mistakes={
        "No error is clipped, so this is the gradient of the squared cost.": (
            lambda X, y, theta, delta: gradient(X, y, theta)
        ),
        "Only positive errors are clipped. One below −δ must count as −δ.": with_slopes(np.minimum),
        "A large negative error counts as δ. It must count as −δ.": with_slopes(
            lambda errors, delta: np.where(np.abs(errors) <= delta, errors, delta)
        ),
        "Every error counts as positive. A clipped error keeps its sign.": with_slopes(
            lambda errors, delta: np.minimum(np.abs(errors), delta)
        ),
        "A large error counts as 1 or −1. Multiply that by δ.": with_slopes(
            lambda errors, delta: np.where(np.abs(errors) <= delta, errors, np.sign(errors))
        ),
        "Large errors are left out. They still count, as δ or −δ.": with_slopes(
            lambda errors, delta: np.where(np.abs(errors) <= delta, errors, 0)
        ),
        "Small errors are treated as large ones. Between −δ and δ, an error is not changed.": [
            with_slopes(lambda errors, delta: delta * np.sign(errors)),
            with_slopes(lambda errors, delta: np.sign(errors)),
        ],
        "Negative errors count as 0. Clip them at −δ.": with_slopes(
            lambda errors, delta: np.clip(errors, 0, delta)
        ),
        "The finished gradient is clipped. Clip each row's error, before it meets X.": (
            lambda X, y, theta, delta: np.clip(gradient(X, y, theta), -delta, delta)
        ),
        "This is Huber's cost. Return its slopes, one for each entry of θ.": huber_cost,
    },
)
