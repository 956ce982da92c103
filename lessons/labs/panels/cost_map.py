"""The cost from above: a shaded map with labelled levels, and paths across it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from downhill_kit.drawing import (
    BEST,
    GROUND,
    INK,
    MUTED,
    PATH,
    Colour,
    number,
    pen,
    set_up_axes,
    to_one_scale,
    words,
)
from downhill_kit.drawing.artists import Shape, add
from downhill_kit.drawing.lettering import text_width

from ... import maths
from ...live import Drag, round_slider
from ...maths import Array
from ..problem import Problem

TITLE = "The cost from above: stronger blue is lower"
SHORT_TITLE = "The cost from above"
TITLE_WIDTH = 305  # points, as measured in the font of a stored picture, which is a wide one
LEVELS = 8
LEVEL_RATIO = 2.6  # Each level is about this many times as far above the bottom as the one before.
LAYER = (GROUND, 0.075)
LEVEL_LINE = (GROUND, 0.55)
LONGEST_RADIUS = 300  # map heights. Browsers draw longer curves badly, and the view is the same.
UNDER_EVERYTHING = 0  # a zorder
CIRCLE = Path.unit_circle()

LEVEL_GROUND = 1e-30  # stands in for a curvature of 0, which must be divided by

# Where a level's label may go: points along the valley from the star, nearest first.
LABEL_SHIFTS = np.array(sorted(range(-400, 401, 25), key=abs))
STRAIGHT_PART = 0.8  # of a contour's length
CLEAR_OF_THE_FLOOR = 26  # points, which are kept for the star and the path
CLEAR_OF_THE_STAR = 11  # points
CLEAR_OF_A_RUN = 9  # points, from the middle line of a label
BOX = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])


def _axes_of_contour(H: Array, height: float) -> tuple[Array, Array]:
    """The ellipse's long and short radius, and their directions, one in each column."""
    curvatures, directions = np.linalg.eigh(H)
    return np.sqrt(2 * height / np.maximum(curvatures, LEVEL_GROUND)), directions


def _ellipse(ax: Axes, H: Array, best: Array, height: float) -> Path:
    """The contour at a height above the bottom: a circle, stretched along H's directions."""
    radii, directions = _axes_of_contour(H, height)
    longest = LONGEST_RADIUS * ax.viewLim.height
    stretch = np.minimum(radii, longest)[:, None] * directions.T
    return Path(best + np.asarray(CIRCLE.vertices) @ stretch, CIRCLE.codes)


def contour(ax: Axes, H: Array, best: Array, height: float, colour: Colour) -> None:
    """Pick out the one contour at a height above the bottom. Write any words first."""
    ring = _ellipse(ax, H, best, height)
    add(ax, Shape, ring, fill=False, color=colour, linewidth=2, **words.gaps_for_words(ax))


def round_height(lowest: float, aim: float, *, within: float) -> float:
    """A height above `lowest` at which the level is a round number. It is near to `aim`."""
    power = 10 ** np.floor(np.log10(within))
    unit = 5 * power if 5 * power <= within else power
    return float(np.round((lowest + aim) / unit) * unit - lowest)


def level_heights(ax: Axes, H: Array, best: Array) -> Array:
    """Heights above the bottom whose contours cover the map, highest first."""
    highest = maths.excess_cost(H, best, ax.viewLim.corners()).max()
    return highest / LEVEL_RATIO ** (np.arange(LEVELS) + 0.5)


def _level_name(lowest: float, height: float) -> str:
    """With enough digits to tell this level from the next."""
    level = lowest + height
    digits = 2 + int(np.ceil(np.log10(level / height)))
    return f"J = {number(level, digits)}"


def _is_crossed(ax: Axes, place: Array, text: str, angle: float, runs: Sequence[Array]) -> bool:
    """Whether any of the runs would pass under a label."""
    if not runs:
        return False
    half_size = np.array([text_width(text) / 2, 0]) + CLEAR_OF_A_RUN
    into_place = Affine2D().rotate_deg(angle).translate(*ax.transData.transform(place))
    box = Path(into_place.transform(half_size * BOX))
    return any(box.intersects_path(Path(ax.transData.transform(run)), filled=False) for run in runs)


def _label_level(
    ax: Axes, H: Array, best: Array, height: float, text: str, clear: float, avoid: Sequence[Array]
) -> None:
    """Along the contour, where it is straightest, if there is room for the words.

    Places are tried outward from the star, along the valley, and on each of its two sides.
    """
    (long_radius, short_radius), directions = _axes_of_contour(H, height)
    points_per_unit = ax.bbox.height / ax.viewLim.height
    half_length = text_width(text) / 2 / points_per_unit
    for u in LABEL_SHIFTS / points_per_unit:
        if abs(u) + half_length > STRAIGHT_PART * long_radius:
            return
        # The ellipse is (u / long_radius)² + (v / short_radius)² = 1.
        v = short_radius * np.sqrt(1 - (u / long_radius) ** 2)
        if v * points_per_unit <= clear:  # and further out, it is nearer still to the floor
            return
        slope = -((short_radius / long_radius) ** 2) * u / v
        for side in (1, -1):
            place = best + directions @ [u, side * v]
            if not ax.viewLim.contains(*place):
                continue
            angle = words.legible_angle(directions @ [1, side * slope])
            if _is_crossed(ax, place, text, angle, avoid):
                continue
            if words.slanted(ax, place, text, MUTED, angle=angle):
                return


