"""Finding the labs, moving their controls, and reading their frames as a browser would."""

import inspect
import random
import re
import unicodedata
from functools import cache
from html import unescape
from pathlib import Path
from typing import NamedTuple

import matplotlib
import numpy as np

from lessons import labs

LABS = dict(inspect.getmembers(labs, inspect.isfunction))
ARGUMENTS = {  # those that are not a control's first value
    name: list(inspect.signature(make.__wrapped__).parameters) for name, make in LABS.items()
}
WITH_DATA = [name for name in LABS if "data" in ARGUMENTS[name]]
WITH_CODE = [(name, key) for name in LABS for key in ARGUMENTS[name] if key not in ("data", "fits")]
NOT_A_NUMBER = re.compile(r"(nan|inf)(?![A-Za-z])(?<![A-Za-z]...)")
TEXT = re.compile(r'<text style="([^"]*)" x="(.*?)" y="(.*?)" transform="(.*?)">(.*?)</text>', re.S)


def presets(lab):
    """What each button sets, with the last stop in place of one at random."""
    for _, changes in lab.spec["presets"]:
        states = [
            changes.get(control["name"], control["first"]) for control in lab.spec["controls"]
        ]
        pairs = zip(states, lab.spec["controls"], strict=True)
        yield lab.decode([c["stops"][-1] if state is None else state for state, c in pairs])


def layouts(lab, chance):
    """Movable points: coincident, all at one x, all at one y, at the corners, and anywhere."""
    for drag in lab.spec["drags"]:
        if len(drag["controls"]) == 1:
            (name,), (xs, ys) = drag["controls"], drag["limits"]
            fewest, most = drag["count"] or [len(lab.controls[name].value)] * 2
            x, y = ([chance.uniform(*ends) for _ in range(most)] for ends in (xs, ys))
            corners = [[a, b] for a in xs for b in ys]
            yield from ({name: [point] * most} for point in ([x[0], y[0]], [0, 0], corners[-1]))
            yield {name: [[x[0], b] for b in y]}
            yield {name: [[a, y[0]] for a in x]}
            yield {name: [[x[0] + 1e-7 * i, b] for i, b in enumerate(y)]}
            yield {name: (corners * most)[:most]}
            yield {name: list(map(list, zip(x, y, strict=True)))[:fewest]}
            yield {name: list(map(list, zip(x, y, strict=True)))}


def settings(lab, thorough):
    """The first values and the ends. If thorough, also presets, layouts and some at random."""
    controls, chance = lab.spec["controls"], random.Random(0)

    def choose(pick):
        return lab.decode([pick(c["stops"]) if c["stops"] else c["first"] for c in controls])

    found = [{}, choose(min), choose(max)]
    if thorough:
        found += [{key: value} for end in found for key, value in end.items()]
        found += [*presets(lab), *layouts(lab, chance)]
        for pick in (chance.choice, lambda stops: chance.choice([stops[0], stops[-1]])):
            found += [choose(pick) for _ in range(4)]
    return list({repr(values): values for values in found}.values())


class Words(NamedTuple):
    text: str
    size: float
    corners: np.ndarray  # of the box that it fills, in order round it


@cache
def widths(bold):
    """Of each letter in Helvetica, in ems. The page asks for Arial, which has the same ones."""
    font = Path(matplotlib.get_data_path(), f"fonts/pdfcorefonts/Helvetica{'-Bold' * bold}.afm")
    found = re.findall(r"^C (\d+) ; WX (\d+)", font.read_text(), re.M)
    return {chr(int(code)): int(width) / 1000 for code, width in found if int(code) < 127}


def ems(text, bold=False):
    def guess(letter):
        small = unicodedata.decomposition(letter).startswith("<su")
        return 0.4 if small else 1 if unicodedata.east_asian_width(letter) == "W" else 0.65

    return sum(widths(bold).get(letter) or guess(letter) for letter in text)


@cache
def words(svg):
    """Each piece of text, with the box that it fills."""
    found = []
    for style, x, y, turn, inside in TEXT.findall(svg):
        text = unescape(inside)
        size = float(re.search(r"([\d.]+)px", style)[1])
        length = size * ems(text, bold="700" in style)
        left = -length * (0.5 if "middle" in style else "anchor: end" in style)
        top, bottom = -0.72 * size, 0.15 * size
        box = np.array([(left, top), (left + length, top), (left + length, bottom), (left, bottom)])
        angle = np.radians(float(re.match(r"rotate\((\S+?)[ )]", turn)[1]))
        turned = box @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
        found.append(Words(text, size, turned + np.array([x, y], float)))
    assert len(found) == svg.count("<text"), "Some text was not understood."
    return found


def overlap(a, b):
    """Two boxes are apart only if a line along one of their edges runs between them."""
    edges = np.vstack([np.diff(a[:3], axis=0), np.diff(b[:3], axis=0)])
    a, b = a @ edges.T, b @ edges.T
    return bool(((a.min(axis=0) < b.max(axis=0)) & (b.min(axis=0) < a.max(axis=0))).all())


def overlapping(texts):
    corners = np.array([text.corners for text in texts])
    low, high = corners.min(axis=1), corners.max(axis=1)
    near = ((low[:, None] < high) & (low < high[:, None])).all(axis=2)
    pairs = [(texts[i], texts[j]) for i, j in np.argwhere(np.triu(near, 1))]
    return [(a, b) for a, b in pairs if overlap(a.corners, b.corners)]


def faults(lab, frame):
    """All that is wrong with one frame."""
    found = []
    texts = words(lab.spec["backdrop"]) + words(frame.svg)
    if NOT_A_NUMBER.search(lab.spec["backdrop"] + frame.svg + frame.caption):
        found.append(f"not a number: {frame.caption}")
    if not re.search(r'<path[^>]* d="M|<use', frame.svg) or not frame.caption:
        found.append(f"blank: {frame.caption}")
    for text in texts:
        if (text.corners < 0).any() or (text.corners > lab.spec["size"]).any():
            found.append(f"cut off: {text.text}")
    return found + [f"overlap: {a.text} | {b.text}" for a, b in overlapping(texts)]


def sweep(lab, thorough=False):
    """Each fault found, with one setting that shows it."""
    tried = settings(lab, thorough)
    return {fault: values for values in tried for fault in faults(lab, lab.frame(**values))}
