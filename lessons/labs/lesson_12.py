"""Lesson 12: faster ways down a valley."""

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

STEPS = 120
GOAL = 0.01  # per cent above the lowest cost
# The widths tell the curves apart in grey. The widest lies lowest, so that it hides no other.
CURVE_LOOKS: dict[str, dict[str, Any]] = {
    PATH: {"width": 1.7},
    RIVAL: {"width": 3, "zorder": 1.8},
    INK: {"width": 0.8},
}
KEY_LINE = [0.88, 0.98]  # where each line of the key begins and ends, across the chart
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
        words.note(ax, name, colour, corner="top right", weight="bold")
        pen.star(ax, (0, 0), zorder=1)
        pen.ring(ax, self._turned(start), zorder=pen.ABOVE_MARKS)

    def _turned(self, thetas: Array) -> Array:
        return (thetas - self.problem.best) @ np.transpose(self.problem.directions)

    def path(self, thetas: Array) -> None:
        pen.steps(self.ax, self._turned(thetas), self.colour)

    def result(self, text: str) -> None:
        words.note(self.ax, text, corner="bottom right", weight="bold")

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
        words.label(ax, place, name, colour, dx=-5, weight="bold", transform=ax.transAxes)


class Finish(NamedTuple):
    step: int  # at which the result is known
    text: str  # It follows the racer's name in a sentence.


def finish(excess: Array, share_of_limit: float) -> Finish:
    """When J comes to stay at the goal. A slow blow-up is known by its α, and not by eye."""
    last = len(excess) - 1
    if np.isclose(share_of_limit, 1):
        return Finish(0, "never settles")
    if share_of_limit > 1:
        return Finish(0, "diverges")
    if excess[-1] >= GOAL:
        return Finish(last, "has not arrived")
    last_above_the_goal = int(np.flatnonzero(excess >= GOAL).max(initial=-1))
    arrival = last_above_the_goal + 1
    return Finish(arrival, f"took {counted(arrival, 'step')}")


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

    def run(update: maths.Update) -> Array:
        return maths.descend(update, start, STEPS).thetas

    def show(lane: Lane, thetas: Array, steps: int, *, share_of_limit: float = 0) -> str:
        """Draws the first steps of a whole run, and says only what is known by then."""
        excess = problem.excess(thetas)
        lane.path(thetas[: steps + 1])
        chart.curve(excess[: steps + 1], lane.colour, **CURVE_LOOKS[lane.colour])
        result = finish(excess, share_of_limit)
        if steps < result.step:
            return f"{lane.name} is {percent(excess[steps])} too high"
        lane.result(result.text)
        return f"{lane.name} {result.text}"

    def draw(
        steps: int, alpha: float, beta: float, momentum_alpha: float, adam_alpha: float
    ) -> str:
        plain_run = run(maths.plain(problem.slope, alpha))
        plain = show(plain_lane, plain_run, steps, share_of_limit=alpha / limit)
        adam_run = run(maths.adam(problem.slope, adam_alpha))
        adam = show(adam_lane, adam_run, steps)

        momentum_run = run(maths.momentum(problem.slope, momentum_alpha, beta))
        share_of_limit = momentum_alpha / ((1 + beta) * limit)
        said = ""
        if yours:
            correct = momentum_run
            momentum_lane.right_path(correct[: steps + 1])
            chart.curve(problem.excess(correct[: steps + 1]), FAINT)
            update = learners_momentum(yours, problem, momentum_alpha, beta)
            momentum_run, said = learners_run(yours, update, correct)
            if not same(momentum_run, correct[: len(momentum_run)]):
                # That limit is not this function's, so only a full blow-up can be named.
                has_blown_up = np.linalg.norm(momentum_run[-1]) > maths.BOUND
                share_of_limit = np.inf if has_blown_up else 0
        momentum = show(momentum_lane, momentum_run, steps, share_of_limit=share_of_limit)
        return (
            f"The goal is for J to come within {percent(GOAL)} of the lowest, and stay there. "
            f"At step {steps}: {plain}, {momentum}, and {adam}. {said}"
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
