"""A limit on what one cell displays in the browser, as printing.py limits what it prints."""

from collections.abc import Callable
from typing import Any

MOST_SHOWN = 100  # outputs at one time
MOST_MESSAGES = 1_000  # An animation sends two for each frame: a clearing, and a picture.
MOST_CHARACTERS = 20_000_000
NOTICE = "[This cell displays too much to show. Its last output will follow when it ends.]"


class DisplayLimit:
    """Stands before IPython's display publisher."""

    def __init__(self, publish: Callable[..., None], clear_output: Callable[..., None]) -> None:
        self.send_display = publish
        self.send_clear = clear_output
        self.begin()

    def begin(self) -> None:
        self.shown = 0
        self.messages = 0
        self.characters = 0
        self.is_full = False
        self.owes_a_clear = False
        self.last: Callable[[], None] | None = None

    def admits(self, characters: int) -> bool:
        self.messages += 1
        self.characters += characters
        if not self.is_full and (
            self.shown > MOST_SHOWN
            or self.messages > MOST_MESSAGES
            or self.characters > MOST_CHARACTERS
        ):
            self.is_full = True
            self.send_display({"text/plain": NOTICE})
        return not self.is_full

    def publish(self, data: dict[str, Any], *arguments: Any, **options: Any) -> None:
        def send() -> None:
            self.send_display(data, *arguments, **options)

        if not options.get("update"):
            self.shown += 1
        if self.admits(sum(len(form) for form in data.values() if isinstance(form, str | bytes))):
            send()
        else:
            self.last = send

    def clear_output(self, wait: bool = False) -> None:
        self.shown = 0
        if self.admits(0):
            self.send_clear(wait)
        else:
            self.owes_a_clear = True
            self.last = None

    def end_cell(self) -> None:
        if self.owes_a_clear:
            self.send_clear(False)
        if self.last:
            self.last()
        self.begin()
