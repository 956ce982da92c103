"""Whose file is whose, and which one is read."""

import json
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat import from_dict

from downhill_kit.publishing.homework.handout import Handout
from downhill_kit.publishing.homework.students import Student, sort_by_student
from downhill_kit.publishing.homework.uploads import read_uploads

ANSWER = {"cell_type": "code", "source": "x = 1", "metadata": {"nbgrader": {"grade_id": "a"}}}
GIVEN = ANSWER | {"metadata": {"nbgrader": {"grade_id": "a", "solution": True}}}
HANDOUT = Handout(from_dict({"cells": [GIVEN]}))


def notebook(typed_id=""):
    identity = {"cell_type": "code", "source": f"STUDENT_ID = {typed_id!r}"}
    return json.dumps({"cells": [identity, ANSWER]})


def uploaded(folder, files):
    with ZipFile(folder / "class.zip", "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return read_uploads(folder / "class.zip", HANDOUT)


def sorted_out(folder, ids):
    """Each student's files, and the questions. `ids` has the ID inside each file."""
    uploads = uploaded(folder, {name: notebook(typed_id) for name, typed_id in ids.items()})
    return sort_by_student(uploads, "homework_1", "class", earlier=[])


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("lovelaceada_4021_77310_homework_1.ipynb", ("4021", "lovelaceada", "canvas")),
        ("müllerjo_LATE_4021_77310_hw_1_2_final-1.ipynb", ("4021", "müllerjo", "canvas")),
        ("mu\u0308ller_4021_77310_hw.ipynb", ("4021", "mu\u0308ller", "canvas")),
        ("शर्माअनिल_4021_77310_hw.ipynb", ("4021", "शर्माअनिल", "canvas")),
        ("lovelaceada_4021_text.html", ("4021", "lovelaceada", "canvas")),
        ("ada_4021_77310_Bo_9_assignsubmission_file_.ipynb", ("4021", "ada", "canvas")),
        ("Ada King_315_assignsubmission_file/hw.ipynb", ("315", "Ada King", "moodle")),
        ("Ada King_315_assignsubmission_file_/bo_1_2_hw.ipynb", ("315", "Ada King", "moodle")),
        ("Ada_315_assignsubmission_file_bo_1_2_hw.ipynb", ("315", "Ada", "moodle")),
        ("Ada_315_assignsubmission_onlinetext/onlinetext.html", ("315", "Ada", "moodle")),
        ("ab123.ipynb", ("ab123", "", "plain")),
        ("ab123_homework_1 (2).ipynb", ("ab123", "", "plain")),
        ("ab123/homework_1/homework_1.ipynb", ("ab123", "", "plain")),
        ("homework_1_20230001_smith.ipynb", ("20230001_smith", "", "plain")),
        ("class/ab123.ipynb", ("ab123", "", "plain")),
    ],
)
def test_a_files_name_gives_its_owner(tmp_path, path, owner):
    students, questions = sorted_out(tmp_path, {path: "", "__MACOSX/._x": "", ".DS_Store": ""})
    assert (list(students), questions) == ([Student(*owner)], [])


@pytest.mark.parametrize(
    ("ids", "owners"),
    [
        ({"submissions/ada.ipynb": "1", "submissions/bo.ipynb": "2"}, ["ada", "bo"]),
        ({"week 1/submissions/ada.ipynb": "ada"}, ["ada"]),
        ({"submissions/kingada_4021_7_hw.ipynb": ""}, ["4021"]),
        ({"ada/draft.ipynb": "ada", "ada/final.ipynb": "ada"}, ["ada"]),
        ({"ada.ipynb": "", "ada (1).ipynb": "ak1"}, ["ada"]),
    ],
)
def test_the_ids_inside_show_whether_a_folder_is_a_class_or_a_student(tmp_path, ids, owners):
    students, questions = sorted_out(tmp_path, ids)
    assert ([student.id for student in students], questions) == (owners, [])


