"""Answers as beginners write them, each typed into a notebook and then checked."""

import re
from itertools import product
from pathlib import Path
from textwrap import indent

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from downhill_kit.checking import passes
from lessons import check, maths
from lessons.exercises import NAMES, find
from tests import ROOT

from .causes import causes_in

DOCS = (ROOT / "docs/exercises.md").read_text(encoding="utf-8")
HEADS = dict(re.findall(r"^\| `(\w+)\((.*?)\)` \|", DOCS, re.MULTILINE))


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
    return check(name, write(lesson, head, body))


def test_the_docs_give_every_exercise_with_its_arguments():
    assert {name: ", ".join(find(name).argument_names) for name in NAMES} == HEADS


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


@pytest.mark.parametrize(
    "parts", list(product(ERRORS, DIVISORS, UPDATES, STEP_HEADS))[::5], ids=str
)
def test_slips_made_together_are_each_named(lesson, parts):
    errors, divisor, update, head = parts
    body = f"change = alpha * X.T @ ({errors}) / {divisor}\nprint(change)\n{update}\nreturn theta"
    slips = ERRORS[errors] | DIVISORS[divisor] | UPDATES[update] | STEP_HEADS[head]
    result = check_in_lesson(lesson, head, body)
    assert result.passed == (not slips)
    assert causes_in(result.message) == slips, result.message


def test_a_slip_in_the_learners_own_gradient_is_found_through_their_step(lesson):
    cell = lesson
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


# A number, True or False, a step, parts with `agree`, and an exercise with probes and rules.
@pytest.mark.parametrize("name", ["cost", "cost_settled", "step", "gradient_descent", "settle"])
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


@pytest.mark.parametrize("name", [name for name in NAMES if find(name).agree])
def test_no_odd_result_is_accepted_by_an_exercises_own_comparison(name):
    for function in (lambda *case: [], lambda *case: case, lambda *case: (np.nan, [np.nan])):
        assert not passes(find(name), function)


@pytest.mark.parametrize(
    "body", ['"""Docstring."""\n...  # your code here', "pass", "raise NotImplementedError('x')"]
)
def test_an_untouched_exercise_is_not_attempted_yet(cell, body):
    result = check("cost", write(cell, "cost", body))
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
