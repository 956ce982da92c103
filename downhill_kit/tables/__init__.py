"""Reading and writing a user's files.

The reader has four steps: open the file (`opening`), find the block of data (`block`, `totals`),
type each chosen column (`columns`, `features`), and report (`report`). `sheet` takes them in order.
It has one rule: when two readings are plausible and would give different numbers, it raises a
`Refusal` that names both, and the argument that settles it.
"""

from .opening import sheet_titles
from .report import Choice, Refusal
from .saving import save_csv
from .sheet import LoadedTable, NewRows, Sheet, as_table, load_table, read_sheet
from .table import Table
