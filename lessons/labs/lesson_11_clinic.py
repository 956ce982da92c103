"""Lesson 11's clinic: a run with one unnamed fault, to diagnose and cure."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from ipywidgets import Dropdown

from downhill_kit.drawing import DATA, MUTED, lead_and_two, number, pen, set_up_axes, words

from .. import maths
from ..live import Plan, lab, slider
from ..maths import Array
from .curves import Errors, RowPool, Rows, errors_of
from .panels import CurvePanel, ErrorChart

CASES = range(1, 501)
STEPS = 60
HIGHEST_ERROR = 160  # on the chart. A run is stopped when both its errors pass this.
CURED = 1.3  # times the noise
NOISE_LIMITS = (12, 26)
WIDEST_BAR = 26  # points
RANGE_LIMITS = (0.3, 1e5)  # of the features, on their chart
NONE_YET = "none yet"


@dataclass(frozen=True)
class Setup:
    """Those of a healthy run, unless they are changed."""

    share_of_limit: float = 0.7  # α, as a share of the largest that converges
    scaled: bool = True
    degree: int = 4
    rows: int = 80


class Fault(NamedTuple):
    setup: Setup
    sign: str  # It must be true of this fault, and of no other.


FAULTS = {
    "α is too large": Fault(Setup(share_of_limit=1.06), "both errors climb off the chart"),
    "α is too small": Fault(
        Setup(share_of_limit=0.007),
        "both errors fall steadily, and at the last step are high but still falling",
    ),
    "features are not scaled": Fault(
        Setup(scaled=False), "some features have a range many times that of others"
    ),
    "it underfits": Fault(
        Setup(degree=1),
        "the features are scaled, and yet both errors level off well above the noise",
    ),
    "it overfits": Fault(Setup(degree=9, rows=7), "the training error ends far below the noise"),
}
CURES: dict[str, Callable[[Setup], Setup]] = {
    NONE_YET: lambda setup: setup,
    "divide α by 3": lambda setup: replace(setup, share_of_limit=setup.share_of_limit / 3),
    "multiply α by 100": lambda setup: replace(setup, share_of_limit=setup.share_of_limit * 100),
    "scale the features": lambda setup: replace(setup, scaled=True),
    "add 3 to the degree": lambda setup: replace(setup, degree=setup.degree + 3),
    "add 150 rows": lambda setup: replace(setup, rows=setup.rows + 150),
}


class Examination(NamedTuple):
    setup: Setup
    train: Rows
    alpha: float
    ranges: Array  # of each feature
    errors: Errors  # at each step
    heights: Array  # of the last fit
    diverged: bool


class Patient:
    """A town and a fault, both chosen by the case's number."""

    def __init__(self, pool: RowPool, case: int) -> None:
        random = np.random.RandomState(case)
        self.pool = pool
        self.seed = case
        self.fault = list(FAULTS)[random.randint(len(FAULTS))]
        self.noise = random.randint(*NOISE_LIMITS)

    def run(self, cure: str = NONE_YET) -> Examination:
        """Batch descent, from a level line at the mean price."""
        pool = self.pool
        setup = CURES[cure](FAULTS[self.fault].setup)
        train = pool.training_rows(setup.rows, seed=self.seed, noise=self.noise)

        def features(x: Array) -> Array:
            if setup.scaled:
                return pool.polynomial(x, setup.degree)
            return np.vander(x, setup.degree + 1, increasing=True)

        X = features(train.x)
        alpha = setup.share_of_limit * maths.alpha_limit(maths.hessian(X))
        start = np.append(train.y.mean(), np.zeros(setup.degree))
        update = maths.plain(maths.batch_slope(X, train.y), alpha)
        thetas = maths.descend(update, start, STEPS).thetas
        errors = errors_of(thetas, features, train, pool.held_out_rows(self.noise))
        off_the_chart = np.minimum(*errors) > HIGHEST_ERROR
        diverged = bool(off_the_chart.any())
        last = int(off_the_chart.argmax()) if diverged else STEPS
        errors = Errors(errors.training[: last + 1], errors.held_out[: last + 1])
        heights = features(pool.grid) @ thetas[last]
        ranges = np.ptp(X[:, 1:], axis=0)
        return Examination(setup, train, alpha, ranges, errors, heights, diverged)


