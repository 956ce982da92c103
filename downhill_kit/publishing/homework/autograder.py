"""Running a rebuilt notebook in the sandbox, and giving its cells outputs that nbgrader scores."""

import json
import secrets
import time
from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_output

from . import executing, hidden_tests
from .handout import above_the_answers, is_test, name_of, set_up_cells
from .rebuilding import Rebuilt
from .sandbox import Completed, Limit, Sandbox
from .uploads import as_text

ATTEMPTS = 3  # Each leaves out the cell that ended the one before.
SLOW_CELLS = 4  # A submission has time for this many cells that use all of theirs.
LONGEST_QUOTE = 200  # of an ID or an error, in a row of the marks
# jsonschema does without this parser of web addresses, which takes a second to import.
LAUNCH = f"""
import sys
sys.modules["rfc3987_syntax"] = None
from {executing.__name__} import main
main()
"""
# Among Python's own names, the tests outlast a student's `%reset`.
OPENING = f"""
import builtins
from {hidden_tests.__name__} import HiddenTests as _HiddenTests
builtins._tests = _HiddenTests({{student_id!r}}, {{set_up!r}}, {{packages!r}})
"""
STOPS: dict[object, str] = {  # what stopped a cell, and what to say of it
    executing.TIMEOUT: "ran out of time",
    "TooSlow": "ran out of time",
    "MemoryError": "ran out of memory",
    Limit.TIME: "ran out of time",
    Limit.MEMORY: "ran out of memory",
    Limit.PROCESSES: "started too many processes",
    None: "crashed Python",
}


@dataclass
class CellOutcome:
    text: str = "It was not run."
    pictures: list[str] = field(default_factory=list)
    points: float = 0
    typed_id: str | None = None
    stopped: str | None = None  # why, in the words of STOPS
    error: str | None = None  # the name of an exception that was raised


@dataclass
class Step:
    """Code for the kernel, and what came of it."""

    source: str
    most: float = 0  # the points that it can earn
    outcome: CellOutcome | None = None


class Run(NamedTuple):
    typed_id: str | None  # None if the assignment asks for no ID
    notes: list[str]


@dataclass(frozen=True)
class Autograder:
    sandbox: Sandbox
    tests: dict[str, str]  # each test cell's whole source, by its name
    seconds: int  # for one cell

    def run(self, rebuilt: Rebuilt, student_id: str, *, take_id: bool) -> Run:
        """Fill in the outputs. With `take_id`, an ID in the notebook replaces `student_id`."""
        cells = list(filter(_has_code, rebuilt.notebook.cells))
        token = secrets.token_hex()
        steps = [self._step(cell, token) for cell in cells]
        retries = {
            name: Step(f"_tests.retry({self.tests[name]!r}, {step.most}, {token!r})", step.most)
            for cell, step in zip(cells, steps, strict=True)
            if (name := name_of(cell)) and name in rebuilt.may_retry
        }
        id_step = Step(f"_tests.take_id({token!r})")
        in_order = [*steps, *retries.values()]
        if take_id:
            in_order.insert(len(above_the_answers(cells)), id_step)
        self._run_steps(self._opening(cells, student_id), in_order, token)

        notes = list(rebuilt.notes)
        errors = []
        lost = False
        for cell, step in zip(cells, steps, strict=True):
            name = name_of(cell) or "a cell of the student's own"
            outcome = step.outcome or CellOutcome()
            retried = retries[name].outcome if name in retries else None
            if retried and retried.points > outcome.points:
                outcome = retried
                notes.append(f"The points for {name} needed code that stands below its test.")
            give_outputs(cell, outcome)
            if outcome.points < step.most:
                lost = True
                notes += rebuilt.doubts[name]
            if step.outcome is None:
                notes.append("The last cells were not run.")
            elif outcome.stopped:
                notes.append(f"The code {outcome.stopped} in {name}.")
            elif outcome.error and cell in set_up_cells(cells):
                notes.append(f"The cell {name} failed: {outcome.text:.{LONGEST_QUOTE}}")
            elif outcome.error:
                errors.append(f"{outcome.error} in {name}")
        if lost and errors:
            notes.append(f"The code raised {', '.join(dict.fromkeys(errors)):.{LONGEST_QUOTE}}.")
        typed_id = id_step.outcome.typed_id if id_step.outcome else None
        return Run(typed_id, list(dict.fromkeys(notes)))

    def _run_steps(self, opening: str, steps: list[Step], token: str) -> None:
        """Give an outcome to each step that is reached."""
        deadline = time.monotonic() + executing.START_SECONDS + SLOW_CELLS * self.seconds
        waiting = list(steps)
        for _ in range(ATTEMPTS):
            completed = self._execute([opening, *(step.source for step in waiting)], deadline)
            reports = _reports(completed)
            for step, report in zip(waiting, reports, strict=False):
                step.outcome = _outcome(report, step.most, token)
            if len(reports) >= len(waiting):
                break
            stopped = _why_stopped(completed)
            waiting.pop(len(reports)).outcome = CellOutcome(f"It {stopped}.", stopped=stopped)
            if time.monotonic() > deadline:
                break

    def _opening(self, cells: list[NotebookNode], student_id: str) -> str:
        set_up = [cell.source for cell in set_up_cells(cells)]
        packages = [package.name for package in self.sandbox.packages]
        return OPENING.format(student_id=student_id, set_up=set_up, packages=packages)

    def _step(self, cell: NotebookNode, token: str) -> Step:
        if not is_test(cell):
            return Step(cell.source)
        whole = self.tests[cell.metadata.nbgrader.grade_id]
        most = cell.metadata.nbgrader.points
        return Step(f"_tests.run({cell.source!r}, {whole!r}, {most}, {token!r})", most)

    def _execute(self, sources: list[str], deadline: float) -> Completed:
        job = {
            "cells": sources,
            "seconds": self.seconds,
            "memory": self.sandbox.memory,
            "handout": self.sandbox.handout_inside,
        }
        return self.sandbox.run(["-c", LAUNCH], json.dumps(job), deadline)


