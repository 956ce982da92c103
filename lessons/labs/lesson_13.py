"""Lesson 13: looking at a table, and at what a fit leaves unexplained."""

from typing import Any

import numpy as np
from ipywidgets import Dropdown
from matplotlib.axes import Axes

from downhill_kit.drawing import (
    DATA,
    FAINT,
    FIT,
    INK,
    MUTED,
    UNSEEN,
    MovingAxis,
    Range,
    around,
    counted,
    lead_and_two,
    number,
    pen,
    set_up_axes,
    shorten,
    side_by_side,
    words,
)

from ..data import Table, sacramento
from ..fitting import Fit, fit
from ..live import Plan, lab
from ..maths import Array
from .drawable import drawable, sample, without_units
from .problem import MOST_DOTS, ROOM_FOR_A_NAME
from .rmse import rms

ROUND_OFF = 1e-12  # A difference under this share of the values themselves is no difference.
SCATTER_HEIGHT = 290  # points; the chooser's own controls need room above it
MOST_BARS = 6
FEWEST_SLOTS = 3  # for bars, so that a single one is not drawn huge
MOST_BUTTONS = 5
ROOM_ON_A_BUTTON = 120  # points

MOST_GROUPS = 6  # of rows, along the band of residuals
SMALLEST_GROUP = 20
BAND = [10, 50, 90]  # the percentiles of its lower edge, its middle and its upper edge
NARROWEST_VIEW = 1e-3  # of residuals, as a share of the target's deviation


def varies(values: Array) -> bool:
    return bool(np.ptp(values) > ROUND_OFF * abs(values[0]))


def limits(values: Array) -> Range:
    return around(values if varies(values) else values[:1], margin=0.06)


def feature_list(table: Table) -> Dropdown:
    options = [(name, position) for position, name in enumerate(table.features)]
    return Dropdown(description="feature", options=options)


def correlation(x: Array, y: Array) -> float:
    """From -1 to 1. Its square is the R² of the best line."""
    if varies(x) and varies(y):
        return float(np.corrcoef(x, y)[0, 1])
    return 0.0


def rank_features(ax: Axes, names: tuple[str, ...], shares: Array, chosen: int) -> None:
    """A named bar for each of the features that explain most, and always for the chosen one."""
    ranked = np.argsort(-shares, stable=True)[:MOST_BARS].tolist()
    if chosen not in ranked:
        ranked[-1] = chosen
    slots = max(len(ranked), FEWEST_SLOTS)
    thickness = 0.3 * ax.bbox.height / slots
    above = thickness / 2 + 3  # points, from a bar's middle to its name
    for row, feature in enumerate(ranked):
        height = 1 - (row + 0.65) / slots  # low in its slot, under its name
        is_chosen = feature == chosen
        bar: dict[str, Any] = {"width": thickness, "solid_capstyle": "butt"}
        pen.line(ax, [0, 1], [height, height], (INK, 0.06), **bar)
        pen.line(ax, [0, shares[feature]], [height, height], FIT if is_chosen else FAINT, **bar)
        name = shorten(names[feature], room=0.75 * ax.bbox.width)
        colour = INK if is_chosen else MUTED
        words.label(ax, (0, height), name, colour, dx=4, dy=above)
        words.label(ax, (1, height), f"{shares[feature]:.2f}", colour, dx=-1, dy=above)


@lab(controls=["feature"])
def scatter(data: Any = None) -> Plan:
    """The target against one feature, with its best line, beside what each feature explains."""
    table = drawable(data, default=sacramento)
    y = table.y
    correlations = np.array([correlation(column, y) for column in table.X.T])
    shown = sample(len(y), MOST_DOTS, y)
    figure, (left, right) = side_by_side(height=SCATTER_HEIGHT)
    set_up_axes(left, title="The target against one feature", ylabel=table.target, ylim=limits(y))
    set_up_axes(right, title="What each explains alone", xlabel="R² of its best line", xlim=(0, 1))

    def draw(feature: int) -> str:
        x = table.X[:, feature]
        ends = np.array([x.argmin(), x.argmax()])
        rows = np.union1d(shown, ends)
        axis = MovingAxis(left, "x", label=table.features[feature], limits=limits(x))
        pen.dots(left, axis.place(x[rows]), y[rows], (DATA, 0.7))
        rank_features(right, table.features, correlations**2, feature)
        if not (varies(x) and varies(y)):
            return "One of these two columns never changes."
        slope = correlations[feature] * y.std() / x.std()
        heights = y.mean() + slope * (x[ends] - x.mean())
        pen.line(left, axis.place(x[ends]), heights, FIT, width=2.4)
        name = shorten(without_units(table.features[feature]), ROOM_FOR_A_NAME)
        target = shorten(without_units(table.target), ROOM_FOR_A_NAME)
        share = correlations[feature] ** 2
        return f"Alone, a line on {name} explains {share:.0%} of the variance of {target}."

    presets = {
        shorten(name, ROOM_ON_A_BUTTON): {"feature": position}
        for position, name in enumerate(table.features[:MOST_BUTTONS])
    }
    notes = []
    if len(y) > MOST_DOTS:
        notes.append(f"A sample of the {len(y):,} rows is drawn, with the extremes.")
    return Plan(figure, draw, {"feature": feature_list(table)}, presets, notes=notes)


