import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


@pytest.fixture(scope="module")
def shell():
    yield InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    InteractiveShell.clear_instance()


@pytest.fixture
def cell(shell):
    """Run code as a cell of a fresh notebook, and give that notebook's names."""

    def run(code):
        shell.user_ns.clear()
        shell.init_user_ns()
        shell.run_cell(f"import numpy as np\nfrom lessons import maths\n{code}").raise_error()
        return shell.user_ns

    return run
