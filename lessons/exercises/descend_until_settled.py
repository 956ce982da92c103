"""descend_until_settled(X, y, theta, alpha, epsilon, max_steps): a loop that stops by itself."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from downhill_kit.checking import Exercise

from ..maths import Array, cost, cost_settled, descend_until_settled, gradient_descent, with_ones
from .cost_settled import EXACT, LEVEL, RISE, SWAPPED
from .shared.loops import same_run
from .shared.samples import (
    SMALL_THETA,
    SMALL_X,
    SMALL_Y,
    random_between,
    random_numbers,
    random_X_and_y,
)
from .shared.special_cases import INTEGER_CAUTION, INTEGER_THETA

Result = tuple[Array, Array, bool]
Rule = Callable[[list[float], float], bool]  # the costs so far, from the start, and ε -> stop?


def cases(rng: np.random.Generator) -> tuple[Array, Array, Array, float, float, int]:
    X, y = random_X_and_y(rng)
    theta = random_numbers(rng, X.shape[1])
    alpha = random_between(rng, 0.05, 0.15)
    return X, y, theta, alpha, random_between(rng, 0.02, 0.3), int(rng.integers(4, 14))


def agree(got: Any, expected: Any, X: Array, y: Array, theta: Array, *_: Any) -> bool:
    return same_run(got, expected, first_cost=cost(X, y, theta))


def stopping_by(
    rule: Rule, X: Array, y: Array, theta: Array, alpha: float, epsilon: float, max_steps: int
) -> Result:
    """The right loop, with another rule for when to stop."""
    _, costs = gradient_descent(X, y, theta, alpha, max_steps)
    history = [cost(X, y, theta), *costs]
    for steps in range(1, max_steps + 1):
        if rule(history[: steps + 1], epsilon):
            return *gradient_descent(X, y, theta, alpha, steps), True
    return *gradient_descent(X, y, theta, alpha, max_steps), False


def skipping_the_first(costs: list[float], epsilon: float) -> bool:
    return len(costs) > 2 and cost_settled(costs[-2], costs[-1], epsilon)


def without_the_last_cost(*case: Any) -> Result:
    theta, costs, settled = descend_until_settled(*case)
    return theta, costs[:-1] if settled else costs, settled


def always_reporting(settled: bool, *case: Any) -> Result:
    theta, costs, _ = descend_until_settled(*case)
    return theta, costs, settled


def with_most_steps(
    change: Callable[[int], int],
    X: Array,
    y: Array,
    theta: Array,
    alpha: float,
    epsilon: float,
    max_steps: int,
) -> Result:
    return descend_until_settled(X, y, theta, alpha, epsilon, change(max_steps))


SMALL = (SMALL_X, SMALL_Y, SMALL_THETA)
ROUND_BOWL = (with_ones([-1, 1]), np.array([1.0, 3.0]), np.zeros(2))

EXERCISE = Exercise(
    "descend_until_settled",
    solution=descend_until_settled,
    cases=cases,
    agree=agree,
    examples=[
        (*SMALL, 0.1, 0.5, 5),  # It settles at step 2,
        (*SMALL, 0.1, 0.5, 2),  # which may be the last that is allowed.
        (*SMALL, 0.02, 0.1, 2),  # It uses up its steps.
        (*SMALL, 0.1, 10.0, 5),  # It settles at once.
        (*SMALL, 0.25, 2.0, 3),  # J rises, by less than ε.
        (*ROUND_BOWL, 1.0, 0.5, 4),  # One step reaches the bottom, and then J stays level.
    ],
    hints=[
        "Before the loop, work out the cost of the starting θ, and call it `old_cost`.",
        "In the loop, take a step, work out `new_cost`, and append it to your list. If J has "
        "settled, `return theta, costs, True` at once.",
        "End each pass with `old_cost = new_cost`. After the loop, return the same three "
        "things, but with `False`.",
    ],
    edge_cases={
        f"It fails when J falls by exactly ε. {EXACT}": (*ROUND_BOWL, 1.0, 2.5, 4),
    },
    cautions={INTEGER_CAUTION: (SMALL_X, SMALL_Y, INTEGER_THETA, 0.1, 0.5, 5)},
    mistakes={
        RISE: [
            partial(stopping_by, lambda costs, epsilon: costs[-2] - costs[-1] < epsilon),
            partial(stopping_by, lambda costs, epsilon: abs(costs[-2] - costs[-1]) < epsilon),
        ],
        SWAPPED: (
            partial(stopping_by, lambda costs, epsilon: cost_settled(costs[-1], costs[-2], epsilon))
        ),
        "Every cost is compared with the first one. Update the old cost after each step.": (
            partial(stopping_by, lambda costs, epsilon: cost_settled(costs[0], costs[-1], epsilon))
        ),
        "It says that J has settled after one step, in every case.": partial(
            stopping_by, lambda *_: True
        ),
        "The first step is never tested. Compare its cost with the cost before the loop.": (
            partial(stopping_by, skipping_the_first)
        ),
        "The cost of the step that settles is not in the list. Append it before the test.": (
            without_the_last_cost
        ),
        "It reports True even when the steps run out. Return False then.": partial(
            always_reporting, True
        ),
        "It reports False even when J has settled.": partial(always_reporting, False),
        "It may take one step too few. Allow max_steps.": partial(with_most_steps, lambda n: n - 1),
        "It may take one step too many. Allow max_steps.": partial(
            with_most_steps, lambda n: n + 1
        ),
        "It gives up after one step. It must allow max_steps.": (
            partial(with_most_steps, lambda n: 1)
        ),
        "It does not say whether J settled. Return three things: theta, costs and True or False.": (
            lambda *case: descend_until_settled(*case)[:2]
        ),
        LEVEL: partial(stopping_by, lambda costs, epsilon: 0 < costs[-2] - costs[-1] < epsilon),
        "It never stops early, and never says that J has settled.": (
            partial(stopping_by, lambda *_: False)
        ),
    },
)
