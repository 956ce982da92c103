"""Downhill: the names that the notebooks use."""

from . import data, labs, maths
from .fitting import fit
from .live import Lab
from .practice import check, hints, source
