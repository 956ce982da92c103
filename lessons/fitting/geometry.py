"""Measure the bowl of the scaled data, well enough to know how far an answer can be trusted."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..maths import Array
from .zscores import BLOCK, EPSILON, ZScores

# A direction is level if the root of its curvature is within this many roundings of zero,
ROUNDINGS = 20
ALWAYS_CURVED = 1e-6  # unless that root is larger than this.
LEVEL_SHARE = 1e-10  # A column is collinear if more of it than this lies in level directions.
VALLEY_SHARE = 0.1  # A column is part of the valley if it has this much of the largest part.
# QR is quickest on small pieces, if they are much taller than they are wide.
FEWEST_QR_ROWS = 256
QR_ROWS_A_COLUMN = 8


class Axes(NamedTuple):
    """The bowl's own directions, which are the eigenvectors of H."""

    directions: Array  # one in each row
    roots: Array  # the square root of the curvature along each
    targets: Array  # the bottom's distance along each, times its root


class Bowl:
    """The cost J for z-scores of X and y, held as a few rows A and targets b with the same slopes.

    H is quick to add up, but its round-off grows with the condition number. Past `trust_H_up_to`
    the rows are read again for a QR factorisation, which can tell a flat valley from a level one.
    """

    def __init__(self, data: ZScores, trust_H_up_to: float) -> None:
        self.data = data
        self.used = np.flatnonzero(np.append(True, ~data.constant))  # entries of theta to be found
        axes = self._axes_from_H(trust_H_up_to)
        self.from_H = axes is not None
        if axes is None:
            axes = self._axes_from_rows()
        self.axes = self._without_level(axes)
        self.steepest = self.axes.roots.max() ** 2
        self.flattest = self.axes.roots.min() ** 2
        self.condition = self.steepest / self.flattest

        rows = len(self.axes.roots)
        self.A = np.zeros((rows, data.X.shape[1] + 1))
        self.A[:, self.used] = self.axes.roots[:, None] * self.axes.directions * rows**0.5
        self.b = self.axes.targets * rows**0.5
        variance_of_y = data.products[-1, -1]
        self.best_rmse = np.sqrt(max(variance_of_y - np.mean(self.b**2), 0))

    def _axes_from_H(self, largest_condition: float) -> Axes | None:
        """The axes, unless the bowl is too narrow for H to be trusted."""
        H = self.data.products[np.ix_(self.used, self.used)]
        curvatures, eigenvectors = np.linalg.eigh(H)
        if curvatures[-1] >= largest_condition * curvatures[0]:
            return None
        directions = eigenvectors.T
        roots = np.sqrt(curvatures)
        X_times_y = self.data.products[self.used, -1]  # X'y / m
        return Axes(directions, roots, targets=directions @ X_times_y / roots)

    def _axes_from_rows(self) -> Axes:
        """The axes, from the R of the data's QR factorisation. This squares nothing."""
        columns = len(self.data.products)
        piece = max(FEWEST_QR_ROWS, QR_ROWS_A_COLUMN * columns)
        R: Any = np.empty((0, columns))
        for block in self.data.blocks():
            for start in range(0, len(block), piece):
                R = np.linalg.qr(np.vstack([R, block[start : start + piece]]), mode="r")
        root_m = self.data.m**0.5
        U, roots, directions = np.linalg.svd(R[:, self.used] / root_m, full_matrices=False)
        return Axes(directions, roots, targets=U.T @ R[:, -1] / root_m)

    def _without_level(self, axes: Axes) -> Axes:
        """Drop each direction whose curvature rounding alone could have made."""
        # A column that is far from zero is rounded more coarsely, and long sums add to that.
        offsets = np.append(0, np.abs(self.data.centre) / self.data.spread)[self.used]
        rounding = EPSILON * (1 + offsets + self.data.m / BLOCK)
        uncertainty = ROUNDINGS * np.abs(axes.directions) @ rounding
        curved = axes.roots > np.minimum(uncertainty, ALWAYS_CURVED)
        return Axes(axes.directions[curved], axes.roots[curved], axes.targets[curved])

    def collinear_columns(self) -> NDArray[np.intp]:
        """The columns of X that can be made from the others."""
        curved_share = np.sum(self.axes.directions[:, 1:] ** 2, axis=0)
        return np.flatnonzero(~self.data.constant)[curved_share < 1 - LEVEL_SHARE]

    def valley_columns(self) -> NDArray[np.intp]:
        """The columns of X that make up the flattest direction."""
        parts = np.abs(self.axes.directions[self.axes.roots.argmin(), 1:])
        return np.flatnonzero(~self.data.constant)[parts >= VALLEY_SHARE * parts.max(initial=0)]

    def round_off(self, theta: Array) -> float:
        """An estimate of how far round-off alone may have put a scaled theta from the best one."""
        length = np.linalg.norm(theta)
        rounding = EPSILON * (1 + self.data.m / BLOCK) ** 0.5
        if self.from_H:
            return rounding * self.condition * (length + self.best_rmse)
        return rounding * (self.condition**0.5 * length + self.condition * self.best_rmse)
