"""The reader's door: `read_sheet` opens a table once, and `load_table` also chooses its columns."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from .block import Block, find_block
from .cells import EPOCH, MARKS, ORDERS, normalized
from .columns import Column, Kind, Options, Reading, name_columns, read_columns
from .features import (
    Encoder,
    Pick,
    Picks,
    choose,
    complete_rows,
    find_column,
    usual_columns,
)
from .opening import (
    SAMPLE_ROWS,
    SEPARATORS,
    Expected,
    Integers,
    Mask,
    Source,
    is_workbook,
    open_in_memory,
    open_text,
    open_workbook,
)
from .report import Refusal, Reported, counted_rows, html_table, outlier_notes, quoted, some_rows
from .table import Table, from_pair, is_frame, is_pair
from .totals import remove_totals

Missing = str | float | Iterable[str | float] | None

PREVIEW_ROWS = 5
UNKNOWN_LISTED = 5
SECONDS_A_DAY = 86_400


@dataclass(frozen=True)
class Layout:
    """The arguments that settle where a file's data is. None leaves a matter to the file."""

    header: int | None = None
    last_row: int | None = None
    totals: str | None = None
    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        for name, number, least in (("header", self.header, 0), ("last_row", self.last_row, 1)):
            if number is not None and not (isinstance(number, Integral) and int(number) >= least):
                raise ValueError(f"{name}={number!r} is not a row's number. Rows count from 1.")
        _check_choice("totals", self.totals, ["drop", "keep"])
        _check_choice("separator", self.separator, list(SEPARATORS))


def _check_choice(argument: str, value: object, choices: Sequence[str]) -> None:
    if value is not None and value not in choices:
        raise ValueError(f"{argument}={value!r} is not one of {list(choices)}.")


def _options(
    decimal: str | None, dates: str | None, missing: Any, spellings: str | None = None
) -> Options:
    _check_choice("decimal", decimal, MARKS)
    _check_choice("dates", dates, ORDERS)
    _check_choice("spellings", spellings, ["merge", "keep"])
    if missing is None:
        return Options(decimal, dates, None, spellings)
    is_several = isinstance(missing, Iterable) and not isinstance(missing, str)
    codes = list(missing) if is_several else [missing]
    if not all(isinstance(code, str | Real) and not isinstance(code, bool) for code in codes):
        raise ValueError(f'missing={missing!r} must list numbers or words, such as [-999, "NA"].')
    return Options(decimal, dates, tuple(str(code).strip() for code in codes), spellings)


def _open_file(path: Path, layout: Layout, expected: Expected | None) -> tuple[Source, Block]:
    try:
        if is_workbook(path):
            source = open_workbook(path, layout.sheet)
        else:
            source = open_text(path, layout.encoding, layout.separator, expected)
        header = layout.header
        if header is None and expected:
            first_rows = islice(source.rows.items(), SAMPLE_ROWS)
            named = (number for number, row in first_rows if expected.are_named_in(row))
            header = next(named, None) if expected.names else 0
        return source, find_block(source, header, layout.last_row)
    except Refusal:
        raise
    except OSError as error:
        raise ValueError(f"Cannot open {str(path)!r}: {error.strerror}. Check the path.") from None
    except ValueError as error:
        what = f"sheet {layout.sheet!r} of {path.name}" if layout.sheet else path.name
        raise ValueError(f"Cannot read {what}. {error}") from None


def _encode(
    encoders: list[Encoder], readings: list[Reading], kept: Mask
) -> tuple[Array, tuple[str, ...]]:
    """The kept rows as an array, and the names of its columns."""
    pairs = zip(encoders, readings, strict=True)
    columns = [column for encoder, reading in pairs for column in encoder.encode(reading, kept)]
    names = tuple(name for encoder in encoders for name in encoder.features)
    return np.array(columns, dtype=float).T, names


