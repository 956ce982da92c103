"""Lesson 08's race: how many rows each kind of descent must read to come near the bottom."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from downhill_kit.drawing import PATH, RIVAL, counted, number, side_by_side, to_digits

from .. import maths
from ..data import diamonds
from ..live import Plan, lab, log_slider, seed_slider, slider
from ..maths import Array
from .drawable import drawable, sample, without_constants
from .panels import Bars, ExcessChart
from .problem import Problem
from .sgd_map import stochastic_run

GOAL = 1  # per cent above the lowest cost
STOCHASTIC_STEPS = 1500
BATCH_STEPS = 25
MOST_FEATURES = 20
MOST_SHUFFLED = 60_000  # rows. More would be slow to shuffle.
LEVEL_GROUND = 1e-9  # a curvature, along which there is nothing to wait for
SHARES_OF_THE_LIMIT = np.linspace(0.05, 1.1, 43)  # the stops of batch descent's α
USUAL_ALPHA = 0.02  # of stochastic descent, with few features
FEW_PARAMETERS = 5

EPOCHS_CHARTED = 30
FEWEST_ROWS_CHARTED = 100_000
LOWEST_TOP = 1e4  # of the chart, in per cent
EPOCHS_IN_A_BAR = 4  # at its tallest
READ_STOPS = 120
MOST_STAIRS = 60  # On a log scale, later steps are too narrow to be seen as stairs.


class Racer(NamedTuple):
    """One side of the race, as far as it has got."""

    rows_read: Any  # before each step, and after the last
    excess: Array
    has_ended: bool

    @property
    def steps(self) -> int:
        return len(self.excess) - 1

    @property
    def rows_to_the_goal(self) -> int | None:
        arrived = self.rows_read[self.excess < GOAL]
        return int(arrived[0]) if len(arrived) else None

    def until(self, read: int) -> "Racer":
        """As it stood when so many rows had been read."""
        done = self.rows_read <= read
        return Racer(self.rows_read[done], self.excess[done], has_ended=bool(done.all()))

    def progress(self) -> str:
        """The end of a sentence."""
        if self.rows_to_the_goal is not None:
            return f"first comes within {GOAL}% after {counted(self.rows_to_the_goal, 'row')}."
        if self.steps == 0:
            return "is still reading the rows for its first step."
        if not self.has_ended:
            return f"is not yet within {GOAL}%."
        is_worse = self.excess[-1] > self.excess[0]
        how = "worse than it began" if is_worse else f"not within {GOAL}%"
        return f"is {how} when the lab stops it, after {counted(self.steps, 'step')}."

    def bar_text(self) -> str:
        if self.rows_to_the_goal is not None:
            return f"{self.rows_to_the_goal:,}"
        return f"not in {counted(self.steps, 'step')}" if self.has_ended else "not yet"


def finished_racer(problem: Problem, run: maths.Run, *, size: int) -> Racer:
    """Of a run that read `size` rows for each step."""
    return Racer(size * np.arange(len(run.thetas)), problem.excess(run.thetas), has_ended=True)


def draw_racer(chart: ExcessChart, racer: Racer, colour: str, *, read: int, width: float) -> Array:
    """The cost stays level while the rows for the next step are read. Returns the points drawn."""
    rows = np.maximum(racer.rows_read, 1)  # A log scale has no 0.
    excess = racer.excess
    if not racer.has_ended:
        rows = np.append(rows, read)
        excess = np.append(excess, excess[-1])
    stairs = np.arange(1, min(len(rows), MOST_STAIRS))
    rows = np.insert(rows, stairs, rows[stairs])
    excess = np.insert(excess, stairs, excess[stairs - 1])
    return chart.curve(excess, colour, rows, width=width)


def race_track(data: Any) -> tuple[Problem, list[str]]:
    """Several features as z-scores, and what to say of them."""
    given = drawable(data, default=diamonds)
    table = without_constants(given)
    features = table.X[:, :MOST_FEATURES]
    z_scores = maths.standardize(features, features)
    y = table.y / table.y.std()
    problem = Problem(
        z_scores, y, xlabel="", ylabel=table.target, table=table, feature="", is_houses=False
    )
    notes = []
    if len(table.features) > MOST_FEATURES:
        notes.append(f"Only the first {MOST_FEATURES} features are used.")
    if len(y) > MOST_SHUFFLED:
        notes.append(f"Stochastic descent draws on a sample of the {len(y):,} rows.")
    return problem, notes + problem.percentage_notes


def batch_alpha_slider(problem: Problem) -> Any:
    """It starts at the quickest α, so that the race is fair."""
    curvatures = np.linalg.eigvalsh(problem.H)
    curvatures = curvatures[curvatures > LEVEL_GROUND]
    alphas = problem.alpha_limit * SHARES_OF_THE_LIMIT
    quickest = min(alphas, key=lambda alpha: maths.steps_needed(curvatures, alpha))
    stops = [to_digits(alpha, digits=2) for alpha in alphas]
    return slider("batch α", stops, near=quickest, show=number)


@lab(controls=["read", "size", "alpha", "batch_alpha", "seed"])
def race(data: Any = None) -> Plan:
    """Two costs against the rows read, beside a bar for the rows that each method needs."""
    problem, notes = race_track(data)
    m = len(problem.y)
    shuffled = problem.rows(sample(m, MOST_SHUFFLED))
    whole_race = max(EPOCHS_CHARTED * m, FEWEST_ROWS_CHARTED)  # rows
    start = np.zeros_like(problem.best)
    top = max(LOWEST_TOP, 10 * float(problem.excess(start)))
    figure, (left, right) = side_by_side()
    chart = ExcessChart(left, last=whole_race, title="The race", by_rows=True, top=top)
    chart.goal(GOAL)
    bars = Bars(
        right,
        {"stochastic": PATH, "batch": RIVAL},
        title=f"Rows read to come within {GOAL}%",
        ylabel="rows",
        top=max(EPOCHS_IN_A_BAR * m, STOCHASTIC_STEPS),
    )

    @lru_cache(maxsize=8)  # Play changes only the rows read.
    def stochastic_racer(size: int, alpha: float, seed: int) -> Racer:
        run = stochastic_run(
            shuffled.X,
            shuffled.y,
            start=start,
            steps=STOCHASTIC_STEPS,
            size=size,
            alpha=alpha,
            seed=seed,
        )
        return finished_racer(problem, run, size=size)

    def draw(read: int, size: int, alpha: float, batch_alpha: float, seed: int) -> str:
        noisy = stochastic_racer(size, alpha, seed).until(read)
        batch_run = problem.run(batch_alpha, start, BATCH_STEPS)
        batch = finished_racer(problem, batch_run, size=m).until(read)

        batch_curve = draw_racer(chart, batch, RIVAL, read=read, width=3.5)
        noisy_curve = draw_racer(chart, noisy, PATH, read=read, width=1)
        chart.name({"stochastic": (noisy_curve, PATH), "batch": (batch_curve, RIVAL)})
        heights = [noisy.rows_to_the_goal or 0, batch.rows_to_the_goal or 0]
        bars.show(heights, [noisy.bar_text(), batch.bar_text()])

        caption = f"Stochastic descent {noisy.progress()} Batch descent {batch.progress()}"
        if noisy.rows_to_the_goal and batch.rows_to_the_goal:
            ratio = batch.rows_to_the_goal / noisy.rows_to_the_goal
            caption += f" That is {number(ratio, 2)} times as many."
        if problem.diverges(batch_alpha):
            limit = number(problem.alpha_limit)
            caption += f" Batch descent diverges, since its α is past the limit of {limit}."
        return caption

    on_the_way = np.geomspace(1, whole_race, READ_STOPS)[:-1]
    reads = [round(to_digits(rows, digits=2)) for rows in on_the_way]
    # One row's own bowl is steeper with more features, and then needs a smaller α.
    usual_alpha = USUAL_ALPHA * min(problem.alpha_limit, 1, FEW_PARAMETERS / len(start))
    controls = {
        "read": slider("rows read", [*reads, whole_race], near=whole_race, show=number),
        "size": slider("rows per step", [1, 2, 4, 8, 16, 32, 64], near=1),
        "alpha": log_slider("stochastic α", low=0.001, high=0.5, near=usual_alpha, stops=60),
        "batch_alpha": batch_alpha_slider(problem),
        "seed": seed_slider(),
    }
    presets = {
        "The whole race": {"read": whole_race},
        "Mini-batches of 16": {"size": 16, "alpha": 0.15, "read": whole_race},
        "α too large": {"alpha": 0.15, "read": whole_race},
        "α too small": {"alpha": 0.001, "read": whole_race},
    }
    return Plan(figure, draw, controls, presets, play="read", notes=notes)
