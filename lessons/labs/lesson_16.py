"""Lesson 16: why a line will not do for two classes, and the curve and the cost that will."""

import numpy as np
from ipywidgets import Checkbox
from matplotlib.axes import Axes

from downhill_kit.checking import Function
from downhill_kit.drawing import (
    BEST,
    DATA,
    FAINT,
    FIT,
    GROUND,
    INK,
    MUTED,
    counted,
    listed,
    number,
    pen,
    set_up_axes,
    side_by_side,
    words,
)

from .. import maths
from ..data import penguins
from ..live import Plan, lab, slider
from ..maths import Array
from .answers import learners_answer
from .panels import Bars, ClassPanel

WRONG_KEY = "large dots: wrong answers"
NEWTON_STEPS = 12
INVENTED_MASS = 9  # kg
MOST_INVENTED = 60
INVENTED_IN_A_ROW = 10
FIRST_INVENTED = (8.55, 1.07)  # where its dot is. The others follow in rows, so that all are seen.
INVENTED_APART = (0.1, -0.028)

LOSS_CHART_TOP = 6
STEEPNESSES = [*np.arange(0.2, 10, 0.2).round(1), *range(10, 41)]
BOUNDARIES = np.arange(300, 601, 2) / 100  # from 3 to 6 kg


def masses_and_classes() -> tuple[Array, Array]:
    birds = penguins()
    return birds.X[:, 0], birds.y


def best_curve(X: Array, y: Array) -> Array:
    """The θ of least log loss, by Newton's method: steps that are divided by the curvature."""
    theta: Array = np.zeros(X.shape[1])
    for _ in range(NEWTON_STEPS):
        h = maths.sigmoid(X @ theta)
        sigmoid_slopes = h * (1 - h)
        curvature = (X.T * sigmoid_slopes) @ X / len(y)
        theta = theta - np.linalg.solve(curvature, maths.logistic_gradient(X, y, theta))
    return theta


def draw_invented(ax: Axes, count: int) -> None:
    rows, columns = np.divmod(np.arange(count), INVENTED_IN_A_ROW)
    places = FIRST_INVENTED + np.column_stack([columns, rows]) * INVENTED_APART
    pen.dots(ax, places[:, 0], places[:, 1], DATA, size=3.5)
    words.label(ax, (INVENTED_MASS, 0.9), "invented", DATA, dy=-3)


@lab(controls=["giants", "sigmoid"])
def line_or_curve() -> Plan:
    """A line through two classes, which tilts as easy cases are added, beside its wrong answers."""
    mass, y = masses_and_classes()
    figure, (left, right) = side_by_side()
    title = "Heavier than the boundary means yes"
    panel = ClassPanel(left, mass, y, title=title, xlim=(2, 10), ylim=(-0.45, 1.5))
    words.note(left, WRONG_KEY, MUTED, corner="bottom right")
    colours = {"line": FIT, "sigmoid": BEST}
    bars = Bars(right, colours, title=f"Wrong, of {len(y)} real penguins", ylabel="", top=100)

    def draw(giants: int, sigmoid: bool) -> str:
        X = maths.with_ones(np.append(mass, np.full(giants, INVENTED_MASS)))
        classes = np.append(y, np.ones(giants))
        if giants:
            draw_invented(left, giants)

        line = maths.least_squares(X, classes)
        boundary = (0.5 - line[0]) / line[1]
        wrong = panel.wrong(mass > boundary)
        ends = np.array(left.get_xlim())
        pen.line(left, ends, maths.with_ones(ends) @ line, FIT)
        pen.upright(left, boundary, (FIT, 0.5))
        words.label(left, (boundary, -0.2), "the line's boundary", FIT, dx=4)
        panel.mark(wrong)
        caption = (
            f"With {counted(giants, 'invented Gentoo')}, the line crosses 0.5 at "
            f"{number(boundary)} kg, and is wrong about {wrong.sum()} real penguins."
        )
        if not sigmoid:
            bars.show([wrong.sum(), 0], [str(wrong.sum()), "hidden"])
            return caption
        curve = best_curve(X, classes)
        curves_boundary = -curve[0] / curve[1]
        curves_wrong = panel.wrong(mass > curves_boundary)
        panel.curve(curve, BEST, linestyle="--")
        bars.show([wrong.sum(), curves_wrong.sum()])
        return (
            f"{caption} The dashed sigmoid crosses at {number(curves_boundary)} kg, and is wrong "
            f"about {curves_wrong.sum()}."
        )

    controls = {
        "giants": slider("heavy Gentoos", range(MOST_INVENTED + 1), near=30),
        "sigmoid": Checkbox(description="show the sigmoid"),
    }
    presets = {
        "Real penguins only": {"giants": 0},
        "Add easy cases": {"giants": MOST_INVENTED},
        "The same, with a sigmoid": {"giants": MOST_INVENTED, "sigmoid": True},
    }
    return Plan(figure, draw, controls, presets, play="giants")


