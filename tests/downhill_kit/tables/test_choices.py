"""Choosing columns, what the learner is told, and saving."""

from html import escape

import numpy as np
import pytest

from lessons.data import HOUSES_FILE, Table, load_table, read_sheet
from tests.downhill_kit.tables.refusals import outcomes

SALES = (
    "id,area,town,beds,price\n1,50,York,1,100\n2,60,Bath,2,130\n3,70,None,2,150\n4,80,York,3,170"
)


def test_defaults_are_the_columns_of_numbers_and_are_announced(write):
    table = load_table(write(SALES))
    assert isinstance(table, Table)
    assert (table.target, table.features) == ("price", ("area", "beds"))
    assert "No target=" in repr(table) and "No features=" in repr(table)
    assert load_table(write(SALES), features="price").target == "beds"


def test_a_sheet_needs_its_file_only_once(write):
    path = write(SALES)
    sheet = read_sheet(path)
    path.unlink()
    assert sheet.names == ("id", "area", "town", "beds", "price")
    assert sheet.numeric == ("area", "beds", "price")
    first = repr(sheet.table(-1, np.int64(1)))
    assert sheet.table("beds", (4, "id")).X.tolist() == [[100, 1], [130, 2], [150, 3], [170, 4]]
    assert repr(sheet.table("price", "area")) == first


def test_the_shipped_houses_load_whole():
    table = load_table(HOUSES_FILE)
    assert np.array_equal(table.y, np.loadtxt(HOUSES_FILE, delimiter=",", skiprows=1, usecols=4))
    assert "cap" not in repr(table)


def test_a_text_column_becomes_indicators_with_one_level_dropped(write):
    table = load_table(write(SALES), "price", ["town", "area"])
    assert table.features == ("town = None", "town = York", "area")
    assert table.X.tolist() == [[0, 1, 50], [0, 0, 60], [1, 0, 70], [0, 1, 80]]
    assert "measured against 'Bath'" in repr(table)


@pytest.mark.parametrize("levels", [1, 31])
def test_a_text_column_with_too_few_or_too_many_levels_is_refused(write, levels):
    text = "town,y\n" + "".join(f"t{i % levels},{i}\n" for i in range(100))
    with pytest.raises(ValueError, match=rf"'town'.* {levels} different"):
        load_table(write(text), "y", "town")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": "prise"}, r"nearest names are \['price'"),
        ({"target": 5}, "0 to 4"),
        ({"features": 1.5}, "0 to 4"),
        ({"target": "town"}, "'town' must hold numbers"),
        ({"target": "price", "features": ["area", 4]}, "'price' is chosen twice"),
        ({"features": []}, "nothing to predict"),
        ({"decimal": ";"}, r"decimal=';' is not one of \['.', ','\]"),
        ({"header": 99}, "header=99"),
        ({"header": "1"}, "not a row's number"),
        ({"last_row": 0}, "not a row's number"),
        ({"totals": True}, "totals=True.*'drop', 'keep'"),
        ({"dates": "uk"}, "dates='uk'.*'dmy'"),
        ({"missing": [None]}, "must list"),
        ({"separator": "x"}, "not one of"),
    ],
)
def test_a_bad_choice_is_explained(write, arguments, message):
    with pytest.raises(ValueError, match=message):
        load_table(write(SALES), **arguments)


def test_a_name_that_two_columns_share_is_not_guessed(write):
    with pytest.raises(ValueError, match=r"x \(column 0\)"):
        load_table(write("x,x,y\n1,2,3\n4,5,6\n"), "y", "x")


def test_a_pile_of_equal_extremes_is_pointed_out_and_kept(write):
    text = "x,y\n" + "".join(f"{i},{min(i, 90)}\n" for i in range(100))
    table = load_table(write(text))
    assert len(table.y) == 100
    assert "'y' has its largest value, 90, in 10 rows" in repr(table)
    assert "'x' has" not in repr(table)


def test_a_far_dose_that_many_rows_share_is_not_pointed_out(write):
    assert "far from" not in repr(load_table(write("dose,y\n" + "0,1\n1,2\n100,3\n" * 4)))


def test_a_code_for_not_measured_is_pointed_out_among_only_a_few_values(write):
    text = "engine,doors,y\n" + "1.2,2,1\n1.6,3,2\n2.0,9,3\n" * 3 + "-200,2,2\n"
    said = repr(load_table(write(text)))
    assert "'engine' has its smallest value, -200" in said and "'doors' has" not in said


@pytest.mark.parametrize("slip", ["bern", "Bern.", "Ｂｅｒｎ"])
def test_words_that_look_alike_are_refused_until_spellings_settles_it(write, slip):
    path = write(f"town,y\nBasel,1\n{slip},2\nBern,3\nBern,4\n")
    tables = outcomes(path, "spellings", target="y", features="town")
    assert tables["merge"].features == ("town = Bern",)
    assert tables["merge"].X.tolist() == [[0], [1], [1], [1]]
    assert tables["merge"].to_predict({"town": ["BERN", "basel"]}).X.tolist() == [[1], [0]]
    assert tables["keep"].features == ("town = Bern", f"town = {slip}")
    assert tables["keep"].X.tolist() == [[0, 0], [0, 1], [1, 0], [1, 0]]


