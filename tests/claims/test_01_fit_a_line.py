"""Lesson 01: the hypothesis, the cost, and houses that the fit never saw."""

import numpy as np
from pytest import approx

from lessons import data, maths

from .course import after, caption, says
from .reckoning import HOUSES, SALES, of, rms

UNSEEN = of(data.unseen_houses())


def test_with_x0_one_product_gives_the_whole_line():
    x = HOUSES.features
    assert maths.with_ones(x) @ [54, 124] == approx(54 + 124 * x[:, 0])


def test_without_x0_the_best_line_is_worse():
    through_origin = maths.least_squares(HOUSES.features, HOUSES.y)
    assert HOUSES.cost(np.append(0, through_origin)) > 1.05 * HOUSES.floor


def test_one_miss_of_100_costs_twice_as_much_as_two_of_50():
    X, theta = np.ones((2, 1)), np.zeros(1)
    squares = [4 * maths.cost(X, np.array(y), theta) for y in ([50, 50], [0, 100])]
    assert squares == [5_000, 10_000]
    assert says(1, "5,000, against 10,000")


def test_the_labs_score_is_half_the_mean_square():
    said = caption("fit_a_line", theta0=100, theta1=100)
    assert after("J =", said) == round(HOUSES.cost([100, 100]))
    assert after("misses by", said) == approx(HOUSES.miss([100, 100]), abs=0.05)


def test_the_best_line_rounds_to_54_and_124_and_misses_by_82():
    assert HOUSES.best.round().tolist() == [54, 124]
    assert round(HOUSES.miss(HOUSES.best)) == 82
    assert says(1, "about 82 thousand")


def test_the_sliders_can_come_within_1_per_cent():
    assert "within 1%" in caption("fit_a_line", theta0=54, theta1=124)
    assert "within 1%" not in caption("fit_a_line", "Through the origin")


def test_the_882_unseen_houses_are_the_rest_of_the_sales():
    assert (len(HOUSES.y), len(UNSEEN.y)) == (50, 882)
    assert np.sort(np.append(HOUSES.y, UNSEEN.y)) == approx(np.sort(SALES.y) / 1000)
    assert says(1, "882 more sales")


def test_the_lab_predicts_for_unseen_houses_and_misses_them_by_a_little_more():
    said = caption("unseen_houses")
    assert after("predicts", said) == 54 + 2 * 124
    assert after("has not by", said) == approx(UNSEEN.miss([54, 124]), abs=0.05)
    assert 1 < UNSEEN.miss(HOUSES.best) / HOUSES.miss(HOUSES.best) < 1.1


def test_a_line_that_peeks_does_little_better():
    assert UNSEEN.miss(UNSEEN.best) > 0.95 * UNSEEN.miss(HOUSES.best)


def test_the_unseen_miss_is_the_larger_for_about_two_samples_in_three():
    random, larger = np.random.default_rng(0), []
    for _ in range(500):
        rows = random.permutation(932)
        x, y = SALES.features[rows, 0], SALES.y[rows]
        errors = np.polyval(np.polyfit(x[:50], y[:50], 1), x) - y
        larger.append(rms(errors[50:]) > rms(errors[:50]))
    assert 0.6 < np.mean(larger) < 0.75
