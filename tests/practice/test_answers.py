"""Answers as beginners write them, each typed into an IPython cell and then checked."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons import maths
from lessons.practice import check

HEADS = {
    "cost": "X, y, theta",
    "gradient": "X, y, theta",
    "step": "X, y, theta, alpha",
    "cost_settled": "old_cost, new_cost, epsilon",
    "standardize": "X_train, X",
    "normal_equation": "X, y",
    "epoch": "X, y, theta, alpha",
    "average_iterates": "thetas",
    "running_mean": "mean, theta, count",
    "held_out_error": "X, y, m_train",
    "ridge": "X, y, lam",
    "momentum_step": "theta, velocity, grad, alpha, beta",
}

# The words that name each cause. A message must hold those of its own causes, and no others.
CAUSES = {
    "broadcast": "broadcast to",
    "no ones": "intercept is left out",
    "accumulates": "accumulating",
    "in turn": "one after the other",
    "in place": "in place",
    "sign": "sign is wrong",
    "sum": "never divided by m",
    "m squared": "multiplies by m",
    "m twice": "once too often",
    "columns": "number of columns|number of features",
    "fixed m": "treats m as",
    "no half": "½ is missing",
    "stray two": "no 2 and no ½",
    "two only": "right for two",
    "nothing": "returned nothing",
    "shape": "wrong shape",
    "type": "value of type",
    "not finite": "not finite",
    "ignores": "It ignores",
    "whole": "whole numbers",
    "raised": "stopped at this line",
    "worked": "by hand",
    "own statistics": "own statistics",
    "axis": "axis=0",
    "constant column": "constant column",
    "intercept": "reaches the intercept",
    "unpaired": "wrong y",
    "order": "another order",
    "schedule": "restart",
    "stale": "starting θ",
    "rose": "J rose",
}


def answers(text):
    """Each answer is `# exercise | causes | words to find`, then the body of the function."""
    blocks = [block.split("\n", 1) for block in text.split("\n# ")[1:]]
    return [pytest.param(head, body, id=head) for head, body in blocks]


RIGHT = r"""
# cost
total = 0
for i in range(len(y)):
    h = sum(theta[j] * X[i][j] for j in range(len(theta)))
    total += (h - y[i]) ** 2
print(total)
return total / 2 / len(y)
# cost
return 0.5 * np.einsum("i,i", X @ theta - y, X @ theta - y) / X.shape[0]
# cost
e = X @ theta.reshape(-1, 1) - y.reshape(-1, 1)
return e.T @ e / (2 * len(y))
# cost
return np.linalg.norm(y - theta[0] - X[:, 1:] @ theta[1:]) ** 2 / (2 * y.size)
# gradient
return [np.mean((X @ theta - y) * column) for column in X.T]
# gradient
return np.einsum("ij,i->j", X, X @ theta - y) / len(y)
# gradient
return X.T @ (X @ theta[:, None] - y[:, None]) / len(y)
# step
new = theta.copy()
for j in range(len(theta)):
    new[j] -= alpha * np.mean((X @ theta - y) * X[:, j])
return new
# step
return tuple(theta + alpha / len(y) * (y - X.dot(theta)).dot(X))
# cost_settled
if new_cost > old_cost:
    return False
return old_cost - new_cost < epsilon
# cost_settled
return np.logical_and(new_cost <= old_cost, abs(new_cost - old_cost) < epsilon)
# standardize
s = X_train.std(axis=0, ddof=1)
s[s == 0] = 1
return (X - X_train.mean(axis=0)) / s
# standardize
return (X - X_train.mean(0)) / (X_train.std(0) + 1e-8)
# standardize
return [[(x - c.mean()) / (c.std() or 1) for x, c in zip(row, X_train.T)] for row in X]
# normal_equation
return np.linalg.inv(X.T @ X) @ X.T @ y
# normal_equation
return np.linalg.pinv(X) @ y.reshape(-1, 1)
# normal_equation
return np.linalg.lstsq(X, y, rcond=None)[0]
# epoch
for row, target in zip(X, y):
    theta = theta - alpha * (row @ theta - target) * row
