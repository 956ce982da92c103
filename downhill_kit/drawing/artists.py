"""matplotlib's artists, made quicker to add to a panel in frame after frame."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from matplotlib import collections, lines, patches, text
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.path import Path

MOST_LOOKS = 200  # that one panel keeps spare artists for
PLAIN = (str, int, float, tuple, type(None))


class _Reusable(Artist):
    """An artist that can be given new data, which is far quicker than making another."""

    # Two artists with the same fingerprint draw the same, so a lab need render only one of them.
    fingerprint: Hashable = None

    def refill(self, *data: Any) -> None:
        raise NotImplementedError

    def set_clip_path(self, path: Any, transform: Any = None) -> None:
        """Axes clip a new artist to their background's outline, which they work out every time.

        A panel's own box is the same shape, and is ready.
        """
        if self.axes is not None and path is self.axes.patch:
            self.set_clip_box(self.axes.bbox)
        else:
            super().set_clip_path(path, transform)


class Line(lines.Line2D, _Reusable):
    def refill(self, *data: Any) -> None:
        self.set_data(*data)


class Shape(patches.PathPatch, _Reusable):
    def refill(self, *data: Any) -> None:
        self.set_path(*data)


class Shapes(collections.PolyCollection, _Reusable):
    def refill(self, *data: Any) -> None:
        self.set_verts(*data)


class Text(text.Text, _Reusable):
    def refill(self, *data: Any) -> None:
        x, y, words = data
        self.set_position((x, y))
        self.set_text(words)


def _hashable(data: Any) -> Hashable:
    if isinstance(data, str | float):
        return data
    if isinstance(data, Path):
        return _hashable(data.vertices), _hashable(data.codes)
    if isinstance(data, list):
        return tuple(map(_hashable, data))
    array = np.asanyarray(data, float)
    return array.shape, array.tobytes()


def _look_key(ax: Axes, look: dict[str, Any]) -> Hashable:
    """None for a look that cannot be compared with another, such as one with a clip path."""
    if look.get("transform") is ax.transAxes:
        look = look | {"transform": "transAxes"}
    return repr(look) if all(isinstance(value, PLAIN) for value in look.values()) else None


def add(ax: Axes, kind: Any, *data: Any, **look: Any) -> None:
    """Add `kind(*data, **look)` to a panel. An artist that an earlier frame left may serve."""
    key = _look_key(ax, look)
    if key is None:
        ax.add_artist(kind(*data, **look))
        return
    pools = vars(ax).setdefault("_artist_pools", {})
    if len(pools) > MOST_LOOKS:
        pools.clear()
    pool = pools.setdefault((kind, key), [])
    artist = next((each for each in pool if each.axes is None), None)
    if artist is None:
        artist = kind(*data, **look)
        pool.append(artist)
    else:
        artist.refill(*data)
    artist.fingerprint = (id(ax), kind, key, *map(_hashable, data))
    ax.add_artist(artist)
