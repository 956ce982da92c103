"""Lesson 14's stages call each other, so each slip is made in a whole program that is right."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from lessons import check, maths
from lessons.exercises import choose_alpha, find

from .causes import causes_in

PROGRAM = """
def split_rows(X, y):
    order = np.random.default_rng(3).permutation(len(y))
    k = len(y) // 4
    return X[order[k:]], X[order[:k]], y[order[k:]], y[order[:k]]

def prepare(X):
    centre = X.mean(axis=0)
    spread = np.where(X.min(axis=0) == X.max(axis=0), 1, X.std(axis=0))
    return np.column_stack([np.ones(len(X)), (X - centre) / spread]), centre, spread

def settle(Z, y, alpha, max_steps):
    theta = np.zeros(Z.shape[1])
    costs = []
    for i in range(max_steps):
        errors = Z @ theta - y
        theta = theta - alpha * Z.T @ errors / len(y)
        J = np.mean((Z @ theta - y) ** 2) / 2
        costs.append(J)
        if i > 0 and abs(costs[-2] - J) <= 1e-9 * J:
            break
    return theta, costs

def choose_alpha(Z, y):
    lowest = np.inf
    for alpha in [1, 0.3, 0.1, 0.03, 0.01]:
        last = settle(Z, y, alpha, 30)[1][-1]
        if last < lowest:
            lowest = last
            winner = alpha
    return winner / 2

def train(X, y):
    Z, centre, spread = prepare(X)
    theta, history = settle(Z, y, choose_alpha(Z, y), 10_000)
    slopes = theta[1:] / spread
    return np.append(theta[0] - slopes @ centre, slopes), history

def typical_miss(X, y, theta):
    return np.sqrt(np.mean((theta[0] + X @ theta[1:] - y) ** 2))

def fit_and_judge(X, y):
    X_train, X_test, y_train, y_test = split_rows(X, y)
    theta, curve = train(X_train, y_train)
    plt.plot(curve)
    plt.xlabel("step")
    plt.ylabel("cost")
    plt.show()
    miss = typical_miss(X_test, y_test, theta)
    baseline = np.sqrt(np.mean((y_test - y_train.mean()) ** 2))
    return theta, miss, baseline
