"""Ways to turn an array of errors into one number, when it is the RMSE that is wanted."""

import numpy as np

from ...maths import Array
from .variants import RIGHT, Variant

NO_ROOT = "The square root is missing."


def rmse(errors: Array) -> float:
    return np.sqrt(np.mean(errors**2))


MEASURES: list[Variant] = [
    (RIGHT, rmse),
    (NO_ROOT, lambda errors: rmse(errors) ** 2),
    (
        "The mean squared error is halved, as it is in J. The RMSE has no half.",
        lambda errors: np.sqrt(np.mean(errors**2) / 2),
    ),
    (
        "It gives half the MSE. The RMSE is the root of the MSE, np.sqrt(mse).",
        lambda errors: np.mean(errors**2) / 2,
    ),
    ("The squares are added up. Take their mean.", lambda errors: np.sqrt(np.sum(errors**2))),
    (
        "It divides by m after the root. Take the mean first, and then the root.",
        lambda errors: np.sqrt(np.sum(errors**2)) / len(errors),
    ),
    (
        "It takes the mean of the errors, then squares. Square first.",
        lambda errors: np.abs(np.mean(errors)),
    ),
    (
        "This is the mean absolute error. Square the errors, take their mean, then take the root.",
        lambda errors: np.mean(np.abs(errors)),
    ),
]