@pytest.mark.parametrize(
    "ids",
    [
        {"hw_1_20230001_smith.ipynb": "20230001"},
        {"smith_2023_1_hw.ipynb": "", "jones_2023_1_hw.ipynb": ""},
        {"smith.ipynb": "1", "smith (1).ipynb": "2"},
        {"AB123.ipynb": "", "ab123.ipynb": ""},
        {"4021.ipynb": "", "kingada_4021_7_hw.ipynb": ""},
        {"monday/ada.ipynb": "ada", "monday/bo.ipynb": "bo", "friday/cy.ipynb": "cy"},
        {"late/smith.ipynb": "20230001"},
    ],
)
def test_a_name_with_two_readings_is_asked_about(tmp_path, ids):
    assert sorted_out(tmp_path, ids)[1]


NAME_PARTS = st.sampled_from(["homework_1", "hw", "1", "2023", "smith", "LATE", "{id}", "{id}"])
NAMINGS = st.lists(st.tuples(NAME_PARTS, st.sampled_from("___-/")), min_size=1, max_size=5)


@settings(derandomize=True, deadline=None)
@given(st.lists(NAMINGS, min_size=1, max_size=2), st.sets(st.integers(3, 9), min_size=2))
def test_however_files_are_named_each_has_a_row_of_its_own_or_the_teacher_is_asked(
    tmp_path_factory, namings, students
):
    ids = {}
    for student in students:
        pattern = "".join(part + joint for part, joint in namings[student % len(namings)])[:-1]
        name = pattern.format(id=student)
        ids[f"{name} ({student}).ipynb" if f"{name}.ipynb" in ids else f"{name}.ipynb"] = str(
            student
        )
    rows, questions = sorted_out(tmp_path_factory.getbasetemp(), ids)
    assert sorted(one.typed_id for row in rows.values() for one in row) == sorted(ids.values())
    assert len(rows) == len(students) or questions


def test_canvas_uploads_are_ordered_by_their_numbers(tmp_path):
    students, _ = sorted_out(tmp_path, {"a_1_100_x.ipynb": "", "a_1_99_x.ipynb": ""})
    (uploads,) = students.values()
    assert [upload.path.name for upload in uploads] == ["a_1_100_x.ipynb", "a_1_99_x.ipynb"]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"", "is not a notebook"),
        (b"\xff\xfe\x00", "is not a notebook"),
        (b"[" * 100_000, "is not a notebook"),
        (b'{"cells": [7]}', "is not a notebook"),
        (b'{"cells": []}', "is not this assignment"),
        (json.dumps({"cells": [ANSWER] * 501}), "more than 500 cells"),
        (json.dumps({"cells": [ANSWER | {"source": "\n" * 20_001}]}), "more than 20,000 lines"),
        (json.dumps({"cells": [ANSWER | {"source": "x" * 1_000_001}]}), "1,000,000 characters"),
        (b" " * 21 * 2**20, "larger than 20 MB"),
    ],
    ids=["empty", "binary", "deep", "odd", "no cells", "cells", "lines", "characters", "huge"],
)
def test_a_file_that_cannot_be_graded_says_why(tmp_path, content, fault):
    (upload,) = uploaded(tmp_path, {"ada.ipynb": content})
    assert fault in upload.fault


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "solutions.ipynb").write_text(notebook())
    (tmp_path / "class").mkdir()
    (tmp_path / "class/ada.ipynb").symlink_to(tmp_path / "solutions.ipynb")
    (upload,) = read_uploads(tmp_path / "class", HANDOUT)
    assert "not a plain file" in upload.fault


@settings(derandomize=True)
@given(st.sets(st.text(min_size=1), min_size=2, max_size=2))
def test_different_students_get_different_safe_folders(ids):
    keys = {Student(text, "", "plain").key for text in ids}
    assert len(keys) == 2
    for key in keys:
        assert key.isascii() and not key.startswith(".") and not set(key) & set("/\\*?[ \n")
