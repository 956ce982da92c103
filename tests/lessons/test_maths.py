"""lessons.maths against derivations, exact arithmetic, published figures and scikit-learn."""

from fractions import Fraction
from itertools import islice
from math import prod

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression, Ridge, SGDRegressor
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer
from sklearn.preprocessing import StandardScaler

from lessons import maths
from tests import ROOT

PORTLAND = ROOT.parent / "shared/reference/tables/ex1data2.txt"
quick = settings(derandomize=True, deadline=None, database=None, max_examples=30)
seeds = st.integers(0, 10**6)


def problem(seed=0, m=40, n=3):
    random = np.random.default_rng(seed)
    X = maths.with_ones(random.normal(0.3, random.uniform(0.7, 1.5, n), (m, n)))
    return X, X @ random.normal(size=n + 1) + random.normal(size=m), random.normal(size=n + 1)


def theta_of(model):
    return np.append(model.intercept_, model.coef_)


def best(X, y):
    return theta_of(LinearRegression().fit(X[:, 1:], y))


def test_cost_is_half_the_mean_squared_error():
    X, y, theta = maths.with_ones([1, 2]), np.array([0, 9]), np.array([1, 2])  # errors: 3 and -4
    assert maths.cost(X, y, theta) == 25 / 4
    assert maths.rmse(X, y, theta) == pytest.approx(12.5**0.5)


@quick
@given(seeds)
def test_gradient_and_hessian_match_finite_differences(seed):
    X, y, theta = problem(seed)

    def differences(f):
        return [(f(X, y, theta + h) - f(X, y, theta - h)) / 2e-4 for h in 1e-4 * np.eye(4)]

    assert_allclose(maths.gradient(X, y, theta), differences(maths.cost), atol=1e-8)
    assert_allclose(maths.batch_slope(X, y)(theta), differences(maths.cost), atol=1e-8)
    assert_allclose(maths.hessian(X), differences(maths.gradient), atol=1e-8)


@quick
@given(seeds)
def test_excess_cost_is_the_height_above_the_minimum(seed):
    X, y, theta = problem(seed)
    bottom = best(X, y)
    height = maths.cost(X, y, theta) - maths.cost(X, y, bottom)
    excess = maths.excess_cost(maths.hessian(X), bottom, np.array([theta, bottom]))
    assert_allclose(excess, [height, 0])


@quick
@given(seeds)
def test_descent_from_anywhere_and_the_closed_forms_agree_with_scikit_learn(seed):
    X, y, start = problem(seed)
    slope = maths.batch_slope(X, y)
    update = maths.plain(slope, maths.alpha_limit(maths.hessian(X)) / 2)
    run = maths.descend(update, start, 5000, lambda _, new: maths.gradient_small(slope(new), 1e-11))
    assert run.status == "converged"
    for theta in run.thetas[-1], maths.normal_equation(X, y), maths.least_squares(X, y):
        assert_allclose(theta, best(X, y), atol=1e-9)


def test_each_step_multiplies_the_gap_by_one_minus_alpha_h():
    X, y, start = problem()
    run = maths.descend(lambda theta: maths.step(X, y, theta, 0.1), start, 7)
    shrink = np.eye(4) - 0.1 * X.T @ X / 40
    gaps = [np.linalg.matrix_power(shrink, t) @ (start - best(X, y)) for t in range(8)]
    assert run.status == "out of steps"
    assert_allclose(run.thetas - best(X, y), gaps)


@pytest.mark.skipif(not PORTLAND.exists(), reason="the reference tables are not here")
@pytest.mark.parametrize("printed", [(71.27, 0.1345), (89.60, 0.1392, -8.738)])
def test_scaled_descent_gives_the_published_portland_fits(printed):
    rows = np.loadtxt(PORTLAND, delimiter=",")
    raw, y = rows[:, : len(printed) - 1], rows[:, 2] / 1000
    X = maths.with_ones(maths.standardize(raw, raw))
    run = maths.descend(maths.plain(maths.batch_slope(X, y), 0.5), np.zeros(len(printed)), 200)
    theta = maths.unscale(run.thetas[-1], raw.mean(axis=0), raw.std(axis=0))
    assert tuple(float(f"{t:.4g}") for t in theta) == printed


