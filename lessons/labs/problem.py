"""A line to fit, with the facts about its bowl and the sliders that suit it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from .. import maths
from ..data import Table, houses
from ..live import slider
from ..maths import Array
from .theme import number

MOST_DOTS = 300  # More would only be a blot, and a slow one.


@dataclass
class Problem:
    x: Array
    y: Array
    xlabel: str
    ylabel: str
    noun: str = "house"
    note: str = ""  # what was done to the data, for the caption
    intercept: bool = True

    def __post_init__(self) -> None:
        self.X = maths.with_ones(self.x) if self.intercept else self.x[:, None]
        self.H = maths.hessian(self.X)
        self.best = maths.least_squares(self.X, self.y)
        self.floor = maths.cost(self.X, self.y, self.best)
        self.limit = maths.alpha_limit(self.H)
        self.slope = maths.batch_slope(self.X, self.y)
        self.reach = 1.5 * max(float(np.linalg.norm(self.best)), float(self.y.std()))  # of the map
        self.shown = sample(len(self.y), MOST_DOTS)

    def rows(self, chosen: Any) -> "Problem":
        return replace(self, x=self.x[chosen], y=self.y[chosen])

    def spread(self, count: int) -> Any:
        """A few row numbers, from the smallest x to the largest."""
        return np.argsort(self.x, stable=True)[
            np.unique(np.linspace(0, len(self.x) - 1, count).astype(int))
        ]

    def costs(self, thetas: Array) -> Array:
        return self.floor + maths.excess_cost(self.H, self.best, thetas)

    def excess(self, thetas: Array) -> Array:
        """How far J is above its lowest value, in per cent."""
        floor = max(self.floor, 1e-9 * float(self.y.var()))  # A perfect fit has a floor of zero.
        return 100 * maths.excess_cost(self.H, self.best, thetas) / floor

    def run(self, alpha: float, start: Any, steps: int) -> maths.Run:
        return maths.descend(maths.plain(self.slope, alpha), np.array(start, float), steps)

    def theta_slider(self, i: int, label: str, near: float) -> Any:
        ends = self.best[i] - 0.96 * self.reach, self.best[i] + 0.96 * self.reach
        stops = [*MaxNLocator(270, steps=[1, 2, 5, 10]).tick_values(*ends)[1:-1], 1]
        kept = [float(f"{stop:.6g}") for stop in stops if ends[0] < stop < ends[1]]
        return slider(label, kept, near, lambda value: number(value, 6))

    def theta_sliders(self, near: Any, prefix: str = "") -> dict[str, Any]:
        return {
            "theta0": self.theta_slider(0, f"{prefix}θ₀", near[0]),
            "theta1": self.theta_slider(1, f"{prefix}θ₁", near[1]),
        }

    def far(self, across: float = -0.75, up: float = -0.25) -> Array:
        """A start that is far from the best, both along the valley and across it."""
        return self.best + self.reach * np.array([across, up])


def log_slider(label: str, low: float, high: float, near: float, stops: int = 140) -> Any:
    """A slider that multiplies as it goes, by way of two-digit numbers."""
    return slider(label, [float(f"{v:.2g}") for v in np.geomspace(low, high, stops)], near, number)


def seed_slider() -> Any:
    return slider("random seed", range(1, 31), 1)


def sample(m: int, most: int) -> Any:
    return np.sort(np.random.RandomState(0).permutation(m)[:most])


def _tamed(values: Array, label: str, base: int, most: float) -> tuple[Array, str]:
    """Divide by a power of `base` that brings the values under `most`, and say so in the label."""
    factor = float(base) ** np.ceil(np.log(np.sqrt(np.mean(values**2)) / most) / np.log(base))
    return values / factor, label if factor == 1 else f"{label} ÷ {number(factor)}"


def checked(data: Table | None, default: Callable[[], Table], features: int = 1) -> Table:
    """The table to use, once it is known to have enough features, all of which vary."""
    if data is not None and not isinstance(data, Table):
        raise ValueError("data must be a table, from lessons.load_table or lessons.data.")
    table = data or default()
    if len(table.features) < features:
        raise ValueError(f"This lab needs a table with at least {features} features.")
    for label, values in (
        (table.target, table.y),
        *zip(table.features[:features], table.X.T, strict=False),
    ):
        if values.min() == values.max():
            raise ValueError(f"Every row has the same {label}. Choose a column that varies.")
    return table


def problem(data: Table | None, intercept: bool = True) -> Problem:
    """The houses, or the first feature of a table, in units that keep both θ on one map."""
    table = checked(data, houses)
    x, xlabel, notes = table.X[:, 0], table.features[0], []
    if abs(x.mean()) > 5 * x.std():  # such as years, whose bowl would be too thin to see
        origin = float(f"{x.min():.{int(np.log10(abs(x.mean()) / x.std())) + 2}g}")
        x, xlabel = x - origin, f"({xlabel} {'−' if origin > 0 else '+'} {abs(origin):.12g})"
    (x, xlabel), (y, ylabel) = _tamed(x, xlabel, 10, 4), _tamed(table.y, table.target, 1000, 1000)
    if len(table.features) > 1:
        notes.append(f" This lab uses the first feature only, {table.features[0]}.")
    if len(y) > MOST_DOTS:
        notes.append(f" Only a sample of the {len(y):,} rows is drawn.")
    return Problem(x, y, xlabel, ylabel, "row" if data else "house", "".join(notes), intercept)


def scaled_problem(data: Table | None) -> Problem:
    """The problem on z-scores, with a close-up map on which stochastic noise can be seen."""
    whole = problem(data)
    p = whole.rows(whole.shown)
    note = whole.note.replace("is drawn", "is used")
    p = replace(
        p,
        x=maths.standardize(p.x, p.x),
        xlabel=f"{p.xlabel.split(', ')[0]}, as a z-score",
        note=note,
    )
    p.reach = max(1.6 * np.sqrt(2 * p.floor), 0.01 * p.reach)
    return p
