"""A curve through training rows, among the held-out rows that judge it."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.drawing import (
    BEST,
    DATA,
    FAINT,
    FIT,
    MUTED,
    UNSEEN,
    Colour,
    around,
    pen,
    set_up_axes,
    words,
)

from ...maths import Array
from ..curves import RowPool, Rows
from .fit import ABOVE_THE_DOTS, SMALL_PANEL, point_to

MOST_CROSSES = 40
FEW_DOTS = 40  # More than this are drawn smaller, and under the curve.
KEY_BEGINS = 0.35  # of the way across
KEY_BEGINS_ABOVE_A_RISE = 0.1
ROOM_FOR_A_WORD = 32  # points, where the true curve ends


def draw_truth(ax: Axes, x: Array, heights: Array, **more: Any) -> None:
    pen.line(ax, x, heights, BEST, width=1.6, linestyle="--", **more)


class CurvePanel:
    def __init__(
        self, ax: Axes, pool: RowPool, *, title: str = "", key_at_top: bool = False
    ) -> None:
        self.ax = ax
        self.grid = pool.grid
        self.is_small = ax.bbox.height < SMALL_PANEL
        problem = pool.problem
        left, right = around(problem.x, margin=0.04)
        if pool.is_simulated:
            right += (right - left) * ROOM_FOR_A_WORD / ax.bbox.width
        set_up_axes(
            ax,
            title=title,
            xlabel=problem.xlabel,
            ylabel="price, $1000s" if self.is_small else problem.ylabel,
            xlim=(left, right),
            ylim=around(problem.y, margin=0.2),
        )
        if pool.truth is not None:
            draw_truth(ax, self.grid, pool.truth)
            words.label(ax, (self.grid[-1], pool.truth[-1]), "truth", BEST, dx=6)
        data_rise = problem.best[1] > 0
        self._key_at_top = key_at_top or not data_rise
        self._key_begins = KEY_BEGINS_ABOVE_A_RISE if key_at_top and data_rise else KEY_BEGINS

    def key(self, text: str, colour: Colour, *, row: int) -> None:
        """One line of a key, away from the data, and from the ends where a wild curve swings."""
        inset = words.INSET / 2 + row * words.LINE_HEIGHT
        place = (self._key_begins, 1 if self._key_at_top else 0)
        dy = -inset if self._key_at_top else inset
        on_top: dict[str, Any] = {"transform": self.ax.transAxes, "zorder": ABOVE_THE_DOTS + 2}
        words.label(self.ax, place, text, colour, dx=1, dy=dy, bbox=words.ON_PAPER, **on_top)

    def name_the_marks(self, held: Rows) -> None:
        """Call it once. Dots and crosses are everywhere, so they are named in the key."""
        crosses = "× held-out rows"
        if len(held.y) > MOST_CROSSES:
            crosses += f" ({MOST_CROSSES} of {len(held.y)})"
        self.key(crosses, UNSEEN, row=0)
        self.key("● training rows", DATA, row=1)

    def show(self, heights: Array, train: Rows, held: Rows | None = None) -> None:
        """The fit, from its height at each place on the grid. A line joins each cross to it."""
        if held:
            x = held.x[:MOST_CROSSES]
            y = held.y[:MOST_CROSSES]
            predicted = np.clip(np.interp(x, self.grid, heights), *self.ax.get_ylim())
            pen.stems(self.ax, x, y, predicted, (UNSEEN, 0.4))
            pen.crosses(self.ax, x, y, opacity=0.9)
        pen.line(self.ax, self.grid, heights, FIT, width=2.4, zorder=ABOVE_THE_DOTS)
        point_to(self.ax, heights)
        if len(train.x) < FEW_DOTS:
            size = 5.5 if self.is_small else 7.5
            pen.dots(self.ax, train.x, train.y, DATA, size, zorder=ABOVE_THE_DOTS + 1)
        else:
            pen.dots(self.ax, train.x, train.y, (DATA, 0.8), size=3 if self.is_small else 4.5)

    def other_curve(self, heights: Array, name: str = "", width: float = 1.4) -> None:
        """A grey curve to compare the fit with."""
        pen.line(self.ax, self.grid, heights, FAINT, width)
        if name:
            self.key(f"— {name}", MUTED, row=2)
