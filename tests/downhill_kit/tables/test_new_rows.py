"""Rows to predict for get the columns and categories of the rows that were fitted."""

from itertools import permutations

import pandas as pd
import pytest

from lessons.data import load_table

SALES = "area,town,price\n50,York,100\n60,Bath,130\n70,Hull,150\n80,York,170\n"


@pytest.fixture
def table(write):
    return load_table(write(SALES), "price", ["area", "town"])


@pytest.mark.parametrize(
    "text",
    [
        "area,town\n55,York\n65,York\n",
        "id;Town;AREA;price\na;York;55;\nb;York;65,0;\n",
        "New houses\n\ntown\tarea\nYork\t55\nYork\t65\n",
    ],
)
def test_a_second_file_gets_every_indicator_though_it_has_one_town(table, write, text):
    new = table.to_predict(write(text, name="new.csv"))
    assert new.features == ("area", "town = Hull", "town = York")
    assert new.X.tolist() == [[55, 0, 1], [65, 0, 1]]


@pytest.mark.parametrize("kind", [dict, pd.DataFrame])
def test_new_rows_may_come_from_python(table, kind):
    new = table.to_predict(kind({"town": ["Hull", "Bath"], "area": [1.234, 9]}))
    assert new.X.tolist() == [[1.234, 1, 0], [9, 0, 0]]


def test_one_row_may_be_a_dict_of_single_values(table):
    assert table.to_predict({"area": 55, "town": "Hull"}).X.tolist() == [[55, 1, 0]]


def test_rows_with_an_empty_target_are_ready_to_predict(write):
    table = load_table(write(SALES + "90,Hull,\n,Bath,\n95,Bath,NA\n"), "price", ["area", "town"])
    new = table.to_predict()
    assert new.X.tolist() == [[90, 1, 0], [95, 0, 0]]
    assert new.rows.tolist() == [6, 8]
    assert new.cells("town") == ["Hull", "Bath"]
    assert "1 in 'area'): row 7" in repr(new)


def test_a_value_that_is_usual_in_the_file_is_not_doubted_among_the_rows_to_predict(write):
    table = load_table(write("x,y\n800,1\n1200,2\n999,\n1,\n2,\n"))
    assert table.to_predict().X.tolist() == [[999], [1], [2]]


def test_a_table_with_every_target_has_no_rows_to_predict(table):
    assert table.to_predict().X.shape == (0, 3)


def test_a_category_that_was_never_fitted_is_left_out_and_named(table):
    new = table.to_predict({"area": [1, 2], "town": ["Leeds", "York"]})
    assert new.X.tolist() == [[2, 0, 1]]
    assert "row 1, where 'town' is 'Leeds'" in repr(new)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("area,beds\n1,2\n", "no column 'town'"),
        ("area,town\n1,Leeds\n", "No row.*'Leeds'"),
        ("area,town\n1,York\nbig,York\n", "'big'"),
        ("area,town\n5%,York\n", "Use one unit"),
        ("area,town\n5,York\n-999,York\n", "missing="),
    ],
)
def test_a_second_file_that_does_not_match_is_refused(table, write, text, message):
    with pytest.raises(ValueError, match=message):
        table.to_predict(write(text, name="new.csv"))


@pytest.mark.parametrize(("feature", "cell", "X"), [("area", "55", [55]), ("town", "Hull", [1, 0])])
def test_a_second_file_may_have_one_column_and_one_row(write, feature, cell, X):
    table = load_table(write(SALES), "price", feature)
    assert table.to_predict(write(f"{feature}\n{cell}\n", name="new.csv")).X.tolist() == [X]


def test_dates_count_from_the_same_day_and_keep_their_order_and_numbers_their_mark(write):
    table = load_table(write("day;x;y\n30/01/2024;0,5;1\n31/01/2024;2;3\n"), "y", ["day", "x"])
    new = table.to_predict(write("day;x\n01/02/2024;1.200\n", name="new.csv"))
    assert new.X.tolist() == [[2, 1200]]


@pytest.mark.parametrize("text", ["7,8\n", "0,7,8\n"])
def test_columns_with_no_names_are_matched_by_place_with_or_without_the_target(write, text):
    table = load_table(write("9,2,3\n8,5,1\n"), target=0, features=[2, 1])
    assert table.to_predict(write(text, name="new.csv")).X.tolist() == [[8, 7]]


@pytest.mark.parametrize(("yes", "no"), [("TRUE", "FALSE"), ("True", "False"), ("true", "false")])
def test_a_workbooks_true_and_false_match_those_of_any_programs_csv(workbook, write, yes, no):
    path = workbook(sales=[["weekend", "sold"], [True, 9], [False, 4], [True, 8]])
    table = load_table(path, "sold", "weekend")
    new = table.to_predict(write(f"weekend\n{no}\n{yes}\n"))
    assert new.X.tolist() == [[0], [1]]


@pytest.mark.parametrize("corner", ["", "car"])
def test_a_second_file_may_have_tabs_though_the_first_had_spaces(write, corner):
    table = load_table(write("wt hp mpg\n2.6 110 21\n3.2 175 18\n"))
    text = f"{corner}\twt\thp\nFiat 128\t2.2\t66\nVolvo 142E\t2.8\t109\n"
    assert table.to_predict(write(text, name="new.txt")).X.tolist() == [[2.2, 66], [2.8, 109]]


@pytest.mark.parametrize("order", list(permutations(["Poor,1000", "Average,1500", "Good,2000"])))
def test_a_category_called_average_is_predicted_wherever_it_stands(write, order):
    fitted = "grade,area,y\nPoor,900,1\nAverage,1400,3\nGood,2200,8\nAverage,1700,4\nPoor,800,2\n"
    table = load_table(write(fitted), "y", ["area", "grade"])
    new = table.to_predict(write("\n".join(["grade,area", *order]), name="new.csv"))
    assert sorted(new.X[:, 0]) == [1000, 1500, 2000]


def test_a_category_matches_in_any_case_unless_spellings_were_kept_apart(table, write):
    rows = {"area": [1, 2], "town": ["york", "Hull"]}
    assert table.to_predict(rows).X.tolist() == [[1, 0, 1], [2, 1, 0]]
    strict = load_table(write(SALES), "price", ["area", "town"], spellings="keep")
    assert strict.to_predict(rows).X.tolist() == [[2, 1, 0]]


def test_a_lone_column_is_not_split_at_its_decimal_commas(write):
    table = load_table(write("x;y\n0,5;1\n1,5;3\n"))
    assert table.to_predict(write("x\n2,5\n3,5\n", name="new.csv")).X.tolist() == [[2.5], [3.5]]
