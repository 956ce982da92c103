"""Building the in-browser course, and using it as a student does. The benchmark shares this."""

import json
from time import monotonic

from playwright.sync_api import expect

from downhill_kit.publishing.lite.builder import Kernel, build_lite, notebook_address
from lessons import cli
from tests.browser.jupyter import KERNEL, command

PANEL = "window.jupyterapp?.shell.currentWidget"
PATIENCE = 120_000  # milliseconds

expect.set_options(timeout=30_000)


def build_course(folder, source, notebooks=cli.NOTEBOOKS, title="Downhill"):
    """As `downhill site --lite` does, without the pages."""
    kernel = Kernel(cli.KERNEL_REQUIREMENTS, own_packages=[cli.PACKAGE], rehearsal=cli.REHEARSAL)
    build_lite(notebooks, folder, kernel, title=title, pyodide=source)


class Tab:
    """One browser tab with a notebook in it, in the browser course or in JupyterLab."""

    def __init__(self, page):
        self.page = page
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("dialog", lambda dialog: dialog.accept())  # "Leave this page?"

    def open(self, site, name, fragment=""):
        self.page.goto(f"{site}/{notebook_address(name)}{fragment}")
        return self.wait_for_notebook()

    def wait_for_notebook(self):
        self.page.wait_for_function(f"{PANEL}?.isRevealed && {PANEL}.context.isReady")
        return self

    def wait_for_session(self):
        """From here on a cell can be run, though it may have to wait for Python to start."""
        self.page.wait_for_function(f"Boolean({KERNEL})", timeout=PATIENCE)

    def wait_for_kernel(self):
        self.page.wait_for_function(f"{KERNEL}?.status === 'idle'", timeout=PATIENCE)

    def wait_until_ready(self):
        """Until the course bar says that a lesson has nothing left to run."""
        self.page.wait_for_selector("[data-python=ready]", timeout=PATIENCE)
        return self

    def bar_button(self, name):
        return self.page.locator(".downhill-bar:visible").get_by_role("button", name=name)

    def upload(self, name, content):
        """Use the course bar's Upload, and give the notice that follows."""
        with self.page.expect_file_chooser() as chooser:
            self.bar_button("Upload").click()
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})
        return self.page.locator(".downhill-notice")

    def download(self):
        with self.page.expect_download() as download:
            self.bar_button("Download").click()
        return download.value.path().read_bytes()

    def sources(self):
        return self.page.evaluate(
            f"{PANEL}.content.widgets.map((cell) => cell.model.sharedModel.getSource())"
        )

    def stored(self, path=None):
        """A notebook as it is saved. By default it is the open one."""
        path = json.dumps(path) if path else f"{PANEL}.context.path"
        get = f"jupyterapp.serviceManager.contents.get({path}, {{ content: true }})"
        return self.page.evaluate(get)["content"]

    def wait_until_saved(self):
        deadline = monotonic() + PATIENCE / 1000
        while ["".join(cell["source"]) for cell in self.stored()["cells"]] != self.sources():
            assert monotonic() < deadline, "The notebook was not saved."
            self.page.wait_for_timeout(100)

    def go_to(self, text):
        """Scroll to the first code cell that holds this text, and give it."""
        self.page.evaluate(
            f"""async (text) => {{
              const notebook = {PANEL}.content;
              notebook.activeCellIndex = notebook.widgets.findIndex(({{ model }}) =>
                model.type === "code" && model.sharedModel.getSource().includes(text));
              await notebook.scrollToItem(notebook.activeCellIndex, "start");
            }}""",
            text,
        )
        return self.active_cell()

    def active_cell(self):
        return self.cell(self.page.evaluate(f"{PANEL}.content.activeCellIndex"))

    def cell(self, index):
        return self.page.locator(".jp-Notebook:visible .jp-Cell").nth(index)

    def type_in_new_cell(self, code):
        command(self.page, "notebook:insert-cell-below")
        cell = self.active_cell()
        cell.locator(".cm-content").click()
        self.page.keyboard.insert_text(code)
        return cell

    def run(self, code):
        """Run code in a new cell, to its end, and give the cell's output area."""
        cell = self.type_in_new_cell(code)
        command(self.page, "notebook:run-cell")
        return cell.locator(".jp-OutputArea").first
