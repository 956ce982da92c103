"""Lesson 10: too simple, too flexible, and the rows that tell them apart."""

import re
from functools import cache

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from pytest import approx
from sklearn.metrics import r2_score

from downhill_kit.drawing import UNSEEN
from lessons import data, labs, maths

from .course import after, caption, lab, says
from .reckoning import rms, through_every_point

HELD = data.simulated(300, seed=0)
GRID = np.linspace(0.2, 5, 200)


def truth(x):
    return 500 * (1 - np.exp(-x / 1.2))


def curve(rows, degree, seed, noise=25):
    town = data.simulated(rows, noise, seed)
    return Polynomial.fit(town.X[:, 0], town.y, degree)


@cache
def held_out(rows, degree):
    fits = (curve(rows, degree, seed) for seed in range(1, 101))
    return np.array([rms(fit(HELD.X[:, 0]) - HELD.y) for fit in fits])


def test_the_town_follows_the_quoted_formula_with_noise_of_25():
    town = data.simulated(20_000)
    assert rms(town.y - truth(town.X[:, 0])) == approx(25, rel=0.02)
    assert says(10, r"500\left(1 - e^{-x/1.2}\right)")


def test_a_line_looks_right_on_the_first_sales_and_underfits_them_all():
    few, many = caption("underfitting"), caption("underfitting", "All the sales")
    assert "no pattern" in few and after("RMSE of", few) <= 1.1 * after("noise is", few)
    assert "underfits" in many and after("RMSE of", many) > 3 * after("noise is", many)


def test_no_amount_of_data_lets_a_line_follow_the_curve_and_its_residuals_form_an_arch():
    errors = truth(GRID) - curve(20_000, 1, seed=1, noise=0)(GRID)
    assert rms(errors) > 45 and max(errors[0], errors[-1]) < 0 < errors[100]
    assert after("RMSE of", caption("underfitting", "No noise")) == approx(rms(errors), rel=0.1)


def test_the_training_error_never_rises_with_the_degree():
    for seed in range(1, 31):
        town = data.simulated(12, seed=seed)
        tables = (maths.polynomial(town.X[:, 0], degree, 0.2, 5) for degree in range(12))
        errors = [maths.rmse(X, town.y, maths.least_squares(X, town.y)) for X in tables]
        assert (np.diff(errors) <= 0).all() and errors[-1] < 1e-6


@pytest.mark.parametrize("seed", [1, 14, 22, 23])
def test_the_labs_curve_through_every_point_agrees_with_exact_fractions(seed):
    town, places = data.simulated(12, seed=seed), HELD.X[:, 0]
    exact = through_every_point(town.X[:, 0], town.y, places)
    theta = maths.least_squares(maths.polynomial(town.X[:, 0], 11, 0.2, 5), town.y)
    assert maths.polynomial(places, 11, 0.2, 5) @ theta == approx(exact, rel=1e-6, abs=1e-4)
    said = caption("overfitting", "Through every point", seed=seed)
    assert after("training RMSE of", said) == 0
    assert after("held-out RMSE of", said) == approx(rms(exact - HELD.y), rel=5e-3)


def test_through_every_point_is_nearly_always_far_worse_than_a_line():
    assert np.mean(held_out(12, 11) > 2 * held_out(12, 1)) > 0.9


def test_the_held_out_error_falls_and_then_climbs():
    line, cubic, free = (np.median(held_out(12, degree)) for degree in (1, 3, 9))
    assert line > 1.5 * cubic and free > 2 * cubic


def test_the_wild_curve_was_chasing_noise_and_more_rows_make_it_harmless():
    assert after("held-out RMSE of", caption("overfitting", "Through every point", noise=0)) < 0.01
    harmless = held_out(100, 11) < 1.25 * 25
    assert harmless[:30].all() and harmless.mean() > 0.95  # The lab has the first 30 seeds.


def test_an_added_point_joins_the_fit():
    town = data.simulated(12, seed=1)
    x, y = np.append(town.X, 2), np.append(town.y, 100)
    said = caption("overfitting", "A cubic", added=[[2, 100]])
    assert after("training RMSE of", said) == approx(rms(Polynomial.fit(x, y, 3)(x) - y), rel=5e-3)


def test_the_squared_error_to_expect_is_bias_squared_plus_variance_plus_noise_squared():
    fits = np.array([curve(14, 1, seed)(GRID) for seed in range(1, 301)])
    prices = truth(GRID) + np.random.default_rng(0).normal(0, 25, fits.shape)
    bias, variance = np.mean((fits.mean(axis=0) - truth(GRID)) ** 2), fits.var(axis=0).mean()
    assert np.mean((fits - prices) ** 2) == approx(bias + variance + 25**2, rel=0.02)
    said = caption("resamples")
    assert after("bias² is", said) == approx(bias, rel=0.1)
    assert after("variance", said) == approx(variance, rel=0.4)  # The lab has only 20 towns.


