"""Lesson 09: the average of the iterates beats the last one."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.checking import Function
from downhill_kit.drawing import (
    FAINT,
    FIT,
    HALF_THE_FIGURE,
    INK,
    PATH,
    RIVAL,
    lead_and_two,
    number,
    pen,
    side_by_side,
    words,
)

from .. import maths
from ..live import Plan, lab, log_slider, slider
from ..maths import Array
from .answers import learners_answer
from .panels import ExcessChart, FitPanel, percent, set_up_map
from .problem import Problem
from .sgd_map import (
    OVER_THE_PATHS,
    draw_map_of_one_run,
    offset_from_best,
    safe_alpha,
    shade_round_bowl,
    zoomed_problem,
)

LONG_RUN = 1200  # steps
LONG_RUN_ALPHA = 0.15
LONG_RUN_SEED = 7
SINGLE_STEPS = range(960, 1040)  # Elsewhere the slider moves ten steps at a time.
WAY_DOWN = 20  # steps, from the start to the cloud
CLOUD_STRIDE = 4  # Every fourth iterate is enough to show the cloud.
RECENT = 6  # iterates, which are joined up
FAINT_PATH = (PATH, 0.45)


def draw_iterates(ax: Axes, thetas: Array) -> None:
    """The way down and the cloud are faint, so that the latest steps can be followed."""
    way_down = thetas[:WAY_DOWN]
    cloud = thetas[WAY_DOWN::CLOUD_STRIDE]
    earlier = np.vstack([way_down, cloud])
    pen.dots(ax, earlier[:, 0], earlier[:, 1], FAINT_PATH, size=4, zorder=1.5)
    pen.line_through(ax, way_down, FAINT_PATH, width=0.8, zorder=1.5)

    recent = thetas[-RECENT:]
    last = thetas[-1]
    pen.trail(ax, recent[:, 0], recent[:, 1], PATH, beads=RECENT, width=2)
    pen.mark(ax, last, PATH, size=12, zorder=pen.ABOVE_MARKS)
    words.callout(ax, last, "last θ", PATH, avoid=recent, weight="bold")


def averages_so_far(thetas: Array) -> Array:
    """For each step, the average of the iterates up to it."""
    counts = np.arange(1, len(thetas) + 1)
    return np.cumsum(thetas, axis=0) / counts[:, None]


@lab(controls=["steps"])
def last_iterate(data: Any = None, average_iterates: Function | None = None) -> Plan:
    """The last θ and the average in a cloud of iterates, beside their lines and their costs."""
    yours = learners_answer("average_iterates", average_iterates)
    problem = zoomed_problem(data)
    figure, (left, upper, lower) = lead_and_two()
    start = draw_map_of_one_run(left, problem)
    fit = FitPanel(upper, problem, title="")
    words.key(upper, {"— the last θ": FIT, "- - the average": RIVAL})
    chart = ExcessChart(lower, last=LONG_RUN)

    alpha = safe_alpha(problem, LONG_RUN_ALPHA)
    whole_run = maths.stochastic_descent(
        problem.X, problem.y, start=start, steps=LONG_RUN, size=1, alpha=alpha, seed=LONG_RUN_SEED
    )

    def draw(steps: int) -> str:
        thetas = whole_run.thetas[: steps + 1]
        averages = averages_so_far(thetas)
        last = thetas[-1]
        average = averages[-1]
        draw_iterates(left, thetas)
        fit.line(last)
        chart.curve(problem.excess(thetas), PATH, width=0.4)
        chart.curve(problem.excess(averages), RIVAL, width=2.4)

        if yours:  # The right answer is drawn in grey, and theirs takes its place.
            fit.other_line(average, FAINT, width=2.4)
            pen.mark(left, average, FAINT, shape="D")
            average = yours.for_one_frame(shape=(2,))(thetas)
        pen.mark(left, average, RIVAL, shape="D", markeredgecolor=INK, zorder=pen.ABOVE_MARKS)
        words.callout(left, average, "average", INK, avoid=thetas[-RECENT:], gap=12, weight="bold")
        fit.other_line(average, RIVAL, width=2.4, linestyle="--", zorder=pen.ABOVE_MARKS)

        caption = (
            f"At step {steps:,}, the last θ costs {percent(problem.excess(last))} more than the "
            f"best. The average of all so far costs {percent(problem.excess(average))} more."
        )
        return f"{caption} {yours.feedback()}" if yours else caption

    stops = [*range(0, LONG_RUN + 1, 10), *SINGLE_STEPS]
    controls = {"steps": slider("steps taken", stops, near=1000)}
    presets = {f"Step {step:,}": {"steps": step} for step in (20, 1000, 1005)}
    return Plan(figure, draw, controls, presets, play="steps", notes=problem.excess_notes)


RUNS = 100
SHORT_RUN = 500  # steps
SHORT_RUN_ALPHA = 0.1
SMALL_STAR = 13  # points. A larger one would hide a tight cloud.
ABOUT_THE_SAME = 0.05  # Two excess costs that differ by less than this share are called equal.
CLOUD_REACH = 0.45  # of these maps, as a share of the problem's reach


def set_up_cloud_map(ax: Axes, problem: Problem, title: str) -> None:
    bottom_left = offset_from_best(problem, right=-CLOUD_REACH, up=-CLOUD_REACH)
    top_right = offset_from_best(problem, right=CLOUD_REACH, up=CLOUD_REACH)
    set_up_map(ax, holding=[bottom_left, top_right], title=title)
    shade_round_bowl(ax, problem, labelled=False)  # A cloud can cover any part of the map.
    pen.star(ax, problem.best, size=SMALL_STAR, zorder=OVER_THE_PATHS)


def draw_cloud(ax: Axes, answers: Array, colour: str, *, excess: float) -> None:
    """One dot for each run's answer, and above the map their mean excess cost."""
    pen.dots(ax, answers[:, 0], answers[:, 1], (INK, 0.6), size=6)  # each dot's outline
    pen.dots(ax, answers[:, 0], answers[:, 1], colour, size=4.6)
    words.label(ax, (1, 1), f"J: {percent(excess)} too high", dx=-1, dy=5, transform=ax.transAxes)


