"""The course's extension on a real kernel, in JupyterLab and in Notebook."""

import json
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from lessons import cli
from tests.browser.jupyter import KERNEL, close_all, command, find_lab, switch_to
from tests.browser.lite.answers import ANSWERS, with_check
from tests.browser.lite.student import PANEL, Tab
from tests.browser.notebook import says

KERNELSPEC = {"name": "python3", "display_name": "Python 3"}


def write_lesson(path, *code, facts=None, heading="# 1. A lesson"):
    cells = [new_markdown_cell(heading), *map(new_code_cell, code)]
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})
    if facts != {}:
        notebook.metadata.downhill = facts or {"id": path.stem, "part": "Ours"}
    path.parent.mkdir(exist_ok=True)
    nbformat.write(notebook, path)


@pytest.fixture(scope="session")
def lab(jupyterlab):
    return Tab(jupyterlab)


@pytest.fixture
def folder(server, lab, request):
    """One for this test alone."""
    folder = server.root / request.node.name[-40:]
    folder.mkdir()
    yield folder
    close_all(lab.page)
    server.end_kernels()


def show(lab, path):
    switch_to(lab.page, f"{path.parent.name}/{path.name}")
    lab.wait_for_notebook()


def run_button(cell):
    return cell.get_by_role("button", name="Run")


def test_the_short_path_begins_with_no_error_and_nothing_runs_unasked(server, lab, folder):
    for name in ["01_fit_a_line.ipynb", "02_the_cost_bowl.ipynb"]:
        shutil.copy(cli.NOTEBOOKS / name, folder)
    page = lab.page
    show(lab, folder / "01_fit_a_line.ipynb")
    expect(lab.bar_button("Start")).to_be_visible()
    expect(page).to_have_title("01. Fit a line")
    expect(page.locator('.jp-CodeCell:visible:not([data-run="not-run"])')).to_have_count(0)
    assert not page.evaluate(f"{PANEL}.model.dirty")
    nothing = f"{KERNEL}.requestExecute({{ code: '', silent: true }}).done"
    assert page.evaluate(nothing)["content"]["execution_count"] == 0

    page.locator(".jp-RenderedImage img").first.click()
    expect(page.locator('[data-lab][aria-busy="false"]')).to_have_count(1)

    exercise = lab.go_to('check("cost"')
    exercise.locator(".cm-content").fill(with_check("cost", ANSWERS["01_fit_a_line"]["cost"]))
    page.keyboard.press("Shift+Enter")
    expect(exercise).to_contain_text("cost: passed.")

    page.get_by_role("link", name="Next on the short path").click()
    expect(page).to_have_title("02. The cost bowl")
    expect(page.locator(".downhill-lesson")).to_have_count(1)
    assert f"{folder.name}/01_fit_a_line.ipynb" not in [it["path"] for it in server.api("sessions")]
    lab.bar_button("Lessons").click()
    expect(page.locator('[data-lesson="01_fit_a_line"]')).to_have_attribute("data-progress", "done")
    expect(page.get_by_role("link", name="Continue: The cost bowl")).to_be_visible()


def test_each_cell_runs_once_and_a_failure_stops_nothing_below(lab, folder):
    write_lesson(folder / "a.ipynb", "runs = []", "runs += ['b']", "1 / 0", "runs += ['d']", "runs")
    show(lab, folder / "a.ipynb")
    run_button(lab.cell(2)).click()
    expect(lab.cell(2)).to_have_attribute("data-run", "ran")
    expect(lab.cell(3)).to_contain_text("Not run yet")
    lab.bar_button("Start").click()
    expect(lab.cell(3)).to_contain_text("ZeroDivisionError")
    expect(lab.cell(5)).to_contain_text("['b', 'd']")

    # The kernel outlives its page, and what it ran is not run again.
    lab.page.evaluate(f"{PANEL}.dispose()")
    show(lab, folder / "a.ipynb")
    expect(lab.cell(4)).to_have_attribute("data-run", "ran")
    lab.cell(4).locator(".cm-content").fill("runs += ['edited']")
    run_button(lab.cell(5)).click()
    expect(lab.cell(5)).to_contain_text("['b', 'd', 'edited']")