return theta
# average_iterates
return sum(thetas) / len(thetas)
# running_mean
return ((count - 1) * mean + theta) / count
# held_out_error
theta = np.linalg.pinv(X[:m_train]) @ y[:m_train]
return ((X @ theta - y)[m_train:] ** 2).mean() ** 0.5
# ridge
extra = lam**0.5 * np.eye(X.shape[1])[1:]
return np.linalg.lstsq(np.vstack([X, extra]), np.append(y, np.zeros(len(extra))))[0]
# momentum_step
v = [beta * a - alpha * b for a, b in zip(velocity, grad)]
return [theta + v, v]
"""

WRONG = r"""
# cost | broadcast
return np.sum((X @ theta.reshape(-1, 1) - y) ** 2) / (2 * len(y))
# cost | broadcast
return np.mean((X @ theta - y.reshape(-1, 1)) ** 2) / 2
# cost | no half | is 2 times
return np.mean((X @ theta - y) ** 2)
# cost | m squared | is m² times
m = len(y)
return 1/2*m * np.sum((X @ theta - y) ** 2)
# cost | sum | is m times
return np.sum((X @ theta - y) ** 2) / 2
# cost | sum, no half | is 2 × m times
return np.sum((X @ theta - y) ** 2)
# cost | columns
return np.sum((X @ theta - y) ** 2) / (2 * X.shape[1])
# cost | fixed m | as 50,
return np.sum((X @ theta - y) ** 2) / (2 * 50)
# cost | | is 3 times
return 1.5 * np.mean((X @ theta - y) ** 2)
# cost | two only, worked
return np.mean((theta[0] + theta[1] * X[:, 1] - y) ** 2) / 2
# cost | no half | two parameters
return np.mean((theta[0] + theta[1] * X[:, 1] - y) ** 2)
# cost | no ones
return np.mean((X[:, 1:] @ theta[1:] - y) ** 2) / 2
# cost | nothing
print(np.mean((X @ theta - y) ** 2) / 2)
# cost | shape
return (X @ theta - y) ** 2 / (2 * len(y))
# cost | type
return f"{np.mean((X @ theta - y) ** 2) / 2}"
# cost | ignores | X and y and theta
return 3.75
# cost | ignores | ignores y:
return np.mean((X @ theta) ** 2) / 2
# cost | raised | wrong way round
return np.mean((theta @ X - y) ** 2) / 2
# cost | raised | written **
return np.mean((X @ theta - y) ^ 2) / 2
# cost | raised | spelling
return np.sum((X @ theta - y) ** 2) / (2 * m)
# cost | worked | expected = 3.75
return np.mean((X @ theta + y) ** 2) / 2
# cost | worked
return round(np.mean((X @ theta - y) ** 2) / 2, 2)
# cost | not finite
return np.sum((X @ theta - y) ** 2) / 0
# cost | | not squared
return np.sum(X @ theta - y) / (2 * len(y))
# cost | | Square first
return np.sum(X @ theta - y) ** 2 / (2 * len(y))
# gradient | sign | is −1 times
return X.T @ (y - X @ theta) / len(y)
# gradient | sign, sum
return X.T @ (y - X @ theta)
# gradient | stray two
return 2 / len(y) * X.T @ (X @ theta - y)
# gradient | columns
return X.T @ (X @ theta - y) / len(theta)
# gradient | broadcast
return X.T @ (X @ theta - y.reshape(-1, 1)) / len(y)
# gradient | broadcast | every row of X
errors = (X @ theta - y).reshape(-1, 1)
return [np.sum(errors * X[:, j]) / len(y) for j in range(len(theta))]
# gradient | shape
return X.T * (X @ theta - y) / len(y)
# gradient | raised | .T missing
return X @ (X @ theta - y) / len(y)
# gradient | two only, shape
e = X @ theta - y
return np.array([e.mean(), (e * X[:, 1]).mean()])
# gradient | accumulates
total, slopes = 0, []
for j in range(len(theta)):
    for i in range(len(y)):
        total += (X[i] @ theta - y[i]) * X[i, j]
    slopes.append(total / len(y))
return slopes
# gradient | accumulates
global pile
pile = globals().get("pile", 0) + X.T @ (X @ theta - y) / len(y)
return pile
# gradient | ignores | ignores theta:
return X.T @ (X @ np.zeros(X.shape[1]) - y) / len(y)
# step | in turn
new = theta.copy()
for j in range(len(new)):
    new[j] = new[j] - alpha * np.mean((X @ new - y) * X[:, j])
