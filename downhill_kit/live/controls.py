"""The controls that a lab's author makes: sliders over listed numbers, points, and drags."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import ipywidgets
import numpy as np
import traitlets
from matplotlib.axes import Axes

from .panel import Panel, all_axes, fractions

FARTHEST = 1e9  # that an open-ended slider goes
FLOAT_DIGITS = 15  # as many as a float holds without showing round-off


def plain_number(number: float) -> str:
    return f"{number:,g}".replace("-", "−")


class Slider(ipywidgets.SelectionSlider):  # type: ignore[misc]
    """A slider over listed numbers. Unlike a float slider, it is not rounded by the browser."""

    # The kernel need not send each move back to the browser that made it.
    index = traitlets.Int(0).tag(sync=True, echo_update=False)
    options: Any
    value: Any
    show: Callable[[Any], str]
    open_ended = False

    def limits(self) -> tuple[float, float]:
        """The least and the greatest value that it can be given."""
        if self.open_ended:
            return -FARTHEST, FARTHEST
        return self.options[0][1], self.options[-1][1]

    def exact_text(self, value: Any) -> str:
        """As `show` writes the value, unless that would drop some of its digits."""
        roundings = {float(f"{value:.{digits}g}") for digits in range(1, FLOAT_DIGITS + 1)}
        in_full = f"{value:.{FLOAT_DIGITS}g}"
        shorter = {type(value)(number) for number in (roundings | {0}) - {float(in_full)}}
        text = self.show(value)
        if any(self.show(number) == text for number in shorter if self._reaches(number)):
            return in_full.replace("-", "−")
        return text

    def _reaches(self, number: float) -> bool:
        lowest, highest = self.limits()
        return lowest <= number <= highest

    def move_to(self, value: Any) -> None:
        """Move to a value, making it a stop if it is not one."""
        lowest, highest = self.limits()
        whole = isinstance(self.value, int)
        in_range = isinstance(value, Real) and self._reaches(float(value))
        if not in_range or (whole and value % 1):
            kind = "a whole number" if whole else "a number"
            raise ValueError(f"it must be {kind} from {lowest:g} to {highest:g}")
        value = type(self.value)(value)
        if value not in [stop for _, stop in self.options]:
            self._add_stop(value)
        self.value = value

    def _add_stop(self, value: Any) -> None:
        texts = {stop: text for text, stop in self.options}
        text = self.exact_text(value)
        if text in texts.values():  # ipywidgets cannot tell apart two stops that read the same.
            text = repr(value).replace("-", "−")
        texts[value] = text
        index = self.index
        # The browser lengthens the track only for a message that leaves the index as it is.
        with self.hold_sync():
            self.options = [(texts[stop], stop) for stop in sorted(texts)]
            self.index = index


def slider(
    label: str,
    stops: Iterable[Any],
    near: float,
    show: Callable[[Any], str] = plain_number,
    open_ended: bool = False,
) -> Slider:
    """A slider that stops at the given numbers, and starts at the one nearest to `near`.

    If it is `open_ended`, a first or typed value beyond its ends becomes a new end.
    """
    numbers = np.unique(list(stops)).tolist()
    made = Slider(
        description=label,
        options=[(show(number), number) for number in numbers],
        value=min(numbers, key=lambda number: abs(number - near)),
    )
    made.show = show
    made.open_ended = open_ended
    return made


class Points(ipywidgets.Widget):  # type: ignore[misc]
    """A list of [x, y] with no look of its own: a Drag moves its points in the picture."""

    value = traitlets.List(traitlets.List(traitlets.CFloat(), minlen=2, maxlen=2)).tag(
        sync=True, echo_update=False
    )


@dataclass
class Drag:
    """Lets the pointer and the arrow keys set two sliders, or one Points, on linear axes."""

    ax: Axes
    controls: tuple[str, ...]
    label: str
    count: tuple[int, int] | None = None  # the fewest and most points, if they may be added
    turn: bool = False  # follow the pointer's movement, and not its place

    def spec(self, panels: list[Panel]) -> dict[str, Any]:
        holders = [panel for panel in panels if self.ax in all_axes(panel.holder)]
        if not holders:
            raise ValueError(
                f"The drag {self.label!r} is on axes that are not in the lab's figure."
            )
        return {
            "controls": self.controls,
            "label": self.label,
            "count": self.count,
            "turn": self.turn,
            "panel": holders[0].number,
            "box": fractions(self.ax.bbox, holders[0].holder.bbox),
            "limits": np.array([self.ax.get_xlim(), self.ax.get_ylim()]).tolist(),
        }
