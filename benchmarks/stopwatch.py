"""What the browser benchmarks share: a notebook to drive, the clock, and the table."""

import random
from contextlib import closing, contextmanager
from itertools import cycle, islice, pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import numpy as np

from tests.browser.jupyter import (
    KERNEL,
    SCREEN,
    Server,
    chromium,
    command,
    find_lab,
    wait_until_idle,
)
from tests.browser.notebook import CELLS, place

SCRIPT = Path(__file__).with_name("stopwatch.js").read_text(encoding="utf-8")
RIVALS = f'%run "{Path(__file__).with_name("rivals.py")}"'
PICTURE = "[data-lab], .lab-caption"
ROUND_TRIP = 0.1  # seconds, as to Binder
BETWEEN_KEYS = (0.06, 0.12)  # seconds


@contextmanager
def jupyter(prefix=()):
    with (
        TemporaryDirectory() as folder,
        closing(Server(folder, prefix)) as server,
        chromium() as browser,
    ):
        yield server, browser.new_page(viewport=SCREEN)


def watch_picture(page, picture=PICTURE):
    """`picture` selects what changes last when the picture is redrawn."""
    page.evaluate(f"(picture) => {{ {SCRIPT}; startWatch(picture) }}", picture)


def start(server, page, *cells, port=None, picture=PICTURE):
    """Run the cells in a new notebook, alone on the server, and watch the picture."""
    server.end_kernels()
    server.open(page, server.write(*cells), port)
    command(page, "notebook:run-all-cells")
    page.locator(picture).last.wait_for(state="attached")
    wait_until_idle(page)
    watch_picture(page, picture)


def rest(page, quiet_ms=250):
    """Wait until no message has passed for a while, as when drawing ahead is done."""
    page.evaluate(
        f"""(quietMs) => new Promise((resolve) => {{
          let timer = null;
          function done() {{
            {KERNEL}.anyMessage.disconnect(heard);
            resolve();
          }}
          function heard() {{
            clearTimeout(timer);
            timer = setTimeout(done, quietMs);
          }}
          {KERNEL}.anyMessage.connect(heard);
          heard();
        }})""",
        quiet_ms,
    )


def latency(page):
    """The "ms" from the last move to its picture, and if that was "cached". None if no move."""
    return page.evaluate("watch.latency()")


def presses(page, count):
    """The median latency of arrow keys on the focused slider: five down, five up, and again."""
    chance = random.Random(0)
    times = []
    for key in islice(cycle(5 * ["ArrowLeft"] + 5 * ["ArrowRight"]), count):
        page.keyboard.press(key)
        times.append(latency(page)["ms"])
        sleep(chance.uniform(*BETWEEN_KEYS))
    return median(times)


class Mouse:
    """Each move takes one screen frame. Playwright's own mouse is slower than that."""

    def __init__(self, page):
        self.page = page
        self.session = page.context.new_cdp_session(page)
        self.place = (0, 0)
        self.pressed = False

    def _send(self, kind, **more):
        x, y = (round(float(part)) for part in self.place)
        event = {"type": kind, "x": x, "y": y, "button": "none", "buttons": int(self.pressed)}
        if self.pressed or kind == "mouseReleased":
            event["button"] = "left"
        self.session.send("Input.dispatchMouseEvent", event | more)

    def move(self, to):
        self.place = to
        self._send("mouseMoved")

    def press(self, at):
        self.place = at
        self.pressed = True
        self._send("mousePressed", clickCount=1)

    def release(self):
        self.pressed = False
        self._send("mouseReleased", clickCount=1)


def drag_rate(mouse, *places, steps=60):
    """Pictures a second as the mouse is dragged from the first place through the others."""
    legs = [np.linspace(start, end, steps + 1)[1:] for start, end in pairwise(places)]
    mouse.press(places[0])
    since = mouse.page.evaluate("performance.now()")
    for point in np.concatenate(legs):
        mouse.move(point)
    pictures = mouse.page.evaluate("(since) => watch.rate(since)", since)
    mouse.release()
    return pictures


def slide(page, count, within=None):
    """Key latency and pictures a second, once the first slider has been in hand for a while."""
    within = within or page
    handle = within.get_by_role("slider").first
    track = within.locator(".noUi-base").first
    rest(page)
    handle.press("ArrowLeft")
    rest(page, 500)
    keys = presses(page, count)
    start = place(handle)
    ends = [place(track, across) for across in (0.05, 0.95)]
    near, far = sorted(ends, key=lambda end: abs(end[0] - start[0]))  # Each leg must move it.
    return keys, drag_rate(Mouse(page), start, far, near, far)


def scroll_to(page, name):
    """Find a lab in a long notebook, where JupyterLab shows only the cells in view."""
    page.evaluate(
        f"""(call) => {CELLS}.scrollToItem(
          {CELLS}.widgets.findIndex(({{ model }}) =>
            model.type === "code" && model.sharedModel.getSource().includes(call)), "start")""",
        f"labs.{name}(",
    )
    return find_lab(page, name)


def seconds(work, *arguments, **more):
    began = perf_counter()
    work(*arguments, **more)
    return perf_counter() - began


def megabytes(*processes):
    return sum(process.memory_info().rss for process in processes) / 1e6


def heading(*columns):
    print()
    row(*columns)
    print("|" + "---|" * len(columns))


def row(*cells):
    texts = (f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def met_or_missed(met):
    return "met" if met else "**missed**"


def at_most(value, limit):
    return f"{value:,.{1 if limit > 6 else 2}f} (at most {limit}: {met_or_missed(value <= limit)})"


def at_least(value, limit):
    return f"{value:,.1f} (at least {limit}: {met_or_missed(value >= limit)})"
