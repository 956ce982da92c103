"""Lesson 16: logistic regression."""

import inspect
from functools import partial
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import optimize, special, stats
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import confusion_matrix, log_loss

from lessons import check, data, labs, maths
from tests.lessons.labs.sweep import words
from tests.notebooks.course import names_above

from .course import after, caption, cells, code_with, lab, numbers, says, stops
from .course import settings as preset_values

FEATURES, y = data.penguins().X, data.penguins().y
MASS = FEATURES[:, :1]
Z = maths.with_ones(stats.zscore(MASS))
BOTH = maths.with_ones(stats.zscore(FEATURES))


def fitted(X, y, C=1e12):
    model = LogisticRegression(C=C, tol=1e-12, max_iter=1000).fit(X, y)
    return np.append(model.intercept_, model.coef_)


BEST = fitted(Z[:, 1:], y)
LOWEST = log_loss(y, special.expit(Z @ BEST))


def plain_cost(X, y, theta):
    h = 1 / (1 + np.exp(-X @ theta))
    return -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))


def theta_in(said):
    return np.array(numbers(said.split("θ = (")[1].split(")")[0]))


def test_there_are_342_penguins_of_which_123_are_gentoos():
    assert (len(y), y.sum()) == (342, 123)


@pytest.mark.parametrize(("added", "wrong"), [(0, 27), (60, 70)])
def test_easy_cases_spoil_the_line_and_leave_the_sigmoid_alone(added, wrong):
    X, classes = np.vstack([MASS, np.full((added, 1), 9)]), np.append(y, np.ones(added))
    heights = LinearRegression().fit(X, classes).predict(MASS)
    said = caption("line_or_curve", giants=added, sigmoid=True)
    assert after("wrong about", said) == np.sum((heights > 0.5) != y) == wrong
    intercept, slope = fitted(X, classes)
    assert after("sigmoid crosses at", said) == round(-intercept / slope, 2) == 4.46
    assert says(16, "from 27 to 70")


def test_the_line_leaves_0_to_1_and_predicts_over_2_for_the_invented_birds():
    line = LinearRegression().fit(MASS, y)
    assert line.predict(MASS).min() < 0 and line.predict(MASS).max() > 1
    assert line.predict([[9]]) > 2


def test_the_worked_cases():
    assert special.expit(-9 + 2 * 5.5) == approx(0.88, abs=0.005)
    assert -np.log([0.9, 0.5, 0.1]) == approx([0.11, 0.69, 2.30], abs=0.005)
    assert says(16, f"which is {log_loss([1, 1, 0], [0.9, 0.5, 0.9]):.2f} for those three")
    X, classes = maths.with_ones([-1, 0, 2]), np.array([0, 1, 1])
    theta = -3 * maths.logistic_gradient(X, classes, np.zeros(2))
    assert theta == approx([0.5, 1.5])
    assert says(16, "now {:.2f}, {:.2f} and {:.2f}".format(*special.expit(X @ theta)))
    assert says(16, f"from 0.69 to {plain_cost(X, classes, theta):.2f}")


@settings(derandomize=True, deadline=None, database=None, max_examples=25)
@given(st.integers(0, 999))
def test_the_cost_is_scikit_learns_and_the_gradient_is_its_slope(seed):
    rng = np.random.default_rng(seed)
    X, classes, theta = rng.normal(size=(9, 3)), np.arange(9) % 2, rng.normal(size=3)
    slope = optimize.approx_fprime(theta, partial(plain_cost, X, classes))
    theirs = log_loss(classes, special.expit(X @ theta))
    assert maths.logistic_cost(X, classes, theta) == approx(theirs)
    assert maths.logistic_gradient(X, classes, theta) == approx(slope, abs=1e-5)


def test_steepness_lowers_the_cost_and_then_raises_it_with_the_same_answers():
    said = [caption("log_loss", steepness=each) for each in stops("log_loss", "steepness")[::4]]
    costs = np.array([after("J =", each) for each in said])
    assert {after("wrong about", each) for each in said} == {28}
    assert (np.diff(costs[: costs.argmin()]) <= 0).all()
    assert (np.diff(costs[costs.argmin() :]) >= 0).all()
    assert after("J =", caption("log_loss", "The best")) == approx(LOWEST, abs=5e-4)
    assert after("J =", caption("log_loss", "Almost a step")) > 3 * LOWEST


