"""The teacher's folder, which is an nbgrader course, and the notebooks that students get."""

import json
import logging
import os
import re
import secrets
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import PyFileConfigLoader

COURSE_ID = "downhill"
CONFIG = Path(__file__).with_name("templates") / "nbgrader_config.txt"
CODE_LINE = re.compile(r"^COURSE_CODE = .*$", re.MULTILINE)
WILDCARDS = "*?[]"  # nbgrader finds its files by patterns, and does not escape these.


@dataclass(frozen=True)
class Assignment:
    course: Path
    name: str

    @property
    def handout(self) -> Path:
        """The folder of all that students get."""
        return self.course / "release" / self.name

    @property
    def database(self) -> str:
        return f"sqlite:///{self.course / 'gradebook.db'}"

    def gradebook(self) -> Any:
        return Gradebook(self.database, COURSE_ID)

    def released(self) -> NotebookNode:
        return nbformat.read(self.handout / f"{self.name}.ipynb", as_version=4)

    def file(self, step: str, student: str, suffix: str) -> Path:
        """Where nbgrader keeps a student's file, at a step such as "autograded"."""
        return self.course / step / student / self.name / f"{self.name}{suffix}"


def assignment_names(course: Path) -> list[str]:
    names = sorted(path.parent.name for path in course.glob("release/*/*.ipynb"))
    if not names or not (course / "gradebook.db").exists():
        raise ValueError(f"{course} is no course folder. Make one with `downhill homework DIR`.")
    return names


def find_assignment(course: Path, name: str) -> Assignment:
    names = assignment_names(course)
    name = name.removesuffix(".ipynb")
    if name not in names:
        raise ValueError(f"There is no assignment {name!r}. Choose from: {', '.join(names)}.")
    return Assignment(course, name)


def write_course(course: Path, sources: Path, code: str | None) -> list[Assignment]:
    """Copy in the sources that the course lacks, and make the students' version of every one."""
    if set(WILDCARDS) & set(str(course)):
        raise ValueError(f"nbgrader cannot use a path with any of {WILDCARDS}. Choose another.")
    if not shutil.which("alembic"):  # nbgrader runs it by name, to make the gradebook.
        os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    course.mkdir(parents=True, exist_ok=True)
    code = _course_code(course / "course_code.txt", wanted=code)
    write_config(course)
    for path in sources.glob("*.ipynb"):
        _write_if_missing(course / "source" / path.stem / path.name, _with_code(path, code))

    names = sorted({path.parent.name for path in course.glob("source/[!.]*/*.ipynb")})
    if not names:
        raise ValueError(f"There are no assignments in {sources}. Install Downhill again.")
    assignments = [Assignment(course, name) for name in names]
    for assignment in assignments:
        _release(assignment)
    return assignments


def write_config(course: Path) -> None:
    """Write nbgrader's settings, or complete them. A file that the teacher has edited is kept."""
    path = course / "nbgrader_config.py"
    whole = CONFIG.read_text(encoding="utf-8")
    present = path.read_text(encoding="utf-8") if path.exists() else ""
    if present != whole and whole.startswith(present):
        path.write_text(whole, encoding="utf-8")


def _write_if_missing(path: Path, text: str) -> None:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def _course_code(path: Path, wanted: str | None) -> str:
    _write_if_missing(path, wanted or secrets.token_hex(4))
    code = path.read_text(encoding="utf-8")
    if wanted and wanted != code:
        raise ValueError(
            f"This course has the code {code!r}, and another would change every student's data. "
            "Leave out --code, or make a new folder."
        )
    return code


def _with_code(source: Path, code: str) -> str:
    notebook = nbformat.read(source, as_version=4)
    line = f"COURSE_CODE = {json.dumps(code, ensure_ascii=False)}"
    for cell in notebook.cells:
        cell.source = CODE_LINE.sub(lambda _: line, cell.source)
    return nbformat.writes(notebook)


class ErrorLog(logging.Handler):
    """What nbgrader says up to its first exception. After that comes a long traceback."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self.complete = False

    def emit(self, record: logging.LogRecord) -> None:
        if self.complete:
            return
        self.lines.append(record.getMessage())
        if cause := sys.exception():
            self.lines.append(str(cause))
            self.complete = True


def _release(assignment: Assignment) -> None:
    source = assignment.course / "source" / assignment.name
    notebook = f"{assignment.name}.ipynb"
    if [path.name for path in source.glob("*.ipynb")] != [notebook]:
        raise ValueError(f"{source} must hold one notebook, called {notebook}.")

    # nbgrader deletes the old release first. Work elsewhere, so that a failure keeps it.
    with TemporaryDirectory(dir=assignment.course) as scratch:
        folders = CourseDirectory(
            root=str(assignment.course),
            course_id=COURSE_ID,
            assignment_id=assignment.name,
            release_directory=Path(scratch).name,
        )
        config = PyFileConfigLoader(str(CONFIG)).load_config()
        generator = GenerateAssignment(coursedir=folders, config=config)
        errors = ErrorLog()
        generator.log = logging.Logger("nbgrader", level=logging.ERROR)
        generator.log.addHandler(errors)
        try:
            generator.start()
        except NbGraderException:
            advice = f"Mend {source / notebook}, and run this again."
            raise ValueError("\n".join([*errors.lines, "", advice])) from None
        if assignment.handout.exists():
            shutil.rmtree(assignment.handout)
        assignment.handout.parent.mkdir(exist_ok=True)
        Path(scratch, assignment.name).rename(assignment.handout)
    shutil.copy(assignment.handout / notebook, assignment.handout.parent)
