"""Lesson 05: three stopping rules, and how each is fooled."""

import numpy as np
import pytest
from pytest import approx

from lessons import data, labs, maths
from tests.lessons.labs.awkward import tables
from tests.lessons.labs.sweep import presets

from .course import after, caption, says, settings, stops
from .reckoning import HOUSES, Bowl

DOLLARS = Bowl(HOUSES.features, 1000 * HOUSES.y)
TABLES = tables() | {"cars": data.cars(), "sacramento": data.sacramento()}
RULES = "θ rule", "J rule", "gradient rule"


def run(bowl, alpha, stop, start=(0.0, 0.0)):
    X, y = bowl.X, bowl.y
    return maths.descend(lambda t: maths.step(X, y, t, alpha), np.array(start), 2000, stop)


def theta_rule(old, new):
    return maths.theta_settled(old, new, 2)


def cost_rule(old, new):
    return maths.cost_settled(*(maths.cost(DOLLARS.X, DOLLARS.y, t) for t in (old, new)), 1e-3)


def gradient_rule(old, new):
    return maths.gradient_small(maths.gradient(DOLLARS.X, DOLLARS.y, new), 1)


def test_each_rule_stops_at_the_step_that_the_closed_form_gives():
    path = DOLLARS.path(0.3, np.zeros(2), 500)
    moves, falls = np.diff(path, axis=0), -np.diff(DOLLARS.excess(path)) * DOLLARS.floor
    expected = {
        theta_rule: np.argmax(np.abs(moves).max(axis=1) < 2) + 1,
        cost_rule: np.argmax(falls < 1e-3) + 1,
        gradient_rule: np.argmax(np.linalg.norm(moves, axis=1) / 0.3 < 1),
    }
    for rule, steps in expected.items():
        thetas, status = run(DOLLARS, 0.3, rule)
        assert (status, len(thetas) - 1) == ("converged", steps)
        assert thetas[-1] == approx(DOLLARS.best, rel=2e-3)


def test_the_lab_opens_on_the_quoted_thresholds_and_all_three_stop_near_the_bottom():
    at, said = settings("stopping"), caption("stopping")
    assert (at["threshold"], at["epsilon"], at["tolerance"]) == (2, 0.001, 1)
    assert all(after("with", said.split(rule)[1]) < 0.1 for rule in RULES)
    assert says(5, "| 2 |") and says(5, "| 0.001 |") and says(5, "| 1 |")


def test_a_tiny_alpha_satisfies_the_first_two_rules_anywhere_but_not_the_third():
    for start in np.random.default_rng(0).normal(0, 1e5, (10, 2)):
        new = maths.step(DOLLARS.X, DOLLARS.y, start, 1e-16)
        assert theta_rule(start, new) and not gradient_rule(start, new)
        new = maths.step(DOLLARS.X, DOLLARS.y, start, 1e-15 / 2)
        assert cost_rule(start, new)


@pytest.mark.parametrize(("preset", "fooled"), [("Tiny α", RULES[:1]), ("Tinier α", RULES[:2])])
def test_the_labs_tiny_rates_fool_the_rules_in_turn(preset, fooled):
    said = caption("stopping", preset)
    for rule in RULES:
        assert f"{rule} {'stops at step 1, with 100%' if rule in fooled else 'does not'}" in said


def test_the_fooled_run_prices_a_house_at_about_one_dollar():
    assert round(run(DOLLARS, 1e-6, theta_rule).thetas[-1] @ [1, 2]) == 1
    assert says(5, "about one dollar")


def test_in_a_flat_valley_every_rule_stops_far_from_the_bottom():
    squeezed = Bowl(HOUSES.features / 1e7, DOLLARS.y)
    X, y = squeezed.X, squeezed.y
    old = np.array([y.mean(), 0])
    old = maths.step(X, y, old, 1)
    new = maths.step(X, y, old, 1)
    assert squeezed.cost(new) > 1.5 * squeezed.floor
    assert theta_rule(old, new) and maths.gradient_small(maths.gradient(X, y, new), 1)
    assert maths.cost_settled(squeezed.cost(old), squeezed.cost(new), 1e-3)


def test_in_larger_units_every_rule_stops_sooner():
    said = [caption("stopping", preset) for preset in (None, "In $1000s", "In $ millions")]
    for rule in RULES:
        dollars, thousands, millions = (after(f"{rule} stops", text) for text in said)
        assert dollars > thousands > millions


def test_a_rule_relative_to_the_first_gradient_ignores_the_units_of_price():
    def steps(unit):
        bowl = Bowl(HOUSES.features, unit * HOUSES.y)
        small = 1e-6 * np.linalg.norm(bowl.X.T @ bowl.y / 50)

        def stop(old, new):
            return maths.gradient_small(maths.gradient(bowl.X, bowl.y, new), small)

        return len(run(bowl, 0.3, stop).thetas)

    assert steps(1e3) == steps(1) == steps(1e-3) < 2000


def test_a_rising_cost_fools_only_the_careless_rule():
    assert not maths.cost_settled(5_000, 6_000, 1e-3)
    said = caption("rising_cost", "Diverging")
    start = np.array([0.4 / HOUSES.condition, 0.85])  # across the valley, and along it
    factors = 1 - settings("rising_cost", "Diverging")["alpha"] * HOUSES.curvatures
    heights = (start * factors ** np.arange(40)[:, None]) ** 2 @ HOUSES.curvatures
    assert heights.argmin() > 5  # J falls for a while first.
    assert f"careless rule stops at step {heights.argmin() + 1}, where J rose" in said
    assert "careful rule does not stop" in said


@pytest.mark.parametrize("name", TABLES)
def test_on_any_table_the_two_rules_differ_only_when_the_run_diverges(name):
    lab = labs.rising_cost(TABLES[name])
    converging, diverging = (lab.frame(**values).caption for values in presets(lab))
    lab.close()
    assert "J rose" in diverging and "careful rule does not stop" in diverging
    assert after("careless rule stops", converging) == after("careful rule stops", converging) > 1


@pytest.mark.parametrize(("alpha", "settles"), [(0.3, True), (0.0003, False), (0.46, False)])
def test_the_loop_ends_where_the_closed_form_settles_or_else_at_its_limit(alpha, settles):
    path = DOLLARS.path(alpha, np.zeros(2), 1000)
    falls = -np.diff(DOLLARS.excess(path)) * DOLLARS.floor
    steps = np.argmax(falls < 1e-3) + 1 if settles else 1000
    start = np.zeros(2)
    theta, costs, settled = maths.descend_until_settled(
        DOLLARS.X, DOLLARS.y, start, alpha, 1e-3, 1000
    )
    assert (len(costs), settled) == (steps, settles)
    assert theta == approx(path[steps])
    assert costs[-1] == approx(DOLLARS.cost(path[steps]))


def test_even_the_careful_rule_can_stop_a_run_that_diverges():
    said = caption("rising_cost", "Diverging", epsilon=20)
    assert "diverges" in said and "J rose" not in said
    turn = after("careless rule stops", caption("rising_cost", "Diverging"))
    assert turn - 2 <= after("careful rule stops", said) < turn
    assert says(5, "raise ε to 20")


@pytest.mark.parametrize("name", ["stopping", "rising_cost"])
def test_a_run_is_said_to_diverge_exactly_when_a_long_one_does(name):
    for alpha in stops(name, "alpha")[-16:]:  # The limit lies among these.
        with np.errstate(all="ignore"):
            end = HOUSES.path(alpha, np.zeros(2), 3000)[-1]
        assert ("diverges" in caption(name, alpha=alpha)) == (not np.abs(end).max() < 1e6), alpha
