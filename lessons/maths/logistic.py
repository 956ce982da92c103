"""Logistic regression. Each y is 0 or 1, and the model gives the probability of a 1."""

import numpy as np

from .model import Array


def sigmoid(z: Array) -> Array:
    """Turn any score into a probability."""
    with np.errstate(over="ignore"):  # exp may overflow to inf, and 1 / inf is the 0 that we want.
        return 1 / (1 + np.exp(-z))


def logistic_cost(X: Array, y: Array, theta: Array) -> float:
    """The mean log loss: -log(h) for a row whose y is 1, and -log(1 - h) for one whose y is 0."""
    z = X @ theta
    # This is the same loss, written as log(1 + e^z) - yz. It never takes the log of a rounded h.
    losses = np.logaddexp(0, z) - y * z
    return float(np.mean(losses))


def logistic_gradient(X: Array, y: Array, theta: Array) -> Array:
    """As for the squared cost, but each error is the probability minus y."""
    errors = sigmoid(X @ theta) - y
    return X.T @ errors / len(y)