return new
# step | in turn
a, b = theta
a = a - alpha * np.mean(a + b * X[:, 1] - y)
b = b - alpha * np.mean((a + b * X[:, 1] - y) * X[:, 1])
return [a, b]
# step | in turn, in place
for j in range(len(theta)):
    theta[j] -= alpha * np.mean((X @ theta - y) * X[:, j])
return theta
# step | in place | argument theta
theta -= alpha * X.T @ (X @ theta - y) / len(y)
return theta
# step | in place, nothing
theta -= alpha * X.T @ (X @ theta - y) / len(y)
# step | sign
return theta + alpha * X.T @ (X @ theta - y) / len(y)
# step | sum
return theta - alpha * X.T @ (X @ theta - y)
# step | ignores | ignores alpha:
return theta - 0.01 * X.T @ (X @ theta - y) / len(y)
# step | whole, worked
new = np.array([0] * len(theta))
new[:] = theta - alpha * X.T @ (X @ theta - y) / len(y)
return new
# step | broadcast
theta = theta.reshape(-1, 1)
return theta - alpha * X.T @ (X @ theta - y) / len(y)
# step | broadcast
return theta - alpha * (X.T @ (X @ theta[:, None] - y[:, None]) / len(y))
# step | worked
return (theta - X.T @ (X @ theta - y) / len(y)) * alpha
# cost_settled | rose
return old_cost - new_cost < epsilon
# cost_settled | rose
return abs(new_cost - old_cost) < epsilon
# cost_settled | | stays level
return new_cost < old_cost and old_cost - new_cost < epsilon
# cost_settled | nothing
if 0 <= old_cost - new_cost < epsilon:
    return True
# cost_settled | ignores | ignores epsilon:
return 0 <= old_cost - new_cost < 0.001
# cost_settled | worked | expected = True
return old_cost - new_cost > epsilon
# standardize | own statistics
return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
# standardize | axis
return (X - np.mean(X_train)) / np.std(X_train)
# standardize | axis
return (X - X_train.mean(axis=1)) / X_train.std(axis=1)
# standardize | axis
return (X - X_train.mean(axis=1, keepdims=True)) / X_train.std(axis=1, keepdims=True)
# standardize | constant column, not finite
return (X - X_train.mean(axis=0)) / X_train.std(axis=0)
# standardize | | variance
return (X - X_train.mean(axis=0)) / X_train.var(axis=0)
# standardize | | Write (X - mean)
return X - X_train.mean(axis=0) / X_train.std(axis=0)
# normal_equation | raised | no inverse
X = np.column_stack([np.ones(len(X)), X])
return np.linalg.inv(X.T @ X) @ X.T @ y
# normal_equation | no ones
return np.linalg.pinv(X[:, 1:]) @ y
# normal_equation | type
return np.linalg.lstsq(X, y)
# normal_equation | | not a matrix inverse
return (X.T @ X) ** -1 @ X.T @ y
# epoch | unpaired
X = np.random.default_rng(1).permutation(X)
for i in range(len(y)):
    theta = theta - alpha * (X[i] @ theta - y[i]) * X[i]
return theta
# epoch | order
for i in np.random.default_rng(1).permutation(len(y)):
    theta = theta - alpha * (X[i] @ theta - y[i]) * X[i]
return theta
# epoch | schedule
for i in range(len(y)):
    theta = theta - alpha / (1 + 0.1 * i) * (X[i] @ theta - y[i]) * X[i]
return theta
# epoch | stale
errors = X @ theta - y
for i in range(len(y)):
    theta = theta - alpha * errors[i] * X[i]
return theta
# epoch | accumulates
grad = 0
for i in range(len(y)):
    grad += (X[i] @ theta - y[i]) * X[i]
    theta = theta - alpha * grad
return theta
# epoch | m twice
for i in range(len(y)):
    theta = theta - alpha * (X[i] @ theta - y[i]) * X[i] / len(y)
return theta
# epoch | sign
for i in range(len(y)):
    theta = theta - alpha * (y[i] - X[i] @ theta) * X[i]
return theta
# epoch | | first row
for i in range(len(y)):
    return theta - alpha * (X[i] @ theta - y[i]) * X[i]
# epoch | worked
seen = []
for i in range(len(y)):
    theta = theta - alpha * (X[i] @ theta - y[i]) * X[i]
    seen.append(theta)
