"""largest_miss(guesses, actual): for the numpy primer, a column beside a flat array."""

import numpy as np

from downhill_kit.checking import Exercise, Function

from ..maths import Array
from .shared.samples import random_numbers, random_shape
from .shared.variants import RIGHT, Variant, wrong_programs


def largest_miss(guesses: Array, actual: Array) -> float:
    """The largest distance between a guess and its own actual value."""
    return float(np.abs(guesses.ravel() - actual).max())


def cases(rng: np.random.Generator) -> tuple[Array, Array]:
    rows, _ = random_shape(rng)
    return random_numbers(rng, rows, 1), random_numbers(rng, rows)


DIFFERENCES: list[Variant] = [
    (RIGHT, lambda guesses, actual: guesses.ravel() - actual),
    (
        "The column and the flat array broadcast to an m × m table, so every guess meets every "
        "actual value. Make the column flat first.",
        lambda guesses, actual: guesses - actual,
    ),
]
ONE_SIDE = "Errors on one side are passed over. Use np.abs before max."
SUMMARIES: list[Variant] = [
    (RIGHT, lambda errors: np.abs(errors).max()),
    (ONE_SIDE, lambda errors: errors.max()),
    (ONE_SIDE, lambda errors: (-errors).max()),
    ("This is the mean absolute error. Use max.", lambda errors: np.abs(errors).mean()),
]


def measured(subtract: Function, summarise: Function, guesses: Array, actual: Array) -> float:
    return summarise(subtract(guesses, actual))


EXERCISE = Exercise(
    "largest_miss",
    solution=largest_miss,
    cases=cases,
    examples=[(np.array([[11.0], [17.0], [30.0]]), np.array([10.0, 20.0, 30.0]))],
    hints=[
        "Print the shape of your differences. There should be one for each guess.",
        "`guesses.ravel()` is the column as a flat array.",
        "`np.abs` removes the signs, and `.max()` finds the largest.",
    ],
    mistakes=wrong_programs(measured, DIFFERENCES, SUMMARIES),
)
