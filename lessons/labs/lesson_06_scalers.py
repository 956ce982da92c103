"""Lesson 06: the ways to scale a feature, side by side."""

from typing import Any

import numpy as np
from ipywidgets import Dropdown
from matplotlib.axes import Axes

from downhill_kit.checking import Function
from downhill_kit.drawing import (
    BEST,
    DATA,
    FAINT,
    FIT,
    GROUND,
    INK,
    MUTED,
    Colour,
    number,
    pen,
    set_up_axes,
    shared_digits,
    shorten,
    side_by_side,
    words,
)

from .. import maths
from ..live import Plan, lab, slider
from ..maths import Array
from .answers import LearnersAnswer, learners_answer
from .drawable import sample
from .feature_pair import (
    HIGHEST_CONDITION,
    ROOM_FOR_A_NAME,
    capped_condition,
    describe_bowl,
    feature_pair,
    number_up_to,
)

STRIP_LIMITS = (-4, 6)  # of a scaled value
STRIP_DOTS = 120
MARKABLE_ROWS = 30
JITTER = 0.2  # up or down, where the strips are 1 apart
STRIPS_HEIGHT = (-0.55, 1.6)  # with room for words under the lower one and over the upper


def ways_to_scale(features: Array) -> dict[str, tuple[Array, Array]]:
    """What each method subtracts, and what it then divides by."""
    mean = features.mean(axis=0)
    extent = np.ptp(features, axis=0)
    return {
        "raw": (np.zeros(2), np.ones(2)),
        "÷ range": (np.zeros(2), extent),
        "− mean": (mean, np.ones(2)),
        "− mean, ÷ range": (mean, extent),
        "z-score": (mean, features.std(axis=0)),
    }


class Strips:
    """A strip of dots for each of two features, the first above the second."""

    def __init__(self, ax: Axes, names: tuple[str, ...], *, dots: int) -> None:
        self.ax = ax
        self.names = names
        self.jitter = np.random.RandomState(0).uniform(-JITTER, JITTER, dots)
        set_up_axes(ax, title="", xlabel="value after scaling", xlim=STRIP_LIMITS)
        ax.set_ylim(STRIPS_HEIGHT)
        ax.spines["left"].set_visible(False)
        ax.axvspan(-1, 1, color=(BEST, 0.13), linewidth=0)
        words.label(ax, (0, ax.viewLim.y0), "the aim: −1 to 1", BEST, dy=5)

    def show(self, values: Array, row: int) -> None:
        """`values` has a column for each feature. `row`, which is marked, counts from 1."""
        self._strip(self.names[0], values[:, 0], height=1, row=row)
        self._strip(self.names[1], values[:, 1], height=0, row=row)

    def right_values(self, values: Array) -> None:
        """In grey, under a learner's."""
        pen.dots(self.ax, values.T, [1 + self.jitter, self.jitter], FAINT, size=7)

    def _strip(self, name: str, values: Array, *, height: float, row: int) -> None:
        ax = self.ax
        low, high = STRIP_LIMITS
        pen.line(ax, [values.min(), values.max()], [height, height], FAINT, width=1)
        pen.dots(ax, values, height + self.jitter, DATA, size=4.5)
        text = f"{shorten(name, ROOM_FOR_A_NAME)}: {number(values.min())} to {number(values.max())}"
        words.label(ax, (low, height + JITTER), text, INK, dx=1, dy=10, weight="bold")
        is_off_the_chart = (values < low) | (values > high)
        if is_off_the_chart.any():
            how_many = how_many_of(is_off_the_chart)
            words.label(
                ax, (high, height + JITTER), f"{how_many} off the chart", MUTED, dx=-1, dy=10
            )
        self._mark(values[row - 1], f"row {row}", height=height)

    def _mark(self, value: float, name: str, *, height: float) -> None:
        """A diamond, or an arrow at the edge for a value that is off the chart."""
        low, high = STRIP_LIMITS
        place = np.clip(value, low, high)
        outward = np.sign(value - place)
        if outward:
            pen.arrow_head(
                self.ax, (place, height), heading=(outward, 0), colour=FIT, clip_on=False
            )
        else:
            pen.mark(self.ax, (place, height), FIT, shape="D", size=10, clip_on=False)
        text = f"{name}: {number(value)}"
        words.label(self.ax, (place, height - JITTER), text, FIT, dx=-outward, dy=-5, weight="bold")


