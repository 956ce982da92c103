"""The variables that a cell sets and needs. Its code is parsed, and never run."""

import ast
import re
import warnings
from contextlib import suppress
from symtable import SymbolTable, symtable

MAGIC_LINE = re.compile(r"^[%!].*", re.MULTILINE)
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def names_set_by(source: str, *, with_imports: bool = True) -> set[str]:
    """The variables and functions that a cell makes."""
    with suppress(*UNREADABLE), warnings.catch_warnings(action="ignore"):
        return {
            symbol.get_name()
            for symbol in symtable(MAGIC_LINE.sub("", source), "<cell>", "exec").get_symbols()
            if symbol.is_assigned() or (with_imports and symbol.is_imported())
        }
    return set()


def names_needed_by(source: str) -> set[str]:
    """Those that a statement of the cell reads, and that no statement above it has set."""
    needed: set[str] = set()
    made: set[str] = set()
    with suppress(*UNREADABLE), warnings.catch_warnings(action="ignore"):
        for statement in map(ast.unparse, ast.parse(MAGIC_LINE.sub("", source)).body):
            needed |= _globals_read_in(symtable(statement, "<cell>", "exec")) - made
            made |= names_set_by(statement)
    return needed


def _globals_read_in(scope: SymbolTable) -> set[str]:
    read = {
        one.get_name() for one in scope.get_symbols() if one.is_referenced() and one.is_global()
    }
    return read.union(*map(_globals_read_in, scope.get_children()))
