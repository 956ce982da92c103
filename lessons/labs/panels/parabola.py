"""The cost of a line through the origin, against its slope."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from downhill_kit.drawing import BEST, GROUND, pen, set_up_axes, words

from ...live import round_slider
from ..problem import Problem
from .cost_map import draw_path

WIDTH = 1.2  # to each side of the bottom, as a share of the problem's reach
SLIDER_WIDTH = 0.96
CURVE_POINTS = 61
ROOM_BELOW = 0.09  # of the height, for the words under the bottom


class Parabola:
    """For a problem with no intercept. `slopes` are the θs along the curve, one in each row."""

    def __init__(self, ax: Axes, problem: Problem, *, title: str = "The cost") -> None:
        self.ax = ax
        self.problem = problem
        self.slopes = (
            problem.best + problem.reach * np.linspace(-WIDTH, WIDTH, CURVE_POINTS)[:, None]
        )
        theta1 = self.slopes[:, 0]
        costs = problem.costs(self.slopes)
        self.outline = np.column_stack([theta1, costs])
        bottom = min(0, problem.lowest - ROOM_BELOW * costs.max())
        xlim = (theta1[0], theta1[-1])
        ylim = (bottom, costs.max())
        set_up_axes(ax, title=title, xlabel="slope θ₁", ylabel="cost J", xlim=xlim, ylim=ylim)
        ax.fill_between(theta1, bottom, costs, color=(GROUND, 0.16), linewidth=0)
        pen.line(ax, theta1, costs, GROUND)
        lowest_point = (problem.best[0], problem.lowest)
        pen.star(ax, lowest_point)
        words.label(ax, lowest_point, "best slope", BEST, dy=-10, weight="bold")

    def path(self, thetas: ArrayLike) -> None:
        """A run, hopping from point to point on the curve."""
        thetas = np.asarray(thetas)
        points = np.column_stack([thetas[:, 0], self.problem.costs(thetas)])
        draw_path(self.ax, points, avoid=self.outline)

    def slope_at(self, share: float) -> float:
        """The θ₁ that lies a share of the problem's reach to the right of the bottom."""
        return float(self.problem.best[0] + share * self.problem.reach)

    def slider(self, label: str, *, near: float) -> Any:
        low = self.slope_at(-SLIDER_WIDTH)
        high = self.slope_at(SLIDER_WIDTH)
        return round_slider(label, low=low, high=high, near=near, also=[1])
