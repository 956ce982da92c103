"""Time and weigh `load_table` against pandas. Run as `python -m benchmarks.tables`."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pandas

FILES = ("100.csv", "100000.csv", "1000000.csv", "100000.money", "100.xlsx", "100000.xlsx")
PEERS = {".csv": "pandas:read_csv", ".money": "pandas:read_csv", ".xlsx": "pandas:read_excel"}
LINEAR = 15  # ten times the rows may cost at most this many times the time or the memory


def write(path: Path) -> None:
    values = np.random.default_rng(0).normal(1000, 300, size=(int(path.stem), 5))
    frame = pandas.DataFrame(values.round(2), columns=list("abcdy"))
    if path.suffix == ".xlsx":
        frame.to_excel(path, index=False)
    else:  # pandas leaves "$1,234.50" as text, so it does less work on that file.
        style = "${:,.2f}" if path.suffix == ".money" else "{:.2f}"
        frame.to_csv(path, index=False, float_format=style.format)


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def measure(reader: str, path: Path, smallest: Path) -> tuple[float, float]:
    """The quickest of three reads, and how far the first raised the process's peak memory."""
    read = resolve_name(reader)

    def seconds() -> float:
        start = perf_counter()
        read(path)
        return perf_counter() - start

    read(smallest)  # so that imports are not counted
    before = peak_megabytes()
    first, growth = seconds(), peak_megabytes() - before
    return min(first, seconds(), seconds()), growth


def main() -> int:
    results = {}
    # Peak memory never falls, so each piece of work has a process of its own.
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as folder, pool:
        print(f"{'rows.kind':>12} {'seconds':>8} {'/ pandas':>9} {'peak MB':>8} {'/ pandas':>9}")
        for name in FILES:
            path = Path(folder, name)
            pool.submit(write, path).result()
            smallest = Path(folder, "100.xlsx" if path.suffix == ".xlsx" else "100.csv")
            work = partial(measure, path=path, smallest=smallest)
            results[name], peer = pool.map(work, ["lessons.data:load_table", PEERS[path.suffix]])
            time, memory = results[name]
            ratio = f"{memory / peer[1]:.2f}" if peer[1] > 1 else "-"  # too little to measure
            print(f"{name:>12} {time:>8.4f} {time / peer[0]:>9.2f} {memory:>8.1f} {ratio:>9}")
    time, memory = np.divide(results["1000000.csv"], results["100000.csv"])
    print(f"Ten times the rows: {time:.1f}x the time, {memory:.1f}x the memory (at most {LINEAR}x)")
    return int(max(time, memory) > LINEAR)


if __name__ == "__main__":
    sys.exit(main())
