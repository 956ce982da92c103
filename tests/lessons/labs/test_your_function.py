"""Labs that are driven by a learner's function."""

import math
import re
import sys
import time

import numpy as np
import pytest

from downhill_kit.checking import guarded
from downhill_kit.drawing import PATH
from downhill_kit.plans import learners_code
from lessons import check, data, labs, maths
from lessons.labs import lesson_12_landscape
from tests.lessons.labs.sweep import LABS, WITH_CODE, faults, presets

RIGHT, WRONG = "gives the right answer", "differs from the right one"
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


@pytest.mark.parametrize(("name", "key"), EXERCISES)
def test_a_lab_agrees_with_check_on_a_right_and_a_wrong_function(name, key):
    right, wrong = ANSWERS[key]
    assert check(key, right).passed
    assert not check(key, wrong).passed
    chosen = [right]
    lab = LABS[name](**{key: lambda *given: chosen[0](*given)})
    assert RIGHT in lab.frame().caption
    for values in presets(lab):
        assert not re.search("differs|own answer", lab.frame(**values).caption), values
    chosen[0] = wrong
    assert WRONG in lab.frame().caption
    assert faults(lab, lab.frame()) == []


def never_ends(*given):
    while True:
        time.sleep(0.001)


FAILURES = {
    "ZeroDivisionError": lambda right: 1 / 0,
    "must return": lambda right: None,
    "Your function must return": lambda right: np.ones(77),
    "the check says more": lambda right: np.array(right) * 1j,
    "not a number": lambda right: np.array(right) * np.nan,
    "something infinite": lambda right: np.array(right) + np.inf,
    "ran out of time": never_ends,
}


@pytest.fixture
def impatient(monkeypatch):
    for module in (lesson_12_landscape, learners_code):
        monkeypatch.setattr(module, "guarded", lambda function, _: guarded(function, 0.05))


@pytest.mark.parametrize(("name", "key"), EXERCISES)
def test_a_failing_function_is_explained_and_the_lab_recovers(name, key, capsys):
    spoil = [lambda right: right]

    def yours(*given):
        print("so far so good")
        right = getattr(maths, key)(*given)
        for argument in given:
            if isinstance(argument, np.ndarray):
                argument.fill(7)
        return spoil[0](right)

    lab = LABS[name](**{key: yours})
    sound = lab.frame()
    assert RIGHT in sound.caption
    for said, spoil[0] in FAILURES.items():
        with pytest.MonkeyPatch.context() as patch:
            if spoil[0] is never_ends:
                patch.setattr(learners_code, "guarded", lambda function, _: guarded(function, 0.02))
            frame = lab.frame()
        assert said in frame.caption
        assert faults(lab, frame) == []
    spoil[0] = lambda right: np.array(right, float) * 1e300 if np.abs(right).max() < 1e8 else right
    assert faults(lab, lab.frame()) == []
    spoil[0] = lambda right: right
    assert lab.frame() == sound
    assert capsys.readouterr() == ("", "")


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
        for _ in range(steps):
            before = theta
            theta = theta - alpha * (first if slip == "stale" else slope(X, y, theta))
            costs.append(np.mean((X @ (before if slip == "late" else theta) - y) ** 2) / 2)
        return theta if slip == "no costs" else (theta, costs)

    return gradient_descent


@pytest.mark.parametrize("name", ["descent", "learning_rate"])
@pytest.mark.parametrize(
    ("slip", "said"),
    [(None, RIGHT), ("stale", WRONG), ("late", "its last cost"), ("no costs", "θ and a list")],
)
def test_a_learners_whole_loop_drives_the_lab_and_is_called_right_only_if_it_is(name, slip, said):
    lab = LABS[name](gradient_descent=loop(slip), steps=5)
    assert said in lab.frame().caption
    assert (RIGHT in lab.frame().caption) == (slip is None)
    assert faults(lab, lab.frame()) == []
    for values in presets(lab) if slip is None else []:
        assert not re.search("differs|own answer|last cost", lab.frame(**values).caption), values


def test_a_function_that_has_not_been_called_is_not_called_right():
    assert "Take a step" in LABS["descent"](step=ANSWERS["step"][1], steps=0).frame().caption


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
    assert "differs" in lab.frame().caption


def test_the_misses_shown_are_those_of_the_learners_ridge():
    said = LABS["ridge"](ridge=lambda X, y, lam: np.zeros(X.shape[1])).frame().caption
    prices = data.simulated(14, seed=1).y  # all missed in full, by a fit of zero
    assert f"training rows by {np.sqrt(np.mean(prices**2)):.0f} " in said


def test_a_cost_that_is_off_the_chart_is_pointed_to():
    lab = LABS["parabola"](cost=lambda X, y, theta: np.sum((X @ theta - y) ** 2))
    assert "your curve is above this chart" in lab.frame().svg


def test_the_revealed_limit_is_not_passed_off_as_that_of_the_learners_step():
    lab = LABS["learning_rate"](step=lambda X, y, t, alpha: maths.step(X, y, t, 50 * alpha))
    assert "for a correct step" in lab.frame(alpha=0.01, reveal=True).caption
