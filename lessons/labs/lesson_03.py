"""Lesson 03: gradient descent, step by step."""

from functools import lru_cache
from typing import Any

import numpy as np

from downhill_kit.checking import Function
from downhill_kit.drawing import (
    INK,
    PATH,
    lead_and_two,
    listed,
    number,
    pen,
    set_up_axes,
    side_by_side,
    to_digits,
    words,
)

from ..live import Plan, lab, log_slider, slider
from ..maths import Array
from .panels import CostChart, FitPanel, Parabola, SolidBowl, as_controls
from .problem import Problem, line_problem
from .runs import LearnersDescent, ThreeViews

AT_THE_BOTTOM = 0.005  # the distance from the best θ, as a share of the problem's reach
TANGENT_REACH = 0.35  # to each side of its point, as a share of the same


def gentle_alpha(problem: Problem) -> float:
    """A round α, well under the limit. For the houses it is 0.1."""
    return to_digits(0.25 * problem.alpha_limit, 1)


@lab(controls=["steps", "theta0", "theta1"])
def descent(
    data: Any = None,
    step: Function | None = None,
    gradient: Function | None = None,
    gradient_descent: Function | None = None,
) -> Plan:
    """A path down a shaded map of the cost, beside the line that it moves and the falling cost."""
    most_steps = 600
    yours = LearnersDescent(gradient_descent=gradient_descent, step=step, gradient=gradient)
    problem = line_problem(data)
    if yours:
        problem = problem.sampled()
    alpha = gentle_alpha(problem)
    zeros = np.zeros(2)
    far_away = problem.place(along=-0.7, across=0.45)
    past_zeros = -0.1 * problem.best
    beyond = [problem.place(along=-0.75, across=0.5), problem.place(along=0.2), past_zeros]
    views = ThreeViews(problem, holding=beyond, start=zeros, steps=most_steps)
    views.chart.spread_the_early_steps(ticks=[0, 10, 50, 200, most_steps])

    def draw(steps: int, theta0: float, theta1: float) -> str:
        thetas = problem.run(alpha, [theta0, theta1], steps).thetas
        if yours:
            return views.show_learners(yours, alpha, thetas, whole_run=thetas)
        views.show(thetas, whole_run=thetas)
        theta = thetas[-1]
        length = alpha * np.linalg.norm(problem.slope(theta))
        caption = (
            f"Step {steps}, with α = {number(alpha)}: θ = {listed(theta, digits=4)} and "
            f"J = {number(problem.costs(theta), 4)}. "
            f"The next step will be {number(length, 2)} long."
        )
        if np.linalg.norm(theta - problem.best) < AT_THE_BOTTOM * problem.reach:
            caption += " The gradient is almost zero: this is the bottom."
        return caption

    singly_up_to = 30
    counts = [*range(singly_up_to), *range(singly_up_to, most_steps + 1, 10)]
    controls = {"steps": slider("steps taken", counts, near=3)}
    controls |= views.map.sliders(near=zeros, prefix="start ")
    presets = {
        "From zeros": {"steps": 0} | as_controls(zeros),
        "From ones": {"steps": most_steps} | as_controls([1, 1]),
        "From far away": {"steps": most_steps} | as_controls(far_away),
        "From a random point": {"steps": most_steps, "theta0": None, "theta1": None},
    }
    drags = [views.map.drag("start")]
    return Plan(
        views.figure, draw, controls, presets, play="steps", drags=drags, notes=problem.notes
    )


