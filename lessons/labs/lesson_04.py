"""Lesson 04: the learning rate, from crawling to diverging."""

from typing import Any

import numpy as np
from ipywidgets import Checkbox
from matplotlib.axes import Axes

from downhill_kit.checking import Function
from downhill_kit.drawing import (
    FAINT,
    INK,
    PATH,
    Range,
    counted,
    lead_and_two,
    number,
    pen,
    set_up_axes,
    to_digits,
    words,
)

from .. import maths
from ..live import Plan, lab, log_slider, slider
from .panels import CostChart, CostMap, Parabola, as_controls
from .problem import Problem, line_problem
from .runs import LearnersDescent, ThreeViews

STEPS = 100
VISIBLE_ZIGZAG = -0.3  # With a factor below this across the valley, the zigzag can be seen.
FAR_OFF_THE_MAP = 1.5  # widths of the map, from the star
ONE_JUMP = 0.02  # A factor that is smaller than this lands almost on the bottom.


def told_apart(value: float, *, beside: float, digits: int = 3) -> str:
    """The value, with enough digits to tell it from the number that it is compared with."""
    is_a_tie = np.isclose(value, beside, atol=0)
    while not is_a_tie and to_digits(value, digits) == to_digits(beside, digits):
        digits += 1
    return number(value, digits)


def alpha_slider(problem: Problem, *, share_of_limit: float) -> Any:
    limit = problem.alpha_limit
    near = share_of_limit * limit
    return log_slider("learning rate α", low=limit / 1000, high=4 * limit, near=near, stops=190)


def valley_corners(problem: Problem) -> list[maths.Array]:
    """What a map must hold, to show a long run down the valley and a blow-up across it."""
    return [
        problem.place(along=-1.05, across=-0.25),
        problem.place(along=-0.85, across=0.3),
        problem.place(along=0.25, across=-0.1),
    ]


def behaviour(problem: Problem, alpha: float) -> str:
    """What descent does at this α. It is read from the curvatures, so it holds from any start."""
    # What each step multiplies the distance by, along the valley and across it.
    flat_factor, steep_factor = 1 - alpha * np.linalg.eigvalsh(problem.H)
    rate = f"α = {number(alpha, 6)}"
    if problem.is_at_the_limit(alpha):
        return f"At the limit: with {rate}, the jumps across the valley neither shrink nor grow."
    if problem.diverges(alpha):
        growth = told_apart(-steep_factor, beside=1, digits=4)
        return (
            f"Diverging: with {rate}, each jump across the valley is {growth} times as long as "
            "the one before."
        )
    if steep_factor < VISIBLE_ZIGZAG:
        return f"Zigzagging: with {rate}, each step jumps across the valley, but the jumps shrink."
    share_left = flat_factor**STEPS
    if share_left > 0.5:
        return (
            f"Crawling: with {rate}, the steps are so short that {STEPS} of them cover less than "
            "half of the way along the valley."
        )
    return f"Converging: with {rate}, the run drops into the valley and follows it downhill."


def first_steps(run: maths.Run, steps: int) -> maths.Run:
    """The run as it stood after some of its steps."""
    if steps >= len(run.thetas) - 1:
        return run
    return maths.Run(run.thetas[: steps + 1], "out of steps")


def say_how_far_off_the_map(cost_map: CostMap, thetas: maths.Array) -> None:
    """In whichever corner the path leaves free."""
    widths = cost_map.widths_away(thetas[-1])
    if widths < FAR_OFF_THE_MAP:
        return
    text = f"step {len(thetas) - 1} is {number(widths, 2)} map widths away"
    (left, bottom), (right, top) = cost_map.ax.viewLim.get_points()
    for corner in [(left, top), (left, bottom), (right, top), (right, bottom)]:
        if words.callout(
            cost_map.ax, corner, text, PATH, avoid=thetas, optional=True, weight="bold"
        ):
            return


def where_it_went(views: ThreeViews, run: maths.Run) -> str:
    """Where a run ends, and how far it has gone if that is off the map."""
    problem = views.problem
    last = len(run.thetas) - 1
    J = number(problem.costs(run.thetas[-1]), 4)
    sentences = [f"At step {last}, J = {J}; the lowest possible is {number(problem.lowest, 4)}."]
    leaves_at = views.map.leaves_at(run.thetas)
    if leaves_at:
        widths = number(views.map.widths_away(run.thetas[-1]), 2)
        sentences.append(f"The run has been off the map since step {leaves_at}.")
        sentences.append(f"It is now {widths} map widths from the star.")
    if run.status == "diverged":
        sentences.append(f"It was stopped there, because θ had passed {number(maths.BOUND)}.")
    return " ".join(sentences)


