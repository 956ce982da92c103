"""What the labs of stochastic descent share: a quick run, and a round bowl seen from close by."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.drawing import pen, words

from .. import maths
from ..maths import Array
from .panels import set_up_map, shade
from .problem import Problem, line_problem
from .rmse import rmse_at

RMSES_IN_VIEW = 1.6  # A close view reaches this many times the lowest RMSE from the best θ,
CLOSEST_VIEW = 0.01  # and at least this share of the usual view.
MILD_CURVATURE = 15  # of one row's own bowl. The houses are all under it.
SAFE_CURVATURE = 7  # what a steeper row is made to feel like
CLEAR_OF_THE_STAR = 60  # points round the star, which are kept free of labels
# With one feature as z-scores, H is the identity. Labels go to the steeper sides of a bowl, so a
# tiny difference sends them left and right, where there is least noise.
ROUND_BOWL = np.diag([1 + 1e-9, 1])
OVER_THE_PATHS = 2.8  # a zorder


def stochastic_run(
    X: Array,
    y: Array,
    *,
    start: Array,
    steps: int,
    size: int,
    alpha: float,
    decay: float = 0,
    seed: int | None,
) -> maths.Run:
    """The run that `maths.plain` makes of `maths.stochastic_slope`, but quicker.

    Each batch has its own H and pull, as in `maths.batch_slope`. Its step, θ − α(Hθ − pull), is
    (I − αH)θ + α pull. Those two parts can be found beforehand, for every step at once.
    """
    rows = next(maths.batches(len(y), size * steps, seed)).reshape(steps, size)
    batch_X = X.take(rows, axis=0)  # indexed by step, row and feature
    batch_y = y.take(rows)[:, :, None]
    H = batch_X.mT @ batch_X / size  # .mT is .T for each step's own matrix.
    pulls = (batch_X.mT @ batch_y)[:, :, 0] / size
    alphas = alpha / (1 + decay * np.arange(steps))
    shrinks = iter(np.eye(len(start)) - alphas[:, None, None] * H)
    pushes = iter(alphas[:, None] * pulls)
    return maths.descend(lambda theta: next(shrinks).dot(theta) + next(pushes), start, steps)


def zoomed_problem(data: Any) -> Problem:
    """A sample of the rows, as z-scores."""
    problem = line_problem(data).sampled().in_z_scores()
    best_rmse = rmse_at(problem.lowest)
    problem.reach = max(RMSES_IN_VIEW * best_rmse, CLOSEST_VIEW * problem.reach)
    return problem


def offset_from_best(problem: Problem, *, right: float, up: float) -> Array:
    """The θ that lies so far from the best on a map, as shares of `reach`."""
    return problem.best + problem.reach * np.array([right, up])


def shade_round_bowl(ax: Axes, problem: Problem, *, star_size: float = 22) -> None:
    shade(ax, ROUND_BOWL, problem.best, problem.lowest, clear=CLEAR_OF_THE_STAR)
    pen.star(ax, problem.best, size=star_size, zorder=OVER_THE_PATHS)


def draw_map_of_one_run(ax: Axes, problem: Problem) -> Array:
    """A map that holds a run's start and its jitter. Returns that start."""
    start = offset_from_best(problem, right=-0.8, up=-0.6)
    bottom_left = offset_from_best(problem, right=-0.95, up=-0.7)
    top_right = offset_from_best(problem, right=0.8, up=0.6)
    set_up_map(ax, holding=[bottom_left, top_right])
    pen.ring(ax, start)
    words.label(ax, start, "start", dy=-8)
    shade_round_bowl(ax, problem)  # last, so that its labels keep clear of that word
    return start


def safe_alpha_factor(problem: Problem) -> float:
    """What to multiply a stochastic α by, so that no outlying row throws the run off."""
    steepest = float(np.sum(problem.X**2, axis=1).max())
    return 1 if steepest < MILD_CURVATURE else SAFE_CURVATURE / steepest
