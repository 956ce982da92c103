"""Building again into a folder that may hold a teacher's own files."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from downhill_kit.publishing.replacing import RECORD, replace_build

NAMES = st.sets(st.sampled_from(["index.html", "a.js", "files/01.ipynb", "files/b/c.csv"]))


def fill(folder, names, text):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def read(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(old=NAMES, mine=NAMES, new=NAMES)
def test_a_build_replaces_the_last_one_or_changes_nothing(old, mine, new):
    mine -= old
    with TemporaryDirectory() as name:
        site = Path(name, "site")
        replace_build(fill(Path(name, "old"), old, "old"), site)
        fill(site, mine, "mine")
        before = read(site)
        new_build = fill(Path(name, "new"), new, "new")
        if mine & new:
            with pytest.raises(FileExistsError, match="no build wrote it"):
                replace_build(new_build, site)
            assert read(site) == before
        else:
            replace_build(new_build, site)
            assert read(site) == dict.fromkeys(new, "new") | dict.fromkeys(mine, "mine")


def test_somebody_elses_file_with_the_records_name_is_kept(tmp_path):
    site = fill(tmp_path / "site", [RECORD], "[1, 2]")
    with pytest.raises(FileExistsError):
        replace_build(fill(tmp_path / "new", ["a.js"], "new"), site)
    assert (site / RECORD).read_text() == "[1, 2]"
