"""Lesson 11: three cures for overfitting."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
from ipywidgets import Checkbox
from matplotlib.axes import Axes

from downhill_kit.checking import Function, LearnerError
from downhill_kit.drawing import (
    BEST,
    FIT,
    INK,
    lead_and_two,
    number,
    pen,
    set_up_axes,
    side_by_side,
    to_digits,
    words,
)

from .. import maths
from ..live import Plan, lab, log_slider, seed_slider, slider
from ..maths import Array
from .answers import learners_answer
from .curves import NOISE, Errors, RowPool, errors_of
from .panels import CurvePanel, ErrorChart
from .rmse import rms

TRAINING_SETS = 11  # for a learning curve
FEWEST_ROWS = 12
MOST_ROWS = 200
COUNTS_CHARTED = 16
ROW_TICKS = [5, 10, 20, 50, 100, 200]
DEGREES = range(1, 11)

FEW_ROWS = 14
HIGH_DEGREE = 11
LAMBDA_LIMITS = (1e-8, 1e3)
FOLDS = 7
STAR_HEIGHT = 0.05  # of the chart, which keeps the star clear of the numbers under it
THETA_TICKS = {"−10⁶": -1e6, "−1,000": -1e3, "0": 0, "1,000": 1e3, "10⁶": 1e6}
LAMBDA_TICKS = [1e-6, 1e-4, 0.01, 1, 100]
MOST_STEPS = 10**10
STEP_STOPS = 81  # eight to each power of ten


@lab(controls=["rows", "degree"])
def learning_curve(data: Any = None) -> Plan:
    """A fit, beside its training and held-out errors against the number of rows."""
    pool = RowPool(data, most_rows=MOST_ROWS)
    held = pool.held_out_rows()
    seeds = range(1, TRAINING_SETS + 1)
    training_sets = [pool.training_rows(pool.most_rows, seed=seed) for seed in seeds]
    # A lower degree uses the first of these columns, and a smaller set the first of the rows.
    all_X = np.array([pool.polynomial(train.x, max(DEGREES)) for train in training_sets])
    all_y = np.array([train.y for train in training_sets])
    held_X = pool.polynomial(held.x, max(DEGREES))
    fewest = min(FEWEST_ROWS, pool.most_rows - 2)  # so that a tiny table still gives a curve
    evenly_spread = np.geomspace(fewest, pool.most_rows, COUNTS_CHARTED)
    counts = sorted({round(count) for count in evenly_spread})

    figure, (left, right) = side_by_side(first=380)
    panel = CurvePanel(left, pool)
    panel.name_the_marks(held)
    chart = ErrorChart(
        right,
        pool,
        title="The learning curve",
        xlabel="training rows (log scale)",
        xlim=(fewest, pool.most_rows),
        log=True,
    )
    ticks = [count for count in ROW_TICKS if fewest <= count <= pool.most_rows]
    right.set_xticks(ticks, [str(count) for count in ticks])

    @lru_cache(maxsize=256)
    def median_errors(rows: int, degree: int) -> Array:
        """The training error and the held-out one."""
        X = all_X[:, :rows, : degree + 1]
        y = all_y[:, :rows]
        thetas = np.array([maths.least_squares(*one_set) for one_set in zip(X, y, strict=True)])
        training = rms(np.vecdot(X, thetas[:, None]) - y)
        held_out = rms(thetas @ held_X[:, : degree + 1].T - held.y)
        return np.median([training, held_out], axis=1)

    def draw(rows: int, degree: int) -> str:
        train = pool.training_rows(rows, seed=1)
        theta = maths.least_squares(pool.polynomial(train.x, degree), train.y)
        panel.show(pool.polynomial(pool.grid, degree) @ theta, train, held)
        words.title(left, f"Degree {degree}, fitted to {rows} rows")
        sizes = sorted({*counts, rows})
        at = sizes.index(rows)
        errors = Errors(*np.transpose([median_errors(size, degree) for size in sizes]))
        chart.show(np.array(sizes), errors, at=at, noise=NOISE if pool.is_simulated else 0)
        return (
            f"With {rows} rows, degree {degree} {chart.in_words(errors, at)} "
            f"These are medians over {TRAINING_SETS} training sets."
        )

    controls = {
        "rows": slider("training rows", counts, near=FEW_ROWS),
        "degree": slider("degree", DEGREES, near=9),
    }
    presets = {
        "Many rows": {"rows": MOST_ROWS},
        "A line, few rows": {"degree": 1},
        "A line, many rows": {"degree": 1, "rows": MOST_ROWS},
    }
    return Plan(figure, draw, controls, presets, play="rows", notes=pool.notes)


def bar_heights(theta: Any) -> Array:
    """A log scale that keeps the sign, since the θ of an overfitted curve almost cancel."""
    return np.sign(theta) * np.log10(1 + np.abs(theta))


class ParameterBars:
    """A bar for each θ. The intercept's has its own colour, since it is not penalised."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.places = np.arange(HIGH_DEGREE + 1)
        self.width = 0.7 * ax.bbox.width / len(self.places)
        ticks = bar_heights(list(THETA_TICKS.values()))
        set_up_axes(
            ax,
            title="The parameters (log scale)",
            xlabel="θ₀ to θ₁₁; faint: with almost no penalty",
            xlim=(-0.7, HIGH_DEGREE + 0.7),
            ylim=(ticks[0], ticks[-1]),
        )
        ax.set_yticks(ticks, list(THETA_TICKS))
        pen.line(ax, ax.get_xlim(), [0, 0], (INK, 0.5), width=0.8)

    def show(self, theta: Array, *, unpenalised: Array) -> None:
        heights = bar_heights(theta)
        pen.stems(self.ax, self.places, 0, bar_heights(unpenalised), (INK, 0.13), width=self.width)
        pen.stems(self.ax, self.places[:1], 0, heights[:1], (INK, 0.75), width=self.width)
        pen.stems(self.ax, self.places[1:], 0, heights[1:], FIT, width=self.width)


