"""Lesson 04: crawling, zigzagging, diverging, and the limit."""

import sys
from itertools import permutations, product

import numpy as np
import pytest
from pytest import approx

from downhill_kit.drawing import side_by_side
from lessons import data, labs, maths
from lessons.labs.panels import CostChart

from .course import after, caption, lab, says, settings, stops
from .reckoning import HOUSES, of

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


def test_the_limit_found_by_hand_is_two_over_the_steepest_curvature():
    alphas = np.array(stops("learning_rate", "alpha"))
    under, over = alphas[alphas < HOUSES.limit][-1], alphas[alphas > HOUSES.limit][0]
    assert caption("learning_rate", alpha=under).startswith("Zigzagging")
    said = caption("learning_rate", alpha=over, reveal=True)
    assert said.startswith("Diverging")
    assert after("limit of", said) == approx(HOUSES.limit, abs=5e-4)
    assert after("valley is", said) == approx(over * HOUSES.steep - 1, abs=5e-4)


@pytest.mark.parametrize("alpha", [0.445, 0.4453, 0.44538, 0.4454, 0.4455])
def test_near_the_limit_the_captions_have_enough_digits_to_show_which_side_alpha_is_on(alpha):
    diverges = alpha > HOUSES.limit
    said = caption("learning_rate", alpha=alpha, reveal=True)
    assert after("α =", said) == alpha != after("limit of", said)
    assert (alpha > after("limit of", said)) == diverges
    assert not diverges or after("valley is", said) > 1
    factor = after("steep part by", caption("two_directions", alpha=alpha))
    assert factor != -1 and (factor < -1) == diverges


def test_the_fit_stays_in_view_with_alpha_and_the_start_at_their_far_ends():
    alpha = stops("learning_rate", "alpha")[-1]
    for end0, end1 in product([0, -1], repeat=2):
        theta0 = stops("learning_rate", "theta0")[end0]
        theta1 = stops("learning_rate", "theta1")[end1]
        frame = lab("learning_rate").frame(alpha=alpha, theta0=theta0, theta1=theta1)
        assert "this chart" not in frame.svg


def test_the_factor_at_alpha_one_half_is_the_one_quoted_and_the_one_in_the_caption():
    assert round(1 - 0.5 * HOUSES.steep, 3) == -1.245 and says(4, "that is −1.245")
    assert after("valley is", caption("learning_rate", alpha=0.5)) == 1.245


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


def test_the_steep_direction_limits_alpha_and_the_flat_one_sets_the_steps_needed():
    said = caption("two_directions", "Steep part in one step")
    alpha = after("α =", said)
    assert abs(1 - alpha * HOUSES.steep) < 0.02
    assert after("flat part is the slower", said) == np.ceil(
        np.log(0.01) / np.log(1 - alpha * HOUSES.flat)
    )
    said = caption("two_directions", "Past the limit")
    assert after("steep part by", said) < -1 < 0 < after("flat part by", said) < 1


def test_doubling_the_prices_leaves_the_limit_alone():
    assert run(0.97 * HOUSES.limit, [0, 0], 800, y=2 * y).thetas[-1] == approx(2 * HOUSES.best)
    assert run(1.03 * HOUSES.limit, [0, 0], 2000, y=2 * y).status == "diverged"


def test_the_parabolas_limit_is_higher_than_the_bowls():
    curvature = np.mean(HOUSES.features**2)
    assert after("curvature of", caption("overshoot")) == round(curvature, 2) == 3.6
    assert round(2 / curvature, 2) == 0.56 > HOUSES.limit
    assert says(4, "λ = 3.6") and says(4, "2/3.6 = 0.56")
    assert says(4, f"λ = {HOUSES.steep:.2f}") and says(4, f"you found, {HOUSES.limit:.3f}")


def test_one_jump_is_not_called_an_overshoot():
    assert "almost exactly on the bottom" in caption("overshoot", "One jump")


def test_the_worked_case_of_a_growing_distance():
    distances = run(0.6, [100], 2, X=np.array([[2.0]]), y=np.zeros(1)).thetas[:, 0]  # λ = 2²
    assert distances == approx([100, -140, 196])
    assert says(4, "100 becomes −140, and then 196")


def test_the_search_passes_over_runs_that_overflow_wherever_they_stand_in_the_list():
    assert np.isnan(min([np.nan, 5, 1])) and np.argmin([5, np.nan, 1]) == 1
    assert says(4, "`nan` cannot be compared with a number")
    for alphas in permutations([0.01, 0.3, 3]):
        assert maths.best_alpha(X, y, list(alphas), 600) == 0.3


