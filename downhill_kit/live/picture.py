"""A matplotlib figure, split into a backdrop that is drawn once and the artists that move."""

import base64
import io
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from .frozen import CHANGED_AXES, CLEARING, FrozenFigure
from .panel import Height, Panel, all_axes, contents, panels_of

POINTS_PER_INCH = 72
STILL_DPI = 100

# Some hosts answer widgets on a second thread, while a cell may be drawing the same figure.
_one_at_a_time = threading.RLock()


@contextmanager
def _missing_letters_allowed() -> Iterator[None]:
    """A column's name may be in any script, and the browser has its own fonts."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _unused_colours(ax: Axes) -> Any:
    cycle = matplotlib.rcParams["axes.prop_cycle"]
    used = len(ax.lines) % len(cycle)
    return cycle[used:].concat(cycle[:used]) if used else cycle


def _movable(holder: Any) -> list[tuple[Artist, Height]]:
    """The artists that a draw function may change. Of an axis, that is only its label."""
    return [
        (artist.label if isinstance(artist, Axis) else artist, height)
        for artist, height in contents(holder)
    ]


def _project_in_3d(ax: Any, still: set[Artist]) -> None:
    """3-D axes do this as they are drawn, and a frame draws only its own artists."""
    solids = [each for each in (*ax.collections, *ax.patches) if each.get_visible()]
    moving = [each for each in solids if each not in still]
    farthest_first = sorted(moving, key=lambda each: each.do_3d_projection(), reverse=True)
    if ax.computed_zorder:
        top = max(each.get_zorder() for each in [ax.zaxis, *still.intersection(solids)])
        for rank, artist in enumerate(farthest_first, start=1):
            artist.set_zorder(top + rank)


class Picture:
    """What moves is whatever a draw function adds to the axes, or updates on its first call.

    Give that function to `note_what_moves`, and then ask for the `backdrop`. After that, each
    `scene` of it gives a `frame`.
    """

    def __init__(self, figure: Figure) -> None:
        if figure.canvas.manager:  # pyplot would keep the figure, and show it a second time.
            from matplotlib import pyplot

            pyplot.close(figure)
        figure.set_dpi(POINTS_PER_INCH)  # SVG works in points.
        self.figure = figure
        self.size = [float(length) for length in figure.bbox.size]
        self.panels: list[Panel] = panels_of(figure)
        self._axes = all_axes(figure)
        self._limits = self._present_limits()  # Asking for them also settles them.
        for ax in self._axes:
            ax.autoscale(False)
        self._colours = {ax: _unused_colours(ax) for ax in self._axes}
        self._containers = {ax: ax.containers for ax in self._axes}
        self._to_reset = set(self._axes)
        self._frozen = FrozenFigure(figure, self._axes)
        self._lasting = {artist for artist, _ in _movable(figure)}
        self._updated: set[Artist] = set()

    def _present_limits(self) -> list[tuple[float, ...]]:
        return [ax.get_xlim() + ax.get_ylim() for ax in self._axes]

    @contextmanager
    def scene(self, draw: Callable[[], str]) -> Iterator[str]:
        """Call `draw` and give its caption. At the end, remove the artists that it added."""
        with _one_at_a_time:
            while self._to_reset:
                ax = self._to_reset.pop()
                ax.set_prop_cycle(self._colours[ax])  # Or each frame would have other colours.
                ax.containers = list(self._containers[ax])
            try:
                with self._frozen.drawing():
                    caption = draw()
                yield caption
            except Exception:
                self._to_reset = set(self._axes)
                raise
            finally:
                self._remove_what_was_added()

    def _remove_what_was_added(self) -> None:
        present = [artist for artist, _ in _movable(self.figure)]
        for artist in present:
            is_gone = artist.figure is None  # A contour set takes its labels with it.
            if artist not in self._lasting and not is_gone:
                # An artist with a fingerprint came with its own colour.
                if artist.axes in self._colours and not hasattr(artist, "fingerprint"):
                    self._to_reset.add(artist.axes)
                artist.remove()
        if not self._lasting.issubset(present):
            raise ValueError(CLEARING)

    def note_what_moves(self, draw: Callable[[], str]) -> None:
        def draw_and_note() -> str:
            try:
                return draw()
            finally:
                self._updated = {artist for artist in self._lasting if artist.stale}
                self.panels = panels_of(self.figure)  # It may have added a title over them all.

        for artist in self._lasting:
            artist.stale = False
        with suppress(Exception), self.scene(draw_and_note):  # The first frame reports any error.
            pass
        self._limits = self._present_limits()
        self._frozen.freeze(self._lasting - self._updated)

    def backdrop(self) -> str:
        """Everything that stays still. This also settles where the axes stand."""
        if layout := self.figure.get_layout_engine():
            with _missing_letters_allowed():
                layout.execute(self.figure)
            self.figure.set_layout_engine("none")
        hidden = [artist for artist in self._updated if artist.get_visible()]
        for artist in hidden:  # An axis would draw its label.
            artist.set_visible(False)
        try:
            return "".join(panel.backdrop(self._updated) for panel in self.panels)
        finally:
            for artist in hidden:
                artist.set_visible(True)

    def frame(self) -> str:
        """What the present scene has added or updated."""
        if self._present_limits() != self._limits:
            raise ValueError(CHANGED_AXES)
        still = self._lasting - self._updated
        for ax in self._axes:
            if ax.name == "3d":
                _project_in_3d(ax, still)
        parts = []
        for panel in self.panels:
            moving = [pair for pair in _movable(panel.holder) if pair[0] not in still]
            if moving:
                parts.append(panel.frame(moving))
        return "".join(parts)

    def png(self) -> str:
        """The whole figure in base 64, for places where no kernel runs."""
        data = io.BytesIO()
        with _one_at_a_time, _missing_letters_allowed():
            self.figure.savefig(data, format="png", dpi=STILL_DPI, metadata={"Software": None})
        return base64.b64encode(data.getvalue()).decode()
