"""Answers as beginners write them, each typed into its own lesson and then checked."""

import re
from itertools import product
from pathlib import Path
from textwrap import indent

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons import check, maths
from lessons.exercises import NAMES, find

HEADS = {
    "cost": "X, y, theta",
    "cost_surface": "X, y, theta0s, theta1s",
    "gradient": "X, y, theta",
    "step": "X, y, theta, alpha",
    "gradient_descent": "X, y, theta, alpha, steps",
    "best_alpha": "X, y, alphas, steps",
    "cost_settled": "old_cost, new_cost, epsilon",
    "descend_until_settled": "X, y, theta, alpha, epsilon, max_steps",
    "standardize": "X_train, X",
    "unscale": "theta, centre, spread",
    "normal_equation": "X, y",
    "epoch": "X, y, theta, alpha",
    "minibatch_descent": "X, y, theta, alpha, size, epochs, seed",
    "average_iterates": "thetas",
    "running_mean": "mean, theta, count",
    "held_out_error": "X, y, m_train",
    "ridge": "X, y, lam",
    "cross_validate": "X, y, lam, folds",
    "momentum_step": "theta, velocity, grad, alpha, beta",
    "fit_and_predict": "X_train, y_train, X_new",
    "split_rows": "X, y",
    "prepare": "X",
    "settle": "Z, y, alpha, max_steps",
    "choose_alpha": "Z, y",
    "train": "X, y",
    "typical_miss": "X, y, theta",
    "fit_and_judge": "X, y",
    "minimise": "cost, gradient, X, y, theta, alpha, steps",
    "mse_step": "X, y, w, b, lr",
    "bills": "amounts, prices, delivery",
    "centred": "table",
    "largest_miss": "guesses, actual",
    "capped": "values, limit",
    "huber_gradient": "X, y, theta, delta",
    "numerical_gradient": "cost, X, y, theta, nudge",
    "logistic_cost": "X, y, theta",
    "logistic_gradient": "X, y, theta",
}

