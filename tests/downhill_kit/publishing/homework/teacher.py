"""Using the commands as a teacher does."""

import csv
import os
import shutil
import sys
from unittest.mock import patch

import pytest

from lessons import cli

CODE = "autumn"

needs_sandbox = pytest.mark.skipif(
    not shutil.which("bwrap") and os.environ.get("CI") != "true", reason="needs bubblewrap"
)


def downhill(*words):
    with patch.object(sys, "argv", ["downhill", *map(str, words)]):
        cli.main()


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grades(course, name="quiz"):
    return {row["student"]: row for row in table(course / "marks" / name / "grades.csv")}
