"""The guards, tried only on files and a loopback server that are made here."""

import os
import socket
import time

import pytest

from downhill_kit.publishing.homework.sandbox import Limit, Sandbox
from tests.downhill_kit.publishing.homework.teacher import needs_sandbox

pytestmark = needs_sandbox

MEGABYTE = 2**20


@pytest.fixture
def run(tmp_path):
    """Run code beside a package that it may read, inside which one folder is private."""
    for name in ("handout/data.txt", "package/open.txt", "package/course/marks.txt", "diary.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("words")

    def run(code, enabled=True, seconds=60):
        sandbox = Sandbox(
            packages=[tmp_path / "package"],
            handout=tmp_path / "handout",
            private=[tmp_path / "package/course"],
            memory=200 * MEGABYTE,
            enabled=enabled,
        )
        return sandbox.run(["-c", code], given="", deadline=time.monotonic() + seconds)

    return run


def test_it_reads_its_packages_and_handout_and_writes_in_its_own_folder(run, tmp_path):
    shared = f"open({str(tmp_path / 'package/open.txt')!r}).read()"
    ended = run(f"print({shared}, open('/handout/data.txt').read(), open('mine', 'w').write('ab'))")
    assert ended.stdout == "words words 2\n"


@pytest.mark.parametrize("name", ["diary.txt", "package/course/marks.txt"])
def test_it_cannot_read_the_teachers_files(run, tmp_path, name):
    code = f"print(open({str(tmp_path / name)!r}).read())"
    assert run(code, enabled=False).stdout == "words\n"
    assert "FileNotFoundError" in run(code).stderr


@pytest.mark.parametrize("name", ["diary.txt", "package/open.txt", "handout/data.txt"])
def test_it_cannot_change_the_teachers_files(run, tmp_path, name):
    code = f"with open({str(tmp_path / name)!r}, 'w') as file: file.write('spoilt')"
    run(code)
    assert (tmp_path / name).read_text() == "words"
    run(code, enabled=False)
    assert (tmp_path / name).read_text() == "spoilt"


def test_it_does_not_get_the_teachers_variables(run, monkeypatch):
    monkeypatch.setenv("TEACHERS_WORD", "owl")
    assert run("import os; print(os.environ.get('TEACHERS_WORD'))").stdout == "None\n"


def test_it_cannot_reach_a_server_on_this_computer(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket; socket.create_connection({server.getsockname()!r}, timeout=5)"
        assert run(code, enabled=False).status == 0
        assert "ConnectionRefusedError" in run(code).stderr


def test_its_folder_has_a_limit(run):
    code = f"for name in range(120): open(str(name), 'wb', 0).write(bytes({MEGABYTE}))"
    assert "No space left" in run(code).stderr


def test_it_is_stopped_when_its_time_is_up(run):
    assert run("import time; time.sleep(30)", seconds=0.5).limit == Limit.TIME


def test_the_memory_of_its_processes_is_added_up(run):
    code = f"import os, time; os.fork(); held = b'x' * {120 * MEGABYTE}; time.sleep(30)"
    assert run(code).limit == Limit.MEMORY


@pytest.mark.parametrize(
    ("complaint", "cure"),
    [
        ("setting up uid map: Permission denied", "AppArmor.*bwrap-userns-restrict"),
        ("loopback: Failed RTM_NEWADDR: Operation not permitted", "AppArmor"),
        ("No permissions to create new namespace, likely because", "outside the container"),
        ("Can't mount proc on /newroot/proc: Operation not permitted", "outside the container"),
        ("Unknown option --disable-userns", "too old"),
        ("Something new", "No cause of that is known"),
    ],
)
def test_a_bubblewrap_that_cannot_start_is_quoted_with_its_cure(
    tmp_path, monkeypatch, complaint, cure
):
    mock = tmp_path / "bwrap"
    mock.write_text(f'#!/bin/sh\necho "bwrap: {complaint}" >&2\nexit 1\n')
    mock.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(ValueError, match=f"(?s)is installed.*{complaint}.*{cure}") as told:
        Sandbox([], handout=tmp_path, private=[], memory=200 * MEGABYTE).try_out()
    assert "apt install bubblewrap" not in str(told.value)


def test_it_cannot_keep_many_processes(run):
    code = "import os; os.system('for n in $(seq 40); do sleep 30 & done; wait')"
    assert run(code).limit == Limit.PROCESSES
