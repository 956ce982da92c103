"""Lesson 08's race: how many rows each kind of descent must read to come near the bottom."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from downhill_kit.drawing import PATH, RIVAL, counted, number, side_by_side, to_digits, words

from .. import maths
from ..data import diamonds
from ..live import Plan, lab, log_slider, seed_slider, slider
from ..maths import Array
from .drawable import drawable, sample, without_constants
from .panels import Bars, ExcessChart
from .problem import Regression

GOAL = 1  # per cent above the lowest cost
STOCHASTIC_ROWS = 6000  # which that run reads before the lab stops it
BATCH_STEPS = 40
MOST_FEATURES = 20
MOST_SHUFFLED = 60_000  # rows. More would be slow to shuffle.
LEVEL_GROUND = 1e-9  # a curvature, along which there is nothing to wait for
SHARES_OF_THE_LIMIT = np.linspace(0.05, 1.1, 43)  # the stops of batch descent's α
SIZES = [1, 2, 5, 10, 20, 50, 100]
USUAL_SIZE = 10
USUAL_ALPHA = 0.4  # of stochastic descent, with few features
FEW_PARAMETERS = 5
DECAYS = np.arange(51) / 100  # from 0 to 0.5
USUAL_DECAY = 0.3

FEWEST_ROWS_CHARTED = 100_000
LOWEST_TOP = 1e4  # of the chart, in per cent
EPOCHS_IN_A_BAR = 4  # at its tallest
READ_STOPS = 120
MOST_STAIRS = 60  # On a log scale, later steps are too narrow to be seen as stairs.


class Racer(NamedTuple):
    """One side of the race, as far as it has got."""

    rows_read: Any  # before each step, and after the last
    excess: Array
    rows_to_arrive: int | None
    has_ended: bool

    def until(self, read: int) -> "Racer":
        """As it stood when so many rows had been read."""
        done = self.rows_read <= read
        has_arrived = self.rows_to_arrive is not None and self.rows_to_arrive <= read
        return Racer(
            self.rows_read[done],
            self.excess[done],
            rows_to_arrive=self.rows_to_arrive if has_arrived else None,
            has_ended=bool(done.all()),
        )

    def progress(self) -> str:
        """The end of a sentence."""
        if self.rows_to_arrive is not None:
            return f"arrives after {counted(self.rows_to_arrive, 'row')}."
        if len(self.excess) == 1:
            return "is still reading the rows for its first step."
        if not self.has_ended:
            return "has not arrived yet."
        within = self.excess < GOAL
        leaves = within[:-1] & ~within[1:]
        stop = f"the lab stops it, after {counted(int(self.rows_read[-1]), 'row')}"
        if leaves.any():
            return f"comes within {GOAL}%, but leaves again."
        if within.any():
            return f"is within {GOAL}% when {stop}, but that is too soon to know that it stays."
        if self.excess[-1] > self.excess[0]:
            return f"is worse than it began when {stop}."
        return f"has not arrived when {stop}."

    def bar_text(self) -> str:
        if self.rows_to_arrive is not None:
            return f"{self.rows_to_arrive:,}"
        return "has not arrived" if self.has_ended else "not yet"


def finished_racer(problem: Regression, run: maths.Run, *, size: int) -> Racer:
    """Of a run that read `size` rows for each step."""
    excess = problem.excess(run.thetas)
    arrival = maths.arrival_step(excess, GOAL)
    return Racer(
        rows_read=size * np.arange(len(excess)),
        excess=excess,
        rows_to_arrive=None if arrival is None else size * arrival,
        has_ended=True,
    )


def draw_racer(chart: ExcessChart, racer: Racer, colour: str, *, read: int, width: float) -> None:
    """The cost stays level while the rows for the next step are read."""
    rows = np.maximum(racer.rows_read, 1)  # A log scale has no 0.
    excess = racer.excess
    if not racer.has_ended:
        rows = np.append(rows, read)
        excess = np.append(excess, excess[-1])
    stairs = np.arange(1, min(len(rows), MOST_STAIRS))
    rows = np.insert(rows, stairs, rows[stairs])
    excess = np.insert(excess, stairs, excess[stairs - 1])
    chart.curve(excess, colour, rows, width=width)


def z_scored_problem(data: Any) -> tuple[Regression, list[str]]:
    """Several features as z-scores, and what a caption must say of them."""
    table = without_constants(drawable(data, default=diamonds))
    features = table.X[:, :MOST_FEATURES]
    y = table.y / table.y.std()
    problem = Regression(maths.with_ones(maths.standardize(features, features)), y)
    notes = []
    if len(table.features) > MOST_FEATURES:
        notes.append(f"Only the first {MOST_FEATURES} features are used.")
    if len(y) > MOST_SHUFFLED:
        notes.append(f"Stochastic descent draws on a sample of the {len(y):,} rows.")
    return problem, notes + problem.percentage_notes


def batch_alpha_slider(problem: Regression) -> Any:
    """It starts at the quickest α, so that the race is fair."""
    curvatures = np.linalg.eigvalsh(problem.H)
    curvatures = curvatures[curvatures > LEVEL_GROUND]
    alphas = problem.alpha_limit * SHARES_OF_THE_LIMIT
    quickest = min(alphas, key=lambda alpha: maths.steps_needed(curvatures, alpha))
    stops = [to_digits(alpha, digits=2) for alpha in alphas]
    return slider("batch α", stops, near=quickest, show=number)


@lab(controls=["read", "size", "alpha", "decay", "batch_alpha", "seed"])
def race(data: Any = None) -> Plan:
    """Two costs against the rows read, beside a bar for the rows that each method needs."""
    problem, notes = z_scored_problem(data)
    m = len(problem.y)
    sampled = sample(m, MOST_SHUFFLED)
    X = problem.X[sampled]
    y = problem.y[sampled]
    whole_race = max(BATCH_STEPS * m, FEWEST_ROWS_CHARTED)  # rows
    start = np.zeros_like(problem.best)
    top = max(LOWEST_TOP, 10 * float(problem.excess(start)))
    figure, (left, right) = side_by_side()
    chart = ExcessChart(left, last=whole_race, title="", by_rows=True, top=top)
    chart.goal(GOAL)
    # A jittering curve leaves no sure room for a name beside it.
    words.key(left, {"— stochastic descent": PATH, "▬ batch descent": RIVAL})
    bars = Bars(
        right,
        {"stochastic": PATH, "batch": RIVAL},
        title="Rows read to arrive",
        ylabel="rows",
        top=max(EPOCHS_IN_A_BAR * m, STOCHASTIC_ROWS),
    )

    @lru_cache(maxsize=8)  # Play changes only the rows read.
    def stochastic_racer(size: int, alpha: float, decay: float, seed: int) -> Racer:
        steps = STOCHASTIC_ROWS // size
        run = maths.stochastic_descent(
            X, y, start=start, steps=steps, size=size, alpha=alpha, decay=decay, seed=seed
        )
        return finished_racer(problem, run, size=size)

    def draw(
        read: int, size: int, alpha: float, decay: float, batch_alpha: float, seed: int
    ) -> str:
        noisy = stochastic_racer(size, alpha, decay, seed).until(read)
        batch_run = problem.run(batch_alpha, start, BATCH_STEPS)
        batch = finished_racer(problem, batch_run, size=m).until(read)

        draw_racer(chart, batch, RIVAL, read=read, width=3.5)
        draw_racer(chart, noisy, PATH, read=read, width=1)
        heights = [noisy.rows_to_arrive or 0, batch.rows_to_arrive or 0]
        bars.show(heights, [noisy.bar_text(), batch.bar_text()])

        sentences = [
            f"To arrive, J must come within {GOAL}% of the lowest, and stay there.",
            f"Stochastic descent {noisy.progress()}",
            f"Batch descent {batch.progress()}",
        ]
        if noisy.rows_to_arrive and batch.rows_to_arrive:
            ratio = batch.rows_to_arrive / noisy.rows_to_arrive
            sentences.append(f"That is {number(ratio, 2)} times as many.")
        if problem.diverges(batch_alpha):
            limit = number(problem.alpha_limit)
            sentences.append(f"Batch descent diverges, since its α is past the limit of {limit}.")
        return " ".join(sentences)

    on_the_way = np.geomspace(1, whole_race, READ_STOPS)[:-1]
    reads = [round(to_digits(rows, digits=2)) for rows in on_the_way]
    # A batch's own bowl is steeper with more features, and then needs a smaller α.
    share = min(problem.alpha_limit, 1, FEW_PARAMETERS / len(start))
    controls = {
        "read": slider("rows read", [*reads, whole_race], near=whole_race, show=number),
        "size": slider("rows per step", SIZES, near=USUAL_SIZE),
        "alpha": log_slider("stochastic α", low=0.001, high=2, near=share * USUAL_ALPHA, stops=70),
        "decay": slider("decay of that α", DECAYS, near=share * USUAL_DECAY),
        "batch_alpha": batch_alpha_slider(problem),
        "seed": seed_slider(),
    }
    presets = {
        "The whole race": {"read": whole_race},
        "A fixed α": {"alpha": 0.1, "decay": 0, "read": whole_race},
        "α too large": {"alpha": 0.8, "decay": 0, "read": whole_race},
        "α too small": {"alpha": 0.002, "decay": 0, "read": whole_race},
    }
    return Plan(figure, draw, controls, presets, play="read", notes=notes)
