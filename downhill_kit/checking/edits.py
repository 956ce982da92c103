"""Edits to the source of a learner's function, each of which undoes one usual slip of Python."""

import ast
from collections.abc import Iterator

from .describing import INDENT
from .inspecting import Function
from .rewriting import Edit, sources_of

FLOOR_DIVISION = "In this line, // rounds down to a whole number. Divide with a single /."
EARLY_RETURN = "This return is inside a loop, so it ends the loop early. Move it after the loop."
EITHER_TEST = 'In this line, "or" lets one test decide. Both must hold, so join them by "and".'
LATE_START = "This range starts at 1, and so leaves out 0, which is where Python starts to count."
LOST_TOTAL = "In this line, = replaces the total on each pass of the loop. Add to it with +=."


def possible_edits(function: Function) -> Iterator[Edit]:
    """Every edit that could be made. Whether one is needed shows only when it is tried."""
    for source in sources_of(function):
        for editor in EDITORS:
            for message, node in editor(source.tree):
                ast.fix_missing_locations(source.tree)
                yield source.edit(f"{message}\n{INDENT}{source.line_of(node)}")


# Each editor changes the tree, yields a message and the node at fault, and then changes it back.
Edited = Iterator[tuple[str, ast.stmt | ast.expr]]


def _divide_exactly(tree: ast.AST) -> Edited:
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.FloorDiv):
            node.op = ast.Div()
            yield FLOOR_DIVISION, node
            node.op = ast.FloorDiv()


def _require_both(tree: ast.AST) -> Edited:
    for node in ast.walk(tree):
        if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or):
            node.op = ast.And()
            yield EITHER_TEST, node
            node.op = ast.Or()


def _return_after_loop(tree: ast.AST) -> Edited:
    for node in ast.walk(tree):
        if not isinstance(node, ast.FunctionDef):
            continue
        for loop in _loops(node):
            # In a loop that has no break, a return under an `if` is how it is meant to stop.
            has_a_break = any(isinstance(inner, ast.Break) for inner in ast.walk(loop))
            tests = [inner for inner in ast.walk(loop) if isinstance(inner, ast.If) and has_a_break]
            for block in [loop.body, *(t.body for t in tests), *(t.orelse for t in tests)]:
                if block and isinstance(last := block[-1], ast.Return):
                    block[-1] = ast.Pass()
                    node.body.append(last)
                    yield EARLY_RETURN, last
                    block[-1] = node.body.pop()


def _add_to_total(tree: ast.AST) -> Edited:
    for loop in _loops(tree):
        for position, statement in enumerate(loop.body):
            if not isinstance(statement, ast.Assign) or not _varies(statement.value, loop):
                continue
            total = statement.targets[0]
            if isinstance(total, ast.Name | ast.Subscript) and not _reads(statement.value, total):
                loop.body[position] = ast.AugAssign(total, ast.Add(), statement.value)
                yield LOST_TOTAL, statement
                loop.body[position] = statement


def _start_at_zero(tree: ast.AST) -> Edited:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node).startswith("range(1,"):
            one = node.args[0]
            node.args[0] = ast.Constant(0)
            yield LATE_START, node
            node.args[0] = one


EDITORS = [_divide_exactly, _require_both, _return_after_loop, _add_to_total, _start_at_zero]


def _loops(tree: ast.AST) -> list[ast.For | ast.While]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.For | ast.While)]


def _varies(expression: ast.expr, loop: ast.For | ast.While) -> bool:
    """Whether it reads a name that the loop sets. If not, it is a fresh start, and no term."""
    names = [node for node in ast.walk(loop) if isinstance(node, ast.Name)]
    return any(_reads(expression, name) for name in names if isinstance(name.ctx, ast.Store))


def _reads(expression: ast.expr, variable: ast.expr) -> bool:
    return ast.unparse(variable) in map(ast.unparse, ast.walk(expression))
