"""The in-browser course beside stock JupyterLite, from a link, in a browser with an empty cache.

python -m benchmarks.lite [PYODIDE], where PYODIDE is as for `downhill site --pyodide`.
"""

import json
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat

from benchmarks import stopwatch as watch
from benchmarks.learner import Learner
from downhill_kit.publishing.lite import application, runtime
from downhill_kit.publishing.lite.distribution import OFFICIAL, Distribution
from lessons import data
from tests.browser.jupyter import SCREEN, chromium, find_lab
from tests.browser.lite.student import PATIENCE, Tab, build_course
from tests.browser.notebook import place
from tests.downhill_kit.publishing.lite.host import hosting, pyodide_source

VISITS = 3
PICTURE_DRAGS = 5
LESSON = "00_start_here.ipynb"
OUR_PICTURE = '[data-lab][aria-busy="false"]'
STOCK_PICTURE = ".widget-interact img"
# The three panels of labs.learning_rate(), as they are usually written.
STOCK_CELL = """
%pip install -q ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import interact

x = np.array({x})
y = np.array({y})

def cost(intercept, slope):
    errors = intercept[..., None] + slope[..., None] * x - y
    return (errors**2).mean(axis=-1) / 2

@interact(alpha=(0.01, 0.5, 0.01))
def draw(alpha=0.4):
    X = np.column_stack([np.ones_like(x), x])
    path = [np.array([-100.0, 70.0])]
    for step in range(100):
        path.append(path[-1] - alpha * X.T @ (X @ path[-1] - y) / len(y))
    path = np.array(path)
    grid = np.meshgrid(np.linspace(-200, 250, 60), np.linspace(-50, 300, 60))
    figure, (fit, plan, curve) = plt.subplots(1, 3, figsize=(10, 3.5))
    fit.scatter(x, y)
    fit.plot(x, X @ path[-1])
    plan.contour(*grid, cost(*grid))
    plan.plot(*path.T)
    curve.semilogy(cost(*path.T))
    plt.show()
"""


def build_stock(folder, output, source):
    """JupyterLite as it comes, with its notebook page, and with Pyodide and PyPI on our host."""
    houses = data.houses()
    code = STOCK_CELL.format(x=houses.X[:, 0].tolist(), y=houses.y.tolist())
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    notebook.metadata.kernelspec = {"name": "python", "display_name": "Python"}
    (folder / "files").mkdir(parents=True)
    nbformat.write(notebook, folder / "files" / LESSON)

    wheels = [f"{name}=={version(name)}" for name in ("comm", "ipywidgets", "jupyterlab_widgets")]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest=pypi"]
    subprocess.run([*pip, *wheels], cwd=folder, check=True)

    packages = ["jupyterlab_widgets", "jupyterlite-pyodide-kernel"]
    builder = {
        "federated_extensions": [str(application.extension_folder(name)) for name in packages],
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
    }
    kernel = {"pyodideUrl": "./pyodide/pyodide.mjs", "disablePyPIFallback": True}
    page = {
        "exposeAppInBrowser": True,
        "litePluginSettings": {f"{application.KERNEL}:kernel": kernel},
    }
    settings = {"jupyter-lite-schema-version": 0, "jupyter-config-data": page}
    (folder / "jupyter-lite.json").write_text(json.dumps(settings))
    (folder / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": builder}))
    build = [sys.executable, "-m", "jupyterlite_core", "build"]
    subprocess.run(build, cwd=folder, check=True, capture_output=True)
    shutil.move(folder / "_output", output / "lite")

    distribution = Distribution(source or OFFICIAL)
    modules = ["IPython", "jedi", "matplotlib", "micropip"]
    runtime.fetch_runtime(output / "lite/pyodide", distribution)
    runtime.fetch_on_demand(output / "lite/pyodide", distribution, modules=modules, installed=set())


def visit(browser, host, name, picture):
    """Seconds from the link to a picture that will answer its slider, and the megabytes sent.

    Ours needs no click. The stock notebook is run at the first moment that its page allows.
    """
    host.sent.clear()
    with browser.new_context(viewport=SCREEN) as context:
        page = context.new_page()
        began = perf_counter()
        tab = Tab(page).open(f"{host.url}/{name}", LESSON)
        if name == "stock":
            tab.wait_for_session()
            page.evaluate("() => void jupyterapp.commands.execute('notebook:run-all-cells')")
        page.wait_for_function("(it) => document.querySelector(it)", arg=picture, timeout=PATIENCE)
        return perf_counter() - began, sum(size for _, size in host.sent) / 1e6


def drag_rates(browser, host):
    """Pictures a second in the very first drag of a slider, in a later one, and in the picture."""
    with browser.new_context(viewport=SCREEN) as context:
        page = context.new_page()
        Tab(page).open(f"{host.url}/ours", LESSON).wait_until_ready()
        lab = find_lab(page, "learning_rate")
        handle = lab.get_by_role("slider").first
        track = lab.locator(".noUi-base").first
        ends = [place(track, across) for across in (0.05, 0.95, 0.05)]
        watch.watch_picture(page)
        first_drag = watch.drag_rate(watch.Mouse(page), place(handle), *ends)
        _, later_drag = watch.slide(page, count=10, within=lab)
        learner = Learner(page, seed=0)
        for _ in range(PICTURE_DRAGS):
            learner.drag(lab.locator(".lab-handle"))
            watch.latency(page)  # until its last picture
        return first_drag, later_drag, median(learner.drag_rates)


def medians(visits):
    return [median(column) for column in zip(*visits, strict=True)]


def main():
    source = sys.argv[1] if sys.argv[1:] else pyodide_source()
    with TemporaryDirectory() as name:
        sites = Path(name, "sites")
        build_course(sites / "ours", source)
        (sites / "stock").mkdir()
        build_stock(Path(name, "stock"), sites / "stock", source)

        ours = []
        stock = []
        drags = []
        with hosting(sites) as host, chromium() as browser:
            for _ in range(VISITS):
                ours.append(visit(browser, host, "ours", OUR_PICTURE))
                stock.append(visit(browser, host, "stock", STOCK_PICTURE))
                drags.append(drag_rates(browser, host))

    our_seconds, our_size = medians(ours)
    stock_seconds, stock_size = medians(stock)
    first_drag, later_drag, picture_drag = medians(drags)
    speed_up = watch.at_least(stock_seconds / our_seconds, 2)
    watch.heading("In the browser", "Downhill", "Stock JupyterLite", "Ratio")
    watch.row("From the link to a live lab, s", our_seconds, stock_seconds, speed_up)
    watch.row("First visit, MB", our_size, stock_size, watch.at_most(our_size / stock_size, 1))
    watch.row("First drag, at once, pictures a second", first_drag, "", "")
    watch.row("Drag once drawn ahead, pictures a second", watch.at_least(later_drag, 55), "", "")
    watch.row("Drag in the picture, pictures a second", picture_drag, "", "")


if __name__ == "__main__":
    main()
