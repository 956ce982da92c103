"""Step 1: from a text file, a workbook or data in Python, to rows of text cells."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice, tee
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cells import UNCALCULATED, is_value, normalized, stored_text
from .report import Choice, Refusal
from .table import Table, is_frame, is_pair, named_columns

Row = list[str]
Mask = NDArray[np.bool_]
Integers = NDArray[np.integer]

MAX_BYTES = 200_000_000
MAX_COLUMNS = 1000
SAMPLE_ROWS = 200  # A table's layout and the types of its columns are judged from these.
TRIAL_LINES = 50  # The separator is judged from the last of them, which are past any preamble.
BATCH_ROWS = 1000
NOT_A_TABLE = "It is not a table that can be read here. Save the data as CSV (UTF-8) or xlsx."
TOO_LARGE = f"It holds more than {MAX_BYTES // 10**6} MB of data. Save fewer rows or columns."

SEPARATORS = {  # Of two that do equally well, the earlier wins.
    "\t": "tabs",
    ";": "semicolons",
    "|": "bars",
    ",": "commas",
    " ": "spaces",
    "  ": "runs of spaces",  # between aligned columns whose cells hold single spaces
}
CODE_PAGES = {
    "utf-8": "Unicode",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
OTHER_FORMAT = re.compile(r"%PDF|\{\\rtf|PK\x03|\s*<(!doctype|html|\?xml|table)", re.IGNORECASE)
DECLARED_SEPARATOR = re.compile(r'"?sep=([\t;|, ])', re.IGNORECASE)
COMMENT = re.compile(r"#(\s|#|$)")
SEPARATOR_BY_DIGIT = re.compile(r"\d[,;|]|[,;|]\d")
LONGEST_LINE = 1_000_000  # characters
SPACE_HANDICAP = 0.6  # Spaces also stand within cells, so they need a clear lead.
HEADING_BONUS = 2


class Unreadable(ValueError):
    """A file that holds no table, or one that is too large."""


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows of text, which may differ in length. Their `numbers` are those in the file, from 1.

    The cells lie end to end in a numpy array, in a quarter of the memory that lists would take.
    """

    numbers: Integers
    widths: Integers
    starts: Integers  # where each row begins in `cells`
    cells: NDArray[Any]  # The first is empty, and stands for any cell that a short row lacks.

    @classmethod
    def of(cls, numbered_rows: Iterator[tuple[int, Row]]) -> "Rows":
        text = np.dtypes.StringDType()
        cells = [np.array([""], dtype=text)]
        sizes = [np.empty((0, 2), dtype=np.int32)]
        characters = 0
        while batch := list(islice(numbered_rows, BATCH_ROWS)):
            if any(any(row[MAX_COLUMNS:]) for _, row in batch):
                raise Unreadable(f"It has more than {MAX_COLUMNS:,} columns. Save fewer of them.")
            flat = [cell for _, row in batch for cell in row]
            characters += len(flat) + sum(map(len, flat))
            if characters > MAX_BYTES:  # A small workbook can use one long text in every cell.
                raise Unreadable(TOO_LARGE)
            cells.append(np.array(flat, dtype=text))
            sizes.append(np.array([(number, len(row)) for number, row in batch], dtype=np.int32))
        numbers, widths = np.concatenate(sizes).T
        return cls(numbers, widths, 1 + np.cumsum(widths) - widths, np.concatenate(cells))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, place: int) -> Row:
        start = self.starts[place]
        return self.cells[start : start + self.widths[place]].tolist()

    def items(self) -> Iterator[tuple[int, Row]]:
        return ((int(number), self[place]) for place, number in enumerate(self.numbers))

    def only(self, which: Mask | slice | list[int]) -> "Rows":
        numbers, widths, starts = self.numbers[which], self.widths[which], self.starts[which]
        return replace(self, numbers=numbers, widths=widths, starts=starts)

    def without(self, numbers: Sequence[int]) -> "Rows":
        return self.only(~np.isin(self.numbers, numbers))

    def column(self, position: int) -> NDArray[Any]:
        return self.cells[np.where(position < self.widths, self.starts + position, 0)]


@dataclass(frozen=True, eq=False)
class Source:
    """What a file holds. Only a text file has a separator, and only a workbook has sheets."""

    rows: Rows
    notes: Sequence[str] = ()
    separator: str = ""
    sheets: Sequence[str] = ()


@dataclass(frozen=True)
class Expected:
    """What a file of new rows should hold. It may be too small to show its layout by itself."""

    names: Sequence[str]
    separator: str
    categories: frozenset[str]

    def are_named_in(self, row: Row) -> bool:
        return set(map(normalized, self.names)) <= set(map(normalized, row))


def _written(rows: Iterable[Row]) -> Iterator[tuple[int, Row]]:
    return ((number, row) for number, row in enumerate(rows, 1) if any(row))


