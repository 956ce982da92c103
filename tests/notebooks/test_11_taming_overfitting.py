"""Lesson 11: more rows, ridge, early stopping and cross-validation."""

import re

import numpy as np
from pytest import approx
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from downhill_kit.drawing import FIT
from lessons import data, labs, maths
from tests.lessons.labs.sweep import words

from .course import after, caption, says
from .reckoning import rms


def powers(rows, seed):
    town = data.simulated(rows, seed=seed)
    return np.vander((town.X[:, 0] - 2.6) / 2.4, 12, increasing=True), town.y


X_NEW, Y_NEW = powers(300, 0)
TOWNS = [powers(14, seed) for seed in range(1, 101)]


def rmses(name, preset=None, **values):
    said = caption(name, preset, **values)
    return after("training RMSE of", said), after("held-out RMSE of", said)


def new_rmse(thetas):
    return rms(thetas @ X_NEW.T - Y_NEW, axis=-1)


def test_with_more_rows_the_two_errors_close_on_the_noise_from_opposite_sides():
    few, many = rmses("learning_curve"), rmses("learning_curve", "Many rows")
    assert few[0] < many[0] < 25 < many[1] < few[1]
    assert many == approx((25, 25), rel=0.06)


def test_more_rows_do_not_help_a_line():
    few, many = (rmses("learning_curve", f"A line, {count} rows")[1] for count in ("few", "many"))
    assert many > 0.95 * few > 2 * 25


def test_the_labs_ridge_is_scikit_learns():
    X, y = TOWNS[0]
    peer = Ridge(alpha=0.1).fit(X[:, 1:], y)
    expected = rms(peer.predict(X[:, 1:]) - y), rms(peer.predict(X_NEW[:, 1:]) - Y_NEW)
    assert rmses("ridge", "A mild penalty") == approx(expected, rel=0.01)


def test_as_the_penalty_grows_theta_shrinks_and_the_training_error_rises():
    for X, y in TOWNS[:20]:
        thetas = np.array([maths.ridge(X, y, lam) for lam in np.geomspace(1e-6, 1e3, 10)])
        assert (np.diff(np.linalg.norm(thetas[:, 1:], axis=1)) < 0).all()
        assert (np.diff(rms(thetas @ X.T - y, axis=1)) > 0).all()


def test_an_enormous_penalty_leaves_a_level_line_at_the_mean():
    X, y = TOWNS[0]
    assert X_NEW @ maths.ridge(X, y, 1e12) == approx(y.mean())


def test_descent_goes_from_underfitting_through_a_good_fit_to_overfitting():
    steps = np.array([1, 100, 10**10])
    soon, good, late = np.transpose(
        [
            new_rmse(maths.thetas_after(X, y, len(y) / np.linalg.norm(X, 2) ** 2, steps))
            for X, y in TOWNS
        ]
    )
    assert (good < soon / 2).mean() > 0.95 and (good < late).mean() > 0.95
    shown = [rmses("early_stopping", steps=int(count))[1] for count in steps]
    assert all(rmses("early_stopping", end)[1] > 2 * shown[1] for end in ("Too soon", "Too late"))
    assert shown == approx([soon[0], good[0], late[0]], rel=0.05)


def test_cross_validation_tames_the_curve_and_its_winning_score_errs_both_ways():
    scores, tested, wild = [], [], []
    for X, y in TOWNS:
        score, lam = min((maths.cross_validate(X, y, lam, 7), lam) for lam in np.logspace(-3, 2, 6))
        scores.append(score)
        tested.append(new_rmse(maths.ridge(X, y, lam)))
        wild.append(new_rmse(maths.least_squares(X, y)))
    assert np.median(tested) < 1.3 * 25 and np.median(wild) > 5 * 25
    assert 0.35 < np.mean(np.less(scores, tested)) < 0.65


