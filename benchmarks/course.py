"""What a learner waits for outside the labs. Run as `python -m benchmarks.course`."""

import shutil
import subprocess
import sys
from functools import wraps
from statistics import median
from time import perf_counter

import psutil

from lessons import check, maths
from lessons.cli import NOTEBOOKS
from tests.browser.jupyter import command, wait_until_idle
from tools.environment import PYTHON, ROOT, receipt

from . import stopwatch as watch
from .stopwatch import at_most, heading, megabytes, row, seconds

DEPENDENCIES = "numpy, matplotlib.figure, matplotlib.backends.backend_svg, ipywidgets, anywidget"
EXERCISES = "cost gradient step standardize normal_equation epoch average_iterates ridge"


def run_all():
    heading("Notebook", "Run All, s", "Kernel, MB")
    with watch.jupyter() as (server, page):
        for path in sorted(NOTEBOOKS.glob("*.ipynb")):
            shutil.copy(path, server.root)
            server.open(page, path.name)
            time = seconds(command, page, "notebook:run-all-cells") + seconds(wait_until_idle, page)
            if page.evaluate(
                "[...jupyterapp.shell.currentWidget.model.cells].some((cell) =>"
                " cell.toJSON().outputs?.some((output) => output.output_type === 'error'))"
            ):
                row(path.stem, "**stopped at an error**", "")
            else:
                kernel = megabytes(*psutil.Process(server.process.pid).children())
                row(path.stem, at_most(time, 5), at_most(kernel, 250))
            server.end_kernels()


def checks():
    heading("Exercise", "`check` of the solution, ms", "Of a wrong answer, ms")
    for name in EXERCISES.split():
        right = getattr(maths, name)
        wrong = wraps(right)(lambda *arguments, right=right: right(*arguments) + 1)
        row(name, *(1000 * seconds(check, name, function) for function in (right, wrong)))


def imports():
    def once(names):
        return seconds(subprocess.check_call, [sys.executable, "-c", f"import {names}"])

    pairs = [(once("lessons"), once(DEPENDENCIES)) for _ in range(7)]
    ours, theirs = map(median, zip(*pairs, strict=True))
    heading("`import lessons`, s", "Its dependencies, s", "Ratio")
    row(f"{ours:.2f}", f"{theirs:.2f}", at_most(ours / theirs, 1.25))


def until_link(*arguments):
    """Seconds until a Jupyter server prints its link."""
    began = perf_counter()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*arguments, "--no-browser"], cwd=ROOT, **pipes) as process:
        next(line for line in process.stdout if "token=" in line)
        time = perf_counter() - began
        process.terminate()
        process.communicate()
    return time


def second_run():
    if not receipt("requirements.txt").exists():
        print("\nA second `python run.py` was not timed: run it once first.")
        return
    ours = median(until_link(sys.executable, "run.py") for _ in range(3))
    plain = median(until_link(PYTHON, "-m", "jupyterlab", "--allow-root") for _ in range(3))
    heading("A second `python run.py`, s", "`jupyter lab`, s", "Ratio")
    row(f"{ours:.2f}", f"{plain:.2f}", f"{ours / plain:.2f}")


if __name__ == "__main__":
    imports()
    checks()
    second_run()
    run_all()
