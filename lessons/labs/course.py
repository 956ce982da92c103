"""What every lab of the course has in common, and how a learner's function gets into one."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from .. import maths
from ..live import Drag, Lab
from ..maths import Array
from ..practice import LearnerError, TooSlow, attempted, guarded
from .problem import Problem

Function = Callable[..., Any]
SECONDS = 0.4  # that a learner's function may spend on one frame
NOT_CODE = ("data", "fits")


class Plan(NamedTuple):
    figure: Figure
    draw: Callable[..., str]
    controls: dict[str, Any]
    presets: dict[str, Any]
    note: str = ""  # It ends every caption.
    play: str | None = None
    drag: Drag | None = None


def lab(make: Callable[..., Plan]) -> Callable[..., Lab]:
    """Turn a function that makes a Plan into one that makes a Lab.

    Its docstring describes the picture, for those who cannot see it. Its arguments are the data
    and the learner's functions; any further keywords are the controls' first values.
    """
    own = signature(make)

    @wraps(make)
    def build(*arguments: Any, **first: Any) -> Lab:
        named = {key: first.pop(key) for key in own.parameters if key in first}
        given = own.bind(*arguments, **named).arguments
        yours = [value for key, value in given.items() if key not in NOT_CODE and value is not None]
        if not all(map(callable, yours)):
            raise ValueError("Pass your function itself, by its name, with no brackets after it.")
        plan = make(**given)

        def draw(**values: Any) -> str:
            try:
                return plan.draw(**values) + plan.note
            except LearnerError as error:
                return f"{error}\nOnly the course's own answer is drawn."

        drags = [plan.drag] if plan.drag else []
        more: Any = {"presets": plan.presets, "play": plan.play, "drags": drags, "first": first}
        about = make.__doc__ or ""
        return Lab(make.__name__, plan.figure, draw, plan.controls, about, sealed=not yours, **more)

    return build


def tame(function: Function, *shape: int, seconds: float = SECONDS) -> Function:
    """The learner's function, guarded for one frame, and held to returning numbers of a shape."""
    if not attempted(function):
        raise LearnerError("Your function is not attempted yet.")
    safe = guarded(function, seconds)

    def call(*arguments: Any) -> Array:
        result = safe(*arguments)
        try:
            numbers = np.array(result if result is not None else [], float).reshape(shape)
        except (TypeError, ValueError):
            wanted = f"{np.prod(shape)} numbers" if shape else "one number"
            raise LearnerError(f"Your function must return {wanted}; `check` says more.") from None
        if np.isnan(numbers).any():
            raise LearnerError("Your function returned nan, which is not a number.")
        return np.clip(numbers, -1e30, 1e30)  # far off any panel, yet safe to square

    return call


def your_run(update: maths.Update, start: Any, steps: int) -> tuple[Array, str]:
    """The thetas that the learner's update visits in its time, and a remark if it is slow."""
    visited = [np.array(start, float)]

    def recorded(theta: Array) -> Array:
        visited.append(update(theta))
        return visited[-1]

    try:
        return maths.descend(recorded, visited[0], steps).thetas, ""
    except TooSlow:
        if len(visited) == 1:
            raise
        return (
            np.array(visited),
            f" Your function is slow, so its run ends at step {len(visited) - 1}.",
        )


def your_update(p: Problem, alpha: float, step: Function | None, gradient: Function | None) -> Any:
    """One step of descent, by the learner's `step`, or else by their `gradient`."""
    if step:
        take = tame(step, len(p.best))
        return lambda theta: take(p.X, p.y, theta, alpha)
    assert gradient
    slope = tame(gradient, len(p.best))
    return maths.plain(lambda theta: slope(p.X, p.y, theta), alpha)


def verdict(yours: Any, right: Any) -> str:
    """Whether the learner's numbers match the course's own, as far as they go."""
    yours, right = np.atleast_1d(yours), np.atleast_1d(right)
    common = min(len(yours), len(right))
    if np.allclose(
        yours[:common], right[:common], rtol=1e-5, atol=1e-8 * np.abs(right[:common]).max()
    ):
        return "Your function gives the right answer here."
    return "Your function's answer differs from the right one, which is drawn in grey."
