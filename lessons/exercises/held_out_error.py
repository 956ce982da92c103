"""held_out_error(X, y, m_train): the RMSE on the later rows of a fit to the first m_train."""

import numpy as np

from downhill_kit.checking import Exercise, Function

from ..maths import Array, held_out_error, least_squares
from .shared.measures import MEASURES, rmse
from .shared.samples import SMALL_X, SMALL_Y, random_X_and_y
from .shared.variants import RIGHT, Variant, wrong_programs

FEWEST_HELD_OUT = 2

# The three stages of an answer. Each variant of a stage comes with what is wrong with it.
FITS: list[Variant] = [
    (RIGHT, lambda X, y, m_train: least_squares(X[:m_train], y[:m_train])),
    ("The fit saw the held-out rows.", lambda X, y, m_train: least_squares(X, y)),
    (
        "It fits on the held-out rows. Fit on the first m_train.",
        lambda X, y, m_train: least_squares(X[m_train:], y[m_train:]),
    ),
]
SCORED_ROWS: list[Variant] = [
    (RIGHT, lambda errors, m_train: errors[m_train:]),
    ("It scores the training rows.", lambda errors, m_train: errors[:m_train]),
    ("It scores the training rows too.", lambda errors, m_train: errors),
    (
        "The first held-out row is left out. Counting starts at 0, so it is row number m_train.",
        lambda errors, m_train: errors[m_train + 1 :],
    ),
]


def cases(rng: np.random.Generator) -> tuple[Array, Array, int]:
    X, y = random_X_and_y(rng)
    rows, columns = X.shape
    return X, y, int(rng.integers(columns + 1, rows - FEWEST_HELD_OUT, endpoint=True))


def score(
    fit: Function, choose: Function, measure: Function, X: Array, y: Array, m_train: int
) -> float:
    errors = X @ fit(X, y, m_train) - y
    return measure(choose(errors, m_train))


def broadcasting(X: Array, y: Array, m_train: int) -> float:
    predictions = X[m_train:] @ least_squares(X[:m_train], y[:m_train])
    return rmse(predictions - y[m_train:, None])


EXERCISE = Exercise(
    "held_out_error",
    solution=held_out_error,
    cases=cases,
    examples=[(SMALL_X, SMALL_Y, 2)],
    hints=[
        "Split the rows, fit on the first part, and measure on the second.",
        "`X[:m_train]` and `y[:m_train]` are for the fit; `X[m_train:]` and `y[m_train:]` are not.",
        "Fit with `maths.least_squares`, and find the errors on the rest. `np.sqrt` takes a square "
        "root, so their RMSE is `np.sqrt(np.mean(errors**2))`.",
    ],
    discouraged={"inv": "maths.least_squares is often more exact than an inverse."},
    mistakes=[
        *wrong_programs(score, FITS, SCORED_ROWS, MEASURES),
        (
            "Every prediction is compared with every y. A column and a flat array broadcast to a "
            "square table. Keep both flat.",
            broadcasting,
        ),
        (
            "The intercept is left out. Keep the column of ones in X, and θ[0] with it.",
            lambda X, y, m_train: held_out_error(X[:, 1:], y, m_train),
        ),
    ],
)