@lab(controls=["alpha", "steps", "along", "across", "turn", "tilt"])
def descent_3d(data: Any = None) -> Plan:
    """A path down the inside of a solid bowl, with its shadow, beside the fit and the cost."""
    most_steps = 100
    problem = line_problem(data)
    limit = problem.alpha_limit
    figure, (left, upper, lower) = lead_and_two()
    round_rim = to_digits(problem.costs(problem.place(along=2.5)), 1)
    lowest_rim = float(problem.costs(problem.place(along=2)))  # in case it was rounded far down
    rim = max(round_rim, lowest_rim)
    bowl = SolidBowl(
        left, problem, rim=rim, title="The cost J over θ₀ and θ₁: drag to turn it", longest=2.4
    )
    fit = FitPanel(upper, problem, title="", headroom=0.35)
    chart = CostChart(lower, lowest=problem.lowest, usual=rim, steps=most_steps)

    @lru_cache(maxsize=1)  # Playing the run, or turning the bowl, does not change it.
    def run_from(along: int, across: int, *, alpha: float) -> Array:
        start = bowl.theta_at(along / 100, across / 100)
        return problem.run(alpha, start, most_steps).thetas

    def draw(alpha: float, steps: int, along: int, across: int, turn: int, tilt: int) -> str:
        whole_run = run_from(along, across, alpha=alpha)
        thetas = whole_run[: steps + 1]
        costs = problem.costs(thetas)
        bowl.look(turn, tilt)
        leaves_at = bowl.path(thetas)
        bowl.name_the_parts()
        last_drawn = leaves_at or len(thetas) - 1
        fit.last_lines(thetas[: last_drawn + 1])
        words.title(upper, f"The fit at step {last_drawn}")
        chart.hold(problem.costs(whole_run))
        chart.curve(costs)
        caption = f"The run starts from θ = {listed(thetas[0])}, with α = {number(alpha, 6)}."
        if steps == 0:
            return f"{caption} The height there is J = {number(costs[0], 4)}."
        caption += (
            f" Its height J goes from {number(costs[0], 4)} to {number(costs[-1], 4)} by step "
            f"{len(thetas) - 1}."
        )
        if leaves_at:
            return f"{caption} This α is too large: step {leaves_at} jumps out of the bowl."
        if problem.diverges(alpha):
            return f"{caption} This α is too large: any distance from the valley's floor will grow."
        return f"{caption} Its shadow on the floor is the path that a map shows."

    def percent(value: int) -> str:
        return f"{number(value)}%"

    within_the_rim = range(-70, 71, 2)
    controls = {
        "alpha": log_slider(
            "learning rate α", low=limit / 100, high=1.5 * limit, near=gentle_alpha(problem)
        ),
        "steps": slider("steps taken", range(most_steps + 1), near=most_steps),
        "along": slider("start, along", within_the_rim, near=-66, show=percent),
        "across": slider("start, across", within_the_rim, near=66, show=percent),
    }
    controls |= bowl.sliders(turn=bowl.valley_angle + 15, tilt=33)
    at_an_angle = {"turn": bowl.valley_angle + 42, "tilt": 33}
    end_on = {"turn": bowl.valley_angle + 90, "tilt": 9}
    presets = {
        "Small steps": {"alpha": 0.1 * limit},
        "Zigzag": {"alpha": 0.94 * limit} | at_an_angle,
        "Climb out": {"alpha": 1.1 * limit, "along": -10, "across": 32} | end_on,
        "From above": {"turn": 0, "tilt": 90},
    }
    drags = [bowl.drag()]
    notes = bowl.notes + problem.notes
    return Plan(figure, draw, controls, presets, play="steps", drags=drags, notes=notes)


@lab(controls=["steps", "alpha", "theta1"])
def shrinking_steps(data: Any = None) -> Plan:
    """Steps down a parabola, beside a bar for the length of each step."""
    most_steps = 15
    bar_margin = 0.7  # steps
    problem = line_problem(data, intercept=False)
    limit = problem.alpha_limit
    figure, (left, right) = side_by_side()
    parabola = Parabola(left, problem, title="The cost, and its tangent (dashed)")
    set_up_axes(
        right,
        title="The length of each step",
        xlabel="step",
        ylabel="change in θ₁",
        xlim=(1 - bar_margin, most_steps + 1 + bar_margin),
        ylim=(0, 0.5 * problem.reach),
    )

    def draw(steps: int, alpha: float, theta1: float) -> str:
        thetas = problem.run(alpha, [theta1], steps).thetas
        slope = problem.slope(thetas[-1])[0]
        next_length = alpha * abs(slope)

        parabola.path(thetas)
        to_each_side = TANGENT_REACH * problem.reach * np.array([-1, 1])
        heights = problem.costs(thetas[-1]) + slope * to_each_side
        dashed = {"linestyle": "--"} | words.gaps_for_words(left)
        pen.line(left, thetas[-1] + to_each_side, heights, INK, width=1.3, **dashed)

        lengths = np.abs(np.diff(thetas[:, 0]))
        pen.stems(right, np.arange(steps) + 1, 0, lengths, PATH, width=9)
        pen.stems(right, steps + 1, 0, next_length, (PATH, 0.35), width=9)
        words.callout(right, (steps + 1, next_length), "next", PATH, gap=8)
        way = "right" if slope < 0 else "left"
        return (
            f"At step {steps} the tangent's slope is {number(slope)}. So the next step is "
            f"{number(alpha)} × {number(abs(slope))} = {number(next_length)} long, to the {way}."
        )

    controls = {
        "steps": slider("steps taken", range(most_steps + 1), near=3),
        "alpha": log_slider(
            "learning rate α", low=limit / 50, high=limit / 4, near=0.16 * limit, stops=40
        ),
        "theta1": parabola.slider("start θ₁", near=parabola.slope_at(-0.9)),
    }
    presets = {
        "From the right": {"theta1": parabola.slope_at(0.9)},
        "From near the bottom": {"theta1": parabola.slope_at(-0.2)},
        "To the end": {"steps": most_steps},
    }
    return Plan(figure, draw, controls, presets, play="steps", notes=problem.notes)
