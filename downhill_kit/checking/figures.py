"""Keep what a function draws with pyplot out of the notebook."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import unwrap
from typing import Any

ENDINGS = ("show", "close", "clf")  # pyplot's ways to be done with a picture


@contextmanager
def held_figures() -> Iterator[list[Any]]:
    """Figures made in this block are closed, and never shown. They are in the list when it ends."""
    figures: list[Any] = []
    pyplot: Any = sys.modules.get("matplotlib.pyplot")
    if pyplot is None:  # Nobody has imported it, and it is slow to load.
        yield figures
        return

    already_open = pyplot.get_fignums()
    finished = set(already_open)  # the figures that nothing more may be drawn on
    before = {name: getattr(pyplot, name) for name in ("gcf", "figure", *ENDINGS)}
    # A lab refuses pyplot while it draws, but a learner's function in it may still plot.
    real = {name: unwrap(function) for name, function in before.items()}

    def current_figure() -> Any:
        """Such functions as plt.plot ask plt.gcf() where to draw."""
        figure = real["gcf"]()
        return pyplot.figure() if figure.number in finished else figure

    def finish(*arguments: Any, **keywords: Any) -> None:
        finished.update(pyplot.get_fignums())

    vars(pyplot).update(dict.fromkeys(ENDINGS, finish), gcf=current_figure, figure=real["figure"])
    try:
        yield figures
    finally:
        vars(pyplot).update(before)
        for number in pyplot.get_fignums():
            if number not in already_open:
                figures.append(real["figure"](number))
                pyplot.close(number)
