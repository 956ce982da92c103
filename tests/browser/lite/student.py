"""Building the in-browser course, and using it as a student does. The benchmark shares this."""

from time import monotonic

from playwright.sync_api import expect

from downhill_kit.publishing.lite.builder import Kernel, build_lite, notebook_address
from lessons import cli
from tests.browser.jupyter import KERNEL, command

PANEL = "window.jupyterapp?.shell.currentWidget"
PATIENCE = 120_000  # milliseconds

expect.set_options(timeout=30_000)


def build_course(folder, source, notebooks=cli.NOTEBOOKS):
    """As `downhill site --lite` does, without the pages."""
    kernel = Kernel(cli.KERNEL_REQUIREMENTS, own_packages=[cli.PACKAGE], rehearsal=cli.REHEARSAL)
    build_lite(notebooks, folder, kernel, title="Downhill", pyodide=source)


class Tab:
    """One browser tab with a notebook in it."""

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

    def sources(self):
        return self.page.evaluate(
            f"{PANEL}.content.widgets.map((cell) => cell.model.sharedModel.getSource())"
        )

    def stored(self):
        """The notebook as it is in the browser's storage."""
        get = f"jupyterapp.serviceManager.contents.get({PANEL}.context.path, {{ content: true }})"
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
        return self.page.locator(".jp-CodeCell").filter(has_text=text).first

    def type_in_new_cell(self, code):
        command(self.page, "notebook:insert-cell-below")
        cell = self.page.locator(".jp-Cell").nth(
            self.page.evaluate(f"{PANEL}.content.activeCellIndex")
        )
        cell.locator(".cm-content").click()
        self.page.keyboard.insert_text(code)
        return cell

    def run(self, code):
        """Run code in a new cell, to its end, and give the cell's output area."""
        cell = self.type_in_new_cell(code)
        command(self.page, "notebook:run-cell")
        return cell.locator(".jp-OutputArea").first
