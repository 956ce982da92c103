"""Every lab on the shipped data: its frames, its first values and its entry in the docs."""

import inspect
import re

import numpy as np
import pytest
from matplotlib.path import Path as Outline

from downhill_kit.drawing import PATH
from lessons import labs
from lessons.live import Points
from tests import ROOT
from tests.lessons.labs.sweep import ARGUMENTS, LABS, ems, faults, presets, settings, words


@pytest.fixture(scope="module", params=LABS)
def lab(request):
    made = LABS[request.param]()
    yield made
    made.close()


def test_every_frame_is_sound_and_the_same_in_any_order(lab):
    frames = [(values, lab.frame(**values)) for values in settings(lab, thorough=True)]
    assert [(values, fault) for values, frame in frames for fault in faults(lab, frame)] == []
    assert len({frame.svg for _, frame in frames}) > 1
    for values, frame in frames[::-8]:
        assert lab.frame(**values) == frame


def test_the_sweep_sees_each_kind_of_fault():
    lab = labs.work()
    frame, text = lab.frame(), lab.spec["backdrop"][lab.spec["backdrop"].index("<text") :]
    stray = '<text style="font-size: 9px" x="715" y="9" transform="rotate(-0)">too far</text>'
    for kind, spoilt in {
        "not a number": frame._replace(caption="J = nan."),
        "blank": frame._replace(svg=""),
        "cut off": frame._replace(svg=frame.svg + stray),
        "overlap": frame._replace(svg=frame.svg + text),
    }.items():
        assert {fault.split(":")[0] for fault in faults(lab, spoilt)} == {kind}


def test_a_labs_signature_shows_every_keyword_that_it_takes(lab):
    keywords = inspect.signature(LABS[lab.name]).parameters
    assert set(keywords) == {*ARGUMENTS[lab.name], *lab.controls}


def test_labels_and_readouts_fit_the_room_that_the_style_sheet_gives(lab):
    css = (ROOT / "downhill_kit/live/host.css").read_text(encoding="utf-8")
    label, readout = (
        float(re.search(rf"\.widget-{part} {{[^}}]*?width: ([\d.]+)em", css)[1])
        for part in ("label", "readout")
    )
    for widget in lab.controls.values():
        if widget.has_trait("options"):
            assert ems(widget.description) < label
        if widget.has_trait("readout"):
            assert max(ems(text) for text, _ in widget.options) < readout


def test_keywords_set_first_values_exactly_even_between_stops(lab):
    first = {}
    for key, widget in lab.controls.items():
        if isinstance(widget, Points):
            first[key] = [[1.25, 100.5], [2.5, 300.25], [3.0, 250.0]]
        elif widget.has_trait("readout"):
            (_, low), (_, high) = widget.options[-2:]
            first[key] = high - 1 if isinstance(high, int) else low + 0.37 * (high - low)
        else:
            choices = lab.inputs[key].values
            first[key] = next((value for value in choices if value != widget.value), widget.value)
    moved = LABS[lab.name](**first)
    assert {key: widget.value for key, widget in moved.controls.items()} == first
    assert moved.spec["frame"] == lab.frame(**first)._asdict() != lab.spec["frame"]
    assert faults(moved, moved.frame()) == []


def test_a_learning_curve_is_measured_at_a_size_between_its_stops():
    captions = [labs.learning_curve().frame(rows=rows).caption for rows in (14, 15)]
    assert captions[0].split(",", 1)[1] != captions[1].split(",", 1)[1]


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("learning_rate", {"alfa": 0.1}, "no control 'alfa'.*alpha"),
        ("learning_rate", {"alpha": -1}, "alpha=-1.*from"),
        ("learning_rate", {"alpha": np.nan}, "alpha=nan"),
        ("learning_rate", {"alpha": "0.1"}, "alpha='0.1'.*a number"),
        ("learning_rate", {"steps": 2.5}, "steps=2.5.*whole"),
        ("learning_rate", {"reveal": "yes"}, "reveal='yes'"),
        ("learning_rate", {"step": np.ones(2)}, "function itself"),
        ("scalers", {"method": "best"}, "one of.*z-score"),
        ("work", {"data": None}, "no control 'data'"),
        ("exact_fit", {"points": []}, "1 to 30 points"),
        ("exact_fit", {"points": [[1, 2, 3]]}, "points="),
        ("drag_a_house", {"points": "ab"}, "list of"),
        ("overfitting", {"added": [[1, np.inf]]}, "added must hold ordinary numbers"),
        ("residuals", {"fits": {}}, "lessons.fit"),
        ("residuals", {"fits": {"mine": np.ones(3)}}, "lessons.fit"),
    ],
)
def test_a_bad_argument_is_refused_by_name(name, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        LABS[name](**arguments)


def test_the_reference_gives_its_lesson_controls_and_arguments(lab):
    page = (ROOT / "docs/labs.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"^\| `(\w+)` \| (.*)\|$", page, re.M))
    assert sorted(rows) == sorted(LABS)
    lesson, _, controls, data, others = rows[lab.name].split("|")
    (notebook,) = ROOT.glob(f"notebooks/{lesson.strip()}_*.ipynb")
    call = "Chooser(" if lab.name == "scatter" else f"labs.{lab.name}("
    assert call in notebook.read_text(encoding="utf-8")
    assert re.findall(r"`(\w+)`", controls) == list(lab.controls)
    assert ["data"] * ("yes" in data) + re.findall(r"`(\w+)", others) == ARGUMENTS[lab.name]


def test_the_bowl_seen_from_above_has_its_axes_pointing_as_on_the_map():
    shown = {word.text: word.corners for word in words(labs.bowl_3d().frame(turn=0, tilt=90).svg)}
    rightward = shown["intercept θ₀ →"][1] - shown["intercept θ₀ →"][0]
    upward = shown["slope θ₁ →"][1] - shown["slope θ₁ →"][0]
    assert np.sign(rightward.round()).tolist() == [1, 0]
    assert np.sign(upward.round()).tolist() == [0, -1]  # In SVG, y runs downward.


@pytest.mark.parametrize("name", ["learning_rate", "rising_cost"])
def test_no_presets_run_passes_under_the_label_of_a_level(name):
    lab = LABS[name]()
    levels = [word for word in words(lab.spec["backdrop"]) if word.text.startswith("J =")]
    assert len(levels) >= 2
    for values in presets(lab):
        lines = re.findall(rf'<path d="([^"]*)"[^>]*stroke: {PATH}', lab.frame(**values).svg)
        strokes = [stroke for line in lines for stroke in line.split("M")[1:]]
        assert strokes
        for stroke in strokes:
            run = Outline(np.array(re.findall(r"-?[\d.]+", stroke), float).reshape(-1, 2))
            for level in levels:
                assert not Outline(level.corners).intersects_path(run, filled=False), values
