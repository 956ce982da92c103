"""`downhill grade`, on the guide's quiz: 2 points for a function, 1 for a number, 4 for words."""

import json
import shutil
from html import escape
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from nbgrader.api import Gradebook

from downhill_kit.publishing.homework import grading
from lessons import homework
from tests.downhill_kit.publishing.homework.answers import cell_named, fill_in
from tests.downhill_kit.publishing.homework.teacher import (
    CODE,
    downhill,
    grades,
    needs_sandbox,
    table,
)

pytestmark = needs_sandbox

RIGHT = "def worst_miss(errors):\n    return max(abs(errors))"
WRONG = "def worst_miss(errors):\n    return max(errors)"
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
def worst_miss(errors):
    print(2)
    return exercise.solution(errors)
"""
PRINTING = "for step in range(3000): print(f'step {step} costs 0.123456789')"
SILENCING = "get_ipython().input_transformers_post.append(lambda lines: ['1'])"


def handed_in(course, typed_id, function=RIGHT, before=None):
    first = homework.random_for(typed_id, CODE, "quiz").normal(0, 5)
    notebook = nbformat.read(course / "release/quiz.ipynb", 4)
    fill_in(notebook, typed_id, {"worst_miss": function, "first": f"first = {first}"})
    if before:
        notebook.cells.insert(2, new_code_cell(before))
    return notebook


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content)
        (folder / name).write_text(text, "utf-8")
    return folder


def page(course, key):
    return (course / "feedback" / key / "quiz/quiz.html").read_text("utf-8")


@pytest.fixture(scope="module")
def graded(fresh_course, tmp_path_factory):
    """The course, once a class with every kind of bad submission has been graded."""
    course = shutil.copytree(fresh_course, tmp_path_factory.mktemp("graded") / "course")
    editor = handed_in(course, "editor", WRONG)
    cell_named(editor, "worst_miss").source = "2"
    cell_named(editor, "worst_miss").outputs = [new_output("execute_result", {"text/plain": "2"})]
    cell_named(editor, "why").metadata.nbgrader.update(solution=False, points=100)
    editor.cells.remove(cell_named(editor, "first"))
    writer = handed_in(course, FORMULA, f"{RIGHT}\ndisplay({{'text/html': {SCRIPT!r}}}, raw=True)")
    writer.cells.append(new_code_cell(f"print({SCRIPT!r})"))
    writer.cells.append(new_markdown_cell(f"</pre>\n\n{SCRIPT}"))
    # The ID is worked out, and changes later. The first cell also clears all of Python's names.
    tinkerer = handed_in(course, "T42")
    tinkerer.cells[0].source = "%reset -f\nnumber = 42\nSTUDENT_ID: str = f't{number}';"
    tinkerer.cells.append(new_code_cell("STUDENT_ID = 'ada'"))
    nameless = handed_in(course, "nameless", "def worst_miss(errors):\nreturn 0")
    nameless.cells[0].source = 'STUDENT_ID = ""'
    unquoted = handed_in(course, "unquoted")
    unquoted.cells[0].source = "STUDENT_ID = unquoted"
    cell_named(unquoted, "first_answer").source = "first = errors[0]"  # It needs the set-up's data.
    decimal = handed_in(course, "1.5")
    decimal.cells[0].source = "STUDENT_ID = 1.5"
    files = {
        "decimal.ipynb": decimal,
        "tinkerer.ipynb": tinkerer,
        "nameless.ipynb": nameless,
        "unquoted.ipynb": unquoted,
        "ada.ipynb": handed_in(course, "ada"),
        "copier.ipynb": handed_in(course, "ADA"),
        "editor.ipynb": editor,
        f"{FORMULA}.ipynb": writer,
        "looper.ipynb": handed_in(course, "looper", "def worst_miss(e):\n    while True: pass"),
        "hog.ipynb": handed_in(course, "hog", before="np.empty(3 * 2**30, dtype='uint8')"),
        "crasher.ipynb": handed_in(course, "crasher", before="import os; os._exit(1)"),
        "quitter.ipynb": handed_in(course, "quitter", before="exit()"),
        "replacer.ipynb": handed_in(course, "replacer", WRONG, before=REPLACING),
        "silencer.ipynb": handed_in(course, "silencer", WRONG, before=SILENCING),
        "printer.ipynb": handed_in(course, "printer", before=PRINTING),
        "essay.docx": "PK",
        "early.ipynb": (course / "release/homework_2.ipynb").read_text("utf-8"),
    }
    cell_named(files["replacer.ipynb"], "first_answer").source = ""
    downhill("grade", course, "quiz", save(course.parent / "class", files))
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
        ("editor", 1, "put back: worst_miss, first."),
        ("looper", 1, "ran out of time in worst_miss."),
        ("hog", 3, "ran out of memory"),
        ("crasher", 3, "crashed Python"),
        ("quitter", 3, ""),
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
    assert "put back: worst_miss, first." in page(graded, "editor")
    assert "IndentationError" in page(graded, "nameless")
    assert "copier" not in page(graded, "ada")
    for path in [*graded.glob("feedback/*/*/*"), *graded.glob("autograded/*/*/*")]:
        assert "Exercise(" not in path.read_text("utf-8")


def test_a_long_output_keeps_its_end_and_says_that_it_is_cut(graded):
    notebook = nbformat.read(graded / "autograded/printer/quiz/quiz.ipynb", 4)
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
        '"file","task worst_miss","task first","task why"'
    )
    notebook = json.loads((graded / "autograded/ada/quiz/quiz.ipynb").read_bytes())
    stored = notebook["metadata"]["downhill_grading"]
    assert len(stored.pop("fingerprint")) == 64
    assert stored.pop("student") == {"id": "ada", "name": "", "system": "plain"}
    assert stored == {"file": "ada.ipynb", "typed_id": "ada", "borrowed": False, "notes": []}
    with Gradebook(f"sqlite:///{graded / 'gradebook.db'}", "downhill") as book:
        assert book.find_submission("quiz", "ada").score == 3


def test_a_zip_from_canvas_or_moodle_gives_a_file_that_it_can_import(course, tmp_path):
    with ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("kingada_LATE_4021_7_quiz.ipynb", json.dumps(handed_in(course, "ak1")))
        archive.writestr("Bo Li_315_assignsubmission_file/quiz.pdf", "%PDF")
    downhill("grade", course, "quiz", tmp_path / "all.zip")
    assert (course / "marks/quiz/canvas.csv").read_text("utf-8").splitlines() == [
        '"Student","ID","SIS User ID","SIS Login ID","Section","quiz"',
        '"kingada","4021","","","",3.0',
    ]
    (row,) = table(course / "marks/quiz/moodle.csv")
    assert list(row) == ["Identifier", "Full name", "Grade", "Last modified (grade)"]
    assert row["Identifier"] == "Participant 315"
    assert grades(course)["4021"]["notes"] == ""


def test_an_interrupted_run_goes_on_from_where_it_stopped(course, tmp_path, monkeypatch, capsys):
    folder = save(tmp_path / "class", {"a.txt": "", "b.txt": "", "c.txt": ""})
    save_one = grading._save

    def interrupt_the_second(assignment, job):
        if list(course.glob("autograded/*")):
            raise KeyboardInterrupt
        return save_one(assignment, job)

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="same command"):
        patch.setattr(grading, "_save", interrupt_the_second)
        downhill("grade", course, "quiz", folder)
    downhill("grade", course, "quiz", folder)
    assert "3 handed in, of which 2 are new" in capsys.readouterr().out
    assert list(grades(course)) == ["a", "b", "c"]


def test_marks_given_by_hand_outlast_a_new_release_and_a_new_submission(graded, tmp_path):
    course = shutil.copytree(graded, tmp_path / "course")
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "downhill") as book:
        book.find_grade("why", "quiz", "quiz", "ada").manual_score = 3.5
        book.find_comment("why", "quiz", "quiz", "ada").manual_comment = "Well put."
        book.db.commit()
    with (course / "marks/quiz/grades.csv").open("a") as file:
        file.write("typed by the teacher")

    downhill("homework", course)
    late = save(tmp_path / "late", {"ada.ipynb": handed_in(course, "ada", WRONG)})
    downhill("grade", course, "quiz", late)
    assert float(grades(course)["ada"]["score"]) == 1 + 3.5
    assert "Well put." in page(course, "ada")
    assert grades(course)["hog"] == grades(graded)["hog"]
    (kept,) = course.glob("marks/quiz/grades as edited*")
    assert kept.read_text("utf-8").endswith("typed by the teacher")


def test_late_work_that_shows_an_id_to_be_borrowed_has_it_graded_again(graded, tmp_path, capsys):
    course = shutil.copytree(graded, tmp_path / "course")
    folder = shutil.copytree(graded.parent / "class", tmp_path / "class")
    downhill("grade", course, "quiz", save(folder, {"t42.txt": ""}))
    assert "of which 2 are new or changed" in capsys.readouterr().out
    assert float(grades(course)["tinkerer"]["score"]) == 2


def test_with_no_sandbox_nothing_runs_until_the_risk_is_accepted(course, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    folder = save(tmp_path / "class", {"ada.ipynb": handed_in(course, "ada")})
    with pytest.raises(SystemExit, match=r"(?s)bubblewrap is not installed.*--unsafe-no-sandbox"):
        downhill("grade", course, "quiz", folder)
    assert not (course / "autograded").exists()
    downhill("grade", course, "quiz", folder, "--unsafe-no-sandbox")
    assert float(grades(course)["ada"]["score"]) == 3


def test_a_cell_that_never_ends_is_stopped_and_the_rest_are_marked(course, tmp_path):
    looping = handed_in(course, "ada", f"{RIGHT}\nimport time\nfor _ in range(99): time.sleep(1)")
    downhill("grade", course, "quiz", save(tmp_path / "in", {"ada.ipynb": looping}), "--seconds", 5)
    assert float(grades(course)["ada"]["score"]) == 3
    assert grades(course)["ada"]["notes"] == "The code ran out of time in worst_miss_answer."


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["nowhere", "quiz", "."], "no course folder"),
        (["my course", "homework_9", "."], "Choose from: homework_1"),
        (["my course", "quiz", "lost.zip"], "Give a folder, or a zip"),
    ],
)
def test_a_wrong_argument_is_explained(course, monkeypatch, words, advice):
    monkeypatch.chdir(course.parent)
    with pytest.raises(SystemExit, match=advice):
        downhill("grade", *words)
