"""Lesson 01: the hypothesis, the cost, and houses that the fit never saw."""

import re

import numpy as np
import pytest
from pytest import approx

from lessons import data, maths
from tests.lessons.labs.sweep import words

from .course import after, caption, lab, says, stops
from .reckoning import HOUSES, SALES, of, rms

UNSEEN = of(data.unseen_houses())


def test_with_x0_one_product_gives_the_whole_line():
    x = HOUSES.features
    assert maths.with_ones(x) @ [54, 124] == approx(54 + 124 * x[:, 0])


def test_without_x0_the_best_line_is_worse():
    through_origin = maths.least_squares(HOUSES.features, HOUSES.y)
    assert HOUSES.cost(np.append(0, through_origin)) > 1.05 * HOUSES.floor


def test_one_error_of_100_costs_twice_as_much_as_two_of_50():
    X, theta = np.ones((2, 1)), np.zeros(1)
    squares = [4 * maths.cost(X, np.array(y), theta) for y in ([50, 50], [0, 100])]
    assert squares == [5_000, 10_000]
    assert says(1, "5,000, and the other line's add up to 10,000")


def test_the_labs_score_is_half_the_mean_square():
    said = caption("fit_a_line", theta0=100, theta1=100)
    assert after("J =", said) == round(HOUSES.cost([100, 100]))
    assert after("RMSE of", said) == approx(HOUSES.miss([100, 100]), abs=0.05)


def test_the_three_invented_houses_have_the_errors_and_the_cost_in_the_table():
    X = maths.with_ones([1, 2, 3])
    y = np.array([170, 330, 400])
    assert (X @ [100, 100] - y).tolist() == [30, -30, 0]
    assert maths.cost(X, y, np.array([100, 100])) == 300
    assert says(1, "| 2 | 330 | 300 | −30 | 900 |") and says(1, "so J = 300")
    assert round(rms(X @ [100, 100] - y)) == 24 and says(1, "roughly 24 thousand")


def test_the_line_that_the_text_names_is_at_stops_of_both_sliders():
    assert 100 in stops("fit_a_line", "theta0")
    assert 100 in stops("fit_a_line", "theta1")
    assert says(1, "100 + 100x")


def test_the_mean_square_gives_the_rmse_and_the_mse():
    shown = " ".join(word.text for word in words(lab("fit_a_line").frame(theta0=0, theta1=90).svg))
    assert after("RMSE = side =", shown) == approx(HOUSES.miss([0, 90]), rel=5e-3)
    assert after("MSE = side² =", shown) == approx(2 * HOUSES.cost([0, 90]), rel=1e-4)


def drawn_sides(theta):
    """The width and height of each shape that has four corners, in the order drawn."""
    svg = lab("fit_a_line").frame(theta0=theta[0], theta1=theta[1]).svg
    corner = r"\s*(-?[\d.]+) (-?[\d.]+)\s*"
    shapes = re.findall(f"M{corner}L{corner}L{corner}L{corner}z", svg)
    return np.ptp(np.array(shapes, float).reshape(-1, 4, 2), axis=1)


def test_the_squares_are_square_and_the_packed_ones_are_in_proportion_to_the_errors():
    sides = drawn_sides([100, 100])
    assert len(sides) == 3 + 50 + 1
    assert sides[:, 0] == approx(sides[:, 1], abs=0.2)
    errors = np.abs(HOUSES.X @ [100, 100] - HOUSES.y)
    packed = sides[3:-1, 0]
    assert packed == approx(errors * packed.max() / errors.max(), abs=0.2)


def test_the_best_line_rounds_to_54_and_124_and_has_an_rmse_of_82():
    assert HOUSES.best.round().tolist() == [54, 124]
    assert round(HOUSES.miss(HOUSES.best)) == 82
    assert says(1, "about 82 thousand") and says(1, "θ₀ = 54 and θ₁ = 124")
    assert says(1, f"J = {HOUSES.floor:,.0f}")


def test_the_sliders_can_come_within_1_per_cent():
    assert "within 1%" in caption("fit_a_line", theta0=54, theta1=124)
    for theta0 in (30, 50, 70):
        for theta1 in (110, 116, 128, 134):
            is_close = HOUSES.cost([theta0, theta1]) <= 1.01 * HOUSES.floor
            assert ("within 1%" in caption("fit_a_line", theta0=theta0, theta1=theta1)) == is_close


def test_the_882_unseen_houses_are_the_rest_of_the_sales():
    assert (len(HOUSES.y), len(UNSEEN.y)) == (50, 882)
    assert np.sort(np.append(HOUSES.y, UNSEEN.y)) == approx(np.sort(SALES.y) / 1000)
    assert says(1, "882 other sales")


def test_the_lab_predicts_for_unseen_houses_and_gives_their_rmse():
    said = caption("unseen_houses")
    assert after("predicts", said) == 54 + 2 * 124
    assert after("training set, and", said) == approx(UNSEEN.miss([54, 124]), abs=0.05)


def test_the_test_rmse_is_larger_both_by_the_choice_of_line_and_by_the_scatter_of_the_houses():
    training = HOUSES.miss(HOUSES.best)
    test = UNSEEN.miss(HOUSES.best)
    best_possible = UNSEEN.miss(UNSEEN.best)
    assert training < best_possible < test
    assert says(1, f"{training:.1f} on the training set, and {test:.1f} on the test set")
    assert says(1, f"their own best line has an RMSE of {best_possible:.0f}.")


def test_the_prediction_is_written_above_the_panel_where_no_line_can_cross_it():
    (drawn,) = (word for word in words(lab("unseen_houses").frame().svg) if "302" in word.text)
    backdrop = words(lab("unseen_houses").spec["backdrop"])
    (title,) = (word for word in backdrop if word.text == "The RMSE")
    assert drawn.corners[:, 1].max() == approx(title.corners[:, 1].max(), abs=1)


def test_a_line_that_peeks_does_little_better():
    assert UNSEEN.miss(UNSEEN.best) > 0.95 * UNSEEN.miss(HOUSES.best)
    assert says(1, "less than 5%")


@pytest.mark.parametrize("theta", [(54, 124), (-196, -126), (304, 374)])
def test_all_50_squares_are_drawn_at_the_scale_that_their_title_gives(theta):
    svg = lab("fit_a_line").frame(theta0=theta[0], theta1=theta[1]).svg
    (title,) = (word.text for word in words(svg) if word.text.startswith("All 50 squares"))
    ticks = {word.text: word.corners[0, 1] for word in words(lab("fit_a_line").spec["backdrop"])}
    errors = np.abs(HOUSES.X @ theta - HOUSES.y)
    full_size = errors * (ticks["200"] - ticks["400"]) / 200
    packed = drawn_sides(theta)[-51:-1, 0]
    assert packed == approx(full_size * after(" at ", title) / 100, abs=0.2)
