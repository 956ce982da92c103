"""The end of step 2: taking out rows of totals and means, which would ruin a fit.

A label alone is no proof, since Total is also a firm, and Average a grade. Nor is arithmetic alone.
A row with both is taken out. With only one, the user is asked if a total is still likely.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from itertools import filterfalse
from math import isclose, isnan

import numpy as np

from .block import Block
from .cells import MARKS, form_of, is_value, is_word, normalized, value_of
from .opening import Rows
from .report import Choice, Refusal, quoted_row, some_rows

SUM = r"(grand |sub[- ]?)?totals?|sum"
MEAN = r"mean|average|avg|median"
BARE_SUM = re.compile(rf"({SUM})\W*")
BARE_MEAN = re.compile(rf"({MEAN})\W*")
SUM_LABEL = re.compile(rf"({SUM})\b.*|.* ({SUM}):?|all|overall|world")
MEAN_LABEL = re.compile(rf"({MEAN})\b.*|\S+ ({MEAN}):?")
STATISTIC = re.compile(r"(count|min(imum)?|max(imum)?|sd|std?\.? ?dev|std)[.:]?")
ANY_LABEL = re.compile(rf"total|sum|{MEAN}|all\b|world")  # to pass quickly over other rows
NOT_ZERO = re.compile("[1-9]")

SUM_TOLERANCE = 1e-3  # The rounding of the cells above builds up in a sum.
HALF_A_UNIT = 0.501  # of a cell's last digit
RARE_SHARE = 1 / 200  # of the rows
FEWEST_FOR_UNLABELLED = 3  # Among fewer rows, one is too often the sum of the others by chance.


def remove_totals(block: Block, totals: str | None, categories: Collection[str] = ()) -> None:
    """`categories` are words that are known to be data, whatever they sound like."""
    if totals == "keep":
        return
    sure, doubtful = _find_totals(block.rows, categories)
    if doubtful and totals is None:
        where = some_rows(block.rows.numbers[doubtful])
        first = quoted_row(block.rows[doubtful[0]])
        raise Refusal(
            f"Totals or means, and not data, may stand in {where}: {first}.",
            "totals",
            [Choice("drop", "leave such rows out"), Choice("keep", "every row is data")],
        )
    if numbers := block.rows.numbers[sorted(sure + doubtful)].tolist():
        block.notes.append(f"Passed over as the totals or means of others: {some_rows(numbers)}.")
        block.rows = block.rows.without(numbers)


def _find_totals(rows: Rows, categories: Collection[str]) -> tuple[list[int], list[int]]:
    """The places, among the rows, of the sure totals and of the doubtful ones."""
    labels = {place: label for place, label in _labels(rows).items() if label not in categories}
    if len(labels) == len(rows):  # Then they are a kind of data, and total nothing here.
        return [], []
    foot = _statistics_at_foot(rows, labels)
    sums = Sums(rows, not_data={*labels, *foot})
    places_by_label = defaultdict(list)
    for place, label in labels.items():
        places_by_label[label].append(place)

    sure: set[int] = set()
    doubtful: set[int] = set()
    for label, places in places_by_label.items():
        way = "mean" if MEAN_LABEL.fullmatch(label) else "sum"
        at_foot = foot.issuperset(places)
        if all(sums.adds_up(place, way, "mean") for place in places):  # A total may give means too.
            sure.update(places)
            continue
        if way == "mean":
            is_likely = at_foot and bool(BARE_MEAN.fullmatch(label))
        elif BARE_SUM.fullmatch(label) and (at_foot or len(places) > RARE_SHARE * len(rows)):
            is_likely = True
        else:  # Some of its numbers may be sums, beside a year or a share that is not.
            is_likely = sums.has_a_sum(places[0])
        if is_likely:
            doubtful.update(places)

    # The statistics at the foot stand or fall together.
    if sure & foot:
        sure |= foot
    elif doubtful & foot or len(foot - set(labels)) > 1:  # such as Min, and then Max
        doubtful |= foot
    doubtful.update(_unlabelled_sums(rows, not_data=sure | doubtful))
    return sorted(sure), sorted(doubtful - sure)


def _labels(rows: Rows) -> dict[int, str]:
    """Each row of numbers that is labelled like a total or a mean, by its place, and that label."""
    labels = {}
    for place in range(len(rows)):
        row = rows[place]
        if ANY_LABEL.search(" ".join(row).lower()) and "number" in map(form_of, row):
            for cell in map(normalized, row):
                if SUM_LABEL.fullmatch(cell) or MEAN_LABEL.fullmatch(cell):
                    labels[place] = cell
    return labels


def _statistics_at_foot(rows: Rows, labels: dict[int, str]) -> set[int]:
    """The last rows of numbers, so long as each has a label of its own, such as Total or SD."""
    foot: dict[str, int] = {}
    for place in range(len(rows) - 1, 0, -1):
        cells = list(map(str.lower, rows[place]))
        if any(map(is_value, cells)):
            label = labels.get(place) or next(filter(STATISTIC.fullmatch, cells), None)
            if label is None or label in foot:
                break
            foot[label] = place
    return set(foot.values())


def _unlabelled_sums(rows: Rows, not_data: set[int]) -> list[int]:
    """Rows that lack the others' first word, or a last row with a word or gap, if all are sums."""
    last = len(rows) - 1
    candidates = []
    if is_word(rows[0][0]):
        candidates.append(np.flatnonzero(rows.column(0) == "").tolist())
    if last >= FEWEST_FOR_UNLABELLED and not not_data and not all(map(is_value, rows[last])):
        candidates.append([last])
    for places in filter(None, candidates):
        sums = Sums(rows, not_data={*places, *not_data})
        if all(sums.adds_up(place, "sum") and sums.has_a_sum(place) for place in places):
            return places
    return []


