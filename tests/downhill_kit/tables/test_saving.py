"""Writing a CSV file."""

import csv

import numpy as np
import pandas as pd
import pytest

from lessons.data import load_table, save_csv

COLUMNS = {"x": [1, 2, 3], "y": [4.5, 5, 6]}
X, Y = np.array(list(COLUMNS.values()))


@pytest.mark.parametrize(
    "arguments",
    [
        (COLUMNS,),
        (pd.DataFrame(COLUMNS),),
        (["x", "y"], COLUMNS),
        (["x", "y"], pd.DataFrame(COLUMNS)[["y", "x"]]),
        (["x", "y"], [X[:, None], Y[:, None]]),
        (["x", "y"], np.column_stack([X, Y])),
        (["x", "y"], np.array([X, Y])),
        (("x", "y"), (range(1, 4), pd.Series(Y))),
    ],
)
def test_every_form_of_columns_is_saved_as_its_numbers(tmp_path, arguments):
    assert pd.read_csv(save_csv(tmp_path / "out.csv", *arguments)).to_dict("list") == COLUMNS


@pytest.mark.parametrize("column", [Y, Y[:, None], [Y]])
def test_one_column_is_saved_under_its_one_name(tmp_path, column):
    assert pd.read_csv(save_csv(tmp_path / "out.csv", ["y"], column)).y.tolist() == COLUMNS["y"]


@pytest.mark.parametrize("arguments", [(["x"],), (["x"], [np.ones((3, 2))]), (X,), (["x"], 5)])
def test_what_is_not_named_columns_is_refused_and_nothing_is_written(tmp_path, arguments):
    with pytest.raises(ValueError, match="Give"):
        save_csv(tmp_path / "out.csv", *arguments)
    assert not list(tmp_path.iterdir())


def test_a_square_array_is_refused_with_advice_that_works(tmp_path):
    array = np.array([[1, 2], [3, 4]])
    with pytest.raises(ValueError, match=r"list\(array.T\) if it has a column for each name"):
        save_csv(tmp_path / "out.csv", ["x", "y"], array)
    saved = pd.read_csv(save_csv(tmp_path / "out.csv", ["x", "y"], list(array.T)))
    assert saved.x.tolist() == [1, 3]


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


@pytest.mark.parametrize("name", ["out.xlsx", "OUT.XLS", "out.ods"])
def test_csv_is_not_saved_under_a_workbooks_name(tmp_path, name):
    with pytest.raises(ValueError, match=r"(?i)Name it out\.csv"):
        save_csv(tmp_path / name, ["a"], [[1]])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "saved"), [("-1.5", "-1.5"), ("-1,5", "-1,5"), ("-1+A1", "'-1+A1")]
)
def test_text_that_is_only_a_negative_number_needs_no_apostrophe(tmp_path, text, saved):
    path = save_csv(tmp_path / "out.csv", {"x": [text]})
    assert list(csv.reader(path.read_text("utf-8-sig").splitlines())) == [["x"], [saved]]
