"""A learner's function inside a lab: kept up to date, guarded, and compared with the right one."""

import sys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, as_numbers
from ..checking import Function, LearnerError, NotAttempted, attempted, guarded

SECONDS_A_FRAME = 0.4
FAR = 1e30  # off any panel, yet safe to square
RELATIVE_TOLERANCE = 1e-4
TOLERANCE_OF_THE_LARGEST = 1e-6  # lets an entry that should be 0 be round-off
ABSOLUTE_TOLERANCE = 1e-9


def _notebook() -> dict[str, Any]:
    return vars(sys.modules["__main__"])


def _name_in_notebook(function: Function) -> str | None:
    """Its own name if it still has that, or else any other but IPython's _ and _5."""
    names = [name for name, value in _notebook().items() if value is function]
    if getattr(function, "__name__", None) in names:
        return function.__name__
    return next((name for name in names if not name.startswith("_")), None)


class LearnersFunction:
    """It follows the function's name, so running the cell that defines it updates the lab."""

    def __init__(self, function: Function) -> None:
        if not callable(function):
            raise ValueError("Pass your function itself, by its name, with no brackets after it.")
        self.first_version = function
        self._latest = function
        self._name = _name_in_notebook(function)

    def latest(self) -> Function:
        named = _notebook().get(self._name) if self._name else None
        if callable(named):  # A later cell may use the name for a number, as in `for step in`.
            self._latest = named
        return self._latest

    def guarded_for_one_frame(self, seconds: float = SECONDS_A_FRAME) -> Function:
        """The function, made safe to call. Its calls share `seconds`."""
        if not attempted(self.latest()):
            raise NotAttempted
        return guarded(self.latest(), seconds)

    def for_one_frame(self, shape: tuple[int, ...], seconds: float = SECONDS_A_FRAME) -> Function:
        """The same, and held to returning finite numbers of a shape."""
        safe = self.guarded_for_one_frame(seconds)
        return lambda *arguments: finite_numbers(safe(*arguments), shape)


def learners_function(function: Function | None) -> LearnersFunction | None:
    """For a lab's argument, which is None when the learner gives no function."""
    return None if function is None else LearnersFunction(function)


def finite_numbers(result: object, shape: tuple[int, ...]) -> Array:
    """A learner's result as an array that can be drawn, or else a LearnerError."""
    numbers = as_numbers(result)
    squeezed = tuple(size for size in shape if size != 1)
    if numbers is None or numbers.squeeze().shape != squeezed:
        wanted = f"{' × '.join(map(str, shape))} numbers" if squeezed else "one number"
        raise LearnerError(f"Your function must return {wanted}.")
    if not np.isfinite(numbers).all():
        raise LearnerError("Your function returned something infinite, or not a number.")
    return np.clip(numbers.reshape(shape), -FAR, FAR)


def verdict(yours: ArrayLike, right: ArrayLike, right_is: str = "drawn in grey") -> str:
    """Whether the learner's numbers match the course's own, as far as both go."""
    yours = np.atleast_1d(yours)
    right = np.clip(np.atleast_1d(right), -FAR, FAR)
    count = min(len(yours), len(right))
    if count == 0:
        return "Take a step, to try your function."
    slack = TOLERANCE_OF_THE_LARGEST * np.abs(right[:count]).max() + ABSOLUTE_TOLERANCE
    if np.allclose(yours[:count], right[:count], rtol=RELATIVE_TOLERANCE, atol=slack):
        return "Your function gives the right answer here. The check tries other cases too."
    return f"Your function's answer differs from the right one, which is {right_is}."
