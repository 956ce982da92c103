"""Lesson 08: one row a step, the race, and the puzzle of the three answers."""

from functools import cache, partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.linear_model import SGDRegressor

from lessons import data, labs, maths
from lessons.labs.lesson_08_three_answers import floor_curvature

from .course import after, caption, numbers, says, settings, stops
from .reckoning import ROUND, SALES, Bowl, of, shuffled_runs

DIAMONDS = of(data.diamonds()).scaled()
TRAIN, UNSEEN = (of(data.sacramento(), rows) for rows in (slice(700), slice(700, None)))
SETTLED = partial(maths.theta_settled, threshold=2)


def from_ones(update, bowl, steps):
    return maths.descend(lambda t: update(bowl.X, bowl.y, t, 1e-7), np.ones(3), steps, SETTLED)


def jitter(preset=None, **values):
    said = [caption("stochastic", preset, seed=seed, **values) for seed in (1, 2, 3, 4)]
    return np.mean([after("averages", text) for text in said])


def last_time_outside(excess):
    """For each run, the last step at which J is 1% or more above the lowest."""
    return len(excess) - 1 - np.argmax(excess[::-1] >= 0.01, axis=0)


def batch_rows(alpha):
    return 53_940 * (last_time_outside(DIAMONDS.excess(DIAMONDS.path(alpha, np.zeros(4), 200))) + 1)


def diamond_runs(alpha, decay, batches):
    """The excess cost by step and by run. `batches` has row numbers by step, run and place."""
    thetas = [np.zeros((batches.shape[1], 4))]
    for t, rows in enumerate(batches):
        X = DIAMONDS.X[rows]
        errors = np.einsum("rij,rj->ri", X, thetas[-1]) - DIAMONDS.y[rows]
        gradients = np.einsum("rij,ri->rj", X, errors) / rows.shape[1]
        thetas.append(thetas[-1] - alpha / (1 + decay * t) * gradients)
    return DIAMONDS.excess(np.array(thetas))


@cache
def typical_runs(alpha, decay):
    """60 runs of 600 steps. So few rows are read that repeats are rare."""
    return diamond_runs(alpha, decay, np.random.default_rng(0).integers(53_940, size=(600, 60, 10)))


def stochastic_rows(alpha, decay):
    return 10 * (last_time_outside(typical_runs(alpha, decay)) + 1)


def test_an_epoch_is_scikit_learns_one_row_a_step():
    peer = SGDRegressor(penalty=None, learning_rate="constant", eta0=0.1, shuffle=False)
    peer.partial_fit(ROUND.features, ROUND.y)
    assert maths.epoch(ROUND.X, ROUND.y, np.zeros(2), 0.1) == approx(
        [*peer.intercept_, *peer.coef_]
    )


@hypothesis_settings(derandomize=True, deadline=None, database=None, max_examples=15)
@given(st.integers(0, 40), st.integers(1, 50), st.floats(0, 0.2), st.none() | st.integers(0, 99))
def test_stochastic_descent_takes_the_lessons_step_on_each_batch(steps, size, decay, seed):
    batches = maths.batches(50, size, seed)
    thetas = [np.ones(2)]
    for t in range(steps):
        rows = next(batches)
        errors = ROUND.X[rows] @ thetas[-1] - ROUND.y[rows]
        thetas.append(thetas[-1] - 0.1 / (1 + decay * t) * errors @ ROUND.X[rows] / size)
    run = maths.stochastic_descent(
        ROUND.X, ROUND.y, start=thetas[0], steps=steps, size=size, alpha=0.1, decay=decay, seed=seed
    )
    assert run.thetas == approx(np.array(thetas))


def test_larger_batches_a_smaller_alpha_decay_and_shuffling_each_calm_the_jitter():
    usual = jitter()
    assert jitter("All rows") <= 0.001 < jitter("Ten rows") < usual / 5
    assert jitter(alpha=0.03) < usual / 2 and jitter("Decaying α") < usual / 10
    assert jitter("Not shuffled") > 2 * usual


def test_more_rows_of_the_same_kind_do_not_calm_it():
    many = Bowl(np.tile(ROUND.features, (20, 1)), np.tile(ROUND.y, 20))
    few, more = (b.excess(shuffled_runs(b, 0.1, b.best, 300)[100:]).mean() for b in (ROUND, many))
    assert more > few > 0.05


def test_the_worked_step_is_right():
    theta = maths.epoch(np.array([[1, 2]]), np.array([260]), np.array([100, 50]), 0.1)
    assert theta == approx([106, 62])
    assert says(8, "× 1 | 106 |") and says(8, "× 2 | 62 |")


