"""Writing results for a spreadsheet to open."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .report import Choice, Refusal
from .table import Table, as_column, is_frame, named_columns

WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")
FORMULA_STARTS = ("=", "+", "-", "@")
NEGATIVE_NUMBER = re.compile(r"-[\d.,]+([eE][-+]?\d+)?")


def save_csv(path: str | Path, names: Any, columns: Any = None, overwrite: bool = False) -> Path:
    """Write columns of equal length under their names, and return the path.

    A dict of columns, a DataFrame or a Table has its own names, and can stand for both.
    """
    path = Path(path).expanduser()
    content = csv_bytes(names, columns)
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        raise ValueError(f"This saves CSV, which spreadsheets open. Name it {path.stem}.csv.")
    if path.is_dir():
        raise ValueError(f"{str(path)!r} is a folder. Name a file, such as predictions.csv.")
    try:
        with path.open("wb" if overwrite else "xb") as file:
            file.write(content)
    except FileExistsError:
        problem = f"{path.name} exists, and is left as it is."
        raise Refusal(problem, "overwrite", [Choice(True, "replace it")]) from None
    except OSError as error:
        raise ValueError(f"Cannot write {str(path)!r}: {error.strerror}. Check the path.") from None
    return path


def csv_bytes(names: Any, columns: Any = None) -> bytes:
    titles, values = titled_columns(names, columns)
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_safe, titles))
    writer.writerows(map(_safe, row) for row in zip(*values, strict=True))
    return text.getvalue().encode("utf-8-sig")  # Excel knows UTF-8 only by its byte-order mark.


def titled_columns(names: Any, columns: Any = None) -> tuple[list[str], list[list[Any]]]:
    """The names and the columns, from any of the forms that `save_csv` takes."""
    if columns is None and (is_frame(names) or isinstance(names, Table)):
        named = named_columns(names)
        titles = [title for title, _ in named]
        values = [column for _, column in named]
    elif isinstance(names, Iterable) and isinstance(columns, Iterable):
        titles = [names] if isinstance(names, str) else [str(name) for name in names]
        values = _columns_for(titles, columns)
    else:
        raise ValueError("Give the names and then the columns, or one dict or DataFrame of both.")
    lengths = [len(column) for column in values]
    if len(titles) != len(lengths) or len(set(lengths)) != 1:
        raise ValueError(
            f"There are {len(titles)} names for columns of lengths {lengths}. "
            "Give one name for each column, and columns of one length."
        )
    return titles, values


def _columns_for(titles: list[str], columns: Any) -> list[list[Any]]:
    if is_frame(columns):
        own = [(str(title), as_column(values, str(title))) for title, values in columns.items()]
        by_title = dict(own)
        if set(titles) <= set(by_title):
            return [by_title[title] for title in titles]
        return [values for _, values in own]
    if isinstance(columns, np.ndarray):
        columns = _columns_of_array(columns, len(titles))
    return [as_column(values, "a column") for values in columns]


def _columns_of_array(array: NDArray[Any], count: int) -> list[Any]:
    """An array may have a column for each name, as X has, or a row for each."""
    if array.ndim == 1:
        return [array]
    if count > 1 and array.shape == (count, count):
        raise ValueError(
            "A square array could be saved either way round. Give list(array.T) if it has a "
            "column for each name, or list(array) if it has a row for each."
        )
    return list(array if len(array) == count else array.T)


def _safe(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text."""
    if not isinstance(value, str) or NEGATIVE_NUMBER.fullmatch(value):
        return value
    return f"'{value}" if value.lstrip().startswith(FORMULA_STARTS) else value