def test_the_lowest_of_200_test_errors_flatters_its_model():
    thetas = np.array([maths.ridge(X, y, lam) for X, y in TOWNS for lam in (0.03, 0.3)])
    flattered = []
    for seed in range(200, 300):
        X_test, y_test = powers(20, seed)
        scores = rms(thetas @ X_test.T - y_test, axis=1)
        flattered.append(scores.min() < new_rmse(thetas[scores.argmin()]))
    assert np.mean(flattered) > 0.7


def test_a_line_on_14_rows_has_a_held_out_rmse_of_about_57():
    assert rmses("learning_curve", "A line, few rows")[1] == approx(57, abs=1)
    assert says(11, "about 57")


def test_with_almost_no_penalty_several_thetas_of_each_sign_pass_10_000():
    X, y = TOWNS[0]
    slopes = Ridge(alpha=1e-8, solver="svd").fit(X[:, 1:], y).coef_
    assert (slopes > 10_000).sum() >= 2
    assert (slopes < -10_000).sum() >= 2
    assert says(11, "over 10,000")


def test_in_the_worked_ridge_a_penalty_of_2_halves_the_slope_and_keeps_the_intercept():
    peer = Ridge(alpha=2).fit([[-1], [1]], [1, 5])
    assert (peer.intercept_, *peer.coef_) == approx((3, 1))
    assert says(11, "With λ = 2, θ = (3, 1)")


def test_the_table_of_folds_is_the_one_that_the_exercise_uses():
    split = PredefinedSplit(np.arange(7) % 3)
    for fold, parts in enumerate(split.split()):
        fitted, predicted = (", ".join(map(str, rows)) for rows in parts)
        assert says(11, f"| {fold} | {fitted} | {predicted} |")
    X, y = powers(7, seed=1)
    predictions = cross_val_predict(Ridge(alpha=0.1), X[:, 1:], y, cv=split)
    assert maths.cross_validate(X, y, 0.1, 3) == approx(rms(predictions - y))


def test_the_star_of_cross_validation_usually_stands_where_the_held_out_error_is_low():
    low = []
    for seed, (X, y) in enumerate(TOWNS[:30], start=1):
        chosen = after("choose λ =", caption("ridge", seed=seed, validate=True))
        low.append(new_rmse(maths.ridge(X, y, chosen)) < 1.5 * 25)
    assert np.mean(low) > 0.75


def test_scaling_the_area_cures_the_clinics_runs_and_z_scores_of_its_powers_do_not():
    def rmse_after_60_steps(X, y):
        theta = np.array([y.mean(), 0, 0, 0, 0])
        alpha = 0.7 * 2 * len(y) / np.linalg.norm(X, 2) ** 2
        for _ in range(60):
            theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        return rms(X @ theta - y)

    noise = 18
    for seed in range(1, 11):
        town = data.simulated(80, noise=noise, seed=seed)
        raw_powers = town.X ** [1, 2, 3, 4]
        z_scores = (raw_powers - raw_powers.mean(axis=0)) / raw_powers.std(axis=0)
        scaled_first = np.vander((town.X[:, 0] - 2.6) / 2.4, 5, increasing=True)
        assert rmse_after_60_steps(maths.with_ones(z_scores), town.y) > 1.3 * noise
        assert rmse_after_60_steps(scaled_first, town.y) < 1.3 * noise
    assert says(11, "scale the area first, and then take its powers.")


def test_the_key_stays_above_a_learners_curve_that_sinks_to_zero():
    def penalises_the_intercept(X, y, lam):
        return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)

    sinking = labs.ridge(ridge=penalises_the_intercept, lam=1000)
    svg = sinking.frame().svg
    written = words(sinking.spec["backdrop"]) + words(svg)
    sinking.close()
    key = [word for word in written if word.text[0] in "×●—"]
    curve = re.search(rf'd="([^"]*)"[^>]*stroke: {FIT}; stroke-width: 2.4', svg)[1]
    depths = np.array(re.findall(r"[\d.]+", curve), float)[1::2]
    assert len(key) == 3
    assert max(word.corners[:, 1].max() for word in key) < depths.min()
