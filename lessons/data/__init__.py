"""The shipped data sets, and the reader for a learner's own table."""

from .shipped import (
    HOUSES_FILE,
    cars,
    diamonds,
    houses,
    sacramento,
    simulated,
    true_price,
    unseen_houses,
)
from .table import Table
