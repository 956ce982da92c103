"""One try of a learner's function on one case."""

import math
from contextlib import suppress
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from .comparing import was_changed
from .exercise import SECONDS, Case, Exercise, outcome
from .failures import LearnerError
from .guard import Guarded, guarded
from .inspecting import Function
from .time_limit import TimeLimit


class Trial(NamedTuple):
    arguments: dict[str, Any]
    expected: Any
    got: Any  # what came back, or the LearnerError
    right: bool
    printed: str
    changed: list[str]  # the arguments that it altered, and should not have

    @property
    def case(self) -> Case:
        return Case(self.arguments, self.expected, may_change=set())


def run_trial(exercise: Exercise, function: Function, case: Case, time_limit: TimeLimit) -> Trial:
    run = Guarded(function, time_limit)
    got = result_of(run, *case.arguments.values())
    changed = [
        name
        for (name, before), after in zip(case.arguments.items(), run.arguments, strict=True)
        if was_changed(before, after) and name not in case.may_change
    ]
    failed = isinstance(got, LearnerError)
    right = not failed and exercise.accepts(got, case.expected, case.arguments)
    return Trial(case.arguments, case.expected, got, right, run.printed, changed)


def result_of(run: Guarded, *arguments: Any) -> Any:
    """What a guarded function returns, or the LearnerError that it raises."""
    try:
        result = run(*arguments)
    except LearnerError as error:
        return error
    with suppress(Exception):  # A later call may alter the result. Not everything can be copied.
        return deepcopy(result)
    return result


def smallest_failure(trials: list[Trial]) -> Trial:
    failures = [trial for trial in trials if not trial.right]
    return min(failures, key=lambda trial: math.prod(size_of(trial.arguments)))


def broken_rules(exercise: Exercise, function: Function) -> list[str]:
    faults = []
    for rule in exercise.rules:
        said = outcome(rule, guarded(function, SECONDS))
        if isinstance(said, LearnerError):
            faults.append(str(said))
        elif isinstance(said, Exception):  # A rule is written for results of the right form.
            faults.append(f"In a further test, its result could not be used: {said!r}.")
        elif said:
            faults.append(said)
    return faults


def first_array(arguments: dict[str, Any]) -> str | None:
    """The name of the argument whose rows and columns are taken as the size of a case."""
    for name, value in arguments.items():
        if isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim > 0):
            return name
    return None


def size_of(arguments: dict[str, Any]) -> tuple[int, ...]:
    name = first_array(arguments)
    if name is None:
        return ()
    value = arguments[name]
    return (len(value),) if isinstance(value, list) else value.shape
