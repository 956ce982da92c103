"""Real lessons, presented with jupyterlab-slideshow as docs/slides.md describes."""

import shutil
from contextlib import closing

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from lessons.cli import NOTEBOOKS
from tests.browser.jupyter import Server, caption, close_all, command, find_lab

LAB = "from lessons import labs\nlabs.learning_rate()"
PROJECTOR = {"width": 1280, "height": 720}
CELLS = "jupyterapp.shell.currentWidget.content"
QUESTION = """Which is it?

<details><summary>Up</summary>

> **No.** That way is uphill.

</details>

<details><summary>Down</summary>

> **Yes.** That way is downhill.

</details>"""
TABLE = "| α | result |\n|---|---|\n| small | it crawls |\n| large | it diverges |"
SENTENCE = "Each step multiplies the distance from the bottom by the same factor. "
# The notebooks that a pointer would touch, at points across the middle of the screen.
ON_TOP = """[...new Set([0.3, 0.5, 0.7].map((share) => {
  const touched = document.elementFromPoint(share * innerWidth, innerHeight / 2);
  const tabs = [...jupyterapp.shell.widgets("main")];
  return tabs.find((tab) => tab.node.contains(touched))?.context.path;
}))]"""
# Goes to a cell, lets the slide be fitted, and measures it.
MEASURE = f"""async (cell) => {{
  const nextFrame = () => new Promise(requestAnimationFrame);
  {CELLS}.activeCellIndex = cell;
  await document.fonts.ready;
  for (let frame = 0; frame < 3; frame++) await nextFrame();
  const shown = [...document.querySelectorAll(".jp-Deck .jp-deck-mod-onscreen")];
  const boxes = shown.map((node) => node.getBoundingClientRect());
  const words = shown.flatMap((node) => [...node.querySelectorAll("p, td")]);
  const code = shown.flatMap((node) => [...node.querySelectorAll(".cm-scroller, pre")]);
  const arrows = document.querySelector(".jp-Deck-Remote").getBoundingClientRect();
  return {{
    height: {CELLS}.viewportNode.offsetHeight,
    cutOff: code.some((node) => node.checkVisibility() && node.scrollWidth > node.clientWidth + 1),
    underArrows: boxes.some((box) => box.right > arrows.left),
    textSizes: words.map((node) => parseFloat(getComputedStyle(node).fontSize)),
  }};
}}"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """One of its own, since it remembers a slide show."""
    folder = tmp_path_factory.mktemp("slides")
    shutil.copytree(NOTEBOOKS, folder / "notebooks")
    with closing(Server(folder)) as server:
        yield server


@pytest.fixture(scope="module")
def page(server, context):
    with context.new_page() as page:
        page.set_viewport_size(PROJECTOR)
        server.open(page, server.write(""))
        yield page


def open_notebook(page, name, kernel=False):
    preference = {"shouldStart": kernel, "canStart": kernel}
    command(page, "docmanager:open", path=name, kernelPreference=preference)
    page.wait_for_function(
        """(name) => {
          const context = jupyterapp.shell.currentWidget?.context;
          return context?.path === name && context.isReady;
        }""",
        arg=name,
    )


def start_deck(page):
    with page.expect_response(lambda answer: "settings/jupyterlab-slideshow" in answer.url):
        page.locator('[data-command="deck:toggle"]:visible').click()


def stop_deck(page):
    with page.expect_response(lambda answer: "settings/jupyterlab-slideshow" in answer.url):
        command(page, "deck:stop")


@pytest.fixture
def present(server, page):
    """Start a notebook's slide show at its first slide, and give the cells that are on screen."""

    def present(name, run=False):
        open_notebook(page, name, kernel=run)
        if run:
            page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.ready")
            command(page, "notebook:run-all-cells")
        page.evaluate(f"{CELLS}.activeCellIndex = 0")
        start_deck(page)
        slides = page.locator(".jp-Deck .jp-deck-mod-onscreen")
        expect(slides.first).to_be_visible()
        return slides

    yield present
    if page.locator(".jp-Deck-Remote").count():
        stop_deck(page)
    close_all(page)
    server.end_kernels()


def write_slides(server, name, *texts, lesson=True):
    metadata = {"slideshow": {"slide_type": "slide"}}
    cells = [
        (new_code_cell if text == LAB else new_markdown_cell)(text, metadata=metadata)
        for text in texts
    ]
    notebook = new_notebook(cells=cells)
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    if lesson:
        notebook.metadata.downhill = {"id": name}
    nbformat.write(notebook, server.root / name)
    return name


