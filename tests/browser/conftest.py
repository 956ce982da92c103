import os

import pytest

from tests.browser.jupyter import SCREEN, Server, chromium, command, find_chromium
from tests.browser.notebook import Notebook


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("No Chromium was found. Put it on PATH, or name it in DOWNHILL_CHROMIUM.")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """It asks for the browser so that none is started for tests that will skip."""
    server = Server(tmp_path_factory.mktemp("jupyter"))
    yield server
    server.close()


@pytest.fixture(scope="session")
def context(browser):
    """Pages share this, and so its cache of JupyterLab's scripts."""
    return browser.new_context(viewport=SCREEN, has_touch=True)


@pytest.fixture
def page(context):
    with context.new_page() as page:
        yield page


@pytest.fixture(scope="module")
def shared_notebook(server, context):
    with context.new_page() as page:
        yield Notebook(server, page)
    server.end_kernels()


@pytest.fixture
def notebook(shared_notebook):
    """A notebook with empty outputs. Its page and kernel last for the whole test file."""
    command(shared_notebook.page, "notebook:clear-all-cell-outputs")
    shared_notebook.page.mouse.move(0, 0)
    shared_notebook.errors.clear()
    yield shared_notebook
    assert not shared_notebook.errors