class Sheet:
    """The columns of a table. `numeric` names those that are used when none are chosen."""

    def __init__(self, data: Any, layout: Layout, expected: Expected | None = None) -> None:
        if isinstance(data, str | os.PathLike):
            self.file = Path(data).name
            self.source, block = _open_file(Path(data).expanduser(), layout, expected)
        elif layout == Layout(totals=layout.totals):
            self.file, titles, self.source = open_in_memory(data)
            block = Block(self.source.rows, titles)
        else:
            raise ValueError("header, last_row, sheet, separator and encoding are only for a file.")
        remove_totals(block, layout.totals, expected.categories if expected else ())
        self.columns = name_columns(block)
        if not self.columns:
            raise ValueError(f"{self.file} needs rows of numbers. None was found.")
        self.rows = block.rows.numbers
        self.notes = [*self.source.notes, *block.notes]
        has_fixed_roles = isinstance(data, Table) or is_pair(data)
        self._usual = self.columns if has_fixed_roles else usual_columns(self.columns)
        self.sheets = list(self.source.sheets)
        self.names = tuple(column.name for column in self.columns)
        self.numeric = tuple(column.name for column in self._usual)
        self.textual = tuple(column.name for column in self.columns if column.kind is Kind.WORDS)

    def __repr__(self) -> str:
        return f"{self.file}, {counted_rows(len(self.rows))}: {'; '.join(self.names)}"

    def preview(self) -> str:
        """The first few rows, as HTML."""
        top = self.columns[0].rows.only(slice(PREVIEW_ROWS))
        cells = [top.column(column.place) for column in self.columns]
        return html_table(self.names, zip(*cells, strict=True))

    def column(self, pick: Pick) -> Column:
        return find_column(pick, self.columns, self.file)

    def table(
        self,
        target: Pick | None = None,
        features: Picks = None,
        decimal: str | None = None,
        *,
        dates: str | None = None,
        missing: Missing = None,
        spellings: str | None = None,
    ) -> "LoadedTable":
        """The chosen columns as numbers, as `load_table` gives them."""
        options = _options(decimal, dates, missing, spellings)
        chosen, choice_notes = choose(target, features, self.columns, self._usual, self.file)
        kinds = {column: column.kind for column in chosen}
        if chosen[0].kind is Kind.WORDS:  # A target is never made into indicators.
            kinds[chosen[0]] = Kind.NUMBERS
        readings = read_columns(kinds, options, self.source.separator, self.columns, {})
        kept, gaps_note = complete_rows(readings, np.ones(len(self.rows), dtype=bool))
        if not kept.any():
            raise ValueError(f"No row of {self.file} is left. {gaps_note} Choose fuller columns.")
        encoders = [Encoder(reading, kept, spellings) for reading in readings]
        values, names = _encode(encoders, readings, kept)

        notes = [*self.notes, *choice_notes, gaps_note or "No rows have missing values."]
        notes += [note for reading in readings for note in reading.notes]
        notes += [note for encoder in encoders for note in encoder.notes()]
        if options.missing:
            notes.append(f"Taken as missing: {', '.join(options.missing)}.")
        if spellings == "merge":
            notes.append("Words that differ only in case or by a full stop count as the same.")
        rows = self.rows[kept]
        for name, column_values in zip(names, values.T, strict=True):
            notes += outlier_notes(name, column_values, rows)
        return LoadedTable(
            X=values[:, 1:],
            y=values[:, 0],
            features=names[1:],
            target=names[0],
            file=self.file,
            rows=rows,
            notes=tuple(notes),
            _sheet=self,
            _encoders=encoders,
            _options=options,
        )


