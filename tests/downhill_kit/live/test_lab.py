"""The lab engine with no browser."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import comm
import ipywidgets
import matplotlib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.proj3d import proj_transform
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from downhill_kit.drawing import pen
from downhill_kit.drawing.words import label
from downhill_kit.live.assets import style
from downhill_kit.live.showing import LAB_MIME, RULES
from downhill_kit.live.svg import warn_of_renamed_methods
from lessons.live import Drag, Lab, Points, slider
from tests.browser import samples
from tests.browser.notebook import EXAMPLE

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=10)


def make(draw, control=None, **more):
    """A lab of one control, n, on axes that fill the figure at one point to a unit."""
    figure = Figure(figsize=(100 / 72, 100 / 72))
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, 100), ylim=(0, 100))
    controls = {"n": control or ipywidgets.IntSlider(10)}
    return Lab("test", figure, lambda n: (draw(ax, n), f"n = {n}")[1], controls, "A test.", **more)


def words(svg):
    root = ElementTree.fromstring(f'<svg xmlns:xlink="x">{svg}</svg>')
    return [text.text for text in root.iter("text")]


def new_example():
    *body, last = EXAMPLE.splitlines()
    names = {}
    exec("\n".join([*body, f"lab = {last}"]), names)
    return names["lab"]


@pytest.fixture(scope="module")
def example():
    return new_example()


def test_the_guides_example_takes_the_step_that_calculus_gives(example):
    frame = example.frame(start=1.5, alpha=0.1, steps=1)  # J′(1.5) = 4 × 1.5 × 1.25 = 7.5
    assert frame.caption.endswith("θ = 0.75.")
    assert words(frame.svg) == ["After 1 steps"]
    assert "θ" in words(example.spec["backdrop"])
    assert not any("After" in text for text in words(example.spec["backdrop"]))


def test_no_rule_in_a_notebook_tries_has_on_every_element():
    """Chromium would then work out the style of the whole page for each frame."""
    rules = RULES + style("view.css", "host.css")
    assert ":has(" in rules
    assert not re.findall(r"(?:^|[\s*>+~,]):has\(", rules)


def test_a_path_is_sent_to_a_hundredth_of_a_point_and_words_are_sent_whole():
    def draw(ax, n):
        ax.plot([0, 100 / 3], [0, 100 / 7], snap=False)
        ax.text(5, 5, '<path d="0.123456')

    svg = make(draw).frame().svg
    assert 'd="M 0 100 L 33.33 85.71 "' in svg  # SVG's y runs down, from the top.
    assert words(svg) == ['<path d="0.123456']


def test_pyplot_does_not_keep_a_labs_figure():
    figure = pyplot.figure()
    number = figure.number
    assert pyplot.fignum_exists(number)
    Lab("test", figure, lambda n: "", {"n": ipywidgets.IntSlider()}, "A test.")
    assert not pyplot.fignum_exists(number)


@seeded
@given(st.floats(-1.7, 1.7), st.floats(0.001, 0.31), st.integers(0, 40))
def test_a_frame_does_not_depend_on_those_drawn_before_it(example, start, alpha, steps):
    values = {"start": start, "alpha": alpha, "steps": steps}
    assert example.frame(**values) == new_example().frame(**values)


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax, n: ax.plot([0, n]),
        lambda ax, n: ax.scatter([n], [n]),
        lambda ax, n: ax.fill_between([0, n], [n, n]),
        lambda ax, n: (ax.bar([n], [n], label="bar"), ax.legend(loc="upper left")),
        lambda ax, n: ax.contour(np.eye(3) * n),
        lambda ax, n: ax.annotate("here", (n, n), (50, 50), arrowprops={}),
        lambda ax, n: ax.clabel(ax.contour([0, 50, 99], [0, 50, 99], np.eye(3) * n)),
        lambda ax, n: ax.imshow([[0, n], [30, 5]], extent=(0, 100, 0, 100)),
        lambda ax, n: ax.bar([n], [n], width=9, hatch="x"),
        lambda ax, n: (ax.set_xlim(0, 50), ax.grid(), ax.plot([0, n])),
    ],
    ids=[
        "plot",
        "scatter",
        "fill_between",
        "legend",
        "contour",
        "annotate",
        "clabel",
        "imshow",
        "hatch",
        "set_xlim",
    ],
)
def test_what_matplotlib_adds_lasts_for_one_frame(draw):
    lab = make(draw)
    first, other, again = (lab.frame(n=n).svg for n in (10, 20, 10))
    assert first == again != other
    assert set(re.findall(r'(?:url\(|href=")#([\w-]+)', first)) <= set(ids(first))


def ids(svg):
    return re.findall(r' id="([^"]*)"', svg)


def solid(draw):
    figure = Figure(figsize=(4, 4))
    ax = figure.add_subplot(projection="3d", xlim=(0, 1), ylim=(0, 1), zlim=(0, 1))
    return Lab("test", figure, lambda n: draw(ax, n), {"n": ipywidgets.IntSlider(1)}, "A test."), ax


def test_a_3d_scatter_is_drawn_where_its_axes_project_it():
    lab, ax = solid(lambda ax, n: ax.scatter([0.2], [0.9], [n / 10], marker="s"))
    for n in (1, 8):
        x, y, _ = proj_transform(0.2, 0.9, n / 10, ax.get_proj())
        x, y = ax.transData.transform((x, y))
        svg = lab.frame(n=n).svg
        found = re.search(r'<use [^>]*x="([\d.]+)" y="([\d.]+)"', svg)
        assert list(map(float, found.groups())) == pytest.approx([x, 288 - y], abs=0.02)


def test_a_3d_surface_has_a_facet_for_each_square_of_its_grid():
    x, y = np.meshgrid(np.linspace(0, 1, 4), np.linspace(0, 1, 3))
    lab, _ = solid(lambda ax, n: ax.plot_surface(x, y, n * x * y / 10))
    low, high = (lab.frame(n=n).svg for n in (1, 9))
    assert low != high
    assert len(re.findall(r'<path d="M', high)) == 3 * 2


def test_a_3d_view_that_turns_is_refused():
    lab, _ = solid(lambda ax, n: ax.view_init(azim=n))
    with pytest.raises(ValueError, match="changed the axes"):
        lab.frame(n=2)


@pytest.mark.parametrize("method", ["_make_id", "_draw_text_as_path"])
def test_a_matplotlib_that_lacks_a_method_which_we_override_is_reported(monkeypatch, method):
    monkeypatch.delattr(RendererSVG, method)  # This fails if the installed one lacks it already.
    with pytest.warns(UserWarning, match=method):
        warn_of_renamed_methods()


@seeded
@given(st.lists(st.integers(0, 11), min_size=1, max_size=8))
def test_reused_artists_and_fragments_give_the_frame_that_a_new_lab_gives(values):
    def draw(ax, n):
        for i in range(n % 3):
            pen.mark(ax, (10 * i, n // 2), "red", shape="os"[n % 2])
        pen.line(ax, range(n % 4 + 2), range(n % 4 + 2), "blue")
        pen.layers(ax, [[(0, 0), (n // 6, 9), (9, 9)]] * (1 + n % 2), ("red", 0.5))
        pen.polygons(ax, np.array([[(0, 0), (n // 4, 9), (9, 9)]]), "green")
        label(ax, (n // 3, 50), f"at {n % 2}")

    used = make(draw)
    *_, last = [used.frame(n=n).svg for n in values]
    assert last == make(draw, ipywidgets.IntSlider(values[-1])).spec["frame"]["svg"]
    assert len(ids(last)) == len(set(ids(last)))


@pytest.mark.parametrize(
    "write",
    [
        lambda ax, text: ax.set_title(text),
        lambda ax, text: ax.set_xlabel(text),
        lambda ax, text: ax.figure.suptitle(text),
    ],
    ids=["title", "axis label", "figure title"],
)
def test_changing_words_belong_to_the_frame_and_stay_text(write):
    lab = make(lambda ax, n: write(ax, f"<b>{n}</b> & more"))
    assert words(lab.frame(n=7).svg) == ["<b>7</b> & more"]
    assert "more" not in lab.spec["backdrop"]


@seeded
@given(st.integers(1, 99))
def test_a_line_is_drawn_where_its_data_says(n):
    lab = make(lambda ax, n: ax.plot([0, n], [0, 25], snap=False))
    path = re.search(r'<path d="([^"]*)"', lab.frame(n=n).svg)[1]
    assert list(map(float, re.findall(r"[\d.]+", path))) == pytest.approx([0, 100, n, 75])


@pytest.mark.parametrize(
    ("draw", "cause", "line"),
    [
        (lambda ax, n: ax.set_xlim(0, n), "changed the axes", "set_xlim"),
        (lambda ax, n: ax.set(yticks=[n]), "changed the axes", "yticks"),
        (lambda ax, n: n > 10 and ax.set_title("late"), "the first time", "set_title"),
        (lambda ax, n: n > 10 and ax.clear(), "cannot clear", "ax.clear()"),
        (lambda ax, n: n > 10 and ax.twinx(), "cannot add axes", "twinx"),
        (lambda ax, n: n > 10 and ax.figure.colorbar(ax.scatter(1, 1)), "a colorbar", "scatter"),
        (lambda ax, n: n > 10 and pyplot.plot([1]), "cannot use pyplot", "pyplot.plot"),
        (lambda ax, n: n > 10 and pyplot.subplots(), "cannot use pyplot", "pyplot.subplots"),
        (lambda ax, n: n > 10 and ax.plot([1], [1, 2]), "same first dimension", "ax.plot"),
    ],
)
def test_what_a_frame_cannot_hold_is_refused_with_the_line_and_does_no_harm(draw, cause, line):
    lab = make(draw)
    good = lab.frame()
    why, where = lab._safe_frame({"n": 20}).caption.split("\n")
    assert cause in why
    assert where.startswith(f"Line {draw.__code__.co_firstlineno}: ")
    assert line in where
    assert lab.frame() == good


def test_an_exception_leaves_nothing_behind_in_the_next_frame():
    lab = make(lambda ax, n: (ax.text(1, 1, f"at {n}"), 1 / (n - 10)))
    assert lab.spec["frame"]["failed"]
    assert "ZeroDivisionError" in lab.spec["frame"]["caption"]
    assert words(lab.frame(n=3).svg) == ["at 3"]


@pytest.mark.parametrize(
    ("draw", "caption"), [(lambda ax, n: None, "n = 10"), (lambda ax, n: {}["<i>"], "&lt;i&gt;")]
)
def test_a_lab_is_shown_as_a_widget_a_picture_and_escaped_words(monkeypatch, draw, caption):
    shown = []
    monkeypatch.setattr(
        "downhill_kit.live.showing.display", lambda bundle, **_: shown.append(bundle)
    )
    make(draw)._ipython_display_()
    widget, picture, text = shown
    assert repr(widget) == ""
    assert picture["image/png"].startswith("iVBORw0KGgo")  # PNG's signature, in base 64
    assert caption in text["text/html"]
    assert "A test." in text["text/html"]


@pytest.mark.parametrize(
    ("widget", "values"),
    [
        (lambda: ipywidgets.IntSlider(min=1, max=7, step=3), [1, 4, 7]),
        (lambda: ipywidgets.FloatSlider(min=0, max=0.3, step=0.1), [0, 0.1, 0.2, 0.3]),
        (lambda: ipywidgets.FloatLogSlider(min=-1, max=1, step=1), [0.1, 1, 10]),
        (lambda: ipywidgets.Dropdown(options=[("five", 5), ("two", 2)]), [5, 2]),
        (lambda: ipywidgets.Dropdown(options={"five": 5, "two": 2}), [5, 2]),
        (lambda: ipywidgets.SelectionSlider(options=[5, 2]), [5, 2]),
        (lambda: ipywidgets.Checkbox(), [False, True]),
        (lambda: slider("n", [3, 1, 2, 1], 2), [1, 2, 3]),
    ],
)
def test_the_stops_sent_to_the_browser_decode_to_the_controls_values(widget, values):
    lab = make(lambda ax, n: None, widget())
    stops = lab.spec["controls"][0]["stops"]
    assert [lab.decode([stop])["n"] for stop in stops] == pytest.approx(values)


@seeded
@given(st.floats(0, 10))
def test_a_first_value_between_two_stops_is_kept_exactly(value):
    lab = make(lambda ax, n: None, slider("n", [0.0, 5.0, 10.0], 5), first={"n": value})
    assert lab.decode([lab.spec["controls"][0]["first"]]) == {"n": value}


@pytest.mark.parametrize(
    ("widget", "more", "message"),
    [
        (lambda: slider("n", range(5), 0), {"first": {"n": 9}}, "whole number from 0 to 4"),
        (lambda: slider("n", range(5), 0), {"first": {"n": 1.5}}, "whole number"),
        (lambda: slider("n", [0.5, 1], 0), {"first": {"n": np.nan}}, "from 0.5 to 1"),
        (lambda: ipywidgets.Dropdown(options=["a"]), {"first": {"n": "b"}}, "one of"),
        (lambda: Points(), {"first": {"n": [[1, 2, 3]]}}, "Cannot use n="),
        (lambda: ipywidgets.IntSlider(), {"first": {"n": 101}}, "outside the slider"),
        (lambda: ipywidgets.IntSlider(), {"first": {"m": 1}}, "no control 'm'. It has n"),
        (lambda: ipywidgets.IntSlider(), {"play": "m"}, "no control 'm'"),
        (lambda: ipywidgets.IntSlider(), {"presets": {"A": {"m": 1}}}, "no control 'm'"),
        (lambda: ipywidgets.IntSlider(), {"drags": [Drag(None, ("m",), "")]}, "no control 'm'"),
        (lambda: ipywidgets.IntSlider(), {"resets": {"n": ["m"]}}, "no control 'm'"),
        (lambda: ipywidgets.Dropdown(options=["a"]), {"presets": {"A": {"n": "b"}}}, "one of"),
        (lambda: ipywidgets.IntRangeSlider(), {}, "several values"),
        (lambda: ipywidgets.Text(), {}, "must be a slider"),
    ],
)
def test_a_bad_control_or_value_is_refused_by_name(widget, more, message):
    with pytest.raises(ValueError, match=message):
        make(lambda ax, n: None, widget(), **more)


def test_closing_a_lab_frees_every_widget_that_it_holds():
    registry = comm.get_comm_manager().comms
    before = set(registry)
    lab = make(lambda ax, n: None)
    assert set(registry) > before
    lab.close()
    assert set(registry) == before
    with pytest.raises(ValueError, match="was closed"):
        lab._ipython_display_()


def panels(svg):
    root = ElementTree.fromstring(f'<svg xmlns:xlink="x">{svg}</svg>')
    return {int(group.get("data-panel")): group for group in root}


def test_each_subfigure_is_a_panel_and_a_frame_holds_those_in_which_something_moves():
    lab = samples.mapped()
    small = 290 / 720
    expected = [[0, 0, small, 0.5], [0, 0.5, small, 0.5], [small, 0, 1 - small, 1]]
    assert np.array(lab.spec["panels"]) == pytest.approx(np.array(expected))
    assert list(panels(lab.spec["backdrop"])) == [0, 1, 2]
    frame = panels(lab.frame(x=7).svg)
    assert list(frame) == [0, 2]
    assert [text.text for text in frame[0].iter("text")] == ["x is 7"]
    (drag,) = lab.spec["drags"]
    assert drag["panel"] == 2
    assert drag["box"] == pytest.approx([0.15, 0.1, 0.8, 0.7])


@pytest.mark.parametrize("moves", [False, True])
def test_a_figure_with_a_title_over_its_subfigures_is_one_panel(moves):
    figure, _ = samples.three_panels()
    if not moves:
        figure.suptitle("Over all")
    draw = (lambda n: figure.suptitle("Over all")) if moves else (lambda n: "")
    lab = Lab("test", figure, draw, {"n": ipywidgets.IntSlider()}, "A test.")
    assert lab.spec["panels"] == [[0, 0, 1, 1]]
    assert words(lab.spec["backdrop"] + lab.frame().svg).count("Over all") == 1


def test_what_is_drawn_in_an_inset_lasts_for_one_frame_and_lies_over_the_inset():
    figure = Figure()
    inset = figure.add_subplot().inset_axes((0.5, 0.5, 0.4, 0.4), facecolor="#123456")
    controls = {"n": ipywidgets.IntSlider()}
    lab = Lab("test", figure, lambda n: inset.text(0, 0, f"at {n}"), controls, "A test.")
    svg = lab.frame(n=3).svg
    assert words(svg) == ["at 3"]
    layers = panels(lab.spec["backdrop"])[0]
    (ground,) = (layer for layer in layers if b"#123456" in ElementTree.tostring(layer))
    assert int(panels(svg)[0][0].get("data-depth")) >= int(ground.get("data-depth"))


def test_axes_that_are_turned_off_stay_off():
    figure = Figure()
    figure.add_subplot(title="Only this").set_axis_off()
    lab = Lab("test", figure, lambda n: "", {"n": ipywidgets.IntSlider()}, "A test.")
    assert words(lab.spec["backdrop"]) == ["Only this"]
    assert lab.spec["backdrop"].count("<path") == 1  # the figure's own ground


def test_no_setting_of_matplotlib_changes_even_while_a_frame_is_rendered():
    seen = []

    class Spy(matplotlib.lines.Line2D):
        def draw(self, renderer):
            seen.append(dict(dict.items(matplotlib.rcParams)))

    make(lambda ax, n: ax.add_line(Spy([], [])))
    assert seen == [dict(dict.items(matplotlib.rcParams))]


def test_two_threads_that_draw_one_lab_get_their_own_frames():
    lab = make(lambda ax, n: ax.text(1, 1, f"at {n}"))
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(2) as threads:
            frames = list(threads.map(lambda n: lab.frame(n=n), range(60)))
    finally:
        sys.setswitchinterval(usual)
    assert [words(frame.svg) for frame in frames] == [[f"at {n}"] for n in range(60)]


def test_a_new_stop_that_would_read_like_an_old_one_is_written_in_full():
    control = slider("n", [0.25, 0.5], near=0.5, show="{:.2f}".format)
    lab = make(lambda ax, n: None, control, first={"n": 0.251})
    assert control.value == 0.251
    assert lab.spec["controls"][0]["texts"] == ["0.25", "0.251", "0.50"]


@pytest.mark.parametrize(
    ("show", "typed", "text"),
    [
        ("{:.3g}".format, 0.4454, "0.4454"),
        ("{:.3g}".format, 0.44549, "0.44549"),
        ("{:.2f}".format, 0.004, "0.004"),
        ("{:.0%}".format, 0.455, "0.455"),
        ("{:.0%}".format, 0.45, "45%"),
        ("{:.3g}".format, 0.1 + 0.2, "0.3"),
    ],
)
def test_a_typed_number_is_shown_with_all_its_digits(show, typed, text):
    control = slider("n", [0.001, 1.0], near=1, show=show)
    control.move_to(typed)
    assert (control.value, control.label) == (typed, text)


def test_an_open_ended_slider_takes_a_first_value_beyond_its_ends():
    control = slider("n", [0.0, 1.0], near=0, open_ended=True)
    lab = make(lambda ax, n: None, control, first={"n": -40})
    assert lab.inputs["n"].values == [-40, 0, 1]
    assert lab.frame().caption == "n = -40.0"


def test_a_kernel_that_exports_labs_gives_one_output_for_each():
    code = """
from downhill_kit.live.showing import export_labs
from tests.browser.samples import counter
export_labs(lambda lab: {"caption": lab.frame(n=3).caption})
counter()
"""
    notebook = new_notebook(cells=[new_code_cell(code)])
    NotebookClient(notebook).execute(transport_encryption="auto")
    (output,) = notebook.cells[0].outputs
    assert output.data == {LAB_MIME: {"caption": "n = 3"}, "text/plain": "Lab counter"}
