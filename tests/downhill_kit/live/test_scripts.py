"""The view's JavaScript with no browser: joining its files, and reading typed numbers."""

import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from downhill_kit.drawing import number
from downhill_kit.live.assets import script

deno = pytest.importorskip("deno", reason="Deno has no wheel for this platform.")


def evaluate(module, expression):
    program = f"{module}\nconsole.log(JSON.stringify({expression}));"
    command = [deno.find_deno_bin(), "run", "--no-config", "-"]
    done = subprocess.run(command, input=program, capture_output=True, encoding="utf-8", check=True)
    return json.loads(done.stdout)


def parsed(texts):
    """None stands for NaN."""
    return evaluate(script("typed.js"), f"{json.dumps(texts)}.map(parseNumber)")


def test_joined_files_keep_their_own_names_and_run_once(tmp_path):
    files = {
        "count.js": "let runs = 0;\nexport function next() { return ++runs; }\n",
        "left.js": 'import { next } from "./count.js";\nconst runs = 10;\n'
        "export const left = runs + next();\n",
        "main.js": 'import { left } from "./left.js";\nimport {\n  next,\n} from "./count.js";\n',
    }
    for name, source in files.items():
        (tmp_path / name).write_text(source)
    assert evaluate(script(tmp_path / "main.js"), "[left, next()]") == [11, 2]


def test_numbers_are_read_as_people_write_them():
    meanings = {
        " 100 ": 100,
        "−2.5": -2.5,
        ".5": 0.5,
        "0,3": 0.3,
        "0,001": 0.001,
        "12,5": 12.5,
        "1,000": 1000,
        "-1,234,567.5": -1234567.5,
        "1e-6": 1e-6,
        "1E3": 1000,
        "10^-6": 1e-6,
        "10 ** -6": 1e-6,
        "10^(-6)": 1e-6,
        "-10^2": -100,
        "10⁻⁶": 1e-6,
        "2,5 x 10^3": 2500,
        "3×10⁻⁴": 3e-4,
        "45 %": 45,
        "30°": 30,
    }
    assert dict(zip(meanings, parsed(list(meanings)), strict=True)) == meanings


def test_anything_else_is_not_read_as_a_number():
    texts = ["", "-", "lots", "1.2.3", "1,2,3", "1.000,5", "2^3", "110^2", "1/3", "1 2", "0x10"]
    texts += ["5k", "1e", "1-2", "Infinity", "10^1.5", "2²"]
    assert parsed(texts) == [None] * len(texts)


@settings(derandomize=True, deadline=None, database=None, max_examples=5)
@given(st.lists(st.floats(-1e30, 1e30, allow_subnormal=False), min_size=50, max_size=50))
def test_a_number_that_python_or_a_lab_writes_is_read_back(numbers):
    assert parsed([repr(each) for each in numbers]) == pytest.approx(numbers, rel=1e-15, abs=0)
    assert parsed([number(each, 6) for each in numbers]) == pytest.approx(numbers, rel=1e-5, abs=0)
