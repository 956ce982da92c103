"""Grading more than once: late work, bad files, marks given by hand, and removing a row."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch
from zipfile import ZipFile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from downhill_kit.publishing.homework import gradebook
from downhill_kit.publishing.homework.sandbox import Completed, Sandbox
from tests.downhill_kit.publishing.homework.teacher import (
    WRONG,
    contents,
    downhill,
    grades,
    handed_in,
    mark_by_hand,
    page,
    save,
)

pytestmark = pytest.mark.usefixtures("forked")

SCORES = {"right": 3, "wrong": 1}  # The other kinds of file cannot be graded.
KINDS = st.sampled_from([*SCORES, "empty", "pdf", "other homework"])
BATCHES = st.lists(
    st.dictionaries(st.sampled_from(["ada", "bo"]), KINDS, min_size=1), min_size=2, max_size=3
)


def file_of(course, student, kind):
    return {
        "right": (f"{student}.ipynb", handed_in(course, student)),
        "wrong": (f"{student}.ipynb", handed_in(course, student, WRONG)),
        "empty": (f"{student}.ipynb", ""),
        "pdf": (f"{student}.pdf", "%PDF"),
        "other homework": (
            f"{student}.ipynb",
            (course / "release/homework_2.ipynb").read_text("utf-8"),
        ),
    }[kind]


@settings(max_examples=10, derandomize=True, deadline=None)
@given(BATCHES, st.lists(st.integers(0, 2), min_size=2, max_size=4))
@example([{"ada": "wrong", "bo": "right"}, {"ada": "right", "bo": "empty"}], [0, 1, 0])
@example([{"ada": "right", "bo": "pdf"}, {"ada": "other homework", "bo": "wrong"}], [0, 1, 0])
def test_in_any_order_a_score_is_that_of_the_last_new_notebook(fresh_course, batches, order):
    """So a bad file changes no score, and nor does a folder that was graded before."""
    with TemporaryDirectory() as scratch:
        course = shutil.copytree(fresh_course, Path(scratch, "course"))
        files = [dict(file_of(course, *pair) for pair in batch.items()) for batch in batches]
        folders = [save(Path(scratch, str(place)), one) for place, one in enumerate(files)]
        expected = {}
        done = set()
        for place in (place % len(batches) for place in order):
            if not SCORES.keys() & batches[place].values():
                before = contents(course)
                with pytest.raises(SystemExit, match="nothing was changed"):
                    downhill("grade", course, "quiz", folders[place])
                assert contents(course) == before
                continue

            downhill("grade", course, "quiz", folders[place])
            for student, kind in batches[place].items():
                if kind in SCORES and place not in done:
                    expected[student] = SCORES[kind]
                expected.setdefault(student, 0)
            done.add(place)
            rows = grades(course)
            assert {student: float(row["score"]) for student, row in rows.items()} == expected
            for (student, kind), name in zip(batches[place].items(), files[place], strict=True):
                assert name in rows[student]["notes"] + rows[student]["file"] * (kind in SCORES)
                graded = (course / "autograded" / student / "quiz/quiz.ipynb").read_text("utf-8")
                assert ("return max(" in graded) == (expected[student] > 0)


@pytest.fixture(scope="module")
def marked_once(fresh_course, tmp_path_factory, forked):
    course = shutil.copytree(fresh_course, tmp_path_factory.mktemp("marked") / "course")
    files = {f"{name}.ipynb": handed_in(course, name, words="It is so.") for name in ("ada", "bo")}
    downhill("grade", course, "quiz", save(course.parent / "class", files))
    assert grades(course)["ada"]["to_mark"] == "1"
    mark_by_hand(course, "ada", "why", 3.5, "Well put.")
    downhill("grade", course, "quiz")
    return course


@pytest.fixture
def marked(marked_once, tmp_path):
    """Ada has 3 points from the tests, and 3.5 by hand. Bo's words are not marked yet."""
    return shutil.copytree(marked_once, tmp_path / "course")


def grade_late(course, files, *options):
    downhill("grade", course, "quiz", save(course.parent / "late", files), *options)
    return grades(course)["ada"]


def test_a_mark_by_hand_outlasts_new_code_and_an_edited_table_is_kept(marked):
    with (marked / "marks/quiz/grades.csv").open("a") as file:
        file.write("typed by the teacher")
    row = grade_late(marked, {"ada.ipynb": handed_in(marked, "ada", WRONG, words="It is  so.\n")})
    assert (row["score"], row["to_mark"]) == ("4.5", "0")
    assert row["notes"] == "The score was 6.5 before this was graded."
    assert "Well put." in page(marked, "ada")
    (kept,) = marked.glob("marks/quiz/grades as edited*")
    assert kept.read_text("utf-8").endswith("typed by the teacher")


