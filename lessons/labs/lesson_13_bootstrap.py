"""Lesson 13: the bootstrap, which fits resamples of a table to see how far a slope can move."""

from functools import cache
from typing import Any

import numpy as np
from ipywidgets import Checkbox
from matplotlib.axes import Axes

from downhill_kit.drawing import (
    DATA,
    FAINT,
    FIT,
    INK,
    MUTED,
    MovingAxis,
    around,
    counted,
    number,
    pen,
    set_up_axes,
    shorten,
    side_by_side,
    words,
)

from ..data import Table, houses, sacramento
from ..live import Plan, lab, slider
from ..maths import Array
from .drawable import drawable, sample, without_constants, without_units
from .lesson_13 import feature_list, limits
from .problem import MOST_DOTS, ROOM_FOR_A_NAME

RESAMPLES = 400
STOPS = [*range(21), *range(22, 60, 2), *range(60, 200, 5), *range(200, RESAMPLES + 1, 10)]
MIDDLE_95 = [2.5, 97.5]  # percentiles
FEWEST_FOR_INTERVAL = 40  # With fewer slopes, 2.5% of them is less than one.
MOST_ROWS = 5000
MOST_FEATURES = 30
FLAT = 1e-10  # A direction with under this share of the largest curvature leaves θ undecided.
SAME_SLOPE = 1e-6  # Slopes that differ by less than this share differ only by round-off.

FAINT_LINES = 40  # from earlier resamples
BINS = 38
LEFT_WIDTH = 380  # points
ROOM_FOR_THE_KEY = 0.14  # of the range of y, above it
PILE_TOP = 0.74  # Heights in the right panel run from 0 to 1.
INTERVAL_HEIGHT = 0.82


def houses_with_bedrooms() -> Table:
    """The 50 houses of the early lessons, with a second feature."""
    table = houses()
    bedrooms = sacramento().X[: len(table.y), 1]
    X = np.column_stack([table.X, bedrooms])
    return Table(X, table.y, (*table.features, "bedrooms"), table.target)


def weighted_slopes(X: Array, y: Array, times: Array) -> Array:
    """The best slopes, if each row counts so many times. NaN where the rows do not decide one."""
    centred = X - np.average(X, axis=0, weights=times)
    H = (times * centred.T) @ centred / len(y)
    curvatures, directions = np.linalg.eigh(H)
    is_curved = curvatures > FLAT * max(curvatures.max(), 1)
    curved = directions[:, is_curved]
    slopes = curved @ ((times * y) @ centred @ curved / len(y) / curvatures[is_curved])
    is_decided = np.isclose(np.sum(curved**2, axis=1), 1)
    return np.where(is_decided, slopes, np.nan)


def resample_counts(m: int) -> Array:
    """How often each row is picked in each resample. Resample 0 is the table itself."""
    draws = np.random.RandomState(0).randint(m, size=(RESAMPLES, m))
    return np.array([np.ones(m), *(np.bincount(rows, minlength=m) for rows in draws)])


def draw_rows(ax: Axes, x: Array, y: Array, times: Array) -> None:
    """A dot's area shows how often its row was picked."""
    size = float(np.interp(len(x), [50, MOST_DOTS], [6, 4]))
    pen.dots(ax, x[times == 0], y[times == 0], FAINT, size=0.6 * size)
    for count in np.unique(times[times > 0]):
        pen.dots(ax, x[times == count], y[times == count], (DATA, 0.7), size=size * count**0.5)


def pile_up(places: Array) -> tuple[Array, Array]:
    """For places from 0 to 1: the middle of each one's bin, and how many came there before it."""
    bins = np.floor(places * BINS)
    earlier_in_bin = np.tril(bins[:, None] == bins, k=-1)
    return (bins + 0.5) / BINS, earlier_in_bin.sum(axis=1)


