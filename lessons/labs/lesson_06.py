"""Lesson 06: feature scaling turns a ravine into a bowl."""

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
    PATH,
    Colour,
    lead_and_two,
    number,
    pen,
    set_up_axes,
    shared_digits,
    shorten,
    side_by_side,
    to_one_scale,
    words,
)

from .. import maths
from ..data import Table, sacramento
from ..live import Drag, Plan, lab, slider
from ..maths import Array
from .answers import LearnersAnswer, learners_answer
from .drawable import drawable, sample, without_constants, without_units
from .panels import draw_path, level_heights, shade
from .panels.cost_map import TITLE

MOST_ROWS = 2000
MOST_FEATURES = 20  # among which a second one is sought
COLLINEAR = 1 - 1e-9  # a correlation
HIGHEST_CONDITION = 1e15  # Beyond it, the flattest curvature is lost in round-off.
LONGEST_WAIT = 1e14  # steps, for the same reason
ROOM_FOR_A_NAME = 100  # points
CLEAR_OF_THE_PATH = 45  # points

CENTRED_BY = 15  # per cent of the way from raw features to z-scores
HIGHEST_WAIT_DRAWN = 1e10  # steps
CLOUD_DOTS = 100
CLOUD_MARGIN = 1.1  # times the farthest dot
MAP_UNIT = 0.015  # as a share of the length of the best slopes
FARTHEST_INTERCEPT = 1e15  # map units

STRIP_LIMITS = (-4, 6)  # of a scaled value
STRIP_DOTS = 120
MARKABLE_ROWS = 30
JITTER = 0.2  # up or down, where the strips are 1 apart
STRIPS_HEIGHT = (-0.55, 1.6)  # with room for words under the lower one and over the upper


def feature_pair(data: Any) -> tuple[Table, list[str]]:
    """The first feature and the next that is not collinear with it, and what to say of that."""
    given = drawable(data, default=sacramento)
    table = without_constants(given, needed=2)
    candidates = table.X[:, :MOST_FEATURES]
    rows = sample(len(table.y), MOST_ROWS, *candidates.T)
    with_the_first = np.abs(np.corrcoef(candidates[rows].T))[0]
    others = np.flatnonzero(with_the_first < COLLINEAR)
    if not len(others):
        raise ValueError(f"The features are all collinear with {table.features[0]}. Add another.")
    chosen = [0, others[0]]
    names = tuple(without_units(table.features[j]) for j in chosen)
    notes = []
    if len(rows) < len(table.y):
        notes.append(f"Only a sample of the {len(table.y):,} rows is used.")
    if len(given.features) > 2:
        notes.append("Only the two features named are used.")
    return Table(candidates[rows][:, chosen], table.y[rows], names, table.target), notes


def capped_condition(H: Array) -> float:
    curvatures = np.linalg.eigvalsh(H)
    if curvatures[0] * HIGHEST_CONDITION <= curvatures[-1]:
        return HIGHEST_CONDITION
    return maths.condition_number(H)


def at_most(value: float, limit: float) -> str:
    return number(value, 2) if value < limit else f"over {number(limit)}"


def shape_of(H: Array) -> str:
    condition = at_most(capped_condition(H), HIGHEST_CONDITION)
    limit = number(maths.alpha_limit(H))
    return f"The condition number is {condition}, and α must stay under {limit}."


def part_way_scaled(features: Array, percent: int) -> Array:
    """X, from the raw features at 0 to their z-scores at 100."""
    # The mean goes early, so that θ₀, which the map cannot show, soon stops mattering.
    centred = min(percent / CENTRED_BY, 1)
    # The dividing slows toward the end, which is where the bowl can be seen to change.
    divided = 1 - (1 - percent / 100) ** 2
    shifted = features - centred * features.mean(axis=0)
    return maths.with_ones(shifted / features.std(axis=0) ** divided)


def set_up_zooming_axes(ax: Axes, *, title: str, xlabel: str, ylabel: str) -> None:
    """Axes of one scale, from −100 to 100 the shorter way, whose real size each frame gives."""
    set_up_axes(ax, title=title, xlabel=xlabel, ylabel=ylabel)
    xlim, ylim = to_one_scale(ax, [(-100, -100), (100, 100)])
    ax.set(xlim=xlim, ylim=ylim)


def show_width(ax: Axes, unit: float) -> None:
    width = number(unit * ax.viewLim.width, 2)
    words.label(ax, (0, ax.viewLim.y0), f"← {width} across →", MUTED, dy=-5)


def draw_features(ax: Axes, centred: Array) -> None:
    """Both to one scale, at which they fill the panel."""
    unit = CLOUD_MARGIN * np.max(np.abs(centred) / ax.viewLim.max)
    dots = centred / unit
    pen.dots(ax, dots[:, 0], dots[:, 1], DATA, size=4)
    show_width(ax, unit)


def draw_waits(ax: Axes, stages: range, waits: list[float], *, scaling: int, needed: float) -> None:
    """The steps needed at each stage of the scaling, with a mark at the present one."""
    pen.line(ax, stages, waits, FAINT, width=1.6)
    place = (scaling, min(needed, HIGHEST_WAIT_DRAWN))
    pen.mark(ax, place, PATH, clip_on=False)
    curve = np.column_stack([stages, waits]).clip(max=HIGHEST_WAIT_DRAWN)
    words.callout(ax, place, at_most(needed, LONGEST_WAIT), PATH, avoid=curve)


