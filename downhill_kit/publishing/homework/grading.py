"""Grading a class: run each new submission, and have nbgrader record its marks.

Three rules hold.

1. Honest work keeps its points, or its row tells the teacher to look. (rebuilding.py)
2. A file that cannot be graded never lowers or replaces an earlier result. (`_plan`)
3. Every file is named in a row, and no two students share one. (students.py)
"""

import hashlib
import json
import os
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...checking.seeds import same_id
from . import gradebook
from .autograder import Autograder, CellOutcome, CouldNotStart, give_outputs
from .console import listed, say
from .handout import Handout, is_test
from .rebuilding import Rebuilt, rebuild, text_of
from .records import Record, read_graded, read_records, write_graded
from .releasing import Assignment
from .sandbox import Sandbox
from .students import Claim, Student, sort_by_student, upload_number
from .uploads import Upload, read_uploads

NOTHING_GRADED = "Nothing could be graded."
UNCLEAR_NAMES = """\
Nothing was graded, because it is not clear whose some files are.

{questions}

If not, name each file after its student, as in ab123.ipynb, and run this again.
If so, add --trust-names: each student's latest notebook is then graded."""


class Job(NamedTuple):
    record: Record
    rebuilt: Rebuilt


def grade(
    assignment: Assignment, source: Path, sandbox: Sandbox, seconds: int, trust_names: bool
) -> None:
    """Grade what is new or has changed. Each student is saved when done, so it can be stopped."""
    handout = Handout(assignment.released())
    earlier = {record.student.id: record for record in read_records(assignment)}
    handed_in = _collect(assignment, source, handout, list(earlier.values()), trust_names)
    everyone = [*handed_in, *(record.student for record in earlier.values())]
    with assignment.gradebook() as book:
        cells = book.find_notebook(assignment.name, assignment.name).source_cells
        grader = Autograder(sandbox, {cell.name: cell.source for cell in cells}, seconds)

    settings = _settings_digest(assignment, grader)
    jobs = []
    for student, uploads in handed_in.items():
        old = earlier.get(student.id)
        record, to_run = _plan(student, uploads, old, handout, settings, everyone)
        if to_run:
            jobs.append(Job(record, rebuild(handout, to_run.cells)))
        else:
            _save_without_running(assignment, handout, record, old)
    say(f"{len(handed_in)} handed in, of which {len(jobs)} are new or changed.")

    pool = ThreadPoolExecutor(_cores() + 1)  # One more, since a kernel idles as it starts and ends.
    try:
        futures = {pool.submit(_run, job, grader, everyone): job for job in jobs}
        for count, future in enumerate(as_completed(futures), start=1):
            record, rebuilt = futures[future]
            try:
                future.result()
            except CouldNotStart as fault:
                old = earlier.get(record.student.id)
                notes = [*record.notes, f"{record.file} could not be run, so grade again: {fault}"]
                record = _as_it_stands(old, record.student, record.file, notes)
                _save_without_running(assignment, handout, record, old)
            else:
                score = gradebook.save(assignment, rebuilt.notebook, record)
                remark = "  (see the notes)" if record.notes else ""
                say(f"[{count}/{len(jobs)}] {record.student.key}: {score:g}{remark}")
    finally:
        sandbox.cancelled.set()
        pool.shutdown(cancel_futures=True)


def _collect(
    assignment: Assignment, source: Path, handout: Handout, earlier: list[Record], trust_names: bool
) -> dict[Student, list[Upload]]:
    """Each student's files, the latest first. If this raises, nothing has been written."""
    uploads = read_uploads(source, handout)
    if all(upload.fault for upload in uploads):
        faults = [f"    {upload.path} {upload.fault}." for upload in uploads]
        problem = f"There is no notebook of {assignment.name} in {source}, so nothing was changed."
        raise ValueError(f"{problem}\n{listed(faults)}".strip())

    claims = []
    for record in earlier:
        sources = list(map(text_of, read_graded(assignment, record.student).cells))
        claims.append(Claim(record.student, record.file, handout.id_in(sources), is_earlier=True))
    handed_in, questions = sort_by_student(uploads, assignment.name, source.stem, claims)
    if questions and not trust_names:
        raise ValueError(UNCLEAR_NAMES.format(questions=listed(questions)))
    return handed_in


