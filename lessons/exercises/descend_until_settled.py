"""descend_until_settled(X, y, theta, alpha, epsilon, max_steps): a loop that stops by itself."""

from collections.abc import Callable
from typing import Any

import numpy as np

from downhill_kit.checking import Exercise, Function

from ..maths import Array, cost, cost_settled, descend_until_settled, step, with_ones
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

Case = tuple[Array, Array, Array, float, float, int]
Result = tuple[Array, Array, bool]
Rule = Callable[[list[float], float], bool]  # the costs so far, from the start, and ε -> stop?


def cases(rng: np.random.Generator) -> Case:
    X, y = random_X_and_y(rng)
    theta = random_numbers(rng, X.shape[1])
    alpha = random_between(rng, 0.05, 0.15)
    epsilon = random_between(rng, 0.02, 0.3)
    max_steps = int(rng.integers(4, 14))
    return X, y, theta, alpha, epsilon, max_steps


def agree(got: Any, expected: Any, X: Array, y: Array, theta: Array, *_: Any) -> bool:
    return same_run(got, expected, first_cost=cost(X, y, theta))


def stopping_when(rule: Rule) -> Function:
    """The right loop, with another rule for when to stop."""

    def loop(
        X: Array, y: Array, theta: Array, alpha: float, epsilon: float, max_steps: int
    ) -> Result:
        history = [cost(X, y, theta)]
        for _ in range(max_steps):
            theta = step(X, y, theta, alpha)
            history.append(cost(X, y, theta))
            if rule(history, epsilon):
                return theta, np.array(history[1:]), True
        return theta, np.array(history[1:]), False

    return loop


def allowing(steps_allowed: Callable[[int], int]) -> Function:
    """The right loop, with another limit on the steps, which is made from max_steps."""

    def loop(*case: Any) -> Result:
        X, y, theta, alpha, epsilon, max_steps = case
        return descend_until_settled(X, y, theta, alpha, epsilon, steps_allowed(max_steps))

    return loop


def always_reporting(settled: bool) -> Function:
    """The right loop, with a fixed answer to whether J settled."""

    def loop(*case: Any) -> Result:
        theta, costs, _ = descend_until_settled(*case)
        return theta, costs, settled

    return loop


def without_the_last_cost(*case: Any) -> Result:
    theta, costs, settled = descend_until_settled(*case)
    if settled:
        costs = costs[:-1]
    return theta, costs, settled


def last_fall(costs: list[float]) -> float:
    return costs[-2] - costs[-1]


def skipping_the_first(costs: list[float], epsilon: float) -> bool:
    return len(costs) > 2 and cost_settled(costs[-2], costs[-1], epsilon)


def on_the_small_table(*, alpha: float, epsilon: float, max_steps: int) -> Case:
    return SMALL_X, SMALL_Y, SMALL_THETA, alpha, epsilon, max_steps


def on_a_round_bowl(*, epsilon: float) -> Case:
    """The first step reaches the bottom, as J falls by 2.5. Then J stays level."""
    X = with_ones([-1, 1])
    y = np.array([1.0, 3.0])
    alpha = 1.0
    max_steps = 4
    return X, y, np.zeros(2), alpha, epsilon, max_steps


EXERCISE = Exercise(
    "descend_until_settled",
    solution=descend_until_settled,
    cases=cases,
    agree=agree,
    examples=[
        on_the_small_table(alpha=0.1, epsilon=0.5, max_steps=5),  # It settles at step 2,
        on_the_small_table(alpha=0.1, epsilon=0.5, max_steps=2),  # which may be the last allowed.
        on_the_small_table(alpha=0.02, epsilon=0.1, max_steps=2),  # It uses up its steps.
        on_the_small_table(alpha=0.1, epsilon=10.0, max_steps=5),  # It settles at once.
        on_the_small_table(alpha=0.25, epsilon=2.0, max_steps=3),  # J rises, by less than ε.
        on_a_round_bowl(epsilon=0.5),
    ],
    hints=[
        "Before the loop, work out the cost of the starting θ, and call it `old_cost`.",
        "In the loop, take a step, work out `new_cost`, and append it to your list. If J has "
        "settled, `return theta, costs, True` at once.",
        "End each pass with `old_cost = new_cost`. After the loop, return the same three "
        "things, but with `False`.",
    ],
    edge_cases={
        f"It fails when J falls by exactly ε. {EXACT}": on_a_round_bowl(epsilon=2.5),
    },
    cautions={INTEGER_CAUTION: (SMALL_X, SMALL_Y, INTEGER_THETA, 0.1, 0.5, 5)},
    mistakes={
        RISE: [
            stopping_when(lambda costs, epsilon: last_fall(costs) < epsilon),
            stopping_when(lambda costs, epsilon: abs(last_fall(costs)) < epsilon),
        ],
        SWAPPED: stopping_when(lambda costs, epsilon: cost_settled(costs[-1], costs[-2], epsilon)),
        "Every cost is compared with the first one. Update the old cost after each step.": (
            stopping_when(lambda costs, epsilon: cost_settled(costs[0], costs[-1], epsilon))
        ),
        "It says that J has settled after one step, in every case.": (
            stopping_when(lambda costs, epsilon: True)
        ),
        "The first step is never tested. Compare its cost with the cost before the loop.": (
            stopping_when(skipping_the_first)
        ),
        "The cost of the step that settles is not in the list. Append it before the test.": (
            without_the_last_cost
        ),
        "It reports True even when the steps run out. Return False then.": always_reporting(True),
        "It reports False even when J has settled.": always_reporting(False),
        "It may take one step too few. Allow max_steps.": allowing(lambda max_steps: max_steps - 1),
        "It may take one step too many. Allow max_steps.": (
            allowing(lambda max_steps: max_steps + 1)
        ),
        "It gives up after one step. It must allow max_steps.": allowing(lambda max_steps: 1),
        "It does not say whether J settled. Return three things: theta, costs and True or False.": (
            lambda *case: descend_until_settled(*case)[:2]
        ),
        LEVEL: stopping_when(lambda costs, epsilon: 0 < last_fall(costs) < epsilon),
        "It never stops early, and never says that J has settled.": (
            stopping_when(lambda costs, epsilon: False)
        ),
    },
)
