"""Using the commands as a teacher does, and handing in the guide's quiz as a student does.

The quiz has 2 points for a function, 1 for a number and 4 for words.
"""

import csv
import json
import os
import re
import shutil
import sys
from functools import cache
from unittest.mock import patch

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook

from lessons import cli, homework
from tests import ROOT
from tests.downhill_kit.publishing.homework.answers import fill_in

CODE = "autumn"
RIGHT = "def largest_error(errors):\n    return max(abs(errors))"
WRONG = "def largest_error(errors):\n    return max(errors)"

needs_sandbox = pytest.mark.skipif(
    not shutil.which("bwrap") and os.environ.get("CI") != "true", reason="needs bubblewrap"
)


def _marked(cell, name, **kinds):
    plain = {"grade": False, "locked": False, "solution": False, "task": False}
    cell.metadata["nbgrader"] = plain | kinds | {"grade_id": name, "schema_version": 3}
    return cell


def _quiz(guide):
    """The guide's own example, with a number to find and a written answer added."""
    blocks = re.findall(r"```python\n(.*?)\n```", guide.read_text("utf-8"), re.DOTALL)
    identity, set_up, answer, test = map(new_code_cell, blocks)
    number = "first = None\n### BEGIN SOLUTION\nfirst = errors[0]\n### END SOLUTION"
    number_test = (
        "### BEGIN HIDDEN TESTS\n"
        "homework.points_for_number('first', first, errors[0], within={0.001: 1})\n"
        "### END HIDDEN TESTS"
    )
    cells = [
        identity,
        _marked(set_up, "set_up", locked=True),
        _marked(answer, "largest_error_answer", solution=True),
        _marked(test, "largest_error", grade=True, locked=True, points=2),
        _marked(new_code_cell(number), "first_answer", solution=True),
        _marked(new_code_cell(number_test), "first", grade=True, locked=True, points=1),
        _marked(nbformat.v4.new_markdown_cell("So."), "why", grade=True, solution=True, points=4),
    ]
    return nbformat.v4.new_notebook(cells=cells)


@cache
def shared_course(scratch):
    """A course with the three assignments and the quiz. Copy it before grading in it."""
    folder = scratch / "shared course"
    (folder / "source/quiz").mkdir(parents=True)
    nbformat.write(_quiz(ROOT / "docs/homework.md"), folder / "source/quiz/quiz.ipynb")
    with patch.dict(os.environ, PATH=""):  # as in an environment that is not activated
        downhill("homework", folder, "--code", CODE)
    return folder


def released(course, name="quiz"):
    return nbformat.read(course / "release" / f"{name}.ipynb", 4)


def downhill(*words):
    with patch.object(sys, "argv", ["downhill", *map(str, words)]):
        cli.main()


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grades(course, name="quiz"):
    return {row["student"]: row for row in table(course / "marks" / name / "grades.csv")}


def page(course, key, name="quiz"):
    return (course / "feedback" / key / name / f"{name}.html").read_text("utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def mark_by_hand(course, student, task, score, comment=None, name="quiz"):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "downhill") as book:
        book.find_grade(task, name, name, student).manual_score = score
        if comment:
            book.find_comment(task, name, name, student).manual_comment = comment
        book.db.commit()


def handed_in(course, typed_id, function=RIGHT, before=None, words=None):
    first = homework.random_for(typed_id, CODE, "quiz").normal(0, 5)
    notebook = released(course)
    fill_in(notebook, typed_id, {"largest_error": function, "first": f"first = {first}"})
    if before:
        notebook.cells.insert(2, new_code_cell(before))
    if words:
        notebook.cells[-1].source = words
    return notebook


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content)
        (folder / name).write_text(text, "utf-8")
    return folder
