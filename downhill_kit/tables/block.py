"""Step 2: finding the block of data among a file's rows, and the row that names its columns.

The first rows show which columns hold values. Data has values in those columns, names have words
there, and any other row is a remark.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice, pairwise, takewhile, zip_longest
from math import inf

from .cells import BOUND, CURRENCY, MEASURE, form_of, is_gap, is_value, is_word, value_of
from .opening import COMMENT, SAMPLE_ROWS, Row, Rows, Source
from .report import Choice, Refusal, quoted_row, some_rows

YEAR = re.compile(r"(1[89]|2[01])\d\d")
UNIT = re.compile(
    rf"[(\[].*[)\]]|%|{CURRENCY.pattern}|({MEASURE.pattern})(/\w+)?|in"
    r"|(kilo|centi|milli)?(metre|meter|gram|litre|liter)s?|dollars|euros|degrees|per ?cent"
)
ROWS_COMPARED = 20  # the first row of numbers, and those that it is compared with
USUAL_YEAR_STEPS = ({1}, {5}, {10})
NO_NUMBERS = "It has no numbers below its header. Choose one that holds the data."


@dataclass(eq=False)
class Block:
    """`over` and `under` are the other rows of the heading, on each side of the titles."""

    rows: Rows
    titles: Row
    over: list[Row] = field(default_factory=list)
    under: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Sample:
    """The first rows, and the shape of the data in them. `forms` is for the columns of values."""

    def __init__(self, rows: Rows, separator: str) -> None:
        self.separator = separator
        self.is_aligned = separator.startswith(" ")  # Then an empty cell cannot be seen.
        uncommented = (item for item in rows.items() if not _is_aside(item[1]))
        self.rows = dict(islice(uncommented, SAMPLE_ROWS))
        # A row votes once for each of its values, so that prose with a year in it counts little.
        votes = Counter[int]()
        for row in self.rows.values():
            votes[_filled(row)] += sum(map(is_value, row))
        self.usual_cells = _commonest(+votes)

        data = [row for row in self.rows.values() if self.is_full(row) and any(map(is_value, row))]
        if self.is_aligned:
            data = [row for row in data if _filled(row) == self.usual_cells]
        widths = Counter(map(len, data))
        self.width = _commonest(widths) if separator else max(widths, default=0)
        self.forms: dict[int, str] = {}
        for place, cells in enumerate(zip_longest(*data, fillvalue="")):
            forms = Counter(filter(None, map(form_of, reversed(cells))))
            if forms and forms.total() >= sum(map(is_word, cells)):
                self.forms[place] = forms.most_common(1)[0][0]
        # Dates go last, since they are much the slowest to recognise.
        self._places = sorted(self.forms, key=lambda place: self.forms[place] == "date")

    def is_full(self, row: Row) -> bool:
        """Whether it has more in it than a title would. Names may leave the corner empty."""
        cells = _filled(row) if row[0] else _filled(row) + 1
        return 2 * cells > self.usual_cells

    def has_value(self, row: Row) -> bool:
        return any(is_value(row[place]) for place in self._places if place < len(row))

    def values_and_words(self, row: Row) -> tuple[Row, Row]:
        """What it has in the columns of values. Above bare numbers, a date or "10 m" is a word."""
        values, words = [], []
        for place, cell in enumerate(row):
            if place in self.forms and not is_gap(cell):
                suits = form_of(cell) in (self.forms[place], "number")
                if suits:
                    values.append(cell)
                else:
                    words.append(cell)
        return values, words

    def fits(self, row: Row) -> bool:
        cells = len(_without_hash(row, self))
        return self.is_full(row) and (cells == self.width or not self.is_aligned)

    def has_shape_of_data(self, row: Row) -> bool:
        return self.fits(row) and bool(self.values_and_words(row)[0])

    def words_in(self, row: Row) -> Row:
        """Its words in the columns of values, less bounds such as <0.1, which data may have."""
        return [word for word in self.values_and_words(row)[1] if not BOUND.match(word)]


def find_block(source: Source, header: int | None, last_row: int | None) -> Block:
    """`header` is the number of the row of names: 0 if there is none, and None to look for it."""
    numbers = source.rows.numbers
    is_in_range = (numbers >= (header or 0)) & (numbers <= (last_row or inf))
    rows = source.rows.only(is_in_range)
    if header and header not in rows.numbers:
        raise ValueError(f"header={header!r} is not a row that holds anything. Rows count from 1.")
    if not len(rows):
        raise ValueError("It is empty. Choose one that holds rows of numbers.")
    if header is None:
        header = _find_header(rows, Sample(rows, source.separator))
    above = dict(rows.only(rows.numbers <= header).items())
    rows = rows.only(rows.numbers > header)
    sample = Sample(rows, source.separator)

    named = above.get(header, [])
    titles = _titles(named, sample)
    notes = [f"Row {header} names the columns." if titles else "No row names the columns."]
    if titles:
        del above[header]
    titles = titles or [""] * sample.width

    valueless = _valueless_rows(rows, sample, named)
    remarks = {n: row for n, row in valueless.items() if _is_remark(row, sample, named, titles)}
    if not header and sample.forms:  # Only the first row of data shows where the titles end.
        remarks |= takewhile(lambda item: not sample.has_shape_of_data(item[1]), rows.items())
    if last_row is None:
        _refuse_second_table(rows.without(list(valueless)), valueless, sample, named)
    rows = rows.without(list(remarks))
    if not len(rows):
        raise ValueError(NO_NUMBERS)
    if source.separator:
        notes += _check_widths(rows.without(list(valueless)), sample, titles, header)

    if passed_over := sorted(above | remarks):
        notes.append(f"Passed over as titles, units or remarks: {some_rows(passed_over)}.")
    if last_row and last_row < numbers[-1]:
        notes.append(f"Nothing after row {last_row} is read.")
    under = [row for number, row in remarks.items() if number < rows.numbers[0]]
    return Block(rows, titles, list(above.values()), under, notes)


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _commonest(counts: Counter[int]) -> int:
    return counts.most_common(1)[0][0] if counts else 0


def _is_aside(row: Row) -> bool:
    """Whether it is a comment, or numbers the columns as statistical tables do: (1), (2), (3)."""
    if "(1)" in row:
        cells = list(filter(None, row))
        return len(cells) > 1 and cells == [f"({n})" for n in range(1, len(cells) + 1)]
    return bool(COMMENT.match(row[0]))


def _is_run_of_years(row: Row) -> bool:
    values = list(filter(is_value, row))
    if len(values) < 2 or not all(map(YEAR.fullmatch, values)):
        return False
    return sorted(set(values)) in (values, values[::-1])


def _find_header(rows: Rows, sample: Sample) -> int:
    """The number of the row of names, or 0 if there is none."""
    if sample.usual_cells < 2:
        raise ValueError("A table needs two columns or more, with rows of numbers. None was found.")
    shaped = [number for number, row in sample.rows.items() if sample.has_shape_of_data(row)]
    data = [number for number in shaped if not sample.words_in(sample.rows[number])]
    first = data[0] if data else max(sample.rows) + 1
    above = dict(rows.only(rows.numbers < first).items())
    ranks = {number: _rank(row, sample) for number, row in above.items() if _is_names(row, sample)}
    header = max(ranks, key=lambda number: (ranks[number], number), default=0)
    if len(data) < 2 or (header and _names_every_column(above[header], sample)):
        return header

    # The first row of numbers may itself be names: years, say, or doses.
    top, *below = (sample.rows[number] for number in data[:ROWS_COMPARED])
    if _numbers_are_names(top, below):
        return first
    if header:
        return header
    doubtful = [n for n in shaped if n < first and len(above[n]) >= sample.width]
    if _numbers_may_be_names(top, below):
        doubtful.append(first)
    if doubtful:
        raise Refusal(
            f"Row {doubtful[0]}, {quoted_row(sample.rows[doubtful[0]])}, could be names or data.",
            "header",
            [Choice(doubtful[0], "it names the columns"), Choice(0, "it is data")],
        )
    return 0


def _is_names(row: Row, sample: Sample) -> bool:
    if _is_aside(row) and len(_without_hash(row, sample)) != sample.width:
        return False
    values, words = sample.values_and_words(row)
    has_words = len(words) > len(values) or (bool(words) and all(map(YEAR.fullmatch, values)))
    # Names are fewer than the cells if commas that belong to numbers have split those cells.
    is_unpadded = len(row) > 1 and all(row) and not sample.is_aligned
    return has_words and (sample.is_full(row) or is_unpadded)


def _rank(row: Row, sample: Sample) -> tuple[int, ...]:
    """The likeliest names are not units or a comment, and tell the most columns apart."""
    values, words = sample.values_and_words(row)
    are_units = 2 * sum(bool(UNIT.fullmatch(word)) for word in words) >= len(words)
    named_columns = len(sample.values_and_words(["", *row[1:]])[1])  # The corner may be empty.
    is_plain = not values and not are_units
    return sample.fits(row), is_plain, not _is_aside(row), named_columns, len(set(words))


def _names_every_column(row: Row, sample: Sample) -> bool:
    values, words = sample.values_and_words(row)
    return len({*values, *words}) == len(sample.forms) and len(row) >= sample.width


def _steps(row: Row) -> list[float]:
    """The differences between each of the row's numbers and the next."""
    values = [value_of(cell, ".") for cell in row if form_of(cell) in ("number", "measure")]
    return [later - earlier for earlier, later in pairwise(values)]