# The words that name each cause. A message must hold those of its own causes, and no others.
CAUSES = {
    "absolute": "absolute error",
    "accumulates": "gradient keeps accumulating",
    "alike": "many features that move together",
    "all large": "treated as large ones",
    "all nudged": "nudged at once",
    "alpha on theta": "α multiplies θ too",
    "always true": "says True in every case",
    "any width": "It must work for any number",
    "argument order": "in this order",
    "axis": "Use axis=0",
    "baseline": "The mean is (taken|judged)|the mean price itself|miss of the mean should",
    "batch short by one": "one row short",
    "batches even": "shared out evenly",
    "bias halved": "b moves half as far",
    "bias kept": "b stays where it was",
    "batch by m": "mean over all m rows",
    "batch count": "number of batches",
    "batch dropped": "batch is dropped",
    "batch sum": "gradient is a sum",
    "base": "another base",
    "borrowed": r"takes \w+ from elsewhere",
    "brackets": "Only the (mean|newest θ) is divided",
    "broadcast": "broadcast to an? ",
    "carried": "the one before it ended",
    "classes exchanged": "Yes and no are exchanged",
    "clipped late": "finished gradient is clipped",
    "columns": "divides by the columns",
    "constant column": "constant column",
    "convention": "another convention",
    "cost count": "reaches a length of only",
    "cost each batch": "cost after every batch",
    "cost of a batch": "not J of the last θ",
    "cost for slopes": "This is Huber's cost",
    "costs early": "recorded before its step",
    "costs of the end": "that of the last θ",
    "count": "already includes",
    "curve rises": "costs does not fall",
    "delivery": "charged too often",
    "diverges": "so the run diverges",
    "dropped": "values are dropped",
    "drawn twice": "drawn twice",
    "early return": "This return is inside a loop",
    "early stop": "stops too soon",
    "empty batch": "Is a batch empty",
    "entrywise": "not a matrix inverse",
    "every entry": "every entry of XᵀX",
    "every row each step": "Each step uses every row",
    "every row": "by every row of X",
    "every step": "Take every step",
    "exactly": "exactly ε",
    "first cost": "compares the first cost",
    "first row": "Only the first row",
    "fits held-out": "fits on the held-out",
    "fixed batches": "same rows share a batch",
    "fixed cost": "slopes of the squared cost",
    "fixed m": "fixed number",
    "fixed model": "right only for log loss",
    "folds equal": "Every fold counts equally",
    "floor": "// rounds down",
    "from ones": "It starts from ones",
    "from zeros": "It starts from zeros",
    "full weight": "full weight",
    "grid exchanged": "Rows and columns are exchanged",
    "grid flat": "one long list",
    "grid last": "holds one row, the last",
    "grid pairs": "only one θ₁",
    "grid reversed": "intercept comes first",
    "grid shared": "is the same list",
    "halved loss": "Log loss has no ½",
    "half for root": "gives half the MSE",
    "halved": "RMSE has no half",
    "helper": r"Look at your \w+ first",
    "highest": "cost is highest",
    "ignores": "It ignores",
    "in place": "in place",
    "in turn": "one after the other",
    "intercept kept": "intercept is not changed",
    "intercept": "reaches the intercept",
    "intercept last": "intercept comes last",
    "lambda m": "λ is multiplied by m",
    "lambda squared": "λ², not λ",
    "large costs": "every cost is large",
    "largest finite": "largest α whose cost is finite",
    "last alpha": "the last α in the list",
    "last batch": "Only the last batch",
    "last cost": "only the last cost",
    "last finite": "last α whose cost is finite",
    "last fold": "Only the last fold",
    "last iterate": "the last iterate",
    "last row": "Only the last row",
    "late m": "by m after the root",
    "late start": "range starts at 1",
    "late stop": "stops too late",
    "later half": "later half",
    "leak": "saw the held-out",
    "level": "stays level",
    "log misplaced": "It has 1 − log",
    "lost total": "= replaces the total",
    "lowest cost": "returns the lowest cost",
    "lowest of a run": "not by its lowest",
    "m less one": "divides by m − 1",
    "m squared": "multiplies by m",
    "m twice": "once too often",
    "median": "the median",
    "min-max": "min-max",
    "nan wins": "nan wins",
    "never stops": "does not end when the cost has settled",
    "never shuffled": "never shuffled",
    "no curve": "comes with no cost curve",
    "no delta": "Multiply that by δ",
    "no effect": "stayed the same when each",
    "no half": "½ is missing",
    "no log": "log is missing",
    "no negative pull": "do not pull at all",
    "no ones": "intercept is left out",
    "no plot": "draws no cost curve",
    "no root": "root is missing",
    "no sigmoid": "sigmoid is missing",
    "no X": "not multiplied by X",
    "not centred": "mean is not subtracted",
    "not divided": "not divided by the standard",
    "not finite": "not finite",
    "not halved": "α is not halved",
    "not inverted": "multiplies by XᵀX",
    "not squared": "not squared",
    "not summed": "products are not added up",
    "nothing": "returned nothing",
    "nudges kept": "Earlier nudges",
    "old cost": "costs are those of the straight line",
    "old step": "steps are those of the straight line",
    "old velocity": "old velocity",
    "one bill": "into one bill",
    "one side": "on one side are passed over",
    "one batch": "Only one batch",
    "one more row": "one more than the number of rows",
    "one limit": "Only positive errors",
    "one minus": "Both logs need it",
    "one nudge": "2 × nudge apart",
    "one-sided": "one side of θ only",
    "one theta": "counts as one θ",
    "ones last": "ones are the last column",
    "ones scaled": "ones are scaled too",
    "only change": "only the change",
    "opposite": "opposite question",
    "or": '"or" lets one test',
    "order": "taken in another order",
    "outliers dropped": "Large errors are left out",
    "own statistics": "own statistics",
    "past the limit": "wins a short search",
    "position": "winner's position",
    "pull sign": "pulls the wrong way|Every pull is positive",
    "raised": "stopped at this line",
    "range": "divides by the range",
    "raw fails": "but not for raw ones",
    "raw table": "holds the raw features",
    "reads": "It reads .* from elsewhere",
    "reused rows": "used twice, or not at all",
    "reversed": "opposite order",
    "rmse": "This is the RMSE",
    "root": "takes a square root",
    "rose": "J rose",
    "rounded": "h is rounded to 0 or 1",
    "rounded result": "result is rounded",
    "row missed": "held-out row is missed",
    "same value": "in every case, whatever",
    "scaled again": "turned into z-scores",
    "scaled argument": "behaves as if",
    "scaled slopes": "the scaled slopes",
    "scales training": "It scales X_train",
    "schedule": "restart",
    "scores training": "scores the training",
    "search length": "Give each α 30 steps",
    "search list": "Try all five",
    "settled always": "True even when",
    "settled at once": "compared with itself",
    "settled false": "False even when",
    "settled first": "compared with the first",
    "settled gives up": "gives up after one step",
    "settled never": "never stops early",
    "settled unlisted": "that settles is not in",
    "settled unsaid": "not say whether",
    "settled untested": "first step is never tested",
    "shape": "wrong shape",
    "share": "not a quarter",
    "short batch": "divided by size",
    "shuffled once": "shuffled once only",
    "sigmoid brackets": "sigmoid needs brackets",
    "sigmoid reversed": "sigmoid runs backwards",
    "sigmoid slope": "that factor cancels",
    "sign": "sign is wrong",
    "signature": "must take these arguments",
    "slopes alone": "slopes alone",
    "square first": "Square first",
    "squared loss": "It squares h − y",
    "squared": "errors are squared",
    "stale": "starting θ",
    "still scaled": "still for the z-scores",
    "stop in units": "depends on the units of y",
    "stray half": "No ½ is left",
    "stray two": "have a 2 here",
    "sum": "never divided by m|squares are added up",
    "swapped": "costs are swapped",
    "theta alone": "returns θ alone",
    "thrown away": "thrown away",
    "times nudge": "multiplies by the nudge",
    "times spread": "multiplied by the spread",
    "tiny targets": "works for large targets",
    "too few": "step too few",
    "too many": "step too many",
    "training rows": "predicts the training rows",
    "two only": "right when X has 2 columns",
    "type": "where it should be",
    "unchanged": "just as it was given",
    "unlimited": "No pull is limited",
    "unnamed axes": "name both axes",
    "unpaired": "wrong y",
    "unrepeatable": "gave different results",
    "unshuffled": "are not shuffled",
    "unwritten": "yet to write",
    "variance": "the variance",
    "weights halved": "w moves half as far",
    "where reversed": "Every spread is 1",
    "whole": "whole numbers",
    "y brackets": "1 − y needs brackets",
    "y inside": "inside the sigmoid",
    "y squared": "Only y is squared",
    "Z alone": "returns Z alone",
    "yes only": "A row with y = 0 has",
}


