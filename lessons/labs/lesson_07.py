"""Lesson 07: the exact answer, what it costs, and when there is more than one."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.checking import Function
from downhill_kit.drawing import (
    BEST,
    DATA,
    FAINT,
    FIT,
    HALF_THE_FIGURE,
    INK,
    PAPER,
    PATH,
    listed,
    number,
    pen,
    set_up_axes,
    set_up_board,
    side_by_side,
    strip_above,
    words,
)

from .. import maths
from ..live import (
    Drag,
    Plan,
    Points,
    lab,
    log_slider,
    seed_slider,
    slider,
    tens,
)
from ..maths import Array
from .answers import learners_answer
from .panels import Bars, FitPanel, level_heights, set_up_map, shade
from .problem import Problem, line_problem

LINE_SPACING = 19  # points
FIRST_POINTS = 5
MOST_POINTS = 30
SHORTEST_NAMED = 0.3  # of the map's width. A shorter line has no room for its name.
NAME_INSET = 0.08  # of the way along an equation's line, from the side of the map
EQUATION_STYLES = {"(1)": "-", "(2)": "--"}
MOST_FEATURES = 100_000
WORK_LIMITS = (10, 1e19)  # multiplications
ABOUT_EQUAL = 1.1  # Counts of work that are closer than this factor are called equal.


def write_line(board: Axes, text: str, colour: str = INK, *, line: int, **more: Any) -> None:
    height = board.bbox.height - (line + 0.5) * LINE_SPACING
    words.label(board, (0, height), text, colour, ha="left", **more)


def write_equations(board: Axes, problem: Problem) -> None:
    rows = zip(EQUATION_STYLES, problem.X.T @ problem.X, problem.X.T @ problem.y, strict=True)
    for line, (name, (a, b), total) in enumerate(rows):
        sign = "−" if b < 0 else "+"
        left_side = f"{number(a, 4)} θ₀ {sign} {number(abs(b), 4)} θ₁"
        write_line(board, f"{name}   {left_side} = {number(total, 4)}", line=line)


def draw_equation(ax: Axes, problem: Problem, row: int, *, name_at: float) -> None:
    """The θs that obey one equation lie on a straight line through the best θ.

    `name_at` is a share of the line's visible length, from its top.
    """
    name, style = list(EQUATION_STYLES.items())[row]
    a, b = problem.H[row]
    if a == b == 0:  # Every θ obeys 0 = 0.
        return
    direction = np.array([b, -a]) / np.hypot(a, b)
    if a < 0:
        direction = -direction  # so that it points down
    middle = ax.viewLim.get_points().mean(axis=0)
    nearest_the_middle = problem.best + (middle - problem.best) @ direction * direction
    distances = ax.viewLim.width * np.linspace(-2, 2, 241)
    points = nearest_the_middle + distances[:, None] * direction
    pen.line_through(ax, points[[0, -1]], INK, width=1.3, linestyle=style)

    visible = points[pen.in_view(ax, *points.T)]
    if len(visible) and math.dist(visible[0], visible[-1]) > SHORTEST_NAMED * ax.viewLim.width:
        box = {"facecolor": PAPER, "edgecolor": FAINT, "pad": 1.5}
        words.label(ax, visible[0] + name_at * (visible[-1] - visible[0]), name, bbox=box)


def describe_errors(problem: Problem) -> str:
    errors = np.round(problem.X @ problem.best - problem.y, 9)
    if not errors.any():
        return "The line passes through every point."
    positive = number(errors[errors > 0].sum(), 4)
    negative = number(errors[errors < 0].sum(), 4)
    return (
        f"The positive errors add up to {positive}, and the negative ones to {negative}. "
        "Equation (1) makes them cancel."
    )


@lab(controls=["points"])
def exact_fit(data: Any = None, normal_equation: Function | None = None) -> Plan:
    """Movable points and their best line, beside two equations that cross on a map of the cost."""
    yours = learners_answer("normal_equation", normal_equation)
    all_rows = line_problem(data)
    first = all_rows.rows(all_rows.spread(FIRST_POINTS))
    figure, (left, right) = side_by_side(HALF_THE_FIGURE)
    fit = FitPanel(left, all_rows, title="Drag a point, or click to add one", dots=False)
    board = strip_above(right, height=3 * LINE_SPACING, gap=8)
    set_up_board(board, title="Two equations, and where they cross")
    margin = 0.9 * first.reach
    set_up_map(right, holding=[first.best - margin, first.best + margin], title="")
    heights = level_heights(right, first.H, first.best)

    def draw(points: list[list[float]]) -> str:
        x, y = np.array(points).T
        problem = replace(first, x=x, y=y)
        pen.dots(left, x, y, DATA, size=9)
        write_equations(board, problem)
        if not problem.has_one_x:
            pen.star(right, problem.best)
        # The lines may be close together, so their names go to opposite ends.
        draw_equation(right, problem, row=0, name_at=NAME_INSET)
        draw_equation(right, problem, row=1, name_at=1 - NAME_INSET)
        shade(right, problem.H, problem.best, problem.lowest, heights=heights)
        if problem.has_one_x:
            write_line(board, "There are many solutions.", FIT, line=2, weight="bold")
            steep = all_rows.y.std() / all_rows.x.std()
            for slope in (-steep, 0, steep):
                fit.other_line([y.mean() - slope * x[0], slope], FIT, width=2)
            return (
                "The points all have one x, so equation (2) adds nothing to equation (1). Every "
                "line through their mean is a best line."
            )
        theta = problem.best
        if yours:
            fit.other_line(problem.best, FAINT, width=4)
            theta = yours.for_one_frame(shape=(2,))(problem.X, y)
            pen.mark(right, theta, FIT, zorder=pen.ABOVE_MARKS)
        fit.errors(x, y, theta)
        fit.line(theta)
        solution = f"θ₀ = {number(theta[0], 4)} and θ₁ = {number(theta[1], 4)}"
        opening = "Yours:" if yours else "So"
        write_line(board, f"{opening} {solution}", FIT, line=2, weight="bold")
        if yours:
            return yours.feedback()
        caption = f"Solved with no steps and no α. {describe_errors(problem)}"
        if not right.viewLim.contains(*problem.best):
            caption += " The two equations cross off this map."
        return caption

    points = np.column_stack([first.x, first.y]).tolist()
    controls = {"points": Points(value=points)}
    presets = {
        "Two points": {"points": [points[0], points[-1]]},
        "One point": {"points": [points[len(points) // 2]]},
    }
    drags = [Drag(left, ("points",), "point", count=(1, MOST_POINTS))]
    return Plan(figure, draw, controls, presets, drags=drags, notes=all_rows.notes)


def work_of_solving(m: float, n: Any) -> Any:
    return m * n**2 + n**3 / 3


def work_of_descent(m: float, n: Any, steps: float) -> Any:
    return 2 * steps * m * n


@lab(controls=["n", "m", "steps"])
def work() -> Plan:
    """Two rising lines, work against features, that cross, beside a bar for each method."""
    figure, (left, right) = side_by_side()
    set_up_axes(
        left,
        title="The work, as the features grow",
        xlabel="features, n (log scale)",
        ylabel="multiplications (log scale)",
        xlim=(1, MOST_FEATURES),
        ylim=WORK_LIMITS,
        log="xy",
    )
    colours = {"solving": BEST, "descent": PATH}
    top = 1.12  # times the larger bar, which leaves room for its count
    bars = Bars(right, colours, title="The work at this n", ylabel="multiplications", top=top)
    right.set_yticks([])  # The larger bar always fills the panel, and each carries its count.
    sizes = np.geomspace(1, MOST_FEATURES, 41)

    def draw(n: int, m: float, steps: float) -> str:
        solving = work_of_solving(m, float(n))
        descent = work_of_descent(m, float(n), steps)
        solving_curve = np.column_stack([sizes, work_of_solving(m, sizes)])
        descent_curve = np.column_stack([sizes, work_of_descent(m, sizes, steps)])
        pen.line_through(left, solving_curve, BEST, linestyle="--")
        pen.line_through(left, descent_curve, PATH)
        words.label(left, (2, work_of_solving(m, 2)), "solving", BEST, dx=6, dy=-3, weight="bold")
        words.label(
            left, (6, work_of_descent(m, 6, steps)), "descent", PATH, dx=-2, dy=5, weight="bold"
        )

        crossing = np.roots([1 / 3, m, -2 * steps * m]).max()  # the n at which the two are equal
        if crossing < MOST_FEATURES:
            beyond = np.array([crossing, MOST_FEATURES])
            pen.band(left, beyond, *WORK_LIMITS, fill=(PATH, 0.08), zorder=0)
            words.note(left, "shaded: descent is less work", PATH, corner="bottom right")
        pen.stems(left, n, *WORK_LIMITS, colour=FAINT, **words.gaps_for_words(left))
        pen.mark(left, (n, solving), BEST, shape="s", clip_on=False)
        pen.mark(left, (n, descent), PATH, clip_on=False)

        larger = max(solving, descent)
        counts = [number(solving, 2), number(descent, 2)]
        bars.show([solving / larger, descent / larger], counts)
        caption = (
            f"With {number(m)} rows and n = {number(n)}, the normal equation takes about "
            f"{counts[0]} multiplications, and {number(steps)} steps of descent take {counts[1]}."
        )
        factor = larger / min(solving, descent)
        if factor < ABOUT_EQUAL:
            caption += " They are about equal."
        else:
            winner = "The normal equation" if solving < descent else "Descent"
            caption += f" {winner} wins, by a factor of {number(factor, 2)}."
        if n >= m:
            caption += " But with more parameters than rows, there is no single best θ."
        return caption

    counts = [int(count) for count in tens(0, 5, each=[1, 2, 3, 5, 7, 10])]
    controls = {
        "n": slider("features, n", counts, near=10, show=number),
        "m": log_slider("rows, m", low=100, high=1e8, near=1e5, stops=25),
        "steps": log_slider("descent's steps", low=10, high=1e5, near=1000, stops=17),
    }
    presets = {"Many rows": {"m": 1e8}, "Many features": {"m": 1e6, "n": 20_000}}
    return Plan(figure, draw, controls, presets)


def with_a_copy(x: Array, *, error: float, seed: int) -> Array:
    """X, whose second feature is the first plus random errors of a given size."""
    noise = np.random.RandomState(seed).standard_normal(len(x))
    copy = x + error * (noise - noise.mean())
    return maths.with_ones(np.column_stack([x, copy]))


@lab(controls=["shift", "difference", "seed"])
def collinear(data: Any = None) -> Plan:
    """A point on a map of a level valley, beside predictions that do not move when it does."""
    problem = line_problem(data).sampled().in_z_scores()
    intercept, slope = problem.best
    least_slope = 0.3 * problem.y.std()  # so that a feature with no effect still has a map
    reach = 3 * max(abs(slope), least_slope)
    halves = np.full(2, slope / 2)
    along_the_valley = reach * np.array([1, -1])
    valley_floor = np.array([halves - along_the_valley, halves + along_the_valley])
    figure, (left, right) = side_by_side(400)
    names = ("θ₁, for the feature", "θ₂, for its copy")
    set_up_map(left, holding=valley_floor, names=names)
    FitPanel(right, problem, title="The predictions (small dots)")
    heights = level_heights(left, maths.hessian(np.column_stack([problem.x, problem.x])), halves)

    def draw(shift: int, difference: float, seed: int) -> str:
        X = with_a_copy(problem.x, error=difference, seed=seed)
        best = maths.least_squares(X, problem.y)
        pair = halves + shift / 100 * along_the_valley
        theta = np.append(intercept, pair)
        J = problem.without_round_off(maths.cost(X, problem.y, theta))
        lowest = float(problem.without_round_off(maths.cost(X, problem.y, best)))
        pen.dots(right, problem.x, X @ theta, FIT, size=3.5)
        caption = f"At θ₁ = {number(pair[0])} and θ₂ = {number(pair[1])}, J = {number(J, 4)}."
        if difference == 0:
            draw_the_level_floor(left, halves, along=along_the_valley)
            caption += " The copy is exact, so only θ₁ + θ₂ matters."
        else:
            point_to_the_best(left, best[1:], middle=halves)
            caption += f" The one best pair is {listed(best[1:])}, where J = {number(lowest, 4)}."
        shade(left, maths.hessian(X[:, 1:]), best[1:], lowest, heights=heights)
        # This comes last, so that the other words stay still while it moves.
        pen.mark(left, pair, FIT, size=11, zorder=pen.ABOVE_MARKS)
        words.callout(left, pair, f"J = {number(J, 4)}", FIT, avoid=valley_floor, weight="bold")
        return caption

    controls = {
        "shift": slider("θ₁ up, θ₂ down", range(-90, 91, 2), near=40),
        "difference": slider("error in the copy", np.arange(101) / 100, near=0),
        "seed": seed_slider(),
    }
    presets = {
        "An exact copy": {"shift": -20},
        "Nearly a copy": {"difference": 0.06},
        "A different feature": {"difference": 1},
    }
    return Plan(figure, draw, controls, presets, play="shift", notes=problem.notes)


def draw_the_level_floor(ax: Axes, middle: Array, *, along: Array) -> None:
    """`along` goes from the middle of the map to a corner."""
    past_the_corners = np.array([middle - 3 * along, middle + 3 * along])
    pen.line_through(ax, past_the_corners, BEST, linestyle="--")
    upper_left = middle - 0.6 * along
    text = "J is the same all along"
    words.callout(ax, upper_left, text, BEST, avoid=past_the_corners, gap=13, weight="bold")


def point_to_the_best(ax: Axes, best: Array, *, middle: Array) -> None:
    """A star, or an arrow toward one that is off the map."""
    if ax.viewLim.contains(*best):
        pen.star(ax, best)
        words.callout(ax, best, "best pair", BEST, gap=12, weight="bold")
    else:
        pen.trail(ax, [middle[0], best[0]], [middle[1], best[1]], BEST, width=0)
        words.note(ax, "the best pair is off this map", BEST, corner="bottom left")
