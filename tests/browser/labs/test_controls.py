"""A learner's ways of moving a lab: sliders, buttons, the pointer, a finger, keys and Python."""

import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import find_lab
from tests.browser.notebook import CELLS, EXAMPLE, place, press, says


def mouse(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def finger(page, start, end):
    session = page.context.new_cdp_session(page)
    middle = [(a + b) / 2 for a, b in zip(start, end, strict=True)]
    for kind, points in (("Start", [start]), ("Move", [middle]), ("Move", [end]), ("End", [])):
        touches = [{"x": x, "y": y} for x, y in points]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    session.detach()


def test_a_slider_changes_the_picture_and_its_caption(notebook):
    lab = notebook.lab("labs.learning_rate()")
    drawn = lab.locator("[data-lab]")
    handle = lab.get_by_role("slider").first
    before = drawn.inner_html()
    handle.press("End")
    says(lab, "Diverging")
    assert drawn.inner_html() != before
    mouse(notebook.page, place(handle), place(lab.locator(".noUi-base").first, 0))
    says(lab, "Crawling")
    says(lab, notebook.true_caption())


def type_over(lab, text):
    """Click the number beside the first slider, type, and press Enter."""
    lab.locator(".widget-readout").first.click()
    lab.page.keyboard.type(f"{text}\n")


def test_a_typed_number_replaces_the_old_one_and_may_lie_between_stops(notebook):
    lab = notebook.lab("counter(control=slider('n', [1e-6, 0.3, 100.0, 218.0, 1000.0], near=218))")
    meanings = {"100": 100.0, "0,3": 0.3, "10^-6": 1e-6, "1,000": 1000.0, "0.445": 0.445}
    for typed, meant in meanings.items():
        type_over(lab, typed)
        says(lab, f"n = {meant}")
        assert notebook.value("n") == meant
    expect(lab.locator(".widget-readout")).to_have_text("0.445")
    notebook.page.keyboard.press("ArrowRight")
    says(lab, "n = 100.0")
    press(lab, "Reset")
    says(lab, "n = 218.0")


def test_a_number_typed_beyond_either_end_of_an_open_ended_slider_is_used(notebook):
    lab = notebook.lab("counter(control=slider('n', range(305), near=9, open_ended=True))")
    for typed in (400, -50, 500, 450):
        type_over(lab, typed)
        says(lab, f"n = {typed}")
        assert notebook.value("n") == typed
        expect(lab.locator(".widget-readout")).to_have_text(str(typed).replace("-", "−"))


@pytest.mark.parametrize("control", ["slider('n', range(1001), near=7)", "IntSlider(7, max=1000)"])
def test_typing_that_cannot_be_used_is_refused_in_words(notebook, control):
    lab = notebook.lab(f"counter(control={control})")
    refusals = {"<b>lots": "“<b>lots” is not a number", "2000": "not between 0 and", "0,5": "whole"}
    for typed, refusal in refusals.items():
        type_over(lab, typed)
        expect(lab.locator(".lab-notice")).to_contain_text(refusal)
        expect(lab.locator(".widget-readout")).to_have_text("7")
    assert notebook.value("n") == 7
    type_over(lab, "1e3")
    says(lab, "n = 1000")
    expect(lab.locator(".lab-notice")).to_be_empty()


def test_a_preset_leaves_alone_only_a_tick_box_or_list_that_no_preset_names(notebook):
    lab = notebook.lab("mapped()")
    lab.get_by_role("checkbox").check()
    lab.get_by_role("combobox").select_option("s")
    lab.get_by_role("slider", name="y").press("End")
    says(lab, "(20, 100), True, s")
    press(lab, "Right")
    says(lab, "(90, 30), True, o")
    expect(lab.locator(".widget-readout")).to_have_text(["90", "30"])
    assert [notebook.value(name) for name in ("x", "y", "reveal", "shape")] == [90, 30, True, "o"]
    press(lab, "Reset")
    says(lab, "(20, 30), False, o")
    expect(lab.get_by_role("checkbox")).not_to_be_checked()


def test_a_control_resets_those_that_depend_on_it_unless_a_preset_sets_both(notebook):
    lab = notebook.lab("cases()")
    press(lab, "Cured")
    says(lab, "case 5, cure True")
    lab.get_by_role("slider").press("ArrowRight")
    says(lab, "case 6, cure False")
    assert notebook.value("cure") is False


def test_step_takes_one_step_and_play_shows_every_step_to_the_end(notebook):
    lab = notebook.lab("mapped()")
    type_over(lab, 94)
    press(lab, "Step")
    says(lab, "(95, ")
    lab.locator(".lab-caption").evaluate(
        """(caption) => {
          window.seen = [];
          const note = () => seen.push(+caption.textContent.match(/\\d+/));
          new MutationObserver(note).observe(caption, { childList: true });
        }"""
    )
    press(lab, "Play")
    says(lab, "(100, ")
    expect(lab.locator(".lab-play")).to_have_text("Play")
    assert notebook.page.evaluate("seen") == [96, 97, 98, 99, 100]


def test_a_value_set_from_python_moves_the_slider_the_handle_and_the_picture(notebook):
    lab = notebook.lab("mapped()")
    notebook.run("lab.controls['x'].value = 75", cell=1)
    says(lab, "(75, 30)")
    expect(lab.get_by_role("slider", name="x")).to_have_attribute("aria-valuetext", "75")
    expect(lab.locator(".widget-readout").first).to_have_text("75")
    dot = place(lab.locator(".lab-area"), 0.75, 0.7)
    assert place(lab.locator(".lab-handle")) == pytest.approx(dot, abs=1)


def test_options_set_from_python_are_the_ones_that_are_drawn(notebook):
    lab = notebook.lab("counter(control=slider('n', [1, 2, 3], near=1))")
    lab.get_by_role("slider").press("End")
    says(lab, "n = 3")
    notebook.run("lab.controls['n'].options = [('ten', 10), ('twenty', 20)]", cell=1)
    says(lab, "n = 10")
    lab.get_by_role("slider").press("End")
    says(lab, "n = 20")
    expect(lab.locator(".lab-view")).to_have_count(1)


@pytest.mark.parametrize("drag", [mouse, finger])
@pytest.mark.parametrize("width", [1366, 390])
def test_a_dot_follows_the_pointer_whether_or_not_the_panels_are_stacked(notebook, drag, width):
    with notebook.screen(width, 1300):
        lab = notebook.lab("mapped()")
        end = place(lab.locator(".lab-area"), 0.7, 0.2)
        drag(notebook.page, place(lab.locator(".lab-handle")), end)
        says(lab, "(70, 80)")
        assert place(lab.locator("use[style*='#ff0000']")) == pytest.approx(end, abs=3)


@pytest.mark.parametrize("part", [".lab-area", ".noUi-base >> nth=1"])
def test_a_finger_scrolls_past_a_lab_without_moving_it(notebook, part):
    with notebook.screen(390, 700):
        lab = notebook.lab("mapped()")
        lab.locator(part).scroll_into_view_if_needed()
        x, y = place(lab.locator(part), 0.9, 0.5)
        top = lab.bounding_box()["y"]
        finger(notebook.page, (x, y), (x, y - 90))
        is_higher = "([lab, top]) => lab.getBoundingClientRect().top < top - 20"
        notebook.page.wait_for_function(is_higher, arg=[lab.element_handle(), top])
        assert [notebook.value("x"), notebook.value("y")] == [20, 30]


def test_a_tap_on_a_track_moves_its_slider(notebook):
    lab = notebook.lab("cases()")
    notebook.page.touchscreen.tap(*place(lab.locator(".noUi-base"), 0.75))
    says(lab, "case 6")


@pytest.mark.parametrize("drag", [mouse, finger])
def test_a_dragged_point_moves_and_the_others_stay(notebook, drag):
    lab = notebook.lab("dotted()")
    drag(notebook.page, place(lab.locator(".lab-handle").last), place(lab.locator(".lab-area")))
    says(lab, "[[20, 20], [40, 30], [50, 50]]")
    assert notebook.value("points")[-1] == pytest.approx([50, 50], abs=0.5)


@pytest.mark.parametrize(("drag", "start"), [(mouse, 0.8), (finger, 0.5)])
def test_turning_goes_by_how_far_the_pointer_moves(notebook, drag, start):
    lab = notebook.lab("mapped(turn=True)")
    area = lab.locator(".lab-area")
    drag(notebook.page, place(area, start, start), place(area, start - 0.25, start + 0.1))
    says(lab, "(45, 40)")


def test_arrow_keys_move_a_handle_one_way_at_a_time(notebook):
    lab = notebook.lab("mapped()")
    for key, reached in (("Right", "(21, 30)"), ("Up", "(21, 31)"), ("Left", "(20, 31)")):
        lab.locator(".lab-handle").press(f"Arrow{key}")
        says(lab, reached)


def test_points_are_added_and_removed_by_mouse_and_by_touch(notebook):
    lab = notebook.lab("dotted()")
    page = notebook.page
    handles = lab.locator(".lab-handle")
    area = lab.locator(".lab-area")
    page.mouse.click(*place(area, 0.1, 0.2))
    says(lab, "4 points")
    page.touchscreen.tap(*place(area, 0.3, 0.2))
    says(lab, "5 points")
    page.mouse.click(*place(area, 0.5, 0.2))  # one too many
    handles.first.dblclick()
    says(lab, "4 points")
    for _ in range(2):
        page.touchscreen.tap(*place(handles.first))
    says(lab, "3 points: [[80, 40], [10, 80], [30, 80]]")


def test_points_are_moved_added_and_removed_by_keyboard_down_to_the_last(notebook):
    lab = notebook.lab("dotted()")
    handles = lab.locator(".lab-handle")
    handles.first.press("ArrowUp")
    lab.get_by_role("button", name="Add a point").press("Enter")
    expect(handles).to_have_count(4)
    handles.last.focus()
    for _ in range(6):
        notebook.page.keyboard.press("Delete")
    says(lab, "1 points: [[20, 22]]")
    expect(handles.first).to_be_focused()


def test_a_lab_is_driven_by_keyboard_alone_and_sets_off_no_shortcuts(notebook):
    lab = notebook.lab("labs.learning_rate()")
    page = notebook.page
    stops = []
    state = f"[{CELLS}.widgets.map((c) => c.model.type), {CELLS}.activeCellIndex, {CELLS}.mode]"
    lab.get_by_role("slider").first.focus()
    before = page.evaluate(state)
    while lab.locator(":focus").count():
        name = lab.locator(":focus").evaluate("(it) => it.ariaLabel || it.textContent || it.type")
        stops.append(name)
        for key in ("ArrowDown", "ArrowUp", "x", "b", "m", "d", "d"):
            page.keyboard.press(key)
        if name in ("Diverge", "checkbox"):
            page.keyboard.press("Enter" if name == "Diverge" else "Space")
        assert page.evaluate(state) == before, name
        page.keyboard.press("Tab")
    assert {"learning rate α", "steps taken", "Play", "Reset", "Full screen"} < set(stops)
    assert any("arrow keys" in stop for stop in stops)
    says(lab, "Diverging")


def test_two_labs_are_apart_and_two_views_of_one_move_together(notebook):
    notebook.lab("mapped()")
    notebook.run("lab", cell=1)
    notebook.run("mapped()", cell=2)
    first, second, other = (find_lab(notebook.page, "mapped", nth) for nth in range(3))
    press(second, "Step")
    says(first, "(21, ")
    says(second, "(21, ")
    says(other, "(20, ")
    ids = notebook.page.locator("[data-lab] [id]").evaluate_all("(all) => all.map((e) => e.id)")
    assert len(ids) == len(set(ids)) > 0


def test_a_wrong_step_is_named_by_check_and_drives_the_lab(notebook):
    step = (
        "def step(X, y, theta, alpha):\n    return theta {} alpha * X.T @ (X @ theta - y) / len(y)"
    )
    notebook.run(step.format("+") + "\ncheck('step', step)", cell=1)
    expect(notebook.page.locator(".jp-OutputArea-output")).to_contain_text("sign")
    says(notebook.lab("labs.descent(step=step)"), "is not right yet")
    notebook.run(step.format("-"), cell=1)
    says(notebook.lab("labs.descent(step=step)"), "passes its check")


def test_the_guides_example_is_drawn_ahead_along_each_stock_slider(notebook):
    notebook.run(EXAMPLE)
    lab = find_lab(notebook.page, "two_valleys")
    expected = ["From 1.3,", "α = 0.007,", "step 7 "]  # 10 ** (-2 - 3 * 0.05) is 0.00708.
    for handle, text in zip(lab.get_by_role("slider").all(), expected, strict=True):
        handle.focus()
        notebook.settle()
        with notebook.busy():
            for _ in range(3):
                handle.press("ArrowLeft")
            says(lab, text)
    expect(lab.locator("[data-lab]")).to_contain_text("After 7 steps")
