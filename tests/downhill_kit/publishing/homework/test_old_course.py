"""A course folder that release 0.4.0 made and marked. That release comes from git's history."""

import shutil
import subprocess
import sys

import pytest
from nbformat.v4 import new_markdown_cell

from downhill_kit.publishing.homework.releasing import CONFIG
from tests import ROOT
from tests.downhill_kit.publishing.homework.answers import (
    FUNCTIONS,
    all_answers,
    cell_named,
    fill_in,
)
from tests.downhill_kit.publishing.homework.teacher import (
    CODE,
    downhill,
    grades,
    mark_by_hand,
    page,
    released,
    save,
)

pytestmark = pytest.mark.usefixtures("forked")

RELEASE = "7fa2f38"
NAME = "homework_1"
WORDS = "weights_in_words"
# jsonschema does without this parser of web addresses, which takes a second to import.
OLD_DOWNHILL = "import sys; sys.modules['rfc3987_syntax'] = None; import lessons.cli as c; c.main()"


def answered(course, name, student, place):
    answers = {task: one[place].source for task, one in all_answers(name, student, CODE).items()}
    notebook = released(course, name)
    given = {cell.metadata.get("nbgrader", {}).get("grade_id") for cell in notebook.cells}
    return fill_in(notebook, student, {task: answers[task] for task in answers.keys() & given})


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("0.4.0")
    packages = ["downhill_kit", "homework", "lessons"]
    archive = ["git", "archive", f"--output={folder / 'old.zip'}", RELEASE, *packages]
    if subprocess.run(archive, cwd=ROOT, capture_output=True).returncode:
        pytest.skip("This copy lacks the git history of the earlier releases.")
    shutil.unpack_archive(folder / "old.zip", folder)

    def old_downhill(*words):
        subprocess.run([sys.executable, "-c", OLD_DOWNHILL, *words], cwd=folder, check=True)

    course = folder / "course"
    old_downhill("homework", course, "--code", CODE)
    ada = answered(course, NAME, "ada", place=-1)
    cell_named(ada, WORDS).source = "It is <flatter>.\n\nSo it fits small houses."
    bo = answered(course, NAME, "bo", place=-2)
    bo.cells.insert(-2, new_markdown_cell("These words are above their cell."))
    save(folder / "class", {"ada.ipynb": ada, "bo.ipynb": bo, "cy.pdf": "%PDF"})
    old_downhill("grade", course, NAME, folder / "class", "--unsafe-no-sandbox")
    return course


def test_it_is_graded_again_with_every_mark_kept(course, capsys):
    assert [row["score"] for row in grades(course, NAME).values()] == ["17.0", "9.0", "0.0"]
    expected = {
        student: {column: row[column] for column in row if column.startswith("task ")}
        for student, row in grades(course, NAME).items()
    }
    assert "Test cell" in page(course, "ada", NAME)  # so the old release did make this
    by_hand = [("ada", WORDS), ("bo", WORDS), ("bo", "weighted_cost"), ("cy", "largest_alpha")]
    for student, task in by_hand:
        mark_by_hand(course, student, task, 2.5, "Well put." if task == WORDS else None, NAME)
        expected[student][f"task {task}"] = "2.5"

    downhill("grade", course, NAME, course.parent / "class")
    assert "of which 2 are new or changed" in capsys.readouterr().out
    for student, row in grades(course, NAME).items():
        assert row.items() >= expected.pop(student).items()
        assert row["to_mark"] == "0"
    assert not expected
    assert "Well put." in page(course, "bo", NAME)
    assert (course / "nbgrader_config.py").read_text("utf-8") == CONFIG.read_text("utf-8")


@pytest.mark.parametrize("name", list(FUNCTIONS)[1:])
def test_its_other_assignments_give_full_marks_to_right_answers(course, tmp_path, name):
    notebook = answered(course, name, "ada", place=-1)
    if name == "homework_3":  # Its third question is not today's.
        lowest = "min(group_error(X, y, town, lam) for lam in [0.1, 1, 10, 100, 1000])"
        cell_named(notebook, "new_town_error_answer").source = f"new_town_error = {lowest}"
    downhill("grade", course, name, save(tmp_path, {"ada.ipynb": notebook}))
    assert grades(course, name)["ada"]["score"] == "17.0"
