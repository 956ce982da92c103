"""A simulated learner, who moves a lab at random and at a person's pace."""

import math
import random
import time
from typing import NamedTuple

import numpy as np

from tests.browser.notebook import place

from . import stopwatch as watch

# Fitts's law: a reach takes REACH + PER_BIT × log₂(distance ÷ target + 1) seconds.
REACH = 0.1
PER_BIT = 0.1
TARGET_PX = 20
HOVER = (0.05, 0.2)  # seconds between arriving and pressing
LOOK = (0.15, 0.35)  # seconds between seeing a picture and starting the next move
DRAG_FRAMES = 30
TRIES = 10


class Move(NamedTuple):
    kind: str
    ms: float
    cached: bool


def eased(share):
    """The share of a reach that is done at this share of its time: the minimum-jerk curve."""
    return 10 * share**3 - 15 * share**4 + 6 * share**5


class Learner:
    """If `sudden`, the pointer gives no warning of where it will press, as with a finger."""

    def __init__(self, page, seed, sudden=False):
        self.page = page
        self.chance = random.Random(seed)
        self.sudden = sudden
        self.mouse = watch.Mouse(page)
        self.drag_rates = []  # pictures a second, in each drag in the picture

    def use(self, lab, count):
        """Make and time this many moves. Each kind that the lab offers is equally likely."""
        kinds = {
            "click": (self.click, ".noUi-base, [type=checkbox]"),
            "arrow key": (self.press_arrow, "[role=slider], select, .lab-handle"),
            "preset": (self.press_preset, ".lab-preset"),
            "drag": (self.drag, ".lab-handle:not(.lab-outside)"),
        }
        moves = []
        for _ in range(TRIES * count):  # Some change nothing, as a key at a slider's end does.
            offered = [kind for kind, (_, parts) in kinds.items() if lab.locator(parts).count()]
            kind = self.chance.choice(offered)
            act, parts = kinds[kind]
            act(self.chance.choice(lab.locator(parts).all()))
            if timed := watch.latency(self.page):
                moves.append(Move(kind, timed["ms"], timed["cached"]))
            if len(moves) == count:
                break
            self.wait(LOOK)
        return moves

    def wait(self, span):
        time.sleep(self.chance.uniform(*span))

    def reach(self, target):
        hover = self.chance.uniform(*HOVER)
        if not self.sudden:
            start = np.array(self.mouse.place)
            seconds = REACH + PER_BIT * math.log2(math.dist(start, target) / TARGET_PX + 1)
            began = time.perf_counter()
            while (share := (time.perf_counter() - began) / seconds) < 1:
                self.mouse.move(start + eased(share) * (target - start))
            self.mouse.move(target)
            time.sleep(hover)

    def click_on(self, target):
        self.reach(target)
        self.mouse.press(target)
        self.mouse.release()

    def click(self, control):
        self.click_on(place(control, across=self.chance.uniform(0.02, 0.98)))

    def press_preset(self, button):
        self.click_on(place(button))

    def press_arrow(self, control):
        control.focus()
        self.wait(HOVER)
        self.page.keyboard.press(self.chance.choice(["ArrowLeft", "ArrowRight"]))

    def drag(self, handle):
        """It ends at full speed, so its last picture is one that could hardly be foreseen."""
        across = self.chance.uniform(0.05, 0.95)
        down = self.chance.uniform(0.05, 0.95)
        start = place(handle)
        end = place(handle.locator(".."), across, down)
        self.reach(start)
        self.drag_rates.append(watch.drag_rate(self.mouse, start, end, steps=DRAG_FRAMES))
