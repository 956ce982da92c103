"""gradient_descent(X, y, theta, alpha, steps): the last θ, and the cost after each step."""

from functools import partial
from typing import Any

import numpy as np

from downhill_kit.checking import Exercise

from ..maths import Array, cost, gradient, gradient_descent
from .shared.loops import EVERY_STEP, WRONG_LOOPS, Result, same_run
from .shared.samples import (
    SMALL_THETA,
    SMALL_X,
    SMALL_Y,
    random_between,
    random_numbers,
    random_X_and_y,
)
from .shared.special_cases import INTEGER_CAUTION, INTEGER_THETA, W_AND_B


def cases(rng: np.random.Generator) -> tuple[Array, Array, Array, float, int]:
    X, y = random_X_and_y(rng)
    theta = random_numbers(rng, X.shape[1])
    return X, y, theta, random_between(rng, 0.02, 0.15), int(rng.integers(3, 8))


def agree(got: Any, expected: Any, X: Array, y: Array, theta: Array, *_: Any) -> bool:
    return same_run(got, expected, first_cost=cost(X, y, theta))


def every_pair(X: Array, y: Array, theta: Array, alpha: float, steps: int) -> Result:
    """Each prediction is compared with each target, which draws all of them to the mean."""
    means = np.full(len(y), y.mean())
    last_theta, costs = gradient_descent(X, means, theta, alpha, steps)
    return last_theta, costs + y.var() / 2


EXERCISE = Exercise(
    "gradient_descent",
    solution=gradient_descent,
    cases=cases,
    agree=agree,
    examples=[(SMALL_X, SMALL_Y, SMALL_THETA, 0.1, 2)],
    other_forms=W_AND_B,
    hints=[
        "Make an empty list before the loop. What two things must happen on each pass?",
        "Inside `for _ in range(steps):`, replace `theta` by its next value, and then `append` "
        "the cost of that new `theta` to the list.",
        "After the loop, and not inside it, write `return theta, costs`.",
    ],
    edge_cases={EVERY_STEP: (SMALL_X, SMALL_Y, SMALL_THETA, 1.0, 4)},
    cautions={INTEGER_CAUTION: (SMALL_X, SMALL_Y, INTEGER_THETA, 0.1, 2)},
    step_size="alpha",
    factors={-1: "An error is h − y, and descent subtracts the gradient."},
    mistakes={
        **{say: partial(loop, cost, gradient) for say, loop in WRONG_LOOPS.items()},
        "A column and a flat array broadcast to an m × m table of errors. Keep both flat.": (
            every_pair
        ),
    },
)
