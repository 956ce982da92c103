"""Lesson 12: faster ways down a valley."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.checking import Function, same
from downhill_kit.drawing import (
    FAINT,
    INK,
    PATH,
    RIVAL,
    counted,
    pen,
    set_up_axes,
    side_by_side,
    strip_above,
    to_one_scale,
    words,
)

from .. import maths
from ..live import Plan, lab, log_slider, slider
from ..maths import Array
from .answers import LearnersAnswer, learners_answer
from .panels import ExcessChart, percent, shade
from .problem import Problem, line_problem
from .runs import learners_run

STEPS = 120  # that are drawn
JUDGED_STEPS = 2 * STEPS  # Each run goes on unseen, to show whether it stays at the goal.
GOAL = 0.01  # per cent above the lowest cost
# The widths tell the curves apart in grey. The widest lies lowest, so that it hides no other.
CURVE_LOOKS: dict[str, dict[str, Any]] = {
    PATH: {"width": 1.7},
    RIVAL: {"width": 3, "zorder": 1.8},
    INK: {"width": 0.8},
}
KEY_LINE = [0.88, 0.98]  # where each line of the key begins and ends, across the chart
OVER_THE_PATH: dict[str, Any] = {
    "weight": "bold",
    "bbox": words.ON_PAPER,
    "zorder": pen.ABOVE_MARKS + 1,
}
LANE_GAP = 5  # points
LANE_CORNERS = np.array([(-0.98, -0.17), (0.3, 0.17)])  # along and across, as shares of the reach
# The best α and β in theory leave no room for error, so the race begins with slightly safer ones.
SAFER_ALPHA = 0.9  # times the best
SAFER_BETA = 0.02  # more than the best
PLAIN_ALPHA = 0.95  # times the limit, which is about the quickest


class Lane:
    """The valley, turned to run from left to right, for one racer alone."""

    def __init__(self, ax: Axes, problem: Problem, *, start: Array, name: str, colour: str) -> None:
        self.ax = ax
        self.problem = problem
        self.name = name
        self.colour = colour
        words.note(ax, name, colour, corner="top right", **OVER_THE_PATH)
        pen.star(ax, (0, 0), zorder=1)
        pen.ring(ax, self._turned(start), zorder=pen.ABOVE_MARKS)

    def _turned(self, thetas: Array) -> Array:
        return (thetas - self.problem.best) @ np.transpose(self.problem.directions)

    def show(self, thetas: Array, result: str = "") -> None:
        pen.steps(self.ax, self._turned(thetas), self.colour)
        if result:
            words.note(self.ax, result, corner="bottom right", **OVER_THE_PATH)

    def right_path(self, thetas: Array) -> None:
        """In grey, under a learner's."""
        places = self._turned(thetas)
        pen.trail(self.ax, places[:, 0], places[:, 1], FAINT, zorder=1.5)


def three_lanes(
    bottom: Axes, problem: Problem, start: Array, colours: dict[str, str]
) -> list[Lane]:
    """One above another, in the room of one panel."""
    height = (bottom.bbox.height - 2 * LANE_GAP) / 3
    top = strip_above(bottom, height=height, gap=LANE_GAP)
    middle = strip_above(bottom, height=height, gap=LANE_GAP)
    xlim, ylim = to_one_scale(bottom, problem.reach * LANE_CORNERS)
    set_up_axes(top, title="One valley, three times: stronger blue is lower")
    set_up_axes(middle, ylabel="across the valley")
    set_up_axes(bottom, xlabel="distance from the best θ, along the valley", xlim=xlim)
    for ax in (top, middle, bottom):
        ax.set(xlim=xlim, ylim=ylim)
    lanes = []
    for ax, name in zip([top, middle, bottom], colours, strict=True):
        lanes.append(Lane(ax, problem, start=start, name=name, colour=colours[name]))
    turned_H = np.diag(np.linalg.eigvalsh(problem.H))
    shade(top, turned_H, np.zeros(2), problem.lowest)
    for ax in (middle, bottom):  # These have the same levels, and need no labels.
        shade(ax, turned_H, np.zeros(2), problem.lowest, clear=np.inf)
    return lanes


def draw_key(ax: Axes, colours: dict[str, str]) -> None:
    """The curves cross too often to carry their own names. Their top right is seldom used."""
    for row, (name, colour) in enumerate(colours.items()):
        height = 1 - (row + 0.5) * words.LINE_HEIGHT / ax.bbox.height
        look = CURVE_LOOKS[colour] | pen.in_panel_shares(ax)
        pen.line(ax, KEY_LINE, [height, height], colour, **look)
        place = (KEY_LINE[0], height)
        words.label(ax, place, name, colour, dx=-5, transform=ax.transAxes, **OVER_THE_PATH)


class Finish(NamedTuple):
    step: int  # at which the result is known
    text: str  # It follows the racer's name in a sentence.
    remark: str = ""  # for the caption alone


def finish(excess: Array) -> Finish:
    arrival = maths.arrival_step(excess, GOAL)
    if arrival is None:
        last = min(STEPS, len(excess) - 1)
        leaves_again = excess[last] < GOAL < excess[last:].max()
        return Finish(last, "has not arrived", " (its J will rise again)" if leaves_again else "")
    return Finish(arrival, f"took {counted(arrival, 'step')}")


