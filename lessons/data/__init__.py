"""The shipped data sets, and the reader for a learner's own table."""

from .report import LoadedTable
from .saving import save_csv
from .sheet import Sheet, load_table, read_sheet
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
