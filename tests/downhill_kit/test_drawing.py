"""Numbers, ticks and words in a picture."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg

from downhill_kit.drawing import (
    PATH,
    MovingAxis,
    number,
    pen,
    set_up_axes,
    shorten,
    side_by_side,
    to_one_scale,
    words,
)
from downhill_kit.drawing.ticks import linear_ticks
from tests.lessons.labs.sweep import ems

quick = settings(derandomize=True, deadline=None, database=None, max_examples=60)
PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")


def panel(**options):
    ax = side_by_side()[1][0]
    set_up_axes(ax, **options)
    return ax


@quick
@given(st.floats(-1e200, 1e200).filter(lambda x: not 0 < abs(x) < 1e-200), st.integers(2, 12))
def test_a_written_number_reads_back_to_its_digits(value, digits):
    text = re.sub(r"(^−?)10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", r"\g<1>1×10", number(value, digits))
    plain = text.replace("×10", "e").translate(PLAIN)
    assert float(plain) == pytest.approx(value, rel=0.51 * 10 ** (1 - digits), abs=0)


@quick
@given(st.text("aW 價\n", max_size=200))
def test_a_shortened_name_is_one_line_that_keeps_its_units(text):
    short = shorten(f"{text} ÷ 100", 180)
    assert short.endswith("÷ 100")
    assert "\n" not in short
    assert 11 * ems(short) < 180 * 1.2


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.floats(-1e12, 1e12), st.integers(-11, 3), st.floats(1, 10), st.integers(4, 10))
def test_any_axis_gets_ticks_inside_it_that_differ_and_are_short(low, tens, size, most):
    high = low + max(abs(low), 1e-6) * size * 10.0**tens
    places, shown, _ = linear_ticks(low, high, "x", most)
    assert len(places) and low <= places.min() and places.max() <= high
    assert len(set(shown)) == len(shown) and max(map(len, shown)) <= 6


@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(st.floats(0.01, 10), st.floats(5, 300))
def test_each_tick_of_even_a_short_log_axis_is_labelled_with_its_own_value(low, times):
    ax = panel(ylim=(low, low * times), log="y")
    shown = [float(label.get_text().replace(",", "")) for label in ax.get_yticklabels()]
    assert shown and shown == pytest.approx(ax.get_yticks())


@quick
@given(st.lists(st.tuples(st.integers(-99, 99), st.integers(-99, 99)), min_size=2, unique=True))
def test_limits_to_one_scale_hold_every_point_and_keep_a_square_square(points):
    ax = panel()
    xlim, ylim = to_one_scale(ax, points)
    ax.set(xlim=xlim, ylim=ylim)
    across, up = ax.transData.transform((1, 1)) - ax.transData.transform((0, 0))
    assert across == pytest.approx(up)
    assert pen.in_view(ax, *np.transpose(points)).all()


def test_a_moving_axis_puts_each_word_beside_its_own_value():
    ax = panel(xlim=(0, 1))
    axis = MovingAxis(ax, "y", label="J", limits=(1, 1000), log=True)
    heights = {text.get_text(): text.get_position()[1] for text in ax.texts}
    assert [heights[word] for word in ("1", "10", "100", "1,000")] == pytest.approx(
        [0, 1 / 3, 2 / 3, 1]
    )
    assert axis.place(100) == pytest.approx(2 / 3)


def test_a_trail_that_leaves_ends_where_it_crosses_the_edge():
    ax = panel(xlim=(0, 10), ylim=(0, 10))
    pen.trail(ax, [5, 25, -1e9], [5, 9, 0], PATH)
    assert ax.lines[-1].get_xydata()[-1] == pytest.approx([1, 0.6])


def test_a_callout_takes_the_side_that_a_line_leaves_free():
    ax = panel(xlim=(0, 10), ylim=(0, 10))
    words.callout(ax, (5, 5), "start", avoid=np.array([(5, 5), (9, 5)]))
    assert ax.texts[0].get_position()[0] < 0.5


def test_a_mark_is_clipped_to_its_panel_as_matplotlib_would_clip_it():
    _, (ax, _) = side_by_side()
    (usual,) = ax.plot([0, 9], [0, 9])
    pen.line(ax, [0, 9], [0, 9], "red")
    assert ax.lines[-1].get_clip_box().bounds == pytest.approx(usual.get_clip_box().bounds)


@pytest.mark.parametrize("log", ["", "x"])
def test_a_dot_is_round_anywhere_on_an_axis_and_keeps_a_length_on_a_web_page(log):
    ax = panel(xlim=(1e-3, 1e3), ylim=(0, 1), log=log)
    pen.dots(ax, [1e-3, 1, 1e3], [0.5, 0.5, 0.5], PATH)
    starts, ends, _gaps = ax.transData.transform(ax.lines[-1].get_xydata())[:, 0].reshape(3, 3).T
    assert np.all((ends - starts > 0.1) & (ends - starts < 0.2))


def zigzag(ax, drift):
    """Twenty strokes up and down, which move right by `drift` each. Returns the line's artist."""
    pen.steps(ax, np.column_stack([1 + drift * np.arange(21), 2 + 6 * (np.arange(21) % 2)]), PATH)
    return ax.lines[-2]


def test_a_crowded_zigzag_is_thinner_than_an_open_one_but_one_long_jump_is_not():
    ax = panel(xlim=(0, 10), ylim=(0, 10))
    open_width = zigzag(ax, drift=0.4).get_linewidth()
    assert zigzag(ax, drift=0.01).get_linewidth() < open_width / 2
    pen.steps(ax, np.array([(1, 1), (9, 9), (8.99, 8.99)]), PATH)
    assert ax.lines[-2].get_linewidth() == pytest.approx(open_width, rel=0.01)


@quick
@given(st.floats(-0.99, 0.99))
def test_the_dots_on_a_run_that_settles_never_touch(factor):
    ax = panel(xlim=(-1.1, 1.1), ylim=(-1, 1))
    pen.steps(ax, np.column_stack([factor ** np.arange(60), np.zeros(60)]), PATH)
    beads = ax.lines[-1]
    places = np.sort(ax.transData.transform(beads.get_xydata()[::3])[:, 0])
    assert len(places) >= 1
    assert (np.diff(places) > beads.get_linewidth()).all()


def test_a_line_breaks_at_words_and_stays_in_its_panel():
    ax = panel(title="A title that is above the panel", xlim=(0, 10), ylim=(0, 10))
    words.label(ax, (2, 5), "         ")
    pen.line(ax, [2, 2], [-5, 15], "red", width=4, **words.gaps_for_words(ax))
    canvas = FigureCanvasAgg(ax.figure.figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1]

    def is_red(height):
        x, y = ax.transData.transform((2, height)).astype(int)
        return pixels[y, x, :3].tolist() == [255, 0, 0]

    assert [is_red(height) for height in (3, 5, 7)] == [True, False, True]
    assert not any(map(is_red, np.linspace(10.1, 10.7, 13)))
