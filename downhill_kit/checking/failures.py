"""The ways in which a learner's function can fail to return, in plain words."""

import linecache
import re
import traceback
from textwrap import shorten
from typing import Any

from .inspecting import is_the_learners

LONGEST_QUOTE = 300  # characters of Python's own message

MEANINGS = {  # words in an exception of Python's or numpy's, and what they mean
    ("not aligned", "mismatch in its core dimension"): (
        "The shapes in a matrix product do not fit: the last size on the left must equal the "
        "first on the right."
    ),
    ("does not have enough dimensions",): (
        "One side of a matrix product is a single number, and @ needs an array on each side."
    ),
    ("broadcast",): ("Two arrays are combined entry by entry, but their shapes differ."),
    ("inhomogeneous",): ("Things of different shapes are used as one array."),
    ("values to unpack",): (
        "Several things are given names at once, but there are too few names, or too many."
    ),
    ("pow(): 'list'",): "A list cannot be raised to a power. np.array turns it into an array.",
    ("must be square",): "solve and inv need a square matrix.",
    ("Singular matrix",): "The matrix has no inverse: some of its columns are made of the others.",
    ("list index out of range",): (
        "The list is too short to have an entry at that position. Counting starts at 0."
    ),
    ("too many indices",): "An array is given more indices than it has axes. A flat one takes one.",
    ("IndexError",): "An index asks for an entry, a row or a column that is not there.",
    ("UnboundLocalError",): (
        "A name is used, but no line of the function that sets it has run yet."
    ),
    ("NameError",): ("A name is used, but nothing with that spelling has been set or imported."),
    ("ZeroDivisionError",): "Something is divided by zero.",
    ("'bitwise_xor'", "for ^"): "In Python a power is written **, not ^.",
    ("for &:", "'bitwise_and'"): 'Join two tests with "and". Python works out & before any <.',
    ("Cannot cast ufunc",): (
        "An array of integers cannot hold fractions. astype(float) makes one that can."
    ),
    ("concatenation axis",): "Arrays that are put side by side need the same number of rows.",
    ("All-NaN",): "Every value here is nan.",
    ("'NoneType'",): ("A value here is None, which is Python's word for nothing."),
    ("object is not callable",): ("Round brackets follow something that is not a function."),
    ("'builtin_function_or_method'", "'function'", "'method'"): (
        "A function is used as if it were a value. Round brackets call it, and give its result."
    ),
    ("slice indices must be integers",): (
        "A position in a slice must be a whole number. / always gives a float, and // does not."
    ),
    ("truth value of an array",): ("An array is used where one True or False is needed."),
    ("positional argument",): "A function is given more or fewer arguments than it takes.",
    ("RecursionError",): "A function keeps calling itself.",
}


class LearnerError(Exception):
    """The learner's function failed. The message says how, in plain words."""


class TooSlow(LearnerError):
    """The learner's function used up its time."""


class NotAttempted(LearnerError):
    """The learner has not written the function yet."""

    def __init__(self, message: str = "Your function is not attempted yet.") -> None:
        super().__init__(message)


def explain(error: BaseException) -> str:
    """An exception in plain words, at the last line of the learner's that it passed through."""
    line, variables = _learners_line(error)
    if line:
        lines = ["Your function stopped at this line:", f"    {line}"]
    else:
        lines = ["Your function stopped."]
    quote = f"{type(error).__name__}: {error}"
    for signs, meaning in MEANINGS.items():
        if any(sign in quote for sign in signs):
            lines.append(meaning)
            break
    if "object is not callable" in quote:
        for name in re.findall(r"(?<![.\w])(\w+)\(", line):
            if name in variables and not callable(variables[name]):
                lines.append(f"Here {name} is a variable of your function, and holds a value.")
    lines.append(f"Python said: {shorten(quote, LONGEST_QUOTE)}")
    return "\n".join(lines)


def _learners_line(error: BaseException) -> tuple[str, dict[str, Any]]:
    """With the variables as they stood there."""
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if is_the_learners(frame):
            return linecache.getline(frame.f_code.co_filename, number).strip(), frame.f_locals
    return "", {}
