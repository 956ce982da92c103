"""Lesson 06: feature scaling turns a ravine into a bowl."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.drawing import (
    BEST,
    DATA,
    FAINT,
    MUTED,
    PATH,
    lead_and_two,
    number,
    pen,
    set_up_axes,
    shorten,
    to_one_scale,
    words,
)

from .. import maths
from ..live import Drag, Plan, lab, slider
from ..maths import Array
from .drawable import sample
from .feature_pair import (
    ROOM_FOR_A_NAME,
    describe_bowl,
    feature_pair,
    number_up_to,
)
from .panels import draw_path, level_heights, shade
from .panels.cost_map import TITLE

STEPS_DRAWN = 60
MOST_STEPS_COUNTED = 1e14  # A larger count is spoiled by round-off.
CLEAR_OF_THE_PATH = 45  # points
CENTRED_BY = 15  # per cent of the way from raw features to z-scores
MOST_STEPS_CHARTED = 1e10
CLOUD_DOTS = 100
CLOUD_MARGIN = 1.1  # times the farthest dot
MAP_UNIT = 0.015  # as a share of the length of the best slopes
FARTHEST_INTERCEPT = 1e15  # map units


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
    words.label(ax, (0, ax.viewLim.y0), f"← this axis spans {width} →", MUTED, dy=-5)


def draw_features(ax: Axes, centred: Array) -> None:
    """Both to one scale, at which they fill the panel."""
    unit = CLOUD_MARGIN * np.max(np.abs(centred) / ax.viewLim.max)
    dots = centred / unit
    pen.dots(ax, dots[:, 0], dots[:, 1], DATA, size=4)
    show_width(ax, unit)


def draw_contours(ax: Axes, centred: Array, *, lowest: float, map_unit: float) -> None:
    """Around the star, for θ₀ at its best. Centring the features takes θ₀ out of H."""
    H = map_unit**2 * maths.hessian(centred)
    bottom = np.zeros(2)
    heights = level_heights(ax, H, bottom)
    shade(ax, H, bottom, lowest, clear=CLEAR_OF_THE_PATH, heights=heights)
    show_width(ax, map_unit)


def draw_steps_needed(
    ax: Axes, stages: range, by_stage: list[float], *, scaling: int, needed: float
) -> None:
    """The steps needed at each stage of the scaling, with a mark at the present one."""
    pen.line(ax, stages, by_stage, FAINT, width=1.6)
    place = (scaling, min(needed, MOST_STEPS_CHARTED))
    pen.mark(ax, place, PATH, clip_on=False)
    curve = np.column_stack([stages, by_stage]).clip(max=MOST_STEPS_CHARTED)
    words.callout(ax, place, number_up_to(needed, MOST_STEPS_COUNTED), PATH, avoid=curve)


@lab(controls=["scaling", "share", "across", "up"])
def scaling(data: Any = None) -> Plan:
    """A path in a ravine that opens into a bowl, beside the features and the steps needed."""
    table, notes = feature_pair(data)
    features = table.X
    shown = sample(len(table.y), CLOUD_DOTS)
    first, second = (shorten(name, ROOM_FOR_A_NAME) for name in table.features)
    figure, (bowl, cloud, steps_chart) = lead_and_two()
    set_up_zooming_axes(bowl, title=TITLE, xlabel=f"θ₁, for {first}", ylabel=f"θ₂, for {second}")
    pen.star(bowl, (0, 0))
    words.label(bowl, (0, 0), "best fit", BEST, dx=13, weight="bold")
    set_up_zooming_axes(cloud, title="The features, on equal axes", xlabel=first, ylabel=second)
    set_up_axes(
        steps_chart,
        title="The steps needed",
        xlabel="scaling, %",
        ylabel="steps (log scale)",
        xlim=(0, 100),
        ylim=(1, MOST_STEPS_CHARTED),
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

        map_unit = MAP_UNIT * np.linalg.norm(best[1:]) or 1.0
        draw_contours(bowl, centred, lowest=lowest, map_unit=map_unit)
        # The run follows θ − best in the map's units, so that the data's cannot trip the guard.
        intercept_gap = np.clip(-best[0] / map_unit, -FARTHEST_INTERCEPT, FARTHEST_INTERCEPT)
        start = np.array([intercept_gap, across, up])
        gaps = maths.descend(maths.plain(H.dot, alpha), start, STEPS_DRAWN).thetas
        draw_path(bowl, gaps[:, 1:])

        stage = {0: "Raw features", 100: "Z-scores"}.get(scaling, "Partly scaled")
        caption = f"{stage}. The lowest J is {number(lowest)}. {describe_bowl(H)}"
        caption += f" At α = {number(alpha)}, descent"
        if share >= 100:
            words.note(steps_chart, "α is too large to converge", PATH)
            return f"{caption} never converges."
        by_stage = [steps_needed(curvatures, share) for curvatures in curvatures_by_stage]
        needed = steps_needed(np.linalg.eigvalsh(H), share)
        draw_steps_needed(steps_chart, stages, by_stage, scaling=scaling, needed=needed)
        count = number_up_to(needed, MOST_STEPS_COUNTED)
        return f"{caption} needs {count} steps to be sure of covering 99% of the distance."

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
