"""Imports run one way."""

import ast
import re
import subprocess
import sys
from importlib.util import resolve_name

import pytest

from tests import ROOT

# Each part, and the other parts that it may import. `kit.` stands for `downhill_kit.`.
MAY_USE = {
    "kit.arrays": "",
    "kit.live": "",
    "kit.drawing": "kit.arrays",
    "kit.checking": "kit.arrays",
    "kit.plans": "kit.arrays kit.checking kit.drawing kit.live",
    "kit.tables": "kit.arrays",
    "kit.publishing": "kit.checking kit.live kit.tables",
    "lessons.maths": "",
    "lessons.live": "kit.live kit.plans",
    "lessons.data": "kit.tables lessons.maths",
    "lessons.fitting": "lessons.maths",
    "lessons.exercises": "kit.checking lessons.maths",
    "lessons.homework": "kit.checking lessons.maths",
    "lessons.labs": "kit.arrays kit.checking kit.drawing kit.plans lessons.data lessons.fitting"
    " lessons.exercises lessons.live lessons.maths",
    "lessons.workbench": "kit.live kit.tables lessons.data lessons.labs lessons.live",
    "lessons.cli": "kit.publishing",
}


def part_of(module):
    return ".".join(module.replace("downhill_kit", "kit").split(".")[:2])


def sources():
    """Each file of the two packages, by its module's name."""
    for path in [*ROOT.glob("lessons/**/*.py"), *ROOT.glob("downhill_kit/**/*.py")]:
        yield ".".join(path.relative_to(ROOT).with_suffix("").parts), path


def imported(part):
    """The full name of everything that a part imports, even inside functions."""
    for module, path in sources():
        if part_of(module) != part:
            continue
        package = module.rpartition(".")[0]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{base}.{alias.name}" for alias in node.names)


def libraries_loaded_by(code):
    report = f"import sys; before = set(sys.modules); {code}; print(*set(sys.modules) - before)"
    return set(subprocess.check_output([sys.executable, "-c", report], text=True).split())


def test_every_part_has_a_rule():
    parts = {part_of(module) for module, _ in sources()}
    assert parts - {"kit.__init__", "lessons.__init__"} == set(MAY_USE)


def test_the_architecture_page_gives_the_same_rules():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `((?:kit|lessons)\.\w+)` \| .* \| (.*) \|$", page, re.M)
    stated = {part: re.findall(r"`(.+?)`", others) for part, others in rows}
    assert stated == {part: others.split() for part, others in MAY_USE.items()}


@pytest.mark.parametrize("part", MAY_USE)
def test_a_part_imports_only_those_beneath_it(part):
    ours = {
        part_of(name) for name in imported(part) if name.startswith(("lessons", "downhill_kit"))
    }
    assert ours - {part} <= set(MAY_USE[part].split())


def test_the_kit_never_imports_lessons():
    names = [name for part in MAY_USE if part.startswith("kit.") for name in imported(part)]
    assert not [name for name in names if name.startswith("lessons")]


def test_the_maths_loads_numpy_alone():
    loaded = {name.split(".")[0] for name in libraries_loaded_by("from lessons import maths")}
    assert loaded - sys.stdlib_module_names == {"lessons", "numpy"}


def test_the_server_extension_loads_no_drawing_library():
    loaded = libraries_loaded_by("import downhill_kit.live.server")
    assert not {"numpy", "matplotlib", "ipywidgets"} & loaded


def test_the_notebooks_names_load_no_file_reader_and_no_pyplot():
    loaded = libraries_loaded_by("from lessons import *")
    assert "lessons.labs" in loaded
    assert (
        not {
            "openpyxl",
            "xlrd",
            "charset_normalizer",
            "pandas",
            "sklearn",
            "scipy",
            "matplotlib.pyplot",
        }
        & loaded
    )
