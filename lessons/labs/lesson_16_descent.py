"""Lesson 16: descent on log loss, where there is a bottom to reach, and where there is none."""

from functools import cache, partial
from typing import Any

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
    PAPER,
    PATH,
    counted,
    lead_and_two,
    listed,
    number,
    pen,
    set_up_axes,
    words,
)

from .. import maths
from ..data import penguins
from ..live import Drag, Plan, lab, log_slider, slider, tens
from ..maths import Array
from .answers import learners_answer
from .lesson_16 import best_curve, masses_and_classes
from .panels import ClassPanel, CostChart, as_controls, draw_path, set_up_map
from .panels.height_map import shade_heights
from .runs import learners_run

MOST_STEPS = 100
MAP_CORNERS = [(-7, -1.5), (4, 9.5)]
FIRST_INTERCEPTS = np.arange(-80, 51) / 10  # from -8 to 5
FIRST_SLOPES = np.arange(-10, 96) / 10  # from -1 to 9.5
MAP_POINTS = 60  # along each side
HIGHEST_SHADED = 1.6
NEAR_THE_LOWEST = 0.01  # a share of the lowest J
ROUND_OFF = 1e-12
MOST_BOLD_RISES = 6  # A run that jumps about more often is drawn thin, or it would be a blot.
USUAL_PATH = 1.6
THIN_PATH = 0.5

LONG_RUN = 5000
LONG_RUN_ALPHA = 4
DECAY = 0.001
SURE = 0.9  # the probability at one edge of the unsure band


def mean_losses(X: Array, y: Array, thetas: Array) -> Array:
    """`maths.logistic_cost`, for each of several θs at once."""
    scores = thetas @ X.T
    return np.mean(np.logaddexp(0, scores) - y * scores, axis=-1)


def draw_map(ax: Axes, Z: Array, y: Array, best: Array) -> None:
    set_up_map(ax, holding=MAP_CORNERS, names=("θ₀, for z-scores", "θ₁, for z-scores"))
    across = np.linspace(*ax.get_xlim(), MAP_POINTS)
    up = np.linspace(*ax.get_ylim(), MAP_POINTS)
    thetas = np.stack(np.meshgrid(across, up), axis=2)  # one at each place on the map
    heights = mean_losses(Z, y, thetas)
    pen.star(ax, best)
    words.label(ax, best, "best curve", BEST, dx=-12, weight="bold")
    shade_heights(ax, across, up, heights, top=HIGHEST_SHADED, name="J")


def count_rises(costs: Array) -> int:
    return int(np.count_nonzero(np.diff(costs) > ROUND_OFF))


def how_it_went(costs: Array, lowest: float) -> str:
    rises = count_rises(costs)
    said = f"J rose at {counted(rises, 'step')}, and is " if rises else "J is "
    if costs[-1] <= (1 + NEAR_THE_LOWEST) * lowest:
        return f"{said}{number(costs[-1])}: within 1% of the lowest possible."
    return f"{said}{number(costs[-1])}. The lowest possible is {number(lowest)}."


@lab(controls=["alpha", "steps", "theta0", "theta1", "scaled"])
def logistic_descent(logistic_gradient: Function | None = None) -> Plan:
    """A path down a shaded map of log loss, beside the sigmoid that it moves and the cost."""
    yours = learners_answer("logistic_gradient", logistic_gradient)
    mass, y = masses_and_classes()
    X = maths.with_ones(mass)
    Z = maths.with_ones(maths.standardize(mass, mass))
    # A row of θ for z-scores, times this, is the θ for kilograms that gives the same curve.
    to_kilograms = np.array([[1, 0], [-mass.mean() / mass.std(), 1 / mass.std()]])
    to_z_scores = np.linalg.inv(to_kilograms)
    best = best_curve(Z, y)
    lowest = maths.logistic_cost(Z, y, best)
    figure, (left, upper, lower) = lead_and_two()
    draw_map(left, Z, y, best)
    panel = ClassPanel(upper, mass, y, title="")
    panel.curve(best @ to_kilograms, BEST, width=1.3, linestyle="--")
    chart = CostChart(lower, lowest=lowest, usual=1, steps=MOST_STEPS)

    def show(thetas: Array, costs: Array) -> None:
        is_tangled = count_rises(costs) > MOST_BOLD_RISES
        draw_path(left, thetas, width=THIN_PATH if is_tangled else USUAL_PATH)
        panel.curve(thetas[-1] @ to_kilograms)
        words.title(upper, f"The curve at step {len(thetas) - 1}")
        chart.curve(costs)

    def draw(alpha: float, steps: int, theta0: float, theta1: float, scaled: bool) -> str:
        features = Z if scaled else X
        onto_the_map = np.eye(2) if scaled else to_z_scores
        start = np.array([theta0, theta1]) @ np.linalg.inv(onto_the_map)
        update = maths.plain(partial(maths.logistic_gradient, features, y), alpha)
        whole_run = maths.descend(update, start, MOST_STEPS).thetas
        all_costs = mean_losses(features, y, whole_run)
        chart.hold(all_costs)
        run = whole_run[: steps + 1]
        costs = all_costs[: steps + 1]
        said = ""
        if yours:
            try:
                slope = partial(yours.for_one_frame(shape=(2,)), features, y)
                your_run, said = learners_run(yours, maths.plain(slope, alpha), run)
            except LearnerError:
                show(run @ onto_the_map, costs)
                raise
            # In a wild run, round-off alone can part two right paths. So compare each step alone.
            right_steps = np.array([update(theta) for theta in your_run[:-1]]).reshape(-1, 2)
            if not np.allclose(your_run[1:], right_steps):
                right_path = run @ onto_the_map
                pen.trail(left, right_path[:, 0], right_path[:, 1], FAINT, zorder=1.5)
            run = your_run
            costs = mean_losses(features, y, run)
        show(run @ onto_the_map, costs)
        units = "z-scores" if scaled else "kilograms (the map converts it)"
        return (
            f"After {counted(len(run) - 1, 'step')}, θ = {listed(run[-1])} for {units}. "
            f"{how_it_went(costs, lowest)} {said}"
        ).strip()

    controls = {
        "alpha": log_slider("learning rate α", low=0.1, high=60, near=4),
        "steps": slider("steps taken", range(MOST_STEPS + 1), near=MOST_STEPS),
        "theta0": slider("start θ₀", FIRST_INTERCEPTS, near=3, open_ended=True),
        "theta1": slider("start θ₁", FIRST_SLOPES, near=0, open_ended=True),
        "scaled": Checkbox(value=True, description="standardise the mass"),
    }
    presets = {
        "From zeros": as_controls([0, 0]),
        "From far away": as_controls([-7, 0]),
        "Crawl": {"alpha": 0.3},
        "Too large": {"alpha": 45, "steps": MOST_STEPS} | as_controls([-3, 4]),
        "Not scaled": {"scaled": False, "steps": 20},
        "Not scaled, small α": {"scaled": False, "alpha": 0.3},
    }
    drags = [Drag(left, ("theta0", "theta1"), "start")]
    return Plan(figure, draw, controls, presets, play="steps", drags=drags)


