import json
import os
import re
import shlex
import socket
import subprocess
import sys
import tempfile
import time
import tomllib
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from packaging.requirements import Requirement

from lessons import cli

NAMES = ["00_start_here.ipynb", "01_fit_a_line.ipynb", "02_the_cost_bowl.ipynb"]


@pytest.fixture
def downhill(monkeypatch, tmp_path, capsys):
    def downhill(*words):
        monkeypatch.setattr(sys, "argv", ["downhill", *map(str, words)])
        cli.main()
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    return downhill


@settings(derandomize=True, deadline=None, database=None, max_examples=20)
@given(st.dictionaries(st.sampled_from([*NAMES, "notes.txt"]), st.binary()))
def test_copying_adds_the_missing_notebooks_and_changes_nothing_else(root, mine):
    course = {path.name: path.read_bytes() for path in root.glob("notebooks/*.ipynb")}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, content in mine.items():
            (folder / file).write_bytes(content)
        cli.copy_missing(cli.course_files(), folder)
        assert {path.name: path.read_bytes() for path in folder.iterdir()} == course | mine


def test_copy_says_what_it_kept(downhill, tmp_path):
    downhill("copy", "class/week 1")
    (tmp_path / "class/week 1" / NAMES[0]).write_text("my answers")
    output = downhill("copy", "class/week 1")
    assert f"Kept your {NAMES[0]} (different from the course's)" in output
    assert f"Kept your {NAMES[1]} (the same as the course's)" in output
    assert "Copied 0 of" in output


def test_a_file_given_as_the_folder_is_refused_and_kept(downhill, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(SystemExit, match=r"Stopped: .*exists.*notes"):
        downhill("copy", "notes")
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.parametrize("words", [["copy"], ["site"], ["cpoy", "here"], ["--port", "x"]])
def test_bad_arguments_write_nothing(downhill, tmp_path, words):
    with pytest.raises(SystemExit, match=r"^2$"):
        downhill(*words)
    assert not list(tmp_path.iterdir())


def test_help_names_every_command(downhill, capsys):
    with pytest.raises(SystemExit, match=r"^0$"):
        downhill("--help")
    assert {"open", "copy", "site"} <= set(capsys.readouterr().out.split())


def test_site_builds_from_the_courses_notebooks(downhill, monkeypatch, tmp_path):
    calls = []

    def build(notebooks, folder, *others, **options):
        calls.append((sorted(path.name for path in notebooks.iterdir()), folder))

    monkeypatch.setattr("downhill_kit.publishing.pages.site.build", build)
    downhill("site", "pages")
    assert calls == [(list(cli.course_files()), tmp_path / "pages")]
    assert not list(tmp_path.iterdir())


def test_pyodide_without_lite_is_refused(downhill):
    with pytest.raises(SystemExit, match="Add --lite"):
        downhill("site", "pages", "--pyodide", "here")


def test_without_the_lite_extra_only_lite_is_refused(run, tmp_path):
    code = """if True:
        import sys
        for name in ("deno", "jupyterlite_core", "jupyterlite_pyodide_kernel"):
            sys.modules[name] = None  # as if it were not installed
        import downhill_kit.publishing.pages.site
        from lessons.cli import main
        main()
    """
    said = run(sys.executable, "-c", code, "site", "out", "--lite", cwd=tmp_path, status=1)
    assert "pip install -r requirements-lite.txt" in said
    assert not list(tmp_path.iterdir())


def test_a_site_whose_pyodide_is_missing_says_so_and_writes_nothing(downhill, tmp_path):
    with pytest.raises(SystemExit, match=r"Could not get pyodide-lock\.json from nowhere"):
        downhill("site", "pages", "--lite", "--pyodide", "nowhere")
    assert not list(tmp_path.iterdir())


def test_the_kernels_requirements_are_those_that_pyproject_leaves_unmarked(root):
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = map(Requirement, project["dependencies"])
    unmarked = {requirement.name for requirement in requirements if requirement.marker is None}
    assert set(cli.KERNEL_REQUIREMENTS) == unmarked


@pytest.mark.parametrize("source", ["git+https://example.org/a/b@v1", "my drive/it's; here.whl"])
def test_a_colab_copy_is_the_lesson_after_one_cell_that_upgrades_nothing(downhill, root, source):
    downhill("copy", "colab", "--colab", source)
    for original in root.glob("notebooks/*.ipynb"):
        copy = nbformat.read(Path("colab", original.name), as_version=4)
        nbformat.validate(copy)
        first = copy.cells.pop(0)
        assert copy == nbformat.read(original, as_version=4)
    words = shlex.split(first.source, comments=True)
    assert words == ["%pip", "install", "--quiet", "--no-deps", source, *cli.KERNEL_REQUIREMENTS]


@pytest.mark.parametrize("source", ["", "--upgrade", "a.whl\nb.whl", "$HOME/a.whl", "{name}.whl"])
def test_a_source_that_the_cell_would_misread_is_refused(downhill, tmp_path, source):
    with pytest.raises(SystemExit, match="cannot be installed from a notebook"):
        downhill("copy", "colab", f"--colab={source}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("source", ["https://github.com/a/b", "https://example.org/a/b.git"])
def test_a_repositorys_own_address_is_refused_for_the_form_that_pip_takes(downhill, source):
    with pytest.raises(SystemExit, match=re.escape(f"git+{source}")):
        downhill("copy", "colab", "--colab", source)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listening(server):
    """Jupyter prints its link a moment before it listens."""
    for _ in range(600):
        sockets = psutil.Process(server.pid).net_connections()
        if addresses := {tuple(s.laddr) for s in sockets if s.status == "LISTEN"}:
            return addresses
        time.sleep(0.05)
    return set()


def get(url, target):
    connection = HTTPConnection(url.hostname, url.port, timeout=30)
    try:
        connection.request("GET", target)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


@pytest.mark.parametrize("in_checkout", [False, True])
def test_jupyter_opens_lesson_00_on_loopback_and_asks_for_its_token(tmp_path, root, in_checkout):
    folder = root / "notebooks" if in_checkout else tmp_path / "my [α] lessons"
    lesson = f"notebooks/{NAMES[0]}" if in_checkout else NAMES[0]
    private = {"JUPYTER_CONFIG_DIR": str(tmp_path), "JUPYTER_RUNTIME_DIR": str(tmp_path)}
    with subprocess.Popen(
        [sys.executable, "-m", "lessons.cli", folder, "--no-browser", f"--port={free_port()}"],
        env=os.environ | private | {"PYTHONUTF8": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as server:
        try:
            links = (re.search(r"http://127\S+", line) for line in server.stdout)
            url = urlsplit(next(filter(None, links))[0])
            assert url.path == f"/lab/tree/{lesson}"
            assert re.fullmatch(r"token=\w{32,}", url.query)
            assert listening(server) == {("127.0.0.1", url.port)}
            assert get(url, f"/api/contents/{lesson}?{url.query}")[0] == 200
            assert get(url, f"/api/contents/{lesson}")[0] == 403
            _, page = get(url, f"/lab?{url.query}")
            assert re.search(r'"disabledExtensions": \[[^]]*"@jupyter/nbgrader"', page)
            if in_checkout:
                _, listing = get(url, f"/api/contents/homework?{url.query}")
                assert [file["name"] for file in json.loads(listing)["content"]] == ["README.md"]
        finally:
            server.kill()
