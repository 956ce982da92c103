"""What the homework commands print."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

MOST_LISTED = 10


def say(text: str) -> None:
    """Print a line. If its reader has gone, as `head` does, the work still goes on."""
    try:
        print(text, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def listed(items: list[str]) -> str:
    lines = items[:MOST_LISTED]
    if len(items) > MOST_LISTED:
        lines.append(f"... and {len(items) - MOST_LISTED} more.")
    return "\n".join(lines)


def command_line(*words: str | Path) -> str:
    """One of our commands, as this teacher would type it."""
    program = "python run.py" if sys.argv[0].endswith(".py") else "downhill"
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return f"{program} {join(list(map(str, words)))}"
