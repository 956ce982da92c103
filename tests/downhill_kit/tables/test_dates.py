"""A column of dates becomes days since the first."""

from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lessons.data import Refusal, load_table
from tests.downhill_kit.tables.refusals import outcomes

FORMATS = {
    "%Y-%m-%d": "ymd",
    "%Y/%m/%d": "ymd",
    "%d/%m/%Y": "dmy",
    "%d.%m.%y": "dmy",
    "%m/%d/%Y": "mdy",
    "%d %B %Y": "dmy",
    "%b %d, %Y": "mdy",
    "%d-%b-%y": "dmy",
    "%A, %B %d, %Y": "mdy",
    "%Y%m%d": "ymd",
}


def dated(cells):
    return "day,y\n" + "".join(f'"{cell}",{place}\n' for place, cell in enumerate(cells))


@pytest.mark.parametrize("form", FORMATS)
@settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=6,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.dates(date(1990, 1, 1), date(2030, 1, 1)), min_size=2, max_size=6))
def test_any_dates_are_read_rightly_or_refused_as_ambiguous(write, form, days):
    path = write(dated(day.strftime(form) for day in days))
    since_first = [(day - min(days)).days for day in days]
    assert load_table(path, dates=FORMATS[form]).X[:, 0].tolist() == since_first
    try:
        assert load_table(path).X[:, 0].tolist() == since_first
    except Refusal as refusal:
        assert refusal.argument == "dates"


def test_day_and_month_that_could_be_swapped_are_refused(write):
    tables = outcomes(write(dated(["01/02/2024", "01/03/2024"])), "dates")
    assert {order: table.X[1, 0] for order, table in tables.items()} == {"dmy": 29, "mdy": 1}


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["01/02/2024", "13/02/2024"], 12),
        (["2024-01-30 06:00", "2024-01-31T12:00:00"], 1.25),
        (["2024-01-30T00:00Z", "2024-01-30T12:00+06:00"], 0.25),
        (["1/30/2024 12:00 AM", "1/30/2024 6:00 PM"], 0.75),
        (["2024-01", "2024-03"], 60),
        (["Jan 2024", "March 2024"], 60),
        (["2024-01-30T06", "1/30/2024 6 PM"], 0.5),
        (["Dec-20", "Feb-21"], 62),
        (["1st March 2024", "22nd March 2024"], 21),
        (["2023/01/01 3:00:00 PM GMT+1", "2023/01/02 9:00:00 AM GMT+7"], 0.5),
        (["2023/01/01 3:00 PM EST", "2023/01/02 3:00 AM EST"], 0.5),
    ],
)
def test_times_months_and_telling_days_are_understood(write, cells, days):
    assert load_table(write(dated(cells))).X.tolist() == [[0], [days]]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["2024-01-30", "2024-02-30", "2024-03-01"], "must hold dates.*row 3"),
        (["13/01/2024", "01/13/2024", "14/01/2024"], "must hold dates.*row 3"),
        (["31/01/55", "31/01/75"], "century"),
        (["Jan-21", "Jan-22", "Jan-23"], "Write their years in full"),
    ],
)
def test_dates_that_cannot_all_be_right_are_refused(write, cells, message):
    with pytest.raises(ValueError, match=message):
        load_table(write(dated(cells)))


def test_dates_beside_other_features_are_used_only_if_chosen(write):
    table = load_table(write("day,x,y\n2024-01-30,1,2\n2024-01-31,5,3\n"))
    assert table.features == ("x",)
    assert "Not used: 'day' (dates)" in repr(table)


def test_numbers_of_eight_digits_are_dates_only_if_nearly_all_can_be(write):
    assert load_table(write(dated([20240131, 20240201]))).X.tolist() == [[0], [1]]
    assert load_table(write(dated([20240131, 20240132]))).X.tolist() == [[20240131], [20240132]]
    with pytest.raises(ValueError, match=r"must hold dates.*20240132"):
        load_table(write(dated(range(20240120, 20240133))))


@pytest.mark.parametrize(
    ("first", "expected"),
    [("2024-02-27", "2024-03-01"), ("2024-02-27 06:00", "2024-03-01 12:00:00")],
)
def test_a_target_of_dates_gives_predictions_as_dates(write, first, expected):
    table = load_table(write(dated([first, "2024-02-28"])), "day", "y")
    assert table.as_target([3.25]) == [expected]
