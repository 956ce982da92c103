"""One student's visit. The tests share a tab, since each start takes seconds."""

import re

import pytest
from playwright.sync_api import expect

from downhill_kit.publishing.lite.builder import notebook_address
from lessons import cli
from tests.browser.jupyter import KERNEL, SCREEN, caption, find_lab
from tests.browser.lite.sample_course import OWN, OWN_HEADING, TABLE, TITLE
from tests.browser.lite.student import PANEL, Tab


@pytest.fixture(scope="module")
def visit(browser, host, site):
    host.sent.clear()
    host.refused.clear()
    with browser.new_context(viewport=SCREEN) as context:
        requests = []
        context.on("request", lambda request: requests.append(request.url))
        tab = Tab(context.new_page()).open(site, OWN)
        tab.wait_until_ready()
        yield tab, requests


@pytest.fixture
def tab(visit, host, site):
    """Whatever a test does, the page raises no error and asks for nothing outside the course."""
    tab, requests = visit
    yield tab
    fetched = [url for url in requests if url.startswith("http")]
    assert any(url.endswith("libraries.bin") for url in fetched)  # The kernel's are seen too.
    assert not [url for url in fetched if not url.startswith(f"{host.url}/")]
    assert not [path for path, _ in host.sent if not f"{host.url}{path}".startswith(site)]
    # JupyterLite asks whether the site has a folder of the same name as one of the student's.
    assert {path for path in host.refused if "/api/contents/" not in path} <= {"/favicon.ico"}
    assert not tab.errors


def test_a_lesson_runs_itself_and_reads_the_teachers_table_in_its_own_encoding(tab):
    expect(tab.cell(1).locator(".jp-OutputArea")).to_contain_text(TABLE)
    expect(tab.cell(2).locator(".jp-OutputArea")).to_contain_text("the last cell")


def test_opening_a_lesson_saves_nothing(tab):
    tab.bar_button("Lessons").click()  # It first saves whatever there is to save.
    expect(tab.page.locator('[data-lesson="20_our_town"]')).to_have_attribute(
        "data-progress", "new"
    )
    tab.page.get_by_role("button", name="Close").click()
    assert "edition" not in tab.stored()["metadata"]["downhill"]  # so it is the site's own file


def test_titles_stay_text_in_the_bar_and_in_the_tab(tab):
    expect(tab.page.locator(".downhill-name")).to_have_text(OWN_HEADING)
    expect(tab.page.locator(".downhill-home")).to_have_text(TITLE)
    expect(tab.page).to_have_title(f"{OWN_HEADING} · {TITLE}")


def test_a_link_in_the_text_has_the_address_that_a_middle_click_needs(tab, site):
    link = tab.page.get_by_role("link", name="the first lesson")
    expect(link).to_have_attribute("href", f"{site}/{notebook_address(cli.FIRST)}")


def test_a_lab_follows_its_slider(tab):
    tab.run("from lessons import labs\nlabs.learning_rate()")
    lab = find_lab(tab.page, "learning_rate")
    assert "Diverging" not in caption(lab)
    lab.get_by_role("slider").first.press("End")
    expect(lab.locator(".lab-caption")).to_contain_text("Diverging")


def test_a_package_that_one_notebook_imports_is_sent_only_when_a_cell_does(tab, host):
    assert not [path for path, _ in host.sent if path.endswith(".whl")]
    expect(tab.run("import parso\nparso.parse('x = 1').type")).to_contain_text("file_input")
    expect(tab.run("%pip install parso ipywidgets\n6 * 7")).to_have_text(re.compile(r"^\S*42$"))


def test_the_kernel_completes_a_name(tab):
    request = {"code": "labs.learning_ra", "cursor_pos": 16}
    tab.run("from lessons import labs")
    reply = tab.page.evaluate(f"(request) => {KERNEL}.requestComplete(request)", request)
    assert [match.split(".")[-1] for match in reply["content"]["matches"]] == ["learning_rate"]


def test_a_file_that_a_cell_writes_is_kept_with_the_notebooks(tab):
    tab.run("with open('notes.txt', 'w') as file: file.write('θ')")
    stored = (
        "jupyterapp.serviceManager.contents.get('notes.txt', { content: true, format: 'text' })"
    )
    assert tab.page.evaluate(stored)["content"] == "θ"


def test_a_flood_of_printing_is_cut_short(tab):
    expect(tab.run("for number in range(50_000): print(number)")).to_contain_text("prints too much")


def test_two_clicks_on_stop_end_an_endless_display_once_and_it_is_not_run_again(tab):
    loop = "while True: display(1)"
    cell = tab.type_in_new_cell(loop)
    tab.page.keyboard.press("Control+Enter")
    expect(cell).to_contain_text("displays too much")
    tab.wait_until_saved()  # while the loop still runs

    count = f"{PANEL}.sessionContext.kernelChanged.connect(() => restarts++)"
    tab.page.evaluate(f"window.restarts = 0; {count}")
    tab.bar_button("Stop").dblclick()
    expect(cell).to_contain_text("It did not finish last time")
    tab.wait_until_ready()
    assert tab.page.evaluate("restarts") == 1
    expect(tab.page.locator(".jp-Dialog")).to_have_count(0)
    expect(tab.go_to("the last cell")).to_have_attribute("data-run", "ran")
    assert loop in [cell["source"] for cell in tab.stored()["cells"]]
