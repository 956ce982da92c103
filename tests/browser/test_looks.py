"""How labs look: on a small screen, on a projector, in the dark, saved, and to a screen reader."""

import inspect

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from lessons import labs
from tests.browser.jupyter import SCREEN, caption, command
from tests.browser.notebook import CELLS, press, says

NAMES = [name for name, _ in inspect.getmembers(labs, inspect.isfunction)]
# The parts of a lab that stick out of a box, or whose words are cut off.
SPILLS = """(lab, box) => [...lab.querySelectorAll(
  "label, .widget-readout, .lab-buttons button, .lab-stage, .lab-caption"
)].filter((part) => {
  const { left, right, top, bottom } = part.getBoundingClientRect();
  const cut = !part.matches(".lab-stage") && part.scrollWidth > part.clientWidth + 1;
  return cut || left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
}).map((part) => part.textContent)"""


def serious_faults(page):
    found = Axe().run(page, ".lab").response["violations"]
    serious = (fault for fault in found if fault["impact"] in ("serious", "critical"))
    return [(fault["id"], node["html"]) for fault in serious for node in fault["nodes"]]


@pytest.mark.parametrize("name", NAMES)
def test_a_lab_fits_a_small_screen_and_has_no_serious_fault_of_accessibility(notebook, name):
    lab = notebook.lab(f"labs.{name}()")
    assert "could not be drawn" not in caption(lab)
    assert lab.bounding_box()["height"] <= notebook.page.evaluate(f"{CELLS}.node.clientHeight")
    assert lab.evaluate(SPILLS) == []
    assert serious_faults(notebook.page) == []


@pytest.mark.parametrize("screen", [SCREEN, {"width": 1920, "height": 1080}], ids=str)
def test_full_screen_holds_the_whole_lab_in_large_type(notebook, screen):
    page, lab = notebook.page, notebook.lab("labs.learning_rate()")
    page.set_viewport_size(screen)
    press(lab, "Full screen")
    expect(page.locator(".lab:fullscreen")).to_be_visible()
    lab.get_by_role("slider").first.press("End")
    says(lab, "Diverging")
    spills, picture = lab.evaluate(SPILLS), lab.locator("[data-lab]").bounding_box()
    sizes = lab.locator("label, .widget-readout, .lab-buttons button, .lab-caption").evaluate_all(
        "(parts) => parts.map((part) => parseFloat(getComputedStyle(part).fontSize))"
    )
    press(lab, "Full screen")
    expect(page.locator(":fullscreen")).to_have_count(0)
    page.set_viewport_size(SCREEN)
    assert spills == []
    assert picture["width"] > 0.85 * screen["width"]
    assert min(sizes) > screen["height"] / 40


def test_a_saved_picture_is_the_present_one_on_white(notebook):
    lab, pictures = notebook.lab("counter()"), []
    for key, text in (("PageUp", "n = "), ("End", "n = 1000")):
        lab.get_by_role("slider").press(key)
        says(lab, notebook.true_caption() if key == "PageUp" else text)
        with notebook.page.expect_download() as download:
            press(lab, "Save picture")
        assert download.value.suggested_filename == "counter.png"
        with Image.open(download.value.path()) as image:
            pictures.append(np.array(image.convert("RGBA")))
    assert pictures[0].shape[1] >= 1920
    assert (pictures[0][0, 0] == 255).all()
    blue = [(picture == (31, 119, 180, 255)).all(axis=2).nonzero()[1] for picture in pictures]
    assert blue[0].mean() < pictures[0].shape[1] / 2 < blue[1].mean()


def test_ink_and_paper_change_places_in_the_dark_theme(notebook):
    page, lab = notebook.page, notebook.lab("labs.learning_rate()")
    paper, ink = lab.locator("svg path").first, lab.locator("svg text").first
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    try:
        expect(paper).to_have_css("fill", "rgb(17, 17, 17)")
        expect(ink).to_have_css("fill", "rgb(255, 255, 255)")
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        assert serious_faults(page) == []
    finally:
        command(page, "apputils:change-theme", theme="JupyterLab Light")
        expect(paper).to_have_css("fill", "rgb(255, 255, 255)")
