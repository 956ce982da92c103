"""minimise(cost, gradient, X, y, theta, alpha, steps): the training loop, for any cost."""

from typing import Any

import numpy as np

from downhill_kit.checking import Exercise, Function

from .. import maths
from ..maths import Array, logistic_cost, logistic_gradient, minimise
from .shared.loops import EVERY_STEP, WRONG_LOOPS, same_run
from .shared.samples import SMALL_CLASSES, SMALL_X, random_between, random_classes
from .shared.special_cases import INTEGER_CAUTION, INTEGER_THETA

STRAIGHT_LINE = (maths.cost, maths.gradient)
LOGISTIC = (logistic_cost, logistic_gradient)
_, SMALL_LABELS, _ = SMALL_CLASSES

OLD_STEP = "Its steps are those of the straight line. Call the gradient that is passed in."
OLD_COST = "Its costs are those of the straight line. Call the cost that is passed in."


def cases(rng: np.random.Generator) -> tuple[Any, ...]:
    cost, gradient = LOGISTIC if rng.random() < 0.5 else STRAIGHT_LINE
    X, y, theta = random_classes(rng)
    return cost, gradient, X, y, theta, random_between(rng, 0.02, 0.15), int(rng.integers(3, 8))


def agree(
    got: Any, expected: Any, cost: Function, _: Function, X: Array, y: Array, theta: Array, *__: Any
) -> bool:
    return same_run(got, expected, first_cost=cost(X, y, theta))


EXERCISE = Exercise(
    "minimise",
    solution=minimise,
    cases=cases,
    agree=agree,
    examples=[(*LOGISTIC, *SMALL_CLASSES, 0.5, 2)],
    hints=[
        "It is the loop of your `gradient_descent`. `cost` and `gradient` are functions, and each "
        "takes `(X, y, theta)`.",
        "Each time round, move θ by α times `gradient(X, y, theta)`, downhill. Then append the "
        "cost of the new θ to a list.",
        "Make the list before the loop. After the loop, write `return theta, costs`.",
    ],
    edge_cases={EVERY_STEP: (*STRAIGHT_LINE, *SMALL_CLASSES, 1.0, 4)},
    cautions={INTEGER_CAUTION: (*LOGISTIC, SMALL_X, SMALL_LABELS, INTEGER_THETA, 0.5, 2)},
    step_size="alpha",
    factors={-1: "The gradient points uphill, so descent subtracts it."},
    mistakes={
        **WRONG_LOOPS,
        OLD_STEP: lambda cost, gradient, *rest: minimise(cost, maths.gradient, *rest),
        OLD_COST: lambda cost, gradient, *rest: minimise(maths.cost, gradient, *rest),
        f"{OLD_STEP}\n{OLD_COST}": lambda cost, gradient, *rest: minimise(*STRAIGHT_LINE, *rest),
        "It is right only for log loss. Call the two functions that are passed in, by the names "
        "cost and gradient, so that it can train any model.": [
            lambda cost, gradient, *rest: minimise(*LOGISTIC, *rest),
            lambda cost, gradient, *rest: minimise(logistic_cost, gradient, *rest),
            lambda cost, gradient, *rest: minimise(cost, logistic_gradient, *rest),
        ],
    },
)
