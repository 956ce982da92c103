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
    draw_map_of_one_run,
    offset_from_best,
    safe_alpha_factor,
    shade_round_bowl,
    stochastic_run,
    zoomed_problem,
)

LONG_RUN = 1200  # steps
LONG_RUN_ALPHA = 0.15
SINGLE_STEPS = range(960, 1040)  # Elsewhere the slider moves ten steps at a time.
WAY_DOWN = 20  # steps, which are joined to the start
# After those, a quarter of the iterates are enough to show the cloud.
DOTTED = np.array([*range(WAY_DOWN), *range(WAY_DOWN, LONG_RUN + 1, 4)])
RECENT = 6  # iterates, which are joined up


@lab(controls=["steps"])
def last_iterate(data: Any = None, average_iterates: Function | None = None) -> Plan:
    """The last θ and the average in a cloud of iterates, beside their lines and their costs."""
    your_average = learners_answer("average_iterates", average_iterates)
    problem = zoomed_problem(data)
    figure, (left, upper, lower) = lead_and_two()
    start = draw_map_of_one_run(left, problem)
    alpha = LONG_RUN_ALPHA * safe_alpha_factor(problem)
    thetas = stochastic_run(
        problem.X, problem.y, start=start, steps=LONG_RUN, size=1, alpha=alpha, seed=7
    ).thetas
    counts = np.arange(1, len(thetas) + 1)
    averages = np.cumsum(thetas, axis=0) / counts[:, None]

    fit = FitPanel(upper, problem, title="")
    words.key(upper, {"— the last fit": FIT, "- - the average": RIVAL})
    chart = ExcessChart(lower, last=LONG_RUN)

    def draw_the_last(so_far: Array) -> None:
        dotted = so_far[DOTTED[len(so_far) > DOTTED]]
        pen.dots(left, dotted[:, 0], dotted[:, 1], (PATH, 0.45), size=4, zorder=1.5)
        pen.line_through(left, so_far[:WAY_DOWN], (PATH, 0.45), width=0.8, zorder=1.5)
        recent = so_far[-RECENT:]
        pen.trail(left, recent[:, 0], recent[:, 1], PATH, beads=RECENT, width=2)
        pen.mark(left, so_far[-1], PATH, size=12, zorder=pen.ABOVE_MARKS)
        words.callout(left, so_far[-1], "last θ", PATH, avoid=recent, weight="bold")
        fit.line(so_far[-1])

    def draw_the_average(average: Array, recent: Array) -> None:
        pen.mark(left, average, RIVAL, shape="D", markeredgecolor=INK, zorder=pen.ABOVE_MARKS)
        words.callout(left, average, "average", INK, avoid=recent, gap=12, weight="bold")
        fit.other_line(average, RIVAL, width=2.4, linestyle="--", zorder=pen.ABOVE_MARKS)

    def draw(steps: int) -> str:
        so_far = thetas[: steps + 1]
        draw_the_last(so_far)
        chart.curve(problem.excess(so_far), PATH, width=0.4)
        chart.curve(problem.excess(averages[: steps + 1]), RIVAL, width=2.4)
        average = averages[steps]
        said = ""
        if your_average:
            fit.other_line(average, FAINT, width=2.4)
            pen.mark(left, average, FAINT, shape="D")
            average = your_average.for_one_frame(shape=(2,))(so_far)
            said = " " + your_average.feedback()
        draw_the_average(average, so_far[-RECENT:])
        return (
            f"At step {steps:,}, the last θ costs {percent(problem.excess(so_far[-1]))} more than "
            f"the best. The average of all so far costs {percent(problem.excess(average))} "
            f"more.{said}"
        )

    stops = [*range(0, LONG_RUN + 1, 10), *SINGLE_STEPS]
    controls = {"steps": slider("steps taken", stops, near=1000)}
    presets = {f"Step {step:,}": {"steps": step} for step in (20, 1000, 1005)}
    return Plan(figure, draw, controls, presets, play="steps", notes=problem.excess_notes)


