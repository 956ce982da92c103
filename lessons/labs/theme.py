"""One colour for each meaning, from Paul Tol's colour-blind-safe "vibrant" set, and one layout."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

DATA = "#0077bb"  # the rows that a fit learns from: dots
FIT = "#cc3311"  # the model's line or curve
PATH = "#ee3377"  # where descent has been
BEST = "#009988"  # the optimum, or the truth: a star or a dashed line
UNSEEN = "#ee7733"  # held-out rows and their error: crosses
RIVAL = "#33bbee"  # a second way of descending, in a race
INK = "#000000"  # The view swaps this for the theme's text colour.
FAINT = (INK, 0.3)

WIDTH, HEIGHT = 9.0, 3.15  # inches
Range = tuple[float, float]


def figure(*widths: float) -> tuple[Figure, list[Axes]]:
    """Panels side by side. The margins are fixed: fitting them would mean drawing twice."""
    fig = Figure(figsize=(WIDTH, HEIGHT))
    gap, left, axes = 0.72, 0.0, []
    for share in widths:
        width = (WIDTH - 0.15 - gap * len(widths)) * share / sum(widths)
        ax = fig.add_axes(((left + gap) / WIDTH, 0.165, width / WIDTH, 0.735))
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[:].set_edgecolor((INK, 0.5))
        ax.tick_params(labelsize=9, length=2.5, pad=2)
        left += gap + width
        axes.append(ax)
    return fig, axes


def power(exponent: float) -> str:
    return "10" + f"{exponent:.0f}".translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def number(value: Any, digits: int = 3) -> str:
    """A number as people write it: 0.0123, 4,560 or 7.89×10⁹."""
    if not np.isfinite(value):
        return str(value)
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if -5 < int(exponent) < 6:
        text = f"{float(mantissa) * 10 ** int(exponent) + 0:,g}"
    else:
        text = f"{float(mantissa):g}×{power(int(exponent))}".removeprefix("1×")
    return text.replace("-", "−")


def listed(values: Iterable[float]) -> str:
    """Several numbers in brackets, where a comma for the thousands would confuse."""
    return f"({', '.join(number(value).replace(',', '') for value in values)})"


def _tick(value: float, largest: float) -> str:
    for size, letter in ((1e9, "bn"), (1e6, "M"), (1e3, "k")):
        if value and 5 * size <= largest < 5000 * size:
            return number(value / size, 6) + letter
    return number(value, 6)


def name(ax: Axes, title: str, x: str, y: str, xlim: Range, ylim: Range, log: str = "") -> None:
    """Label a panel and fix its limits. `log` names the axes, "x" or "y", that count in tens."""
    ax.set_title(title, loc="left", size=10, weight="bold", y=1.02, parse_math=False)
    for axis, text, limits in ((ax.xaxis, x, xlim), (ax.yaxis, y, ylim)):
        which = axis.axis_name
        ax.set(**{f"{which}scale": "log"} if which in log else {}, **{f"{which}lim": limits})
        low, high = np.log10(limits) if which in log else limits
        near = MaxNLocator(
            6 if which in log else 5, steps=[1, 2, 5, 10], integer=which in log
        ).tick_values(low, high)
        ticks = np.array([tick for tick in near if low <= tick <= high])
        if which in log:
            plain = np.abs(ticks).max(initial=0) < 4
            axis.set_ticks(
                10**ticks, [number(10**t) if plain or not t else power(t) for t in ticks]
            )
            axis.set_minor_locator(NullLocator())
        else:
            axis.set_ticks(ticks, [_tick(t, np.abs(ticks).max()) for t in ticks])
        axis.set_label_text(text if len(text) < 37 else text[:35] + "…", parse_math=False)
    # Placed by hand, which spares matplotlib from measuring every tick label.
    ax.xaxis.set_label_coords(0.5, -0.115)
    ax.yaxis.set_label_coords(-0.47 / (ax.get_position().width * WIDTH), 0.5)
