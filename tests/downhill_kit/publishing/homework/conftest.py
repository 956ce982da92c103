import re
import shutil

import nbformat
import pytest

from downhill_kit.publishing.homework.releasing import write_course
from lessons import cli
from tests.downhill_kit.publishing.homework.teacher import CODE


def marked(cell, name, **kinds):
    plain = {"grade": False, "locked": False, "solution": False, "task": False}
    cell.metadata["nbgrader"] = plain | kinds | {"grade_id": name, "schema_version": 3}
    return cell


def quiz(guide):
    """The guide's own example, with a number to find and a written answer added."""
    blocks = re.findall(r"```python\n(.*?)\n```", guide.read_text("utf-8"), re.DOTALL)
    identity, set_up, answer, test = map(nbformat.v4.new_code_cell, blocks)
    number_test = (
        "### BEGIN HIDDEN TESTS\n"
        "homework.points_for_number('first', first, errors[0], within={0.001: 1})\n"
        "### END HIDDEN TESTS"
    )
    cells = [
        identity,
        marked(set_up, "set_up", locked=True),
        marked(answer, "worst_miss_answer", solution=True),
        marked(test, "worst_miss", grade=True, locked=True, points=2),
        marked(nbformat.v4.new_code_cell("first = errors[0]"), "first_answer", solution=True),
        marked(nbformat.v4.new_code_cell(number_test), "first", grade=True, locked=True, points=1),
        marked(nbformat.v4.new_markdown_cell("So."), "why", grade=True, solution=True, points=4),
    ]
    return nbformat.v4.new_notebook(cells=cells)


@pytest.fixture(scope="session")
def fresh_course(tmp_path_factory, pytestconfig):
    """A course with the three assignments and a quiz. Copy it before grading in it."""
    folder = tmp_path_factory.mktemp("fresh")
    (folder / "source/quiz").mkdir(parents=True)
    notebook = quiz(pytestconfig.rootpath / "docs/homework.md")
    nbformat.write(notebook, folder / "source/quiz/quiz.ipynb")
    write_course(folder, cli.HOMEWORK, CODE)
    return folder


@pytest.fixture
def course(fresh_course, tmp_path):
    return shutil.copytree(fresh_course, tmp_path / "my course")
