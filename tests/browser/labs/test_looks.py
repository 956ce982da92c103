"""How labs look: on a small screen, on a projector, in the dark, saved, and to a screen reader."""

import inspect
import io
from contextlib import contextmanager

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from lessons import labs
from tests.browser.jupyter import SCREEN, command
from tests.browser.notebook import CELLS, place, press, says

NAMES = [name for name, _ in inspect.getmembers(labs, inspect.isfunction)]
SHOW_EVERY_LAB = f"""
from downhill_kit.live.showing import show
from ipywidgets import VBox
every_lab = [getattr(labs, name)().widget for name in {NAMES}]
show(VBox(every_lab, layout=dict(overflow="visible")), fallback="")
"""
# Each of these lists what is wrong with one lab.
CUT_OFF = """(lab) => [...lab.querySelectorAll("label, .widget-readout, .lab-buttons button, p")]
  .filter((part) => part.scrollWidth > part.clientWidth + 1)
  .map((part) => part.textContent)"""
OUT_OF_SIGHT = """(lab) => [...lab.querySelectorAll("label, .lab-buttons button, .lab-stage, p")]
  .filter((part) => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
  }).map((part) => part.textContent)"""
UNDER_TEN_PIXELS = """(lab) => [...lab.querySelectorAll("text, label, button, .widget-readout, p")]
  .filter((part) => {
    const { a, b } = part.getScreenCTM?.() ?? { a: 1, b: 0 };
    return parseFloat(getComputedStyle(part).fontSize) * Math.hypot(a, b) < 9.95;
  }).map((part) => part.textContent)"""
TOO_SMALL_FOR_A_FINGER = """(lab) => [...lab.querySelectorAll(
  ".lab-buttons button, .noUi-touch-area, .widget-readout, select, label:has([type=checkbox])"
)].filter((part) => {
  const { width, height } = part.getBoundingClientRect();
  return Math.min(width, height) < 39.5;
}).map((part) => part.className)"""
SCROLLS_SIDEWAYS = """(lab) => {
  const boxes = [...lab.querySelectorAll("div")];
  for (let box = lab; box.matches("div"); box = box.parentElement) boxes.push(box);
  return boxes.filter((box) => {
    const scrolls = ["auto", "scroll"].includes(getComputedStyle(box).overflowX);
    return scrolls && box.scrollWidth > box.clientWidth;
  }).map((box) => box.className);
}"""
# Jupyter lays out its panels in the frame after a change of size.
LAID_OUT = """async () => {
  for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
}"""
BESIDE_THE_SCREEN = """(lab) => [...lab.querySelectorAll("text, label, button, .widget-readout, p")]
  .filter((part) => {
    const { left, right } = part.getBoundingClientRect();
    return left < 0 || right > innerWidth;
  }).map((part) => part.textContent)"""


def faults_by_lab(some_labs, find_faults):
    pairs = some_labs.evaluate_all(
        f"""(all) => all.map((lab) =>
          [lab.querySelector("[data-lab]").dataset.lab, ({find_faults})(lab)])"""
    )
    assert pairs
    return {name: faults for name, faults in pairs if faults}


def assert_legible(some_labs):
    some_labs.page.evaluate(LAID_OUT)
    for find_faults in (UNDER_TEN_PIXELS, SCROLLS_SIDEWAYS, BESIDE_THE_SCREEN):
        assert faults_by_lab(some_labs, find_faults) == {}


@contextmanager
def in_full_screen(lab):
    press(lab, "Full screen")
    expect(lab.page.locator(".lab:fullscreen")).to_be_visible()
    try:
        yield
    finally:
        lab.page.evaluate("document.exitFullscreen()")


def serious_faults(page):
    found = Axe().run(page, ".lab").response["violations"]
    serious = (fault for fault in found if fault["impact"] in ("serious", "critical"))
    return [(fault["id"], node["html"]) for fault in serious for node in fault["nodes"]]


def test_every_lab_fits_any_screen_and_has_no_serious_fault_of_accessibility(notebook):
    """All stand in one page, so that each change of size and each audit is made once."""
    page = notebook.page
    notebook.run(SHOW_EVERY_LAB)
    expect(page.locator('[data-lab][aria-busy="false"]')).to_have_count(len(NAMES))
    expect(page.locator(".noUi-handle:not([aria-label])")).to_have_count(0)
    expect(page.locator(".lab-failed")).to_have_count(0)
    every = page.locator(".lab")
    room = page.evaluate(f"{CELLS}.node.clientHeight")
    assert faults_by_lab(every, f"(lab) => lab.offsetHeight > {room} ? ['too tall'] : []") == {}
    assert faults_by_lab(every, CUT_OFF) == {}
    assert serious_faults(page) == []
    with notebook.screen(700, 900):
        assert not page.evaluate("jupyterapp.shell.leftCollapsed")
        assert_legible(every)
    with notebook.screen(390, 844):
        assert_legible(every)
        assert faults_by_lab(every, CUT_OFF) == {}
        assert faults_by_lab(every, TOO_SMALL_FOR_A_FINGER) == {}


