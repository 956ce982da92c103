"""A learner's ways of moving a lab: sliders, buttons, the pointer, a finger, keys and Python."""

import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import caption, find_lab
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


def limits(notebook):
    return notebook.execute("", "lab.spec['drags'][0]['limits']")


def test_a_slider_changes_the_picture_and_its_caption(notebook):
    lab = notebook.lab("labs.learning_rate()")
    drawn, handle = lab.locator(".lab-layer").last, lab.get_by_role("slider").first
    before = drawn.inner_html()
    handle.press("End")
    says(lab, "Diverging")
    assert drawn.inner_html() != before
    mouse(notebook.page, place(handle), place(lab.locator(".noUi-base").first, 0))
    says(lab, "Crawling")
    says(lab, notebook.true_caption())


def test_a_typed_number_moves_the_slider_and_other_typing_is_undone(notebook):
    lab = notebook.lab("labs.fit_a_line()")
    readout = lab.locator(".widget-readout").first
    for typed in ("-100.3", "lots"):
        readout.fill(typed)
        readout.press("Enter")
        says(lab, "h(x) = −100 +")
        expect(readout).to_have_text("−100")


def test_a_preset_moves_the_sliders_and_reset_moves_them_back(notebook):
    lab = notebook.lab("labs.learning_rate()")
    first, alpha = caption(lab), notebook.value("alpha")
    press(lab, "Diverge")
    says(lab, "Diverging")
    assert notebook.value("alpha") > alpha
    press(lab, "Reset")
    says(lab, first)
    assert notebook.value("alpha") == alpha


def test_step_takes_one_step_and_play_shows_every_step_to_the_end(notebook):
    lab = notebook.lab("labs.shrinking_steps(steps=9)")
    press(lab, "Step")
    says(lab, "At step 10 ")
    lab.locator(".lab-caption").evaluate(
        """(caption) => {
          window.seen = [];
          const note = () => seen.push(+caption.textContent.match(/\\d+/));
          new MutationObserver(note).observe(caption, { childList: true });
        }"""
    )
    press(lab, "Play")
    says(lab, "At step 15 ")
    expect(lab.locator(".lab-play")).to_have_text("Play")
    assert notebook.page.evaluate("seen") == [11, 12, 13, 14, 15]


def test_a_value_set_from_python_moves_the_picture(notebook):
    lab = notebook.lab("labs.descent()")
    notebook.run("lab.controls['steps'].value = 17", cell=1)
    says(lab, "Step 17,")


@pytest.mark.parametrize("drag", [mouse, finger])
def test_a_point_on_the_map_follows_the_pointer(notebook, drag):
    lab = notebook.lab("labs.contour_map()")
    drag(
        notebook.page, place(lab.locator(".lab-handle")), place(lab.locator(".lab-area"), 0.7, 0.2)
    )
    for name, share, (low, high) in zip(
        ("theta0", "theta1"), (0.7, 0.8), limits(notebook), strict=True
    ):
        assert (notebook.value(name) - low) / (high - low) == pytest.approx(share, abs=0.02)
    says(lab, notebook.true_caption())


@pytest.mark.parametrize("drag", [mouse, finger])
def test_a_dragged_house_moves_and_the_others_stay(notebook, drag):
    lab = notebook.lab("labs.drag_a_house()")
    before, house = notebook.value("points"), lab.locator(".lab-handle").last
    drag(notebook.page, place(house), place(lab.locator(".lab-area"), 0.5, 0.5))
    *others, moved = notebook.value("points")
    assert others == before[:-1]
    assert moved == pytest.approx([sum(ends) / 2 for ends in limits(notebook)], rel=0.02)
    says(lab, notebook.true_caption())


@pytest.mark.parametrize("drag", [mouse, finger])
def test_a_drag_turns_and_tilts_the_bowl(notebook, drag):
    lab = notebook.lab("labs.bowl_3d(turn=0, tilt=30)")
    area = lab.locator(".lab-area")
    drag(notebook.page, place(area, 0.2, 0.2), place(area, 0.45, 0.4))
    assert (abs(notebook.value("turn")), notebook.value("tilt")) == (90, 48)


@pytest.mark.parametrize(
    ("name", "across", "up"), [("contour_map", "theta0", "theta1"), ("bowl_3d", "turn", "tilt")]
)
def test_arrow_keys_move_a_handle_one_way_at_a_time(notebook, name, across, up):
    handle = notebook.lab(f"labs.{name}()").locator(".lab-handle")
    x, y = notebook.value(across), notebook.value(up)
    handle.press("ArrowRight")
    assert (notebook.value(across) != x, notebook.value(up)) == (True, y)
    handle.press("ArrowLeft")
    handle.press("ArrowUp")
    assert (notebook.value(across), notebook.value(up) != y) == (x, True)


def test_points_are_added_and_removed_by_mouse_and_by_touch(notebook):
    lab = notebook.lab("labs.exact_fit()")
    page, handles, area = notebook.page, lab.locator(".lab-handle"), lab.locator(".lab-area")
    before = notebook.value("points")
    page.mouse.click(*place(area, 0.1, 0.2))
    expect(handles).to_have_count(6)
    page.touchscreen.tap(*place(area, 0.3, 0.2))
    expect(handles).to_have_count(7)
    handles.first.dblclick()
    expect(handles).to_have_count(6)
    for _ in range(2):
        page.touchscreen.tap(*place(handles.first))
    expect(handles).to_have_count(5)
    assert notebook.value("points")[:3] == before[2:]
    says(lab, notebook.true_caption())


def test_points_are_moved_added_and_removed_by_keyboard_down_to_the_last(notebook):
    lab = notebook.lab("labs.exact_fit()")
    keys, handles, (x, y) = notebook.page.keyboard, lab.locator(".lab-handle"), (0, 1)
    before = notebook.value("points")[0]
    handles.first.press("ArrowUp")
    after = notebook.value("points")[0]
    assert (after[x], after[y] > before[y]) == (pytest.approx(before[x]), True)
    lab.get_by_role("button", name="Add a point").press("Enter")
    expect(handles).to_have_count(6)
    handles.last.focus()
    for _ in range(8):
        keys.press("Delete")
    assert notebook.value("points") == [after]
    expect(handles.first).to_be_focused()


def test_a_lab_is_driven_by_keyboard_alone_and_sets_off_no_shortcuts(notebook):
    lab = notebook.lab("labs.learning_rate()")
    page, stops = notebook.page, []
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
    notebook.lab("labs.descent()")
    notebook.run("lab", cell=1)
    notebook.run("labs.descent()", cell=2)
    first, second, other = (find_lab(notebook.page, "descent", nth) for nth in range(3))
    press(second, "Step")
    says(first, "Step 4,")
    says(second, "Step 4,")
    says(other, "Step 3,")
    ids = notebook.page.locator("[data-lab] [id]").evaluate_all("(all) => all.map((e) => e.id)")
    assert len(ids) == len(set(ids)) > 0


def test_a_wrong_step_is_named_by_check_and_drives_the_lab(notebook):
    step = (
        "def step(X, y, theta, alpha):\n    return theta {} alpha * X.T @ (X @ theta - y) / len(y)"
    )
    notebook.run(step.format("+") + "\ncheck('step', step)", cell=1)
    expect(notebook.page.locator(".jp-OutputArea-output")).to_contain_text("sign")
    says(notebook.lab("labs.descent(step=step)"), "differs from the right one")
    notebook.run(step.format("-"), cell=1)
    says(notebook.lab("labs.descent(step=step)"), "gives the right answer")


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
    expect(lab.locator(".lab-layer").last).to_contain_text("After 7 steps")