def own_limit_notes(problem: Problem) -> list[str]:
    """The limit that a learner would work out from their table, where it is not this lab's."""
    table = problem.table
    own_limit = maths.alpha_limit(maths.hessian(maths.with_ones(table.X)))
    if np.isclose(own_limit, problem.alpha_limit):
        return []
    whole = ", with all its features" if len(table.features) > 1 else ""
    return [
        f"This α is for the data as drawn. In the table's own units{whole}, the limit for α is "
        f"{number(own_limit)}."
    ]


@lab(controls=["alpha", "steps", "theta0", "theta1", "reveal"])
def learning_rate(
    data: Any = None,
    step: Function | None = None,
    gradient: Function | None = None,
    gradient_descent: Function | None = None,
) -> Plan:
    """A path on a shaded map of the cost, beside the fit and the cost, for one learning rate."""
    yours = LearnersDescent(gradient_descent=gradient_descent, step=step, gradient=gradient)
    problem = line_problem(data)
    if yours:
        problem = problem.sampled()
    limit = problem.alpha_limit
    start = problem.place(along=-0.95, across=-0.15)
    close_by = problem.place(along=-0.27, across=0.025)
    too_large = to_digits(1.04 * limit, 2)
    blow_ups = [problem.run(too_large, theta, STEPS).thetas for theta in (start, close_by)]
    views = ThreeViews(
        problem, holding=valley_corners(problem), start=start, steps=STEPS, avoid=blow_ups
    )

    def compared_with_the_limit(alpha: float) -> str:
        if problem.is_at_the_limit(alpha):
            side = "at"
        elif problem.diverges(alpha):
            side = "past"
        else:
            side = "under"
        whose = " for a correct step" if yours else ""
        return f"This α is {side} the limit of {told_apart(limit, beside=alpha)}{whose}."

    def draw(alpha: float, steps: int, theta0: float, theta1: float, reveal: bool) -> str:
        whole_run = problem.run(alpha, [theta0, theta1], STEPS)
        run = first_steps(whole_run, steps)
        if yours:
            sentences = [views.show_learners(yours, alpha, run.thetas, whole_run=whole_run.thetas)]
        else:
            views.show(run.thetas, whole_run=whole_run.thetas)
            say_how_far_off_the_map(views.map, run.thetas)
            sentences = [behaviour(problem, alpha), where_it_went(views, run)]
        if reveal:
            sentences.insert(1, compared_with_the_limit(alpha))
        return " ".join(sentences)

    controls = {
        "alpha": alpha_slider(problem, share_of_limit=0.95),
        "steps": slider("steps taken", range(STEPS + 1), near=STEPS),
        **views.map.sliders(near=start, prefix="start "),
        "reveal": Checkbox(description="reveal the limit"),
    }
    presets = {
        "Crawl": {"alpha": 0.009 * limit},
        "Converge": {"alpha": 0.45 * limit},
        "Zigzag": {"alpha": 0.95 * limit},
        "Diverge": {"alpha": too_large},
        "Diverge from close by": {"alpha": too_large} | as_controls(close_by),
    }
    drags = [views.map.drag("start")]
    notes = problem.notes + own_limit_notes(problem)
    return Plan(views.figure, draw, controls, presets, play="steps", drags=drags, notes=notes)


def what_a_factor_does(factor: float) -> str:
    if abs(factor) < ONE_JUMP:
        return "One step lands almost exactly on the bottom."
    if factor > 0:
        return "It stays on one side, and θ₁ settles toward its best value."
    if np.isclose(factor, -1):
        return "It jumps between the same two points, so θ₁ can never settle."
    if factor > -1:
        return "It overshoots, but lands where the curve is less steep, so θ₁ still settles."
    return "It overshoots and lands where the curve is steeper, so θ₁ can never settle."


