"""Lesson 12: descent on any function of two variables."""

import numpy as np
from matplotlib.axes import Axes

from downhill_kit.arrays import as_numbers
from downhill_kit.checking import Function, LearnerError, NotAttempted, attempted, guarded, same
from downhill_kit.drawing import (
    BEST,
    HALF_THE_FIGURE,
    PATH,
    listed,
    number,
    pen,
    set_up_axes,
    side_by_side,
    words,
)
from downhill_kit.plans.learners_code import FAR, SECONDS_A_FRAME

from .. import maths
from ..live import Drag, Plan, lab, learners_function, log_slider, slider
from ..maths import Array
from .panels import draw_path, set_up_map, shade_heights

STEPS = 100
MAP_REACH = 1.85  # from the middle, before the margin
GRID = 61  # places along each side, at which f is measured
SECONDS_FOR_THE_MAP = 1
SHADED_SHARE = 0.7  # of the map. The highest ground is left pale, so that the minima stand out.
ROUND_OFF = 1e-9
NUDGE = 1e-5
FARTHEST = 20  # A run is stopped when a or b passes this.
GENTLE_SLOPE = 0.02
SHORT_STEP = 0.005
STARTS = np.arange(-38, 39) / 20  # from -1.9 to 1.9
SPOT_CHECKS = slice(None, None, 401)  # places of the grid, to see whether f has changed

NO_NUMBER = "At some places your function is infinite, or is not a number."
OLD_F = "This lab still holds your old f. Run the lab's cell again to see the new one."


def four_minima(a: float, b: float) -> float:
    return (a**2 - 1) ** 2 + (b**2 - 1) ** 2 + 0.4 * a + 0.25 * b + 0.7


def heights_of(f: Function, places: Array, seconds: float) -> Array:
    """f at each [a, b], or else a LearnerError."""
    if not attempted(f):
        raise NotAttempted
    # One guard for them all is far quicker than one for each call.
    heights = as_numbers(guarded(lambda: [f(a, b) for a, b in places.tolist()], seconds)())
    if heights is None or heights.size != len(places):
        raise LearnerError("Your function must return one real number for each a and b.")
    if not np.isfinite(heights).all():
        raise LearnerError(NO_NUMBER)
    return np.clip(heights.ravel(), -FAR, FAR)


def numerical_slope(f: Function) -> maths.Slope:
    """By a tiny move each way."""

    def slope(place: Array) -> Array:
        a, b = place.tolist()
        rise_in_a = f(a + NUDGE, b) - f(a - NUDGE, b)
        rise_in_b = f(a, b + NUDGE) - f(a, b - NUDGE)
        return np.ravel([rise_in_a, rise_in_b]) / (2 * NUDGE)

    return slope


def is_too_far(place: Array) -> bool:
    return bool(np.abs(place).max() > FARTHEST)


def descend_on(f: Function, start: Array, alpha: float, beta: float) -> tuple[Array, bool]:
    """The places that a run visits, and whether it has almost stopped."""
    slope = numerical_slope(f)
    update = maths.momentum(slope, alpha, beta)
    path = maths.descend(update, start, STEPS, stop=lambda _, place: is_too_far(place)).thetas
    if is_too_far(path[-1]) or not np.isfinite(path).all():
        return path, False
    # A tiny α makes short steps anywhere, and momentum can cross level ground at speed.
    is_slow = np.abs(path[-1] - path[-2]).max() < SHORT_STEP
    is_level = np.abs(slope(path[-1])).max() < GENTLE_SLOPE
    return path, is_slow and is_level


class Surface:
    """A function with its heights over the map, measured once. It may raise a LearnerError."""

    def __init__(self, f: Function, ground: Axes) -> None:
        self.f = f
        self.a_values = np.linspace(*ground.get_xlim(), GRID)
        self.b_values = np.linspace(*ground.get_ylim(), GRID)
        self.places = np.array([(a, b) for b in self.b_values for a in self.a_values])
        self.heights = heights_of(f, self.places, SECONDS_FOR_THE_MAP)
        self.lowest = self.heights.min()

    def shaded_rise(self) -> float:
        """How far above the lowest ground the shading goes."""
        rise = np.quantile(self.heights, SHADED_SHARE) - self.lowest
        if rise <= ROUND_OFF * abs(self.lowest):  # Most of the map is level.
            rise = max(np.ptp(self.heights), 1 + abs(self.lowest))
        return float(rise)

    def has_changed(self) -> bool:
        """f may read a number from the notebook, which a later cell can change."""
        now = heights_of(self.f, self.places[SPOT_CHECKS], SECONDS_A_FRAME)
        return not same(now, self.heights[SPOT_CHECKS])


