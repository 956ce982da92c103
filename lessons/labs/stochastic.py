"""Lesson 08: a few rows at each step."""

from typing import Any

import numpy as np
from ipywidgets import Checkbox

from .. import maths
from ..data import Table, diamonds, sacramento
from ..live import Lab, slider
from . import panels, pen
from .course import Function, course_lab, tame, verdict, your_run
from .problem import checked, log_slider, sample, scaled_problem
from .theme import BEST, FAINT, INK, PATH, RIVAL, figure, name, number


def stochastic(data: Table | None = None, epoch: Function | None = None, **first: Any) -> Lab:
    """Slide the batch from one row to all of them, beside batch descent at the same α."""
    p, most = scaled_problem(data), 200
    m, order = len(p.y), np.argsort(p.y, stable=True)
    X, y = p.X[order], p.y[order]  # sorted, as files often are
    fig, (bowl, gap) = figure(1, 1.7)
    panels.bowl_map(bowl, p)
    panels.excess_axes(gap, most)
    pen.note(gap, "all rows (dashed)", RIVAL, row=1, right=True)

    def draw(size: int, alpha: float, decay: float, seed: int, shuffle: bool) -> str:
        start = p.far(-0.8, -0.6)
        if epoch:
            right = maths.descend(lambda theta: maths.epoch(X, y, theta, alpha), start, 2).thetas
            panels.path(bowl, right, FAINT)
            yours = tame(epoch, 2)
            thetas, remark = your_run(lambda theta: yours(X, y, theta, alpha), start, 2)
            panels.path(bowl, thetas)
            return f"Each dot is one epoch of yours. {verdict(thetas, right)}{remark}"
        calm = maths.descend(maths.plain(p.slope, alpha, decay), start, most).thetas
        slope = maths.stochastic_slope(X, y, maths.batches(m, size, seed if shuffle else None))
        thetas = maths.descend(maths.plain(slope, alpha, decay), start, most).thetas
        panels.path(bowl, thetas, beads=0)
        panels.curve(gap, p.excess(thetas))
        panels.path(bowl, calm, RIVAL, beads=0, linestyle="--")
        panels.curve(gap, p.excess(calm), RIVAL, linestyle="--")
        pen.note(gap, f"{size} at a time", PATH, right=True)
        late = float(p.excess(thetas[-50:]).mean())
        return (
            f"{len(thetas) - 1} steps read {(len(thetas) - 1) * size:,} rows, {'shuffled' if shuffle else 'from the lowest y to the highest'}, "
            f"and end with α = {number(alpha / (1 + decay * (len(thetas) - 2)), 2)}. Over the last 50, J averages "
            f"{number(late, 2) if late > 1e-3 else 'under 0.001'}% above the lowest possible."
        )

    controls = {
        "size": slider("batch size", range(1, m + 1), 1),
        "alpha": log_slider("learning rate α", 0.005, 0.5, 0.1, 60),
        "decay": slider("decay of α", np.arange(41) / 200, 0),
        "seed": slider("random seed", range(1, 31), 1),
        "shuffle": Checkbox(True, description="shuffle the rows"),
    }
    presets = {"Ten rows": {"size": 10}, "All rows": {"size": m}, "Not shuffled": {"shuffle": False}}
    return course_lab(
        "stochastic", fig, draw, controls, "A jittery path and a smooth one, with their costs by step.",
        p.note, epoch, first=first, presets=presets | {"Decaying α": {"alpha": 0.2, "decay": 0.1}},
    )


