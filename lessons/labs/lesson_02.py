"""Lesson 02: the cost as a landscape."""

from dataclasses import replace
from typing import Any

import numpy as np

from downhill_kit.checking import Function
from downhill_kit.drawing import (
    BEST,
    DATA,
    FAINT,
    FIT,
    HALF_THE_FIGURE,
    MUTED,
    listed,
    number,
    pen,
    side_by_side,
    words,
)

from .. import maths
from ..live import Drag, Plan, Points, lab, slider
from ..maths import Array
from .answers import LearnersAnswer, learners_answer
from .panels import (
    CostMap,
    FitPanel,
    Parabola,
    SolidBowl,
    as_controls,
    level_heights,
    point_to,
    set_up_map,
    shade,
)
from .problem import Problem, line_problem

AT_THE_BOTTOM = 0.006  # the distance from the best θ, as a share of the problem's reach
MOVABLE_ROWS = 8
VISIBLE_MOVE = 0.01  # of the bottom, as a share of the reach
VISIBLE_STRETCH = 0.02  # of a contour, as a share of its width
LARGE_MOVE = 0.1  # A bottom that has moved by this share of the reach leaves a ring behind.
BUNCHING = 0.7  # the share of the way to the mean x that "Bunched together" moves each point


def draw_learners_curve(curve: Parabola, your_cost: LearnersAnswer, theta: Array) -> str:
    """Their cost at every slope, over the right one."""
    problem = curve.problem
    cost = your_cost.for_one_frame(shape=())
    costs = np.array([cost(problem.X, problem.y, slope) for slope in curve.slopes])
    here = float(cost(problem.X, problem.y, theta))
    pen.line(curve.ax, curve.slopes[:, 0], costs, FIT, linestyle="--")
    pen.mark(curve.ax, (theta[0], here), FIT, size=11)
    point_to(curve.ax, costs, "your curve")
    return (
        f"Your cost gives J = {number(here, 4)} here, and its curve is dashed. "
        f"{your_cost.feedback(right_is='the shaded curve')}"
    )


@lab(controls=["theta1"])
def parabola(data: Any = None, cost: Function | None = None) -> Plan:
    """A line through the origin with its errors, beside its cost as a point on a parabola."""
    your_cost = learners_answer("cost", cost)
    problem = line_problem(data, intercept=False)
    if your_cost:
        problem = problem.sampled()
    best = problem.best[0]
    figure, (left, right) = side_by_side(HALF_THE_FIGURE)
    fit = FitPanel(left, problem, title="Here, a model is a line")
    curve = Parabola(right, problem, title="Here, it is a point")

    def draw(theta1: float) -> str:
        fit.errors(problem.x[problem.shown], problem.y[problem.shown], [0, theta1])
        fit.line([0, theta1])
        theta = np.array([theta1])
        if your_cost:
            return draw_learners_curve(curve, your_cost, theta)
        J = float(problem.costs(theta))
        pen.stems(
            right, theta1, right.viewLim.y0, J, FIT, linestyle=":", **words.gaps_for_words(right)
        )
        pen.mark(right, (theta1, J), FIT, size=11)
        text = f"J = {number(J, 4)}"
        words.callout(right, (theta1, J), text, FIT, avoid=curve.outline, weight="bold")
        caption = f"The slope θ₁ = {number(theta1, 6)} costs J = {number(J, 4)}."
        if abs(theta1 - best) < AT_THE_BOTTOM * problem.reach:
            return f"{caption} The curve is almost flat here: this is the bottom, or very near it."
        return (
            f"{caption} It is {number(abs(theta1 - best))} from the best slope, and J is "
            f"{number(J - problem.lowest)} above its lowest value."
        )

    controls = {"theta1": curve.slider("slope θ₁", near=0.3 * best)}
    presets = {
        "Too flat": {"theta1": 0.2 * best},
        "The bottom": {"theta1": best},
        "Too steep": {"theta1": 1.8 * best},
    }
    return Plan(figure, draw, controls, presets, notes=problem.notes)


@lab(controls=["turn", "tilt", "height"])
def bowl_3d(data: Any = None) -> Plan:
    """A solid bowl with one level slice marked, above its shadow, beside its contour map."""
    problem = line_problem(data)
    figure, (left, right) = side_by_side()
    rim = float(problem.costs(problem.place(along=2)))
    bowl = SolidBowl(left, problem, rim=rim, title="The cost J over θ₀ and θ₁: drag to turn it")
    near_the_rim = (-0.9, 0.9)
    corners = [bowl.theta_at(along, across) for along in near_the_rim for across in near_the_rim]
    cost_map = CostMap(right, problem, holding=corners)

    def draw(turn: int, tilt: int, height: int) -> str:
        J = problem.lowest + (rim - problem.lowest) * height / 100
        bowl.look(turn, tilt)
        bowl.contour(J, FIT)
        bowl.name_the_parts()
        cost_map.contour(J, FIT)
        return (
            f"The red slice joins every θ that costs J = {number(J, 4)}. Its shadow on the floor "
            "is the red ellipse on the map."
        )

    controls = bowl.sliders(turn=bowl.valley_angle + 15, tilt=45)
    controls["height"] = slider("slice height", range(2, 101, 2), near=50, show="{}%".format)
    presets = {
        "From above": {"turn": 0, "tilt": 90},
        "From the side": {"turn": bowl.valley_angle, "tilt": 0},
        "From the end": {"turn": bowl.valley_angle + 90, "tilt": 0},
    }
    drags = [bowl.drag()]
    notes = bowl.notes + problem.notes
    return Plan(figure, draw, controls, presets, play="turn", drags=drags, notes=notes)