@lab(controls=["alpha", "steps", "theta1"])
def overshoot(data: Any = None) -> Plan:
    """Steps bouncing across a parabola, beside θ₁ and the cost plotted against the step."""
    most_steps = 20
    problem = line_problem(data, intercept=False)
    limit = problem.alpha_limit
    curvature = problem.H[0, 0]
    figure, (left, upper, lower) = lead_and_two()
    parabola = Parabola(left, problem)
    set_up_axes(
        upper,
        title="θ₁, step by step",
        xlabel="step",
        ylabel="slope θ₁",
        xlim=(0, most_steps),
        ylim=(parabola.slope_at(-2.5), parabola.slope_at(2.5)),
    )
    pen.level(upper, problem.best[0])
    pen.line(upper, [0, most_steps], [0, 0], FAINT, width=0.7)
    usual = float(problem.costs(problem.best + problem.reach))
    chart = CostChart(lower, lowest=problem.lowest, usual=usual, steps=most_steps)

    def draw(alpha: float, steps: int, theta1: float) -> str:
        whole_run = problem.run(alpha, [theta1], most_steps).thetas
        thetas = whole_run[: steps + 1]
        parabola.path(thetas)
        pen.curve(upper, np.arange(len(thetas)), thetas[:, 0], PATH, beads=most_steps)
        chart.hold(problem.costs(whole_run))
        chart.curve(problem.costs(thetas))
        factor = 1 - alpha * curvature
        return (
            f"With α = {number(alpha, 6)} and a curvature of {number(curvature)}, each step "
            f"multiplies the distance from the bottom by {told_apart(factor, beside=-1)}. "
            f"{what_a_factor_does(factor)} At step {len(thetas) - 1}, θ₁ = {number(thetas[-1, 0])}."
        )

    controls = {
        "alpha": log_slider("learning rate α", low=limit / 50, high=2 * limit, near=1.1 * limit),
        "steps": slider("steps taken", range(most_steps + 1), near=most_steps),
        "theta1": parabola.slider("start θ₁", near=parabola.slope_at(-0.3)),
    }
    high_up = parabola.slope_at(-0.95)
    presets = {
        "Settle": {"alpha": 0.15 * limit, "theta1": high_up},
        "One jump": {"alpha": 0.5 * limit, "theta1": high_up},
        "Overshoot and settle": {"alpha": 0.9 * limit, "theta1": high_up},
        "Blow up": {"alpha": 1.1 * limit},
    }
    return Plan(figure, draw, controls, presets, play="steps", notes=problem.notes)


@lab(controls=["alpha"])
def two_directions(data: Any = None) -> Plan:
    """A path on a map of the cost, beside its distance from the bottom in two directions."""
    most_steps = 60
    problem = line_problem(data)
    limit = problem.alpha_limit
    curvatures = np.linalg.eigvalsh(problem.H)
    figure, (left, steep_chart, flat_chart) = lead_and_two()
    cost_map = CostMap(left, problem, holding=valley_corners(problem))

    def set_up_chart(ax: Axes, name: str, curvature: float, *, ylim: Range) -> None:
        title = f"The {name} part: λ = {number(curvature)}"
        xlim = (0, most_steps)
        set_up_axes(
            ax, title=title, xlabel="step", ylabel="fraction remaining", xlim=xlim, ylim=ylim
        )
        pen.level(ax, 0)

    def draw_direction(name: str, *, first: maths.Array, last: maths.Array) -> None:
        pen.line_through(left, np.array([first, last]), INK, width=1.1, linestyle=":")
        further_on = last + (last - first) / 4
        path_side = np.array([first, further_on, problem.best])
        words.callout(left, last, name, avoid=path_side, gap=4)

    set_up_chart(flat_chart, "flat", curvatures[0], ylim=(-0.2, 1.2))
    set_up_chart(steep_chart, "steep", curvatures[1], ylim=(-2.2, 2.2))
    start = problem.place(along=-0.8, across=-0.2)
    draw_direction("flat", first=problem.best, last=problem.place(along=-1.02))
    draw_direction("steep", first=start, last=problem.place(along=-0.8, across=0.3))

    def draw(alpha: float) -> str:
        cost_map.path(problem.run(alpha, start, most_steps).thetas)
        flat_factor, steep_factor = 1 - alpha * curvatures
        steps = np.arange(most_steps + 1)
        pen.curve(flat_chart, steps, flat_factor**steps, PATH)
        pen.curve(steep_chart, steps, steep_factor**steps, PATH)
        caption = (
            f"With α = {number(alpha, 6)}, each step multiplies the steep part by "
            f"{told_apart(steep_factor, beside=-1)} and the flat part by "
            f"{told_apart(flat_factor, beside=1)}."
        )
        if problem.diverges(alpha) or problem.is_at_the_limit(alpha):
            why = f"This α is not under the limit, 2/λ = {told_apart(limit, beside=alpha)}"
            return f"{caption} {why}, so the steep part never shrinks."
        slower = "flat" if flat_factor > -steep_factor else "steep"
        needed = counted(maths.steps_needed(curvatures, alpha), "step")
        return f"{caption} The {slower} part is the slower: it needs {needed} to shrink to 1%."

    controls = {"alpha": alpha_slider(problem, share_of_limit=0.85)}
    presets = {
        "Steep part in one step": {"alpha": 0.5 * limit},
        "Near the limit": {"alpha": 0.96 * limit},
        "Past the limit": {"alpha": 1.04 * limit},
    }
    return Plan(figure, draw, controls, presets, notes=problem.notes)
