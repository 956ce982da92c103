"""Lesson 08: a few rows at each step."""

from typing import Any

import numpy as np
from ipywidgets import Checkbox
from matplotlib.axes import Axes

from downhill_kit.checking import Function
from downhill_kit.drawing import (
    FAINT,
    PATH,
    RIVAL,
    counted,
    number,
    pen,
    side_by_side,
    words,
)

from .. import maths
from ..live import Plan, lab, log_slider, seed_slider, slider
from ..maths import Array
from .answers import LearnersAnswer, learners_answer
from .panels import ExcessChart, percent
from .runs import learners_run
from .sgd_map import draw_map_of_one_run, safe_alpha_factor, stochastic_run, zoomed_problem

STEPS = 200
RECENT_STEPS = 26
LATE_STEPS = 50  # over which the jitter is measured
FEWEST_EPOCHS = 2  # of a learner's function
DECAYS = np.arange(41) / 200  # from 0 to 0.2


def draw_paths(ax: Axes, noisy: Array, batch: Array) -> None:
    """The older steps are faint, so that the latest can be followed."""
    pen.line_through(ax, batch, RIVAL, width=3.5, zorder=1.5)
    pen.line_through(ax, noisy, (PATH, 0.45), width=1)
    recent = noisy[-RECENT_STEPS:]
    pen.trail(ax, recent[:, 0], recent[:, 1], PATH, beads=RECENT_STEPS, width=1.8)
    if len(noisy) > 1:
        a_third_of_the_way = batch[0] + (batch[-1] - batch[0]) / 3
        words.callout(ax, a_third_of_the_way, "batch", RIVAL, avoid=batch[[0, -1]], weight="bold")
    in_view = noisy[pen.in_view(ax, *noisy.T)]
    highest = in_view[in_view[:, 1].argmax()]
    words.callout(ax, highest, "stochastic", PATH, avoid=recent, weight="bold")


def where_it_ends(run: maths.Run, excess: Array) -> str:
    if run.status == "diverged":
        return f"The run was stopped there, since θ had passed {number(maths.BOUND)}."
    if len(excess) <= 2 * LATE_STEPS:
        return f"J is now {percent(excess[-1])} above the lowest possible."
    late = percent(excess[-LATE_STEPS:].mean())
    return f"Over the last {LATE_STEPS} steps, J averages {late} above the lowest possible."


@lab(controls=["size", "steps", "alpha", "decay", "seed", "shuffle"])
def stochastic(data: Any = None, epoch: Function | None = None) -> Plan:
    """A jittery path and a straight one on a map of the cost, beside their costs by step."""
    your_epoch = learners_answer("epoch", epoch)
    problem = zoomed_problem(data)
    m = len(problem.y)
    lowest_first = np.argsort(problem.y, stable=True)  # Files are often sorted.
    X = problem.X[lowest_first]
    y = problem.y[lowest_first]
    epochs = max(FEWEST_EPOCHS, STEPS // m)
    figure, (left, right) = side_by_side()
    start = draw_map_of_one_run(left, problem)
    chart = ExcessChart(right, last=epochs * m if your_epoch else STEPS)

    def draw_epochs(yours: LearnersAnswer, alpha: float, seed: int | None) -> str:
        def one_epoch_of(function: Function) -> maths.Update:
            orders = maths.batches(m, size=m, seed=seed)

            def update(theta: Array) -> Array:
                rows = next(orders)
                return function(X[rows], y[rows], theta, alpha)

            return update

        steps = m * np.arange(epochs + 1)
        correct = maths.descend(one_epoch_of(maths.epoch), start, epochs).thetas
        pen.trail(left, correct[:, 0], correct[:, 1], FAINT)
        chart.curve(problem.excess(correct), FAINT, steps[: len(correct)])
        thetas, said = learners_run(yours, one_epoch_of(yours.for_one_frame(shape=(2,))), correct)
        pen.trail(left, thetas[:, 0], thetas[:, 1], PATH, beads=len(thetas))
        chart.curve(problem.excess(thetas), PATH, steps[: len(thetas)], beads=len(thetas))
        return f"Each dot ends one epoch of yours. Only α and the shuffle apply. {said}"

    def draw(size: int, steps: int, alpha: float, decay: float, seed: int, shuffle: bool) -> str:
        order_seed = seed if shuffle else None
        if your_epoch:
            return draw_epochs(your_epoch, alpha, order_seed)
        noisy = stochastic_run(
            X, y, start=start, steps=steps, size=size, alpha=alpha, decay=decay, seed=order_seed
        )
        batch = maths.descend(maths.plain(problem.slope, alpha, decay), start, steps).thetas
        excess = problem.excess(noisy.thetas)

        draw_paths(left, noisy.thetas, batch)
        batch_curve = chart.curve(problem.excess(batch), RIVAL, width=3.5, zorder=1.5)
        noisy_curve = chart.curve(excess, PATH, width=1.3)
        chart.name({"stochastic": (noisy_curve, PATH), "batch": (batch_curve, RIVAL)})

        taken = len(excess) - 1
        order = "shuffled" if shuffle else "from the lowest y to the highest"
        last_alpha = alpha / (1 + decay * taken)
        return (
            f"After {counted(taken, 'step')}, the run has read {counted(taken * size, 'row')}, "
            f"{order}, and α is {number(last_alpha, 2)}. "
            f"{where_it_ends(noisy, excess)}"
        )

    usual_alpha = 0.1 * safe_alpha_factor(problem)
    controls = {
        "size": slider("rows per step", range(1, m + 1), near=1),
        "steps": slider("steps taken", range(STEPS + 1), near=STEPS),
        "alpha": log_slider(
            "learning rate α", low=usual_alpha / 20, high=0.5, near=usual_alpha, stops=60
        ),
        "decay": slider("decay of α", DECAYS, near=0),
        "seed": seed_slider(),
        "shuffle": Checkbox(value=True, description="shuffle the rows"),
    }
    presets = {
        "One row": {"size": 1, "steps": STEPS},
        "Ten rows": {"size": 10, "steps": STEPS},
        "All rows": {"size": m, "steps": STEPS},
        "Not shuffled": {"shuffle": False, "steps": STEPS},
        "Decaying α": {"alpha": 2 * usual_alpha, "decay": 0.1, "steps": STEPS},
    }
    return Plan(figure, draw, controls, presets, play="steps", notes=problem.excess_notes)
