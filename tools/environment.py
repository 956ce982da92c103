"""Keep .venv in step with the requirements, using only the standard library."""

import hashlib
import os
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
UNFINISHED = VENV / "downhill-unfinished"  # exists while pip is at work


def prepare(*requirements: str) -> None:
    """Install those of the requirements files that are new or have changed."""
    try:
        if not usable():
            create()
        stale = [name for name in requirements if not receipt(name).exists()]
        if stale:
            install(stale)
    except KeyboardInterrupt:
        sys.exit("\nThe set-up was interrupted. Run the same command to start it again.")
    except OSError as error:
        sys.exit(f"Could not set up {VENV}: {error}")


def usable() -> bool:
    """An interrupted pip can leave half a package that it later takes for a whole one."""
    if UNFINISHED.exists() or not PYTHON.exists():
        return False
    probe = "import pip, sys; sys.exit(sys.version_info < (3, 11))"
    return subprocess.run([PYTHON, "-I", "-c", probe], capture_output=True).returncode == 0


def create() -> None:
    again = " again, as it is unfinished or no longer runs" if VENV.exists() else ""
    print(f"Making {VENV}{again}.", flush=True)
    PYTHON.unlink(missing_ok=True)  # first, so that a half-cleared folder is never usable
    venv.create(VENV, clear=True, symlinks=not WINDOWS)
    UNFINISHED.touch()
    if subprocess.call([PYTHON, "-m", "ensurepip", "--default-pip"], stdout=subprocess.DEVNULL):
        sys.exit("Could not put pip in .venv. On Debian or Ubuntu: sudo apt install python3-venv")
    UNFINISHED.unlink()


def receipt(name: str) -> Path:
    """The file whose presence shows that `name`, as it now reads, was installed."""
    # The editable install holds the checkout's path, so a moved folder needs it again.
    inputs = bytes(ROOT) + (ROOT / name).read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    return VENV / f"downhill-{name}-{hashlib.sha256(inputs).hexdigest()[:16]}"


def install(names: list[str]) -> None:
    print(f"Installing {' and '.join(names)}. This can take a few minutes.", flush=True)
    receipts = {name: receipt(name) for name in names}
    options = [word for name in names for word in ("-r", name)]
    UNFINISHED.touch()
    status = subprocess.call([PYTHON, "-m", "pip", "install", *options], cwd=ROOT)
    if status == 0:
        for name, new in receipts.items():
            for old in VENV.glob(f"downhill-{name}-*"):
                old.unlink()
            new.touch()
    if status in (0, 1):  # pip ended by itself, so a lost network does not cost a working .venv
        UNFINISHED.unlink()
    if status:
        sys.exit("The install failed; pip says why above. See docs/install.md, then try again.")


def hand_over(module: str, *arguments: str) -> NoReturn:
    """Run a module in .venv, leaving Ctrl-C and the exit status to it."""
    # -P keeps a folder called `lessons` or `tools` in the working directory from being imported.
    command = [str(PYTHON), "-P", "-m", module, *arguments]
    if WINDOWS:  # its exec would give the prompt back while the module still runs
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)
