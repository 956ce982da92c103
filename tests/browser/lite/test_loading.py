"""A download that breaks off is reported, and can be tried again."""

import pytest
from playwright.sync_api import expect

from downhill_kit.publishing.lite.builder import notebook_address
from tests.browser.jupyter import SCREEN
from tests.browser.lite.sample_course import OWN
from tests.browser.lite.student import Tab
from tests.downhill_kit.publishing.lite.host import hosting


@pytest.fixture
def failing_host(course):
    with hosting(course) as host:
        yield host


def test_each_cut_download_says_so_until_trying_again_works(browser, failing_host, course):
    jupyter = next((course / "lite/build").glob("jlab_core.*.js")).name
    with browser.new_context(viewport=SCREEN) as context:
        tab = Tab(context.new_page())
        again = tab.page.get_by_role("button", name="Try again")
        failing_host.cut = jupyter
        tab.page.goto(f"{failing_host.url}/{notebook_address(OWN)}")
        expect(tab.page.get_by_text("The lesson failed to load")).to_be_visible()

        # Pyodide fetches the first of these, and start.js the second.
        for file in ["pyodide.asm.wasm", "libraries.bin"]:
            failing_host.cut = file
            with tab.page.expect_navigation():
                again.click()
            expect(tab.page.locator(".downhill-status")).to_contain_text("Python failed to load")

        tab.type_in_new_cell("print(6 * 7)")
        failing_host.cut = ()
        with tab.page.expect_navigation():
            again.click()
        tab.wait_until_ready()
        expect(tab.go_to("6 * 7").locator(".jp-OutputArea")).to_contain_text("42")
