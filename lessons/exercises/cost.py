"""cost(X, y, theta): J, half the mean of the squared errors."""

import numpy as np

from downhill_kit.checking import Exercise

from ..maths import cost
from .shared.samples import SMALL_THETA, SMALL_X, SMALL_Y, random_X_y_and_theta
from .shared.special_cases import W_AND_B

EXERCISE = Exercise(
    "cost",
    solution=cost,
    cases=random_X_y_and_theta,
    examples=[(SMALL_X, SMALL_Y, SMALL_THETA)],
    other_forms=W_AND_B,
    hints=[
        "Start with the m errors: each row's prediction minus its y.",
        "`X @ theta` gives all m predictions at once, and `len(y)` is m.",
        "With `errors = X @ theta - y`, add up `errors**2` and divide by `(2 * len(y))`.",
    ],
    factors={2: "The ½ is missing: J divides by 2m."},
    mistakes={
        "Every prediction is compared with every y. A column of shape (m, 1) and a flat array of "
        "shape (m,) broadcast to an m × m table. Keep both flat.": [
            lambda X, y, theta: np.sum((X @ theta - y[:, None]) ** 2) / (2 * len(y)),
            lambda X, y, theta: np.mean((X @ theta - y[:, None]) ** 2) / 2,
        ],
        "The intercept is left out. Keep the column of ones in X, and θ[0] with it.": (
            lambda X, y, theta: cost(X[:, 1:], y, theta[1:])
        ),
        "The errors are not squared.": [
            lambda X, y, theta: np.mean(X @ theta - y) / 2,
            lambda X, y, theta: np.mean(y - X @ theta) / 2,
            # errors * 2, typed for errors ** 2, gives these two.
            lambda X, y, theta: np.mean(X @ theta - y),
            lambda X, y, theta: np.mean(y - X @ theta),
        ],
        "It adds absolute errors. Square them.": (
            lambda X, y, theta: np.mean(np.abs(X @ theta - y)) / 2
        ),
        "It adds the errors, then squares. Square first.": [
            lambda X, y, theta: np.sum(X @ theta - y) ** 2 / (2 * len(y)),
            lambda X, y, theta: np.mean(X @ theta - y) ** 2 / 2,
        ],
        "Only y is squared. Put brackets round the whole error.": (
            lambda X, y, theta: np.mean(X @ theta - y**2) / 2
        ),
        "This is the RMSE, the root of the mean squared error. J has no root, and is halved.": (
            lambda X, y, theta: np.sqrt(2 * cost(X, y, theta))
        ),
        "It takes a square root. J has none.": [
            lambda X, y, theta: np.sqrt(cost(X, y, theta)),
            lambda X, y, theta: np.linalg.norm(X @ theta - y) / (2 * len(y)),
        ],
        "Only the first row counts.": (
            lambda X, y, theta: (X[0] @ theta - y[0]) ** 2 / (2 * len(y))
        ),
        "Only the last row counts.": (
            lambda X, y, theta: (X[-1] @ theta - y[-1]) ** 2 / (2 * len(y))
        ),
    },
)