@lab(controls=["steepness", "boundary"])
def log_loss(logistic_cost: Function | None = None) -> Plan:
    """A sigmoid through two classes, beside each penguin's loss on a curve that has no top."""
    yours = learners_answer("logistic_cost", logistic_cost)
    mass, y = masses_and_classes()
    X = maths.with_ones(mass)
    best = best_curve(X, y)
    lowest = maths.logistic_cost(X, y, best)
    figure, (left, right) = side_by_side()
    panel = ClassPanel(left, mass, y, title="The probability of a Gentoo")
    words.label(left, (1, 1), WRONG_KEY, MUTED, dx=-1, dy=5, transform=left.transAxes)
    set_up_axes(
        right,
        title="Each penguin's loss",
        xlabel="probability given to the true answer",
        ylabel="−log of that probability",
        xlim=(-0.04, 1.04),
        ylim=(-0.15, LOSS_CHART_TOP),
    )
    losses_drawn = np.linspace(0, LOSS_CHART_TOP, 80)
    pen.line(right, np.exp(-losses_drawn), losses_drawn, GROUND, width=1.2)
    pen.upright(right, 0.5, (INK, 0.15))
    words.label(right, (0.5, 4.5), "← wrong", MUTED, dx=-5)
    words.label(right, (0.5, 4.5), "right →", MUTED, dx=5)

    def draw(steepness: float, boundary: float) -> str:
        theta = np.array([-steepness * boundary, steepness])
        scores = X @ theta
        losses = np.logaddexp(0, scores) - y * scores
        wrong = panel.wrong(mass > boundary)
        panel.curve(theta)
        panel.mark(wrong)
        pen.upright(left, boundary, FAINT)
        words.label(left, (boundary, 0.3), "boundary", MUTED, dx=4)
        kinds = np.unique(losses[~wrong].round(2))  # Many penguins share one place.
        pen.dots(right, np.exp(-kinds), kinds, (DATA, 0.8), size=4.5)
        pen.dots(right, np.exp(-losses[wrong]), losses[wrong], INK, size=5.5)
        above = np.count_nonzero(losses > LOSS_CHART_TOP)
        if above:
            more = f"↑ {above} more, up to {number(losses.max())}"
            words.label(right, (0, LOSS_CHART_TOP), more, dx=8, dy=-3)
        J = losses.mean()
        caption = (
            f"θ = {listed(theta)} is wrong about {wrong.sum()} penguins. The mean loss is "
            f"J = {number(J)}, and the lowest possible is {number(lowest)}."
        )
        if not yours:
            return caption
        your_J = yours.for_one_frame(shape=())(X, y, theta)
        return f"{caption} Yours is {number(your_J)}. {yours.feedback(right_is=number(J))}"

    controls = {
        "steepness": slider("steepness θ₁", STEEPNESSES, near=2),
        "boundary": slider("boundary, kg", BOUNDARIES, near=4.46),
    }
    presets = {
        "Unsure": {"steepness": 0.2},
        "The best": {"steepness": best[1], "boundary": -best[0] / best[1]},
        "Almost a step": {"steepness": 40},
        "Sure, and wrong": {"steepness": 10, "boundary": 3.5},
    }
    return Plan(figure, draw, controls, presets)
