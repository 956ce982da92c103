"""The calculus primer: a curve is straight when you look closely."""

import numpy as np

from downhill_kit.drawing import (
    GROUND,
    HALF_THE_FIGURE,
    INK,
    MUTED,
    PATH,
    number,
    pen,
    set_up_axes,
    set_up_board,
    side_by_side,
    words,
)

from ..live import Plan, lab, slider
from ..maths import Array

XLIM = (-3.5, 3.5)
YLIM = (-1.5, 12.5)
WINDOW = 2.2  # nudges, to each side of the point
NUDGES = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1]
LOOKS_STRAIGHT = 0.02  # a nudge
BOX = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])


def f(x: Array | float) -> Array:
    return np.square(x)


@lab(controls=["x", "nudge"])
def zoom() -> Plan:
    """A parabola with a box round one point, beside that box magnified, with a nudge and a rise."""
    figure, (left, right) = side_by_side(HALF_THE_FIGURE)
    set_up_axes(left, title="The curve f(x) = x²", xlabel="x", ylabel="f(x)", xlim=XLIM, ylim=YLIM)
    everywhere = np.linspace(*XLIM, 81)
    pen.line(left, everywhere, f(everywhere), GROUND, width=2.4)
    set_up_board(right, title="Inside the box")
    half_board = np.array(right.bbox.size) / 2
    pen.line_through(right, half_board + half_board * BOX, MUTED, width=1, clip_on=False)
    box_shape = np.array([1, np.ptp(YLIM) / np.ptp(XLIM)])  # as the whole chart's

    def draw(x: float, nudge: float) -> str:
        here = np.array([x, f(x)])
        rise = float(f(x + nudge) - f(x))
        half_box = WINDOW * nudge * box_shape
        pen.line_through(left, here + half_box * BOX, MUTED, width=1)
        pen.mark(left, here, PATH, size=7)

        def magnified(points: Array) -> Array:
            return half_board + half_board * (points - here) / half_box

        near = x + half_box[0] * np.linspace(-1, 1, 41)
        curve = magnified(np.column_stack([near, f(near)]))
        tangent = magnified(np.column_stack([near, f(x) + 2 * x * (near - x)]))
        start, corner, end = magnified(here + np.array([(0, 0), (nudge, 0), (nudge, rise)]))
        pen.line_through(right, curve, GROUND, width=2.4)
        pen.line_through(right, tangent[[0, -1]], INK, width=1.1, linestyle="--")
        pen.line_through(right, np.array([start, corner, end]), PATH)
        pen.mark(right, start, PATH)
        away = -8 if rise >= 0 else 8
        words.label(right, (start + corner) / 2, "nudge", PATH, dy=away, weight="bold")
        words.callout(right, (corner + end) / 2, "rise", PATH, avoid=curve, weight="bold")
        corner_name = "bottom right" if x >= 0 else "bottom left"
        words.note(right, "dashed: the tangent", MUTED, corner=corner_name, bbox=words.ON_PAPER)

        caption = (
            f"At x = {number(x)}, rise ÷ nudge = {number(rise, 7)} ÷ {number(nudge)} = "
            f"{number(rise / nudge, 5)}. The tangent's slope is {number(2 * x)}."
        )
        if nudge <= LOOKS_STRAIGHT:
            return f"{caption} From this close, the curve looks like its tangent."
        return caption

    places = [tenths / 10 for tenths in range(-20, 21)]
    controls = {
        "x": slider("the point x", places, near=1, show=number),
        "nudge": slider("nudge", NUDGES, near=0.5, show=number),
    }
    presets = {
        "Close up": {"nudge": 0.001},
        "On the left": {"x": -1.5, "nudge": 0.001},
        "At the bottom": {"x": 0, "nudge": 0.001},
    }
    return Plan(figure, draw, controls, presets)
