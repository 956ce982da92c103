"""Name a cause only when a program with that fault gives the same result in every trial."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ..arrays import as_numbers
from .comparing import count_parts, has_parts, is_yes_or_no, same
from .exercise import Exercise, outcome
from .factors import NO_SIZE, Factor, Scaled, causes_of, measured_factor, times, usual_factor
from .failures import LearnerError
from .inspecting import Function
from .trials import Trial, first_array, size_of

FEWEST_TRIALS = 3  # that are evidence of anything
FAR_LARGER = 1000  # times a factor that fits


# Each of these gives sentences that hold in every trial, or None if it cannot.


def as_right(exercise: Exercise, trials: list[Trial]) -> list[str] | None:
    """For a repaired copy that has no fault left, so that there is nothing more to say."""
    return [] if all(trial.right for trial in trials) else None


def as_known_fault(exercise: Exercise, trials: list[Trial]) -> list[str] | None:
    """A mistake of the record's, or a usual factor."""
    if not _all_returned(trials):
        return None
    return next(_accounts(exercise, trials), None)


def as_two_faults(exercise: Exercise, trials: list[Trial]) -> list[str] | None:
    """A mistake of the record's, and a usual factor as well."""
    if not _all_returned(trials) or is_yes_or_no(trials[0].expected):
        return None
    return next(_mistake_and_factor(exercise, trials), None)


def as_any_factor(exercise: Exercise, trials: list[Trial]) -> list[str] | None:
    """A factor that has no usual cause, such as 3 or 1.00003."""
    if not _all_returned(trials) or is_yes_or_no(trials[0].expected):
        return None
    return next(_wrong_factor(exercise, trials, find=measured_factor), None)


def as_one_width(exercise: Exercise, trials: list[Trial]) -> list[str] | None:
    """For a function that is written for the width of the first case, such as two columns."""
    size = size_of(trials[0].arguments)
    if not size:
        return None
    width = size[-1]
    alike = [trial for trial in trials if size_of(trial.arguments)[-1:] == (width,)]
    others = [trial for trial in trials if size_of(trial.arguments)[-1:] != (width,)]
    if min(len(alike), len(others)) < FEWEST_TRIALS or any(trial.right for trial in others):
        return None
    if all(same(trial.expected, alike[0].expected) for trial in alike):
        return None  # One lucky number would be right in all of them.

    singular, plural = ("entry", "entries") if len(size) == 1 else ("column", "columns")
    name = first_array(trials[0].arguments)
    when = f"when {name} has {width} {singular if width == 1 else plural}"
    if all(trial.right for trial in alike):
        return [f"It is right {when}, but must work for any number."]
    if sentences := as_known_fault(exercise, alike) or as_two_faults(exercise, alike):
        return [
            f"It must work for any number of {plural}. This is what it does {when}:",
            *sentences,
        ]
    return None


def as_two_columns(exercise: Exercise, trials: list[Trial]) -> list[str] | None:
    """For a function whose only fault is that it is written for a straight line."""
    narrow = [trial for trial in trials if size_of(trial.arguments)[1:] == (2,)]
    if trials[0].right and narrow and all(trial.right for trial in narrow):
        return as_one_width(exercise, trials)
    return None


def as_wrong_step(exercise: Exercise, trials: list[Trial]) -> list[str]:
    """For a loop whose θ has come by steps of the wrong size, whatever else it returns."""
    if not exercise.step_size or not all(map(_has_the_right_count, trials)):
        return []
    thetas = [_part_of(trial, 0) for trial in trials]
    if all(trial.right for trial in thetas):
        return ["The first part of its result is right in every case."]
    scaled = _scaling(lambda *given: exercise.solution(*given)[0], exercise.step_size)
    factor = usual_factor(scaled, thetas, _part_matches)
    if factor is None:
        return []
    fact = f"Your step is {times(factor, 'the right one', trials[0])}."
    return [" ".join([fact, *causes_of(factor, exercise.factors)])]


def _all_returned(trials: list[Trial]) -> bool:
    return not any(trial.got is None or isinstance(trial.got, LearnerError) for trial in trials)


def _accounts(exercise: Exercise, trials: list[Trial]) -> Iterator[list[str]]:
    """Each account that fits, the simplest first."""
    for mistake in exercise.known_mistakes:
        if all(_gives_the_same(exercise, mistake.program, trial) for trial in trials):
            yield [mistake.message]
    if is_yes_or_no(trials[0].expected):  # True and False have no factors.
        return
    yield from _wrong_factor(exercise, trials, find=usual_factor)
    yield from _wrong_parts(trials)
    yield from _scaled_argument(exercise, trials)


def _gives_the_same(exercise: Exercise, program: Function, trial: Trial) -> bool:
    return _matches(exercise, trial, outcome(program, *trial.arguments.values()))


