import pytest

from tests.browser.jupyter import SCREEN, with_profile


@pytest.fixture(scope="session")
def shared_browser(browser, tmp_path_factory):
    with with_profile(browser, tmp_path_factory.mktemp("profile"), viewport=SCREEN) as context:
        yield context


@pytest.fixture
def newcomer(shared_browser, host):
    """A browser that holds no work. It may have the course's scripts in its cache."""
    blank = shared_browser.pages[0]
    yield shared_browser
    for page in shared_browser.pages[1:]:
        page.close()
    stores = {"origin": host.url, "storageTypes": "indexeddb,local_storage"}
    shared_browser.new_cdp_session(blank).send("Storage.clearDataForOrigin", stores)


@pytest.fixture
def without_python(host):
    """For a test that runs no cell. Starting Python is most of what a page costs."""
    host.cut = "start.json"
    yield
    host.cut = ()
