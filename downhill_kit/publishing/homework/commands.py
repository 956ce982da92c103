"""What each of the homework commands does."""

import os
from pathlib import Path

from . import gradebook
from .console import command_line, say
from .grading import grade
from .records import read_records
from .releasing import Assignment, assignment_names, find_assignment, write_config, write_course
from .reports import write_reports
from .sandbox import Sandbox


def hand_out(course: Path, sources: Path, code: str | None) -> None:
    assignments = write_course(course, sources, code)
    say("Hand these out, and keep the rest of the folder private:")
    for assignment in assignments:
        if len(list(assignment.handout.iterdir())) > 1:
            say(f"    all the files in {assignment.handout}")
        else:
            say(f"    {assignment.handout}.ipynb")


def grade_class(
    assignment: Assignment, source: Path | None, sandbox: Sandbox, seconds: int, trust_names: bool
) -> None:
    """With no source, only bring the files of marks and the feedback up to date."""
    write_config(assignment.course)
    if source is not None:
        sandbox.try_out()
        try:
            grade(assignment, source, sandbox, seconds, trust_names)
        except KeyboardInterrupt:
            stopped = "\nStopped. What was graded is kept: run the same command to go on."
            raise SystemExit(stopped) from None
    elif not read_records(assignment):
        raise ValueError(f"Nothing of {assignment.name} is graded yet. Add the students' files.")

    if waiting := write_reports(assignment):
        say(f"Answers to mark by hand: {waiting}. They count as 0 until then. To mark them:")
        say(f"    {command_line('formgrader', assignment.course)}")
        say("Afterwards, to bring the marks and the feedback up to date:")
        say(f"    {command_line('grade', assignment.course, assignment.name)}")


def remove_row(course: Path, name: str, student_id: str) -> None:
    assignment = find_assignment(course, name)
    students = {record.student.id: record.student for record in read_records(assignment)}
    if student_id not in students:
        raise ValueError(
            f"{assignment.name} has no row for {student_id!r}. "
            "Give what stands in the `student` column of grades.csv."
        )
    gradebook.remove(assignment, students[student_id])
    say(f"Removed {student_id} from {assignment.name}. Grading their file again adds a new row.")
    write_reports(assignment)


def open_formgrader(course: Path, server_options: list[str]) -> None:
    """Open nbgrader's list of the assignments to mark."""
    from jupyterlab.labapp import LabApp

    assignment_names(course)  # It refuses any folder but a course's.
    write_config(course)
    os.chdir(course)  # nbgrader looks for the course in the working directory.
    options = [f"--ServerApp.root_dir={course}", "--LabApp.default_url=/formgrader/gradebook"]
    LabApp.initialize_server([*server_options, *options]).start()