def draw_surface(ground: Axes, chart: Axes, surface: Surface) -> None:
    """What stays still: the shaded map, and a chart that holds the same heights."""
    lowest = surface.lowest
    rise = surface.shaded_rise()
    heights = surface.heights.reshape(GRID, GRID)
    shade_heights(ground, surface.a_values, surface.b_values, heights, top=lowest + rise)
    set_up_axes(
        chart,
        title="The height, step by step",
        xlabel="step",
        ylabel="f",
        xlim=(0, STEPS),
        ylim=(lowest - 0.1 * rise, lowest + 1.2 * rise),
    )
    pen.level(chart, lowest)
    words.label(chart, (STEPS, lowest), "the lowest on the map", BEST, dx=-1, dy=-5)


def draw_run(ground: Axes, chart: Axes, f: Function, path: Array, *, has_stopped: bool) -> str:
    """Returns what to say of the run."""
    if not np.isfinite(path).all():
        raise LearnerError(NO_NUMBER)
    has_gone = is_too_far(path[-1])
    values = heights_of(f, path[:-1] if has_gone else path, SECONDS_A_FRAME)
    draw_path(ground, np.clip(path, -FAR, FAR))
    steps = np.arange(len(values))
    pen.curve(chart, steps, values, PATH, width=2)
    if not pen.in_view(chart, steps, values).any():
        words.note(chart, "The whole run is off this chart.", PATH)
    if has_gone:
        return "This run leaves the map. Either α is too large, or f goes on falling beyond it."
    state = "has almost stopped" if has_stopped else "is still moving"
    height = number(round(values[-1], 4))
    return f"This run {state} at {listed(path[-1].round(2))}, where f = {height}."


@lab(controls=["a", "b", "alpha", "beta"])
def landscape(f: Function | None = None) -> Plan:
    """A path on a shaded map with several local minima, beside its height at each step."""
    yours = learners_function(f)
    figure, (ground, chart) = side_by_side(first=HALF_THE_FIGURE)  # The map is then square.
    corners = [(-MAP_REACH, -MAP_REACH), (MAP_REACH, MAP_REACH)]
    set_up_map(ground, holding=corners, title="", names=("a", "b"))

    # The map is drawn once, so the runs must keep to the f that it shows.
    failure = ""
    try:
        surface = Surface(yours.first_version if yours else four_minima, ground)
    except LearnerError as error:
        failure = f"{error}\nf must work all over the map, so this is the course's surface instead."
        surface = Surface(four_minima, ground)
    whose = "Not your f, but the course's" if failure else "f from above"
    words.title(ground, f"{whose}: stronger blue is lower")
    draw_surface(ground, chart, surface)

    def draw(a: float, b: float, alpha: float, beta: float) -> str:
        start = np.array([a, b])
        lines = []
        if yours and yours.latest() is not yours.first_version:
            lines.append(OLD_F)
        if failure:
            lines.append(failure)
        try:
            if surface.has_changed():
                draw_path(ground, np.array([start]))
                return f"f no longer gives the heights on this map. {OLD_F}"
            path, has_stopped = guarded(descend_on, SECONDS_A_FRAME)(surface.f, start, alpha, beta)
            lines.append(draw_run(ground, chart, surface.f, path, has_stopped=has_stopped))
        except LearnerError as error:
            draw_path(ground, np.array([start]))
            lines.append(f"This run reaches a place where f fails. {error}")
        return "\n".join(lines)

    controls = {
        "a": slider("start a", STARTS, near=0.15, show=number),
        "b": slider("start b", STARTS, near=1.6, show=number),
        "alpha": log_slider("learning rate α", low=0.001, high=1, near=0.03, stops=80),
        "beta": slider("momentum β", np.arange(20) / 20, near=0),
    }
    presets = {
        "A little to the left": {"a": 0.05},
        "From the bottom left": {"a": -0.3, "b": -0.2},
        "With momentum": {"a": 1.7, "b": 1.7, "beta": 0.85},
    }
    return Plan(figure, draw, controls, presets, drags=[Drag(ground, ("a", "b"), "start")])
