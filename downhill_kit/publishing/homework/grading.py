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
from dataclasses import dataclass, replace
from pathlib import Path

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


@dataclass
class Job:
    record: Record
    rebuilt: Rebuilt | None = None  # None if there is nothing new to run


def grade(
    assignment: Assignment, source: Path, sandbox: Sandbox, seconds: int, trust_names: bool
) -> None:
    """Grade what is new or has changed. Each student is saved when done, so it can be stopped."""
    handout = Handout(assignment.released())
    earlier = {record.student.key: record for record in read_records(assignment)}
    handed_in = _collect(assignment, source, handout, list(earlier.values()), trust_names)
    everyone = [*handed_in, *(record.student for record in earlier.values())]
    with assignment.gradebook() as book:
        cells = book.find_notebook(assignment.name, assignment.name).source_cells
        grader = Autograder(sandbox, {cell.name: cell.source for cell in cells}, seconds)

    settings = _settings_digest(assignment, grader)
    jobs = [
        _plan(student, uploads, earlier.get(student.key), handout, settings, everyone)
        for student, uploads in handed_in.items()
    ]
    to_run = [job for job in jobs if job.rebuilt]
    say(f"{len(jobs)} handed in, of which {len(to_run)} are new or changed.")
    for job in jobs:
        if not job.rebuilt:
            _save_without_running(assignment, handout, job.record, earlier)

    pool = ThreadPoolExecutor(_cores() + 1)  # One more, since a kernel idles as it starts and ends.
    try:
        futures = {
            pool.submit(_run, job.rebuilt, job.record, grader, everyone): (job.rebuilt, job.record)
            for job in jobs
            if job.rebuilt
        }
        for count, future in enumerate(as_completed(futures), start=1):
            rebuilt, record = futures[future]
            try:
                future.result()
            except CouldNotStart as fault:
                outcome = f"The set-up failed for {record.file}, so grade again: {fault}"
                unrun = Record(record.student, record.file, [])
                unrun = _with_notes(
                    earlier.get(record.student.key, unrun), [*record.notes, outcome]
                )
                _save_without_running(assignment, handout, unrun, earlier)
            else:
                score = gradebook.save(assignment, rebuilt.notebook, record)
                outcome = f"{score:g}  (see the notes)" if record.notes else f"{score:g}"
            say(f"[{count}/{len(futures)}] {record.student.key}: {outcome}")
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
) -> Job:
    """Choose the file to grade, if there is one, and write a note on each of the others."""
    faults = [upload.fault or _why_not_replace(old, upload, handout) for upload in uploads]
    usable = [upload for upload, fault in zip(uploads, faults, strict=True) if not fault]
    chosen = max(usable, key=lambda upload: handout.has_work_in(upload.cells), default=None)
    notes = [
        f"{upload.path} {fault or 'is another version'}."
        for upload, fault in zip(uploads, faults, strict=True)
        if upload is not chosen
    ]
    if chosen is None:
        record = old or Record(student, str(uploads[0].path), [NOTHING_GRADED])
        if NOTHING_GRADED not in record.notes:
            notes.append("The earlier result stands.")
        return Job(_with_notes(record, notes))
    if notes:
        notes.insert(0, f"{len(uploads)} files were handed in, and {chosen.path} was graded.")

    now = [*(upload.version for upload in usable if upload is not chosen), chosen.version]
    versions = [version for version in (old.versions if old else []) if version not in now] + now
    fingerprint = hashlib.sha256((settings + chosen.digest).encode()).hexdigest()
    # Late work can show that an ID in earlier work is another student's.
    if old and old.fingerprint == fingerprint and old.borrowed == _is_borrowed(old, everyone):
        return Job(_with_notes(replace(old, versions=versions), notes))
    record = Record(student, str(chosen.path), notes, fingerprint=fingerprint, versions=versions)
    return Job(record, rebuild(handout, chosen.cells))


def _why_not_replace(old: Record | None, upload: Upload, handout: Handout) -> str:
    """Why a notebook must leave the earlier result as it is, or "" if it need not."""
    if old is None or (old.versions and old.versions[-1].startswith(upload.digest)):
        return ""
    is_earlier_upload = 0 < upload_number(str(upload.path)) < upload_number(old.file)
    if upload.version in old.versions or (is_earlier_upload and old.versions):
        return "is an older version"
    return "" if handout.has_work_in(upload.cells) else "has no answers"


def _with_notes(record: Record, notes: list[str]) -> Record:
    return replace(record, notes=list(dict.fromkeys([*record.notes, *notes])))


def _save_without_running(
    assignment: Assignment, handout: Handout, record: Record, earlier: dict[str, Record]
) -> None:
    """An earlier result stands, and only its record changes. A student who has none gets 0."""
    old = earlier.get(record.student.key)
    if old is None:
        blank = rebuild(handout, []).notebook
        for cell in filter(is_test, blank.cells):  # nbgrader gives full marks for no output.
            give_outputs(cell, CellOutcome())
        gradebook.save(assignment, blank, record)
    elif record != old:
        write_graded(assignment, read_graded(assignment, record.student), record)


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


def _run(rebuilt: Rebuilt, record: Record, grader: Autograder, everyone: list[Student]) -> None:
    """Give the notebook its outputs, and the record its ID and notes."""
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
