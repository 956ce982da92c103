"""Writing a folder of notebooks as a front page and one self-contained page for each."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
from nbconvert.filters.markdown_mistune import InvalidNotebook
from nbformat import NotebookNode

from ...live import assets
from ..edition.lesson import Lesson, read_lessons
from . import items, prose
from .frames import MOST_FRAMES
from .running import run

HERE = Path(__file__).parent
MARK = '<meta name="generator" content="downhill site">'
FRONT_PAGE = "index.html"
MOST_KERNELS = 8  # at once, however many cores there are: each takes about 200 MB


@dataclass(frozen=True)
class Course:
    title: str
    blurb: str
    front_lab: str | None = None  # the name of a lab that some lesson shows


def page_style(kind: str) -> str:
    """The style sheets of the "front" page or of a "lesson"."""
    ours = [HERE / "styles" / f"{name}.css" for name in ("page", "lab", kind)]
    own = "".join(path.read_text(encoding="utf-8") for path in ours)
    shared = (HERE.parents[1] / "extension/static/course.css").read_text(encoding="utf-8")
    # In a layer, the shared rules give way to a page's own.
    return f"@layer course {{{shared}}}{assets.style('view.css')}{own}"


class Site:
    """Writes the pages, and keeps from each lesson what the front page needs."""

    def __init__(
        self,
        folder: Path,
        course: Course,
        lessons: list[Lesson],
        notebook_address: Callable[[str], str] | None,
    ) -> None:
        self.folder = folder
        self.course = course
        self.lessons = lessons
        self.notebook_address = notebook_address
        self.covers: dict[str, items.Item | None] = {}
        self.labs: dict[str, Any] = {}  # the first of each name
        self.templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(HERE / "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.templates.filters["markdown"] = prose.markdown
        self.templates.globals.update(
            course=course, mark=MARK, script=assets.script(HERE / "scripts" / "page.js")
        )

    def address(self, lesson: Lesson) -> str | None:
        return self.notebook_address(lesson.file) if self.notebook_address else None

    def write(self, page: str, kind: str, **facts: Any) -> None:
        html = self.templates.get_template(f"{kind}.html").render(style=page_style(kind), **facts)
        (self.folder / page).write_text(html, encoding="utf-8")

    def write_lesson(self, place: int, cells: list[NotebookNode]) -> None:
        lesson = self.lessons[place]
        self.write(
            lesson.page,
            "lesson",
            lesson=lesson,
            earlier=self.lessons[place - 1] if place > 0 else None,
            later=self.lessons[place + 1] if place + 1 < len(self.lessons) else None,
            address=self.address(lesson),
            cells=[(cell.get("id"), items.cell_items(cell)) for cell in cells],
        )
        pictures = items.pictures(cells)
        self.covers[lesson.file] = pictures[0] if pictures else None
        for picture in pictures:
            if picture.kind == "lab":
                self.labs.setdefault(picture.content["name"], picture.content)

    def write_front_page(self) -> None:
        wanted = self.course.front_lab
        if wanted and wanted not in self.labs:
            raise ValueError(f"No lesson shows the lab {wanted!r}, so the front page cannot.")
        self.write(
            FRONT_PAGE,
            "front",
            lessons=self.lessons,
            covers=self.covers,
            front_lab=self.labs[wanted] if wanted else None,
            address=self.address(self.lessons[0]),
        )


def refuse_to_replace_others(paths: list[Path]) -> None:
    for path in paths:
        if path.exists() and MARK.encode() not in path.read_bytes():
            raise FileExistsError(f"{path.name} is there already, and is not one of these pages")


def build(
    notebooks_folder: Path,
    out_folder: Path,
    course: Course,
    notebook_address: Callable[[str], str] | None = None,
    most_frames: int = MOST_FRAMES,
) -> None:
    """Run the notebooks and write the pages. Only pages from earlier builds are replaced.

    `notebook_address` takes a notebook's file name, and says where a reader can run it.
    The link for a single step adds `#cell-id=`, which Jupyter reads.
    """
    lessons = read_lessons(notebooks_folder)
    for lesson in lessons:
        if lesson.page.lower() == FRONT_PAGE:  # Some disks ignore case.
            raise ValueError(f"The page of {lesson.file} would be the front page too. Rename it.")
    pages = [FRONT_PAGE, *(lesson.page for lesson in lessons)]
    refuse_to_replace_others([out_folder / page for page in pages])
    out_folder.mkdir(parents=True, exist_ok=True)
    site = Site(out_folder, course, lessons, notebook_address)

    # Threads are enough, since each one only waits for a kernel, which is a process.
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_KERNELS)) as pool:
        finished = pool.map(partial(run, most_frames=most_frames), lessons)
        for place, cells in enumerate(finished):
            try:
                site.write_lesson(place, cells)
            except (ValueError, InvalidNotebook) as error:
                raise ValueError(
                    f"{lessons[place].file} cannot be made into a page ({error}). "
                    "Mend it, and build again."
                ) from error
            page = out_folder / lessons[place].page
            megabytes = page.stat().st_size / 1e6
            print(f"[{place + 1}/{len(lessons)}] {page.name} {megabytes:.1f} MB", flush=True)
    site.write_front_page()
    print(f"Open {(out_folder / FRONT_PAGE).resolve().as_uri()}")