@pytest.mark.parametrize("screen", [(640, 800), (390, 844)], ids=str)
def test_the_caption_is_in_sight_while_a_slider_is_moved(notebook, screen):
    with notebook.screen(*screen):
        lab = notebook.lab("labs.learning_rate()")
        lab.evaluate("(lab) => lab.scrollIntoView({ block: 'start' })")
        lab.get_by_role("slider").first.press("End")
        says(lab, "Diverging")
        for part in (".noUi-handle", ".lab-caption"):
            expect(lab.locator(part).first).to_be_in_viewport(ratio=0.99)
        expect(lab.locator(".lab-panel").first).to_be_in_viewport(ratio=0.5)


@pytest.mark.parametrize("screen", [SCREEN, {"width": 1920, "height": 1080}], ids=str)
def test_full_screen_holds_the_whole_lab_in_large_type(notebook, screen):
    page = notebook.page
    lab = notebook.lab("labs.learning_rate()")
    page.set_viewport_size(screen)
    press(lab, "Full screen")
    expect(page.locator(".lab:fullscreen")).to_be_visible()
    lab.get_by_role("slider").first.press("End")
    says(lab, "Diverging")
    spills = lab.evaluate(OUT_OF_SIGHT) + lab.evaluate(CUT_OFF)
    picture = lab.locator("[data-lab]").bounding_box()
    room = lab.locator(".lab-room").bounding_box()
    sizes = lab.locator("label, .widget-readout, .lab-buttons button, .lab-caption").evaluate_all(
        "(parts) => parts.map((part) => parseFloat(getComputedStyle(part).fontSize))"
    )
    press(lab, "Full screen")
    expect(page.locator(":fullscreen")).to_have_count(0)
    page.set_viewport_size(SCREEN)
    assert spills == []
    assert max(picture[side] / room[side] for side in ("width", "height")) > 0.99
    assert picture["height"] > 0.6 * screen["height"]
    assert min(sizes) > screen["height"] / 40


def panel_boxes(lab):
    return [panel.bounding_box() for panel in lab.locator("[data-lab] .lab-panel").all()]


def test_panels_stand_where_the_figure_puts_them_when_there_is_room(notebook):
    upper, lower, large = panel_boxes(notebook.lab("mapped()"))
    assert lower["x"] == upper["x"]
    assert lower["y"] == pytest.approx(upper["y"] + upper["height"], abs=0.1)
    assert large["x"] == pytest.approx(upper["x"] + upper["width"], abs=0.1)
    assert large["width"] / upper["width"] == pytest.approx(430 / 290, rel=0.01)


@pytest.mark.parametrize(("width", "rows"), [(1000, 2), (390, 3)])
def test_panels_stack_in_order_and_small_ones_go_two_abreast_if_they_fit(notebook, width, rows):
    with notebook.screen(width, 800):
        boxes = panel_boxes(notebook.lab("mapped()"))
    tops = [box["y"] for box in boxes]
    assert tops == sorted(tops)
    assert len(set(tops)) == rows
    for box, points in zip(boxes, [290, 290, 430], strict=True):
        assert box["width"] < 1.35 * points


@pytest.mark.parametrize("screen", [(390, 844), (844, 390), (1100, 700)], ids=str)
def test_no_text_is_under_ten_pixels_and_nothing_scrolls_sideways(notebook, screen):
    with notebook.screen(*screen):
        lab = notebook.lab("labs.learning_rate()")
        assert_legible(lab)
        with in_full_screen(lab):
            assert_legible(lab)


@pytest.mark.parametrize("width", [1000, 1366])
def test_nothing_of_jupyters_covers_a_short_first_button(notebook, width):
    with notebook.screen(width, 768):
        lab = notebook.lab("labs.scalers()")
        first = lab.locator(".lab-buttons button:visible").first
        expect(first).to_have_text("raw")
        notebook.page.mouse.click(*place(first, across=0.15))
        assert notebook.value("method") == "raw"


def test_still_and_moving_things_lie_in_the_order_of_their_zorders(notebook):
    lab = notebook.lab("layered()")
    lab.get_by_role("slider").press("ArrowRight")
    says(lab, "n = 1")
    with notebook.page.expect_download() as download:
        press(lab, "Save picture")
    for file in (io.BytesIO(lab.locator("[data-lab]").screenshot()), download.value.path()):
        with Image.open(file) as image:
            bands = image.convert("RGB").resize((3, 1), Image.Resampling.NEAREST)
        assert np.array(bands).tolist() == [[[0, 255, 0], [0, 0, 255], [255, 0, 0]]]


def test_a_saved_picture_is_the_present_one_on_white(notebook):
    lab = notebook.lab("counter()")
    pictures = []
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
    page = notebook.page
    lab = notebook.lab("counter()")
    paper = lab.locator("svg path").first
    ink = lab.locator("svg text").first
    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    try:
        expect(paper).to_have_css("fill", "rgb(17, 17, 17)")
        expect(ink).to_have_css("fill", "rgb(255, 255, 255)")
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        assert serious_faults(page) == []
    finally:
        command(page, "apputils:change-theme", theme="JupyterLab Light")
        expect(paper).to_have_css("fill", "rgb(255, 255, 255)")
