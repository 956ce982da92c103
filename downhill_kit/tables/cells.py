"""What one cell says: a gap, a number as people write numbers, a date or a word."""

import re
import unicodedata
from datetime import MAXYEAR, MINYEAR, UTC, datetime
from functools import lru_cache
from math import isnan, nan

import dateutil.parser

# In a column of words, "none" is an answer like any other, so it is a gap only among numbers.
GAPS_AMONG_WORDS = {
    *("", "na", "n/a", "n.a.", "nan", "null", "<na>", "\\n", "missing"),
    *("#n/a", "#na", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
}
GAPS_AMONG_NUMBERS = {"none", "nil", "unknown", "nd", "n.d.", "n/d"}
ONLY_PUNCTUATION = re.compile(r"[-–—.…:*?]+|: [a-z]{1,3}")  # The last is Eurostat's ": c".
UNCALCULATED = "(formula with no saved value)"  # stands for such a cell of a workbook

NUMBER = {  # by decimal mark
    ".": re.compile(
        r"""[-+]?\ ?(?=\.?\d) (?:
            \d* (\.\d*)? ([eE][-+]?\d+)?                                 # 1234.5 or 1.2345e3
          | [1-9]\d{0,2} (?P<gap>[,'’ ])\d{3} ((?P=gap)\d{3})* (\.\d*)?  # 1,234.5 or 1 234.5
          | [1-9]\d? (,\d\d)+ ,\d{3} (\.\d*)?                            # India's 1,23,456.7
        )""",
        re.VERBOSE,
    ),
    ",": re.compile(
        r"""[-+]?\ ?(?=,?\d) (?:
            \d* (,\d+)? ([eE][-+]?\d+)?                                  # 1234,5 or 1,2345e3
          | [1-9]\d{0,2} (?P<gap>[.'’ ])\d{3} ((?P=gap)\d{3})* (,\d+)?   # 1.234,5 or 1 234,5
        )""",
        re.VERBOSE,
    ),
}
MARKS = tuple(NUMBER)
FOR_FLOAT = {".": str.maketrans("", "", ",'’ "), ",": str.maketrans(",", ".", ".'’ ")}
TYPESET = str.maketrans("−–－．，\u00a0\u202f\u2009", "---.,   ")
LONGEST_VALUE = 400  # characters
BOUND = re.compile(r"[<>≤≥~]=? ?[-.\d]")

CURRENCY = re.compile(r"(?:US|[ACR])?\$|[£¥€₹₩₽₺₪]|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|zł|kr")
MEASURE = re.compile(
    r"[kcmµμn]?[mg][²³23]?|[mk]?[lL]|ft[²2]?|sq ?ft|sq ?m|mi|lbs?|oz|ha|°[CF]?|[kM]?W|kWh|[mk]?V"
    r"|ms|min|(?<!\d)[sh]|hrs?|yrs?|km/h|m/s|mph|mpg|hp|cc|kcal|[kh]?Pa|[kMG]?Hz|[kMGT]B|pp[mb]"
    r"|(?:inch|inches|feet|(?:pound|mile|year|month|week|day|hour|minute|second)s?)"
)
FLAG = re.compile(r"(?<!\S)[bdefpru]{1,3}")  # as in "31 p", for a provisional figure
UNIT_AFTER = re.compile(
    rf"(.*?[\d.])\s?(%|{CURRENCY.pattern}|{MEASURE.pattern}|{FLAG.pattern})(\)?)"
)
UNIT_BEFORE = re.compile(rf"([-+(]?)\s?(%|{CURRENCY.pattern})\s?(.*)")

EPOCH = datetime(2000, 1, 1)
ORDERS = ("dmy", "mdy", "ymd")
FIRST_SHORT_YEAR = 1969  # as in C and Python: 69 is 1969, and 68 is 2068
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
MONTH_AND_SHORT_YEAR = re.compile(rf"({MONTH})[-/](\d\d)", re.IGNORECASE)
COMPACT_DATE = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
# dateutil finds a date in "May" or "3-4", so it is given only what has the shape of one.
DATE = re.compile(
    rf"""(?: (?:mon|tue|wed|thu|fri|sat|sun)[a-z]* \.?,?\ )?
    (?P<day> (?:\d{{1,4}}|{MONTH}) (?:st|nd|rd|th)? [-/. ]+
             (?:\d\d?|{MONTH}) (?:st|nd|rd|th)? [-/., ]+ \d{{1,4}} \.?
           | \d{{4}} [-/] (?:\d\d|{MONTH}) | \d\d/\d{{4}} | {MONTH} [-/ ] \d{{4}}
           | {MONTH_AND_SHORT_YEAR.pattern} | {COMPACT_DATE.pattern} )
    (?: (?:t|,?\ +|\ at\ ) (?P<time>\d\d?:\d\d.* | \d\d?\ ?[ap]m | (?<=t)\d\d) )?""",
    re.VERBOSE | re.IGNORECASE,
)
DATE_PART = re.compile(rf"\d+|{MONTH}", re.IGNORECASE)
ZONE_BEFORE_OFFSET = re.compile(r"(GMT|UTC)(?=[-+])")  # dateutil takes GMT+1 to be behind GMT.


def is_gap_among_words(cell: str) -> bool:
    return cell.lower() in GAPS_AMONG_WORDS or bool(ONLY_PUNCTUATION.fullmatch(cell))


def is_gap(cell: str) -> bool:
    return is_gap_among_words(cell) or cell.lower() in GAPS_AMONG_NUMBERS


def bare_value(text: str, mark: str) -> float:
    """The value of a number that has no unit, or NaN if it is no number with this decimal mark."""
    return float(text.translate(FOR_FLOAT[mark])) if NUMBER[mark].fullmatch(text) else nan


def split_unit(cell: str) -> tuple[str, str]:
    """Such as ("-5", "$") for "($5)", which is an accountant's negative amount."""
    if len(cell) > LONGEST_VALUE:
        return "", ""
    text = cell.translate(TYPESET)
    unit = ""
    if parts := UNIT_BEFORE.fullmatch(text) or UNIT_AFTER.fullmatch(text):
        before, unit, after = parts.groups()
        text = before + after
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    return text, unit


def value_of(cell: str, mark: str) -> float:
    value = bare_value(cell, mark)
    return bare_value(split_unit(cell)[0], mark) if isnan(value) else value


def mark_shown(cell: str) -> str | None:
    """The decimal mark, if the cell is a number with only one of the two, as 2,5 is."""
    fitting = [mark for mark in MARKS if not isnan(value_of(cell, mark))]
    return fitting[0] if len(fitting) == 1 else None


def is_ambiguous(cell: str) -> bool:
    """Whether it is a different number with each decimal mark, as 1,234 is."""
    return abs(value_of(cell, ".") - value_of(cell, ",")) > 0


def date_parts(cell: str) -> tuple[list[str], str | None, str]:
    """The parts of a date, their order if the cell shows it, and the time of day."""
    found = DATE.fullmatch(cell) if len(cell) <= LONGEST_VALUE else None
    if not found:
        return [], None, ""
    compact = COMPACT_DATE.fullmatch(found["day"])
    parts = list(compact.groups()) if compact else DATE_PART.findall(found["day"])
    order = None
    if len(parts[0]) == 4 and parts[0].isdigit():
        order = "ymd"[: len(parts)]
    elif len(parts) == 2:
        order = "my"
    elif parts[0].isalpha():
        order = "mdy"
    elif parts[1].isalpha() and len(parts[2]) == 4:
        order = "dmy"
    return parts, order, found["time"] or ""


def read_date(cell: str, order: str) -> datetime | None:
    """The cell's date, or None. `order` is used if the cell does not show its own."""
    parts, own_order, time = date_parts(cell)
    if not parts:
        return None
    if parts[1].isalpha() and order == "mdy":  # Americans too write 30-Jan-24.
        order = "dmy"
    part = dict(zip(own_order or order, parts, strict=True))
    year, month, day = part["y"], part["m"], part.get("d", "1")
    if len(year) == 2:
        year = str(FIRST_SHORT_YEAR + (int(year) - FIRST_SHORT_YEAR) % 100)
    if len(year) != 4 or not day.isdigit() or len(day) > 2:
        return None
    # With the year first, dateutil never swaps the day and the month to make a date fit.
    date = _parse_date(f"{year}-{month:0>2}-{day:0>2}")
    if not date or not time:
        return date
    # Days and times each come again and again, so they are quicker to read apart.
    clock = _parse_date(f"{EPOCH.date()} {ZONE_BEFORE_OFFSET.sub('', time)}")
    return date + (clock - EPOCH) if clock and MINYEAR < date.year < MAXYEAR else None


@lru_cache(maxsize=4096)
def _parse_date(text: str) -> datetime | None:
    try:
        try:
            moment = datetime.fromisoformat(text)  # far quicker, where it will do
        except ValueError:
            moment = dateutil.parser.parse(text, tzinfos=lambda _name, offset: offset)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None


@lru_cache(maxsize=2048)
def form_of(cell: str) -> str | None:
    """What sort of value the cell is: "number", "measure" (such as 5 kg), "date" or None."""
    if NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell) or cell == UNCALCULATED:
        return "number"
    text, unit = split_unit(cell)
    if any(pattern.fullmatch(text) for pattern in NUMBER.values()):
        return "measure" if MEASURE.fullmatch(unit) else "number"
    return "date" if any(read_date(cell, order) for order in ORDERS) else None


def is_value(cell: str) -> bool:
    """Whether the cell belongs among the data, and not among the names."""
    return form_of(cell) is not None


def is_word(cell: str) -> bool:
    return not (is_value(cell) or is_gap(cell) or BOUND.match(cell))


def normalized(name: str) -> str:
    """A name in the form in which names are matched: in any case, and with any spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().removeprefix("# ").split())


def stored_text(value: object) -> str:
    """A cell for a value that a workbook or a DataFrame stores."""
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):
        text = str(value).removesuffix(".0")
        # A stored number has one meaning, and a further zero keeps it so: 1.234 becomes 1.2340.
        return text + "0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text
    return "" if value is None else str(value).strip()
