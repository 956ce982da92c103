"""Lines and marks keep off the words and the stars, at settings where they come close."""

import numpy as np
import pytest

from lessons import labs


def drawn(lab, **values):
    """All the axes of a lab after one frame, taken from its plan so that the artists stay."""
    plan = lab.__wrapped__()
    plan.draw(**{name: control.value for name, control in plan.controls.items()} | values)
    for control in plan.controls.values():
        control.close()
    return plan.figure.get_axes()


@pytest.mark.parametrize("lam", [0.1, 0.32, 1])
def test_no_mark_hides_the_star_of_cross_validation(lam):
    *_, chart = drawn(labs.ridge, lam=lam, validate=True)
    marks = [line for line in chart.lines if line.get_marker() != "None"]
    (star,) = [mark for mark in marks if mark.get_marker() == "*"]
    assert len(marks) == 3
    for mark in set(marks) - {star}:
        places = chart.transData.transform([star.get_xydata()[0], mark.get_xydata()[0]])
        gap = np.linalg.norm(places[0] - places[1])
        assert gap > (star.get_markersize() + mark.get_markersize()) / 2


def test_a_racers_result_is_written_on_paper_over_its_path():
    axes = drawn(labs.momentum_race, beta=0.95, momentum_alpha=0.85)
    (result,) = [text for ax in axes for text in ax.texts if text.get_text() == "has not arrived"]
    assert result.get_bbox_patch().get_facecolor()[3] > 0.8
    assert result.get_zorder() > max(line.get_zorder() for line in result.axes.lines)


@pytest.mark.parametrize("alpha", [0.48, 0.6])
def test_a_diverging_path_leaves_a_gap_for_the_name_of_the_rule_that_stops_it(alpha):
    axes = drawn(labs.rising_cost, alpha=alpha)
    (name,) = [text for ax in axes for text in ax.texts if text.get_text() == "careless rule"]
    (path,) = [line for line in name.axes.lines if line.get_marker() == "None"]
    _, *gaps = path.get_clip_path().get_fully_transformed_path().to_polygons()
    anchor = name.get_transform().transform(name.get_position())
    assert any((gap.min(0) - 1 < anchor).all() and (anchor < gap.max(0) + 1).all() for gap in gaps)
