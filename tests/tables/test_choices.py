"""Choosing columns, what the learner is told, and saving."""

import csv
import subprocess
import sys
from html import escape

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons.data import HOUSES_FILE, Table, load_table, read_sheet, save_csv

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
        ({"decimal": ";"}, "not a decimal mark"),
        ({"header": 99}, "header=99"),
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


@pytest.mark.parametrize(
    "foot",
    [
        "Total;9;12,5",
        "\nGrand total:;;12,5",
        "Average;3;4,2",
        "Sum;9;12,5\nMean;3;4,17",
        "TOTAL;3;12,5",
        "Total;9;12,5\nSource: the council",
        "Average;3;4\nSD;2;2,3\nCount;3;3",
        "Subtotal;8;10,5\nTotal;9;12,5",
    ],
)
@pytest.mark.parametrize("names", [("a", "b", "c"), (2021, 2022, 2023)])
def test_totals_and_means_at_the_foot_give_the_same_table_as_none(write, names, foot):
    body = "n;x;y\n{};1;2\n{};3;4\n{};5;6,5\n".format(*names)
    table = load_table(write(body + foot), "y", "x")
    assert (table.X.tolist(), table.y.tolist()) == ([[1], [3], [5]], [2, 4, 6.5])
    assert "Passed over as the totals" in repr(table) and "No rows have missing" in repr(table)


@pytest.mark.parametrize("last", ["Total,7,5", "Total,4,5", "Average,2,9"])
def test_a_row_that_is_only_named_like_a_total_is_kept_and_pointed_out(write, last):
    table = load_table(write(f"firm,x,y\nShell,1,2\nBP,3,4\n{last}"))
    assert table.rows.tolist() == [2, 3, 4] and "may be a total: row 4" in repr(table)


@pytest.mark.parametrize(
    "labels",
    [
        ["Total"] * 12,
        ["Male", "Female", "Total"] * 4,
        ["Good", "Average", "Poor"] * 3 + ["Good", "Average"],
        [*"ABCDEFGH", "Mean Girls"],
        [*"ABCDEFGH", "Max"],
    ],
)
def test_real_rows_with_such_names_are_kept_though_their_columns_hardly_vary(write, labels):
    lines = (f"{label},{2010 + i},{80 + i / 10}\n" for i, label in enumerate(labels))
    assert len(load_table(write("name,year,life\n" + "".join(lines))).y) == len(labels)


def test_rows_below_a_groups_total_are_kept(write):
    table = load_table(write("n,x,y\na,1,2\nb,3,4\nTotal north,4,6\nc,5,7\n"))
    assert table.rows[-1] == 5


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.tuples(*[st.integers(-(10**6), 10**6)] * 2), min_size=2, max_size=300))
def test_any_table_reads_the_same_with_its_total_and_mean_below(tmp_path_factory, cents):
    values, path = np.array(cents) / 100, tmp_path_factory.mktemp("totals") / "t.csv"
    rows = [*(("shop", row) for row in values), ("Total", values.sum(0)), ("Mean", values.mean(0))]
    path.write_text("n,x,y\n" + "".join(f"{name},{x:.2f},{y:.2f}\n" for name, (x, y) in rows))
    table = load_table(path)
    assert np.column_stack([table.X, table.y]).tolist() == values.tolist()


def test_a_far_dose_that_many_rows_share_is_not_pointed_out(write):
    assert "far from" not in repr(load_table(write("dose,y\n" + "0,1\n1,2\n100,3\n" * 4)))


def test_a_code_for_not_measured_is_pointed_out_among_only_a_few_values(write):
    text = "engine,doors,y\n" + "1.2,2,1\n1.6,3,2\n2.0,9,3\n" * 3 + "-999,2,2\n"
    said = repr(load_table(write(text)))
    assert "'engine' has its smallest value, -999" in said and "'doors' has" not in said


def test_words_that_differ_only_in_case_stay_apart_and_are_pointed_out(write):
    table = load_table(write("gene,y\nAA,1\nAa,2\nAa,3\nbb,4\n"), "y", "gene")
    assert table.features == ("gene = Aa", "gene = bb")
    assert "'AA' and 'Aa' count as different" in repr(table)


def test_names_and_cells_stay_text_and_the_folder_is_not_shown(write):
    tag = "<img src=x onerror=alert(1)>"
    path = write(f"{tag},$x_1$\n{tag},1\n{tag},2\n<b>,3\n", name="a&b.csv")
    sheet = read_sheet(path)
    table = sheet.table("$x_1$", tag)
    for page in (sheet.preview(), table._repr_html_()):
        assert "<img" not in page and escape(tag) in page and "mathjax_ignore" in page
    assert "a&amp;b.csv" in table._repr_html_()
    assert path.parent.name not in repr(table) + table._repr_html_()


def test_the_file_libraries_are_imported_only_when_used():
    code = "import sys, lessons.data; print({'openpyxl', 'chardet'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_saved_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    columns = [np.array([-1.5, 0.1 + 0.2]), ["@a", " +1"], np.array([1, -2])]
    path = save_csv(tmp_path / "out.csv", ["=SUM(A1)", 'größe, "m"', "n"], columns)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(path.read_text("utf-8-sig").splitlines())) == [
        ["'=SUM(A1)", 'größe, "m"', "n"],
        ["-1.5", "'@a", "1"],
        ["0.30000000000000004", "' +1", "-2"],
    ]


def test_saving_overwrites_only_when_asked_and_only_with_a_whole_table(write):
    path = write("precious")
    with pytest.raises(ValueError, match="overwrite=True"):
        save_csv(path, ["x", "y"], [[1], [2]])
    with pytest.raises(ValueError, match=r"lengths \[1, 2\]"):
        save_csv(path, ["x", "y"], [[1], [2, 3]], overwrite=True)
    assert path.read_text() == "precious"
    save_csv(path, ["x", "y"], [[1], [2]], overwrite=True)
    assert load_table(path, "y", "x").y.tolist() == [2]


def test_a_value_far_from_all_the_rest_is_pointed_out_with_its_row_and_kept(write):
    text = "sleep,y\n" + "".join(f"{hours},{i}\n" for i, hours in enumerate([7, 6, -999, 8, 5, 9]))
    table = load_table(write(text))
    assert -999 in table.X
    assert "'sleep' has its smallest value, -999, far from all the rest, in row 4" in repr(table)
    assert "largest" not in repr(table) and "'y' has" not in repr(table)


@pytest.mark.parametrize("name", ["out.xlsx", "OUT.XLS", "out.ods"])
def test_csv_is_not_saved_under_a_workbooks_name(tmp_path, name):
    with pytest.raises(ValueError, match=r"(?i)Name it out\.csv"):
        save_csv(tmp_path / name, ["a"], [[1]])
    assert not list(tmp_path.iterdir())
