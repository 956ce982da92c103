"""Which of a lab's frames a web page stores."""

import base64
import json
import random
import re
import zlib
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ipywidgets import Checkbox, Dropdown, FloatSlider, IntSlider
from matplotlib.figure import Figure

from downhill_kit.live.svg import cut_coordinates
from downhill_kit.publishing.pages.frames import PageLab, prerender
from lessons import Lab, labs
from lessons.live import Drag, slider

QUICK = settings(derandomize=True, deadline=None, database=None, max_examples=50)


@QUICK
@given(st.floats(-1e5, 1e5))
def test_shrinking_moves_a_point_by_under_a_tenth_and_leaves_text_alone(x):
    words = f'J x="{x:f}"'
    small = cut_coordinates(f'<path d="M {x:f} 1 \nL 2 3"/><text opacity="0.25">{words}</text>', 1)
    assert float(re.search(r"M (\S+) 1 L 2 3", small)[1]) == pytest.approx(x, abs=0.1)
    assert small.endswith(f'<text opacity="0.25">{words}</text>')


def unpacked(stored):
    """The spec, and the caption for each state, as a page reads them."""
    *lines, last = zlib.decompress(base64.b64decode(stored["frames"])).decode().split("\n")
    last = json.loads(last)
    captions = [json.loads(line)["caption"] for line in lines]
    return last["spec"], dict(zip(map(tuple, last["states"]), captions, strict=True))


def echo_lab(controls, drawn=None, dragged=(), **options):
    """A lab whose caption is the list of its values."""

    def draw(**values):
        if drawn is not None:
            drawn.append(values)
        return json.dumps([values[name] for name in controls])

    figure = Figure()
    drags = [Drag(figure.add_subplot(), dragged, "start")] if dragged else []
    return Lab("echo", figure, draw, controls, "", drags=drags, **options)


def mixes(lab, **options):
    """The mixes of values that were really drawn for a page."""
    _, captions = unpacked(prerender(lab, **options))
    return {tuple(json.loads(caption)) for caption in captions.values()}


def hundred():
    return slider("x", range(101), 50)


def test_a_lab_of_stock_widgets_carries_its_first_value_and_presets_between_stops():
    lab = echo_lab({"x": FloatSlider(0.3, min=0, max=1, step=0.25)}, presets={"Far": {"x": 0.9}})
    spec, captions = unpacked(prerender(lab))
    assert spec["controls"][0]["texts"] == ["0", "0.25", "0.3", "0.5", "0.75", "0.9", "1"]
    drawn = [json.loads(captions[place,])[0] for place in range(7)]
    assert drawn == [0, 0.25, 0.3, 0.5, 0.75, 0.9, 1]


def test_the_first_slider_keeps_every_stop_however_small_the_budget():
    lab = echo_lab({"a": hundred(), "b": hundred()})
    assert mixes(lab, most_frames=0) >= {(a, 50) for a in range(101)}


def test_each_slider_goes_from_end_to_end_from_each_preset_with_the_others_still():
    controls = {"a": hundred(), "b": hundred(), "c": hundred(), "tick": Checkbox()}
    lab = echo_lab(controls, dragged=("b", "c"), presets={"Odd": {"a": 7, "b": 13, "c": 29}})
    stored = mixes(lab, most_frames=0)
    assert (7, 13, 29, True) in stored
    for end in (0, 100):
        assert stored >= {(end, 13, 29, False), (7, end, 29, False), (7, 13, end, False)}
    assert stored >= set(product([7], [0, 100], [0, 100], [False]))


@settings(QUICK, max_examples=10)
@given(st.floats(0, 100), st.floats(0, 100))
def test_two_numbers_named_near_a_lab_can_be_set_together(a, b):
    stops = [float(stop) for stop in range(0, 101, 10)]
    lab = echo_lab({"a": slider("a", stops, 50), "b": slider("b", stops, 50)})
    assert pytest.approx((a, b)) in list(mixes(lab, nearby=[a, b], most_frames=0))


def test_a_named_number_is_a_stop_only_where_the_slider_can_take_it():
    lab = echo_lab({"a": hundred(), "whole": slider("n", [0, 10, 20], 0)})
    assert {n for _, n in mixes(lab, anywhere=[2.5, 7.0, 300.0])} == {0, 7, 10, 20}


def test_a_named_number_is_not_shown_rounded():
    lab = echo_lab({"a": slider("a", [0.4, 0.5], 0.4, show="{:.1f}".format)})
    spec, _ = unpacked(prerender(lab, anywhere=[0.445]))
    assert spec["controls"][0]["texts"] == ["0.4", "0.445", "0.5"]


def test_a_random_case_carries_every_choice_that_can_be_tried_on_it():
    controls = {"guess": Dropdown(options=["a", "b", "c"]), "cure": Dropdown(options=["x", "y"])}
    lab = echo_lab({"case": hundred()} | controls, presets={"New": {"case": None}})
    stored = mixes(lab, anywhere=[33], most_frames=110)
    cases = {case for case, *_ in stored}
    assert len(cases) > 10
    assert stored == set(product(cases, "abc", "xy"))


def test_a_large_shape_that_every_frame_draws_is_carried_once():
    figure = Figure()
    ax = figure.add_subplot()
    chance = random.Random(0)
    scribble = [[chance.random() for _ in range(4000)] for _ in "xy"]

    def draw(n):
        ax.plot(*scribble)

    def size(stops):
        lab = Lab("mine", figure, draw, {"n": IntSlider(max=stops)}, "")
        return len(prerender(lab)["frames"])

    assert size(20) < 1.1 * size(1)


def test_play_shows_every_step_of_lesson_04s_divergence_until_it_leaves_the_map():
    page_lab = PageLab(labs.learning_rate(), [], [])
    stored = set().union(*(lattice.states() for lattice in page_lab.selection.lattices()))
    alpha, _, *others = page_lab.anchor(page_lab.presets["Diverge"])
    steps = 0
    while "off the map" not in page_lab.draw((alpha, steps, *others))["caption"]:
        assert (alpha, steps, *others) in stored
        steps += 1
    assert steps > 12


def test_the_budget_is_used_and_no_frame_is_drawn_in_vain():
    drawn = []
    lab = echo_lab({"a": hundred(), "b": hundred(), "c": hundred()}, drawn)
    drawn.clear()
    stored = mixes(lab, most_frames=600)
    assert 400 < len(stored) <= 600
    assert len(drawn) == len(stored)


def test_frames_keep_to_the_budget_even_if_the_first_ones_look_small():
    def draw(tick, n):
        return "" if n % 16 == 0 else random.Random(n + tick / 2).randbytes(1000).hex()

    lab = Lab("mine", Figure(), draw, {"tick": Checkbox(), "n": IntSlider(max=128)}, "")
    packed = base64.b64decode(prerender(lab, most_bytes=40_000)["frames"])
    assert 15_000 < len(packed) <= 40_000


def test_the_edge_of_lesson_04_can_be_found_on_its_page():
    """The lesson works out that the edge is at 0.445."""
    spec, captions = unpacked(
        prerender(labs.learning_rate(), anywhere=[0.444, 0.446], most_frames=0)
    )
    alpha, *others = spec["controls"]
    still = [control["first"] for control in others]
    assert "Diverging" not in captions[alpha["texts"].index("0.444"), *still]
    assert "Diverging" in captions[alpha["texts"].index("0.446"), *still]
