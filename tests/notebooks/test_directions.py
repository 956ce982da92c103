"""The short cuts of lessons.maths.directions, against descent taken step by step."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from lessons import data, maths

from .reckoning import HOUSES, Bowl

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=25)


def descent(X, y, alpha, start, steps):
    thetas = [start]
    for _ in range(steps):
        thetas.append(thetas[-1] - alpha * X.T @ (X @ thetas[-1] - y) / len(y))
    return np.array(thetas)


@seeded
@given(st.integers(0, 1000), st.integers(2, 12), st.integers(1, 6), st.floats(0.01, 1.05))
def test_jumping_ahead_lands_where_real_descent_does(seed, m, n, share):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(m, n)), random.normal(size=m)
    alpha = share * 2 * m / np.linalg.norm(X, 2) ** 2
    real = descent(X, y, alpha, np.zeros(n), 60)
    assert maths.thetas_after(X, y, alpha, np.arange(61)) == approx(real, abs=1e-9)


def test_jumping_ahead_holds_in_the_ravine_of_the_early_stopping_lab():
    town = data.simulated(14, seed=1)
    X = np.vander((town.X[:, 0] - 2.6) / 2.4, 12, increasing=True)
    alpha, steps = 14 / np.linalg.norm(X, 2) ** 2, np.array([1, 100, 20_000])
    real = descent(X, town.y, alpha, np.zeros(12), 20_000)[steps]
    assert maths.thetas_after(X, town.y, alpha, steps) == approx(real, abs=1e-6)
    end = maths.thetas_after(X, town.y, alpha, np.array([10**15]))[0]
    assert end == approx(np.linalg.lstsq(X, town.y)[0], rel=1e-6)


@seeded
@given(st.integers(0, 1000), st.floats(0.05, 0.99))
def test_the_steps_needed_suffice_in_every_direction_and_one_fewer_does_not(seed, share):
    random = np.random.default_rng(seed)
    bowl = Bowl(random.normal(size=(20, 2)) * [1, 2], random.normal(size=20))
    alpha = share * bowl.limit
    steps = int(maths.steps_needed(bowl.curvatures, alpha))
    paths = [descent(bowl.X, bowl.y, alpha, bowl.best + way, steps) for way in bowl.directions]
    left = np.linalg.norm(np.array(paths) - bowl.best, axis=2).max(axis=0)
    assert left[-1] <= 0.01 < left[-2]


def test_one_step_is_needed_when_it_lands_on_the_bottom():
    assert maths.steps_needed(np.array([4.0, 4.0]), 0.25) == 1


@pytest.mark.parametrize("share", [1.001, 3])
def test_no_number_of_steps_is_enough_past_the_limit(share):
    alpha, start = share * HOUSES.limit, HOUSES.best + HOUSES.directions[0]
    end = descent(HOUSES.X, HOUSES.y, alpha, start, 50)[-1]
    assert np.linalg.norm(end - HOUSES.best) > 1
    assert maths.steps_needed(HOUSES.curvatures, alpha) == np.inf


def test_jumping_ahead_leaves_a_level_direction_alone():
    X, y = np.array([[1.0, 0], [1, 0]]), np.array([1.0, 3])
    assert maths.thetas_after(X, y, 0.5, np.array([1, 2])) == approx(np.array([[1, 0], [1.5, 0]]))
