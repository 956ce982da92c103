"""Lesson 01: a line, its errors, and its cost."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.checking import Function
from downhill_kit.drawing import (
    BEST,
    DATA,
    FAINT,
    FIT,
    INK,
    UNSEEN,
    lead_and_two,
    number,
    pen,
    set_up_board,
    side_by_side,
    to_digits,
    words,
)

from .. import data as shipped
from ..live import Plan, lab, round_slider, slider
from ..maths import Array
from .answers import learners_answer
from .drawable import sample
from .panels import Bars, FitPanel, as_controls
from .problem import Problem, line_problem
from .rmse import rmse_at

SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
SQUARES_ON_THE_FIT = 3  # More would hide one another.
MOST_PACKED = 60
CLOSE_ENOUGH = 0.01  # a share of the lowest cost
PAST_A_LEVEL_LINE = 1.15  # The sliders go this many times as far as a level line needs.
ABOVE_THE_OTHER_DOTS = 2.2  # a zorder
ABOVE_THE_FIT = 4

# For the two small panels.
BOARD = (0.06, 0.05, 0.92, 0.81)  # left, bottom, width and height, as shares of the panel
PACKING_GAP = 1.5  # points
LARGEST_SIDE = 110  # points, which leaves room for the words beside the mean square
LEAST_VIEW = 1.1  # The largest side stands for at least this many deviations of y.
LINE_SPACING = 19  # points


def line_sliders(problem: Problem, *, near: Any) -> dict[str, Any]:
    """θ₀ and θ₁. They reach at least as far as a level line."""
    to_a_level_line = abs(problem.best[1] * problem.x.mean())
    reach = max(problem.reach, PAST_A_LEVEL_LINE * to_a_level_line)
    sliders = []
    for name, best, first in zip(["intercept θ₀", "slope θ₁"], problem.best, near, strict=True):
        sliders.append(
            round_slider(name, low=best - reach, high=best + reach, near=first, also=[1])
        )
    return as_controls(sliders)


def formula(theta: Array) -> str:
    sign = "−" if theta[1] < 0 else "+"
    return f"h(x) = {number(theta[0], 6)} {sign} {number(abs(theta[1]), 6)}x"


def in_full(cost: float) -> str:
    """Four digits, or all those before the point, so that sums with it can be checked by eye."""
    before_the_point = len(f"{cost:.0f}")
    return number(cost, digits=min(max(4, before_the_point), 7))


def typical_rows(problem: Problem, count: int) -> Any:
    """From each of `count` equal bands of x, the row whose error is nearest the mean size."""
    error_sizes = np.abs(problem.X @ problem.best - problem.y)
    from_the_mean = np.abs(error_sizes - error_sizes.mean())
    edges = np.linspace(problem.x.min(), problem.x.max(), count + 1)
    bands = np.digitize(problem.x, edges[1:-1])
    rows = []
    for band in np.unique(bands):
        in_the_band = np.flatnonzero(bands == band)
        rows.append(in_the_band[from_the_mean[in_the_band].argmin()])
    return rows


def squares_on_errors(ax: Axes, x: Array, y: Array, theta: Array) -> Array:
    """Their corners. Each is square on the screen, and on the side that the line does not cross."""
    x_per_point, y_per_point = np.array(ax.viewLim.size) / ax.bbox.size
    errors = theta[0] + theta[1] * x - y
    widths = errors * x_per_point / y_per_point
    if theta[1] < 0:
        widths = -widths
    sides = np.column_stack([widths, errors])
    return np.column_stack([x, y])[:, None] + sides[:, None] * SQUARE


def packed(sides: Array, height: float) -> Array:
    """The corners of squares that stand in columns of a given height, the largest first."""
    corners = np.empty((len(sides), *SQUARE.shape))
    left = 0.0
    right = 0.0
    bottom = 0.0
    for row in np.argsort(-sides):
        if bottom + sides[row] > height:
            left = right
            bottom = 0
        corners[row] = [left, bottom] + sides[row] * SQUARE
        bottom += sides[row] + PACKING_GAP
        right = max(right, left + sides[row] + PACKING_GAP)
    return corners


class AllSquares:
    """The squares side by side, so that their whole area can be seen."""

    def __init__(self, ax: Axes, problem: Problem, *, beside: FitPanel) -> None:
        self.ax = ax
        self.rows = problem.rows(sample(len(problem.y), MOST_PACKED))
        count = len(self.rows.y)
        self.which = f"All {count}" if count == len(problem.y) else f"{count} of the"
        ax.set_position(BOARD)
        set_up_board(ax, title="")
        self.points_per_unit = beside.ax.bbox.height / beside.ax.viewLim.height
        # Usually, the squares of the best level line would cover about half of the panel.
        usual_side = np.sqrt(0.5 * ax.bbox.width * ax.bbox.height / count)
        self.usual_scale = to_digits(usual_side / problem.y.std() / self.points_per_unit, 1)

    def show(self, theta: Array) -> None:
        """If they do not all fit, the scale is halved until they do."""
        sides = self.points_per_unit * np.abs(self.rows.X @ theta - self.rows.y)
        scale = self.usual_scale
        corners = packed(scale * sides, self.ax.bbox.height)
        while (corners > self.ax.bbox.size).any():
            scale /= 2
            corners = packed(scale * sides, self.ax.bbox.height)
        pen.polygons(self.ax, corners, (FIT, 0.2), edge=(FIT, 0.8))
        words.title(self.ax, f"{self.which} squares, at {number(100 * scale)}% scale")


class MeanSquare:
    """The square of the mean area, beside the numbers that it gives."""

    def __init__(self, ax: Axes, problem: Problem) -> None:
        self.ax = ax
        self.problem = problem
        ax.set_position(BOARD)
        set_up_board(ax, title="The mean square")

    def show(self, J: float, *, right_J: float) -> None:
        """A square that is too large for the panel makes the view step back."""
        largest = max(rmse_at(J), rmse_at(right_J), LEAST_VIEW * self.problem.y.std())

        def square(cost: float) -> Array:
            return 1 + LARGEST_SIDE * rmse_at(cost) / largest * SQUARE

        around_it = [0, 1, 2, 3, 0]
        pen.polygons(self.ax, square(J)[None], (FIT, 0.2), edge=FIT)
        if right_J != J:
            pen.line_through(self.ax, square(right_J)[around_it], FAINT, width=3)
        smallest = square(self.problem.lowest)[around_it]
        pen.line_through(self.ax, smallest, BEST, width=1.5, linestyle="--")
        self._write(f"RMSE = side = {number(rmse_at(J))}", INK, line=0)
        self._write(f"MSE = side² = {in_full(2 * J)}", INK, line=1)
        self._write(f"J = MSE/2 = {in_full(J)}", FIT, line=2, weight="bold")
        self._write(f"lowest J = {in_full(self.problem.lowest)}", BEST, line=4)
        self._write("(its MSE is dashed)", BEST, line=4.75)

    def _write(self, text: str, colour: str, *, line: float, **more: Any) -> None:
        height = LARGEST_SIDE - (line + 0.75) * LINE_SPACING
        words.label(self.ax, (LARGEST_SIDE, height), text, colour, dx=12, **more)


def describe_line(problem: Problem, theta: Array) -> str:
    J = float(problem.costs(theta))
    gap = J - problem.lowest
    scores = f"The line {formula(theta)} has an RMSE of {number(rmse_at(J))}, and J = {in_full(J)}."
    if gap <= CLOSE_ENOUGH * problem.lowest:
        return f"{scores} That is within 1% of the lowest possible cost. No line does much better."
    return f"{scores} That is {in_full(gap)} above the lowest possible cost."


@lab(controls=["theta0", "theta1"])
def fit_a_line(data: Any = None, cost: Function | None = None) -> Plan:
    """A line through points, with squares on its errors, beside all the squares and their mean."""
    your_cost = learners_answer("cost", cost)
    problem = line_problem(data)
    if your_cost:
        problem = problem.sampled()
    figure, (left, upper, lower) = lead_and_two()
    squared = typical_rows(problem, SQUARES_ON_THE_FIT)
    fit = FitPanel(left, problem, title=f"The errors, with a square on {len(squared)} of them")
    pen.dots(
        left, problem.x[squared], problem.y[squared], DATA, size=10, zorder=ABOVE_THE_OTHER_DOTS
    )
    all_squares = AllSquares(upper, problem, beside=fit)
    mean_square = MeanSquare(lower, problem)

    def draw(theta0: float, theta1: float) -> str:
        theta = np.array([theta0, theta1])
        fit.errors(problem.x[problem.shown], problem.y[problem.shown], theta, opacity=0.4)
        corners = squares_on_errors(left, problem.x[squared], problem.y[squared], theta)
        pen.layers(left, corners, (FIT, 0.16), edgecolor=FIT, linewidth=1.2, zorder=1)
        fit.line(theta)
        all_squares.show(theta)
        J = float(problem.costs(theta))
        if your_cost:
            yours = J
            try:
                yours = float(your_cost.for_one_frame(shape=())(problem.X, problem.y, theta))
            finally:  # Even if the learner's cost fails, the course's is drawn.
                mean_square.show(yours, right_J=J)
            return (
                f"The line {formula(theta)} has J = {in_full(yours)} by your cost. "
                f"{your_cost.feedback()}"
            )
        mean_square.show(J, right_J=J)
        return describe_line(problem, theta)

    mean = problem.y.mean()
    best_slope = problem.best[1]
    too_steep = 1.9 * best_slope
    too_flat = 0.15 * best_slope
    best_through_the_origin = problem.x @ problem.y / (problem.x @ problem.x)
    controls = line_sliders(problem, near=[0.8 * mean, too_flat])
    presets = {
        "One value for all": as_controls([mean, 0]),
        "Through the origin": as_controls([0, best_through_the_origin]),
        "Too steep": as_controls([mean - too_steep * problem.x.mean(), too_steep]),
    }
    return Plan(figure, draw, controls, presets, notes=problem.notes)


def x_slider(problem: Problem) -> Any:
    """From 0, or the lowest x, to the highest."""
    stops_per_unit = 20
    most_stops = 400
    low = np.floor(stops_per_unit * min(problem.x.min(), 0))
    high = np.ceil(stops_per_unit * max(problem.x.max(), 0))
    stride = np.ceil((high - low) / most_stops)
    return slider("predict at x", np.arange(low, high + stride, stride) / stops_per_unit, near=2)


def mark_prediction(ax: Axes, x: float, prediction: float) -> None:
    """A diamond with dotted lines to both axes, or an arrow if it is off the chart."""
    left, bottom = ax.viewLim.min
    guides = np.array([(x, bottom), (x, prediction), (left, prediction)])
    pen.line_through(ax, guides, INK, width=1.1, linestyle=":")
    height = np.clip(prediction, *ax.get_ylim())
    if height == prediction:
        pen.mark(ax, (x, height), FIT, shape="D", size=11, zorder=ABOVE_THE_FIT, clip_on=False)
    else:
        heading = (0, np.sign(prediction - height))
        pen.arrow_head(ax, (x, height), heading=heading, colour=FIT, clip_on=False)


@lab(controls=["theta0", "theta1", "x"])
def unseen_houses(data: Any = None) -> Plan:
    """A line over a training set and a test set, beside a bar for its RMSE on each."""
    whole = line_problem(data)
    if whole.is_houses:
        training = whole
        test = line_problem(shipped.unseen_houses())
        notes = ["Only a sample of the test set is drawn."]
    else:
        held_out = whole.table.held_out()
        training = whole.rows(~held_out)
        test = whole.rows(held_out)
        notes = whole.notes
    figure, (left, right) = side_by_side()
    fit = FitPanel(left, whole, title="", dots=False)
    pen.crosses(left, test.x[test.shown], test.y[test.shown], opacity=0.6)
    pen.dots(left, training.x[training.shown], training.y[training.shown], DATA, size=6)
    colours = {"training set": DATA, "test set": UNSEEN}
    bars = Bars(right, colours, title="The RMSE", ylabel="RMSE", top=1.4 * whole.y.std())

    def draw(theta0: float, theta1: float, x: float) -> str:
        theta = np.array([theta0, theta1])
        prediction = theta0 + theta1 * x
        fit.line(theta)
        mark_prediction(left, x, prediction)
        diamond = f"◆ predicts {number(prediction)}"
        words.key(left, {"× test set": UNSEEN, "● training set": DATA, diamond: FIT})
        training_rmse = rmse_at(training.costs(theta))
        test_rmse = rmse_at(test.costs(theta))
        bars.show([training_rmse, test_rmse])
        return (
            f"At x = {number(x)} this line predicts {number(prediction)}. Its RMSE is "
            f"{number(training_rmse)} on the training set, and {number(test_rmse)} on the test set."
        )

    controls = line_sliders(whole, near=training.best) | {"x": x_slider(whole)}
    presets = {
        "Best for the training set": as_controls(training.best),
        "Best for the test set": as_controls(test.best),
        "One value for all": as_controls([training.y.mean(), 0]),
    }
    return Plan(figure, draw, controls, presets, notes=notes)
