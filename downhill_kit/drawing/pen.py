"""Lines and marks. They make artists directly, which is several times quicker than ax.plot.

Sizes are in points. Further keywords, such as linestyle and zorder, go to matplotlib.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from ..arrays import Array
from .artists import Line, Shape, Shapes, add
from .colours import BEST, FAINT, INK, PAPER, UNSEEN, Colour

Point = Any  # x and y, as a pair or an array

ABOVE_LINES = 2.5  # a zorder
ABOVE_MARKS = 3
ARROW_HEAD = Path([(0, 0.2), (-0.4, -1), (0.4, -1), (0, 0.2)])  # pointing up
CROSS_ARM = 2.3
# The length, in points, of the line that makes a dot. A web page cuts places to a tenth of a point,
# and WebKit paints a line of no length twice.
SPECK = 0.11

TRAIL_WIDTH = 1.6
BEAD_SIZE = 4.2
# A zigzag is drawn thinner and paler as its strokes come closer together, so that it is no blot.
STROKE_GAPS = (1.5, 6)
STROKE_WIDTHS = (0.7, TRAIL_WIDTH)
STROKE_OPACITIES = (0.5, 1)


def in_panel_shares(ax: Axes) -> dict[str, Any]:
    """Keywords for a mark whose x and y run from 0 to 1, and which may overhang the edge."""
    return {"transform": ax.transAxes, "clip_on": False}


def line(
    ax: Axes, x: ArrayLike, y: ArrayLike, colour: Colour, width: float = 2, **more: Any
) -> None:
    add(ax, Line, x, y, color=colour, linewidth=width, **more)


def line_through(ax: Axes, points: Array, colour: Colour, **more: Any) -> None:
    """A line through points, one [x, y] in each row."""
    line(ax, points[:, 0], points[:, 1], colour, **more)


def lines(
    ax: Axes, x: ArrayLike, y: ArrayLike, colour: Colour, width: float = 1, **more: Any
) -> None:
    """One line for each row of x and y, which broadcast. All of them are a single artist."""
    x, y = np.broadcast_arrays(np.atleast_2d(x), y)
    gaps = np.full((len(x), 1), np.nan)  # The pen lifts at a NaN.
    line(ax, np.hstack([x, gaps]).ravel(), np.hstack([y, gaps]).ravel(), colour, width, **more)


def stems(
    ax: Axes, x: ArrayLike, bottom: ArrayLike, top: ArrayLike, colour: Colour, **more: Any
) -> None:
    """An upright line at each x. Wide ones are bars."""
    ends = np.column_stack(np.broadcast_arrays(bottom, top))
    lines(ax, np.reshape(x, (-1, 1)), ends, colour, solid_capstyle="butt", **more)


def level(ax: Axes, y: float, colour: Colour = BEST) -> None:
    """A dashed line across the panel."""
    line(ax, ax.get_xlim(), [y, y], colour, width=1.3, linestyle="--")


def upright(ax: Axes, x: float, colour: Colour = FAINT) -> None:
    line(ax, [x, x], ax.get_ylim(), colour, width=1.2)


def dots(
    ax: Axes, x: ArrayLike, y: ArrayLike, colour: Colour, size: float = 5, **more: Any
) -> None:
    """Each dot is a very short round-ended line: one SVG path, where markers would be hundreds."""
    starts = np.ravel(x)
    to_points = ax.get_xaxis_transform()
    places = to_points.transform(np.column_stack([starts, np.zeros(len(starts))]))
    places[:, 0] += SPECK
    ends = np.column_stack([starts, to_points.inverted().transform(places)[:, 0]])
    heights = np.reshape(y, (-1, 1))
    lines(ax, ends, heights, colour, size, solid_capstyle="round", snap=False, **more)


def crosses(ax: Axes, x: Array, y: Array, opacity: float = 0.8) -> None:
    """Held-out rows."""
    arm_x, arm_y = CROSS_ARM * np.array(ax.viewLim.size) / ax.bbox.size
    dx = arm_x * np.array([-1, 1, np.nan, -1, 1])
    dy = arm_y * np.array([-1, 1, np.nan, 1, -1])
    lines(ax, x[:, None] + dx, y[:, None] + dy, (UNSEEN, opacity), width=1)


def marks(
    ax: Axes, points: ArrayLike, colour: Colour, shape: Any = "o", size: float = 9, **more: Any
) -> None:
    """A marker at each [x, y], edged so that it stands out from whatever lies under it."""
    look: dict[str, Any] = {
        "markeredgecolor": PAPER,
        "markeredgewidth": 0.8,
        "linestyle": "none",
        "zorder": ABOVE_LINES,
    } | more
    x, y = np.reshape(points, (-1, 2)).T
    line(ax, x, y, colour, marker=shape, markersize=size, **look)


def mark(
    ax: Axes, at: Point, colour: Colour, shape: Any = "o", size: float = 9, **more: Any
) -> None:
    marks(ax, [at], colour, shape, size, **more)


def ring(ax: Axes, at: Point, size: float = 9, **more: Any) -> None:
    """Where a run starts."""
    mark(ax, at, PAPER, size=size, markeredgecolor=INK, markeredgewidth=1.2, **more)


def star(ax: Axes, at: Point, size: float = 22, **more: Any) -> None:
    """The best possible answer."""
    mark(ax, at, BEST, shape="*", size=size, **more)


def arrow_head(ax: Axes, at: Point, heading: Point, colour: Colour, **more: Any) -> None:
    """It points along `heading`, which is measured on the screen."""
    turn = np.arctan2(heading[1], heading[0]) - np.pi / 2
    head = ARROW_HEAD.transformed(Affine2D().rotate(turn))
    mark(ax, at, colour, shape=head, size=22, markeredgewidth=0, **more)


def arrow(
    ax: Axes, start: Point, end: Point, colour: Colour, width: float = 2, short_by: float = 0
) -> None:
    """One shape, whose tip stops `short_by` points before `end`. A short arrow has a small head."""
    tail, tip = ax.transData.transform([start, end])
    way = tip - tail
    length = np.linalg.norm(way) - short_by
    if length <= 0:
        return
    head = min(length, 5 + 2 * width)
    neck = length - head
    one_side = np.array([(0, width / 2), (neck, width / 2), (neck, 0.45 * head), (length, 0)])
    outline = np.vstack([one_side, one_side[-2::-1] * [1, -1]])
    into_place = Affine2D().rotate(np.arctan2(way[1], way[0])).translate(*tail)
    corners = (into_place + ax.transData.inverted()).transform(outline)
    polygons(ax, corners[None], colour, zorder=ABOVE_LINES)


def polygons(ax: Axes, corners: Array, fill: Colour, edge: Colour = "none", **more: Any) -> None:
    """One even shade over polygons, from an array indexed by polygon, corner and (x, y)."""
    path = Path.make_compound_path_from_polys(corners)
    add(ax, Shape, path, facecolor=fill, edgecolor=edge, linewidth=0.7, **more)


def band(ax: Axes, x: Array, low: ArrayLike, high: ArrayLike, fill: Colour, **more: Any) -> None:
    """One even shade between two curves."""
    x, low, high = np.broadcast_arrays(x, low, high)
    outline = np.column_stack([np.append(x, x[::-1]), np.append(low, high[::-1])])
    polygons(ax, outline[None], fill, **more)


def layers(ax: Axes, outlines: Sequence[Array] | Array, fill: Colour, **more: Any) -> None:
    """Translucent polygons, whose shade deepens wherever they overlap."""
    look: dict[str, Any] = {"edgecolor": "none", "linewidth": 0.7} | more
    add(ax, Shapes, list(outlines), facecolor=fill, **look)


def _as_shares(ax: Axes, x: ArrayLike, y: ArrayLike) -> Array:
    """Points as shares of the panel's width and height."""
    return (ax.transScale + ax.transLimits).transform(np.column_stack([x, y]))