def tail_average(thetas: Array, skip: int) -> Array:
    """Of the iterates that follow the first `skip` per cent."""
    return maths.average_iterates(thetas[len(thetas) * skip // 100 :])


def compare_costs(last: float, average: float, *, due_to_the_start: float) -> str:
    """From three excess costs. The third is that of the same average of a run with no noise."""
    if abs(last - average) <= ABOUT_THE_SAME * average:
        return "That is about the same."
    if average == 0:
        return "That is less."
    if average < last:
        return f"That is {number(last / average, 2)} times less."
    if due_to_the_start > average / 2:
        return "That is worse, since the early steps are far from the bottom."
    return "That is worse."


@lab(controls=["steps", "skip", "alpha"])
def clouds(data: Any = None) -> Plan:
    """A wide cloud of last answers on a map of the cost, beside a tight cloud of averages."""
    problem = zoomed_problem(data)
    figure, (left, right) = side_by_side(HALF_THE_FIGURE)
    set_up_cloud_map(left, problem, "Each run's last θ")
    set_up_cloud_map(right, problem, "Each run's average θ")
    orders = [next(maths.batches(len(problem.y), SHORT_RUN, seed)) for seed in range(RUNS)]
    batches = np.transpose(orders)[:, :, None]  # for each step and each run, a batch of one row

    @lru_cache(maxsize=4)  # Only α changes the runs themselves.
    def whole_runs(alpha: float) -> Array:
        """From zeros, indexed by step and then by run."""
        slope = maths.stochastic_slope(problem.X, problem.y, iter(batches))
        return maths.descend(maths.plain(slope, alpha), np.zeros((RUNS, 2)), SHORT_RUN).thetas

    def draw(steps: int, skip: int, alpha: float) -> str:
        thetas = whole_runs(alpha)[: steps + 1]
        lasts = thetas[-1]
        averages = tail_average(thetas, skip)
        last_excess = float(problem.excess(lasts).mean())
        average_excess = float(problem.excess(averages).mean())
        draw_cloud(left, lasts, PATH, excess=last_excess)
        draw_cloud(right, averages, RIVAL, excess=average_excess)

        without_noise = problem.run(alpha, np.zeros(2), steps).thetas
        due_to_the_start = float(problem.excess(tail_average(without_noise, skip)))
        which = f"The average, without the first {skip}% of steps," if skip else "The average"
        sentences = [
            f"Over {RUNS} runs, the last θ costs {percent(last_excess)} more than the best.",
            f"{which} costs {percent(average_excess)} more.",
            compare_costs(last_excess, average_excess, due_to_the_start=due_to_the_start),
        ]
        for ax, answers, which_map in [(left, lasts, "first"), (right, averages, "second")]:
            off_the_map = np.count_nonzero(~pen.in_view(ax, *answers.T))
            if off_the_map:
                sentences.append(f"The {which_map} map shows {RUNS - off_the_map} of the dots.")
        return " ".join(sentences)

    usual_alpha = safe_alpha(problem, SHORT_RUN_ALPHA)
    controls = {
        "steps": slider("steps taken", range(10, SHORT_RUN + 1, 10), near=SHORT_RUN),
        "skip": slider("skip the first", range(0, 91, 5), near=0, show="{}%".format),
        "alpha": log_slider(
            "learning rate α",
            low=usual_alpha / 10,
            high=2 * usual_alpha,
            near=usual_alpha,
            stops=40,
        ),
    }
    presets = {
        "Short runs": {"steps": 100},
        "Short, later half only": {"steps": 100, "skip": 50},
        "Long, later half only": {"skip": 50},
    }
    return Plan(figure, draw, controls, presets, play="steps", notes=problem.excess_notes)
