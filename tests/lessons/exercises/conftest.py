from copy import deepcopy

import matplotlib.pyplot as plt
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from downhill_kit.checking import tracing
from lessons import data, maths

# Names that the wrong answers borrow.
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
    "Z": np.ones((50, 2)),
    "sales": data.sacramento(),
    "Z50": np.ones((50, 2)),
    "y50": np.ones(50),
}


@pytest.fixture(scope="module")
def shell():
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    yield shell
    shell.restore_sys_module_state()  # It has taken the place of __main__.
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
    return open_notebook(shell, {"np": np, "plt": plt, "maths": maths})


@pytest.fixture
def lesson(shell, monkeypatch):
    """The cells of a notebook in which earlier cells have left their names."""
    monkeypatch.setattr(tracing, "SECONDS", 20)  # so that no message depends on the machine
    names = {"np": np, "plt": plt, "maths": maths, "sigmoid": maths.sigmoid}
    run = open_notebook(shell, names | deepcopy(LEFT_BY_EARLIER_CELLS))
    run("def gradient(X, y, theta): ...\ndef step(X, y, theta, alpha): ...")
    return run