def _numbers_are_names(row: Row, below: list[Row]) -> bool:
    if row == ["", *map(str, range(len(row) - 1))] and below[0][0] == "0":
        return True  # This is what pandas writes for columns with no names.
    if not _is_run_of_years(row) or 2 * sum(map(_is_run_of_years, below)) >= len(below):
        return False
    return not is_value(row[0]) or set(map(abs, _steps(row))) in USUAL_YEAR_STEPS


def _numbers_may_be_names(row: Row, below: list[Row]) -> bool:
    """Whether its numbers rise as labels do, in some way that sets it apart from the rest."""
    steps = _steps(row)
    rises = not any(step <= 0 for step in steps)
    if not is_value(row[0]):
        return rises or _is_run_of_years(row)
    if _is_run_of_years(row):
        return not all(map(_is_run_of_years, below))
    if not rises or not all(map(str.isdecimal, row)):
        return False
    alone_is_even = len(steps) > 1 and len(set(steps)) == 1 and steps not in map(_steps, below)
    alone_is_whole = not any(cell.isdecimal() for other in below for cell in other)
    return alone_is_even or alone_is_whole


def _without_hash(row: Row, sample: Sample) -> Row:
    """Names as numpy.savetxt writes them begin with a "#" that names nothing."""
    has_hash = sample.is_aligned and row[:1] == ["#"] and len(row) > sample.width
    return row[1:] if has_hash else row


