"""Time and weigh `load_table`. Run as `python -m benchmarks.tables`.

The aim is 100,000 rows in a few seconds, time in proportion to the rows, and peak memory of about
ten times the file's size at most.
"""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import NamedTuple
from zipfile import ZipFile

import numpy as np

from lessons.data import load_table

ROWS = 100_000
CASES = [
    (ROWS, "cents"),
    (10 * ROWS, "cents"),
    (ROWS, "17 digits"),
    (ROWS, "money"),
    (ROWS, "dates and text"),
    (ROWS, "xlsx"),
]
FORMATS = {"17 digits": None, "money": "${:,.2f}".format}
MOST_SECONDS = 5  # for 100,000 rows of text. A workbook goes at openpyxl's pace.
MOST_TIMES_THE_FILE = 10
LINEAR = 15  # Ten times the rows may take at most this many times as long.
WARM_UP_ROWS = 20


class Cost(NamedTuple):
    seconds: float  # of processor time
    megabytes: float


def write(path: Path, rows: int, kind: str) -> None:
    """Five columns, of which the last is the target."""
    import pandas  # here, so that it takes no memory in the process that measures

    rng = np.random.default_rng(0)
    frame = pandas.DataFrame(rng.normal(1000, 300, size=(rows, 5)), columns=list("abcdy"))
    if kind == "dates and text":
        frame["a"] = pandas.date_range("2020-01-13", periods=rows, freq="h")
        frame["b"] = rng.choice(["Bath", "Hull", "York"], rows)
    if kind == "xlsx":
        frame.round(2).to_excel(path, index=False)
    else:
        numbers = FORMATS.get(kind, "{:.2f}".format)
        frame.to_csv(path, index=False, float_format=numbers, date_format="%d/%m/%Y %H:%M")


def file_megabytes(path: Path) -> float:
    """A workbook counts at its size once unpacked, as it does for the limit."""
    if path.suffix != ".xlsx":
        return path.stat().st_size / 1e6
    with ZipFile(path) as parts:
        return sum(part.file_size for part in parts.infolist()) / 1e6


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def measure(path: Path, warm_up: Path) -> Cost:
    """The time of one read, and how far it raised the process's peak memory."""
    load_table(warm_up)  # so that imports are not counted
    before = peak_megabytes()
    start = process_time()
    load_table(path, "y", list("abcd"))
    return Cost(process_time() - start, peak_megabytes() - before)


def main() -> int:
    costs = {}
    all_met = True
    print("| File | Rows | Size, MB | Seconds | Peak memory, MB | Times the size |")
    print("|---|--:|--:|--:|--:|--:|")
    # Peak memory never falls, so each piece of work has a process of its own.
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as folder, pool:
        for rows, kind in CASES:
            path = Path(folder, "table.xlsx" if kind == "xlsx" else "table.csv")
            warm_up = path.with_stem("warm-up")
            pool.submit(write, path, rows, kind).result()
            pool.submit(write, warm_up, WARM_UP_ROWS, kind).result()
            cost = costs[rows, kind] = pool.submit(measure, path, warm_up).result()
            size = file_megabytes(path)
            times = cost.megabytes / size
            is_quick = kind == "xlsx" or cost.seconds <= MOST_SECONDS * rows / ROWS
            all_met &= is_quick and times <= MOST_TIMES_THE_FILE
            print(
                f"| {kind} | {rows:,} | {size:.1f} | {cost.seconds:.1f} "
                f"| {cost.megabytes:.0f} | {times:.1f} |"
            )
    growth = costs[10 * ROWS, "cents"].seconds / costs[ROWS, "cents"].seconds
    print(f"\nTen times the rows take {growth:.1f} times as long (at most {LINEAR}).")
    return 0 if all_met and growth <= LINEAR else 1


if __name__ == "__main__":
    sys.exit(main())
