"""Imports run one way."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MAY_USE = {
    "maths": set(),
    "live": set(),
    "data": {"maths"},
    "fitting": {"maths"},
    "practice": {"maths"},
    "labs": {"maths", "live", "data", "fitting", "practice"},
    "site": {"live"},
    "workbench": {"live", "data", "labs"},
}


def imported(part):
    """The full name of everything that a part of the package imports, even inside functions."""
    paths = list(ROOT.glob(f"lessons/{part}/*.py"))
    assert paths
    for path in paths:
        package = ".".join(path.relative_to(ROOT).parent.parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("part", MAY_USE)
def test_a_part_imports_only_those_beneath_it(part):
    ours = {f"{name}.".split(".")[1] for name in imported(part) if name.startswith("lessons")}
    assert ours - {part} <= MAY_USE[part]


def test_the_maths_needs_only_numpy():
    libraries = {name.split(".")[0] for name in imported("maths")} - sys.stdlib_module_names
    assert libraries - {"lessons"} == {"numpy"}


def test_importing_lessons_loads_no_file_reader_and_no_pyplot():
    code = "import sys, lessons; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "lessons.labs" in loaded
    assert not {"openpyxl", "pandas", "sklearn", "scipy", "matplotlib.pyplot"} & set(loaded)
