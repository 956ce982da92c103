"""A student's work stays in their browser."""

import json
import os
import shutil
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import command, with_profile
from tests.browser.lite.sample_course import OWN
from tests.browser.lite.student import PANEL, PATIENCE, Tab

# What release 0.4.0 stored for lesson 01, with `cost` passed. Its pictures were then made tiny.
OLD_RECORD = json.loads(Path(__file__).with_name("stored_by_0_4_0.json").read_bytes())
SAVED_WITHIN = 1000  # milliseconds, as docs/browser.md promises
# Written as docs/browser.md describes the format, and not through JupyterLite.
STORE = """([database, record]) => new Promise((resolve) => {
  const opening = indexedDB.open(database);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  opening.onsuccess = () => {
    const writing = opening.result.transaction("files", "readwrite");
    writing.objectStore("files").put(record, record.path);
    writing.oncomplete = resolve;
  };
})"""


def stored_sources(tab, path=None):
    return ["".join(cell["source"]) for cell in tab.stored(path)["cells"]]


@pytest.mark.usefixtures("without_python")
def test_an_edit_survives_a_closed_browser_and_stays_in_its_own_course(
    browser, course, site, tmp_path
):
    with with_profile(browser, tmp_path) as context:
        tab = Tab(context.new_page()).open(site, OWN)
        tab.type_in_new_cell("my_answer = 42")
        tab.wait_until_saved()

    shutil.copytree(course, course.with_name("spring"), copy_function=os.link)
    with with_profile(browser, tmp_path) as context:
        tab = Tab(context.new_page()).open(site, OWN)
        assert "my_answer = 42" in tab.sources()
        expect(tab.page.locator(".downhill-notice")).to_have_count(0)
        tab.open(site.replace("autumn", "spring"), OWN)
        assert "my_answer = 42" not in tab.sources()


def test_a_tab_left_behind_spares_the_newer_work_and_then_takes_it_up(newcomer, site):
    first = Tab(newcomer.new_page()).open(site, OWN)
    first.type_in_new_cell("early = 0")
    first.wait_until_ready().wait_until_saved()
    first.page.wait_for_function(f"!{PANEL}.context.model.dirty")
    second = Tab(newcomer.new_page()).open(site, OWN)
    second.type_in_new_cell("from_second = 2")
    second.wait_until_saved()
    second.page.close()

    first.go_to("the last cell")
    command(first.page, "notebook:run-cell")
    first.page.wait_for_timeout(SAVED_WITHIN)
    expect(first.page.get_by_role("button", name="Overwrite")).to_have_count(0)

    first.page.evaluate("dispatchEvent(new Event('focus'))")  # A headless tab never loses it.
    expect(first.page.get_by_text("from_second")).to_be_visible()
    first.type_in_new_cell("from_first = 1")
    first.wait_until_saved()
    assert {"from_first = 1", "from_second = 2"} <= set(stored_sources(first))


@pytest.mark.usefixtures("without_python")
def test_an_upload_keeps_what_it_replaces_and_a_damaged_file_changes_nothing(newcomer, site):
    tab = Tab(newcomer.new_page()).open(site, OWN)
    elsewhere = nbformat.reads(tab.download().decode(), 4)
    elsewhere.cells.append(nbformat.v4.new_code_cell("from_elsewhere = 1"))
    whole = nbformat.writes(elsewhere).encode()
    tab.type_in_new_cell("from_here = 2")

    expect(tab.upload(OWN, whole[:-40])).to_contain_text(f"{OWN} is damaged")
    assert "from_here = 2" in tab.sources()
    first_copy = "20_our_town (before upload 1).ipynb"
    expect(tab.upload("20_our_town (1).ipynb", whole)).to_contain_text(f"kept as {first_copy}")
    assert tab.sources() == stored_sources(tab) == [cell.source for cell in elsewhere.cells]
    assert "from_here = 2" in stored_sources(tab, first_copy)

    # The list of files has an Upload too.
    page = tab.page
    page.goto(f"{site}/lite/")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload").click(timeout=PATIENCE)
    third = whole.replace(b"from_elsewhere", b"third")
    chooser.value.set_files({"name": OWN, "mimeType": "text/plain", "buffer": third})
    page.get_by_role("button", name="Overwrite").click()
    second_copy = "20_our_town (before upload 2).ipynb"
    expect(page.locator(".downhill-notice")).to_contain_text(second_copy)
    assert "from_elsewhere = 1" in stored_sources(tab, second_copy)
    assert "third = 1" in stored_sources(tab, OWN)


@pytest.mark.usefixtures("without_python")
def test_a_lesson_begun_afresh_in_an_open_tab_is_not_said_to_have_changed(newcomer, site):
    tab = Tab(newcomer.new_page()).open(site, OWN)
    tab.type_in_new_cell("first_try = 1")
    tab.wait_until_saved()
    tab.page.wait_for_function(f"!{PANEL}.context.model.dirty")
    with newcomer.new_page() as files:
        files.goto(f"{site}/lite/")
        files.get_by_text(OWN).wait_for()
        files.evaluate(f"jupyterapp.serviceManager.contents.rename('{OWN}', 'old.ipynb')")
    tab.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(tab.page.get_by_text("first_try")).to_have_count(0)
    tab.type_in_new_cell("second_try = 2")
    tab.wait_until_saved()

    tab.page.reload()
    tab.wait_for_notebook()
    assert "second_try = 2" in tab.sources()
    assert "edition" in tab.stored()["metadata"]["downhill"]
    expect(tab.page.locator(".downhill-notice")).to_have_count(0)


def test_work_stored_by_release_0_4_0_opens_whole_beside_the_new_edition(newcomer, course, site):
    name = OLD_RECORD["path"]
    old_sources = [cell["source"] for cell in OLD_RECORD["content"]["cells"]]
    page = newcomer.new_page()
    page.goto(f"{site}/lite/built-files.json")
    page.evaluate(STORE, ["JupyterLite Storage - /maths%20dept/autumn/lite/", OLD_RECORD])
    page.goto(f"{site}/")
    expect(page.locator('[data-lesson="01_fit_a_line"]')).to_have_attribute("data-progress", "done")

    tab = Tab(page).open(site, name)
    assert tab.sources() == old_sources
    tab.wait_until_ready()
    downloaded = nbformat.reads(tab.download().decode(), 4)
    assert [cell.source for cell in downloaded.cells] == old_sources
    assert downloaded.metadata.downhill == OLD_RECORD["content"]["metadata"]["downhill"]
    assert "error" not in [
        it.output_type for cell in downloaded.cells for it in cell.get("outputs", [])
    ]
    expect(page.locator(".downhill-score")).to_have_text("Done")
    expect(page.get_by_role("link", name="Next on the short path")).to_be_attached()

    with page.expect_navigation():
        page.get_by_role("button", name="Open the new edition").click()
    published = nbformat.read(course / "lite/files" / name, 4)
    assert tab.wait_for_notebook().sources() == [cell.source for cell in published.cells]
    assert stored_sources(tab, name) == old_sources
    # The file has it as a list of lines, which JupyterLite alone would join with commas.
    printed = next(it.text for c in published.cells for it in c.get("outputs", []) if "text" in it)
    assert printed in [it.get("text") for c in tab.stored()["cells"] for it in c.get("outputs", [])]
