"""What can be told about code without running it. This reads bytecode, as source is often lost."""

import dis
import os
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from inspect import signature
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

Function = Callable[..., Any]

STANDARD_LIBRARY = os.path.dirname(dis.__file__) + os.sep
THE_KIT = os.path.dirname(os.path.dirname(__file__)) + os.sep
INSTALL_FOLDERS = ("site-packages", "dist-packages")
PLACEHOLDERS = (lambda: None, lambda: ...)  # A body of `pass` or `...` compiles as the first.


def is_installed(frame: FrameType) -> bool:
    """Whether this is code of Python's, of an installed library's or of the kit's."""
    return _is_installed_file(frame.f_globals.get("__file__") or "")


@cache
def _is_installed_file(file: str) -> bool:
    if file.startswith((STANDARD_LIBRARY, THE_KIT)):
        return True
    return any(folder in file for folder in INSTALL_FOLDERS)


def is_the_learners(frame: FrameType) -> bool:
    """Learners write in cells and single files. A package is a library, even in a checkout."""
    return not is_installed(frame) and not frame.f_globals.get("__package__")


def attempted(function: Function) -> bool:
    """False if the function does nothing at all, or only raises NotImplementedError."""
    if not isinstance(function, FunctionType):
        return True
    operations = _operations(function)
    if operations[0] == ("LOAD_GLOBAL", "NotImplementedError"):
        return False
    return all(operations != _operations(placeholder) for placeholder in PLACEHOLDERS)


def _operations(function: Function) -> list[tuple[str, Any]]:
    """What Python does to run the function, step by step. A docstring or comment adds nothing."""
    steps = dis.get_instructions(function)
    return [(step.opname, step.argval) for step in steps if step.opname not in ("RESUME", "NOP")]


def parameter_names(function: Function) -> list[str]:
    try:
        return list(signature(function).parameters)
    except ValueError:  # Some built-in functions, such as max, do not say.
        return []


def can_take(function: Function, count: int) -> bool:
    """False if the function is known not to take this many arguments."""
    try:
        signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:
        return True
    return True


def own_functions(function: Function) -> list[FunctionType]:
    """The function, then those of the same notebook that it calls, directly or not."""
    if not isinstance(function, FunctionType):
        return []
    found = [function]
    for caller in found:  # The list grows as it is read.
        for value in globals_read(caller).values():
            is_own = isinstance(value, FunctionType) and value.__globals__ is function.__globals__
            if is_own and value not in found:
                found.append(value)
    return found


def borrowed_data(function: Function) -> dict[str, Any]:
    """What a function takes from the notebook around it, other than modules and functions."""
    return {
        name: value
        for own in own_functions(function)
        for name, value in globals_read(own).items()
        if not callable(value) and not isinstance(value, ModuleType)
    }


def dependencies(function: Function) -> list[object]:
    """The function, and all that it takes from the notebook, directly or through its helpers."""
    owns = own_functions(function)
    return [function, *(value for own in owns for value in globals_read(own).values())]


def mentions(function: Function, name: str) -> bool:
    """Whether the function uses a name, alone or after a dot, for something not its own."""
    owns = own_functions(function)
    if any(own.__name__ == name for own in owns[1:]):
        return False
    codes = [code for own in owns for code in _nested(own.__code__)]
    return any(name in code.co_names for code in codes)


def globals_read(function: FunctionType) -> dict[str, Any]:
    names = _global_names(function.__code__)
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


@lru_cache
def _global_names(code: CodeType) -> list[str]:
    return [step.argval for step in _all_steps(code) if step.opname == "LOAD_GLOBAL"]


def unused_parameters(function: Function) -> set[str]:
    """Those whose names appear nowhere in its body."""
    if not isinstance(function, FunctionType) or hasattr(function, "__wrapped__"):
        return set()
    used: set[object] = set()
    for step in _all_steps(function.__code__):  # One step may load two names.
        used.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    return set(parameter_names(function)) - used


def _all_steps(code: CodeType) -> list[dis.Instruction]:
    return [step for each in _nested(code) for step in dis.get_instructions(each)]


def _nested(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of each function or comprehension inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
