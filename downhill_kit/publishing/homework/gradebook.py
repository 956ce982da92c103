"""Putting a graded notebook in nbgrader's gradebook, beside the marks that were given by hand."""

import shutil
import warnings
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import SaveAutoGrades
from nbgrader.utils import compute_checksum, is_solution

from .handout import name_of
from .rebuilding import text_of
from .records import Record, read_graded, write_graded
from .releasing import Assignment
from .students import Student


def save(assignment: Assignment, notebook: NotebookNode, record: Record) -> float:
    """Store the marks and the notebook, with a note on any mark that changes. Gives the score."""
    key = record.student.key
    with assignment.gradebook() as book:
        book.update_or_create_student(key)
        with warnings.catch_warnings(action="ignore"):  # SQLAlchemy's, about nbgrader's own code
            book.update_or_create_submission(assignment.name, key)
        entry = book.find_submission_notebook(assignment.name, assignment.name, key)
        score_before = entry.score
        automatic_before = {grade.name: grade.auto_score for grade in entry.grades}

        place = {"assignment": assignment.name, "notebook": assignment.name, "student": key}
        SaveAutoGrades().preprocess(notebook, {"nbgrader": place | {"db_url": assignment.database}})
        book.db.expire_all()

        cells = {name_of(cell): cell for cell in notebook.cells}
        for grade in [grade for grade in entry.grades if grade.manual_score is not None]:
            cell = cells[grade.name]
            if is_solution(cell) and _is_rewritten(cell, read_graded(assignment, record.student)):
                record.notes.append(_set_aside(grade, entry))
            elif not is_solution(cell) and grade.auto_score != automatic_before[grade.name]:
                record.notes.append(
                    f"The test now gives {grade.auto_score:g} for {grade.name}, "
                    f"but the {grade.manual_score:g} given by hand is kept."
                )
            grade.needs_manual_grade = is_waiting(grade)
        book.db.commit()

        if entry.score < score_before:
            record.notes.append(f"The score was {score_before:g} before this was graded.")
        write_graded(assignment, notebook, record)
        return entry.score


def is_waiting(grade: Any) -> bool:
    """Whether an answer has yet to be marked by hand."""
    return grade.auto_score is None and grade.manual_score is None


def remove(assignment: Assignment, student: Student) -> None:
    with assignment.gradebook() as book:
        book.remove_submission(assignment.name, student.key)
        if not book.student_submissions(student.key):
            book.remove_student(student.key)
    for step in ("autograded", "feedback"):
        folder = assignment.course / step / student.key
        shutil.rmtree(folder / assignment.name, ignore_errors=True)
        if folder.exists() and not any(folder.iterdir()):
            folder.rmdir()


def _is_rewritten(answer: NotebookNode, marked: NotebookNode) -> bool:
    """Whether this differs from what the teacher had in front of them."""
    (old,) = (cell for cell in marked.cells if name_of(cell) == name_of(answer))
    if text_of(answer).split() == text_of(old).split():
        return False
    if old.metadata.nbgrader.checksum != compute_checksum(old):
        return True
    # The cell was blank, so the mark may be for these same words in another place.
    seen = {line.strip() for cell in marked.cells for line in text_of(cell).splitlines()}
    return not all(line.strip() in seen for line in text_of(answer).splitlines() if line.strip())


def _set_aside(grade: Any, entry: Any) -> str:
    """Move a mark into the answer's comment, where the marking page shows it. Gives a note."""
    (comment,) = (comment for comment in entry.comments if comment.name == grade.name)
    mark = f"{grade.manual_score:g} of {grade.max_score:g}"
    comment.manual_comment = f"An earlier answer had {mark}. {comment.manual_comment or ''}".strip()
    grade.manual_score = None
    return f"The answer to {grade.name} changed after it was given {mark}, so that mark has lapsed."
