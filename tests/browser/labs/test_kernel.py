"""A lab and its kernel: errors, waits, lost connections, restarts and leaks."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import KERNEL, command, find_lab, wait_until_idle
from tests.browser.notebook import CELLS, SET_UP, Notebook, place, says
from tests.browser.proxy import Proxy

NOTE_RELOAD = f"""() => {{
  const when = (method) => new Promise((resolve) => {KERNEL}.anyMessage.connect((_, {{ msg }}) => {{
    if (msg.content.data?.method === method) resolve();
  }}));
  window.reloadBegun = when("request_states");
  window.reloadAnswered = when("update_states");
}}"""
BROKEN_LINK_ICONS = """(parts) => parts.filter((part) => {
  const icon = getComputedStyle(part, "::before");
  return part.matches(".jupyter-widgets-disconnected") && icon.display !== "none";
}).length"""
# anywidget allows a script 2 s to load. A slow computer overruns that only now and then.
ANYWIDGET_GIVES_UP_AT_ONCE = """{
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  AbortSignal.timeout = (ms) => timeout(ms === 2000 ? 0 : ms);
}"""


def warns(lab, text):
    """The lab says why its picture is old, and dims it."""
    expect(lab.locator(".lab-notice")).to_contain_text(text)
    expect(lab.locator(".lab-notice")).to_contain_text("earlier settings")
    expect(lab.locator("[data-lab]")).to_have_attribute("aria-busy", "true")
    expect(lab.locator("[data-lab]")).to_have_css("opacity", "0.25")


def begin_drag(page, lab):
    """Take hold of the slider, and give a function that drags it on to its far end."""
    track = lab.locator(".noUi-base")
    page.mouse.move(*place(lab.get_by_role("slider")))
    page.mouse.down()
    page.mouse.move(*place(track, 0.1), steps=3)
    end = place(track, 1.05)
    return lambda: (page.mouse.move(*end, steps=3), page.mouse.up())


def test_an_exception_is_shown_as_text_and_the_next_move_recovers(notebook):
    lab = notebook.lab("counter(lambda n: int('<b>x</b>') if n == 1 else n)")
    lab.get_by_role("slider").press("ArrowRight")
    says(lab, "could not be drawn (ValueError: invalid literal for int() with base 10: '<b>x</b>')")
    expect(lab.locator(".lab-moving")).to_have_count(0)
    lab.get_by_role("slider").press("ArrowRight")
    says(lab, "n = 2")


def test_a_busy_kernel_is_reported_and_the_lab_then_catches_up(notebook):
    lab = notebook.lab("counter()")
    finish = begin_drag(notebook.page, lab)
    with notebook.busy():
        finish()
        warns(lab, "busy")
    says(lab, "n = 1000")
    expect(lab.locator(".lab-notice")).to_be_empty()


def test_a_late_frame_does_not_replace_a_newer_one(notebook):
    lab = notebook.lab("counter(lambda n: n == 1000 and wait_for('late') or n)")
    lab.get_by_role("slider").press("End")
    warns(lab, "busy")
    lab.get_by_role("slider").press("Home")
    says(lab, "n = 0")
    lab.locator(".lab-caption").evaluate(
        """(caption) => {
          window.repaints = 0;
          new MutationObserver(() => repaints++).observe(caption, { childList: true });
        }"""
    )
    notebook.release("late")
    notebook.settle()
    assert notebook.page.evaluate("repaints") == 0
    lab.get_by_role("slider").press("End")  # The frame did arrive: drawing it again would hang.
    says(lab, "n = 1000")


def test_an_idle_notebook_sends_no_messages_even_with_a_lab_in_hand(notebook):
    notebook.lab("cases()").get_by_role("slider").first.hover()
    notebook.settle()
    before = notebook.page.evaluate("messages")
    notebook.page.wait_for_timeout(1000)  # the time in which nothing may happen
    assert notebook.page.evaluate("messages") == before


def test_a_lab_that_is_left_alone_draws_nothing_ahead(notebook):
    notebook.execute("drawn = set()")
    says(notebook.lab("counter(lambda n: drawn.add(n) or n)"), "n = 0")
    notebook.settle()
    assert notebook.execute("", "list(drawn)") == [0]


def test_the_far_stop_under_the_pointer_is_drawn_before_it_is_clicked(notebook):
    lab = notebook.lab("counter()")
    notebook.page.mouse.move(*place(lab.locator(".noUi-base"), 0.8))
    notebook.settle()
    with notebook.busy():
        notebook.page.mouse.down()
        notebook.page.mouse.up()
        chosen = int(lab.locator(".widget-readout").inner_text())
        assert chosen > 700
        says(lab, f"n = {chosen}")


def test_a_drag_that_outruns_the_kernel_shows_a_stop_that_it_has_passed(notebook):
    lab = notebook.lab("counter()")
    notebook.page.mouse.move(*place(lab.get_by_role("slider")))
    notebook.settle()
    with notebook.busy():
        notebook.page.mouse.down()
        notebook.page.mouse.move(*place(lab.locator(".noUi-base"), 0.61))
        chosen = int(lab.locator(".widget-readout").inner_text())
        shown = int(lab.locator(".lab-caption").inner_text().split()[-1])
        notebook.page.mouse.up()
        assert chosen - 30 < shown <= chosen
    says(lab, f"n = {chosen}")


@pytest.mark.parametrize("part", ["[role=slider]", ".lab-handle"])
def test_the_kernel_hears_of_a_pause_in_a_drag_and_its_slider_is_left_as_it_was(notebook, part):
    lab = notebook.lab("mapped()")
    start = place(lab.locator(part).first)
    notebook.page.mouse.move(*start)
    notebook.page.mouse.down()
    notebook.page.mouse.move(start[0] + 60, start[1], steps=10)
    under_the_hand = int(lab.locator(".widget-readout").first.inner_text())
    assert under_the_hand > 30
    notebook.page.evaluate("new Promise((resolve) => setTimeout(resolve, 250))")
    assert notebook.value("x") == under_the_hand  # The button is still down.
    notebook.page.mouse.move(*start, steps=10)
    notebook.page.mouse.up()
    assert notebook.value("x") == int(lab.locator(".widget-readout").first.inner_text()) < 23
    assert notebook.execute("", "lab.controls['x'].continuous_update")


def test_the_browser_may_keep_the_icon_of_a_busy_kernel(notebook):
    icon = notebook.page.locator("link.busy.favicon").evaluate("(link) => link.href")
    assert "immutable" in notebook.page.request.get(icon).headers["cache-control"]


def test_the_tabs_icon_shows_a_running_cell_but_not_a_labs_frames(notebook):
    page = notebook.page
    shown = page.locator("link.favicon[rel=icon]")
    lab = notebook.lab("counter(lambda n: n == 1000 and wait_for('drawn') or n)")
    says(lab, "n = 0")
    notebook.settle()
    lab.get_by_role("slider").press("End")
    warns(lab, "busy")
    expect(shown).to_contain_class("idle")
    notebook.release("drawn")
    notebook.settle()
    expect(page.locator("link.busy.favicon")).to_be_attached()
    with notebook.busy():
        expect(shown).to_contain_class("busy")


def test_pictures_are_dropped_when_a_cell_changes_what_the_learners_function_uses(notebook):
    notebook.execute(
        "sign = -1\n"
        "def step(X, y, theta, alpha):\n"
        "    return theta + sign * alpha * X.T @ (X @ theta - y) / len(y)"
    )
    lab = notebook.lab("labs.descent(step=step)")
    for key in ("ArrowRight", "ArrowLeft"):
        lab.get_by_role("slider").first.press(key)
        says(lab, "passes its check")
    notebook.run("sign = 1", cell=1)
    says(lab, "not right yet")
    lab.get_by_role("slider").first.press("ArrowRight")
    says(lab, "not right yet")
    lab.get_by_role("slider").first.press("ArrowLeft")
    command(notebook.page, "notebook:clear-all-cell-outputs")
    notebook.execute("from ipywidgets import Output\nlater = Output()")
    notebook.run("later")
    notebook.execute("with later: display(lab.widget)")  # a new view, with no cell run after it
    says(find_lab(notebook.page, "descent"), "not right yet")


def test_further_runs_of_a_cell_leak_no_widgets_or_figures(notebook):
    counts = """[
        len(__import__('ipywidgets').widgets.widget._instances),
        sum(isinstance(thing, Figure) for thing in gc.get_objects()),
        len(get_ipython().events.callbacks['post_run_cell']),
    ]"""
    notebook.lab("counter()")
    before = notebook.execute("import gc; gc.collect()", counts)
    notebook.page.evaluate(
        "async () => { for (let i = 0; i < 3; i++) await jupyterapp.commands.execute("
        "'notebook:run-cell') }"
    )
    assert notebook.execute("gc.collect()", counts) == before
    lab = find_lab(notebook.page, "counter")
    lab.get_by_role("slider").press("End")
    says(lab, "n = 1000")


def cut_only_the_sockets(page, proxy):
    """If one of JupyterLab's polls failed, its dialog would take the keys that a test presses."""

    def go_straight_to_the_server(route):
        route.continue_(url=route.request.url.replace(f":{proxy.port}/", f":{proxy.target}/"))

    page.route(f"http://127.0.0.1:{proxy.port}/**", go_straight_to_the_server)


