"""How far a scaled theta can be trusted, and what to tell the user. See docs/fit.md."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..maths import BOUND, Array, Status, gradient, gradient_small
from .geometry import Bowl

TOLERANCE = {"normal": 1e-4, "batch": 1e-7, "sgd": 1e-4}  # the relative error that is "converged"
NEGLIGIBLE = 1e-10  # A scaled parameter that should be zero has no relative error; this will do.
ROUND_OFF_MARGIN = 100  # An entry within this many times the estimated round-off may be all error.
MOST_NAMED = 30  # columns in one note


def status_of(bowl: Bowl, theta: Array, method: str) -> Status:
    """The best theta is within |gradient| / flattest curvature of this one, round-off aside."""
    if not np.linalg.norm(theta) <= BOUND:
        return "diverged"
    if method == "normal":
        largest = max(np.abs(theta).max(), 1)
        close = bowl.round_off(theta) <= TOLERANCE[method] * largest
    else:
        smallest = bowl.data.distances_from_zero(theta)[bowl.used].min()
        allowed = max(TOLERANCE[method] * smallest, NEGLIGIBLE) - bowl.round_off(theta)
        close = gradient_small(gradient(bowl.A, bowl.b, theta), allowed * bowl.flattest)
    return "converged" if close else "out of steps"


def may_be_zero(bowl: Bowl, theta: Array, method: str) -> NDArray[np.bool_]:
    """For each entry of theta, in the data's units, whether the method cannot tell it from zero."""
    resolution = NEGLIGIBLE
    if method == "normal":
        resolution = min(resolution, ROUND_OFF_MARGIN * bowl.round_off(theta))
    return bowl.data.distances_from_zero(theta) <= resolution


def notes_on(bowl: Bowl, method: str, status: Status, names: Sequence[str]) -> tuple[str, ...]:
    """Sentences on whatever makes theta not unique, or not certain."""
    m, n = bowl.data.X.shape
    constant = np.flatnonzero(bowl.data.constant)
    collinear = bowl.collinear_columns()
    notes = []
    if m <= n:
        notes.append(f"There are more parameters ({n + 1}) than rows ({m}), so θ is not unique.")
    if len(constant):
        notes.append(f"Constant, and so given a θ of 0: {_listed(constant, names)}.")
    if len(collinear):
        notes.append(
            f"Collinear: {_listed(collinear, names)}. Each can be made from the others, so many θ "
            "fit equally well. This is the shortest after scaling; do not read its entries one by "
            "one."
        )
    if status != "converged":
        cause = "Round-off may have spoilt θ" if method == "normal" else "θ is not yet certain"
        cure = "Leave some of them out" if method == "normal" else 'Use method="normal"'
        notes.append(
            f"{cause}: even after scaling, the bowl is a ravine with a condition number of about "
            f"{bowl.condition:.0e}. These columns are nearly collinear: "
            f"{_listed(bowl.valley_columns(), names)}. {cure}."
        )
    return tuple(notes)


def _listed(columns: NDArray[np.intp], names: Sequence[str]) -> str:
    words = [repr(names[column]) if names else f"column {column}" for column in columns]
    text = ", ".join(words[:MOST_NAMED])
    if len(words) > MOST_NAMED:
        text += f" and {len(words) - MOST_NAMED:,} more"
    return text