@lab(controls=["scaling", "share", "across", "up"])
def scaling(data: Any = None) -> Plan:
    """A path in a ravine that opens into a bowl, beside the features and the steps needed."""
    steps_drawn = 60
    table, notes = feature_pair(data)
    features = table.X
    shown = sample(len(table.y), CLOUD_DOTS)
    first, second = (shorten(name, ROOM_FOR_A_NAME) for name in table.features)
    figure, (bowl, cloud, wait) = lead_and_two()
    set_up_zooming_axes(bowl, title=TITLE, xlabel=f"θ₁, for {first}", ylabel=f"θ₂, for {second}")
    pen.star(bowl, (0, 0))
    words.label(bowl, (0, 0), "best fit", BEST, dx=13, weight="bold")
    set_up_zooming_axes(cloud, title="The features, to one scale", xlabel=first, ylabel=second)
    set_up_axes(
        wait,
        title="The steps needed",
        xlabel="scaling, %",
        ylabel="steps (log scale)",
        xlim=(0, 100),
        ylim=(1, HIGHEST_WAIT_DRAWN),
        log="y",
    )

    z_scores = part_way_scaled(features, 100)
    best_on_z = maths.least_squares(z_scores, table.y)  # On raw features, round-off may spoil it.
    lowest = maths.cost(z_scores, table.y, best_on_z)
    stages = range(0, 101, 5)
    curvatures_by_stage = [
        np.linalg.eigvalsh(maths.hessian(part_way_scaled(features, stage))) for stage in stages
    ]

    def steps_needed(curvatures: Array, share: int) -> float:
        limit = 2 / curvatures[-1]
        return maths.steps_needed(curvatures, alpha=share / 100 * limit)

    def draw(scaling: int, share: int, across: int, up: int) -> str:
        X = part_way_scaled(features, scaling)
        H = maths.hessian(X)
        alpha = share / 100 * maths.alpha_limit(H)
        means = X[:, 1:].mean(axis=0)
        centred = X[:, 1:] - means
        best = maths.unscale(best_on_z, means, centred.std(axis=0))

        draw_features(cloud, centred[shown])

        # The run follows θ − best in the map's units, so that the data's cannot trip the guard.
        map_unit = MAP_UNIT * np.linalg.norm(best[1:]) or 1.0
        intercept_gap = np.clip(-best[0] / map_unit, -FARTHEST_INTERCEPT, FARTHEST_INTERCEPT)
        start = np.array([intercept_gap, across, up])
        gaps = maths.descend(maths.plain(H.dot, alpha), start, steps_drawn).thetas
        map_H = map_unit**2 * maths.hessian(centred)  # with θ₀ at its best
        bottom = np.zeros(2)
        heights = level_heights(bowl, map_H, bottom)
        shade(bowl, map_H, bottom, lowest, clear=CLEAR_OF_THE_PATH, heights=heights)
        draw_path(bowl, gaps[:, 1:])
        show_width(bowl, map_unit)

        stage = {0: "Raw features", 100: "Z-scores"}.get(scaling, "Part-way scaled")
        caption = f"{stage}. The lowest J is {number(lowest)}. {shape_of(H)}"
        caption += f" At α = {number(alpha)}, descent"
        if share >= 100:
            words.note(wait, "α is too large to converge", PATH)
            return f"{caption} never arrives."
        waits = [steps_needed(curvatures, share) for curvatures in curvatures_by_stage]
        needed = steps_needed(np.linalg.eigvalsh(H), share)
        draw_waits(wait, stages, waits, scaling=scaling, needed=needed)
        count = at_most(needed, LONGEST_WAIT)
        return f"{caption} needs {count} steps to be sure of closing 99% of the distance."

    controls = {
        "scaling": slider("scaling", range(101), near=48, show="{}%".format),
        "share": slider("α, % of its limit", range(2, 111, 2), near=90, show="{}%".format),
        "across": slider("start, across", range(-90, 91, 2), near=36),
        "up": slider("start, up", range(-90, 91, 2), near=-86),
    }
    presets = {
        "Raw": {"scaling": 0},
        "Raw, with a larger α": {"scaling": 0, "share": 106},
        "Z-scores": {"scaling": 100, "share": 70},
    }
    drags = [Drag(bowl, ("across", "up"), "start")]
    return Plan(figure, draw, controls, presets, play="scaling", drags=drags, notes=notes)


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
            text = f"{method}: {at_most(condition, HIGHEST_CONDITION)}"
            words.label(ax, (1, self.heights[method]), text, dx=4, dy=12)

    def bar(self, method: str, colour: Colour) -> None:
        ends = [1, self.conditions[method]]
        height = self.heights[method]
        pen.line(self.ax, ends, [height, height], colour, width=18, solid_capstyle="butt")


def working(column: Array, row: int, *, centre: float, spread: float) -> str:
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
        words.title(left, f"Where the values land: {method}")
        bars.bar(method, GROUND)
        values = scaled[method][shown]
        if yours and method == "z-score":
            return draw_yours(yours, values, row)
        strips.show(values, row)
        centres, spreads = ways[method]
        figures = working(features[:, 0], row, centre=centres[0], spread=spreads[0])
        return f"The upper red mark stands for {figures}. {shape_of(hessians[method])}"

    controls = {
        "method": Dropdown(description="method", options=list(ways), value="z-score"),
        "row": slider("mark row", markable + 1, near=1),
    }
    presets = {method: {"method": method} for method in ways}
    return Plan(figure, draw, controls, presets, notes=notes)
