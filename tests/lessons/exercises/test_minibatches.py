"""minibatch_descent has many right answers, so its slips are tried with several ways to shuffle."""

from itertools import cycle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessons import check, maths

from .causes import causes_in
from .test_answers import check_in_lesson

RIGHT = """\
rng = np.random.default_rng(seed)
costs = []
for _ in range(epochs):
    order = SHUFFLE
    for first in range(0, len(y), size):
        rows = order[first:first + size]
        errors = X[rows] @ theta - y[rows]
        theta = theta - alpha * X[rows].T @ errors / len(rows)
    print(theta)
    costs.append(maths.cost(X, y, theta))
return theta, costs
"""
SHUFFLES = ["rng.permutation(len(y))", "np.argsort(rng.random(len(y)))"]
SLIPS = {  # the cause that must be named -> the right code, and what is written in its place
    "never shuffled": ("SHUFFLE", "np.arange(len(y))"),
    "shuffled once": ("    order =", "    rng = np.random.default_rng(seed)\n    order ="),
    "drawn twice": ("SHUFFLE", "rng.integers(len(y), size=len(y))"),
    "unpaired": ("y[rows]", "y[first:first + size]"),
    "batch dropped": ("range(0, len(y), size)", "range(0, len(y) - size + 1, size)"),
    "stray two": ("alpha * X", "2 * alpha * X"),
    "short batch": ("len(rows)", "size"),
    "batch by m": ("len(rows)", "len(y)"),
    "batch sum": (" / len(rows)", ""),
    "batch count": (
        "first in range(0, len(y), size):\n        rows = order[first:first + size]",
        "rows in np.array_split(order, size):",
    ),
    "one batch": ("range(0, len(y), size)", "[0]"),
    "last batch": ("        theta = theta -", "    theta = theta -"),
    "fixed batches": (
        "range(0, len(y), size):\n        rows = order",
        "rng.permutation(range(0, len(y), size)):\n        rows = np.arange(len(y))",
    ),
    "sign": ("theta - alpha", "theta + alpha"),
    "in place": ("theta = theta - alpha", "theta -= alpha"),
    "cost of a batch": ("cost(X, y,", "cost(X[rows], y[rows],"),
    "cost each batch": ("    print(theta)\n    costs", "        costs"),
    "theta alone": ("theta, costs\n", "theta\n"),
    "early return": ("return", "    return"),
    "ignores": ("default_rng(seed)", "default_rng(0)"),
    "unrepeatable": ("default_rng(seed)", "default_rng()"),
    "every row each step": ("order[first:first + size]", "order"),
    "batch short by one": ("first + size", "first + size - 1"),
    "batches even": (
        "first in range(0, len(y), size):\n        rows = order[first:first + size]",
        "rows in np.array_split(order, np.ceil(len(y) / size)):",
    ),
    "cost count": ("    costs.append", "costs.append"),
    "borrowed": ("len(rows)", "len(rows) * len(y) / m"),
}
PAIRS = [
    ("never shuffled", "batch dropped"),
    ("shuffled once", "short batch"),
    ("unpaired", "batch sum"),
    ("never shuffled", "theta alone"),
    ("sign", "batch by m"),
    ("stray two", "short batch"),
    ("in place", "shuffled once"),
]


def written_with(slips, shuffle):
    code = RIGHT
    for slip in slips:
        right, wrong = SLIPS[slip]
        assert right in code
        code = code.replace(right, wrong)
    return code.replace("SHUFFLE", shuffle)


@pytest.mark.parametrize(
    ("slips", "shuffle"),
    [((), SHUFFLES[0]), *zip([(), *zip(SLIPS), *PAIRS], cycle(SHUFFLES[::-1]))],
    ids=str,
)
def test_each_slip_is_named_and_no_other(lesson, slips, shuffle):
    result = check_in_lesson(lesson, "minibatch_descent", written_with(slips, shuffle))
    assert result.passed == (not slips)
    assert causes_in(result.message) == set(slips), result.message


def test_a_division_by_the_columns_is_not_taken_for_one_by_all_the_rows(lesson):
    code = written_with([], SHUFFLES[0]).replace("len(rows)", "X.shape[1]")
    assert "batch by m" not in causes_in(check_in_lesson(lesson, "minibatch_descent", code).message)


@settings(derandomize=True, deadline=None, database=None, max_examples=8)
@given(st.integers(1, 10**6))
def test_a_fair_shuffle_passes_whatever_its_luck(luck):
    def with_other_luck(*case):
        *others, seed = case
        return maths.minibatch_descent(*others, seed + luck)

    assert check("minibatch_descent", with_other_luck)
