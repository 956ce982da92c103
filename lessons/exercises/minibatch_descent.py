"""minibatch_descent(X, y, theta, alpha, size, epochs, seed): the last θ, and each epoch's cost."""

from typing import Any

import numpy as np

from downhill_kit.checking import Exercise, same

from ..maths import Array, minibatch_descent, with_ones
from .shared.batch_probes import ALPHA, EPOCHS, FIVE_X, FIVE_Y, every_fault, wrong_use_of_the_seed
from .shared.batchings import batchings_behind
from .shared.samples import SMALL_THETA, random_between, random_numbers
from .shared.special_cases import INTEGER_CAUTION, INTEGER_THETA

# Each shape can be batched in 15 ways or more, so a fair shuffle that repeats itself in all of
# 8 epochs is rarer than one in a hundred million.
ROWS_AND_SIZES = [(5, 2), (6, 2), (6, 4), (7, 3)]


def cases(rng: np.random.Generator) -> tuple[Array, Array, Array, float, int, int, int]:
    m, size = ROWS_AND_SIZES[rng.integers(len(ROWS_AND_SIZES))]
    features = int(rng.integers(1, 4))
    X = with_ones(random_numbers(rng, m, features))
    y = random_numbers(rng, m)
    theta = random_numbers(rng, features + 1)
    epochs = EPOCHS + int(rng.integers(3))
    alpha = random_between(rng, 0.02, 0.09)
    seed = int(rng.integers(100))
    return X, y, theta, alpha, size, epochs, seed


def agree(got: Any, expected: Any, *case: Any) -> bool:
    """Any shuffle will do: both results need only come from batches that change between epochs."""
    if same(got, expected):
        return True
    return all(len(batchings_behind(result, *case)) > 1 for result in (got, expected))


EXERCISE = Exercise(
    "minibatch_descent",
    solution=minibatch_descent,
    cases=cases,
    agree=agree,
    examples=[(FIVE_X, FIVE_Y, SMALL_THETA, ALPHA, 2, EPOCHS, 0)],
    hints=[
        "Use two loops: one over the epochs, and inside it one over that epoch's batches.",
        "Make `rng` once. Begin each epoch with a new `order`. `range(0, len(y), size)` gives "
        "the place in `order` at which each batch begins.",
        "A batch is `rows = order[first : first + size]`. Take an ordinary step on `X[rows]` and "
        "`y[rows]`. After the inner loop, append the cost on all of X and y.",
    ],
    cautions={INTEGER_CAUTION: (FIVE_X, FIVE_Y, INTEGER_THETA, ALPHA, 2, EPOCHS, 0)},
    step_size="alpha",
    factors={
        -1: "An error is h − y, and descent subtracts the gradient.",
        2: "A cost with no ½, as in some books, would give that 2. Our J has the ½.",
    },
    probes=[every_fault],
    rules=[wrong_use_of_the_seed],
)
