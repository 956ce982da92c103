import os
import shutil
import subprocess
import sys

import nbformat
import pytest


@pytest.fixture(scope="session")
def root(pytestconfig):
    return pytestconfig.rootpath


@pytest.fixture(scope="session")
def run():
    """Run a command to its end, check its status, and return all that it printed."""

    def run(*command, cwd, status=0, **variables):
        result = subprocess.run(
            [str(word) for word in command],
            cwd=cwd,
            env=os.environ | {"PYTHONUTF8": "1"} | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=120,
        )
        assert result.returncode == status, result.stdout
        return result.stdout

    return run


@pytest.fixture(scope="session")
def write_notebook():
    def write_notebook(path, *sources):
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
        return path

    return write_notebook


@pytest.fixture(scope="session")
def copy_checkout(root):
    """Copy the named files and folders of the checkout."""

    def copy_checkout(folder, *names):
        for name in names:
            if (root / name).is_dir():
                litter = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")
                shutil.copytree(root / name, folder / name, ignore=litter)
            else:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(root / name, folder / name)
        return folder

    return copy_checkout


@pytest.fixture(scope="session")
def nbval(run, copy_checkout):
    """Run a bare `pytest --nbval` in a notebook's own folder, under the checkout's settings."""

    def nbval(notebook, status, **variables):
        copy_checkout(notebook.parents[1], "conftest.py", "pyproject.toml", "tests/nbval.cfg")
        command = [sys.executable, "-m", "pytest", "--color=no", "--nbval", notebook.name]
        return run(*command, cwd=notebook.parent, status=status, **variables)

    return nbval
