"""What descent does along each of the bowl's own directions, the eigenvectors of H.

Along one with curvature lambda, a step multiplies the distance from the bottom by 1 - alpha lambda.
"""

import numpy as np

from .model import Array

CLOSE_ENOUGH = 0.01  # of the distance at the start


def steps_needed(curvatures: Array, alpha: float) -> float:
    """The steps after which every direction's distance stays under 1%. Infinite if none do."""
    slowest = np.abs(1 - alpha * curvatures).max()
    if slowest <= CLOSE_ENOUGH:
        return 1.0
    if slowest < 1:
        return float(np.ceil(np.log(CLOSE_ENOUGH) / np.log(slowest)))
    return np.inf


def thetas_after(X: Array, y: Array, alpha: float, steps: Array) -> Array:
    """Where batch descent from zeros stands after each count of steps, without taking them."""
    U, sizes, directions = np.linalg.svd(X, full_matrices=False)
    curvatures = sizes**2 / len(y)
    bottom = U.T @ y / np.where(sizes > 0, sizes, 1)  # how far it lies along each direction
    fraction_done = 1 - (1 - alpha * curvatures) ** steps[:, None]  # 0 along a level direction
    return (fraction_done * bottom) @ directions
