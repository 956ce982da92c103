"""Lesson 14: a whole `train` function at work, in any units."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.arrays import as_numbers
from downhill_kit.checking import Function, LearnerError
from downhill_kit.drawing import (
    BEST,
    FAINT,
    FIT,
    INK,
    PATH,
    UNSEEN,
    Colour,
    MovingAxis,
    counted,
    lead_and_two,
    number,
    pen,
    set_up_axes,
    words,
)
from downhill_kit.plans.learners_code import FAR

from .. import maths
from ..data import sacramento
from ..live import Plan, lab, slider
from ..maths import Array
from .answers import learners_answer
from .panels import Bars
from .rmse import rms

THOUSAND = 1000
PRICES_SHOWN = (0, 750)  # in $1000s
ROWS = [5, 6, 8, 10, 15, 20, 30, 50, 75, 100, 150, 200, 300, 500]
FACTORS = [float(f"1e{power}") for power in range(-9, 7)]
SECONDS = 2  # A whole program needs longer than one step does.
NEAR_ENOUGH = 0.02  # the gap from the best predictions, as a share of the prices' deviation
WILD_RMSE = 1e6  # in $1000s. A larger one comes from a run that diverged.
MOST_COSTS_DRAWN = 200
FEWEST_STEPS_CHARTED = 5


class Trained(NamedTuple):
    theta: Array
    costs: Array


def read_result(result: object, entries: int) -> Trained:
    """What a learner's `train` returned, as arrays that can be drawn."""
    wanted = f"Your function must return θ, with {entries} entries here, and a list of costs."
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise LearnerError(wanted)
    theta, costs = map(as_numbers, result)
    if theta is None or theta.size != entries:
        raise LearnerError(wanted)
    if costs is None or costs.ndim != 1:
        raise LearnerError(wanted)
    without_nan = np.nan_to_num(theta.ravel(), nan=FAR)
    return Trained(np.clip(without_nan, -FAR, FAR), costs)


def draw_predictions(ax: Axes, actual: Array, predicted: Array) -> None:
    visible = pen.in_view(ax, actual, predicted)
    pen.crosses(ax, actual[visible], predicted[visible])
    if not visible.all():
        words.note(ax, f"{np.sum(~visible)} of {len(actual)} are off the chart", UNSEEN)


def draw_costs(ax: Axes, costs: Array) -> None:
    """As shares of the largest, since each program has its own units. It ends at an overflow."""
    is_before_any_overflow = np.logical_and.accumulate(np.isfinite(costs))
    finite = costs[is_before_any_overflow]
    axis = MovingAxis(ax, "x", label="step", limits=(0, max(len(finite), FEWEST_STEPS_CHARTED)))
    if not finite.any():
        words.note(ax, "no costs to draw")
        return
    mostly_early = np.geomspace(1, len(finite), MOST_COSTS_DRAWN)
    steps = np.unique(mostly_early.round().astype(int))
    pen.trail(ax, axis.place(steps), finite[steps - 1] / np.abs(finite).max(), PATH)
    words.note(ax, f"last J = {number(finite[-1], 2)}", PATH, corner="top right")


def describe_result(who: str, trained: Trained, rmse: float) -> str:
    if rmse > WILD_RMSE:
        return f"{who} diverged: its RMSE is more than a billion dollars."
    return (
        f"{who} recorded {counted(len(trained.costs), 'cost')}, and its slope for area is "
        f"{number(trained.theta[1])} in these units. Its RMSE on the test set is "
        f"{number(rmse)} thousand dollars."
    )


@lab(controls=["rows", "area_times", "price_times"])
def training(train: Function | None = None) -> Plan:
    """Predicted against real prices for a test set, beside the cost curve and the RMSE."""
    yours = learners_answer("train", train)
    sales = sacramento()
    X_train, X_test, y_train, y_test = maths.split_rows(sales.X, sales.y / THOUSAND)

    figure, (left, upper, lower) = lead_and_two()
    set_up_axes(
        left,
        title=f"{len(y_test)} houses that it never saw",
        xlabel="real price, $1000s",
        ylabel="predicted price, $1000s",
        xlim=PRICES_SHOWN,
        ylim=PRICES_SHOWN,
    )
    pen.line(left, PRICES_SHOWN, PRICES_SHOWN, (INK, 0.5), width=1.2)
    words.label(left, (700, 700), "exactly right", dx=-8, dy=2)
    set_up_axes(upper, title="The cost curve", ylabel="J ÷ largest J", ylim=(0, 1.25))
    colours: dict[str, Colour] = {"this fit": FIT, "best fit": BEST, "the mean": FAINT}
    bars = Bars(lower, colours, title="RMSE on the test set", ylabel="$1000s", top=200)

    def test_rmse(predicted: Array) -> float:
        return float(rms(predicted - y_test))

    def draw(rows: int, area_times: float, price_times: float) -> str:
        feature_units = np.array([area_times, 1])
        price_units = THOUSAND * price_times
        X = X_train[:rows] * feature_units
        y = y_train[:rows] * price_units
        best_theta = maths.least_squares(maths.with_ones(X_train[:rows]), y_train[:rows])
        best = maths.with_ones(X_test) @ best_theta

        def show(who: str, result: object) -> tuple[str, Array]:
            trained = read_result(result, entries=len(best_theta))
            predicted = maths.with_ones(X_test * feature_units) @ trained.theta / price_units
            draw_predictions(left, y_test, predicted)
            draw_costs(upper, trained.costs)
            rmses = [test_rmse(predicted), test_rmse(best), test_rmse(y_train[:rows].mean())]
            bars.show(rmses, ["huge" if rmse > WILD_RMSE else number(rmse) for rmse in rmses])
            return describe_result(who, trained, rmses[0]), predicted

        if not yours:
            caption, _ = show("The course's train", maths.train(X, y))
            return caption
        try:
            run = yours.guarded_for_one_frame(SECONDS)
            caption, predicted = yours.with_feedback(lambda: show(yours.subject, run(X, y)))()
        except LearnerError:
            show("The course's train", maths.train(X, y))
            raise
        is_near = rms(predicted - best) < NEAR_ENOUGH * y_test.std()
        has = "has" if is_near else "has not"
        caption += f" It {has} reached the best fit to these {rows} training rows."
        return f"{caption} {yours.feedback(right_is=None)}"

    controls = {
        "rows": slider("training rows", [*ROWS, len(y_train)], near=len(y_train)),
        "area_times": slider("areas ×", FACTORS, near=1, show=number),
        "price_times": slider("prices ×", FACTORS, near=1, show=number),
    }
    presets = {
        "Five houses": {"rows": 5},
        "Thousands of sq ft": {"area_times": 1e-3},
        "Huge areas": {"area_times": 1e6},
        "Tiny prices": {"price_times": 1e-9},
    }
    return Plan(figure, draw, controls, presets)
