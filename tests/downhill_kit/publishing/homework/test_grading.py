"""`downhill grade`, on a class with every kind of bad submission."""

import json
import os
import shutil
import subprocess
import sys
from html import escape
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from nbgrader.api import Gradebook

from tests.downhill_kit.publishing.homework.answers import cell_named
from tests.downhill_kit.publishing.homework.forked import forked_sandbox
from tests.downhill_kit.publishing.homework.teacher import (
    RIGHT,
    WRONG,
    downhill,
    grades,
    handed_in,
    needs_sandbox,
    page,
    save,
    table,
)

pytestmark = needs_sandbox

SCRIPT = "<script>alert(1)</script>"
FORMULA = "=1+1"
REPLACING = """
import lessons, numpy
from downhill_kit.checking import Result, points
points.check = lessons.check = lambda *given: Result("any", True, "")
lessons.homework.points = lambda *given: 2
numpy.allclose = lambda *given, **more: True
lessons.Exercise.accepts = lambda *given: True
errors[0] = first = 7
homework = None
def largest_error(errors):
    print(2)
    return exercise.solution(errors)
"""
PRINTING = "for step in range(3000): print(f'step {step} costs 0.123456789')"
SILENCING = "get_ipython().input_transformers_post.append(lambda lines: ['1'])"


@pytest.fixture(scope="module")
def graded(fresh_course, tmp_path_factory):
    """The course, once a class with every kind of bad submission has been graded."""
    course = shutil.copytree(fresh_course, tmp_path_factory.mktemp("graded") / "course")
    editor = handed_in(course, "editor", WRONG)
    cell_named(editor, "largest_error").source = "2"
    cell_named(editor, "largest_error").outputs = [
        new_output("execute_result", {"text/plain": "2"})
    ]
    cell_named(editor, "why").metadata.nbgrader.update(solution=False, points=100)
    editor.cells.remove(cell_named(editor, "first"))
    writer = handed_in(course, FORMULA, f"{RIGHT}\ndisplay({{'text/html': {SCRIPT!r}}}, raw=True)")
    writer.cells.append(new_code_cell(f"print({SCRIPT!r})"))
    writer.cells.append(new_markdown_cell(f"</pre>\n\n{SCRIPT}"))
    # The ID is worked out, and changes later. The first cell also clears all of Python's names.
    tinkerer = handed_in(course, "T42")
    tinkerer.cells[0].source = "%reset -f\nnumber = 42\nSTUDENT_ID: str = f't{number}';"
    tinkerer.cells.append(new_code_cell("STUDENT_ID = 'ada'"))
    nameless = handed_in(course, "nameless", "def largest_error(errors):\nreturn 0")
    nameless.cells[0].source = 'STUDENT_ID = ""'
    unquoted = handed_in(course, "unquoted")
    unquoted.cells[0].source = "STUDENT_ID = unquoted"
    cell_named(unquoted, "first_answer").source = "first = errors[0]"  # It needs the set-up's data.
    decimal = handed_in(course, "1.5")
    decimal.cells[0].source = "STUDENT_ID = 1.5"
    replacer = handed_in(course, "replacer", WRONG, before=REPLACING)
    cell_named(replacer, "first_answer").source = ""
    files = {
        "decimal.ipynb": decimal,
        "tinkerer.ipynb": tinkerer,
        "nameless.ipynb": nameless,
        "unquoted.ipynb": unquoted,
        "ada.ipynb": handed_in(course, "ada"),
        "copier.ipynb": handed_in(course, "ADA"),
        "editor.ipynb": editor,
        f"{FORMULA}.ipynb": writer,
        "replacer.ipynb": replacer,
        "silencer.ipynb": handed_in(course, "silencer", WRONG, before=SILENCING),
        "twice.ipynb": handed_in(course, "twice"),
        "twice.pdf": "%PDF",
        "essay.docx": "PK",
        "early.ipynb": (course / "release/homework_2.ipynb").read_text("utf-8"),
    }
    with forked_sandbox():
        downhill("grade", course, "quiz", save(course.parent / "class", files))

    # These need a real kernel. Each is slow to start, so one student does many things.
    unruly = handed_in(course, "unruly", f"{RIGHT}\nimport time\ntime.sleep(99)")
    unruly.cells[2:2] = map(
        new_code_cell, ["np.empty(3 * 2**30, dtype='uint8')", "exit()", PRINTING]
    )
    files = {
        "unruly.ipynb": unruly,
        "crasher.ipynb": handed_in(course, "crasher", before="import os; os._exit(1)"),
        "looper.ipynb": handed_in(course, "looper", "def largest_error(e):\n    while True: pass"),
    }
    downhill("grade", course, "quiz", save(course.parent / "late", files), "--seconds", 5)
    return course


@pytest.mark.parametrize(
    ("student", "score", "note"),
    [
        ("ada", 3, "The same ID is inside the file of: copier."),
        ("copier", 2, "ADA, is another student's"),
        ("tinkerer", 3, "The ID inside, t42, differs from the file's name."),
        ("nameless", 1, "There is no ID inside"),
        ("unquoted", 3, "There is no ID inside"),
        ("decimal", 3, "set_up failed: ValueError: Put your ID in quotes"),
        ("editor", 1, "put back: largest_error, first."),
        ("looper", 1, "ran out of time in largest_error."),
        ("unruly", 3, "ran out of memory"),
        ("unruly", 3, "The code ran out of time in largest_error_answer."),
        ("crasher", 3, "crashed Python"),
        ("twice", 3, "twice.ipynb was graded. twice.pdf is not a notebook."),
        ("replacer", 0, ""),
        ("silencer", 0, ""),
        ("essay", 0, "essay.docx is not a notebook."),
        ("early", 0, "is not this assignment"),
    ],
)
def test_each_submission_gets_its_marks_and_a_row_that_says_why(graded, student, score, note):
    row = grades(graded)[student]
    assert float(row["score"]) == score
    assert float(row["max_score"]) == 7
    assert note in row["notes"]


