"""The web pages, opened from disk, with few frames carried."""

import re

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from downhill_kit.publishing.pages.site import Course, build
from lessons import labs
from lessons.cli import NOTEBOOKS
from tests.browser.jupyter import SCREEN, caption, find_lab
from tests.browser.notebook import place, press
from tests.downhill_kit.publishing.lite.host import hosting

PHONE = {"width": 390, "height": 844}
LESSON = "02_the_cost_bowl"
ECHO = """
from matplotlib.figure import Figure
from lessons import Lab
from lessons.live import slider

def sliders(names):
    return {name: slider(name, range(101), 50) for name in names}

Lab("echo", Figure(), lambda a, b, c: f"{a} {b} {c}", sliders("abc"), "Echo", play="b")
"""
TRIALS = [
    new_markdown_cell("# 00. Trials\n\nSome labs."),
    new_code_cell("import lessons\nfrom lessons import labs\nlabs.learning_rate(alpha=0.123)"),
    new_markdown_cell("## Others\n\n| Wide | Table |\n|--|--|\n| with some | words |"),
    new_code_cell("labs.clinic()"),
    new_code_cell(ECHO),
    new_markdown_cell("## Named\n\nTry 37 and 73."),
    new_code_cell('Lab("named", Figure(), lambda a, b: f"{a} {b}", sliders("ab"), "Named")'),
    new_code_cell("lessons.Chooser()"),
    new_code_cell("def cost(X, y, theta): ...\nlessons.check('cost', cost)"),
    new_code_cell("labs.fit_a_line(cost=cost)"),
]
SMALLEST_TEXT = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const sizes = [];
  while (walker.nextNode()) {
    const holder = walker.currentNode.parentElement;
    if (!walker.currentNode.data.trim()) continue;
    if (!holder.getClientRects().length || holder.closest("math")) continue;
    const scale = holder.ownerSVGElement?.getScreenCTM().a ?? 1;
    sizes.push(parseFloat(getComputedStyle(holder).fontSize) * scale);
  }
  return Math.min(...sizes);
}"""
SCROLLING_SIDEWAYS = """() => [...document.querySelectorAll("html, body *")]
  .filter((each) => each.tagName === "HTML" || getComputedStyle(each).overflowX === "auto")
  .filter((each) => each.scrollWidth > each.clientWidth)
  .map((each) => each.outerHTML.slice(0, 80))"""

START_AFRESH = """() => {
  for (const button of document.querySelectorAll("button")) {
    if (button.textContent === "Reset") button.click();
  }
  for (const details of document.querySelectorAll("details")) details.open = false;
  scrollTo(0, 0);
}"""
# As docs/browser.md describes the stored format.
SAVE = """([path, content, version]) => new Promise((resolve) => {
  const opening = indexedDB.open("JupyterLite Storage - /b/lite/", version);
  opening.onupgradeneeded = () => {
    if (version === 1) opening.result.createObjectStore("files");
    const record = { path, content, format: "json", last_modified: new Date().toISOString() };
    opening.transaction.objectStore("files").put(record, path);
  };
  opening.onsuccess = () => resolve(opening.result.close());
})"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    nbformat.write(new_notebook(cells=TRIALS), folder / "00_trials.ipynb")
    lesson = nbformat.read(NOTEBOOKS / f"{LESSON}.ipynb", as_version=4)
    other_labs = re.compile(r"labs\.(?!drag_a_house)")  # They would take most of the build's time.
    lesson.cells = [cell for cell in lesson.cells if not other_labs.match(cell.source)]
    nbformat.write(lesson, folder / f"{LESSON}.ipynb")
    course = Course("Downhill", "A blurb.")
    build(folder, folder / "a" / "b", course, lambda name: f"run?path={name}", most_frames=0)
    return folder / "a" / "b"


