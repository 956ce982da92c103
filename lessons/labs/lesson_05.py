"""Lesson 05: rules for when to stop."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from ipywidgets import Dropdown
from matplotlib.axes import Axes

from downhill_kit.checking import Function
from downhill_kit.drawing import (
    BEST,
    INK,
    MUTED,
    PATH,
    counted,
    number,
    pen,
    set_up_axes,
    set_up_board,
    side_by_side,
    strip_above,
    to_digits,
    words,
)

from .. import maths
from ..live import Plan, lab, log_slider, slider, tens
from ..maths import Array
from .answers import learners_answer
from .panels import CostMap
from .problem import Problem, line_problem

Stops = dict[str, int | None]  # each rule's name, and the step at which it stops a run, if it does

LANE_HEIGHT = 27  # points
LANE_BAR = 5  # points above the foot of its lane
SAME_PLACE = 10  # points on a map
BEFORE_STEP_0 = 0.015  # of a chart's width, so that a stop at step 1 is clear of the axis
Y_LABEL_BESIDE = 38  # points: clear of the ticks, whose words are larger on a phone
LEAST_LEFT = 1e-5  # per cent of the distance, at the foot of the chart
MOST_LEFT = 1000


def first_stop(answers: Iterable[Any]) -> int | None:
    """The first step after which a rule says stop."""
    for step, says_stop in enumerate(answers, start=1):
        if says_stop:
            return step
    return None


def divergence_sentence(problem: Problem) -> str:
    return f"This run diverges: α is past the limit of {number(problem.alpha_limit)}."


class RuleBars:
    """Above a chart by step, a bar for each rule, which is as long as the rule lets the run go."""

    def __init__(self, chart: Axes, *, rules: int, steps: int, title: str) -> None:
        self.chart = chart
        self.steps = steps
        self.ax = strip_above(chart, height=rules * LANE_HEIGHT, gap=6)
        set_up_board(self.ax, title=title)
        self.xlim = (-BEFORE_STEP_0 * steps, steps)

    def show(self, stops: Stops, heights: Array) -> None:
        """`heights` are those of the run's curve on the chart."""
        bar_ends = []
        on_the_curve = []
        for lane, (rule, step) in enumerate(reversed(stops.items())):
            bar_end = self._draw_lane(rule, step, level=lane * LANE_HEIGHT + LANE_BAR)
            if step is not None:
                bar_ends.append(bar_end)
                on_the_curve.append((step, heights[step]))
        if bar_ends:
            self._join(np.array(bar_ends), np.array(on_the_curve))

    def _draw_lane(self, rule: str, step: int | None, *, level: float) -> tuple[float, float]:
        """Returns the end of its bar."""
        left, right = np.interp([0, step or self.steps], self.xlim, self.ax.get_xlim())
        if step is None:
            pen.line(self.ax, [left, right], [level, level], (INK, 0.15), width=4)
            words.label(self.ax, (left, level), f"{rule}: does not stop", MUTED, dx=6, dy=5)
        else:
            pen.line(self.ax, [left, right], [level, level], (PATH, 0.6), width=4)
            text = f"{rule}: stops at step {step}"
            words.label(self.ax, (left, level), text, dx=6, dy=5, weight="bold")
        return right, level

    def _join(self, bar_ends: Array, on_the_curve: Array) -> None:
        """A dotted line from the end of each bar down to its step on the curve."""
        low, high = self.chart.get_ylim()
        is_on_the_chart = on_the_curve[:, 1] <= high
        on_the_curve[:, 1] = np.clip(on_the_curve[:, 1], low, high)
        feet = self.chart.transData.transform(on_the_curve)[:, 1] - self.ax.bbox.y0
        dotted = {"linestyle": ":"} | words.gaps_for_words(self.ax, within=self.ax.figure.bbox)
        pen.stems(self.ax, bar_ends[:, 0], feet, bar_ends[:, 1], MUTED, **dotted)
        mark_stops(self.ax, bar_ends)
        mark_stops(self.chart, on_the_curve[is_on_the_chart])


def mark_stops(ax: Axes, points: Array) -> None:
    pen.marks(ax, points, INK, shape="s", size=8, clip_on=False, zorder=pen.ABOVE_MARKS)


def mark_on_the_map(ax: Axes, thetas: Array, stops: Stops) -> None:
    """Rules that stop at almost one place share a mark."""
    rules_at: dict[int, list[str]] = {}
    on_screen = ax.transData.transform(thetas)
    for rule, step in stops.items():
        if step is None or not ax.viewLim.contains(*thetas[step]):
            continue
        distances = np.linalg.norm(on_screen - on_screen[step], axis=1)
        marked_nearby = [other for other in rules_at if distances[other] < SAME_PLACE]
        if marked_nearby:
            rules_at[marked_nearby[0]].append(rule)
        else:
            rules_at[step] = [rule]
    mark_stops(ax, thetas[list(rules_at)])
    for step, rules in rules_at.items():
        text = rules[0] if len(rules) == 1 else f"{len(rules)} rules stop"
        words.callout(ax, thetas[step], text, avoid=thetas, gap=12, weight="bold")