def test_a_word_that_looks_like_one_listed_as_missing_is_refused_until_it_is_settled(write):
    path = write("town,y\nBasel,1\nBern,2\nlost,3\nLost,4\nBern,5\n")
    tables = outcomes(path, "spellings", target="y", features="town", missing="lost")
    assert tables["merge"].y.tolist() == [1, 2, 5]
    assert tables["merge"].to_predict({"town": ["LOST", "bern"]}).X.tolist() == [[1]]
    assert tables["keep"].y.tolist() == [1, 2, 4, 5]


@pytest.mark.parametrize("twin", ["Sa\u0303o Paulo", "São\u00a0Paulo", "São  Paulo"])
def test_words_that_differ_only_in_how_they_are_stored_are_one_level(write, twin):
    table = load_table(write(f"town,y\nRio,1\nSão Paulo,2\n{twin},3\n"), "y", "town")
    assert table.features == ("town = São Paulo",)
    assert table.X.tolist() == [[0], [1], [1]]


def test_names_and_cells_stay_text_and_the_folder_is_not_shown(write):
    tag = "<img src=x onerror=alert(1)>"
    path = write(f"{tag},$x_1$\n{tag},1\n{tag},2\n<b>,3\n", name="a&b.csv")
    sheet = read_sheet(path)
    table = sheet.table("$x_1$", tag)
    for page in (sheet.preview(), table._repr_html_()):
        assert "<img" not in page and escape(tag) in page and "mathjax_ignore" in page
    assert "a&amp;b.csv" in table._repr_html_()
    assert path.parent.name not in repr(table) + table._repr_html_()


def test_a_value_far_from_all_the_rest_is_pointed_out_with_its_row_and_kept(write):
    text = "sleep,y\n" + "".join(f"{hours},{i}\n" for i, hours in enumerate([7, 6, -200, 8, 5, 9]))
    table = load_table(write(text))
    assert -200 in table.X
    assert "'sleep' has its smallest value, -200, far from all the rest, in row 4" in repr(table)
    assert "largest" not in repr(table) and "'y' has" not in repr(table)


@pytest.mark.parametrize("title", ["Serial No.", "n", "Lfd. Nr."])
def test_a_row_counter_is_known_by_its_values_and_named_as_unused(write, title):
    table = load_table(write(f"{title},x,y\n1,5,10\n2,7,12\n3,6,15\n4,9,11\n"))
    assert table.features == ("x",)
    assert f"Not used: {title!r} (row numbers)" in repr(table)


@pytest.mark.parametrize("readings", [(12.5, 8.1, 30.2), (12, 8, 30)])
def test_the_gas_called_no_is_a_feature(write, readings):
    text = "NO,NO2,O3\n{},5,10\n{},7,12\n{},6,15\n".format(*readings)
    assert load_table(write(text)).features == ("NO", "NO2")


def test_a_quantity_that_happens_to_count_the_rows_is_used(write):
    assert load_table(write("day,z,y\n1,4,5\n2,2,7\n3,8,6\n")).features == ("day", "z")


def test_a_counter_that_is_the_only_feature_is_used(write):
    assert load_table(write("visit,y\n1,5\n2,7\n3,6\n")).features == ("visit",)


def test_a_column_with_units_in_its_cells_is_named_as_unused_and_can_be_chosen(write):
    path = write("area,age,price\n50 m2,1,10\n60 m2,2,12\n70 m2,5,15\n")
    assert "Not used: 'area'" in repr(load_table(path))
    assert load_table(path, "price", "area").X.tolist() == [[50], [60], [70]]


@pytest.mark.parametrize("seed", range(3))
def test_rows_shuffled_with_the_same_seed_are_still_held_out_at_random(seed):
    order = np.random.RandomState(seed).permutation(400)
    _, held = Table(order[:, None], order, ("x",), "y").split(0.25, seed)
    assert len(held.y) == 100
    assert 150 < held.y.mean() < 250


@pytest.mark.parametrize("title", ["No", "Serial No."])
def test_row_numbers_that_are_written_with_a_point_are_left_out(write, title):
    path = write(f"{title},age,price\n1.0,32,37.9\n2.0,19,42.2\n3.0,13,47.3\n")
    assert load_table(path).features == ("age",)


@pytest.mark.parametrize(
    ("title", "is_id"), [("StudentID", True), ("userId", True), ("Paid", False), ("COVID", False)]
)
def test_a_title_that_ends_in_the_word_id_needs_no_space_before_it(write, title, is_id):
    table = load_table(write(f"{title},hours,mark\n1001,5,67\n1007,8,80\n1003,2,45\n"))
    assert table.features == (("hours",) if is_id else (title, "hours"))


def test_a_calculation_beside_the_table_is_used_only_if_it_is_chosen(write):
    path = write("x,y,,\n1,2,,\n2,4,slope,2.05\n3,6,intercept,0.1\n4,8,,\n5,9,,\n")
    table = load_table(path)
    assert (table.features, table.y.tolist()) == (("x",), [2, 4, 6, 8, 9])
    assert "'column 3' (a few numbers beside the table)" in repr(table)
    assert load_table(path, 3, "x").y.tolist() == [2.05, 0.1]
