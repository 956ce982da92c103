"""Lesson 03: what the gradient is, on the map and among the houses."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.drawing import (
    DATA,
    FAINT,
    FIT,
    GROUND,
    INK,
    INTERCEPT,
    MUTED,
    PATH,
    RIVAL,
    SLOPE,
    lead_and_two,
    listed,
    number,
    pen,
    set_up_axes,
    to_digits,
    words,
)
from downhill_kit.drawing.lettering import text_width

from .. import maths
from ..live import Drag, Plan, Points, lab, round_slider, slider
from ..maths import Array
from .lesson_03 import gentle_alpha
from .panels import CostMap, FitPanel, as_controls
from .problem import Problem, line_problem

NAMES = ["θ₀", "θ₁"]
COLOURS = [INTERCEPT, SLOPE]

MAP_REACH = 0.43  # from the middle of the map to its top, as a share of the problem's reach
LEVEL_GROUND = 0.01  # a gradient under this share of the first one is too short to draw
SAME_DIRECTION = 0.9997  # the cosine of 1.4°. The slider moves by 2°.
ALONG_THE_CONTOUR = 0.02  # the cosine of 88.9°
TANGENT_REACH = 0.2  # to each side of its point, as a share of the panel's width
SHORTEST_NAMED_ARROW = 16  # points
RINGS_KEPT_CLEAR = [0.3, 0.6, 0.9, 1.2, 1.5]  # of levels' labels, in lengths of the first arrow
CIRCLE = np.column_stack([f(np.linspace(0, 2 * np.pi, 61)) for f in (np.cos, np.sin)])

LETTERS = "ABCDEF"
BAR_WIDTH = 20  # points
ROOM_FOR_A_NUMBER = 35  # points
LEVER_HEIGHT = 0.095  # as a share of the panel's height


class Cut:
    """The cost as one parameter moves and the other stays still."""

    def __init__(
        self, ax: Axes, problem: Problem, j: int, *, middle: Array, width: float, top: float
    ) -> None:
        self.ax = ax
        self.problem = problem
        self.j = j
        self.values = middle[j] + width * np.linspace(-0.5, 0.5, 41)
        self.to_each_side = TANGENT_REACH * width * np.array([-1, 1])
        xlim = (self.values[0], self.values[-1])
        set_up_axes(ax, xlabel=NAMES[j], ylabel="cost J", xlim=xlim, ylim=(0, top))

    def show(self, theta: Array, slope: float) -> None:
        ax = self.ax
        j = self.j
        thetas = np.tile(theta, (len(self.values), 1))
        thetas[:, j] = self.values
        costs = self.problem.costs(thetas)
        J = float(self.problem.costs(theta))
        pen.band(ax, self.values, 0, costs, (GROUND, 0.16))
        pen.line(ax, self.values, costs, COLOURS[j])
        tangent = J + slope * self.to_each_side
        pen.line(ax, theta[j] + self.to_each_side, tangent, INK, width=1.3, linestyle="--")
        pen.ring(ax, (theta[j], J), size=8)
        if ax.viewLim.y1 < J:
            words.note(ax, "↑ the point is above this chart", MUTED, bbox=words.ON_PAPER)
        words.key(ax, {f"Only {NAMES[j]} moves: the slope is {number(slope)}": COLOURS[j]})


def compare_with_gradient(gradient: Array, heading: Array) -> str:
    """How J changes along a direction of length 1, beside how it changes along the gradient."""
    steepest = np.linalg.norm(gradient)
    slope = gradient @ heading
    cosine = slope / steepest
    if cosine > SAME_DIRECTION:
        return f"Your direction is the gradient's. J climbs by {number(slope)} per unit: the most."
    if cosine < -SAME_DIRECTION:
        return f"Your direction is opposite to it. J falls by {number(-slope)} per unit: the most."
    if abs(cosine) < ALONG_THE_CONTOUR:
        return "Your direction is at 90° to it, along the contour. J hardly changes."
    change = "climbs" if slope > 0 else "falls"
    return (
        f"In your direction, J {change} by {number(abs(slope))} per unit. Along the gradient, it "
        f"climbs by {number(steepest)}."
    )


@lab(controls=["theta0", "theta1", "direction"])
def two_slopes(data: Any = None) -> Plan:
    """Two slopes that make one arrow on a map of the cost, beside the two cuts that give them."""
    problem = line_problem(data)
    figure, (left, upper, lower) = lead_and_two()
    first = problem.place(along=0.35, across=0.3)
    first_gradient = problem.slope(first)
    arrow_scale = 0.5 * problem.alpha_limit  # So the arrow downhill ends on the valley's floor.
    middle = problem.place(along=0.3, across=0.2)
    margin = MAP_REACH * problem.reach
    under_the_arrows = first + arrow_scale * np.linalg.norm(first_gradient) * CIRCLE
    cost_map = CostMap(
        left,
        problem,
        holding=[middle - margin, middle + margin],
        title="Two slopes make one arrow: drag the point",
        avoid=[(1 - share) * first + share * under_the_arrows for share in RINGS_KEPT_CLEAR],
    )
    top = float(problem.costs(problem.place(along=0.3, across=0.62)))
    width = left.viewLim.width  # Both cuts have it, so that their slopes can be compared by eye.
    cuts = [
        Cut(ax, problem, j, middle=middle, width=width, top=top)
        for j, ax in enumerate([upper, lower])
    ]
    points_per_unit = left.bbox.width / width

    def name_arrow(theta: Array, arrow: Array, text: str, colour: str) -> None:
        if points_per_unit * np.linalg.norm(arrow) > SHORTEST_NAMED_ARROW:
            words.beyond(left, theta, theta + arrow, text, colour, weight="bold")

    def draw(theta0: float, theta1: float, direction: int) -> str:
        theta = np.array([theta0, theta1])
        gradient = problem.slope(theta)
        for cut, slope in zip(cuts, gradient, strict=True):
            cut.show(theta, slope)
        pen.ring(left, theta, zorder=pen.ABOVE_MARKS)
        steepest = np.linalg.norm(gradient)
        caption = f"The two slopes make the gradient, ∇J = {listed(gradient)}."

        arrow = arrow_scale * gradient
        parts = np.diag(arrow)  # one along each axis
        heading = np.array([np.cos(np.radians(direction)), np.sin(np.radians(direction))])
        yours = abs(arrow @ heading) * heading
        radius = arrow_scale * steepest
        name_arrow(theta, arrow, "∇J: steepest up", INK)
        for part, slope, colour in zip(parts, gradient, COLOURS, strict=True):
            name_arrow(theta, part, number(slope), colour)
        name_arrow(theta, -arrow, "−∇J: steepest down", PATH)
        name_arrow(theta, radius * heading, "your direction", RIVAL)

        gaps = words.gaps_for_words(left)
        dotted: dict[str, Any] = {"width": 1.1, "linestyle": ":"} | gaps
        pen.line(left, left.get_xlim(), [theta1, theta1], INTERCEPT, **dotted)
        pen.line(left, [theta0, theta0], left.get_ylim(), SLOPE, **dotted)
        if steepest <= LEVEL_GROUND * np.linalg.norm(first_gradient):
            return f"{caption} Both are small: J is almost level in every direction."
        pen.line_through(left, theta + radius * CIRCLE, FAINT, width=1, **gaps)
        corner = theta + np.array([parts[0], arrow, parts[1]])
        pen.line_through(left, corner, MUTED, width=0.8, linestyle="--", **gaps)
        pen.line_through(left, np.array([theta, theta + radius * heading]), RIVAL, width=1)
        for part, colour in zip(parts, COLOURS, strict=True):
            pen.arrow(left, theta, theta + part, colour)
        pen.arrow(left, theta, theta + yours, RIVAL, width=3.6)
        pen.arrow(left, theta, theta - arrow, PATH, width=2.6)
        pen.arrow(left, theta, theta + arrow, INK, width=2.6)
        return f"{caption} {compare_with_gradient(gradient, heading)}"

    controls = cost_map.sliders(near=first)
    controls["direction"] = slider("your direction", range(0, 360, 2), near=120, show="{}°".format)
    uphill = np.degrees(np.arctan2(first_gradient[1], first_gradient[0]))
    presets = {
        "Straight uphill": {"direction": uphill % 360},
        "Along the contour": {"direction": (uphill + 90) % 360},
        "The other side": as_controls(problem.place(along=0.25, across=-0.12)),
        "The bottom": as_controls(problem.best),
    }
    drags = [cost_map.drag("θ")]
    return Plan(figure, draw, controls, presets, play="direction", drags=drags, notes=problem.notes)


class PartsChart:
    """A bar for each row's part of one slope, and a darker one for their mean."""

    def __init__(self, ax: Axes, j: int, *, letters: str, title: str, top: float) -> None:
        self.ax = ax
        self.colour = COLOURS[j]
        self.top = top
        self.mean_place = len(letters) + 0.3
        set_up_axes(ax, ylim=(-top, top))
        words.key(ax, {title: self.colour})
        ax.set_xlim(-0.6, self.mean_place + 0.7)
        ax.set_xticks([*range(len(letters)), self.mean_place], [*letters, "mean"])
        pen.line(ax, ax.get_xlim(), [0, 0], FAINT, width=1)

    def show(self, parts: Array) -> None:
        ax = self.ax
        pen.stems(ax, np.arange(len(parts)), 0, parts, (self.colour, 0.5), width=BAR_WIDTH)
        pen.stems(ax, self.mean_place, 0, parts.mean(), self.colour, width=BAR_WIDTH)
        for place, part in enumerate(parts):
            self._write(place, part, MUTED)
        self._write(self.mean_place, parts.mean(), self.colour, weight="bold")

    def _write(self, place: float, value: float, colour: Any, **more: Any) -> None:
        """On the other side of zero from the bar, where there is always room."""
        shown = to_resolution(value, self.top)
        text = number(shown)
        if text_width(text) < ROOM_FOR_A_NUMBER:
            words.label(self.ax, (place, 0), text, colour, dy=4 if shown <= 0 else -4, **more)


