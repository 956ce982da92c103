"""Lesson 13's widgets, with no browser."""

import re
from pathlib import Path

import nbformat
import numpy as np
import openpyxl
import pytest
from ipywidgets.widgets.widget import _instances

import lessons
from lessons.workbench import Chooser, saver
from lessons.workbench.upload import keep_upload
from tests.labs.awkward import NAMES

LESSON = Path(__file__).parents[1] / "notebooks/13_your_own_data.ipynb"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def opened(text, path="mine.csv"):
    Path("mine.csv").write_text(text, encoding="utf-8")
    return Chooser(path)


def assert_code_repeats(chooser):
    scope = {"lessons": lessons}
    exec(chooser.code, scope)
    assert scope["table"].features == chooser.table.features
    assert scope["table"].X.tolist() == chooser.table.X.tolist()
    assert scope["table"].y.tolist() == chooser.table.y.tolist()


def test_it_opens_on_the_houses_and_a_text_column_becomes_indicators():
    chooser = Chooser()
    assert chooser.table.X.shape[0] == 932
    chooser.features.value = ["type"]
    assert set(chooser.table.X.ravel()) == {0, 1}
    assert all(name in chooser.report.value for name in chooser.table.features)
    assert_code_repeats(chooser)


def test_a_path_in_quotes_is_repeated_without_them():
    assert_code_repeats(opened("a,b\n1,2\n2,5\n", ' "mine.csv" '))


@pytest.mark.parametrize("name", [*NAMES[:4], "it's \\n"])
def test_a_name_stays_text_in_the_widgets_and_the_code(name):
    chooser = opened(f'"{name}",b\n1,2\n2,5\n4,6\n')
    assert chooser.table.features == (name,)
    assert "<img" not in chooser.preview.value + chooser.report.value
    assert_code_repeats(chooser)


def test_a_workbooks_sheets_are_listed_and_stay_listed_when_one_holds_no_table():
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    for title, top in (("Spring", 1), ("Autumn's", 7)):
        page = book.create_sheet(title)
        for row in (["a", "b"], [1, top], [2, top + 1]):
            page.append(row)
    book.save("mine.xlsx")
    chooser = Chooser("mine.xlsx")
    assert (chooser.table.y.tolist(), chooser.sheet.layout.display) == ([1, 2], "")
    chooser.sheet.value = "Sheet"
    with pytest.raises(ValueError, match=r"sheet 'Sheet' of mine\.xlsx.*two columns"):
        _ = chooser.table
    chooser.sheet.value = "Autumn's"
    assert chooser.table.y.tolist() == [7, 8]
    assert_code_repeats(chooser)
    chooser.target.value, chooser.features.value = "a", ["b"]
    book["Autumn's"]["A2"] = 5
    book.save("corrected.xlsx")
    chooser.path.value = "corrected.xlsx"
    assert (chooser.table.X.tolist(), chooser.table.y.tolist()) == ([[7], [8]], [5, 2])
    chooser.path.value = ""
    assert (len(chooser.table.y), chooser.sheet.layout.display) == (932, "none")
    assert "sheet" not in chooser.code


def test_a_corrected_file_keeps_its_decimal_mark_and_another_file_does_not():
    chooser = opened("a\tb\n1\t1,250\n2\t2,500\n")
    chooser.decimal.value = ","
    for name, head in (("corrected.tsv", "a\tb"), ("other.tsv", "c\td")):
        Path(name).write_text(f"{head}\n1\t1,250\n3\t2,500\n")
    chooser.path.value = "corrected.tsv"
    assert chooser.table.y.tolist() == [1.25, 2.5]
    chooser.path.value = "other.tsv"
    assert "ambiguous" in chooser.report.value


def test_columns_of_numbers_come_before_those_of_words():
    chooser = opened("make,age,price\nKia,1,9\nFord,2,7\nKia,4,6\n")
    chooser.features.value = ["make", "age"]
    assert chooser.table.features == ("age", "make = Kia")
    assert_code_repeats(chooser)


def test_a_failed_choice_never_leaves_the_old_table_in_place():
    chooser = opened("a,b\n1,2\n2,5\n")
    chooser.target.value = "a"
    with pytest.raises(ValueError, match="Choose at least one feature"):
        _ = chooser.table
    chooser.features.value = ["b"]
    assert chooser.table.y.tolist() == [1, 2]
    chooser.path.value = "absent.csv"
    with pytest.raises(ValueError, match=r"absent\.csv"):
        _ = chooser.table
    assert (chooser.preview.value, chooser.target.options) == ("", ())


@pytest.mark.parametrize("text", ["a,b\n1,2\n", "a,b\n1,2\n1,2\n"])
def test_a_table_with_nothing_to_fit_can_still_be_looked_at(text):
    assert "never changes" in opened(text)._lab.frame().caption


def test_choosing_again_and_closing_leave_no_widgets():
    before = set(_instances)
    chooser = opened("a,b,c\n1,2,3\n2,5,4\n")
    count = len(_instances)
    for features in (["a"], [], ["b"]):
        chooser.features.value = features
    assert len(_instances) == count
    chooser.close()
    assert set(_instances) <= before


def test_an_upload_never_replaces_a_different_file():
    paths = [keep_upload("mine.csv", content) for content in (b"one", b"two", b"one")]
    assert [path.name for path in paths] == ["mine.csv", "mine-2.csv", "mine.csv"]
    assert [path.read_bytes() for path in paths] == [b"one", b"two", b"one"]


def test_the_tick_that_allows_replacing_lasts_for_one_save(monkeypatch):
    shown = []
    monkeypatch.setattr(saver, "show", lambda widget, _: shown.append(widget))
    lessons.save_button(["a"], [[1]])
    row, said = shown[0].children
    _, button, replace = row.children
    for ticked in (False, True, False):
        Path("predictions.csv").write_text("precious")
        replace.value |= ticked
        button.click()
        assert (Path("predictions.csv").read_bytes() == b"precious") != ticked
        assert ("Saved" if ticked else "tick the box") in said.value


@pytest.mark.parametrize("features", [None, ["sqft", "beds", "type"]])
def test_the_lessons_scikit_learn_lines_give_the_same_predictions(features):
    cells = nbformat.read(LESSON, 4).cells
    (lines,) = re.findall(
        r"```python\n(from sklearn.*?)```", "".join(c.source for c in cells), re.S
    )
    train, held = lessons.load_table(lessons.data.HOUSES_FILE, "price", features).split()
    scope = {"train": train, "held": held}
    exec(lines, scope)
    for method, within in (("normal", 1e-9), ("batch", 1e-6), ("sgd", 1e-3)):
        ours = lessons.fit(train.X, train.y, method).predict(held.X)
        np.testing.assert_allclose(ours, scope["predicted"], rtol=within)
