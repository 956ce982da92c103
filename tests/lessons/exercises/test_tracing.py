"""Where no cause is known, the check shows what each line gave. Values are worked by hand.

The smallest case of `cost` has x = 1, 2, 3, 4, y = 2, 3, 7, 4 and θ = 1, 2.
"""

import ast
import re
from itertools import islice

from hypothesis import given, settings
from hypothesis import strategies as st

from downhill_kit.checking.mutations import mutations
from downhill_kit.checking.rewriting import source_of
from lessons import check, maths
from tests import ROOT

from .causes import causes_in
from .test_answers import check_in_lesson, write

SQUARED_APART = "h = X @ theta\nsquares = h**2 - y**2\nreturn squares.mean() / 2"


def test_the_first_line_that_differs_is_shown_beside_its_worked_value_as_in_the_docs(lesson):
    page = (ROOT / "docs/exercises.md").read_text(encoding="utf-8")
    shown = re.search("```text\n(.*?)```", page, re.DOTALL)[1]
    result = check_in_lesson(lesson, "cost", SQUARED_APART)
    assert shown in result.message
    assert "errors = [1, 2, 0, 5]" in result.message
    assert result.summary.endswith("\n    squares = h**2 - y**2")


def test_a_line_that_only_passes_on_a_wrong_value_is_not_blamed(lesson):
    body = """\
total = 0
h = 0
for i in range(len(y)):
    for j in range(len(theta)):
        h += X[i, j] * theta[j]
    total += (h - y[i]) ** 2
return total / (2 * len(y))"""
    message = check_in_lesson(lesson, "cost", body).message
    assert "gave 1, then 3, and on pass 8, 24\n" in message
    assert causes_in(message) == set()


def test_an_entry_on_each_pass_is_compared_with_the_solutions_whole_array(lesson):
    body = """\
squares = []
for row, target in zip(X, y):
    error = row @ theta - target
    squares.append(np.exp(error) - 1)
return np.mean(squares) / 2"""
    result = check_in_lesson(lesson, "cost", body)
    assert "gave 1 ✓, then 2 ✓, and on pass 4, 5 ✓" in result.message
    assert "worked value: 1, then 4, and on pass 4, 25" in result.message


def test_a_missing_return_is_named_only_if_none_was_met(lesson):
    missing = "without meeting a return"
    assert missing in check_in_lesson(lesson, "cost", "print(X, y, theta)").message
    assert missing not in check_in_lesson(lesson, "cost", "return print(X, y, theta)").message


def test_a_function_inside_another_is_traced_too(cell):
    code = """
def cost_with(power):
    def cost(X, y, theta):
        squares = (X @ theta - y) ** power
        return squares.mean() / 2
    return cost"""
    message = check("cost", cell(code)["cost_with"](3)).message
    assert "gave [1, 8, 0, 125]\n        ✗ worked value: [1, 4, 0, 25]" in message


def test_a_list_that_holds_itself_is_not_written_out(lesson):
    body = "costs = []\nfor _ in y:\n    costs.append(costs)\nreturn costs"
    assert "lists within lists" in check_in_lesson(lesson, "cost", body).message


def test_arguments_with_each_others_names_pass_with_a_caution(lesson):
    body = "return np.mean((theta @ X - y) ** 2) / 2"
    result = check_in_lesson(lesson, "cost(theta, y, X)", body)
    assert result.passed
    assert "your theta holds X and your X holds theta" in result.message


def test_the_search_for_a_cause_changes_nothing_in_the_notebook_and_shows_nothing(lesson, capsys):
    cost = write(lesson, "cost", f"print(1)\n{SQUARED_APART}")
    before = dict(cost.__globals__), cost.__code__
    check("cost", cost)
    assert (dict(cost.__globals__), cost.__code__) == before
    assert capsys.readouterr() == ("", "")


def test_every_mutation_is_taken_back_and_none_puts_a_list_into_itself():
    source = source_of(maths.cost_surface)
    before = ast.dump(source.tree)
    messages = [mutation.edit.message for mutation in mutations(source)]
    assert ast.dump(source.tree) == before
    assert len(messages) > 50
    assert not [said for said in messages if re.search(r"append\(surface\)|row.append\(row", said)]


@settings(derandomize=True, deadline=None, database=None, max_examples=15)
@given(st.integers(0, 60))
def test_a_change_that_is_offered_does_make_the_function_pass(shell, number):
    def define(code):
        shell.run_cell(f"import numpy as np\n{code}", store_history=True).raise_error()
        return shell.user_ns["gradient"]

    code = "def gradient(X, y, theta):\n    e = X @ theta - y\n    return X.T @ e / len(y)\n"
    right = define(code)
    edit = next(islice(mutations(source_of(right)), number, None)).edit
    change = r"Change this line:\n +(.*)\nto this:\n +(.*)"
    if slip := re.match(change, edit.message):
        code = code.replace(*slip.groups())
        result = check("gradient", define(code))
        if cure := re.search(f"right results. {change}", result.message):
            assert check("gradient", define(code.replace(*cure.groups()))).passed


def test_a_counter_that_hides_a_function_is_not_told_to_hide_an_argument(cell):
    names = cell(
        "step = maths.step\n"
        "def gradient_descent(X, y, theta, alpha, steps):\n"
        "    costs = []\n"
        "    for step in range(steps):\n"
        "        theta = step(X, y, theta, alpha)\n"
        "        costs.append(maths.cost(X, y, theta))\n"
        "    return theta, costs"
    )
    message = check("gradient_descent", names["gradient_descent"]).message
    assert "step is a variable of your function" in message
    assert "One change" not in message


def test_no_change_is_offered_that_works_by_throwing_a_result_away(cell):
    names = cell(
        "def best_alpha(X, y, alphas, steps):\n"
        "    theta = np.zeros(X.shape[1])\n"
        "    ends = {}\n"
        "    for alpha in alphas:\n"
        "        theta, costs = maths.gradient_descent(X, y, theta, alpha, steps)\n"
        "        if not np.isnan(costs[-1]):\n"
        "            ends[alpha] = costs[-1]\n"
        "    return min(ends, key=ends.get)"
    )
    result = check("best_alpha", names["best_alpha"])
    assert not result.passed and "alphas, costs =" not in result.message


def test_a_line_that_sets_a_zero_in_a_loop_is_not_taken_for_a_lost_total(cell):
    names = cell(
        "def ridge(X, y, lam):\n"
        "    P = np.eye(X.shape[1])\n"
        "    for i in [0, 1]:\n"
        "        P[i][i] = 0\n"
        "    return np.linalg.solve(X.T @ X + lam * P, X.T @ y)"
    )
    message = check("ridge", names["ridge"]).message
    assert "+=" not in message and "penalty reaches the intercept" not in message


def test_no_change_is_offered_that_would_alter_an_argument(cell):
    names = cell(
        "def unscale(theta, centre, spread):\n"
        "    real = list(theta)\n"
        "    for k in range(len(centre)):\n"
        "        real[k + 1] = theta[k + 1] / spread[k]\n"
        "        real[0] = theta[0] - real[k + 1] * centre[k]\n"
        "    return np.array(real)"
    )
    message = check("unscale", names["unscale"]).message
    assert "real[0] = real[0] -" in message and "real = theta\n" not in message
