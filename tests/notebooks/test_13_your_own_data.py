"""Lesson 13: three fits of the shipped table, judged on held-out rows."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import spearmanr
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lessons

from .course import says
from .reckoning import SALES, rms

TABLE = lessons.load_table(
    lessons.data.HOUSES_FILE, target="price", features=["sqft", "beds", "baths"]
)


def peer(train):
    return make_pipeline(StandardScaler(), LinearRegression()).fit(train.X, train.y)


@pytest.mark.parametrize("method", ["normal", "batch", "sgd"])
def test_every_method_predicts_as_the_quoted_scikit_learn_lines_do(method):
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


def test_once_each_theta_is_multiplied_by_its_spread_area_wins_easily():
    assert (round(SALES.best[1], -1), round(SALES.best[2], -3)) == (160, -26_000)
    area, bedrooms = np.abs(SALES.best[1:]) * SALES.features.std(axis=0)
    assert area > 4 * bedrooms and SALES.features[:, 0].max() < 5000
    assert says(13, "is 160") and says(13, "−26,000") and says(13, "under 5,000")


def test_the_learners_pieces_give_the_held_out_error_of_least_squares_to_three_digits():
    train, held = TABLE.split(0.25)
    mine = lessons.maths.fit_and_predict(train.X, train.y, held.X)
    assert rms(mine - held.y) == approx(rms(peer(train).predict(held.X) - held.y), rel=1e-4)