def test_of_the_four_curves_the_first_crawls_and_the_last_diverges():
    ends = {a: HOUSES.excess(HOUSES.path(a, np.zeros(2), 10)) for a in (0.003, 0.03, 0.3, 0.5)}
    left = [excess[-1] / excess[0] for excess in ends.values()]
    assert 0.5 < left[0] < 1 < left[3] and max(left[1:3]) < 0.1


def test_each_kind_of_run_is_named_as_a_run_from_any_start_shows_it_to_be():
    start = HOUSES.best + HOUSES.directions.sum(axis=0)
    for alpha in stops("learning_rate", "alpha")[::8]:
        across, along = HOUSES.directions @ (HOUSES.path(alpha, start, 100) - HOUSES.best).T
        word = caption("learning_rate", alpha=alpha, steps=0).split(":")[0]
        assert (word == "Diverging") == (abs(across[-1]) > 1)
        assert (word == "Crawling") == (0.5 < along[-1] < 1 and abs(across[-1]) < 1)
        assert word != "Zigzagging" or -1 < across[1] < 0


@pytest.mark.parametrize("alpha", [0.45, 0.5, 0.8, 1.7])
def test_the_cost_chart_holds_a_blow_up_and_the_caption_says_how_far_it_went(alpha):
    frame = lab("learning_rate").frame(alpha=alpha, steps=100)
    step = int(after("At step", frame.caption))
    at = settings("learning_rate")
    end = HOUSES.path(alpha, np.array([at["theta0"], at["theta1"]]), step)[-1]
    assert after("J =", frame.caption) == approx(HOUSES.cost(end), rel=1e-3)
    chart = CostChart(side_by_side()[1][1], lowest=HOUSES.floor, usual=1e4, steps=100)
    chart.hold(np.array([HOUSES.cost(end)]))
    assert 0.4 < chart.heights(HOUSES.cost(end)) <= 1


def test_on_another_table_the_caption_gives_the_limit_in_that_tables_own_units():
    said = labs.learning_rate(data.cars()).frame().caption
    assert after("the limit for α is", said) == approx(of(data.cars()).limit, rel=5e-3)
    assert "own units" not in caption("learning_rate")


def test_a_blow_up_is_said_to_be_stopped_only_once_it_has_passed_the_bound():
    chosen = settings("learning_rate")
    path = HOUSES.path(1.8, np.array([chosen["theta0"], chosen["theta1"]]), 40)
    past_the_bound = np.argmax(np.linalg.norm(path, axis=1) > 5e20)
    assert "stopped" not in caption("learning_rate", alpha=1.8, steps=past_the_bound - 1)
    assert "stopped" in caption("learning_rate", alpha=1.8, steps=past_the_bound)


def test_from_close_by_the_same_alpha_leaves_the_map_too_but_later():
    far, near = (caption("learning_rate", name) for name in ("Diverge", "Diverge from close by"))
    assert after("α =", far) == after("α =", near)
    assert after("since step", near) > after("since step", far)


@pytest.mark.parametrize("round_off", [-1e-14, 1e-14])
def test_an_alpha_at_the_limit_is_said_neither_to_pass_it_nor_to_converge(round_off):
    area = X[:, 1:]
    z_scores = (area - area.mean()) / area.std() * (1 + round_off)
    table = (z_scores, y)  # Both curvatures are 1, so the limit is 2.
    assert "at the limit of 2" in labs.learning_rate(table).frame(alpha=2, reveal=True).caption
    assert "never shrinks" in labs.two_directions(table).frame(alpha=2).caption
    assert "will grow" not in labs.descent_3d(table).frame(alpha=2).caption
    assert "diverges" not in labs.race(table).frame(batch_alpha=2).caption


def test_a_run_that_comes_back_to_the_map_is_said_to_leave_it_only_for_good():
    chosen = settings("learning_rate", "Diverge")
    path = HOUSES.path(chosen["alpha"], np.array([chosen["theta0"], chosen["theta1"]]), 100)
    (drag,) = lab("learning_rate").spec["drags"]
    low, high = np.transpose(drag["limits"])
    on_the_map = ((low <= path) & (path <= high)).all(axis=1)
    for_good = np.flatnonzero(on_the_map)[-1] + 1
    assert not on_the_map[:for_good].all()
    assert f"off the map since step {for_good}." in caption("learning_rate", "Diverge")
