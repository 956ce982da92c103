"""Lesson 12: momentum, Adam, and a surface with several local minima."""

import numpy as np
import pytest
from pytest import approx

from lessons import maths
from lessons.labs.problem import line_problem

from .course import after, caption, lab, numbers, says, settings, stops
from .reckoning import HOUSES

START = line_problem().place(along=-0.9, across=-0.08)  # the race's
GIVEN = settings("momentum_race")


def race(update):
    return maths.descend(update, START, 300).thetas


def slope(theta):
    return (HOUSES.X @ theta - HOUSES.y) @ HOUSES.X / 50


def wait(thetas):
    """The steps until J stays within 0.01% of the lowest."""
    return np.flatnonzero(HOUSES.excess(thetas) >= 1e-4)[-1] + 1


def heavy_ball(alphas, betas, steps=150):
    """The wait for every pair of settings at once, worked along the bowl's own directions."""
    alpha, beta = (np.ravel(grid)[:, None] for grid in np.meshgrid(alphas, betas))
    gap, velocity = np.tile(HOUSES.directions @ (START - HOUSES.best), (len(alpha), 1)), 0
    waits = np.zeros(len(alpha))
    for step in range(1, steps + 1):
        waits[gap**2 @ HOUSES.curvatures / 2 >= 1e-4 * HOUSES.floor] = step
        velocity = beta * velocity - alpha * HOUSES.curvatures * gap
        gap = gap + velocity
    return waits


def test_the_race_agrees_with_runs_made_apart_from_the_lab():
    said = caption("momentum_race")
    assert after("plain", said) == wait(HOUSES.path(GIVEN["alpha"], START, 300))
    assert after("momentum", said) == heavy_ball(GIVEN["momentum_alpha"], GIVEN["beta"])[0]
    assert says(12, "within 0.01%")


def test_the_race_tells_no_result_before_it_happens():
    plain_path = HOUSES.path(GIVEN["alpha"], START, 300)
    first = caption("momentum_race", steps=1)
    assert "took" not in first
    assert after("plain is", first) == approx(100 * HOUSES.excess(plain_path[1]), rel=0.05)
    assert "plain took" not in caption("momentum_race", steps=wait(plain_path) - 1)
    assert "plain took" in caption("momentum_race", steps=wait(plain_path))


@pytest.mark.parametrize("beta", [0.5, 0.9, 0.93, 0.95, 0.99])
def test_momentum_is_said_to_arrive_only_if_a_far_longer_run_stays_there(beta):
    alphas = [0.1, 0.3, 0.46, 0.6]
    for alpha, needed in zip(alphas, heavy_ball(alphas, beta, steps=2000), strict=True):
        expected = f"took {needed:.0f} steps" if needed <= 120 else "has not arrived"
        assert f"momentum {expected}" in caption("momentum_race", momentum_alpha=alpha, beta=beta)


def test_a_run_that_is_under_the_goal_by_luck_at_the_last_step_is_said_to_rise_again():
    assert heavy_ball(0.46, 0.95, steps=2000)[0] == 172
    said = caption("momentum_race", "Too much momentum", momentum_alpha=0.46)
    assert "momentum has not arrived (its J will rise again)" in said


def is_said_to_diverge(runner, **values):
    return f"{runner} diverges" in caption("momentum_race", steps=0, **values)


def grows(alpha, beta):
    """Whether the recurrence for the distance across the valley has a root outside the circle."""
    return np.abs(np.roots([1, alpha * HOUSES.steep - 1 - beta, beta])).max() > 1


def test_plain_descent_is_said_to_diverge_exactly_when_it_does():
    for alpha in [*stops("momentum_race", "alpha")[::15], 0.44, 0.445, 0.446, 0.46]:
        assert is_said_to_diverge("plain", alpha=alpha) == grows(alpha, beta=0)


@pytest.mark.parametrize("beta", [0, 0.3, 0.55, 0.9, 0.99])
def test_momentum_is_said_to_diverge_exactly_when_it_does(beta):
    for alpha in HOUSES.limit * (1 + beta) * np.array([0.5, 0.999, 1.001]):
        said = is_said_to_diverge("momentum", momentum_alpha=alpha, beta=beta)
        assert said == grows(alpha, beta)


def test_adam_stays_near_at_every_alpha_and_is_never_said_to_diverge():
    for alpha in stops("momentum_race", "adam_alpha")[::-12]:
        thetas = maths.descend(maths.adam(slope, alpha), START, 2000).thetas
        assert np.abs(thetas - HOUSES.best).max() < 600
        assert not is_said_to_diverge("Adam", adam_alpha=alpha)


def test_the_worked_steps_are_right():
    theta = 20
    velocity = 0
    for grad, row in [(40, "20 − 4 = 16"), (30, "16 − 5 = 11"), (20, "11 − 4.5 = 6.5")]:
        theta, velocity = maths.momentum_step(theta, velocity, grad, alpha=0.1, beta=0.5)
        assert (-velocity, theta) == approx(numbers(row)[1:])
        assert says(12, row)


def test_plain_descent_is_given_a_good_alpha_and_cannot_win_with_any():
    said, fewest = caption("momentum_race"), heavy_ball(np.linspace(0.01, 0.5, 500), 0).min()
    assert after("plain", said) < 1.05 * fewest
    assert after("momentum", said) < fewest / 4


def test_momentum_is_given_good_settings():
    fewest = heavy_ball(np.linspace(0.05, 0.85, 81), np.linspace(0, 0.95, 96)).min()
    assert after("momentum", caption("momentum_race")) <= 1.25 * fewest


