"""labs.learning_rate() beside its peers, near and far. Run as `python -m benchmarks.slider`."""

from contextlib import closing
from pathlib import Path
from statistics import median

from tests.browser.proxy import Proxy

from . import stopwatch as watch
from .stopwatch import at_least, heading, row, verdict

SET_UP = f'%run "{Path(__file__).with_name("rivals.py")}"'
WAYS = {  # the code, and what changes last in its picture
    "inline": ("%matplotlib inline\ninline()", ".jp-RenderedImage img"),
    "ipympl": ("ipympl()", "canvas"),
    "bqplot": ("bqplot()", ".last path.line"),
    "text": ("text()", ".last"),
    "lab": ("labs.learning_rate()", watch.PICTURE),
}
TARGETS = {  # how many times lower the lab's latency should be
    "loopback": {"inline": 10, "ipympl": 4, "bqplot": 1.5},
    "100 ms": {"inline": 12, "ipympl": 10, "bqplot": 6},
}
MISSES = 12


def slide(page, count, within=None):
    """Key latency and pictures a second, once the slider has been in hand for a while."""
    within = within or page
    handle, track = within.get_by_role("slider").first, within.locator(".noUi-base").first
    watch.rest(page)
    handle.press("ArrowLeft")
    watch.rest(page, 500)
    keys = watch.presses(page, count)
    return keys, watch.drag_rate(
        page, handle, *(watch.place(track, at) for at in (0.05, 0.95, 0.05))
    )


def misses(page):
    """For each kind of move that the cache cannot foresee, the latencies of those that missed."""
    alpha, steps = page.get_by_role("slider").element_handles()[:2]
    track = page.locator(".noUi-base").first

    def jump(i):
        steps.press("ArrowLeft")  # Every picture along α is now a new one.
        watch.latency(page)
        page.mouse.click(*watch.place(track, (0.7 if i % 2 else 0.15) + 0.012 * i))

    def first_move(i):
        steps.press("ArrowLeft")
        watch.latency(page)
        alpha.press("ArrowLeft")

    def hop(i):
        page.mouse.move(*watch.place(page.locator(".lab-area"), 0.15 + 0.05 * i, 0.3))
        if not i:
            page.mouse.down()

    kinds = {"a jump to a far value": jump, "first move after another control": first_move}
    found = {}
    for kind, move in (kinds | {"a pointer drag": hop}).items():
        results = []
        for i in range(MISSES):
            move(i)
            results.append(watch.latency(page))
            page.wait_for_timeout(320 + 7 * i % 17)  # A slider ignores clicks as it glides.
        found[kind] = [time for time, missed in filter(None, results) if missed]
    page.mouse.up()
    return found


def report(link, results, missed):
    heading(link, "Latency, ms", "Times the lab's", "Pictures/s in a drag")
    ours, our_rate = results["lab"]
    for way, (time, rate) in results.items():
        target = TARGETS[link].get(way)
        row(way, time, at_least(time / ours, target) if target else time / ours, rate)
    heading(link, "Result")
    row("Pictures/s, times ipympl's", at_least(our_rate / results["ipympl"][1], 3))
    row("Pictures/s", at_least(our_rate, 55))
    if link == "loopback":
        met = ours <= max(results["bqplot"][0] / 2, results["text"][0])
        row("Half bqplot's latency, or no more than the text's", verdict(met))
    heading(f"Cache misses, {link}", "Moves that missed", "Latency, ms", "ipympl's, times this")
    for kind, times in missed.items():
        cells = ["", ""]
        if times:
            ratio = results["ipympl"][0] / median(times)
            cells = [median(times), at_least(ratio, 2) if link == "loopback" else ratio]
        row(kind, f"{len(times)} of {MISSES}", *cells)


def main():
    with watch.jupyter() as (server, page), closing(Proxy(server.port)) as proxy:
        for link, port in (("loopback", server.port), ("100 ms", proxy.port)):
            results = {}
            for way, (code, picture) in WAYS.items():
                proxy.delay = 0  # Loading JupyterLab is not what is being timed.
                watch.start(server, page, SET_UP, code, port=port, picture=picture)
                proxy.delay = watch.ROUND_TRIP
                results[way] = slide(page, 10 if way == "inline" else 20)
            report(link, results, misses(page))


if __name__ == "__main__":
    main()
