"""Writing a folder of notebooks as a front page and one self-contained page for each."""

import os
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jinja2
from nbconvert.filters.markdown_mistune import InvalidNotebook
from nbformat import NotebookNode

from ...live import assets
from ..edition.folder import DATA, FRONT_PAGE
from ..edition.lesson import SHORT_PATH, Lesson, neighbours, read_lessons
from ..replacing import replace_build
from . import items, prose
from .contents import by_part, next_on_short_path
from .frames import MOST_FRAMES
from .running import run

HERE = Path(__file__).parent
MARK = '<meta name="generator" content="downhill site">'
MOST_KERNELS = 8  # at once, however many cores there are: each takes about 200 MB


@dataclass(frozen=True)
class Course:
    title: str
    blurb: str
    covers: Path | None = None  # a folder of pictures for the front page, each named ID.svg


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
        self.first_lab: tuple[dict[str, Any], Lesson] | None = None  # The front page shows it.
        self.templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(HERE / "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.templates.filters["markdown"] = prose.markdown
        self.templates.globals.update(
            course=course, mark=MARK, address_of=self.address, SHORT_PATH=SHORT_PATH
        )

    def address(self, lesson: Lesson) -> str | None:
        return self.notebook_address(lesson.file) if self.notebook_address else None

    def write(self, page: str, kind: str, **facts: Any) -> None:
        script = assets.script(HERE / "scripts" / f"{kind}.js")
        template = self.templates.get_template(f"{kind}.html")
        html = template.render(style=page_style(kind), script=script, **facts)
        (self.folder / page).write_text(html, encoding="utf-8")

    def cover(self, lesson: Lesson, cells: list[NotebookNode]) -> items.Item | None:
        drawn = self.course.covers and self.course.covers / f"{lesson.id}.svg"
        if drawn and drawn.is_file():
            return items.Item("figure", drawn.read_text(encoding="utf-8"))
        tagged = [cell for cell in cells if "cover" in cell.metadata.get("tags", [])]
        return next(iter(items.pictures(tagged + cells)), None)

    def write_lesson(self, lesson: Lesson, cells: list[NotebookNode]) -> None:
        earlier, later = neighbours(lesson, self.lessons)
        self.write(
            lesson.page,
            "lesson",
            lesson=lesson,
            earlier=earlier,
            later=later,
            on_short_path=next_on_short_path(lesson, self.lessons),
            items=items.page_items(cells),
        )
        self.covers[lesson.file] = self.cover(lesson, cells)
        labs = [picture.content for picture in items.pictures(cells) if picture.kind == "lab"]
        if labs and self.first_lab is None:
            self.first_lab = (labs[0], lesson)

    def write_front_page(self) -> None:
        self.write(
            FRONT_PAGE,
            "front",
            lessons=self.lessons,
            first=min(self.lessons, key=lambda lesson: lesson.is_aside),
            parts=by_part(self.lessons),
            covers=self.covers,
            first_lab=self.first_lab,
        )


def write_lessons(site: Site, data: Path, most_frames: int) -> None:
    # Threads are enough, since each one only waits for a kernel, which is a process.
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_KERNELS)) as pool:
        finished = pool.map(partial(run, data=data, most_frames=most_frames), site.lessons)
        for count, (lesson, cells) in enumerate(zip(site.lessons, finished, strict=True), start=1):
            try:
                site.write_lesson(lesson, cells)
            except (ValueError, InvalidNotebook) as error:
                pool.shutdown(cancel_futures=True)
                raise ValueError(
                    f"{lesson.file} cannot be made into a page ({error}). Mend it, and build again."
                ) from error
            megabytes = (site.folder / lesson.page).stat().st_size / 1e6
            print(f"[{count}/{len(site.lessons)}] {lesson.page} {megabytes:.1f} MB", flush=True)


def refuse_to_replace_others(pages: list[Path]) -> None:
    for path in pages:
        if path.exists() and MARK.encode() not in path.read_bytes():
            raise FileExistsError(f"{path.name} is there already, and is not one of these pages")


def build(
    notebooks_folder: Path,
    out_folder: Path,
    course: Course,
    notebook_address: Callable[[str], str] | None = None,
    most_frames: int = MOST_FRAMES,
) -> None:
    """Run an edition's notebooks, and put their pages and data in place of an earlier build's.

    `notebook_address` takes a notebook's file name, and says where a reader can run it.
    The link for a single step adds `#cell-id=`, which Jupyter reads.
    """
    lessons = read_lessons(notebooks_folder)
    data = notebooks_folder / DATA
    pages = [FRONT_PAGE, *(lesson.page for lesson in lessons)]
    refuse_to_replace_others([out_folder / page for page in pages])

    with TemporaryDirectory() as scratch:
        site = Site(Path(scratch), course, lessons, notebook_address)
        write_lessons(site, data, most_frames)
        site.write_front_page()
        if data.is_dir():
            shutil.copytree(data, site.folder / DATA)
        replace_build(site.folder, out_folder, also_ours=pages)
    print(f"Open {(out_folder / FRONT_PAGE).resolve().as_uri()}")