def draw_run(cost_map: CostMap, thetas: Array, stops: Stops) -> None:
    """Its line is thin, and ends where it first leaves the map, since a long zigzag is a blot."""
    off_the_map = np.flatnonzero(~pen.in_view(cost_map.ax, *thetas.T))
    drawn = thetas
    if len(off_the_map):
        drawn = thetas[: off_the_map[0] + 1]
    pen.ring(cost_map.ax, thetas[0], size=13)
    mark_on_the_map(cost_map.ax, thetas, stops)
    words.callout(cost_map.ax, thetas[0], "start", avoid=thetas, gap=11)
    cost_map.other_path(drawn, PATH, width=0.8, zorder=1.5, **words.gaps_for_words(cost_map.ax))


@lab(controls=["alpha", "units", "threshold", "epsilon", "tolerance"])
def stopping(data: Any = None) -> Plan:
    """How long each of three rules lets one run go, above its distance from the bottom."""
    most_steps = 450
    problem = line_problem(data)
    limit = problem.alpha_limit
    start = problem.place(along=-0.6, across=-0.55)
    figure, (chart, right) = side_by_side()
    bars = RuleBars(chart, rules=3, steps=most_steps, title="One run, and three rules to stop it")
    set_up_axes(
        chart,
        xlabel="step",
        ylabel="distance left, % (log scale)",
        xlim=bars.xlim,
        ylim=(LEAST_LEFT, MOST_LEFT),
        log="y",
    )
    chart.set_yticks([100, 1, 0.01, 0.0001], ["100", "1", "0.01", "10⁻⁴"])
    chart.yaxis.set_label_coords(-Y_LABEL_BESIDE / chart.bbox.width, 0.5)
    corners = [problem.place(along=-0.75, across=-0.7), problem.place(along=0.5, across=0.3)]
    names = ["y × 1000", "y as drawn", "y ÷ 1000"]
    if problem.is_houses:
        names = ["dollars", "$1000s", "$ millions"]
    cost_map = CostMap(right, problem, holding=corners, title=f"Where they stop ({names[1]})")

    @lru_cache(maxsize=1)  # Only one of the five controls changes the run.
    def run_at(alpha: float) -> Array:
        return problem.run(alpha, start, most_steps).thetas

    def draw(alpha: float, units: float, threshold: float, epsilon: float, tolerance: float) -> str:
        thetas = run_at(alpha)
        # In other units of y, θ and the gradient scale as y does, and J as its square.
        theta_pairs = pairwise(units * thetas)
        cost_pairs = pairwise((units**2 * problem.costs(thetas)).tolist())
        gradients = units * (thetas[1:] - problem.best) @ problem.H
        stops = {
            "θ rule": first_stop(maths.theta_settled(*pair, threshold) for pair in theta_pairs),
            "J rule": first_stop(maths.cost_settled(*pair, epsilon) for pair in cost_pairs),
            "gradient rule": first_stop(
                maths.gradient_small(each, tolerance) for each in gradients
            ),
        }
        distances = np.linalg.norm(thetas - problem.best, axis=1)
        per_cent_left = 100 * distances / distances[0]
        pen.curve(chart, np.arange(len(thetas)), per_cent_left, PATH)
        bars.show(stops, per_cent_left)
        draw_run(cost_map, thetas, stops)

        sentences = []
        if problem.diverges(alpha):
            words.note(chart, "this run diverges", PATH, corner="bottom right")
            sentences.append(divergence_sentence(problem))
        for rule, step in stops.items():
            if step is None:
                sentences.append(f"The {rule} does not stop it in {len(thetas) - 1} steps.")
            else:
                share = number(per_cent_left[step], 2)
                sentences.append(
                    f"The {rule} stops at step {step}, with {share}% of the distance left."
                )
        return " ".join(sentences)

    tiny_rates = tens(-16, -2, each=[1])
    usual_rates = [to_digits(alpha, 2) for alpha in limit * np.geomspace(0.01, 1.2, 60)]
    rates = tiny_rates + usual_rates
    controls = {
        "alpha": slider("learning rate α", rates, near=0.7 * limit, show=number),
        "units": Dropdown(
            description="units of y", options=dict(zip(names, [1e3, 1, 1e-3], strict=True))
        ),
        "threshold": slider("θ threshold", tens(-4, 4), near=2, show=number),
        "epsilon": log_slider("J threshold ε", low=1e-8, high=1e6, near=1e-3, stops=29),
        "tolerance": log_slider("∇J threshold", low=1e-5, high=1e4, near=1, stops=28),
    }
    presets = {
        "Tiny α": {"alpha": 1e-6},
        "Tinier α": {"alpha": 1e-15},
        f"In {names[1]}": {"units": 1},
        f"In {names[2]}": {"units": 1e-3},
    }
    return Plan(figure, draw, controls, presets, notes=problem.notes)


