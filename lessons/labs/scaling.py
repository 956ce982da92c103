"""Lesson 06: feature scaling turns a ravine into a bowl."""

import numpy as np
from ipywidgets import Dropdown

from .. import maths
from ..data import Table, sacramento
from ..live import Drag, slider
from . import panels, pen
from .course import Function, Plan, lab, tame
from .problem import checked, sample
from .theme import BEST, DATA, FAINT, FIT, INK, PATH, figure, name, number


def _two_features(data: Table | None) -> tuple[Table, str]:
    whole = checked(data, sacramento, features=2)
    rows = sample(len(whole.y), 2000)
    table = checked(
        Table(whole.X[rows, :2], whole.y[rows], whole.features[:2], whole.target), sacramento, 2
    )
    if np.abs(np.corrcoef(table.X.T)).min() > 1 - 1e-9:
        raise ValueError(f"{' and '.join(table.features)} are collinear. Choose two that differ.")
    return table, " At most 2,000 rows and two features are used." * (
        table.X.shape != whole.X.shape
    )


def _shape(H: maths.Array) -> str:
    steep, flat = np.linalg.eigvalsh(H)[[-1, 0]]
    ratio = number(maths.condition_number(H), 2) if flat > 1e-15 * steep else "over 10¹⁵"
    return f"The condition number is {ratio}, and α must stay under {number(maths.alpha_limit(H))}."


@lab
def scaling(data: Table | None = None) -> Plan:
    """Two features, the contour map of their cost with a path on it, and the steps needed."""
    table, note = _two_features(data)
    x, y, shown = table.X, table.y, sample(len(table.y), 150)
    fig, (cloud, bowl, wait) = figure(1, 1, 1)
    names = [feature.split(",")[0] for feature in table.features]
    panels.map_axes(cloud, np.zeros(2), 100, (names[0], names[1]), "The features, to one scale")
    panels.map_axes(
        bowl,
        np.zeros(2),
        100,
        (f"θ₁, for {names[0]}", f"θ₂, for {names[1]}"),
        "The cost, to one scale",
    )
    for ax in (cloud, bowl):
        ax.set(xticks=[], yticks=[])
    name(wait, "The wait", "scaling, %", "steps needed", (0, 100), (1, 1e10), "y")

    def scaled(percent: int) -> maths.Array:
        # The mean goes early, so that θ₀, which the map cannot show, soon stops mattering.
        centred, divided = min(percent / 15, 1), 1 - (1 - percent / 100) ** 2
        return maths.with_ones((x - centred * x.mean(axis=0)) / x.std(axis=0) ** divided)

    spectra = [np.linalg.eigvalsh(maths.hessian(scaled(percent))) for percent in range(0, 101, 5)]

    def draw(scaling: int, share: int, across: int, up: int) -> str:
        X = scaled(scaling)
        H, best = maths.hessian(X), maths.least_squares(X, y)
        alpha, unit = share / 100 * maths.alpha_limit(H), 0.015 * np.linalg.norm(best[1:]) or 1.0
        start = np.append(0, best[1:] + unit * np.array([across, up]))
        thetas = maths.descend(maths.plain(maths.batch_slope(X, y), alpha), start, 60).thetas
        centred = X[:, 1:] - X[:, 1:].mean(axis=0)
        widest = 1.1 * np.abs(centred[shown]).max()
        pen.dots(cloud, (100 * centred[shown] / widest).T, (DATA, 0.7), 3.5)
        pen.note(cloud, f"{number(2 * widest, 2)} across")
        panels.contours(bowl, maths.hessian(centred), np.zeros(2))  # with θ₀ at its best
        pen.star(bowl, (0, 0))
        panels.path(bowl, (thetas - best)[:, 1:] / unit)
        pen.note(bowl, f"{number(200 * unit, 2)} across")
        needed = maths.steps_needed(np.linalg.eigvalsh(H), alpha)
        said = f"{_shape(H)} At α = {number(alpha)}, descent"
        if share >= 100:
            pen.note(wait, "for ever, at any scaling", PATH)
            return f"{said} never arrives."
        waits = [maths.steps_needed(spectrum, share / 50 / spectrum[-1]) for spectrum in spectra]
        pen.line(wait, (range(0, 101, 5), waits), FAINT, 1.4)
        pen.mark(
            wait, (scaling, min(needed, 1e10)), PATH, "^" if needed > 1e10 else "o", clip_on=False
        )
        count = number(needed, 2) if needed < 1e14 else "over 10¹⁴"
        return (
            f"{said} needs {count} steps to be sure of closing 99% of the distance. The first 60"
            " are drawn."
        )

    controls = {
        "scaling": slider("scaling", range(101), 45, "{}%".format),
        "share": slider("α, % of its limit", range(2, 111, 2), 90, "{}%".format),
        "across": slider("start, across", range(-90, 91, 2), 50),
        "up": slider("start, up", range(-90, 91, 2), -70),
    }
    presets = {
        "Raw": {"scaling": 0},
        "Raw, with a larger α": {"scaling": 0, "share": 106},
        "Z-scores": {"scaling": 100, "share": 70},
    }
    return Plan(
        fig,
        draw,
        controls,
        presets,
        note,
        play="scaling",
        drag=Drag(bowl, ("across", "up"), "start"),
    )


