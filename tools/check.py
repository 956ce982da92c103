"""Run every check, and name those that fail. Arguments go to pytest."""

import subprocess
import sys

from .environment import ROOT

NBVAL = [
    "--nbval",
    "--nbval-current-env",
    "--nbval-cell-timeout=120",
    f"--nbval-sanitize-with={ROOT / 'tests' / 'nbval.cfg'}",
]
# A notebook's cells share a kernel, so each file must go whole to one worker.
PARALLEL = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]


def main(arguments: list[str]) -> None:
    checks = {
        "ruff check": ["ruff", "check"],
        "ruff format": ["ruff", "format", "--check"],
        "mypy": ["mypy"],
        "pytest": ["pytest", "-ra", *NBVAL, *PARALLEL, *arguments],
    }
    failed = []
    for name, command in checks.items():
        print(f"\n== {name}", flush=True)
        if subprocess.call([sys.executable, "-m", *command], cwd=ROOT):
            failed.append(name)
    if failed:
        sys.exit(f"\nFailed: {', '.join(failed)}.")
    print(f"\nPassed: {', '.join(checks)}.")


if __name__ == "__main__":
    main(sys.argv[1:])
