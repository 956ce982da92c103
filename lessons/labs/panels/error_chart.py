"""The training error and the held-out error, against whatever a lab varies."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.drawing import (
    BEST,
    DATA,
    FAINT,
    UNSEEN,
    Colour,
    Range,
    number,
    pen,
    set_up_axes,
    words,
)

from ...maths import Array
from ..curves import Errors, RowPool
from ..rmse import rmse_at

ABOVE_A_LEVEL_LINE = 1.15  # The chart is this many times as high as the RMSE of the mean,
ABOVE_THE_BEST_LINE = 1.7  # and at least this many times that of the best line.
MOST_CORNERS = 36  # of each curve, for words to avoid
UPWARD = (0, 1)
NAME_OFFSET = 0.85  # lines, above or below a curve
LOWEST_NAME = 0.6  # lines, above the chart's floor
LOWEST_UPPER_NAME = 1.7  # which leaves room for the other under it
NAME_SHIFTS = np.array(sorted(np.arange(3, -3.1, -0.25), key=abs))  # further lines, nearest first
UNDER_THE_MARKS = 2.4  # a zorder


class ErrorChart:
    def __init__(
        self,
        ax: Axes,
        pool: RowPool,
        *,
        title: str,
        xlabel: str,
        xlim: Range,
        log: bool = False,
        top: float | None = None,
    ) -> None:
        self.ax = ax
        self.round_off = pool.round_off
        best_line = rmse_at(pool.problem.lowest)
        usual_top = max(ABOVE_A_LEVEL_LINE * pool.deviation, ABOVE_THE_BEST_LINE * best_line)
        self.top = top or usual_top
        set_up_axes(
            ax,
            title=title,
            xlabel=xlabel,
            ylabel="RMSE",
            xlim=xlim,
            ylim=(0, self.top),
            log="x" if log else "",
        )

    def show(self, x: Array, errors: Errors, *, at: int, noise: float = 0) -> None:
        """Both curves, each marked and named at the place numbered `at`."""
        pen.line(self.ax, x, errors.training, DATA)
        pen.line(self.ax, x, errors.held_out, UNSEEN)
        self._mark(x[at], errors.training[at], DATA, shape="o")
        self._mark(x[at], errors.held_out[at], UNSEEN, shape="X")
        lines = self._both_curves(x, errors)
        if noise:
            level = self._corners(np.array(self.ax.get_xlim()), np.array([noise, noise]))
            lines = np.vstack([level, lines])
            self._show_noise(noise)
        self._name_the_curves(x[at], errors.training[at], errors.held_out[at], lines)

    def star(self, x: Array, errors: Errors, *, at: int, name: str) -> None:
        """Mark one held-out error as the best. Call it after `show`."""
        place = (x[at], errors.held_out[at])
        pen.star(self.ax, place, size=18, clip_on=False, zorder=UNDER_THE_MARKS)
        avoid = self._both_curves(x, errors)
        words.callout(self.ax, place, name, BEST, avoid=avoid, optional=True)

    def other_curve(self, x: Array, values: Array, **more: Any) -> None:
        """A grey curve to compare an error with."""
        pen.line(self.ax, x, values, FAINT, zorder=1.5, **more)

    def in_words(self, errors: Errors, at: int) -> str:
        """The end of a sentence about one fit."""
        training = self._written(errors.training[at])
        held_out = self._written(errors.held_out[at])
        return f"has a training RMSE of {training} and a held-out RMSE of {held_out}."

    def _written(self, rmse: float) -> str:
        return number(rmse) if rmse > self.round_off else "0"

    def _mark(self, x: float, value: float, colour: Colour, shape: str) -> None:
        """A marker, or an arrow if the value is above the chart."""
        if value > self.top:
            pen.arrow_head(self.ax, (x, self.top), UPWARD, colour, clip_on=False)
        else:
            pen.mark(self.ax, (x, value), colour, shape, size=10, clip_on=False)

    def _show_noise(self, noise: float) -> None:
        """Its name stays at the left end, under the line if there is room."""
        pen.level(self.ax, noise)
        room_below = self.ax.bbox.height * noise / self.top
        dy = -4 if room_below > words.LINE_HEIGHT else 4
        words.label(self.ax, (self.ax.viewLim.x0, noise), "noise", BEST, dx=4, dy=dy)

    def _name_the_curves(self, x: float, training: float, held_out: float, lines: Array) -> None:
        """The higher curve's name goes above the other's, and both keep off the lines."""
        lower, higher = sorted([(training, "training", DATA), (held_out, "held-out", UNSEEN)])
        row = words.LINE_HEIGHT * self.top / self.ax.bbox.height

        def write(
            curve: tuple[float, str, str], *, way: int, floor: float, ceiling: float
        ) -> float:
            value, name, colour = curve
            wanted = min(value + way * NAME_OFFSET * row, ceiling)
            heights = np.clip(wanted + way * NAME_SHIFTS * row, floor, ceiling)
            return words.beside(self.ax, x, heights, name, colour, avoid=lines, weight="bold")

        taken = write(higher, way=1, floor=LOWEST_UPPER_NAME * row, ceiling=self.top - row / 2)
        write(lower, way=-1, floor=LOWEST_NAME * row, ceiling=taken - row)

    def _both_curves(self, x: Array, errors: Errors) -> Array:
        return np.vstack([self._corners(x, values) for values in errors])

    def _corners(self, x: Array, values: Array) -> Array:
        """A rough copy of a curve, and a gap to part it from the next."""
        kept = np.unique(np.linspace(0, len(x) - 1, MOST_CORNERS).astype(int))
        corners = np.column_stack([x, np.minimum(values, 2 * self.top)])[kept]
        return np.vstack([corners, [np.nan, np.nan]])
