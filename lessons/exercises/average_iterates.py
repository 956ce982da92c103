"""average_iterates(thetas): the mean of the rows."""

import numpy as np

from downhill_kit.checking import Exercise

from ..maths import Array, average_iterates
from .shared.samples import random_numbers, random_shape


def cases(rng: np.random.Generator) -> tuple[Array]:
    rows, columns = random_shape(rng)
    return (random_numbers(rng, rows, columns),)


EXERCISE = Exercise(
    "average_iterates",
    solution=average_iterates,
    cases=cases,
    examples=[(np.array([[0.0, 4], [1, 8], [5, 9], [4, 1], [2, 6]]),)],
    hints=[
        "Each row of `thetas` is one θ. The result is one θ too.",
        "`np.mean` takes an `axis`: the one that should disappear. Rows are axis 0.",
    ],
    mistakes={
        "It does not work down each column separately. Use axis=0.": [
            lambda thetas: thetas.mean(),
            lambda thetas: thetas.mean(axis=1),
            lambda thetas: thetas.sum() / len(thetas),
            lambda thetas: thetas.sum(axis=1) / len(thetas),
        ],
        "This is the last iterate. Return the mean of them all.": lambda thetas: thetas[-1],
        "Only the first row counts.": [
            lambda thetas: thetas[0] / len(thetas),
            lambda thetas: thetas[0],
        ],
        "Only the last row counts.": lambda thetas: thetas[-1] / len(thetas),
        "It averages only the later half. That is often wise, but here take all the rows.": (
            lambda thetas: thetas[len(thetas) // 2 :].mean(axis=0)
        ),
        "It divides by one more than the number of rows. The start is a row already, so "
        "len(thetas) is T + 1.": lambda thetas: thetas.sum(axis=0) / (len(thetas) + 1),
        "This is the median. Return the mean.": lambda thetas: np.median(thetas, axis=0),
    },
)