def outcome(examination: Examination, noise: float) -> str:
    if examination.diverged:
        return f"The run was stopped at step {len(examination.errors.training) - 1}."
    rmse = number(examination.errors.held_out[-1], 2)
    return f"The held-out RMSE ends at {rmse}, and the noise is {noise}."


def feedback(fault: str, diagnosis: str, *, treated: bool, cured: bool) -> str:
    """A case is called cured only when its diagnosis is right too."""
    if diagnosis == NONE_YET:
        if cured:
            return "That cure works. What was wrong?"
        question = "What is wrong with this run?"
        return f"That is not the cure. {question}" if treated else question

    if diagnosis != fault:
        sign = f"When {diagnosis}, {FAULTS[diagnosis].sign}."
        if not treated:
            return f"Your diagnosis is wrong. {sign} This run is not like that."
        cure = "although that cure works" if cured else "and that is not the cure"
        return f"Your diagnosis is wrong, {cure}. {sign} The untreated run is not like that."

    if treated and not cured:
        return "Your diagnosis is right, but that is not the cure. Try another."
    right = f"Your diagnosis is right. With no cure, {FAULTS[fault].sign}."
    return f"Cured. {right}" if cured else right


@lab(controls=["diagnosis", "cure", "case"])
def clinic() -> Plan:
    """The two errors of a faulty run at each step, beside its last fit and its features' ranges."""
    pool = RowPool()
    figure, (left, upper, lower) = lead_and_two(lead=390)
    chart = ErrorChart(left, pool, title="", xlabel="step", xlim=(0, STEPS), top=HIGHEST_ERROR)
    panel = CurvePanel(upper, pool)
    set_up_axes(
        lower,
        title="The range of each feature",
        xlabel="one bar for each feature",
        ylabel="range (log scale)",
        ylim=RANGE_LIMITS,
        log="y",
    )

    def show_ranges(ranges: Array) -> None:
        places = (np.arange(len(ranges)) + 0.5) / len(ranges)
        width = min(WIDEST_BAR, 0.7 * lower.bbox.width / len(ranges))
        pen.stems(lower, places, RANGE_LIMITS[0], ranges, (DATA, 0.75), width=width)
        if len(ranges) <= Setup().degree:  # More numbers would touch.
            for place, size in zip(places, ranges, strict=True):
                words.label(lower, (place, size), number(size, 2), dy=3)

    def draw(diagnosis: str, cure: str, case: int) -> str:
        patient = Patient(pool, case)
        examination = patient.run(cure)
        treated = cure != NONE_YET
        if treated:
            for errors in patient.run().errors:
                chart.other_curve(np.arange(len(errors), dtype=float), errors, width=1.4)
            words.note(left, "— before the cure", MUTED, corner="top right", row=1)
        steps = np.arange(len(examination.errors.training), dtype=float)
        chart.show(steps, examination.errors, at=-1, noise=patient.noise)
        words.title(left, f"Case {case}: the errors, with α = {number(examination.alpha, 2)}")
        panel.show(examination.heights, examination.train)
        words.title(
            upper, f"Degree {examination.setup.degree}, fitted to {examination.setup.rows} rows"
        )
        show_ranges(examination.ranges)
        cured = examination.errors.held_out[-1] < CURED * patient.noise
        said = feedback(patient.fault, diagnosis, treated=treated, cured=cured)
        return f"{outcome(examination, patient.noise)} {said}"

    controls = {
        "diagnosis": Dropdown(description="diagnosis", options=[NONE_YET, *FAULTS]),
        "cure": Dropdown(description="cure", options=list(CURES)),
        "case": slider("case", CASES, near=1),
    }
    presets = {"A new case": {"case": None, "diagnosis": NONE_YET, "cure": NONE_YET}}
    return Plan(figure, draw, controls, presets, resets={"case": ["diagnosis", "cure"]})
