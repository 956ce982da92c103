"""The cost, step by step, on a log scale that holds even a blow-up."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.drawing import BEST, PATH, Colour, MovingAxis, pen, set_up_axes, words

from ...maths import Array

# How many powers of ten the chart may span. There are few, so that its axis seldom changes.
SPANS = [0.5, 1, 2, 4, 8, 16, 32, 64]
DEEPEST_FALL = 1e-6  # from a usual first cost, for a bowl whose lowest cost is 0
ROOM_BELOW = 0.2  # of the span, for the words under the lowest level


class CostChart:
    """Call `hold` first in each frame. `usual` is a cost at which a run might start."""

    def __init__(
        self,
        ax: Axes,
        *,
        lowest: float,
        usual: float,
        steps: int,
        title: str = "The cost, step by step",
    ) -> None:
        self.ax = ax
        self.lowest = lowest
        self.usual = usual
        self.floor = max(lowest, DEEPEST_FALL * usual)
        set_up_axes(ax, title=title, xlabel="step", xlim=(0, steps))
        if self.floor == lowest:
            height = ROOM_BELOW / (1 + ROOM_BELOW)
            pen.level(ax, height)
            words.label(ax, (steps, height), "lowest possible", BEST, dx=-1, dy=-5)

    def hold(self, costs: Array) -> None:
        """Choose the axis. Give it the whole run, so that it stays still while the run plays."""
        needed = np.log10(max(costs.max(), self.usual) / self.floor)
        span = next((span for span in SPANS if span >= needed), SPANS[-1])
        limits = (self.floor / 10 ** (ROOM_BELOW * span), self.floor * 10.0**span)
        self.axis = MovingAxis(self.ax, "y", label="J (log scale)", limits=limits, log=True)

    def heights(self, costs: Any) -> Array:
        """Where to draw costs. Those under the chart rest on its edge."""
        return self.axis.place(np.maximum(costs, self.axis.limits[0]))

    def curve(self, costs: Array, colour: Colour = PATH, **more: Any) -> None:
        pen.trail(self.ax, np.arange(len(costs)), self.heights(costs), colour, **more)

    def spread_the_early_steps(self, ticks: list[int]) -> None:
        """For a long run, whose first few steps do most of the work."""
        self.ax.set_xscale("function", functions=(lambda step: np.sqrt(np.abs(step)), np.square))
        self.ax.set_xticks(ticks, [str(tick) for tick in ticks])
        self.ax.xaxis.label.set_text("step (uneven scale)")
