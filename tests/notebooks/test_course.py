"""What the site, the course bar and a teacher's edition rely on in every notebook."""

import re

import pytest

from downhill_kit.publishing.edition.lesson import SHORT_PATH, read_lessons
from downhill_kit.publishing.edition.links import links_in
from downhill_kit.publishing.edition.navigation import MAP_HEADER
from downhill_kit.publishing.edition.preparing import Edition
from lessons.cli import NOTEBOOKS, PACKAGE

LESSONS = read_lessons(NOTEBOOKS)
BY_FILE = {lesson.file: lesson for lesson in LESSONS}
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)


def test_the_courses_numbers_links_and_needs_are_right_as_they_stand():
    edition = Edition(NOTEBOOKS, course=NOTEBOOKS)
    assert edition.notes == []
    for prepared, lesson in zip(edition.lessons, LESSONS, strict=True):
        assert prepared.notebook.metadata == lesson.notebook.metadata
        for cell, original in zip(prepared.text_cells, lesson.text_cells, strict=True):
            assert cell.source == original.source


@each_lesson
def test_a_lesson_has_its_id_a_short_question_and_its_minutes(lesson):
    assert lesson.id == lesson.stem
    assert lesson.question.count("?") == 1
    assert lesson.minutes or lesson.id == "glossary"


@each_lesson
def test_no_lesson_refers_to_another_by_its_number(lesson):
    for cell in lesson.notebook.cells:
        assert not re.search(r"(?i)\blessons?\s+\d", cell.source + str(cell.get("outputs")))
        if MAP_HEADER not in cell.source:  # An edition writes the map again.
            assert not [link for link in links_in(cell.source) if re.search(r"\d\d", link.text)]


@each_lesson
def test_prose_is_spelled_with_ise_and_only_code_with_ize(lesson):
    for cell in lesson.text_cells:
        prose = re.sub(r"(?s)```.*?```|`.*?`", "", cell.source)
        assert not re.findall(r"\w{3,}iz(?:e|ing|ation)", prose)


def test_the_map_gives_each_lessons_own_question_and_minutes():
    text = "\n".join(cell.source for cell in LESSONS[0].text_cells)
    rows = re.findall(r"^\| \[.*\]\((.*)\) \| (.*) \| (\d+) \|$", text, re.MULTILINE)
    listed = {file: (question, int(minutes)) for file, question, minutes in rows}
    timed = [lesson for lesson in LESSONS[1:] if lesson.minutes]
    assert listed == {lesson.file: (lesson.question, lesson.minutes) for lesson in timed}


def test_the_short_path_needs_no_lesson_that_is_off_it():
    path = [lesson for lesson in LESSONS if lesson.part == SHORT_PATH]
    assert [lesson.number for lesson in path] == ["00", "01", "02", "03", "04", "06", "14"]
    assert {BY_FILE[need.file] for lesson in path for need in lesson.needs} <= set(path)


def test_each_drawn_cover_is_some_lessons():
    covers = {path.stem for path in (PACKAGE / "covers").iterdir()}
    assert covers
    assert covers <= {lesson.id for lesson in LESSONS}