def set_up_map(
    ax: Axes,
    *,
    holding: ArrayLike,
    title: str | None = None,
    names: tuple[str, str] = ("intercept θ₀", "slope θ₁"),
) -> None:
    """Axes of one scale that hold some θs. `shade` then draws a bowl on them."""
    if title is None:
        title = TITLE if ax.bbox.width > TITLE_WIDTH else SHORT_TITLE
    xlim, ylim = to_one_scale(ax, holding, margin=0.04)
    set_up_axes(ax, title=title, xlabel=names[0], ylabel=names[1], xlim=xlim, ylim=ylim)


def shade(
    ax: Axes,
    H: Array,
    best: Array,
    lowest: float,
    *,
    clear: float = CLEAR_OF_THE_FLOOR,
    avoid: Sequence[Array] = (),
    heights: Array | None = None,
) -> None:
    """Shade a bowl on axes of one scale. Call it in `draw` only if the bowl itself changes.

    Labels keep `clear` points from the valley's floor, and `avoid` some runs. The levels are round
    numbers, which would jump about on a bowl that moves. For that, give `heights`, from
    `level_heights`.
    """
    if heights is None:
        aims = level_heights(ax, H, best)
        heights = np.array([round_height(lowest, aim, within=aim / 2) for aim in aims])
    look: dict[str, Any] = {"facecolor": LAYER, "edgecolor": LEVEL_LINE, "linewidth": 0.6}
    for height in heights:
        add(ax, Shape, _ellipse(ax, H, best, height), zorder=UNDER_EVERYTHING, **look)
    for height in reversed(heights):
        _label_level(ax, H, best, height, _level_name(lowest, height), clear, avoid)


def last_in_view(ax: Axes, thetas: Array) -> int | None:
    """The last step at which a run is on the map."""
    steps = np.flatnonzero(pen.in_view(ax, *thetas.T))
    return int(steps[-1]) if len(steps) else None


def draw_path(ax: Axes, thetas: Array, *, avoid: Array | None = None, **more: Any) -> None:
    """A run, with its start ringed and its ends named. The names also `avoid` a line's points."""
    pen.steps(ax, thetas, PATH, **more)
    pen.ring(ax, thetas[0])
    last = last_in_view(ax, thetas) or 0
    lines = thetas[: last + 2]
    if avoid is not None:
        lines = np.vstack([avoid, [np.nan, np.nan], lines])
    if ax.viewLim.contains(*thetas[0]):
        words.callout(ax, thetas[0], "start", INK, avoid=lines, gap=13)
    else:
        words.note(ax, "the start is off this map", PATH, corner="bottom left")
    if last:
        ends_in_view = last == len(thetas) - 1  # A dot then marks the end, with or without words.
        words.callout(ax, thetas[last], f"step {last}", PATH, avoid=lines, optional=ends_in_view)


def as_controls(theta: Any) -> dict[str, Any]:
    """A θ, or a pair of sliders, under the names of the two θ controls."""
    return {"theta0": theta[0], "theta1": theta[1]}


class CostMap:
    """The map is framed to hold the θs in `holding`, and the best one.

    Its labels stay still, so they can `avoid` only runs that are known beforehand.
    """

    def __init__(
        self,
        ax: Axes,
        problem: Problem,
        *,
        holding: ArrayLike,
        title: str | None = None,
        avoid: Sequence[Array] = (),
    ) -> None:
        self.ax = ax
        self.problem = problem
        set_up_map(ax, holding=np.vstack([holding, problem.best]), title=title)
        pen.star(ax, problem.best)
        flat, _ = problem.directions
        dx, dy = CLEAR_OF_THE_STAR * flat
        words.label(ax, problem.best, "best line", BEST, dx=dx, dy=dy, weight="bold")
        # This comes last, so that its labels keep clear of those words.
        as_drawn = [run[: (last_in_view(ax, run) or 0) + 2] for run in avoid]
        shade(ax, problem.H, problem.best, problem.lowest, avoid=as_drawn)

    def path(self, thetas: ArrayLike) -> None:
        draw_path(self.ax, np.asarray(thetas))

    def other_path(self, thetas: ArrayLike, colour: Colour, **more: Any) -> None:
        """A run to compare with. Its ends are not named."""
        thetas = np.asarray(thetas)
        pen.trail(self.ax, thetas[:, 0], thetas[:, 1], colour, **more)

    def contour(self, J: float, colour: Colour) -> None:
        contour(self.ax, self.problem.H, self.problem.best, J - self.problem.lowest, colour)

    def leaves_at(self, thetas: Array) -> int | None:
        """The step that takes a run off the map for good, or None if it ends on the map."""
        last = last_in_view(self.ax, thetas)
        if last is None:
            return 0
        return last + 1 if last < len(thetas) - 1 else None

    def widths_away(self, theta: Array) -> float:
        """How far a θ is from the best, in widths of this map."""
        return float(np.linalg.norm(theta - self.problem.best) / self.ax.viewLim.width)

    def sliders(self, *, near: Any, prefix: str = "") -> dict[str, Any]:
        """The controls theta0 and theta1, which span the map."""
        sliders = []
        limits = [self.ax.get_xlim(), self.ax.get_ylim()]
        for name, (low, high), first in zip(["θ₀", "θ₁"], limits, near, strict=True):
            edge = 0.02 * (high - low)  # so that a mark there is not cut in half
            label = prefix + name
            sliders.append(
                round_slider(label, low=low + edge, high=high - edge, near=first, also=[1])
            )
        return as_controls(sliders)

    def drag(self, label: str) -> Drag:
        """Lets the pointer set those two controls."""
        return Drag(self.ax, ("theta0", "theta1"), label)