@lab(controls=["lam", "seed", "validate"])
def ridge(data: Any = None, ridge: Function | None = None) -> Plan:
    """A penalised curve, beside a shrinking bar for each parameter and its errors against λ."""
    yours = learners_answer("ridge", ridge)
    pool = RowPool(data)
    held = pool.held_out_rows()
    features = partial(pool.powers, degree=HIGH_DEGREE)
    X_grid = features(pool.grid)
    low, high = LAMBDA_LIMITS
    lam_slider = log_slider("penalty λ", low=low, high=high, near=low, stops=45)
    charted = np.array([lam for _, lam in lam_slider.options[::2]])  # every second stop

    figure, (left, upper, lower) = lead_and_two(lead=390)
    # A learner's penalty on the intercept drags the curve down to the bottom of the panel.
    panel = CurvePanel(left, pool, key_at_top=yours is not None)
    panel.name_the_marks(held)
    bars = ParameterBars(upper)
    chart = ErrorChart(
        lower, pool, title="The errors", xlabel="penalty λ", xlim=LAMBDA_LIMITS, log=True
    )
    lower.set_xticks(LAMBDA_TICKS, [number(lam) for lam in LAMBDA_TICKS])

    @lru_cache(maxsize=32)
    def cross_validated(seed: int) -> Array:
        train = pool.training_rows(FEW_ROWS, seed=seed)
        X = features(train.x)
        folds = min(FOLDS, len(train.y))
        return np.array([maths.cross_validate(X, train.y, lam, folds) for lam in charted])

    def show_cross_validation(seed: int) -> str:
        """The star stands on the axis, since marks and curves crowd round the lowest point."""
        scores = cross_validated(seed)
        chosen = charted[scores.argmin()]
        gaps = words.gaps_for_words(lower)
        pen.line(lower, charted, scores, INK, width=1.5, linestyle=":", **gaps)
        pen.stems(lower, chosen, 0, scores.min(), BEST, **gaps)
        pen.star(lower, (chosen, STAR_HEIGHT * chart.top), size=14, clip_on=False)
        words.label(lower, (1, 1), "··· cross-validation", dx=-1, dy=5, transform=lower.transAxes)
        return (
            "Cross-validation (dotted), which sees only the training rows, would choose "
            f"λ = {number(chosen)} (the star)."
        )

    def draw(lam: float, seed: int, validate: bool) -> str:
        train = pool.training_rows(FEW_ROWS, seed=seed)
        X = features(train.x)
        lams = np.union1d(charted, [lam])
        at = int(np.searchsorted(lams, lam))
        correct = np.array([maths.ridge(X, train.y, each) for each in lams])
        words.title(left, f"Degree {HIGH_DEGREE}, with λ = {number(lam)}")

        def show(thetas: Array) -> str:
            """From a θ for each λ. Returns the end of a sentence."""
            errors = errors_of(thetas, features, train, held)
            panel.show(X_grid @ thetas[at], train, held)
            bars.show(thetas[at], unpenalised=thetas[0])
            chart.show(lams, errors, at=at)
            return chart.in_words(errors, at)

        if yours:
            try:
                fit = yours.for_one_frame(shape=(HIGH_DEGREE + 1,))
                thetas = np.array([fit(X, train.y, each) for each in lams])
            except LearnerError:
                show(correct)
                raise
            panel.other_curve(X_grid @ correct[at], "the right answer", width=5)
            chart.other_curve(lams, errors_of(correct, features, train, held).held_out, width=5)
            sentences = [f"Your fit {show(thetas)}", yours.feedback()]
        else:
            if at > 0:
                panel.other_curve(X_grid @ correct[0], "with almost no penalty")
            sentences = [f"With λ = {number(lam)}, degree {HIGH_DEGREE} {show(correct)}"]
        if validate:
            sentences.append(show_cross_validation(seed))
        return " ".join(sentences)

    controls = {
        "lam": lam_slider,
        "seed": seed_slider(),
        "validate": Checkbox(description="cross-validate"),
    }
    presets = {"A mild penalty": {"lam": 0.1}, "A huge penalty": {"lam": high}}
    return Plan(figure, draw, controls, presets, play="lam", notes=pool.notes)