def test_the_loop_of_lesson_15_finds_scikit_learns_answer():
    lesson_15 = {}
    exec(code_with(15, "def minimise"), lesson_15)
    arguments = maths.logistic_cost, maths.logistic_gradient, Z, y, np.zeros(2), 4, 500
    theta, costs = maths.minimise(*arguments)
    assert costs == lesson_15["minimise"](*arguments)[1]
    assert theta == approx(BEST, abs=1e-3)


def test_the_valley_is_not_elliptical_for_opposite_points_differ_in_cost():
    up = np.array([0, 4])
    assert plain_cost(Z, y, BEST - up) > 1.5 * plain_cost(Z, y, BEST + up)


@pytest.mark.parametrize("start", [(0, 0), (3, 0), (-7, 0), (-8, 9.5), (5, 9.5), (5, -1)])
def test_with_the_first_alpha_every_start_heads_for_the_star(start):
    said = caption("logistic_descent", theta0=start[0], theta1=start[1])
    assert "rose" not in said
    assert np.linalg.norm(theta_in(said) - BEST) < 0.3 * np.linalg.norm(start - BEST)


@pytest.mark.parametrize("scaled", [True, False])
def test_the_descent_labs_caption_is_true_at_every_alpha_and_theta_never_overflows(scaled):
    X = Z if scaled else maths.with_ones(MASS)
    for alpha in stops("logistic_descent", "alpha")[::10]:
        said = caption("logistic_descent", "From zeros", alpha=alpha, scaled=scaled, steps=12)
        theta, costs = np.zeros(2), [np.log(2)]
        for _ in range(12):
            theta = theta - alpha * (special.expit(X @ theta) - y) @ X / len(y)
            costs.append(-special.log_expit((2 * y - 1) * (X @ theta)).mean())
        assert theta_in(said) == approx(theta, rel=0.006)
        assert ("rose" in said) == (np.diff(costs) > 0).any()
        assert ("within 1%" in said) == (costs[-1] <= 1.01 * LOWEST)
        assert np.abs(theta).max() <= 12 * alpha * np.abs(X).max()


def test_the_descent_presets_do_what_the_lesson_says():
    said = partial(caption, "logistic_descent", steps=100)
    assert "within 1%" in said("From zeros") and "within 1%" in said("From far away")
    for wild in ("Too large", "Not scaled"):
        rises = [after("rose at", said(wild, steps=steps)) for steps in (20, 60, 100)]
        assert rises[0] < rises[1] < rises[2]
        assert "within" not in caption("logistic_descent", wild)
    assert preset_values("logistic_descent", "Not scaled")["alpha"] == approx(4, rel=0.03)
    for slow in ("Crawl", "Not scaled, small α"):
        assert "rose" not in said(slow) and "within" not in said(slow)


def test_a_right_gradient_is_called_right_even_where_round_off_changes_the_path():
    lab = labs.logistic_descent(lambda X, y, t: (np.tanh(X @ t / 2) + 1 - 2 * y) @ X / (2 * len(y)))
    for alpha in (4, 25, 60):
        for scaled in (True, False):
            assert "passes its check" in lab.frame(alpha=alpha, scaled=scaled).caption


@pytest.mark.parametrize(("X", "separable"), [(Z, False), (BOTH, True)])
def test_only_the_two_features_together_separate_the_classes(X, separable):
    signed = (1 - 2 * y)[:, None] * X
    search = optimize.linprog(np.zeros(X.shape[1]), signed, -np.ones(len(y)), bounds=(None, None))
    assert search.success == separable


def test_on_separable_classes_theta_keeps_growing_after_every_answer_is_right():
    said = [caption("two_features", steps=steps) for steps in stops("two_features", "steps")]
    assert [after("wrong about", each) > 0 for each in said] == [True] + [False] * (len(said) - 1)
    assert (np.diff([after("length is", each) for each in said]) > 0).all()
    theta = theta_in(said[-1])
    assert maths.logistic_cost(BOTH, y, 2 * theta) < maths.logistic_cost(BOTH, y, theta)


