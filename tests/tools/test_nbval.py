"""`pytest --nbval`, with no other flag, notices wrong numbers and lets timings differ."""

import re

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output


def test_a_wrong_factor_in_the_cost_fails_lesson_01(copy_checkout, nbval, tmp_path):
    copy_checkout(tmp_path, "downhill_kit", "lessons", "notebooks/01_fit_a_line.ipynb")
    notebook = tmp_path / "notebooks/01_fit_a_line.ipynb"
    model = tmp_path / "lessons/maths/model.py"
    variables = {"PYTHONPATH": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}

    # Appended, so that a cell which shows the function's source cannot be what fails.
    with model.open("a") as file:
        file.write(
            "\nimport functools\nright = cost\n"
            "cost = functools.wraps(right)(lambda *args: 2 * right(*args))\n"
        )
    output = nbval(notebook, status=1, **variables)
    assert "Cell outputs differ" in output
    assert "mismatch 'stdout'" in output or "mismatch 'text/plain'" in output


def test_only_lines_that_begin_with_timing_go_uncompared(nbval, tmp_path):
    stored_and_printed = [
        ("J = 1\ntiming: 5 ms\nJ = 2", "J = 1\ntiming: 71 ms\nJ = 2"),
        ("timing: 5 ms\nJ = 2", "timing: 5 ms\nJ = 3"),
        ("the timing: 5 ms", "the timing: 6 ms"),
        ("J = 1\ntiming: 5 ms", "J = 1"),
    ]
    cells = [
        new_code_cell(
            f"print({printed!r})",
            execution_count=1,
            outputs=[new_output("stream", text=stored + "\n")],
        )
        for stored, printed in stored_and_printed
    ]
    path = tmp_path / "notebooks/a.ipynb"
    path.parent.mkdir()
    nbformat.write(new_notebook(cells=cells), path)
    output = nbval(path, status=1)
    assert re.findall(r"^FAILED a.ipynb::Cell (\d)", output, re.MULTILINE) == ["1", "2", "3"]


def test_no_lesson_exempts_a_cell_from_nbval(root):
    texts = {path.name: path.read_text("utf-8") for path in root.glob("notebooks/*.ipynb")}
    assert texts
    marker = re.compile(r"(nbval|pytest.validate).(skip|ignore)", re.IGNORECASE)
    assert [name for name, text in texts.items() if marker.search(text)] == []
