"""Every lesson, run in the kernel of the built course. Deno stands in for the browser."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
from deno import find_deno_bin

from lessons import cli, exercises

LESSONS = {
    path.name: [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    for path in sorted(cli.NOTEBOOKS.glob("*.ipynb"))
}
TIMING = re.compile(r"^timing:.*", re.MULTILINE)
EXTRAS = {
    "traceback": ["import numpy as np\nnp.linalg.solve(np.zeros((2, 2)), np.ones(2))"],
    "font": [
        "import io, matplotlib.pyplot as plt\n"
        "plt.title(r'$\\sum \\theta$', family='serif', style='italic')\n"
        "plt.savefig(io.BytesIO(), format='pdf')\n"
        "plt.close()\n"
        "print('drawn')"
    ],
    "plot": ["import matplotlib.pyplot as plt\nplt.plot([1, 4, 9]);"],
    "exercises": [
        "from lessons import check, exercises, hints\n"
        "for name in exercises.NAMES:\n"
        "    print(name, check(name, exercises.find(name).solution).passed)",
        "for name in exercises.NAMES:\n    display(hints(name))",
    ],
    "endless": [
        "from lessons import check\n"
        "def cost(X, y, theta):\n"
        "    while True: pass\n"
        "print(check('cost', cost).message)"
    ],
}


@pytest.fixture(scope="module")
def outputs(course, tmp_path_factory):
    """For each notebook, each code cell's outputs."""
    notebooks = {name: [cell.source for cell in cells] for name, cells in LESSONS.items()}
    result = tmp_path_factory.mktemp("outputs") / "outputs.json"
    script = Path(__file__).with_name("run_notebooks.js")
    # In Deno, Pyodide cannot read from a folder that has a space in its path.
    start = shutil.copytree(course / "lite/pyodide", result.with_name("pyodide")) / "start.js"
    options = ["--no-config", "--allow-read", f"--allow-write={result}"]
    command = [find_deno_bin(), "run", *options, script, start.as_uri(), result]
    subprocess.run(
        command, input=json.dumps(notebooks | EXTRAS), text=True, check=True, timeout=900
    )
    return json.loads(result.read_bytes())


def text_of(outputs):
    """What a cell printed and showed. A lab's text is its description and its caption."""
    texts = [
        output["text"] if output["output_type"] == "stream" else output["data"].get("text/plain")
        for output in outputs
    ]
    return TIMING.sub("timing:", "".join(filter(None, texts)))


def libraries_lacking(course, name):
    """Those that a lesson's code imports, and a cut-down Pyodide could not supply."""
    lock = json.loads((course / "lite/pyodide/pyodide-lock.json").read_bytes())
    supplied = {module for package in lock["packages"].values() for module in package["imports"]}
    code = "\n".join(cell.source for cell in LESSONS[name])
    imported = set(re.findall(r"^(?:from|import) (pandas|sklearn)\b", code, re.MULTILINE))
    return sorted(imported - supplied)


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_prints_what_is_stored_in_it(course, outputs, name):
    if lacking := libraries_lacking(course, name):
        pytest.skip(f"This Pyodide has no {' or '.join(lacking)}.")
    stored = [text_of(cell.outputs) for cell in LESSONS[name]]
    assert [text_of(cell) for cell in outputs[name]] == stored


def test_a_traceback_shows_the_source_of_a_library(outputs):
    plain = re.sub(r"\x1b\[[\d;]*m", "", text_of(outputs["traceback"][0]))
    assert 'raise LinAlgError("Singular matrix")' in plain


def test_a_learners_own_plot_can_use_any_of_matplotlibs_fonts(outputs):
    assert text_of(outputs["font"][0]).endswith("drawn\n")


def test_a_pyplot_figure_shows_itself(outputs):
    (figure,) = outputs["plot"][0]
    assert figure["data"]["image/png"].startswith("iVBOR")  # how a PNG begins, in base 64


def test_every_exercise_passes_its_solution_and_has_hints_that_end_in_it(outputs):
    checks, hints = outputs["exercises"]
    assert text_of(checks).splitlines() == [f"{name} True" for name in exercises.NAMES]
    for name, shown in zip(exercises.NAMES, hints, strict=True):
        assert f"def {name}(" in re.sub("<[^>]*>", "", shown["data"]["text/html"])


def test_a_check_stops_a_function_that_never_ends(outputs):
    assert "A loop never ends" in text_of(outputs["endless"][0])
