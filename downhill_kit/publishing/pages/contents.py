"""The ways through the lessons, other than the order of their files."""

from ..edition.lesson import PRIMERS, SHORT_PATH, Lesson, neighbours


def by_part(lessons: list[Lesson]) -> dict[str, list[Lesson]]:
    """The front page's sections. A primer stands before the lesson that it leads to, or first."""
    primers = [lesson for lesson in lessons if lesson.is_aside and lesson.part == PRIMERS]
    others = [lesson for lesson in lessons if lesson not in primers]
    others.sort(key=lambda lesson: lesson.is_aside)
    if not others:
        return {PRIMERS: primers}

    def leads_to(primer: Lesson) -> Lesson | None:
        _, following = neighbours(primer, lessons)
        return following if following in others else others[0]

    parts: dict[str, list[Lesson]] = {}
    for lesson in others:
        part = parts.setdefault(lesson.part, [])
        part += [primer for primer in primers if leads_to(primer) is lesson]
        part.append(lesson)
    return parts


def next_on_short_path(lesson: Lesson, lessons: list[Lesson]) -> Lesson | None:
    if lesson.part != SHORT_PATH:
        return None
    later = lessons[lessons.index(lesson) + 1 :]
    return next((each for each in later if each.part == SHORT_PATH), None)