def open_in_memory(data: Any) -> tuple[str, Row, Source]:
    """What to call the data, the names of its columns, and its rows."""
    if is_pair(data):
        X, y = (part.reset_index(drop=True) if hasattr(part, "iloc") else part for part in data)
        what = "the pair (X, y)"
        columns = named_columns(X) + named_columns(y, name="y")
    elif isinstance(data, Table) or is_frame(data):
        what = "the DataFrame" if hasattr(data, "itertuples") else "the data"
        columns = named_columns(data)
    else:
        raise ValueError(
            "A table must be a file's path, a DataFrame, a dict of columns or a pair (X, y), and "
            f"this is of type {type(data).__name__}."
        )
    lengths = [len(values) for _, values in columns]
    if len(set(lengths)) > 1:
        raise ValueError(f"The columns of {what} have lengths {lengths}. Give them one length.")
    if not any(lengths):
        raise ValueError(f"There is nothing in {what}. Give it rows of numbers.")
    names, values = zip(*columns, strict=True)
    rows = (list(map(stored_text, row)) for row in zip(*values, strict=True))
    return what, list(names), Source(Rows.of(enumerate(rows, 1)))


def open_text(
    path: Path, encoding: str | None, separator: str | None, expected: Expected | None
) -> Source:
    notes = []
    if not encoding:
        encoding = _encoding_of(path)
        if encoding == "cp1252":
            notes.append("The text is not Unicode, so its letters are read as Western European.")
    usual_limit = csv.field_size_limit(MAX_BYTES)
    try:
        with path.open(encoding=encoding) as file:
            lines = map(_checked_line, file)
            first = next(lines, "")
            if OTHER_FORMAT.match(first):
                raise Unreadable(NOT_A_TABLE)
            if declared := DECLARED_SEPARATOR.match(first):
                separator, first = declared[1], ""
            ahead, all_lines = tee(chain([first], lines))
            separator = separator or _find_separator(ahead, expected)
            del ahead  # or else it would hold every line in memory
            rows = Rows.of(_written(_split(all_lines, separator, strict=True)))
    except (UnicodeError, LookupError):
        raise _encoding_refusal(f"{path.name} is not in the encoding {encoding!r}.") from None
    finally:
        csv.field_size_limit(usual_limit)
    return Source(rows, [*notes, f"Columns are separated by {SEPARATORS[separator]}."], separator)


def _encoding_of(path: Path) -> str:
    from charset_normalizer import from_path

    # A table has too few words for their spelling to tell one code page from another. These
    # arguments turn that judgement off, and leave the first encoding that can decode every byte.
    found = from_path(
        path,
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        preemptive_behaviour=False,
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
    ).best()
    if found is None:
        raise _encoding_refusal(f"{path.name} is not a table, or its text is in another encoding.")
    return found.encoding


def _encoding_refusal(problem: str) -> Refusal:
    return Refusal(problem, "encoding", [Choice(*page) for page in CODE_PAGES.items()])


def _checked_line(line: str) -> str:
    if "\0" in line:
        raise Unreadable(NOT_A_TABLE)
    if len(line) > LONGEST_LINE:
        raise Unreadable("Its lines are too long to be rows. Save fewer columns, as CSV.")
    return line.lstrip("\ufeff")


