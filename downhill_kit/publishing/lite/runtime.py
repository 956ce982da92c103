"""Writing the folder pyodide/, from which a kernel starts quickly."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from .distribution import ADVICE, LOCK, RUNTIME, STANDARD_LIBRARY, Distribution
from .libraries import with_dependencies

HERE = Path(__file__).parent


def fetch_runtime(folder: Path, distribution: Distribution) -> None:
    folder.mkdir()
    for file_name in RUNTIME:
        (folder / file_name).write_bytes(distribution.read(file_name))
    shutil.copyfile(HERE / "start.js", folder / "start.js")


def fetch_on_demand(
    folder: Path, distribution: Distribution, *, modules: Iterable[str], installed: set[str]
) -> None:
    """Add the packages that hold these modules. Pyodide loads one when a cell imports it."""
    wanted = with_dependencies(distribution.providers(modules), distribution.dependencies)
    packages = wanted - installed
    for package in packages:
        (folder / distribution.file_name(package)).write_bytes(distribution.read_package(package))
    (folder / LOCK).write_text(json.dumps(distribution.lock_for(packages)), encoding="utf-8")


def write_start_settings(folder: Path, *, rehearsal: str) -> None:
    """What start.js needs to know: the code to run unseen, and how much it will fetch."""
    fetched = ["libraries.bin", LOCK, "pyodide.asm.wasm", STANDARD_LIBRARY]
    size = sum((folder / name).stat().st_size for name in fetched)
    settings = json.dumps({"rehearsal": rehearsal, "bytes": size})
    (folder / "start.json").write_text(settings, encoding="utf-8")


def precompile(folder: Path, site_packages: Path, *, rehearsal: str) -> None:
    """Start a kernel once, here, and keep the bytecode and the font cache that it makes.

    Only Pyodide's own Python can make them. Deno runs it, with access to these two folders alone.
    """
    try:
        from deno import find_deno_bin  # not at the top, since pip has none for Windows on Arm
    except ImportError as error:
        raise ValueError("--lite needs Deno. Run `pip install deno`.") from error

    allowed = ",".join(str(path).replace(",", ",,") for path in (folder, site_packages))
    command = [
        find_deno_bin(),
        "run",
        "--quiet",
        "--no-config",
        "--no-remote",
        "--no-code-cache",
        f"--allow-read={allowed}",
        f"--allow-write={allowed}",
        str(HERE / "precompile.js"),
        str(folder),
        str(site_packages),
        rehearsal,
    ]
    trial = subprocess.run(
        command,
        env=os.environ | {"NO_COLOR": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    if trial.returncode != 0:
        raise ValueError(f"The course did not start in this Pyodide. {ADVICE}\n\n{trial.stderr}")
