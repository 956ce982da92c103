"""What the browser benchmarks share: a notebook to drive, the clock, and the table."""

from contextlib import closing, contextmanager
from itertools import cycle, islice, pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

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
PICTURE = "[data-lab] > :last-child"
ROUND_TRIP = 0.1  # seconds, as to Binder


@contextmanager
def jupyter(prefix=()):
    with (
        TemporaryDirectory() as folder,
        closing(Server(folder, prefix)) as server,
        chromium() as browser,
    ):
        yield server, browser.new_page(viewport=SCREEN)


def start(server, page, *cells, port=None, picture=PICTURE):
    """Run the cells in a new notebook, alone on the server, and watch the picture."""
    server.end_kernels()
    server.open(page, server.write(*cells), port)
    command(page, "notebook:run-all-cells")
    page.locator(picture).last.wait_for(state="attached")
    wait_until_idle(page)
    page.evaluate(SCRIPT, picture)


def rest(page, quiet=250):
    """Wait until no message has passed for `quiet` ms, as when drawing ahead is done."""
    page.evaluate(
        f"""(quiet) => new Promise((resolve) => {{
          let timer;
          const done = () => ({KERNEL}.anyMessage.disconnect(heard), resolve());
          const heard = () => (clearTimeout(timer), (timer = setTimeout(done, quiet)));
          {KERNEL}.anyMessage.connect(heard);
          heard();
        }})""",
        quiet,
    )


def latency(page, patience=3000):
    return page.evaluate("(patience) => watch.latency(patience)", patience)


def presses(page, count, pause=60):
    """The median latency of arrow keys on the focused slider: five down, five up, and again."""
    times = []
    for i, key in enumerate(islice(cycle(5 * ["ArrowLeft"] + 5 * ["ArrowRight"]), count)):
        page.keyboard.press(key)
        times.append(latency(page)[0])
        page.wait_for_timeout(pause + 7 * i % 17)  # so as not to keep time with the screen
    return median(times)


def rate(page, action):
    """Pictures a second while the action lasts."""
    since = page.evaluate("performance.now()")
    action()
    return page.evaluate("(since) => watch.rate(since)", since)


def drag_rate(page, handle, *places, steps=60):
    """Pictures a second as the mouse takes a handle to each place, moving once a screen frame."""
    path = [np.linspace(a, b, steps + 1)[1:] for a, b in pairwise([place(handle), *places])]
    session = page.context.new_cdp_session(page)  # Playwright's own mouse is slower than a screen.

    def move():
        for x, y in np.concatenate(path).tolist():
            event = {"type": "mouseMoved", "x": x, "y": y, "button": "left", "buttons": 1}
            session.send("Input.dispatchMouseEvent", event)

    page.mouse.move(*place(handle))
    page.mouse.down()
    pictures = rate(page, move)
    page.mouse.up()
    session.detach()
    return pictures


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


def verdict(met):
    return "met" if met else "**missed**"


def at_most(value, limit):
    return f"{value:,.{1 if limit > 6 else 2}f} (at most {limit}: {verdict(value <= limit)})"


def at_least(value, limit):
    return f"{value:,.1f} (at least {limit}: {verdict(value >= limit)})"