def _split(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[Row]:
    if separator.startswith(" "):
        gap = re.compile(rf"[ \t]{{{len(separator)},}}|\t")
        separator = " " if separator == " " else "\t"
        lines = (gap.sub(separator, line.strip()) for line in lines)
    done = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            yield [cell.strip() for cell in row]
            done += 1
    except csv.Error:
        raise ValueError(
            f'Row {done + 1:,} has a quotation mark (") with no partner, or in mid-cell. '
            "Correct it in the file."
        ) from None


def _find_separator(lines: Iterable[str], expected: Expected | None) -> str:
    uncommented = (line for line in lines if line.strip() and not COMMENT.match(line))
    head = list(islice(uncommented, SAMPLE_ROWS))
    likeliest = max(SEPARATORS, key=lambda separator: _score(head[-TRIAL_LINES:], separator))
    if expected is None:
        return likeliest
    if not expected.names:
        return expected.separator or likeliest
    for separator in [likeliest, *SEPARATORS]:
        names = next(filter(expected.are_named_in, _split(head, separator)), [])
        if names:  # A lone column must not be split at its commas or spaces.
            return separator if len(names) > 1 else "\t"
    return likeliest


def _score(lines: list[str], separator: str) -> float:
    """How many digits a separator sets free as values, in rows of one length.

    In 1,5;20;300 semicolons free all 7 digits. Commas free only the 1, since 5;20;300 is no value.
    """
    rows = [row[:MAX_COLUMNS] for row in _split(lines, separator)]
    is_space = separator.startswith(" ")
    digits_by_width = Counter[int]()
    for row in rows:
        values = "".join(cell for cell in row if is_value(cell))
        others = "".join(cell for cell in row if not is_value(cell))
        missed_a_separator = is_space and SEPARATOR_BY_DIGIT.search(others)
        if len(row) > 1 and not missed_a_separator:
            digits_by_width[len(row)] += sum(map(str.isdigit, values))
    if not digits_by_width:
        return 0
    width, digits = digits_by_width.most_common(1)[0]
    score = digits * SPACE_HANDICAP if is_space else digits
    first_row = next(row for row in rows if len(row) == width)
    return score if any(map(is_value, first_row)) else score * HEADING_BONUS


class Xlsx:
    def __init__(self, content: bytes) -> None:
        from openpyxl import load_workbook

        with zipfile.ZipFile(io.BytesIO(content)) as parts:
            if sum(part.file_size for part in parts.infolist()) > MAX_BYTES:
                raise Unreadable(TOO_LARGE)
            if "[Content_Types].xml" not in parts.namelist():
                raise Unreadable(NOT_A_TABLE)
        # openpyxl gives either the formulas or their saved values, and never both.
        self._formulas = load_workbook(io.BytesIO(content), read_only=True)
        self._values = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        pages = self._formulas.worksheets
        self.titles = [page.title for page in pages]
        self.visible = [page.title for page in pages if page.sheet_state == "visible"]

    def rows(self, title: str) -> Iterator[Row]:
        saved_rows = self._numbered_rows(self._values[title])  # read only as far as is needed
        for number, cells in self._numbered_rows(self._formulas[title]):
            row = [stored_text(cell.value) for cell in cells]
            formulas = [place for place, cell in enumerate(cells) if cell.data_type == "f"]
            if formulas:
                saved = next(cells for other, cells in saved_rows if other == number)
            for place in formulas:
                is_unsaved = saved[place].value is None and saved[place].data_type == "n"
                row[place] = UNCALCULATED if is_unsaved else stored_text(saved[place].value)
            while row and not row[-1]:  # Empty cells may be formatted far to the right.
                row.pop()
            yield row

    @staticmethod
    def _numbered_rows(page: Any) -> Iterator[tuple[int, Any]]:
        page.reset_dimensions()  # Some programs record a size that is too small.
        return enumerate(page.iter_rows())


class Xls:
    def __init__(self, content: bytes) -> None:
        import xlrd

        self._book = xlrd.open_workbook(file_contents=content, logfile=io.StringIO())
        self.titles = self._book.sheet_names()
        self.visible = [page.name for page in self._book.sheets() if not page.visibility]

    def rows(self, title: str) -> Iterator[Row]:
        for cells in self._book.sheet_by_name(title).get_rows():
            yield [stored_text(self._value(cell)) for cell in cells]

    def _value(self, cell: Any) -> object:
        import xlrd

        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, self._book.datemode)
            return moment.time() if cell.value < 1 else moment
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value


def is_workbook(path: Path) -> bool:
    """This goes by what the file holds, whatever its name ends in."""
    if path.stat().st_size > MAX_BYTES:
        raise Unreadable(TOO_LARGE)
    with path.open("rb") as file:
        return file.read(len(XLS_SIGNATURE)) == XLS_SIGNATURE or zipfile.is_zipfile(file)


@contextmanager
def _workbook(path: Path) -> Iterator[Xlsx | Xls]:
    content = path.read_bytes()
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            yield Xls(content) if content.startswith(XLS_SIGNATURE) else Xlsx(content)
    except (Unreadable, Refusal):
        raise
    except Exception as error:  # On a faulty workbook, both libraries raise errors of any type.
        raise ValueError(
            "The workbook is damaged, locked by a password, or saved in a way that cannot be read "
            "here. Open it in a spreadsheet, and save it again as xlsx or CSV (UTF-8)."
        ) from error


def sheet_titles(path: Path) -> list[str]:
    """The names of a workbook's sheets. Any other file has none."""
    if not is_workbook(path):
        return []
    with _workbook(path) as book:
        return book.titles


def open_workbook(path: Path, title: str | None) -> Source:
    with _workbook(path) as book:
        with_tables = (title for title in book.visible if _holds_table(book.rows(title)))
        title = title or next(with_tables, book.titles[0])
        if title not in book.titles:
            choices = [Choice(name, f"sheet {place}") for place, name in enumerate(book.titles, 1)]
            raise Refusal(f"{path.name} has no sheet {title!r}.", "sheet", choices)
        rows = Rows.of(_written(book.rows(title)))
    notes = [f"Read the sheet {title!r}, one of {book.titles}."] if len(book.titles) > 1 else []
    return Source(rows, notes, sheets=book.titles)


def _holds_table(rows: Iterator[Row]) -> bool:
    filled = (row for row in islice(rows, SAMPLE_ROWS) if sum(map(bool, row)) > 1)
    return sum(any(map(is_value, row)) for row in filled) > 1
