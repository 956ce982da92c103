"""The copies for Colab, in a new environment with Colab's versions. Colab itself is not run.

These tests take minutes, so they run only if DOWNHILL_COLAB_PYTHON names a Python 3.13.
"""

import csv
import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from lessons import cli
from tests.browser.jupyter import Server, caption, find_lab
from tests.browser.lite.test_lessons import LESSONS, text_of
from tests.browser.notebook import SET_UP, place, press, says
from tests.browser.test_lesson_13 import CHOOSER, PREDICT, upload

PYTHON = os.environ.get("DOWNHILL_COLAB_PYTHON")
VERSIONS = Path(__file__).with_name("colab_versions.txt")
UV = [sys.executable, "-m", "uv", "--no-config", "--system-certs"]
RUN_IN_NEW_CELL = """(code) => {
  const cell = Jupyter.notebook.insert_cell_at_bottom("code");
  cell.set_text(code);
  cell.execute();
}"""

pytestmark = pytest.mark.skipif(
    not PYTHON, reason="To test Colab's versions, name a Python 3.13 in DOWNHILL_COLAB_PYTHON."
)


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


class Colab:
    """Colab's versions, and the copies, whose first cell installs a wheel of this checkout."""

    def __init__(self, folder, checkout):
        self.python = folder / "venv" / "bin" / "python"
        self.copies = folder / "copies"
        run(*UV, "venv", "--python", PYTHON, folder / "venv")
        run(*UV, "pip", "install", "--python", self.python, "--requirement", VERSIONS)
        options = ["--no-deps", "--no-build-isolation", "--wheel-dir", folder]
        run(sys.executable, "-m", "pip", "wheel", *options, checkout)
        (wheel,) = folder.glob("*.whl")
        words = ["copy", str(self.copies), "--colab", wheel.as_uri()]
        cli.copy_course(cli.make_parser().parse_args(words))
        self.packages_at_first = self.packages()
        self.execute(cli.FIRST)

    def packages(self):
        return set(run(self.python, "-I", "-m", "pip", "list", "--format=freeze").split())

    def execute(self, name):
        """Run a copy from the top, and give its code cells."""
        options = ["--execute", "--to=notebook", "--stdout"]
        text = run(self.python, "-m", "nbconvert", *options, self.copies / name)
        return [cell for cell in nbformat.reads(text, 4).cells if cell.cell_type == "code"]


@pytest.fixture(scope="module")
def colab(tmp_path_factory, pytestconfig):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONPATH", raising=False)  # It could hide the wheel behind the checkout.
        yield Colab(tmp_path_factory.mktemp("colab"), pytestconfig.rootpath)


@pytest.fixture(scope="module")
def notebook_6(browser, colab, tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("notebook"), program=[colab.python, "-m", "notebook"])
    yield server
    server.close()


@pytest.fixture
def run_cell(notebook_6, page):
    """Runs code in a new cell of a new notebook, whose page must raise no error."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.goto(notebook_6.address(notebook_6.write(), app="notebook"))
    page.wait_for_function("window.Jupyter?.notebook?.kernel?.widget_manager")
    page.wait_for_function("Jupyter.notebook.kernel.info_reply.status === 'ok'")
    page.evaluate(RUN_IN_NEW_CELL, SET_UP)
    yield lambda code: page.evaluate(RUN_IN_NEW_CELL, code)
    assert not errors


def test_the_install_cell_adds_the_course_and_changes_nothing_else(colab):
    assert run(colab.python, "--version").startswith("Python 3.13.")
    assert {"ipython==7.34.0", "ipywidgets==7.7.1"} <= colab.packages_at_first
    changes = colab.packages() ^ colab.packages_at_first
    assert [change.partition("==")[0] for change in changes] == ["downhill-lessons"]


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_prints_what_is_stored_in_it(colab, name):
    _install, *cells = colab.execute(name)
    stored = [text_of(cell.outputs) for cell in LESSONS[name]]
    assert [text_of(cell.outputs) for cell in cells] == stored


def test_a_lab_appears_once_and_follows_a_slider_a_drag_and_play(run_cell, page):
    run_cell("mapped()")
    lab = find_lab(page, "mapped")
    expect(page.locator(".output_area")).to_have_count(3)
    expect(page.locator(".output_area img, .still-words")).to_have_count(0)
    lab.locator(".ui-slider-handle").nth(1).press("End")
    says(lab, "(20, 100)")
    lab.locator(".lab-handle").hover()
    page.mouse.down()
    page.mouse.move(*place(lab.locator(".lab-area"), across=0.9, down=0.5))
    page.mouse.up()
    says(lab, "(90, 50)")
    press(lab, "Play")
    says(lab, "(100, 50)")
    expect(lab.locator(".widget-readout")).to_have_text(["100", "50"])
    expect(lab.locator(".lab-notice")).to_be_empty()


def test_a_typed_number_becomes_a_stop(run_cell, page):
    run_cell("labs.learning_rate()")
    lab = find_lab(page, "learning_rate")
    assert "0.123" not in caption(lab)
    lab.locator(".widget-readout").first.click()
    page.keyboard.type("0.123\n")
    says(lab, "α = 0.123")
    expect(lab.locator(".widget-readout").first).to_have_text("0.123")


def test_a_file_is_uploaded_and_its_predictions_are_downloaded(run_cell, page):
    run_cell(CHOOSER)
    bench = page.locator(".bench").first
    says(bench, "explains")
    expect(bench.locator("[type=file]")).to_be_hidden()
    upload(bench, "line.csv", "x,y\n1,3\n2,5\n4,9\n")
    says(bench, "x explains")
    run_cell(PREDICT)
    predictor = page.locator(".bench").nth(1)
    upload(predictor, "new.csv", "x\n3\n")
    with page.expect_download() as download:
        press(predictor, "Download")
    _, (_, x, predicted) = csv.reader(download.value.path().read_text("utf-8-sig").splitlines())
    assert float(x) == 3
    assert float(predicted) == pytest.approx(7)
    expect(page.locator(".widget-fallback, .still-words, .output_error")).to_have_count(0)
