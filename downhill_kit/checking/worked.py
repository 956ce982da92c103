"""Checks that hold no solution, and so can stand in homework that students read."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import as_numbers
from .checker import Result, changes_in_place, failed, not_attempted
from .comparing import same, was_changed
from .describing import describe_result, form
from .exercise import SECONDS
from .failures import NotAttempted
from .guard import Guarded
from .inspecting import Function, attempted, can_take, parameter_names
from .time_limit import TimeLimit
from .trials import Trial, result_of


def check_examples(function: Function, examples: Sequence[tuple[Sequence[Any], Any]]) -> Result:
    """Try a function on worked examples. Each is a pair: the arguments, and the right result."""
    name = getattr(function, "__name__", "Your function")
    if not attempted(function):
        return not_attempted(name)
    for given, expected in examples:
        if not callable(function) or not can_take(function, len(given)):
            return failed(name, [f"It must be a function that takes {len(given)} arguments."])
        arguments = dict(zip(parameter_names(function), given, strict=False))
        run = Guarded(function, TimeLimit(SECONDS))
        got = result_of(run, *given)
        if isinstance(got, NotAttempted):
            return not_attempted(name)
        pairs = zip(arguments.items(), run.arguments, strict=False)
        changed = [key for (key, before), after in pairs if was_changed(before, after)]
        trial = Trial(arguments, expected, got, same(got, expected), run.printed, changed)
        faults = changes_in_place([trial])
        if not trial.right:
            faults += describe_result(trial, got)
        if faults:
            return failed(name, faults)
    message = (
        f"{name}: right on these examples.\nThe marks come from other cases, which are hidden."
    )
    return Result(name, passed=True, message=message)


def one_number(answer: Any) -> float | None:
    numbers = as_numbers(answer)
    if numbers is None or numbers.size != 1 or not np.isfinite(numbers).all():
        return None
    return numbers.item()


def check_number(name: str, answer: Any) -> Result:
    """Say whether an answer has the right form. Whether it is right is not told."""
    if answer is None:
        message = f"{name}: not attempted yet.\nPut your answer in place of None."
        return Result(name, passed=False, message=message, attempted=False)
    number = one_number(answer)
    if number is None:
        found = "nan or inf" if form(answer) == form(0) else form(answer)
        return failed(name, [f"It must be one number, and it is {found}."])
    message = f"{name}: your answer is {number:.6g}.\nThis check cannot tell whether that is right."
    return Result(name, passed=True, message=message)