def _matches(exercise: Exercise, trial: Trial, result: Any) -> bool:
    """Whether the learner's result is the same as `result`, which some wrong program gave."""
    if not exercise.accepts(trial.got, result, trial.arguments):
        return False
    if trial.right:
        return True
    # `agree` may mean "at least as good as", and anything is as good as a very poor result.
    # So it is a match only if the right answer would not have matched too.
    return not exercise.accepts(trial.expected, result, trial.arguments)


def _subject(exercise: Exercise) -> str:
    return "step" if exercise.step_size else "result"


def _wrong_factor(exercise: Exercise, trials: list[Trial], find: Function) -> Iterator[list[str]]:
    scaled = _scaling(exercise.solution, exercise.step_size)
    if factor := find(scaled, trials, partial(_matches, exercise)):
        fact = f"Your {_subject(exercise)} is {times(factor, 'the right one', trials[0])}."
        yield [" ".join([fact, *causes_of(factor, exercise.factors)])]


def _mistake_and_factor(exercise: Exercise, trials: list[Trial]) -> Iterator[list[str]]:
    """Two slips at once, such as errors that are not squared and a missing ½."""
    found = []
    for mistake in exercise.known_mistakes:
        scaled = _scaling(mistake.program, exercise.step_size)
        if factor := usual_factor(scaled, trials, partial(_matches, exercise)):
            found.append((mistake, factor))
    for mistake, factor in sorted(found, key=lambda pair: pair[1].count_slips()):
        how_much = times(factor, "what that alone would give", trials[0])
        fact = f"Also, your {_subject(exercise)} is {how_much}."
        # A wrong program need not be a mean, so a factor such as m does not show a missing one.
        causes = causes_of(factor._replace(size=NO_SIZE), exercise.factors)
        yield [mistake.message, " ".join([fact, *causes])]


def _scaled_argument(exercise: Exercise, trials: list[Trial]) -> Iterator[list[str]]:
    """For a function that is right, but for using `2 * delta` where it needs `delta`."""
    for name, value in trials[0].arguments.items():
        if isinstance(value, float):
            scaled = _scaling(exercise.solution, name)
            factor = usual_factor(scaled, trials, partial(_matches, exercise))
            if factor and factor.certain and not _larger_fits_too(exercise, scaled, factor, trials):
                fact = f"It behaves as if {name} were {times(factor, 'its value', trials[0])}."
                yield [f"{fact} A sign is wrong." if factor.constant < 0 else fact]


def _larger_fits_too(
    exercise: Exercise, scaled: Scaled, factor: Factor, trials: list[Trial]
) -> bool:
    """A limit that is ignored fits any large factor, so such a factor is no evidence."""
    return all(
        _matches(exercise, trial, scaled(trial, FAR_LARGER * factor.value(trial)))
        for trial in trials
    )


def _wrong_parts(trials: list[Trial]) -> Iterator[list[str]]:
    """For a result such as (weights, history): the parts are reversed, or have a factor each."""
    if not all(_has_the_right_count(trial) for trial in trials):
        return
    if all(same(trial.got[::-1], trial.expected) for trial in trials):
        yield ["It returns the right things in the opposite order."]
    sentences = []
    for index in range(min(len(trial.expected) for trial in trials)):
        part = [_part_of(trial, index) for trial in trials]
        if all(trial.right for trial in part):
            continue
        factor = usual_factor(_scaled_part, part, _part_matches)
        factor = factor or measured_factor(_scaled_part, part, _part_matches)
        if factor is None:
            return
        fact = f"Part {index + 1} of your result is {times(factor, 'the right one', trials[0])}."
        sentences.append(" ".join([fact, *causes_of(factor, known={})]))
    if sentences:
        yield sentences


def _has_the_right_count(trial: Trial) -> bool:
    return has_parts(trial.expected) and count_parts(trial.got) == len(trial.expected)


def _part_of(trial: Trial, index: int) -> Trial:
    got = trial.got[index]
    expected = trial.expected[index]
    return trial._replace(got=got, expected=expected, right=same(got, expected))


def _scaled_part(trial: Trial, factor: float) -> Any:
    return _multiplied(trial.expected, factor)


def _part_matches(trial: Trial, result: Any) -> bool:
    return same(trial.got, result)


def _scaling(program: Function, argument: str | None) -> Scaled:
    """The program with a factor in one argument or, if none is named, in its result."""
    results: dict[int, Any] = {}  # by trial, since many factors are tried on each

    def with_scaled_result(trial: Trial, factor: float) -> Any:
        if id(trial) not in results:
            results[id(trial)] = outcome(program, *trial.arguments.values())
        return _multiplied(results[id(trial)], factor)

    def with_scaled_argument(trial: Trial, factor: float) -> Any:
        assert argument is not None
        arguments = trial.arguments | {argument: _multiplied(trial.arguments[argument], factor)}
        return outcome(program, *arguments.values())

    return with_scaled_result if argument is None else with_scaled_argument


def _multiplied(value: Any, factor: float) -> Any:
    if has_parts(value):
        return tuple(_multiplied(part, factor) for part in value)
    numbers = as_numbers(value)
    return value if numbers is None else factor * numbers
