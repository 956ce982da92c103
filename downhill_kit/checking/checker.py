"""Try a learner's function on an exercise, and say what came of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from types import ModuleType
from typing import Any

import numpy as np

from ..arrays import as_numbers
from .allowance import Allowance
from .describing import INDENT, case_table, describe, form, printed_lines, with_and
from .diagnosis import diagnose
from .exercise import SECONDS, Case, Exercise, outcome
from .failures import LearnerError, NotAttempted, TooSlow
from .guard import guarded
from .inspecting import Function, attempted, can_take, mentions, own_functions
from .repairs import with_stand_in
from .trials import Trial, run_trial, size_of

PASSED_COLOUR = "#009e73"
OTHER_COLOUR = "#888888"


@dataclass(frozen=True, repr=False)
class Result:
    name: str
    passed: bool
    message: str
    attempted: bool = True
    error: str | None = None  # what stopped the function, such as "TooSlow" or "MemoryError"
    summary: str = ""  # the first thing that is wrong, without the case that shows it

    def __repr__(self) -> str:
        return self.message

    def __bool__(self) -> bool:
        return self.passed

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, Any]]:
        """No further forms, but facts for the metadata of the cell's output."""
        facts: dict[str, Any] = {
            "name": self.name,
            "attempted": self.attempted,
            "passed": self.passed,
        }
        if self.error:
            facts["error"] = self.error
        return {}, {"check": facts}

    def _repr_html_(self) -> str:
        verdict, *lines = escape(self.message).split("\n")
        colour = PASSED_COLOUR if self.passed else OTHER_COLOUR
        style = f"border-left: 4px solid {colour}; padding: 0.3em 0.8em"
        return f'<div style="{style}"><b>{verdict}</b>{"".join(map(_as_html, lines))}</div>'


def _as_html(line: str) -> str:
    if line.startswith(INDENT):
        return f'<pre style="margin: 0; white-space: pre-wrap">{line}</pre>'
    return f"<div>{line}</div>"


def check(exercise: Exercise, function: Function, library: ModuleType | None = None) -> Result:
    """Try `function` as the answer. `library` holds the solutions, each under its own name."""
    if not callable(function):
        raise ValueError(
            f"Give check the function itself, with no brackets after its name: {exercise.name}."
        )
    if not attempted(function):
        return not_attempted(exercise.name)
    if not can_take(function, len(exercise.argument_names)):
        names = ", ".join(exercise.argument_names)
        return failed(exercise.name, [f"It must take these arguments: {exercise.name}({names})."])
    with np.errstate(all="ignore"):  # Wrong results may be huge, infinite or nan.
        return _examine(exercise, function, library)


def _examine(exercise: Exercise, function: Function, library: ModuleType | None) -> Result:
    trials = []
    for case in exercise.ordinary_cases:
        trial = _try(exercise, function, case)
        if isinstance(trial.got, NotAttempted):
            return not_attempted(exercise.name)
        if isinstance(trial.got, TooSlow):
            return failed(exercise.name, [*describe(exercise, trial), *_printed(trial)], [trial])
        trials.append(trial)

    if all(trial.right for trial in trials):
        faults = _edge_faults(exercise, function) or _broken_rules(exercise, function)
        if changes := changes_in_place(trials):
            faults = [*changes, *(faults or _printed(trials[0], when="In the first case"))]
    else:
        faults = _ordinary_faults(exercise, function, trials)
    if faults:
        helper = _helper_to_blame(exercise, function, library)
        return failed(exercise.name, [*helper, *faults], trials)

    count = len(trials) + len(exercise.required_cases)
    lines = [f"{exercise.name}: passed.", f"It was right in all {count} cases."]
    cautions = _cautions(exercise, function, trials[0])
    if library and _calls_the_solution(exercise, function, library):
        cautions.append("it calls the solution itself. Now write your own.")
    lines += [f"Take care: {caution}" for caution in cautions]
    lines += _printed(trials[0], when="In the first case")
    return Result(exercise.name, passed=True, message="\n".join(lines))


def _try(exercise: Exercise, function: Function, case: Case) -> Trial:
    return run_trial(exercise, function, case, Allowance(SECONDS))


