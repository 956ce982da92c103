"""Exercises that a teacher makes in a cell, with names and kinds of data of their own."""

import re

import numpy as np
import pytest

from lessons import Exercise, check, hints, maths
from tests import ROOT

TEACHERS_CELL = """
from lessons import Exercise

def huber(features, labels, w, delta):
    return features.T @ np.clip(features @ w - labels, -delta, delta) / len(labels)

def huber_cases(rng):
    rows = rng.integers(6, 12)
    labels = rng.integers(0, 2, rows)
    return rng.normal(size=(rows, 3)), labels, rng.normal(size=3), rng.uniform(0.3, 1)

HUBER = Exercise("huber_gradient", huber, huber_cases, hints=["Try `np.clip`."])

def slope(f, x):
    return (f(x + 1e-6) - f(x - 1e-6)) / 2e-6

SLOPE = Exercise("slope", slope, lambda rng: (rng.choice([np.sin, np.exp]), rng.normal()))

def summary(table):
    return table.mean(axis=0), table.T @ table

SUMMARY = Exercise("summary", summary, lambda rng: (rng.normal(size=(rng.integers(5, 9), 3)),))
rows = 40
"""
HEADS = {"HUBER": "features, labels, w, delta", "SLOPE": "f, x", "SUMMARY": "table"}
RIGHT = "huber(features, labels, w, delta)"


@pytest.mark.parametrize(
    ("exercise", "body", "words"),
    [
        ("HUBER", f"return list({RIGHT})", "huber_gradient: passed"),
        ("HUBER", f"return 2 * {RIGHT}", "is 2 times the right one.\n"),
        ("HUBER", f"return -{RIGHT}", "The sign is wrong.\n"),
        ("HUBER", f"return {RIGHT} * len(labels)", "m is the number of rows of features"),
        ("HUBER", f"return {RIGHT} * len(labels) / rows", "Use len(labels) in its place"),
        ("HUBER", f"return {RIGHT}[:2]", "wrong shape"),
        ("HUBER", "return huber(features, labels, w, 1)", "It never uses delta."),
        ("HUBER", "return huber(features, 1, w, delta)", "stopped at this line"),
        ("HUBER", "return huber(features, 0 * labels, w, delta)", "The result is wrong"),
        ("HUBER", "return huber(features, labels, w, delta / 2)", "delta were 0.5 times"),
        ("HUBER", f"g = {RIGHT}; labels[0] = 7; return g", "changes labels in place"),
        (
            "HUBER",
            "return huber(features, w, labels, delta)",
            "to this:\n    return huber(features, labels, w, delta)",
        ),
        ("HUBER", "print('here', delta > 0)", "it printed:\n    here True"),
        ("SLOPE", "return (f(x + 1e-5) - f(x - 1e-5)) / 2e-5", "slope: passed"),
        ("SLOPE", "return (f(x + 1e-6) - f(x - 1e-6)) / 1e-6", "is 2 times"),
        ("SLOPE", "return np.cos(x)", "It never uses f."),
        ("SLOPE", "return f(x)", "= the function sin"),
        ("SUMMARY", "return list(summary(table))", "summary: passed"),
        ("SUMMARY", "return summary(table)[::-1]", "opposite order"),
        ("SUMMARY", "return table.sum(axis=0), table.T @ table", "Part 1 of your result is m"),
        ("SUMMARY", "return table.mean(axis=0), table @ table.T", "Part 2 of the result has the"),
        ("SUMMARY", "return table.mean(axis=0)", "should be a tuple of length 2"),
    ],
)
def test_a_teachers_exercise_gets_the_general_diagnoses(cell, exercise, body, words):
    cell(TEACHERS_CELL)
    names = cell(f"def answer({HEADS[exercise]}):\n    {body}")
    result = check(names[exercise], names["answer"])
    assert words in result.message
    assert result.passed == words.endswith("passed")
    assert not re.search("θ|α|theta|gradient ", result.message.split("\n", 1)[1])


