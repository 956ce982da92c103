"""The parts of a lesson's text that tell the reader where they are: heading, signposts and map."""

import re
from collections.abc import Callable, Collection

from .lesson import HEADING, Lesson, neighbours
from .links import Link, as_text, links_in, signposts

MAP_HEADER = "| Lesson | The question | Minutes |"


def renumber(lesson: Lesson) -> None:
    if heading := HEADING.match(lesson.opening):
        lesson.text_cells[0].source = f"# {lesson.numbered_title}{lesson.opening[heading.end() :]}"


def rewrite_signposts(source: str, rewrite: Callable[[dict[str, Link]], dict[str, str]]) -> str:
    """Give each line of signposts the links that `rewrite` returns. With none, the line goes."""

    def replace(line: re.Match[str]) -> str:
        if not (old := signposts(line["text"])):
            return line[0]
        new = " · ".join(f"{label}: {link}" for label, link in rewrite(old).items())
        return line["gap"] + new if new else ""

    return re.sub(r"(?P<gap>\n*)(?P<text>.+)", replace, source)


def point_to_neighbours(lesson: Lesson, lessons: list[Lesson], *, short_path: bool) -> None:
    """Bring a lesson's signposts up to date. Its opening has both, and its end has only Next."""
    around = zip(("Before", "Next"), neighbours(lesson, lessons), strict=True)
    links = {label: neighbour.link for label, neighbour in around if neighbour}

    def in_opening(_old: dict[str, Link]) -> dict[str, str]:
        return links

    def further_down(old: dict[str, Link]) -> dict[str, str]:
        kept = {label: link.markdown() for label, link in old.items()} if short_path else {}
        return {label: link for label, link in (kept | links).items() if label in old}

    for place, cell in enumerate(lesson.text_cells):
        cell.source = rewrite_signposts(cell.source, further_down if place else in_opening)


def drop_signposts_to(files: Collection[str], lesson: Lesson) -> None:
    def others(old: dict[str, Link]) -> dict[str, str]:
        return {label: link.markdown() for label, link in old.items() if link.file not in files}

    for cell in lesson.text_cells:
        cell.source = rewrite_signposts(cell.source, others)


def drop_map_rows_of(files: Collection[str], lesson: Lesson) -> None:
    def is_dropped(line: str) -> bool:
        return line.startswith("|") and any(link.file in files for link in links_in(line))

    for cell in lesson.text_cells:
        if MAP_HEADER in cell.source:
            cell.source = "\n".join(
                line for line in cell.source.split("\n") if not is_dropped(line)
            )


def map_row(lesson: Lesson) -> str:
    link = Link(as_text(lesson.numbered_title), lesson.file).markdown()
    question = " ".join(lesson.question.split()).replace("|", "&#124;")
    return f"| {link} | {question} | {lesson.minutes or ''} |"


def replace_map(lesson: Lesson, lessons: list[Lesson]) -> None:
    """Put one table of the other lessons in place of the cells that hold the course's map."""
    old = [cell for cell in lesson.text_cells[1:] if MAP_HEADER in cell.source]
    if not old:
        return
    rows = [map_row(other) for other in lessons if other is not lesson]
    old[0].source = "\n".join(["## The lessons", "", MAP_HEADER, "|:--|:--|--:|", *rows])
    for cell in old[1:] if rows else old:
        lesson.notebook.cells.remove(cell)