def test_one_row_falls_fastest_and_all_rows_end_calmest():
    one, ten, every = (
        maths.minibatch_descent(ROUND.X, ROUND.y, np.zeros(2), 0.1, size, 30, seed=0)[1]
        for size in (1, 10, 50)
    )
    assert one[0] < ten[0] < every[0]
    assert one[-10:].std() > 10 * ten[-10:].std()
    assert every == approx([ROUND.cost(theta) for theta in ROUND.path(0.1, np.zeros(2), 30)[1:]])


def test_the_race_is_on_53940_diamonds_with_three_features():
    assert DIAMONDS.features.shape == (53_940, 3)
    assert says(8, "53,940 diamonds")


def test_no_alpha_gets_batch_descent_there_sooner_than_the_one_it_is_given():
    given = batch_rows(settings("race")["batch_alpha"])
    assert given == min(map(batch_rows, np.linspace(0.01, 1, 200) * DIAMONDS.limit))
    assert after("Batch descent arrives after", caption("race")) == given


def test_batch_descent_usually_reads_over_100_times_as_many_rows():
    at = settings("race")
    rows = stochastic_rows(at["alpha"], at["decay"])
    assert np.mean(batch_rows(at["batch_alpha"]) > 100 * rows) > 0.6
    assert 800 < np.median(rows) < 1400 and at["size"] == 10
    assert after("That is", caption("race")) > 100
    assert says(8, "usually by more than 100 times") and says(8, "About a thousand diamonds")
    assert says(8, "mini-batches of 10 rows")


def test_at_each_seed_the_stochastic_runner_arrives_when_a_run_four_times_as_long_shows_it():
    at = settings("race")
    seeds = stops("race", "seed")[::2]
    orders = [np.random.default_rng(seed).permutation(53_940)[:24_000] for seed in seeds]
    batches = np.reshape(orders, (len(seeds), -1, 10)).swapaxes(0, 1)
    expected = 10 * (last_time_outside(diamond_runs(at["alpha"], at["decay"], batches)) + 1)
    said = [after("Stochastic descent arrives after", caption("race", seed=seed)) for seed in seeds]
    assert said == expected.tolist()


@pytest.mark.parametrize("preset", ["A fixed α", "α too large"])
def test_a_lucky_dip_never_wins_the_race(preset):
    said = [caption("race", preset, seed=seed) for seed in (1, 4, 11, 20, 30)]
    assert any("comes within 1%, but leaves again" in text for text in said)
    assert not any("Stochastic descent arrives" in text or "times" in text for text in said)


def test_the_batch_runner_is_said_to_diverge_exactly_when_it_does():
    for alpha in stops("race", "batch_alpha")[-10:]:  # The limit lies among these.
        grows = np.abs(1 - alpha * DIAMONDS.curvatures).max() > 1
        assert ("diverges" in caption("race", batch_alpha=alpha, read=1)) == grows


def test_nobody_has_arrived_before_reading_enough_rows():
    needed = int(batch_rows(settings("race")["batch_alpha"]))
    assert "Batch descent has not arrived yet" in caption("race", read=needed - 1)
    assert "Batch descent arrives" in caption("race", read=needed)
    assert "arrives" not in caption("race", read=5)


def test_too_small_an_alpha_is_slow_and_has_little_jitter():
    assert "not arrived when the lab stops it, after 6,000 rows" in caption("race", "α too small")
    gaps = typical_runs(settings("race", "α too small")["alpha"], decay=0)
    assert np.mean(np.diff(gaps, axis=0) < 0) > 0.95


def test_with_a_fixed_alpha_batch_descent_settles_while_the_stochastic_path_keeps_oscillating():
    at = settings("race", "A fixed α")
    assert DIAMONDS.excess(DIAMONDS.path(at["batch_alpha"], np.zeros(4), 25)[-1]) < 1e-9
    gaps = typical_runs(at["alpha"], at["decay"])
    assert (gaps[:200] < 0.01).any(axis=0).all()
    assert np.median(gaps[400:]) == approx(np.median(gaps[200:400]), rel=0.2)
    assert np.median(gaps[400:]) > 0.01


def test_with_a_learners_epoch_every_control_changes_the_picture():
    lab = labs.stochastic(epoch=maths.epoch)
    first = lab.frame().svg
    changes = {"steps": 50, "alpha": 0.02, "seed": 2, "shuffle": False}
    assert set(lab.controls) == set(changes) and lab.spec["play"] == "steps"
    for name, value in changes.items():
        assert lab.frame(**{name: value}).svg != first, name
    lab.close()


