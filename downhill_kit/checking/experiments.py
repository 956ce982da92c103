"""Facts about a wrong function. Each says what was seen, and none guesses at a cause."""

from itertools import islice, permutations
from typing import Any

import numpy as np

from ..arrays import as_numbers
from .comparing import same
from .describing import with_and, written
from .exercise import Exercise
from .failures import LearnerError
from .guard import Guarded
from .inspecting import Function, borrowed_data, parameter_names, unused_parameters
from .trials import Trial, result_of

MOST_ORDERS = 120  # all those of five arguments
USUAL_DECIMALS = (1, 2, 3, 4)  # Whole numbers can have another cause, so they are treated apart.


def observations(exercise: Exercise, run: Guarded, trials: list[Trial]) -> list[str]:
    facts = [_other_order(exercise, run, trials)]
    if not facts[0] and not any(_gave_nothing(trial.got) for trial in trials):
        facts = [
            _rounded(trials)
            or _unrepeatable(exercise, run, trials)
            or _constant(trials)
            or _returns_an_argument(trials)
            or _unused_arguments(exercise, run.function)
            or _whole_numbers(trials)
        ]
    return [fact for fact in [*facts, _borrowing(run.function)] if fact]


def _gave_nothing(got: Any) -> bool:
    return got is None or isinstance(got, LearnerError)


def _other_order(exercise: Exercise, run: Guarded, trials: list[Trial]) -> str | None:
    """An argument that has the right name is meant to be there, whatever the body does with it."""
    names = exercise.argument_names
    theirs = parameter_names(run.function)
    fixed = [place for place, name in enumerate(names) if theirs[place : place + 1] == [name]]

    def is_right(order: tuple[str, ...], trial: Trial) -> bool:
        got = result_of(run, *(trial.arguments[name] for name in order))
        return exercise.accepts(got, trial.expected, trial.arguments)

    for order in islice(permutations(names), 1, MOST_ORDERS):
        is_possible = all(order[place] == names[place] for place in fixed)
        if is_possible and all(is_right(order, trial) for trial in trials):
            return (
                f"It uses its arguments as if they were {', '.join(order)}. "
                f"They come in this order: {', '.join(names)}."
            )
    return None


def _rounded(trials: list[Trial]) -> str | None:
    def is_rounded(trial: Trial, decimals: int) -> bool:
        expected = as_numbers(trial.expected)
        return expected is not None and same(trial.got, expected.round(decimals))

    for decimals in USUAL_DECIMALS:
        if all(is_rounded(trial, decimals) for trial in trials):
            return "The result is rounded. Return all its digits, and round only what you print."
    return None


def _unrepeatable(exercise: Exercise, run: Guarded, trials: list[Trial]) -> str | None:
    last = trials[-1]
    if exercise.agree or not same(last.got, last.got):  # Chance may be no fault, and nan ≠ nan.
        return None
    again = result_of(run, *last.arguments.values())
    if as_numbers(again) is not None and not same(again, last.got):
        return "Two calls with the same arguments gave different results."
    return None


def _constant(trials: list[Trial]) -> str | None:
    first = trials[0].got
    should_differ = not all(same(trial.expected, trials[0].expected) for trial in trials)
    if should_differ and all(same(trial.got, first) for trial in trials):
        return f"It gave {written(first)} in every case, whatever its arguments."
    return None


def _returns_an_argument(trials: list[Trial]) -> str | None:
    for name in trials[0].arguments:
        if all(same(trial.got, trial.arguments[name]) for trial in trials):
            return f"It returns {name} just as it was given."
    return None


def _unused_arguments(exercise: Exercise, function: Function) -> str | None:
    given = parameter_names(function)[: len(exercise.argument_names)]
    names = [name for name in given if name in unused_parameters(function)]
    return f"It never uses {' or '.join(names)}." if names else None


def _whole_numbers(trials: list[Trial]) -> str | None:
    def is_whole(value: Any) -> bool:
        numbers = as_numbers(value)
        return numbers is not None and bool(np.all(numbers % 1 == 0))

    if any(as_numbers(trial.expected) is None for trial in trials):
        return None
    should_be_whole = all(is_whole(trial.expected) for trial in trials)
    if not should_be_whole and all(is_whole(trial.got) for trial in trials):
        return "It gives only whole numbers, where the right results have fractions."
    return None


def _borrowing(function: Function) -> str | None:
    """Only arrays and counts are likely to belong to the notebook's data."""
    names = [
        name
        for name, value in borrowed_data(function).items()
        if not isinstance(value, float | str | list | tuple) and not _is_a_constant(name)
    ]
    if not names:
        return None
    return f"It reads {with_and(names)} from elsewhere in the notebook, but is tried on other data."


def _is_a_constant(name: str) -> bool:
    """Such as STEPS, but not such as X or Z50."""
    return name.isupper() and sum(map(str.isalpha, name)) > 1
