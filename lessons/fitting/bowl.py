"""Scale the data, and measure its bowl well enough to know how far an answer can be trusted."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..maths import Array, hessian, unscale

EPSILON = float(np.finfo(float).eps)
BLOCK = 768  # Rows read at a time: few enough to stay in the cache of one processor core.


class Bowl:
    """The cost J for z-scores of X and y, held as a few rows A and targets b with the same slopes.

    H is quick to add up, but its round-off grows with the condition number. Past `trust_up_to`
    the rows are read again for a QR factorisation, which can tell a flat valley from a level one.
    """

    def __init__(self, X: Array, y: Array, trust_up_to: float, show: Callable[[str], None]) -> None:
        self.X, self.y, self.show = X, y, show
        self._scale()
        H = sum(hessian(block) * (len(block) / len(y)) for block in self.blocks())
        deviation = np.sqrt(np.where(np.diag(H) > 0, np.diag(H), 1))
        self.spread *= deviation[1:]
        H = H / np.outer(deviation, deviation)
        used = np.flatnonzero(np.append(True, ~self.constant))
        curvatures, directions = np.linalg.eigh(H[np.ix_(used, used)])
        self.from_H = curvatures[-1] < trust_up_to * curvatures[0]
        if self.from_H:
            roots, directions = np.sqrt(curvatures), directions.T
            b = directions @ H[used, -1] / roots
        else:
            R = self._triangle()
            U, roots, directions = np.linalg.svd(R[:, used] / len(y) ** 0.5, full_matrices=False)
            b = U.T @ R[:, -1] / len(y) ** 0.5
        # A direction is level if rounding could make it so. Offsets and long sums add to rounding.
        offsets = np.append(0, np.abs(self.centre) / self.spread)[used]
        grain = EPSILON * (1 + offsets + len(y) / BLOCK)
        curved = roots > np.minimum(20 * np.abs(directions) @ grain, 1e-6)
        self.tied = used[1:][np.sum(directions[curved, 1:] ** 2, axis=0) < 1 - 1e-10] - 1
        valley = np.abs(directions[curved][roots[curved].argmin(), 1:])
        self.alike = used[1:][valley >= 0.1 * valley.max(initial=0)] - 1
        self.steepest, self.flattest = roots.max() ** 2, roots[curved].min() ** 2
        self.A = np.zeros((np.sum(curved), len(H) - 1))
        self.A[:, used] = (roots[:, None] * directions)[curved] * len(self.A) ** 0.5
        self.b = b[curved] * len(self.A) ** 0.5
        self.miss = np.sqrt(max(H[-1, -1] - np.mean(self.b**2), 0))  # the best fit's RMSE

    def _scale(self) -> None:
        """Find each column's mean and rough size. Nothing is squared, so any units will do."""
        self.centre = np.append(self.X[0], self.y[0])
        mean, size = np.zeros((2, len(self.centre)))
        for block in self._centred():
            gaps = block[:, 1:]
            mean += np.ones(len(gaps)) @ gaps / len(self.y)  # several times quicker than sum
            size = np.maximum(size, np.abs(gaps, out=gaps).max(axis=0))
        self.constant = size[:-1] <= 4 * EPSILON * np.abs(self.centre[:-1])  # as 0.1 + 0.2 and 0.3
        self.centre += mean
        self.spread = np.where(size > 0, size, 1)

    def _triangle(self) -> Array:
        """The R of the scaled data's QR factorisation, a small piece at a time: that is quicker."""
        R: Any = np.empty((0, len(self.centre) + 1))
        rows = max(256, 8 * len(self.centre))
        for block in self.blocks():
            for start in range(0, len(block), rows):
                R = np.linalg.qr(np.vstack([R, block[start : start + rows]]), mode="r")
        return R

    def _centred(self) -> Iterator[Array]:
        """The ones, then the features and y less their centres, some rows at a time."""
        centres = self._repeated(np.append(0, self.centre))
        for start in range(0, len(self.y), BLOCK):
            self.show(f"reading row {start:,} of {len(self.y):,}")
            X, y = self.X[start : start + BLOCK], self.y[start : start + BLOCK]
            block = np.empty((len(y), X.shape[1] + 2), order="F")
            block[:, 0], block[:, 1:-1], block[:, -1] = 1, X, y
            yield np.subtract(block, centres[: len(y)], out=block)

    def blocks(self) -> Iterator[Array]:
        """The same, each divided by its spread."""
        spreads = self._repeated(np.append(1, self.spread))
        return (np.divide(block, spreads[: len(block)], out=block) for block in self._centred())

    def _repeated(self, row: Array) -> Array:
        """A row for each of a block's. numpy is quicker with equal shapes than in broadcasting."""
        return np.tile(row[:, None], min(BLOCK, len(self.y))).T

    def round_off(self, theta: Array) -> float:
        """An estimate of how far round-off alone may have put a scaled theta from the best one."""
        condition, length = self.steepest / self.flattest, np.linalg.norm(theta)
        epsilon = EPSILON * (1 + len(self.y) / BLOCK) ** 0.5
        if self.from_H:
            return epsilon * condition * (length + self.miss)
        return epsilon * (condition**0.5 * length + condition * self.miss)

    def in_units(self, theta: Array) -> Array:
        """A scaled theta in the data's own units."""
        theta = theta * self.spread[-1]
        theta[0] += self.centre[-1]
        return unscale(theta, self.centre[:-1], self.spread[:-1])

    def sizes(self, theta: Array) -> Array:
        """For each entry of in_units(theta), the shortest move of theta that would make it zero."""
        offsets = np.append(1, -self.centre[:-1] / self.spread[:-1] * ~self.constant)
        intercept = self.centre[-1] / self.spread[-1] + offsets @ theta
        return np.abs(np.append(intercept / np.linalg.norm(offsets), theta[1:]))
