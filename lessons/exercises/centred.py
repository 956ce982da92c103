"""centred(table): for the numpy primer, `axis` and broadcasting."""

import numpy as np

from downhill_kit.checking import Exercise

from ..maths import Array
from .shared.samples import random_numbers, random_shape


def centred(table: Array) -> Array:
    """The table, with each column's mean subtracted from that column."""
    return table - table.mean(axis=0)


EXERCISE = Exercise(
    "centred",
    solution=centred,
    cases=lambda rng: (random_numbers(rng, *random_shape(rng)),),
    examples=[(np.array([[1.0, 10.0], [2.0, 20.0], [6.0, 60.0]]),)],
    hints=[
        "First find one mean for each column.",
        "`axis=0` works down the rows, and leaves one number for each column.",
        "A table minus a row subtracts that row from every row of the table.",
    ],
    mistakes={
        "One mean is taken over the whole table. Use axis=0.": lambda table: table - table.mean(),
        "Each row's own mean is subtracted. Use axis=0, for the columns.": (
            lambda table: table - table.mean(axis=1, keepdims=True)
        ),
        "These are the means. The mean is not subtracted yet.": lambda table: table.mean(axis=0),
    },
)
