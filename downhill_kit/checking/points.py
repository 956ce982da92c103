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
    message = result.message if result.attempted else f"{exercise.name}: not attempted."
    display(replace(result, message=f"{heading}\n{message}"))
    return earned


def points_for_number(
    name: str,
    answer: Any,
    right: float,
    within: Mapping[float, float],
    mistakes: Mapping[str, float] | None = None,
) -> float:
    """The points for an answer that is one number.

    within: {an error, as a fraction of the right answer: its points}. The best counts.
    mistakes: {what to say: the number that a usual mistake gives}.
    """
    if answer is None:
        display(Result(name, passed=False, message=f"{name}: not attempted.", attempted=False))
        return 0
    number = one_number(answer)
    if number is None:
        display(check_number(name, answer))
        return 0

    def is_near(target: float, fraction: float) -> bool:
        return abs(number - target) <= fraction * abs(target)

    earned = max(
        (worth for fraction, worth in within.items() if is_near(right, fraction)), default=0
    )
    passed = earned == max(within.values())
    lines = [f"{name}: you gave {number:.6g}, and the answer for your data is {right:.6g}."]
    if not passed:
        lines.append(f"Full marks need it to within {100 * min(within):g}%.")
        lines += [cause for cause, got in (mistakes or {}).items() if is_near(got, min(within))]
    display(Result(name, passed=passed, message="\n".join(lines)))
    return earned
