"""epoch(X, y, theta, alpha): θ after a step for each row, in the order given."""

from itertools import permutations

import numpy as np

from downhill_kit.checking import Exercise, Function, same

from ..maths import Array, epoch, gradient, step, with_ones
from .shared.samples import SMALL_THETA, SMALL_X, SMALL_Y, random_between, random_X_y_and_theta
from .shared.special_cases import INTEGER_CAUTION, INTEGER_THETA

PROBE_Y = np.array([2.0, 3, 5, 7, 11])
PROBE_ALPHA = 0.1
ROUND_OFF = 1e-12


def cases(rng: np.random.Generator) -> tuple[Array, Array, Array, float]:
    X, y, theta = random_X_y_and_theta(rng)
    return X, y, theta, random_between(rng, 0.02, 0.09)


def one_after_the_other(X: Array, y: Array, theta: Array, alpha: float) -> Array:
    for i in range(len(y)):
        for j in range(len(theta)):
            theta[j] -= alpha * (X[i] @ theta - y[i]) * X[i, j]
    return theta


def accumulating(X: Array, y: Array, theta: Array, alpha: float) -> Array:
    total = np.zeros(len(theta))
    for i in range(len(y)):
        total += (X[i] @ theta - y[i]) * X[i]
        theta = theta - alpha * total
    return theta


def without_the_row(X: Array, y: Array, theta: Array, alpha: float) -> Array:
    for i in range(len(y)):
        theta = theta - alpha * (X[i] @ theta - y[i])
    return theta


def every_row_each_time(X: Array, y: Array, theta: Array, alpha: float) -> Array:
    for _ in y:
        theta = step(X, y, theta, alpha)
    return theta


def moves_by_row(function: Function) -> Array:
    """With X = I each row moves a parameter of its own, by its α times its y."""
    count = len(PROBE_Y)
    return np.ravel(function(np.eye(count), PROBE_Y, np.zeros(count), PROBE_ALPHA))


def takes_rows_in_another_order(function: Function) -> str | None:
    if not same(moves_by_row(function), PROBE_ALPHA * PROBE_Y):
        return None
    X = with_ones(range(len(PROBE_Y)))
    start = np.zeros(2)
    got = function(X, PROBE_Y, start, PROBE_ALPHA)
    _given_order, *other_orders = map(list, permutations(range(len(PROBE_Y))))
    if any(same(got, epoch(X[rows], PROBE_Y[rows], start, PROBE_ALPHA)) for rows in other_orders):
        return "The rows are taken in another order. Here, keep the order given."
    return None


def parts_X_from_y(function: Function) -> str | None:
    moves = moves_by_row(function)
    right_moves = PROBE_ALPHA * PROBE_Y
    if same(np.sort(moves), right_moves) and not same(moves, right_moves):
        return "Rows of X meet the wrong y."
    return None


def shrinks_alpha(function: Function) -> str | None:
    rates = moves_by_row(function) / PROBE_Y
    # A schedule gives the same rates whatever the ys. Other faults that shrink the moves do not.
    count = len(PROBE_Y)
    other_rates = function(np.eye(count), np.ones(count), np.zeros(count), PROBE_ALPHA)
    levels_off = np.all(np.diff(rates) < 0) and np.all(np.diff(rates, n=2) > ROUND_OFF)
    if rates[-1] > 0 and levels_off and same(other_rates, rates):
        return (
            "α shrinks from row to row, and that schedule would restart each epoch. Keep α fixed."
        )
    return None


EXERCISE = Exercise(
    "epoch",
    solution=epoch,
    cases=cases,
    examples=[(SMALL_X, SMALL_Y, SMALL_THETA, 0.1)],
    hints=[
        "Loop over the rows. Each one moves θ before the next is read.",
        "Row i has the error `X[i] @ theta - y[i]`. Its gradient is that error times `X[i]`.",
        "In the loop, `theta = theta - alpha * error * X[i]`. Return θ after the loop.",
    ],
    cautions={INTEGER_CAUTION: (SMALL_X, SMALL_Y, INTEGER_THETA, 0.1)},
    step_size="alpha",
    factors={
        -1: "An error is h − y, and descent subtracts the gradient.",
        2: "A cost with no ½, as in some books, would give that 2. Our J has the ½.",
        0.5: "No ½ is left in the gradient: the 2 from the square cancels it.",
    },
    mistakes={
        "Every gradient is taken at the starting θ. Move θ after each row.": [
            step,
            lambda X, y, theta, alpha: theta - alpha * len(y) * gradient(X, y, theta),
        ],
        "Each step uses every row. Use only row i for step i.": every_row_each_time,
        "The parameters are updated one after the other, so the later ones see a θ that has "
        "already moved. Work out the row's error first, then change them all at once.": (
            one_after_the_other
        ),
        "The gradient keeps accumulating: each step includes the rows before. Use the row's own.": (
            accumulating
        ),
        "The errors are not multiplied by X. Each step is α times the error times the row.": (
            without_the_row
        ),
        "Only the first row counts.": (lambda X, y, theta, alpha: step(X[:1], y[:1], theta, alpha)),
        "Only the last row counts. Each row must move θ.": (
            lambda X, y, theta, alpha: step(X[-1:], y[-1:], theta, alpha)
        ),
    },
    probes=[takes_rows_in_another_order, parts_X_from_y, shrinks_alpha],
)