@pytest.fixture(scope="module")
def tabs(site, context):
    """Gives a page's tab, opened once. It must raise no error and ask for nothing but itself."""
    opened = {}
    errors = []
    asked = []

    def tab(name):
        if name not in opened:
            page = opened[name] = context.new_page()
            page.on("pageerror", lambda error: errors.append(error.stack))
            page.on("request", lambda request: asked.append(request.url))
            page.goto((site / f"{name}.html").as_uri())
            expect(page.locator("[data-frames], [data-cover]")).to_have_count(0, timeout=30_000)
        return opened[name]

    yield tab
    for page in opened.values():
        page.close()
    assert not errors
    assert len([url for url in asked if not url.startswith("data:")]) == len(opened)


@pytest.fixture
def visit(tabs):
    def visit(name, size=SCREEN):
        page = tabs(name)
        page.bring_to_front()
        page.evaluate("document.fullscreenElement && document.exitFullscreen()")
        page.set_viewport_size(size)
        page.evaluate(START_AFRESH)
        return page

    return visit


def shown(lab):
    """The sliders' values, as a reader sees them."""
    return [box.input_value() for box in lab.get_by_role("textbox").all()]


def notices(lab):
    return lab.locator(".control-notice").all_inner_texts()


def type_in(lab, nth, text):
    lab.get_by_role("textbox").nth(nth).click()
    lab.page.keyboard.type(text)
    lab.page.keyboard.press("Enter")


def coordinates(svg):
    paths = " ".join(re.findall(' d="([^"]*)', re.sub("<defs.*?</defs>", "", svg, flags=re.DOTALL)))
    return [float(number) for number in re.findall(r"-?[\d.]+", paths)]


def assert_matches(lab, real):
    """The page shows what the real lab draws for the values that its sliders show."""
    sliders = [name for name, control in real.inputs.items() if control.kind == "slider"]
    values = {}
    for name, text in zip(sliders, shown(lab), strict=True):
        control = real.inputs[name]
        stops = dict(zip(control.texts, control.values, strict=True))
        values[name] = stops[text] if text in stops else float(text)
    frame = real.frame(**values)
    drawn = lab.locator(".lab-moving").evaluate_all("all => all.map(g => g.outerHTML).join('')")
    assert caption(lab) == frame.caption
    assert coordinates(drawn) == pytest.approx(coordinates(frame.svg), abs=0.1)


def test_the_picture_matches_the_values_shown_after_presets_and_moves(visit):
    lab = find_lab(visit("00_trials"), "learning_rate")
    assert shown(lab)[0] == "0.123"  # the cell's own argument
    real = labs.learning_rate()
    for preset in lab.locator(".lab-preset").all()[:2]:
        for nth, slider in enumerate(lab.get_by_role("slider").all()):
            preset.click()
            before = shown(lab)
            slider.press("ArrowLeft")
            changed = [old != new for old, new in zip(before, shown(lab), strict=True)]
            assert changed == [each == nth for each in range(len(before))]
            assert_matches(lab, real)


def test_two_values_that_the_text_names_can_be_typed(visit):
    lab = find_lab(visit("00_trials"), "named")
    type_in(lab, 0, "37")
    type_in(lab, 1, "73")
    assert caption(lab) == "37 73"
    assert notices(lab) == ["", ""]


def test_a_typed_value_that_cannot_be_had_is_answered_beside_its_own_slider(visit):
    lab = find_lab(visit("00_trials"), "echo")
    type_in(lab, 1, "<b>lots")
    assert shown(lab) == ["50", "50", "50"]
    assert "“<b>lots” is not a number" in notices(lab)[1]
    type_in(lab, 2, "93")
    assert caption(lab) == "50 50 100"
    assert notices(lab) == ["", "", "This is the nearest here. 93 needs the notebook"]


def test_a_control_that_has_to_give_way_says_so_and_the_picture_stays_where_it_is(visit):
    lab = find_lab(visit("00_trials"), "echo")
    top = "lab => lab.querySelector('[data-lab]').getBoundingClientRect().y + scrollY"
    before = lab.evaluate(top)
    type_in(lab, 0, "47")
    lab.get_by_role("slider").nth(2).press("End")
    assert caption(lab) == "50 50 100"
    assert notices(lab) == ["This moved too. Keeping 47 needs the notebook", "", ""]
    assert lab.evaluate(top) == pytest.approx(before, abs=0.5)


