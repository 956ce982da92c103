"""choose_alpha(Z, y): half of the α that does best in a short run."""

from functools import partial

import numpy as np

from downhill_kit.checking import Exercise, Function

from ..maths import Array, choose_alpha, prepare, settle
from .shared.samples import SMALL_Y, related_table
from .shared.special_cases import (
    BY_NANARGMIN,
    FALLS_AND_RISES,
    JUST_PAST_THE_LIMIT,
    NUMPY_ALONE,
    WHEN_A_COST_RISES,
    WHEN_COSTS_ARE_LARGE,
    alike_features,
)

ALPHAS = [1, 0.3, 0.1, 0.03, 0.01]
STEPS = 30


def scaled(X: Array, y: Array) -> tuple[Array, Array]:
    Z, _, _ = prepare(X)
    return Z.round(3), 100 * y  # so that no cost could pass for an α


def alike(count: int) -> tuple[Array, Array]:
    """With this many copies of one feature, the limit for α is 2 / count."""
    return scaled(alike_features(count), SMALL_Y)


def choosing(rule: Function, Z: Array, y: Array) -> float:
    """A search whose `rule` is given the last cost of each α."""
    return rule([settle(Z, y, alpha, STEPS)[1][-1] for alpha in ALPHAS])


def by_first_costs(Z: Array, y: Array) -> float:
    first_costs = [settle(Z, y, alpha, 1)[1][0] for alpha in ALPHAS]
    return ALPHAS[np.argmin(first_costs)] / 2


EXERCISE = Exercise(
    "choose_alpha",
    solution=choose_alpha,
    cases=lambda rng: scaled(*related_table(rng)),
    draws=6,
    examples=[alike(1), alike(3), alike(8)],
    edge_cases={
        "It fails on 25 features that are almost equal, for which 0.03 is best.": alike(25),
        "It fails on 80 features that are almost equal, for which 0.01 is best.": alike(80),
        "It fails on a table where the winner depends on the length of the runs, which must be "
        "30 steps.": scaled(*JUST_PAST_THE_LIMIT),
        WHEN_A_COST_RISES: scaled(*FALLS_AND_RISES),
        WHEN_COSTS_ARE_LARGE: scaled(alike_features(3), 1e9 * SMALL_Y),
    },
    factors={2: "The best α is not halved. Return half of it."},
    discouraged=NUMPY_ALONE,
    hints=[
        "For each α, call your `settle` with 30 steps, and keep the last of its costs.",
        "Begin with `lowest = np.inf`, which is numpy's name for infinity. When a last cost is "
        "lower, remember it and its α.",
        f"After the loop, return half of the α that you remembered. {BY_NANARGMIN}",
    ],
    mistakes={
        "It returns the lowest cost, or half of it. Return half of the α that gave it.": [
            partial(choosing, min),
            partial(choosing, lambda costs: min(costs) / 2),
        ],
        "It uses the winner's position in the list. Use the α at that position.": [
            partial(choosing, np.argmin),
            partial(choosing, lambda costs: np.argmin(costs) / 2),
        ],
        "It takes the α whose cost is highest. Take the lowest.": (
            partial(choosing, lambda costs: ALPHAS[np.argmax(costs)] / 2)
        ),
        "It compares the first cost of each run. Compare the cost after the last step.": (
            by_first_costs
        ),
        "It gives half of 0.01 in every case, whichever α did best.": lambda Z, y: ALPHAS[-1] / 2,
    },
)
