"""fit_and_judge(X, y): split, train, plot, and give θ and two RMSEs on the test set.

The learner's shuffle is not known. But the tables are so small that every test set can be tried,
to find the one that explains the result.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

from downhill_kit.checking import Exercise, Function, Guarded, same

from ..maths import Array, least_squares, split_rows, train, typical_miss, with_ones
from .shared.measures import rmse
from .shared.samples import predict_alike, random_numbers
from .shared.special_cases import NUMPY_ALONE
from .shared.variants import RIGHT, Variant

ROWS = 8
TEST_SETS = [np.isin(range(ROWS), rows) for rows in combinations(range(ROWS), ROWS // 4)]
AREAS = np.array([[850.0], [1100], [1320], [1500], [1790], [2150], [2600], [3300]])
PRICES = np.array([131.0, 228, 152, 274, 203, 387, 296, 509])
TRIES = 3
ENDS_WITHIN = 0.01  # A cost may rise a little, as a share of itself, and still be right.


def fit_and_judge(X: Array, y: Array) -> tuple[Array, float, float]:
    """Theta, its RMSE on the test set, and that of the mean. It plots the cost curve."""
    X_train, X_test, y_train, y_test = split_rows(X, y)
    theta, costs = train(X_train, y_train)

    plt.plot(costs)
    plt.xlabel("step")
    plt.ylabel("cost J")
    plt.show()

    error = typical_miss(X_test, y_test, theta)
    baseline = np.sqrt(np.mean((y_train.mean() - y_test) ** 2))
    return theta, error, baseline


def cases(rng: np.random.Generator) -> tuple[Array, Array]:
    features = int(rng.integers(1, 3))
    X = 10 + random_numbers(rng, ROWS, features)
    return X, 30 * X.sum(axis=1) + 40 * random_numbers(rng, ROWS)


# The ways to get each part of the result. `test` is True for the rows of the test set.
TRAINING_ROWS: list[Variant] = [
    (RIGHT, lambda test: ~test),
    ("The fit saw the held-out rows. Train on the training set alone.", np.ones_like),
    ("It fits on the held-out rows. Train on the training set.", lambda test: test),
]
TEST_ERRORS: list[Variant] = [
    (RIGHT, lambda errors, test: rmse(errors[test])),
    (
        "The RMSE scores the training rows. Measure it on the test set.",
        lambda errors, test: rmse(errors[~test]),
    ),
    (
        "The RMSE scores the training rows too. Measure it on the test set alone.",
        lambda errors, test: rmse(errors),
    ),
]
BASELINES: list[Variant] = [
    (RIGHT, lambda y, test: rmse(y[test] - y[~test].mean())),
    (
        "The mean is taken from the test set, which no model may see. Use the training prices.",
        lambda y, test: rmse(y[test] - y[test].mean()),
    ),
    (
        "The mean is taken from all the rows, which include the test set. Use the training prices.",
        lambda y, test: rmse(y[test] - y.mean()),
    ),
    (
        "The mean is judged on the training rows. Judge it on the test set, as the model is.",
        lambda y, test: rmse(y[~test] - y[~test].mean()),
    ),
    (
        "The mean is judged on all the rows. Judge it on the test set, as the model is.",
        lambda y, test: rmse(y - y.mean()),
    ),
    (
        "It returns the mean price itself. Return the RMSE of predicting that price.",
        lambda y, test: y[~test].mean(),
    ),
]


def fault_behind(value: Any, variants: list[Variant], *arguments: Any) -> str | None:
    """What is wrong with the first variant that gives this value. None if none gives it."""
    for fault, variant in variants:
        if same(value, variant(*arguments)):
            return fault
    return None


def fault_in_theta(theta: Array, X: Array, y: Array, test: NDArray[np.bool]) -> str | None:
    for fault, choose in TRAINING_ROWS:
        rows = choose(test)
        best = least_squares(X[rows], y[rows])
        if predict_alike(X[rows] @ theta, X[rows] @ best, y):
            return fault
    return None


def explanations(result: Any, X: Array, y: Array) -> Iterator[list[str]]:
    """For each test set that explains the whole result, what would then be wrong."""
    theta, error, baseline = result
    theta = np.ravel(theta)
    X = with_ones(X)
    for test in TEST_SETS:
        in_error = fault_behind(error, TEST_ERRORS, X @ theta - y, test)
        if in_error is None:
            continue
        in_mean = fault_behind(baseline, BASELINES, y, test)
        in_theta = fault_in_theta(theta, X, y, test)
        if in_mean is not None and in_theta is not None:
            yield [fault for fault in (in_theta, in_error, in_mean) if fault != RIGHT]


def agree(got: Any, expected: Any, X: Array, y: Array) -> bool:
    """Whether some test set explains the result with nothing wrong."""
    return any(not faults for faults in explanations(got, X, y))


def wrong_rows(function: Function) -> str | None:
    theta, error, baseline = function(AREAS, PRICES)
    if agree((theta, baseline, error), None, AREAS, PRICES):
        return "It returns the two RMSEs in the opposite order. The model's comes first."
    faults = min(explanations((theta, error, baseline), AREAS, PRICES), key=len, default=[])
    return "\n".join(faults) or None


def different_splits(function: Function) -> str | None:
    for _ in range(TRIES):  # Two shuffles may agree by chance.
        theta, error, _ = function(AREAS, PRICES)
        X = with_ones(AREAS)
        errors = X @ np.ravel(theta) - PRICES
        trained = [fault_in_theta(np.ravel(theta), X, PRICES, test) == RIGHT for test in TEST_SETS]
        judged = [fault_behind(error, TEST_ERRORS, errors, test) == RIGHT for test in TEST_SETS]
        if any(trained) and any(judged) and not np.logical_and(trained, judged).any():
            return (
                "θ and its RMSE come from different splits, so some test rows were used in "
                "training. Split once, and use that split for both."
            )
    return None


def wrong_part(function: Function) -> str | None:
    """No usual slip explains the result, but we may still be able to say where to look."""
    theta, error, baseline = function(AREAS, PRICES)
    X = with_ones(AREAS)
    for test in TEST_SETS:
        if fault_in_theta(np.ravel(theta), X, PRICES, test) != RIGHT:
            continue
        error_is_right = same(error, rmse((X @ np.ravel(theta) - PRICES)[test]))
        baseline_is_right = fault_behind(baseline, BASELINES, PRICES, test) == RIGHT
        if error_is_right and not baseline_is_right:
            return "θ and its RMSE are right. The RMSE of the mean is wrong."
        if baseline_is_right and not error_is_right:
            return "θ and the RMSE of the mean are right, but the RMSE of θ is wrong."
    return None


def is_cost_curve(heights: Array, theta: Array) -> bool:
    """It starts at its highest and ends at its lowest. So may θ, if that is plotted by mistake."""
    if len(heights) < 2 or same(heights, theta):
        return False
    ends = [heights[0], heights[-1]]
    return np.allclose(ends, [heights.max(), heights.min()], rtol=ENDS_WITHIN)


def wrong_plot(function: Guarded) -> str | None:
    theta, _, _ = function(AREAS, PRICES)
    for figure in function.figures:
        for axes in figure.axes:
            if not any(is_cost_curve(np.ravel(line.get_ydata()), theta) for line in axes.lines):
                continue
            if axes.get_xlabel() and axes.get_ylabel():
                return None
            return "Its numbers are right. Now name both axes of the curve, before any plt.show()."
    return "Its numbers are right, but it draws no cost curve. Give plt.plot the list of costs."


EXERCISE = Exercise(
    "fit_and_judge",
    solution=fit_and_judge,
    cases=cases,
    draws=2,
    agree=agree,
    examples=[(AREAS, PRICES)],
    probes=[wrong_rows, different_splits, wrong_part],
    rules=[wrong_plot],
    discouraged=NUMPY_ALONE,
    hints=[
        "Call your `split_rows`, `train` and `typical_miss`. Which rows should each of them see?",
        '`plt.plot(costs)` draws the curve, `plt.xlabel("step")` names an axis, and `plt.show()` '
        "ends the picture.",
        "The model that always predicts the mean has the errors `y_train.mean() - y_test`. Take "
        "their RMSE.",
    ],
)
