"""best_alpha(X, y, alphas, steps): the α whose run from zeros ends at the lowest cost."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from downhill_kit.checking import Exercise

from ..maths import Array, best_alpha, gradient_descent, prepare
from .shared.samples import SMALL_X, SMALL_Y, random_X_and_y
from .shared.special_cases import (
    BY_NANARGMIN,
    FALLS_AND_RISES,
    WHEN_A_COST_RISES,
    WHEN_COSTS_ARE_LARGE,
)

USUAL_ALPHAS = [0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1.0]
HUGE_ALPHA = 1e20  # Its run reaches nan within 20 steps, which keeps the check quick.


def cases(rng: np.random.Generator) -> tuple[Array, Array, list[float], int]:
    X, y = random_X_and_y(rng)
    alphas = [*rng.choice(USUAL_ALPHAS, size=4, replace=False), HUGE_ALPHA]
    return X, y, rng.permutation(alphas).tolist(), int(rng.choice([1, 2, 20, 25]))


def choosing(rule: Callable[..., Any], X: Array, y: Array, alphas: list[float], steps: int) -> Any:
    """A search whose `rule` is given the alphas and the last cost of each."""
    zeros = np.zeros(X.shape[1])
    last_costs = [gradient_descent(X, y, zeros, alpha, steps)[1][-1] for alpha in alphas]
    return rule(alphas, last_costs)


def carrying_theta(X: Array, y: Array, alphas: list[float], steps: int) -> float:
    theta: Array = np.zeros(X.shape[1])
    last_costs = []
    for alpha in alphas:
        theta, costs = gradient_descent(X, y, theta, alpha, steps)
        last_costs.append(costs[-1])
    return alphas[np.argmin(np.nan_to_num(last_costs, nan=np.inf))]


def largest_finite(alphas: list[float], costs: list[float]) -> float:
    return max(alpha for alpha, cost in zip(alphas, costs, strict=True) if np.isfinite(cost))


def last_finite(alphas: list[float], costs: list[float]) -> float:
    return [alpha for alpha, cost in zip(alphas, costs, strict=True) if np.isfinite(cost)][-1]


EXERCISE = Exercise(
    "best_alpha",
    solution=best_alpha,
    cases=cases,
    examples=[
        (SMALL_X, SMALL_Y, [0.01, 0.1, 1.0], 1),
        (SMALL_X, SMALL_Y, [HUGE_ALPHA, 0.01, 0.1], 20),
        (SMALL_X, SMALL_Y, [0.1, 0.2], 1),  # Which of these two wins
        (SMALL_X, SMALL_Y, [0.1, 0.2], 20),  # depends on the steps.
    ],
    edge_cases={
        WHEN_COSTS_ARE_LARGE: (SMALL_X, 1e9 * SMALL_Y, [0.01, 0.1, 1.0], 1),
        WHEN_A_COST_RISES: (prepare(FALLS_AND_RISES[0])[0], FALLS_AND_RISES[1], [1.0, 0.3], 30),
    },
    hints=[
        "Descend once for each α, each time from `np.zeros(X.shape[1])`, and keep its last cost.",
        "Begin with `lowest = np.inf`, which is numpy's name for infinity. Then "
        "`costs[-1] < lowest` is false for both inf and nan.",
        "When that test is true, remember both the cost and its α. Return the α after the loop. "
        f"{BY_NANARGMIN}",
    ],
    mistakes={
        "A run that ended at nan wins. Skip each run for which np.isnan(cost) is true.": [
            partial(choosing, lambda alphas, costs: alphas[np.argmin(costs)]),
            partial(choosing, lambda alphas, costs: alphas[costs.index(min(costs))]),
        ],
        "It returns the lowest cost. Return the α that gave it.": (
            partial(choosing, lambda alphas, costs: np.nanmin(costs))
        ),
        "It returns the winner's position in the list. Return the α at that position.": (
            partial(choosing, lambda alphas, costs: np.nanargmin(costs))
        ),
        "It takes the largest α whose cost is finite, but that run may still be diverging.": (
            partial(choosing, largest_finite)
        ),
        "It takes the last α whose cost is finite, whichever did best.": partial(
            choosing, last_finite
        ),
        "It returns the last α in the list, whichever did best.": (
            lambda X, y, alphas, steps: alphas[-1]
        ),
        "It compares the first cost of each run. Compare the cost after the last step.": (
            lambda X, y, alphas, steps: best_alpha(X, y, alphas, steps=1)
        ),
        "Each run starts where the one before it ended. Start each from zeros.": carrying_theta,
    },
)
