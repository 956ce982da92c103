"""Runs the hidden tests in a submission's kernel, apart from the student's names.

This defeats printing, and replacing names. It cannot defeat code that is written to attack it.
"""

import ast
import builtins
import sys
from contextlib import suppress
from numbers import Real
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from IPython.display import display
from IPython.utils.capture import capture_output

from ... import checking
from . import RESULT_TYPE

LIBRARIES = ("builtins", "numpy")


class HiddenTests:
    def __init__(self, student_id: str, set_up: list[str], packages: list[str]) -> None:
        """Make this before any of the student's code has run."""
        self.students_names = vars(sys.modules["__main__"])
        self.students_names.update(exit=sys.exit, quit=sys.exit)  # IPython's own end the kernel.
        self.set_up = set_up
        # Python looks here last, so a student who sets no ID still gets the right data.
        vars(builtins)["STUDENT_ID"] = student_id
        # A test looks among its own names, then Python's, and only then the student's.
        self.fallback = dict(vars(builtins))
        self.names = self._names_for(student_id)
        self.to_retry: dict[str, dict[str, Any]] = {}  # a test's source, and the names that it had

        self.packages = packages
        self.modules = _loaded([*packages, *LIBRARIES])
        owners = list(self.modules.values())
        owners += [checking.Exercise, checking.Result]
        self.originals = [(owner, dict(vars(owner))) for owner in owners]

    def take_id(self, token: str) -> None:
        """Show the ID that the student's cells have set, and give the tests its data."""
        typed = None  # unless the assignment asks for an ID
        if any("STUDENT_ID" in _names_in(source) for source in self.set_up):
            typed = str(self.students_names.get("STUDENT_ID", "")).strip()
        self._undo_replacements()
        display({RESULT_TYPE: {"token": token, "id": typed}}, raw=True)
        if typed:
            self.names = self._names_for(typed)

    def run(self, visible: str, source: str, most: float, token: str) -> None:
        """Run a test cell. A test earns nothing unless this gets as far as showing its token."""
        with suppress(Exception), capture_output():  # The student's cells may use its names.
            exec(visible, self.students_names)
        self.to_retry[source] = dict(self.names)
        try:
            if self._score(source, self.names, most, token) == most:
                del self.to_retry[source]
        except KeyboardInterrupt:  # It ran out of time, and would again.
            del self.to_retry[source]
            raise

    def retry(self, source: str, most: float, token: str) -> None:
        """Run a test that lost points again, now that all the student's cells have run."""
        if source in self.to_retry:
            self._score(source, self.to_retry[source], most, token)

    def _score(self, source: str, names: dict[str, Any], most: float, token: str) -> float:
        self._undo_replacements()
        self.fallback.update(self.students_names | vars(builtins))
        value = _evaluate(source, names)
        points = most
        if isinstance(value, checking.Result):
            display(value)
        if isinstance(value, Real) and not isinstance(value, bool):
            points = float(value)
        elif value is not None and not value:
            points = 0.0
        display({RESULT_TYPE: {"token": token, "points": points}}, raw=True)
        return points

    def _names_for(self, student_id: str) -> dict[str, Any]:
        names = {"__builtins__": self.fallback, "__name__": "tests", "STUDENT_ID": student_id}
        for source in self.set_up:
            _evaluate(source, names)
        return names

    def _undo_replacements(self) -> None:
        for name in _loaded(self.packages):  # One that the student loaded will be loaded afresh.
            del sys.modules[name]
        sys.modules.update(self.modules)
        for owner, original in self.originals:
            for name, value in original.items():
                if vars(owner).get(name) is not value:
                    setattr(owner, name, value)
            if owner.__name__.partition(".")[0] in self.packages:
                for name in vars(owner).keys() - original.keys():
                    delattr(owner, name)


def _parse(source: str) -> ast.Module:
    return ast.parse(TransformerManager().transform_cell(source))


def _names_in(source: str) -> set[str]:
    return {node.id for node in ast.walk(_parse(source)) if isinstance(node, ast.Name)}


def _evaluate(source: str, names: dict[str, Any]) -> Any:
    """Run a cell, and give the value of its last line."""
    cell = _parse(source)
    last: ast.expr = ast.Constant(None)
    if cell.body and isinstance(ending := cell.body[-1], ast.Expr):
        last = ending.value
        cell.body.pop()
    exec(compile(cell, "<test>", "exec"), names)
    expression = ast.fix_missing_locations(ast.Expression(last))
    return eval(compile(expression, "<test>", "eval"), names)


def _loaded(packages: list[str]) -> dict[str, Any]:
    modules = dict(sys.modules)
    return {name: modules[name] for name in modules if name.partition(".")[0] in packages}
