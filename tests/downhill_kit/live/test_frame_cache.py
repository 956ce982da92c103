"""Which frames a drag shows, with a model of the kernel and a simulated clock."""

import json
import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from downhill_kit.live.assets import script
from tests.downhill_kit.live.test_scripts import evaluate

MODEL = script("frame_cache.js") + Path(__file__).with_name("simulated_drag.js").read_text("utf-8")
SCREEN_FRAME_MS = 1000 / 60
STOP_COUNT = 400


def stops_seen(path, *, frame_ms, trip_ms, rest_ms=0, tick_ms=0.1):
    drag = {
        "stopCount": STOP_COUNT,
        "path": list(path),
        "restFrames": math.ceil(rest_ms / SCREEN_FRAME_MS),
        "frameMs": frame_ms,
        "tripMs": trip_ms,
        "tickMs": tick_ms,
    }
    return evaluate(MODEL, f"simulatedDrag({json.dumps(drag)})")


@pytest.mark.parametrize("trip_ms", [5, 100])
@pytest.mark.parametrize("frame_ms", [5, 25, 60])
def test_a_steady_drag_shows_most_of_what_the_kernel_and_the_screen_allow(frame_ms, trip_ms):
    moves = 90
    path = range(0, 3 * moves + 1, 3)
    possible = (moves * SCREEN_FRAME_MS - trip_ms) / max(frame_ms, SCREEN_FRAME_MS)
    pictures = set(stops_seen(path, frame_ms=frame_ms, trip_ms=trip_ms))
    assert len(pictures) > 2 / 3 * possible


@pytest.mark.parametrize("frame_ms", [5, 25, 60])
def test_a_handle_that_is_held_still_gets_its_own_picture_before_the_rest_are_drawn(frame_ms):
    path = [0, 2, 4, 6, 9, 11, 14, 17, 19]
    assert stops_seen(path, frame_ms=frame_ms, trip_ms=5, rest_ms=200)[-1] == 19


def test_a_lab_works_where_the_browser_blurs_its_clock():
    """A round trip can then seem to take less time than the kernel spent."""
    seen = stops_seen([0, 300], frame_ms=10, trip_ms=5, rest_ms=2000, tick_ms=100)
    assert seen[-1] == 300


@settings(derandomize=True, deadline=None, database=None, max_examples=15)
@given(
    path=st.sets(st.integers(0, STOP_COUNT - 1), min_size=2, max_size=60).map(sorted),
    frame_ms=st.integers(1, 150),
    trip_ms=st.integers(1, 300),
)
def test_the_picture_never_goes_back_or_ahead_of_the_hand_and_ends_with_it(path, frame_ms, trip_ms):
    seen = stops_seen(path, frame_ms=frame_ms, trip_ms=trip_ms, rest_ms=2000)
    assert seen == sorted(seen)
    assert all(shown <= hand for shown, hand in zip(seen, path[1:], strict=False))
    assert seen[-1] == path[-1]