def draw_pile(ax: Axes, axis: MovingAxis, slopes: Array, count: int) -> None:
    """A dot for each of the first slopes. Those outside the middle 95% are grey."""
    x, levels = pile_up(axis.place(slopes))
    size = ax.bbox.width / BINS
    rise = min(size / ax.bbox.height, PILE_TOP / (levels.max() + 1))
    x, y = x[:count], (levels[:count] + 0.6) * rise
    is_inside = np.full(count, True)
    if count >= FEWEST_FOR_INTERVAL:
        low, high = np.percentile(slopes[:count], MIDDLE_95)
        is_inside = (low <= slopes[:count]) & (slopes[:count] <= high)
        draw_interval(ax, axis, low, high)
    pen.dots(ax, x[is_inside], y[is_inside], (FIT, 0.75), size=0.9 * size)
    pen.dots(ax, x[~is_inside], y[~is_inside], FAINT, size=0.9 * size)
    pen.mark(ax, (x[-1], y[-1]), FIT, size=1.3 * size, markeredgecolor=INK, markeredgewidth=1.2)


def draw_interval(ax: Axes, axis: MovingAxis, low: float, high: float) -> None:
    ends = axis.place([low, high])
    pen.band(ax, ends, 0, INTERVAL_HEIGHT, (FIT, 0.1), zorder=1)
    pen.line(ax, ends, [INTERVAL_HEIGHT] * 2, FIT, width=2.4, solid_capstyle="butt")
    text = f"the middle 95%: {number(low)} to {number(high)}"
    words.label(ax, (0.5, INTERVAL_HEIGHT), text, FIT, dy=6, weight="bold")


def draw_slopes(ax: Axes, slopes: Array, resamples: int) -> None:
    """The first of `slopes` is the table's own. The axis has room for all the others."""
    found = slopes[np.isfinite(slopes)]
    all_agree = np.ptp(found) <= SAME_SLOPE * abs(found[0])
    view = around(found[:1] if all_agree else found, margin=0.06)
    axis = MovingAxis(ax, "x", label="slope", limits=view)
    own = axis.place(found[0])
    pen.line(ax, [own, own], [0, INTERVAL_HEIGHT], INK, width=1.4, linestyle="--")
    if count := int(np.isfinite(slopes[1 : resamples + 1]).sum()):
        draw_pile(ax, axis, found[1:], count)


def progress_in_words(slopes: Array, times: Array) -> str:
    """`slopes` are those of the resamples so far, and `times` is for the latest."""
    if not len(slopes):
        return "Press Step to make a resample."
    found = slopes[np.isfinite(slopes)]
    if len(found) < FEWEST_FOR_INTERVAL:
        result = "no single slope" if np.isnan(slopes[-1]) else f"a slope of {number(slopes[-1])}"
        left_out = counted(np.sum(times == 0), "row")
        return f"Resample {len(slopes)} leaves out {left_out}, and gives {result}."
    low, high = np.percentile(found, MIDDLE_95)
    said = f"Of {len(found)} resampled slopes, 95% lie between {number(low)} and {number(high)}."
    if low <= 0 <= high:
        said += " That includes 0, so even the sign is not sure."
    if len(found) < len(slopes):
        said += f" {counted(len(slopes) - len(found), 'more resample')} gave no single slope."
    return said


def within_limits(table: Table) -> tuple[Table, list[str]]:
    """As much of the table as can be fitted hundreds of times, and notes on what is left out."""
    m, n = table.X.shape
    rows = np.sort(np.random.RandomState(0).permutation(m)[:MOST_ROWS])
    notes = []
    if m > MOST_ROWS:
        notes.append(f"Only a sample of the {m:,} rows is used, which widens the interval.")
    elif m > MOST_DOTS:
        notes.append(f"All {m:,} rows are used, and a sample is drawn.")
    if n > MOST_FEATURES:
        notes.append(f"Only the first {MOST_FEATURES} features are used.")
    X = table.X[rows, :MOST_FEATURES]
    part = Table(X, table.y[rows], table.features[:MOST_FEATURES], table.target)
    return without_constants(part), notes


