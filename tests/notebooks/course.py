"""The course as a learner meets it: the words of a lesson, and the captions of a lab."""

import re
from functools import cache
from unittest.mock import MagicMock

import nbformat
import numpy as np
import pytest

import lessons
import lessons.workbench  # It must find the real labs, before `names_above` replaces them.
from lessons import labs
from tests import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
NUMBER = re.compile(r"(?<![\w.])(−?\d[\d,]*(?:\.\d+)?)(?:×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+))?")
PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")


@cache
def cells(lesson):
    """`lesson` is a number, or the start of a file name."""
    start = f"{lesson:02}_" if isinstance(lesson, int) else lesson
    (path,) = [path for path in NOTEBOOKS if path.name.startswith(start)]
    return nbformat.read(path, 4).cells


def code_with(lesson, words):
    """The one code cell that has these words."""
    codes = [cell.source for cell in cells(lesson) if cell.cell_type == "code"]
    (code,) = [code for code in codes if words in code]
    return code


@cache
def names_above(lesson, exercise):
    """What the code cells leave behind, down to the one that checks an exercise."""
    names = {"__name__": "__main__"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(vars(lessons), "labs", MagicMock())  # They are slow, and leave no names.
        for code in [cell.source for cell in cells(lesson) if cell.cell_type == "code"]:
            if f'check("{exercise}"' in code:
                break
            exec(code, names)
    return {key: value for key, value in names.items() if not key.startswith("_")}


def listing_with(lesson, words):
    """The one listing in the prose that has these words."""
    prose = "\n".join(cell.source for cell in cells(lesson) if cell.cell_type == "markdown")
    (code,) = [code for code in re.findall(r"```python\n(.*?)```", prose, re.S) if words in code]
    return code


def says(lesson, words):
    """Whether the prose has these words. It ties a figure in a test to the one that is read."""
    return any(words in cell.source for cell in cells(lesson) if cell.cell_type == "markdown")


@cache
def lab(name):
    return getattr(labs, name)()


def settings(name, preset=None):
    """The controls' values after a preset's button is pressed."""
    spec = lab(name).spec
    changes = dict(spec["presets"])[preset] if preset else {}
    return lab(name).decode([changes.get(c["name"], c["first"]) for c in spec["controls"]])


def stops(name, control):
    return [value for _, value in lab(name).controls[control].options]


def caption(name, preset=None, **values):
    """The picture is not made into SVG, which would double the time."""
    draw = lab(name)._drawer(settings(name, preset) | values)
    with lab(name)._picture.scene(draw) as said:
        return said


def numbers(text):
    return [
        float(f"{digits}e{power or 0}".translate(PLAIN)) for digits, power in NUMBER.findall(text)
    ]


def after(words, text):
    """The first number that follows these words."""
    return numbers(text.split(words, 1)[1])[0]


def rings(name, **values):
    """The contours in a frame, as points measured from their centre, with y upward."""
    paths = re.findall(r'<path d="([^"]*)"', lab(name).frame(**values).svg)
    t = np.linspace(0, 1, 2001)[:, None]
    bezier = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    found = []
    for ring in (path.split("M")[1] for path in paths if path.count("C") == 8):
        knots = np.array(re.findall(r"-?[\d.]+", ring.split("L")[0]), float).reshape(-1, 2)
        knots = (knots - knots[:-1].mean(axis=0)) * [1, -1]
        found.append(np.vstack([bezier @ knots[i : i + 4] for i in range(0, len(knots) - 1, 3)]))
    return found
