"""Which columns are the target and the features, and how their readings become y and X."""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cells import UNCALCULATED, normalized
from .columns import Column, Kind, Reading, date_in_words, folded, spellings_refusal
from .opening import Mask
from .report import Refusal, quoted, some_rows

Pick = str | int
Picks = Pick | Iterable[Pick] | None

MAX_LEVELS = 30
UNUSED_LISTED = 30
FEWEST_COUNTED = 3  # rows, before 1, 2, 3 shows that a column only counts them
WHOLE_NUMBER = re.compile(r"(\d{1,18})([.,]0{1,2})?")
ID_TITLE = re.compile(r"(?i:|#|id|no\.?|index|row|row ?names?|unnamed: 0|.*[ _]id)|.*[a-z]I[Dd]")
QUANTITY_TITLE = re.compile(r"[a-ctx-z]|[xX]\d|(?i:time|age|(year|month|week|day|hour)s?)")


def find_column(pick: Pick, columns: list[Column], file: str) -> Column:
    """By position, or by a name that fits exactly, loosely, or in another row of headings."""
    count = len(columns)
    if isinstance(pick, int | np.integer) and -count <= pick < count:
        return columns[pick]
    if not isinstance(pick, str):
        raise ValueError(f"No column {pick!r}. Give a name in quotes, or 0 to {count - 1}.")
    wanted = normalized(pick)
    found = (
        [column for column in columns if column.name == pick]
        or [column for column in columns if normalized(column.name) == wanted]
        or [column for column in columns if wanted in map(normalized, column.other_names)]
    )
    if len(found) == 1:
        return found[0]
    names = {normalized(column.name): column.name for column in columns}
    nearest = [names[key] for key in get_close_matches(wanted, names, cutoff=0)]
    raise ValueError(f"{file} has no column {pick!r}. The nearest names are {nearest}.")


def usual_columns(columns: list[Column]) -> list[Column]:
    """The columns that are used when none are named. The last is the target."""
    numbers = [column for column in columns if column.kind is Kind.NUMBERS]
    has_names = any(column.title for column in columns)
    if has_names and columns[0] in numbers and _is_row_id(columns[0], len(numbers) > 2):
        numbers.remove(columns[0])
    if len(numbers) > 1:
        return numbers
    return [column for column in columns if column.kind in (Kind.DATES, Kind.MEASURES)] + numbers


def _is_row_id(column: Column, can_be_spared: bool) -> bool:
    """Whether it has whole numbers, and is titled like `id` or merely counts the rows."""
    wholes = [int(found[1]) for cell in column.sample if (found := WHOLE_NUMBER.fullmatch(cell))]
    if len(wholes) < len(column.sample):
        return False
    if column.title.lower() == "no":  # It is also nitric oxide, whose readings do not only rise.
        return wholes == sorted(set(wholes))
    if ID_TITLE.fullmatch(column.title):
        return True
    counts = wholes[0] in (0, 1) and wholes == list(range(wholes[0], wholes[0] + len(wholes)))
    is_quantity = QUANTITY_TITLE.fullmatch(column.title)
    return can_be_spared and counts and len(wholes) >= FEWEST_COUNTED and not is_quantity


def choose(
    target: Pick | None, features: Picks, columns: list[Column], usual: list[Column], file: str
) -> tuple[list[Column], list[str]]:
    """The target's column and then those of the features, and notes on any defaults."""
    notes = []
    if isinstance(features, str) or not isinstance(features, Iterable | None):
        features = [features]
    inputs = [] if features is None else [find_column(pick, columns, file) for pick in features]
    spare = [column for column in usual if column not in inputs]
    if target is not None:
        output = find_column(target, columns, file)
    elif spare:
        output = spare[-1]
        notes.append(f"No target= was given, so it is the last column of numbers, {output.name!r}.")
    else:
        raise Refusal(f"{file} has no column of numbers left to predict.", "target")
    if features is None:
        inputs = [column for column in spare if column is not output]
        notes.append("No features= were given, so they are the other columns of numbers.")
    if not inputs:
        raise Refusal(f"There is nothing to predict {output.name!r} from.", "features")
    chosen = [output, *inputs]
    name, uses = Counter(column.name for column in chosen).most_common(1)[0]
    if uses > 1:
        raise ValueError(f"{name!r} is chosen twice. Use it once, as the target or a feature.")
    if unused := [_described(column, usual) for column in columns if column not in chosen]:
        more = f" and {len(unused) - UNUSED_LISTED} more" if len(unused) > UNUSED_LISTED else ""
        notes.append(f"Not used: {', '.join(unused[:UNUSED_LISTED])}{more}.")
    return chosen, notes


def _described(column: Column, usual: list[Column]) -> str:
    if column.kind is not Kind.NUMBERS:
        return f"{quoted(column.name)} ({column.kind.value})"
    return quoted(column.name) + ("" if column in usual else " (row numbers)")


