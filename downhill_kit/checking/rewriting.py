"""Copies of a function with its source changed. The original, and its notebook, are left alone.

The `ast` module reads source into a tree, with a node for each statement and each operation.
A node is changed, and the tree is then compiled again.
"""

import ast
import inspect
import warnings
from textwrap import dedent
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from .inspecting import Function, own_functions


class Source(NamedTuple):
    function: Any  # a FunctionType, which mypy would take for a method here
    tree: ast.FunctionDef
    lines: list[str]

    def line_of(self, node: ast.stmt | ast.expr) -> str:
        return self.lines[node.lineno - 1].strip()

    def edit(self, message: str) -> "Edit":
        """The tree as it stands now."""
        module = _compiled(ast.Module([self.tree], type_ignores=[]))
        codes = [constant for constant in module.co_consts if isinstance(constant, CodeType)]
        code = next(code for code in codes if code.co_name == self.tree.name)
        return Edit(message, self.function, code)


class Edit(NamedTuple):
    message: str
    function: Function  # the one that is edited: the answer itself, or a helper of it
    code: CodeType


def _compiled(module: ast.Module) -> CodeType:
    with warnings.catch_warnings(action="ignore"):  # such as of an index on a number
        return compile(module, "<edited>", "exec")


def source_of(function: Function) -> Source | None:
    """None if the function was not made with def, or if its source was not kept."""
    if not isinstance(function, FunctionType):
        return None
    try:
        text = dedent(inspect.getsource(function.__code__))
        module = ast.parse(text)
        _compiled(module)  # One that has `nonlocal` cannot stand alone.
    except (OSError, SyntaxError):
        return None
    tree = module.body[0]
    if not isinstance(tree, ast.FunctionDef) or tree.name != function.__code__.co_name:
        return None
    return Source(function, tree, text.splitlines())


def sources_of(function: Function) -> list[Source]:
    """Of the function, and of the learner's helpers that it calls."""
    return [source for own in own_functions(function) if (source := source_of(own))]


def copy_of(function: Function, edit: Edit | None = None, **replaced: Any) -> FunctionType:
    """A copy with its own copy of the notebook's names, of which some may be `replaced`.

    A function looks names up in its `__globals__`, which cannot be exchanged. So the function is
    built anew, and so is each function of the learner's that it calls.
    """
    originals = own_functions(function)
    names = dict(originals[0].__globals__)
    copies = {}
    for original in originals:
        code, closure = original.__code__, original.__closure__
        if edit and edit.function is original:
            # Compiled alone, it looks among the globals for the names of a function around it.
            cells = [cell.cell_contents for cell in closure or ()]
            names.update(zip(code.co_freevars, cells, strict=True))
            code, closure = edit.code, None
        copies[original] = FunctionType(code, names, None, original.__defaults__, closure)
        copies[original].__kwdefaults__ = original.__kwdefaults__
    for name, value in names.items():
        if isinstance(value, FunctionType) and value in copies:
            names[name] = copies[value]
    names.update(replaced)
    return copies[originals[0]]
