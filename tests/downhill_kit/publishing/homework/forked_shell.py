"""The IPython that forked.py forks. Importing this starts it, so no test imports it."""

import sys

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbformat import from_dict
from traitlets.config import Config

import lessons.homework  # noqa: F401
from downhill_kit.publishing.homework import executing, hidden_tests  # noqa: F401

plt.switch_backend("agg")
shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
shell.showtraceback = lambda *given, **more: None  # Formatting one is slow, and none is used.


def run_cell(source):
    """What executing.py would report of the cell."""
    sys.modules["__main__"] = shell.user_module
    with capture_output() as captured:
        ran = shell.run_cell(source)
    outputs = [{"name": "stdout", "text": captured.stdout}] if captured.stdout else []
    outputs += [{"data": shown.data, "metadata": shown.metadata} for shown in captured.outputs]
    error = ran.error_before_exec or ran.error_in_exec
    failure = {"status": "error", "ename": type(error).__name__, "evalue": str(error)}
    return executing.summary(from_dict(outputs), failure if error else {"status": "ok"})