def test_a_rewritten_answer_waits_again_with_its_old_mark_in_view(marked):
    row = grade_late(marked, {"ada.ipynb": handed_in(marked, "ada", words="It is not so.")})
    assert (row["score"], row["to_mark"]) == ("3.0", "1")
    assert "changed after it was given 3.5 of 4" in row["notes"]
    assert "An earlier answer had 3.5 of 4. Well put." in page(marked, "ada")


def test_a_mark_by_hand_that_now_differs_from_its_test_is_kept_and_noted(marked):
    mark_by_hand(marked, "ada", "largest_error", 1.5)
    row = grade_late(marked, {"ada.ipynb": handed_in(marked, "ada", WRONG, words="It is so.")})
    assert row["task largest_error"] == "1.5"
    assert "The test now gives 0 for largest_error" in row["notes"]


def test_a_blank_handout_does_not_replace_work(marked):
    row = grade_late(marked, {"ada.ipynb": (marked / "release/quiz.ipynb").read_text("utf-8")})
    assert row["score"] == "6.5"
    assert row["notes"] == "ada.ipynb has no answers. The earlier result stands."


def test_a_kernel_that_does_not_start_leaves_the_result_and_is_tried_again(marked):
    files = {"ada.ipynb": handed_in(marked, "ada", WRONG, words="It is so.")}
    with patch.object(Sandbox, "run", return_value=Completed("", "No space left", 1, None)):
        row = grade_late(marked, files)
    assert row["score"] == "6.5"
    assert "grade again: No space left" in row["notes"]
    assert grade_late(marked, files)["score"] == "4.5"


def test_a_file_that_may_be_a_namesakes_changes_nothing_until_the_teacher_answers(marked):
    files = {"ada.ipynb": handed_in(marked, "a.king", WRONG, words="It is so.")}
    before = contents(marked)
    with pytest.raises(SystemExit, match=r"(?s)ID a.king inside.*ID ada inside, graded earlier"):
        grade_late(marked, files)
    assert contents(marked) == before
    assert grade_late(marked, files, "--trust-names")["typed_id"] == "a.king"


def test_an_earlier_upload_to_canvas_does_not_replace_a_later_one(course, tmp_path):
    for upload, notebook in [(90, handed_in(course, "ak")), (80, handed_in(course, "ak", WRONG))]:
        with ZipFile(tmp_path / "all.zip", "w") as archive:
            archive.writestr(f"kingada_4021_{upload}_quiz.ipynb", json.dumps(notebook))
        downhill("grade", course, "quiz", tmp_path / "all.zip")
    assert grades(course)["4021"]["score"] == "3.0"
    assert "kingada_4021_80_quiz.ipynb is an older version" in grades(course)["4021"]["notes"]


def test_late_work_that_shows_an_id_to_be_borrowed_has_it_graded_again(course, tmp_path):
    folder = save(tmp_path / "class", {"ada.ipynb": handed_in(course, "t42")})
    downhill("grade", course, "quiz", folder)
    assert grades(course)["ada"]["score"] == "3.0"
    downhill("grade", course, "quiz", save(folder, {"t42.txt": ""}))
    assert grades(course)["ada"]["score"] == "2.0"


def test_an_interrupted_run_goes_on_from_where_it_stopped(course, tmp_path, capsys):
    folder = save(tmp_path / "class", {f"{name}.ipynb": handed_in(course, name) for name in "abc"})
    save_one = gradebook.save

    def interrupt_the_second(*given):
        if list(course.glob("autograded/*")):
            raise KeyboardInterrupt
        return save_one(*given)

    with (
        patch.object(gradebook, "save", interrupt_the_second),
        pytest.raises(SystemExit, match="same command"),
    ):
        downhill("grade", course, "quiz", folder)
    downhill("grade", course, "quiz", folder)
    assert "3 handed in, of which 2 are new" in capsys.readouterr().out
    assert list(grades(course)) == ["a", "b", "c"]


def test_a_removed_student_leaves_no_row_and_no_file(marked):
    with pytest.raises(SystemExit, match="no row for 'cy'"):
        downhill("remove", marked, "quiz", "cy")
    downhill("remove", marked, "quiz", "bo")
    assert [(row["student"], row["score"]) for row in grades(marked).values()] == [("ada", "6.5")]
    assert not list(marked.glob("*/bo"))
    downhill("remove", marked, "quiz", "ada")
    assert not list(marked.glob("marks/quiz/*.csv"))
