"""logistic_cost(X, y, theta): the mean log loss."""

from collections.abc import Callable

import numpy as np

from downhill_kit.checking import Exercise, Function, same

from ..maths import Array, logistic_cost, sigmoid
from .shared.samples import SMALL_CLASSES, random_classes
from .shared.special_cases import HUGE_SCORES, W_AND_B

VERY_LARGE_SCORES = (
    "it goes wrong on very large scores z. From about 37, h rounds to exactly 1, so log(1 − h) is "
    "lost. From about 710, np.exp(z) overflows. Clipping h only hides this. A row's loss is also "
    "np.logaddexp(0, z) - y * z, which has neither fault."
)


def with_losses(losses: Callable[[Array, Array], Array]) -> Function:
    """The cost that comes from another rule for the losses, given h and y."""
    return lambda X, y, theta: np.mean(losses(sigmoid(X @ theta), y))


def lacks_the_sigmoid(run: Function) -> str | None:
    """The log of a score is often nan, which matches nothing. So try scores from 0 to 1."""
    X, y, _ = SMALL_CLASSES
    theta = np.array([0.1, 0.2])
    scores = X @ theta
    if same(run(X, y, theta), -np.mean(np.log(np.where(y == 1, scores, 1 - scores)))):
        return "The sigmoid is missing. h is the sigmoid of X @ theta."
    return None


EXERCISE = Exercise(
    "logistic_cost",
    solution=logistic_cost,
    cases=random_classes,
    examples=[SMALL_CLASSES],
    other_forms=W_AND_B,
    hints=[
        "Work out every score, then every probability h, then every loss, and then their mean.",
        "A row's loss is −log(h) if its y is 1, and −log(1 − h) if its y is 0. Use `np.log`.",
        "With `h = sigmoid(X @ theta)`, `np.where(y == 1, h, 1 - h)` gives the probability of "
        "each true answer.",
    ],
    cautions={VERY_LARGE_SCORES: HUGE_SCORES},
    probes=[lacks_the_sigmoid],
    factors={
        -1: "The log of a probability is negative, so the loss has a minus in front.",
        0.5: "Log loss has no ½: it has no square whose 2 must be cancelled.",
    },
    mistakes={
        "Only the rows with y = 1 count. A row with y = 0 has the loss −log(1 − h).": with_losses(
            lambda h, y: -y * np.log(h)
        ),
        "Every row is scored as a yes. A row with y = 0 has the loss −log(1 − h).": with_losses(
            lambda h, y: -np.log(h)
        ),
        "Yes and no are exchanged. h is 1 / (1 + exp(−z)), and −log(h) is the loss for y = 1.": (
            lambda X, y, theta: logistic_cost(X, 1 - y, theta)
        ),
        "The minus reaches only one of the two terms. Both logs need it.": [
            with_losses(lambda h, y: -y * np.log(h) + (1 - y) * np.log(1 - h)),
            with_losses(lambda h, y: y * np.log(h) - (1 - y) * np.log(1 - h)),
        ],
        "It has 1 − log(h) where it needs log(1 − h).": with_losses(
            lambda h, y: -y * np.log(h) - (1 - y) * (1 - np.log(h))
        ),
        "1 − y needs brackets round it, so that all of it multiplies log(1 − h).": with_losses(
            lambda h, y: -(y * np.log(h) + 1 - y * np.log(1 - h))
        ),
        "It squares h − y. Log loss takes the log of the true answer's probability.": [
            with_losses(lambda h, y: (h - y) ** 2),
            with_losses(lambda h, y: (h - y) ** 2 / 2),
        ],
        "The log is missing. A row's loss is −log of the true answer's probability.": with_losses(
            lambda h, y: -np.where(y == 1, h, 1 - h)
        ),
        "The logarithm has another base. Use the natural one, np.log.": [
            lambda X, y, theta: logistic_cost(X, y, theta) / np.log(2),
            lambda X, y, theta: logistic_cost(X, y, theta) / np.log(10),
        ],
        "Every h is paired with every y. A column of shape (m, 1) and a flat array of shape (m,) "
        "broadcast to an m × m table. Keep both flat.": (
            lambda X, y, theta: logistic_cost(X, y[:, None], theta)
        ),
    },
)
