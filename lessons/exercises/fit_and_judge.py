"""fit_and_judge(X, y): split, train, plot, and give θ and two RMSEs on the test set.

The learner's shuffle is not known. But the tables are so small that every test set can be tried,
to find the one that explains the result.
"""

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
from .shared.variants import RIGHT

Mask = NDArray[np.bool]  # True for each row that is in a set

ROWS = 8
EVERY_ROW = np.full(ROWS, True)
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


# Each fault_in function judges one part of a result, supposing that the test set was `test`.
# It returns RIGHT, or the slip that gives that part, or None if no known slip does.


def fault_in_theta(theta: Array, X: Array, y: Array, test: Mask) -> str | None:
    rows_fitted = {
        RIGHT: ~test,
        "The fit saw the held-out rows. Train on the training set alone.": EVERY_ROW,
        "It fits on the held-out rows. Train on the training set.": test,
    }
    for fault, rows in rows_fitted.items():
        X_fitted = with_ones(X[rows])
        best = least_squares(X_fitted, y[rows])
        if predict_alike(X_fitted @ np.ravel(theta), X_fitted @ best, y):
            return fault
    return None


def fault_in_error(error: float, theta: Array, X: Array, y: Array, test: Mask) -> str | None:
    errors = with_ones(X) @ np.ravel(theta) - y
    values = {
        RIGHT: rmse(errors[test]),
        "The RMSE scores the training rows. Measure it on the test set.": rmse(errors[~test]),
        "The RMSE scores the training rows too. Measure it on the test set alone.": rmse(errors),
    }
    return first_match(error, values)


def fault_in_baseline(baseline: float, y: Array, test: Mask) -> str | None:
    y_train = y[~test]
    y_test = y[test]
    values = {
        RIGHT: rmse(y_test - y_train.mean()),
        "The mean is taken from the test set, which no model may see. Use the training prices.": (
            rmse(y_test - y_test.mean())
        ),
        "The mean is taken from all the rows, which include the test set. Use the training "
        "prices.": rmse(y_test - y.mean()),
        "The mean is judged on the training rows. Judge it on the test set, as the model is.": (
            rmse(y_train - y_train.mean())
        ),
        "The mean is judged on all the rows. Judge it on the test set, as the model is.": (
            rmse(y - y.mean())
        ),
        "It returns the mean price itself. Return the RMSE of predicting that price.": (
            y_train.mean()
        ),
    }
    return first_match(baseline, values)


def first_match(got: float, values: dict[str, float]) -> str | None:
    for fault, value in values.items():
        if same(got, value):
            return fault
    return None


def fewest_faults(result: Any, X: Array, y: Array) -> list[str] | None:
    """What is wrong with a result, by the kindest test set. None if no test set explains it."""
    theta, error, baseline = result
    explanations = []
    for test in TEST_SETS:
        in_error = fault_in_error(error, theta, X, y, test)
        if in_error is None:  # This rules out most test sets, and needs no fit.
            continue
        in_baseline = fault_in_baseline(baseline, y, test)
        in_theta = fault_in_theta(theta, X, y, test)
        if in_baseline is None or in_theta is None:
            continue
        faults = [in_theta, in_error, in_baseline]
        explanations.append([fault for fault in faults if fault != RIGHT])
    return min(explanations, key=len, default=None)


def agree(got: Any, expected: Any, X: Array, y: Array) -> bool:
    """Whether some test set explains the result with nothing wrong."""
    return fewest_faults(got, X, y) == []


def wrong_rows(function: Function) -> str | None:
    theta, error, baseline = function(AREAS, PRICES)
    swapped = (theta, baseline, error)
    if fewest_faults(swapped, AREAS, PRICES) == []:
        return "It returns the two RMSEs in the opposite order. The model's comes first."
    faults = fewest_faults((theta, error, baseline), AREAS, PRICES)
    return "\n".join(faults) if faults else None


def different_splits(function: Function) -> str | None:
    for _ in range(TRIES):  # Two shuffles may agree by chance.
        theta, error, _ = function(AREAS, PRICES)
        trained_on = set()
        judged_on = set()
        for split, test in enumerate(TEST_SETS):
            if fault_in_theta(theta, AREAS, PRICES, test) == RIGHT:
                trained_on.add(split)
            if fault_in_error(error, theta, AREAS, PRICES, test) == RIGHT:
                judged_on.add(split)
        if trained_on and judged_on and trained_on.isdisjoint(judged_on):
            return (
                "θ and its RMSE come from different splits, so some test rows were used in "
                "training. Split once, and use that split for both."
            )
    return None


def wrong_part(function: Function) -> str | None:
    """No usual slip explains the result, but we may still be able to say where to look."""
    theta, error, baseline = function(AREAS, PRICES)
    for test in TEST_SETS:
        if fault_in_theta(theta, AREAS, PRICES, test) != RIGHT:
            continue
        error_is_right = fault_in_error(error, theta, AREAS, PRICES, test) == RIGHT
        baseline_is_right = fault_in_baseline(baseline, PRICES, test) == RIGHT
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
