"""A control's stops on a page: its own, those of its presets, and the numbers that are named."""

from collections.abc import Sequence
from math import isclose
from typing import Any

from ...live.inputs import Control
from .named import numbers_in
from .selection import Scale


class Stops:
    """`values` and `texts` are in order, and a page knows each stop by its place among them."""

    def __init__(self, control: Control, preset_values: list[Any], named: Sequence[float]) -> None:
        self.control = control
        self.spec = control.spec()
        self.is_slider = control.kind == "slider"
        self.values = list(control.values)
        self.texts = [self._text(value) for value in self.values]
        for value in [control.first, *preset_values]:
            if control.kind != "list" and value not in self.values:
                self._add(value)
        for number in named:
            if self._takes(number) and self._find_number(number) is None:
                self._add(int(number) if self.spec["whole"] else float(number))

    def _text(self, value: Any) -> str:
        return "" if self.control.kind == "points" else self.control.text(value)

    def _find_number(self, number: float) -> int | None:
        """The stop that is this number, or else one that reads as it."""
        for place, value in enumerate(self.values):
            if isclose(value, number):
                return place
        for place, readings in enumerate(map(numbers_in, self.texts)):
            if number in readings:
                return place
        return None

    def _is_number_slider(self) -> bool:
        return self.is_slider and bool(self.spec["numbers"])

    def _takes(self, number: float) -> bool:
        if not self._is_number_slider():
            return False
        if self.control.has_options and not self.spec["limits"]:
            return False
        if self.spec["whole"] and number % 1:
            return False
        return min(self.values) <= number <= max(self.values)

    def _add(self, value: Any) -> None:
        place = len(self.values)
        if self.is_slider:
            place = sum(stop < value for stop in self.values)
        self.values.insert(place, value)
        self.texts.insert(place, self._text(value))

    def place(self, value: Any) -> int:
        """The place of a value that is one of the stops."""
        for place, stop in enumerate(self.values):
            if stop is value:  # Arrays cannot be compared as a whole.
                return place
        return self.values.index(value)

    def places(self, numbers: Sequence[float]) -> set[int]:
        if not self._is_number_slider():
            return set()
        return {place for place in map(self._find_number, numbers) if place is not None}

    def scale(self, nearby: Sequence[float], anywhere: Sequence[float]) -> Scale:
        return Scale(
            len(self.values), self.control.kind, self.places(nearby), self.places(anywhere)
        )

    def page_spec(self, notebook_spec: dict[str, Any]) -> dict[str, Any]:
        """What the view knows of a control. On a page, every state is a place."""
        shared = ("name", "kind", "label", "whole", "kept", "resets")
        return {key: notebook_spec[key] for key in shared} | {
            "stops": list(range(len(self.values))),
            "numbers": [float(value) for value in self.values] if self.spec["numbers"] else [],
            "texts": self.texts,
            "first": self.place(self.control.first),
        }
