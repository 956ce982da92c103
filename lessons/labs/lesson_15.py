"""Lesson 15: where the squares come from, and two costs that treat an outlier differently."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.checking import Function, LearnerError
from downhill_kit.drawing import (
    DATA,
    FAINT,
    FIT,
    GROUND,
    INK,
    RIVAL,
    around,
    lead_and_two,
    number,
    pen,
    set_up_axes,
    words,
)

from .. import maths
from ..live import Drag, Plan, lab, slider
from ..maths import Array
from .answers import learners_answer
from .problem import Problem, line_problem
from .runs import learners_run

BELL_AREAS = [0.6, 1.2, 1.8, 2.7, 3.2, 4.0]  # far enough apart for a bell to stand at each
BELL_SIZE = 28  # A bell's height on the picture, in units of area, is this divided by σ.
BELL_SPAN = np.linspace(-3, 3, 41)  # in standard deviations
SLOPE_REACH = 60  # of the slider, on each side of the best slope

OTHER_AREAS = np.linspace(0.6, 3.5, 12)
LINES_END_AT = 4.2  # an area. The lines' names stand beyond it.
TOP_PRICE = 1600
NAMES_APART = 80  # in units of price
AREAS = np.arange(5, 41) / 10  # of the ringed house, from 0.5 to 4
DELTAS = [*range(30, 200, 10), *range(200, 1001, 50)]
LARGEST_ERROR = 500  # on the small charts
ERRORS = np.linspace(-LARGEST_ERROR, LARGEST_ERROR, 101)
HUBER_STEPS = 200
LOOKS: dict[str, dict[str, Any]] = {
    "squared": {"colour": FIT, "width": 2.4},
    "Huber": {"colour": INK, "width": 1.3, "zorder": 2.1},  # on top, since it may lie on another
    "absolute": {"colour": RIVAL, "width": 2.4, "linestyle": "--"},
}


def houses_near(areas: Iterable[float]) -> Problem:
    """For each area, the real house that is nearest to it."""
    houses = line_problem()
    return houses.rows([np.abs(houses.x - area).argmin() for area in areas])


def draw_bells(ax: Axes, houses: Problem, theta: Array, sigma: float) -> None:
    """A bell on its side at each house, and a bar for the bell's height at the real price."""

    def height(errors: Array) -> Array:
        return BELL_SIZE / sigma * np.exp(-(errors**2) / (2 * sigma**2))

    predictions = houses.X @ theta
    across = houses.x[:, None] + height(sigma * BELL_SPAN)
    up = predictions[:, None] + sigma * BELL_SPAN
    pen.polygons(ax, np.stack([across, up], axis=2), (GROUND, 0.2), edge=(GROUND, 0.7))
    pen.stems(ax, houses.x, houses.y, predictions, FAINT)
    bar_ends = np.column_stack([houses.x, houses.x + height(predictions - houses.y)])
    pen.lines(ax, bar_ends, houses.y[:, None], INK, width=3, solid_capstyle="butt")


