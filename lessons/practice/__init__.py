"""Exercises: their checks, hints and solutions, and the guard around a learner's code."""

from .guard import LearnerError, TooSlow, attempted, guarded
from .listing import source
