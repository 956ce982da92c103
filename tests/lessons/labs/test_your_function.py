"""Labs that are driven by a learner's function."""

import math
import re
import sys
import time

import numpy as np
import pytest
from matplotlib import pyplot

from downhill_kit.checking import guarded
from downhill_kit.drawing import PATH
from downhill_kit.plans import learners_code
from lessons import check, data, labs, maths
from lessons.labs import lesson_12_landscape
from tests.lessons.labs.sweep import LABS, WITH_CODE, faults, presets

RIGHT, WRONG = "passes its check", "is not right yet"
EXERCISES = [
    (name, key) for name, key in WITH_CODE if key not in ("f", "gradient_descent", "train")
]


def slope(X, y, theta):
    return np.einsum("ij,i->j", X, X @ theta - y) / len(y)


def epoch(X, y, theta, alpha):
    for row, target in zip(X, y, strict=True):
        theta = theta - alpha * (row @ theta - target) * row
    return list(theta)


def standardize(X_train, X):
    deviation = X_train.std(axis=0, ddof=1)
    return (X - X_train.mean(axis=0)) / np.where(deviation, deviation, 1)


def ridge(X, y, lam):
    return np.linalg.inv(X.T @ X + np.diag([0] + [lam] * (X.shape[1] - 1))) @ X.T @ y


def held_out_error(X, y, m):
    theta = np.linalg.solve(X[:m].T @ X[:m], X[:m].T @ y[:m])
    return math.dist(X[m:] @ theta, y[m:]) / math.sqrt(len(y) - m)


def momentum_step(theta, velocity, grad, alpha, beta):
    return [list(theta + beta * velocity - alpha * grad), list(beta * velocity - alpha * grad)]


ANSWERS = {  # exercise -> a right answer unlike the course's, and a wrong one
    "cost": (
        lambda X, y, theta: np.array([[np.mean((X @ theta - y) ** 2) / 2]], np.float32),
        lambda X, y, theta: np.sum((X @ theta - y) ** 2) / (2 * len(y) - 2),
    ),
    "gradient": (lambda *given: slope(*given)[:, None], lambda *given: 2 * slope(*given)),
    "step": (
        lambda X, y, theta, alpha: tuple(theta - alpha * slope(X, y, theta)),
        lambda X, y, theta, alpha: theta + alpha * slope(X, y, theta),
    ),
    "cost_settled": (
        lambda old, new, small: int(new <= old < new + small),
        lambda old, new, small: old - new < small,
    ),
    "standardize": (standardize, lambda X_train, X: (X - X_train.mean()) / X_train.std()),
    "normal_equation": (lambda X, y: np.linalg.pinv(X) @ y[:, None], lambda X, y: X.T @ y),
    "epoch": (epoch, lambda X, y, theta, alpha: theta - alpha * slope(X, y, theta)),
    "average_iterates": (lambda thetas: sum(thetas) / len(thetas), lambda thetas: thetas[-1]),
    "held_out_error": (held_out_error, lambda *given: held_out_error(*given) ** 2),
    "huber_gradient": (
        lambda X, y, theta, delta: (X @ theta - y).clip(-delta, delta) @ X / len(y),
        lambda X, y, theta, delta: slope(X, y, theta),
    ),
    "logistic_cost": (
        lambda X, y, theta: np.logaddexp(0, (1 - 2 * y) * (X @ theta)).mean(),
        lambda X, y, theta: np.logaddexp(0, X @ theta).mean(),
    ),
    "logistic_gradient": (
        lambda X, y, theta: (1 / (1 + np.exp(-X @ theta)) - y) @ X / len(y),
        lambda X, y, theta: (1 / (1 + np.exp(X @ theta)) - y) @ X / len(y),
    ),
    "ridge": (ridge, lambda X, y, lam: ridge(X, y, lam + 1)),
    "momentum_step": (momentum_step, lambda *given: momentum_step(*given[:-1], 0)),
}


@pytest.fixture
def define(monkeypatch, key):
    """`define(function)` binds the exercise's name in the notebook, as running a cell would."""

    def bind(function):
        monkeypatch.setattr(sys.modules["__main__"], key, function, raising=False)
        return function

    return bind


def never_ends(*given):
    while True:
        time.sleep(0.001)


@pytest.fixture
def impatient(monkeypatch):
    for module in (lesson_12_landscape, learners_code):
        monkeypatch.setattr(module, "guarded", lambda function, _: guarded(function, 0.05))


