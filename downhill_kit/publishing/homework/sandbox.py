"""Running Python in bubblewrap, with no network, none of the teacher's files, and limits."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Event
from typing import NamedTuple

import psutil

FOLDER_BYTES = 100 * 2**20
MOST_PROCESSES = 32
MOST_OUTPUT_BYTES = 20 * 2**20
POLL_SECONDS = 0.25
TRIAL_SECONDS = 120
HANDOUT = "/handout"
PARTS_OF_A_PREFIX = ("bin", "lib", "lib64", "pyvenv.cfg")
SYSTEM_FILES = ("/etc/ld.so.cache", "/etc/alternatives")
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}

NO_SANDBOX = """\
Nothing was graded. Students' code is run in a sandbox, and {fault}

{cure}

With no sandbox, a submission could read, change or send away any file of yours.
To accept that risk, add --unsafe-no-sandbox."""
INSTALL = "It needs Linux or WSL, and version 0.8 or later: sudo apt install bubblewrap"
APPARMOR = """\
That is how AppArmor stops it, on Ubuntu 24.04 and later. Load Ubuntu's profile for bubblewrap,
which leaves the restriction on for other programs:
    sudo apt install apparmor-profiles
    sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
    sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"""
CONTAINER = """\
It is not allowed to make its namespaces. That is usual inside a container, such as Docker's.
Grade outside the container, or in a virtual machine. Do not use --privileged, which would open
the host to the container. If this is no container, ask for user namespaces to be turned on."""
CURES = {  # by what bubblewrap says
    "setting up uid map|RTM_NEWADDR": APPARMOR,
    "new namespace|Can't mount proc|Failed to make / slave|pivot_root": CONTAINER,
    "Unknown option": "This bubblewrap is too old. Install version 0.8 or later.",
}


class Limit(Enum):
    TIME = auto()
    MEMORY = auto()
    PROCESSES = auto()


class Completed(NamedTuple):
    stdout: str
    stderr: str
    status: int
    limit: Limit | None  # the one for which it was stopped


@dataclass(frozen=True)
class Sandbox:
    packages: list[Path]  # folders of Python that may be imported, besides the installed ones
    handout: Path  # a folder that may be read
    private: list[Path]  # These stay hidden even if they lie among Python's own files.
    memory: int  # bytes
    enabled: bool = True
    cancelled: Event = field(default_factory=Event)

    @property
    def handout_inside(self) -> str:
        return HANDOUT if self.enabled else str(self.handout)

    def try_out(self) -> None:
        """Raise a ValueError with the cause and its cure, if Python cannot run in the sandbox."""
        if not self.enabled:
            return
        if not shutil.which("bwrap"):
            raise ValueError(NO_SANDBOX.format(fault="bubblewrap is not installed.", cure=INSTALL))
        deadline = time.monotonic() + TRIAL_SECONDS
        trial = self.run(["-c", "import zmq"], given="", deadline=deadline)
        if trial.status:
            fault = f"bubblewrap is installed, but failed:\n    {trial.stderr.strip()}"
            cures = (cure for sign, cure in CURES.items() if re.search(sign, trial.stderr))
            cure = next(cures, "No cause of that is known. Try another Linux computer.")
            raise ValueError(NO_SANDBOX.format(fault=fault, cure=cure))

    def run(self, arguments: list[str], given: str, deadline: float) -> Completed:
        """Run Python with these arguments, in an empty folder, with `given` as its input."""
        with (
            TemporaryDirectory(ignore_cleanup_errors=True) as folder,
            TemporaryFile() as stdin,
            TemporaryFile() as stdout,
            TemporaryFile() as stderr,
        ):
            stdin.write(given.encode())
            stdin.seek(0)
            process = subprocess.Popen(
                [*self._bubblewrap(), sys.executable, "-P", *arguments],
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env=self._variables(),
                start_new_session=True,  # so that Ctrl-C reaches only us
            )
            try:
                limit = self._watch(process, deadline)
            finally:
                _kill(process)
            stdout.seek(0)
            stderr.seek(0)
            return Completed(
                stdout.read(MOST_OUTPUT_BYTES).decode(errors="replace"),
                stderr.read(MOST_OUTPUT_BYTES).decode(errors="replace"),
                process.returncode,
                limit,
            )

    def _watch(self, process: subprocess.Popen[bytes], deadline: float) -> Limit | None:
        while not self.cancelled.is_set():
            with suppress(subprocess.TimeoutExpired):
                process.wait(POLL_SECONDS)
                return None
            family = _descendants(process)
            if time.monotonic() > deadline:
                return Limit.TIME
            if len(family) > MOST_PROCESSES:
                return Limit.PROCESSES
            if sum(map(_memory_of, family)) > self.memory:
                return Limit.MEMORY
        raise InterruptedError

    def _variables(self) -> dict[str, str]:
        parents = dict.fromkeys(str(package.parent) for package in self.packages)
        ours = ONE_THREAD | {"PYTHONPATH": os.pathsep.join([*parents, *_installed()])}
        if not self.enabled:
            return os.environ | ours
        return ours | {"HOME": "/tmp", "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}

    def _bubblewrap(self) -> list[str]:
        if not self.enabled:
            return []
        words = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user"]
        words += ["--disable-userns", "--cap-drop", "ALL", "--die-with-parent", "--new-session"]
        words += ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"]
        words += ["--size", str(FOLDER_BYTES), "--tmpfs", "/tmp"]
        words += ["--dir", "/tmp/work", "--chdir", "/tmp/work"]
        for path in self._readable():
            words += ["--ro-bind", str(path), str(path)]
        for path in self._readable():
            for secret in self.private:
                if secret.exists() and secret.is_relative_to(path.resolve()):
                    words += _cover(path / secret.relative_to(path.resolve()))
        return [*words, "--ro-bind", str(self.handout), HANDOUT, "--remount-ro", "/"]

    def _readable(self) -> list[Path]:
        """Programs and libraries. A checkout is not among them, for it holds the solutions."""
        real_prefix = str(Path(sys.executable).resolve().parents[1])
        prefixes = ["/", "/usr", sys.prefix, sys.base_prefix, real_prefix]
        paths = {Path(prefix, part) for prefix in prefixes for part in PARTS_OF_A_PREFIX}
        paths |= {*map(Path, [*SYSTEM_FILES, *_installed()]), *self.packages}
        return sorted(path for path in paths if path.exists() and not paths & set(path.parents))


def _installed() -> list[str]:
    return [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]


def _cover(path: Path) -> list[str]:
    if path.is_dir():
        return ["--tmpfs", str(path), "--remount-ro", str(path)]
    return ["--ro-bind", os.devnull, str(path)]


def _descendants(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return psutil.Process(process.pid).children(recursive=True)
    return []


def _memory_of(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        for descendant in _descendants(process):
            with suppress(psutil.Error):
                descendant.kill()
        process.kill()
        process.wait()
