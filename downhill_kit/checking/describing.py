"""Say what happened in one trial, with no guess at why."""

import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import as_numbers
from .comparing import count_parts, has_parts, is_yes_or_no, same
from .exercise import Exercise
from .failures import LearnerError
from .trials import Trial

INDENT = "    "  # A line that starts with this is shown as code.
MOST_ENTRIES = 16  # of an array, along each axis
MOST_PRINTED_LINES = 8
LONGEST_LINE = 200
DECIMALS = 12  # What lies beyond is round-off, and differs between machines.


def describe(exercise: Exercise, trial: Trial) -> list[str]:
    return describe_result(trial, _with_good_parts_as_expected(exercise, trial))


def describe_result(trial: Trial, got: Any) -> list[str]:
    """`got` is the trial's result, in the form in which it is to be compared."""
    if isinstance(got, LearnerError):
        return [str(got), *_shapes_given(trial)]
    return [_symptom(got, trial.expected), *case_table(trial)]


def _with_good_parts_as_expected(exercise: Exercise, trial: Trial) -> Any:
    """Where several answers are right, a part may differ from the solution's and be no fault."""
    if not has_parts(trial.expected) or count_parts(trial.got) != len(trial.expected):
        return trial.got
    parts = list(trial.got)
    for index, right_part in enumerate(trial.expected):
        alone = (*trial.expected[:index], parts[index], *trial.expected[index + 1 :])
        if exercise.accepts(alone, trial.expected, trial.arguments):
            parts[index] = right_part
    return tuple(parts)


def _shapes_given(trial: Trial) -> list[str]:
    shapes = [
        f"{name} {value.shape}"
        for name, value in trial.arguments.items()
        if isinstance(value, np.ndarray)
    ]
    return [f"The shapes it was given: {', '.join(shapes)}."] if shapes else []


def _symptom(got: Any, expected: Any, subject: str = "The result") -> str:
    if got is None:
        return f"{subject} is None, which is Python's word for nothing."
    if has_parts(expected):
        if count_parts(got) != len(expected):
            return f"{subject} is {form(got)}, where it should be {form(expected)}."
        for number, (part, right_part) in enumerate(zip(got, expected, strict=True), start=1):
            if not same(part, right_part):
                return _symptom(part, right_part, subject=f"Part {number} of the result")
    got_numbers = as_numbers(got)
    expected_numbers = as_numbers(expected)
    if expected_numbers is not None:
        if got_numbers is None:
            symptom = f"{subject} is {form(got)}, where it should be {form(expected)}."
            if has_parts(got) and expected_numbers.ndim == 1:
                symptom += " Each entry must be one number."
            return symptom
        if got_numbers.squeeze().shape != expected_numbers.squeeze().shape:
            return f"{subject} has the wrong shape: {form(got)}, and not {form(expected)}."
        if np.isfinite(expected_numbers).all() and not np.isfinite(got_numbers).all():
            return f"{subject} is not finite: it holds nan or inf."
    return f"{subject} is wrong in this case:"


def form(value: Any) -> str:
    """What kind of thing a value is, such as "an array of shape (4, 1)"."""
    if has_parts(value):
        return f"a {type(value).__name__} of length {len(value)}"
    if is_yes_or_no(value):
        return "True or False"
    numbers = as_numbers(value)
    if numbers is not None:
        return f"an array of shape {numbers.shape}" if numbers.ndim else "one number"
    if isinstance(value, np.ndarray):
        return "an array of things that are not real numbers"
    return f"a value of type {type(value).__name__}"


def case_table(trial: Trial) -> list[str]:
    rows = [*trial.arguments.items(), ("expected", trial.expected)]
    if not isinstance(trial.got, LearnerError):
        rows.append(("got", trial.got))
    width = max(len(name) for name, _ in rows)
    return [f"{INDENT}{name:<{width}} = {written(value)}" for name, value in rows]


def written(value: Any) -> str:
    """A value to seven figures, written the same way by every version of numpy."""
    if is_yes_or_no(value):
        return str(value)
    if isinstance(value, tuple):
        return f"({_entries(value)})"
    if isinstance(value, str):
        return repr(str(value)[:LONGEST_LINE])
    if isinstance(value, dict):
        pairs = [f"{written(key)}: {written(entry)}" for key, entry in value.items()]
        return "{" + ", ".join(pairs[:MOST_ENTRIES]) + "}"
    numbers = as_numbers(value)
    if numbers is None:
        if count_parts(value) and all(isinstance(entry, str) for entry in value):
            return f"[{_entries(value)}]"
        is_named_function = callable(value) and hasattr(value, "__name__")
        return f"the function {value.__name__}" if is_named_function else reprlib.repr(value)
    if numbers.ndim > 0:
        return f"[{_entries(numbers)}]"
    number = round(float(numbers), DECIMALS)
    return "0" if number == 0 else f"{number:.7g}"


def _entries(values: Any) -> str:
    entries = [written(value) for value in values[:MOST_ENTRIES]]
    if len(values) > MOST_ENTRIES:
        entries.append("...")
    return ", ".join(entries)


def printed_lines(trial: Trial) -> list[str]:
    lines = trial.printed.splitlines()
    shown = [line[:LONGEST_LINE] for line in lines[:MOST_PRINTED_LINES]]
    if len(lines) > MOST_PRINTED_LINES:
        shown.append("...")
    return [INDENT + line for line in shown]


def with_and(names: Sequence[str]) -> str:
    """Such as "X, y and alpha"."""
    if len(names) == 1:
        return names[0]
    return f"{', '.join(names[:-1])} and {names[-1]}"
