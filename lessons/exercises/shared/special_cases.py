"""Cases that catch an answer which is nearly right, each with what to say to it.

A case that must be right is only described, since an answer may fail it for any reason. A caution
follows "Take care:", when an answer passes.
"""

import numpy as np

from ...maths import Array, with_ones
from .samples import SMALL_X

# Raw areas and bedrooms, where every house has 3 bedrooms.
WITH_A_CONSTANT = np.array([[1000.0, 3.0], [1500.0, 3.0], [2500.0, 3.0], [3000.0, 3.0]])
ON_A_CONSTANT = "It fails on a table with a constant column, whose standard deviation is 0."

TINY_COLUMN = np.array([[1e-12], [3e-12]])
TINY_CAUTION = (
    "it fails on a column in very small units, such as 1e-12 and 3e-12, which is not constant. "
    "Test whether the column's min equals its max."
)

INTEGER_TABLE = np.array([[1, 2], [2, 3], [6, 3]])
INTEGER_TABLE_CAUTION = (
    "it fails on a table of integers, which cannot hold fractions. Make a new array, and do not "
    "write into a copy of X."
)

ALL_TENTHS = np.full((3, 2), 0.1)
ROUND_OFF_CAUTION = (
    "it fails on a column that is all 0.1, since round-off leaves that a tiny deviation, and "
    "not 0. Test whether the column's min equals its max."
)

# Raw X and y. On the z-scores, α = 1 is just past the limit. It beats 0.3 after 30 steps, though
# not after 10 or 40, and in the end it diverges.
JUST_PAST_THE_LIMIT = (
    np.array([[7.0, 5, 8], [1, 5, 1], [2, 7, 2], [4, 7, 4], [4, 3, 3]]),
    np.array([3.0, 1, 2, 4, 8]),
)
IN_A_LONG_VALLEY = "It fails on a table whose cost has a long, narrow valley, even after scaling."

# The cost of α = 1 falls below that of 0.3 here, and then rises again, all within 30 steps.
FALLS_AND_RISES = (
    np.array([[6.0, 4, 1], [9, 4, 1], [2, 3, 7], [7, 8, 2]]),
    np.array([1.0, 5, 6, 8]),
)
WHEN_A_COST_RISES = (
    "It fails when one run's cost falls and then rises again. Only its last cost counts."
)

WHEN_COSTS_ARE_LARGE = "It fails when every cost is very large, as it is for prices in dollars."

# A hint, since both searches for α show a solution that uses it.
BY_NANARGMIN = (
    "Or keep the last costs in a list: `np.nanargmin` gives the position of its lowest number, "
    "and skips any nan."
)

IN_TINY_UNITS = (
    "It works for large targets, but not for the same targets in tiny units. So some fixed number "
    "in it, such as a tolerance, does not follow the size of y."
)

EXACT_SOLVERS = ["lstsq", "solve", "inv", "pinv", "polyfit", "normal_equation", "least_squares"]
NOT_DESCENT = {
    name: f"it uses {name}. If that is what finds θ, then the predictions are right, but it is "
    "not gradient descent."
    for name in EXACT_SOLVERS
}

W_AND_B = {
    "w, b": "That is another course's form, which keeps the slopes w apart from the intercept b. "
    "Here one array holds them all: b is theta[0], and w is theta[1:]. X begins with a column of "
    "ones, so X @ theta gives what x @ w + b gives there."
}

NUMPY_ALONE = {
    "maths": "it uses the course's maths. Write those pieces yourself, with numpy alone."
}

# X, y and θ, with scores that round h to 0 or 1, and that overflow np.exp.
HUGE_SCORES = (
    with_ones([-800, -40, 40, 800]),
    np.array([1.0, 0.0, 0.0, 0.0]),
    np.array([0.0, 1.0]),
)

INTEGER_THETA = np.array([1, 2])
INTEGER_CAUTION = (
    "it fails on an integer θ, such as np.array([1, 2]). An array of integers cannot hold "
    "fractions, so start with theta = theta.astype(float)."
)


ON_ALIKE_FEATURES = (
    "It fails on 25 features that are almost equal. For their z-scores, α's limit is 0.08."
)


def alike_features(count: int) -> Array:
    """Raw features that are all the same, with a row for each of SMALL_Y."""
    return np.tile(SMALL_X[:, 1:], count)
