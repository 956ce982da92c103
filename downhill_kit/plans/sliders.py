"""Sliders that stop at round numbers."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from ..drawing.numerals import number, to_digits
from ..drawing.ticks import round_numbers
from ..live.controls import slider

DIGITS_SHOWN = 6
MOST_ROUND_STOPS = 300
SEEDS = range(1, 31)


def log_slider(label: str, *, low: float, high: float, near: float, stops: int = 140) -> Any:
    """A slider that multiplies as it goes, by way of two-digit numbers."""
    values = [to_digits(value, 2) for value in np.geomspace(low, high, stops)]
    return slider(label, values, near, show=partial(number, digits=DIGITS_SHOWN))


def round_slider(
    label: str, *, low: float, high: float, near: float, also: Iterable[float] = ()
) -> Any:
    """A slider in even steps, with `also` as further stops. Its first value may lie beyond it."""
    values = [*round_numbers(low, high, MOST_ROUND_STOPS), *also]
    stops = [to_digits(value, DIGITS_SHOWN) for value in values if low <= value <= high]
    return slider(label, stops, near, show=partial(number, digits=DIGITS_SHOWN), open_ended=True)


def seed_slider() -> Any:
    return slider("random seed", SEEDS, near=1)


def tens(low: int, high: int, each: Iterable[int] = (1, 2, 5)) -> list[float]:
    """Round numbers, from 10 to the power `low` until 10 to the power `high`."""
    return [float(f"{digit}e{power}") for power in range(low, high) for digit in each]
