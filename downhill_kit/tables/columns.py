"""Step 3: giving each chosen column its type. Its cells become numbers, or it is refused.

A reading covers every row of the block. Which rows are kept is known only once all the chosen
columns have been read, so a cell that cannot be read is refused later, and only if it is kept.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from enum import Enum
from functools import cached_property
from itertools import filterfalse, islice, pairwise
from math import isnan, nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Array
from .block import Block
from .cells import (
    BOUND,
    COMPACT_DATE,
    CURRENCY,
    EPOCH,
    FLAG,
    MARKS,
    MONTH_AND_SHORT_YEAR,
    ORDERS,
    bare_value,
    date_parts,
    form_of,
    is_ambiguous,
    is_gap,
    is_gap_among_words,
    mark_shown,
    normalized,
    read_date,
    split_unit,
    value_of,
)
from .opening import SAMPLE_ROWS, Mask, Rows
from .report import Choice, Refusal, first_is_far, quoted, some_rows

COMPACT_SHARE = 0.9  # of cells such as 20240130, before they are dates. The rest are then slips.
DAYS_IN_FIFTY_YEARS = 18_262
DAY_AND_MONTH = re.compile(r"\d\d?\.\d\d?\.?")  # 15.01 may be a date, and 18.30 a time
SENTINEL = re.compile(r"(-9{2,7}|9{3,7})(\.9+)?")  # the usual codes for "not measured"


class Kind(Enum):
    NUMBERS = "numbers"
    MEASURES = "numbers with a unit in each cell"
    ASIDE = "a few numbers beside the table"
    DATES = "dates"
    WORDS = "text"
    NOTHING = "empty"


@dataclass(frozen=True, eq=False)
class Column:
    """`sample` is its first cells, gaps aside. `other_names` come from other rows of headings."""

    name: str
    title: str
    other_names: list[str]
    rows: Rows
    place: int  # in each row
    sample: list[str]
    kind: Kind

    @property
    def cells(self) -> NDArray[Any]:
        return self.rows.column(self.place)

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that its first cells show."""
        cells = filterfalse(DAY_AND_MONTH.fullmatch, self.sample)
        return set(filter(None, map(mark_shown, cells)))


@dataclass(frozen=True)
class Options:
    """The arguments that settle how cells are read. None leaves a matter to the file."""

    decimal: str | None = None
    dates: str | None = None
    missing: tuple[str, ...] | None = None
    spellings: str | None = None


@dataclass(eq=False)
class Reading:
    """A column's values, NaN where it has none, and which of those cells are gaps.

    `style` is the decimal mark or the order of dates, if the cells needed one. The value of a word
    is its place in `words`, and that of a date is in days from EPOCH.
    """

    column: Column
    kind: Kind
    values: Array
    gaps: Mask
    style: str | None = None
    unit: str = ""
    words: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def name_columns(block: Block) -> list[Column]:
    """The block's columns, less those with no title and nothing in them."""
    titles = {
        place: " ".join(title.split())
        for place, title in enumerate(block.titles)
        if title or any(block.rows.column(place))
    }
    # Columns that share a title are told apart by the words under it, or else by their positions.
    uses = Counter(titles.values())
    longer = {
        place: " ".join([title, *_cells_at(place, block.under)]) if uses[title] > 1 else title
        for place, title in titles.items()
    }
    longer_uses = Counter(longer.values())
    columns = []
    for position, (place, title) in enumerate(titles.items()):
        numbered = f"{title} (column {position})" if title else f"column {position}"
        name = longer[place] if title and longer_uses[longer[place]] == 1 else numbered
        other_names = [*_cells_at(place, block.over + block.under), numbered]
        sample = list(islice(filterfalse(is_gap, block.rows.column(place)), SAMPLE_ROWS))
        kind = _kind_of(sample)
        is_sparse = 2 * len(sample) < min(len(block.rows), SAMPLE_ROWS)
        if kind is Kind.NUMBERS and is_sparse and not title and any(block.titles):
            kind = Kind.ASIDE  # such as a slope that was worked out in the spreadsheet
        columns.append(Column(name, title, other_names, block.rows, place, sample, kind))
    return columns


def _cells_at(place: int, heading: list[list[str]]) -> list[str]:
    """A row of one cell is a title for the whole table, and names no column."""
    return [row[place] for row in heading if len(row) > max(place, 1) and row[place]]


