"""Lesson 08's puzzle: three methods fit the same houses, and give three answers."""

from functools import partial

import numpy as np
from ipywidgets import Checkbox
from matplotlib.axes import Axes

from downhill_kit.drawing import BEST, PATH, RIVAL, listed, number, pen, side_by_side, words

from .. import maths
from ..data import sacramento
from ..live import Plan, lab, slider, tens
from ..maths import Array
from .panels import Bars, set_up_map, shade
from .problem import Regression

TRAINING_ROWS = 700
THRESHOLD = 2  # Batch descent stops when no parameter moves by this much.
BATCH_STEPS = 150
STOCHASTIC_STEPS = 280
BATCHES_AN_EPOCH = 5
DECAY = 0.05
AGREEMENT = 0.05
ON_THE_MAP = [0, 2]  # θ₀ and θ₂, which are both in dollars
MAP_CORNERS = [(-20_000, -50_000), (120_000, 35_000)]
START = (0, 0)  # On the map, θ = 1 cannot be told from 0.
COLOURS = {"batch": RIVAL, "stochastic": PATH, "exact": BEST}
CLEAR_OF_THE_MARKS = 45  # points


def floor_curvature(H: Array) -> Array:
    """The H of θ₀ and θ₂ alone, when θ₁ is always given its best value."""
    return np.linalg.inv(np.linalg.inv(H)[np.ix_(ON_THE_MAP, ON_THE_MAP)])


def descend_both_ways(problem: Regression, alpha: float) -> tuple[maths.Run, maths.Run]:
    X = problem.X
    y = problem.y
    start = np.ones(3)
    settled = partial(maths.theta_settled, threshold=THRESHOLD)
    batch = maths.descend(maths.plain(problem.slope, alpha), start, BATCH_STEPS, settled)
    size = len(y) // BATCHES_AN_EPOCH
    noisy = maths.stochastic_descent(
        X, y, start=start, steps=STOCHASTIC_STEPS, size=size, alpha=alpha, decay=DECAY, seed=0
    )
    return batch, noisy


def how_batch_ends(run: maths.Run, *, diverges: bool) -> str:
    step = len(run.thetas) - 1
    if diverges:
        return f"Batch diverges, and by step {step} has"
    if run.status == "converged":
        return f"Batch stops at step {step}, with"
    return f"Batch is still going at step {step}, with"


def show_end(ax: Axes, end: Array, name: str) -> None:
    """A dotted line from the start to where a run ends, or an arrow that points there."""
    colour = COLOURS[name]
    way = np.array([START, end])
    pen.trail(ax, way[:, 0], way[:, 1], colour, linestyle=":")
    if ax.viewLim.contains(*end):
        words.callout(ax, end, f"{name} ends", colour, avoid=way, gap=16, weight="bold")
    else:
        row = list(COLOURS).index(name)
        words.note(
            ax, f"{name} ends off this map", colour, corner="bottom left", row=row, weight="bold"
        )


@lab(controls=["alpha", "rows", "scaled"])
def three_answers() -> Plan:
    """Where three methods end on a map of θ₀ and θ₂, beside bars for their RMSE on new houses."""
    sales = sacramento()
    unseen_X = maths.with_ones(sales.X[TRAINING_ROWS:])
    unseen_y = sales.y[TRAINING_ROWS:]
    figure, (ground, right) = side_by_side()
    set_up_map(
        ground,
        holding=MAP_CORNERS,
        title="The valley's floor: stronger blue is lower",
        names=("intercept θ₀, $", "θ₂, $ a bedroom"),
    )
    pen.ring(ground, START, size=20, zorder=1.5)
    words.label(ground, START, "start", dx=-14)
    bars = Bars(right, COLOURS, title="RMSE on unseen houses", ylabel="RMSE, $", top=150_000)

    def draw_map(X: Array, y: Array, batch: Array, noisy: Array, exact: Array) -> None:
        """Only the ends of the runs: on the way, θ₁ is far from the value that the map assumes."""
        H = floor_curvature(maths.hessian(X))
        best = exact[ON_THE_MAP]
        pen.star(ground, best, size=28, zorder=1.5)
        pen.mark(ground, batch[ON_THE_MAP], RIVAL, shape="s", size=12, zorder=2)
        words.callout(ground, best, "exact", BEST, gap=15, weight="bold")
        show_end(ground, batch[ON_THE_MAP], "batch")
        show_end(ground, noisy[ON_THE_MAP], "stochastic")
        shade(ground, H, best, maths.cost(X, y, exact), clear=CLEAR_OF_THE_MARKS)

    def draw(alpha: float, rows: int, scaled: bool) -> str:
        features = sales.X[:rows]
        y = sales.y[:rows]
        centre = features.mean(axis=0) if scaled else np.zeros(2)
        spread = features.std(axis=0) if scaled else np.ones(2)
        problem = Regression(maths.with_ones((features - centre) / spread), y)
        batch_run, noisy_run = descend_both_ways(problem, alpha)

        batch = maths.unscale(batch_run.thetas[-1], centre, spread)
        noisy = maths.unscale(noisy_run.thetas[-1], centre, spread)
        exact = maths.unscale(problem.best, centre, spread)
        answers = np.array([batch, noisy, exact])
        draw_map(maths.with_ones(features), y, batch, noisy, exact)
        bars.show([maths.rmse(unseen_X, unseen_y, theta) for theta in answers])

        batch_ends = how_batch_ends(batch_run, diverges=problem.diverges(alpha))
        noisy_ends = "diverges, and is stopped" if noisy_run.status == "diverged" else "ends"
        caption = (
            f"{batch_ends} θ = {listed(batch)}. "
            f"Stochastic {noisy_ends} at {listed(noisy)}. The exact answer is {listed(exact)}."
        )
        if np.allclose(answers, exact, rtol=AGREEMENT):
            caption += f" All three agree to within {AGREEMENT:.0%}."
        return caption

    controls = {
        "alpha": slider("learning rate α", tens(low=-9, high=1), near=1e-7, show=number),
        "rows": slider("houses", range(50, TRAINING_ROWS + 1, 25), near=TRAINING_ROWS),
        "scaled": Checkbox(description="use z-scores"),
    }
    presets = {
        "Fewer houses": {"rows": 100},
        "A larger α": {"alpha": 1e-6},
        "Z-scores alone": {"scaled": True},
        "Solved": {"scaled": True, "alpha": 0.5},
    }
    return Plan(figure, draw, controls, presets)
