"""In Firefox and in WebKit: a lab in JupyterLab and on a web page, and the in-browser course."""

import json

import nbformat
import pytest

from downhill_kit.publishing.pages.site import Course, build
from lessons import labs
from tests.browser.jupyter import KERNEL, SCREEN
from tests.browser.lite.answers import ANSWERS, with_check
from tests.browser.lite.student import PANEL
from tests.browser.windows import wait_until
from tests.downhill_kit.publishing.lite.host import hosting

CODE = "from lessons import labs\nlabs.learning_rate()"
PROSE = "# 00. A lab\n\n$$" + " + ".join("abcdefghijklmnopqrst") + "$$"  # wider than a phone
SLIDERS = ["alpha", "steps", "theta0", "theta1"]
NARROW = {"width": 450, "height": 844}  # WebKit's window goes no narrower.
TRACK = ".lab :is(.noUi-base, [type=range])"
GRIP = ".lab :is(.noUi-handle, [type=range])"
FULL_SCREEN = ".lab-tool:last-child"
IS_FRESH = "document.querySelector('[data-lab][aria-busy=false]')"
# A web page unpacks its labs after it has loaded, and they push down what follows them.
PAGE_IS_LAID_OUT = "document.readyState === 'complete' && !document.querySelector('[data-frames]')"
SHOWN = """({
  caption: document.querySelector(".lab-caption").textContent,
  readouts: [...document.querySelectorAll(".lab :is(.widget-readout, .control-value)")]
    .map((readout) => readout.value ?? readout.textContent),
})"""
NOTE_ERRORS = """window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));"""
# JupyterLab's own layout may set this off. On a web page, only our code could.
LATE_RESIZE = "ResizeObserver loop completed with undelivered notifications."
RUN_IN_NEW_CELL = f"""const notebook = {PANEL}.content;
notebook.model.sharedModel.insertCell(0, {{ cell_type: "code", source: {json.dumps(CODE)} }});
notebook.activeCellIndex = 0;
void jupyterapp.commands.execute("notebook:run-cell");"""

# Selenium's driver for WebKit sets off one of Selenium's own warnings.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")


@pytest.fixture(scope="module")
def real():
    return labs.learning_rate()


@pytest.fixture(scope="module")
def web_page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    cells = [nbformat.v4.new_markdown_cell(PROSE), nbformat.v4.new_code_cell(CODE)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "00_lab.ipynb")
    build(folder, folder, Course("Downhill", "A blurb."), most_frames=0)
    with hosting(folder) as host:
        yield f"{host.url}/00_lab.html"


def run_in_notebook(window, address):
    window.visit(address)
    window.wait_for(f"{PANEL}?.context?.isReady")
    window.wait_for(f"{KERNEL}?.connectionStatus === 'connected'")
    window.evaluate(f"{KERNEL}.requestKernelInfo().then(() => null)")  # until the kernel answers
    window.evaluate(RUN_IN_NEW_CELL)


@pytest.fixture(scope="module", params=["JupyterLab", "page"])
def showing(request, window):
    """The window, with the lab in it."""
    window.resize(**SCREEN)
    if request.param == "page":
        window.visit(request.getfixturevalue("web_page"))
    else:
        server = request.getfixturevalue("server")
        request.addfinalizer(server.end_kernels)
        run_in_notebook(window, server.address(server.write("")))
    window.wait_for(IS_FRESH)
    window.evaluate(NOTE_ERRORS)
    return window


@pytest.fixture
def lab(showing):
    """The same window, with the lab reset. Whatever a test does, the page raises no error."""
    showing.resize(**SCREEN)
    showing.place(".lab-caption")  # Scrolling must wait until the lab has taken its new size.
    showing.evaluate("document.querySelector('.lab').scrollIntoView({ block: 'center' })")
    showing.click(".lab-tool")
    yield showing
    harmless = {LATE_RESIZE} if showing.evaluate("'jupyterapp' in window") else set()
    assert set(showing.evaluate("errors.splice(0)")) <= harmless


def values_shown(lab, real):
    """The sliders' values, once the caption is the one that Python gives for them."""
    values = {}

    def agrees():
        shown = lab.evaluate(SHOWN)
        for name, text in zip(SLIDERS, shown["readouts"], strict=True):
            control = real.inputs[name]
            values[name] = control.values[control.texts.index(text)]
        return shown["caption"] == real.frame(**values).caption

    wait_until(agrees, "the caption is the one for the sliders")
    return values


