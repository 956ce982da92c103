"""`fit`: the course's mathematics, made safe for raw data. Read fitter.py first."""

from .fitter import Fit, fit
from .validation import examples
