"""Time and weigh `load_table` against pandas.read_csv. Run as `python -m benchmarks.tables`."""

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

SIZES = (100, 100_000, 1_000_000)
LINEAR = 15  # ten times the rows may cost at most this many times the time or the memory


def write(path: Path, m: int) -> None:
    values = np.random.default_rng(0).normal(1000, 300, size=(m, 5))
    np.savetxt(path, values, fmt="%.2f", delimiter=",", header="a,b,c,d,y", comments="")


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
        paths = {m: Path(folder, f"{m}.csv") for m in SIZES}
        print(f"{'rows':>9} {'seconds':>8} {'/ pandas':>9} {'peak MB':>8} {'/ pandas':>9}")
        for m, path in paths.items():
            pool.submit(write, path, m).result()
            work = partial(measure, path=path, smallest=paths[SIZES[0]])
            results[m], peer = pool.map(work, ["lessons.data:load_table", "pandas:read_csv"])
            time, memory = results[m]
            ratio = f"{memory / peer[1]:.2f}" if peer[1] > 1 else "-"  # too little to measure
            print(f"{m:>9,} {time:>8.4f} {time / peer[0]:>9.2f} {memory:>8.1f} {ratio:>9}")
    time, memory = np.divide(results[SIZES[2]], results[SIZES[1]])
    print(f"Ten times the rows: {time:.1f}x the time, {memory:.1f}x the memory (at most {LINEAR}x)")
    return int(max(time, memory) > LINEAR)


if __name__ == "__main__":
    sys.exit(main())