def draw_band(ax: Axes, places: Array, residuals: Array) -> None:
    """Where most residuals lie, from left to right. Too few rows would show only chance."""
    count = min(len(places) // SMALLEST_GROUP, MOST_GROUPS)
    edges = np.quantile(places, np.linspace(0, 1, count + 1)[1:-1])
    group_of_row = np.searchsorted(edges, places)
    groups = [group_of_row == group for group in np.unique(group_of_row)]
    groups = [rows for rows in groups if rows.sum() >= SMALLEST_GROUP / 2]
    if len(groups) < 2:
        return
    middles = np.array([places[rows].mean() for rows in groups])
    low, median, high = np.transpose([np.percentile(residuals[rows], BAND) for rows in groups])
    pen.band(ax, middles, low, high, (UNSEEN, 0.22), zorder=1)
    pen.line(ax, middles, median, INK, zorder=pen.ABOVE_MARKS)
    words.note(ax, "thick line: the median; band: 8 rows in 10", MUTED, corner="bottom left")


def fits_and_rows(table: Table, fits: Any) -> tuple[dict[str, Fit], Table]:
    """The fits to judge, and the rows to judge them on. With no fits, the table is split."""
    if fits is None:
        train, held = table.split()
        methods = ["normal", "batch", "sgd"]
        return {method: fit(train.X, train.y, method) for method in methods}, held
    if not isinstance(fits, dict) or {type(each) for each in fits.values()} != {Fit}:
        raise ValueError('fits must name results of lessons.fit, as in {"normal": result}.')
    return fits, table


@lab(controls=["feature", "method"])
def residuals(data: Any = None, fits: dict[str, Fit] | None = None) -> Plan:
    """Held-out residuals against one feature, beside two plots against the prediction."""
    results, held = fits_and_rows(drawable(data, default=sacramento), fits)
    predictions = {method: result.predict(held.X) for method, result in results.items()}
    rmse = {method: rms(held.y - h) for method, h in predictions.items()}
    round_off = ROUND_OFF * np.abs(held.y).max()

    # The best fit sets the axes, so that one which diverged cannot squash the others.
    best = predictions[min(rmse, key=lambda method: rmse[method])]
    shown = sample(len(held.y), MOST_DOTS, held.y - best)
    y = held.y[shown]
    both = limits(np.append(y, best[shown]))
    least = max(NARROWEST_VIEW * y.std(), 100 * round_off)  # so that round-off looks like 0
    residual_limits = around(np.append(y - best[shown], [-least, least]))
    residual_axis: dict[str, Any] = {"ylabel": "actual − predicted", "ylim": residual_limits}
    figure, (left, upper, lower) = lead_and_two()
    set_up_axes(left, title="The residuals, against one feature", **residual_axis)
    set_up_axes(
        upper,
        title="Actual against predicted",
        xlabel="predicted",
        ylabel="actual",
        xlim=both,
        ylim=both,
    )
    set_up_axes(
        lower,
        title="Residuals against predicted",
        xlabel="predicted",
        xlim=limits(best[shown]),
        **residual_axis,
    )
    pen.line(upper, both, both, FIT, width=1.3)
    for ax in (left, lower):
        pen.line(ax, ax.get_xlim(), [0, 0], FIT, width=1.3)

    def draw(feature: int, method: str) -> str:
        predicted = predictions[method][shown]
        x = held.X[shown, feature]
        axis = MovingAxis(left, "x", label=held.features[feature], limits=limits(x))
        pen.crosses(left, axis.place(x), y - predicted)
        draw_band(left, axis.place(x), y - predicted)
        pen.dots(upper, predicted, y, (UNSEEN, 0.7), size=3)
        pen.dots(lower, predicted, y - predicted, (UNSEEN, 0.7), size=3)
        size = number(rmse[method], 4) if rmse[method] > round_off else "0"
        return (
            f"On {counted(len(held.y), 'row')}, the {method} fit ({results[method].status}) has an "
            f"RMSE of {size}. "
            "A good fit leaves a level band, which neither bends nor widens."
        )

    controls = {
        "feature": feature_list(held),
        "method": Dropdown(description="method", options=list(results)),
    }
    presets = {method: {"method": method} for method in results}
    notes = []
    if len(held.y) > MOST_DOTS:
        notes.append("A sample of the rows is drawn, with the largest residuals.")
    return Plan(figure, draw, controls, presets, notes=notes)