def test_run_all_keeps_the_order_of_cells_that_are_not_drawn_yet(lab, folder):
    write_lesson(folder / "a.ipynb", "runs = []", *(f"runs += [{n}]" for n in range(60)), "runs")
    open_and_run = """async (path) => {
      const panel = await jupyterapp.commands.execute("docmanager:open", { path });
      await panel.context.ready;
      await jupyterapp.commands.execute("notebook:run-all-cells");
      return panel.model.toJSON().cells.at(-1).outputs[0].data["text/plain"];
    }"""
    assert json.loads(lab.page.evaluate(open_and_run, f"{folder.name}/a.ipynb")) == [*range(60)]


def test_a_cell_that_was_stopped_runs_again_only_when_asked(lab, folder):
    write_lesson(folder / "a.ipynb", "print('round', flush=True)\nwhile True: pass", "6 * 7")
    show(lab, folder / "a.ipynb")
    lab.bar_button("Start").click()
    expect(lab.cell(1).locator(".jp-OutputArea")).to_contain_text("round")
    lab.bar_button("Stop").dblclick()
    expect(lab.cell(1)).to_have_attribute("data-run", "unfinished")
    expect(lab.cell(2)).to_have_attribute("data-run", "not-run")

    lab.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
    run_button(lab.cell(2)).click()
    expect(lab.cell(2)).to_contain_text("42")
    expect(lab.page.locator(".jp-Dialog")).to_have_count(0)
    lab.cell(1).locator(".cm-content").fill("'mended'")
    run_button(lab.cell(1)).click()
    expect(lab.cell(1)).to_have_attribute("data-run", "ran")


def test_the_bar_follows_the_folder_and_leaves_other_notebooks_alone(lab, folder):
    write_lesson(folder / "9_nine.ipynb", heading="# 9. A <i>tag</i>")
    write_lesson(folder / "10_ten.ipynb", heading="# 10. Ten", facts={"edition": "0123abcd"})
    write_lesson(folder / "notes.ipynb", "x = 1", "x", facts={})
    (folder / "broken.ipynb").write_text("{")
    show(lab, folder / "10_ten.ipynb")
    expect(lab.page.get_by_role("link", name="Previous: A <i>tag</i>")).to_be_visible()
    lab.bar_button("Lessons").click()
    expect(lab.page.locator("dialog[open] li")).to_have_text(["9A <i>tag</i>", "10TenStarted"])
    lab.page.keyboard.press("Escape")

    show(lab, folder / "notes.ipynb")
    expect(lab.page.locator(":is(.downhill-bar, .downhill-run):visible")).to_have_count(0)
    lab.cell(2).locator(".cm-content").click()
    command(lab.page, "notebook:run-cell")
    expect(lab.cell(2)).to_contain_text("NameError")


def test_an_upload_keeps_the_old_file_and_cannot_vouch_for_its_own_scripts(lab, folder):
    write_lesson(folder / "a.ipynb", "old = 1")
    show(lab, folder / "a.ipynb")
    notebook = nbformat.reads(lab.download().decode(), 4)
    html = "<script>window.scriptRan = true</script><p>An output</p>"
    output = nbformat.v4.new_output("display_data", {"text/html": html})
    notebook.cells[1] = new_code_cell("new = 2", metadata={"trusted": True}, outputs=[output])

    notice = lab.upload("renamed.ipynb", nbformat.writes(notebook).encode())
    expect(notice).to_contain_text("kept as a (before upload 1).ipynb")
    expect(lab.cell(1)).to_contain_text("An output")
    assert not lab.page.evaluate("window.scriptRan")
    assert "old = 1" in (folder / "a (before upload 1).ipynb").read_text()
    assert "new = 2" in (folder / "a.ipynb").read_text()
    notice.get_by_role("button", name="Close").click()


def test_in_notebook_7_a_lab_runs_and_a_link_leads_on_in_the_same_tab(server, page, folder):
    code = ["from lessons import labs", "labs.learning_rate()"]
    write_lesson(folder / "1.ipynb", *code, heading="# 1. One\n\nSee [two](2.ipynb).")
    write_lesson(folder / "2.ipynb", heading="# 2. Two")
    server.open(page, f"{folder.name}/1.ipynb", app="notebook")
    tab = Tab(page)
    run_button(tab.cell(2)).click()
    learning_rate = find_lab(page, "learning_rate")
    learning_rate.get_by_role("slider").first.press("End")
    says(learning_rate, "Diverging")
    expect(page.locator(".jp-OutputArea-output img")).to_be_hidden()
    page.get_by_role("link", name="two", exact=True).click()
    expect(page).to_have_title("2. Two")
    assert "still picture" in (folder / "1.ipynb").read_text("utf-8")