RUNS = 100
SHORT_RUN = 500  # steps
SMALL_STAR = 13  # points. A larger one would hide a tight cloud.
ABOUT_THE_SAME = 0.05  # a share of the cost. Within it, the ratio of two costs is written as 1.
CLOUD_REACH = 0.45  # of these maps, as a share of the problem's reach


def many_runs(problem: Problem, orders: Any, alpha: float) -> Array:
    """Runs from zeros, indexed by step and then by run, as the row numbers in `orders` are."""
    rows = zip(problem.X.take(orders, axis=0), problem.y.take(orders), strict=True)

    def slopes(thetas: Array) -> Array:
        X, y = next(rows)  # one row for each run
        errors = np.vecdot(X, thetas) - y
        return errors[:, None] * X

    return maths.descend(maths.plain(slopes, alpha), np.zeros((RUNS, 2)), len(orders)).thetas


def tail_average(thetas: Array, skip: int) -> Array:
    """Of the iterates that follow the first `skip` per cent."""
    return maths.average_iterates(thetas[len(thetas) * skip // 100 :])


def draw_cloud(ax: Axes, problem: Problem, answers: Array, colour: str) -> float:
    """One dot for each run's answer. Returns how far their mean cost is above the lowest."""
    pen.dots(ax, answers[:, 0], answers[:, 1], (INK, 0.6), size=6)
    pen.dots(ax, answers[:, 0], answers[:, 1], colour, size=4.6)
    excess = float(problem.excess(answers).mean())
    words.label(ax, (1, 1), f"J: {percent(excess)} too high", dx=-1, dy=5, transform=ax.transAxes)
    off_the_map = np.count_nonzero(~pen.in_view(ax, *answers.T))
    if off_the_map:
        words.note(ax, f"off the map: {off_the_map} of {RUNS}", corner="bottom left")
    return excess


@lab(controls=["steps", "skip", "alpha"])
def clouds(data: Any = None) -> Plan:
    """A wide cloud of last answers on a map of the cost, beside a tight cloud of averages."""
    problem = zoomed_problem(data)
    corners = [
        offset_from_best(problem, right=side, up=side) for side in (-CLOUD_REACH, CLOUD_REACH)
    ]
    figure, (left, right) = side_by_side(HALF_THE_FIGURE)
    set_up_map(left, holding=corners, title="Each run's last θ")
    set_up_map(right, holding=corners, title="Each run's average θ")
    for ax in (left, right):
        shade_round_bowl(ax, problem, star_size=SMALL_STAR)
    m = len(problem.y)
    orders = np.column_stack([next(maths.batches(m, SHORT_RUN, seed)) for seed in range(RUNS)])

    @lru_cache(maxsize=4)  # Only α changes the runs themselves.
    def whole_runs(alpha: float) -> Array:
        return many_runs(problem, orders, alpha)

    def draw(steps: int, skip: int, alpha: float) -> str:
        thetas = whole_runs(alpha)[: steps + 1]
        last = draw_cloud(left, problem, thetas[-1], PATH)
        average = draw_cloud(right, problem, tail_average(thetas, skip), RIVAL)
        which = f"The average, without the first {skip}% of steps," if skip else "The average"
        caption = (
            f"Over {RUNS} runs from zeros, the last θ costs {percent(last)} more than the best. "
            f"{which} costs {percent(average)} more"
        )
        if abs(last - average) <= ABOUT_THE_SAME * average:
            return f"{caption}, which is about the same."
        if average < last:
            lower = f"{number(last / average, 2)} times lower" if average else "lower"
            return f"{caption}, which is {lower}."
        without_noise = problem.run(alpha, np.zeros(2), steps).thetas
        due_to_the_start = problem.excess(tail_average(without_noise, skip))
        if due_to_the_start > average / 2:
            return f"{caption}, which is worse: the early steps still weigh on it."
        return f"{caption}, which is worse."

    usual_alpha = 0.1 * safe_alpha_factor(problem)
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
