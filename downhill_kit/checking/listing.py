"""Show hints, and the real source of functions."""

import ast
import inspect
import re
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from textwrap import dedent
from types import ModuleType

from .exercise import Exercise
from .inspecting import Function

# Pygments' class names, which JupyterLab and nbconvert colour to suit the theme. Using only
# these few keeps the HTML the same from one version of Pygments to the next.
CLASSES = {"Keyword": "k", "Comment": "c", "String": "s", "Number": "m"}


@dataclass(frozen=True, repr=False)
class Shown:
    """Something that displays itself, as HTML where it can and as text elsewhere."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


def hints(exercise: Exercise, library: ModuleType) -> Shown:
    """Hints that open one at a time, each inside the one before, and then the solution."""
    html = ""
    with suppress(ValueError):  # A solution that was not made with def has no listing.
        code = source([exercise.solution], library).text
        if exercise.name.isidentifier():
            code = code.replace(f"def {exercise.solution.__name__}(", f"def {exercise.name}(", 1)
        html = _folded("Solution", _highlighted(code))
    for number, hint in reversed(list(enumerate(exercise.hints, start=1))):
        text = re.sub("`(.+?)`", r"<code>\1</code>", escape(hint))
        html = _folded(f"Hint {number} of {len(exercise.hints)}", f"<p>{text}</p>{html}")
    text = f"Hints for {exercise.name}: open this notebook in Jupyter to read them."
    return Shown(text, html or "<p>This exercise has no hints.</p>")


def _folded(title: str, html: str) -> str:
    return f'<details><summary style="cursor: pointer">{title}</summary>{html}</details>'


def source(functions: list[Function], library: ModuleType) -> Shown:
    """The functions' code without annotations, under an import of what they need from `library`."""
    blocks = [_unannotated(function) for function in functions]
    needed = set()
    for function, block in zip(functions, blocks, strict=True):
        needed |= _names_from(library, function, block)
    needed -= {function.__name__ for function in functions}
    if needed:
        blocks.insert(0, f"from {library.__name__} import {', '.join(sorted(needed))}")
    code = "\n\n\n".join(blocks)
    return Shown(code, _highlighted(code))


def _names_from(library: ModuleType, function: Function, code: str) -> set[str]:
    function = inspect.unwrap(function)
    used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    outside = (used - set(function.__code__.co_varnames)) & set(function.__globals__)
    offered = outside & set(vars(library))
    return {name for name in offered if function.__globals__[name] is getattr(library, name)}


def _unannotated(function: Function) -> str:
    """Only the def lines are written anew, since ast.unparse would lose the comments."""
    refusal = "source shows functions that were made with def, in a cell or a file."
    try:
        text = dedent(inspect.getsource(function))
        tree = ast.parse(text).body[0]
    except (OSError, TypeError, SyntaxError) as error:
        raise ValueError(refusal) from error
    if not isinstance(tree, ast.FunctionDef):
        raise ValueError(refusal)
    lines = text.splitlines()
    definitions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    for definition in sorted(definitions, key=lambda node: node.lineno, reverse=True):
        _rewrite_head(definition, lines)
    return "\n".join(lines)


def _rewrite_head(definition: ast.FunctionDef, lines: list[str]) -> None:
    start = definition.lineno - 1
    end = definition.body[0].lineno - 1
    if start == end:  # The body is on the same line.
        return
    while lines[end - 1].lstrip().startswith("#"):
        end -= 1
    for parameter in ast.walk(definition.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    indent = " " * definition.col_offset
    lines[start:end] = [f"{indent}def {definition.name}({ast.unparse(definition.args)}):"]


def _highlighted(code: str) -> str:
    from pygments.lexers.python import PythonLexer

    html = ""
    for token, text in PythonLexer().get_tokens(code):
        kind = next((CLASSES[part] for part in token if part in CLASSES), None)
        html += f'<span class="{kind}">{escape(text)}</span>' if kind else escape(text)
    style = "padding: 0.6em; white-space: pre; overflow-x: auto"
    return f'<div class="highlight"><pre style="{style}">{html}</pre></div>'