@pytest.mark.parametrize(("name", "key"), EXERCISES)
def test_a_lab_says_what_check_says_and_recovers(name, key, define, capsys):
    right, wrong = ANSWERS[key]
    lab = LABS[name](**{key: define(right)})
    sound = lab.frame()
    assert RIGHT in sound.caption
    for values in presets(lab):
        assert not re.search(f"{WRONG}|own answer", lab.frame(**values).caption), values

    def huge_and_untidy(*given):
        print("so far so good")
        result = np.array(getattr(maths, key)(*given), float)
        np.asarray(given[0]).fill(7)
        return np.clip(result, -1e8, 1e8) * 1e300

    for function in (wrong, huge_and_untidy, lambda *given: 1 / 0):
        define(function)
        frame = lab.frame()
        assert f"Your {key} {WRONG}. {check(key, function).summary}" in frame.caption
        assert faults(lab, frame) == []
    define(right)
    assert lab.frame() == sound
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("result", "said"),
    [
        (None, "must return 2 numbers"),
        (np.ones(77), "must return 2 numbers"),
        ([1j, 1j], "must return 2 numbers"),
        ([np.nan, 1], "not a number"),
        ([np.inf, 1], "something infinite"),
        (never_ends, "ran out of time"),
    ],
)
def test_a_function_that_passes_and_fails_only_in_the_lab_is_told_both(result, said, impatient):
    def step(X, y, theta, alpha):
        if len(y) != 50:  # Only the lab has 50 rows.
            return maths.step(X, y, theta, alpha)
        return result() if callable(result) else result

    caption = labs.learning_rate(step=step).frame().caption
    assert caption.startswith(f"Your step {RIGHT}. But it fails on the data of this lab.")
    assert said in caption


def test_a_lab_checks_again_when_a_helper_of_the_answer_is_mended():
    notebook = {"gradient": ANSWERS["gradient"][1]}
    exec("def step(X, y, theta, alpha): return theta - alpha * gradient(X, y, theta)", notebook)
    lab = labs.learning_rate(step=notebook["step"])
    assert WRONG in lab.frame().caption
    notebook["gradient"] = slope
    assert RIGHT in lab.frame().caption


@pytest.mark.parametrize(
    ("name", "key", "function", "said"),
    [
        (
            "momentum_race",
            "momentum_step",
            lambda t, v, g, alpha, beta: (t - alpha * (beta * v + g), beta * v + g),
            "PyTorch",
        ),
        ("three_costs", "huber_gradient", lambda *given: maths.huber_gradient(*given) / 2, "0.5"),
    ],
)
def test_a_wrong_function_that_draws_the_right_picture_is_still_wrong(name, key, function, said):
    assert re.search(f"{WRONG}.*{said}", LABS[name](**{key: function}).frame().caption)


@pytest.mark.parametrize(("name", "key"), WITH_CODE)
def test_an_untouched_exercise_leaves_a_working_lab(name, key):
    def untouched(*given): ...

    lab = LABS[name](**{key: untouched})
    assert "not attempted yet" in lab.frame().caption
    assert faults(lab, lab.frame()) == []


@pytest.mark.parametrize("name", ["descent", "learning_rate"])
def test_a_wrong_sign_climbs_beside_a_ghost_of_the_right_path(name):
    first = {"steps": 2, "theta0": 0, "theta1": 0} | {"descent": {}}.get(name, {"alpha": 0.1})
    frame, right = LABS[name](step=ANSWERS["step"][1], **first).frame(), LABS[name](**first).frame()
    before, after = re.search(r"from (\d+) to (\d+)\.", frame.caption.replace(",", "")).groups()
    assert int(after) > 2 * int(before)
    paths = re.findall(rf'd="(M[^"]*L[^"]*)"[^>]*stroke: {PATH}; stroke-width: 1.6', right.svg)
    assert paths
    for path in paths:
        assert re.search(rf'd="{path}"[^>]*stroke: #000000; stroke-opacity: 0.3', frame.svg)


def loop(slip=None):
    def gradient_descent(X, y, theta, alpha, steps):
        costs, first = [], slope(X, y, theta)
        for _ in range(1 if slip == "short" else 0, steps):
            before = theta
            theta = theta - alpha * (first if slip == "stale" else slope(X, y, theta))
            costs.append(np.mean((X @ (before if slip == "late" else theta) - y) ** 2) / 2)
        return {"no costs": theta, "reversed": (costs, theta)}.get(slip, (theta, costs))

    return gradient_descent


@pytest.mark.parametrize("name", ["descent", "learning_rate"])
@pytest.mark.parametrize("slip", [None, "stale", "late", "short", "no costs", "reversed"])
def test_a_learners_whole_loop_drives_the_lab_and_is_called_right_only_if_it_is(name, slip):
    lab = LABS[name](gradient_descent=loop(slip), steps=5)
    assert check("gradient_descent", loop(slip)).summary in lab.frame().caption
    assert (RIGHT in lab.frame().caption) == (slip is None)
    assert faults(lab, lab.frame()) == []
    for values in presets(lab) if slip is None else []:
        assert not re.search(f"{WRONG}|own answer", lab.frame(**values).caption), values