def contour_through(problem: Problem, theta: Array) -> Array:
    """Points around the ellipse on which θ lies."""
    angles = np.linspace(0, 2 * np.pi, 100)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    height = maths.excess_cost(problem.H, problem.best, theta)
    radii = np.sqrt(2 * height / np.linalg.eigvalsh(problem.H))
    return problem.best + (radii * circle) @ np.array(problem.directions)


@lab(controls=["theta0", "theta1"])
def contour_map(data: Any = None) -> Plan:
    """A shaded map of the cost on which θ is a point, beside the line that this θ gives."""
    problem = line_problem(data)
    figure, (left, right) = side_by_side()
    far = 0.5  # of the problem's reach
    margin = 1.15 * far * problem.reach  # a little beyond the presets
    cost_map = CostMap(left, problem, holding=[problem.best - margin, problem.best + margin])
    fit = FitPanel(right, problem, title="The line for that point")
    fit.other_line(problem.best, BEST, linestyle="--")

    def draw(theta0: float, theta1: float) -> str:
        theta = np.array([theta0, theta1])
        J = float(problem.costs(theta))
        pen.mark(left, theta, FIT, size=11)
        ring = contour_through(problem, theta)
        words.callout(left, theta, f"J = {number(J, 4)}", FIT, avoid=ring, gap=13, weight="bold")
        cost_map.contour(J, FIT)
        fit.errors(problem.x[problem.shown], problem.y[problem.shown], theta, opacity=0.35)
        fit.line(theta)
        caption = f"θ = {listed(theta)} costs J = {number(J, 4)}"
        if np.linalg.norm(theta - problem.best) < AT_THE_BOTTOM * problem.reach:
            return f"{caption}. This is the bottom, or very near it."
        return (
            f"{caption}, and so does every other point on the red ellipse. The star costs "
            f"{number(problem.lowest, 4)}, and its line is dashed."
        )

    controls = cost_map.sliders(near=problem.place(along=-0.05, across=-0.1))
    presets = {
        "Along the valley": as_controls(problem.place(along=-far)),
        "As far, but across it": as_controls(problem.place(along=0, across=far)),
        "The bottom": as_controls(problem.best),
    }
    drags = [cost_map.drag("θ")]
    return Plan(figure, draw, controls, presets, drags=drags, notes=problem.notes)


def what_changed(first: Problem, now: Problem) -> str:
    """How the bowl differs from the one that the lab began with, as far as can be seen."""
    moved = np.linalg.norm(now.best - first.best) > VISIBLE_MOVE * first.reach
    # A contour's old width divided by its new one, at its least and its most over all directions.
    width_ratios = np.sqrt(np.abs(np.linalg.eigvals(np.linalg.solve(first.H, now.H))))
    reshaped = np.abs(width_ratios - 1).max() > VISIBLE_STRETCH
    if moved and reshaped:
        return "The bowl has moved, and its shape has changed."
    if moved:
        return "The bowl has moved, but its shape looks the same."
    if reshaped:
        return "The bowl has stayed in its place, but its shape has changed."
    return f"Drag a {first.noun}, and watch the bowl."


@lab(controls=["points"])
def drag_a_house(data: Any = None) -> Plan:
    """A few movable points with their best line, beside a shaded map of their cost."""
    whole = line_problem(data)
    first = whole.rows(whole.spread(MOVABLE_ROWS))
    figure, (left, right) = side_by_side(HALF_THE_FIGURE)
    title = f"{len(first.y)} of the {first.noun}s: drag them"
    fit = FitPanel(left, first, title=title, dots=False)
    fit.other_line(first.best, FAINT, linestyle="--")
    margin = 1.3 * first.reach  # round the best θ, with room for an outlier to move it
    set_up_map(right, holding=[first.best - margin, first.best + margin])
    heights = level_heights(right, first.H, first.best)

    def draw(points: list[list[float]]) -> str:
        x, y = np.array(points).T
        now = replace(first, x=x, y=y)
        fit.errors(x, y, now.best)
        pen.dots(left, x, y, DATA, size=9)
        fit.line(now.best)
        if now.has_one_x:
            shade(right, now.H, now.best, now.lowest, heights=heights)
            return f"Every {now.noun} has the same x, so many lines are equally good."
        move = np.array([first.best, now.best])
        pen.star(right, now.best, zorder=pen.ABOVE_MARKS)
        if np.linalg.norm(now.best - first.best) > LARGE_MOVE * first.reach:
            pen.trail(right, move[:, 0], move[:, 1], BEST, linestyle="--")
            pen.ring(right, first.best)
            words.callout(right, first.best, "before", MUTED, avoid=move)
        words.callout(right, now.best, "best line", BEST, avoid=move, gap=12, weight="bold")
        shade(right, now.H, now.best, now.lowest, heights=heights)
        return (
            f"The bottom is at θ = {listed(now.best)}, where J = {number(now.lowest, 4)}. "
            f"{what_changed(first, now)}"
        )

    points = np.column_stack([first.x, first.y])
    outlier = points.copy()
    outlier[-1, 1] = first.y.min()
    along_the_line = [1, first.best[1]]
    bunched = points - np.outer(BUNCHING * (first.x - first.x.mean()), along_the_line)
    controls = {"points": Points(value=points.tolist())}
    presets = {
        "An outlier": {"points": outlier.tolist()},
        "Bunched together": {"points": bunched.tolist()},
    }
    drags = [Drag(left, ("points",), first.noun)]
    return Plan(figure, draw, controls, presets, drags=drags, notes=whole.notes)
