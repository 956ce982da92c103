"""Every small change that could be made to one line of a function, with no idea of what is wrong.

Nearly all of them are nonsense. But one that makes the function pass shows where the slip is.
"""

import ast
from collections.abc import Iterator
from copy import copy, deepcopy
from itertools import combinations
from typing import NamedTuple

from .describing import INDENT
from .rewriting import Edit, Source

OTHER_OPERATORS: dict[type, list[ast.operator]] = {
    ast.Add: [ast.Sub()],
    ast.Sub: [ast.Add()],
    ast.Mult: [ast.MatMult(), ast.Div()],
    ast.MatMult: [ast.Mult()],
    ast.Div: [ast.Mult(), ast.FloorDiv()],
    ast.FloorDiv: [ast.Div(), ast.Mod()],
    ast.BitXor: [ast.Pow()],
    ast.Pow: [ast.Mult()],
}
MORE_OR_LESS_STRICT = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
OTHER_FUNCTIONS = {
    "sum": "mean",
    "mean": "sum",
    "min": "max",
    "max": "min",
    "argmax": "argmin",
    "ones": "zeros",
}
AFTER_ANY_LINE = ["np.sum({})", "np.array({})", "({})[0]"]
AT_THE_END = ["np.mean({})", "np.sqrt({})"]


class Mutation(NamedTuple):
    edit: Edit  # Its message says what to change.
    line_number: int


def mutations(source: Source) -> Iterator[Mutation]:
    """Each is made in the tree, compiled, and taken back. Those with other names are many."""
    lists = _lists(source.tree)
    variables = [name for name in source.function.__code__.co_varnames if name not in lists]

    def other_forms(node: ast.AST) -> Iterator[ast.AST]:
        # A list that holds itself hangs numpy, where the guard cannot stop it. So none is moved.
        if isinstance(node, ast.Assign | ast.Return) and getattr(node.value, "id", None) in lists:
            return iter(())
        return (new for new in _other_forms(node) if getattr(new, "id", None) not in lists)

    def other_names(node: ast.AST) -> Iterator[ast.AST]:
        if isinstance(node, ast.Name) and node.id in variables and isinstance(node.ctx, ast.Load):
            yield from (ast.Name(name, node.ctx) for name in variables if name != node.id)
        elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
            for name in variables:
                yield ast.Subscript(node.value, ast.Name(name, ast.Load()), node.ctx)
        elif isinstance(node, ast.Assign | ast.AugAssign | ast.Return):
            used = [each.id for each in ast.walk(node) if isinstance(each, ast.Name)]
            # A result may go back into a variable that it came from. To store it in any other
            # can work too, but only by throwing it away.
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in variables:
                for name in (name for name in variables if name in used[1:]):
                    yield ast.Assign([ast.Name(name, ast.Store())], node.value)
            for one, other in combinations(variables, 2):
                if used.count(one) + used.count(other) > 1:
                    yield _with_names_exchanged(node, {one: other, other: one})

    for alternatives in (other_forms, other_names):
        for statement in ast.walk(source.tree):
            if not isinstance(statement, ast.stmt) or statement is source.tree:
                continue
            for node in _own_nodes(statement):
                for new in alternatives(node):
                    yield from _with_node_replaced(source, statement, node, new)
        if alternatives is other_forms:
            yield from _moves(source)


def _with_names_exchanged(statement: ast.stmt, new_names: dict[str, str]) -> ast.stmt:
    changed = deepcopy(statement)
    for node in ast.walk(changed):
        if isinstance(node, ast.Name):
            node.id = new_names.get(node.id, node.id)
    return changed


def _lists(tree: ast.AST) -> set[str]:
    """The names that seem to hold a list, or something else that grows."""
    found = []
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(ast.Name("np"), "append"), [first, *_]):
                found.append(first)
            case ast.Attribute(owner, "append" | "extend" | "insert"):
                found.append(owner)
            case ast.Assign(targets, ast.List() | ast.ListComp() | ast.BinOp(ast.List())):
                found += targets
    return set(map(ast.unparse, found))


def _own_nodes(node: ast.AST) -> list[ast.AST]:
    """A statement and its expressions, without the statements in its body."""
    children = [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.stmt)]
    return [node, *(each for child in children for each in _own_nodes(child))]