def to_resolution(values: Any, top: float) -> Any:
    """Rounded to the digits that matter on a chart that goes up to `top`: whole ones, for 700."""
    return np.round(values, 2 - int(np.floor(np.log10(top))))


def evenly_spread(problem: Problem, count: int) -> Problem:
    """The rows nearest to evenly spaced values of x, from left to right."""
    aims = np.linspace(problem.x.min(), problem.x.max(), count)
    nearest = np.unique(np.abs(problem.x - aims[:, None]).argmin(axis=1))
    return problem.rows(nearest[np.argsort(problem.x[nearest])])


@lab(controls=["points", "theta0", "theta1"])
def each_house(data: Any = None) -> Plan:
    """A line, its errors and its next step, beside each house's part in the two slopes."""
    whole = line_problem(data)
    few = evenly_spread(whole, len(LETTERS))
    letters = LETTERS[: len(few.y)]
    alpha = gentle_alpha(whole)
    spread = float(few.y.std()) or 1.0
    first = np.array([to_digits(value, 2) for value in few.best + spread * np.array([0.55, -0.3])])
    one_error = to_digits(0.8 * spread, 1)

    figure, (left, upper, lower) = lead_and_two(370)
    title = f"Each error moves the line: drag a {few.noun}"
    fit = FitPanel(left, few, title=title, dots=False, headroom=0.16)
    top = 1.1 * max(one_error * np.abs(few.X).max(), np.abs((few.X @ first - few.y) * few.x).max())
    feature = "area" if few.is_houses else "x"
    titles = ["Parts of ∂J/∂θ₀: error × 1", f"Parts of ∂J/∂θ₁: error × {feature}"]
    charts = [
        PartsChart(ax, j, letters=letters, title=titles[j], top=top)
        for j, ax in enumerate([upper, lower])
    ]
    grid = np.linspace(*left.get_xlim(), 5)
    lever_y = left.viewLim.y0 + LEVER_HEIGHT * left.viewLim.height

    def draw(points: list[list[float]], theta0: float, theta1: float) -> str:
        if not 1 <= len(points) <= len(letters):
            raise ValueError(f"This lab has room for 1 to {len(letters)} points.")
        x, y = np.array(points).T
        X = maths.with_ones(x)
        theta = np.array([theta0, theta1])
        errors = X @ theta - y
        parts = errors[:, None] * X  # a row for each house, and a column for each parameter
        gradient = parts.mean(axis=0)
        after = theta - alpha * gradient

        for chart, column in zip(charts, parts.T, strict=True):
            chart.show(column)
        fit.other_line(theta, FIT, width=2.4)
        fit.other_line(after, PATH, width=1.6, linestyle="--")
        words.note(left, "— the line now", FIT, weight="bold")
        words.note(left, "- - after one step", PATH, row=1, weight="bold")
        largest = np.argmax(np.abs(parts[:, 1]))
        if to_resolution(parts[largest, 1], top):
            pen.arrow(left, (0, lever_y), (x[largest], lever_y), SLOPE, width=1.4)
            counts = f"For θ₁, {letters[largest]}'s error is multiplied by {number(x[largest], 2)}"
            words.note(left, counts, SLOPE, corner="bottom left", weight="bold")
        pen.dots(left, x, y, DATA, size=9, zorder=pen.ABOVE_MARKS + 1)
        line = np.column_stack([grid, theta0 + theta1 * grid])
        for letter, point, error in zip(letters, np.array(points), errors, strict=False):
            on_the_line = point + np.array([0, error])
            pen.arrow(left, on_the_line, point, MUTED, width=1.4, short_by=6)
            lines = np.vstack([point, on_the_line, line])
            words.callout(left, point, letter, DATA, avoid=lines, gap=13, weight="bold")

        means = to_resolution(gradient, top)
        caption = f"The two means make the gradient, ∇J = {listed(means)}."
        if not means.any():
            return f"{caption} The parts cancel, so a step leaves the line where it is."
        return (
            f"{caption} A step with α = {number(alpha)} subtracts α∇J, which changes θ by "
            f"{listed(-alpha * means)}."
        )

    def only_one_above_the_line(row: int) -> dict[str, Any]:
        y = few.X @ first
        y[row] += one_error
        return {"points": np.column_stack([few.x, y]).tolist()}

    controls = {"points": Points(value=np.column_stack([few.x, few.y]).tolist())}
    for key, name, value, best in zip(["theta0", "theta1"], NAMES, first, few.best, strict=True):
        low, high = value - 1.5 * spread, value + 1.5 * spread
        stops = [value, to_digits(best, 4)]
        controls[key] = round_slider(name, low=low, high=high, near=value, also=stops)
    presets = {
        f"One error, at {letters[0]}": only_one_above_the_line(0),
        f"The same error, at {letters[-1]}": only_one_above_the_line(-1),
        "The best line": as_controls(few.best),
    }
    drags = [Drag(left, ("points",), few.noun)]
    return Plan(figure, draw, controls, presets, drags=drags, notes=whole.notes)
