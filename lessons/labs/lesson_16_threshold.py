"""Lesson 16: judging a classifier on rows that it has not seen."""

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.drawing import (
    FIT,
    GROUND,
    INK,
    MUTED,
    counted,
    number,
    pen,
    set_up_board,
    side_by_side,
    words,
)

from .. import maths
from ..live import Plan, lab, slider
from .lesson_16 import WRONG_KEY, best_curve, masses_and_classes
from .panels import ClassPanel

HELD_OUT = 100  # the last rows. The penguins come shuffled.
THRESHOLDS = np.arange(1, 100) / 100

# Each place in the table, as (is it a Gentoo?, does the model say so?), and its usual name.
OUTCOMES = {
    (True, False): "false negatives",
    (True, True): "true positives",
    (False, False): "true negatives",
    (False, True): "false positives",
}
BOX = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
BOX_GAP = 2  # points
ROOM_FOR_HEADINGS = 24  # points


class ConfusionTable:
    """Four boxes, which stand as the four corners of the chart beside them do."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        set_up_board(ax, title="The confusion table")
        self.box_size = np.array([ax.bbox.width, ax.bbox.height - ROOM_FOR_HEADINGS]) / 2
        for (is_gentoo, says_yes), name in OUTCOMES.items():
            middle = self._middle(is_gentoo, says_yes)
            corners = middle + BOX * (self.box_size / 2 - BOX_GAP)
            shade = (GROUND, 0.18) if is_gentoo == says_yes else (INK, 0.05)
            pen.polygons(ax, corners[None], shade)
            words.label(ax, middle, name, MUTED, dy=-14)
        half_width, half_height = self.box_size / 2
        for says_yes, heading in [(False, "says no"), (True, "says yes")]:
            words.label(ax, self._middle(True, says_yes), heading, dy=half_height + 4)
        for is_gentoo, heading in [(False, "other"), (True, "Gentoo")]:
            words.label(ax, self._middle(is_gentoo, False), heading, dx=-half_width - 5)

    def _middle(self, is_gentoo: bool, says_yes: bool) -> maths.Array:
        return self.box_size * (np.array([says_yes, is_gentoo]) + 0.5)

    def show(self, counts: dict[tuple[bool, bool], int]) -> None:
        for outcome, count in counts.items():
            words.label(self.ax, self._middle(*outcome), str(count), size=24, weight="bold")


@lab(controls=["threshold"])
def confusion() -> Plan:
    """A sigmoid cut by a threshold over held-out penguins, beside a table of its answers."""
    all_masses, all_classes = masses_and_classes()
    theta = best_curve(maths.with_ones(all_masses[:-HELD_OUT]), all_classes[:-HELD_OUT])
    mass = all_masses[-HELD_OUT:]
    y = all_classes[-HELD_OUT:]
    probabilities = maths.sigmoid(maths.with_ones(mass) @ theta)

    figure, (left, right) = side_by_side()
    panel = ClassPanel(left, mass, y, title=f"{HELD_OUT} held-out penguins", held_out=True)
    words.label(left, (1, 1), WRONG_KEY, MUTED, dx=-1, dy=5, transform=left.transAxes)
    panel.curve(theta)
    table = ConfusionTable(right)

    def draw(threshold: float) -> str:
        says_yes = probabilities > threshold
        counts = {
            (is_gentoo, answer): int(np.sum((y == is_gentoo) & (says_yes == answer)))
            for is_gentoo, answer in OUTCOMES
        }
        table.show(counts)
        panel.mark(panel.wrong(says_yes))
        score = np.log(threshold / (1 - threshold))  # at which the sigmoid is the threshold
        boundary = (score - theta[0]) / theta[1]
        pen.upright(left, boundary, (INK, 0.6))
        pen.line(left, [left.viewLim.x0, boundary], [threshold] * 2, FIT, width=1.2, linestyle="--")
        pen.mark(left, (boundary, threshold), FIT)
        words.label(left, (boundary, 1.085), "says no", MUTED, dx=-5)
        words.label(left, (boundary, 1.085), "says yes", MUTED, dx=5)
        accuracy = np.mean(says_yes == y)
        return (
            f"With a threshold of {number(threshold)}, the model says yes above "
            f"{number(boundary)} kg. It says no to {counted(counts[True, False], 'Gentoo')}, and "
            f"yes to {counted(counts[False, True], 'other bird')}. Its accuracy is {accuracy:.0%}."
        )

    controls = {"threshold": slider("threshold", THRESHOLDS, near=0.5, show=number)}
    presets = {"Find every Gentoo": {"threshold": 0.05}, "Say yes only if sure": {"threshold": 0.9}}
    return Plan(figure, draw, controls, presets)