def _kind_of(sample: list[str]) -> Kind:
    """A column of numbers or dates may have some stray words, which are refused if it is used."""
    if not sample:
        return Kind.NOTHING
    compact = [cell for cell in sample if COMPACT_DATE.fullmatch(cell) and read_date(cell, "ymd")]
    if len(compact) >= COMPACT_SHARE * len(sample):
        return Kind.DATES
    numbers = [cell for cell in sample if form_of(cell) == "number"]
    measures = [cell for cell in sample if form_of(cell) == "measure"]
    dates = [cell for cell in sample if form_of(cell) == "date"]
    bounds = list(filter(BOUND.match, sample))  # such as <0.1
    if len(measures) > len(numbers) and _are_most_of(measures, sample):
        units = {split_unit(cell)[1] for cell in measures}
        return Kind.MEASURES if len(units) == 1 else Kind.WORDS
    if len(numbers) > len(dates) and _are_most_of(numbers + measures + bounds, sample):
        return Kind.NUMBERS
    return Kind.DATES if _are_most_of(dates, sample) else Kind.WORDS


def _are_most_of(some: list[str], cells: list[str]) -> bool:
    return 2 * len(some) >= len(cells) or 2 * len(set(some)) >= len(set(cells))


def read_columns(
    kinds: dict[Column, Kind],
    options: Options,
    separator: str,
    all_columns: list[Column],
    usual_styles: dict[Column, str | None],
) -> list[Reading]:
    """Each column as its kind. A usual style settles what its cells and `options` do not."""
    numeric = [column for column, kind in kinds.items() if kind not in (Kind.WORDS, Kind.DATES)]
    readings = []
    for column, kind in kinds.items():
        if kind is Kind.WORDS:
            readings.append(_read_words(column, options))
        elif kind is Kind.DATES:
            readings.append(_read_dates(column, options, usual_styles.get(column)))
        else:
            mark, ambiguous = _own_mark(column, options.decimal)
            notes: list[str] = []
            mark = mark or (usual_styles.get(column) if ambiguous else None)
            if ambiguous and not mark:
                mark, notes = _mark_from_file(column, ambiguous, numeric, all_columns, separator)
            reading = _read_numbers(column, mark, options)
            reading.notes = notes or reading.notes
            readings.append(reading)
    if options.missing is None:
        _refuse_sentinels(readings)
    return readings


def _own_mark(column: Column, decimal: str | None) -> tuple[str | None, str | None]:
    """The column's decimal mark, if it shows one, and a cell that is ambiguous without it."""
    cells = column.cells
    marked = cells[~np.strings.isdecimal(cells)]
    shown = Counter(islice(filter(None, map(mark_shown, marked)), SAMPLE_ROWS))
    mark = max(MARKS, key=shown.__getitem__) if shown else None
    if mark and decimal in (None, mark):
        return mark, None
    ambiguous = next(filter(is_ambiguous, marked), None)
    return (decimal if ambiguous else mark), ambiguous


def _mark_from_file(
    column: Column, cell: str, chosen: list[Column], all_columns: list[Column], separator: str
) -> tuple[str, list[str]]:
    """The mark of the other chosen columns, or else the usual one. Any column can cast doubt."""
    meanings = {mark: f"{cell} is {value_of(cell, mark):.15g}" for mark in MARKS}
    marks = _marks_shown(chosen)
    # Where the decimal mark is a comma, programs do not separate cells with commas.
    if not marks and (separator == "," or (separator.startswith(" ") and "." in cell)):
        marks = {"."}
    if len(marks) != 1 or not separator or _marks_shown(all_columns) - marks:
        choices = [Choice(mark, meaning) for mark, meaning in meanings.items()]
        raise Refusal(f"Column {column.name!r} is ambiguous.", "decimal", choices)
    (mark,) = marks
    if mark == "." and "," not in cell:
        return mark, []
    why = f"the rest of the file points to decimal={mark!r}"
    return mark, [f"In {column.name!r}, {meanings[mark]}: {why}."]


def _marks_shown(columns: list[Column]) -> set[str]:
    return set().union(*(column.marks for column in columns))


