import pytest

from tests.browser.notebook import Notebook


@pytest.fixture(scope="package")
def shared_notebook(server, context):
    """One page and one kernel serve all the files in this folder."""
    with context.new_page() as page:
        yield Notebook(server, page)
    server.end_kernels()
