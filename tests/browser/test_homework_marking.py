"""A written answer: typed by a student, marked in the formgrader, and shown in the feedback."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from tests.browser.jupyter import SCREEN, close_all, switch_to
from tests.downhill_kit.publishing.homework.answers import cell_named, fill_in
from tests.downhill_kit.publishing.homework.teacher import (
    downhill,
    needs_sandbox,
    released,
    save,
    shared_course,
)

NAME = "homework_1"


@contextmanager
def formgrader(course):
    """Run the command, and give the link that it prints."""
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]
    variables = os.environ | dict.fromkeys(places, str(course.parent / "jupyter"))
    command = [sys.executable, "-m", "lessons.cli", "formgrader", course, "--no-browser"]
    with subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True) as server:
        try:
            links = (re.search(r"http://127\S+token=\w+", line) for line in server.stderr)
            yield next(filter(None, links))[0]
        finally:
            server.kill()


def test_words_typed_after_a_double_click_land_in_the_answer(server, jupyterlab, tmp_path_factory):
    page = jupyterlab
    notebook = released(shared_course(tmp_path_factory.getbasetemp()), NAME)
    notebook.cells = notebook.cells[-3:]
    save(server.root, {f"{NAME}.ipynb": notebook})
    switch_to(page, f"{NAME}.ipynb")
    page.locator(".jp-RenderedMarkdown", has_text="YOUR ANSWER HERE").dblclick()
    editor = page.locator(".cm-content", has_text="YOUR ANSWER HERE")
    expect(editor).to_be_focused()
    page.keyboard.type("A flatter line. ")
    expect(editor).to_contain_text("A flatter line.")
    close_all(page)
    server.end_kernels()


@needs_sandbox
def test_a_mark_typed_in_the_formgrader_reaches_the_students_page(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("marking")
    course = shutil.copytree(shared_course(tmp_path_factory.getbasetemp()), folder / "my course")
    notebook = fill_in(released(course, NAME), "ada", {})
    cell_named(notebook, "weights_in_words").source = "It is flatter."
    notebook.cells.append(new_code_cell("plt.subplots(figsize=(20, 4));"))
    downhill("grade", course, NAME, save(folder / "class", {"ada.ipynb": notebook}))

    with formgrader(course) as link, browser.new_context(viewport=SCREEN) as context:
        context.route(re.compile("^https:"), lambda route: route.abort())  # MathJax
        page = context.new_page()
        page.goto(link)
        page.get_by_role("link", name=NAME).click()
        page.wait_for_url(f"**/gradebook/{NAME}")
        page.locator("#main-table").get_by_role("link", name=NAME).click()
        page.get_by_role("link", name="Submission #1").click()
        page.wait_for_function("window.formgrader?.grades?.loaded")
        page.locator("#weights_in_words").fill("2.5")
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.keyboard.press("Tab")

        downhill("grade", course, NAME)
        page.goto((course / f"feedback/ada/{NAME}/{NAME}.html").as_uri())
        contents = page.locator("header tr").all_inner_texts()
        assert contents[0] == "1. A weighted cost\t0 of 3"
        assert contents[-1] == "6. In your own words\t2.5 of 3"
        picture = page.locator("img").last
        assert picture.evaluate("image => image.naturalWidth") > SCREEN["width"]
        box = picture.bounding_box()
        assert box["x"] + box["width"] <= SCREEN["width"]
