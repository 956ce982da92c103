"""Try a learner's function on an exercise, and say what came of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from ..arrays import as_numbers
from .describing import INDENT, case_table, describe, form, printed_lines, with_and
from .diagnosis import Diagnosis, diagnose, diagnose_edge_case
from .exercise import SECONDS, Case, Exercise
from .failures import LearnerError, NotAttempted, TooSlow
from .inspecting import Function, attempted, can_take, mentions, own_functions, parameter_names
from .rewriting import copy_of
from .time_limit import TimeLimit
from .trials import Trial, broken_rules, run_trial, smallest_failure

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
        heading, *lines = escape(self.message).split("\n")
        colour = PASSED_COLOUR if self.passed else OTHER_COLOUR
        style = f"border-left: 4px solid {colour}; padding: 0.3em 0.8em"
        return f'<div style="{style}"><b>{heading}</b>{"".join(map(_as_html, lines))}</div>'


def _as_html(line: str) -> str:
    if line.startswith(INDENT):
        return f'<pre style="margin: 0; white-space: pre-wrap">{line}</pre>'
    return f"<div>{line}</div>"


class Course(NamedTuple):
    """What the checker knows beyond one exercise."""

    library: ModuleType  # It holds the solutions, each under its own name.
    exercise_called: Callable[[str], Exercise | None]


def check(exercise: Exercise, function: Function, course: Course | None = None) -> Result:
    """Try `function` as the answer."""
    if not callable(function):
        raise ValueError(
            f"Give check the function itself, with no brackets after its name: {exercise.name}."
        )
    if not attempted(function):
        return not_attempted(exercise.name)
    if not can_take(function, len(exercise.argument_names)):
        names = ", ".join(exercise.argument_names)
        signature = f"It must take these arguments: {exercise.name}({names})."
        return failed(exercise.name, [*_other_forms(exercise, function), signature])
    with np.errstate(all="ignore"):  # Wrong results may be huge, infinite or nan.
        return _examine(exercise, function, course)


def passes(exercise: Exercise, function: Function) -> bool:
    """What `check` would decide. This stops at the first fault, and looks for no cause."""
    with np.errstate(all="ignore"):
        for case in [*exercise.ordinary_cases, *exercise.required_cases.values()]:
            trial = _try(exercise, function, case)
            if trial.changed or not trial.right:
                return False
        return not broken_rules(exercise, function)


def _examine(exercise: Exercise, function: Function, course: Course | None) -> Result:
    trials = []
    for case in exercise.ordinary_cases:
        trial = _try(exercise, function, case)
        if isinstance(trial.got, NotAttempted):
            return not_attempted(exercise.name)
        if isinstance(trial.got, TooSlow):
            return failed(exercise.name, [*describe(exercise, trial), *_printed(trial)], [trial])
        trials.append(trial)

    failure = _first_failure(exercise, function, trials)
    rule_faults = [] if failure else broken_rules(exercise, function)
    if failure or rule_faults or changes_in_place(trials):
        faults = _faults_of_a_helper(exercise, function, course) if course else []
        faults = faults or _own_faults(exercise, function, trials, failure, rule_faults)
        return failed(exercise.name, faults, trials)

    count = len(trials) + len(exercise.required_cases)
    lines = [f"{exercise.name}: passed.", f"It was right in all {count} cases."]
    cautions = _cautions(exercise, function, trials[0])
    if course and _calls_the_solution(exercise, function, course.library):
        cautions.append("it calls the solution itself. Now write your own.")
    lines += [f"Take care: {caution}" for caution in cautions]
    lines += _printed(trials[0], when="In the first case")
    return Result(exercise.name, passed=True, message="\n".join(lines))


def _try(exercise: Exercise, function: Function, case: Case) -> Trial:
    return run_trial(exercise, function, case, TimeLimit(SECONDS))


def _first_failure(exercise: Exercise, function: Function, trials: list[Trial]) -> Trial | None:
    """The smallest of the ordinary trials that failed, or else the first edge case that does."""
    if not all(trial.right for trial in trials):
        return smallest_failure(trials)
    edges = (_try(exercise, function, case) for case in exercise.required_cases.values())
    return next((trial for trial in edges if trial.changed or not trial.right), None)


def _own_faults(
    exercise: Exercise,
    function: Function,
    trials: list[Trial],
    failure: Trial | None,
    rule_faults: list[str],
) -> list[str]:
    if failure is None or failure.right:
        changes = changes_in_place([*trials, failure] if failure else trials)
        return [*changes, *rule_faults, *_printed(trials[0], when="In the first case")]
    for what_it_is, case in exercise.required_cases.items():
        if case.arguments is failure.arguments:
            diagnosis = diagnose_edge_case(exercise, function, failure)
            return [
                *changes_in_place(trials),
                what_it_is,
                *_explained(exercise, diagnosis, failure),
            ]
    diagnosis = diagnose(exercise, function, trials)
    return [
        *_other_forms(exercise, function),
        *changes_in_place(diagnosis.trials),
        *_explained(exercise, diagnosis, failure),
    ]


def _explained(exercise: Exercise, diagnosis: Diagnosis, failure: Trial) -> list[str]:
    if diagnosis.is_complete:
        evidence = ["One case that it fails:", *case_table(failure)]
    else:
        evidence = describe(exercise, failure)
    return [*diagnosis.sentences, *evidence, *diagnosis.values, *_printed(failure)]


def _other_forms(exercise: Exercise, function: Function) -> list[str]:
    stems = [name.split("_")[0] for name in parameter_names(function)]  # w_in counts as w
    theirs = f", {', '.join(stems)},"
    return [said for names, said in exercise.other_forms.items() if f", {names}," in theirs]


def _faults_of_a_helper(exercise: Exercise, function: Function, course: Course) -> list[str]:
    """If the answer calls a function from an earlier exercise, the fault may be in that."""
    helpers = own_functions(function)[1:]
    for helper in reversed(helpers):  # Those that call nothing else come last in the list.
        name = helper.__name__
        earlier = course.exercise_called(name)
        if not earlier or not attempted(helper) or passes(earlier, helper):
            continue
        if passes(exercise, copy_of(function, None, **{name: earlier.solution})):
            _, *faults = check(earlier, helper).message.split("\n")
            blame = f"Look at your {name} first: with the course's {name}, this passes."
            return [blame, f"The check of your {name} says:", *faults]
    return []


def changes_in_place(trials: list[Trial]) -> list[str]:
    names = sorted({name for trial in trials for name in trial.changed})
    if not names:
        return []
    return [
        f"It changes {with_and(names)} in place, so the original values are lost. "
        "Write a = a - b, not a -= b, and make a copy before you set a[i], sort a or shuffle it."
    ]


def _cautions(exercise: Exercise, function: Function, first: Trial) -> list[str]:
    cautions = []
    names = exercise.argument_names
    pairs = zip(parameter_names(function), names, strict=False)
    misplaced = [(theirs, ours) for theirs, ours in pairs if theirs != ours and theirs in names]
    if len(misplaced) > 1:
        holds = with_and([f"your {theirs} holds {ours}" for theirs, ours in misplaced])
        cautions.append(f"its names mislead: {holds}. The order is {', '.join(names)}.")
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
    return Result(
        name,
        passed=False,
        message="\n".join([f"{name}: not right yet.", *lines]),
        error=kinds[0] if kinds else None,
        summary="The check shows a case." if lines[0].endswith(":") else lines[0],
    )


def not_attempted(name: str) -> Result:
    message = f"{name}: not attempted yet.\nWrite the function, then run this again."
    return Result(name, passed=False, message=message, attempted=False)
