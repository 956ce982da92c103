"""X and y as z-scores, worked out a block of rows at a time, so that the data is never copied."""

from collections.abc import Iterator

import numpy as np

from ..maths import Array, hessian, unscale
from .progress import Report

EPSILON = float(np.finfo(float).eps)  # the relative size of one rounding
BLOCK = 768  # Rows read at a time: few enough to stay in the cache of one processor core.
LAST_DIGITS = 4 * EPSILON  # A column that varies by less is constant, as 0.1 + 0.2 and 0.3 are.


class ZScores:
    """The data with each column centred and scaled, and the way back to its own units.

    `centre` and `spread` have an entry for each feature, then one for y.
    `constant` has one for each feature.
    `products` holds the mean product of each pair of scaled columns: the ones, the features, y.
    """

    def __init__(self, X: Array, y: Array, report: Report) -> None:
        self.X = X
        self.y = y
        self.m = len(y)
        self.report = report
        self._scale_roughly()
        self._scale_exactly()

    def _scale_roughly(self) -> None:
        """Find each column's mean and rough size. Nothing is squared, so any units will do."""
        self.centre = np.append(self.X[0], self.y[0])  # the first row, until the mean is known
        mean_offset = np.zeros(len(self.centre))
        largest_offset = np.zeros(len(self.centre))
        for block in self._centred_blocks():
            offsets = block[:, 1:]
            mean_offset += (
                np.ones(len(offsets)) @ offsets / self.m
            )  # several times quicker than sum
            largest_offset = np.maximum(largest_offset, np.abs(offsets, out=offsets).max(axis=0))
        self.constant = largest_offset[:-1] <= LAST_DIGITS * np.abs(self.centre[:-1])
        self.centre += mean_offset
        self.spread = np.where(largest_offset > 0, largest_offset, 1)

    def _scale_exactly(self) -> None:
        """Squares are now safe, so make each spread a standard deviation."""
        products = sum(hessian(block) * (len(block) / self.m) for block in self.blocks())
        variances = np.diag(products)
        deviations = np.sqrt(np.where(variances > 0, variances, 1))
        self.spread *= deviations[1:]
        self.products: Array = products / np.outer(deviations, deviations)

    def blocks(self) -> Iterator[Array]:
        """The ones, then the features and y as z-scores, some rows at a time."""
        spreads = self._repeated(np.append(1, self.spread))
        for block in self._centred_blocks():
            yield np.divide(block, spreads[: len(block)], out=block)

    def _centred_blocks(self) -> Iterator[Array]:
        centres = self._repeated(np.append(0, self.centre))
        for start in range(0, self.m, BLOCK):
            self.report(f"reading row {start:,} of {self.m:,}")
            features = self.X[start : start + BLOCK]
            block = np.empty((len(features), centres.shape[1]), order="F")
            block[:, 0] = 1
            block[:, 1:-1] = features
            block[:, -1] = self.y[start : start + BLOCK]
            yield np.subtract(block, centres[: len(block)], out=block)

    def _repeated(self, row: Array) -> Array:
        """A row for each of a block's. numpy is quicker with equal shapes than in broadcasting."""
        return np.tile(row[:, None], min(BLOCK, self.m)).T

    def in_units(self, theta: Array) -> Array:
        """A scaled theta in the data's own units."""
        theta = theta * self.spread[-1]
        theta[0] += self.centre[-1]
        return unscale(theta, self.centre[:-1], self.spread[:-1])

    def distances_from_zero(self, theta: Array) -> Array:
        """For each entry of in_units(theta), the shortest move of theta that would make it zero."""
        origin = np.where(self.constant, 0, -self.centre[:-1] / self.spread[:-1])  # x = 0, scaled
        origin_row = np.append(1, origin)
        intercept = self.centre[-1] / self.spread[-1] + origin_row @ theta
        return np.abs(np.append(intercept / np.linalg.norm(origin_row), theta[1:]))