def how_many_of(chosen: Any) -> str:
    if chosen.all():
        return "all are"
    return "most are" if chosen.mean() > 0.5 else "some are"


class ConditionBars:
    """A pale bar for each method's condition number. `bar` picks one out."""

    def __init__(self, ax: Axes, conditions: dict[str, float]) -> None:
        self.ax = ax
        self.conditions = conditions
        self.heights = {method: -place for place, method in enumerate(conditions)}
        set_up_axes(
            ax,
            title="How narrow the bowl is",
            xlabel="condition number (log scale)",
            xlim=(1, max(10, *conditions.values())),
            log="x",
        )
        ax.set_ylim(min(self.heights.values()) - 0.4, 0.7)  # with room for words over the first
        for method, condition in conditions.items():
            self.bar(method, (GROUND, 0.25))
            text = f"{method}: {number_up_to(condition, HIGHEST_CONDITION)}"
            words.label(ax, (1, self.heights[method]), text, dx=4, dy=12)

    def bar(self, method: str, colour: Colour) -> None:
        ends = [1, self.conditions[method]]
        height = self.heights[method]
        pen.line(self.ax, ends, [height, height], colour, width=18, solid_capstyle="butt")


def scaling_in_figures(column: Array, row: int, *, centre: float, spread: float) -> str:
    """How one value of a feature is scaled, in figures."""
    value = column[row - 1]
    digits = 6 + shared_digits(column)  # so that the sum holds for a value near the centre too
    sign = "+" if centre < 0 else "−"
    top = f"{number(value, digits)} {sign} {number(abs(centre), digits)}"
    return f"({top}) / {number(spread, 6)} = {number((value - centre) / spread, 4)}"


@lab(controls=["method", "row"])
def scalers(data: Any = None, standardize: Function | None = None) -> Plan:
    """The values of two features after scaling, beside each method's condition number."""
    yours = learners_answer("standardize", standardize)
    table, notes = feature_pair(data)
    features = table.X
    markable = np.arange(min(len(features), MARKABLE_ROWS))
    shown = np.union1d(markable, sample(len(features), STRIP_DOTS, *features.T))
    if len(shown) < len(features):
        notes.append("A sample of the rows is drawn, with the extremes.")
    ways = ways_to_scale(features)
    scaled = {method: (features - centre) / spread for method, (centre, spread) in ways.items()}
    hessians = {method: maths.hessian(maths.with_ones(each)) for method, each in scaled.items()}

    figure, (left, right) = side_by_side()
    strips = Strips(left, table.features, dots=len(shown))
    bars = ConditionBars(right, {method: capped_condition(H) for method, H in hessians.items()})

    def draw_yours(function: LearnersAnswer, z_scores: Array, row: int) -> str:
        strips.right_values(z_scores)
        values = function.for_one_frame(shape=z_scores.shape)(features, features[shown])
        strips.show(values, row)
        return function.feedback()

    def draw(method: str, row: int) -> str:
        words.title(left, f"The scaled values: {method}")
        bars.bar(method, GROUND)
        values = scaled[method][shown]
        if yours and method == "z-score":
            return draw_yours(yours, values, row)
        strips.show(values, row)
        centres, spreads = ways[method]
        figures = scaling_in_figures(features[:, 0], row, centre=centres[0], spread=spreads[0])
        return f"The upper red mark stands for {figures}. {describe_bowl(hessians[method])}"

    controls = {
        "method": Dropdown(description="method", options=list(ways), value="z-score"),
        "row": slider("mark row", markable + 1, near=1),
    }
    presets = {method: {"method": method} for method in ways}
    return Plan(figure, draw, controls, presets, notes=notes)
