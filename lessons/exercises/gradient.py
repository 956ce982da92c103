"""gradient(X, y, theta): the slope of J along each entry of θ."""

import numpy as np

from downhill_kit.checking import Exercise, Function, same

from ..maths import gradient
from .shared.samples import SMALL_THETA, SMALL_X, SMALL_Y, random_X_y_and_theta
from .shared.special_cases import INTEGER_CAUTION, INTEGER_THETA, W_AND_B


def takes_a_step(run: Function) -> str | None:
    """A step leads from θ against the gradient, by the same α wherever it starts."""
    alphas = [
        (theta - run(SMALL_X, SMALL_Y, theta)) / gradient(SMALL_X, SMALL_Y, theta)
        for theta in (SMALL_THETA, SMALL_THETA[::-1], -SMALL_THETA)
    ]
    if np.min(alphas) > 0 and same(np.min(alphas) / np.max(alphas), 1):
        return "It returns θ after a step. Return only the gradient, with no θ and no α."
    return None


EXERCISE = Exercise(
    "gradient",
    solution=gradient,
    cases=random_X_y_and_theta,
    examples=[(SMALL_X, SMALL_Y, SMALL_THETA)],
    other_forms=W_AND_B,
    hints=[
        "There is one slope for each parameter, so the result has the shape of θ.",
        "Slope j is the mean, over the rows, of the error times that row's entry in column j.",
        "With `errors = X @ theta - y`, `X.T @ errors` gives every sum at once. Divide by m.",
    ],
    cautions={INTEGER_CAUTION: (SMALL_X, SMALL_Y, INTEGER_THETA)},
    probes=[takes_a_step],
    factors={
        -1: "An error is h − y, and the gradient points uphill.",
        2: "A cost with no ½, as in some books, would give that 2. Our J has the ½.",
        0.5: "No ½ is left in the gradient: the 2 from the square cancels it.",
    },
    mistakes={
        "Every prediction is compared with every y. A column of shape (m, 1) and a flat array of "
        "shape (m,) broadcast to an m × m table. Keep both flat.": [
            lambda X, y, theta: X.T @ ((X @ theta)[:, None] - y) / len(y),
            lambda X, y, theta: X.T @ (X @ theta - y[:, None]) / len(y),
        ],
        "Each error is multiplied by every row of X. It must meet only its own row.": [
            lambda X, y, theta: X.sum(axis=0) * np.mean(X @ theta - y),
            lambda X, y, theta: X.mean(axis=0) * np.mean(X @ theta - y),
        ],
        "The gradient keeps accumulating: each total includes the ones before. Start each at 0.": (
            lambda X, y, theta: np.cumsum(gradient(X, y, theta))
        ),
        "The intercept is left out of the predictions. Keep θ[0] in them.": (
            lambda X, y, theta: gradient(X, y, np.append(0, theta[1:]))
        ),
        "The errors are not multiplied by X.": (
            lambda X, y, theta: np.full(len(theta), np.mean(X @ theta - y))
        ),
        "The errors are squared. J squares them, but its slope does not.": (
            lambda X, y, theta: X.T @ (X @ theta - y) ** 2 / len(y)
        ),
        "Only the first row counts.": (lambda X, y, theta: (X[0] @ theta - y[0]) * X[0] / len(y)),
        "Only the last row counts.": (lambda X, y, theta: (X[-1] @ theta - y[-1]) * X[-1] / len(y)),
    },
)