def reconnect(page, proxy):
    proxy.mend()
    page.evaluate(f"() => {KERNEL}.reconnect()")  # or JupyterLab waits for a random time


def test_a_lab_reports_a_lost_connection_and_keeps_every_move(server, page):
    with closing(Proxy(server.port)) as proxy:
        notebook = Notebook(server, page, port=proxy.port)
        cut_only_the_sockets(page, proxy)
        lab = notebook.lab("counter()")
        finish = begin_drag(page, lab)
        proxy.cut()
        finish()
        warns(lab, "connection")
        reconnect(page, proxy)
        says(lab, "n = 1000")
        expect(lab.locator(".lab-notice")).to_be_empty()
        assert notebook.execute("", "lab.controls['n'].value") == 1000

        proxy.delay = 4  # This time the new value is on its way when the connection drops.
        page.mouse.click(*place(lab.locator(".noUi-base"), 0.55))
        warns(lab, "busy")
        proxy.cut()
        warns(lab, "connection")

        # The kernel's old value comes back twice: as an echo, and as JupyterLab reloads the
        # widgets. Both are on their way when the key is pressed.
        proxy.delay = 0.6
        page.evaluate(NOTE_RELOAD)
        reconnect(page, proxy)
        page.evaluate("reloadBegun")
        lab.get_by_role("slider").press("Home")
        page.evaluate("reloadAnswered")
        proxy.delay = 0
        says(lab, "n = 0")
        assert notebook.execute("", "lab.controls['n'].value") == 0
        expect(lab.locator(".widget-readout")).to_have_text("0")

        notebook.execute("lab.controls['n'].value = 7")
        says(lab, "n = 7")
        page.close()  # Or it would go on connecting while the proxy closes.


