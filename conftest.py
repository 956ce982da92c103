"""What every test needs. With it, `pytest --nbval notebooks` takes no more flags, in any folder."""

import gc
from pathlib import Path

import pytest
from matplotlib import pyplot

TESTS = Path(__file__).parent / "tests"
UNCOMPARED = TESTS / "nbval.cfg"
# The tests under each of these share a server and a browser, which take seconds to start.
SHARING = [TESTS / "browser/lite", TESTS / "browser"]


def pytest_configure(config):
    options = config.option
    options.nbval_sanitize_with = options.nbval_sanitize_with or UNCOMPARED
    # A kernel called python3 may belong to another environment, which lacks the course.
    options.nbval_current_env = not options.nbval_kernel_name


def pytest_collection_modifyitems(config, items):
    """Each group goes whole to one worker. A notebook is one, since its cells share a kernel."""
    if config.getoption("loadgroup", False):
        for item in items:
            group = next(filter(item.path.is_relative_to, SHARING), item.path)
            item.add_marker(pytest.mark.xdist_group(str(group)))


def pytest_collection_finish():
    gc.freeze()  # or the collector would spend a tenth of the run on looking through the imports


@pytest.fixture(autouse=True)
def close_figures():
    """pyplot keeps a lesson's figures, and a later test would draw on them."""
    yield
    pyplot.close("all")