return np.mean(seen, axis=0)
# average_iterates | axis
return thetas.mean()
# average_iterates | sum
return sum(thetas)
# average_iterates | worked
return np.median(thetas, axis=0)
# running_mean | | already includes
return mean + (theta - mean) / (count + 1)
# running_mean | in place | argument mean
mean += (theta - mean) / count
return mean
# held_out_error | | saw the held-out
theta = np.linalg.pinv(X) @ y
return np.sqrt(np.mean((X @ theta - y)[m_train:] ** 2))
# held_out_error | | root is missing
theta = np.linalg.pinv(X[:m_train]) @ y[:m_train]
return np.mean((X @ theta - y)[m_train:] ** 2)
# held_out_error | | training rows too
theta = np.linalg.pinv(X[:m_train]) @ y[:m_train]
return np.sqrt(np.mean((X @ theta - y) ** 2))
# held_out_error | | has no half
errors = (X @ np.linalg.pinv(X[:m_train]) @ y[:m_train] - y)[m_train:]
return np.sqrt(errors @ errors / (2 * len(errors)))
# held_out_error | broadcast
theta = np.linalg.pinv(X[:m_train]) @ y[:m_train, None]
return np.sqrt(np.mean((X[m_train:] @ theta - y[m_train:]) ** 2))
# ridge | intercept
return np.linalg.inv(X.T @ X + lam * np.identity(len(X.T))) @ X.T @ y
# ridge | ignores | ignores lam:
return np.linalg.pinv(X) @ y
# ridge | | every entry
return np.linalg.solve(X.T @ X + lam, X.T @ y)
# ridge | worked
return np.linalg.solve(X.T @ X + lam**2 * np.diag(np.arange(len(X.T))), X.T @ y)
# momentum_step | sign
v = beta * velocity + alpha * grad
return theta + v, v
# momentum_step | | old velocity
return theta + velocity, beta * velocity - alpha * grad
# momentum_step | ignores | ignores beta:
v = 0.9 * velocity - alpha * grad
return theta + v, v
"""


def write(cell, name, body):
    return cell(f"def {name}({HEADS[name]}):\n    " + body.replace("\n", "\n    "))[name]


@pytest.mark.parametrize(("name", "body"), answers(RIGHT))
def test_a_right_answer_passes(cell, name, body):
    result = check(name, write(cell, name, body))
    assert result.passed, result.message


@pytest.mark.parametrize(("head", "body"), answers(WRONG))
def test_a_wrong_answer_is_told_its_own_cause_and_no_other(cell, head, body):
    name, causes, words, *_ = [part.strip() for part in f"{head}|".split("|")]
    result = check(name, write(cell, name, body))
    named = {cause for cause, sign in CAUSES.items() if re.search(sign, result.message)}
    assert not result.passed
    assert named == set(filter(None, causes.split(", "))), result.message
    assert words in result.message


@pytest.mark.parametrize("name", HEADS)
@pytest.mark.parametrize(
    "body", ['"""Docstring."""\n...  # your code here', "pass", "raise NotImplementedError('x')"]
)
def test_an_untouched_exercise_is_not_attempted_yet(cell, name, body):
    result = check(name, write(cell, name, body))
    assert not result.passed
    assert "not attempted yet" in result.message


def test_arguments_in_another_order_are_named_as_the_cause():
    assert "order: X, y, theta" in check("cost", lambda theta, X, y: X @ theta - y).message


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


def test_an_array_borrowed_from_the_notebook_is_named(cell):
    code = "def f(X, y, lam):\n    return np.linalg.solve(X.T @ X + lam * P, X.T @ y)"
    result = check("ridge", cell(f"P, X = np.diag([0] + [1] * 11), np.ones(3)\n{code}")["f"])
    assert not result.passed
    assert "It reads P from elsewhere" in result.message


@pytest.mark.parametrize(
    ("name", "body", "words"),
    [
        ("held_out_error", "return X @ np.linalg.lstsq(X, y)", "[0] picks θ"),
        ("normal_equation", "return np.linalg.solve(X, y)", "need a square matrix"),
    ],
)
def test_slips_with_numpys_solvers_are_put_in_plain_words(cell, name, body, words):
    assert words in check(name, write(cell, name, body)).message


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
