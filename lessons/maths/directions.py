"""What descent does along each of the bowl's own directions, the eigenvectors of H.

Along one with curvature lambda, a step multiplies the distance from the bottom by 1 - alpha lambda.
"""

import numpy as np

from .model import Array


def steps_needed(curvatures: Array, alpha: float) -> float:
    """The steps after which every direction's distance has shrunk to 1%. Infinite if none do."""
    slowest = np.abs(1 - alpha * curvatures).max()
    return float(np.ceil(np.log(0.01) / np.log(max(slowest, 1e-9)))) if slowest < 1 else np.inf


def thetas_after(X: Array, y: Array, alpha: float, steps: Array) -> Array:
    """Where batch descent from zeros stands after each count of steps, without taking them."""
    U, sizes, directions = np.linalg.svd(X, full_matrices=False)  # curvature = size^2 / m
    done = 1 - (1 - alpha * sizes**2 / len(y)) ** steps[:, None]
    return done * (U.T @ y / np.where(sizes > 0, sizes, 1)) @ directions  # If level, done is 0.
