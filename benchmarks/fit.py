"""Time `fit` against scikit-learn's LinearRegression. Run as `python -m benchmarks.fit`."""

import sys
from collections.abc import Callable
from functools import partial
from time import perf_counter

import numpy as np
from sklearn.linear_model import LinearRegression

from lessons.fitting import fit
from lessons.maths import Array

COLUMNS = 20
SIZES = (100, 100_000, 1_000_000)
# How much of each column is its own. The rest is shared, which sets the condition number.
OWN = {"well-conditioned": 1.0, "ill-conditioned": 1e-3}
MOST_RUNS = 5
ENOUGH_SECONDS = 2
OFFSET = 5  # standard deviations from zero
LARGEST_UNIT = 100  # times the smallest
TARGETS = {"normal": 1.5, "batch": 0.5}  # the largest ratio allowed, at the largest size


def problem(m: int, own: float) -> tuple[Array, Array]:
    """Columns in unlike units and far from zero, as raw data is."""
    random = np.random.default_rng(0)
    Z = own * random.normal(size=(m, COLUMNS)) + (1 - own) * random.normal(size=(m, 1))
    y = Z @ random.normal(size=COLUMNS) + random.normal(size=m)
    return (Z + OFFSET) * np.geomspace(1, LARGEST_UNIT, COLUMNS), y


def seconds(work: Callable[[], object]) -> float:
    """The quickest of several runs; fewer if they are long."""
    times: list[float] = []
    while len(times) < MOST_RUNS and sum(times) < ENOUGH_SECONDS:
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)


def main() -> int:
    missed = 0
    print("| Data | Rows | Method | ms | Ratio to scikit-learn | Status | Steps | Target |")
    print("|---|---|---|---|---|---|---|---|")
    for kind, own in OWN.items():
        for m in SIZES:
            X, y = problem(m, own)
            peer = seconds(partial(LinearRegression().fit, X, y))
            for method in ("normal", "batch", "sgd"):
                result = fit(X, y, method)
                time = seconds(partial(fit, X, y, method))
                ratio = time / peer
                outcome = ""
                if m == SIZES[-1] and method in TARGETS:
                    if ratio <= TARGETS[method]:
                        outcome = f"{TARGETS[method]}: met"
                    else:
                        outcome = f"{TARGETS[method]}: MISSED"
                        missed += 1
                print(
                    f"| {kind} | {m:,} | {method} | {1000 * time:.1f} | {ratio:.2f} "
                    f"| {result.status} | {result.steps:,} | {outcome} |"
                )
    return missed


if __name__ == "__main__":
    sys.exit(main())
