"""Lesson 03: the update rule, the start, and steps that shrink."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import approx_fprime

from lessons import maths

from .course import after, caption, numbers, stops
from .reckoning import HOUSES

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
        slopes = np.array([after("slopes by", text) for text in said])
        assert slopes[1:] / slopes[:-1] == approx(1 - alpha * np.mean(X[:, 1] ** 2), rel=0.01)


def test_at_the_best_theta_the_pulls_cancel_though_the_errors_do_not():
    assert maths.step(X, y, HOUSES.best, 0.1) == approx(HOUSES.best, rel=1e-12)
    assert np.abs(X @ HOUSES.best - y).min() > 0.1
