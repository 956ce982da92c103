"""Downhill: the names that the notebooks use."""

from . import data, labs, maths
from .data import load_table
from .fitting import fit
from .live import Lab
from .practice import check, hints, source
from .workbench import Chooser, save_button
