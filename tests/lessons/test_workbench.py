"""Lesson 13's widgets, with no browser."""

import csv
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from ipywidgets.widgets.widget import _instances

import lessons
from lessons.workbench import Chooser, Predictor, freshness, saver
from lessons.workbench.picker import keep_upload
from lessons.workbench.questions import LABELS
from tests.lessons.labs.awkward import NAMES


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(freshness, "_by_open_chooser", {})


@pytest.fixture
def save_button(monkeypatch):
    """Call lessons.save_button, and give the Saver that it showed."""
    made = []
    offer = saver.Saver.offer
    monkeypatch.setattr(saver, "show", lambda *_, **__: None)
    monkeypatch.setattr(
        saver.Saver, "offer", lambda it, *given: (made.append(it), offer(it, *given))
    )

    def call(*arguments, **keywords):
        lessons.save_button(*arguments, **keywords)
        return made[-1]

    return call


def press_enter(text):
    text._handle_custom_msg({"event": "submit"}, [])


def question(chooser, argument):
    boxes = chooser.file_questions.widget.children + chooser.column_questions.widget.children
    lists = {box.children[1].description: box.children[1] for box in boxes}
    return lists[LABELS.get(argument, argument)]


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


@pytest.mark.parametrize("name", [NAMES[0], "it's $x$ \\n"])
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
    question(chooser, "decimal").value = "1,250 is 1.25"
    for name, head in (("corrected.tsv", "a\tb"), ("other.tsv", "c\td")):
        Path(name).write_text(f"{head}\n1\t1,250\n3\t2,500\n")
    chooser.path.value = "corrected.tsv"
    assert chooser.table.y.tolist() == [1.25, 2.5]
    chooser.path.value = "other.tsv"
    with pytest.raises(ValueError, match="'d' is ambiguous"):
        _ = chooser.table


@pytest.mark.parametrize(
    ("argument", "text", "y"),
    [
        ("decimal", "a;b\n1;1.250\n2;7\n", [1.25, 7]),
        ("dates", "a,b\n01/02/2024,1\n01/03/2024,7\n", [1, 7]),
        ("missing", "a,b\n1,5\n2,-999\n3,7\n", [5, 7]),
        ("header", "10,20,30\n5,9,2\n6,8,4\n", [2, 4]),
        ("last_row", "a,b\n1,2\n3,4\n\na,b\n5,6\n", [2, 4]),
        ("totals", "n,a,b\nx,1,2\ny,3,4\nTotal,9,9\n", [2, 4]),
    ],
)
def test_each_refusal_becomes_a_list_whose_answer_is_in_the_code(argument, text, y):
    chooser = opened(text)
    with pytest.raises(ValueError, match="Choose from the list") as raised:
        _ = chooser.table
    assert f"{argument}=" not in str(raised.value)
    question(chooser, argument).index = 1
    assert chooser.table.y.tolist() == y
    assert f"{argument}=" in chooser.code
    assert_code_repeats(chooser)


def test_words_that_look_alike_are_merged_from_a_list():
    chooser = opened("fuel,a,b\ndiesel,1,2\npetrol,2,5\nPetrol,4,6\npetrol,3,9\n")
    chooser.features.value = ["fuel"]
    question(chooser, "spellings").value = "such words are the same"
    assert chooser.table.X.tolist() == [[0], [1], [1], [1]]
    assert_code_repeats(chooser)


def test_text_in_another_encoding_is_read_once_it_is_chosen():
    Path("mine.csv").write_text("気温、,b\n1,2\n2,5\n", encoding="cp932")
    chooser = Chooser("mine.csv")
    question(chooser, "encoding").value = "Japanese"
    assert chooser.table.features == ("気温、",)


def test_settings_overrule_the_reader_for_one_file_only():
    chooser = opened("a,b\n1,2\n2,-200\n3,4\n")
    chooser.settings.missing.value = "-200"
    assert chooser.table.y.tolist() == [2, 4]
    assert_code_repeats(chooser)
    Path("other.csv").write_text("a,b\n1,2\n2,-200\n")
    chooser.path.value = "other.csv"
    assert chooser.table.y.tolist() == [2, -200]


def test_it_opens_on_a_dataframe():
    chooser = Chooser(pd.DataFrame({"a": [1, 2], "b": [3, 5]}))
    assert chooser.table.y.tolist() == [3, 5]


def test_a_corrected_file_is_read_again_on_enter_or_when_its_table_is_taken():
    chooser = opened("a,b\n1,2\n2,5\n")
    Path("mine.csv").write_text("a,b\n1,2\n2,5\n3,77\n")
    press_enter(chooser.path)
    assert "77" in chooser.preview.value
    Path("mine.csv").write_text("a,b\n1,2\n2,6\n")
    assert chooser.table.y.tolist() == [2, 6]


@pytest.mark.parametrize("between", ["absent.csv", ""])
def test_the_target_and_features_outlast_another_file_in_between(between):
    chooser = opened("a,b,c\n1,2,3\n2,5,4\n")
    chooser.target.value = "a"
    chooser.features.value = ["c"]
    chooser.path.value = between
    chooser.path.value = "mine.csv"
    assert (chooser.table.target, chooser.table.features) == ("a", ("c",))


