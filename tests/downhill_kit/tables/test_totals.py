"""Totals and means are never fitted as data."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons.data import load_table
from tests.downhill_kit.tables.refusals import outcomes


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
        "SD;2;2,3\nMean;3;4,17",
        "All;9;12,5",
        "Subtotal;8;10,5\nTotal;9;12,5",
    ],
)
@pytest.mark.parametrize("names", [("a", "b", "c"), (2021, 2022, 2023)])
def test_totals_and_means_at_the_foot_give_the_same_table_as_none(write, names, foot):
    body = "n;x;y\n{};1;2\n{};3;4\n{};5;6,5\n".format(*names)
    table = load_table(write(body + foot), "y", "x")
    assert (table.X.tolist(), table.y.tolist()) == ([[1], [3], [5]], [2, 4, 6.5])
    assert "Passed over as the totals" in repr(table) and table.rows.tolist() == [2, 3, 4]


@pytest.mark.parametrize("last", ["Total,7,5", "Total,4,5", "Average,2,9"])
def test_a_row_that_is_only_named_like_a_total_is_refused_until_settled(write, last):
    tables = outcomes(write(f"firm,x,y\nShell,1,2\nBP,3,4\n{last}"), "totals")
    assert tables["drop"].rows.tolist() == [2, 3]
    assert tables["keep"].rows.tolist() == [2, 3, 4]


@pytest.mark.parametrize("label", ["", "Gesamt"])
def test_a_last_row_of_sums_is_doubted_whatever_it_is_called(write, label):
    tables = outcomes(write(f"g,x,y\nA,1,2\nB,3,4\nC,5,7\n{label},9,13\n"), "totals")
    assert tables["drop"].y.tolist() == [2, 4, 7]


@pytest.mark.parametrize(
    "labels",
    [
        ["Total"] * 12,
        ["Good", "Average", "Poor"] * 3 + ["Good", "Average"],
        [*"ABCDEFGH", "Mean Girls"],
        [*"ABCDEFGH", "Max"],
    ],
)
def test_real_rows_with_such_names_are_kept_though_their_columns_hardly_vary(write, labels):
    lines = (f"{label},{2010 + i},{80 + i / 10}\n" for i, label in enumerate(labels))
    assert len(load_table(write("name,year,life\n" + "".join(lines))).y) == len(labels)


@pytest.mark.parametrize(
    "text",
    [
        "a,1,2\nb,3,4\nSubtotal,4,6\nc,5,7\nd,2,9",
        "a,1,2\nb,3,4\nTotal north,4,6\nc,5,7\nd,2,9\nTotal south,7,16\nGrand total,11,22",
        "a,1,2\nb,3,4\nNorth Total,4,6\n\nc,5,7\nd,2,9\nSouth Total,7,16",
        "Total,11,22\na,1,2\nb,3,4\nc,5,7\nd,2,9",
        "Total,4,6\na,1,2\nb,3,4\nTotal,7,16\nc,5,7\nd,2,9",
    ],
)
def test_subtotals_above_or_below_their_groups_are_passed_over(write, text):
    assert load_table(write("n,x,y\n" + text)).y.tolist() == [2, 4, 7, 9]


@pytest.mark.parametrize(
    "text",
    ["a,1,2\nb,3,4\nc,2,9\nd,1,1\nMin,1,1\nMax,3,9", "a,1,2\nb,3,4\n,4,6\nc,2,9\nd,1,1\n,3,10"],
)
def test_other_statistics_and_subtotals_with_no_label_are_refused_until_settled(write, text):
    assert outcomes(write("n,x,y\n" + text), "totals")["drop"].y.tolist() == [2, 4, 9, 1]


def test_a_subtotal_is_found_far_down_a_long_file(write):
    text = "n,x,y\n" + "7,1,2\n" * 2000 + "Subtotal,2000,4000\n7,1,2\n"
    assert set(load_table(write(text)).y) == {2}


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.tuples(*[st.integers(-(10**6), 10**6)] * 2), min_size=2, max_size=300))
def test_any_table_reads_the_same_with_its_total_and_mean_below(tmp_path_factory, cents):
    values, path = np.array(cents) / 100, tmp_path_factory.mktemp("totals") / "t.csv"
    rows = [*(("shop", row) for row in values), ("Total", values.sum(0)), ("Mean", values.mean(0))]
    path.write_text("n,x,y\n" + "".join(f"{name},{x:.2f},{y:.2f}\n" for name, (x, y) in rows))
    table = load_table(path)
    assert np.column_stack([table.X, table.y]).tolist() == values.tolist()


@pytest.mark.parametrize("title", ["Total Recall", "Sum of All Fears", "The Grand Total"])
@pytest.mark.parametrize("place", [0, 5, 9])
def test_a_title_that_only_sounds_like_a_total_is_data(write, title, place):
    lines = [f"Film {i},{90 + i},{6 + i / 10},0\n" for i in range(9)]
    lines.insert(place, f"{title},113,7.5,0\n")
    assert len(load_table(write("title,minutes,score,prizes\n" + "".join(lines))).y) == 10


def test_a_firm_called_total_is_data_among_thousands(write):
    half = "".join(f"Firm {i},{i},{i % 7}\n" for i in range(1000))
    assert len(load_table(write(f"firm,x,y\n{half}Total,5,3\n{half}")).y) == 2001


def test_a_subtotal_with_a_year_beside_its_sums_is_refused_until_settled(write):
    path = write("n,year,y\na,2020,2\nb,2020,4\nTotal north,2024,6\nc,2021,7\nd,2021,9\n")
    assert outcomes(path, "totals")["drop"].y.tolist() == [2, 4, 7, 9]


def test_a_middle_grade_that_happens_to_be_the_mean_is_data(write):
    path = write("grade,area,y\nPoor,1000,10\nAverage,1500,20\nGood,2000,30\n")
    assert load_table(path).y.tolist() == [10, 20, 30]


def test_a_last_row_with_one_sum_among_rounded_means_is_data(write):
    path = write("n,x,ok,y\n0,1.5,yes,3\n1,2.5,no,5\n2,4,yes,9\n3,3,no,6\n")
    assert load_table(path).y.tolist() == [3, 5, 9, 6]
