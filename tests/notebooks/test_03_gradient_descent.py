"""Lesson 03: the update rule, the start, and steps that shrink."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import approx_fprime

from lessons import maths
from tests.lessons.labs.sweep import words

from .course import after, caption, lab, numbers, says, settings, stops
from .reckoning import HOUSES, Bowl

X, y = HOUSES.X, HOUSES.y


def run(start, steps):
    return maths.descend(lambda t: maths.step(X, y, t, 0.1), np.array(start, float), steps).thetas


def test_a_step_moves_every_parameter_by_its_slope_at_the_old_theta():
    for theta in np.random.default_rng(0).normal(0, 100, (10, 2)):
        slopes = approx_fprime(theta, HOUSES.cost, 1e-5)
        assert maths.step(X, y, theta, 0.1) == approx(theta - 0.1 * slopes, abs=1e-4)


def test_every_row_has_its_say_in_a_step():
    first = maths.step(X, y, np.zeros(2), 0.1)
    for row, nudge in zip(X, np.eye(50), strict=True):
        assert maths.step(X, y + nudge, np.zeros(2), 0.1) - first == approx(0.1 * row / 50)


def test_from_zeros_the_line_rises_and_ten_steps_do_nearly_all_the_work():
    thetas = run([0, 0], 10)
    assert (np.diff(thetas @ X.T, axis=0) > 0).mean() > 0.99
    assert HOUSES.excess(thetas[-1]) < 1e-3 * HOUSES.excess(thetas[0])


def test_all_starts_end_at_the_same_place():
    for start in [(0, 0), (1, 1), *np.random.default_rng(0).normal(0, 300, (8, 2))]:
        assert run(start, 2000)[-1] == approx(HOUSES.best, abs=1e-5)


@pytest.mark.parametrize("theta0", [0, -1])
@pytest.mark.parametrize("theta1", [0, -1])
def test_from_any_corner_the_labs_last_theta_is_within_1_of_the_best(theta0, theta1):
    start = stops("descent", "theta0")[theta0], stops("descent", "theta1")[theta1]
    said = caption("descent", steps=600, theta0=start[0], theta1=start[1])
    assert numbers(said.split("θ =")[1])[:2] == approx(HOUSES.best, abs=1)
    assert "this is the bottom" in said


def test_the_lab_shows_the_numbers_of_plain_descent():
    for steps in (1, 2, 3, 10, 100):
        theta = HOUSES.path(0.1, np.zeros(2), steps)[-1]
        assert after("J =", caption("descent", steps=steps)) == approx(HOUSES.cost(theta), rel=4e-4)


def test_steps_shrink_while_alpha_is_fixed():
    for start in np.random.default_rng(0).normal(0, 300, (10, 2)):
        lengths = np.linalg.norm(np.diff(run(start, 200), axis=0), axis=1)
        assert (np.diff(lengths) < 0).all()


def test_on_the_parabola_each_step_is_a_fixed_fraction_of_the_last():
    for alpha in stops("shrinking_steps", "alpha")[::13]:
        said = [caption("shrinking_steps", steps=n, alpha=alpha) for n in range(3)]
        slopes = np.array([after("slope is", text) for text in said])
        assert slopes[1:] / slopes[:-1] == approx(1 - alpha * np.mean(X[:, 1] ** 2), rel=0.01)


def test_at_the_best_theta_the_parts_cancel_though_the_errors_do_not():
    assert maths.step(X, y, HOUSES.best, 0.1) == approx(HOUSES.best, rel=1e-12)
    assert np.abs(X @ HOUSES.best - y).min() > 0.1


def test_the_step_by_hand_on_three_houses():
    three = Bowl(np.array([[1.0], [2], [3]]), np.array([150.0, 330, 420]))
    zeros, first, second = three.path(0.1, np.zeros(2), 2)
    assert approx_fprime(zeros, three.cost, 1e-6) == approx([-300, -690])
    assert first == approx([30, 69]) and three.X @ first == approx([99, 168, 237])
    assert [three.cost(zeros), three.cost(first)] == approx([51_300, 10_389])
    assert approx_fprime(first, three.cost, 1e-6) == approx([-132, -308])
    assert second == approx([43.2, 99.8])
    for quoted in ("∇J = (−300, −690)", "99, 168 and 237", "51,300 to 10,389", "(43.2, 99.8)"):
        assert says(3, quoted)


def test_the_learners_loop_follows_the_closed_form_and_keeps_the_cost_after_each_step():
    theta, costs = maths.gradient_descent(X, y, np.zeros(2), 0.01, 100)
    path = HOUSES.path(0.01, np.zeros(2), 100)
    assert theta == approx(path[-1])
    assert costs == approx([HOUSES.cost(each) for each in path[1:]])
    assert (np.diff(costs) < 0).all() and costs[-1] < 1.01 * HOUSES.floor


@pytest.mark.parametrize("preset", [None, "Small steps", "Zigzag", "Climb out"])
def test_the_run_on_the_solid_bowl_is_plain_descent_and_only_one_past_the_limit_climbs_out(preset):
    said = caption("descent_3d", preset)
    start, alpha = np.array(numbers(said)[:2]), after("α =", said)
    end = HOUSES.path(alpha, start, 100)[-1]
    assert after(" to ", said) == approx(HOUSES.cost(end), rel=0.05)
    assert ("out of the bowl" in said) == (alpha > HOUSES.limit) == (preset == "Climb out")


def test_a_step_from_far_away_is_square_to_the_contour_and_does_not_aim_at_the_star():
    chosen = settings("descent", "From far away")
    start = np.array([chosen["theta0"], chosen["theta1"]])
    step = run(start, 1)[1] - start
    sideways = 0.01 * np.array([-step[1], step[0]])
    assert HOUSES.cost(start + sideways) == approx(HOUSES.cost(start - sideways), rel=1e-9)
    to_the_star = HOUSES.best - start
    cosine = step @ to_the_star / np.linalg.norm(step) / np.linalg.norm(to_the_star)
    assert np.degrees(np.arccos(cosine)) > 30


def test_the_fit_follows_a_run_that_settles_even_while_it_is_off_the_map():
    far_right = stops("descent", "theta0")[-1]
    corner = {"theta0": far_right, "theta1": stops("descent", "theta1")[0]}
    shown = [word.text for word in words(lab("descent").frame(**corner, steps=3).svg)]
    assert "The fit at step 3" in shown
    assert "step 3" not in shown


def test_a_first_step_over_the_rim_is_drawn():
    largest = stops("descent_3d", "alpha")[-1]
    before, now = (lab("descent_3d").frame(alpha=largest, steps=steps) for steps in (0, 1))
    assert "step 1 jumps out of the bowl" in now.caption
    in_the_bowl = [frame.svg.split('data-panel="1"')[0] for frame in (before, now)]
    assert in_the_bowl[0] != in_the_bowl[1]


def test_the_two_slopes_are_those_that_a_nudge_measures_and_that_the_lesson_quotes():
    for preset in (None, "The other side"):
        at = settings("two_slopes", preset)
        measured = approx_fprime([at["theta0"], at["theta1"]], HOUSES.cost, 1e-5)
        assert numbers(caption("two_slopes", preset))[:2] == approx(measured, rel=5e-3)
    assert numbers(caption("two_slopes"))[:2] == [130, 241]
    assert says(3, "130 along θ₀, and 241")


def test_no_direction_climbs_faster_than_the_gradient_and_the_caption_gives_each_rate():
    at = settings("two_slopes")
    theta = np.array([at["theta0"], at["theta1"]])

    def climb(degrees):
        way = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        return (HOUSES.cost(theta + way) - HOUSES.cost(theta - way)) / 2

    steepest = max(stops("two_slopes", "direction"), key=climb)
    assert settings("two_slopes", "Straight uphill")["direction"] == steepest
    assert "is the gradient's" in caption("two_slopes", direction=steepest)
    assert "opposite" in caption("two_slopes", direction=steepest + 180)
    assert "along the contour" in caption("two_slopes", "Along the contour")
    for degrees in (0, 44, 90, 200, 300):
        verb = "J climbs by" if climb(degrees) > 0 else "J falls by"
        said = after(verb, caption("two_slopes", direction=degrees))
        assert said == approx(abs(climb(degrees)), rel=5e-3)


@pytest.mark.parametrize(
    "preset", [None, "One error, at A", "The same error, at F", "The best line"]
)
def test_the_means_of_the_houses_parts_are_the_slopes_that_a_nudge_measures(preset):
    at = settings("each_house", preset)
    areas, prices = np.array(at["points"]).T
    cost = Bowl(areas[:, None], prices).cost
    measured = approx_fprime([at["theta0"], at["theta1"]], cost, 1e-5)
    said = caption("each_house", preset)
    assert numbers(said)[:2] == approx(measured, abs=0.5)
    assert ("The parts cancel" in said) == (preset == "The best line")


@pytest.mark.parametrize(("preset", "row"), [("One error, at A", 0), ("The same error, at F", -1)])
def test_an_error_of_100_counts_once_in_theta0_and_area_times_in_theta1(preset, row):
    at = settings("each_house", preset)
    shown = [word.text for word in words(lab("each_house").frame(**at).svg)]
    assert {"−100", f"−{100 * at['points'][row][0]:.0f}"} <= set(shown)