def _titles(named: Row, sample: Sample) -> Row:
    """A title, perhaps empty, for each cell of a row. There are none if the words do not fit."""
    named = _without_hash(named, sample)
    if not named:
        return []
    if not sample.separator:
        return named + [""] * (sample.width - len(named))
    # R gives no title to its row names. With commas, 1,234 is the likelier cause of a spare cell.
    if sample.width == len(named) + 1 and sample.separator != ",":
        labels = [row[0] for row in sample.rows.values() if len(row) == sample.width and row[-1]]
        are_distinct = 0 < len(labels) == len(set(labels))
        if are_distinct and (labels[0] in ("0", "1") or is_word(labels[0])):
            return ["", *named]
    return [] if sample.is_aligned and sample.width not in (0, len(named)) else named


def _valueless_rows(rows: Rows, sample: Sample, named: Row) -> dict[int, Row]:
    """Remarks, more headings, and data with nothing but gaps in the columns of values."""
    found: dict[int, Row] = {}
    if not sample.forms:
        return found
    names_are_years = _is_run_of_years(named)
    last_with_values = int(rows.numbers[0]) - 1
    for number, row in rows.items():
        follows_a_break = number > last_with_values + 1
        is_more_years = names_are_years and follows_a_break and _is_run_of_years(row)
        if _is_aside(row) or row == named or is_more_years or not sample.has_value(row):
            found[number] = row
        else:
            last_with_values = number
    return found


