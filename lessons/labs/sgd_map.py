"""What the labs of stochastic descent share: a map of a round bowl, seen from close by."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.drawing import pen, words

from ..maths import Array
from .panels import set_up_map, shade
from .problem import Problem, line_problem
from .rmse import rmse_at

RMSES_IN_VIEW = 1.6  # A close view reaches this many times the lowest RMSE from the best θ,
CLOSEST_VIEW = 0.01  # and at least this share of the usual view.
MILD_CURVATURE = 15  # of one row's own bowl. The houses are all under it.
SAFE_CURVATURE = 7
CLEAR_OF_THE_STAR = 60  # points, which are kept free of labels
# With one feature as z-scores, H is the identity. Labels go to the steeper sides of a bowl, so a
# tiny difference sends them left and right, where a run jitters least.
ROUND_BOWL = np.diag([1 + 1e-9, 1])
OVER_THE_PATHS = 2.8  # a zorder


def zoomed_problem(data: Any) -> Problem:
    """A sample of the rows as z-scores, with a `reach` that is about as wide as a run's jitter."""
    problem = line_problem(data).sampled().in_z_scores()
    problem.reach = max(RMSES_IN_VIEW * rmse_at(problem.lowest), CLOSEST_VIEW * problem.reach)
    return problem


def offset_from_best(problem: Problem, *, right: float, up: float) -> Array:
    """The θ that lies so far from the best on a map, as shares of `reach`."""
    return problem.best + problem.reach * np.array([right, up])


def shade_round_bowl(ax: Axes, problem: Problem, *, labelled: bool = True) -> None:
    clear = CLEAR_OF_THE_STAR if labelled else np.inf
    shade(ax, ROUND_BOWL, problem.best, problem.lowest, clear=clear)


def draw_map_of_one_run(ax: Axes, problem: Problem) -> Array:
    """A map that holds a run's start and its jitter. Returns that start."""
    start = offset_from_best(problem, right=-0.8, up=-0.6)
    bottom_left = offset_from_best(problem, right=-0.95, up=-0.7)
    top_right = offset_from_best(problem, right=0.8, up=0.6)
    set_up_map(ax, holding=[bottom_left, top_right])
    pen.ring(ax, start)
    words.label(ax, start, "start", dy=-8)
    pen.star(ax, problem.best, zorder=OVER_THE_PATHS)
    shade_round_bowl(ax, problem)  # last, so that its labels keep clear of that word
    return start


def safe_alpha(problem: Problem, usual: float) -> float:
    """The usual α, or a smaller one if a step on some outlying row would throw the run off."""
    steepest = float(np.sum(problem.X**2, axis=1).max())  # of the rows' own bowls
    if steepest < MILD_CURVATURE:
        return usual
    return usual * SAFE_CURVATURE / steepest
