"""What each of a learner's lines produced, beside the values that the solution works out.

A value that the solution never makes may be a good one, on another way to the answer. So a line is
blamed only if the function comes right when a worked value is put in place of that line's.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from itertools import chain, repeat
from textwrap import shorten
from types import FunctionType
from typing import Any

from .comparing import count_parts, is_yes_or_no, same
from .describing import INDENT, written
from .exercise import Case, Exercise, outcome
from .guard import is_too_deep
from .inspecting import Function, globals_read
from .rewriting import Source, copy_of, source_of
from .time_limit import TimeLimit
from .trials import run_trial

RECORD = "_record_value"  # the name by which a rewritten function calls its Recorder
SECONDS = 1.0  # for recording, and again for trying worked values
OTHER_CASES = 2  # in which two values must also agree, so that it is not by chance
MOST_PASSES = 100  # of a loop that are kept. The last is always kept.
LONGEST_VALUE = 90  # characters

LOOK_HERE = (
    "This is the first line whose value differs from the solution's. Look at it, and at what leads "
    "to it:"
)
NO_RETURN = "It reached its end without meeting a return."

Values = dict[int, list[Any]]  # for each numbered place in a function, its value on each pass


class Recorder:
    """A rewritten function passes each of its values through this."""

    def __init__(self) -> None:
        self.start()

    def start(self, replacements: dict[int, Iterator[Any]] | None = None) -> Values:
        self.values: Values = defaultdict(list)
        self.replacements = replacements or {}
        self.passes: Counter[int] = Counter()
        return self.values

    def __call__(self, place: int, value: Any) -> Any:
        if place in self.replacements:
            return deepcopy(next(self.replacements[place]))
        kept = "lists within lists"
        if not is_too_deep(value):
            kept = value
            with suppress(Exception):  # Not everything can be copied.
                kept = deepcopy(value)
        self.values[place][MOST_PASSES - 1 :] = [kept]
        self.passes[place] += 1
        return value


def _recorded(place: int, value: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(RECORD, ast.Load()), [ast.Constant(place), value], [])


def _rebuilt(source: Source, recorder: Recorder, **helpers: Function) -> Function:
    ast.fix_missing_locations(source.tree)
    return copy_of(source.function, source.edit(""), **{RECORD: recorder}, **helpers)


def _is_fixed(value: ast.expr) -> bool:
    """Such as 0 or [], which can be read in the line itself."""
    return not any(isinstance(node, ast.Name) for node in ast.walk(value))


def _array_with_a_fixed_entry(node: ast.Assign) -> ast.expr | None:
    """After `P[0, 0] = 0`, it is the whole of P that is worth seeing."""
    match node.targets:
        case [ast.Subscript(ast.Name(name))] if _is_fixed(node.value):
            return ast.Name(name, ast.Load())
    return None


class RecordLines(ast.NodeTransformer):
    """Record what each line assigns, appends or returns. A place is the number of its line."""

    def __init__(self) -> None:
        self.statements: dict[int, ast.stmt] = {}

    def _record(self, statement: ast.stmt, value: ast.expr) -> ast.expr:
        if statement.lineno in self.statements:  # It follows a semicolon.
            return value
        self.statements[statement.lineno] = statement
        return _recorded(statement.lineno, value)

    def visit_Assign(self, node: ast.Assign) -> ast.stmt | list[ast.stmt]:
        if array := _array_with_a_fixed_entry(node):
            return [node, ast.Expr(self._record(node, array))]
        if not _is_fixed(node.value):
            node.value = self._record(node, node.value)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        total = ast.parse(ast.unparse(node.target), mode="eval").body
        return [node, ast.Assign([node.target], self._record(node, total))]

    def visit_Return(self, node: ast.Return) -> ast.stmt:
        node.value = self._record(node, node.value or ast.Constant(None))
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        match node.value:
            case ast.Call(ast.Attribute(_, "append"), [entry]) as call:
                call.args = [self._record(node, entry)]
        return node


class WorkedSolution(ast.NodeTransformer):
    """The solution, made to record every operation in it and in the helpers of its own package."""

    def __init__(self, solution: Function) -> None:
        self.recorder = Recorder()
        self.places = 0
        self.names: dict[int, str] = {}  # of the places that the solution itself gives a name to
        self.function = self._rewritten(solution, callers=[])

    def _rewritten(self, function: Function, callers: list[Function]) -> Function:
        source = source_of(function)
        if source is None or function in callers:
            return function
        self.is_helper = bool(callers)
        self.visit(source.tree)
        package = source.function.__globals__.get("__package__")
        helpers = {
            name: self._rewritten(value, [*callers, function])
            for name, value in globals_read(source.function).items()
            if isinstance(value, FunctionType) and value.__globals__.get("__package__") == package
        }
        return _rebuilt(source, self.recorder, **helpers)

    def _record(self, node: ast.expr) -> ast.expr:
        self.places += 1
        return _recorded(self.places, node)

    def visit_BinOp(self, node: ast.BinOp | ast.Call | ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        return self._record(node) if is_read else node

    visit_Call = visit_Subscript = visit_BinOp

    def visit_Assign(self, node: ast.Assign) -> ast.stmt | list[ast.stmt]:
        if array := _array_with_a_fixed_entry(node):
            return [node, ast.Expr(self._named(array, array))]
        if not _is_fixed(node.value):
            node.value = self._named(node.targets[0], self.visit(node.value))
        return node

    def _named(self, target: ast.expr, value: ast.expr) -> ast.expr:
        recorded = self._record(value)
        if not self.is_helper:
            self.names[self.places] = ast.unparse(target).strip("()")
        return recorded

    def values(self, case: Case) -> Values:
        values = self.recorder.start()
        outcome(self.function, *case.arguments.values())
        return values


class Trace:
    """A wrong function and the solution, recorded on the same cases. The first is the one shown."""

    def __init__(self, exercise: Exercise, source: Source, failing: Case) -> None:
        self.exercise = exercise
        self.source = source
        self.cases = [failing, *exercise.ordinary_cases[-OTHER_CASES:]]
        lines = RecordLines()
        lines.visit(source.tree)
        self.statements = lines.statements
        tests = [node for node in ast.walk(source.tree) if isinstance(node, ast.If)]
        self.conditional = {
            line for test in tests for line in range(test.lineno, (test.end_lineno or 0) + 1)
        }
        self.recorder = Recorder()
        self.function = _rebuilt(source, self.recorder)

        self.yours = []
        time_limit = TimeLimit(SECONDS)
        for case in self.cases:
            self.yours.append(self.recorder.start())
            trial = run_trial(exercise, self.function, case, time_limit)
            if case is failing:
                self.passes = self.recorder.passes
                ran = [self.statements[line] for line in self.passes]
                has_returned = any(isinstance(statement, ast.Return) for statement in ran)
                self.met_no_return = trial.got is None and not has_returned
        solution = WorkedSolution(exercise.solution)
        self.worked = []
        for case in self.cases:
            self.worked.append(solution.values(case))
            if case is failing:
                self.worked_passes = solution.recorder.passes
        self.worked_names = solution.names

    def agrees(self, line: int, index: int) -> bool:
        """Whether the line's value, on that pass of its loop, is always one of the worked ones."""
        if isinstance(self.statements.get(line), ast.Return | None):
            return False

        def agree(yours: Values, worked: Values, place: int) -> bool:
            passes = _by_pass(worked[place], len(yours[line]))
            with suppress(IndexError):
                return same(yours[line][index], passes[index]) or (
                    index == -1 and same(yours[line][-1], worked[place][-1])  # a finished total
                )
            return False

        pairs = list(zip(self.yours, self.worked, strict=True))
        return any(all(agree(*pair, place) for pair in pairs) for place in list(self.worked[0]))

    def first_wrong_line(self) -> tuple[int, int] | None:
        """A line, and the place in the solution whose values put the whole function right."""
        time_limit = TimeLimit(SECONDS)
        for line in self.passes:  # in the order in which they first ran
            if self.agrees(line, -1) or not self._starts_from_good_values(line):
                continue
            for place in list(self.worked[0]):
                if self._is_cured(line, place, time_limit):
                    return line, place
        return None

    def _starts_from_good_values(self, line: int) -> bool:
        """Whether the line always runs, and the lines that it draws on agree with the solution."""
        statement = self.statements[line]
        if len(self.passes) == 1 or line in self.conditional:
            return False
        used = _names_in(statement, ast.Load)
        passes = [-1] if self.passes[line] == 1 else [0, -1]  # In a loop, it may spoil later ones.
        return all(
            other not in self.conditional and any(self.agrees(other, index) for index in passes)
            for other, earlier in self.statements.items()
            if other < line and used & _names_set_by(earlier)
        )

    def _is_cured(self, line: int, place: int, time_limit: TimeLimit) -> bool:
        for case, yours, worked in zip(self.cases, self.yours, self.worked, strict=True):
            values = _by_pass(worked[place], len(yours[line]))
            if not values or len(values) not in (1, len(yours[line])):
                return False
            self.recorder.start({line: chain(values, repeat(values[-1]))})
            if not run_trial(self.exercise, self.function, case, time_limit).right:
                return False
        return True

    def report(self) -> tuple[list[str], list[str]]:
        """A sentence on where the fault is, if that can be told, and then the values."""
        wrong_line, right_place = self.first_wrong_line() or (None, 0)
        rows = []
        for line in sorted(self.passes):
            values = self.yours[0][line]
            ticks = [index for index in (0, 1, -1) if self.agrees(line, index)]
            rows.append(self._code(line))
            rows.append(f"{INDENT * 2}gave {_listed(values, self.passes[line], ticks)}")
            if line == wrong_line:
                right = _by_pass(self.worked[0][right_place], len(values))
                rows.append(f"{INDENT * 2}✗ worked value: {_listed(right, len(right))}")
        if rows:
            key = " A ✓ marks a value that the solution has too." if "✓" in "".join(rows) else ""
            rows.insert(0, f"What each of your lines gave in that case.{key}")
        worked = [
            f"{INDENT}{name} = {_listed(self.worked[0][place], self.worked_passes[place])}"
            for place, name in self.worked_names.items()
            if self.worked_passes[place]
        ]
        if rows and worked:
            rows += [
                "Values from the solution (your lines may differ, and still be right):",
                *worked,
            ]
        if wrong_line is not None:
            return [f"{LOOK_HERE}\n{self._code(wrong_line)}"], rows
        return [NO_RETURN] if self.met_no_return else [], rows

    def _code(self, line: int) -> str:
        return INDENT + self.source.line_of(self.statements[line])


