"""Codes that may mean "not measured"."""

import pytest

from lessons.data import load_table
from tests.downhill_kit.tables.refusals import outcomes

REGIONS = "region,x,y\nNA,1,3\nEU,2,9\nNA,3,7\nEU,4,13\nAPAC,5,20\nAPAC,6,22\n"


@pytest.mark.parametrize("code", [-99, -999, -999.9, -9999, 99999])
def test_a_usual_code_is_refused_until_missing_settles_it(write, code):
    lines = (f"{x},{code if x == 9 else 40 * x}\n" for x in range(1, 30))
    tables = outcomes(write("x,y\n" + "".join(lines)), "missing")
    without = tables[(code,)]
    assert without.y.tolist() == [40 * x for x in range(1, 30) if x != 9]
    assert code in tables[()].y


@pytest.mark.parametrize("values", [(-99, -80, -20, 5), (300, 650, 800, 999), (-1, 0, 1, 2)])
def test_nines_that_are_like_their_neighbours_are_numbers(write, values):
    text = "x,y\n" + "".join(f"{x},{y}\n" for x, y in enumerate(values))
    assert tuple(load_table(write(text)).y) == values


def test_a_code_far_below_other_negative_values_is_refused(write):
    assert (-99.9,) in outcomes(write("x,y\n1,-3\n2,4\n3,-99.9\n4,9\n"), "missing")


def test_na_among_other_codes_may_be_a_region(write):
    tables = outcomes(write(REGIONS), "missing", target="y", features=["x", "region"])
    assert tables[()].features == ("x", "region = EU", "region = NA")
    assert len(tables[()].y) == 6
    assert len(tables[("NA",)].y) == 4


def test_na_among_words_is_a_gap_unless_nothing_is_said_to_be_missing(write):
    path = write("sex,y\nmale,1\nNA,2\nfemale,3\nmale,4\n,5\n")
    assert load_table(path, "y", "sex").y.tolist() == [1, 3, 4]
    assert load_table(path, "y", "sex", missing=-200).y.tolist() == [1, 3, 4]
    assert load_table(path, "y", "sex", missing=[]).y.tolist() == [1, 2, 3, 4]


def test_keeping_a_code_does_not_turn_other_gaps_into_categories(write):
    path = write("sex,y\nmale,1\n?,2\nfemale,3\nmale,-999\nmale,5\n")
    for table in outcomes(path, "missing", target="y", features="sex").values():
        assert table.features == ("sex = male",)


def test_two_doubts_are_put_together_and_can_be_settled_apart(write):
    path = write(REGIONS + "EU,7,-999\n")
    tables = outcomes(path, "missing", target="y", features="region")
    sizes = {codes: len(table.y) for codes, table in tables.items()}
    assert sizes == {(-999, "NA"): 4, (-999,): 6, ("NA",): 5, (): 7}


@pytest.mark.parametrize("missing", [-200, "-200", [-200.0]])
def test_a_listed_number_is_missing_however_it_is_written(write, missing):
    path = write("x;y\n1;2,5\n2;-200\n3;-200,0\n4;NA\n")
    assert load_table(path, missing=missing).y.tolist() == [2.5]
