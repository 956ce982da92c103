"""Whose file is whose, as Canvas, Moodle or a teacher names them.

A file's name gives its owner. The ID inside is the evidence that the name was read rightly.
"""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Literal

from ...checking.seeds import plain_id, same_id
from .uploads import Upload

# Canvas keeps a name's accents and vowel signs, which \w alone does not match.
CANVAS = re.compile(
    r"(?P<name>[\w\x80-\U0010ffff]*?)_(LATE_)?(?P<id>\d+)_((?P<upload>\d+)_.+|(text|link)\.html)"
)
MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_.*", re.DOTALL)
COPY_NUMBER = re.compile(r" ?\(\d+\)$")  # as a browser names a second download
SAFE_NAME = re.compile(r"\w[\w.@-]{0,59}", re.ASCII)


@dataclass(frozen=True)
class Student:
    id: str  # Canvas's user ID, Moodle's participant number, or the name of a file or folder
    name: str
    system: Literal["canvas", "moodle", "plain"]

    @property
    def key(self) -> str:
        """The ID in a form that is safe as a folder's name. The gradebook uses it too."""
        if SAFE_NAME.fullmatch(self.id):
            return self.id
        letters = re.sub(r"\W", "_", self.id, flags=re.ASCII)
        return f"{letters:.40}-{hashlib.sha256(self.id.encode()).hexdigest():.8}"


@dataclass(frozen=True)
class Claim:
    """A file, now or in an earlier run, and the student whom its name gives."""

    student: Student
    file: str
    typed_id: str
    is_earlier: bool = False

    def __str__(self) -> str:
        inside = f", with the ID {self.typed_id} inside" if self.typed_id else ""
        return f"{self.file}{inside}{', graded earlier' if self.is_earlier else ''}"


def sort_by_student(
    uploads: list[Upload], assignment: str, title: str, earlier: list[Claim]
) -> tuple[dict[Student, list[Upload]], list[str]]:
    """Each student's files, the latest first, and a question about each name that is in doubt.

    `title` is the name of the zip or folder that the teacher gave.
    """
    uploads, questions = _out_of_wrappers(uploads, assignment, title)
    students: dict[str, Student] = {}
    found = defaultdict(list)
    claims = []
    for upload in sorted(uploads, key=_age, reverse=True):
        owner = _owner(upload.path, assignment)
        found[students.setdefault(owner.id, owner)].append(upload)
        claims.append(Claim(owner, str(upload.path), upload.typed_id))
    in_order = dict(sorted(found.items(), key=lambda pair: pair[0].id))
    return in_order, questions + _questions_about([*claims, *earlier])


def _owner(path: PurePosixPath, assignment: str) -> Student:
    """Only the first part of a path counts, since the student chose the rest."""
    top = path.parts[0]
    moodle = MOODLE.fullmatch(top)
    canvas = CANVAS.fullmatch(top)
    # An underscore and a number in the assignment's own name are no sign of Canvas.
    if canvas and f"_{canvas['name']}_{canvas['id']}".lower().endswith(f"_{assignment.lower()}"):
        canvas = None
    # If both fit, the one that comes later in the name is the student's own invention.
    if canvas and (not moodle or canvas.end("id") < moodle.end("id")):
        return Student(canvas["id"], canvas["name"], "canvas")
    if moodle:
        return Student(moodle["id"], moodle["name"], "moodle")
    if len(path.parts) > 1:
        return Student(top, "", "plain")
    stem = COPY_NUMBER.sub("", path.stem)
    return Student(stem.replace(assignment, "").strip(" _-") or path.stem, "", "plain")


def upload_number(file: str) -> int:
    """Canvas numbers its uploads in order, and gives them all the date of the zip. Otherwise 0."""
    canvas = CANVAS.fullmatch(file)
    return int(canvas["upload"] or 0) if canvas else 0


def _out_of_wrappers(
    uploads: list[Upload], assignment: str, title: str
) -> tuple[list[Upload], list[str]]:
    """The uploads without any folder that holds the whole class, and a question if unsure."""
    top = uploads[0].path.parts[0]
    if MOODLE.fullmatch(top) or any(one.path.parts[:-1][:1] != (top,) for one in uploads):
        return uploads, []
    inside = [replace(one, path=one.path.relative_to(top)) for one in uploads]
    inside, questions = _out_of_wrappers(inside, assignment, title)
    notebooks = [(one, _owner(one.path, assignment)) for one in inside if not one.fault]
    ids = {plain_id(one.typed_id) for one in inside if one.typed_id}
    if plain_id(top) in ids:
        return uploads, []
    names_a_student = any(
        owner.system != "plain" or same_id(owner.id, one.typed_id) for one, owner in notebooks
    )
    if names_a_student or len(ids) > 1 or top == title:
        return inside, questions
    if all(owner.id == assignment for _, owner in notebooks):
        return uploads, []
    return uploads, [f"Is the folder {top} one student's? If it is the class's, give that folder."]


def _age(upload: Upload) -> tuple[object, ...]:
    return upload_number(str(upload.path)), upload.modified, upload.path.stem


def _questions_about(claims: list[Claim]) -> list[str]:
    """A question for each row that two students might come to share."""
    rows = defaultdict(list)
    for claim in claims:
        rows[plain_id(claim.student.id)].append(claim)
    return [
        "\n    ".join([f"Are these the work of one student, {row[0].student.id}?", *map(str, row)])
        for row in rows.values()
        if _is_in_doubt(row)
    ]


def _is_in_doubt(row: list[Claim]) -> bool:
    new = [claim for claim in row if not claim.is_earlier]
    if not new:
        return False
    if len({claim.student for claim in row}) > 1:
        return True
    student = row[0].student
    new_ids = {plain_id(claim.typed_id) for claim in new if claim.typed_id}
    if student.system == "moodle" or new_ids <= {plain_id(student.id)}:
        return False
    if student.system == "canvas":  # In hw_1_20230001_smith, the ID is where an upload's number is.
        return len(new_ids) > 1 or any(str(upload_number(one.file)) in new_ids for one in new)
    return len({plain_id(claim.typed_id) for claim in row if claim.typed_id}) > 1
