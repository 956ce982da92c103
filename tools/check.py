"""Run every check, and name those that fail. Arguments go to pytest."""

import os
import subprocess
import sys
import sysconfig

from .environment import ROOT

# conftest.py makes the groups. The slow ones, in tests/browser, come first, so that no worker is
# left with one at the end.
PARALLEL = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadgroup", "--no-loadscope-reorder"]
JAVASCRIPT_CHECKS = {"deno lint": ["deno", "lint"], "deno fmt": ["deno", "fmt", "--check"]}


def main(arguments: list[str]) -> None:
    checks = {"ruff check": ["ruff", "check"], "ruff format": ["ruff", "format", "--check"]}
    if sysconfig.get_platform() == "win-arm64":
        print("The JavaScript and CSS are not checked: Deno has no wheel for Windows on ARM.")
    else:
        checks |= JAVASCRIPT_CHECKS
    checks["mypy"] = ["mypy"]
    checks["pytest"] = ["pytest", "-ra", "--nbval", *PARALLEL, *arguments]

    # Each core has a worker already, so more threads for numpy would only spin.
    variables = os.environ | {"DENO_NO_UPDATE_CHECK": "1", "OPENBLAS_NUM_THREADS": "1"}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # or each kernel would compile the course anew
    failed = []
    for name, command in checks.items():
        print(f"\n== {name}", flush=True)
        if subprocess.call([sys.executable, "-m", *command], cwd=ROOT, env=variables):
            failed.append(name)
    if failed:
        sys.exit(f"\nFailed: {', '.join(failed)}.")
    print(f"\nPassed: {', '.join(checks)}.")


if __name__ == "__main__":
    main(sys.argv[1:])
