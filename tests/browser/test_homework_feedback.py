"""A student's page of feedback, as a browser lays it out."""

import nbformat

from tests.browser.jupyter import SCREEN
from tests.downhill_kit.publishing.homework.teacher import downhill, needs_sandbox


@needs_sandbox
def test_a_wide_picture_stays_within_the_page(browser, tmp_path):
    downhill("homework", tmp_path / "course")
    notebook = nbformat.read(tmp_path / "course/release/homework_1.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell("plt.subplots(1, 3, figsize=(20, 4));"))
    (tmp_path / "class").mkdir()
    nbformat.write(notebook, tmp_path / "class/ada.ipynb")
    downhill("grade", tmp_path / "course", "homework_1", tmp_path / "class")

    with browser.new_context(viewport=SCREEN, offline=True) as context:
        page = context.new_page()
        page.goto((tmp_path / "course/feedback/ada/homework_1/homework_1.html").as_uri())
        picture = page.locator("img").last
        assert picture.evaluate("image => image.naturalWidth") > SCREEN["width"]
        box = picture.bounding_box()
        assert box["x"] + box["width"] <= SCREEN["width"]
