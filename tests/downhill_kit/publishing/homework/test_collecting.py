"""Whose file is whose, and which one is read."""

import json
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from downhill_kit.publishing.homework.collecting import Student, collect
from downhill_kit.publishing.homework.submission import choose

ANSWER = {"cell_type": "code", "source": "x = 1", "metadata": {"nbgrader": {"grade_id": "a"}}}
NOTEBOOK = json.dumps({"cells": [ANSWER]})


def chosen(tmp_path, files):
    with ZipFile(tmp_path / "class.zip", "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    with collect(tmp_path / "class.zip", "homework_1") as found:
        return {student: choose(found[student], {"a"}) for student in found}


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
        ("class/ab123.ipynb", ("ab123", "", "plain")),
    ],
)
def test_a_files_name_gives_its_owner(tmp_path, path, owner):
    files = {path: NOTEBOOK, "__MACOSX/._x.ipynb": "", ".DS_Store": ""}
    assert list(chosen(tmp_path, files)) == [Student(*owner)]


def test_the_latest_upload_that_is_this_assignment_is_graded(tmp_path):
    files = {"a_1_99_x.ipynb": NOTEBOOK, "a_1_100_x.ipynb": NOTEBOOK, "a_1_101_x.pdf": "%PDF"}
    (submission,) = chosen(tmp_path, files).values()
    assert submission.file == "a_1_100_x.ipynb"
    assert submission.notes[0].startswith("3 files were handed in")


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
        (b" " * 21 * 2**20, "larger than 20 MB"),
    ],
    ids=["empty", "binary", "deep", "odd cells", "no cells", "many cells", "many lines", "huge"],
)
def test_a_file_that_cannot_be_graded_says_why(tmp_path, content, fault):
    (submission,) = chosen(tmp_path, {"ada.ipynb": content}).values()
    assert not submission.cells
    assert fault in submission.notes[-1]


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "solutions.ipynb").write_text(NOTEBOOK)
    (tmp_path / "class").mkdir()
    (tmp_path / "class/ada.ipynb").symlink_to(tmp_path / "solutions.ipynb")
    with collect(tmp_path / "class", "homework_1") as found:
        (files,) = found.values()
        assert not choose(files, {"a"}).cells


@settings(derandomize=True)
@given(st.sets(st.text(min_size=1), min_size=2, max_size=2))
def test_different_students_get_different_safe_folders(ids):
    keys = {Student(text, "", "plain").key for text in ids}
    assert len(keys) == 2
    for key in keys:
        assert key.isascii() and not key.startswith(".") and not set(key) & set("/\\*?[ \n")
