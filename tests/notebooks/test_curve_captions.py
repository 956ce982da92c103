"""What the captions of lessons 10 and 11 say of a fit, against numpy's own fits and the truth."""

import numpy as np
import pytest
from numpy.polynomial import Polynomial

from lessons import data, labs

from .course import after, caption
from .reckoning import rms

AREAS = np.linspace(0.2, 5, 200)
TRUTH = 500 * (1 - np.exp(-AREAS / 1.2))


def fitted(rows, degree, seed, noise):
    town = data.simulated(rows, noise, seed)
    return Polynomial.fit(town.X[:, 0], town.y, degree)


def rmse(curve, town):
    return rms(curve(town.X[:, 0]) - town.y)


@pytest.mark.parametrize(
    ("rows", "noise", "seed"),
    [
        (12, 0, 1),
        (4, 0, 2),
        (100, 0, 3),
        (6, 5, 4),
        (12, 25, 5),
        (40, 25, 6),
        (5, 60, 7),
        (99, 60, 8),
    ],
)
def test_a_degree_is_called_underfitting_overfitting_or_good_only_when_it_is(rows, noise, seed):
    train = data.simulated(rows, noise, seed)
    held = data.simulated(300, noise, seed=0)
    curves = [fitted(rows, degree, seed, noise) for degree in range(min(rows, 16))]
    rmses = np.array([rmse(curve, held) for curve in curves])
    for degree, curve in enumerate(curves):
        said = caption("overfitting", degree=degree, rows=rows, noise=noise, seed=seed)
        if "underfits" in said:
            nearest_possible = Polynomial.fit(AREAS, TRUTH, degree)
            assert rms(nearest_possible(AREAS) - TRUTH) > max(2, noise / 3), said
        if "overfits" in said:
            assert rmse(curve, train) < rmses[degree], said
            assert after("overfits: degree", said) < degree, said
        if "does better" in said:
            better = int(said.split(" does better")[0].split()[-1])
            assert rmses[better] < rmses[degree], said
        else:
            assert "as good as any" in said
            assert rmses[degree] < max(1.11 * rmses.min(), rmses.min() + 2.5), said


def test_a_curve_that_lies_on_the_truth_is_not_said_to_underfit():
    assert rms(fitted(12, 7, seed=1, noise=0)(AREAS) - TRUTH) < 1
    assert "as good as any" in caption("overfitting", degree=7, noise=0)


@pytest.mark.parametrize(("rows", "noise"), [(12, 0), (12, 25), (30, 5), (30, 60), (100, 25)])
def test_bias_or_variance_is_blamed_only_when_the_twenty_fits_show_it(rows, noise):
    for degree in range(10):
        fits = np.array([fitted(rows, degree, seed, noise)(AREAS) for seed in range(1, 21)])
        bias = rms(fits.mean(axis=0) - TRUTH)
        scatter = rms(fits - fits.mean(axis=0))
        said = caption("resamples", degree=degree, rows=rows, noise=noise)
        if "wrong together" in said:
            assert bias > max(scatter, 3), said
        elif "own town's rows" in said:
            assert scatter > max(bias, 3), said
        elif "tiny" in said:
            assert rms(fits - TRUTH) < 6, said
        elif "small beside" in said:
            assert rms(fits - TRUTH) < 0.6 * noise, said
        else:
            assert 0.5 < bias / scatter < 2, said


def test_fits_that_lie_on_the_truth_are_not_called_wrong():
    assert "close to the truth" in caption("resamples", degree=6, noise=0)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_step_named_as_best_has_the_lowest_held_out_error_of_a_real_descent(seed):
    def powers(town):
        return np.vander((town.X[:, 0] - 2.6) / 2.4, 12, increasing=True)

    train = data.simulated(14, seed=seed)
    held = data.simulated(300, seed=0)
    X = powers(train)
    X_held = powers(held)
    rate = 1 / np.linalg.norm(X, 2) ** 2
    theta = np.zeros(12)
    rmses = [np.inf]
    for _ in range(10_000):
        theta = theta - rate * X.T @ (X @ theta - train.y)
        rmses.append(rms(X_held @ theta - held.y))
    for steps in (3, 100, 10_000):
        said = caption("early_stopping", steps=steps, seed=seed)
        named = steps if "never been lower" in said else int(after("near step", said))
        assert rmses[named] < 1.01 * min(rmses[: steps + 1]), said


def test_a_ridge_that_penalises_the_intercept_is_seen_at_any_lambda_once_it_is_redefined(
    monkeypatch,
):
    def with_intercept_weighted(weight):
        def ridge(X, y, lam):
            penalty = np.diag([weight] + [1] * (X.shape[1] - 1))
            return np.linalg.solve(X.T @ X + lam * penalty, X.T @ y)

        monkeypatch.setattr("__main__.ridge", ridge, raising=False)
        return ridge

    lab = labs.ridge(ridge=with_intercept_weighted(0))
    assert "passes its check" in lab.frame().caption
    before = after("training RMSE of", lab.frame(lam=10).caption)
    with_intercept_weighted(1)
    assert "not right yet" in lab.frame().caption
    assert after("training RMSE of", lab.frame(lam=10).caption) > 2 * before
