"""Points for homework's hidden tests. What these show becomes the student's feedback."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from IPython.display import display

from .checker import Result, check
from .exercise import Exercise
from .inspecting import Function
from .worked import check_number, one_number


def points(worth: float, exercise: Exercise, function: Function, part: str = "") -> float:
    """`worth` if the function passes the exercise, and otherwise 0. `part` says what is tried."""
    result = check(exercise, function)
    earned = worth if result.passed else 0
    heading = f"{part or 'Points'}: {earned:g} of {worth:g}."
    display(replace(result, message=f"{heading}\n{result.message}"))
    return earned


def points_for_number(name: str, answer: Any, right: float, within: Mapping[float, float]) -> float:
    """`within` is {an error, as a fraction of the right answer: its points}. The best counts."""
    number = one_number(answer)
    if number is None:
        display(check_number(name, answer))
        return 0
    error = abs(number - right)
    met = [worth for fraction, worth in within.items() if error <= fraction * abs(right)]
    earned = max(met, default=0)
    message = (
        f"{name}: you gave {number:.6g}, and the answer for your data is {right:.6g}.\n"
        f"Full marks need it to within {100 * min(within):g}%."
    )
    display(Result(name, passed=earned == max(within.values()), message=message))
    return earned
