"""What every lab of the course has in common, and how a learner's function gets into one."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from .. import maths
from ..live import Lab
from ..maths import Array
from ..practice import LearnerError, TooSlow, attempted, guarded
from .problem import Problem

Function = Callable[..., Any]
SECONDS = 0.4  # that a learner's function may spend on one frame


def course_lab(
    name: str,
    figure: Figure,
    draw: Callable[..., str],
    controls: dict[str, Any],
    description: str,
    note: str = "",
    yours: Function | None = None,
    **more: Any,
) -> Lab:
    """A Lab whose caption ends with `note`, and tells of any failure of the learner's function."""
    if yours is not None and not callable(yours):
        raise ValueError("Pass your function itself, by its name, with no brackets after it.")

    def explained(**values: Any) -> str:
        try:
            return draw(**values) + note
        except LearnerError as error:
            return f"{error} Only the course's own answer is drawn."

    return Lab(name, figure, explained, controls, description, sealed=yours is None, **more)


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
    """The thetas that the learner's update visits in the time allowed, and a remark if it is slow."""
    visited = [np.array(start, float)]

    def recorded(theta: Array) -> Array:
        visited.append(update(theta))
        return visited[-1]

    try:
        return maths.descend(recorded, visited[0], steps).thetas, ""
    except TooSlow:
        if len(visited) == 1:
            raise
        return np.array(visited), f" Your function is slow, so its run ends at step {len(visited) - 1}."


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
    if np.allclose(yours[:common], right[:common], rtol=1e-5, atol=1e-8 * np.abs(right[:common]).max()):
        return "Your function gives the right answer here."
    return "Your function's answer differs from the right one, which is drawn in grey."
