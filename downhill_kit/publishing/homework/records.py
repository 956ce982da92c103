"""What the gradebook has no place for. It is kept in the metadata of each graded notebook."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .releasing import Assignment
from .students import Student

KEY = "downhill_grading"


@dataclass
class Record:
    student: Student
    file: str
    notes: list[str]
    typed_id: str = ""
    borrowed: bool = False  # whether that ID was found to be another student's
    fingerprint: str = ""  # of the submission, the tests and the limits
    versions: list[str] = field(default_factory=list)  # of each notebook; the graded one is last


def write_whole(path: Path, content: bytes) -> None:
    """An interrupt leaves the old file or the new one, and never half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.part")
    unfinished.write_bytes(content)
    unfinished.replace(path)


def read_graded(assignment: Assignment, student: Student) -> NotebookNode:
    return nbformat.read(assignment.file("autograded", student.key, ".ipynb"), as_version=4)


def write_graded(assignment: Assignment, notebook: NotebookNode, record: Record) -> None:
    notebook.metadata[KEY] = asdict(record)
    path = assignment.file("autograded", record.student.key, ".ipynb")
    write_whole(path, nbformat.writes(notebook).encode())


def read_records(assignment: Assignment) -> list[Record]:
    """Those of all who have been graded, in this run or an earlier one."""
    with assignment.gradebook() as book:
        keys = sorted(entry.student_id for entry in book.assignment_submissions(assignment.name))
    records = []
    for key in keys:
        path = assignment.file("autograded", key, ".ipynb")
        if path.exists() and (stored := json.loads(path.read_bytes())["metadata"].get(KEY)):
            student = Student(**stored.pop("student"))
            records.append(Record(student, **stored))
    return records
