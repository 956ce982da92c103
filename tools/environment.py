"""Keep .venv in step with the requirements, using only the standard library."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path
from typing import NoReturn

WINDOWS = os.name == "nt"
ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
SITE_PACKAGES = "Lib/site-packages" if WINDOWS else "lib/python*/site-packages"
EXTENSION = ROOT / "downhill_kit" / "extension"
MADE_HERE = VENV / "downhill-made-this"  # Without this file, the folder is never deleted.
UNFINISHED = VENV / "downhill-unfinished"  # exists while pip is at work
PIP_GAVE_UP = 1  # the exit status of a pip that ended by itself, as when there is no network


def prepare(*requirements: str) -> None:
    """Install those of the requirements files that are new or have changed."""
    try:
        if fault := find_fault():
            make_way(fault)
            create()
        stale = [name for name in requirements if not receipt(name).exists()]
        if stale:
            add_pip()
            install(stale)
    except KeyboardInterrupt:
        sys.exit("\nThe set-up was interrupted. Run the same command to start it again.")
    except OSError as error:
        sys.exit(f"Could not set up {VENV}: {error}")


def runs(code: str) -> bool:
    """Whether the Python in .venv runs this code without an error."""
    return subprocess.run([PYTHON, "-I", "-c", code], capture_output=True).returncode == 0


def find_fault() -> str | None:
    """Why .venv cannot be used, if it cannot."""
    if UNFINISHED.exists():  # pip may have left half a package, and would take it for a whole one
        return "an install into it was interrupted"
    if not PYTHON.exists() or not runs("import sys; assert sys.version_info >= (3, 11)"):
        return "it has no working Python 3.11 or later"
    return None


def make_way(fault: str) -> None:
    """Delete a faulty .venv that was made here. Stop if it is somebody else's."""
    if MADE_HERE.exists():
        print(f"Deleting {VENV}, as {fault}.", flush=True)
        PYTHON.unlink(missing_ok=True)  # first, so that a half-deleted folder is never used
        shutil.rmtree(VENV)
    elif VENV.exists() and any(VENV.iterdir()):
        sys.exit(
            f"Cannot use {VENV}, as {fault}. It may hold work of yours, so it is left as it is. "
            "Rename it or delete it, then run the same command."
        )


def create() -> None:
    print(f"Making {VENV}.", flush=True)
    VENV.mkdir(exist_ok=True)
    MADE_HERE.touch()
    UNFINISHED.touch()
    venv.create(VENV, symlinks=not WINDOWS)
    UNFINISHED.unlink()


def add_pip() -> None:
    """A new .venv has no pip, and nor has one that uv made."""
    if runs("import pip"):
        return
    UNFINISHED.touch()
    command = [str(PYTHON), "-m", "ensurepip", "--default-pip"]
    status = subprocess.call(command, stdout=subprocess.DEVNULL)
    UNFINISHED.unlink()
    if status:
        sys.exit("Could not put pip in .venv. On Debian or Ubuntu: sudo apt install python3-venv")


def receipt(name: str) -> Path:
    """The file whose presence shows that `name`, as it now reads, was installed."""
    # The install copies the extension, and its commands hold the checkout's path.
    extension = sorted(path for path in EXTENSION.rglob("*") if path.is_file())
    files = [ROOT / name, ROOT / "pyproject.toml", *extension]
    inputs = bytes(ROOT) + b"".join(path.read_bytes() for path in files)
    fingerprint = hashlib.sha256(inputs).hexdigest()
    return VENV / f"downhill-{name}-{fingerprint:.16}"


def install(names: list[str]) -> None:
    print(f"Installing {' and '.join(names)}. This can take a few minutes.", flush=True)
    receipts = {name: receipt(name) for name in names}
    options = [f"--requirement={name}" for name in names]
    UNFINISHED.touch()
    status = subprocess.call([PYTHON, "-m", "pip", "install", *options], cwd=ROOT)
    make_pth_relative()
    if status in (0, PIP_GAVE_UP):  # so a lost network does not cost a working .venv
        UNFINISHED.unlink()
    if status:
        sys.exit("The install failed; pip says why above. See docs/install.md, then try again.")
    for name, new in receipts.items():
        for old in VENV.glob(f"downhill-{name}-*"):
            old.unlink()
        new.touch()


def make_pth_relative() -> None:
    """Python 3.11 reads a .pth file in the locale's encoding, and may die of an accent in it."""
    for pth in VENV.glob(f"{SITE_PACKAGES}/*downhill_lessons.pth"):
        pth.write_text(os.path.relpath(ROOT, pth.parent), encoding="ascii")


def hand_over(module: str, *arguments: str) -> NoReturn:
    """Run a module in .venv, from the user's folder, leaving Ctrl-C and the exit status to it."""
    # As activating .venv would, so that `jupyter`, and `!pip` in a notebook, are its own.
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    # Python skips a hidden .pth file, and iCloud hides them. Kernels inherit this path.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.getenv("PYTHONPATH")]))
    # -P keeps a folder called `lessons` or `tools` in the working directory from being imported.
    command = [str(PYTHON), "-P", "-m", module, *arguments]
    if WINDOWS:  # its exec would give the prompt back while the module still runs
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)