def _is_inside(shares: Array) -> Any:
    round_off = 1e-9
    return ((shares >= -round_off) & (shares <= 1 + round_off)).all(axis=1)


def in_view(ax: Axes, x: ArrayLike, y: ArrayLike) -> Any:
    """For each point, whether it is inside the panel."""
    return _is_inside(_as_shares(ax, x, y))


def _where_it_leaves(inside: Array, outside: Array) -> Array:
    """The place on the panel's edge between two points."""
    way = outside - inside
    edges_ahead = np.where(way > 0, 1, 0)
    moving = way != 0
    share = np.min((edges_ahead - inside)[moving] / way[moving])
    return inside + share * way


def _mark_the_end(ax: Axes, x: ArrayLike, y: ArrayLike, colour: Colour) -> Array:
    """A dot, or an arrow where a run leaves for good. Returns its points so far, from 0 to 1."""
    points = _as_shares(ax, x, y)
    visible = np.flatnonzero(_is_inside(points))
    if not len(visible):
        return points[:0]
    last = visible[-1]
    if last == len(points) - 1:
        mark(ax, points[last], colour, size=7.5, **in_panel_shares(ax))
        return points
    heading = (points[last + 1] - points[last]) * ax.bbox.size
    edge = _where_it_leaves(points[last], points[last + 1])
    arrow_head(ax, edge, heading, colour, **in_panel_shares(ax))
    return np.vstack([points[: last + 1], edge])


