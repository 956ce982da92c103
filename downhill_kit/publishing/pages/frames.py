"""Drawing a lab's frames ahead, for a page to store. This runs in the notebook's kernel."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ...live.lab import Frame, Lab
from ...live.showing import export_labs
from ...live.svg import cut_coordinates
from .archive import Archive, fill
from .selection import Selection, State
from .stops import Stops

MOST_FRAMES = 700  # for one lab; the build spends nearly all its time on these
MOST_BYTES = 1_050_000  # for one lab; a page has up to five
DECIMALS = 1  # of a point, so that more frames fit


def small(frame: Frame) -> dict[str, Any]:
    return frame._replace(svg=cut_coordinates(frame.svg, DECIMALS))._asdict()


class PageLab:
    """Joins a lab to the selection, which knows controls by position and values by place."""

    def __init__(self, lab: Lab, nearby: Sequence[float], anywhere: Sequence[float]) -> None:
        self.lab = lab
        self.names = list(lab.inputs)
        # Each preset's values, as the notebook's own view would set them. None means at random.
        self.presets = {
            label: {name: lab.inputs[name].decode(state) for name, state in states.items()}
            for label, states in lab.spec["presets"]
        }
        self.stops = {}
        for name, control in lab.inputs.items():
            values = [preset.get(name) for preset in self.presets.values()]
            settled = [value for value in values if value is not None]
            self.stops[name] = Stops(control, settled, [*nearby, *anywhere])
        # Data points may be anywhere, so no page could store their frames.
        self.drags = [drag for drag in lab.spec["drags"] if len(drag["controls"]) == 2]
        self.selection = Selection(
            scales=[stops.scale(nearby, anywhere) for stops in self.stops.values()],
            anchors=[self.anchor(preset) for preset in [{}, *self.presets.values()]],
            drags=[set(map(self.names.index, drag["controls"])) for drag in self.drags],
            played=self.names.index(lab.spec["play"]) if lab.spec["play"] else None,
            random={
                self.names.index(name)
                for preset in self.presets.values()
                for name, value in preset.items()
                if value is None
            },
        )

    def places(self, preset: dict[str, Any]) -> dict[str, int | None]:
        return {
            name: None if value is None else self.stops[name].place(value)
            for name, value in preset.items()
        }

    def anchor(self, preset: dict[str, Any]) -> State:
        first = {name: control.first for name, control in self.lab.inputs.items()}
        values = first | {name: value for name, value in preset.items() if value is not None}
        return tuple(self.stops[name].place(value) for name, value in values.items())

    def draw(self, state: State) -> dict[str, Any]:
        places = zip(self.names, state, strict=True)
        return small(self.lab.frame(**{name: self.stops[name].values[at] for name, at in places}))

    def picture(self) -> dict[str, Any]:
        """All that is needed to show the lab as it opens."""
        spec = self.lab.spec
        return {
            "size": spec["size"],
            "panels": spec["panels"],
            "backdrop": cut_coordinates(spec["backdrop"], DECIMALS),
            "frame": small(Frame(**spec["frame"])),
        }

    def spec(self) -> dict[str, Any]:
        controls = [
            self.stops[control["name"]].page_spec(control) for control in self.lab.spec["controls"]
        ]
        presets = [[label, self.places(preset)] for label, preset in self.presets.items()]
        changes = {"controls": controls, "presets": presets, "drags": self.drags}
        return self.lab.spec | self.picture() | changes


def prerender(
    lab: Lab,
    nearby: Sequence[float] = (),
    anywhere: Sequence[float] = (),
    most_frames: int = MOST_FRAMES,
    most_bytes: int = MOST_BYTES,
) -> dict[str, Any]:
    """The lab for a page. `nearby` and `anywhere` are the numbers in its section and its lesson."""
    if lab.awaits_function:
        return {"awaits_function": True}
    page_lab = PageLab(lab, nearby, anywhere)
    archive = Archive(page_lab.draw)
    fill(archive, page_lab.selection, most_frames, most_bytes)
    return {
        "awaits_function": False,
        "name": lab.name,
        "description": lab.description,
        "cover": page_lab.picture(),
        "frames": archive.finish(page_lab.spec()),
    }


def prerender_labs(**options: Any) -> None:
    """From now on, this kernel shows each lab as `prerender(lab, **options)`."""
    export_labs(partial(prerender, **options))
