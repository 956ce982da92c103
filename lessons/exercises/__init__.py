"""The course's exercises, one file each, and the functions that find them by name."""

import sys
from collections import ChainMap
from difflib import get_close_matches
from importlib import import_module
from pkgutil import iter_modules

from downhill_kit import checking
from downhill_kit.checking import Exercise, Function, Result, Shown

from .. import maths

# Each file here is an exercise of that name. What several of them use is in the folder `shared`.
NAMES = [file.name for file in iter_modules(__path__) if not file.ispkg]
COURSE = checking.Course(maths, lambda name: find(name) if name in NAMES else None)


def check(name: str | Exercise, function: Function | None = None) -> Result:
    """Try `function` as the answer to an exercise: one of the course's by name, or your own.

    With no function, it tries the caller's function that has the exercise's name.
    """
    exercise = find(name)
    if function is None:
        caller = sys._getframe(1)
        function = ChainMap(caller.f_locals, caller.f_globals).get(exercise.name)
        if not callable(function):
            return checking.not_attempted(exercise.name)
    return checking.check(exercise, function, COURSE)


def hints(name: str | Exercise) -> Shown:
    """An exercise's hints, which open one at a time, and then its solution."""
    return checking.hints(find(name), library=maths)


def yours_or_ours(name: str | Exercise, function: Function) -> Function:
    """`function` if it passes the exercise's check, and otherwise the solution. It prints which."""
    exercise = find(name)
    if checking.passes(exercise, function):
        print(f"Using your {exercise.name}.")
        return function
    print(f"Using the course's {exercise.name}, until yours passes its check.")
    return exercise.solution


def source(*functions: Function) -> Shown:
    """The code of functions such as `maths.cost`, ready to be pasted into a cell."""
    return checking.source(list(functions), library=maths)


def find(name: str | Exercise) -> Exercise:
    """A record is loaded only when it is wanted, since making it runs all its cases."""
    if isinstance(name, Exercise):
        return name
    if not isinstance(name, str):
        raise ValueError(
            'The exercise comes first: a name in quotes, as in "cost", or an Exercise.'
        )
    if name not in NAMES:
        nearest = get_close_matches(name, NAMES) or NAMES
        raise ValueError(
            f"There is no exercise called {name!r}. Try: {', '.join(nearest)}. "
            "For one of your own, give the Exercise itself."
        )
    return import_module(f".{name}", __name__).EXERCISE
