"""Replacing an earlier build's files, and no others."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

RECORD = "built-files.json"


def files_in(folder: Path) -> set[str]:
    paths = (path for path in folder.rglob("*") if not path.is_dir())
    return {path.relative_to(folder).as_posix() for path in paths}


def recorded_files(folder: Path) -> set[str]:
    """What earlier builds wrote, by their own record."""
    try:
        return {RECORD, *json.loads((folder / RECORD).read_bytes())["downhill site"]}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return set()


def record(folder: Path, names: set[str]) -> None:
    (folder / RECORD).write_text(json.dumps({"downhill site": sorted(names)}, indent=0))


def replace_build(new_build: Path, folder: Path, also_ours: Iterable[str] = ()) -> None:
    """Copy `new_build` into `folder`. If somebody else's file is in the way, change nothing.

    `also_ours` names files that may be replaced though the record does not list them.
    """
    new = files_in(new_build)
    ours = files_in(folder) & {*recorded_files(folder), *also_ours}
    for name in sorted({RECORD, *new} - ours):
        if (folder / name).exists():
            raise FileExistsError(f"{folder / name} is there already, and no build wrote it")

    folder.mkdir(parents=True, exist_ok=True)
    record(folder, ours | new)  # first, so that a build which is cut short can be run again
    for name in ours - {RECORD}:
        (folder / name).unlink()
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(new_build / name, folder / name)
    record(folder, new)