@lab(controls=["theta1", "sigma"])
def likelihood() -> Plan:
    """Bells of noise along a line through six houses, beside the line's likelihood and its cost."""
    houses = houses_near(BELL_AREAS)
    intercept, best_slope = houses.best
    slopes = np.arange(-SLOPE_REACH, SLOPE_REACH + 1) + round(best_slope)
    costs = houses.costs(np.column_stack([np.full(len(slopes), intercept), slopes]))
    figure, (left, upper, lower) = lead_and_two()
    set_up_axes(
        left,
        title="Each bar is the bell's height at the real price",
        xlabel=houses.xlabel,
        ylabel=houses.ylabel,
        xlim=(0, 4.6),
        ylim=(-150, 850),
    )
    pen.dots(left, houses.x, houses.y, DATA, size=8, zorder=pen.ABOVE_MARKS)
    x_axis: dict[str, Any] = {"xlabel": "slope θ₁", "xlim": (slopes[0], slopes[-1])}
    set_up_axes(
        upper, title="Likelihood: the bars multiplied", ylabel="% of peak", ylim=(0, 115), **x_axis
    )
    set_up_axes(lower, title="The squared cost", ylabel="J", ylim=(0, 1.1 * costs.max()), **x_axis)
    pen.line(lower, slopes, costs, GROUND)
    for chart, height in [(upper, 100), (lower, houses.lowest)]:
        pen.upright(chart, best_slope)
        pen.star(chart, (best_slope, height), size=16)

    def draw(theta1: float, sigma: float) -> str:
        def percent_of_peak(J: Any) -> Array:
            return 100 * np.exp(-len(houses.y) * (J - houses.lowest) / sigma**2)

        theta = np.array([intercept, theta1])
        J = houses.costs(theta)
        draw_bells(left, houses, theta, sigma)
        ends = np.array(left.get_xlim())
        pen.line(left, ends, intercept + theta1 * ends, FIT, width=2.4)
        pen.line(upper, slopes, percent_of_peak(costs), GROUND)
        pen.mark(upper, (theta1, percent_of_peak(J)), FIT, clip_on=False)
        pen.mark(lower, (theta1, J), FIT, clip_on=False)
        return (
            f"With a slope of {number(theta1)} and σ = {number(sigma)}, the likelihood is "
            f"{number(percent_of_peak(J), 2)}% of its peak, and J = {number(J, 4)}. "
            f"The intercept is held at its best value, {number(intercept)}."
        )

    controls = {
        "theta1": slider("slope θ₁", slopes, near=best_slope - 25),
        "sigma": slider("noise σ", range(60, 151, 5), near=70),
    }
    presets = {
        "Too steep": {"theta1": int(slopes[-10])},
        "Most likely": {"theta1": round(best_slope)},
        "Wider noise": {"sigma": 150},
    }
    return Plan(figure, draw, controls, presets)


def least_absolute_line(houses: Problem) -> Array:
    """A best line by absolute error always passes through two houses, so try every pair."""
    first, second = np.array(list(combinations(range(len(houses.y)), 2))).T
    apart = houses.x[first] != houses.x[second]
    first = first[apart]
    second = second[apart]
    slopes = (houses.y[second] - houses.y[first]) / (houses.x[second] - houses.x[first])
    thetas = np.column_stack([houses.y[first] - slopes * houses.x[first], slopes])
    totals = np.abs(thetas @ houses.X.T - houses.y).sum(axis=1)
    return thetas[totals.argmin()]


def huber_update(houses: Problem, gradient: Function, delta: float) -> maths.Update:
    """For z-scores, on which no curvature is over 1, so that α = 1 is safe."""
    return maths.plain(lambda theta: gradient(houses.X, houses.y, theta, delta), alpha=1)


def draw_lines(ax: Axes, lines: dict[str, Array]) -> None:
    """Each line is named at its end. Names that would touch are moved apart."""
    ends = np.array([0, LINES_END_AT])
    heights = {name: theta[0] + theta[1] * ends for name, theta in lines.items()}
    free_from = NAMES_APART / 2
    for name in sorted(lines, key=lambda name: heights[name][1]):
        pen.line(ax, ends, heights[name], **LOOKS[name])
        place = max(min(heights[name][1], TOP_PRICE), free_from)
        words.label(ax, (LINES_END_AT, place), name, LOOKS[name]["colour"], dx=4, weight="bold")
        free_from = place + NAMES_APART


def set_up_losses(upper: Axes, lower: Axes) -> None:
    """The two small charts, with the squared cost on them, since it does not depend on δ."""
    x_axis: dict[str, Any] = {"xlabel": "its error", "xlim": (-LARGEST_ERROR, LARGEST_ERROR)}
    losses = ERRORS**2 / 2
    derivatives = around(ERRORS, margin=0.03)
    set_up_axes(upper, title="One house's loss", ylabel="loss", ylim=(0, losses.max()), **x_axis)
    set_up_axes(
        lower, title="The derivative of that loss", ylabel="derivative", ylim=derivatives, **x_axis
    )
    pen.line(upper, ERRORS, losses, **LOOKS["squared"])
    pen.line(lower, ERRORS, ERRORS, **LOOKS["squared"])
    words.note(lower, "- - absolute × δ", RIVAL, corner="top left")