def test_on_all_the_sales_batch_descent_stops_after_9_steps_with_an_rmse_only_a_little_higher():
    thetas, status = from_ones(maths.step, SALES, 1000)
    assert (status, len(thetas) - 1) == ("converged", 9)
    assert thetas[-1] == approx([1.07, 141.8, 1.25], rel=4e-3)
    assert SALES.miss(thetas[-1]) / SALES.miss(SALES.best) == approx(1.024, abs=5e-4)


@pytest.mark.parametrize("update", [maths.step, maths.epoch])
def test_both_descents_report_success_far_from_the_one_right_theta(update):
    thetas, status = from_ones(update, TRAIN, 50)
    assert status == "converged" and thetas[-1, [0, 2]].round().tolist() == [1, 1]
    assert TRAIN.cost(thetas[-1]) > 1.02 * TRAIN.floor
    assert 1 < UNSEEN.miss(thetas[-1]) / UNSEEN.miss(TRAIN.best) < 1.03
    assert round(TRAIN.best[2], -3) == -24_000 and len(UNSEEN.y) == 232
    assert says(8, "about 24,000") and says(8, "within 3%") and says(8, "other 232")


def thetas_in(said):
    return np.array([numbers(part)[:3] for part in said.split("(")[1:]])


def three_answers(preset=None, **values):
    return thetas_in(caption("three_answers", preset, **values))


def test_no_number_of_houses_moves_the_descents_from_their_start():
    for rows in (50, 100, 300, 700):
        answers = three_answers(rows=rows)
        assert np.abs(answers[:2, [0, 2]] - 1).max() < 0.5
        assert answers[2] == approx(of(data.sacramento(), slice(rows)).best, rel=5e-3)


def test_neither_alpha_nor_z_scores_cure_it_alone_but_together_they_do():
    for preset in ("A larger α", "Z-scores alone"):
        assert (np.abs(three_answers(preset)[:2, 2] / TRAIN.best[2] - 1) > 0.9).all()
    assert np.allclose(three_answers("Solved"), TRAIN.best, rtol=0.02)


def test_on_z_scores_one_row_steps_with_a_large_fixed_alpha_do_not_reach_the_exact_answer():
    scaled = TRAIN.scaled()
    theta = np.ones(3)
    for _ in range(5):
        theta = maths.epoch(scaled.X, scaled.y, theta, 0.5)
    assert abs(theta[2] / scaled.best[2] - 1) > 0.5
    assert says(8, "also needs its α to decay")


def test_on_raw_features_no_alpha_is_the_cure_and_batch_diverges_past_its_limit():
    assert TRAIN.limit < 10 * 1e-7
    for alpha in [1e-9, 5e-7, 1e-6, 0.01, 1, 2, 5]:  # on each side of both limits
        for scaled, bowl in [(False, TRAIN), (True, TRAIN.scaled())]:
            said = caption("three_answers", alpha=alpha, scaled=scaled)
            assert ("Batch diverges" in said) == (alpha > bowl.limit)
            assert scaled or "agree" not in said


def test_a_stochastic_run_that_blows_up_is_said_to():
    assert "Stochastic diverges" in caption("three_answers", alpha=5)
    assert "Stochastic ends" in caption("three_answers", "A larger α")


def test_the_map_of_the_valleys_floor_is_the_cost_with_the_best_slope_for_area():
    gap = np.array([20_000, -5_000])
    theta0, theta2 = TRAIN.best[[0, 2]] + gap
    area, bedrooms = TRAIN.features.T
    theta1 = area @ (TRAIN.y - theta0 - theta2 * bedrooms) / (area @ area)
    drawn = gap @ floor_curvature(maths.hessian(TRAIN.X)) @ gap / 2
    assert drawn == approx(TRAIN.cost([theta0, theta1, theta2]) - TRAIN.floor)


def test_the_cure_works_for_any_number_of_houses():
    for rows in stops("three_answers", "rows")[::2]:
        said = caption("three_answers", "Solved", rows=rows)
        best = of(data.sacramento(), slice(rows)).best
        assert np.allclose(thetas_in(said), best, rtol=0.05)
        assert "All three agree" in said


def test_on_raw_features_alpha_can_grow_about_six_times_before_batch_descent_diverges():
    steepest = np.linalg.norm(TRAIN.X, 2) ** 2 / len(TRAIN.y)
    assert 2 / steepest == approx(6 * 1e-7, rel=0.05)
    assert says(8, "only about six times")
