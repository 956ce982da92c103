"""Lesson 12: faster ways down, and surfaces that are not bowls."""

import numpy as np

from .. import maths
from ..data import Table
from ..live import Drag, slider
from ..maths import Array
from ..practice import LearnerError
from . import panels, pen
from .course import Function, Plan, lab, tame, verdict, your_run
from .problem import log_slider, problem
from .theme import FAINT, INK, PATH, RIVAL, figure, listed, name, number


@lab
def momentum_race(data: Table | None = None, momentum_step: Function | None = None) -> Plan:
    """Three paths down one valley, beside their costs by step."""
    p, most = problem(data), 120
    fig, (bowl, gap) = figure(1, 1.3)
    panels.bowl_map(bowl, p)
    panels.excess_axes(gap, most)
    rivals = ("— plain", PATH), ("- - momentum", RIVAL), ("··· Adam", INK)
    pen.key(gap, *([("— your momentum", PATH)] if momentum_step else rivals))
    start = p.far(-0.85, 0.25)

    def draw(
        steps: int, alpha: float, beta: float, momentum_alpha: float, adam_alpha: float
    ) -> str:
        runners = {
            "plain": (maths.plain(p.slope, alpha), PATH, "-"),
            "momentum": (
                maths.momentum(p.slope, momentum_alpha, beta),
                FAINT if momentum_step else RIVAL,
                "--",
            ),
            "Adam": (maths.adam(p.slope, adam_alpha), INK, ":"),
        }
        said, runs = [], {}
        for who, (update, colour, style) in runners.items():
            runs[who] = thetas = maths.descend(update, start, most).thetas
            if momentum_step and who != "momentum":
                continue
            gaps = p.excess(thetas)
            panels.path(bowl, thetas[: steps + 1], colour, beads=0, linestyle=style)
            panels.curve(gap, gaps[: steps + 1], colour, linestyle=style)
            last = np.flatnonzero(gaps >= 0.01).max(initial=-1) + 1
            said.append(f"{who} {last if last < len(gaps) else f'not in {most}'}")
        if not momentum_step:
            return f"Steps until J stays within 0.01% of the lowest: {', '.join(said)}."
        take, velocity = tame(momentum_step, 2, 2), np.zeros(2)

        def yours(theta: Array) -> Array:
            nonlocal velocity
            theta, velocity = take(theta, velocity, p.slope(theta), momentum_alpha, beta)
            return theta

        thetas, remark = your_run(yours, start, steps)
        panels.path(bowl, thetas, beads=0)
        panels.curve(gap, p.excess(thetas))
        return verdict(thetas, runs["momentum"]) + remark

    flat, steep = np.sqrt(np.linalg.eigvalsh(p.H))  # The best settings follow from these.
    controls = {
        "steps": slider("steps taken", range(most + 1), most),
        "alpha": log_slider("plain α", p.limit / 20, 2 * p.limit, 0.95 * p.limit, 90),
        "beta": slider(
            "momentum β", np.arange(100) / 100, ((steep - flat) / (steep + flat)) ** 2 + 0.01
        ),
        "momentum_alpha": log_slider(
            "momentum α", p.limit / 20, 2 * p.limit, 3.6 / (steep + flat) ** 2, 90
        ),
        "adam_alpha": log_slider("Adam α", p.reach / 500, p.reach, p.reach / 6, 60),
    }
    presets = {
        "The first ten steps": {"steps": 10},
        "Too much momentum": {"beta": 0.95},
        "No momentum": {"beta": 0, "momentum_alpha": 0.95 * p.limit},
    }
    return Plan(fig, draw, controls, presets, p.note, play="steps")


def _hollows(a: float, b: float) -> float:
    return (a**2 - 1) ** 2 + (b**2 - 1) ** 2 + 0.4 * a + 0.25 * b + 0.7


@lab
def landscape(f: Function | None = None) -> Plan:
    """A path on a contour map with several hollows, beside its height by step."""
    most, grid = 100, np.linspace(-2, 2, 61)
    fig, (ground, height) = figure(1, 1.3)
    panels.map_axes(ground, np.zeros(2), 2, ("a", "b"), "f, shaded where it is high")
    try:
        survey = tame(f, seconds=3) if f else _hollows
        across = grid * ground.get_xlim()[1] / 2
        heights = np.array([[survey(a, b) for a in across] for b in grid])
    except LearnerError as error:
        raise ValueError(f"f must work for every a and b on the map. {error}") from None
    low, high = heights.min(), np.quantile(heights, 0.6)
    high = high if high > low else low + 1
    levels = low + (high - low) * np.linspace(0, 1, 13) ** 1.7
    ground.contourf(
        across, grid, heights, levels, colors=[(INK, 0.03 * i) for i in range(13)], extend="max"
    )
    name(
        height,
        "The height, step by step",
        "step",
        "f",
        (0, most),
        (low - 0.05 * (high - low), 2 * high - low),
    )

    def draw(a: float, b: float, alpha: float, beta: float) -> str:
        value, nudges = tame(f) if f else _hollows, ((1e-5, 0), (0, 1e-5))

        def slope(at: Array) -> Array:  # measured, by a tiny move each way
            x, y = at.tolist()
            return np.array(
                [(value(x + dx, y + dy) - value(x - dx, y - dy)) / 2e-5 for dx, dy in nudges]
            )

        path, remark = your_run(maths.momentum(slope, alpha, beta), [a, b], most)
        panels.path(ground, path)
        value = tame(f) if f else _hollows
        values = np.array([value(*at) for at in path.tolist() if np.abs(at).max() < 100])
        panels.curve(height, values)
        if len(values) < len(path):
            return (
                "This run leaves the map far behind. Either α is too large, or f falls without end."
            )
        rests = "comes to rest" if np.abs(path[-1] - path[-2]).max() < 1e-3 else "is still moving"
        return (
            f"This run {rests} at {listed(path[-1].round(2))}, where f ="
            f" {number(round(values[-1], 2))}.{remark}"
        )

    controls = {
        "a": slider("start a", np.arange(-38, 39) / 20, 0.15, number),
        "b": slider("start b", np.arange(-38, 39) / 20, 1.6, number),
        "alpha": log_slider("learning rate α", 0.001, 1, 0.03, 80),
        "beta": slider("momentum β", np.arange(20) / 20, 0),
    }
    presets = {
        "A little to the left": {"a": 0.05},
        "From the bottom left": {"a": -0.3, "b": -0.2},
        "With momentum": {"a": 1.7, "b": 1.7, "beta": 0.85},
    }
    return Plan(fig, draw, controls, presets, drag=Drag(ground, ("a", "b"), "start"))
