"""Any surface from above, shaded and labelled as a map of the cost is."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.drawing import GROUND, MUTED, number, words

from ...maths import Array
from .cost_map import LEVEL_LINE, UNDER_EVERYTHING, round_height

LEVELS = 10
CROWDING = 1.7  # This power puts more of the levels low down, where the minima are.
DEEPEST_SHADE = 0.5
PALEST_SHADE = 0.05
LABEL_SPAN = 4  # points of a contour, to each side of a label
STRAIGHT = 0.985  # the least ratio of that span's chord to its length
LABELS_APART = 45  # points
LINES_APART = 7  # points. Where another level is nearer, a label could belong to either.


def shade_heights(
    ax: Axes, x_grid: Array, y_grid: Array, heights: Array, *, top: float, name: str = "f"
) -> None:
    """`heights` has a row for each of `y_grid`. Ground above `top` is left unshaded.

    `name` is the letter in the labels of the levels.
    """
    lowest = heights.min()
    aims = (top - lowest) * (np.arange(1, LEVELS + 1) / LEVELS) ** CROWDING
    gaps = np.diff(aims, prepend=0)
    rounded = [round_height(lowest, aim, within=gap) for aim, gap in zip(aims, gaps, strict=True)]
    levels = np.unique(lowest + np.array(rounded))
    opacities = np.linspace(DEEPEST_SHADE, PALEST_SHADE, len(levels))
    shades = [(GROUND, opacity) for opacity in opacities]
    under_all_the_ground = lowest - (top - lowest)
    bands = [under_all_the_ground, *levels]
    ax.contourf(x_grid, y_grid, heights, bands, colors=shades, zorder=UNDER_EVERYTHING)
    lines = ax.contour(
        x_grid,
        y_grid,
        heights,
        levels,
        colors=[LEVEL_LINE],
        linewidths=0.6,
        linestyles="solid",
        zorder=UNDER_EVERYTHING,
    )
    _label_levels(ax, dict(zip(levels, lines.allsegs, strict=True)), name)


def _label_levels(ax: Axes, pieces_by_level: dict[float, list[Array]], name: str) -> None:
    """One label for each level that has room for it, on its longest piece if possible."""
    nowhere = np.full((1, 2), np.inf)
    on_screen = {
        level: ax.transData.transform(np.vstack([np.empty((0, 2)), *pieces]))
        for level, pieces in pieces_by_level.items()
    }
    labelled = nowhere
    for level, pieces in pieces_by_level.items():
        others = [points for other, points in on_screen.items() if other != level]
        other_levels = np.vstack([nowhere, *others])
        text = f"{name} = {number(level, 6)}"
        for place, angle in _straight_places(ax, sorted(pieces, key=len, reverse=True)):
            at = ax.transData.transform(place)
            if _distance(at, labelled) < LABELS_APART or _distance(at, other_levels) < LINES_APART:
                continue
            if words.slanted(ax, place, text, MUTED, angle=angle):
                labelled = np.vstack([labelled, at])
                break


def _distance(point: Array, others: Array) -> float:
    """To the nearest of the others."""
    return float(np.linalg.norm(others - point, axis=1).min())


def _straight_places(ax: Axes, pieces: list[Array]) -> Iterator[tuple[Array, float]]:
    """Each point at which a contour is almost straight, and the angle of words along it."""
    for line in pieces:
        on_screen = ax.transData.transform(line)
        for middle in range(LABEL_SPAN, len(line) - LABEL_SPAN):
            span = on_screen[middle - LABEL_SPAN : middle + LABEL_SPAN + 1]
            chord = span[-1] - span[0]
            length = np.linalg.norm(np.diff(span, axis=0), axis=1).sum()
            if np.linalg.norm(chord) > STRAIGHT * length:
                yield line[middle], words.legible_angle(chord)
