"""Which of the course's lessons each notebook is, whatever it is called now."""

from .lesson import Lesson


def claims(lesson: Lesson, original: Lesson) -> bool:
    """A copy from a release whose notebooks had no id is known by its name or its title."""
    if lesson.id:
        return lesson.id == original.id
    return lesson.file == original.file or lesson.title == original.title


def identify(lessons: list[Lesson], originals: list[Lesson], notes: list[str]) -> dict[str, Lesson]:
    """The notebook that stands for each original, by the original's file name.

    A teacher may duplicate a lesson to start their own. Of the two, the lesson is the one that kept
    its name, or else its title.
    """
    found: dict[str, Lesson] = {}
    for original in originals:
        candidates = [
            lesson
            for lesson in lessons
            if claims(lesson, original) and lesson not in found.values()
        ]
        candidates = [each for each in candidates if each.file == original.file] or candidates
        candidates = [each for each in candidates if each.title == original.title] or candidates
        if candidates:
            found[original.file] = candidates[0]
        if len(candidates) > 1:
            names = " and ".join(each.file for each in candidates)
            notes.append(
                f"{names} are copies of {original.file}. Links to it go to the first. "
                f'To choose, give the heading "{original.title}" to one of them alone.'
            )
    return found
