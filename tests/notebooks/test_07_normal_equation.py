"""Lesson 07: the exact answer, its cost, and collinear features."""

import numpy as np
import pytest
from pytest import approx

from lessons import maths
from tests.lessons.labs.sweep import words

from .course import after, caption, lab, says, settings
from .reckoning import HOUSES, SALES

X, y, m = SALES.X, SALES.y, 932


def test_loops_and_matrices_give_the_same_gradient():
    theta, slopes = [5e4, 100, -2e4], [0, 0, 0]
    for row, price in zip(X.tolist(), y.tolist(), strict=True):
        error = sum(t * v for t, v in zip(theta, row, strict=True)) - price
        slopes = [slope + error * v / m for slope, v in zip(slopes, row, strict=True)]
    assert maths.gradient(X, y, np.array(theta)) == approx(slopes)


def test_each_line_of_the_derivation_holds():
    for theta in SALES.best * np.random.default_rng(0).normal(size=(10, 3)):
        expanded = (theta @ X.T @ X @ theta - 2 * theta @ X.T @ y + y @ y) / (2 * m)
        assert maths.cost(X, y, theta) == approx(expanded)
        assert maths.gradient(X, y, theta) == approx((X.T @ X @ theta - X.T @ y) / m)
    assert np.linalg.inv(X.T @ X) @ X.T @ y == approx(SALES.best)
    assert maths.normal_equation(X, y) == approx(SALES.best)


def test_the_worked_case_of_three_houses_is_right():
    three = maths.with_ones([1, 2, 3])
    prices = [170, 330, 400]
    assert (three.T @ three).tolist() == [[3, 6], [6, 14]]
    assert (three.T @ prices).tolist() == [900, 2030]
    assert np.polyfit([1, 2, 3], prices, 1) == approx([115, 70])
    assert says(7, "3θ₀ + 6θ₁ = 900 and 6θ₀ + 14θ₁ = 2030") and says(7, "θ₁ = 115, and θ₀ = 70")


def test_the_lab_writes_the_equations_of_its_points_and_their_solution():
    frame = lab("exact_fit").frame(points=[[1, 170], [2, 330], [3, 400]])
    shown = [" ".join(word.text.split()) for word in words(frame.svg)]
    assert "(1) 3 θ₀ + 6 θ₁ = 900" in shown
    assert "(2) 6 θ₀ + 14 θ₁ = 2,030" in shown
    assert "So θ₀ = 70 and θ₁ = 115" in shown


def test_two_points_have_one_best_line_and_one_point_has_many():
    assert "passes through every point" in caption("exact_fit", "Two points")
    assert "Every line through their mean" in caption("exact_fit", "One point")


def test_the_best_lines_errors_add_up_to_zero_though_their_counts_differ():
    errors = X @ maths.normal_equation(X, y) - y
    assert errors.mean() == approx(0, abs=1e-6)
    assert np.sum(errors > 0) > 1.1 * np.sum(errors < 0)


def test_the_exact_answer_follows_the_points():
    for points in np.random.default_rng(0).uniform(0, [4, 600], (4, 7, 2)):
        errors = np.polyval(np.polyfit(*points.T, 1), points[:, 0]) - points[:, 1]
        said = caption("exact_fit", points=points.tolist())
        both = after("errors add up to", said), -after("negative ones to", said)
        assert both == approx([np.abs(errors).sum() / 2] * 2, rel=1e-3)


def test_solving_leaves_less_in_the_equations_than_inverting():
    wins = []
    for x in np.random.default_rng(0).random((50, 40)):
        powers, target = np.vander(x, 8), np.sin(3 * x)
        A, b = powers.T @ powers, powers.T @ target
        solved, inverted = maths.normal_equation(powers, target), np.linalg.inv(A) @ b
        wins.append(np.abs(A @ solved - b).max() < np.abs(A @ inverted - b).max())
    assert np.mean(wins) > 0.9


@pytest.mark.parametrize(
    ("preset", "winner"),
    [(None, "normal equation"), ("Many rows", "normal equation"), ("Many features", "Descent")],
)
def test_many_features_favour_descent_and_many_rows_change_nothing(preset, winner):
    at, said = settings("work", preset), caption("work", preset)
    ratio = (at["m"] * at["n"] ** 2 + at["n"] ** 3 / 3) / (2 * at["m"] * at["n"] * at["steps"])
    assert f"{winner} wins" in said
    assert after("factor of", said) == approx(max(ratio, 1 / ratio), rel=0.03)


def test_a_thousand_times_the_rows_leaves_the_factor_as_it_was():
    assert settings("work") == {"n": 10, "m": 100_000, "steps": 1000}
    assert settings("work", "Many rows")["m"] == 1000 * 100_000
    assert after("factor of", caption("work", "Many rows")) == after("factor of", caption("work"))


def test_100000_features_need_80_gigabytes():
    assert 100_000**2 * np.dtype(float).itemsize == 80e9
    assert says(7, "80 gigabytes")


def test_with_an_exact_copy_many_thetas_tie():
    for shift in (-90, 0, 90):
        assert after("J =", caption("collinear", shift=shift)) == round(HOUSES.floor)


def test_with_a_near_copy_chance_throws_the_best_pair_along_the_valley():
    said = [caption("collinear", "Nearly a copy", seed=seed) for seed in range(1, 9)]
    firsts = [after("best pair", text) for text in said]
    assert min(firsts) < 0 < max(firsts) and np.ptp(firsts) > 300


def test_given_the_area_twice_least_squares_shares_the_slope_equally():
    expected = SALES.best[[0, 1, 1, 2]] / [1, 2, 2, 1]
    assert maths.least_squares(X[:, [0, 1, 1, 2]], y) == approx(expected)


def test_where_the_two_lines_of_work_cross_neither_is_said_to_win():
    assert "about equal" in caption("work", m=1e6, n=2000, steps=1000)  # m n² = 2 m n × steps


def test_no_alpha_makes_one_step_of_descent_land_on_the_exact_answer():
    downhill = X.T @ y / m  # from zeros
    nearest_on_that_line = downhill * (downhill @ SALES.best) / (downhill @ downhill)
    assert np.linalg.norm(nearest_on_that_line - SALES.best) > 0.9 * np.linalg.norm(SALES.best)


def test_the_cost_in_matrices_is_half_the_mean_squared_error():
    errors = X @ [5e4, 100, -2e4] - y
    assert errors.T @ errors / (2 * m) == approx(SALES.cost([5e4, 100, -2e4]))
    assert says(7, r"\frac{1}{2m} (X\theta - y)^T (X\theta - y)")


def test_an_equation_is_drawn_even_if_the_two_cross_far_off_the_map():
    # They cross at (−1900, 2000), and (1) passes through (190, 100), which is on the map.
    frame = lab("exact_fit").frame(points=[[1, 100], [1.2, 500]])
    assert {"(1)", "(2)"} <= {word.text for word in words(frame.svg)}
    assert "cross off this map" in frame.caption
    assert "off this map" not in caption("exact_fit")
