"""run.py with a real venv and pip, on a toy course that installs without a network."""

import os
import shutil
import signal
import subprocess
import sys
import venv
import zipfile
from functools import partial
from pathlib import Path

import pytest

from tools import check

WHEEL = "toy-1-py3-none-any.whl"
REQUIREMENTS = f"--no-index\n./{WHEEL}\n"
STARTER = ["run.py", "tools", "lessons", "downhill_kit"]  # all that run.py may need of a checkout
SAY_WHAT_WAS_ASKED = """
if __name__ == "__main__":
    import os, toy
    print("opened", *sys.argv[1:], "from", os.getcwd())
"""
TOY = {  # With no .pth file to name the checkout, it is like an install whose file is hidden.
    "toy.py": "",
    "toy-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: toy\nVersion: 1\n",
    "toy-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "toy-1.dist-info/RECORD": "",
}
OLD_PYTHONS = [
    *Path.home().glob(".pyenv/versions/2.7.*/bin/python"),
    *Path.home().glob(".pyenv/versions/3.[6-9].*/bin/python"),
    *Path.home().glob(".pyenv/versions/3.10.*/bin/python"),
]


@pytest.fixture(scope="module")
def run(run):
    """Without PYTHONPATH, which could hide what was installed behind this checkout."""
    return partial(run, PYTHONPATH="")


