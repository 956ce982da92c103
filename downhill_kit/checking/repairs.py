"""Repaired copies of a learner's function. A repair that works is proof of what was wrong."""

from collections.abc import Callable, Iterator
from itertools import islice, product
from numbers import Integral
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from ..arrays import as_numbers
from .edits import possible_edits
from .exercise import Exercise
from .inspecting import Function, borrowed_data, parameter_names
from .rewriting import Edit, copy_of
from .trials import first_array, size_of

MOST_REPAIRS = 60


class Replacement(NamedTuple):
    """What a name from the notebook was perhaps meant to be."""

    name: str
    code: str  # as the learner would write it
    value: Callable[[dict[str, Any]], Any]  # from a case's arguments

    @property
    def message(self) -> str:
        return (
            f"It takes {self.name} from elsewhere in the notebook, so {self.name} stays the same "
            f"when the function is given other data. Use {self.code} in its place."
        )


class Repair(NamedTuple):
    messages: list[str]
    function: Function


def possible_repairs(exercise: Exercise, function: Function) -> list[Repair]:
    """The function with borrowed names replaced, an edit made, or both. The smallest come first.

    If its def line has the right names in another order, each repair also puts that right.
    """
    if not isinstance(function, FunctionType):
        return []
    # For each borrowed name, what may replace it. None leaves the name, or the source, as it is.
    options = [
        [*_replacements(exercise, name, value), None]
        for name, value in borrowed_data(function).items()
    ]
    edits = [None, *possible_edits(function)]
    repairs = []
    choices = product(*options)  # Each choice has one option for every borrowed name.
    combinations = ((choice, edit) for choice in choices for edit in edits)
    for choice, edit in islice(combinations, MOST_REPAIRS):
        replacements = [replacement for replacement in choice if replacement]
        if replacements or edit or has_names_in_another_order(exercise, function):
            repairs.append(_repaired(exercise, function, replacements, edit))
    return sorted(repairs, key=lambda repair: len(repair.messages))


def has_names_in_another_order(exercise: Exercise, function: Function) -> bool:
    if not isinstance(function, FunctionType):
        return False
    names = parameter_names(function)
    return names != exercise.argument_names and set(names) == set(exercise.argument_names)


def _replacements(exercise: Exercise, name: str, value: Any) -> Iterator[Replacement]:
    arguments = exercise.ordinary_cases[0].arguments
    if name in arguments:  # The learner's def line calls this argument something else.
        yield _argument(name, name)
        return
    table = first_array(arguments)
    if table and isinstance(value, Integral):
        yield Replacement(name, f"len({_rows_name(exercise)})", lambda given: len(given[table]))
        if len(size_of(arguments)) == 2:
            yield Replacement(name, f"{table}.shape[1]", lambda given: given[table].shape[1])
    for other in arguments:
        if as_numbers(value) is not None and _dimensions(arguments[other]) == _dimensions(value):
            yield _argument(name, other)


def _argument(name: str, argument: str) -> Replacement:
    return Replacement(name, f"the argument that holds {argument}", lambda given: given[argument])


def _dimensions(value: Any) -> int | None:
    numbers = as_numbers(value)
    return None if numbers is None else numbers.ndim


def _rows_name(exercise: Exercise) -> str | None:
    """The plainest argument to count rows by: a flat array with one entry for each, if any."""
    cases = [case.arguments for case in exercise.ordinary_cases]
    for name in exercise.argument_names:
        is_flat = _dimensions(cases[0][name]) == 1
        if is_flat and all(np.shape(case[name]) == size_of(case)[:1] for case in cases):
            return name
    return first_array(cases[0])


def _repaired(
    exercise: Exercise, function: Function, replacements: list[Replacement], edit: Edit | None
) -> Repair:
    copy = copy_of(function, edit)
    by_name = has_names_in_another_order(exercise, function)

    def repaired(*arguments: Any) -> Any:
        given = dict(zip(exercise.argument_names, arguments, strict=True))
        for replacement in replacements:
            copy.__globals__[replacement.name] = replacement.value(given)
        return copy(**given) if by_name else copy(*arguments)

    messages = [edit.message] if edit else []
    messages += [replacement.message for replacement in replacements]
    return Repair(messages, repaired)