def test_a_double_click_shows_one_answer_and_edits_only_outside_a_slide_show(server, page, present):
    name = write_slides(server, "question.ipynb", QUESTION)
    text = page.locator("p", has_text="Which is it?")
    open_notebook(page, name)
    page.locator("summary", has_text="Up").dblclick()
    expect(page.locator("blockquote", has_text="uphill")).to_be_visible()
    expect(page.locator("blockquote", has_text="downhill")).to_be_hidden()
    text.dblclick()
    expect(text).to_be_hidden()

    page.locator(".downhill-run").get_by_role("button", name="Run").click()
    present(name)
    text.dblclick()
    page.locator("summary", has_text="Down").dblclick()
    expect(page.locator("blockquote", has_text="downhill")).to_be_visible()
    assert page.evaluate(f"{CELLS}.activeCell.rendered")


@pytest.mark.parametrize("opened", [[], [3, 2, 1], [1, 2, 3]], ids=str)
def test_a_link_puts_the_next_lessons_first_slide_on_top(server, page, present, opened):
    for number in (1, 2, 3):
        link = f"[Next]({number + 1}.ipynb)"
        write_slides(server, f"{number}.ipynb", f"Start of {number}. {link}", "Middle", "End")
    for number in opened:
        open_notebook(page, f"{number}.ipynb")
        page.evaluate(f"{CELLS}.activeCellIndex = 2")  # as Run All leaves it

    slides = present("1.ipynb")
    for number in (2, 3):
        slides.get_by_role("link", name="Next").click()
        expect(slides).to_contain_text([f"Start of {number}"])
        assert page.evaluate(ON_TOP) == [f"{number}.ipynb"]
    assert not page.evaluate(MEASURE, 0)["underArrows"]
    stop_deck(page)
    assert page.evaluate(ON_TOP) == ["3.ipynb"]


def test_text_shrinks_to_fit_a_slide_but_stays_legible(server, page, present):
    texts = [f"{SENTENCE * count}\n\n{TABLE}" for count in (1, 35, 100)]
    present(write_slides(server, "lengths.ipynb", *texts))
    short, long, too_long = (page.evaluate(MEASURE, cell) for cell in range(3))
    assert min(short["textSizes"]) > max(long["textSizes"])
    assert long["height"] <= PROJECTOR["height"] < too_long["height"]
    assert min(too_long["textSizes"]) >= 16
    assert len(set(long["textSizes"])) == 1  # The table's text is as large as the rest.
    assert not long["underArrows"]


def test_another_notebooks_slides_are_fitted_only_if_it_imports_lessons(server, page, present):
    texts = [SENTENCE, SENTENCE * 35]
    present(write_slides(server, "ours.ipynb", *texts, LAB, lesson=False))
    short, long = (page.evaluate(MEASURE, cell) for cell in range(2))
    assert short["textSizes"] > long["textSizes"]

    open_notebook(page, write_slides(server, "theirs.ipynb", *texts, lesson=False))
    long, short = (page.evaluate(MEASURE, cell) for cell in (1, 0))
    assert short["textSizes"] == long["textSizes"] != []
    page.locator(".jp-Deck .jp-deck-mod-onscreen p").dblclick()
    assert not page.evaluate(f"{CELLS}.activeCell.rendered")


def test_arrow_keys_change_the_slide_unless_a_labs_slider_has_the_focus(server, page, present):
    slides = present(write_slides(server, "lab.ipynb", "# A title", LAB, "Try this"), run=True)
    expect(slides.first).to_contain_text("A title")
    expect(page.locator(".lab:visible")).to_have_count(0)
    slides.first.locator("h1").click()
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


@pytest.fixture(scope="class")
def slide_show(server, page):
    """One show serves every lesson, since it follows each notebook that is opened."""
    open_notebook(page, write_slides(server, "title.ipynb", "# A title"))
    start_deck(page)
    yield
    stop_deck(page)


@pytest.mark.usefixtures("slide_show")
class TestLessons:
    @pytest.mark.parametrize("name", sorted(path.name for path in NOTEBOOKS.glob("*.ipynb")))
    def test_every_slide_of_a_lesson_fits_a_projector(self, page, name):
        """It uses the stored outputs. To mend a slide, make a later cell start a new one."""
        open_notebook(page, name)
        expect(page.locator(".jp-Deck .jp-deck-mod-onscreen").first).to_be_attached()
        assert page.evaluate(ON_TOP) == [name]
        faults = []
        for number, cell in enumerate(nbformat.read(NOTEBOOKS / name, 4).cells):
            if cell.metadata.get("slideshow", {}).get("slide_type") in ("slide", "subslide"):
                slide = page.evaluate(MEASURE, number)
                excess = slide["height"] - PROJECTOR["height"]
                if excess > 0:
                    faults.append(f"{excess} px too long, from cell {number}: {cell.source[:40]!r}")
                if slide["cutOff"]:
                    faults.append(f"Code is too wide, from cell {number}: {cell.source[:40]!r}")
        page.evaluate("jupyterapp.shell.currentWidget.dispose()")
        assert not faults, "\n".join(faults)
