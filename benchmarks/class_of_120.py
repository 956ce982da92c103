"""Grade a model-written class of 120, check every mark, and time plain `nbgrader autograde` too.

Run as `python -m benchmarks.class_of_120 [NAME]`.
"""

import random
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat

from downhill_kit.publishing.homework.releasing import Assignment, write_course
from lessons.cli import HOMEWORK
from tests.downhill_kit.publishing.homework.answers import all_answers, fill_in
from tests.downhill_kit.publishing.homework.teacher import CODE, grades

STUDENTS = 120
SAMPLE_EVERY = 6  # Plain nbgrader grades only these, and its time is scaled up.
TARGET = 1.5


def write_class(assignment: Assignment, folder: Path) -> dict[str, int]:
    """Students from blank to perfect, and the marks that they should get."""
    chance = random.Random(0)
    marks = {}
    for number in range(STUDENTS):
        student = f"s{number:03}"
        ability = number / (STUDENTS - 1)
        chosen = {}
        for task, answers in all_answers(assignment.name, student, CODE).items():
            place = sum(chance.random() < ability for _ in answers[1:])
            chosen[task] = answers[place]
        sources = {task: answer.source for task, answer in chosen.items()}
        notebook = fill_in(assignment.released(), student, sources)
        path = folder / student / assignment.name / f"{assignment.name}.ipynb"
        path.parent.mkdir(parents=True)
        nbformat.write(notebook, path)
        marks[student] = sum(answer.points for answer in chosen.values())
    return marks


def seconds(*words: str | Path, cwd: Path) -> float:
    start = perf_counter()
    subprocess.run([sys.executable, "-m", *words], cwd=cwd, check=True, capture_output=True)
    return perf_counter() - start


def time_plain(assignment: Assignment, folder: Path, sample: list[str]) -> float:
    for student in sample:
        shutil.copytree(folder / student, assignment.course / "submitted" / student)
    whole = seconds("nbgrader", "autograde", assignment.name, cwd=assignment.course)
    start_up = seconds("nbgrader", "autograde", assignment.name, cwd=assignment.course)  # all done
    return start_up + (whole - start_up) * STUDENTS / len(sample)


def main(name: str = "homework_1") -> int:
    with TemporaryDirectory() as scratch:
        ours = Assignment(Path(scratch, "ours"), name)
        plain = Assignment(Path(scratch, "plain"), name)
        folder = Path(scratch, "class")
        write_course(ours.course, HOMEWORK, CODE)
        shutil.copytree(ours.course, plain.course)
        marks = write_class(ours, folder)

        our_time = seconds("lessons.cli", "grade", ours.course, name, folder, cwd=Path.cwd())
        rows = grades(ours.course, name)
        right = sum(float(rows[student]["score"]) == marks[student] for student in marks)

        sample = list(marks)[SAMPLE_EVERY // 2 :: SAMPLE_EVERY]
        plain_time = time_plain(plain, folder, sample)
        with plain.gradebook() as book:
            agreed = sum(book.find_submission(name, one).score == marks[one] for one in sample)

    ratio = plain_time / our_time
    print(f"{name}: marks from {min(marks.values())} to {max(marks.values())}\n")
    print(f"| Grader | Marks as expected | Seconds for {STUDENTS} |\n|---|---|---|")
    print(f"| `downhill grade`, with feedback | {right} of {STUDENTS} | {our_time:.0f} |")
    print(f"| `nbgrader autograde`, scaled up | {agreed} of {len(sample)} | {plain_time:.0f} |")
    print(f"\n{ratio:.2f} times as fast; target {TARGET}: {'met' if ratio >= TARGET else 'missed'}")
    return int(right < STUDENTS or ratio < TARGET)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
