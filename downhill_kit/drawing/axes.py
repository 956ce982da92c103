"""A panel's title, limits, ticks and labels."""

from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator
from numpy.typing import ArrayLike

from ..arrays import Array
from . import pen, words
from .colours import AXIS
from .figures import TICK_LENGTH
from .lettering import FONT, shorten, text_width
from .ticks import Ticks, linear_ticks, log_ticks

Range = tuple[float, float]
Which = Literal["x", "y"]

# All in points.
ROOM_FOR_A_TICK = {"x": 45, "y": 24}
MOST_GAPS = 6
FEWEST_GAPS = 3
X_LABEL_BELOW = 20
Y_LABEL_GAP = 11
FARTHEST_Y_LABEL = 45
LABEL_OVERHANG = 20  # how much longer a label may be than its axis
TICK_WORDS_BESIDE = 4.5
USUAL_TICK_WORD = "0,000"  # A moving axis leaves room for this, so that its label stays still.


def around(values: ArrayLike, margin: float = 0.1) -> Range:
    """Limits that hold the values, with a share of their range to spare at each end."""
    low = float(np.min(values))
    high = float(np.max(values))
    spare = margin * (high - low)
    if spare == 0:  # Limits must differ, even round a single value.
        spare = abs(high) or 1.0
    return low - spare, high + spare


def with_zero(values: Array, margin: float = 0.1) -> Range:
    """Limits that hold the values and zero. If no value is negative, they begin at zero."""
    low, high = around(np.append(values, 0), margin)
    return (low if values.min() < 0 else 0), high


def to_one_scale(ax: Axes, points: ArrayLike, margin: float = 0) -> tuple[Range, Range]:
    """Limits that hold the [x, y] points, and on which shapes and right angles are true."""
    lowest = np.min(points, axis=0)
    highest = np.max(points, axis=0)
    units_per_point = (1 + 2 * margin) * np.max((highest - lowest) / ax.bbox.size)
    middle = (lowest + highest) / 2
    left, bottom = middle - units_per_point * ax.bbox.size / 2
    right, top = middle + units_per_point * ax.bbox.size / 2
    return (left, right), (bottom, top)


def _ticks(ax: Axes, which: Which, limits: Range, label: str, log: bool) -> Ticks:
    length = ax.bbox.width if which == "x" else ax.bbox.height
    most_gaps = int(np.clip(length // ROOM_FOR_A_TICK[which], FEWEST_GAPS, MOST_GAPS))
    choose = log_ticks if log else linear_ticks
    ticks = choose(*limits, label, most_gaps)
    return ticks._replace(label=shorten(ticks.label, length + LABEL_OVERHANG))


def _label_place(ax: Axes, which: Which, tick_words: list[str]) -> tuple[float, float]:
    """Placed by hand, which spares matplotlib from measuring every tick's words."""
    if which == "x":
        return 0.5, -X_LABEL_BELOW / ax.bbox.height
    widest = max(map(text_width, tick_words), default=0)
    return -min(widest + Y_LABEL_GAP, FARTHEST_Y_LABEL) / ax.bbox.width, 0.5


def _set_up_axis(ax: Axes, which: Which, label: str, limits: Range | None, log: bool) -> None:
    axis = ax.xaxis if which == "x" else ax.yaxis
    if log:
        ax.set(**{f"{which}scale": "log"})
        axis.set_minor_locator(NullLocator())
    ax.set(**{f"{which}lim": limits or (0, 1)})
    ticks = _ticks(ax, which, limits, label, log) if limits else Ticks(np.empty(0), [], label)
    axis.set_ticks(ticks.places, ticks.words)
    axis.set_label_text(ticks.label, **FONT)
    axis.set_label_coords(*_label_place(ax, which, ticks.words))


def set_up_axes(
    ax: Axes,
    *,
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
    xlim: Range | None = None,
    ylim: Range | None = None,
    log: Literal["", "x", "y", "xy"] = "",
) -> None:
    """Name a panel and fix its limits. An axis with no limits runs from 0 to 1, with no ticks."""
    _set_up_axis(ax, "x", xlabel, xlim, log="x" in log)
    _set_up_axis(ax, "y", ylabel, ylim, log="y" in log)
    if title:
        words.title(ax, title)


def set_up_board(ax: Axes, *, title: str) -> None:
    """A panel with no axes, for a drawing or for words. Its units are points."""
    ax.set_axis_off()
    ax.set(xlim=(0, ax.bbox.width), ylim=(0, ax.bbox.height))
    words.title(ax, title)


class MovingAxis:
    """An axis whose limits one frame chooses. Give `set_up_axes` no limits or label for it.

    Use it only where no fixed limits can hold the picture, since still axes are easier to read.
    """

    def __init__(
        self, ax: Axes, which: Which, *, label: str, limits: Range, log: bool = False
    ) -> None:
        self.limits = limits
        self.log = log
        ticks = _ticks(ax, which, limits, label, log)
        if which == "x":
            self._draw_below(ax, ticks)
        else:
            self._draw_beside(ax, ticks)

    def place(self, values: ArrayLike) -> Array:
        """Where to draw values on this axis, from 0 to 1."""
        scale = np.log if self.log else np.asarray
        low, high = scale(self.limits)
        return (scale(values) - low) / (high - low)

    def _draw_below(self, ax: Axes, ticks: Ticks) -> None:
        places = self.place(ticks.places)
        ends = [0, -TICK_LENGTH / ax.bbox.height]
        pen.lines(ax, places[:, None], ends, AXIS, width=0.8, **pen.in_panel_shares(ax))
        for place, word in zip(places, ticks.words, strict=True):
            words.label(ax, (place, 0), word, dy=-TICK_WORDS_BESIDE, transform=ax.transAxes)
        words.label(ax, (0.5, 0), ticks.label, dy=-X_LABEL_BELOW, transform=ax.transAxes)

    def _draw_beside(self, ax: Axes, ticks: Ticks) -> None:
        places = self.place(ticks.places)
        ends = [0, -TICK_LENGTH / ax.bbox.width]
        pen.lines(ax, ends, places[:, None], AXIS, width=0.8, **pen.in_panel_shares(ax))
        for height, word in zip(places, ticks.words, strict=True):
            words.label(ax, (0, height), word, dx=-TICK_WORDS_BESIDE, transform=ax.transAxes)
        upright: dict[str, Any] = {
            "rotation": 90,
            "rotation_mode": "anchor",
            "ha": "center",
            "va": "bottom",
        }
        place = _label_place(ax, "y", [USUAL_TICK_WORD, *ticks.words])
        words.label(ax, place, ticks.label, transform=ax.transAxes, **upright)