@lab(controls=["steps", "seed"])
def early_stopping(data: Any = None) -> Plan:
    """A curve part-way through descent, beside its two errors at each step so far."""
    pool = RowPool(data)
    held = pool.held_out_rows()
    evenly_spread = np.geomspace(1, MOST_STEPS, STEP_STOPS)
    counts = np.unique([int(to_digits(count, digits=2)) for count in evenly_spread])
    figure, (left, right) = side_by_side(first=400)
    panel = CurvePanel(left, pool)
    panel.name_the_marks(held)
    chart = ErrorChart(
        right,
        pool,
        title="The errors, up to this step",
        xlabel="step (log scale)",
        xlim=(1, MOST_STEPS),
        log=True,
    )

    def draw(steps: int, seed: int) -> str:
        train = pool.training_rows(FEW_ROWS, seed=seed)
        degree = min(HIGH_DEGREE, len(np.unique(train.x)) - 1)  # A higher one would fit no closer.
        features = partial(pool.powers, degree=degree)
        X = features(train.x)
        alpha = maths.alpha_limit(maths.hessian(X)) / 2
        so_far = np.append(counts[counts < steps], steps)
        thetas = maths.thetas_after(X, train.y, alpha, so_far)
        errors = errors_of(thetas, features, train, held)
        heights = thetas @ features(pool.grid).T
        last = len(so_far) - 1
        best = int(errors.held_out.argmin())

        panel.show(heights[last], train, held)
        words.title(left, f"Degree {degree}, at step {number(steps)}")
        chart.show(so_far, errors, at=last)
        caption = f"At step {number(steps)}, degree {degree} {chart.in_words(errors, last)}"
        if best == last:
            return f"{caption} The held-out RMSE has never been lower."
        best_step = number(so_far[best])
        panel.other_curve(heights[best], f"at step {best_step}", width=2.4)
        chart.star(so_far, errors, at=best, name="best so far")
        return f"{caption} The held-out RMSE was lowest near step {best_step}."

    controls = {
        "steps": slider("steps taken", counts, near=1e7, show=number),
        "seed": seed_slider(),
    }
    presets = {
        "Too soon": {"steps": 3},
        "In time": {"steps": 1000},
        "Too late": {"steps": MOST_STEPS},
    }
    return Plan(figure, draw, controls, presets, play="steps", notes=pool.notes)