def test_hints_show_a_teachers_sentences_and_solution_under_the_exercises_name(cell):
    page = hints(cell(TEACHERS_CELL)["HUBER"])._repr_html_()
    assert "Try <code>np.clip</code>." in page
    assert "huber_gradient(features, labels, w, delta):" in page


def one_number(rng):
    return (rng.normal(),)


def double(x):
    return 2 * x


def test_a_solution_with_no_def_has_hints_and_no_listing():
    page = hints(Exercise("double", lambda x: 2 * x, one_number, ["Add."]))._repr_html_()
    assert "Add." in page
    assert "Solution" not in page


@pytest.mark.parametrize("form", [dict, list])
def test_mistakes_are_a_dictionary_or_pairs(form):
    exercise = Exercise("double", double, one_number, mistakes=form([("It squares.", np.square)]))
    assert "It squares." in check(exercise, lambda x: x * x).message


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"name": double}, "name must come first"),
        ({"solution": 4}, "solution must be a function"),
        ({"solution": lambda x: None}, "needs a return"),
        ({"solution": lambda x: x[0]}, "the solution raised TypeError"),
        ({"solution": lambda x: np.nan}, "does not pass its own check"),
        ({"solution": lambda x, y: x}, "has 1 arguments, but the solution takes (x, y)"),
        ({"cases": [(1,), (2,)]}, "cases must be a function"),
        ({"cases": lambda: (1,)}, "cases(rng)"),
        ({"cases": lambda rng: rng.normal(size=1)}, "write (x,)"),
        ({"cases": lambda rng: rng.randn(1)}, "cases raised AttributeError"),
        ({"hints": "Add."}, "hints must be a list"),
        ({"mistakes": ["It squares."]}, "mistakes must look like"),
        ({"mistakes": {np.square: "It squares."}}, "mistakes must look like"),
        ({"mistakes": {"It adds.": lambda x: x + x}}, "is right in every case"),
        ({"mistakes": {"It adds.": lambda x, y: x + y}}, "'It adds.' raised TypeError"),
        ({"examples": [1.0]}, "must be a tuple"),
        ({"edge_cases": [(0,)]}, "edge_cases must be a dictionary"),
        ({"rules": [lambda run: "No."]}, "the solution fails one of the rules: 'No.'"),
        ({"rules": double}, "rules must be a list of functions"),
        ({"draws": 0}, "draws must be a whole number"),
        ({"step_size": "alpha"}, "name of an argument: x"),
        ({"factors": {3: "Three."}}, "only 2, 0.5 and -1"),
        ({"agree": lambda got: True}, "agree(got, expected, *arguments)"),
    ],
)
def test_a_badly_made_record_is_refused_with_the_cause(fields, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        Exercise(**{"name": "double", "solution": double, "cases": one_number} | fields)


def test_an_argument_that_the_solution_changes_may_be_changed():
    def push(stack, value):
        stack.append(value)
        return len(stack)

    exercise = Exercise("push", push, lambda rng: (["a"] * rng.integers(1, 9), "b"))
    assert check(exercise, push).passed


def test_a_rule_fails_an_answer_that_is_right_in_every_case():
    def takes_arrays(run):
        return None if list(run(np.ones(2))) == [2, 2] else "It must work on arrays."

    exercise = Exercise("double", double, one_number, rules=[takes_arrays], draws=3)
    assert "right in all 3 cases" in check(exercise, lambda x: x + x).message
    assert "must work on arrays" in check(exercise, lambda x: np.append([], 2 * x)[:1]).message
    assert "Your function stopped" in check(exercise, lambda x: 2 * float(x)).message
    assert "TypeError" in check(exercise, lambda x: 2 * np.sum(x)).message


def test_tiny_results_are_told_apart():
    exercise = Exercise("tiny", lambda x: 1e-9 * x, one_number)
    assert "2 times" in check(exercise, lambda x: 2e-9 * x).message


def table(rng):
    rows = rng.integers(8, 14)
    return maths.with_ones(rng.normal(size=rows)), rng.normal(size=rows)


def test_agree_can_accept_a_history_with_or_without_its_first_entry():
    def descent(X, y, alpha, steps):
        thetas = maths.descend(lambda t: maths.step(X, y, t, alpha), np.zeros(2), steps).thetas
        return thetas[-1], [maths.cost(X, y, theta) for theta in thetas]

    def agree(got, expected, X, y, alpha, steps):
        is_a_length = len(got[1]) in (steps, steps + 1)
        is_close = np.allclose(got[1][-steps:], expected[1][-steps:])
        return is_a_length and is_close and np.allclose(got[0], expected[0])

    def shorter(X, y, alpha, steps):
        theta, costs = descent(X, y, alpha, steps)
        return theta, costs[1:]

    exercise = Exercise(
        "descent", descent, lambda rng: (*table(rng), 0.1, 5), agree=agree, step_size="alpha"
    )
    assert check(exercise, shorter).passed
    uphill = check(exercise, lambda X, y, alpha, steps: shorter(X, y, -alpha, steps))
    assert "sign is wrong" in uphill.message
    assert not check(exercise, lambda X, y, alpha, steps: None).passed


def test_agree_can_accept_any_answer_near_the_best():
    def is_near(got, expected, X, y):
        return maths.cost(X, y, got) < 1.01 * maths.cost(X, y, expected)

    exercise = Exercise("train", maths.least_squares, table, agree=is_near)
    noise = np.random.default_rng(0)
    assert check(exercise, lambda X, y: maths.least_squares(X, y) + noise.normal(0, 1e-3, 2)).passed
    for wrong in (lambda X, y: noise.normal(size=2), lambda X, y: np.array([y.mean(), 0])):
        result = check(exercise, wrong)
        assert not result.passed
        assert not re.search("times|sign|chance", result.message)


def test_a_result_may_be_words_or_a_dictionary():
    def report(old, new):
        return {"trend": "rose" if new > old else "fell", "change": new - old}

    exercise = Exercise("report", report, lambda rng: tuple(rng.normal(size=2)))
    assert check(exercise, report).passed
    message = check(exercise, lambda old, new: report(0, new)).message
    assert "It never uses old." in message
    assert "{'trend': " in message


def test_the_example_in_the_docs_says_what_the_docs_show(cell):
    page = (ROOT / "docs/exercises.md").read_text(encoding="utf-8")
    record, answer = re.findall("```python\n(.*?)```", page, re.DOTALL)
    _, shown = re.findall("```text\n(.*?)\n```", page, re.DOTALL)
    cell(record)
    names = cell(answer)
    assert check(names["huber"], names["huber_cost"]).message == shown
    assert "huber_cost(errors, delta):" in hints(names["huber"])._repr_html_()


def test_a_limit_that_is_never_applied_is_not_called_a_factor():
    def clipped(grad, limit):
        return grad * min(1, limit / np.linalg.norm(grad))

    def cases(rng):
        return rng.normal(0, 2, rng.integers(2, 6)).round(1), round(rng.uniform(0.5, 5), 1)

    exercise = Exercise("clipped", clipped, cases, examples=[(np.array([3.0, 4.0]), 1.0)])
    message = check(exercise, lambda grad, limit: grad).message
    assert "It returns grad just as it was given." in message
    doubled = check(exercise, lambda grad, limit: clipped(grad, 2 * limit)).message
    assert "as if limit were 2 times its value" in doubled


def test_true_in_place_of_a_word_is_not_blamed_on_rounding():
    exercise = Exercise("sign", lambda x: "up" if x > 0 else "down", lambda rng: (rng.normal(),))
    message = check(exercise, lambda x: x > 0).message
    assert "not right yet" in message
    assert "Rounding" not in message


@pytest.mark.parametrize("kind", [list, np.array])
def test_a_failing_case_shows_each_word_of_a_result(kind):
    exercise = Exercise("labels", lambda count: ["small"] * count, lambda rng: (7,))
    message = check(exercise, lambda count: kind(["small"] * 6 + ["big"])).message
    assert "got      = ['small', 'small', 'small', 'small', 'small', 'small', 'big']" in message
