"""Refusing what a draw function cannot do, since the axes are drawn only once.

Each refusal is raised by the call that is at fault, so that its traceback has the author's line.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

CLEARING = "draw() cannot clear the axes. It need not: what it adds is removed after each frame."
NEW_AXES = "draw() cannot add axes or a colorbar. Make them once, before draw()."
PYPLOT = "draw() cannot use pyplot. Call the methods of the axes: ax.plot, and not plt.plot."
CHANGED_AXES = (
    "draw() changed the axes, which are drawn only once. Give them limits, ticks and a view that "
    "suit every frame."
)
LATE_CHANGE = (
    "draw() changed something that it did not change the first time. Update it on every call."
)

FORBIDDEN_METHODS = {
    **dict.fromkeys(["clear", "cla", "clf"], CLEARING),
    **dict.fromkeys(["colorbar", "add_axes", "add_subplot", "add_child_axes"], NEW_AXES),
}
# What these do on the first call of draw() becomes part of the backdrop.
SET_UP_METHODS = [
    *(f"set_{axis}{part}" for axis in "xyz" for part in ("lim", "scale", "ticks", "ticklabels")),
    *("set_aspect", "set_facecolor", "grid", "view_init"),
]


def _refusing(function: Callable[..., Any]) -> Callable[..., None]:
    @wraps(function)  # `held_figures` unwraps it, so that a learner's function may still plot.
    def refuse(*_arguments: Any, **_keywords: Any) -> None:
        raise ValueError(PYPLOT)

    return refuse


@contextmanager
def _pyplot_refused() -> Iterator[None]:
    """pyplot would draw on a figure of its own, unseen. It gets one by `gcf` or `figure`."""
    names = vars(sys.modules["matplotlib.pyplot"]) if "matplotlib.pyplot" in sys.modules else {}
    originals: dict[str, Any] = {name: names[name] for name in ("gcf", "figure") if name in names}
    names.update({name: _refusing(function) for name, function in originals.items()})
    try:
        yield
    finally:
        names.update(originals)


class FrozenFigure:
    def __init__(self, figure: Figure, axes: list[Axes]) -> None:
        self._is_drawing = False
        self._is_first_call = True
        self._first_calls: set[tuple[int, str, str]] = set()
        for holder in [figure, *figure.subfigs, *axes]:
            for name in [*FORBIDDEN_METHODS, *SET_UP_METHODS]:
                if hasattr(holder, name):
                    setattr(holder, name, self._checked(holder, name))

    def _checked(self, holder: Any, name: str) -> Callable[..., Any]:
        method = getattr(holder, name)

        def check_and_call(*arguments: Any, **keywords: Any) -> Any:
            if self._is_drawing:
                if name in FORBIDDEN_METHODS:
                    raise ValueError(FORBIDDEN_METHODS[name])
                call = (id(holder), name, repr((arguments, keywords)))
                if self._is_first_call:
                    self._first_calls.add(call)
                elif call not in self._first_calls:
                    raise ValueError(CHANGED_AXES)
            return method(*arguments, **keywords)

        return check_and_call

    def freeze(self, still: Iterable[Artist]) -> None:
        """Call this after the first call of draw(), with the artists that it left alone."""
        self._is_first_call = False
        for artist in still:
            artist.stale_callback = self._refuse_change

    def _refuse_change(self, _artist: Artist, _stale: bool) -> None:
        if self._is_drawing:
            raise ValueError(LATE_CHANGE)

    @contextmanager
    def drawing(self) -> Iterator[None]:
        self._is_drawing = True
        try:
            with _pyplot_refused():
                yield
        finally:
            self._is_drawing = False
