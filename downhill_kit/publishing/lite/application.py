"""Building JupyterLite itself, with only the parts that the course uses."""

import json
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from typing import Any

from ..edition.lesson import read_notebook

EXTENSION = Path(__file__).parents[2] / "extension"
KERNEL = "@jupyterlite/pyodide-kernel-extension"
EXTENSIONS = {  # a Python package, and the JupyterLab extension that it installs
    "anywidget": "anywidget",
    "jupyterlab_widgets": "@jupyter-widgets/jupyterlab-manager",
    "jupyterlite-pyodide-kernel": KERNEL,
}
# JupyterLite installs any of these that it is not told of. We do without jedi.
INSTALLED = ["comm", "ipykernel", "ipython", "jedi", "micropip", "piplite", "pyodide-kernel"]
APPS = ["notebooks", "tree", "edit"]  # a notebook, the list of files, and any other file
DISABLED = [
    "@jupyter-notebook/application-extension:top",  # It would bring back a lesson's hidden header.
    "@jupyter-notebook/notebook-extension:tab-icon",  # It would change for each frame of a lab.
    "@jupyter-notebook/notebook-extension:kernel-status",  # So would this. The toolbar has another.
    "@jupyter-notebook/notebook-extension:checkpoints",  # Its "Last Checkpoint" is not last save.
    "@jupyter-notebook/notebook-extension:scroll-output",  # A lab must not be put in a small box.
]
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},  # saving.js does it sooner.
    "@jupyterlab/notebook-extension:tracker": {
        "autoStartDefaultKernel": True,
        "maxNumberOutputs": 250,  # more than displaying.py lets through, so that its notice shows
    },
    "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},  # dark, if the device is
}


def extension_folder(package: str) -> Path:
    ending = f"labextensions/{EXTENSIONS[package]}/package.json"
    for file in metadata.files(package) or []:
        if file.as_posix().endswith(ending):
            return Path(file.locate()).parent.resolve()
    raise ValueError(f"{package} has no JupyterLab extension. Run `pip install -U {package}`.")


def kernel_wheels() -> Path:
    return extension_folder("jupyterlite-pyodide-kernel") / "static/pypi"


def beginning(path: Path) -> dict[str, Any]:
    """As much of a notebook as the course bar needs: its heading, and the course's metadata."""
    notebook = read_notebook(path)
    cells = [{"source": cell.source.lstrip().partition("\n")[0]} for cell in notebook.cells[:1]]
    return {"metadata": {"downhill": notebook.metadata.get("downhill", {})}, "cells": cells}


def page_settings(title: str, notebooks: list[Path]) -> dict[str, Any]:
    course = {"title": title, "notebooks": {path.name: beginning(path) for path in notebooks}}
    kernel = {
        "pyodideUrl": "./pyodide/start.js",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {"packages": INSTALLED},
    }
    return {
        "appUrl": "./tree",
        "faviconUrl": "./tree/favicon.ico",
        "exposeAppInBrowser": True,
        "downhillCourse": course,
        "disabledExtensions": DISABLED,
        "settingsOverrides": SETTINGS,
        "litePluginSettings": {f"{KERNEL}:kernel": kernel},
    }


def build_application(folder: Path, *, files: Path, title: str) -> Path:
    """Run JupyterLite's own builder in an empty folder, and give the folder that it writes."""
    output = folder / "output"
    extensions = [extension_folder(package) for package in EXTENSIONS]
    builder = {
        "apps": APPS,
        "contents": ["lessons"],
        "ignore_contents": [],  # By default it leaves out such names as Untitled.ipynb.
        "federated_extensions": [str(path) for path in [*extensions, EXTENSION]],
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "output_dir": str(output),
    }
    notebooks = sorted(files.glob("*.ipynb"))
    page = page_settings(title, notebooks)
    settings = {"jupyter-lite-schema-version": 0, "jupyter-config-data": page}

    (folder / "lessons").mkdir(parents=True)
    for notebook in notebooks:
        shutil.copyfile(notebook, folder / "lessons" / notebook.name)
    if (files / "data").is_dir():
        shutil.copytree(files / "data", folder / "lessons/data")
    (folder / "jupyter-lite.json").write_text(json.dumps(settings))
    (folder / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": builder}))
    run = subprocess.run(
        [sys.executable, "-m", "jupyterlite_core", "build"],
        cwd=folder,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if run.returncode != 0:
        raise ValueError(f"JupyterLite could not be built.\n\n{run.stdout}{run.stderr}")
    return output