def width_of(lab, selector):
    left, _ = lab.place(selector, across=0)
    right, _ = lab.place(selector, across=1)
    return right - left


def test_the_picture_follows_a_slider_to_its_end(lab, real):
    lab.drag(lab.place(GRIP), lab.place(TRACK), lab.place(TRACK, across=1.1))
    lab.wait_for(f"{SHOWN}.caption.startsWith('Diverging')")
    assert values_shown(lab, real)["alpha"] == real.inputs["alpha"].values[-1]


def test_the_start_is_dragged_across_the_map(lab, real):
    before = values_shown(lab, real)
    corner = lab.place(".lab-area", across=0.98, down=0.98)
    lab.drag(lab.place(".lab-handle"), lab.place(".lab-area"), corner)
    wait_until(
        lambda: lab.place(".lab-handle") == pytest.approx(corner, abs=15), "the start is there"
    )
    after = values_shown(lab, real)
    assert [name for name in SLIDERS if after[name] != before[name]] == ["theta0", "theta1"]


def test_play_runs_to_the_last_step_and_stops(lab, real):
    lab.click(TRACK, nth=1, across=0.7)
    wait_until(lambda: values_shown(lab, real)["steps"] < 90, "the steps have gone back")
    lab.click(".lab-play")
    wait_until(lambda: values_shown(lab, real)["steps"] == 100, "the last step is reached")
    lab.wait_for("document.querySelector('.lab-play').textContent === 'Play'")


def test_full_screen_is_filled_by_the_lab_with_its_caption_in_view(lab):
    before = width_of(lab, ".lab-picture")
    lab.click(FULL_SCREEN)
    lab.wait_for("document.fullscreenElement?.matches('.lab')")
    lab.wait_for("document.querySelector('.lab').offsetWidth === innerWidth")
    assert width_of(lab, ".lab-picture") > 0.7 * lab.evaluate("innerWidth")
    _, bottom = lab.place(".lab-caption", down=1)
    assert bottom <= lab.evaluate("innerHeight")
    lab.click(FULL_SCREEN)
    lab.wait_for("!document.fullscreenElement")
    wait_until(lambda: width_of(lab, ".lab-picture") == before, "the picture is as it was")


def test_in_a_narrow_window_the_panels_are_stacked_and_nothing_scrolls_sideways(lab):
    lab.resize(**NARROW)
    lab.evaluate("window.jupyterapp?.shell.collapseLeft()")
    _, bottom_of_first = lab.place(".lab-picture .lab-panel", down=1)
    _, top_of_second = lab.place(".lab-picture .lab-panel", nth=1, down=0)
    assert top_of_second >= bottom_of_first
    for nth in range(3):
        left, _ = lab.place(".lab-picture .lab-panel", nth=nth, across=0)
        right, _ = lab.place(".lab-picture .lab-panel", nth=nth, across=1)
        assert 0 <= left < right - 200 < right <= NARROW["width"]
    assert lab.evaluate("document.documentElement.scrollWidth") <= NARROW["width"]


def test_the_short_path_begins_in_the_browser_course(window, site):
    def press(selector):
        element = f"document.querySelector({json.dumps(selector)})"
        window.wait_for(f"{element} && {PAGE_IS_LAID_OUT}")
        window.evaluate(f"{element}.scrollIntoView({{ block: 'center' }})")
        window.click(selector)

    card = '[data-lesson="01_fit_a_line"]'
    window.resize(**SCREEN)
    window.visit(f"{site}/")
    press(f"{card} h3 a")
    window.wait_for("location.pathname.endsWith('01_fit_a_line.html')")
    press(".exercise a")
    window.wait_for("document.querySelector('[data-python=ready]')")
    window.wait_for(IS_FRESH)

    # The link has made the exercise the active cell. Its first line needs the teacher's table.
    code = "open('data/town.csv')\n" + with_check("cost", ANSWERS["01_fit_a_line"]["cost"])
    window.evaluate(f"{PANEL}.content.activeCell.model.sharedModel.setSource({json.dumps(code)})")
    window.click(".jp-Cell.jp-mod-active .downhill-run button")
    window.wait_for("document.querySelector('.downhill-score').textContent === 'Done'")

    press(".downhill-ending a")
    window.wait_for("document.title.startsWith('02. The cost bowl')")
    window.visit(f"{site}/")
    window.wait_for(f"document.querySelector('{card}').dataset.progress === 'done'")
