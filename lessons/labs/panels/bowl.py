"""The cost as a solid bowl, seen from any side, above its shadow.

A place on the bowl is given by (u, v): how far along the valley and across it, as shares of the
rim's two radii. Its height is then u² + v², from 0 at the bottom to 1 at the rim.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.drawing import (
    BEST,
    FAINT,
    GROUND,
    INK,
    MUTED,
    PAPER,
    PATH,
    Colour,
    number,
    pen,
    set_up_board,
    words,
)
from downhill_kit.drawing.lettering import text_width

from ...live import Drag, slider
from ...maths import Array
from ..problem import Problem
from .cost_map import CLEAR_OF_THE_STAR, draw_path

# In units of the rim's longer radius.
DEPTH = 0.85
GAP_ABOVE_THE_FLOOR = 0.28
LEAST_VIEW = 1.4  # The camera comes no closer than to show this much.

WHOLE_PANEL = (0.05, 0.01, 0.93, 0.92)  # left, bottom, width and height
FLOOR_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
EDGE_WORDS_OUTSIDE = 10  # points
ROOM_FOR_WORDS = 16  # points, on every side

RADII = np.sqrt([1, 0.75, 0.5, 0.25])  # of the contours, which are evenly spaced in height
SHADING_RADII = np.array([*RADII, 0.35, 0.2])
SHADING_BANDS = np.array([1, 0.62, 0.36, 0.18, 0.07])  # of the near wall, from its outline
ANGLES = np.linspace(0, 2 * np.pi, 57)
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
ALONG_AN_ARC = np.linspace(0, 1, 15)
ALONG_A_CHORD = np.linspace(1, -1, 11)[1:-1]
EDGE_ON = 1e-9  # stands in for the cosine of a right angle, which must be divided by

# Each part is drawn over those before it. These are zorders.
FLOOR = 0
SHADOW = 0.5
FAR_WALL = 1
NEAR_WALL = 1.2
SLICE = 1.6

RING_LINE = (GROUND, 0.7)
SLICE_OPACITY = 0.15  # seen from the side. From above it is clear, and the floor shows through.


class SolidBowl:
    """Its rim is the contour where J is `rim`. Call `look` first in each frame.

    A bowl that is over `longest` times as long as it is wide is drawn wider. Show `notes`.
    """

    def __init__(
        self, ax: Axes, problem: Problem, *, rim: float, title: str, longest: float = np.inf
    ) -> None:
        self.ax = ax
        self.problem = problem
        self.rim = rim
        self.directions = np.array(problem.directions)
        self.radii = np.sqrt(2 * (rim - problem.lowest) / np.linalg.eigvalsh(problem.H))
        length, width = self.radii
        self.widening = max(1, np.ceil(length / width / longest))
        self._to_floor = np.diag([1, self.widening * width / length]) @ self.directions
        sides: Array = np.eye(2)
        self._side_names = ["intercept θ₀", "slope θ₁"]
        if self.widening > 1:  # That skews the θ axes, so the floor follows the valley instead.
            sides = self.directions
            self._side_names = ["along", "across"]
        half_sides = np.linalg.norm(self._to_floor @ sides.T, axis=0)[:, None] * sides
        self._half_sides = half_sides @ np.linalg.inv(self._to_floor)  # as (u, v)
        self._corners = FLOOR_CORNERS @ self._half_sides
        ax.set_position(WHOLE_PANEL)
        set_up_board(ax, title=title)

    @property
    def notes(self) -> list[str]:
        if self.widening == 1:
            return []
        times = number(self.widening)
        return [f"The valley is drawn {times} times too wide, so that you can see inside."]

    @property
    def valley_angle(self) -> float:
        """The turn, in degrees, at which the valley runs straight across the picture."""
        flat = self.directions[0]
        return float(np.degrees(np.arctan2(flat[1], flat[0])))

    def sliders(self, *, turn: float, tilt: float) -> dict[str, Any]:
        def degrees(angle: int) -> str:
            return f"{number(angle)}°"

        return {
            "turn": slider("turn", range(-180, 181, 3), near=turn, show=degrees),
            "tilt": slider("tilt", range(0, 91, 3), near=tilt, show=degrees),
        }

    def drag(self) -> Drag:
        return Drag(self.ax, ("turn", "tilt"), "bowl", turn=True)

    def theta_at(self, u: float, v: float) -> Array:
        return self.problem.best + (np.array([u, v]) * self.radii) @ self.directions

    def look(self, turn: float, tilt: float) -> None:
        """Draw the bowl from one side: turned about its upright, and tilted toward the eye."""
        turn, tilt = np.radians([turn, tilt])
        right = np.array([np.cos(turn), np.sin(turn)])
        away = np.array([-np.sin(turn), np.cos(turn)])
        self._flat_camera = np.column_stack([right, np.sin(tilt) * away])
        self._rise = max(np.cos(tilt), EDGE_ON)
        self._path: Array = np.empty((0, 2))
        self._frame_the_view()
        self._draw_floor()
        self._draw_walls(away, tilt)

    def _frame_the_view(self) -> None:
        """Scale the bowl and its shadow to fill the panel."""
        self._shift = np.zeros(2)
        self._zoom = 1.0
        outline = np.vstack([self._on_wall(CIRCLE), self._on_floor(self._corners)])
        middle = (outline.min(axis=0) + outline.max(axis=0)) / 2
        room = np.array(self.ax.viewLim.size) - 2 * ROOM_FOR_WORDS
        self._zoom = float(np.min(room / np.maximum(np.ptp(outline, axis=0), LEAST_VIEW)))
        self._shift = np.array(self.ax.viewLim.size) / 2 - self._zoom * middle

    def _project(self, places: Array, heights: Any) -> Array:
        flat = places @ self._to_floor @ self._flat_camera
        lift = np.multiply.outer(heights, [0, self._rise])
        return self._zoom * (flat + lift) + self._shift

    def _on_wall(self, places: Array) -> Array:
        return self._project(places, DEPTH * np.sum(places**2, axis=-1))

    def _on_floor(self, places: Array) -> Array:
        return self._project(places, -GAP_ABOVE_THE_FLOOR)

    def _draw_floor(self) -> None:
        corners = self._on_floor(self._corners)
        pen.polygons(self.ax, corners[None], (INK, 0.03), edge=FAINT, zorder=FLOOR)
        rings = self._on_floor(RADII[:, None, None] * CIRCLE)
        pen.layers(self.ax, rings, (GROUND, 0.07), edgecolor=(GROUND, 0.35), zorder=FLOOR)
        stalk = np.array([self._on_floor(np.zeros(2)), self._on_wall(np.zeros(2))])
        pen.line_through(self.ax, stalk, FAINT, width=1, linestyle=":", zorder=FLOOR)

    def _draw_walls(self, away: Array, tilt: float) -> None:
        # The eye sees the inside of the far wall and the outside of the near one. They meet at
        # the bowl's outline, which in (u, v) is a straight line at right angles to `inward`.
        inward = np.linalg.solve(self._to_floor.T, away)
        outline = -np.sin(tilt) / (2 * DEPTH * self._rise * np.linalg.norm(inward))
        outline = max(outline, -1)
        inward /= np.linalg.norm(inward)

        def strips(radii: Any, *, near: Any, far: Any) -> Array:
            return self._on_wall(_strips(radii, near, far, inward))

        inside = strips(SHADING_RADII, near=outline, far=1)
        pen.layers(self.ax, inside, (GROUND, 0.12), zorder=FAR_WALL)
        rings = RADII[1:, None, None] * CIRCLE
        self._draw_rings(rings, RING_LINE, width=0.8, zorder=FAR_WALL)
        sees_the_outside = outline > -1
        if sees_the_outside:
            outside = strips([1], near=-1, far=outline)
            pen.polygons(self.ax, outside, (PAPER, 0.7), zorder=NEAR_WALL)
            band_edges = outline - SHADING_BANDS * (1 + outline)
            toward_the_edge = strips(1, near=band_edges, far=outline)
            toward_the_bottom = strips(SHADING_RADII[::2], near=-1, far=outline)
            shades = np.vstack([toward_the_edge, toward_the_bottom])
            pen.layers(self.ax, shades, (GROUND, 0.065), zorder=NEAR_WALL)
            is_in_front = rings @ inward < outline
            in_front = np.where(is_in_front[..., None], rings, np.nan)
            self._draw_rings(in_front, RING_LINE, width=0.8, zorder=NEAR_WALL)
        self._draw_rings(CIRCLE[None], GROUND, width=1.6, zorder=NEAR_WALL)
        pen.star(self.ax, self._on_wall(np.zeros(2)), clip_on=False)

    def _draw_rings(self, rings: Array, colour: Colour, **more: Any) -> None:
        points = self._on_wall(rings)
        pen.lines(self.ax, points[..., 0], points[..., 1], colour, **more)

    def contour(self, J: float, colour: Colour) -> None:
        """A level slice through the bowl, and its shadow."""
        lowest = self.problem.lowest
        ring = np.sqrt((J - lowest) / (self.rim - lowest)) * CIRCLE
        pen.line_through(self.ax, self._on_floor(ring), colour, width=1.3, linestyle=":")
        tint = (str(colour), SLICE_OPACITY * self._rise)
        pen.polygons(self.ax, self._on_wall(ring[None]), tint, zorder=SLICE)
        self._draw_rings(ring[None], colour, width=2)

    def path(self, thetas: Array) -> int | None:
        """A run on the wall, and its shadow. Returns any step that takes it over the rim."""
        places = (thetas - self.problem.best) @ self.directions.T / self.radii
        outside = np.flatnonzero(np.linalg.norm(places, axis=1) > 1)
        leaves_at = int(outside[0]) if len(outside) else None
        shadow = self._on_floor(places[:leaves_at])
        pen.line_through(self.ax, shadow, (PATH, 0.45), width=1, zorder=SHADOW)
        if leaves_at is not None:
            places = places[: leaves_at + 1]
        self._path = self._on_wall(places)
        # Words just over or under the star would seem to name it.
        through_the_star = self._on_wall(np.zeros(2)) + np.outer([-1, 1], [0, CLEAR_OF_THE_STAR])
        draw_path(self.ax, self._path, avoid=through_the_star)
        return leaves_at

    def name_the_parts(self) -> None:
        """Call it last, so that these words keep clear of a path's."""
        bottom = self._on_wall(np.zeros(2))
        words.callout(self.ax, bottom, "best line", BEST, gap=12, weight="bold")
        self._name_the_rim()
        self._name_the_floor()

    def _name_the_rim(self) -> None:
        """On the far side of the valley, or else the near one, if either has room."""
        rim = self._on_wall(CIRCLE[::2])
        next_ring = self._on_wall(RADII[1] * CIRCLE[::2])  # Words on it would seem to name it.
        gap = [np.nan, np.nan]
        lines = np.vstack([rim, gap, next_ring, gap, self._path])
        sides = self._on_wall(np.array([(0, 1), (0, -1)]))
        text = f"top edge: J = {number(self.rim)}"
        for at in sorted(sides, key=lambda point: point[1], reverse=True):
            if words.callout(self.ax, at, text, MUTED, avoid=lines, gap=7, optional=True):
                return

    def _name_the_floor(self) -> None:
        """Beside its two nearer edges, where they can be told apart and have room."""
        middle = self._on_floor(np.zeros(2))
        halves = self._on_floor(self._half_sides) - middle
        for name, side, outward in zip(self._side_names, halves, halves[::-1], strict=True):
            text = f"{name} →"
            if side[0] < 0:  # The words would be upside down.
                text = f"← {name}"
                side = -side
            angle = np.arctan2(side[1], side[0])
            below = np.array([np.sin(angle), -np.cos(angle)])
            too_short = 2 * np.linalg.norm(side) < text_width(text)
            edge_on = abs(outward @ below) < EDGE_WORDS_OUTSIDE / 2
            if too_short or edge_on:
                continue
            edge = middle + outward if outward @ below > 0 else middle - outward
            at = edge + EDGE_WORDS_OUTSIDE * below
            words.slanted(self.ax, at, text, MUTED, angle=np.degrees(angle))


def _strips(radii: Any, near: Any, far: Any, inward: Array) -> Array:
    """Outlines of the parts of discs that lie from `near` to `far` in the direction `inward`."""
    radii, near, far = (each[:, None] for each in np.broadcast_arrays(radii, near, far))
    first = np.arccos(np.clip(near / radii, -1, 1))
    last = np.arccos(np.clip(far / radii, -1, 1))
    angles = first + ALONG_AN_ARC * (last - first)
    arcs = radii[..., None] * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    arcs_back = arcs[:, ::-1] * [1, -1]  # on the other side
    # A chord is straight here, but it bends on the wall, so it needs points along it too.
    crossing = np.column_stack([np.ones(len(ALONG_A_CHORD)), ALONG_A_CHORD])
    far_chords = arcs[:, -1:] * crossing
    near_chords = arcs_back[:, -1:] * crossing
    outlines = np.hstack([arcs, far_chords, arcs_back, near_chords])
    sideways = [-inward[1], inward[0]]
    return outlines @ np.array([inward, sideways])
