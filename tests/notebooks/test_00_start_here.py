"""Lesson 00, and what it promises of every lesson."""

import re

import nbformat
import pytest

from lessons import data

from .course import NOTEBOOKS, cells, lab, says


def test_there_are_932_sales():
    assert len(data.sacramento().y) == 932
    assert says(0, "932 sales")


@pytest.mark.parametrize("path", NOTEBOOKS[1:], ids=lambda path: path.stem)
def test_the_map_of_lessons_gives_each_lessons_own_question_and_time(path):
    about = nbformat.read(path, 4).metadata.downhill
    if about.part == "Reference":
        assert says(0, f"({path.name})")
        return
    minutes = re.search(r"Allow (\d+) minutes", cells(path.name)[0].source)[1]
    assert says(0, f"({path.name}) | {about.question} | {minutes} |")


def test_the_short_path_takes_about_three_hours():
    (table,) = [cell.source for cell in cells(0) if "## The short path" in cell.source]
    minutes = [int(each) for each in re.findall(r"(\d+) \|$", table, re.MULTILINE)]
    assert len(minutes) == 6 and says(0, "these six lessons")
    assert abs(sum(minutes) - 180) <= 20 and says(0, "about three hours")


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