def test_a_wrong_function_is_wrong_before_the_lab_has_called_it():
    assert WRONG in LABS["descent"](step=ANSWERS["step"][1], steps=0).frame().caption


def test_a_learners_momentum_runs_the_whole_race_against_the_others():
    said = LABS["momentum_race"](momentum_step=maths.momentum_step).frame().caption
    assert said.startswith(LABS["momentum_race"]().frame().caption.replace("mom", "your mom"))


def test_a_slow_function_is_drawn_as_far_as_it_gets(impatient):
    def slow(*given):
        sum(range(200_000))  # work, since the guard counts processor time
        return maths.step(*given)

    caption = labs.learning_rate(step=slow).frame().caption
    assert RIGHT in caption
    assert "slow, so its run ends at step" in caption


def test_descent_finds_the_bottom_of_a_learners_surface(capsys):
    lab = labs.landscape(f=lambda a, b: print(a) or (a - 1) ** 2 + (b + 0.5) ** 2 + 3, alpha=0.1)
    assert lab.frame().caption == "This run has almost stopped at (1, −0.5), where f = 3."
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("f", "said"),
    [
        (lambda a, b: math.log(a), "^Your function stopped.*ValueError.*course's surface"),
        (lambda a, b: a**0.5, "^Your function must return one real.*course's surface"),
        (lambda a, b: a ^ 2, r"^Your function stopped.*written \*\*, not \^.*course's surface"),
        (lambda a, b: [a, b], "^Your function must return one real.*course's surface"),
        (never_ends, "^Your function ran out of time.*course's surface"),
        (lambda a, b: math.sqrt(a + 3) + b, "f fails.*ValueError"),
        (lambda a, b: np.sqrt(a + 3) + b, "f fails.*not a number"),
        (lambda a, b: -math.exp(a * a), "leaves the map"),
        (lambda a, b: 1e20, "has almost stopped"),
    ],
)
def test_an_awkward_surface_is_explained(f, said, request):
    if f is never_ends:
        request.getfixturevalue("impatient")
    lab = labs.landscape(f=f, alpha=0.5)
    assert re.search(said, lab.frame().caption, re.S)
    assert faults(lab, lab.frame()) == []


def test_a_landscape_says_that_it_holds_the_old_f_once_f_is_edited(monkeypatch):
    def bowl(a, b):
        return (a - 1) ** 2 + b**2

    monkeypatch.setattr(sys.modules["__main__"], "f", bowl, raising=False)
    lab = labs.landscape(f=bowl, alpha=0.1)
    before = lab.frame()
    assert "old f" not in before.caption
    monkeypatch.setattr(sys.modules["__main__"], "f", lambda a, b: (a + 1) ** 2 + b**2)
    assert lab.frame().caption.startswith("This lab still holds your old f")
    assert lab.frame().svg == before.svg  # The run keeps to the map that is shown.


def test_a_landscape_runs_nothing_once_a_number_that_f_reads_has_changed():
    centre = [1]
    lab = labs.landscape(f=lambda a, b: (a - centre[0]) ** 2 + b**2, alpha=0.1)
    assert "(1, 0)" in lab.frame().caption
    centre[0] = -1
    assert "old f" in lab.frame().caption
    assert "This run" not in lab.frame().caption


def test_z_scores_made_from_the_wrong_rows_are_not_called_right():
    lab = LABS["scalers"](standardize=lambda X_train, X: (X - X.mean(axis=0)) / X.std(axis=0))
    assert WRONG in lab.frame().caption


def test_the_rmses_shown_are_those_of_the_learners_ridge():
    said = LABS["ridge"](ridge=lambda X, y, lam: np.zeros(X.shape[1])).frame().caption
    prices = data.simulated(14, seed=1).y  # all missed in full, by a fit of zero
    assert f"training RMSE of {np.sqrt(np.mean(prices**2)):.0f} " in said


def test_a_cost_that_is_off_the_chart_is_pointed_to():
    lab = LABS["parabola"](cost=lambda X, y, theta: np.sum((X @ theta - y) ** 2))
    assert "your curve is above this chart" in lab.frame().svg


def test_the_revealed_limit_is_not_passed_off_as_that_of_the_learners_step():
    lab = LABS["learning_rate"](step=lambda X, y, t, alpha: maths.step(X, y, t, 50 * alpha))
    assert "for a correct step" in lab.frame(alpha=0.01, reveal=True).caption


def test_a_learners_function_may_use_pyplot_in_a_lab_and_leaves_no_figure():
    def cost(X, y, theta):
        pyplot.figure()
        pyplot.plot(y)
        return maths.cost(X, y, theta)

    assert "passes its check" in labs.fit_a_line(cost=cost).frame().caption
    assert not pyplot.get_fignums()
