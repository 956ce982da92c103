import os
import shutil

import pytest

from downhill_kit.publishing.lite.distribution import OFFICIAL, Distribution
from tests.browser import windows
from tests.browser.jupyter import (
    SCREEN,
    SHORT_LIVED,
    Server,
    chromium,
    close_all,
    command,
    find_chromium,
    with_profile,
)
from tests.browser.lite.sample_course import built_once
from tests.browser.notebook import Notebook
from tests.downhill_kit.publishing.lite.host import hosting, pyodide_source

# For a test that lacks something it needs. CI is meant to have everything.
stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        stop("No Chromium was found. Put it on PATH, or name it in DOWNHILL_CHROMIUM.")
    with chromium(*SHORT_LIVED) as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """It asks for the browser so that none is started for tests that will skip."""
    server = Server(tmp_path_factory.mktemp("jupyter"))
    yield server
    server.close()


@pytest.fixture(scope="session")
def context(browser, tmp_path_factory):
    """Pages share this, and so its cache of JupyterLab's scripts."""
    profile = tmp_path_factory.mktemp("profile")
    with with_profile(browser, profile, viewport=SCREEN, has_touch=True) as context:
        yield context


@pytest.fixture(scope="session")
def jupyterlab(server, context):
    """A page with JupyterLab in it, which takes seconds to load. Leave it as you found it."""
    with context.new_page() as page:
        server.open(page, server.write(""))
        close_all(page)
        yield page


@pytest.fixture
def page(context):
    with context.new_page() as page:
        yield page


@pytest.fixture(scope="module")
def shared_notebook(server, jupyterlab):
    yield Notebook(server, jupyterlab)
    close_all(jupyterlab)
    server.end_kernels()


@pytest.fixture
def notebook(shared_notebook):
    """A notebook with empty outputs. Its kernel lasts for the whole test file."""
    command(shared_notebook.page, "notebook:clear-all-cell-outputs")
    shared_notebook.page.mouse.move(0, 0)
    shared_notebook.errors.clear()
    yield shared_notebook
    assert not shared_notebook.errors


@pytest.fixture(scope="module", params=["Firefox", "WebKit"])
def window(request, tmp_path_factory):
    """A window of each browser that is not Chromium."""
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "Firefox":
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        if not program:
            stop("No Firefox was found on PATH. On Debian, install firefox-esr.")
        opened = windows.firefox(program, folder)
    else:
        if not (shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
            stop("WebKitWebDriver and Xvfb are needed. On Debian: webkit2gtk-driver and xvfb.")
        opened = windows.webkit(folder)
    with opened as window:
        yield window


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """The folder of the in-browser course, some way down from the top of its host."""
    source = pyodide_source()
    if source is None:
        try:
            Distribution(OFFICIAL)
        except ValueError as error:
            stop(f"{error} For the tests, name one in DOWNHILL_PYODIDE.")
    this_run = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        this_run = this_run.parent
    return built_once(this_run / "course", source)


@pytest.fixture(scope="session")
def host(course):
    with hosting(course.parents[1]) as host:
        yield host


@pytest.fixture(scope="session")
def site(host):
    return f"{host.url}/maths%20dept/autumn"
