"""Wrong training loops. Each takes the arguments of `maths.minimise`, and has one mistake."""

from typing import Any

import numpy as np

from downhill_kit.checking import Function, same

from ...maths import Array, minimise

Result = tuple[Array, Any]  # the last θ, and the costs


def same_run(got: Any, expected: Any, first_cost: float) -> bool:
    """Whether two results agree. The learner's costs may begin with the one before any step."""
    if same(got, expected):
        return True
    theta, costs, *others = expected
    return same(got, (theta, [first_cost, *costs], *others))


def costs_before(
    cost: Function, gradient: Function, X: Array, y: Array, theta: Array, alpha: float, steps: int
) -> Result:
    last_theta, costs = minimise(cost, gradient, X, y, theta, alpha, steps)
    return last_theta, [cost(X, y, theta), *costs[:-1]]


def stale_gradient(
    cost: Function, gradient: Function, X: Array, y: Array, theta: Array, alpha: float, steps: int
) -> Result:
    first_gradient = gradient(X, y, theta)
    return minimise(cost, lambda *_: first_gradient, X, y, theta, alpha, steps)


def growing_gradient(
    cost: Function, gradient: Function, X: Array, y: Array, theta: Array, alpha: float, steps: int
) -> Result:
    total = np.zeros(len(theta))
    costs = []
    for _ in range(steps):
        total += gradient(X, y, theta)
        theta = theta - alpha * total
        costs.append(cost(X, y, theta))
    return theta, costs


def never_moving(
    cost: Function, gradient: Function, X: Array, y: Array, theta: Array, alpha: float, steps: int
) -> Result:
    return theta, [cost(X, y, theta)] * steps


def always_from_the_start(
    cost: Function, gradient: Function, X: Array, y: Array, theta: Array, alpha: float, steps: int
) -> Result:
    moved = theta - alpha * gradient(X, y, theta)
    return moved, [cost(X, y, moved)] * steps


def costs_of_the_start(
    cost: Function, gradient: Function, X: Array, y: Array, theta: Array, alpha: float, steps: int
) -> Result:
    last_theta, _ = minimise(cost, gradient, X, y, theta, alpha, steps)
    return last_theta, [cost(X, y, theta)] * steps


def costs_of_the_end(*case: Any) -> Result:
    last_theta, costs = minimise(*case)
    return last_theta, [costs[-1]] * len(costs)


def last_cost_only(*case: Any) -> Result:
    last_theta, costs = minimise(*case)
    return last_theta, costs[-1]


def from_zeros(
    cost: Function, gradient: Function, X: Array, y: Array, theta: Array, alpha: float, steps: int
) -> Result:
    return minimise(cost, gradient, X, y, np.zeros(len(theta)), alpha, steps)


def one_step_too_few(
    cost: Function, gradient: Function, X: Array, y: Array, theta: Array, alpha: float, steps: int
) -> Result:
    return minimise(cost, gradient, X, y, theta, alpha, steps - 1)


def one_step_too_many(
    cost: Function, gradient: Function, X: Array, y: Array, theta: Array, alpha: float, steps: int
) -> Result:
    return minimise(cost, gradient, X, y, theta, alpha, steps + 1)


# These return one cost for each step, as a right loop does.
WRONG_STEPS: dict[str, Function] = {
    "Each cost is recorded before its step, so the last one is missing. Step first, and then "
    "work out the cost of the new θ.": costs_before,
    "The gradient is worked out once, at the starting θ. Work it out again in each step.": (
        stale_gradient
    ),
    "The gradient keeps accumulating from step to step. Start it again each time.": (
        growing_gradient
    ),
    "θ never moves: it returns the θ that it started from.": never_moving,
    "Every step is taken from the starting θ. Each must start where the last one ended.": (
        always_from_the_start
    ),
    "Every cost is that of the starting θ. Use the new θ.": costs_of_the_start,
}
# These return too few costs, or too many.
WRONG_COUNTS: dict[str, Function] = {
    "It returns only the last cost. Return a list, with the cost after each step.": (
        last_cost_only
    ),
    "It returns θ alone. Return the list of costs too: return theta, costs.": (
        lambda *case: minimise(*case)[0]
    ),
    "It takes one step too few.": one_step_too_few,
    "It takes one step too many.": one_step_too_many,
}
# A loop that starts from zeros, and tests each cost as it goes, cannot make these.
OTHER_MISTAKES: dict[str, Function] = {
    "Every cost is that of the last θ. Record each after its own step.": (costs_of_the_end),
    "It starts from zeros. Start from the theta that it is given.": from_zeros,
}
WRONG_LOOPS = WRONG_STEPS | WRONG_COUNTS | OTHER_MISTAKES

EVERY_STEP = "It fails when α is too large. It must take every step, even if the cost rises."