def _read_numbers(column: Column, style: str | None, options: Options) -> Reading:
    cells = column.cells
    mark = style or "."
    values = np.fromiter((bare_value(cell, mark) for cell in cells), float, len(cells))
    units = np.zeros(len(cells), dtype=np.dtypes.StringDType())
    example = next((cell for cell in column.sample if "," in cell), "")
    for place in np.flatnonzero(np.isnan(values) & (cells != "")):
        text, unit = split_unit(cells[place])
        values[place] = bare_value(text, mark)
        if not isnan(values[place]):
            units[place] = unit
            example = max(example, cells[place], key=len)

    codes = [value_of(code.replace(",", "."), ".") for code in options.missing or ()]
    gaps = _gaps(cells, values, options) | np.isin(values, codes)
    amounts = ~gaps & np.isfinite(values) & (values != 0)  # A zero needs no unit.
    reading = Reading(column, Kind.NUMBERS, values, gaps, style)
    reading.unit = _single_unit(column, set(units[amounts]))
    if not isnan(value := value_of(example, mark)):
        reading.notes.append(f"In {column.name!r}, {quoted(example)} is read as {value:.15g}.")
    return reading


def _single_unit(column: Column, units: set[str]) -> str:
    """An amount may lack its currency sign, but a bare 0.07 among percentages could be 7%."""
    real = sorted(unit for unit in units if unit and not FLAG.fullmatch(unit))
    if not real:
        return ""
    allowed = {real[0], ""} if CURRENCY.fullmatch(real[0]) else {real[0]}
    if units - allowed:
        raise ValueError(f"Only some cells of {column.name!r} have {real[0]!r}. Use one unit.")
    return real[0]


def _gaps(cells: NDArray[Any], values: Array, options: Options) -> Mask:
    """Which of the cells that gave no value are gaps. The others are strays."""
    gaps = np.isnan(values)
    gaps[gaps] = [is_gap(cell) or cell in (options.missing or ()) for cell in cells[gaps]]
    return gaps


def _read_dates(column: Column, options: Options, usual_order: str | None) -> Reading:
    cells = column.cells
    order = options.dates or _order_of(column, usual_order)
    values = np.fromiter((_days(cell, order or "ymd") for cell in cells), float, len(cells))
    _refuse_short_years(column, values[np.isfinite(values)])
    return Reading(column, Kind.DATES, values, _gaps(cells, values, options), style=order)


def _days(cell: str, order: str) -> float:
    moment = read_date(cell, order)
    return (moment - EPOCH) / timedelta(days=1) if moment else nan


def _order_of(column: Column, usual_order: str | None) -> str | None:
    """The order that fits the most days, if they need one. The others are refused as strays."""
    dates = map(date_parts, column.cells)
    days = list(dict.fromkeys("/".join(parts) for parts, order, _ in dates if parts and not order))
    if not days:
        return None
    readings = {order: np.array([_days(day, order) for day in days]) for order in ORDERS}
    failures = {order: np.isnan(values).sum() for order, values in readings.items()}
    best = [order for order in ORDERS if failures[order] == min(failures.values())]
    if usual_order in best:
        return usual_order
    if "dmy" in best and np.array_equal(readings["dmy"], readings["mdy"], equal_nan=True):
        best.remove("mdy")
    differs = np.ptp([readings[order] for order in best], axis=0) > 0
    if not differs.any():
        return best[0]
    day = days[differs.argmax()]
    choices = [Choice(order, f"{day} is {date_in_words(_days(day, order))}") for order in best]
    raise Refusal(f"The dates in {column.name!r} are ambiguous.", "dates", choices)


def _refuse_short_years(column: Column, days: Array) -> None:
    """Two digits do not show their century, and those of Jan-21, Jan-22 may be days."""
    if not len(days) or re.search(r"\d{4}", column.sample[0]):
        return
    months = [MONTH_AND_SHORT_YEAR.fullmatch(cell) for cell in dict.fromkeys(column.sample)]
    keeps_month = [one[1] == other[1] for one, other in pairwise(filter(None, months))]
    if np.ptp(days) > DAYS_IN_FIFTY_YEARS or 2 * sum(keeps_month) > len(keeps_month):
        raise ValueError(
            f"Column {column.name!r} has dates such as {quoted(column.sample[0])}, whose year or "
            "century cannot be told. Write their years in full."
        )


