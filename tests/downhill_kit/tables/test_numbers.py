"""A number is read as its writer meant it, or not at all."""

import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lessons.data import load_table
from tests.downhill_kit.tables.refusals import outcomes

seeded = settings(
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def column(cells, separator=";"):
    return f"x{separator}y\n" + "".join(f'{i}{separator}"{c}"\n' for i, c in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["-.18", "3504.", "+2", "1e-3"], [-0.18, 3504, 2, 0.001]),
        (["1,5", "1,234", "2E3"], [1.5, 1.234, 2000]),
        (["0,125", "1,234"], [0.125, 1.234]),
        (["1,234.5", "1,234"], [1234.5, 1234]),
        (["1.234.567", "1.234"], [1234567, 1234]),
        (["1 234,5", "2\u202f000", "3\u00a0000"], [1234.5, 2000, 3000]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["$1,200.50", "-$5", "$-6", "($7)", "$ (8)", "9"], [1200.5, -5, -6, -7, -8, 9]),
        (["1.200,50 €", "−3 €"], [1200.5, -3]),
        (["12.5%", "3 %", "0"], [12.5, 3, 0]),
    ],
)
def test_written_numbers_have_their_values(write, cells, values):
    assert load_table(write(column(cells))).y.tolist() == values


@pytest.mark.parametrize(
    "cell", ["oops", "inf", "1e999", "1_000", "2,5", "1,23,4", "3k", "<5", "2024-01-31", "5€50"]
)
@pytest.mark.parametrize("choice", [("y", "x"), ("x", "y")])
def test_a_stray_cell_among_numbers_is_named_with_its_row(write, cell, choice):
    with pytest.raises(ValueError, match=r"'y'.*row 4") as error:
        load_table(write(column(["1.5", "2.5", cell, "1.5"])), *choice)
    assert cell in str(error.value)


def test_a_stray_cell_in_a_first_row_of_data_is_named(write):
    with pytest.raises(ValueError, match=r"row 1.*about 6"):
        load_table(write("about 6,17.5\n5,9.1\n8,13.6\n"), header=0)


@pytest.mark.parametrize(
    "cells", [["5%", "0.07"], ["$5", "€5"], ["5 m", "900000"], ["£1.20", "50 p"]]
)
def test_mixed_units_are_refused(write, cells):
    with pytest.raises(ValueError, match="Only some cells of 'y'"):
        load_table(write(column(cells)))


@pytest.mark.parametrize("separator", [";", "\t"])
@pytest.mark.parametrize(("mark", "other"), [".,", ",."])
def test_an_ambiguous_column_is_refused_until_decimal_settles_it(write, separator, mark, other):
    path = write(column([f"1{mark}250", "7"], separator))
    with pytest.raises(ValueError, match=r"'y' is ambiguous.*decimal="):
        load_table(path)
    assert load_table(path, decimal=mark).y.tolist() == [1.25, 7]
    assert load_table(path, decimal=other).y.tolist() == [1250, 7]


@pytest.mark.parametrize("text", ["x;y\n0,5;1.250\n1;7\n", 'x,y\n1,"1,250"\n2,7\n'])
def test_a_mark_taken_from_the_rest_of_the_file_is_announced(write, text):
    table = load_table(write(text))
    assert table.y.tolist() == [1250, 7]
    assert "decimal=" in repr(table)


@pytest.mark.parametrize("features", ["area", None])
@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_day_and_month_do_not_decide_another_columns_mark(write, features, separator):
    text = "date;area;price\n15.01;50;950\n16.01;70;1.200\n".replace(";", separator)
    tables = outcomes(write(text), "decimal", target="price", features=features)
    assert tables[","].y.tolist() == [950, 1200]
    assert tables["."].y.tolist() == [950, 1.2]


@pytest.mark.parametrize("text", ["z;x;y\n100.5;1;1.250\n", 'z,x,y\n"0,5",1,"1,250"\n'])
def test_a_column_that_is_not_chosen_never_decides_the_mark(write, text):
    tables = outcomes(write(text), "decimal", target="y", features="x")
    assert sorted(table.y[0] for table in tables.values()) == [1.25, 1250]


def test_the_largest_number_of_64_bits_is_read_with_no_warning(write):
    assert load_table(write(column([str(2**64 - 1), "2"]))).y.tolist() == [2.0**64, 2]


def test_the_mark_in_a_number_with_an_exponent_never_sets_off_thousands(write):
    assert load_table(write(column(["1,234E-05", "2,500E+01"]))).y.tolist() == [1.234e-5, 25]


def test_one_telling_cell_settles_a_column_however_late_it_comes(write):
    table = load_table(write(column(["1.250"] * 3000 + ["1.250.000"])))
    assert (table.y[0], table.y[-1]) == (1250, 1_250_000)


def test_decimal_is_not_overruled_by_a_slip_in_the_column(write):
    with pytest.raises(ValueError, match="'1,23'"):
        load_table(write(column(["1,234", "2,345", "1,23"])), decimal=".")


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "NaN", "NULL", "None", "?", "-", "***", "#N/A"])
def test_rows_are_left_out_only_for_gaps_in_the_chosen_columns(write, gap):
    table = load_table(write(f"x,z,y\n{gap},1,2\n3,{gap},4\n5,6,7\n"), "y", "x")
    assert table.y.tolist() == [4, 7]
    assert "Left out 1 of 3 rows for missing values (1 in 'x'): row 2" in repr(table)


@seeded
@given(
    st.lists(st.integers(-(10**10), 10**10), min_size=2, max_size=8),
    st.integers(0, 4),
    st.sampled_from([("", "."), ("", ","), (",", "."), (".", ","), (" ", ","), ("'", ".")]),
    st.sampled_from(["{}", "${}", "{} €", "{}%"]),
    st.sampled_from(";\t|"),
)
def test_any_style_is_read_rightly_or_called_ambiguous(
    write, whole, places, marks, unit, separator
):
    values = [n / 10**places for n in whole]
    style = str.maketrans({",": marks[0], ".": marks[1]})
    cells = [unit.format(f"{value:,.{places}f}".translate(style)) for value in values]
    path = write(column(cells, separator))
    assert load_table(path, decimal=marks[1], missing=[]).y.tolist() == values
    try:
        assert load_table(path, missing=[]).y.tolist() == values
    except ValueError as error:
        assert "ambiguous" in str(error)


@seeded
@given(
    st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), min_size=1),
    st.sampled_from(",;\t "),
)
def test_floats_come_back_exactly(write, pairs, separator):
    text = "".join(f"{x}{separator}{y}\n" for x, y in [("x", "y"), *pairs])
    table = load_table(write(text), decimal=".", missing=[])
    assert list(zip(table.X[:, 0], table.y, strict=True)) == pairs


@settings(seeded, max_examples=400)
@given(st.lists(st.sampled_from([*'12,,;\t \n\n\n."#-x$%(', "NA", "2020", "1,2\n"]), max_size=30))
def test_any_text_gives_a_whole_table_or_a_value_error(write, pieces):
    with contextlib.suppress(ValueError):
        table = load_table(write("".join(pieces)))
        assert table.X.shape == (len(table.rows), len(table.features))
        assert len(table.y) == len(table.rows) > 0
