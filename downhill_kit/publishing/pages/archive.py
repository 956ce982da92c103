"""Packing a lab's frames for a page, within a budget. scripts/archive.js unpacks them."""

import base64
import json
import zlib
from collections.abc import Callable
from math import inf
from typing import Any

from .selection import Lattice, Selection, State


class Archive:
    """Compressed lines of JSON: a frame a line, and last a line that says which they are.

    A frame's SVG is a list of its lines. One that an earlier frame had is given by its number,
    since frames share large shapes that lie too far apart for the compressor to notice.
    """

    def __init__(self, draw: Callable[[State], dict[str, Any]]) -> None:
        self.draw = draw
        self.states: list[State] = []
        self.packed = bytearray()
        self._compressor = zlib.compressobj()
        self._shapes: dict[str, int] = {}

    def missing(self, states: set[State]) -> list[State]:
        return sorted(states.difference(self.states))  # Neighbours look alike, and pack well.

    def _line(self, state: State, shapes: dict[str, int]) -> bytes:
        frame = self.draw(state)
        svg: list[str | int] = []
        for shape in frame["svg"].split("\n"):
            svg.append(shapes.get(shape, shape))
            shapes.setdefault(shape, len(shapes))
        return json.dumps(frame | {"svg": svg}, ensure_ascii=False).encode() + b"\n"

    def add(self, states: list[State], most_bytes: float = inf) -> bool:
        """Draw these frames, and keep them if they fit. Says whether they did."""
        compressor = self._compressor.copy()
        shapes = self._shapes.copy()
        lines = b"".join(self._line(state, shapes) for state in states)
        packed = compressor.compress(lines) + compressor.flush(zlib.Z_SYNC_FLUSH)
        if len(self.packed) + len(packed) > most_bytes:
            return False
        self._compressor = compressor
        self._shapes = shapes
        self.packed += packed
        self.states += states
        return True

    def finish(self, spec: dict[str, Any]) -> str:
        last_line = json.dumps({"spec": spec, "states": self.states}, ensure_ascii=False)
        ending = self._compressor.compress(last_line.encode()) + self._compressor.flush()
        return base64.b64encode(self.packed + ending).decode()


def fill(archive: Archive, selection: Selection, most_frames: int, most_bytes: int) -> None:
    """Add what the selection promises, and then make its lattices finer for as long as they fit."""
    lattices = selection.lattices()
    archive.add(
        archive.missing(selection.promised().union(*(lattice.states() for lattice in lattices)))
    )
    while lattices := [lattice for lattice in lattices if lattice.unfinished()]:
        poorest = min(lattices, key=Lattice.richness)
        poorest.refine()
        more = archive.missing(poorest.states())
        count = len(archive.states) + len(more)
        likely_bytes = count * len(archive.packed) / len(archive.states)
        if count > most_frames or likely_bytes > most_bytes:
            lattices.remove(poorest)
        elif not archive.add(more, most_bytes):
            return  # The guess was too low, so there is less room than it says.
