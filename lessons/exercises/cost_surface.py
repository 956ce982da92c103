"""cost_surface(X, y, theta0s, theta1s): J on a grid, with a row for each θ₁."""

import numpy as np

from downhill_kit.checking import Exercise

from ..maths import Array, cost_surface, with_ones
from .shared.samples import SMALL_X, SMALL_Y, random_numbers


def cases(rng: np.random.Generator) -> tuple[Array, Array, Array, Array]:
    m = int(rng.integers(8, 15))
    rows, columns = rng.choice([2, 3, 4, 5], size=2, replace=False)  # so that a transpose shows
    X = with_ones(random_numbers(rng, m))
    return X, random_numbers(rng, m), random_numbers(rng, columns), random_numbers(rng, rows)


def in_pairs(X: Array, y: Array, theta0s: Array, theta1s: Array) -> Array:
    return np.diagonal(cost_surface(X, y, theta0s, theta1s))


def one_shared_row(X: Array, y: Array, theta0s: Array, theta1s: Array) -> Array:
    return np.tile(cost_surface(X, y, theta0s, theta1s)[-1], (len(theta1s), 1))


def one_growing_row(X: Array, y: Array, theta0s: Array, theta1s: Array) -> Array:
    return np.tile(cost_surface(X, y, theta0s, theta1s).ravel(), (len(theta1s), 1))


EXERCISE = Exercise(
    "cost_surface",
    solution=cost_surface,
    cases=cases,
    examples=[(SMALL_X, SMALL_Y, np.array([0.0, 1.0, 2.0]), np.array([1.0, 3.0]))],
    hints=[
        "You need one loop inside another. Which list must the outer loop go through, if each "
        "time round it makes one row?",
        "The cost of one line is `maths.cost(X, y, np.array([theta0, theta1]))`.",
        "For each `theta1`, start a new empty list, and append a cost to it for each `theta0`. "
        "Then append that whole list to the table.",
    ],
    factors={2: "The ½ is missing: J divides by 2m."},
    mistakes={
        "Rows and columns are exchanged. Each row is for one θ₁, and each column for one θ₀.": (
            lambda *case: cost_surface(*case).T
        ),
        "Each θ is built as [θ₁, θ₀]. The intercept comes first.": (
            lambda X, y, theta0s, theta1s: cost_surface(X, y, theta1s, theta0s).T
        ),
        "The costs are in one long list. Make a separate list for each θ₁.": [
            lambda *case: cost_surface(*case).ravel(),
            lambda *case: cost_surface(*case).T.ravel(),
        ],
        "Each θ₀ is tried with only one θ₁. Put one loop inside the other.": in_pairs,
        "Every row of the table is the same. Each must hold the costs for its own θ₁.": [
            one_shared_row,
            one_growing_row,
        ],
        "The table holds one row, the last. It needs a row for each θ₁.": [
            lambda *case: cost_surface(*case)[-1:],
            lambda *case: cost_surface(*case)[-1],
        ],
        "The costs are cut to whole numbers.": lambda *case: cost_surface(*case).astype(int),
    },
)