def answers(file):
    text = Path(__file__).with_name(file).read_text(encoding="utf-8")
    blocks = [block.split("\n", 1) for block in text.split("\n# ")[1:]]
    return [pytest.param(head, body, id=head) for head, body in blocks]


def write(cell, head, body):
    """`head` is an exercise's name, with its arguments if they are not the usual ones."""
    name = head.split("(")[0]
    if head == name:
        head = f"{name}({HEADS[name]})"
    return cell(f"def {head}:\n{indent(body, '    ')}")[name]


def check_in_lesson(lesson, head, body):
    name = head.split("(")[0]
    return check(name, write(lesson(name), head, body))


def causes_in(message):
    return {cause for cause, words in CAUSES.items() if re.search(words, message)}


@pytest.mark.parametrize(("head", "body"), answers("right_answers.txt"))
def test_a_right_answer_passes(lesson, head, body):
    result = check_in_lesson(lesson, head, body)
    assert result.passed, result.message


@pytest.mark.parametrize(("label", "body"), answers("wrong_answers.txt"))
def test_a_wrong_answer_is_told_its_own_causes_and_no_other(lesson, label, body):
    head, causes, words, *_ = [part.strip() for part in f"{label}|".split("|")]
    result = check_in_lesson(lesson, head, body)
    assert result.attempted and not result.passed
    assert causes_in(result.message) == set(filter(None, causes.split(", "))), result.message
    assert words in result.message