@cache
def long_run(decay: float) -> Array:
    """Every θ of a run from zeros, on the z-scores of both features."""
    birds = penguins()
    Z = maths.with_ones(maths.standardize(birds.X, birds.X))
    decays = np.array([0, decay, decay])  # none for the intercept

    def slope(theta: Array) -> Array:
        return maths.logistic_gradient(Z, birds.y, theta) + decays * theta

    return maths.descend(maths.plain(slope, LONG_RUN_ALPHA), np.zeros(3), LONG_RUN).thetas


def draw_boundary(ax: Axes, theta: Array) -> None:
    """The line on which the score is 0, in a band where the model is not yet sure."""
    ends = np.array(ax.get_xlim())

    def depths_for(score: float) -> Array:
        return (score - theta[0] - theta[1] * ends) / theta[2]

    sure_score = np.log(SURE / (1 - SURE))
    pen.band(ax, ends, depths_for(-sure_score), depths_for(sure_score), (FIT, 0.15), zorder=1)
    pen.line(ax, ends, depths_for(0), FIT)


@lab(controls=["steps", "decay"])
def two_features() -> Plan:
    """A boundary between two clouds of penguins, beside the length of θ and the cost by step."""
    birds = penguins()
    Z = maths.with_ones(maths.standardize(birds.X, birds.X))
    is_gentoo = birds.y == 1
    counts = [*tens(low=0, high=3, each=range(1, 10)), *range(1000, LONG_RUN + 1, 500)]
    charted = np.array(counts, dtype=int)
    figure, (left, upper, lower) = lead_and_two()
    set_up_axes(
        left,
        title="In the band, the probability is from 0.1 to 0.9",
        xlabel=birds.features[0],
        ylabel=birds.features[1],
        xlim=(2.5, 6.5),
        ylim=(12.5, 22),
    )
    mass, bill_depth = birds.X.T
    pen.dots(left, mass, bill_depth, DATA, size=5.5)
    pen.dots(left, mass[~is_gentoo], bill_depth[~is_gentoo], PAPER, size=3.5)
    words.note(left, "○ other species", DATA)
    words.note(left, "● Gentoo", DATA, corner="bottom right")
    along: dict[str, Any] = {"xlabel": "step (log scale)", "xlim": (1, 1.3 * LONG_RUN)}
    set_up_axes(upper, title="The length of θ", ylabel="length", ylim=(0, 15), log="x", **along)
    set_up_axes(lower, title="The cost", ylabel="J (log scale)", ylim=(1e-4, 1), log="xy", **along)

    def chart(run: Array, steps: int, **look: Any) -> None:
        so_far = np.append(charted[charted < steps], steps)
        pen.trail(upper, so_far, np.linalg.norm(run[so_far], axis=1), **look)
        pen.trail(lower, so_far, mean_losses(Z, birds.y, run[so_far]), **look)

    def draw(steps: int, decay: bool) -> str:
        run = long_run(DECAY if decay else 0)
        theta = run[steps]
        draw_boundary(left, maths.unscale(theta, birds.X.mean(axis=0), birds.X.std(axis=0)))
        if decay:
            chart(long_run(0), steps, colour=FAINT)
            words.note(upper, "grey: no decay", MUTED)
        chart(run, steps, colour=PATH)
        wrong = int(np.count_nonzero((Z @ theta > 0) != is_gentoo))
        return (
            f"After {counted(steps, 'step')}, the boundary is wrong about "
            f"{counted(wrong, 'penguin')}. θ = {listed(theta)}, its length is "
            f"{number(np.linalg.norm(theta))}, and J = "
            f"{number(maths.logistic_cost(Z, birds.y, theta), 2)}."
        )

    controls = {
        "steps": slider("steps taken", charted, near=LONG_RUN),
        "decay": Checkbox(description=f"weight decay of {DECAY}"),
    }
    presets = {
        "Early": {"steps": 5},
        "Much later": {"steps": LONG_RUN},
        "With weight decay": {"steps": LONG_RUN, "decay": True},
    }
    return Plan(figure, draw, controls, presets, play="steps")
