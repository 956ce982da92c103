"""The site that the tests share: the whole course, with a teacher's own lesson and table."""

import shutil
import time

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from downhill_kit.publishing.lite.builder import notebook_address
from downhill_kit.publishing.pages.site import Course, build
from lessons import cli
from tests.browser.lite.student import build_course

TITLE = "Lines & <slopes>"
OWN = "20_our_town.ipynb"
OWN_HEADING = "20. Our <b>town</b>"
# Every Pyodide has parso, and no kernel starts with it.
OWN_TEXT = f"# {OWN_HEADING}\n\nSee [the first lesson]({cli.FIRST}).\n\n    import parso"
OWN_CODE = ['print(open("data/town.csv", encoding="cp1252").read())', "print('the last cell')"]
TABLE = "größe,price\n1,3\n"
WITH_PAGES = ["00_start_here.ipynb", "01_fit_a_line.ipynb"]
PATIENCE = 900  # seconds


def write_own_lesson(notebooks):
    cells = [new_markdown_cell(OWN_TEXT), *map(new_code_cell, OWN_CODE)]
    metadata = {"downhill": {"id": "20_our_town", "part": "Our own"}}
    nbformat.write(new_notebook(cells=cells, metadata=metadata), notebooks / OWN)
    (notebooks / "data").mkdir()
    (notebooks / "data/town.csv").write_bytes(TABLE.encode("cp1252"))


def build_site(site, scratch, pyodide):
    notebooks = shutil.copytree(cli.NOTEBOOKS, scratch / "notebooks")
    write_own_lesson(notebooks)
    build_course(site, pyodide, notebooks, TITLE)

    pages = scratch / "pages"  # Each page costs a kernel, and two are enough to begin from.
    pages.mkdir()
    for name in WITH_PAGES:
        shutil.copy(notebooks / name, pages)
    build(pages, site, Course(TITLE, "A blurb."), notebook_address, most_frames=0)


def built_once(folder, pyodide):
    """The site's folder. Of the processes that ask, the first builds it and the others wait."""
    site = folder / "host" / "maths dept" / "autumn"
    outcome = folder / "outcome"
    try:
        folder.mkdir()
    except FileExistsError:
        deadline = time.monotonic() + PATIENCE
        while not outcome.exists() and time.monotonic() < deadline:
            time.sleep(0.2)
        assert (outcome / "built").exists(), "Another process failed to build the course."
        return site

    report = folder / "report"
    report.mkdir()
    try:
        build_site(site, folder, pyodide)
        (report / "built").touch()
    finally:
        report.rename(outcome)
    return site