"""
RULE = "abs(costs[-2] - J)"
SHUFFLE = "np.random.default_rng(3).permutation(len(y))"

# The stage that is checked, {right code: what is written in its place}, and the causes.
SLIPS = [
    ("split_rows", {SHUFFLE: "np.arange(len(y))[::-1]"}, "unshuffled"),
    ("split_rows", {SHUFFLE: "np.argsort(np.arange(len(y)) % 4, kind='stable')"}, "unshuffled"),
    ("split_rows", {"permutation(len(y))": "choice(len(y), len(y))"}, "reused rows"),
    ("split_rows", {"len(y) // 4": "len(sales.y) // 4"}, "share"),
    ("split_rows", {"[k:]": "[k + 1:]", "// 4": "// 5"}, "reused rows, share"),
    ("prepare", {"), centre, spread": "), spread, centre"}, "argument order"),
    ("prepare", {"1, X.std(axis=0)": "X.std(axis=0), 1"}, "where reversed"),
    ("prepare", {"(X - centre)": "X - centre", ".std": ".var"}, "brackets, variance"),
    ("settle", {RULE: "costs[-2] - J"}, "rose"),
    ("settle", {"1e-9": "10e-9"}, "stop step"),
    ("settle", {"1e-9": "1e-12"}, "stop step"),
    ("settle", {"1e-9 * J": "0.001"}, "stop in units"),
    ("settle", {"costs[-2]": "costs[-1]"}, "early stop"),
    ("settle", {"costs[-2]": "costs[0]"}, "never stops"),
    ("settle", {"range(max_steps)": "range(max_steps + 1)"}, "too many"),
    (
        "settle",
        {"i > 0 and": "i > 0:\n          if", "break": "break\n          return theta, costs"},
        "early return",
    ),
    ("settle", {"np.zeros": "np.ones"}, "from ones"),
    ("settle", {"theta - alpha": "theta + alpha", "2) / 2": "2)"}, "sign, no half"),
    ("choose_alpha", {"winner / 2": "winner"}, "not halved"),
    ("choose_alpha", {"winner / 2": "alpha"}, "last alpha, not halved"),
    ("choose_alpha", {"winner / 2": "lowest / 2"}, "lowest cost"),
    ("choose_alpha", {"winner / 2": "0.5"}, "same value, one line"),
    ("choose_alpha", {"[1][-1]": "[1][0]"}, "first cost"),
    ("choose_alpha", {"[1][-1]": "[1]; last = min(last)"}, "lowest of a run"),
    ("choose_alpha", {"alpha, 30)": "alpha, 10)"}, "search length, one line"),
    ("choose_alpha", {"alpha, 30)": "alpha, 100)"}, "search length, one line"),
    ("choose_alpha", {", 0.01]": "]"}, "search list"),
    ("choose_alpha", {"lowest = np.inf": "lowest = 1e9; winner = 1"}, "large costs"),
    ("train", {"choose_alpha(Z, y), 10": "0.1, 10"}, "alike, diverges"),
    (
        "train",
        {"choose_alpha(Z, y), 10": "choose_alpha(X, y), 10", "np.inf": "np.inf; winner = 0.01"},
        "long valley, early stop, raw fails",
    ),
    ("train", {"Z, centre, spread = ": "Z, spread, centre = "}, "one change"),
    ("train", {"centre, slopes)": "centre, theta[1:])"}, "still scaled"),
    ("train", {"slopes), history": "slopes), []"}, "no curve"),
    ("train", {"slopes), history": "slopes), history[::-1]"}, "curve rises"),
    ("train", {"winner / 2": "winner"}, "helper, not halved"),
    ("typical_miss", {"np.mean((theta[0] + ": "np.sum(("}, "no ones, sum"),
    (
        "typical_miss",
        {"mean((theta": "sum((theta", "- y) ** 2))": "- y) ** 2)) / len(y)"},
        "late m",
    ),
    ("fit_and_judge", {"train(X_train, y_train)": "train(X, y)"}, "leak"),
    ("fit_and_judge", {"miss(X_test, y_test": "miss(X_train, y_train"}, "scores training"),
    ("fit_and_judge", {"y_train.mean()": "y_test.mean()"}, "baseline"),
    ("fit_and_judge", {"y_train.mean": "y.mean", "(X_train, y_train)": "(X, y)"}, "leak, baseline"),
    ("fit_and_judge", {"miss, baseline": "baseline, miss"}, "reversed"),
    ("fit_and_judge", {"baseline = np.sqrt": "baseline = "}, "baseline"),
    (
        "fit_and_judge",
        {
            "rng(3)": "rng()",
            "    miss = ": "    _, X_test, _, y_test = split_rows(X, y)\n    miss = ",
        },
        "two splits",
    ),
    ("fit_and_judge", {"plot(curve)": "plot(theta)"}, "no plot"),
    ("fit_and_judge", {'plt.ylabel("cost")': ""}, "unnamed axes"),
    ("fit_and_judge", {"plot(curve)": "plot(curve); plt.show()"}, "unnamed axes"),
]
OTHER_STYLES = [
    ("split_rows", {"len(y) // 4": "round(len(y) / 4)", "X[order[k:]]": "X[order[k:]].tolist()"}),
    ("settle", {"costs = []": "costs = [np.mean(y**2) / 2]", "i > 0 and ": ""}),
    ("settle", {"    return theta, costs": "    print(i); plt.plot(costs); return theta, costs"}),
    ("settle", {"Z.shape[1])": "(Z.shape[1], 1)); y = y.reshape(-1, 1)"}),
    ("choose_alpha", {"[1, 0.3, 0.1, 0.03, 0.01]": "0.01, 0.03, 0.1, 0.3, 1", "t < l": "t <= l"}),
    ("train", {"np.append(theta[0] - slopes @ centre, ": "(theta[0] - slopes @ centre, *"}),
    ("fit_and_judge", {}),
    ("fit_and_judge", {"plt.show()": "plt.show(); plt.close()"}),
    ("fit_and_judge", {"plt.show()": "plt.clf()", "plt.plot(": "plt.close('all'); plt.plot("}),
    ("fit_and_judge", {"choose_alpha(Z, y), 10": "1 / X.shape[1], 10"}),  # It may need one step.
    ("fit_and_judge", {"default_rng(3)": "default_rng()", "X.std(axis=0)": "X.std(0, ddof=1)"}),
    ("fit_and_judge", {"plt.plot(curve)": "plt.figure(); plt.semilogy(curve)", "plt.show()": ""}),
]


def check_with(lesson, stage, changes):
    code = PROGRAM
    for right, written in changes.items():
        assert right in code
        code = code.replace(right, written)
    return check(stage, lesson(code)[stage])


@pytest.mark.parametrize(("stage", "changes", "causes"), SLIPS, ids=str)
def test_each_slip_is_named_and_no_other(lesson, stage, changes, causes):
    result = check_with(lesson, stage, changes)
    assert not result.passed
    assert causes_in(result.message) == set(causes.split(", ")), result.message


@pytest.mark.parametrize(("stage", "changes"), OTHER_STYLES, ids=str)
def test_a_stage_in_another_style_passes_and_leaves_no_figure_open(lesson, stage, changes):
    already_open = plt.get_fignums()
    result = check_with(lesson, stage, changes)
    assert result.passed, result.message
    assert plt.get_fignums() == already_open


def test_a_slip_three_calls_down_is_traced_to_its_own_function(lesson):
    result = check_with(lesson, "fit_and_judge", {"theta - alpha": "theta + alpha"})
    assert "Look at your settle first" in result.message


def test_round_off_cannot_change_which_alpha_wins():
    exercise = find("choose_alpha")
    for case in [*exercise.ordinary_cases, *exercise.required_cases.values()]:
        Z, y = case.arguments.values()
        costs = [maths.settle(Z, y, alpha, 30)[1][-1] for alpha in choose_alpha.ALPHAS]
        lowest, second, *_ = np.sort(costs)
        assert second > lowest * (1 + 1e-11)
