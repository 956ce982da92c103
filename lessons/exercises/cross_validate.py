"""cross_validate(X, y, lam, folds): ridge's RMSE when each row is predicted by the other folds."""

import numpy as np

from downhill_kit.checking import Exercise, Function

from ..maths import Array, cross_validate, ridge
from .ridge import penalising_the_intercept
from .shared.measures import NO_ROOT, rmse
from .shared.samples import SMALL_X, SMALL_Y, random_between, random_X_and_y
from .shared.variants import RIGHT, Variant, wrong_programs

EQUAL_FOLDS = "Every fold counts equally, although some have more rows. Take one mean of all rows."


def dealt(m: int, folds: int) -> list[range]:
    return [range(fold, m, folds) for fold in range(folds)]


# The three stages of an answer. Each variant of a stage comes with what is wrong with it.
SPLITS: list[Variant] = [
    (RIGHT, dealt),
    (
        "Each fold is a block of neighbouring rows. That is another convention, which "
        "scikit-learn follows. Here row i goes to fold i % folds.",
        lambda m, folds: np.array_split(np.arange(m), folds),
    ),
]
FOLD_ERRORS: list[Variant] = [  # `out` is True for the rows of one fold
    (RIGHT, lambda X, y, lam, out: X[out] @ ridge(X[~out], y[~out], lam) - y[out]),
    ("The fit saw the held-out rows.", lambda X, y, lam, out: X[out] @ ridge(X, y, lam) - y[out]),
    (
        "It fits on the held-out fold. Fit on all the other rows.",
        lambda X, y, lam, out: X[out] @ ridge(X[out], y[out], lam) - y[out],
    ),
    (
        "It fits on the held-out fold, and predicts the other rows. Swap the two.",
        lambda X, y, lam, out: X[~out] @ ridge(X[out], y[out], lam) - y[~out],
    ),
    (
        "The penalty reaches the intercept, in the ridge fit that it uses.",
        lambda X, y, lam, out: X[out] @ penalising_the_intercept(X[~out], y[~out], lam) - y[out],
    ),
    (
        "It scores the training rows. Predict the rows of the fold.",
        lambda X, y, lam, out: X[~out] @ ridge(X[~out], y[~out], lam) - y[~out],
    ),
]
MEASURES: list[Variant] = [  # of a list that holds each fold's errors
    (RIGHT, lambda errors: rmse(np.hstack(errors))),
    (NO_ROOT, lambda errors: rmse(np.hstack(errors)) ** 2),
    (
        f"{NO_ROOT}\n{EQUAL_FOLDS}",
        lambda errors: np.mean([rmse(fold) ** 2 for fold in errors]),
    ),
    (
        "It takes the mean of each fold's RMSE. That is another convention. Here, collect the "
        "errors of all the folds, and take one RMSE of them.",
        lambda errors: np.mean([rmse(fold) for fold in errors]),
    ),
    (
        EQUAL_FOLDS,
        lambda errors: rmse(np.array([rmse(fold) for fold in errors])),
    ),
    (
        "Only the last fold is scored. Keep the errors of every fold.",
        lambda errors: rmse(errors[-1]),
    ),
]


def cases(rng: np.random.Generator) -> tuple[Array, Array, float, int]:
    X, y = random_X_and_y(rng)
    return X, y, random_between(rng, 0.1, 6), int(rng.integers(2, 6))


def score(
    split: Function,
    fold_errors: Function,
    measure: Function,
    X: Array,
    y: Array,
    lam: float,
    folds: int,
) -> float:
    errors = []
    for rows in split(len(y), folds):
        out = np.isin(np.arange(len(y)), rows)
        errors.append(fold_errors(X, y, lam, out))
    return measure(errors)


EXERCISE = Exercise(
    "cross_validate",
    solution=cross_validate,
    cases=cases,
    examples=[(SMALL_X, SMALL_Y, 2.0, 2)],
    hints=[
        "Loop over the folds. In each, fit on the other rows, and keep the errors on its own rows.",
        "`out = np.arange(len(y)) % folds == fold` is True for one fold's rows. `X[out]` takes "
        "them, and `X[~out]` takes the others.",
        "Start with `errors = np.zeros(len(y))`, fill `errors[out]` in the loop, and then take "
        "one RMSE.",
    ],
    mistakes=wrong_programs(score, SPLITS, FOLD_ERRORS, MEASURES),
)
