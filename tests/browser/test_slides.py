"""A real lesson, presented with jupyterlab-slideshow as docs/slides.md describes."""

import shutil

import pytest
from playwright.sync_api import expect

from lessons.cli import NOTEBOOKS
from tests.browser.jupyter import caption, command, find_lab

LESSON = "04_learning_rate.ipynb"


@pytest.fixture
def slides(server, page):
    shutil.copy(NOTEBOOKS / LESSON, server.root)
    server.open(page, LESSON)
    command(page, "notebook:run-all-cells")
    page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 0")
    page.locator('.jp-NotebookPanel-toolbar [data-command="deck:toggle"]').click()
    yield page.locator(".jp-deck-mod-onscreen")
    # JupyterLab remembers that it was presenting, and other tests share this server.
    with page.expect_response(lambda answer: "settings/jupyterlab-slideshow" in answer.url):
        command(page, "deck:stop")
    server.end_kernels()


def test_arrow_keys_change_the_slide_unless_a_labs_slider_has_the_focus(slides, page):
    expect(slides.first).to_contain_text("04. The learning rate")
    expect(page.locator(".lab:visible")).to_have_count(0)
    slides.first.locator("h1").click()
    for _ in range(8):
        if slides.locator(".lab").count():
            break
        page.keyboard.press("Space")
    lab = find_lab(page, "learning_rate")
    expect(lab).to_be_in_viewport(ratio=1)
    expect(page.locator(".lab:visible")).to_have_count(1)
    first = caption(lab)

    lab.get_by_role("slider").first.focus()
    page.keyboard.press("ArrowRight")
    expect(lab.locator(".lab-caption")).not_to_have_text(first)
    page.keyboard.press("ArrowLeft")
    expect(lab.locator(".lab-caption")).to_have_text(first)
    expect(lab).to_be_visible()
    lab.get_by_role("button", name="Diverge", exact=True).click()
    expect(lab.locator(".lab-caption")).to_contain_text("Diverging")
    lab.get_by_role("button", name="Play").click(timeout=5000)  # It fails if anything lies over it.
    lab.get_by_role("button", name="Pause").click()

    lab.locator(".lab-caption").click()
    page.keyboard.press("ArrowRight")
    expect(slides.first).to_contain_text("Try this")
    expect(lab).to_be_hidden()