def test_fallbacks_show_only_after_a_restart_or_with_a_new_kernel(server, page):
    notebook = Notebook(server, page)
    notebook.execute("from downhill_kit.live.showing import show")
    notebook.run("show(IntSlider(), fallback='<b>Asleep')", cell=1)
    notebook.run("dotted().widget", cell=2)  # with no fallback
    lab = notebook.lab("counter()")
    outputs = page.locator(".jp-OutputArea-output")
    still_words = outputs.get_by_text("This is a still picture")
    fallbacks = [outputs.locator("img"), still_words, outputs.get_by_text("<b>Asleep")]
    for fallback in fallbacks:
        expect(fallback).to_be_attached()
        expect(fallback).to_be_hidden()

    finish = begin_drag(page, lab)
    page.evaluate(f"() => {KERNEL}.restart()")
    finish()
    for fallback in fallbacks:
        expect(fallback).to_be_visible()
    expect(page.get_by_role("slider")).to_have_count(0)
    expect(find_lab(page, "dotted").locator(".lab-notice")).to_contain_text("restarted")
    assert page.locator(".lab:visible, .lab:visible *").evaluate_all(BROKEN_LINK_ICONS) == 0

    wait_until_idle(page)
    notebook.execute(SET_UP)
    lab = notebook.lab("counter()")
    lab.get_by_role("slider").press("End")
    says(lab, "n = 1000")

    command(page, "docmanager:save")
    page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    server.open(page, notebook.name)
    error = outputs.get_by_text("model not found").first
    expect(error).to_be_attached()
    expect(error).to_be_hidden()
    for fallback in fallbacks:
        expect(fallback).to_be_visible()
    expect(still_words).to_contain_text("A line.")
    expect(still_words).to_contain_text("Run All Cells")


