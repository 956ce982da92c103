"""logistic_gradient(X, y, theta): the slopes of the mean log loss."""

import numpy as np

from downhill_kit.checking import Exercise

from ..maths import Array, gradient, logistic_gradient, sigmoid
from .shared.samples import SMALL_CLASSES, random_classes
from .shared.special_cases import HUGE_SCORES, W_AND_B

VERY_LARGE_SCORES = (
    "it goes wrong on very large scores, such as 800 and −800. Work out h as 1 / (1 + np.exp(-z)), "
    "and use h − y as it is. Then an overflow in np.exp does no harm, since 1 / inf is 0."
)


def with_the_sigmoids_slope(X: Array, y: Array, theta: Array) -> Array:
    h = sigmoid(X @ theta)
    return X.T @ ((h - y) * h * (1 - h)) / len(y)


EXERCISE = Exercise(
    "logistic_gradient",
    solution=logistic_gradient,
    cases=random_classes,
    examples=[SMALL_CLASSES],
    other_forms=W_AND_B,
    hints=[
        "It is the same as your `gradient` for a straight line. Only the prediction is new.",
        "The prediction is the sigmoid of the score, and the error is that minus y.",
        "With `errors = sigmoid(X @ theta) - y`, `X.T @ errors` gives every sum. Divide by m.",
    ],
    cautions={VERY_LARGE_SCORES: HUGE_SCORES},
    factors={
        -1: "An error is h − y, and the gradient points uphill.",
        0.5: "Log loss has no ½, and nor has its gradient.",
    },
    mistakes={
        "The sigmoid is missing, so this is the gradient for a straight line.": gradient,
        "y is subtracted inside the sigmoid. Take the sigmoid first, and then subtract y.": (
            lambda X, y, theta: X.T @ sigmoid(X @ theta - y) / len(y)
        ),
        "The sigmoid runs backwards. It is 1 / (1 + exp(−z)), with a minus before z.": (
            lambda X, y, theta: logistic_gradient(X, y, -theta)
        ),
        "Each error is multiplied by h(1 − h). With log loss, that factor cancels.": (
            with_the_sigmoids_slope
        ),
        "h is rounded to 0 or 1. The error uses the probability itself.": (
            lambda X, y, theta: X.T @ (np.round(sigmoid(X @ theta)) - y) / len(y)
        ),
        "The sigmoid needs brackets round all that is under the line: 1 / (1 + np.exp(-z)).": (
            lambda X, y, theta: X.T @ (1 + np.exp(-X @ theta) - y) / len(y)
        ),
        "The errors are not multiplied by X.": [
            lambda X, y, theta: np.full(len(theta), np.mean(sigmoid(X @ theta) - y)),
            lambda X, y, theta: np.mean(sigmoid(X @ theta) - y),
        ],
        "Every h is paired with every y. A column of shape (m, 1) and a flat array of shape (m,) "
        "broadcast to an m × m table. Keep both flat.": [
            lambda X, y, theta: X.T @ (sigmoid(X @ theta)[:, None] - y) / len(y),
            lambda X, y, theta: logistic_gradient(X, y[:, None], theta),
        ],
    },
)
