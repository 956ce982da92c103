"""What a lab fits, with the facts about its bowl."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from downhill_kit.drawing import shorten

from .. import maths
from ..data import Table, houses
from ..maths import Array
from .drawable import drawable, in_round_units, sample, without_constants, without_units

MOST_DOTS = 300  # More would only be a blot, and a slow one.
ROUND_OFF = 1e-20  # A cost under this share of the mean of y² is 0 but for round-off.
NEARLY_PERFECT = 1e-4  # the share of y's variance under which the lowest cost is almost 0
REACH = 1.5  # times the length of the best θ, or y's deviation if that is more
ROOM_FOR_A_NAME = 330  # points, in a caption


class Regression:
    """Any X and y, with the facts about their bowl."""

    def __init__(self, X: Array, y: Array) -> None:
        self.X = X
        self.y = y
        self.H = maths.hessian(X)
        self.slope = maths.batch_slope(X, y)
        self.alpha_limit = maths.alpha_limit(self.H)
        self.best = maths.least_squares(X, y)
        self._round_off = ROUND_OFF * float(np.mean(y**2))
        lowest = maths.cost(X, y, self.best)
        self.lowest = lowest if lowest > self._round_off else 0.0

    def costs(self, thetas: Array) -> Array:
        """J for one θ, or for each of several."""
        return self.without_round_off(self.lowest + maths.excess_cost(self.H, self.best, thetas))

    def without_round_off(self, costs: Any) -> Array:
        return np.where(costs > self._round_off, costs, 0)

    def excess(self, thetas: Array) -> Array:
        """How far J is above its lowest value, in per cent. Show `percentage_notes` too."""
        hundred_per_cent = max(self.lowest, NEARLY_PERFECT * float(self.y.var())) or 1.0
        return 100 * maths.excess_cost(self.H, self.best, thetas) / hundred_per_cent

    @property
    def percentage_notes(self) -> list[str]:
        if self.lowest >= NEARLY_PERFECT * self.y.var():
            return []
        instead = f"y's variance ÷ {1 / NEARLY_PERFECT:,.0f}"
        return [f"The lowest J is almost 0, so percentages are of {instead} instead."]

    def is_at_the_limit(self, alpha: float) -> bool:
        """For a z-score the limit is 2, but for round-off, and a slider can stop there."""
        return bool(np.isclose(alpha / self.alpha_limit, 1))

    def diverges(self, alpha: float) -> bool:
        return alpha > self.alpha_limit and not self.is_at_the_limit(alpha)

    def run(self, alpha: float, start: ArrayLike, steps: int) -> maths.Run:
        """Batch descent."""
        return maths.descend(maths.plain(self.slope, alpha), np.array(start, float), steps)


@dataclass
class Problem(Regression):
    """A line to fit to one feature, and what a picture of it needs. See `line_problem`."""

    x: Array
    y: Array
    xlabel: str
    ylabel: str
    table: Table  # all the rows and features that x and y were taken from, in their own units
    feature: str  # the name of x in that table
    is_houses: bool  # and not a learner's table
    intercept: bool = True

    def __post_init__(self) -> None:
        X = maths.with_ones(self.x) if self.intercept else self.x[:, None]
        super().__init__(X, self.y)
        # How far from the best θ a picture usually needs to go.
        self.reach = REACH * float(max(np.linalg.norm(self.best), self.y.std())) or 1.0
        self.shown = sample(len(self.y), MOST_DOTS, self.x, self.y)

    @property
    def noun(self) -> str:
        return "house" if self.is_houses else "row"

    @property
    def notes(self) -> list[str]:
        """What a caption must say of the parts of the table that are left out."""
        notes = []
        if len(self.table.features) > 1:
            name = shorten(self.feature, ROOM_FOR_A_NAME)
            notes.append(f"This lab uses one feature only, {name}.")
        rows = len(self.table.y)
        if rows > MOST_DOTS:
            how = "used" if len(self.y) < rows else "drawn"
            notes.append(f"Only a sample of the {rows:,} rows is {how}.")
        return notes

    @property
    def excess_notes(self) -> list[str]:
        return self.notes + self.percentage_notes

    def rows(self, chosen: Any) -> "Problem":
        return replace(self, x=self.x[chosen], y=self.y[chosen])

    def sampled(self) -> "Problem":
        """Only the rows that are drawn, for work that reads them all in every frame."""
        return self.rows(self.shown)

    def in_z_scores(self) -> "Problem":
        name = without_units(self.feature)
        return replace(self, x=maths.standardize(self.x, self.x), xlabel=f"{name}, as a z-score")

    @property
    def has_one_x(self) -> bool:
        """If so, the valley is level, and many lines tie."""
        return bool(np.linalg.matrix_rank(self.X) < self.X.shape[1])

    def spread(self, count: int) -> Any:
        """A few row numbers, from the smallest x to the largest."""
        places = np.linspace(0, len(self.x) - 1, count).astype(int)
        return np.argsort(self.x, stable=True)[np.unique(places)]

    @property
    def directions(self) -> tuple[Array, Array]:
        """The bowl's flat direction, pointing right on a map, and its steep one, pointing up."""
        flat, _ = np.linalg.eigh(self.H).eigenvectors.T
        if flat[0] < 0:
            flat = -flat
        return flat, np.array([-flat[1], flat[0]])

    def place(self, *, along: float, across: float = 0) -> Array:
        """The θ that lies so far along the valley and so far across it, as shares of `reach`."""
        flat, steep = self.directions
        return self.best + self.reach * (along * flat + across * steep)


def line_problem(data: Any = None, *, intercept: bool = True) -> Problem:
    """The houses, or the first varying feature of a table, in units that keep both θ on one map."""
    table = drawable(data, default=houses)
    varying = without_constants(table)
    feature = varying.features[0]
    x, xlabel = in_round_units(
        varying.X[:, 0], feature, largest=4, by_powers_of=10, shifted_beyond=5
    )
    y, ylabel = in_round_units(
        table.y, table.target, largest=1000, by_powers_of=1000, shifted_beyond=15
    )
    return Problem(x, y, xlabel, ylabel, table, feature, data is None, intercept)
