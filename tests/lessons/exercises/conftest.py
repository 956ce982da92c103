import json
from copy import deepcopy
from functools import cache
from unittest.mock import MagicMock

import matplotlib.pyplot as plt
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import lessons
import lessons.workbench  # It must find the real labs, before they are replaced below.
from tests import ROOT

NOTEBOOKS = ROOT / "notebooks"
# Names that the wrong answers borrow. A learner's own copy of a lesson may have them, even when
# today's does not. Where the lesson has one, its value is used.
LEFT_BY_EARLIER_CELLS = {
    "m": 50,
    "k": 4,
    "x": np.linspace(1, 4, 50),
    "y": np.linspace(90, 500, 50),
    "errors": np.linspace(-9, 20, 50),
    "error": 3.7,
    "alpha": 0.1,
    "chosen": 0.1,
    "theta": np.arange(7.0),
    "best": np.array([54.0, 124.0]),
    "slopes": np.array([-250.0, -480.0]),
    "mean": np.array([1680.0, 3.3]),
    "deviation": np.array([726.0, 0.9]),
    "A": np.eye(3),
    "b": np.ones(3),
    "P": np.eye(12),
    "Z50": np.ones((50, 2)),
    "y50": np.ones(50),
}


@pytest.fixture(scope="module")
def shell():
    yield InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    InteractiveShell.clear_instance()


def open_notebook(shell, names):
    """A function that runs code as the next cell, and gives the notebook's names."""
    shell.user_ns.clear()
    shell.init_user_ns()
    shell.user_ns.update(names)

    def run(code):
        shell.run_cell(code, store_history=True).raise_error()
        return shell.user_ns

    return run


@pytest.fixture
def cell(shell):
    """The cells of a notebook that has only numpy, pyplot and the maths."""
    return open_notebook(shell, {"np": np, "plt": plt, "maths": lessons.maths})


@pytest.fixture
def lesson(shell):
    """`lesson("cost")` gives the cells of the first lesson with that exercise, run down to it."""

    def open_lesson(name):
        names = LEFT_BY_EARLIER_CELLS | names_above(name)
        arrays = {key: value for key, value in names.items() if isinstance(value, np.ndarray)}
        run = open_notebook(shell, names | deepcopy(arrays))
        for code in stubs_above(name):  # The learner's own functions must live in this notebook.
            run(code)
        return run

    return open_lesson


@cache
def cells_above(name):
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
        codes = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        for position, code in enumerate(codes):
            if f'check("{name}"' in code:
                return codes[:position]
    raise LookupError(name)


def stubs_above(name):
    return [code.split("check(")[0] for code in cells_above(name) if "check(" in code]


@cache
def names_above(name):
    names = {"__name__": "__main__"}
    with pytest.MonkeyPatch.context() as patch:
        # Labs and timings are slow, and leave no names behind.
        patch.setitem(vars(lessons), "labs", MagicMock())
        patch.setattr("timeit.repeat", lambda *arguments, **keywords: [1])
        for code in cells_above(name):
            exec(code, names)
    return {key: value for key, value in names.items() if not key.startswith("_")}