@dataclass(frozen=True, eq=False, repr=False)
class NewRows(Reported):
    """Features X with no targets, each row's number in its file, and notes on the reading."""

    X: Array
    features: tuple[str, ...]
    file: str
    rows: Integers
    notes: tuple[str, ...]
    names: tuple[str, ...]  # all the columns of the file, used or not
    date_columns: dict[str, int]  # the position there of each feature that is a date
    _sheet: Sheet

    def cells(self, column: Pick) -> list[str]:
        """The text in any column of these rows, such as an id to save beside each prediction."""
        return self._sheet.column(column).cells[np.isin(self._sheet.rows, self.rows)].tolist()

    def beside(self, predictions: Iterable[object]) -> list[list[Any]]:
        """The file's own columns, and then the predictions, with a blank where there is none.

        Every row from the table's first to its last has a line, so that they can be pasted back.
        """
        sheet = self._sheet
        numbers = range(sheet.rows[0], sheet.rows[-1] + 1)
        rows = sheet.source.rows
        written = rows.numbers.tolist()
        columns: list[dict[int, Any]] = [
            dict(zip(written, rows.column(column.place), strict=True)) for column in sheet.columns
        ]
        columns.append(dict(zip(self.rows.tolist(), predictions, strict=True)))
        return [[column.get(number, "") for number in numbers] for column in columns]

    @property
    def title(self) -> str:
        return f"{self.file}, {counted_rows(len(self.rows))} to predict"


@dataclass(frozen=True, eq=False, repr=False)
class LoadedTable(Reported, Table):
    """A Table, with its file's name, each row's number in that file, and notes on the reading."""

    file: str
    rows: Integers
    notes: tuple[str, ...]
    _sheet: Sheet
    _encoders: list[Encoder]  # the target's, and then those of the features
    _options: Options

    def as_target(self, values: ArrayLike) -> list[Any]:
        """Values of y, such as predictions, in the target's own form: numbers, or else dates."""
        encoder = self._encoders[0]
        if encoder.kind is not Kind.DATES:
            return np.ravel(values).tolist()
        has_times = np.any((encoder.first_day + self.y) % 1)
        days = encoder.first_day + np.ravel(values)
        steps = np.round(days * SECONDS_A_DAY if has_times else days)
        unit: Any = "s" if has_times else "D"
        moments = np.datetime64(EPOCH, unit) + steps.astype(f"timedelta64[{unit}]")
        return [str(moment).replace("T", " ") for moment in moments]

    def to_predict(
        self,
        data: Any = None,
        *,
        decimal: str | None = None,
        dates: str | None = None,
        missing: Missing = None,
        **layout: Any,
    ) -> NewRows:
        """Rows to predict for, with the same columns and categories as this table.

        `data` is a second file's path, a DataFrame or a dict of columns, and the other arguments
        are those of `load_table`, less `spellings`, which stays as it was for this table.
        With no `data`, it gives this file's rows whose target is empty.
        """
        target, *features = (encoder.fitted for encoder in self._encoders)
        if data is None:
            return self._new_rows(self._sheet, features, target.gaps)
        options = _options(decimal, dates, missing, self._options.spellings or "keep")
        if missing is None:
            options = replace(options, missing=self._options.missing)
        titles = [fitted.column.title for fitted in features if fitted.column.title]
        levels = (normalized(level) for encoder in self._encoders for level in encoder.levels)
        expected = Expected(titles, self._sheet.source.separator, frozenset(levels))
        sheet = Sheet(data, Layout(**layout), expected)
        is_same_form = sheet.source.separator == expected.separator
        kinds, styles = {}, {}
        for column, fitted in zip(self._features_in(sheet), features, strict=True):
            kinds[column] = fitted.kind
            styles[column] = fitted.style if is_same_form or fitted.kind is Kind.DATES else None
        readings = read_columns(kinds, options, sheet.source.separator, sheet.columns, styles)
        new = self._new_rows(sheet, readings, np.ones(len(sheet.rows), dtype=bool), sheet.notes)
        if not len(new.rows):
            raise ValueError(f"No row of {sheet.file} can be predicted. {' '.join(new.notes)}")
        return new

    def _features_in(self, sheet: Sheet) -> list[Column]:
        """Another sheet's columns for the features: by name, or by position if they had none."""
        target, *features = (encoder.fitted.column for encoder in self._encoders)
        if all(column.title for column in features):
            return [sheet.column(column.name) for column in features]
        own = list(self._sheet.columns)
        if len(sheet.columns) == len(own) - 1:
            own.remove(target)
        if len(sheet.columns) != len(own):
            raise ValueError(
                f"{sheet.file} has {len(sheet.columns)} columns. As they are known by their "
                f"places, it needs the same {len(own)}, or all of them but the target."
            )
        return [sheet.columns[own.index(column)] for column in features]

    def _new_rows(
        self, sheet: Sheet, readings: list[Reading], wanted: Mask, notes: Sequence[str] = ()
    ) -> NewRows:
        encoders = self._encoders[1:]
        kept, gaps_note = complete_rows(readings, wanted)
        notes = [*notes, gaps_note, *(note for reading in readings for note in reading.notes)]
        for encoder, reading in zip(encoders, readings, strict=True):
            if encoder.kind is not Kind.WORDS:
                continue
            unknown = kept & (encoder.levels_in(reading) < 0)
            if unknown.any():
                kept &= ~unknown
                words = sorted(set(reading.column.cells[unknown]))[:UNKNOWN_LISTED]
                notes.append(
                    f"Left out {some_rows(sheet.rows[unknown])}, where {encoder.name!r} is "
                    f"{quoted(*words)}. The fit knows only {quoted(*encoder.levels)}."
                )
        X, features = _encode(encoders, readings, kept)
        dates = {
            encoder.name: sheet.columns.index(reading.column)
            for encoder, reading in zip(encoders, readings, strict=True)
            if encoder.kind is Kind.DATES
        }
        said = tuple(filter(None, notes)) if wanted.any() else ()
        return NewRows(X, features, sheet.file, sheet.rows[kept], said, sheet.names, dates, sheet)

    @property
    def title(self) -> str:
        return f"{self.file}, {Table.__repr__(self)}"