def _other_forms(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp():
            yield from _other_arithmetic(node)
        case ast.UnaryOp(_, inner) | ast.Attribute(inner, "T"):
            yield inner
        case ast.Compare(left, [operator], [right]) if type(operator) in MORE_OR_LESS_STRICT:
            yield ast.Compare(left, [MORE_OR_LESS_STRICT[type(operator)]()], [right])
            if not isinstance(right, ast.Constant):  # Reversed, `i > 0` only switches a test off.
                yield ast.Compare(right, [operator], [left])
        case ast.Attribute(owner, name) if name in OTHER_FUNCTIONS:
            yield ast.Attribute(owner, OTHER_FUNCTIONS[name], node.ctx)
        case ast.Call(function, arguments, keywords):
            yield from (ast.Call(function, order, keywords) for order in _swaps(arguments))
            yield from arguments if len(arguments) == 1 else ()
        case ast.Tuple(entries, context):
            yield from (ast.Tuple(order, context) for order in _swaps(entries))
        case ast.Constant(bool(truth)):
            yield ast.Constant(not truth)
        case ast.Subscript(owner, index, context):
            yield from (ast.Subscript(owner, new, context) for new in _other_numbers(index))
        case ast.keyword("axis", axis):
            yield from (ast.keyword("axis", new) for new in _other_numbers(axis))
        case ast.AugAssign(target, operator, value):
            others = OTHER_OPERATORS.get(type(operator), [])
            yield from (ast.AugAssign(target, other, value) for other in others)
            yield ast.Assign([target], value)
        case ast.Assign(targets, ast.Constant(int() | float())):
            yield ast.Assign(targets, _expression("np.inf"))
        case ast.Assign([ast.Name()] as targets, value) if not isinstance(value, ast.Tuple):
            yield from (ast.Assign(targets, new) for new in _wrapped(value, AFTER_ANY_LINE))
        case ast.Return(ast.expr() as value) if not isinstance(value, ast.Tuple):
            yield from map(ast.Return, _wrapped(value, [*AFTER_ANY_LINE, *AT_THE_END]))


def _other_numbers(index: ast.expr) -> Iterator[ast.expr]:
    """The index, with one of its numbers changed to 0, 1 or 2."""
    for place, node in enumerate(ast.walk(index)):
        if isinstance(node, ast.Constant) and isinstance(node.value, int):
            for number in {0, 1, 2} - {node.value}:
                changed = deepcopy(index)
                vars(list(ast.walk(changed))[place]).update(value=number)
                yield changed


def _other_arithmetic(node: ast.BinOp) -> Iterator[ast.expr]:
    left, operator, right = node.left, node.op, node.right
    if isinstance(operator, ast.MatMult):
        yield ast.BinOp(ast.Attribute(left, "T", ast.Load()), operator, right)
    yield ast.BinOp(right, operator, left)
    yield from (ast.BinOp(left, other, right) for other in OTHER_OPERATORS.get(type(operator), []))
    yield from (left, right)
    if isinstance(operator, ast.Mult) and ast.unparse(right) == "2":
        yield ast.BinOp(left, ast.Pow(), right)
    if isinstance(left, ast.BinOp):  # The brackets go elsewhere.
        yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, operator, right))
    if isinstance(right, ast.BinOp):
        yield ast.BinOp(ast.BinOp(left, operator, right.left), right.op, right.right)


def _swaps(entries: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for one, other in combinations(range(len(entries)), 2):
        order = list(entries)
        order[one], order[other] = order[other], order[one]
        yield order


def _wrapped(value: ast.expr, forms: list[str]) -> list[ast.expr]:
    return [_expression(form.format(ast.unparse(value))) for form in forms]


def _expression(code: str) -> ast.expr:
    return ast.parse(code, mode="eval").body


def _with_node_replaced(
    source: Source, statement: ast.stmt, node: ast.AST, new: ast.AST
) -> Iterator[Mutation]:
    """The node takes on the class and the fields of the new one, so its parent need not change."""
    old = copy(node)
    try:
        _become(node, ast.fix_missing_locations(ast.copy_location(copy(new), old)))
        changed = ast.unparse(statement).split("\n")[0]
        found = _compiled(source, statement, "Change this line:", f"to this:\n{INDENT}{changed}")
    finally:
        _become(node, old)
    yield from found


def _become(node: ast.AST, other: ast.AST) -> None:
    node.__class__ = other.__class__
    node.__dict__ = dict(other.__dict__)


def _moves(source: Source) -> Iterator[Mutation]:
    """A line is left out, or taken out of a loop, or put into the loop above it."""
    for parent in ast.walk(source.tree):
        if not isinstance(parent, ast.FunctionDef | ast.For | ast.While | ast.If):
            continue
        body = parent.body
        for index, line in enumerate(body):
            before, after = body[:index], body[index + 1 :]
            # What to say, the line that moves, and the new body.
            moves: list[tuple[str, ast.stmt, list[ast.stmt]]] = []
            if isinstance(line, ast.Assign | ast.AugAssign):
                moves.append(("Delete this line:", line, [*before, *after]))
            if after:
                swapped = [*before, after[0], line, *after[1:]]
                moves.append(("Move this line below the statement that follows it:", line, swapped))
            if isinstance(line, ast.For | ast.While):
                first, last = line.body[0], line.body[-1]
                hoisted = [*before, first, _with_body(line, line.body[1:]), *after]
                lowered = [*before, _with_body(line, line.body[:-1]), last, *after]
                moves.append(("Move this line out of its loop, to before it:", first, hoisted))
                moves.append(("Move this line out of its loop, to after it:", last, lowered))
                if after:
                    joined = [*before, _with_body(line, [*line.body, after[0]]), *after[1:]]
                    moves.append(("Indent this line, into the loop above it:", after[0], joined))
            for advice, moved, parent.body in moves:
                found = _compiled(source, moved, advice)
                parent.body = body
                yield from found


def _with_body(loop: ast.For | ast.While, body: list[ast.stmt]) -> ast.stmt:
    changed = copy(loop)
    changed.body = body
    return changed


def _compiled(source: Source, statement: ast.stmt, advice: str, *more: str) -> list[Mutation]:
    """Empty if the change has left something that is not Python, such as a loop with no body."""
    message = "\n".join([advice, INDENT + source.line_of(statement), *more])
    try:
        return [Mutation(source.edit(message), statement.lineno)]
    except (SyntaxError, ValueError):
        return []
