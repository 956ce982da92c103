"""Each way to install, in a new venv outside the checkout, with this one's libraries on loan."""

import os
import site
import sys
import sysconfig
import tomllib
import venv
from functools import partial
from pathlib import Path

import pytest

PIP = [sys.executable, "-m", "pip"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def files(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in paths if path.is_file()}


@pytest.fixture(scope="module")
def run(run):
    """Without PYTHONPATH, which could hide what was installed behind this checkout."""
    return partial(run, PYTHONPATH="")


@pytest.fixture(scope="module")
def source(tmp_path_factory, copy_checkout, run):
    packages = ["downhill_kit", "homework", "lessons", "notebooks"]
    others = ["pyproject.toml", "README.md", "LICENSE", ".gitignore", ".gitattributes"]
    folder = copy_checkout(tmp_path_factory.mktemp("source"), *packages, *others)
    who = "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"
    for words in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        run("git", *who, *words, cwd=folder)
    return folder


@pytest.mark.parametrize("route", ["wheel", "git", "editable"])
def test_an_install_has_the_whole_course_and_its_command(route, source, run, tmp_path):
    home = tmp_path / "venv"
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    python, downhill = (Path(paths["scripts"], name) for name in ("python", "downhill"))
    # A folder named in a .pth file has its own .pth files ignored, so the checkout stays hidden.
    Path(paths["purelib"], "loan.pth").write_text("\n".join(site.getsitepackages()))

    if route == "wheel":
        run(*PIP, "wheel", *OFFLINE, source, cwd=tmp_path)
        target = list(tmp_path.glob("*.whl"))
    else:
        target = [f"git+{source.as_uri()}"] if route == "git" else ["-e", source]
    run(python, "-m", "pip", "install", *OFFLINE, "--ignore-installed", *target, cwd=tmp_path)

    package = Path(run(python, "-c", "import lessons; print(*lessons.__path__)", cwd=home).strip())
    assert package.is_relative_to(source if route == "editable" else home)
    assert files(source / "lessons").items() <= files(package).items()
    assert "Copyright" in next(home.rglob("*.dist-info/**/NOTICES.txt")).read_text("utf-8")
    assert (home / "etc/jupyter/jupyter_server_config.d/downhill.json").is_file()
    extension = home / "share/jupyter/labextensions/downhill"
    assert files(extension) == files(source / "downhill_kit/extension")
    assert files(source / "downhill_kit").items() <= files(package.parent / "downhill_kit").items()
    where = "from lessons import cli; print(cli.HOMEWORK)"
    homework = Path(run(python, "-c", where, cwd=home).strip())
    assert files(homework) == files(source / "homework/.source")
    assert not homework.is_relative_to(package)  # It holds solutions.
    project = tomllib.loads((source / "pyproject.toml").read_text("utf-8"))["project"]
    assert run(downhill, "--version", cwd=tmp_path).strip() == project["version"]
    assert "usage: downhill copy" in run(downhill, "copy", "--help", cwd=tmp_path)
    run(downhill, "copy", "mine", cwd=tmp_path)
    assert (tmp_path / "mine" / "00_start_here.ipynb").exists()
    assert files(tmp_path / "mine") == files(source / "notebooks")


def test_git_ignores_the_data_that_lesson_13_writes(source, run):
    private = ["notebooks/uploads/salaries.xlsx", "notebooks/predictions.csv"]
    assert run("git", "check-ignore", *private, cwd=source).splitlines() == private
