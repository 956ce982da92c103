"""The program in the sandbox. It reads cells as JSON, and has nbclient run them.

It writes a line of JSON as each cell ends, so that what was earned outlasts a crash.
nbgrader's Execute is this same client with other defaults, but is slow to import for each student.
Nor can Execute stay outside the sandbox, where a kernel could send it output without limit.
"""

import json
import shutil
import sys
from subprocess import DEVNULL
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, new_output

from . import RESULT_TYPE

START_SECONDS = 60  # for the first cell, which is the set-up
MOST_OUTPUTS = 50  # of one cell
LONGEST_TEXT = 5000
GAP = "[Some output is left out here.]"
LARGEST_PICTURE = 500_000
MOST_OPEN_FILES = 256
LARGEST_FILE = 20 * 2**20
TIMEOUT = "CellTimeoutError"
IGNORED_INTERRUPT = 3  # an exit status


def summary(outputs: list[NotebookNode], reply: dict[str, Any]) -> dict[str, Any]:
    texts: list[str] = []
    pictures = []
    errors = []
    result = None
    last_stream = None
    for output in outputs:
        data = output.get("data", {})
        stream = output.get("name")
        if stream and stream == last_stream:  # Printing arrives in pieces, which may end mid-line.
            texts[-1] += output.text
        elif stream:
            texts.append(output.text)
        elif RESULT_TYPE in data:
            result = data[RESULT_TYPE]
        elif "image/png" in data:
            pictures.append(data["image/png"])
        elif "text/plain" in data:
            texts.append(data["text/plain"])
            errors.append(output.metadata.get("check", {}).get("error"))
        last_stream = stream
    if reply["status"] != "ok":  # A traceback is left out, since it would quote hidden tests.
        errors.append(reply.get("ename"))
        texts.append(f"{reply.get('ename')}: {reply.get('evalue')}")
    return {
        "text": "\n\n".join(_shortened(text.rstrip()) for text in texts),
        "pictures": [picture for picture in pictures if len(picture) <= LARGEST_PICTURE],
        "errors": list(filter(None, errors)),
        "result": result,
    }


def _shortened(text: str) -> str:
    """The start and the end, where a loop's result is. Half a line could show a false number."""
    if len(text) <= LONGEST_TEXT:
        return text
    start = text[: LONGEST_TEXT // 2].rsplit("\n", 1)[0]
    end = text[-LONGEST_TEXT // 2 :].split("\n", 1)[-1]
    return f"{start}\n{GAP}\n{end}"


class Client(NotebookClient):
    def output(self, outs: list[NotebookNode], *arguments: Any) -> NotebookNode | None:
        if len(outs) > MOST_OUTPUTS:  # The newest is always kept, for it may be the result.
            outs[MOST_OUTPUTS:] = [new_output("display_data", {"text/plain": GAP})]
        return super().output(outs, *arguments)


def report(cell: NotebookNode, execute_reply: dict[str, Any], **_: object) -> None:
    print(json.dumps(summary(cell.outputs, execute_reply["content"])), flush=True)


def set_limits(memory: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
        resource.setrlimit(resource.RLIMIT_NOFILE, (MOST_OPEN_FILES, MOST_OPEN_FILES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def main() -> None:
    job = json.load(sys.stdin)
    set_limits(job["memory"])
    shutil.copytree(job["handout"], ".", dirs_exist_ok=True)
    # With no folders to search, the only kernel is that of this Python.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    cells = [new_code_cell(source) for source in job["cells"]]
    client = Client(
        new_notebook(cells=cells),
        km=manager,
        timeout_func=lambda cell: START_SECONDS if cell.id == cells[0].id else job["seconds"],
        interrupt_on_timeout=True,
        error_on_timeout={"ename": TIMEOUT, "evalue": "It ran out of time.", "traceback": []},
        raise_on_iopub_timeout=True,
        allow_errors=True,
        shutdown_kernel="immediate",
        on_cell_executed=report,
    )
    try:
        client.execute(cleanup_kc=True, stdout=DEVNULL, stderr=DEVNULL)
    except CellTimeoutError:  # The cell ignored the interrupt.
        sys.exit(IGNORED_INTERRUPT)
