"""settle(Z, y, alpha, max_steps): θ and the costs, by descent from zeros until J is level."""

from functools import partial
from typing import Any

import numpy as np

from downhill_kit.checking import Exercise, Function, same

from ..maths import Array, cost, gradient, minimise, prepare, settle
from .shared.loops import WRONG_COUNTS, WRONG_STEPS, Result, same_run
from .shared.samples import SMALL_X, SMALL_Y, random_between, related_table
from .shared.special_cases import NUMPY_ALONE

SMALL_Z, _, _ = prepare(SMALL_X[:, 1:])
LARGE_Y = 1e5 * SMALL_Y
TINY_Y = 1e-6 * SMALL_Y
GOOD_ALPHA = 0.2
DIVERGING_ALPHA = 2.1
PLENTY = 200  # steps
THE_RULE = "It must stop when abs(old J − new J) is at most 1e-9 times the new J."


def cases(rng: np.random.Generator) -> tuple[Array, Array, float, int]:
    """Short runs, which show a wrong step. `wrong_stop` tries long ones."""
    X, y = related_table(rng)
    Z, _, _ = prepare(X)
    return Z.round(2), y, random_between(rng, 0.1, 0.3), int(rng.integers(3, 7))


def agree(got: Any, expected: Any, Z: Array, y: Array, *_: Any) -> bool:
    return same_run(got, expected, first_cost=cost_at_zeros(y))


def cost_at_zeros(y: Array) -> float:
    return float(np.mean(y**2) / 2)


def starting_at_zeros(loop: Function, Z: Array, y: Array, alpha: float, steps: int) -> Result:
    return loop(cost, gradient, Z, y, np.zeros(Z.shape[1]), alpha, steps)


def stopping_if_stuck(loop: Function, Z: Array, y: Array, alpha: float, max_steps: int) -> Result:
    """A short run is stopped by the rule only if a mistake makes its first two costs equal."""
    theta, costs = starting_at_zeros(loop, Z, y, alpha, 2)
    if costs[0] == costs[1]:
        return theta, costs
    return starting_at_zeros(loop, Z, y, alpha, max_steps)


def from_ones(Z: Array, y: Array, alpha: float, max_steps: int) -> Result:
    return minimise(cost, gradient, Z, y, np.ones(Z.shape[1]), alpha, max_steps)


def steps_recorded(function: Function, y: Array, alpha: float) -> int:
    _, costs = function(SMALL_Z, y, alpha, PLENTY)
    if same(costs[0] / cost_at_zeros(y), 1):  # That cost comes before any step.
        return len(costs) - 1
    return len(costs)


def wrong_stop(function: Function) -> str | None:
    """For a function whose steps are right."""
    right_steps = steps_recorded(settle, LARGE_Y, GOOD_ALPHA)
    steps = steps_recorded(function, LARGE_Y, GOOD_ALPHA)
    if steps_recorded(function, TINY_Y, GOOD_ALPHA) != steps:
        return f"Where it stops depends on the units of y. {THE_RULE}"
    if steps == PLENTY:
        return f"A long run does not end when the cost has settled. {THE_RULE}"
    if steps != right_steps:
        return (
            f"On one table, its list of costs ends at step {steps}. The rule is first met at step "
            f"{right_steps}, whose cost must end the list. {THE_RULE}"
        )
    if steps_recorded(function, LARGE_Y, DIVERGING_ALPHA) < PLENTY:
        return f"It stops when J rose by much, in a run that diverges. {THE_RULE}"
    return None


def stops_at_once(function: Function) -> str | None:
    """Even the short runs are wrong if they are stopped after a step or two."""
    steps = steps_recorded(function, LARGE_Y, GOOD_ALPHA)
    theta, _ = function(SMALL_Z, LARGE_Y, GOOD_ALPHA, PLENTY)
    right_theta, _ = settle(SMALL_Z, LARGE_Y, GOOD_ALPHA, steps)
    if steps == 2 and same(theta, right_theta):
        return f"It stops after two steps, while J is still falling. {THE_RULE}"
    return None


EXERCISE = Exercise(
    "settle",
    solution=settle,
    cases=cases,
    agree=agree,
    examples=[(np.array([[1.0, -1.0], [1.0, 1.0]]), np.array([2.0, 6.0]), 0.5, 3)],
    step_size="alpha",
    factors={-1: "An error is h − y, and descent subtracts the gradient."},
    probes=[stops_at_once],
    rules=[wrong_stop],
    discouraged=NUMPY_ALONE,
    hints=[
        "Start from `np.zeros(Z.shape[1])`. In each step find the errors, move θ, and append the "
        "new cost.",
        "The errors are `Z @ theta - y`, and the gradient is `Z.T @ errors / len(y)`.",
        "Once there are two costs, compare `abs(costs[-2] - costs[-1])` with `1e-9 * costs[-1]`.",
    ],
    mistakes={
        **{say: partial(stopping_if_stuck, loop) for say, loop in WRONG_STEPS.items()},
        **{say: partial(starting_at_zeros, loop) for say, loop in WRONG_COUNTS.items()},
        "In the costs, the ½ is missing.": (
            lambda *case: (settle(*case)[0], 2 * np.array(settle(*case)[1]))
        ),
        "It starts from ones. Start from zeros.": from_ones,
    },
)