def test_flexibility_trades_bias_for_variance_and_more_rows_cut_the_variance():
    stiff = caption("resamples")
    free = caption("resamples", "Too flexible")
    fed = caption("resamples", "Too flexible, with more rows")
    assert "Bias is larger" in stiff and "Variance is larger" in free
    assert after("variance", free) > 10 * max(after("variance", text) for text in (stiff, fed))


def test_the_392_cars_bend_and_a_few_of_them_are_easily_overfitted():
    cars, errors = data.cars(), []
    for seed in range(100):
        rows = np.random.default_rng(seed).permutation(392)
        x, y = cars.X[rows, 0], cars.y[rows]
        errors.append([rms(Polynomial.fit(x[:30], y[:30], d)(x[30:]) - y[30:]) for d in (1, 2, 6)])
    line, bent, free = np.transpose(errors)
    assert np.mean(bent < line) > 0.8 and np.mean(bent < free) > 0.8
    assert len(cars.y) == 392 and says(10, "392 real cars")
    assert "underfits" in labs.overfitting(cars, rows=100, degree=1).frame().caption


@pytest.mark.parametrize("seed", range(1, 31, 3))
def test_a_degree_that_does_clearly_worse_than_a_lower_one_is_never_said_to_underfit(seed):
    errors = [rms(curve(12, degree, seed)(HELD.X[:, 0]) - HELD.y) for degree in range(9)]
    for degree in range(1, 9):
        if errors[degree] > 1.11 * min(errors[:degree]):
            said = caption("overfitting", degree=degree, seed=seed)
            gap = errors[degree] > 1.1 * after("training RMSE of", said)
            assert "underfits" not in said and "does better" in said and ("overfits" in said) == gap


def test_the_cars_overfit_between_the_two_dips_of_their_held_out_error():
    lab = labs.overfitting(data.cars(), rows=20)
    assert all("overfits: degree 2" in lab.frame(degree=degree).caption for degree in (3, 4))


@pytest.mark.parametrize("noise", [10, 30, 60])
def test_a_bend_is_announced_when_a_statistician_would_see_one(noise):
    town = data.simulated(60, noise, seed=3)
    for rows in range(8, 61, 3):
        order = np.argsort(town.X[:, 0])[:rows]
        terms, errors = np.polyfit(town.X[order, 0], town.y[order], 2, cov="unscaled")
        t = -terms[0] / (noise * errors[0, 0] ** 0.5)
        if not 2 <= t <= 4:
            assert ("arch" in caption("underfitting", rows=rows, noise=noise)) == (t > 2), rows


def test_a_fit_whose_training_error_is_the_higher_is_not_said_to_overfit():
    said = caption("overfitting", "A cubic", added=[[2.3, 170]])
    assert after("training RMSE of", said) > after("held-out RMSE of", said)
    assert "overfits" not in said and "does better" in said


def test_with_100_cars_the_simplest_good_degree_is_the_one_advised():
    said = labs.overfitting(data.cars(), rows=100, degree=1).frame().caption
    assert "degree 2 does better" in said and "seed changes nothing" in said


def test_with_100_cars_degrees_2_to_7_do_almost_equally_well():
    lab = labs.overfitting(data.cars(), rows=100)
    errors = [after("held-out RMSE of", lab.frame(degree=degree).caption) for degree in range(2, 8)]
    assert max(errors) < 1.03 * min(errors)
    assert says(10, "Degrees 2 to 7")


def test_the_first_picture_of_overfitting_does_not_show_what_higher_degrees_do():
    first = lab("overfitting").frame(degree=1)
    held_out_curves = re.findall(rf'd="([^"]*)"[^>]*stroke: {UNSEEN}; stroke-width: 2;', first.svg)
    assert sum(curve.count("L") for curve in held_out_curves) == 1  # from degree 0 to 1
    assert "overfits" not in first.caption


def test_more_rows_shrink_the_variance_of_a_line_and_not_its_bias():
    few = caption("resamples", rows=14)
    many = caption("resamples", rows=100)
    assert after("variance", many) < after("variance", few) / 5
    assert after("bias² is", many) == approx(after("bias² is", few), rel=0.05)


def test_r_squared_from_the_rmse_is_scikit_learns_and_can_be_negative():
    cars = data.cars()
    x = cars.X[:, 0]
    scores = []
    for degree in (1, 2, 6):
        rmse = maths.held_out_error(maths.polynomial(x, degree, x.min(), x.max()), cars.y, 30)
        predicted = Polynomial.fit(x[:30], cars.y[:30], degree)(x[30:])
        scores.append(r2_score(cars.y[30:], predicted))
        assert 1 - rmse**2 / cars.y[30:].var() == approx(scores[-1])
    assert scores[-1] < 0
    assert r2_score([-8, 8], [-4, 4]) == 0.75
    assert says(10, "1 − 16/64 = 0.75")


def test_the_worked_held_out_error_is_2_24():
    X = maths.with_ones([1, 2, 3, 4])
    assert maths.held_out_error(X, np.array([2, 3, 7, 4]), 2) == approx(2.24, abs=0.005)
    assert says(10, "= 2.24")