def test_a_typed_value_goes_to_its_nearest_rather_than_move_another_slider(visit):
    lab = find_lab(visit("00_trials"), "echo")
    lab.get_by_role("slider").nth(1).press("End")
    type_in(lab, 0, "93")  # It is stored, but only with the second slider at 50.
    assert caption(lab) == "100 100 50"
    assert notices(lab) == ["This is the nearest here. 93 needs the notebook", "", ""]


def test_a_slider_takes_larger_steps_rather_than_move_another(visit):
    lab = find_lab(visit("00_trials"), "echo")
    first, second, _ = lab.get_by_role("slider").all()
    second.press("End")
    first.press("ArrowLeft")
    assert caption(lab) == "0 100 50"
    assert "larger steps" in notices(lab)[0]


def test_play_runs_to_the_end_through_the_stops_that_are_carried(visit):
    lab = find_lab(visit("00_trials"), "echo")
    lab.get_by_role("slider").nth(1).press("Home")
    press(lab, "Step")
    assert caption(lab) == "50 1 50"
    press(lab, "Play")
    expect(lab.locator(".lab-caption")).to_have_text("50 100 50")
    expect(lab.locator(".lab-play")).to_have_text("Play")


def test_dragging_on_the_map_sets_both_sliders_and_no_other(visit):
    lab = find_lab(visit("00_trials"), "learning_rate")
    before = shown(lab)
    lab.locator(".lab-handle").hover()
    lab.page.mouse.down()
    lab.page.mouse.move(*place(lab.locator(".lab-area"), 0.98, 0.98))
    lab.page.mouse.up()
    assert [new != old for new, old in zip(shown(lab), before, strict=True)] == [0, 0, 1, 1]
    assert_matches(lab, labs.learning_rate())


def test_the_clinic_keeps_a_new_case_while_it_is_diagnosed_and_cured(visit):
    lab = find_lab(visit("00_trials"), "clinic")
    lab.get_by_role("slider").press("End")
    (case,) = shown(lab)
    real = labs.clinic()
    chosen = {}
    lists = [name for name, control in real.inputs.items() if control.kind == "list"]
    for name, choice in zip(lists, lab.get_by_role("combobox").all(), strict=True):
        choice.select_option(index=2)
        chosen[name] = real.inputs[name].values[2]
    assert shown(lab) == [case]
    assert caption(lab) == real.frame(case=int(case), **chosen).caption
    lab.get_by_role("slider").press("Home")
    assert caption(lab) == real.frame(case=int(shown(lab)[0])).caption  # with no cure left on


def test_a_widget_a_check_and_a_lab_that_awaits_a_function_lead_to_the_notebook(visit):
    links = visit("00_trials").locator(".elsewhere, .exercise").get_by_role("link")
    expect(links).to_have_text(["needs the notebook", "Do this exercise", "needs the notebook"])
    cells = [link.get_attribute("href").partition("#cell-id=")[2] for link in links.all()]
    assert cells == [cell.id for cell in TRIALS[-3:]]


def test_moving_points_needs_the_notebook_but_their_presets_work(visit):
    lab = find_lab(visit(LESSON), "drag_a_house")
    expect(lab).to_contain_text("data point needs the notebook")
    expect(lab.locator(".lab-handle")).to_have_count(0)
    real = labs.drag_a_house()
    label, values = next(iter(real.presets.items()))
    press(lab, label)
    assert caption(lab) == real.frame(**values).caption


def test_questions_hints_formulas_and_links_work_with_no_kernel(visit):
    page = visit(LESSON)
    page.locator("summary").first.click()
    expect(page.locator("details blockquote").first).to_be_visible()
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    text = page.locator("main").inner_text()
    assert "Yes." in text
    assert "$$" not in text
    assert "not attempted" not in text
    expect(page.locator("details .highlight .k").first).to_be_visible()
    assert page.locator(".formula img").first.evaluate("image => image.naturalWidth") > 20
    expect(page.locator(".formula math")).not_to_have_count(0)
    run = page.get_by_role("link", name="Run and edit")
    expect(run).to_have_attribute("href", f"run?path={LESSON}.ipynb")