def trail(
    ax: Axes, x: ArrayLike, y: ArrayLike, colour: Colour, beads: int = 0, **more: Any
) -> None:
    """A run, with dots on its first steps. It ends in a dot, or in an arrow where it leaves."""
    points = _mark_the_end(ax, x, y, colour)
    if not len(points):
        return
    look: dict[str, Any] = {"width": TRAIL_WIDTH, "transform": ax.transAxes, "snap": False} | more
    line_through(ax, points, colour, **look)
    if beads:
        beaded = np.flatnonzero(in_view(ax, x, y)[:beads])
        dots(ax, np.take(x, beaded), np.take(y, beaded), colour, size=BEAD_SIZE)


def _gap_between_strokes(on_screen: Array) -> float:
    """The mean gap between a zigzag's strokes, over its length. A lone stroke has the widest."""
    strokes = np.diff(on_screen, axis=0)
    lengths = np.linalg.norm(strokes, axis=1)
    widest = STROKE_GAPS[-1]
    turns_back = np.flatnonzero(np.sum(strokes[:-1] * strokes[1:], axis=1) < 0)
    if not len(turns_back):
        return widest
    out_x, out_y = strokes[turns_back].T
    back_x, back_y = strokes[turns_back + 1].T
    gaps = np.abs(out_x * back_y - out_y * back_x) / lengths[turns_back]  # a cross product
    side_by_side = np.minimum(lengths[turns_back], lengths[turns_back + 1])
    crowding = np.maximum(widest - gaps, 0)
    return float(widest - crowding @ side_by_side / lengths.sum())


def _stands_apart(on_screen: Array) -> Any:
    """For each point, whether a bead there would be clear of those on the two points before."""
    apart = np.full(len(on_screen), True)
    for back in (1, 2):
        apart[back:] &= np.linalg.norm(on_screen[back:] - on_screen[:-back], axis=1) > BEAD_SIZE
    return apart


def steps(ax: Axes, points: Array, colour: str, **more: Any) -> None:
    """A trail through [x, y] points, with a dot on each step that can be told from the others."""
    drawn = _mark_the_end(ax, points[:, 0], points[:, 1], colour)
    if not len(drawn):
        return
    gap = _gap_between_strokes(drawn * ax.bbox.size)
    opacity = float(np.interp(gap, STROKE_GAPS, STROKE_OPACITIES))
    width = np.interp(gap, STROKE_GAPS, STROKE_WIDTHS)
    look: dict[str, Any] = {"width": width, "transform": ax.transAxes, "snap": False} | more
    line_through(ax, drawn, (colour, opacity), **look)
    places = _as_shares(ax, points[:, 0], points[:, 1])
    beaded = points[_is_inside(places) & _stands_apart(places * ax.bbox.size)]
    dots(ax, beaded[:, 0], beaded[:, 1], colour, size=BEAD_SIZE)


def curve(ax: Axes, x: ArrayLike, y: ArrayLike, colour: Colour, **more: Any) -> None:
    """A trail on a chart. On a log scale, values under the panel rest on its floor."""
    if ax.get_yscale() == "log":
        y = np.maximum(y, ax.viewLim.y0)
    trail(ax, x, y, colour, **more)
