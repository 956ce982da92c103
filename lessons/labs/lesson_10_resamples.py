"""Lesson 10: many towns with one true curve, and the bias and variance of their fits."""

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.drawing import (
    BEST,
    FIT,
    INK,
    PAPER,
    lead_and_two,
    pen,
    set_up_axes,
    words,
)

from ..data import true_price
from ..live import Plan, lab, slider
from ..maths import Array
from .curves import NOISE, RowPool
from .panels import CurvePanel, draw_truth

TOWNS = 20
HIGHEST_DEGREE = 9
MOST_ROWS = 100
GRID_POINTS = 80
LARGEST_DRAWN = 5000  # squared error
INVISIBLE = 5**2  # Fits within about 5 of the truth seem to lie on it.
SMALL_BESIDE_NOISE = 1 / 4
MUCH_LARGER = 2  # times
DOWN_TO_A_TICK = 10  # points, from the axis to the middle of a tick's number
COLOURS = {"noise²": (BEST, 0.38), "bias²": (INK, 0.9), "variance": (FIT, 0.72)}


def error_text(part: float) -> str:
    return "under 1" if 0 < part < 1 else f"{part:,.0f}"


def fits_of_each_degree(X: Array, y: Array, X_grid: Array) -> Array:
    """Heights on the grid, indexed by town, degree and place. X and y are indexed by town first.

    QR makes columns that are at right angles to each other. A further column then leaves the
    earlier ones' θ as they were, so each degree's fit is the one before it plus one more term.
    """
    Q, R = np.linalg.qr(X)
    thetas = Q.mT @ y[:, :, None]
    columns_on_the_grid = X_grid @ np.linalg.inv(R)
    return np.cumsum(thetas * columns_on_the_grid.mT, axis=1)


def what_dominates(bias_squared: float, variance: float, noise: float) -> str:
    if bias_squared + variance < INVISIBLE:
        return "Both are tiny: every fit lies close to the truth."
    if bias_squared + variance < SMALL_BESIDE_NOISE * noise**2:
        return "Both are small beside the square of the noise."
    if bias_squared > MUCH_LARGER * variance:
        return "Bias is larger: the fits agree, and are wrong together."
    if variance > MUCH_LARGER * bias_squared:
        return "Variance is larger: each fit follows its own town's rows."
    return "Neither is much larger than the other."


def named_bars(ax: Axes, parts: dict[str, float]) -> None:
    """One level bar for each part, from the bottom up."""
    for row, (name, size) in enumerate(parts.items()):
        height = (row + 0.3) / len(parts)  # low in its row, under its name
        end = min(size, LARGEST_DRAWN)
        pen.line(ax, [0, end], [height, height], COLOURS[name], width=13, solid_capstyle="butt")
        words.label(ax, (0, height), f"{name}: {error_text(size)}", dx=4, dy=9)
        if size > LARGEST_DRAWN:
            pen.arrow_head(ax, (end, height), (1, 0), PAPER, clip_on=False)


def stacked_bars(ax: Axes, parts: dict[str, Array], chosen: int) -> None:
    """One upright bar for each degree, made of the parts. The chosen degree's number is ringed."""
    degrees = np.arange(HIGHEST_DEGREE + 1)
    slot = ax.bbox.width / len(degrees)
    below = DOWN_TO_A_TICK * LARGEST_DRAWN / ax.bbox.height
    pen.ring(ax, (chosen, -below), size=15, markerfacecolor="none", clip_on=False)
    bottoms = np.zeros(len(degrees))
    for name, sizes in parts.items():
        tops = np.minimum(bottoms + sizes, LARGEST_DRAWN)
        pen.stems(ax, degrees, bottoms, tops, COLOURS[name], width=0.65 * slot)
        bottoms = tops
    for degree in degrees[bottoms == LARGEST_DRAWN]:
        pen.arrow_head(ax, (degree, LARGEST_DRAWN), (0, 1), PAPER, clip_on=False)


@lab(controls=["degree", "rows", "noise"])
def resamples() -> Plan:
    """Many overlaid fits round the true curve, beside bars for their bias and variance."""
    pool = RowPool()
    figure, (left, upper, lower) = lead_and_two()
    panel = CurvePanel(left, pool)
    panel.key("— one town's fit", FIT, row=1)
    panel.key("▬ the mean of very many fits", INK, row=0)
    set_up_axes(upper, xlabel="squared error", xlim=(0, LARGEST_DRAWN))
    set_up_axes(
        lower,
        title="Their sum, at each degree",
        xlabel="degree",
        ylabel="squared error",
        xlim=(-0.5, HIGHEST_DEGREE + 0.5),
        ylim=(0, LARGEST_DRAWN),
    )
    lower.set_xticks(range(HIGHEST_DEGREE + 1), map(str, range(HIGHEST_DEGREE + 1)))
    grid = np.linspace(pool.grid[0], pool.grid[-1], GRID_POINTS)
    truth = true_price(grid)
    X_grid = pool.polynomial(grid, HIGHEST_DEGREE)
    towns = [pool.training_rows(MOST_ROWS, seed=1 + town, noise=1) for town in range(TOWNS)]
    areas = np.array([town.x for town in towns])
    X = pool.polynomial(areas, HIGHEST_DEGREE)
    true_prices = true_price(areas)
    unit_noise = np.array([town.y for town in towns]) - true_prices

    def fits_in_every_town(rows: int, noise: int) -> Array:
        prices = true_prices + noise * unit_noise
        return fits_of_each_degree(X[:, :rows], prices[:, :rows], X_grid)

    def draw(degree: int, rows: int, noise: int) -> str:
        fits = fits_in_every_town(rows, noise)
        # Noise averages out of the mean of very many fits, so it can be left out of that mean.
        mean_fit = fits_in_every_town(rows, noise=0).mean(axis=0)
        bias_squared = np.mean((mean_fit - truth) ** 2, axis=1)
        variance = fits.var(axis=0).mean(axis=1)

        words.title(left, f"Degree {degree}, fitted in {TOWNS} towns")
        pen.band(left, grid, truth, mean_fit[degree], (INK, 0.12), zorder=1)
        pen.lines(left, grid, fits[:, degree], (FIT, 0.7), width=0.8)
        pen.line(left, grid, mean_fit[degree], INK, width=3)
        draw_truth(left, grid, truth)  # again, on top
        parts = {
            "noise²": np.full_like(variance, noise**2),
            "bias²": bias_squared,
            "variance": variance,
        }
        words.title(upper, f"The error at degree {degree}")
        named_bars(upper, {name: sizes[degree] for name, sizes in parts.items()})
        stacked_bars(lower, parts, chosen=degree)
        return (
            f"At degree {degree}, bias² is {error_text(bias_squared[degree])} and the variance of "
            f"these fits {error_text(variance[degree])}. "
            f"{what_dominates(bias_squared[degree], variance[degree], noise)}"
        )

    controls = {
        "degree": slider("degree", range(HIGHEST_DEGREE + 1), near=1),
        "rows": slider("training rows", range(12, MOST_ROWS + 1, 2), near=14),
        "noise": slider("noise", range(0, 61, 5), near=NOISE),
    }
    presets = {
        "A cubic": {"degree": 3},
        "Too flexible": {"degree": HIGHEST_DEGREE},
        "Too flexible, with more rows": {"degree": HIGHEST_DEGREE, "rows": MOST_ROWS},
    }
    return Plan(figure, draw, controls, presets, play="degree")
