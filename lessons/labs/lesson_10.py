"""Lesson 10: models that are too simple, and models that are too flexible."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from ipywidgets import Checkbox
from matplotlib.axes import Axes

from downhill_kit.checking import Function, LearnerError
from downhill_kit.drawing import (
    BEST,
    DATA,
    FAINT,
    FIT,
    MUTED,
    Colour,
    MovingAxis,
    number,
    pen,
    set_up_axes,
    side_by_side,
    words,
)

from .. import maths
from ..data import simulated, true_price
from ..live import (
    Drag,
    Plan,
    Points,
    lab,
    seed_slider,
    slider,
)
from ..maths import Array
from .answers import LearnersAnswer, learners_answer
from .curves import NOISE, Errors, RowPool, Rows, errors_of, town_rows
from .panels import CurvePanel, ErrorChart, draw_truth
from .rmse import rms

ALL_SALES = 60
FIRST_SALES = 9
SALES_SEED = 3
# The largest area and price in each view. There are few, so that the axes seldom change.
VIEWS = [(1.0, 380), (2.4, 600), (5.2, 660)]
LARGEST_RESIDUAL = 220
GRID_POINTS = 60
SURE_BEND = 3  # standard errors
VISIBLE_BEND = 4  # $1000s

HIGHEST_DEGREE = 15
FEW_ROWS = 12
THROUGH_EVERY_POINT = FEW_ROWS - 1  # a degree
MOST_ADDED = 12
CLEARLY_MORE = 1.1  # times
INVISIBLE_ERROR = 0.02  # as a share of the target's deviation
DOES_BETTER = "does better on held-out rows."


def smallest_sales(count: int, noise: float) -> Rows:
    sales = town_rows(ALL_SALES, seed=SALES_SEED, noise=noise)
    smallest = np.argsort(sales.x)[:count]
    return Rows(sales.x[smallest], sales.y[smallest])


def best_line(sales: Rows) -> Array:
    return maths.least_squares(maths.with_ones(sales.x), sales.y)


def form_an_arch(x: Array, residuals: Array, noise: float) -> bool:
    """Whether a parabola through the residuals arches by more than chance would make it."""
    X = np.vander(x, 3, increasing=True)
    theta = maths.least_squares(X, residuals)
    by_chance = noise / np.sqrt(len(x))
    bends_down = theta[2] < 0
    stands_out = rms(X @ theta) > max(SURE_BEND * by_chance, VISIBLE_BEND)
    return bool(bends_down and stands_out)


def name_near_its_end(ax: Axes, x: Array, y: Array, name: str, colour: Colour) -> None:
    points = np.column_stack([x, y])
    in_view = points[pen.in_view(ax, x, y)]
    words.callout(ax, in_view[int(0.9 * len(in_view))], name, colour, avoid=points)


@lab(controls=["rows", "noise", "truth"])
def underfitting() -> Plan:
    """A line through simulated sales, beside its residuals. The view widens as the sales grow."""
    names = simulated(1)
    figure, (left, right) = side_by_side()
    set_up_axes(left)
    residual_limits = (-LARGEST_RESIDUAL, LARGEST_RESIDUAL)
    set_up_axes(right, title="The residuals", ylabel="price − prediction", ylim=residual_limits)
    pen.line(right, [0, 1], [0, 0], FIT, width=1.3)

    def draw(rows: int, noise: int, truth: bool) -> str:
        sales = smallest_sales(rows, noise)
        widest, highest = next(view for view in VIEWS if sales.x.max() < view[0])
        x_axis = MovingAxis(left, "x", label=names.features[0], limits=(0, widest))
        y_axis = MovingAxis(left, "y", label=names.target, limits=(0, highest))
        MovingAxis(right, "x", label=names.features[0], limits=(0, widest))
        words.title(left, f"A line through the first {rows} sales")

        grid = np.linspace(0, widest, GRID_POINTS)
        grid_places = x_axis.place(grid)
        if rows > FIRST_SALES:
            first_line = best_line(smallest_sales(FIRST_SALES, noise))
            heights = y_axis.place(maths.with_ones(grid) @ first_line)
            pen.line(left, grid_places, heights, FAINT, width=1.4)
            name_near_its_end(left, grid_places, heights, f"from the first {FIRST_SALES}", MUTED)
        if truth:
            draw_truth(left, grid_places, y_axis.place(true_price(grid)))
            words.note(left, "- - the truth", BEST, corner="bottom right")
        theta = best_line(sales)
        predicted = maths.with_ones(sales.x) @ theta
        places = x_axis.place(sales.x)
        pen.stems(left, places, y_axis.place(sales.y), y_axis.place(predicted), (DATA, 0.4))
        pen.line(left, grid_places, y_axis.place(maths.with_ones(grid) @ theta), FIT, width=2.4)
        pen.dots(left, places, y_axis.place(sales.y), DATA, size=7)

        residuals = sales.y - predicted
        pen.stems(right, places, 0, residuals, (DATA, 0.4))
        pen.dots(right, places, residuals, DATA)
        rmse = number(rms(residuals), 2)
        caption = f"On these {rows} sales, the line has an RMSE of {rmse}. The noise is {noise}."
        if not form_an_arch(sales.x, residuals, noise):
            return f"{caption} So far, the residuals show no pattern."
        words.note(right, "↑ the line is too low")
        words.note(right, "↓ the line is too high", corner="bottom right")
        return f"{caption} The residuals form an arch: the line is too simple, and underfits."

    controls = {
        "rows": slider("sales so far", range(4, ALL_SALES + 1), near=FIRST_SALES),
        "noise": slider("noise", range(0, 61, 2), near=16),
        "truth": Checkbox(description="show the truth"),
    }
    presets = {
        "All the sales": {"rows": ALL_SALES, "truth": True},
        "No noise": {"rows": ALL_SALES, "noise": 0, "truth": True},
    }
    return Plan(figure, draw, controls, presets, play="rows")


class Judgement(NamedTuple):
    heading: str
    sentence: str


def judge_degree(pool: RowPool, errors: Errors, degree: int, held: Rows) -> Judgement:
    """The held-out error can dip twice, so a degree below the best one may still overfit."""

    def clearly_worse(rmse: Any, other: float) -> Any:
        return rmse > max(CLEARLY_MORE * other, other + INVISIBLE_ERROR * pool.deviation)

    def simplest_good(rmses: Array) -> int:
        """The first degree that is not clearly worse than the best."""
        return int(np.argmin(clearly_worse(rmses, rmses.min())))

    rmse = errors.held_out[degree]
    lowest = errors.held_out.min()
    if not clearly_worse(rmse, lowest):
        return Judgement("", "That is about as good as any degree does here.")

    so_far = errors.held_out[: degree + 1]
    if clearly_worse(rmse, so_far.min()) and clearly_worse(rmse, errors.training[degree]):
        return Judgement(
            ": overfitting", f"It overfits: degree {simplest_good(so_far)} {DOES_BETTER}"
        )

    # A degree underfits only if it would fail even with the held-out rows to learn from.
    X = pool.polynomial(held.x, degree)
    at_its_best = maths.rmse(X, held.y, maths.least_squares(X, held.y))
    better_degree = simplest_good(errors.held_out)
    if better_degree > degree and clearly_worse(at_its_best, lowest):
        return Judgement(": underfitting", f"It underfits: degree {better_degree} {DOES_BETTER}")
    return Judgement("", f"Degree {better_degree} {DOES_BETTER}")


def with_added(train: Rows, added: list[list[float]]) -> Rows:
    x, y = np.reshape(added, (-1, 2)).T
    return Rows(np.append(train.x, x), np.append(train.y, y))


@lab(controls=["degree", "rows", "seed", "added", "noise"])
def overfitting(data: Any = None, held_out_error: Function | None = None) -> Plan:
    """A polynomial through a few points, beside its two errors at each degree so far."""
    yours = learners_answer("held_out_error", held_out_error)
    pool = RowPool(data)
    figure, (left, right) = side_by_side()
    panel = CurvePanel(left, pool)
    panel.name_the_marks(pool.held_out_rows())
    chart = ErrorChart(
        right,
        pool,
        title="The errors, up to this degree",
        xlabel="degree",
        xlim=(0, HIGHEST_DEGREE),
    )

    def show_learners(
        yours: LearnersAnswer, train: Rows, held: Rows, errors: Errors, degree: int
    ) -> str:
        degrees = np.arange(degree + 1, dtype=float)
        x, y = np.hstack([train, held])
        try:
            measure = yours.for_one_frame(shape=())
            measured = [
                measure(pool.polynomial(x, each), y, len(train.y)) for each in range(degree + 1)
            ]
        except LearnerError:
            chart.show(degrees, errors, at=degree)
            raise
        their_errors = Errors(errors.training, np.array(measured))
        chart.other_curve(degrees, errors.held_out, width=5)
        chart.show(degrees, their_errors, at=degree)
        return f"Degree {degree} {chart.in_words(their_errors, degree)} {yours.feedback()}"

    def draw(degree: int, rows: int, seed: int, added: list[list[float]], noise: int = 0) -> str:
        train = with_added(pool.training_rows(rows, seed=seed, noise=noise), added)
        held = pool.held_out_rows(noise)
        highest = min(HIGHEST_DEGREE, len(np.unique(train.x)) - 1)
        drawn = min(degree, highest)
        thetas = pool.fit_each_degree(train, highest)
        features = partial(pool.polynomial, degree=highest)
        errors = errors_of(thetas, features, train, held)
        judgement = judge_degree(pool, errors, drawn, held)
        panel.show(features(pool.grid) @ thetas[drawn], train, held)
        words.title(left, f"Degree {drawn}, fitted to {len(train.y)} rows{judgement.heading}")

        so_far = Errors(errors.training[: drawn + 1], errors.held_out[: drawn + 1])
        if yours:
            return show_learners(yours, train, held, so_far, drawn)
        chart.show(np.arange(drawn + 1, dtype=float), so_far, at=drawn, noise=noise)
        caption = f"Degree {drawn} {chart.in_words(errors, drawn)} {judgement.sentence}"
        if degree > highest:
            caption += (
                f" No degree above {highest} is drawn, since none can fit these points closer."
            )
        if not pool.is_simulated and rows == pool.most_rows:
            caption += " These are all the training rows, so the seed changes nothing."
        return caption

    controls = {
        "degree": slider("degree", range(HIGHEST_DEGREE + 1), near=9),
        "rows": slider("training rows", range(4, pool.most_rows + 1), near=FEW_ROWS),
        "seed": seed_slider(),
        "added": Points(),
    }
    if pool.is_simulated:
        controls["noise"] = slider("noise", range(0, 61, 5), near=NOISE)
    closest = "Through every point" if pool.is_simulated else "As close as it can"
    presets = {
        "A line": {"degree": 1},
        "A cubic": {"degree": 3},
        closest: {"degree": THROUGH_EVERY_POINT, "rows": FEW_ROWS},
        "More rows": {"degree": THROUGH_EVERY_POINT, "rows": 100},
    }
    drags = [Drag(left, ("added",), "point", count=(0, MOST_ADDED))]
    return Plan(figure, draw, controls, presets, play="degree", drags=drags, notes=pool.notes)
