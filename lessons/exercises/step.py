"""step(X, y, theta, alpha): θ after one step of batch descent."""

from functools import partial

import numpy as np

from downhill_kit.checking import Exercise, Function, outcome, same

from ..maths import Array, gradient, step
from .gradient import EXERCISE as GRADIENT
from .shared.samples import SMALL_THETA, SMALL_X, SMALL_Y, random_between, random_X_y_and_theta
from .shared.special_cases import INTEGER_CAUTION, INTEGER_THETA, W_AND_B


def cases(rng: np.random.Generator) -> tuple[Array, Array, Array, float]:
    X, y, theta = random_X_y_and_theta(rng)
    return X, y, theta, random_between(rng, 0.02, 0.3)


def one_after_the_other(X: Array, y: Array, theta: Array, alpha: float) -> Array:
    for j in range(len(theta)):
        theta[j] -= alpha * gradient(X, y, theta)[j]
    return theta


def step_by(wrong_gradient: Function, X: Array, y: Array, theta: Array, alpha: float) -> Array:
    change = alpha * wrong_gradient(X, y, theta)
    if change.ndim == 2:  # Shapes have broadcast, and θ is a column.
        return theta[:, None] - change
    return theta - change


def multiplies_a_list(run: Function) -> str | None:
    """A float cannot multiply a list, but an array that holds one number can."""
    got = run(SMALL_X, SMALL_Y, SMALL_THETA, np.array(0.1))
    fails_on_a_float = isinstance(outcome(run, SMALL_X, SMALL_Y, SMALL_THETA, 0.1), Exception)
    if fails_on_a_float and same(got, step(SMALL_X, SMALL_Y, SMALL_THETA, 0.1)):
        return "Your gradient is a list, which α cannot multiply. Make it an array, with np.array."
    return None


MISTAKES: dict[str, list[Function]] = {
    "The parameters are updated one after the other, so the later ones see a θ that has already "
    "moved. Work out the whole gradient first, then change them all at once.": [
        one_after_the_other
    ],
    "A column and a flat array broadcast to a square. Keep θ and the gradient both flat.": [
        lambda X, y, theta, alpha: theta - alpha * gradient(X, y, theta)[:, None],
        lambda X, y, theta, alpha: theta[:, None] - alpha * gradient(X, y, theta),
    ],
    "It returns only the change. Return the new θ, which is the old one minus α times the "
    "gradient.": [
        lambda X, y, theta, alpha: -alpha * gradient(X, y, theta),
        lambda X, y, theta, alpha: alpha * gradient(X, y, theta),
    ],
    "α multiplies θ too. It should multiply only the gradient.": [
        lambda X, y, theta, alpha: alpha * (theta - gradient(X, y, theta))
    ],
}
# Any mistake in the gradient can be made here too.
GRADIENT_MISTAKES = [
    (mistake.message, partial(step_by, mistake.program)) for mistake in GRADIENT.known_mistakes
]

EXERCISE = Exercise(
    "step",
    solution=step,
    cases=cases,
    examples=[(SMALL_X, SMALL_Y, SMALL_THETA, 0.1)],
    other_forms=W_AND_B,
    hints=[
        "The gradient points uphill. Which way should θ move, and how far?",
        "Work out the gradient once, and subtract α times it from θ, making a new array.",
    ],
    cautions={INTEGER_CAUTION: (SMALL_X, SMALL_Y, INTEGER_THETA, 0.1)},
    probes=[multiplies_a_list],
    step_size="alpha",
    factors={**GRADIENT.factors, -1: "An error is h − y, and descent subtracts the gradient."},
    mistakes=[*MISTAKES.items(), *GRADIENT_MISTAKES],
)
