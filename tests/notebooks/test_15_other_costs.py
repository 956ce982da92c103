"""Lesson 15: likelihood, robust costs, weight decay and the gradient check."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import optimize, special, stats
from sklearn.linear_model import QuantileRegressor, Ridge

from lessons import maths
from lessons.labs.lesson_15 import BELL_AREAS, OTHER_AREAS, houses_near
from tests.notebooks.course import names_above

from .course import after, caption, says, stops
from .reckoning import HOUSES

AREA, PRICE = HOUSES.X[:, 1], HOUSES.y
Z = maths.with_ones(stats.zscore(AREA))


def slopes(preset=None, **values):
    """By the squared cost, Huber's, and the absolute cost."""
    said = caption("three_costs", preset, **values)
    return [after(words, said) for words in ("slope is", "squared cost,", "Huber's, and")]


def best_huber(X, y, delta):
    start = np.linalg.lstsq(X, y)[0]
    tight = {"xtol": 1e-14, "ftol": 1e-14, "max_nfev": 5000}
    return optimize.least_squares(
        lambda theta: X @ theta - y, start, loss="huber", f_scale=delta, **tight
    ).x


@pytest.mark.parametrize("sigma", [60, 100, 150])
def test_the_likelihood_is_the_product_of_the_bells_and_peaks_at_least_squares(sigma):
    houses = houses_near(BELL_AREAS)
    best_slope, intercept = np.polyfit(houses.x, houses.y, 1)

    def product(slope):
        return stats.norm.pdf(houses.y, intercept + slope * houses.x, sigma).prod()

    for slope in stops("likelihood", "theta1")[::12]:
        shown = after("likelihood is", caption("likelihood", theta1=slope, sigma=sigma))
        assert shown == approx(100 * product(slope) / product(best_slope), rel=0.05)
        assert shown <= 100
    assert "is 100% of its peak" in caption("likelihood", "Most likely", sigma=sigma)


def test_the_worked_likelihood():
    bars = stats.norm.pdf([30, -30, 0], scale=30) / stats.norm.pdf(0, scale=30)
    assert bars == approx([0.607, 0.607, 1], abs=5e-4)
    assert np.log(bars.prod()) == approx(-1) and bars.prod() == approx(0.368, abs=5e-4)
    assert says(15, "0.607, 0.607 and 1. Their product is 0.368")


@pytest.mark.parametrize("delta", [30, 80, 400])
@pytest.mark.parametrize("area", [0.5, 2.0, 3.3, 4.0])
def test_each_line_in_the_lab_is_the_best_by_its_own_cost(area, delta):
    others = houses_near(OTHER_AREAS)
    for price in (20, 300, 440, 700, 1600):
        x, y = np.append(others.x, area), np.append(others.y, price)
        median_line = QuantileRegressor(alpha=0).fit(x[:, None], y)
        huber = best_huber(maths.with_ones(x), y, delta)
        best = [np.polyfit(x, y, 1)[0], huber[1], median_line.coef_[0]]
        assert slopes(price=price, area=area, delta=delta) == approx(best, abs=0.6)


def test_all_three_lines_follow_the_house_at_first_and_then_only_the_squared_one():
    ordinary, far, further = map(slopes, ["An ordinary price", "Far above", "Further still"])
    assert np.ptp(ordinary) <= 20
    assert (np.array(far) > ordinary).all()
    assert further[0] > far[0] + 50 and further[1:] == far[1:]


def test_the_largest_delta_gives_the_squared_costs_line():
    squared, huber, _ = slopes("A large δ", delta=stops("three_costs", "delta")[-1])
    assert huber == squared > slopes("A large δ")[1]


def test_a_very_wrong_area_ruins_the_robust_fits_too():
    x = np.where(np.arange(50) == 21, 100 * AREA, AREA)
    assert QuantileRegressor(alpha=0).fit(x[:, None], PRICE).coef_[0] < 10
    assert best_huber(maths.with_ones(x), PRICE, 80)[1] < 10


