"""typical_miss(X, y, theta): the RMSE on raw features, which have no column of ones."""

import numpy as np

from downhill_kit.checking import Exercise, Function, same

from ..maths import Array, prepare, typical_miss, with_ones
from .shared.measures import MEASURES
from .shared.samples import SMALL_THETA, SMALL_X, SMALL_Y, random_X_y_and_theta
from .shared.special_cases import NUMPY_ALONE
from .shared.variants import RIGHT, Variant, wrong_programs

PREDICTIONS: list[Variant] = [
    (RIGHT, lambda X, theta: with_ones(X) @ theta),
    ("The intercept is left out of the predictions.", lambda X, theta: X @ theta[1:]),
    (
        "X is turned into z-scores, but this θ is in real units. Use X as it is.",
        lambda X, theta: prepare(X)[0] @ theta,
    ),
    (
        "The ones are the last column, but the intercept is first in θ. Put the ones first.",
        lambda X, theta: np.column_stack([X, np.ones(len(X))]) @ theta,
    ),
]


def score(predict: Function, measure: Function, X: Array, y: Array, theta: Array) -> float:
    return measure(predict(X, theta) - y)


def cases(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    X, y, theta = random_X_y_and_theta(rng)
    return X[:, 1:], y, theta


def expects_the_ones(run: Function) -> str | None:
    if same(run(SMALL_X, SMALL_Y, SMALL_THETA), typical_miss(SMALL_X[:, 1:], SMALL_Y, SMALL_THETA)):
        return "It would be right if X had a column of ones. Add that column, or add θ[0] yourself."
    return None


EXERCISE = Exercise(
    "typical_miss",
    solution=typical_miss,
    cases=cases,
    examples=[(SMALL_X[:, 1:], SMALL_Y, SMALL_THETA)],
    probes=[expects_the_ones],
    discouraged=NUMPY_ALONE,
    hints=[
        "X has no ones, so it has one column fewer than θ has entries.",
        "The predictions are `theta[0] + X @ theta[1:]`.",
        "Square the errors, take their mean, and then take the root.",
    ],
    mistakes=wrong_programs(score, PREDICTIONS, MEASURES),
)
