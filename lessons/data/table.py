"""What every data set looks like, whether shipped or a learner's own."""

from dataclasses import dataclass

from ..maths import Array


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Features X (m rows, n columns, no column of ones), targets y, and their names."""

    X: Array
    y: Array
    features: tuple[str, ...]
    target: str

    def __repr__(self) -> str:
        return f"{len(self.y):,} rows: {self.target} from {'; '.join(self.features)}"