def test_every_known_mistake_would_be_noticed_if_it_were_named_falsely():
    for exercise in map(find, NAMES):
        for mistake in exercise.known_mistakes:
            assert all(map(causes_in, mistake.message.splitlines())), mistake.message


ERRORS = {"X @ theta - y": set(), "y - X @ theta": {"sign"}}
DIVISORS = {
    "len(y)": set(),
    "m": {"borrowed"},
    "1": {"sum"},
    "(2 * m)": {"stray half", "borrowed"},
    "m * 2": {"stray two", "borrowed"},
    "len(theta)": {"columns"},
}
UPDATES = {"theta = theta - change": set(), "theta -= change": {"in place"}}
STEP_HEADS = {"step": set(), "step(theta, X, y, alpha)": {"argument order"}}


@pytest.mark.parametrize("parts", list(product(ERRORS, DIVISORS, UPDATES, STEP_HEADS)), ids=str)
def test_slips_made_together_are_each_named(lesson, parts):
    errors, divisor, update, head = parts
    body = f"change = alpha * X.T @ ({errors}) / {divisor}\nprint(change)\n{update}\nreturn theta"
    slips = ERRORS[errors] | DIVISORS[divisor] | UPDATES[update] | STEP_HEADS[head]
    result = check_in_lesson(lesson, head, body)
    assert result.passed == (not slips)
    assert causes_in(result.message) == slips, result.message


def test_a_slip_in_the_learners_own_gradient_is_found_through_their_step(lesson):
    cell = lesson("step")
    write(cell, "gradient", "return X.T @ (y - X @ theta) / m")
    step = write(cell, "step", "return theta - alpha * gradient(X, y, theta)")
    assert causes_in(check("step", step).message) == {"helper", "sign", "borrowed"}
    assert step.__globals__["m"] == 50


def test_a_factor_that_shows_only_after_a_repair_is_said_after_it(lesson):
    body = "return np.sum((X @ theta - y) ** 2) / m"
    _, first, second, third, *_ = check_in_lesson(lesson, "cost", body).message.splitlines()
    assert "Use len(y)" in first
    assert second.startswith("Once that is put right")
    assert "is 2 times" in third


def test_a_constant_of_the_learners_is_not_blamed_for_another_slip(cell):
    code = "POWER = 2\ndef cost(X, y, theta):\n    return np.mean((X @ theta - y) ** POWER)"
    assert causes_in(check("cost", cell(code)["cost"]).message) == {"no half"}


@pytest.mark.parametrize(
    ("line", "cause"), [("return square / 2 / len(y)", "first row"), ("total = square", "last row")]
)
def test_a_slip_in_a_loop_is_named_when_no_source_is_kept(line, cause):
    names = {}
    loop = f"for square in (X @ theta - y) ** 2:\n        {line}"
    exec(f"def cost(X, y, theta):\n    {loop}\n    return total / 2 / len(y)", names)
    assert causes_in(check("cost", names["cost"]).message) == {cause}


class Unreadable:
    def __array__(self, *arguments, **keywords):
        raise RuntimeError("no")


@pytest.mark.parametrize("name", HEADS)
@pytest.mark.parametrize(
    "function",
    [
        max,
        dict,
        lambda *case: Unreadable(),
        lambda *case: (Unreadable(), Unreadable()),
        lambda *case: (value for value in case),
        lambda *case: np.array([None, "a"]),
        lambda *case: np.array([1j, 2]),
        lambda *case: [],
        lambda *case: 10**400,
        lambda *case: case,
    ],
)
def test_an_odd_function_or_result_gets_a_message(name, function):
    assert check(name, function).message.startswith(f"{name}: not right yet.\n")


