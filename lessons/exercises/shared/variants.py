"""Wrong programs that are put together from stages, so that several slips are named at once."""

from functools import partial
from itertools import product

from downhill_kit.checking import Function

Variant = tuple[str, Function]  # what is wrong with one way to do a stage, and the code for it
RIGHT = ""  # Nothing is wrong with it.


def wrong_programs(program: Function, *stages: list[Variant]) -> list[tuple[str, Function]]:
    """A program for each choice of one variant for every stage, with all that is wrong with it.

    `program` takes one function for each stage, and then the arguments of the exercise.
    """
    found: list[tuple[str, Function]] = []
    for variants in product(*stages):
        faults = [line for fault, _ in variants for line in fault.splitlines()]
        functions = [function for _, function in variants]
        if faults:
            each_once = dict.fromkeys(faults)
            found.append(("\n".join(each_once), partial(program, *functions)))
    return found
