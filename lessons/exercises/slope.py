"""slope(f, x, nudge): the slope of a function, measured by a nudge."""

import numpy as np

from downhill_kit.checking import Exercise, Function

from .shared.samples import random_between


def slope(f: Function, x: float, nudge: float) -> float:
    """The slope of f at x, measured by a nudge to the right."""
    rise = f(x + nudge) - f(x)
    return rise / nudge


def square(x: float) -> float:
    return x**2


def cube(x: float) -> float:
    return x**3


def cases(rng: np.random.Generator) -> tuple[Function, float, float]:
    f = square if rng.random() < 0.5 else cube
    return f, random_between(rng, -4, 4), random_between(rng, 0.1, 0.5)


EXERCISE = Exercise(
    "slope",
    solution=slope,
    cases=cases,
    examples=[(square, 3.0, 0.5)],
    hints=[
        "`f` is a function, so you can call it: `f(x)` is the height of the curve at x.",
        "The rise is the height at `x + nudge`, minus the height at `x`.",
        "Divide the rise by `nudge`, and return the result.",
    ],
    factors={-1: "The rise is the new height minus the old one."},
    mistakes={
        "This is the rise. Divide it by the nudge.": lambda f, x, nudge: f(x + nudge) - f(x),
        "Only f(x) is divided by the nudge. Put brackets round the whole rise.": (
            lambda f, x, nudge: f(x + nudge) - f(x) / nudge
        ),
        "The nudge is added to the height. Add it to x, inside the brackets: f(x + nudge).": (
            lambda f, x, nudge: (f(x) + nudge - f(x)) / nudge
        ),
        "It always measures x². Call the f that is passed in.": (
            lambda f, x, nudge: slope(square, x, nudge)
        ),
    },
)
