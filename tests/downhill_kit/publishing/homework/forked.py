"""A quick substitute for the sandbox: a fork of a Python that has done its importing already.

The grader's own code runs in it unchanged. Only the kernel, the limits and the walls are missing.
"""

import json
import multiprocessing
from contextlib import contextmanager
from unittest.mock import patch

import pytest

from downhill_kit.publishing.homework.sandbox import Completed, Sandbox

SHELL = "tests.downhill_kit.publishing.homework.forked_shell"


def _child(sources, pipe):
    from tests.downhill_kit.publishing.homework.forked_shell import run_cell

    pipe.send("".join(f"{json.dumps(run_cell(source))}\n" for source in sources))


def _run(_sandbox, _arguments, given, _deadline):
    context = multiprocessing.get_context("forkserver")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_child, args=(json.loads(given)["cells"], sender))
    with receiver:
        with sender:
            process.start()
        stdout = receiver.recv()
    process.join()
    return Completed(stdout, "", 0, None)


@contextmanager
def forked_sandbox():
    if "forkserver" not in multiprocessing.get_all_start_methods():
        pytest.skip("needs fork")
    multiprocessing.set_forkserver_preload([SHELL, __name__])
    with patch.object(Sandbox, "run", _run), patch.object(Sandbox, "try_out"):
        yield
