"""Lesson 01: a line, its errors, and its cost."""

import numpy as np

from .. import data as shipped
from ..data import Table
from ..live import slider
from . import panels, pen
from .course import Function, Plan, lab, tame, verdict
from .problem import Problem, problem, sample
from .theme import BEST, DATA, FAINT, FIT, UNSEEN, figure, name, number

SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def _wide(p: Problem) -> Problem:
    """Let the sliders reach as far as a level line."""
    p.reach = max(p.reach, 1.15 * abs(p.best[1] * p.x.mean()))
    return p


@lab
def fit_a_line(data: Table | None = None, cost: Function | None = None) -> Plan:
    """A line through a scatter of points, with a square on each error, beside the mean square."""
    p = _wide(problem(data))
    fig, (left, right) = figure(2, 1)
    panels.fit_axes(left, p, "The line and its squared errors")
    top = 2 * p.y.std()
    name(
        right,
        "The mean square, enlarged",
        "",
        "side",
        (0, top * right.bbox.width / right.bbox.height),
        (0, top),
    )
    right.set_xticks([])
    outline = SQUARE[[1, 2, 3]]
    across = np.ptp(left.get_xlim()) / left.bbox.width * left.bbox.height / np.ptp(left.get_ylim())
    few = sample(len(p.y), 60)

    def draw(theta0: float, theta1: float) -> str:
        theta = np.array([theta0, theta1])
        errors = p.X[few] @ theta - p.y[few]
        sides = np.column_stack([-errors * across * np.sign(theta1 or 1), errors])
        pen.shapes(
            left, np.column_stack([p.x, p.y])[few, None] + sides[:, None] * SQUARE, FIT, 0.07
        )
        panels.fit_line(left, theta)
        J = right_J = float(p.costs(theta))
        pen.line(right, (outline * np.sqrt(2 * p.floor)).T, BEST, 1.4, linestyle="--", zorder=3)
        pen.note(right, f"lowest (dashed): {number(p.floor, 4)}", BEST, row=1, right=True)
        said = (
            f"The line h(x) = {number(theta0, 6)} {'−' if theta1 < 0 else '+'}"
            f" {number(abs(theta1), 6)}x"
        )
        if cost:
            pen.line(right, (outline * np.sqrt(2 * J)).T, FAINT, 3)
            J = float(tame(cost)(p.X, p.y, theta))
        side = np.sqrt(2 * max(J, 0))
        pen.shapes(right, side * SQUARE[None], FIT, 0.07)
        pen.shapes(right, side * SQUARE[None, [0, 1, 3]], FIT, 0.3)
        pen.note(right, f"J = shaded half = {number(J, 4)}", FIT, right=True)
        if cost:
            return f"{said} has J = {number(J, 4)} by your cost. {verdict(J, right_J)}"
        gap = J - p.floor
        how = (
            f"which is {number(gap, 4)} above the lowest possible. Shrink the largest squares"
            " first."
        )
        if gap <= 0.01 * p.floor:
            how = "which is within 1% of the lowest possible. No line does much better."
        return f"{said} typically misses by {number(side)}. Its cost is J = {number(J, 4)}, {how}"

    mean = p.y.mean()
    controls = p.theta_sliders([0.8 * mean, 0.15 * p.best[1]])
    presets = {
        "One value for all": {"theta0": mean, "theta1": 0},
        "Through the origin": {"theta0": 0, "theta1": p.x @ p.y / (p.x @ p.x)},
        "Too steep": {"theta0": mean - 1.9 * p.best[1] * p.x.mean(), "theta1": 1.9 * p.best[1]},
    }
    return Plan(
        fig,
        draw,
        controls,
        presets,
        p.note + (" Sixty of the squares are drawn." if len(p.y) > 60 else ""),
    )


def _seen_and_unseen(data: Table | None) -> tuple[Problem, Problem]:
    p = problem(data)
    if data is None:
        return p, problem(shipped.unseen_houses())
    out = data.held_out()
    return p.rows(~out), p.rows(out)


@lab
def unseen_houses(data: Table | None = None) -> Plan:
    """A line over seen and unseen points, beside a bar for its typical miss on each."""
    p, new = map(_wide, _seen_and_unseen(data))
    fig, (left, right) = figure(2, 1)
    panels.fit_axes(left, p, "Dots were seen by the fit; crosses were not")
    pen.crosses(left, new.x[new.shown], new.y[new.shown], 0.55)
    pen.dots(left, (p.x[p.shown], p.y[p.shown]), DATA)
    name(right, "The typical miss", "", "RMSE", (-0.6, 1.6), (0, 2.5 * p.y.std()))
    right.set_xticks([0, 1], [f"{len(p.y):,} seen", f"{len(new.y):,} unseen"])

    def draw(theta0: float, theta1: float, x: float) -> str:
        theta, h = np.array([theta0, theta1]), theta0 + theta1 * x
        panels.fit_line(left, theta)
        pen.line(
            left, ([x, x, left.get_xlim()[0]], [left.get_ylim()[0], h, h]), FIT, 1, linestyle=":"
        )
        pen.mark(left, (x, h), FIT, "D", markeredgecolor="white")
        misses = [np.sqrt(2 * rows.costs(theta)) for rows in (p, new)]
        panels.bars(right, misses, (DATA, UNSEEN))
        return (
            f"At x = {number(x)} this line predicts {number(h)}. It typically misses the {p.noun}s "
            f"it has seen by {number(misses[0])}, and those it has not by {number(misses[1])}."
        )

    places = np.arange(np.floor(20 * min(p.x.min(), 0)), 20 * max(p.x.max(), 0) + 1) / 20
    controls = p.theta_sliders(p.best) | {"x": slider("predict at x", places, 2)}
    best, other = ({"theta0": rows.best[0], "theta1": rows.best[1]} for rows in (p, new))
    presets = {
        "Best for the seen": best,
        "Best for the unseen": other,
        "One value for all": {"theta0": p.y.mean(), "theta1": 0},
    }
    return Plan(
        fig, draw, controls, presets, p.note or " A sample of the unseen is drawn." * (data is None)
    )