def test_the_worked_huber_gradient():
    X, y = maths.with_ones([1, 2, 3]), -np.array([20, -40, 400])
    assert maths.huber_gradient(X, y, np.zeros(2), 80) == approx([20, 60])
    assert says(15, "(20, 60)")


@settings(derandomize=True, deadline=None, database=None, max_examples=25)
@given(st.integers(0, 999), st.floats(0.1, 5))
def test_hubers_cost_is_scipys_and_its_gradient_is_that_costs_slope(seed, delta):
    rng = np.random.default_rng(seed)
    X, y, theta = rng.normal(size=(9, 3)), rng.normal(size=9), rng.normal(size=3)

    def scipys(X, y, theta):
        return special.huber(delta, X @ theta - y).mean()

    slope = optimize.approx_fprime(theta, partial(scipys, X, y))
    assert maths.huber_cost(X, y, theta, delta) == approx(scipys(X, y, theta))
    assert maths.huber_gradient(X, y, theta, delta) == approx(slope, abs=1e-5)
    assert maths.numerical_gradient(scipys, X, y, theta, 1e-6) == approx(slope, abs=1e-5)


def test_one_wrong_digit_ruins_only_the_squared_fit_and_the_loop_finds_each_best_line():
    lesson = names_above(15, "huber_gradient")
    assert (PRICE[21], lesson["mistyped"][21]) == approx((541, 5410))
    row_10_mistyped = np.where(np.arange(50) == 10, 10 * PRICE, PRICE)
    changes = {}
    for name, (cost, gradient, alpha) in lesson["choices"].items():
        found = []
        for y in (PRICE, lesson["mistyped"], row_10_mistyped):
            theta, costs = lesson["minimise"](cost, gradient, Z, y, np.zeros(2), alpha, 1000)
            lowest = optimize.minimize(partial(cost, Z, y), theta, method="Nelder-Mead").fun
            assert costs[-1] == approx(lowest, rel=1e-3)
            assert (np.ptp(costs[-50:]) > 1e-6) == (name == "absolute")  # It alone jumps about.
            found.append(theta[1])
        changes[name] = np.array(found[1:]) / found[0] - 1
    assert changes["squared"][0] > 2 and says(15, "more than triples")
    for robust in ("Huber", "absolute"):
        assert changes[robust][0] == approx(0, abs=0.005)
        assert 0 < changes[robust][1] < changes["squared"][1] / 2


def test_a_decay_of_d_is_ridge_with_lambda_m_times_d():
    lesson = names_above(15, "huber_gradient")
    theta, _ = lesson["minimise"](lesson["cost"], lesson["gradient"], Z, PRICE, [0, 0], 0.1, 300)
    theirs = Ridge(alpha=50 * 0.5).fit(Z[:, 1:], PRICE)
    assert theta == approx([theirs.intercept_, *theirs.coef_])
    assert theta == approx(maths.ridge(Z, PRICE, 25))


def test_the_gradient_check_finds_a_decayed_intercept_except_at_zero():
    lesson = names_above(15, "huber_gradient")
    for theta, wrong in [(np.array([200.0, 50.0]), [True, False]), (np.zeros(2), [False, False])]:
        measured = maths.numerical_gradient(lesson["cost"], Z, PRICE, theta, 1e-4)
        assert measured == approx(lesson["gradient"](Z, PRICE, theta), abs=1e-5)
        faulty = maths.gradient(Z, PRICE, theta) + 0.5 * theta
        assert list(~np.isclose(faulty, measured)) == wrong


def test_the_worked_finite_difference():
    measured = maths.numerical_gradient(lambda X, y, t: t[0] ** 3, None, None, np.array([2.0]), 0.1)
    assert measured == approx([12.01])
    assert says(15, "= 12.01") and says(15, f"gives {(2.1**3 - 8) / 0.1:.2f}")
