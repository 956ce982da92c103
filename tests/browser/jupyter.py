"""A real Jupyter server and a real Chromium, for the browser tests and the benchmarks."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.request import Request, urlopen

import nbformat
from playwright.sync_api import sync_playwright

import downhill_kit

EXTENSION = Path(downhill_kit.__file__).with_name("extension")
SCREEN = {"width": 1366, "height": 768}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# A test's page lives for seconds, which is too short to repay optimising its code or shrinking its
# heap. The benchmarks leave Chromium as it is.
SHORT_LIVED = [
    "--js-flags=--no-turbofan --no-maglev --wasm-tiering-budget=200000000 "
    "--min-semi-space-size=64 --initial-old-space-size=512"
]
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/docmanager-extension/plugin": {"autosave": False},
}
JUPYTERLAB = [
    sys.executable,
    "-m",
    "jupyterlab",
    "--port=0",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.extension_manager=readonly",
    "--JupyterNotebookApp.expose_app_in_browser=True",
]


def find_chromium():
    names = [os.environ.get("DOWNHILL_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=[*QUIET, *flags])
        yield browser
        browser.close()


def with_profile(browser, folder, **options):
    """A browser that keeps its storage in a folder. It also keeps the scripts that it compiles."""
    launch = browser.browser_type.launch_persistent_context
    flags = [*QUIET, *SHORT_LIVED]
    return closing(launch(folder, executable_path=find_chromium(), args=flags, **options))


class Server:
    """A Jupyter server on loopback, with its notebooks and all its settings under `folder`."""

    def __init__(self, folder, prefix=(), program=JUPYTERLAB):
        self.root, self.token = Path(folder) / "notebooks", secrets.token_hex()
        self.root.mkdir(parents=True, exist_ok=True)
        home = Path(folder) / "home"
        for name, values in SETTINGS.items():
            path = home / "lab/user-settings" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        # With JUPYTER_PATH, this checkout's extension wins over the copy that pip made.
        shutil.copytree(EXTENSION, home / "labextensions/downhill", dirs_exist_ok=True)
        places = ["JUPYTER_PATH", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]
        places.append("IPYTHONDIR")
        options = ["--no-browser", "--allow-root", "--ip=127.0.0.1"]
        with (home / "server.log").open("w") as log:
            self.process = subprocess.Popen(
                [*prefix, *program, *options],
                cwd=self.root,
                env=os.environ | dict.fromkeys(places, str(home)) | {"JUPYTER_TOKEN": self.token},
                stdout=log,
                stderr=log,
            )
        for _ in range(600):
            time.sleep(0.1)
            for path in home.glob("*server-*.json"):
                if text := path.read_text():
                    self.port = json.loads(text)["port"]
                    return
        self.close()
        raise RuntimeError((home / "server.log").read_text())

    def api(self, path, method="GET"):
        url = f"http://127.0.0.1:{self.port}/api/{path}?token={self.token}"
        with urlopen(Request(url, method=method)) as answer:
            return json.loads(answer.read() or "null")

    def end_kernels(self):
        for session in self.api("sessions"):
            self.api(f"sessions/{session['id']}", "DELETE")

    def write(self, *cells):
        """Make a notebook of these code cells, and give its name."""
        name = f"{secrets.token_hex(4)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.root / name)
        return name

    def address(self, name, port=None, app="lab"):
        """Where a notebook opens, in JupyterLab or else in Notebook."""
        where = f"lab/workspaces/{secrets.token_hex(4)}/tree" if app == "lab" else "notebooks"
        return f"http://127.0.0.1:{port or self.port}/{where}/{name}?token={self.token}"

    def open(self, page, name, port=None, app="lab"):
        """Open a notebook, and wait for its kernel."""
        page.goto(self.address(name, port, app))
        wait_until_idle(page)

    def close(self):
        self.process.terminate()
        self.process.wait()


KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"


def wait_until_idle(page):
    ready = f"{KERNEL}?.status === 'idle' && {KERNEL}.connectionStatus === 'connected'"
    page.wait_for_function(ready, timeout=60_000)


def switch_to(page, name):
    """Open a notebook in a JupyterLab that is loaded already, and wait for its kernel."""
    command(page, "docmanager:open", path=name)
    is_shown = """(name) => {
      const context = jupyterapp.shell.currentWidget?.context;
      return context?.path === name && context.isReady;
    }"""
    page.wait_for_function(is_shown, arg=name)
    wait_until_idle(page)


def close_all(page):
    """Close every document, with no question about saving it."""
    page.evaluate("[...jupyterapp.shell.widgets('main')].forEach((widget) => widget.dispose())")


def command(page, name, **arguments):
    """Run a Jupyter command, such as notebook:run-all-cells, to its end."""
    run = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
    page.evaluate(run, [name, arguments])


def find_lab(page, name, nth=0):
    """The element that holds a lab's controls, picture and caption, scrolled into view."""
    lab = page.locator(".lab").filter(has=page.locator(f'[data-lab="{name}"]')).nth(nth)
    lab.scroll_into_view_if_needed()
    return lab


def caption(lab):
    """The caption, once the picture is the one for the controls' present values."""
    lab.locator('[data-lab][aria-busy="false"]').wait_for()
    return lab.locator(".lab-caption").inner_text()
