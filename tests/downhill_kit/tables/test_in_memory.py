"""Tables that come from Python, and not from a file."""

import numpy as np
import pandas as pd
import pytest

from lessons.data import as_table, houses, load_table

FRAME = pd.DataFrame({"area": [1.234, 2.5, 4], "town": list("aba"), "price": [3, 5, 9]})


def test_a_table_is_taken_as_it_is():
    table = houses()
    assert as_table(table) is table


def test_the_last_numbers_of_a_dataframe_are_its_target():
    table = as_table(FRAME)
    assert (table.features, table.target) == (("area",), "price")
    assert table.X.tolist() == [[1.234], [2.5], [4]]
    assert table.y.tolist() == [3, 5, 9]


def test_a_pair_may_be_flat_or_in_columns():
    table = as_table(([1, 2, 3], [[4], [5], [7]]))
    assert table.X.tolist() == [[1], [2], [3]]
    assert table.y.tolist() == [4, 5, 7]


def test_a_pair_from_pandas_keeps_its_names():
    table = as_table((FRAME[["area"]], FRAME["price"]))
    assert (table.features, table.target) == (("area",), "price")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("sales.csv", "load_table"),
        (np.ones((3, 2)), "pair"),
        (([1, 2], [1, 2, 3]), "2 rows and y has 3"),
        (([1, np.nan], [1, 2]), "X holds NaN"),
        ((["a", "b"], [1, 2]), "only numbers"),
        (([1, 2], [[1, 2], [3, 4]]), "2 columns"),
        (([], []), "shape"),
    ],
)
def test_anything_else_is_refused_with_its_cause(data, cause):
    with pytest.raises(ValueError, match=cause):
        as_table(data)


def test_load_table_chooses_from_a_dataframe_and_knows_its_gaps_and_dates():
    days = pd.to_datetime(["2024-01-30", "2024-02-01", None, "2024-02-02"])
    frame = pd.DataFrame({"town": ["a", "b", "a", "a"], "y": [1.234, 2, 3, 4]}, index=days)
    table = load_table(frame.rename_axis("day"), "y", ["day", "town"])
    assert table.X.tolist() == [[0, 0], [2, 1], [3, 0]]
    assert table.y.tolist() == [1.234, 2, 4]


def test_load_table_uses_every_column_of_a_pair():
    table = load_table(([[1, 5], [2, 7], [3, np.nan], [4, 1]], [4, 5, 7, 8]))
    assert table.X.tolist() == [[1, 5], [2, 7], [4, 1]]
    assert table.y.tolist() == [4, 5, 8]


@pytest.mark.parametrize("data", [None, 5, np.ones((3, 2)), {}, {"x": [1, 2], "y": [1]}])
def test_load_table_refuses_what_is_no_table(data):
    with pytest.raises(ValueError, match=r"must be a file's path|nothing in|one length"):
        load_table(data)
