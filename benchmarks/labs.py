"""Every control of every lab. Run as `python -m benchmarks.labs [NAME ...]`."""

import inspect
import sys
from statistics import median

from lessons import labs
from tests.browser.jupyter import command, find_lab
from tests.browser.notebook import Notebook, place, press

from . import stopwatch as watch
from .slider import SET_UP, WAYS, slide
from .stopwatch import at_least, at_most, heading, row

MANY_RUNS = ("clouds", "learning_curve", "race", "resamples")  # They may take 25 ms a frame.
MISSES = 14  # timed for each control, however few stops it has
# For each control, the median CPU milliseconds of a frame at five of its stops.
FRAME_TIMES = """
def frame_times(lab):
    for i, control in enumerate(lab.spec["controls"]):
        states, times = [each["first"] for each in lab.spec["controls"]], []
        stops = control["stops"] or [control["first"]]
        for k in range(5):
            states[i], began = stops[k * (len(stops) - 1) // 4], time.process_time()
            lab.frame(**lab.decode(states))
            times.append(1000 * (time.process_time() - began))
        yield sorted(times)[2]
"""


def peers(server, page):
    """ipympl's latency and pictures a second, and the latencies of bqplot and a line of text."""
    found = {}
    for way in ("ipympl", "bqplot", "text"):
        code, picture = WAYS[way]
        watch.start(server, page, SET_UP, code, picture=picture)
        found[way] = slide(page, 10)
    heading("Peer, on lesson 04's figure", "Latency, ms", "Pictures/s in a drag")
    for way, results in found.items():
        row(way, *results)
    return found


def first_picture(notebook, name):
    command(notebook.page, "notebook:clear-all-cell-outputs")
    notebook.page.mouse.move(0, 0)  # A lab under the pointer would be drawn ahead.
    notebook.type(f"lab = labs.{name}()\nlab")
    command(notebook.page, "notebook:enter-edit-mode")
    notebook.page.keyboard.press("Shift+Enter")
    return watch.latency(notebook.page, 10_000)[0]


def latencies(notebook, lab, control):
    """Move a control up to seven stops to unseen pictures, and back through those now cached."""
    page = notebook.page
    stops, target = control["stops"], lab.locator(f".lab-control-{control['id']}")
    if stops:
        below = stops.index(control["first"])
        target = target.locator("[role=slider], select, input").first
        keys = (
            ["ArrowLeft", "ArrowRight"] if 2 * below >= len(stops) else ["ArrowRight", "ArrowLeft"]
        )
        count = min(7, max(below, len(stops) - 1 - below))
    else:
        if not control["first"]:
            lab.locator(".lab-add").press("Enter")
            watch.latency(page)
        target, keys, count = lab.locator(".lab-handle").first, ["ArrowUp", "ArrowDown"], 7
    if isinstance(control["first"], bool):
        keys = ["Space", "Space"]
    target.focus()
    times = {False: [], True: []}
    while len(times[True]) < MISSES:
        notebook.execute("lab._forget(None)")
        watch.rest(page, 60)
        for key in count * keys[:1] + count * keys[1:]:
            page.keyboard.press(key)
            time, missed = watch.latency(page)
            times[missed].append(time)
            page.wait_for_timeout(60 + 7 * sum(map(len, times.values())) % 17)
    return median(times[False]), median(times[True])


def motion(page, lab):
    """Pictures a second in a drag in the picture and in play, where the lab has them."""
    area, drag, play = lab.locator(".lab-area"), None, None
    if area.count():
        corners = (place(area, *at) for at in ((0.8, 0.3), (0.2, 0.6)))
        drag = watch.drag_rate(page, lab.locator(".lab-handle").first, *corners, steps=30)
    if lab.locator(".lab-play").count():
        press(lab, "Reset")
        press(lab, "Play")
        play = watch.rate(page, lambda: page.wait_for_timeout(700))
    return drag, play


def main(names):
    with watch.jupyter() as (server, page):
        found = peers(server, page)
        ipympl, ipympl_rate = found["ipympl"]
        cached_limit = round(min(ipympl / 3, max(found["bqplot"][0] / 2, found["text"][0])), 1)
        server.end_kernels()
        notebook = Notebook(server, page)
        notebook.execute(FRAME_TIMES)
        page.evaluate(watch.SCRIPT, watch.PICTURE)
        wholes = []
        heading("Lab", "Control", "Cached, ms", "Not cached, ms", "Kernel, ms a frame")
        for name in names:
            first, lab = first_picture(notebook, name), find_lab(page, name)
            controls = notebook.execute("", "lab.spec['controls']")
            frames = notebook.execute("", "list(frame_times(lab))")
            lab.evaluate("(lab) => { lab.matches = () => false }")  # Nothing is drawn ahead.
            for control, frame in zip(controls, frames, strict=True):
                cached, missed = latencies(notebook, lab, control)
                cells = at_most(cached, cached_limit), at_most(missed, round(ipympl / 2, 1))
                row(name, control["name"], *cells, at_most(frame, 25 if name in MANY_RUNS else 8))
            lab.evaluate("(lab) => { delete lab.matches }")
            wholes.append((name, first, *motion(page, lab)))
        heading("Lab", "First picture, ms", "Pointer drag, pictures/s", "Play's first pictures/s")
        for name, first, drag, play in wholes:
            dragged = "" if drag is None else at_least(drag, round(3 * ipympl_rate, 1))
            row(name, at_most(first, 500), dragged, "" if play is None else play)


if __name__ == "__main__":
    main(sys.argv[1:] or [name for name, _ in inspect.getmembers(labs, inspect.isfunction)])
