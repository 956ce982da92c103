"""The reader's refusals, put to the learner as lists to choose from."""

from collections.abc import Callable
from typing import Any, TypeVar

import ipywidgets as widgets

from downhill_kit.live.closing import close_widget
from downhill_kit.tables import Refusal

from .layout import alert, explain, words

Result = TypeVar("Result")

LABELS = {"decimal": "numbers", "last_row": "rows", "header": "first row"}  # by argument


class Unanswered(ValueError):
    """The reading waits for an answer, and its question is already on show."""


class Questions:
    """An answer is remembered, but only for the very question that it was given to."""

    def __init__(self, on_answer: Callable[[], None]) -> None:
        self.widget = widgets.VBox()
        self.arguments: dict[str, Any] = {}
        self._asked: dict[str, Any] = {}  # each refusal so far, and the box that shows it
        self._on_answer = on_answer

    def settle(self, read: Callable[..., Result], given: dict[str, Any]) -> Result:
        """Call `read` with the given arguments, and with the answers to any that it asks for."""
        self.arguments = dict(given)
        on_show = []
        try:
            while True:
                try:
                    return read(**self.arguments)
                except Refusal as refusal:
                    if not refusal.choices or refusal.argument in self.arguments:
                        raise
                    on_show.append(self._box_for(refusal))
                    self.arguments[refusal.argument] = _answer(refusal, on_show[-1])
        finally:
            self.widget.children = on_show

    def _box_for(self, refusal: Refusal) -> Any:
        if repr(refusal) not in self._asked:
            answers = widgets.Dropdown(
                description=LABELS.get(refusal.argument, refusal.argument),
                options=["choose…", *(choice.meaning for choice in refusal.choices)],
                layout={"width": "34em", "max_width": "98%"},
            )
            answers.observe(lambda _: self._on_answer(), "index")
            self._asked[repr(refusal)] = widgets.VBox([widgets.HTML(), answers])
        return self._asked[repr(refusal)]

    def clear(self) -> None:
        self.arguments = {}
        self.widget.children = []

    def close(self) -> None:
        for box in self._asked.values():
            close_widget(box)


def _answer(refusal: Refusal, box: Any) -> object:
    question, answers = box.children
    if not answers.index:
        question.value = alert(explain(refusal))
        raise Unanswered(explain(refusal))
    question.value = words(refusal.problem)
    return refusal.choices[answers.index - 1].value
