"""The marks in nbgrader's gradebook, as CSV files and as feedback.

nbgrader's own CSV has no notes, quotes nothing, and is not in the form of Canvas or Moodle.
"""

import codecs
import hashlib
from datetime import datetime
from pathlib import Path
from typing import Any

from ...checking.seeds import same_id
from ...tables.saving import csv_bytes
from .console import say
from .feedback import Marks, Task, write_feedback
from .gradebook import is_waiting
from .handout import name_of
from .records import Record, read_records, write_whole
from .releasing import Assignment

DECIMALS = 2

Row = dict[str, Any]


def write_reports(assignment: Assignment) -> int:
    """Gives the number of answers that wait to be marked by hand."""
    names = [name for cell in assignment.released().cells if (name := name_of(cell))]
    with assignment.gradebook() as book:
        everyone = [_marks(assignment, book, record, names) for record in read_records(assignment)]

    folder = assignment.course / "marks" / assignment.name
    rows = [_row(assignment, marks, everyone) for marks in everyone]
    canvas_rows = [row for marks in everyone if (row := _canvas_row(assignment, marks))]
    moodle_rows = [row for marks in everyone if (row := _moodle_row(marks))]
    _write_table(folder / "grades.csv", _as_csv(rows))
    _write_table(folder / "canvas.csv", _as_csv(canvas_rows).removeprefix(codecs.BOM_UTF8))
    _write_table(folder / "moodle.csv", _as_csv(moodle_rows).removeprefix(codecs.BOM_UTF8))
    for marks in everyone:
        write_feedback(assignment, marks)

    if rows:
        say(f"Marks: {folder / 'grades.csv'}")
        say(f"Rows with notes to read: {sum(bool(row['notes']) for row in rows)} of {len(rows)}")
        say(f"Feedback: {assignment.course / 'feedback'}")
    if moodle_rows:
        say(f"In Moodle, set the maximum grade to {everyone[0].most:g}. Its default is 100.")
    return sum(marks.waiting for marks in everyone)


def _marks(assignment: Assignment, book: Any, record: Record, cell_names: list[str]) -> Marks:
    entry = book.find_submission_notebook(assignment.name, assignment.name, record.student.key)
    tasks = {
        grade.name: Task(round(grade.score, DECIMALS), grade.max_score, is_waiting(grade))
        for grade in entry.grades
    }
    return Marks(
        record,
        score=round(entry.score, DECIMALS),
        most=round(entry.max_score, DECIMALS),
        tasks={name: tasks[name] for name in cell_names if name in tasks},
        comments={comment.name: comment.manual_comment for comment in entry.comments},
    )


def _row(assignment: Assignment, marks: Marks, everyone: list[Marks]) -> Row:
    record = marks.record
    notes = list(record.notes)
    sharers = [
        other.record.student.id
        for other in everyone
        if other is not marks and same_id(other.record.typed_id, record.typed_id)
    ]
    if record.typed_id and sharers:  # This names other students, so the feedback leaves it out.
        notes.append(f"The same ID is inside the file of: {', '.join(sharers)}.")
    return {
        "assignment": assignment.name,
        "student": record.student.id,
        "name": record.student.name,
        "typed_id": record.typed_id,
        "score": marks.score,
        "max_score": marks.most,
        "to_mark": marks.waiting,
        "notes": " ".join(notes),
        "file": record.file,
        **{f"task {name}": task.score for name, task in marks.tasks.items()},
    }


def _canvas_row(assignment: Assignment, marks: Marks) -> Row | None:
    """Canvas finds a student by its own ID or, failing that, by their login."""
    student = marks.record.student
    if student.system == "moodle":
        return None
    return {
        "Student": student.name or student.id,
        "ID": student.id if student.system == "canvas" else "",
        "SIS User ID": "",
        "SIS Login ID": student.id if student.system == "plain" else "",
        "Section": "",
        assignment.name: marks.score,
    }


def _moodle_row(marks: Marks) -> Row | None:
    """A row of Moodle's offline grading worksheet."""
    student = marks.record.student
    if student.system != "moodle":
        return None
    return {
        "Identifier": f"Participant {student.id}",
        "Full name": student.name,
        "Grade": marks.score,
        "Last modified (grade)": "-",
    }


def _as_csv(rows: list[Row]) -> bytes:
    if not rows:
        return b""
    titles = list(rows[0])
    return csv_bytes(titles, [[row[title] for row in rows] for title in titles])


def _write_table(path: Path, content: bytes) -> None:
    """If the teacher has typed into the last one, it is kept. A table with no rows has no file."""
    receipt = path.with_name(f".{path.name}.sha256")
    if path.exists() and path.read_bytes() != content:
        written = receipt.read_bytes() if receipt.exists() else b""
        if hashlib.sha256(path.read_bytes()).digest() != written:
            kept = path.with_stem(f"{path.stem} as edited {datetime.now():%Y-%m-%d %H%M%S}")
            path.rename(kept)
            say(f"You had edited {path.name}. Your version is now {kept.name}.")
    if content:
        write_whole(path, content)
        write_whole(receipt, hashlib.sha256(content).digest())
    else:
        path.unlink(missing_ok=True)