def another_file(chooser):
    chooser.path.value = ""


def another_feature(chooser):
    chooser.features.value = ["a"]


def edit_the_file(_chooser):
    Path("mine.csv").write_text("a,b,c\n1,2,3\n2,5,44\n")


@pytest.mark.parametrize(
    ("change", "names_its_table"),
    [(another_file, True), (another_feature, False), (edit_the_file, True), (Chooser.close, False)],
)
def test_stale_predictions_are_neither_saved_nor_downloaded(save_button, change, names_its_table):
    chooser = opened("a,b,c\n1,2,3\n2,5,4\n")
    table = chooser.table
    buttons = save_button(["y"], [table.y], **({"table": table} if names_its_table else {}))
    assert buttons.file_to_download()[0] == "predictions.csv"
    change(chooser)
    buttons.save.click()
    assert "have changed" in buttons.said.value
    assert not Path("predictions.csv").exists()
    assert buttons.file_to_download() is None


def test_running_only_the_saving_cell_again_does_not_make_old_predictions_fresh(save_button):
    chooser = opened("a,b\n1,2\n2,5\n")
    table = chooser.table
    another_file(chooser)
    assert "out of date" in chooser.reminder.value
    assert save_button(["y"], [table.y]).file_to_download() is None
    assert save_button(["y"], [chooser.table.y]).file_to_download()
    assert not chooser.reminder.value


@pytest.mark.parametrize(
    ("typed", "saved"),
    [(" ", "predictions.csv"), ("mine", "mine.csv"), ("v1.2", "v1.2.csv"), ("a.xlsx", "a.csv")],
)
def test_a_saved_file_always_has_a_name_that_ends_in_csv(save_button, typed, saved):
    buttons = save_button({"a": [1]})
    buttons.name.value = typed
    buttons.save.click()
    assert [path.name for path in Path().iterdir()] == [saved]


def downloaded(predictor):
    """The rows of the file, with each prediction rounded."""
    text = predictor.saver.file_to_download()[1].decode("utf-8-sig")
    rows = csv.reader(text.splitlines(), quoting=csv.QUOTE_NONNUMERIC)
    return [[round(cell, 9) if isinstance(cell, float) else cell for cell in row] for row in rows]


def predictor_for(table):
    return Predictor(table, lessons.fit(table.X, table.y))


def test_the_predictor_saves_empty_targets_or_a_second_file_as_it_now_is():
    predictor = predictor_for(opened("x,y\n1,3\n3,\n4,9\n").table)
    assert downloaded(predictor) == [
        ["x", "y", "predicted y"],
        ["1", "3", ""],
        ["3", "", 7],
        ["4", "9", ""],
    ]
    Path("new.csv").write_text("x\n10\n")
    predictor.path.value = "new.csv"
    assert "outside the range" in predictor.report.value
    assert downloaded(predictor)[1:] == [["10", 21]]
    Path("new.csv").write_text("x\n100\n")
    assert downloaded(predictor)[1:] == [["100", 201]]
    predictor.path.value = "absent.csv"
    assert predictor.saver.file_to_download() is None


def test_a_download_has_the_files_own_rows_and_columns_with_blanks_for_no_prediction():
    Path("sales.csv").write_text("x,town,y\n1,Bath,1\n2,Bath,2\n1,York,11\n")
    predictor = predictor_for(lessons.load_table("sales.csv", "y", ["x", "town"]))
    Path("new.csv").write_text("x,id,town\n-3,007,york\n,008,Bath\n\n4,009,Hull\n5,=A1,Bath\n")
    predictor.path.value = "new.csv"
    assert downloaded(predictor) == [
        ["x", "id", "town", "predicted y"],
        ["-3", "007", "york", 7],
        ["", "008", "Bath", ""],
        ["", "", "", ""],
        ["4", "009", "Hull", ""],
        ["5", "'=A1", "Bath", 5],
    ]


def test_a_date_is_saved_as_a_date_whether_it_is_a_feature_or_the_target():
    Path("mine.csv").write_text("day,sold\n2024-05-01,10\n2024-05-02,12\n2024-05-11,\n,72\n")
    sold = predictor_for(lessons.load_table("mine.csv", "sold", "day"))
    assert downloaded(sold)[3] == ["2024-05-11", "", 30]
    day = predictor_for(lessons.load_table("mine.csv", "day", "sold"))
    assert downloaded(day)[4] == ["", "72", "2024-06-01"]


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


def test_the_tick_that_allows_replacing_lasts_for_one_save(save_button):
    buttons = save_button(["a"], [[1]])
    for ticked in (False, True, False):
        Path("predictions.csv").write_text("precious")
        buttons.replace.value |= ticked
        buttons.save.click()
        assert (Path("predictions.csv").read_bytes() == b"precious") != ticked
        assert ("Saved" if ticked else "tick the box") in buttons.said.value


def test_a_double_click_on_save_ends_on_saved(save_button):
    buttons = save_button(["a"], [[1]])
    buttons.save.click()
    buttons.save.click()
    assert "Saved" in buttons.said.value