def test_adam_is_given_a_good_alpha_and_saves_about_a_quarter_of_plain_descents_steps():
    said = caption("momentum_race")
    fewest = min(wait(race(maths.adam(slope, a))) for a in stops("momentum_race", "adam_alpha"))
    assert after("Adam", said) == fewest
    assert fewest / after("plain", said) == approx(0.75, abs=0.03)
    assert fewest > 3 * after("momentum", said)
    assert says(12, "about a quarter fewer") and says(12, "over three times")


def test_adam_jumps_away_after_more_than_a_thousand_steps_and_comes_back():
    thetas = maths.descend(maths.adam(slope, GIVEN["adam_alpha"]), START, 2500).thetas
    is_away = HOUSES.excess(thetas) >= 1e-4
    leaves = 120 + is_away[120:].argmax()
    assert leaves > 1000 and not is_away[leaves:].all()
    assert says(12, "more than a thousand steps") and says(12, "up to step 240")


def test_momentum_goes_uphill_at_first_and_still_converges():
    gaps = HOUSES.excess(race(maths.momentum(slope, GIVEN["momentum_alpha"], GIVEN["beta"])))
    assert gaps[1] > gaps[0] and gaps[-1] < 1e-12


def test_too_much_momentum_rolls_past_the_bottom_again_and_again():
    at = settings("momentum_race", "Too much momentum")
    thetas = race(maths.momentum(slope, at["momentum_alpha"], at["beta"]))[:121]
    along = (thetas - HOUSES.best) @ HOUSES.directions[1]
    assert np.sum(along[1:] * along[:-1] < 0) > 5


def test_a_valley_10_times_narrower_costs_plain_descent_100_times_and_momentum_about_10():
    def steps(condition, heavy):
        root, curvatures = np.sqrt(condition), np.array([1, condition])
        alpha = 4 / (root + 1) ** 2 if heavy else 2 / (condition + 1)
        beta = ((root - 1) / (root + 1)) ** 2 * heavy
        update = maths.momentum(lambda theta: curvatures * theta, alpha, beta)
        run = maths.descend(update, np.ones(2), 10_000, lambda old, new: new @ new < 1e-6)
        return len(run.thetas)

    assert steps(2000, False) / steps(20, False) == approx(100, rel=0.05)
    assert 10 < steps(2000, True) / steps(20, True) < 15
    assert says(12, "10 times narrower") and says(12, "about 100 times as many")


def test_on_an_even_slope_momentums_steps_become_ten_times_as_long():
    thetas = maths.descend(maths.momentum(np.ones_like, 1, 0.9), np.zeros(1), 300).thetas
    assert thetas[-2] - thetas[-1] == approx([10])
    assert says(12, "10 times as long")


def test_adam_takes_the_same_steps_of_about_alpha_however_steep_an_axis_is():
    update = maths.adam(lambda theta: theta * [1e-2, 1e6], 0.1)
    thetas = maths.descend(update, np.full(2, 5.0), 200).thetas
    assert thetas[:, 0] == approx(thetas[:, 1], abs=1e-4)
    assert np.abs(np.diff(thetas, axis=0)).max() == approx(0.1, rel=0.01)


@pytest.mark.parametrize("a", [-1, 1])
@pytest.mark.parametrize("b", [-1, 1])
def test_the_start_decides_which_of_four_local_minima_a_run_finds(a, b):
    # Each variable has its own quartic, whose slope is zero at the roots of a cubic.
    lowest = [side * max(side * np.roots([4, 0, -4, tilt])) for side, tilt in ((a, 0.4), (b, 0.25))]
    assert numbers(caption("landscape", a=0.5 * a, b=0.5 * b))[:2] == approx(lowest, abs=0.006)


def test_starts_side_by_side_can_end_apart_and_momentum_can_pass_a_local_minimum():
    def height(preset=None, **values):
        return after("f =", caption("landscape", preset, **values))

    assert height("A little to the left") < height() - 0.5
    assert height("With momentum") < height("With momentum", beta=0) - 1


def test_a_run_that_crawls_down_a_hillside_is_not_said_to_be_at_rest():
    assert "is still moving" in caption("landscape", a=0.15, b=0.1, alpha=0.001)


@pytest.mark.parametrize("beta", [0, 0.5, 0.95])
@pytest.mark.parametrize("alpha", [0.001, 0.01, 0.05, 0.2, 0.3, 1])
def test_a_run_is_said_to_have_stopped_only_where_the_ground_is_level(alpha, beta):
    place = np.array([0.15, 1.6])
    velocity = 0
    with np.errstate(all="ignore"):
        for _ in range(100):
            velocity = beta * velocity - alpha * (4 * place * (place**2 - 1) + [0.4, 0.25])
            place = place + velocity
        rise = 4 * place * (place**2 - 1) + [0.4, 0.25]
    said = caption("landscape", alpha=alpha, beta=beta)
    assert ("leaves the map" in said) == (not np.isfinite(place).all())
    assert ("almost stopped" in said) == (np.abs([*rise, *velocity]).max() < 0.02)


def test_a_run_that_is_never_on_the_height_chart_is_said_to_be_off_it():
    assert "off this chart" in lab("landscape").frame(a=1.9, b=1.9, alpha=1).svg
    assert "off this chart" not in lab("landscape").frame().svg


def test_momentum_raises_the_limit_on_alpha_by_one_plus_beta_and_the_race_uses_that():
    raised = HOUSES.limit * (1 + GIVEN["beta"])
    assert HOUSES.limit < GIVEN["momentum_alpha"] < raised
    for share, converges in ((0.98, True), (1.02, False)):
        end = race(maths.momentum(slope, share * raised, GIVEN["beta"]))[-1]
        assert (HOUSES.excess(end) < 1e-4) == converges
