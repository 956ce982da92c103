"""mse_step(X, y, w, b, lr): the step that PyTorch takes, with its names and its loss."""

from typing import Any

import numpy as np

from downhill_kit.checking import Exercise, Function

from ..maths import Array
from .shared.samples import SMALL_X, SMALL_Y, random_between, random_X_y_and_theta
from .shared.variants import RIGHT, Variant, wrong_programs

NO_HALF = "The MSE has no ½, so its slopes are twice those of J."


def mse_step(X: Array, y: Array, w: Array, b: float, lr: float) -> tuple[Array, float]:
    """The weights and the bias after one step down the mean squared error."""
    errors = X @ w + b - y
    w_slopes = 2 * X.T @ errors / len(y)
    b_slope = 2 * np.mean(errors)
    return w - lr * w_slopes, b - lr * b_slope


def cases(rng: np.random.Generator) -> tuple[Array, Array, Array, float, float]:
    X, y, theta = random_X_y_and_theta(rng)
    return X[:, 1:], y, theta[1:], float(theta[0]), random_between(rng, 0.02, 0.15)


def in_turn(X: Array, y: Array, w: Array, b: float, lr: float) -> tuple[Array, Any]:
    new_w, _ = mse_step(X, y, w, b, lr)
    _, new_b = mse_step(X, y, new_w, b, lr)
    return new_w, new_b


# Each way gives a slope, from X and the errors.
W_SLOPES: list[Variant] = [
    (RIGHT, lambda X, errors: 2 * X.T @ errors / len(X)),
    (f"w moves half as far as it should. {NO_HALF}", lambda X, errors: X.T @ errors / len(X)),
    ("The sum for w is never divided by m.", lambda X, errors: 2 * X.T @ errors),
]
B_SLOPES: list[Variant] = [
    (RIGHT, lambda X, errors: 2 * errors.mean()),
    (f"b moves half as far as it should. {NO_HALF}", lambda X, errors: errors.mean()),
    ("The sum for b is never divided by m.", lambda X, errors: 2 * errors.sum()),
    ("b stays where it was. It has a slope too.", lambda X, errors: 0),
]


def stepping(
    w_slopes: Function, b_slope: Function, X: Array, y: Array, w: Array, b: float, lr: float
) -> tuple[Array, float]:
    errors = X @ w + b - y
    return w - lr * w_slopes(X, errors), b - lr * b_slope(X, errors)


EXERCISE = Exercise(
    "mse_step",
    solution=mse_step,
    cases=cases,
    examples=[(SMALL_X[:, 1:], SMALL_Y, np.array([2.0]), 1.0, 0.1)],
    step_size="lr",
    factors={
        0.5: NO_HALF,
        -1: "An error is h − y, and descent subtracts the gradient.",
    },
    hints=[
        "The predictions are `X @ w + b`. Find the errors once, and use them for both w and b.",
        "b is θ₀, whose feature is always 1. So the slope of J along b is the mean error.",
        "The MSE is 2J, so double every slope.",
    ],
    mistakes=[
        *wrong_programs(stepping, W_SLOPES, B_SLOPES),
        (
            "The intercept is left out of the predictions. They are X @ w + b.",
            lambda X, y, w, b, lr: mse_step(X, y + b, w, b, lr),
        ),
        ("w and b move one after the other. Find both slopes from the same errors.", in_turn),
    ],
)
