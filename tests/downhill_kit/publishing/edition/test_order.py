"""The pages are written by Python, and the course bar by JavaScript. They must agree."""

import json
import random

from nbformat.v4 import new_notebook

from downhill_kit.live.assets import script
from downhill_kit.publishing.edition.lesson import Lesson, in_order, neighbours
from downhill_kit.publishing.pages.contents import next_on_short_path
from tests import ROOT
from tests.downhill_kit.live.test_scripts import evaluate

STATIC = ROOT / "downhill_kit/extension/static"
# In the order that a teacher would expect.
NAMES = [
    *["00_start", "1 é", "1.5_half", "02-b", "2b_extra", "9_Z", "10_a", "100"],
    *["a_primer", "Glossary", "week 2", "Week 10", "éclair"],
]
PARTS = ["The short path", "The short path", "Lessons", "Primers", "Reference"]
ROUTES = """.map(inOrder).map((lessons) => lessons.map((lesson) => {
  const { previous, next } = neighbours(lessons, lesson);
  return [lesson, previous, next, nextOnShortPath(lessons, lesson)].map((each) => each?.file);
}))"""


def lesson(name, part="Lessons"):
    return Lesson(f"{name}.ipynb", new_notebook(metadata={"downhill": {"part": part}}))


def routes(lessons):
    found = [
        [each, *neighbours(each, lessons), next_on_short_path(each, lessons)] for each in lessons
    ]
    return [[each and each.file for each in route] for route in found]


def test_names_are_ordered_as_a_person_would_order_them():
    assert [each.stem for each in in_order([lesson(name) for name in reversed(NAMES)])] == NAMES


def test_the_course_bar_has_the_same_order_neighbours_and_short_path():
    chance = random.Random(0)
    folders = [
        [lesson(name, chance.choice(PARTS)) for name in chance.sample(NAMES, 8)] for _ in range(50)
    ]
    described = [
        [{"file": each.file, "number": each.number, "part": each.part} for each in folder]
        for folder in folders
    ]
    modules = script(STATIC / "order.js") + script(STATIC / "progress.js")
    in_the_bar = evaluate(modules, json.dumps(described) + ROUTES)
    assert in_the_bar == [routes(in_order(folder)) for folder in folders]
