"""Find the one factor by which all of a function's results differ from a program's.

A factor is a constant times a size. A cost with no ½, and a sum for its mean, is 2 × m times too
large: the constant is 2, and the size is m, which differs from case to case.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..arrays import as_numbers
from .trials import Trial, first_array, size_of

Scaled = Callable[[Trial, float], Any]  # the result in this trial, had it this factor in it
Matches = Callable[[Trial, Any], bool]  # whether the learner gave this result in this trial

USUAL_CONSTANTS = (1, -1, 2, 0.5, -2, -0.5)
NEGLIGIBLE = 1e-9  # An estimated factor below this is a result of 0.
DIGITS = 4  # that show how a factor differs from 1


class Size(NamedTuple):
    """A factor that depends on the m rows and k columns of a case."""

    symbol: str
    value: Callable[[int, int], float]
    cause: str
    needs_columns: bool = False


NO_SIZE = Size("", lambda m, k: 1, cause="")
ROWS = Size("m", lambda m, k: m, "A sum in place of a mean would give that.")
SIZES = [
    NO_SIZE,
    ROWS,
    Size("m²", lambda m, k: m * m, "It multiplies by m where it should divide."),
    Size("1/m", lambda m, k: 1 / m, "It is divided by m once too often."),
    Size("m/(m − 1)", lambda m, k: m / (m - 1), "It divides by m − 1, not by m."),
    Size("m/k", lambda m, k: m / k, "It divides by the columns, not by m.", needs_columns=True),
    Size(
        "m/(k − 1)",
        lambda m, k: m / (k - 1),
        "It divides by the columns less one, not by m.",
        needs_columns=True,
    ),
    Size("1/k", lambda m, k: 1 / k, "It divides by the columns as well.", needs_columns=True),
]


class Factor(NamedTuple):
    constant: float
    size: Size
    certain: bool = True  # False if another factor, with another cause, fits as well

    def value(self, trial: Trial) -> float:
        shape = size_of(trial.arguments) or (1,)
        try:
            return self.constant * self.size.value(shape[0], shape[-1])
        except ZeroDivisionError:
            return math.nan

    def count_slips(self) -> int:
        wrong_sign = self.constant < 0
        wrong_constant = abs(self.constant) != 1
        wrong_size = self.size is not NO_SIZE
        return [wrong_sign, wrong_constant, wrong_size].count(True)


def usual_factor(scaled: Scaled, trials: list[Trial], matches: Matches) -> Factor | None:
    """The simplest of the usual factors that accounts for every trial."""
    candidates = [
        Factor(constant, size) for size in _sizes_for(trials[0]) for constant in USUAL_CONSTANTS
    ]
    # Many factors have the same value in one trial, and one trial rules out nearly all.
    first = next((trial for trial in trials if not trial.right), trials[0])
    values = {factor.value(first) for factor in candidates}
    possible = [value for value in values if matches(first, scaled(first, value))]
    fitting = [
        factor
        for factor in sorted(candidates, key=Factor.count_slips)
        if factor.count_slips() > 0
        and factor.value(first) in possible
        and _fits(factor, scaled, trials, matches)
    ]
    if not fitting:
        return None
    best, *others = fitting
    # A factor that needs at most one more slip is too likely to be ruled out.
    has_rival = any(other.count_slips() <= best.count_slips() + 1 for other in others)
    return best._replace(certain=not has_rival)


def measured_factor(scaled: Scaled, trials: list[Trial], matches: Matches) -> Factor | None:
    """Any constant, alone or times a size, that is measured in one trial and holds in all."""
    trial = next(trial for trial in reversed(trials) if not trial.right)
    got = as_numbers(trial.got)
    origin = as_numbers(scaled(trial, 0))
    unscaled = as_numbers(scaled(trial, 1))
    if got is None or origin is None or unscaled is None or got.size != unscaled.size:
        return None
    # The origin is the result with a factor of 0: zero itself or, for a step, where it starts.
    # The ratio is the multiple of the right move that comes nearest to the learner's.
    right_move = np.ravel(unscaled - origin)
    actual_move = got.ravel() - origin.ravel()
    ratio = float(actual_move @ right_move / (right_move @ right_move))
    if not NEGLIGIBLE < abs(ratio) < math.inf:
        return None
    for size in _sizes_for(trial):
        if size_here := Factor(1, size).value(trial):
            factor = Factor(ratio / size_here, size)
            if _fits(factor, scaled, trials, matches):
                return factor
    return None


def _sizes_for(trial: Trial) -> list[Size]:
    dimensions = len(size_of(trial.arguments))
    if dimensions == 0:
        return [NO_SIZE]
    return [size for size in SIZES if dimensions == 2 or not size.needs_columns]


def _fits(factor: Factor, scaled: Scaled, trials: list[Trial], matches: Matches) -> bool:
    return all(matches(trial, scaled(trial, factor.value(trial))) for trial in trials)


def times(factor: Factor, whole: str, trial: Trial) -> str:
    """A phrase such as "2 × m times the right one, where m is the number of rows of X"."""
    constant = _written(factor.constant)
    if factor.size is NO_SIZE:
        return f"{constant} times {whole}"
    symbol = factor.size.symbol if factor.constant == 1 else f"{constant} × {factor.size.symbol}"
    counted = "entries" if len(size_of(trial.arguments)) == 1 else "rows"
    phrase = f"{symbol} times {whole}, where m is the number of {counted} of "
    phrase += str(first_array(trial.arguments))
    if factor.size.needs_columns:
        phrase += " and k the number of its columns"
    return phrase


def _written(constant: float) -> str:
    """With more digits if it is near 1, so that 1.00003 is not written as 1."""
    digits = DIGITS
    gap = abs(abs(constant) - 1)
    if NEGLIGIBLE < gap < 1:
        digits += math.floor(-math.log10(gap))  # the zeros after the point
    return f"{constant:.{digits}g}".replace("-", "−")


def causes_of(factor: Factor, known: Mapping[float, str]) -> list[str]:
    """Why a result has this factor. `known` holds the exercise's own reasons for a constant."""
    if not factor.certain:
        return []
    causes = []
    if factor.constant < 0:
        causes += ["The sign is wrong.", known.get(-1, "")]
    if factor.size is ROWS and factor.constant not in USUAL_CONSTANTS:
        causes.append("It divides by a fixed number, and not by m.")
    else:
        causes += [factor.size.cause, known.get(abs(factor.constant), "")]
    return [cause for cause in causes if cause]
