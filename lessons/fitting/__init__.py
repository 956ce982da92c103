"""`fit`: the course's mathematics, made safe for raw data. Read fit.py first."""

from .fit import Fit, fit
