"""docs/teaching.md, followed as a teacher would follow it."""

import re
import shlex
import sys
from functools import partial
from textwrap import dedent

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from downhill_kit.publishing.edition.lesson import read_lesson, read_lessons
from downhill_kit.publishing.pages import site
from lessons import cli
from tests import ROOT
from tests.notebooks.course import cells, lab

GUIDE = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
LESSONS = read_lessons(cli.NOTEBOOKS)


def rows(heading):
    """The rows of the table whose first line begins so, each as a list of its cells."""
    table = GUIDE[GUIDE.index(heading) :].partition("\n\n")[0]
    return [line.strip("| ").split(" | ") for line in table.splitlines()[2:]]


def test_the_table_of_needs_is_what_the_lessons_say():
    needs = {
        lesson.numbered_title: ", ".join(need.file[:2] for need in lesson.needs)
        for lesson in LESSONS
        if lesson.needs
    }
    assert dict(rows("| Lesson | Needs |")) == needs


def test_the_unit_gives_the_needs_that_each_homework_names():
    numbers = {lesson.title: lesson.number for lesson in LESSONS}
    homeworks = [read_lesson(path) for path in sorted(cli.HOMEWORK.glob("*.ipynb"))]
    named = [re.findall(r"\*(.+?)\*", each.opening.partition("Needs:")[2]) for each in homeworks]
    stated = [needs for *_, needs in rows("| Class | In class")]
    assert stated == [", ".join(numbers[title] for title in titles) for titles in named]


def test_each_lab_that_a_plan_names_is_in_its_lesson_and_has_the_buttons_named():
    plan = [(where, action) for _, where, action in rows("| Minutes | Lesson and lab |")]
    plan += [(f"{number} {shown}", shown) for number, _, shown, _ in rows("| Lesson | Ask |")]
    for where, action in plan:
        names = re.findall("`([a-z_3]+)`", where)
        for name in names:
            assert any(f"labs.{name}(" in cell.source for cell in cells(where[:2])), where
        buttons = {"Play", "Step", *(label for name in names for label in lab(name).presets)}
        assert set(re.findall(r"\*\*(.+?)\*\*", action)) <= buttons, where


def listings(language):
    return [dedent(text).strip() for text in re.findall(f"```{language}\n(.*?)```", GUIDE, re.S)]


def test_the_steps_to_an_edition_give_a_lab_on_the_teachers_table(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    mine = tmp_path / "my-course"
    cli.copy_missing({"3_words.ipynb": cli.course_files()["glossary.ipynb"]}, mine)
    (mine / "data").mkdir()
    (mine / "data/rents.csv").write_text("area,rent\n30,520\n45,700\n60,810\n85,1190\n")
    typed = [new_markdown_cell(*listings("markdown")), new_code_cell(*listings("python"))]
    nbformat.write(new_notebook(cells=typed), mine / "07_our_rents.ipynb")

    (command,) = [text for text in listings("sh") if "--from" in text]
    monkeypatch.setattr(sys, "argv", shlex.split(command.removesuffix(" --lite")))
    monkeypatch.setattr(site, "build", partial(site.build, most_frames=0))
    cli.main()

    assert "needs 04_learning_rate.ipynb, which is missing" in capsys.readouterr().out
    pages = {path.name: path.read_text("utf-8") for path in tmp_path.glob("my-site/*.html")}
    front = pages["index.html"]
    assert re.findall('<li data-lesson="(.*?)"', front) == ["3_words", "07_our_rents"]
    for words in ["<h1>Statistics 2</h1>", "What does a square metre cost", "15 minutes"]:
        assert words in front
    assert "data-frames=" in pages["07_our_rents.html"]
    assert set(re.findall(r'href="([^"#:]+)["#]', "".join(pages.values()))) == set(pages)
