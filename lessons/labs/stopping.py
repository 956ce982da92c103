"""Lesson 05: rules for when to stop."""

from itertools import pairwise
from typing import Any

import numpy as np
from ipywidgets import Dropdown

from .. import maths
from ..data import Table
from ..live import slider
from . import panels, pen
from .course import Function, Plan, lab, tame
from .problem import log_slider, problem
from .theme import INK, figure, name, number

RULES = (("θ rule", "s", "■"), ("J rule", "^", "▲"), ("gradient rule", "D", "◆"))


def _first(answers: Any) -> int | None:
    """The first step after which a rule says yes."""
    return next((step for step, yes in enumerate(answers, 1) if yes), None)


@lab
def stopping(data: Table | None = None) -> Plan:
    """A path and its distance from the bottom, marked where three rules stop it."""
    p, most = problem(data), 450
    fig, (bowl, gap) = figure(1, 1.7)
    panels.bowl_map(bowl, p, title="The path, for y as drawn" if data else "The path, in $1000s")
    name(gap, "", "step", "share of distance left", (0, most), (1e-7, 1e3), "y")
    pen.key(gap, *((f"{sign} {rule}", INK) for rule, _, sign in RULES))

    def draw(alpha: float, units: float, threshold: float, epsilon: float, tolerance: float) -> str:
        thetas = p.run(alpha, p.far(), most).thetas
        left = np.linalg.norm(thetas - p.best, axis=1) / np.linalg.norm(thetas[0] - p.best)
        panels.path(bowl, thetas, beads=0)
        panels.curve(gap, left)
        # In other units of y, θ and the gradient scale as y does, and J as its square.
        costs, slopes = (units**2 * p.costs(thetas)).tolist(), units * (thetas[1:] - p.best) @ p.H
        stops = [
            _first(maths.theta_settled(*pair, threshold) for pair in pairwise(units * thetas)),
            _first(maths.cost_settled(*pair, epsilon) for pair in pairwise(costs)),
            _first(maths.gradient_small(slope, tolerance) for slope in slopes),
        ]
        said = []
        for (rule, shape, _), at in zip(RULES, stops, strict=True):
            if at is None:
                said.append(f"The {rule} does not fire in {len(thetas) - 1} steps.")
                continue
            pen.mark(bowl, thetas[at], INK, shape, 5)
            pen.mark(gap, (at, max(left[at], 1e-7)), INK, shape, clip_on=left[at] > 1e3)
            said.append(
                f"The {rule} stops at step {at}, with {number(100 * left[at], 2)}% of the distance"
                " left."
            )
        return " ".join(said)

    rates = [
        *10.0 ** np.arange(-16, -2),
        *(float(f"{a:.2g}") for a in p.limit * np.geomspace(0.01, 1.2, 60)),
    ]
    units = ["y × 1000", "y as drawn", "y ÷ 1000"] if data else ["dollars", "$1000s", "$ millions"]
    controls = {
        "alpha": slider("learning rate α", rates, 0.7 * p.limit, number),
        "units": Dropdown(
            description="units of y", options=list(zip(units, (1e3, 1, 1e-3), strict=True))
        ),
        "threshold": slider(
            "θ threshold", np.outer(10.0 ** np.arange(-4, 4), [1, 2, 5]).ravel(), 2, number
        ),
        "epsilon": log_slider("J threshold ε", 1e-8, 1e6, 1e-3, 29),
        "tolerance": log_slider("gradient under", 1e-5, 1e4, 1, 28),
    }
    presets = {
        "Tiny α": {"alpha": 1e-6},
        "Tinier α": {"alpha": 1e-15},
        f"In {units[1]}": {"units": 1},
        f"In {units[2]}": {"units": 1e-3},
    }
    return Plan(fig, draw, controls, presets, p.note)


@lab
def rising_cost(data: Table | None = None, cost_settled: Function | None = None) -> Plan:
    """A path and its cost curve, marked where a careless and a careful rule stop it."""
    p, most = problem(data), 60
    fig, (bowl, cost) = figure(1, 1.7)
    panels.bowl_map(bowl, p)
    start = p.far(-0.75, 0.3)
    panels.cost_axes(cost, p.floor, float(p.costs(start)), most, room=100)
    cost.set_title("", loc="left")
    other = "rule you wrote" if cost_settled else "careless rule"
    pen.key(cost, (f"□ {other}", INK), ("▲ careful rule", INK))

    def draw(alpha: float, epsilon: float) -> str:
        thetas = p.run(alpha, start, most).thetas
        costs = p.costs(thetas).tolist()
        panels.path(bowl, thetas)
        panels.curve(cost, np.array(costs))

        def judge(who: str, rule: Function, shape: str, size: int, **look: Any) -> str:
            at = _first(rule(old, new, epsilon) for old, new in pairwise(costs))
            if at is None:
                return f"The {who} does not fire in {len(costs) - 1} steps."
            pen.mark(cost, (at, costs[at]), INK, shape, size, **look)
            return (
                f"The {who} stops at step {at}, where J"
                f" {'rose' if costs[at] > costs[at - 1] else 'fell'}."
            )

        careful = judge("careful rule", maths.cost_settled, "^", 7)
        rule = tame(cost_settled) if cost_settled else lambda old, new, small: old - new < small
        careless = judge(other, rule, "s", 12, markerfacecolor="none")
        return f"This run {'diverges' if alpha > p.limit else 'converges'}. {careless} {careful}"

    controls = {
        "alpha": log_slider("learning rate α", p.limit / 10, 2 * p.limit, 1.15 * p.limit, 60),
        "epsilon": log_slider("J threshold ε", 1e-3, 1e3, 3, 25),
    }
    presets = {"Converging": {"alpha": 0.8 * p.limit}, "Diverging": {"alpha": 1.5 * p.limit}}
    return Plan(fig, draw, controls, presets, p.note)
