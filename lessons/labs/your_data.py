"""Lesson 13: looking at a table, and at what a fit leaves unexplained."""

from typing import Any

import numpy as np
from ipywidgets import Dropdown

from .. import maths
from ..data import Table, sacramento
from ..fitting import Fit, fit
from ..maths import Array
from . import pen
from .course import Plan, lab
from .problem import MOST_DOTS, checked, sample
from .theme import DATA, FAINT, FIT, INK, figure, name, number


def _limits(values: Array) -> tuple[float, float]:
    room = 0.06 * np.ptp(values) or 0.1 * abs(values[0]) or 1
    return values.min() - room, values.max() + room


def _along(ax: Any, label: str, values: Array) -> Array:
    """Place a column on an axis that runs from 0 to 1, and write its name and its ends."""
    low, high, floor = values.min(), values.max(), ax.get_ylim()[0]
    for place, value in ((0, low), (1, high)):
        pen.label(ax, (place, floor), number(value, 6), dy=-5)
    pen.label(ax, (0.5, floor), label[:40], dy=-20)
    return (values - low) / (high - low or 1)


def _columns(table: Table) -> Any:
    return Dropdown(
        description="feature", options=[(text, i) for i, text in enumerate(table.features)]
    )


def _sampled(table: Table) -> tuple[Any, str]:
    m = len(table.y)
    return sample(m, MOST_DOTS), f" A sample of {MOST_DOTS} of the {m:,} rows is drawn." * (
        m > MOST_DOTS
    )


@lab
def scatter(data: Table | None = None) -> Plan:
    """A scatter of the target against one feature, with its best line."""
    table = checked(data, sacramento, features=0)
    shown, note = _sampled(table)
    fig, (ax,) = figure(1)
    name(
        ax,
        "The target against one feature",
        "",
        table.target,
        (-0.04, 1.04),
        _limits(table.y[shown]),
    )
    ax.set_xticks([0, 1], ["", ""])
    X, y = table.X[shown], table.y[shown]

    def draw(feature: int) -> str:
        label, x = table.features[feature], X[:, feature]
        place = _along(ax, label, x)
        pen.dots(ax, (place, y), (DATA, 0.7))
        if not (np.ptp(x) and np.ptp(y)):
            return "Among the rows drawn, one of these two columns never changes."
        theta = maths.least_squares(maths.with_ones(place), y)
        pen.line(ax, ((0, 1), (theta[0], theta.sum())), FIT)
        return (
            f"Alone, {label} explains {np.corrcoef(x, y)[0, 1] ** 2:.0%} of the variance of"
            f" {table.target} among the rows drawn."
        )

    controls = {"feature": _columns(table)}
    presets = {f"Feature {i + 1}": {"feature": i} for i in range(min(len(table.features), 3))}
    return Plan(fig, draw, controls, presets, note)


@lab
def residuals(data: Table | None = None, fits: dict[str, Fit] | None = None) -> Plan:
    """Held-out rows: actual against predicted, and two plots of the residuals."""
    held = checked(data, sacramento, features=0)
    if fits is None:
        train, held = held.split()
        fits = {method: fit(train.X, train.y, method) for method in ("normal", "batch", "sgd")}
    predictions = {method: found.predict(held.X) for method, found in fits.items()}
    misses = {method: np.sqrt(np.mean((held.y - h) ** 2)) for method, h in predictions.items()}
    shown, note = _sampled(held)
    X, y, guide = (
        held.X[shown],
        held.y[shown],
        predictions[min(misses, key=misses.__getitem__)][shown],
    )
    fig, (both, by_size, by_feature) = figure(1, 1, 1)
    full, reach = (
        _limits(np.append(y, guide)),
        1.15 * max(np.abs(y - guide).max(), 1e-6 * np.abs(y).max()) or 1,
    )
    name(both, "Actual against predicted", "predicted", held.target, full, full)
    name(by_size, "Residuals", "predicted", "actual − predicted", _limits(guide), (-reach, reach))
    name(
        by_feature, "Residuals, by feature", "", "actual − predicted", (-0.1, 1.1), (-reach, reach)
    )
    by_feature.set_xticks([0, 1], ["", ""])
    pen.line(both, (full, full), FAINT, 1)
    for ax in (by_size, by_feature):
        pen.level(ax, 0, INK)

    def draw(method: str, feature: int) -> str:
        h = predictions[method][shown]
        pen.crosses(both, h, y)
        pen.crosses(by_size, h, y - h)
        pen.crosses(by_feature, _along(by_feature, held.features[feature], X[:, feature]), y - h)
        return (
            f"The {method} fit ({fits[method].status}) misses the {len(held.y):,} held-out rows by"
            f" {number(misses[method], 4)}. A good fit leaves a level band, with no curve and no"
            " fan."
        )

    controls = {
        "method": Dropdown(description="method", options=list(fits)),
        "feature": _columns(held),
    }
    presets = {method: {"method": method} for method in fits}
    return Plan(fig, draw, controls, presets, note)
