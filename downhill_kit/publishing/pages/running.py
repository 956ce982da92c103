"""Running a notebook so that its labs give their frames in place of their widgets."""

import asyncio
import shutil
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from ..edition.lesson import Lesson
from . import frames
from .named import numbers_in

# pyplot's figures are drawn small and sharp, so that their words can be read on a phone.
KERNEL_OPTIONS = [
    "--InlineBackend.figure_formats=retina",
    "--InlineBackend.rc={'figure.figsize': (4.8, 3.3)}",
]


def text_of(cells: list[NotebookNode]) -> str:
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def sections(cells: list[NotebookNode]) -> list[list[NotebookNode]]:
    """The cells in groups, with a new group at each cell that opens with a heading."""
    groups: list[list[NotebookNode]] = [[]]
    for cell in cells:
        if cell.cell_type == "markdown" and cell.source.startswith(("# ", "## ")):
            groups.append([])
        groups[-1].append(cell)
    return groups


def preparation(
    nearby: Sequence[float], anywhere: Sequence[float], most_frames: int
) -> NotebookNode:
    """A cell that tells the kernel how to show the labs of the section that follows."""
    arguments = f"{nearby=}, {anywhere=}, {most_frames=}"
    return new_code_cell(f"import {frames.__name__}\n{frames.__name__}.prerender_labs({arguments})")


def run(lesson: Lesson, data: Path, most_frames: int) -> list[NotebookNode]:
    """The cells with fresh outputs. They run with this Python, beside a copy of `data` alone."""
    cells = deepcopy(lesson.notebook.cells)
    if not lesson.has_code:
        return cells
    anywhere = numbers_in(text_of(cells))
    notebook = new_notebook()
    for section in sections(cells):
        notebook.cells.append(preparation(numbers_in(text_of(section)), anywhere, most_frames))
        notebook.cells.extend(section)

    client = NotebookClient(
        notebook,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=KERNEL_OPTIONS,
        shutdown_kernel="immediate",  # It has nothing to save, and a tidy end takes half a second.
    )
    client.km = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    try:
        with TemporaryDirectory() as folder:
            if data.is_dir():
                shutil.copytree(data, Path(folder, data.name))
            # Without encryption, the kernel prints a warning.
            running = client.async_execute(cwd=folder, cleanup_kc=True, transport_encryption="auto")
            asyncio.run(running)
    except CellExecutionError as error:
        cause = f"{error.ename}: {error.evalue}"
        raise ValueError(
            f"{lesson.file} stops at an error ({cause}). Mend it, and build again. "
            f"Of the files beside it, a cell can read only those in {data.name}/."
        ) from error
    except DeadKernelError as error:
        raise ValueError(
            f"{lesson.file} stops because its Python has ended, perhaps for want of memory. "
            "Run it in Jupyter to find the cell."
        ) from error
    return cells
