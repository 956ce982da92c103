"""train(X, y): θ for raw features, and the costs. It is judged by its predictions alone."""

from functools import partial
from typing import Any

import numpy as np

from downhill_kit.checking import Exercise, Function, as_numbers, same

from ..maths import Array, cost, least_squares, prepare, standardize, train, unscale, with_ones
from .shared.samples import SMALL_Y, awkward_table, predict_alike
from .shared.special_cases import (
    IN_A_LONG_VALLEY,
    IN_TINY_UNITS,
    JUST_PAST_THE_LIMIT,
    NOT_DESCENT,
    NUMPY_ALONE,
    ON_A_CONSTANT,
    ON_ALIKE_FEATURES,
    WITH_A_CONSTANT,
    alike_features,
)
from .unscale import EXERCISE as UNSCALE

AREAS = np.array([[1000.0], [2000.0], [3000.0], [4000.0]])
PRICES = 1e5 * SMALL_Y
TINY_PRICES = 1e-9 * PRICES
STILL_FALLING = 1e-7  # the share of itself by which J fell in the last step


def predictions_agree(theta: Any, right_theta: Array, X: Array, y: Array) -> bool:
    theta = np.reshape(theta, right_theta.shape)
    columns = with_ones(X)[:, -len(theta) :]  # A mistake may have no intercept.
    return predict_alike(columns @ theta, columns @ right_theta, y)


def agree(got: Any, expected: Any, X: Array, y: Array) -> bool:
    if not isinstance(expected, tuple):  # a mistake that returns θ alone
        return predictions_agree(got, expected, X, y)
    theta, _ = got
    return predictions_agree(theta, expected[0], X, y)


def ending_with(last_stage: Function, X: Array, y: Array) -> tuple[Array, list[float]]:
    """A program that is right until it turns θ back into real units."""
    Z, centre, spread = prepare(X)
    return last_stage(least_squares(Z, y), centre, spread), []


def fits(theta: Any, X: Array, y: Array) -> bool:
    Z, centre, spread = prepare(X)
    return predictions_agree(theta, unscale(least_squares(Z, y), centre, spread), X, y)


def stays_in_scaled_units(run: Function) -> str | None:
    """Scaling hides the units from descent, so only the last stage can make θ follow them."""
    theta, _ = run(AREAS, PRICES)
    is_trained = not same(run(AREAS, PRICES[::-1])[0], theta)
    if np.size(theta) != 2 or not is_trained:
        return None
    changes = {"X": (1000 * AREAS, PRICES), "y": (AREAS, 1000 * PRICES)}
    ignored = [name for name, table in changes.items() if same(run(*table)[0], theta)]
    if not ignored:
        return None
    return (
        f"θ stays the same when {' or '.join(ignored)} is multiplied by 1,000, so it is not in "
        "real units. Whatever is scaled before descent must be turned back after it."
    )


def depends_on_units(run: Function) -> str | None:
    is_right_when_large = fits(run(AREAS, PRICES)[0], AREAS, PRICES)
    if is_right_when_large and not fits(run(AREAS, TINY_PRICES)[0], AREAS, TINY_PRICES):
        return IN_TINY_UNITS
    return None


def what_its_costs_show(run: Function) -> str | None:
    """On the first table that it fails."""
    cases = [*EXERCISE.ordinary_cases, *EXERCISE.required_cases.values()]
    for case in cases:
        X, y = case.arguments.values()
        theta, costs = run(X, y)
        if not fits(theta, X, y):
            break
    else:
        return None
    fault = fault_in(np.ravel(costs), J=cost(with_ones(X), y, np.ravel(theta)), y=y)
    Z = standardize(X, X)
    if fault and fits(run(Z, y)[0], Z, y):
        return f"{fault} It fails on this raw table, but not on its z-scores."
    return fault


def fault_in(costs: Array, J: float, y: Array) -> str | None:
    """J is the true cost of the θ that came with these costs."""
    if np.isfinite(costs[0]) and not costs[-1] <= 2 * costs[0]:
        return "Its costs rise, so the run diverges."
    # Falling costs explain a wrong θ only if they are that θ's own, in one of the usual units.
    is_its_cost = np.isclose(costs[-1], [J, 2 * J, J / y.var()], rtol=0.01, atol=0).any()
    if is_its_cost and costs[-2] - costs[-1] > STILL_FALLING * costs[-1]:
        return f"Its costs are still falling when it ends, after {len(costs):,} of them."
    return None


def wrong_costs(run: Function) -> str | None:
    _, costs = run(AREAS, PRICES)
    costs = as_numbers(costs)
    if costs is None or costs.squeeze().ndim != 1 or len(costs) < 2:
        return "θ is right, but it comes with no cost curve. Return the cost after each step."
    if not (costs[-1] < costs[0] or same(costs[-1], costs[0])):
        return "θ is right, but its list of costs does not fall. Return the cost after each step."
    return None


EXERCISE = Exercise(
    "train",
    solution=train,
    cases=awkward_table,
    agree=agree,
    examples=[(AREAS, PRICES), (AREAS, TINY_PRICES)],
    edge_cases={
        ON_A_CONSTANT: (WITH_A_CONSTANT, PRICES),
        "It fails when X and y are arrays of integers.": (AREAS.astype(int), PRICES.astype(int)),
        ON_ALIKE_FEATURES: (alike_features(25), PRICES),
        IN_A_LONG_VALLEY: JUST_PAST_THE_LIMIT,
    },
    probes=[stays_in_scaled_units, depends_on_units, what_its_costs_show],
    rules=[wrong_costs],
    discouraged={
        **NOT_DESCENT,
        **NUMPY_ALONE,
        "fit": "it uses the name fit. If that is lessons.fit, or a library's, then the descent "
        "is not yours yet.",
    },
    hints=[
        "Turn X into z-scores and add the ones. Choose α by a few short runs, and then descend."
        " If you have written `prepare`, `choose_alpha` and `settle`, call them in that order.",
        "Descent gives a θ for z-scores. Each real slope is its entry divided by the spread.",
        "The intercept is `theta[0] - slopes @ centre`. `np.append(intercept, slopes)` joins them.",
    ],
    mistakes={
        # Any mistake in unscale can be made here too.
        **{say: partial(ending_with, program) for say, program in UNSCALE.known_mistakes},
        "θ is still for the z-scores. Turn it back into real units.": (
            partial(ending_with, lambda theta, centre, spread: theta)
        ),
        "It returns θ alone. Return the list of costs too.": (
            lambda X, y: ending_with(unscale, X, y)[0]
        ),
    },
)