def careless_rule(old_cost: float, new_cost: float, epsilon: float) -> bool:
    return old_cost - new_cost < epsilon


def what_a_rule_did(rule: str, step: int | None, costs: Array) -> str:
    if step is None:
        return f"The {rule} does not stop it in {counted(len(costs) - 1, 'step')}."
    change = costs[step] - costs[step - 1]
    if change == 0:
        return f"The {rule} stops at step {step}, where J stayed level."
    way = "rose" if change > 0 else "fell"
    return f"The {rule} stops at step {step}, where J {way} by {number(abs(change), 2)}."


def epsilon_slider(problem: Problem, diverging_costs: Array) -> Any:
    """J has the table's own units. ε begins under every fall, so that only a rise can pass it."""
    falls = -np.diff(diverging_costs)
    first_height = diverging_costs[0] - problem.lowest
    small_fall = 0.01 * first_height
    near = min([small_fall, *falls[falls > 0]]) / 2
    power = int(np.floor(np.log10(near)))
    lowest_power = min(-3, power - 2)  # It always spans 0.001 to 1,000.
    highest_power = max(3, power + 3)
    stops = tens(lowest_power, highest_power + 1)
    return slider("J threshold ε", stops, near=near, show=number)


@lab(controls=["alpha", "epsilon"])
def rising_cost(data: Any = None, cost_settled: Function | None = None) -> Plan:
    """A cost that falls and then rises, marked where a careless and a careful rule stop the run."""
    most_steps = 80
    your_rule = learners_answer("cost_settled", cost_settled)
    problem = line_problem(data)
    limit = problem.alpha_limit
    # So near the valley's floor that J can fall for a while, even in a run that diverges.
    start = problem.place(along=-0.85, across=-0.4 / maths.condition_number(problem.H))
    first_cost = float(problem.costs(start))
    first_height = first_cost - problem.lowest
    figure, (chart, right) = side_by_side()
    bars = RuleBars(chart, rules=2, steps=most_steps, title="One run, and two rules to stop it")
    room_for_words = 0.25 * first_height
    room_for_a_rise = 0.8 * first_height
    ylim = (problem.lowest - room_for_words, first_cost + room_for_a_rise)
    set_up_axes(chart, xlabel="step", ylabel="cost J", xlim=bars.xlim, ylim=ylim)
    pen.level(chart, problem.lowest)
    words.label(chart, (0, problem.lowest), "lowest possible", BEST, dx=4, dy=-5)
    corners = [problem.place(along=-1.1, across=-0.1), problem.place(along=0.5)]
    rates = log_slider(
        "learning rate α", low=limit / 10, high=2 * limit, near=1.07 * limit, stops=60
    )
    diverging_run = problem.run(rates.value, start, most_steps).thetas
    cost_map = CostMap(
        right, problem, holding=corners, title="Where they stop", avoid=[diverging_run]
    )

    def draw(alpha: float, epsilon: float) -> str:
        thetas = problem.run(alpha, start, most_steps).thetas
        costs = problem.costs(thetas)

        def stop_by(rule: Function) -> int | None:
            return first_stop(rule(old, new, epsilon) for old, new in pairwise(costs.tolist()))

        pen.curve(chart, np.arange(len(costs)), costs, PATH)
        careful = stop_by(maths.cost_settled)
        stops: Stops = {}
        try:
            if your_rule:
                stops["rule that you wrote"] = stop_by(your_rule.for_one_frame(shape=()))
            else:
                stops["careless rule"] = stop_by(careless_rule)
        finally:  # Even if the learner's rule fails, the course's is drawn.
            stops["careful rule"] = careful
            bars.show(stops, costs)
            draw_run(cost_map, thetas, stops)

        sentences = [f"α is not past the limit of {number(limit)}."]
        if problem.diverges(alpha):
            sentences = [divergence_sentence(problem)]
        sentences += [what_a_rule_did(rule, step, costs) for rule, step in stops.items()]
        if your_rule:
            sentences.append(your_rule.feedback(right_is="the careful rule's"))
        return " ".join(sentences)

    controls = {"alpha": rates, "epsilon": epsilon_slider(problem, problem.costs(diverging_run))}
    presets = {"Converging": {"alpha": 0.8 * limit}, "Diverging": {"alpha": rates.value}}
    return Plan(figure, draw, controls, presets, notes=problem.notes)
