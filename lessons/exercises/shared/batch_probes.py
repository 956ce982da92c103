"""Experiments on a learner's `minibatch_descent`. Each yields the faults that it shows.

All but the last look at θ alone, so that a slip in the costs does not hide one in the steps.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from downhill_kit.checking import Function, has_parts, same

from ...maths import Array, cost, with_ones
from .batchings import batchings_behind, epoch_in_every_order, in_batches
from .samples import SMALL_THETA

FIVE_X = with_ones([1, 2, 3, 4, 2.5])
FIVE_Y = np.array([2.0, 3, 7, 4, 6])
ALPHA = 0.05
EPOCHS = 8

# Eleven rows in batches of four make two full batches, and a short one of three. These are the
# weights that the rows get in an epoch, from least to most.
RIGHT_WEIGHTS = [1 / 4] * 8 + [1 / 3] * 3
THREE_FULL_STEPS = (1 - (1 - ALPHA / 11) ** 3) / ALPHA  # each of which gives every row 1/11
WRONG_WEIGHTS = {
    "The last, short batch is dropped, so some rows are left out of each epoch.": (
        [0] * 3 + [1 / 4] * 8
    ),
    "The last batch is short, but its gradient is divided by size. Divide by its own rows.": (
        [1 / 4] * 11
    ),
    "Each batch's gradient is a mean over all m rows. Divide by the rows in the batch.": (
        [1 / 11] * 11
    ),
    "Each batch's gradient is a sum. Divide it by the rows in the batch.": [1] * 11,
    "size is taken as the number of batches. It is the number of rows in each.": (
        [1 / 3] * 9 + [1 / 2] * 2
    ),
    "Each batch is one row short. A slice leaves out its end, so end it at first + size.": (
        [0] * 2 + [1 / 3] * 9
    ),
    "Each step uses every row. Give it only the rows of its batch.": [THREE_FULL_STEPS] * 11,
    "Only one batch of each epoch moves θ. Take a step for every batch.": [0] * 7 + [1 / 4] * 4,
    "Only the last batch of each epoch moves θ. Take a step for every batch.": (
        [0] * 8 + [1 / 3] * 3
    ),
}


def theta_from(
    function: Function, X: Array, y: Array, theta: Array, *, size: int, epochs: int, seed: int = 0
) -> Array:
    result = function(X, y, theta, ALPHA, size, epochs, seed)
    return np.ravel(result[0] if has_parts(result) else result)


def row_weights(function: Function, y: Array, size: int) -> Array:
    """The weight of each row in its step. In a batch of four, it should be 1/4.

    If X has ones down its diagonal and zeros elsewhere, each row moves a parameter of its own.
    From zero, it moves by α times its y times its weight. So θ shows what became of every row.
    """
    m = len(y)
    columns = m + 2  # so that a count of the columns cannot pass for m
    theta = theta_from(function, np.eye(m, columns), y, np.zeros(columns), size=size, epochs=1)
    return theta[:m] / (ALPHA * y)


def faults_in_the_batches(function: Function) -> Iterator[str]:
    weights = row_weights(function, np.ones(11), size=4)
    if np.all(weights <= 0) and weights.any():
        yield "The sign is wrong: an error is h − y, and descent subtracts the gradient."
        weights = -weights
    weights = np.sort(weights)
    if any(same(weights / 2, known) for known in [RIGHT_WEIGHTS, *WRONG_WEIGHTS.values()]):
        yield "Each step is doubled. A cost with no ½, as in some books, would give that 2."
        weights = weights / 2
    for message, known in WRONG_WEIGHTS.items():
        if same(weights, known):
            yield message
    is_even = same(row_weights(function, np.ones(9), size=4), [1 / 3] * 9)
    if same(weights, RIGHT_WEIGHTS) and is_even:
        yield "The rows are shared out evenly. Each batch but the last must have size rows."


def faults_in_the_rows(function: Function) -> Iterator[str]:
    """At one row a step, each row should be visited once, and should meet its own y."""
    y = np.arange(1.0, 31)
    weights = row_weights(function, np.ones(len(y)), size=1)
    # A visit takes the fraction α off a row's error, so n visits leave (1 − α) to the power n.
    errors_left = 1 - ALPHA * weights
    visits = np.log(errors_left) / np.log(1 - ALPHA)
    is_one_epoch = same(visits, visits.round()) and same(visits.sum(), len(y))
    if is_one_epoch and 1 < np.count_nonzero(visits) < len(y):
        yield (
            "Some rows are drawn twice in an epoch, and others never. Shuffle all the rows, and "
            "then cut them into batches."
        )
    elif weights.all():
        y_met = y * row_weights(function, y, size=1) / weights
        if same(np.sort(y_met), y) and not same(y_met, y):
            yield "Rows of X meet the wrong y. Both need the same shuffled order."


def faults_in_the_order(function: Function) -> Iterator[str]:
    """At one row a step, and with whatever length of step the function takes."""
    alpha = ALPHA * row_weights(function, np.ones(len(FIVE_Y)), size=1).mean()
    if not alpha:
        return
    got = theta_from(function, FIVE_X, FIVE_Y, SMALL_THETA, size=1, epochs=EPOCHS)
    thetas = SMALL_THETA
    for _ in range(EPOCHS):  # Each order is kept for all the epochs.
        thetas = epoch_in_every_order(FIVE_X, FIVE_Y, thetas, alpha, size=1)
    # Far tighter than `same`, which one of so many orders could meet by chance.
    matches = np.isclose(thetas, got, rtol=1e-10, atol=0).all(axis=1)
    if matches[0]:  # The first of all the orders is the one given.
        yield "The rows are never shuffled: every epoch takes them in the order given."
    elif matches.any():
        yield "Every epoch takes the rows in the same order. Each needs a new shuffle."
    else:
        # Two full batches. They can be made in only 3 ways, so it takes more epochs to be sure.
        case: Any = (FIVE_X[:4], FIVE_Y[:4], SMALL_THETA, ALPHA, 2, 3 * EPOCHS, 0)
        result = function(*case)
        if has_parts(result) and len(batchings_behind(result, *case)) == 1:
            yield "The same rows share a batch in every epoch. Shuffle the rows, not the batches."


def faults_in_the_costs(function: Function) -> Iterator[str]:
    size = 2
    result = function(FIVE_X, FIVE_Y, SMALL_THETA, ALPHA, size, EPOCHS, 0)
    if not has_parts(result):
        if np.shape(result) == SMALL_THETA.shape:
            yield "It returns θ alone. Return the list of costs too: return theta, costs."
        return
    theta, costs = result
    if np.size(theta) != SMALL_THETA.size or not np.isfinite(theta).all():
        return
    steps = EPOCHS * len(in_batches(FIVE_Y, size))
    if np.size(costs) in (steps, steps + 1):
        yield "It records a cost after every batch. Record one after each epoch."
    elif np.size(costs) < EPOCHS:
        yield f"In {EPOCHS} epochs, its list of costs reaches a length of only {np.size(costs)}."
    elif np.size(costs) == EPOCHS and not same(costs[-1], cost(FIVE_X, FIVE_Y, np.ravel(theta))):
        yield "The last cost in the list is not J of the last θ, on all the rows."


def every_fault(function: Function) -> str | None:
    faults = [
        *faults_in_the_batches(function),
        *faults_in_the_rows(function),
        *faults_in_the_order(function),
        *faults_in_the_costs(function),
    ]
    return "\n".join(faults) or None


def wrong_use_of_the_seed(function: Function) -> str | None:
    def theta_for(seed: int) -> Array:
        return theta_from(function, FIVE_X, FIVE_Y, SMALL_THETA, size=2, epochs=EPOCHS, seed=seed)

    advice = "Every shuffle must come from one generator, np.random.default_rng(seed)."
    if not same(theta_for(seed=1), theta_for(seed=1)):
        return f"The same seed gave different results. {advice}"
    if same(theta_for(seed=1), theta_for(seed=2)):
        return f"Another seed gave the same result. {advice}"
    return None
