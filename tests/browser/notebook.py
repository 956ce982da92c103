"""One open notebook, in which a test file runs cell after cell."""

import json
import re
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from tests import ROOT
from tests.browser.jupyter import KERNEL, SCREEN, command, find_lab, switch_to

PHONE_WIDTH = 600
CELLS = "jupyterapp.shell.currentWidget.content"
GUIDE = ROOT / "docs" / "writing-a-lab.md"
EXAMPLE = re.search(r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[1]
SAMPLES = Path(__file__).with_name("samples.py").read_text(encoding="utf-8")
SET_UP = f"{SAMPLES}\nimport numpy as np\nfrom lessons import check, labs"
LISTEN = f"""() => {{
  Object.assign(window, {{ unanswered: new Map(), messages: 0 }});
  {KERNEL}.anyMessage.connect((_, {{ msg, direction }}) => {{
    messages++;
    const {{ msg_type, msg_id }} = msg.header;
    if (direction === "send" && msg_type === "comm_msg") {{
      unanswered.set(msg_id, msg.content.data.method);
    }}
  }});
  {KERNEL}.iopubMessage.connect((_, {{ content, parent_header }}) => {{
    if (content.execution_state === "idle") unanswered.delete(parent_header.msg_id);
  }});
}}"""
# A lab tells the kernel of a move 20 ms later. Timers run in order, however slow the machine.
AFTER_THE_LABS_TIMER = "new Promise((resolve) => setTimeout(resolve, 25))"
# An answer may lead to a further request, a moment later.
QUIET = """async () => {
  for (let frames = 0; frames < 3; frames = unanswered.size ? 0 : frames + 1) {
    await new Promise(requestAnimationFrame);
  }
  return true;
}"""

# anywidget raises this when a script takes over 2 s to load. Labs work all the same.
SLOW_TO_LOAD = "[anywidget] Failed to initialize model."

expect.set_options(timeout=30_000)


class Notebook:
    """A new notebook. If the page has JupyterLab in it already, that is not loaded again."""

    def __init__(self, server, page, **where):
        self.server = server
        self.page = page
        self.errors = []
        self.name = server.write("", "", "")
        page.on("pageerror", self._note_error)
        if where or page.url == "about:blank":
            server.open(page, self.name, **where)
        else:
            switch_to(page, self.name)
        page.evaluate(LISTEN)
        self.execute(SET_UP)

    def _note_error(self, error):
        if error.message != SLOW_TO_LOAD:
            self.errors.append(error.stack)

    def type(self, code, cell=0):
        self.page.evaluate(
            f"""([code, cell]) => {{
              {CELLS}.activeCellIndex = cell;
              {CELLS}.activeCell.model.sharedModel.setSource(code);
            }}""",
            [code, cell],
        )

    def run(self, code, cell=0):
        self.type(code, cell)
        command(self.page, "notebook:run-cell")

    def lab(self, code, name=None):
        """Show a lab in the first cell, and keep it in the kernel as `lab`."""
        self.run(f"lab = {code}\nlab")
        return find_lab(self.page, name or re.search(r"(\w+)\(", code)[1])

    def execute(self, code, value="None"):
        """Run code outside any cell, and then give the value of an expression."""
        expressions = {"it": f"__import__('IPython').display.JSON([{value}])"}
        request = {"code": code, "silent": True, "user_expressions": expressions}
        reply = self.page.evaluate(f"(request) => {KERNEL}.requestExecute(request).done", request)
        assert reply["content"]["status"] == "ok", reply["content"]
        answer = reply["content"]["user_expressions"]["it"]
        assert answer["status"] == "ok", answer
        return answer["data"]["application/json"][0]

    def value(self, control):
        """A control's value in the kernel, once every move has arrived there."""
        self.wait_for_moves()
        return self.execute("", f"lab.controls[{control!r}].value")

    def true_caption(self):
        """The caption that the kernel gives for the values that it holds."""
        self.wait_for_moves()
        return self.execute("", "lab.frame().caption")

    def wait_for_moves(self):
        """Wait until the kernel has heard every control's value."""
        self.page.evaluate(AFTER_THE_LABS_TIMER)
        self.page.wait_for_function("![...unanswered.values()].includes('update')")

    def settle(self):
        """Wait until the kernel has answered everything, and nothing more was asked."""
        self.page.evaluate(AFTER_THE_LABS_TIMER)
        self.page.wait_for_function(QUIET)

    def release(self, name):
        """Let a `wait_for(name)` in the kernel return."""
        (self.server.root / name).touch()

    @contextmanager
    def screen(self, width, height):
        """A screen of another size. On a phone's there is no room for the sidebar."""
        self.page.set_viewport_size({"width": width, "height": height})
        if width < PHONE_WIDTH:
            self.page.evaluate("jupyterapp.shell.collapseLeft()")
        try:
            yield
        finally:
            self.page.set_viewport_size(SCREEN)
            self.page.evaluate("jupyterapp.shell.expandLeft()")

    @contextmanager
    def busy(self):
        request = json.dumps({"code": f"wait_for('{self.name}.go')", "silent": True})
        self.page.evaluate(f"() => void (window.job = {KERNEL}.requestExecute({request}))")
        try:
            yield
        finally:
            self.release(f"{self.name}.go")
            self.page.evaluate("() => job.done")


def press(lab, name):
    lab.get_by_role("button", name=name, exact=True).click()


def says(lab, text):
    """Wait for a fresh picture whose caption holds this text."""
    expect(lab.locator(".lab-caption")).to_contain_text(text)
    expect(lab.locator("[data-lab]")).to_have_attribute("aria-busy", "false")


def place(element, across=0.5, down=0.5):
    box = element.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]
