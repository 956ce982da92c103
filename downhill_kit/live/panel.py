"""A panel: a part of a figure that the view may put elsewhere when the screen is narrow."""

import math
from bisect import bisect_right
from collections.abc import Collection, Hashable, Iterator
from itertools import groupby
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure, FigureBase, SubFigure
from matplotlib.spines import Spine
from matplotlib.transforms import BboxBase

from .svg import Fragment, render

Height = tuple[float, ...]  # an artist's zorder, after that of any inset that holds it
HOLDERS = (Axes, SubFigure)
FRAME_PARTS = (Axis, Spine)
MOST_FRAGMENTS = 150  # that a panel keeps: those of its last few frames


def fractions(inner: BboxBase, outer: BboxBase) -> list[float]:
    """One box within another as CSS gives it: left, top, width and height."""
    return [
        float((inner.x0 - outer.x0) / outer.width),
        float((outer.y1 - inner.y1) / outer.height),
        float(inner.width / outer.width),
        float(inner.height / outer.height),
    ]


def contents(holder: Any, base: Height = ()) -> Iterator[tuple[Artist, Height]]:
    """The artists in a figure or an axes, however deep, but for the grounds that they lie on."""
    for artist in holder.get_children():
        height = (*base, artist.get_zorder())
        if artist is holder.patch:
            if base and holder.axison and holder.get_frame_on():  # An inset's ground covers things.
                yield artist, (*base, -math.inf)
        elif not isinstance(artist, HOLDERS):
            if not isinstance(artist, FRAME_PARTS) or _has_drawn(holder, artist):
                yield artist, height
        elif artist.get_visible():
            is_inset = isinstance(holder, Axes)
            yield from contents(artist, height if is_inset else base)


def _has_drawn(ax: Axes, part: Axis | Spine) -> bool:
    """Whether an axes draws this axis or spine of its own."""
    return ax.axison and (isinstance(part, Axis) or ax.get_frame_on())


def _lowest_first(artists: list[tuple[Artist, Height]]) -> list[tuple[Artist, Height]]:
    return sorted(artists, key=lambda pair: pair[1])


class Panel:
    """Draws in layers, so that the view can slip what moves between the things that do not.

    The still layers have the depths 0, 1, 2 and so on. A moving layer lies just over the still
    one of the same depth.
    """

    def __init__(self, holder: Figure | SubFigure, number: int) -> None:
        self.holder = holder
        self.number = number
        self._figure: Any = holder.figure if isinstance(holder, SubFigure) else holder
        self._still_heights: list[Height] = []
        self._fragments: dict[Hashable, Fragment] = {}  # by fingerprint, the last used last

    def box(self) -> list[float]:
        return fractions(self.holder.bbox, self._figure.bbox)

    def backdrop(self, moving: Collection[Artist]) -> str:
        """Everything but the artists that move."""
        grounds = self._render_grounds()
        still = _lowest_first([pair for pair in contents(self.holder) if pair[0] not in moving])
        self._still_heights = sorted({height for _, height in still})
        fragments = self._render([artist for artist, _ in still], "still")
        return self._in_layers([grounds, *fragments], [0, *self._depths(still)])

    def frame(self, moving: list[tuple[Artist, Height]]) -> str:
        moving = _lowest_first(moving)
        fragments = self._render_or_reuse([artist for artist, _ in moving])
        return self._in_layers(fragments, self._depths(moving))

    def _render(self, artists: list[Any], name: str) -> list[Fragment]:
        if not artists:
            return []
        return render(artists, self._figure.bbox.size, prefix=f"{name}{self.number}")

    def _render_or_reuse(self, artists: list[Artist]) -> list[Fragment]:
        """Much of a frame is often unchanged. See `fingerprint` in drawing/artists.py."""
        keys = [getattr(artist, "fingerprint", None) or artist for artist in artists]
        kept = self._fragments
        new = {key: artist for key, artist in zip(keys, artists, strict=True) if key not in kept}
        found = {key: kept.pop(key) for key in set(keys) - set(new)}
        found.update(zip(new, self._render(list(new.values()), "moving"), strict=True))
        kept.update({key: found[key] for key in keys if not isinstance(key, Artist)})
        for oldest in list(kept)[:-MOST_FRAGMENTS]:
            del kept[oldest]
        return [found[key] for key in keys]

    def _render_grounds(self) -> Fragment:
        """matplotlib leaves out what is "animated", yet still settles where everything stands."""
        left_out = [artist for artist, _ in contents(self.holder) if not artist.get_animated()]
        for artist in left_out:
            artist.set_animated(True)
        insets = [inset for ax in self.holder.axes for inset in ax.child_axes]
        for inset in insets:
            inset.set_animated(True)
        try:
            return self._render([self.holder], "ground")[0]
        finally:
            for artist in [*left_out, *insets]:
                artist.set_animated(False)

    def _depths(self, artists: list[tuple[Artist, Height]]) -> list[int]:
        return [bisect_right(self._still_heights, height) for _, height in artists]

    def _in_layers(self, fragments: list[Fragment], depths: list[int]) -> str:
        lines = [f'<g data-panel="{self.number}">']
        for depth, layer in groupby(zip(fragments, depths, strict=True), key=lambda pair: pair[1]):
            lines += [f'<g data-depth="{depth}">', *(each.body for each, _ in layer), "</g>"]
        needed = dict.fromkeys(each for fragment in fragments for each in fragment.definitions)
        return "\n".join([*lines, "<defs>", *needed, "</defs></g>"])


def panels_of(figure: Figure) -> list[Panel]:
    """One for each subfigure. A figure with none, or with anything outside them, is one panel."""
    outside = set(figure.get_children()) - {figure.patch, *figure.subfigs}
    holders: list[Any] = [figure] if outside or not figure.subfigs else figure.subfigs
    return [Panel(holder, number) for number, holder in enumerate(holders)]


def all_axes(holder: FigureBase | Axes) -> list[Axes]:
    """The axes of a figure, with their insets."""
    own: Any = holder.child_axes if isinstance(holder, Axes) else holder.axes
    return [each for ax in own for each in (ax, *all_axes(ax))]