def draw_losses(upper: Axes, lower: Axes, delta: float) -> None:
    derivatives = np.clip(ERRORS, -delta, delta)
    huber_losses = derivatives * (ERRORS - derivatives / 2)  # both parts, in one formula
    pen.line(upper, ERRORS, delta * np.abs(ERRORS), **LOOKS["absolute"])
    pen.line(upper, ERRORS, huber_losses, **LOOKS["Huber"])
    step = [-LARGEST_ERROR, 0, 0, LARGEST_ERROR]
    pen.line(lower, step, [-delta, -delta, delta, delta], **LOOKS["absolute"])
    pen.line(lower, ERRORS, derivatives, **LOOKS["Huber"])


@lab(controls=["price", "area", "delta"])
def three_costs(huber_gradient: Function | None = None) -> Plan:
    """The best lines by three costs as one house moves away, beside each cost and its slope."""
    yours = learners_answer("huber_gradient", huber_gradient)
    others = houses_near(OTHER_AREAS)
    figure, (left, upper, lower) = lead_and_two()
    set_up_axes(
        left,
        title="The best line by each cost: drag the ringed house",
        xlabel=others.xlabel,
        ylabel=others.ylabel,
        xlim=(0, 5),
        ylim=(0, 1.08 * TOP_PRICE),
    )
    pen.dots(left, others.x, others.y, (DATA, 0.75), size=7)
    set_up_losses(upper, lower)

    def draw(price: float, area: float, delta: float) -> str:
        houses = replace(others, x=np.append(others.x, area), y=np.append(others.y, price))
        scaled = houses.in_z_scores()
        areas = houses.x[:, None]
        unscale = partial(maths.unscale, centre=areas.mean(axis=0), spread=areas.std(axis=0))
        absolute = least_absolute_line(scaled)
        update = huber_update(scaled, maths.huber_gradient, delta)
        run = maths.descend(update, absolute, HUBER_STEPS).thetas
        lines = {"absolute": unscale(absolute), "Huber": unscale(run[-1]), "squared": houses.best}
        draw_losses(upper, lower, delta)
        pen.ring(left, (area, price), size=14, clip_on=False)
        pen.mark(left, (area, price), DATA, size=8, clip_on=False)
        said = ""
        if yours:
            try:
                update = huber_update(scaled, yours.for_one_frame(shape=(2,)), delta)
                your_run, said = learners_run(yours, update, run)
            except LearnerError:
                draw_lines(left, lines)
                raise
            ends = np.array([0, LINES_END_AT])
            pen.line(left, ends, maths.with_ones(ends) @ lines["Huber"], FAINT, width=5)
            lines["Huber"] = unscale(your_run[-1])
        draw_lines(left, lines)
        slopes = {name: number(theta[1]) for name, theta in lines.items()}
        return (
            f"With the ringed house at {number(price, 4)}, the slope is {slopes['squared']} by the "
            f"squared cost, {slopes['Huber']} by Huber's, and {slopes['absolute']} by the absolute "
            f"cost. {said}"
        ).strip()

    controls = {
        "price": slider("its price", range(20, TOP_PRICE + 1, 20), near=TOP_PRICE),
        "area": slider("its area", AREAS, near=3.3),
        "delta": slider("Huber's δ", DELTAS, near=80),
    }
    presets = {
        "An ordinary price": {"price": 440},
        "Far above": {"price": 1000},
        "Further still": {"price": TOP_PRICE},
        "A large δ": {"price": TOP_PRICE, "delta": 300},
    }
    drags = [Drag(left, ("area", "price"), "house")]
    return Plan(figure, draw, controls, presets, drags=drags)