def _plan(
    student: Student,
    uploads: list[Upload],
    old: Record | None,
    handout: Handout,
    settings: str,
    everyone: list[Student],
) -> tuple[Record, Upload | None]:
    """The student's record, with a note on each file that is passed over, and the file to run."""
    faults = [upload.fault or _why_not_replace(old, upload, handout) for upload in uploads]
    usable = [upload for upload, fault in zip(uploads, faults, strict=True) if not fault]
    chosen = max(usable, key=lambda upload: handout.has_work_in(upload.cells), default=None)
    notes = [
        f"{upload.path} {fault or 'is another version'}."
        for upload, fault in zip(uploads, faults, strict=True)
        if upload is not chosen
    ]
    if chosen is None:
        return _as_it_stands(old, student, str(uploads[0].path), notes), None
    if notes:
        notes.insert(0, f"{len(uploads)} files were handed in, and {chosen.path} was graded.")

    now = [*(upload.version for upload in usable if upload is not chosen), chosen.version]
    versions = [version for version in (old.versions if old else []) if version not in now] + now
    fingerprint = hashlib.sha256((settings + chosen.digest).encode()).hexdigest()
    # Late work can show that an ID in earlier work is another student's.
    if old and old.fingerprint == fingerprint and old.borrowed == _is_borrowed(old, everyone):
        return _with_notes(replace(old, versions=versions), notes), None
    record = Record(student, str(chosen.path), notes, fingerprint=fingerprint, versions=versions)
    return record, chosen


def _why_not_replace(old: Record | None, upload: Upload, handout: Handout) -> str:
    """Why a notebook must leave the earlier result as it is, or "" if it need not."""
    if old is None or (old.versions and old.versions[-1].startswith(upload.digest)):
        return ""
    is_earlier_upload = 0 < upload_number(str(upload.path)) < upload_number(old.file)
    if upload.version in old.versions or (is_earlier_upload and old.versions):
        return "is an older version"
    return "" if handout.has_work_in(upload.cells) else "has no answers"


def _as_it_stands(old: Record | None, student: Student, file: str, notes: list[str]) -> Record:
    """The record of a student of whom nothing could be graded this time."""
    record = old or Record(student, file, [NOTHING_GRADED])
    if NOTHING_GRADED not in record.notes:
        notes = [*notes, "The earlier result stands."]
    return _with_notes(record, notes)


def _with_notes(record: Record, notes: list[str]) -> Record:
    return replace(record, notes=list(dict.fromkeys([*record.notes, *notes])))


def _save_without_running(
    assignment: Assignment, handout: Handout, record: Record, old: Record | None
) -> None:
    """An earlier result stands, and only its record changes. A student who has none gets 0."""
    if old is None:
        blank = rebuild(handout, []).notebook
        for cell in filter(is_test, blank.cells):  # nbgrader gives full marks for no output.
            give_outputs(cell, CellOutcome())
        gradebook.save(assignment, blank, record)
    elif record != old:
        write_graded(assignment, read_graded(assignment, record.student), record)
    if old is None or record.notes != old.notes:
        say(f"{record.student.key}: a file was not graded  (see the notes)")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _settings_digest(assignment: Assignment, grader: Autograder) -> str:
    """Of all that a mark depends on, but for the submission."""
    settings = json.dumps([grader.tests, grader.seconds, grader.sandbox.memory], sort_keys=True)
    digest = hashlib.sha256(settings.encode())
    for path in sorted(assignment.handout.rglob("*")):
        if path.is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _run(job: Job, grader: Autograder, everyone: list[Student]) -> None:
    """Give the notebook its outputs, and the record its ID and notes."""
    record, rebuilt = job
    run = grader.run(rebuilt, record.student.id, take_id=True)
    record.typed_id = run.typed_id or ""
    record.borrowed = _is_borrowed(record, everyone)
    id_notes = [] if run.typed_id is None else _notes_on_the_id(record)
    if record.borrowed:
        run = grader.run(rebuilt, record.student.id, take_id=False)
    record.notes += [*id_notes, *run.notes]


def _is_borrowed(record: Record, everyone: list[Student]) -> bool:
    if same_id(record.typed_id, record.student.id):
        return False
    return any(same_id(record.typed_id, other.id) for other in everyone)


def _notes_on_the_id(record: Record) -> list[str]:
    typed = record.typed_id
    instead = f"so the data of {record.student.id} were used"
    if not typed:
        return [f"There is no ID inside, {instead}."]
    if record.borrowed:
        return [f"The ID inside, {typed}, is another student's, {instead}."]
    # Students seldom know the numbers that Canvas and Moodle give them.
    if record.student.system == "plain" and not same_id(typed, record.student.id):
        return [f"The ID inside, {typed}, differs from the file's name. Its data were used."]
    return []
