"""Penguins of two classes against their mass, and a model's answer to "is it a Gentoo?"."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.drawing import DATA, FIT, INK, Colour, Range, pen, set_up_axes

from ... import maths
from ...maths import Array
from .fit import SMALL_PANEL

SCATTER = 0.045  # Dots are moved up or down by this much at most, so that they can be told apart.
CURVE_POINTS = 160
Y_LABEL_BESIDE = 42  # points


class ClassPanel:
    """Each θ here is for a mass in kilograms."""

    def __init__(
        self,
        ax: Axes,
        mass: Array,
        y: Array,
        *,
        title: str,
        xlim: Range = (2.5, 6.5),
        ylim: Range = (-0.12, 1.12),
        held_out: bool = False,
    ) -> None:
        self.ax = ax
        self.mass = mass
        self.y = y
        self.heights = y + np.random.RandomState(0).uniform(-SCATTER, SCATTER, len(y))
        self.masses = np.linspace(*xlim, CURVE_POINTS)
        set_up_axes(ax, title=title, xlabel="mass, kg", ylabel="Gentoo?", xlim=xlim, ylim=ylim)
        ax.set_yticks([0, 0.5, 1], ["no: 0", "0.5", "yes: 1"])
        ax.yaxis.set_label_coords(-Y_LABEL_BESIDE / ax.bbox.width, 0.5)
        pen.lines(ax, xlim, np.array([[0], [0.5], [1]]), (INK, 0.15), zorder=1)
        if held_out:
            pen.crosses(ax, mass, self.heights)
        else:
            size = 2.5 if ax.bbox.height < SMALL_PANEL else 4
            pen.dots(ax, mass, self.heights, (DATA, 0.8), size)

    def curve(self, theta: Array, colour: Colour = FIT, width: float = 2.4, **more: Any) -> None:
        chances = maths.sigmoid(theta[0] + theta[1] * self.masses)
        pen.line(self.ax, self.masses, chances, colour, width, **more)

    def wrong(self, says_yes: Any) -> Any:
        """For each penguin, whether that answer is wrong."""
        return says_yes != (self.y == 1)

    def mark(self, chosen: Any) -> None:
        """Larger, darker dots on some of the penguins."""
        pen.dots(self.ax, self.mass[chosen], self.heights[chosen], INK, size=5.5)
