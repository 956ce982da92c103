"""One run of descent in three views, and a learner's run beside the right one."""

from collections.abc import Sequence
from functools import partial
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from downhill_kit.checking import Function, LearnerError, TooSlow
from downhill_kit.drawing import FAINT, lead_and_two, number, words

from .. import maths
from ..live import finite_numbers
from ..maths import Array
from .answers import LearnersAnswer, learners_answer
from .panels import CostChart, CostMap, FitPanel
from .problem import Problem

UNDER_THE_RUN = 1.5  # a zorder


class LearnersDescent:
    """The learner's whole loop, or else their step, or their gradient. False if they gave none."""

    def __init__(
        self,
        *,
        gradient_descent: Function | None,
        step: Function | None,
        gradient: Function | None,
    ) -> None:
        self.loop = learners_answer("gradient_descent", gradient_descent)
        self.step = learners_answer("step", step)
        self.gradient = learners_answer("gradient", gradient)

    def __bool__(self) -> bool:
        return bool(self.loop or self.step or self.gradient)

    def run(self, problem: Problem, alpha: float, right: Array) -> tuple[Array, str]:
        """Their run from the same start as the right one, and what their check says."""
        if self.loop:
            return _run_whole_loop(self.loop, problem, alpha, right)
        if self.step:
            step = partial(self.step.for_one_frame(shape=(2,)), problem.X, problem.y)
            return learners_run(self.step, lambda theta: step(theta, alpha), right)
        assert self.gradient
        slope = partial(self.gradient.for_one_frame(shape=(2,)), problem.X, problem.y)
        return learners_run(self.gradient, maths.plain(slope, alpha), right)


def _run_whole_loop(
    answer: LearnersAnswer, problem: Problem, alpha: float, right: Array
) -> tuple[Array, str]:
    """A loop returns only its last θ, so its path must be pieced together from several calls."""

    @answer.with_feedback
    def last_theta(loop: Function, start: Array, steps: int) -> Array:
        result = loop(problem.X, problem.y, start, alpha, steps)
        if not isinstance(result, tuple | list) or len(result) != 2:
            raise LearnerError("Your function must return θ and a list of costs.")
        return finite_numbers(result[0], shape=(2,))

    loop = answer.guarded_for_one_frame()
    thetas, said = learners_run(answer, lambda theta: last_theta(loop, theta, 1), right)
    loop = answer.guarded_for_one_frame()
    if len(thetas) == 1 or np.allclose(last_theta(loop, right[0], len(thetas) - 1), thetas[-1]):
        return thetas, said
    # It carries more than θ from step to step, so each point needs a run from the start.
    lengths = count(1)
    return learners_run(answer, lambda _: last_theta(loop, right[0], next(lengths)), right)


def learners_run(answer: LearnersAnswer, update: maths.Update, right: Array) -> tuple[Array, str]:
    """The right run done again by an update that calls `answer`, and what its check says."""
    visited = [right[0]]

    def recorded(theta: Array) -> Array:
        visited.append(update(theta))
        return visited[-1]

    remark = ""
    try:
        maths.descend(recorded, right[0], steps=len(right) - 1)
    except TooSlow:
        if len(visited) == 1:
            raise
        remark = f"Your function is slow, so its run ends at step {len(visited) - 1}. "
    return np.array(visited), remark + answer.feedback()


class ThreeViews:
    """A large map of the cost with the path on it, beside the fit and the cost at each step."""

    def __init__(
        self,
        problem: Problem,
        *,
        holding: ArrayLike,
        start: Array,
        steps: int,
        avoid: Sequence[Array] = (),
    ) -> None:
        self.problem = problem
        self.figure, (left, upper, lower) = lead_and_two()
        self.map = CostMap(left, problem, holding=holding, avoid=avoid)
        self.fit = FitPanel(upper, problem, title="", headroom=0.35)
        usual = float(problem.costs(start))
        self.chart = CostChart(lower, lowest=problem.lowest, usual=usual, steps=steps)

    def show(self, thetas: Array, *, whole_run: Array) -> None:
        """A run so far. If it climbs off the map, the fit pauses there, where it can be seen."""
        costs = self.problem.costs(thetas)
        self.chart.hold(self.problem.costs(whole_run))
        self.chart.curve(costs)
        self.map.path(thetas)
        step = len(thetas) - 1
        if costs[-1] > costs[0]:
            step = self.map.leaves_at(thetas) or step
            while step > 0 and not self.fit.shows(thetas[step]):
                step -= 1
        self.fit.last_lines(thetas[: step + 1])
        words.title(self.fit.ax, f"The fit at step {step}")

    def show_learners(
        self, yours: LearnersDescent, alpha: float, right: Array, *, whole_run: Array
    ) -> str:
        """The learner's run, over the right one in grey."""
        try:
            thetas, said = yours.run(self.problem, alpha, right)
        except LearnerError:
            self.show(right, whole_run=whole_run)
            raise
        self.fit.other_line(right[-1], FAINT, width=2.4)
        self.map.other_path(right, FAINT, zorder=UNDER_THE_RUN)
        self.show(thetas, whole_run=np.vstack([whole_run, thetas]))
        self.chart.curve(self.problem.costs(right), FAINT, zorder=UNDER_THE_RUN)
        before, after = self.problem.costs(thetas[[0, -1]])
        return f"Your run takes J from {number(before, 4)} to {number(after, 4)}. {said}"
