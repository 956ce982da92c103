"""A lab's controls as the browser knows them.

The browser holds a control's "state": the index of an option, or else the value itself.
A control's "stops" are the states that it can have, in order.
"""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import traitlets

from .controls import Points, Slider, plain_number

MOST_STOPS = 2000  # that are listed for a stock slider with very fine steps
ROUNDING = 1e-9
RANGE_TRAITS = ("options", "min", "max", "step", "base")  # Changing one changes the stops.


def _options(widget: Any) -> list[tuple[str, Any]]:
    """The text and the value of each option, from any of the forms that ipywidgets takes."""
    options = widget.options
    if isinstance(options, Mapping):
        options = list(options.items())
    if all(isinstance(option, list | tuple) and len(option) == 2 for option in options):
        return [(str(text), value) for text, value in options]
    return [(str(value), value) for value in options]


def _steps(widget: Any) -> list[float]:
    """The values of a stock slider."""
    count = int((widget.max - widget.min) / widget.step + ROUNDING)
    stride = count // MOST_STOPS + 1
    steps = [widget.min + i * widget.step for i in range(0, count + 1, stride)]
    if widget.has_trait("base"):
        return [widget.base**exponent for exponent in steps]
    return steps


def _kind(name: str, widget: Any) -> str:
    if isinstance(widget, Points):
        return "points"
    if widget.has_trait("options"):
        state = widget.index
        kind = "slider" if widget.has_trait("readout") else "list"
    elif widget.has_trait("step") and widget.has_trait("max"):
        state = widget.value
        kind = "slider"
    elif isinstance(getattr(widget, "value", None), bool):
        return "checkbox"
    else:
        raise ValueError(f"The control {name} must be a slider, a checkbox or a list of options.")
    if isinstance(state, tuple):
        raise ValueError(f"The control {name} holds several values. Use one control for each.")
    return kind


class Control:
    """One widget. Its `kind` is "slider", "checkbox", "list" or "points"."""

    def __init__(self, name: str, widget: Any) -> None:
        self.name = name
        self.widget = widget
        self.kind = _kind(name, widget)
        if widget.comm is None:
            raise ValueError(f"The control {name} is closed. Run the cell that makes it again.")
        self.has_options = widget.has_trait("options")
        self.trait = "index" if self.has_options else "value"  # the one that holds the state
        self.first = widget.value
        self.is_continuous = getattr(widget, "continuous_update", False)
        self.texts: list[str] = []
        self.values: list[Any] = []
        self.read_stops()

    def read_stops(self) -> None:
        if self.has_options:
            options = _options(self.widget)
            self.texts = [text for text, _ in options]
            self.values = [value for _, value in options]
        elif self.kind == "slider":
            self.values = _steps(self.widget)
        elif self.kind == "checkbox":
            self.values = [False, True]

    def start_at(self, value: Any) -> None:
        """Take the first value that a user asked for, or say why not."""
        try:
            self._set(value)
        except (ValueError, traitlets.TraitError) as error:
            raise ValueError(f"Cannot use {self.name}={value!r}: {error}") from None
        self.first = self.widget.value
        self.read_stops()

    def _set(self, value: Any) -> None:
        if isinstance(self.widget, Slider):
            self.widget.move_to(value)
            return
        if self.has_options and value not in self.values:
            raise ValueError(f"it must be one of {self.values}")
        self.widget.value = value.tolist() if isinstance(value, np.ndarray) else value
        if self.widget.has_trait("max") and self.widget.value != value:  # It clamps in silence.
            raise ValueError("it is outside the slider's range")

    def take_state(self, state: Any) -> None:
        """Take a state from the browser with no echo, which could arrive after a newer move."""
        with self.widget._lock_property(**{self.trait: state}):
            self.widget.set_trait(self.trait, state)

    def text(self, value: Any) -> str:
        """How a slider or a list shows a value. A slider's need not be at a stop."""
        if self.has_options and value in self.values:
            return self.texts[self.values.index(value)]
        if isinstance(self.widget, Slider):
            return self.widget.exact_text(value)
        return plain_number(value)

    def decode(self, state: Any) -> Any:
        if self.has_options and state is not None:
            return self.values[state]
        return state

    def encode(self, value: Any) -> Any:
        """The state for a value. A number goes to the nearest option."""
        if not self.has_options or value is None:
            return value
        if isinstance(value, Real) and self._is_numeric():
            return int(np.argmin(np.abs(np.array(self.values, dtype=float) - value)))
        for index, option in enumerate(self.values):
            if option is value:  # Arrays cannot be compared as a whole.
                return index
        # Python may have changed the options since the lab was made.
        return self.values.index(value) if value in self.values else 0

    def check_preset(self, value: Any) -> None:
        is_number = isinstance(value, Real) and self._is_numeric()
        if self.has_options and value is not None and not is_number and value not in self.values:
            raise ValueError(f"Cannot use {self.name}={value!r}: it must be one of {self.values}")

    def _is_numeric(self) -> bool:
        return all(isinstance(value, Real) for value in self.values)

    def spec(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "kind": self.kind,
            "label": getattr(self.widget, "description", self.name),
            "id": self.widget.model_id,
            "trait": self.trait,
            "continuous": self.is_continuous,
            "stops": list(range(len(self.values))) if self.has_options else self.values,
            "numbers": [float(value) for value in self.values] if self._is_numeric() else [],
            "texts": self.texts,
            "first": self.encode(self.first),
            # Any number within these limits can be typed, and becomes a stop.
            "limits": self.widget.limits() if isinstance(self.widget, Slider) else None,
            "whole": all(isinstance(value, int) for value in self.values),
        }