def _is_heading(row: Row, sample: Sample, named: Row) -> bool:
    """Whether a valueless row is names. A single word may only be a slip in a row of data."""
    return row == named or len(sample.words_in(row)) > 1 or _is_run_of_years(row)


def _is_remark(row: Row, sample: Sample, named: Row, titles: Row) -> bool:
    """Whether a valueless row is something other than data with gaps."""
    misfits = len(row) != len(titles) if sample.is_aligned else any(row[len(titles) :])
    if misfits or _is_aside(row) or _is_heading(row, sample, named):
        return True
    words = sample.words_in(row)
    if len(sample.forms) == 1 and _filled(row) > 1:  # Then the word is a slip, or a unit.
        return any(map(UNIT.fullmatch, words))
    return bool(words)


def _refuse_second_table(data: Rows, valueless: dict[int, Row], sample: Sample, named: Row) -> None:
    """New names amid the data, or a title by an empty row, may begin a table of something else."""
    for number, row in valueless.items():
        following = int(data.numbers.searchsorted(data.numbers.dtype.type(number)))
        if not 0 < following < len(data) or _is_aside(row):
            continue
        before, after = data.numbers[following - 1 : following + 1].tolist()
        neighbours = {number - 1, number + 1} - {before, after}
        is_by_a_blank = any(other not in valueless for other in neighbours)
        if row == named:  # as on each page of a report, if it stands alone
            begins_a_table = after - before > 2
        else:
            is_title = is_by_a_blank and _filled(row) == 1 and any(map(is_word, row))
            begins_a_table = is_title or _is_heading(row, sample, named)
        if begins_a_table:
            start = min(n for n in valueless if n > before)
            raise Refusal(
                f"A second table may begin at row {start}, {quoted_row(valueless[start])}.",
                "last_row",
                [
                    Choice(before, f"the first table alone, to row {before}"),
                    Choice(int(data.numbers[-1]), "all the rows as one table"),
                ],
            )


def _check_widths(rows: Rows, sample: Sample, titles: Row, header: int) -> list[str]:
    """A cell too many, or too few with only spaces between, moves numbers to other columns."""
    titled = max((place for place, title in enumerate(titles, 1) if title), default=len(titles))
    for number, row in rows.only(rows.widths != len(titles)).items():
        if sample.is_aligned or (len(row) > len(titles) and any(row[titled:])):
            usual = f"under {len(titles)} names" if any(titles) else f"where most have {titled}"
            problem = (
                f"Row {number} has {len(row)} cells {usual}: {quoted_row(row)}. In the file, "
                "write NA in each gap, and put quotation marks round any cell that holds "
                f"{sample.separator!r}."
            )
            if header and len(row) == sample.width:
                no_names = Choice(0, f"row {header} is only a title")
                raise Refusal(f"{problem} Or those are not the names.", "header", [no_names])
            raise ValueError(problem)
    short = rows.numbers[rows.widths < titled]
    if len(short):
        return [f"Too few cells in {some_rows(short)}: the last ones count as missing."]
    return []
