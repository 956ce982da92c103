"""unscale(theta, centre, spread): the θ that does on raw features what this does on scaled ones."""

import numpy as np

from downhill_kit.checking import Exercise

from ..maths import Array, unscale
from .shared.samples import random_numbers, random_shape


def cases(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    _, columns = random_shape(rng)
    spread = rng.uniform(1.5, 6, columns - 1).round(1)
    return random_numbers(rng, columns), random_numbers(rng, columns - 1), spread


def intercept_kept(theta: Array, centre: Array, spread: Array) -> Array:
    return np.append(theta[0], theta[1:] / spread)


def by_the_scaled_slopes(theta: Array, centre: Array, spread: Array) -> Array:
    return np.append(theta[0] - theta[1:] @ centre, theta[1:] / spread)


def slopes_kept(theta: Array, centre: Array, spread: Array) -> Array:
    intercept, *_ = unscale(theta, centre, spread)
    return np.append(intercept, theta[1:])


EXERCISE = Exercise(
    "unscale",
    solution=unscale,
    cases=cases,
    examples=[(np.array([10.0, 6.0]), np.array([4.0]), np.array([2.0]))],
    hints=[
        "Find the slopes first. `theta[1:]` holds the scaled ones.",
        "Each slope is divided by its spread. Then subtract each new slope times its centre from "
        "the intercept.",
        "`slopes @ centre` adds those up, and `np.append(intercept, slopes)` joins the parts.",
    ],
    mistakes={
        "The intercept is not changed. Subtract each real slope times its centre from it.": (
            intercept_kept
        ),
        "The intercept is corrected with the scaled slopes. Use the real slopes.": (
            by_the_scaled_slopes
        ),
        "The sign is wrong: subtract the slopes times the centres from the intercept.": (
            lambda theta, centre, spread: unscale(theta, -centre, spread)
        ),
        "The slopes are multiplied by the spread. Divide them by it.": (
            lambda theta, centre, spread: unscale(theta, centre, 1 / spread)
        ),
        "The slopes that it returns are still for the z-scores. Divide each by its spread.": (
            slopes_kept
        ),
        "The intercept comes last. Put it first.": (
            lambda theta, centre, spread: np.roll(unscale(theta, centre, spread), -1)
        ),
        "It returns the slopes alone. Put the intercept before them.": (
            lambda theta, centre, spread: theta[1:] / spread
        ),
    },
)
