"""fit_and_predict(X_train, y_train, X_new): predictions for new rows, from raw tables."""

from functools import partial
from typing import Any

import numpy as np

from downhill_kit.checking import Exercise, Function

from ..maths import Array, fit_and_predict, least_squares, prepare, standardize, with_ones
from .shared.samples import SMALL_Y, awkward_table, predict_alike
from .shared.special_cases import (
    IN_A_LONG_VALLEY,
    IN_TINY_UNITS,
    JUST_PAST_THE_LIMIT,
    NOT_DESCENT,
    ON_A_CONSTANT,
    ON_ALIKE_FEATURES,
    WITH_A_CONSTANT,
    alike_features,
)

AREAS = WITH_A_CONSTANT[:, :1]
PRICES = 1e5 * SMALL_Y
TINY_PRICES = 1e-9 * PRICES
NEW_AREAS = np.array([[2000.0], [2800.0], [3500.0]])


def cases(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """Each new row lies between two training rows."""
    X, y = awkward_table(rng)
    return X, y, (X[:6] + X[1:7]) / 2


def agree(got: Any, expected: Any, X_train: Array, y_train: Array, X_new: Array) -> bool:
    return predict_alike(got, expected, y_train)


def scaled_theta(X_train: Array, y_train: Array, X_new: Array) -> Array:
    return least_squares(prepare(X_train)[0], y_train)


def predicting_from(rows: Function, X_train: Array, y_train: Array, X_new: Array) -> Array:
    """A right fit, applied to `rows(X_train, X_new)`."""
    return with_ones(rows(X_train, X_new)) @ scaled_theta(X_train, y_train, X_new)


def is_right(run: Function, X_train: Array, y_train: Array, X_new: Array) -> bool:
    right = predicting_from(standardize, X_train, y_train, X_new)
    return predict_alike(run(X_train, y_train, X_new), right, y_train)


def depends_on_units(run: Function) -> str | None:
    if is_right(run, AREAS, PRICES, NEW_AREAS) and not is_right(run, AREAS, TINY_PRICES, NEW_AREAS):
        return IN_TINY_UNITS
    return None


EXERCISE = Exercise(
    "fit_and_predict",
    solution=fit_and_predict,
    cases=cases,
    agree=agree,
    examples=[(AREAS, PRICES, NEW_AREAS), (AREAS, TINY_PRICES, NEW_AREAS)],
    edge_cases={
        ON_A_CONSTANT: (WITH_A_CONSTANT, PRICES, WITH_A_CONSTANT),
        ON_ALIKE_FEATURES: (alike_features(25), PRICES, alike_features(25)),
        IN_A_LONG_VALLEY: (*JUST_PAST_THE_LIMIT, JUST_PAST_THE_LIMIT[0]),
    },
    probes=[depends_on_units],
    discouraged={
        **NOT_DESCENT,
        "fit": "it uses the name fit. If that is lessons.fit, there is nothing left to compare.",
    },
    hints=[
        "There are four stages: scale and add the ones, choose α, descend, and predict.",
        "`descend_until_settled` returns three things, and θ is the first. Start it from zeros.",
        "Scale the new rows by the training rows, `standardize(X_train, X_new)`, and add ones.",
    ],
    mistakes={
        "The new rows are scaled by their own statistics. Use those of the training rows.": (
            partial(predicting_from, lambda X_train, X_new: standardize(X_new, X_new))
        ),
        "θ is still for the z-scores, but the new rows are raw. Scale them too.": (
            partial(predicting_from, lambda X_train, X_new: X_new)
        ),
        "It predicts the training rows. Predict X_new.": (
            partial(predicting_from, lambda X_train, X_new: standardize(X_train, X_train))
        ),
        "It returns θ alone. Use it to predict the new rows.": scaled_theta,
        "There is no column of ones, so the intercept is left out.": (
            lambda X, y, X_new: predicting_from(standardize, X, y - y.mean(), X_new)
        ),
    },
)