def write_wheel(folder, files):
    with zipfile.ZipFile(folder / WHEEL, "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)


@pytest.fixture(scope="module")
def installed(tmp_path_factory, copy_checkout, run):
    folder = copy_checkout(tmp_path_factory.mktemp("Álvaro y José"), *STARTER)
    cli = folder / "lessons/cli.py"
    definitions, _ = cli.read_text("utf-8").split('if __name__ == "__main__":')
    cli.write_text(definitions + SAY_WHAT_WAS_ASKED, "utf-8")
    (folder / "tools/check.py").write_text("import sys; print('checked', *sys.argv[1:]); exit(3)")
    write_wheel(folder, TOY)
    (folder / "requirements.txt").write_text(REQUIREMENTS)
    for extra in ("dev", "homework", "lite"):
        (folder / f"requirements-{extra}.txt").write_text("-r requirements.txt\n")
    (folder / "pyproject.toml").touch()
    assert "Successfully installed toy" in run(sys.executable, "run.py", cwd=folder)
    return folder, shutil.copytree(folder, tmp_path_factory.mktemp("saved") / "c", symlinks=True)


@pytest.fixture
def course(installed):
    """The toy course as it was after its first start."""
    folder, saved = installed
    shutil.rmtree(folder)
    return shutil.copytree(saved, folder, symlinks=True)


def test_a_second_start_installs_nothing_and_works_from_any_folder(course, run, tmp_path):
    output = run(sys.executable, course / "run.py", "--no-browser", cwd=tmp_path)
    assert output == f"opened {course / 'notebooks'} --no-browser from {tmp_path}\n"


@pytest.mark.skipif(os.name == "nt", reason="sets the locale by a variable")
def test_a_pth_file_that_the_locale_cannot_read_does_not_stop_python(course, run):
    write_wheel(course, TOY | {"_downhill_lessons.pth": str(course)})
    shutil.rmtree(next(course.glob(".venv/lib/*/site-packages/toy-1.dist-info")))
    (course / "requirements.txt").write_text(REQUIREMENTS + "# changed\n")
    run(sys.executable, "run.py", cwd=course)
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    run(course / ".venv/bin/python", "-P", "-c", "import lessons", cwd=course, **ascii_only)


@pytest.mark.parametrize(
    "name", ["requirements.txt", "pyproject.toml", "downhill_kit/extension/package.json"]
)
def test_a_changed_file_is_installed_once(course, run, name):
    (course / name).parent.mkdir(exist_ok=True)
    with (course / name).open("a") as file:
        file.write("# changed\n")
    assert "Installing requirements.txt" in run(sys.executable, "run.py", cwd=course)
    assert "Installing" not in run(sys.executable, "run.py", cwd=course)


def test_the_test_command_adds_its_tools_and_passes_on_arguments_and_status(course, run):
    output = run(sys.executable, "run.py", "test", "-k", "bowl", cwd=course, status=3)
    assert "requirements-dev.txt. This can take" in output
    assert output.endswith("checked -k bowl\n")


def test_test_tools_that_cannot_be_fetched_leave_the_course_working(course, run):
    (course / "requirements-dev.txt").write_text("--no-index\n./missing-1-py3-none-any.whl\n")
    assert "The install failed" in run(sys.executable, "run.py", "test", cwd=course, status=1)
    assert run(sys.executable, "run.py", cwd=course).startswith("opened")


@pytest.mark.skipif(os.name == "nt", reason="holds pip still with a named pipe")
def test_a_killed_install_is_started_afresh(course, run):
    os.mkfifo(course / "pipe")
    (course / "requirements.txt").write_text("-r pipe\n")
    process = subprocess.Popen([sys.executable, "run.py"], cwd=course, start_new_session=True)
    with (course / "pipe").open("w"):  # opens once pip is reading it
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    next(course.glob(".venv/**/toy.py")).write_text("half a fi")

    (course / "requirements.txt").write_text(REQUIREMENTS)
    assert f"opened {course / 'notebooks'} from" in run(sys.executable, "run.py", cwd=course)


@pytest.mark.parametrize("words", [["site", "out"], ["copy", "../my lessons"]])
def test_a_downhill_command_is_passed_on_in_the_users_own_folder(course, run, tmp_path, words):
    output = run(sys.executable, course / "run.py", *words, cwd=tmp_path)
    assert output == f"opened {' '.join(words)} from {tmp_path}\n"


@pytest.mark.parametrize(
    ("command", "extra"),
    [("homework class", "homework"), ("grade class", "homework"), ("site out --lite", "lite")],
)
def test_a_command_first_installs_the_extra_that_it_needs(course, run, command, extra):
    output = run(sys.executable, "run.py", *command.split(), cwd=course)
    assert output.startswith(f"Installing requirements-{extra}.txt.")
    assert output.endswith(f"opened {command} from {course}\n")


def test_somebody_elses_venv_with_no_pip_is_used_and_loses_nothing(course, run):
    shutil.rmtree(course / ".venv")
    venv.create(course / ".venv", symlinks=os.name != "nt")  # with no pip, as uv makes it
    (course / ".venv/notes.txt").write_text("mine")
    assert "opened" in run(sys.executable, "run.py", cwd=course)
    assert (course / ".venv/notes.txt").read_text() == "mine"

    # Installing into it has not made it ours to delete.
    (course / ".venv/downhill-unfinished").touch()
    assert "left as it is" in run(sys.executable, "run.py", cwd=course, status=1)
    assert (course / ".venv/notes.txt").read_text() == "mine"


def test_somebody_elses_venv_that_does_not_run_is_left_as_it_is(copy_checkout, run, tmp_path):
    copy_checkout(tmp_path, *STARTER)
    notes = tmp_path / ".venv/notes.txt"
    notes.parent.mkdir()
    notes.write_text("mine")
    assert "Rename it or delete it" in run(sys.executable, "run.py", cwd=tmp_path, status=1)
    assert list(notes.parent.iterdir()) == [notes]


def test_the_environment_has_its_own_pip_command(course):
    assert shutil.which("pip", path=course / ".venv" / ("Scripts" if os.name == "nt" else "bin"))


def test_a_mistyped_command_is_refused_before_any_install(copy_checkout, run, tmp_path):
    copy_checkout(tmp_path, *STARTER)
    bare_python = [sys.executable, "-S"]  # with no library but the standard one
    assert "no command 'tset'" in run(*bare_python, "run.py", "tset", cwd=tmp_path, status=1)
    assert not (tmp_path / ".venv").exists()


def test_python_3_10_is_told_that_it_is_too_old(copy_checkout, run, tmp_path):
    copy_checkout(tmp_path, "run.py")
    pretend = "import sys; sys.version_info = (3, 10, 9); import run"
    (line,) = run(sys.executable, "-c", pretend, cwd=tmp_path, status=1).splitlines()
    assert line.startswith("Downhill needs Python 3.11 or later, and this is 3.10")


@pytest.mark.skipif(not OLD_PYTHONS, reason="pyenv has no Python older than 3.11")
def test_real_old_pythons_get_one_line(copy_checkout, run, tmp_path):
    copy_checkout(tmp_path, "run.py")
    for python in OLD_PYTHONS:
        (line,) = run(python, "run.py", cwd=tmp_path, status=1).splitlines()
        assert line.startswith("Downhill needs Python 3.11 or later")


@pytest.mark.parametrize("tool", ["ruff", "deno", "mypy", "pytest"])
def test_any_failing_check_fails_the_run_and_the_rest_still_run(monkeypatch, tool):
    ran = []

    def call(command, **options):
        ran.append(command[2])
        return int(command[2] == tool)

    monkeypatch.setattr(subprocess, "call", call)
    monkeypatch.setattr(check.sysconfig, "get_platform", lambda: "linux-x86_64")
    with pytest.raises(SystemExit, match=f"Failed: {tool}"):
        check.main([])
    assert ran == ["ruff", "ruff", "deno", "deno", "mypy", "pytest"]
