"""Exercises: their checks, hints and solutions, and the guard around a learner's code."""

from .checker import Result, check
from .guard import Function, LearnerError, TooSlow, attempted, guarded
from .hinting import hints
from .listing import source
