"""The data, and lines through it."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.drawing import (
    DATA,
    FIT,
    Colour,
    around,
    pen,
    set_up_axes,
    with_zero,
    words,
)

from ...maths import Array
from ..problem import Problem

UNDER_THE_DOTS = 1.5  # a zorder
ABOVE_THE_DOTS = 3
FADING = [0.55, 0.44, 0.34, 0.26, 0.2]  # the opacities of earlier lines, the latest first
HIDDEN_WITHIN = 1.2  # points. An earlier line that is this near lies under the fit.
SMALL_PANEL = 150  # points high


class FitPanel:
    """`headroom` leaves that share of the data's height free above and below, for wild lines."""

    def __init__(
        self,
        ax: Axes,
        problem: Problem,
        *,
        title: str = "The fit",
        dots: bool = True,
        headroom: float = 0,
    ) -> None:
        self.ax = ax
        ylim = with_zero(problem.y, margin=0.15)
        if headroom:
            ylim = around(np.append(problem.y, 0), margin=headroom)
        set_up_axes(
            ax,
            title=title,
            xlabel=problem.xlabel,
            ylabel=problem.ylabel,
            xlim=with_zero(problem.x),
            ylim=ylim,
        )
        if dots:
            size = 4 if ax.bbox.height < SMALL_PANEL else 6
            pen.dots(ax, problem.x[problem.shown], problem.y[problem.shown], DATA, size)

    def _heights(self, theta: Any) -> Array:
        """Of a line, at the panel's two ends."""
        return theta[0] + theta[1] * np.array(self.ax.get_xlim())

    def shows(self, theta: Any) -> bool:
        """Whether any of a line is in view."""
        heights = self._heights(theta)
        low, high = self.ax.get_ylim()
        return bool(heights.max() > low and heights.min() < high)

    def other_line(self, theta: Any, colour: Colour, width: float = 1.3, **more: Any) -> None:
        """A line to compare the fit with."""
        pen.line(self.ax, self.ax.get_xlim(), self._heights(theta), colour, width, **more)

    def line(self, theta: Any) -> None:
        heights = self._heights(theta)
        lies_on_the_axis = (heights == self.ax.viewLim.y0).all()  # Clipping would halve it.
        self.other_line(theta, FIT, width=2.4, clip_on=not lies_on_the_axis, zorder=ABOVE_THE_DOTS)
        point_to(self.ax, heights)

    def errors(self, x: Array, y: Array, theta: Any, opacity: float = 0.55) -> None:
        """An upright line from each point to the fit."""
        pen.stems(self.ax, x, y, theta[0] + theta[1] * x, (FIT, opacity), zorder=UNDER_THE_DOTS)

    def last_lines(self, thetas: Array) -> None:
        """The last line of a run, with those before it fading away."""
        points_per_unit = self.ax.bbox.height / self.ax.viewLim.height
        latest_first = thetas[-2::-1]
        for theta, opacity in zip(latest_first, FADING, strict=False):
            gap = points_per_unit * np.abs(self._heights(theta - thetas[-1])).max()
            if gap > HIDDEN_WITHIN:
                self.other_line(theta, (FIT, opacity))
        self.line(thetas[-1])


def point_to(ax: Axes, heights: Array, what: str = "the fit") -> None:
    """Say where a curve has gone, if none of it is in view."""
    low, high = ax.get_ylim()
    if heights.min() > high:
        words.note(ax, f"↑ {what} is above this chart", FIT, bbox=words.ON_PAPER)
    elif heights.max() <= low and heights.min() < low:
        words.note(
            ax, f"↓ {what} is below this chart", FIT, corner="bottom left", bbox=words.ON_PAPER
        )
