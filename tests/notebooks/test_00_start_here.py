"""Lesson 00, and what it promises of every lesson."""

import re

import numpy as np
import pytest

from lessons import data

from .course import NOTEBOOKS, after, caption, cells, lab, says, settings
from .reckoning import HOUSES


def test_there_are_932_sales():
    assert len(data.sacramento().y) == 932
    assert says(0, "932 sales")


def test_a_very_small_alpha_heads_the_right_way_but_does_not_get_far():
    first, last = (after("J =", caption("learning_rate", "Crawl", steps=n)) for n in (0, 100))
    at = settings("learning_rate", "Crawl")
    thetas = HOUSES.path(at["alpha"], np.array([at["theta0"], at["theta1"]]), 100)
    before, after_it = np.linalg.norm(thetas[[0, -1]] - HOUSES.best, axis=1)
    assert last < first and after_it > 0.9 * before


def test_the_map_of_lessons_gives_each_lessons_own_time():
    for path in NOTEBOOKS[1:]:
        minutes = re.search(r"Allow (\d+) minutes", cells(path.name)[0].source)[1]
        row = rf"\({path.name}\).*\| {minutes} \|"
        assert any(re.search(row, cell.source) for cell in cells(0)), path.name


@pytest.mark.parametrize("lesson", [*range(1, 13), *range(14, 18)])
def test_every_button_named_in_try_this_is_in_the_lab_above_it(lesson):
    name, named = None, []
    for cell in cells(lesson):
        if cell.cell_type == "code":
            name = (re.findall(r"labs\.(\w+)\(", cell.source) or [name])[-1]
        elif "**Try this.**" in cell.source:
            items = re.findall(r"^\d\. .*", cell.source.split("**Try this.**")[1], re.MULTILINE)
            named += [(name, label) for label in re.findall(r"\*\*(.+?)\*\*", " ".join(items))]
    assert named
    for name, label in named:
        tools = ["Reset", "Play", "Step"] if lab(name).spec["play"] else ["Reset"]
        assert label in [*lab(name).presets, *tools], name