@pytest.mark.parametrize("seed", range(5))
def test_alpha_limit_is_the_edge_between_converging_and_diverging(seed):
    X, y, start = problem(seed)
    limit, slope = maths.alpha_limit(maths.hessian(X)), maths.batch_slope(X, y)
    below, above = (maths.descend(maths.plain(slope, k * limit), start, 4000) for k in (0.99, 1.01))
    assert_allclose(below.thetas[-1], best(X, y))
    assert above.status == "diverged"
    assert np.linalg.norm(above.thetas[-2]) <= maths.BOUND < np.linalg.norm(above.thetas[-1])


def test_a_run_that_reaches_nan_has_diverged_whatever_the_stopping_rule_says():
    run = maths.descend(lambda theta: theta * np.nan, np.ones(2), 5, lambda old, new: True)
    assert (run.status, len(run.thetas)) == ("diverged", 2)


def test_condition_number_is_the_square_of_that_of_x():
    X, _, _ = problem()
    assert maths.condition_number(maths.hessian(X)) == pytest.approx(np.linalg.cond(X) ** 2)


def test_decay_divides_alpha_by_one_more_each_step():
    run = maths.descend(maths.plain(np.ones_like, 6, decay=1), np.zeros(1), 3)
    assert_allclose(run.thetas[:, 0], [0, -6, -9, -11])


def test_stopping_rules_fire_only_inside_their_thresholds():
    assert maths.theta_settled(np.zeros(2), np.array([1.9, -1.9]), 2)
    assert not maths.theta_settled(np.zeros(2), np.array([0, -2]), 2)
    assert [maths.cost_settled(5, new, 1) for new in (4, 4.5, 5, 5.1)] == [False, True, True, False]
    assert [maths.gradient_small(np.array([3, -4]), limit) for limit in (5, 5.1)] == [False, True]


def test_standardize_uses_the_training_rows_and_survives_a_constant_column():
    train, new = (np.c_[problem(seed)[0], np.full(40, 0.1)] for seed in (0, 1))
    expected = StandardScaler().fit(train).transform(new)
    assert_allclose(maths.standardize(train, new), expected, atol=1e-12)


@quick
@given(seeds)
def test_unscaled_theta_predicts_the_same_on_raw_rows(seed):
    X, _, theta = problem(seed)
    raw = X[:, 1:] * [1, 100, 0.01] + 7
    unscaled = maths.unscale(theta, raw.mean(axis=0), raw.std(axis=0))
    expected = maths.with_ones(maths.standardize(raw, raw)) @ theta
    assert_allclose(maths.with_ones(raw) @ unscaled, expected, atol=1e-9)


def test_stochastic_descent_and_its_average_match_sgdregressor():
    X, y, _ = problem()
    options = {"penalty": None, "learning_rate": "constant", "eta0": 0.02, "shuffle": False}
    last, mean = (
        theta_of(SGDRegressor(max_iter=1, tol=None, average=average, **options).fit(X[:, 1:], y))
        for average in (False, True)
    )
    thetas, _ = maths.stochastic_descent(
        X, y, start=np.zeros(4), steps=40, size=1, alpha=0.02, seed=None
    )
    assert_allclose(maths.epoch(X, y, np.zeros(4), 0.02), last)
    assert_allclose(thetas[-1], last)
    assert_allclose(maths.average_iterates(thetas[1:]), mean)


@quick
@given(st.integers(1, 20), st.integers(1, 45), seeds)
def test_batches_are_full_and_each_epoch_holds_every_row_once(m, size, seed):
    taken = list(islice(maths.batches(m, size, seed), m))
    assert {len(batch) for batch in taken} == {size}
    assert_array_equal(np.sort(np.reshape(taken, (size, m))), [range(m)] * size)


def test_each_epoch_is_shuffled_anew_and_the_seed_repeats_it():
    first, second = islice(maths.batches(30, 30, seed=1), 2)
    assert not np.array_equal(first, second)
    assert_array_equal(first, next(maths.batches(30, 30, seed=1)))


@quick
@given(st.integers(1, 5), st.integers(1, 6), seeds)
def test_several_runs_at_once_each_get_the_gradient_of_their_own_batch(runs, size, seed):
    X, y, _ = problem()
    random = np.random.default_rng(seed)
    batch = random.integers(len(y), size=(runs, size))
    thetas = random.normal(size=(runs, 4))
    expected = [maths.gradient(X[rows], y[rows], t) for rows, t in zip(batch, thetas, strict=True)]
    assert_allclose(maths.stochastic_slope(X, y, iter([batch]))(thetas), expected)