def trace_of(exercise: Exercise, function: Function, failing: Case) -> Trace | None:
    source = source_of(function)
    return Trace(exercise, source, failing) if source else None


def _names_in(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, use)}


def _names_set_by(statement: ast.stmt) -> set[str]:
    """With those of an array that it writes into, or a list that it appends to."""
    match statement:
        case ast.Assign([ast.Subscript(owner), *_]) | ast.AugAssign(ast.Subscript(owner)):
            return _names_in(owner, ast.Load)
        case ast.Expr(ast.Call(ast.Attribute(owner))):
            return _names_in(owner, ast.Load)
    return _names_in(statement, ast.Store)


def _by_pass(worked: list[Any], passes: int) -> list[Any]:
    """Where the solution makes one array, a learner's loop may make an entry on each pass."""
    if len(worked) == 1 and passes > 1 and count_parts(worked[0]) == passes:
        return list(worked[0])
    return worked


def _listed(values: list[Any], passes: int, ticks: Sequence[int] = ()) -> str:
    """The values of the first two passes, and of the last."""

    def shown(index: int) -> str:
        is_ticked = index in ticks and not is_yes_or_no(values[index])
        text = shorten(written(values[index]), LONGEST_VALUE, placeholder=" ...")
        if "0x" in text:  # An address says nothing, and differs from run to run.
            return f"a {type(values[index]).__name__}"
        return f"{text} ✓" if is_ticked else text

    if passes <= 3:
        return ", then ".join(map(shown, [*range(passes - 1), -1]))
    return f"{shown(0)}, then {shown(1)}, and on pass {passes:,}, {shown(-1)}"