class CouldNotStart(Exception):
    """The notebook failed before any of the student's code had run."""


def _has_code(cell: NotebookNode) -> bool:
    """A test that is all hidden looks empty."""
    return is_test(cell) or (cell.cell_type == "code" and bool(cell.source.strip()))


def _reports(completed: Completed) -> list[str]:
    """A line for each of the notebook's cells that came to an end."""
    lines = completed.stdout.splitlines()
    if not lines:
        last_words = completed.stderr.strip().rpartition("\n")[2]
        raise CouldNotStart(last_words or f"it {_why_stopped(completed)}")
    opening = _outcome(lines[0], most=0, token="")
    if opening.error:
        raise CouldNotStart(opening.text)
    return lines[1:]


def _why_stopped(completed: Completed) -> str:
    ignored_interrupt = completed.status == executing.IGNORED_INTERRUPT
    return STOPS[Limit.TIME if ignored_interrupt else completed.limit]


def _outcome(line: str, most: float, token: str) -> CellOutcome:
    """The line comes from the sandbox, so it may hold anything."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        report = json.loads(line)
        errors = [as_text(error) for error in report["errors"]]
        outcome = CellOutcome(
            text=as_text(report["text"]),
            pictures=[b64encode(b64decode(data)).decode() for data in report["pictures"]],
            stopped=next((STOPS[error] for error in errors if error in STOPS), None),
            error=errors[0] if errors else None,
        )
        result = report["result"]
        if result and result["token"] == token:
            earned = float(result.get("points", 0))
            outcome.points = min(earned, most) if earned > 0 else 0
            if result.get("id") is not None:
                outcome.typed_id = as_text(result["id"])[:LONGEST_QUOTE]
        return outcome
    return CellOutcome("Its output could not be read.", error="an unknown error")


def give_outputs(cell: NotebookNode, outcome: CellOutcome) -> None:
    """Only text and pictures. nbgrader takes a test's result as its points."""
    cell.outputs = [new_output("display_data", {"image/png": data}) for data in outcome.pictures]
    if outcome.text:
        cell.outputs.append(new_output("stream", text=outcome.text))
    if is_test(cell):
        cell.outputs.append(new_output("execute_result", {"text/plain": str(outcome.points)}))
