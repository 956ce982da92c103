"""Choosing which of a lab's frames a page stores. Nothing is drawn here.

A *state* gives each control a place among its stops. Every mix would be far too many, so a page
stores *lattices*: grids in which one to three controls move and the rest stay where the lab opens
or where a preset puts them. Each lattice starts coarse, and is made finer while there is room.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product

State = tuple[int, ...]
EARLY_STOPS = 30  # of the played control. All are stored, so that Play shows a zigzag grow.
LEADING_WORTH = 3
OPENING_WORTH = 2
WIDTH_POWER = 3  # A lattice of two controls deserves 2³ times the frames of a lattice of one.


@dataclass
class Scale:
    """What the selection needs to know of one control. Each set holds places among its stops."""

    count: int
    kind: str
    named_nearby: set[int] = field(default_factory=set)
    named_anywhere: set[int] = field(default_factory=set)

    def evenly(self, gaps: int) -> set[int]:
        """Doubling `gaps` keeps every earlier place, so no frame is drawn in vain."""
        if self.kind != "slider":
            return set(range(self.count))
        return {round(gap * (self.count - 1) / gaps) for gap in range(gaps + 1)}


class Lattice:
    def __init__(self, scales: list[Scale], moving: set[int], anchor: State, worth: int) -> None:
        self.scales = scales
        self.worth = worth
        self.gaps = dict.fromkeys(sorted(moving), 2)
        self.places = [{place} for place in anchor]  # for each control
        for control, gaps in self.gaps.items():
            self.places[control] |= scales[control].evenly(gaps)

    def states(self) -> set[State]:
        return set(product(*self.places))

    def richness(self) -> float:
        """The poorest lattice is the next to be made finer."""
        return len(self.states()) / (self.worth * len(self.gaps) ** WIDTH_POWER)

    def unfinished(self) -> list[int]:
        """The moving controls that still lack some of their stops."""
        return [each for each in self.gaps if len(self.places[each]) < self.scales[each].count]

    def refine(self) -> None:
        coarsest = min(self.unfinished(), key=lambda control: self.gaps[control])
        self.gaps[coarsest] *= 2
        self.places[coarsest] |= self.scales[coarsest].evenly(self.gaps[coarsest])


@dataclass
class Selection:
    """Controls are known by their positions, and control 0 is the lab's first."""

    scales: list[Scale]
    anchors: list[State]  # where the lab opens, and then each preset
    drags: list[set[int]] = field(default_factory=list)  # pairs that are dragged together
    played: int | None = None
    random: set[int] = field(default_factory=set)  # those that some preset sets at random

    def dragged(self) -> set[int]:
        return set().union(*self.drags)

    def cases(self) -> set[int]:
        """A random case, such as a seed, is in every lattice, to stay whatever is tried on it."""
        return self.random - self.dragged()

    def groups(self) -> list[set[int]]:
        """The sets of controls that move together. Each gets a lattice at each anchor."""
        movable = {control for control, scale in enumerate(self.scales) if scale.kind != "points"}
        if self.cases():
            return self.groups_with_cases(movable)
        singles = [{control} for control in sorted(movable)]
        # A reader moves a control, or drags a pair of them, and then tries the first control again.
        moves = [single for single in singles if not single & self.dragged()] + self.drags
        with_the_first = [move | {0} for move in moves]
        return singles + self.drags + with_the_first

    def groups_with_cases(self, movable: set[int]) -> list[set[int]]:
        """Each slider in turn, with every case and every setting of the lists and tick boxes."""
        choices = {control for control in movable if self.scales[control].kind != "slider"}
        always = self.cases() | choices
        sliders = sorted(movable - always)
        if not sliders:
            return [always]
        return [always | {slider} for slider in sliders]

    def lattices(self) -> list[Lattice]:
        """Presets that differ only in the moving controls share a lattice."""
        found: dict[tuple[int | None, ...], Lattice] = {}
        for anchor, moving in product(self.anchors, self.groups()):
            still = tuple(None if each in moving else place for each, place in enumerate(anchor))
            if still not in found:
                found[still] = Lattice(self.scales, moving, anchor, self.worth(moving, anchor))
            for control in moving:
                found[still].places[control] |= self.telling_places(control, moving, anchor)
        return list(found.values())

    def worth(self, moving: set[int], anchor: State) -> int:
        """How rich a lattice should be beside the others. Most readers start from the opening."""
        sliders = {control for control in moving if self.scales[control].kind == "slider"}
        worth = 1
        if sliders <= {0, self.played}:
            worth *= LEADING_WORTH
        if anchor == self.anchors[0]:
            worth *= OPENING_WORTH
        return worth

    def telling_places(self, control: int, moving: set[int], anchor: State) -> set[int]:
        """The stops that a control needs in a lattice, however coarse. A wide one has few."""
        scale = self.scales[control]
        places = {anchor[control]}
        if len(moving) == 1 or (len(moving) == 2 and anchor == self.anchors[0]):
            places |= scale.named_nearby
        if moving == {self.played}:
            places.update(range(min(EARLY_STOPS, scale.count)))
        return places

    def promised(self) -> set[State]:
        """The presets, every stop of the first control, and each number that the lesson names."""
        states = set(self.anchors)
        for control, scale in enumerate(self.scales):
            if control not in self.cases():
                places = range(scale.count) if control == 0 else scale.named_anywhere
                states.update(moved(self.anchors[0], control, places))
        return states


def moved(state: State, control: int, places: Iterable[int]) -> list[State]:
    return [(*state[:control], place, *state[control + 1 :]) for place in places]