def test_weight_decay_settles_at_scikit_learns_penalised_answer():
    theirs = fitted(BOTH[:, 1:], y, C=1 / (len(y) * 0.001))
    assert theta_in(caption("two_features", "With weight decay")) == approx(theirs, abs=0.006)
    assert np.isfinite(inspect.signature(LogisticRegression).parameters["C"].default)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_plain_formula_fails_from_about_37_and_exp_from_about_710():
    one = np.ones((1, 1))
    assert np.isfinite(plain_cost(one, np.zeros(1), [36.0]))
    assert np.isinf(plain_cost(one, np.zeros(1), [37.0]))
    assert np.isnan(plain_cost(one, np.ones(1), [37.0]))
    assert np.isfinite(np.exp(709.0)) and np.isinf(np.exp(710.0))
    assert maths.logistic_cost(one, np.zeros(1), np.array([800.0])) == 800


def clipped_cost(X, y, theta):
    h = np.clip(special.expit(X @ theta), 1e-15, 1 - 1e-15)
    return -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))


@pytest.mark.parametrize(
    ("name", "answer", "cautioned"),
    [
        ("logistic_cost", plain_cost, True),
        ("logistic_cost", clipped_cost, True),
        ("logistic_cost", lambda X, y, t: np.mean(np.log(1 + np.exp(X @ t)) - y * (X @ t)), True),
        ("logistic_cost", lambda X, y, t: -special.log_expit((2 * y - 1) * (X @ t)).mean(), False),
        ("logistic_gradient", lambda X, y, t: (1 / (1 + np.exp(-X @ t)) - y) @ X / len(y), False),
        (
            "logistic_gradient",
            lambda X, y, t: (np.exp(X @ t) / (1 + np.exp(X @ t)) - y) @ X / len(y),
            True,
        ),
    ],
)
def test_an_answer_is_cautioned_only_if_large_scores_spoil_its_result(name, answer, cautioned):
    result = check(name, answer)
    assert result.passed
    assert ("very large scores" in result.message) == cautioned


def test_a_loop_of_the_learners_own_ends_where_the_lessons_loop_did(capsys):
    def my_loop(cost, gradient, X, y, theta, alpha, steps):
        path = [theta]
        while len(path) <= steps:
            path.append(path[-1] - alpha * gradient(X, y, path[-1]))
        return path[-1], [cost(X, y, visited) for visited in path[1:]]

    unwritten = dict.fromkeys(["logistic_cost", "logistic_gradient"], lambda X, y, theta: None)
    names = names_above(16, "logistic_cost") | unwritten | {"minimise": my_loop, "plt": Mock()}
    capsys.readouterr()
    exec(code_with(16, "loop = yours_or_ours"), names)
    assert names["loop"] is my_loop
    exec(code_with(16, "= loop("), names)
    last_line = capsys.readouterr().out.splitlines()[-1]
    (first_run,) = [cell for cell in cells(16) if "maths.minimise(" in cell.source]
    assert first_run.outputs[0].text.splitlines()[0] == last_line


@pytest.mark.parametrize(
    ("preset", "quoted"),
    [
        (None, "no to {false_no} of the {gentoos} Gentoos"),
        ("Find every Gentoo", "there are {false_yes} false positives"),
        ("Say yes only if sure", "{false_no} Gentoos get a no"),
    ],
)
def test_the_confusion_table_is_scikit_learns_on_the_held_out_rows(preset, quoted):
    model = LogisticRegression(C=np.inf, tol=1e-10).fit(Z[:242, 1:], y[:242])
    at = preset_values("confusion", preset)
    says_yes = model.predict_proba(Z[242:, 1:])[:, 1] > at["threshold"]
    (true_no, false_yes), (false_no, true_yes) = confusion_matrix(y[242:], says_yes)
    shown = [int(word.text) for word in words(lab("confusion").frame(**at).svg) if word.size > 20]
    assert shown == [false_no, true_yes, true_no, false_yes]
    assert after("accuracy is", caption("confusion", preset)) == true_no + true_yes
    assert says(
        16, quoted.format(false_no=false_no, false_yes=false_yes, gentoos=int(y[242:].sum()))
    )
