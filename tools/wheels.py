"""Check that a requirements file installs from wheels alone, on every platform and Python.

uv works this out from the package index, so it needs the network, but not those platforms.
"""

import subprocess
import sys
from pathlib import Path

from .environment import ROOT

PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
PLATFORMS = {  # our name, and uv's
    "Linux, x64": "x86_64-manylinux_2_28",
    "Linux, ARM": "aarch64-manylinux_2_28",
    "Windows, x64": "x86_64-pc-windows-msvc",
    "Windows, ARM": "aarch64-pc-windows-msvc",
    "macOS, Intel": "x86_64-apple-darwin",
    "macOS, ARM": "aarch64-apple-darwin",
}
# No choice of versions can mend these. They are tried and shown, but do not fail the check.
OUT_OF_REACH = {("Windows, ARM", "3.11"): "Jupyter needs PyYAML, which has no wheel there"}


def obstacle(requirements: Path, platform: str, python: str) -> str | None:
    """uv's account of why wheels alone will not do, or None if they will."""
    options = [
        "--quiet",
        "--only-binary=:all:",
        f"--python={sys.executable}",  # or uv would download each version of Python
        f"--python-platform={PLATFORMS[platform]}",
        f"--python-version={python}",
    ]
    command = [sys.executable, "-m", "uv", "pip", "compile", *options, str(requirements)]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    return result.stderr if result.returncode else None


def main(arguments: list[str]) -> None:
    requirements = Path(arguments[0]).resolve() if arguments else ROOT / "requirements.txt"
    failures = 0
    for platform in PLATFORMS:
        for python in PYTHONS:
            why = obstacle(requirements, platform, python)
            if why is None:
                outcome = "wheels alone"
            elif (platform, python) in OUT_OF_REACH:
                outcome = f"no, as expected: {OUT_OF_REACH[platform, python]}"
            else:
                outcome = f"FAILED\n{why}"
                failures += 1
            print(f"{platform}, Python {python}: {outcome}", flush=True)
    if failures:
        sys.exit(f"{failures} of these cannot be installed from wheels alone.")


if __name__ == "__main__":
    main(sys.argv[1:])