@pytest.mark.parametrize(
    ("distances", "step"),
    [
        ([0, 0], 0),
        ([5, 0, 0], 1),
        ([5, 0, 5, 0, 0, 0, 0], 3),  # The dip at step 1 does not count.
        ([5, 0, 5, 0, 0, 0], None),  # It has not yet stayed as long as it took to come.
        ([5, 0, 0, 0, 1], None),
        ([5, 0, 0, 0, np.nan], None),
    ],
)
def test_a_run_arrives_at_the_step_from_which_it_stays_under_the_goal(distances, step):
    assert maths.arrival_step(np.array(distances), goal=1) == step


@quick
@given(st.floats(0.2, 1), st.floats(0.05, 1.95))
def test_steps_needed_is_the_arrival_of_a_real_run(flat, alpha):
    curvatures = np.array([flat, 1])
    thetas = maths.descend(maths.plain(lambda t: curvatures * t, alpha), np.ones(2), 1000).thetas
    arrival = maths.arrival_step(np.abs(thetas).max(axis=1), goal=0.01)
    assert maths.steps_needed(curvatures, alpha) == pytest.approx(arrival, abs=1)


def test_mini_batch_slopes_over_an_epoch_average_to_the_gradient():
    X, y, theta = problem()
    anchor, rows = np.ones(4), maths.batches(40, 8, seed=0)
    anchored = maths.anchored_slope(X, rows, anchor, maths.gradient(X, y, anchor))
    for slope in maths.stochastic_slope(X, y, rows), anchored:
        estimates = [slope(theta) for _ in range(5)]
        assert np.ptp(estimates, axis=0).min() > 0.01
        assert_allclose(np.mean(estimates, axis=0), maths.gradient(X, y, theta))
    assert_allclose(anchored(anchor), maths.gradient(X, y, anchor))


@quick
@given(st.lists(st.floats(-1e3, 1e3), min_size=1, max_size=30))
def test_running_mean_is_the_mean(values):
    mean = np.zeros(1)
    for count, value in enumerate(values, 1):
        mean = maths.running_mean(mean, np.array([value]), count)
    assert_allclose(mean, sum(values) / len(values), atol=1e-9)


def follow(optimiser, slope, start):
    theta = start.copy()
    for _ in range(60):
        optimiser.update_params([theta], [slope(theta)])
    return theta


def test_momentum_and_adam_match_the_optimisers_of_scikit_learn():
    X, y, start = problem()
    slope = maths.batch_slope(X, y)
    heavy = SGDOptimizer([start], 0.05, momentum=0.9, nesterov=False)
    run = maths.descend(maths.momentum(slope, 0.05, 0.9), start, 60)
    assert_allclose(run.thetas[-1], follow(heavy, slope, start))
    # scikit-learn adds its epsilon before the correction for the start, so leave that out.
    adam = AdamOptimizer([start], 0.05, epsilon=0)
    run = maths.descend(maths.adam(slope, 0.05), start, 60)
    assert_allclose(run.thetas[-1], follow(adam, slope, start), atol=1e-6)


@quick
@given(seeds, st.floats(1e-3, 1e3))
def test_ridge_matches_scikit_learn(seed, lam):
    X, y, _ = problem(seed)
    assert_allclose(maths.ridge(X, y, lam), theta_of(Ridge(lam).fit(X[:, 1:], y)), atol=1e-10)


def test_held_out_and_cross_validated_errors_match_scikit_learn():
    X, y, _ = problem(m=43)
    held_out = root_mean_squared_error(y[30:], X[30:] @ best(X[:30], y[:30]))
    predicted = cross_val_predict(Ridge(2), X[:, 1:], y, cv=PredefinedSplit(np.arange(43) % 5))
    assert maths.held_out_error(X, y, 30) == pytest.approx(held_out)
    assert maths.cross_validate(X, y, 2, 5) == pytest.approx(root_mean_squared_error(y, predicted))


@pytest.mark.parametrize("degree", [1, 5, 12, 19])
def test_a_polynomial_through_every_point_is_lagranges_in_exact_fractions(degree):
    x, between = np.linspace(200, 5000, degree + 1), np.linspace(230, 4970, 9)
    y = np.random.default_rng(degree).normal(size=degree + 1)
    knots = [Fraction(knot) for knot in x]

    def lagrange(t):
        weights = (prod((Fraction(t) - b) / (a - b) for b in knots if b != a) for a in knots)
        return float(sum(w * Fraction(value) for w, value in zip(weights, y, strict=True)))

    theta = maths.least_squares(maths.polynomial(x, degree, 200, 5000), y)
    curve = maths.polynomial(between, degree, 200, 5000) @ theta
    assert_allclose(curve, [lagrange(t) for t in between], rtol=1e-8)