@pytest.mark.parametrize("name", HEADS)
@pytest.mark.parametrize(
    "body", ['"""Docstring."""\n...  # your code here', "pass", "raise NotImplementedError('x')"]
)
def test_an_untouched_exercise_is_not_attempted_yet(cell, name, body):
    result = check(name, write(cell, name, body))
    assert not result.passed
    assert not result.attempted
    assert "not attempted yet" in result.message


def test_code_that_truncates_an_integer_theta_passes_with_a_warning(cell):
    body = "new = theta.copy()\nnew[:] = theta - alpha * maths.gradient(X, y, theta)\nreturn new"
    result = check("step", write(cell, "step", body))
    assert result.passed
    assert "integer θ" in result.message
    assert "integer" not in check("step", maths.step).message


@settings(derandomize=True, deadline=None, database=None, max_examples=10)
@given(st.integers(3, 999))
def test_any_constant_factor_is_reported_with_its_value(factor):
    result = check("gradient", lambda *case: factor * maths.gradient(*case))
    assert f"is {factor} times" in result.message


@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(
    st.sampled_from(list(HEADS)),
    st.recursive(st.none() | st.floats() | st.integers() | st.text(), st.lists, max_leaves=4),
)
def test_no_fixed_value_passes_or_breaks_the_check(name, value):
    assert not check(name, lambda *case: value).passed


def test_an_answer_that_calls_the_solution_is_told_so(cell):
    result = check("cost", write(cell, "cost", "return maths.cost(X, y, theta)"))
    assert result.passed and "calls the solution itself" in result.message
    body = "return theta - alpha * maths.gradient(X, y, theta)"
    assert "Take care" not in check("step", write(cell, "step", body)).message


@pytest.mark.parametrize(
    ("name", "body", "caution"),
    [
        ("capped", "new = values.copy()\nnew[new > limit] = limit\nreturn new", "integers"),
        (
            "standardize",
            "Z = X.copy()\nZ[:] = maths.standardize(X_train, X)\nreturn Z",
            "integers",
        ),
        (
            "standardize",
            "s = X_train.std(axis=0)\nreturn (X - X_train.mean(axis=0)) / np.where(s < 1e-8, 1, s)",
            "very small units",
        ),
    ],
)
def test_an_answer_that_fails_only_on_unusual_numbers_passes_with_a_caution(
    cell, name, body, caution
):
    result = check(name, write(cell, name, body))
    assert result.passed and caution in result.message


def test_an_inverse_passes_with_a_word_for_solve(cell):
    body = "return np.linalg.inv(X.T @ X) @ X.T @ y"
    result = check("normal_equation", write(cell, "normal_equation", body))
    assert result.passed and "np.linalg.solve" in result.message
    assert "Take care" not in check("normal_equation", maths.normal_equation).message


def test_a_test_for_a_deviation_of_exactly_zero_passes_with_a_caution_about_round_off():
    def standardize(X_train, X):
        deviation = X_train.std(axis=0)
        return (X - X_train.mean(axis=0)) / np.where(deviation == 0, 1, deviation)

    tenths = np.full((3, 1), 0.1)
    assert abs(standardize(tenths, tenths)).min() == 1  # where 0 is right
    result = check("standardize", standardize)
    assert result.passed and "all 0.1" in result.message


def test_prepare_gives_the_same_caution_about_round_off():
    def prepare(X):
        spread = np.where(X.std(axis=0) == 0, 1, X.std(axis=0))
        return maths.with_ones((X - X.mean(axis=0)) / spread), X.mean(axis=0), spread

    result = check("prepare", prepare)
    assert result.passed and "all 0.1" in result.message
    assert "Take care" not in check("prepare", maths.prepare).message
