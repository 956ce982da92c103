"""The calculus primer: its worked numbers, against derivatives by other means."""

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from pytest import approx

from lessons import check

from .course import caption, numbers, says


@pytest.mark.parametrize("x", [-2, -0.3, 0, 1, 2])
@pytest.mark.parametrize("nudge", [0.001, 0.5, 1])
def test_the_measured_slope_is_off_by_just_the_nudge(x, nudge):
    *_, measured, exact = numbers(caption("zoom", x=x, nudge=nudge))
    assert [measured, exact] == approx([2 * x + nudge, 2 * x])


def test_the_chain_rule_gives_the_derivative_of_the_expanded_square():
    assert (Polynomial([1, 3]) ** 2).deriv()(1) == 24 and says("calculus", "3 × 8 = 24")
    assert (Polynomial([-2, 5]) ** 2).deriv()(1) == 30
    assert says("calculus", "30</summary>\n\n> **Yes.**")


def test_the_exercise_takes_any_way_of_writing_rise_over_nudge():
    assert check("slope", lambda f, x, h: np.diff([f(x), f(x + h)])[0] / h).passed
    assert "Divide it by the nudge" in check("slope", lambda f, x, h: f(x + h) - f(x)).message