def race(data: Table | None = None, **first: Any) -> Lab:
    """Batch against stochastic descent, counting the rows that each has read."""
    table = checked(data, diamonds)
    X, y, m = maths.with_ones(maths.standardize(table.X, table.X)), table.y, len(table.y)
    H, best, whole = maths.hessian(X), maths.least_squares(X, y), maths.batch_slope(X, y)
    floor, limit = max(maths.cost(X, y, best), 1e-9 * y.var()), maths.alpha_limit(H)
    fig, (ax,) = figure(1)
    name(ax, "A race to the bottom", "rows read", "J above the lowest, %", (1, max(30 * m, 1e5)), (1e-3, 1e5), "xy")
    pen.level(ax, 1, BEST)
    pen.label(ax, 1, 1, "within 1% of the best", BEST, 4, -3)
    few = sample(m, 60_000)  # More than any stochastic run here reads, and quick to shuffle.
    X, y = X[few], y[few]

    def draw(size: int, alpha: float, batch_alpha: float, seed: int) -> str:
        noisy = maths.stochastic_slope(X, y, maths.batches(len(y), size, seed))
        said, reads = [], []
        for row, (who, colour, update, rows, steps) in enumerate((
            ("Stochastic", PATH, maths.plain(noisy, alpha), size, 550),
            ("Batch", RIVAL, maths.plain(whole, batch_alpha), m, 30),
        )):
            gaps = 100 * maths.excess_cost(H, best, maths.descend(update, 0 * best, steps).thetas) / floor
            read = np.maximum(rows * np.arange(len(gaps)), 1)
            twice = 2 if who == "Batch" else 1  # a staircase: nothing moves until all rows are read
            panels.curve(ax, np.repeat(gaps, twice)[: 1 - twice or None], colour, np.repeat(read, twice)[twice - 1 :])
            pen.note(ax, who.lower(), colour, row, right=True)
            reads += read[gaps < 1][:1].tolist()
            when = f"first comes within 1% after {reads[-1]:,} rows" if gaps.min() < 1 else f"is not within 1% after {read[-1]:,} rows"
            said.append(f"{who} descent {when}.")
        return " ".join(said) + (f" Batch reads {number(reads[1] / reads[0], 2)} times as many." if len(reads) == 2 else "")

    shares = np.linspace(0.05, 1.1, 43)
    quickest = min(shares, key=lambda share: maths.steps_needed(np.linalg.eigvalsh(H), share * limit))
    controls = {
        "size": slider("batch size", [1, 2, 4, 8, 16, 32, 64], 1),
        "alpha": log_slider("stochastic α", 0.001, 0.5, 0.02 * min(limit, 1), 60),
        "batch_alpha": slider("batch α", [float(f"{s * limit:.2g}") for s in shares], quickest * limit, number),
        "seed": slider("random seed", range(1, 31), 1),
    }
    return course_lab(
        "race", fig, draw, controls, "Cost against rows read: a jagged early fall, and a late staircase.", first=first,
        presets={"Batches of 16": {"size": 16, "alpha": 0.15}, "Too bold": {"alpha": 0.15}, "Too timid": {"alpha": 0.002}},
    )


def three_answers(**first: Any) -> Lab:
    """Batch, stochastic and exact fits to the same houses. Make them agree."""
    sales = sacramento()
    unseen = maths.with_ones(sales.X[700:]), sales.y[700:]
    fig, axes = figure(1, 1, 1, 1)
    units = ("θ₀", "$1000s", 1e3, -30, 130), ("θ₁", "$ a sq ft", 1, 0, 250), ("θ₂", "$1000s a bedroom", 1e3, -50, 15), ("Unseen miss", "RMSE, $1000s", 1e3, 0, 150)
    for ax, (title, unit, _, *limits) in zip(axes, units, strict=True):
        name(ax, title, "", unit, (-0.6, 2.6), (limits[0], limits[1]))
        ax.set_xticks([0, 1, 2], ["batch", "stoch.", "exact"])
        pen.line(ax, (-1, 3), (0, 0), INK, 0.6)

    def draw(rows: int, alpha: float, scaled: bool) -> str:
        x, y = sales.X[:rows], sales.y[:rows]
        centre, spread = (x.mean(axis=0), x.std(axis=0)) if scaled else (np.zeros(2), np.ones(2))
        X, ones = maths.with_ones((x - centre) / spread), np.ones(3)
        batch = maths.descend(maths.plain(maths.batch_slope(X, y), alpha), ones, 150, lambda *pair: maths.theta_settled(*pair, 2))
        noisy = maths.plain(maths.stochastic_slope(X, y, maths.batches(rows, 25, 0)), alpha, decay=0.05)
        ends = batch.thetas[-1], maths.descend(noisy, ones, 280).thetas[-1], maths.least_squares(X, y)
        thetas = [maths.unscale(end, centre, spread) for end in ends]
        table = np.array([[*theta, maths.rmse(*unseen, theta)] for theta in thetas])
        for ax, column, (_, _, unit, *_) in zip(axes, table.T, units, strict=True):
            panels.bars(ax, column / unit, (RIVAL, PATH, BEST))
        ending = {"converged": "stops", "diverged": "diverges", "out of steps": "is still going"}[batch.status]
        listed = [f"({', '.join(number(value) for value in theta)})" for theta in thetas]
        return f"Batch {ending} after {len(batch.thetas) - 1} steps, at {listed[0]}. Stochastic ends at {listed[1]}. The exact answer is {listed[2]}."

    controls = {
        "rows": slider("houses", range(50, 701, 25), 700),
        "alpha": slider("learning rate α", np.outer(10.0 ** np.arange(-9, 1), [1, 2, 5]).ravel(), 1e-7, number),
        "scaled": Checkbox(description="use z-scores"),
    }
    return course_lab(
        "three_answers", fig, draw, controls, "Bars for each parameter and for the unseen error, by method.", first=first,
        presets={"Fewer houses": {"rows": 100}, "A larger α": {"alpha": 1e-6}, "Z-scores alone": {"scaled": True}, "Solved": {"scaled": True, "alpha": 0.5}},
    )