def test_later_labs_work_on_a_slow_computer_and_after_a_reload(server, page):
    tall_lab = 30 * "\n" + "counter(control=slider('n', [0.5, 1000.0], near=0.5))"
    name = server.write(SET_UP, *3 * [tall_lab])
    page.add_init_script(ANYWIDGET_GIVES_UP_AT_ONCE)
    server.open(page, name)
    processor = page.context.new_cdp_session(page)

    def use_the_later_labs(typed):
        for cell in (2, 3):
            page.evaluate(f"{CELLS}.scrollToItem({cell}, 'end')")
            lab = page.locator(".jp-Cell").nth(cell).locator(".lab")
            lab.locator(".widget-readout").click()
            page.keyboard.type(f"{typed}\n")
            says(lab, f"n = {typed}")
            expect(lab.locator(".widget-readout")).to_have_text(typed)
            expect(lab.get_by_role("slider", name="n", exact=True)).to_be_focused()
            page.keyboard.press("End")
            says(lab, "n = 1000")

    processor.send("Emulation.setCPUThrottlingRate", {"rate": 6})
    command(page, "notebook:run-all-cells")
    use_the_later_labs("0.6105")
    processor.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    page.evaluate(f"{CELLS}.scrollToItem(0)")
    command(page, "docmanager:save")
    server.open(page, name)
    use_the_later_labs("2.5")


def test_a_cell_may_run_twice_with_controls_from_an_earlier_cell(notebook):
    notebook.run("mine = IntSlider(max=1000, description='n')", cell=1)
    for _ in range(2):
        lab = notebook.lab("counter(control=mine)")
    lab.get_by_role("slider").press("End")
    says(lab, "n = 1000")
    assert notebook.value("n") == 1000


@pytest.fixture
def subshells(notebook):
    swap = f"""(now) => {{
      const kernel = {KERNEL};
      const before = kernel.commsOverSubshells;
      kernel.commsOverSubshells = now;
      return before;
    }}"""
    usual = notebook.page.evaluate(swap, "perCommTarget")
    yield
    notebook.page.evaluate(swap, usual)


def test_frames_are_drawn_on_a_subshell_while_a_cell_draws_the_same_lab(notebook, subshells):
    page = notebook.page
    notebook.execute("import matplotlib, threading\nthreads = set()\nsettings = set()")
    lab = notebook.lab("counter(lambda n: threads.add(threading.get_ident()) or n)")
    drawing = (
        "while not Path('enough').exists():\n"
        "    assert lab.frame(n=5).svg.count('<path') == 1\n"
        "    settings.add(matplotlib.rcParams['svg.fonttype'])\n"
        "    time.sleep(0.001)"
    )
    page.evaluate(f"(code) => {{ window.job = {KERNEL}.requestExecute({{ code }}) }}", drawing)
    for n in range(1000, 990, -1):
        lab.get_by_role("slider").press("End" if n == 1000 else "ArrowLeft")
        says(lab, f"n = {n}")
        expect(lab.locator(".lab-moving path")).to_have_count(1)
    notebook.release("enough")
    assert page.evaluate("() => job.done")["content"]["status"] == "ok"
    notebook.execute("lab.close()")
    assert notebook.execute("", "[len(threads), list(settings)]") == [2, ["path"]]
