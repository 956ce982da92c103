"""Three rules for when to stop, and one for when a run has arrived."""

import numpy as np

from .model import Array


def theta_settled(old: Array, new: Array, threshold: float) -> bool:
    """No parameter moved by as much as the threshold."""
    return bool(np.abs(new - old).max() < threshold)


def cost_settled(old_cost: float, new_cost: float, epsilon: float) -> bool:
    """J fell by less than epsilon, and did not rise."""
    return 0 <= old_cost - new_cost < epsilon


def gradient_small(grad: Array, tolerance: float) -> bool:
    """The ground is nearly level: the gradient's length is under the tolerance."""
    return bool(np.sqrt(grad.dot(grad)) < tolerance)


def arrival_step(distances: Array, goal: float) -> int | None:
    """The step from which a run stays under the goal, or None if it has not arrived.

    A dip under the goal is not an arrival. The last steps of a record could be such a dip, so the
    run must be seen to stay for at least as long as it took to come.
    """
    outside = np.flatnonzero(~(distances < goal))  # "not <" also catches NaN
    arrival = int(outside.max(initial=-1)) + 1
    last = len(distances) - 1
    return arrival if 2 * arrival <= last else None
