"""Lesson 13: fits of the shipped table, and how sure their coefficients are."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import bootstrap, linregress, spearmanr
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lessons
from lessons import labs
from lessons.labs.lesson_13_bootstrap import weighted_slopes

from .course import caption, code_with, numbers, says
from .reckoning import rms

TABLE = lessons.load_table(
    lessons.data.HOUSES_FILE, target="price", features=["sqft", "beds", "baths"]
)


def peer(train):
    return make_pipeline(StandardScaler(), LinearRegression()).fit(train.X, train.y)


@pytest.mark.parametrize("method", ["normal", "batch", "sgd"])
def test_every_method_predicts_as_scikit_learn_does(method):
    train, held = TABLE.split(0.25)
    fit = lessons.fit(train.X, train.y, method)
    assert fit.status == "converged"
    assert fit.predict(held.X) == approx(peer(train).predict(held.X), rel=1e-5)


def test_on_any_split_the_fit_clearly_beats_the_mean_and_its_residuals_fan_out():
    for seed in range(20):
        train, held = TABLE.split(0.25, seed)
        predicted = lessons.fit(train.X, train.y).predict(held.X)
        assert rms(held.y - predicted) < 0.8 * rms(held.y - train.y.mean())
        assert spearmanr(predicted, np.abs(held.y - predicted)).statistic > 0


def test_indicators_for_all_but_one_type_are_not_collinear_with_the_ones():
    table = lessons.load_table(lessons.data.HOUSES_FILE, target="price", features=["sqft", "type"])
    types = np.loadtxt(lessons.data.HOUSES_FILE, str, delimiter=",", skiprows=1, usecols=3)
    X = np.insert(table.X, 0, 1, axis=1)
    assert np.linalg.matrix_rank(X) == X.shape[1] == len(set(types)) + 1


def test_once_each_coefficient_is_multiplied_by_its_spread_area_matters_much_more():
    theta = LinearRegression().fit(TABLE.X, TABLE.y).coef_
    assert (round(theta[0]), round(theta[1], -3)) == (158, -27_000)
    area, bedrooms, _ = np.abs(theta) * TABLE.X.std(axis=0)
    assert area > 4 * bedrooms
    assert says(13, "is 158") and says(13, "about −27,000")


def slope(x, y, axis=-1):
    x = x - x.mean(axis=axis, keepdims=True)
    return np.sum(x * y, axis=axis) / np.sum(x * x, axis=axis)


def test_the_labs_interval_is_scipys_and_holds_the_slope_of_all_the_houses():
    houses = lessons.data.houses()
    pair = (houses.X[:, 0], houses.y)
    low, high = bootstrap(pair, slope, paired=True, method="percentile", rng=0).confidence_interval
    own, _, _, *ends = numbers(caption("bootstrap"))
    assert own == round(linregress(*pair).slope) == 124
    assert ends == approx([low, high], rel=0.04)
    assert np.round(ends, -1).tolist() == np.round([low, high], -1).tolist() == [90, 180]
    assert round(linregress(TABLE.X[:, 0], TABLE.y).slope) == 139
    assert says(13, "is 124") and says(13, "about 90 to 180") and says(13, "slope of 139")


def test_a_bedrooms_slope_changes_sign_once_the_other_features_are_fitted():
    lab = labs.bootstrap(TABLE, feature=1)
    alone = numbers(lab.frame(others=False).caption)[0]
    assert alone == approx(linregress(TABLE.X[:, 1], TABLE.y).slope, abs=50)
    assert round(alone, -3) == 68_000 and says(13, "about +68,000")
    assert numbers(lab.frame(others=True).caption)[0] == -27_000
    assert "includes 0" not in lab.frame(others=True).caption
    assert "includes 0" in lab.frame(others=True, feature=2).caption


def test_the_lessons_own_bootstrap_puts_bedrooms_below_0_and_baths_on_both_sides():
    scope = {"np": np, "maths": lessons.maths, "table": TABLE}
    exec(code_with(13, "np.percentile"), scope)
    assert scope["high"][2] < 0
    assert scope["low"][3] < 0 < scope["high"][3]


@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(st.lists(st.integers(0, 3), min_size=12, max_size=12).filter(any))
def test_counting_a_row_twice_is_fitting_it_twice_and_too_few_rows_give_no_slope(times):
    X, y = np.hsplit(np.random.default_rng(0).normal(size=(12, 3)), [2])
    slopes = weighted_slopes(X, y[:, 0], np.array(times))
    if np.count_nonzero(times) < 3:
        assert np.isnan(slopes).all()
    else:
        repeated = LinearRegression().fit(X.repeat(times, axis=0), y.repeat(times))
        assert slopes == approx(repeated.coef_)


def test_the_learners_pieces_give_the_held_out_error_of_least_squares_to_three_digits():
    train, held = TABLE.split(0.25)
    mine = lessons.maths.fit_and_predict(train.X, train.y, held.X)
    assert rms(mine - held.y) == approx(rms(peer(train).predict(held.X) - held.y), rel=1e-4)