def test_the_front_page_has_a_live_lab_on_its_first_screen_and_a_picture_for_a_lesson(visit):
    page = visit("index")
    expect(page.locator("[data-lab=learning_rate]")).to_be_in_viewport(ratio=1)
    lab = find_lab(page, "learning_rate")
    lab.get_by_role("slider").first.press("End")
    assert "Diverging" in caption(lab)
    expect(page.locator("[data-lesson='00_trials'] .leading svg").first).to_be_visible()


def with_checks(*results):
    """A notebook that has a check for each result."""
    cells = []
    for number, passed in enumerate(results):
        metadata = {"check": {"name": f"f{number}", "attempted": True, "passed": passed}}
        output = new_output("execute_result", {"text/plain": ""}, metadata=metadata)
        cells.append(new_code_cell(f"check('f{number}')", outputs=[output]))
    return new_notebook(cells=cells)


def test_the_front_page_reads_progress_from_saved_notebooks_and_stores_nothing(site, page):
    with hosting(site.parent) as host:
        page.goto(f"{host.url}/b/")
        expect(page.locator("[data-cover]")).to_have_count(0)
        expect(page.locator("[data-progress=new]")).to_have_count(2)
        expect(page.locator(".continue")).to_be_hidden()
        assert page.evaluate("indexedDB.databases()") == []

        page.evaluate(SAVE, [f"{LESSON}.ipynb", with_checks(True, False), 1])
        page.reload()
        card = page.locator(f"[data-lesson='{LESSON}']")
        expect(card).to_have_attribute("data-progress", "started")
        onward = page.get_by_role("link", name="Continue: The cost bowl")
        expect(onward).to_have_attribute("href", f"{host.url}/b/run?path={LESSON}.ipynb")

        # A new version of the database would wait for ever, if the page had kept it open.
        page.evaluate(SAVE, [f"{LESSON}.ipynb", with_checks(True, True), 2])
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        expect(card).to_have_attribute("data-progress", "done")
        expect(card).to_contain_text("Done")


def test_a_swipe_over_the_picture_scrolls_and_moves_nothing(visit):
    page = visit("index", PHONE)
    lab = page.locator(".lab")
    before = shown(lab)
    x, y = place(lab.locator(".lab-area"), 0.9, 0.5)
    fingers = page.context.new_cdp_session(page)
    for kind, rise in [("touchStart", 0), ("touchMove", 50), ("touchMove", 150)]:
        touch = {"type": kind, "touchPoints": [{"x": x, "y": y - rise}]}
        fingers.send("Input.dispatchTouchEvent", touch)
    fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function("scrollY > 50")
    assert shown(lab) == before


def test_full_screen_on_a_phone_is_legible(visit):
    page = visit("index", PHONE)
    press(page.locator(".lab"), "Full screen")
    page.wait_for_function("document.fullscreenElement")
    page.wait_for_function(f"({SMALLEST_TEXT})() > 9.99")
    assert page.evaluate(SCROLLING_SIDEWAYS) == []


@pytest.mark.parametrize(
    ("name", "scheme"),
    [("index", "dark"), (LESSON, "light"), ("00_trials", "dark")],
)
def test_on_a_phone_a_page_fits_and_is_legible_and_accessible(visit, name, scheme):
    page = visit(name, PHONE)
    page.emulate_media(color_scheme=scheme)
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    page.wait_for_function(f"({SMALLEST_TEXT})() > 9.99")
    assert page.evaluate(SCROLLING_SIDEWAYS) == []
    found = Axe().run(page, context={"exclude": [".lab-layer"]}).response["violations"]
    assert not [fault for fault in found if fault["impact"] in ("serious", "critical")]
