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
    Colour,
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
from .problem import Problem
from .runs import learners_run
from .sgd_map import draw_map_of_one_run, safe_alpha, zoomed_problem

STEPS = 200
USUAL_ALPHA = 0.1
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


def sorted_by_y(problem: Problem) -> Problem:
    """Files are often sorted, which is the worst order for a run that does not shuffle."""
    return problem.rows(np.argsort(problem.y, stable=True))


def alpha_slider(usual: float) -> Any:
    return log_slider("learning rate α", low=usual / 20, high=0.5, near=usual, stops=60)


def shuffle_checkbox() -> Checkbox:
    return Checkbox(value=True, description="shuffle the rows")


@lab(controls=["size", "steps", "alpha", "decay", "seed", "shuffle"])
def stochastic(data: Any = None, epoch: Function | None = None) -> Plan:
    """A jittery path and a straight one on a map of the cost, beside their costs by step."""
    problem = zoomed_problem(data)
    your_epoch = learners_answer("epoch", epoch)
    if your_epoch:
        return learners_epochs(problem, your_epoch)
    rows = sorted_by_y(problem)
    m = len(problem.y)
    figure, (left, right) = side_by_side()
    start = draw_map_of_one_run(left, problem)
    chart = ExcessChart(right, last=STEPS)

    def draw(size: int, steps: int, alpha: float, decay: float, seed: int, shuffle: bool) -> str:
        noisy = maths.stochastic_descent(
            rows.X,
            rows.y,
            start=start,
            steps=steps,
            size=size,
            alpha=alpha,
            decay=decay,
            seed=seed if shuffle else None,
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

    usual_alpha = safe_alpha(problem, USUAL_ALPHA)
    controls = {
        "size": slider("rows per step", range(1, m + 1), near=1),
        "steps": slider("steps taken", range(STEPS + 1), near=STEPS),
        "alpha": alpha_slider(usual_alpha),
        "decay": slider("decay of α", DECAYS, near=0),
        "seed": seed_slider(),
        "shuffle": shuffle_checkbox(),
    }
    presets = {
        "One row": {"size": 1, "steps": STEPS},
        "Ten rows": {"size": 10, "steps": STEPS},
        "All rows": {"size": m, "steps": STEPS},
        "Not shuffled": {"shuffle": False, "steps": STEPS},
        "Decaying α": {"alpha": 2 * usual_alpha, "decay": 0.1, "steps": STEPS},
    }
    return Plan(figure, draw, controls, presets, play="steps", notes=problem.excess_notes)


def learners_epochs(problem: Problem, yours: LearnersAnswer) -> Plan:
    """The same lab, run by a learner's `epoch`, which has no size of batch and no decay."""
    rows = sorted_by_y(problem)
    m = len(problem.y)
    most_steps = m * max(FEWEST_EPOCHS, STEPS // m)
    figure, (left, right) = side_by_side()
    start = draw_map_of_one_run(left, problem)
    chart = ExcessChart(right, last=most_steps)

    def draw_run(thetas: Array, colour: Colour) -> None:
        """One θ for each epoch."""
        gaps = words.gaps_for_words(left)
        pen.trail(left, thetas[:, 0], thetas[:, 1], colour, beads=len(thetas), **gaps)
        steps = m * np.arange(len(thetas))
        chart.curve(problem.excess(thetas), colour, steps, beads=len(thetas))

    def draw(steps: int, alpha: float, seed: int, shuffle: bool) -> str:
        def repeated(epoch: Function) -> maths.Update:
            orders = maths.batches(m, size=m, seed=seed if shuffle else None)

            def update(theta: Array) -> Array:
                order = next(orders)
                return epoch(rows.X[order], rows.y[order], theta, alpha)

            return update

        correct = maths.descend(repeated(maths.epoch), start, steps // m).thetas
        draw_run(correct, FAINT)
        thetas, feedback = learners_run(yours, repeated(yours.for_one_frame(shape=(2,))), correct)
        draw_run(thetas, PATH)
        return f"Each dot ends one of your epochs, which is {counted(m, 'step')}. {feedback}"

    controls = {
        "steps": slider("steps taken", range(0, most_steps + 1, m), near=most_steps),
        "alpha": alpha_slider(safe_alpha(problem, USUAL_ALPHA)),
        "seed": seed_slider(),
        "shuffle": shuffle_checkbox(),
    }
    presets = {"One epoch": {"steps": m}, "Not shuffled": {"shuffle": False}}
    return Plan(figure, draw, controls, presets, play="steps", notes=problem.excess_notes)