def read_sheet(
    path: Any,
    *,
    header: int | None = None,
    last_row: int | None = None,
    totals: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Sheet:
    """Open a table once, so that columns can be chosen from it. See `load_table`."""
    return Sheet(path, Layout(header, last_row, totals, sheet, separator, encoding))


def load_table(
    path: Any,
    target: Pick | None = None,
    features: Picks = None,
    *,
    decimal: str | None = None,
    dates: str | None = None,
    missing: Missing = None,
    spellings: str | None = None,
    header: int | None = None,
    last_row: int | None = None,
    totals: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> LoadedTable:
    """Read a target and features, each by name or by position from 0.

    `path` is a text file or a workbook, or else a DataFrame, a dict of columns or a pair (X, y).
    A table that could be read in two ways is refused, with the argument that settles it:

    decimal    "." or ",", for a column in which 1,234 could mean two things
    dates      "dmy", "mdy" or "ymd", for one in which 01/02/2024 could
    missing    the codes that mean "not measured", such as [-999], or [] for none
    spellings  "merge" or "keep", for words such as Petrol and petrol in one column
    header     the number of the row of names, or 0 if there is none
    last_row   the number of the table's last row, if something else follows it
    totals     "drop" or "keep", for rows that look like totals
    sheet      the name of a workbook's sheet
    separator  what stands between the cells of a text file, such as ";"
    encoding   such as "cp1251", for text that is neither Unicode nor Western European
    """
    layout = Layout(header, last_row, totals, sheet, separator, encoding)
    whole = Sheet(path, layout)
    return whole.table(target, features, decimal, dates=dates, missing=missing, spellings=spellings)


def as_table(data: Any) -> Table:
    """A Table from a Table, a DataFrame or a pair (X, y).

    A DataFrame is read as a file would be: its last column of numbers is the target.
    """
    if isinstance(data, Table):
        return data
    if is_pair(data):
        return from_pair(*data)
    if not is_frame(data):
        raise ValueError(
            "The data must be a table, a DataFrame or a pair (X, y), and this is of type "
            f"{type(data).__name__}. To read a file, use lessons.load_table(path)."
        )
    try:
        return load_table(data)
    except Refusal as refusal:
        raise ValueError(f"First read the data with lessons.load_table. {refusal}") from None