class Encoder:
    """How a reading becomes columns of X. It is kept, so that new rows are treated the same."""

    def __init__(self, fitted: Reading, kept: Mask, spellings: str | None) -> None:
        self.fitted = fitted
        self.name = fitted.column.name
        self.kind = fitted.kind
        self.keeps_spellings = spellings == "keep"
        self.levels = _levels(fitted, kept, spellings) if self.kind is Kind.WORDS else []
        self.first_day = np.fmin.reduce(fitted.values[kept]) if self.kind is Kind.DATES else 0
        # A text column has no indicator for its first level, which the intercept stands for.
        self.features = [f"{self.name} = {level}" for level in self.levels[1:]] or [self.name]

    def levels_in(self, reading: Reading) -> NDArray[np.integer]:
        """For each cell of a column of text, the place of its level, or -1 if it has none."""
        exact = {level: place for place, level in enumerate(self.levels)}
        loose = {folded(level): place for level, place in exact.items()}
        if self.keeps_spellings:  # Excel still writes TRUE where pandas writes True.
            loose = {word: place for word, place in loose.items() if word in ("true", "false")}
        places = [exact.get(word, loose.get(folded(word), -1)) for word in reading.words]
        return np.array(places)[reading.values.astype(int)]

    def encode(self, reading: Reading, kept: Mask) -> list[NDArray[Any]]:
        """For each feature, its values in the kept rows."""
        if self.kind is Kind.WORDS:
            levels = self.levels_in(reading)[kept]
            return [levels == place for place in range(1, len(self.levels))]
        _refuse_strays(reading, kept)
        units = {self.fitted.unit, reading.unit}
        if len(units) == 2 and ("" not in units or "%" in units):
            raise ValueError(
                f"Column {self.name!r} has {reading.unit or 'no unit'} here, and had "
                f"{self.fitted.unit or 'no unit'} in the fitted rows. Use one unit in both."
            )
        return [reading.values[kept] - self.first_day]

    def notes(self) -> list[str]:
        if self.kind is Kind.DATES:
            since = date_in_words(self.first_day)
            return [f"{self.name!r} holds dates, so it is days since {since}."]
        if self.kind is Kind.WORDS:
            first, *others = self.levels
            return [
                f"{self.name!r} holds text, so it became indicator columns (1 for yes, 0 for no) "
                f"for {quoted(*others)}. Each is measured against {quoted(first)}."
            ]
        return []


def _levels(reading: Reading, kept: Mask, spellings: str | None) -> list[str]:
    """The different words in the kept rows. Of merged spellings, the commonest stands for all."""
    uses = np.bincount(reading.values[kept].astype(int))
    commonest_first = np.argsort(-uses, stable=True)[: np.count_nonzero(uses)]
    by_key: dict[str, str] = {}
    for word in (reading.words[place] for place in commonest_first):
        level = by_key.setdefault(word if spellings == "keep" else folded(word), word)
        if level != word and spellings is None:  # a slip in "Petrol", but not in the gene "Aa"
            raise spellings_refusal(reading.column, level, word)
    levels = sorted(by_key.values())
    if not 2 <= len(levels) <= MAX_LEVELS or len(levels) == kept.sum():
        raise ValueError(
            f"Column {reading.column.name!r} holds text, such as {quoted(levels[0])}, with "
            f"{len(levels):,} different values. To be a feature it needs 2 to {MAX_LEVELS}, shared "
            "between rows. Leave it out, or write it as plain numbers."
        )
    return levels


def _refuse_strays(reading: Reading, kept: Mask) -> None:
    strays = kept & ~np.isfinite(reading.values)
    if not strays.any():
        return
    column = reading.column
    rows = some_rows(column.rows.numbers[strays])
    cell = column.cells[strays.argmax()]
    if cell == UNCALCULATED:
        raise ValueError(
            f"Column {column.name!r} has formulas with no saved value in {rows}. "
            "Open the file in a spreadsheet, and save it again."
        )
    raise ValueError(
        f"Column {column.name!r} must hold {reading.kind.value}, all written one way, and does "
        f"not in {rows}: the first is {quoted(cell)}. Correct or empty such cells."
    )


def complete_rows(readings: list[Reading], wanted: Mask) -> tuple[Mask, str]:
    """Which of the wanted rows have no gap, and a note on the others, if there are any."""
    kept = wanted.copy()
    counts = []
    for reading in readings:
        kept &= ~reading.gaps
        if count := np.count_nonzero(reading.gaps & wanted):
            counts.append(f"{count:,} in {reading.column.name!r}")
    if not counts:
        return kept, ""
    out = readings[0].column.rows.numbers[wanted & ~kept]
    why = f"missing values ({', '.join(counts)})"
    return kept, f"Left out {len(out):,} of {wanted.sum():,} rows for {why}: {some_rows(out)}."