class Sums:
    """Checks a row's numbers against the rows of data that it may sum up."""

    def __init__(self, rows: Rows, not_data: set[int]) -> None:
        self._rows = rows
        self._not_data = not_data
        self._stops = sorted({-1, *not_data, len(rows)})  # A group lies between two of these.
        self._summary = cache(
            self._sum_and_count
        )  # Each subtotal is tried against the whole table.

    def adds_up(self, place: int, way: str, *other_ways: str) -> bool:
        """Whether its numbers all agree with one group: one at least in `way`."""
        allowed = {way, *other_ways}
        numbers = self._numbers(place).items()
        for group in self._groups(place, way):
            found = [self._ways(column, cell, group) for column, cell in numbers]
            if all(ways & allowed for ways in found) and any(way in ways for ways in found):
                return True
        return False

    def has_a_sum(self, place: int) -> bool:
        """A zero is no evidence, since it is the sum of any other zeros."""
        return any(
            NOT_ZERO.search(cell) and "sum" in self._ways(column, cell, group)
            for column, cell in self._numbers(place).items()
            for group in self._groups(place, "sum")
        )

    def _numbers(self, place: int) -> dict[int, str]:
        cells = enumerate(self._rows[place])
        return {column: cell for column, cell in cells if form_of(cell) in ("number", "measure")}

    def _groups(self, place: int, way: str) -> list[range]:
        """The rows just above, those just below, and all. Midway, a mean of all is only chance."""
        stop = bisect_left(self._stops, place)
        above = range(self._stops[stop - 1] + 1, place)
        below = range(place + 1, self._stops[stop + 1])
        if way == "mean" and above and below:
            return [above, below]
        return [above, below, range(len(self._rows))]

    def _ways(self, column: int, cell: str, group: range) -> set[str]:
        """Which of "sum" and "mean" the cell is, to its last digit, with either decimal mark."""
        ways = set()
        for mark in MARKS:
            claim = value_of(cell, mark)
            if isnan(claim):
                continue
            total, count = self._summary(column, mark, group)
            if count < 2:
                continue
            decimals = sum(map(str.isdigit, cell.partition(mark)[2]))
            rounding = HALF_A_UNIT * 0.1**decimals
            if isclose(claim, total, rel_tol=SUM_TOLERANCE, abs_tol=rounding):
                ways.add("sum")
            if isclose(claim, total / count, abs_tol=rounding):
                ways.add("mean")
        return ways

    def _sum_and_count(self, column: int, mark: str, group: range) -> tuple[float, int]:
        places = [place for place in group if place not in self._not_data]
        values = (value_of(cell, mark) for cell in self._rows.only(places).column(column))
        numbers = list(filterfalse(isnan, values))
        return sum(numbers), len(numbers)