def finish_of_descent(problem: Problem, thetas: Array, *, alpha: float, beta: float) -> Finish:
    """A slow blow-up is known by its α, and not by eye. Momentum raises the limit 1 + β times."""
    plain_alpha = alpha / (1 + beta)
    if problem.is_at_the_limit(plain_alpha):
        return Finish(0, "never settles")
    if problem.diverges(plain_alpha):
        return Finish(0, "diverges")
    return finish(problem.excess(thetas))


def learners_momentum(
    yours: LearnersAnswer, problem: Problem, alpha: float, beta: float
) -> maths.Update:
    take_step = yours.for_one_frame(shape=(2, 2))
    velocity = np.zeros(2)

    def update(theta: Array) -> Array:
        nonlocal velocity
        theta, velocity = take_step(theta, velocity, problem.slope(theta), alpha, beta)
        return theta

    return update


def good_momentum(problem: Problem) -> tuple[float, float]:
    """An α and a β, from the square roots of the bowl's two curvatures."""
    flat, steep = np.sqrt(np.linalg.eigvalsh(problem.H))
    best_alpha = 4 / (steep + flat) ** 2
    best_beta = ((steep - flat) / (steep + flat)) ** 2
    return SAFER_ALPHA * best_alpha, best_beta + SAFER_BETA


@lab(controls=["steps", "alpha", "beta", "momentum_alpha", "adam_alpha"])
def momentum_race(data: Any = None, momentum_step: Function | None = None) -> Plan:
    """Three paths down the same valley, one above another, beside their costs by step."""
    yours = learners_answer("momentum_step", momentum_step)
    problem = line_problem(data)
    limit = problem.alpha_limit
    start = problem.place(along=-0.9, across=-0.08)
    figure, (left, right) = side_by_side()
    colours = {"plain": PATH, "your momentum" if yours else "momentum": RIVAL, "Adam": INK}
    plain_lane, momentum_lane, adam_lane = three_lanes(left, problem, start, colours)
    chart = ExcessChart(right, last=STEPS)
    chart.goal(GOAL)
    draw_key(right, colours)

    @lru_cache(maxsize=4)  # A control changes one racer at most.
    def momentum_run(alpha: float, beta: float) -> Array:
        return maths.descend(maths.momentum(problem.slope, alpha, beta), start, JUDGED_STEPS).thetas

    @lru_cache(maxsize=1)
    def adam_run(alpha: float) -> Array:
        return maths.descend(maths.adam(problem.slope, alpha), start, JUDGED_STEPS).thetas

    def show(lane: Lane, thetas: Array, result: Finish, steps: int) -> str:
        """Draws the first steps of a whole run, and says only what is known by then."""
        so_far = thetas[: steps + 1]
        excess = problem.excess(so_far)
        chart.curve(excess, lane.colour, **CURVE_LOOKS[lane.colour])
        if steps < result.step:
            lane.show(so_far)
            return f"{lane.name} is {percent(excess[-1])} too high"
        lane.show(so_far, result.text)
        return f"{lane.name} {result.text}{result.remark}"

    def draw(
        steps: int, alpha: float, beta: float, momentum_alpha: float, adam_alpha: float
    ) -> str:
        thetas = momentum_run(alpha, beta=0)
        result = finish_of_descent(problem, thetas, alpha=alpha, beta=0)
        plain = show(plain_lane, thetas, result, steps)

        thetas = adam_run(adam_alpha)
        adam = show(adam_lane, thetas, finish(problem.excess(thetas)), steps)

        thetas = momentum_run(momentum_alpha, beta)
        result = finish_of_descent(problem, thetas, alpha=momentum_alpha, beta=beta)
        feedback = ""
        if yours:
            correct = thetas
            momentum_lane.right_path(correct[: steps + 1])
            chart.curve(problem.excess(correct[: steps + 1]), FAINT)
            update = learners_momentum(yours, problem, momentum_alpha, beta)
            thetas, feedback = learners_run(yours, update, correct)
            if not same(thetas, correct):
                # The limit on α is not this function's, so only a full blow-up can be named.
                has_blown_up = np.linalg.norm(thetas[-1]) > maths.BOUND
                result = Finish(0, "diverges") if has_blown_up else finish(problem.excess(thetas))
        momentum = show(momentum_lane, thetas, result, steps)
        return (
            f"To arrive, J must come within {percent(GOAL)} of the lowest, and stay there. "
            f"At step {steps}: {plain}, {momentum}, and {adam}. {feedback}"
        ).rstrip()

    def alpha_slider(label: str, near: float) -> Any:
        return log_slider(label, low=limit / 20, high=2 * limit, near=near, stops=90)

    good_alpha, good_beta = good_momentum(problem)
    reach = problem.reach
    controls = {
        "steps": slider("steps taken", range(STEPS + 1), near=STEPS),
        "alpha": alpha_slider("plain α", near=PLAIN_ALPHA * limit),
        "beta": slider("momentum β", np.arange(100) / 100, near=good_beta),
        "momentum_alpha": alpha_slider("momentum α", near=good_alpha),
        "adam_alpha": log_slider("Adam α", low=reach / 500, high=reach, near=reach / 10, stops=60),
    }
    presets = {
        "The first ten steps": {"steps": 10},
        "The whole race": {"steps": STEPS},
        "Too much momentum": {"beta": 0.95, "steps": STEPS},
        "No momentum": {"beta": 0, "momentum_alpha": PLAIN_ALPHA * limit, "steps": STEPS},
    }
    return Plan(figure, draw, controls, presets, play="steps", notes=problem.excess_notes)
