"""Run a learner's function so that nothing it does can spoil the notebook.

A loop that never ends is stopped with `sys.settrace`, as a debugger would stop it: Python calls us
before each of the learner's lines, and we look at the clock.
"""

import dis
import gc
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from types import FrameType
from typing import Any

import numpy as np

from .failures import LearnerError, NotAttempted, TooSlow, explain
from .figures import held_figures
from .inspecting import Function, is_installed
from .time_limit import TimeLimit

# `while True: pass` is one jump to itself, which Python 3.11 does not report as a line.
SPIN = bytes([dis.opmap["JUMP_BACKWARD"], 1])
DEEPEST = 10  # lists within lists, in a result


class OutOfTime(BaseException):
    """Raised inside the learner's code, where `except Exception` must not catch it."""


def is_too_deep(result: Any) -> bool:
    """Each list is looked into once at each depth, however often it appears there."""
    level = [result]
    for _ in range(DEEPEST + 1):
        lists = {id(value): value for value in level if isinstance(value, list | tuple)}
        if not lists:
            return False
        level = [entry for each in lists.values() for entry in each]
    return True


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """In a kernel that holds many objects, one collection can use up a frame's whole time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Guarded:
    """A function that runs silently, on copies of its arguments, for a limited time."""

    def __init__(self, function: Function, time_limit: TimeLimit) -> None:
        self.function = function
        self.time_limit = time_limit
        self.printed = ""  # by the latest call
        self.figures: list[Any] = []  # that the latest call drew with pyplot
        self.arguments: tuple[Any, ...] = ()  # as the latest call left them

    def __call__(self, *arguments: Any) -> Any:
        from IPython.utils.capture import capture_output

        self.arguments = deepcopy(arguments)
        with (
            capture_output() as output,
            held_figures() as self.figures,
            np.errstate(all="ignore"),
            warnings.catch_warnings(action="ignore"),
            no_garbage_collection(),
        ):
            try:
                result = self._run_watched()
            except OutOfTime:
                message = "Your function ran out of time. A loop never ends, or is very slow."
                raise TooSlow(message) from None
            except NotImplementedError as error:
                raise NotAttempted from error
            except (Exception, SystemExit) as error:
                raise LearnerError(explain(error)) from error
            finally:
                self.printed = output.stdout + output.stderr
        if is_too_deep(result):  # numpy may never finish making an array of it.
            raise LearnerError(
                f"The result has lists within lists, over {DEEPEST} deep. "
                "Look for a slip such as costs.append(costs), in place of costs.append(cost)."
            )
        return result

    def _run_watched(self) -> Any:
        if self.time_limit.is_spent():
            raise OutOfTime
        earlier_tracer = sys.gettrace()
        self.time_limit.start()
        sys.settrace(self._on_call)
        try:
            return self.function(*self.arguments)
        finally:
            sys.settrace(earlier_tracer)
            self.time_limit.stop()

    # Python calls these three as the function runs. Each returns what to call next in that frame.

    def _on_call(self, frame: FrameType, event: str, value: object) -> Function | None:
        if not self.time_limit.running:  # An import is under way.
            return None
        if frame.f_code.co_filename == "<frozen importlib._bootstrap>":
            self.time_limit.stop()
            return self._on_import
        if is_installed(frame):  # A library that is stopped halfway may be left broken.
            return None
        frame.f_trace_opcodes = SPIN in frame.f_code.co_code
        return self._on_line

    def _on_import(self, frame: FrameType, event: str, value: object) -> Function:
        if event == "return":
            self.time_limit.start()
        return self._on_import

    def _on_line(self, frame: FrameType, event: str, value: object) -> Function:
        if event in ("line", "opcode") and self.time_limit.is_spent():
            raise OutOfTime
        return self._on_line


def guarded(function: Function, seconds: float) -> Guarded:
    """The function under guard. All its calls share `seconds`. Any failure is a LearnerError."""
    return Guarded(function, TimeLimit(seconds))