def date_in_words(days: float) -> str:
    moment = EPOCH + timedelta(days=days)
    date = f"{moment.day} {moment:%B} {moment.year}"
    return date if days == int(days) else f"{date}, {moment:%H:%M}"


def _read_words(column: Column, options: Options) -> Reading:
    places: dict[str, int] = {}  # of each word, in the order in which they first come
    values = np.fromiter(
        (places.setdefault(_as_seen(cell), len(places)) for cell in column.cells), float
    )
    words = list(places)
    gaps = [places[word] for word in _gap_words(column, words, options)]
    return Reading(column, Kind.WORDS, values, np.isin(values, gaps), words=words)


def _as_seen(word: str) -> str:
    """One form for words that nobody could tell apart: ü may be stored as u and two dots."""
    return " ".join(unicodedata.normalize("NFC", word).split())


def folded(word: str) -> str:
    """What Petrol, PETROL and "petrol." have in common."""
    return normalized(word).rstrip(".")


def _gap_words(column: Column, words: list[str], options: Options) -> set[str]:
    """Those of a column's words that mean "not measured"."""
    usual = set(filter(is_gap_among_words, words))
    if options.missing is None:
        return usual
    if not options.missing:
        return usual & {""}
    if _na_may_be_a_code(words):  # Then it is a gap only if it is listed.
        usual.remove("NA")
    listed = {folded(word): word for word in map(_as_seen, options.missing) if folded(word)}
    gaps = usual | set(map(_as_seen, options.missing)).intersection(words)
    lookalikes = [word for word in words if folded(word) in listed and word not in gaps]
    if lookalikes and options.spellings is None:
        raise spellings_refusal(column, listed[folded(lookalikes[0])], lookalikes[0])
    return gaps.union(lookalikes) if options.spellings == "merge" else gaps


def _na_may_be_a_code(words: list[str]) -> bool:
    """Among EU and APAC, NA is North America. Among DE and FR, it is Namibia."""
    others = list(filterfalse(is_gap_among_words, words))
    codes = [word for word in others if re.fullmatch(r"[A-Z]{2,5}", word)]
    return "NA" in words and 2 * len(codes) > len(others)


def spellings_refusal(column: Column, one: str, other: str) -> Refusal:
    return Refusal(
        f"In column {column.name!r}, {quoted(other)} looks like {quoted(one)}.",
        "spellings",
        [Choice("merge", "such words are the same"), Choice("keep", "they are different")],
    )


def _refuse_sentinels(readings: Iterable[Reading]) -> None:
    """All the doubts are put together, since one `missing` argument settles them all."""
    doubts: dict[float | str, str] = {}
    plain_gaps: set[str] = set()
    for reading in readings:
        column = reading.column
        found: dict[float | str, float] = {}  # each code, and the value that stands for it
        if reading.kind is Kind.NUMBERS:
            found = {code: code for code in _sentinels(reading.values)}
        elif _na_may_be_a_code(reading.words):
            found = {"NA": reading.words.index("NA")}
        for code, value in found.items():
            rows = some_rows(column.rows.numbers[reading.values == value])
            doubts.setdefault(code, f"{code} (in {column.name!r}, {rows})")
        plain_gaps.update(filter(is_gap_among_words, reading.words))
    if not doubts:
        return
    sure = sorted(plain_gaps - {"", *doubts})
    listed = " and ".join(map(str, doubts))
    choices = [Choice([*doubts, *sure], f"{listed}: not measured")]
    if len(doubts) > 1:
        choices += [Choice([code, *sure], f"only {code}: not measured") for code in doubts]
    choices.append(Choice(sure, f"{listed}: real data"))
    problem = f"{' and '.join(doubts.values())} may mean 'not measured', or be real data."
    raise Refusal(problem, "missing", choices)


def _sentinels(values: Array) -> list[float]:
    """The smallest or largest value, if it is all nines and unlike the others."""
    rising = np.unique(values[np.isfinite(values)])
    if len(rising) < 2:
        return []
    ends = []
    if rising[0] < 0 and (rising[1] >= 0 or first_is_far(rising)):
        ends.append(float(rising[0]))
    if rising[-1] > 0 and first_is_far(rising[::-1]):
        ends.append(float(rising[-1]))
    codes = [end for end in ends if SENTINEL.fullmatch(f"{end:.15g}")]
    return [int(code) if code.is_integer() else code for code in codes]