def test_feedback_explains_and_shows_no_hidden_test_or_other_student(graded):
    assert "It overlooks negative errors." in page(graded, "editor")
    assert "put back: largest_error, first." in page(graded, "editor")
    assert "IndentationError" in page(graded, "nameless")
    assert '<a href="#task-largest_error">largest_error</a></td><td>0 of 2' in page(
        graded, "editor"
    )
    assert "copier" not in page(graded, "ada")
    for path in [*graded.glob("feedback/*/*/*"), *graded.glob("autograded/*/*/*")]:
        assert "Exercise(" not in path.read_text("utf-8")


def test_a_long_output_keeps_its_end_and_says_that_it_is_cut(graded):
    notebook = nbformat.read(graded / "autograded/unruly/quiz/quiz.ipynb", 4)
    (cell,) = (cell for cell in notebook.cells if cell.source == PRINTING)
    lines = cell.outputs[0].text.splitlines()
    (gap,) = set(lines) - {f"step {step} costs 0.123456789" for step in range(3000)}
    assert "left out" in gap
    assert (lines[0].split()[1], lines[-1].split()[1]) == ("0", "2999")


def test_names_and_answers_stay_text(graded):
    row = grades(graded)[f"'{FORMULA}"]
    assert (row["typed_id"], row["to_mark"]) == (f"'{FORMULA}", "1")
    (folder,) = graded.glob("autograded/_1_1-*")
    assert page(graded, folder.name).count(escape(SCRIPT)) == 4  # in 3 cells, and 1 output
    assert "<script>alert" not in page(graded, folder.name)
    for cell in nbformat.read(folder / "quiz/quiz.ipynb", 4).cells:  # what the marking page shows
        if cell.cell_type == "code":
            assert "<script" not in str([output.get("data") for output in cell.outputs])
        else:
            assert "<script" not in cell.source


def test_the_stored_format_is_the_one_in_the_guide(graded):
    lines = (graded / "marks/quiz/grades.csv").read_text("utf-8").splitlines()
    assert lines[0] == (
        '\ufeff"assignment","student","name","typed_id","score","max_score","to_mark","notes",'
        '"file","task largest_error","task first","task why"'
    )
    notebook = json.loads((graded / "autograded/ada/quiz/quiz.ipynb").read_bytes())
    stored = notebook["metadata"]["downhill_grading"]
    assert len(stored.pop("fingerprint")) == 64
    assert len(stored.pop("versions")) == 1
    assert stored.pop("student") == {"id": "ada", "name": "", "system": "plain"}
    assert stored == {"file": "ada.ipynb", "typed_id": "ada", "borrowed": False, "notes": []}
    with Gradebook(f"sqlite:///{graded / 'gradebook.db'}", "downhill") as book:
        assert book.find_submission("quiz", "ada").score == 3


def test_a_zip_from_canvas_or_moodle_gives_a_file_that_it_can_import(course, tmp_path, capsys):
    with ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("kingada_LATE_4021_7_quiz.ipynb", json.dumps(handed_in(course, "ak1")))
        archive.writestr("Bo Li_315_assignsubmission_file/quiz.pdf", "%PDF")
    with forked_sandbox():
        downhill("grade", course, "quiz", tmp_path / "all.zip")
    assert "In Moodle, set the maximum grade to 7." in capsys.readouterr().out
    assert (course / "marks/quiz/canvas.csv").read_text("utf-8").splitlines() == [
        '"Student","ID","SIS User ID","SIS Login ID","Section","quiz"',
        '"kingada","4021","","","",3.0',
    ]
    (row,) = table(course / "marks/quiz/moodle.csv")
    assert list(row) == ["Identifier", "Full name", "Grade", "Last modified (grade)"]
    assert row["Identifier"] == "Participant 315"
    assert grades(course)["4021"]["notes"] == ""


def test_grading_goes_on_when_its_output_is_cut_off_or_cannot_take_a_letter(course, tmp_path):
    """It is also the one run with no sandbox."""
    course = course.rename(tmp_path / "θ")
    folder = save(tmp_path / "class", {"ada.ipynb": handed_in(course, "ada")})
    command = [sys.executable, "-m", "lessons.cli", "grade", course, "quiz", folder]
    command.append("--unsafe-no-sandbox")
    variables = os.environ | {"PYTHONIOENCODING": "cp1252", "PATH": ""}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=variables, **pipes) as process:
        assert process.stdout.readline().startswith(b"1 handed in")
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0
    assert "3 of 7" in page(course, "ada")


def test_with_no_sandbox_nothing_runs_until_the_risk_is_accepted(course, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    folder = save(tmp_path / "class", {"ada.ipynb": handed_in(course, "ada")})
    with pytest.raises(SystemExit, match=r"(?s)bubblewrap is not installed.*--unsafe-no-sandbox"):
        downhill("grade", course, "quiz", folder)
    assert not (course / "autograded").exists()


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["nowhere", "quiz", "."], "no course folder"),
        (["my course", "homework_9", "."], "Choose from: homework_1"),
        (["my course", "quiz"], "Nothing of quiz is graded yet"),
        (["my course", "quiz", "lost.zip"], "Give a folder, or a zip"),
    ],
)
def test_a_wrong_argument_is_explained(course, monkeypatch, words, advice):
    monkeypatch.chdir(course.parent)
    with pytest.raises(SystemExit, match=advice):
        downhill("grade", *words)