@lab(controls=["resamples", "feature", "others"])
def bootstrap(data: Any = None) -> Plan:
    """A resample of the rows and its line, beside the slopes of all the resamples so far."""
    table, notes = within_limits(without_constants(drawable(data, default=houses_with_bedrooms)))
    spreads = table.X.std(axis=0)
    Z = (table.X - table.X.mean(axis=0)) / spreads
    centred_y = table.y - table.y.mean()
    counts = resample_counts(len(table.y))
    shown = sample(len(table.y), MOST_DOTS, table.y, *Z.T)
    figure, (left, right) = side_by_side(first=LEFT_WIDTH)
    set_up_axes(left)
    set_up_axes(right, title="The slope of each resample")
    right.spines["left"].set_visible(False)

    @cache
    def slopes_for(columns: tuple[int, ...]) -> Array:
        """A row for each resample, in the table's own units, from a fit to these features."""
        chosen = list(columns)
        scaled = [weighted_slopes(Z[:, chosen], centred_y, times) for times in counts]
        return np.array(scaled) / spreads[chosen]

    def slopes_and_heights(feature: int, others: bool) -> tuple[Array, Array]:
        """With `others`, y is what it would be if every other feature were at its mean."""
        if not others:
            return slopes_for((feature,))[:, 0], table.y
        slopes = slopes_for(tuple(range(len(spreads))))
        own_slope = np.nan_to_num(slopes[0, feature])
        remainder = centred_y - own_slope * spreads[feature] * Z[:, feature]
        rest = np.delete(Z, feature, axis=1)
        return slopes[:, feature], table.y - rest @ np.linalg.lstsq(rest, remainder)[0]

    def draw(resamples: int, feature: int = 0, others: bool = False) -> str:
        slopes, y = slopes_and_heights(feature, others)
        x = table.X[:, feature]
        name = shorten(without_units(table.features[feature]), ROOM_FOR_A_NAME)
        ylabel = f"{table.target}, other features held fixed" if others else table.target
        top = y.max() + ROOM_FOR_THE_KEY * np.ptp(y)
        x_axis = MovingAxis(left, "x", label=table.features[feature], limits=limits(x))
        y_axis = MovingAxis(left, "y", label=ylabel, limits=limits(np.append(y, top)))
        words.title(left, f"Resample {resamples}" if resamples else "The table as it is")
        draw_rows(left, x_axis.place(x[shown]), y_axis.place(y[shown]), counts[resamples, shown])
        if np.isnan(slopes[0]):
            return f"The other features can make up {name}, so it has no slope of its own."

        # Each line goes through the mean of its own resample.
        which = [0, *range(max(1, resamples - FAINT_LINES), resamples + 1)]
        mean_x = counts[which] @ x[:, None] / len(x)
        mean_y = counts[which] @ y[:, None] / len(y)
        lines = y_axis.place(mean_y + slopes[which, None] * (np.array(x_axis.limits) - mean_x))
        if resamples:
            pen.lines(left, [0, 1], lines[1:], (FIT, 0.25), width=0.8, zorder=1)
            pen.line(left, [0, 1], lines[-1], FIT, width=2.6)
            words.note(left, "larger dot: picked more often; grey: left out", MUTED, row=1)
        pen.line(left, [0, 1], lines[0], INK, width=1.4, linestyle="--")
        words.note(left, "dashed: the line for the table itself")

        draw_slopes(right, slopes, resamples)
        fitted = "With the other features held fixed" if others else "On the table itself"
        said = progress_in_words(slopes[1 : resamples + 1], counts[resamples])
        return f"{fitted}, the slope for {name} is {number(slopes[0])}. {said}"

    controls = {"resamples": slider("resamples", STOPS, near=RESAMPLES)}
    if len(table.features) > 1:
        controls["feature"] = feature_list(table)
        controls["others"] = Checkbox(False, description="fit the other features too", indent=False)
    presets = {"Start again": {"resamples": 0}}
    return Plan(figure, draw, controls, presets, play="resamples", notes=notes)