@lab
def scalers(data: Table | None = None, standardize: Function | None = None) -> Plan:
    """The values of two features along one axis, after scaling."""
    table, note = _two_features(data)
    x, shown = table.X, sample(len(table.y), 200)
    mean, zero, one = x.mean(axis=0), np.zeros(2), np.ones(2)
    ways = {
        "raw": (zero, one),
        "÷ range": (zero, np.ptp(x, axis=0)),
        "− mean": (mean, one),
        "− mean, ÷ range": (mean, np.ptp(x, axis=0)),
        "z-score": (mean, x.std(axis=0)),
    }
    fig, (ax,) = figure(1)
    name(ax, "Where the values land", "value after scaling", "", (-4, 6), (-0.6, 1.75))
    ax.set(xticks=range(-4, 7), xticklabels=map(number, range(-4, 7)), yticks=[])
    ax.axvspan(-1, 1, color=(BEST, 0.13), linewidth=0)
    pen.label(ax, (0, -0.55), "−1 to 1", BEST, dy=1)
    jitter = np.random.RandomState(0).uniform(-0.17, 0.17, len(shown))

    def draw(method: str, row: int) -> str:
        centre, spread = ways[method]
        right = values = (x - centre) / spread
        if standardize and method == "z-score":
            pen.dots(ax, (right[shown].T, [1 + jitter, jitter]), FAINT, 6)
            values = tame(standardize, *x.shape)(x, x)
        for height, feature, column in zip((1, 0), table.features, values.T, strict=True):
            pen.line(ax, ([column.min(), column.max()], [height] * 2), FAINT, 1)
            pen.dots(ax, (column[shown], height + jitter), (DATA, 0.6), 3.5)
            pen.mark(ax, (column[row - 1], height), FIT, "D", markeredgecolor="white")
            off = " (runs off)" * bool(column.min() < -4 or column.max() > 6)
            pen.label(
                ax,
                (-4, height + 0.25),
                f"{feature.split(',')[0][:30]}: {number(column.min())} to"
                f" {number(column.max())}{off}",
                INK,
                5,
                2,
            )
        if values is not right:
            return (
                "The blue dots are your z-scores, and the grey ones the course's:"
                f" {number(values[row - 1, 0])} and {number(right[row - 1, 0])} at the upper ◆."
            )
        sums = f"({number(x[row - 1, 0], 6)} − {number(centre[0], 4)}) / {number(spread[0], 4)}"
        return (
            f"The upper ◆ is at {sums} = {number(values[row - 1, 0], 4)}."
            f" {_shape(maths.hessian(maths.with_ones(values)))}"
        )

    controls = {
        "method": Dropdown(description="method", options=list(ways), value="z-score"),
        "row": slider("mark row", range(1, min(len(x), 30) + 1), 1),
    }
    presets = {way: {"method": way} for way in ways}
    return Plan(fig, draw, controls, presets, note)
