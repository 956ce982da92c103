"""Words in a picture. Distances are in points."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import BboxBase, Transform, TransformedPath

from ..arrays import Array
from .artists import Text, add
from .colours import FOR_WORDS, INK, PAPER, Colour
from .lettering import FONT, FONT_SIZE, TITLE_SIZE, text_width
from .pen import Point

TITLE_ABOVE = 8
LINE_HEIGHT = 14
INSET = 6  # of a note, from the panel's edge
KEY_GAP = 12
ON_PAPER = {"facecolor": (PAPER, 0.85), "linewidth": 0, "pad": 1}  # a bbox, for words among lines

CALLOUT_GAP = 9  # between a point and its words
TIP_GAP = 4  # between an arrow and its words
# Where a callout may go, best first: right, left, above, below, and then the corners.
SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
CLEARANCE = 2
MARK_CLEARANCE = 6
MARK_WEIGHT = 100  # Covering a mark is as bad as covering this many places on a line.
SAMPLES = np.linspace(0, 1, 24)[:, None]  # along a line or a text that a callout must avoid
MOST_SEGMENTS = 120
SLANTED_INSET = 0.7 * FONT_SIZE  # from the panel's edge to the middle of turned words


def _alignment(offset: float, before: str, after: str) -> str:
    if offset == 0:
        return "center"
    return after if offset > 0 else before


def label(
    ax: Axes,
    at: Point,
    text: str,
    colour: Colour = INK,
    *,
    dx: float = 0,
    dy: float = 0,
    transform: Transform | None = None,
    **more: Any,
) -> None:
    """Words that begin dx and dy points from a place in the data, or are centred on it."""
    on_screen = (transform or ax.transData).transform(at) + np.array([dx, dy])
    x, y = (on_screen - ax.bbox.min) / ax.bbox.size
    alignment = {
        "ha": _alignment(dx, before="right", after="left"),
        "va": _alignment(dy, before="top", after="bottom"),
    }
    look: dict[str, Any] = FONT | alignment | more
    colour = FOR_WORDS.get(colour, colour)
    add(ax, Text, x, y, text, color=colour, clip_on=False, transform=ax.transAxes, **look)


def _heading(ax: Axes, text: str, colour: Colour, dx: float, size: float) -> None:
    look: dict[str, Any] = {"weight": "bold", "size": size, "ha": "left", "va": "baseline"}
    label(ax, (0, 1), text, colour, dx=dx, dy=TITLE_ABOVE, transform=ax.transAxes, **look)


def title(ax: Axes, text: str) -> None:
    """Call it in `draw` for a title that changes."""
    _heading(ax, text, INK, dx=0, size=TITLE_SIZE)


def key(ax: Axes, entries: dict[str, Colour]) -> None:
    """Name the marks in place of a title. Labels on the curves are better, where there is room."""
    dx = 0.0
    for text, colour in entries.items():
        _heading(ax, text, colour, dx=dx, size=FONT_SIZE)
        dx += text_width(text, bold=True) + KEY_GAP


def note(
    ax: Axes,
    text: str,
    colour: Colour = INK,
    *,
    corner: str = "top left",
    row: int = 0,
    **more: Any,
) -> None:
    """Words in a corner of the panel, `row` lines in from its top or bottom."""
    vertical, horizontal = corner.split()
    x, dx = {"left": (0, INSET), "right": (1, -INSET)}[horizontal]
    y, inward = {"top": (1, -1), "bottom": (0, 1)}[vertical]
    dy = inward * (INSET / 2 + row * LINE_HEIGHT)
    label(ax, (x, y), text, colour, dx=dx, dy=dy, transform=ax.transAxes, **more)


def callout(
    ax: Axes,
    at: Point,
    text: str,
    colour: Colour = INK,
    *,
    avoid: Array | None = None,
    gap: float = CALLOUT_GAP,
    optional: bool = False,
    **more: Any,
) -> bool:
    """Words beside a point: in the panel, off other words, and if possible off marks and a line.

    `avoid` is that line's [x, y] points. The words are left out where no side is free of other
    words, and `optional` ones also where every side touches the line. False if they are left out.
    """
    half = _half_size(text, more.get("weight"))
    offsets = gap * SIDES / np.linalg.norm(SIDES, axis=1, keepdims=True)
    middles = ax.transData.transform(at) + offsets + SIDES * half
    free, touches = _judge_places(ax, middles, half, avoid)
    if optional:
        free &= touches == 0
    if free.any():
        dx, dy = offsets[np.argmin(np.where(free, touches, np.inf))]
        label(ax, at, text, colour, dx=dx, dy=dy, **more)
    return bool(free.any())


def beyond(ax: Axes, tail: Point, tip: Point, text: str, colour: Colour, **more: Any) -> None:
    """Words just past the tip of an arrow, on the free side that is most in line with it."""
    start, end = ax.transData.transform([tail, tip])
    half = _half_size(text, more.get("weight"))
    ways = SIDES / np.linalg.norm(SIDES, axis=1, keepdims=True)
    offsets = TIP_GAP * ways
    free, _ = _judge_places(ax, end + offsets + SIDES * half, half, None)
    in_line = np.where(free, ways @ (end - start), -np.inf)
    if in_line.max() > 0:
        dx, dy = offsets[np.argmax(in_line)]
        label(ax, tip, text, colour, dx=dx, dy=dy, **more)


def legible_angle(way: Array) -> float:
    """The angle, in degrees, of words that run along [dx, dy] and are never upside down."""
    angle = np.degrees(np.arctan2(way[1], way[0]))
    return float((angle + 90) % 180 - 90)


def beside(
    ax: Axes, x: float, heights: Array, text: str, colour: Colour, *, avoid: Array, **more: Any
) -> float:
    """Words to the right or left of x, at the first of the heights that is clearest of a line.

    They are never left out. Returns the height taken.
    """
    half = _half_size(text, more.get("weight"))
    places = [(height, side) for height in heights for side in (1, -1)]
    middles = ax.transData.transform([(x, height) for height, _ in places])
    middles[:, 0] += [side * (CALLOUT_GAP + half[0]) for _, side in places]
    free, touches = _judge_places(ax, middles, half, avoid)
    free_and_clear_first = np.lexsort([touches, ~free])
    height, side = places[free_and_clear_first[0]]
    label(ax, (x, height), text, colour, dx=side * CALLOUT_GAP, **more)
    return float(height)


def slanted(ax: Axes, at: Point, text: str, colour: Colour, *, angle: float) -> bool:
    """Words centred on a point and turned. False if there is no room for them."""
    middle_line = ax.transData.transform(at) + (SAMPLES - 0.5) * text_width(text) * _way(angle)
    room = ax.bbox.padded(-SLANTED_INSET)
    if not ((middle_line >= room.min) & (middle_line <= room.max)).all():
        return False
    gaps = np.linalg.norm(middle_line[:, None] - _along_words(ax), axis=2)
    if (gaps < LINE_HEIGHT).any():
        return False
    label(ax, at, text, colour, rotation=angle, rotation_mode="anchor")
    return True


def gaps_for_words(ax: Axes, within: BboxBase | None = None) -> dict[str, Any]:
    """Keywords for a line that breaks wherever it would cross the words now in the panel.

    The line is cut off at the panel's edge, or else at that of the box `within`.
    """
    box = within or ax.bbox
    (left, bottom), (right, top) = box.get_points()
    outlines: list[Any] = [[(left, bottom), (right, bottom), (right, top), (left, top)]]
    for text in ax.texts:
        first, last = _ends(text)
        margin = CLEARANCE * _way(text.get_rotation())
        up = (FONT_SIZE / 2 + CLEARANCE) * _way(text.get_rotation() + 90)
        first = first - margin
        last = last + margin
        outlines.append([first - up, first + up, last + up, last - up])  # clockwise, so a hole
    shares = (np.clip(outlines, box.min, box.max) - ax.bbox.min) / ax.bbox.size
    return {"clip_path": TransformedPath(Path.make_compound_path_from_polys(shares), ax.transAxes)}


def _half_size(text: str, weight: Any) -> Array:
    return np.array([text_width(text, bold=weight == "bold"), FONT_SIZE]) / 2


def _way(degrees: float) -> Array:
    """A step of one point, at an angle."""
    angle = math.radians(degrees)
    return np.array([math.cos(angle), math.sin(angle)])


def _judge_places(ax: Axes, middles: Array, half: Array, avoid: Array | None) -> tuple[Any, Any]:
    """For each box: whether it is in the panel and off other words, and how much else it covers."""

    def covered(points: Array, clearance: float) -> Any:
        in_line = np.abs(points[:, 0] - middles[:, :1]) < half[0] + clearance
        level = np.abs(points[:, 1] - middles[:, 1:]) < half[1] + clearance
        return np.count_nonzero(in_line & level, axis=1)

    inside = ((middles - half >= ax.bbox.min) & (middles + half <= ax.bbox.max)).all(axis=1)
    free = inside & (covered(_along_words(ax), FONT_SIZE / 2 + CLEARANCE) == 0)
    touches = covered(_along_line(ax, avoid), CLEARANCE)
    touches += MARK_WEIGHT * covered(_marks(ax), MARK_CLEARANCE)
    return free, touches


def _marks(ax: Axes) -> Array:
    """The places on the screen of single marks, such as a star."""
    marks = [line for line in ax.lines if line.get_marker() != "None"]
    places = [line.get_transform().transform(line.get_xydata()) for line in marks]
    return np.vstack([np.empty((0, 2)), *places])


def _along_line(ax: Axes, corners: Array | None) -> Array:
    """Places on the screen, close together along a line."""
    if corners is None:
        return np.empty((0, 2))
    points = ax.transData.transform(corners[:MOST_SEGMENTS])
    between = points[:-1, None] + SAMPLES * np.diff(points, axis=0)[:, None]
    return np.vstack([points, between.reshape(-1, 2)])


def _ends(text: Any) -> tuple[Array, Array]:
    """Where a text begins and ends on the screen, at half its height."""
    width = text_width(text.get_text(), bold=text.get_fontweight() == "bold")
    extent = width * _way(text.get_rotation())
    share_before = {"left": 0, "center": 0.5, "right": 1}[text.get_horizontalalignment()]
    rise = {"top": -0.5, "center": 0}.get(text.get_verticalalignment(), 0.5) * FONT_SIZE
    anchor = text.get_transform().transform(text.get_position())
    first = anchor - share_before * extent + [0, rise]
    return first, first + extent


def _along_words(ax: Axes) -> Array:
    """Places on the screen, close together along the middle of each text in the panel."""
    ends = np.reshape([_ends(text) for text in ax.texts], (-1, 2, 2))
    firsts = ends[:, :1]
    lasts = ends[:, 1:]
    return (firsts + SAMPLES * (lasts - firsts)).reshape(-1, 2)
