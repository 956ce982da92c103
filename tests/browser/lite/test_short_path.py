"""From the front page to a passed `train`, with a finger, on a phone's screen."""

from playwright.sync_api import expect

from tests.browser.jupyter import with_profile
from tests.browser.lite.answers import ANSWERS, TRAIN, with_check
from tests.browser.lite.student import PANEL, PATIENCE, Tab

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
FINGER = 44  # pixels
# Anything that reaches past the screen's side, or hides some of its text by scrolling sideways.
CLIPPED = """[...document.querySelectorAll(
  ".downhill-bar :is(a, button), .cm-scroller, .jp-RenderedText, .jp-RenderedMarkdown > p, .lab"
)].filter((node) => node.checkVisibility() && (
  node.getBoundingClientRect().right > innerWidth + 1 ||
  (node.matches(".cm-scroller, .jp-RenderedText") && node.scrollWidth > node.clientWidth + 1)
)).map((node) => node.textContent.slice(0, 60))"""


def place_of(tab, name):
    return next(n for n, source in enumerate(tab.sources()) if f'check("{name}"' in source)


def write(tab, cell, code):
    """As a phone's keyboard does it: select all, and put text in its place."""
    editor = cell.locator(".cm-content")
    editor.tap()
    editor.select_text()
    tab.page.keyboard.insert_text(code)


def run_until_passed(cell, name):
    cell.get_by_role("button", name="Run").tap()
    expect(cell.locator(".jp-OutputArea")).to_contain_text(f"{name}: passed.", timeout=PATIENCE)


def assert_that_the_lesson_is_sound(tab):
    tab.wait_until_ready()
    outputs = f"{PANEL}.model.toJSON().cells.flatMap((cell) => cell.outputs ?? [])"
    assert not [output for output in tab.page.evaluate(outputs) if "ename" in output]
    assert not tab.page.evaluate(CLIPPED)
    assert not tab.errors


def test_a_finger_alone_goes_from_the_front_page_to_a_passed_train(browser, site, tmp_path):
    with with_profile(browser, tmp_path, **PHONE) as context:
        (page,) = context.pages
        tab = Tab(page)
        page.goto(f"{site}/")
        card = page.locator('[data-lesson="01_fit_a_line"]')
        expect(card).to_have_attribute("data-progress", "new")
        card.get_by_role("link", name="Fit a line").tap()
        page.get_by_role("link", name="Do this exercise").tap()

        # The link lands on the task and its code, and the lesson then runs without moving them.
        tab.wait_for_notebook()
        exercise = tab.cell(place_of(tab, "cost"))
        task = tab.cell(place_of(tab, "cost") - 1)
        expect(exercise.locator(".cm-content")).to_be_in_viewport(ratio=1)
        expect(task).to_be_in_viewport()
        top = exercise.bounding_box()["y"]
        tab.wait_until_ready()
        expect(page.locator("[data-lab]").first).to_be_attached()
        assert abs(exercise.bounding_box()["y"] - top) <= 2
        run = exercise.get_by_role("button", name="Run")
        for target in [run, *map(tab.bar_button, ["Lessons", "Stop", "Download", "Upload"])]:
            assert min(target.bounding_box()[side] for side in ("width", "height")) >= FINGER

        for lesson, answers in ANSWERS.items():
            page.wait_for_url(f"**path={lesson}.ipynb*")
            tab.wait_for_notebook()
            for name, code in answers.items():  # without waiting for Python
                cell = tab.cell(place_of(tab, name))
                write(tab, cell, with_check(name, code))
                run_until_passed(cell, name)
            assert_that_the_lesson_is_sound(tab)
            expect(page.locator(".downhill-score")).to_have_text("Done")
            page.get_by_role("link", name="Next on the short path").tap()

        page.wait_for_url("**path=14_from_a_blank_page.ipynb")
        tab.wait_for_notebook()
        place = place_of(tab, "train")
        assert tab.sources()[place - 1] == ""
        write(tab, tab.cell(place - 1), TRAIN)
        run_until_passed(tab.cell(place), "train")  # The cell above it runs first.
        assert_that_the_lesson_is_sound(tab)
        assert context.pages == [page]

        with page.expect_download():
            for name in ["File", "Download"]:
                item = page.get_by_role("menuitem", name=name)
                assert item.bounding_box()["height"] >= FINGER
                item.tap()

        tab.bar_button("Lessons").tap()
        expect(page.get_by_role("link", name="Continue: From a blank page")).to_be_visible()
        done = page.locator('[data-progress="done"]')
        assert [entry.get_attribute("data-lesson") for entry in done.all()] == list(ANSWERS)
        page.get_by_role("link", name="Front page").tap()
        expect(card).to_have_attribute("data-progress", "done")
