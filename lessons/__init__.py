"""Downhill: the names that the notebooks use."""

from . import data, maths
