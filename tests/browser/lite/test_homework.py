"""Homework in the in-browser course: uploaded, answered, and downloaded to be handed in."""

import gzip

import nbformat
from playwright.sync_api import expect

from downhill_kit.publishing.homework.releasing import write_course
from lessons import cli, homework
from tests.browser.jupyter import command
from tests.browser.lite.student import PATIENCE, Tab
from tests.downhill_kit.publishing.homework.answers import FUNCTIONS, cell_named, fill_in
from tests.downhill_kit.publishing.homework.teacher import CODE

NAME = "homework_1.ipynb"
# Data that differed from the grader's would cost a student their marks.
TOTALS = """[
    f"{sum(part.sum() for part in make('ab123', 'autumn')):.2f}"
    for make in (homework.streets, homework.flats, homework.towns)
]"""


def upload_and_open(context, site, path):
    files = context.new_page()
    files.goto(f"{site}/lite/")
    with files.expect_file_chooser() as chooser:
        files.get_by_role("button", name="Upload").click(timeout=PATIENCE)
    chooser.value.set_files(path)
    with context.expect_page() as opened:
        files.locator(".jp-DirListing-item", has_text=path.name).dblclick()
    return Tab(opened.value).wait_for_notebook()


def downloaded(tab):
    tab.page.get_by_role("menuitem", name="File").click()
    with tab.page.expect_download() as download:
        tab.page.get_by_role("menuitem", name="Download").click()
    return nbformat.read(download.value.path(), 4)


def test_a_student_uploads_homework_gets_the_graders_data_and_downloads_it(
    newcomer, site, tmp_path
):
    first, *_ = write_course(tmp_path / "course", cli.HOMEWORK, CODE)
    right = {task: answers[-1].source for task, answers in FUNCTIONS[first.name].items()}
    notebook = fill_in(first.released(), "ab123", right)
    notebook.cells.append(nbformat.v4.new_code_cell(f"print(*{TOTALS})"))
    nbformat.write(notebook, tmp_path / NAME)

    tab = upload_and_open(newcomer, site, tmp_path / NAME)
    tab.wait_for_session()
    expect(tab.page.locator(".downhill-bar")).to_have_count(0)  # Homework is not a lesson.
    command(tab.page, "notebook:run-all-cells")
    expected = " ".join(eval(TOTALS, {"homework": homework}))
    expect(tab.go_to("print(*[")).to_contain_text(expected, timeout=PATIENCE)
    handed_in = downloaded(tab)

    for task, source in right.items():
        assert cell_named(handed_in, f"{task}_answer").source == source
        assert "right on these examples" in str(cell_named(handed_in, task).outputs)


def test_the_site_holds_no_solution_to_the_homework(course):
    folder = course / "lite/pyodide"
    libraries = gzip.decompress((folder / "libraries.bin").read_bytes())
    assert b"def streets(" in libraries  # so this is where the course's Python is
    contents = [libraries, *(path.read_bytes() for path in course.rglob("*") if path.is_file())]
    for task in (task for tasks in FUNCTIONS.values() for task in tasks):
        assert not any(f"def {task}(".encode() in content for content in contents), task