def _ordinary_faults(exercise: Exercise, function: Function, trials: list[Trial]) -> list[str]:
    diagnosis = diagnose(exercise, function, trials)
    failures = [trial for trial in trials if not trial.right]
    failure = min(failures, key=lambda trial: math.prod(size_of(trial.arguments)))  # the smallest
    # If several answers are right, the first part that differs from ours may not be the wrong one.
    has_other_answers = exercise.agree is not None and not isinstance(failure.got, LearnerError)
    if diagnosis.complete or (diagnosis.by_experiment and has_other_answers):
        evidence = ["One case that it fails:", *case_table(failure)]
    else:
        evidence = describe(exercise, failure)
    return [
        *changes_in_place(diagnosis.trials),
        *diagnosis.sentences,
        *evidence,
        *_printed(failure),
    ]


def _edge_faults(exercise: Exercise, function: Function) -> list[str]:
    for message, case in exercise.required_cases.items():
        trial = _try(exercise, function, case)
        if not trial.right:
            return [message, *describe(exercise, trial), *_printed(trial)]
    return []


def _broken_rules(exercise: Exercise, function: Function) -> list[str]:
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


def _helper_to_blame(
    exercise: Exercise, function: Function, library: ModuleType | None
) -> list[str]:
    """If the answer calls a function from an earlier exercise, the fault may be in that."""
    helpers = own_functions(function)[1:]
    for helper in reversed(helpers):  # Those that call nothing else come last in the list.
        name = helper.__name__
        if attempted(helper) and hasattr(library, name):
            changed = with_stand_in(function, helper, getattr(library, name))
            if passes(exercise, changed):
                return [
                    f"Look at your {name} first: with the solution's {name}, this passes. What "
                    "follows may be only an effect of that."
                ]
    return []


def passes(exercise: Exercise, function: Function) -> bool:
    """What `check` would decide. This stops at the first fault, and looks for no cause."""
    for case in [*exercise.ordinary_cases, *exercise.required_cases.values()]:
        with np.errstate(all="ignore"):
            trial = _try(exercise, function, case)
        if trial.changed or not trial.right:
            return False
    return not _broken_rules(exercise, function)


def changes_in_place(trials: list[Trial]) -> list[str]:
    names = sorted({name for trial in trials for name in trial.changed})
    if not names:
        return []
    return [
        f"It changes {with_and(names)} in place, so the caller's values are lost. "
        "Write a = a - b, not a -= b, and make a copy before you set a[i], sort a or shuffle it."
    ]


def _cautions(exercise: Exercise, function: Function, first: Trial) -> list[str]:
    cautions = []
    got = as_numbers(first.got)
    expected = as_numbers(first.expected)
    if got is not None and expected is not None and got.ndim != expected.ndim:
        cautions.append(f"it gives {form(got)}. The solution gives {form(expected)}.")
    for message, case in exercise.optional_cases.items():
        if not _try(exercise, function, case).right:
            cautions.append(message)
    for name, message in exercise.discouraged.items():
        if mentions(function, name):
            cautions.append(message)
    return cautions


def _calls_the_solution(exercise: Exercise, function: Function, library: ModuleType) -> bool:
    """As `maths.cost(...)` does, in an answer to the exercise called cost."""
    short_name = library.__name__.split(".")[-1]
    is_in_library = getattr(library, exercise.name, None) is exercise.solution
    return is_in_library and mentions(function, short_name) and mentions(function, exercise.name)


def _printed(trial: Trial, when: str = "In that case") -> list[str]:
    lines = printed_lines(trial)
    return [f"{when} it printed:", *lines] if lines else []


def failed(name: str, lines: list[str], trials: Sequence[Trial] = ()) -> Result:
    errors = [trial.got for trial in trials if isinstance(trial.got, LearnerError)]
    kinds = [type(error.__cause__ or error).__name__ for error in errors]
    message = "\n".join([f"{name}: not right yet.", *lines])
    return Result(
        name, passed=False, message=message, error=kinds[0] if kinds else None, summary=lines[0]
    )


def not_attempted(name: str) -> Result:
    message = f"{name}: not attempted yet.\nWrite the function, then run this again."
    return Result(name, passed=False, message=message, attempted=False)
