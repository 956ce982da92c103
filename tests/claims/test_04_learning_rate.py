"""Lesson 04: crawling, zigzagging, diverging, and the limit."""

import sys

import numpy as np
import pytest
from pytest import approx

from lessons import maths

from .course import after, caption, says, settings, stops
from .reckoning import HOUSES

X, y = HOUSES.X, HOUSES.y
CURVATURE = np.mean(X[:, 1] ** 2)  # of the parabola
BOTTOM = np.mean(X[:, 1] * y) / CURVATURE


def run(alpha, start, steps, X=X, y=y):
    return maths.descend(lambda t: maths.step(X, y, t, alpha), np.array(start, float), steps)


def on_the_parabola(preset):
    at = settings("overshoot", preset)
    return run(at["alpha"], [at["theta1"]], at["steps"], X[:, 1:]).thetas[:, 0]


@pytest.mark.parametrize(
    ("preset", "word", "low", "high"),
    [
        ("Crawl", "Crawling", 0, 0.01),
        ("Converge", "Converging", 0.1, 0.5),
        ("Zigzag", "Zigzagging", 0.5, 1),
        ("Diverge", "Diverging", 1, 2),
    ],
)
def test_the_four_kinds_of_run_lie_where_the_curvature_says(preset, word, low, high):
    assert low < settings("learning_rate", preset)["alpha"] / HOUSES.limit < high
    assert caption("learning_rate", preset).startswith(word)


def test_the_edge_found_by_hand_is_two_over_the_steepest_curvature():
    alphas = np.array(stops("learning_rate", "alpha"))
    under, over = alphas[alphas < HOUSES.limit][-1], alphas[alphas > HOUSES.limit][0]
    assert caption("learning_rate", alpha=under).startswith("Zigzagging")
    said = caption("learning_rate", alpha=over, reveal=True)
    assert said.startswith("Diverging")
    assert after("limit of", said) == approx(HOUSES.limit, abs=5e-4)
    assert after("grows", said) == approx(over * HOUSES.steep - 1, abs=5e-4)


def test_alpha_alone_decides_whether_a_run_diverges():
    random = np.random.default_rng(0)
    for distance in np.geomspace(1e-6, 1e6, 7):
        start = HOUSES.best + distance * random.normal(size=2)
        assert run(1.03 * HOUSES.limit, start, 2000).status == "diverged"
        assert run(0.97 * HOUSES.limit, start, 800).thetas[-1] == approx(HOUSES.best)


def test_past_the_limit_the_cost_may_fall_before_it_rises():
    costs = HOUSES.excess(run(0.46, [-100, 200], 100).thetas)
    assert costs.argmin() > 10 and costs[-1] > costs[0]


def test_with_a_good_alpha_theta_settles_from_one_side_or_from_both():
    one, both = (on_the_parabola(p) - BOTTOM for p in ("Settle", "Overshoot and settle"))
    assert (one[1:] / one[:-1] > 0).all() and (both[1:] / both[:-1] < 0).all()
    assert abs(one[-1] / one[0]) < 0.02 and abs(both[-1] / both[0]) < 0.02


def test_each_overshoot_lands_on_a_steeper_slope_and_theta_ends_up_changing_sign():
    thetas = on_the_parabola("Blow up")
    assert (np.diff(np.abs(CURVATURE * (thetas - BOTTOM))) > 0).all()
    assert (thetas[6:] / thetas[5:-1] < 0).all()


def test_the_cost_grows_by_the_square_of_the_factor():
    costs = np.array([HOUSES.cost(theta) for theta in run(0.5, [0, 0], 60).thetas[40:]])
    assert costs[1:] / costs[:-1] == approx((1 - 0.5 * HOUSES.steep) ** 2)


def test_at_one_over_the_curvature_a_single_step_lands_on_the_bottom():
    assert run(1 / CURVATURE, [-500], 1, X[:, 1:]).thetas[-1] == approx([BOTTOM])


def test_the_cost_overflows_first_and_then_theta_becomes_nan():
    thetas = [np.zeros(2)]
    with np.errstate(all="ignore"):
        for _ in range(600):
            thetas.append(maths.step(X, y, thetas[-1], 1.0))
        assert maths.cost(X, y, thetas[300]) == np.inf
    assert np.isfinite(thetas[300]).all() and np.isnan(thetas[600]).all()
    assert f"{sys.float_info.max:.1e}" == "1.8e+308" and says(4, "1.8 × 10³⁰⁸")


def test_the_guard_ends_a_run_at_the_first_theta_past_the_bound():
    first = np.argmax(np.linalg.norm(HOUSES.path(1, np.zeros(2), 60), axis=1) > 5e20)
    thetas, status = run(1, [0, 0], 600)
    assert (status, len(thetas) - 1) == ("diverged", first)
    assert says(4, "5 × 10²⁰")


def test_the_steep_direction_limits_alpha_and_the_flat_one_sets_the_wait():
    said = caption("two_directions", "Steep part in one step")
    alpha = after("α =", said)
    assert abs(1 - alpha * HOUSES.steep) < 0.02
    assert after("flat part sets the wait", said) == np.ceil(
        np.log(0.01) / np.log(1 - alpha * HOUSES.flat)
    )
    said = caption("two_directions", "Past the limit")
    assert after("steep part by", said) < -1 < 0 < after("flat part by", said) < 1


def test_with_curvatures_1_and_10_the_quickest_of_the_three_rates_is_018():
    two = np.diag(np.sqrt([2, 20]))
    ends = {a: run(a, [1, 1], 1, two, np.zeros(2)).thetas[-1] for a in (0.01, 0.18, 1)}
    assert np.allclose([*ends.values()], [[0.99, 0.9], [0.82, -0.8], [0, -9]])
    assert says(4, "0.82 and −0.8") and says(4, "by −9")


def test_doubling_the_prices_leaves_the_limit_alone():
    assert run(0.97 * HOUSES.limit, [0, 0], 800, y=2 * y).thetas[-1] == approx(2 * HOUSES.best)
    assert run(1.03 * HOUSES.limit, [0, 0], 2000, y=2 * y).status == "diverged"


def test_the_edge_for_a_step_with_no_division_by_m_is_on_the_slider():
    assert stops("learning_rate", "alpha")[0] < HOUSES.limit / 50
    assert says(4, "50 times too long")


def test_the_parabolas_limit_is_higher_than_the_bowls():
    curvature = np.mean(HOUSES.features**2)
    assert after("curvature of", caption("overshoot")) == round(curvature, 2) == 3.6
    assert round(2 / curvature, 2) == 0.56 > HOUSES.limit
    assert says(4, "λ = 3.6, so its limit is 0.56")


def test_a_step_50_times_too_long_moves_the_edge_to_the_quoted_place():
    assert round(HOUSES.limit / 50, 4) == 0.0089 and says(4, "0.445 / 50, or about 0.0089")


def test_one_jump_is_not_called_an_overshoot():
    assert "almost exactly on the bottom" in caption("overshoot", "One jump")
