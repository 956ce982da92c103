"""Making the numbers, links and signposts of a folder's notebooks agree with the folder."""

import re
import shutil
from functools import partial
from pathlib import Path

import nbformat

from . import navigation
from .folder import Folder
from .identity import identify
from .lesson import LESSONS, Lesson, read_lessons
from .links import Link, as_text, composed, rewrite_links

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
BARE_NUMBER = re.compile(r"\blessons?\s+\d+", re.IGNORECASE)


def sequence(lessons: list[Lesson]) -> list[tuple[str, str]]:
    return [(lesson.file, lesson.id) for lesson in lessons if not lesson.is_aside]


def bare_numbers(lesson: Lesson) -> list[str]:
    """Where its text names a lesson by a number, which would not follow a change of order."""
    text = "\n".join(cell.source for cell in lesson.text_cells)
    return list(dict.fromkeys(BARE_NUMBER.findall(text)))


def passed_checks(lesson: Lesson) -> list[str]:
    outputs = [output for cell in lesson.notebook.cells for output in cell.get("outputs", [])]
    checks = [output.get("metadata", {}).get("check", {}) for output in outputs]
    return [check["name"] for check in checks if check.get("passed")]


class Edition:
    """A folder's notebooks, mended in memory, with notes on what the teacher should look at.

    `course` is the folder of the originals, from which some of them were copied.
    """

    def __init__(self, source: Path, course: Path) -> None:
        folder = Folder(source)
        originals = read_lessons(course)
        self.source = source
        self.lessons = folder.lessons
        self.data = folder.data
        self.notes = folder.notes

        self._originals = {original.file: original for original in originals}
        copies = identify(self.lessons, originals, self.notes)
        self._original_of = {copy: self._originals[file] for file, copy in copies.items()}
        # A link may name a notebook as it was called in the course, or as it is called now.
        self._targets = copies | {lesson.file: lesson for lesson in self.lessons}
        self._left_out = self._originals.keys() - self._targets.keys()

        for lesson in self.lessons:
            self._set_metadata(lesson)
        self._is_whole_course = sequence(self.lessons) == sequence(originals)
        for lesson in self.lessons:
            self._note_needs(lesson)
            self._note_leftovers(lesson)
            self._mend(lesson)

    def _set_metadata(self, lesson: Lesson) -> None:
        original = self._original_of.get(lesson)
        if original and lesson.title == original.title:
            question = lesson.question if lesson.id else original.question
        else:
            question = rewrite_links(lesson.first_paragraph, lambda link: link.text)
        lesson.notebook.metadata.kernelspec = KERNEL  # A reader has none of the teacher's kernels.
        lesson.notebook.metadata.downhill = {
            "id": original.id if original else lesson.stem,
            "part": original.part if original else LESSONS,
            "question": question,
        }

    def _note_needs(self, lesson: Lesson) -> None:
        """A copy that names no needs, as one from an earlier release, has its original's."""
        for need in lesson.needs or self._original_of.get(lesson, lesson).needs:
            needed = self._targets.get(need.file)
            if needed is None:
                self.notes.append(f"{lesson.file} needs {need.file}, which is missing.")
            elif not needed.is_aside and self.lessons.index(needed) > self.lessons.index(lesson):
                self.notes.append(f"{lesson.file} needs {needed.file}, which comes later.")

    def _note_leftovers(self, lesson: Lesson) -> None:
        if passed := passed_checks(lesson):
            self.notes.append(f"{lesson.file} gives away your answers to {', '.join(passed)}.")
        said = bare_numbers(lesson)
        if said and lesson in self._original_of and not self._is_whole_course:
            self.notes.append(
                f"{lesson.file} speaks of {', '.join(said)}. Check that, since only a link "
                "follows a lesson that is renamed or left out."
            )

    def _mend(self, lesson: Lesson) -> None:
        navigation.renumber(lesson)
        if lesson.is_aside:
            navigation.drop_signposts_to(self._left_out, lesson)
        else:
            navigation.point_to_neighbours(lesson, self.lessons, short_path=self._is_whole_course)

        if self._is_whole_course:
            navigation.drop_map_rows_of(self._left_out, lesson)
        else:
            # The course's map and its parts, such as the short path, describe the whole of it.
            if lesson in self._original_of:
                navigation.replace_map(lesson, self.lessons)
            if not lesson.is_aside:
                lesson.notebook.metadata.downhill.part = LESSONS

        for cell in lesson.text_cells:
            cell.source = rewrite_links(cell.source, partial(self._follow, lesson))

    def _follow(self, lesson: Lesson, link: Link) -> str | None:
        """The link as it should now be, or its words alone. None leaves it as it is."""
        original = self._originals.get(link.file)
        if target := self._targets.get(link.file):
            text = link.text
            if original and text == original.numbered_title:
                text = as_text(target.numbered_title)
            elif original and text == original.title:
                text = as_text(target.title)
            return Link(text, target.file, link.fragment).markdown()
        if link.file in (composed(file.as_posix()) for file in self.data):
            return None
        if original is None:
            self.notes.append(f"{lesson.file} links to {link.file}, which is not published.")
        return link.text if link.file.endswith(".ipynb") else None

    def report(self) -> str:
        files = [lesson.file for lesson in self.lessons] + [file.as_posix() for file in self.data]
        lines = [f"Publishing these files of {self.source}, and no others:"]
        lines += [f"    {file}" for file in files]
        lines += [f"Note: {note}" for note in dict.fromkeys(self.notes)]
        return "\n".join(lines)

    def write(self, folder: Path) -> None:
        for lesson in self.lessons:
            nbformat.write(lesson.notebook, folder / lesson.file)
        for file in self.data:
            copy = folder / composed(str(file))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.source / file, copy)
