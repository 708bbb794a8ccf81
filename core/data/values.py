"""The features' values, left where they lie until some of them are asked for."""

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Matrix, Rows, Vector, take_rows


@dataclass(frozen=True, eq=False)
class Values:
    """The rows `picked` from a `pool`, or all of it. Blanks are NaN, and labels are positions.

    The pool is a matrix, or separate columns, of which most are the table's own.
    """

    pool: Matrix | tuple[Vector, ...]
    picked: Rows | None = None

    def __len__(self) -> int:
        if self.picked is not None:
            return len(self.picked)
        return len(self.pool if isinstance(self.pool, np.ndarray) else self.pool[0])

    @property
    def width(self) -> int:
        return self.pool.shape[1] if isinstance(self.pool, np.ndarray) else len(self.pool)

    @property
    def is_matrix(self) -> bool:
        """Whether `values[:]` copies nothing."""
        return isinstance(self.pool, np.ndarray) and self.picked is None

    def __getitem__(self, rows: Rows | slice) -> Matrix:
        rows = rows if self.picked is None else self.picked[rows]
        if isinstance(self.pool, tuple):
            return np.array([column[rows] for column in self.pool]).T
        return self.pool[rows] if isinstance(rows, slice) else take_rows(self.pool, rows)

    def column(self, j: int) -> Vector:
        whole = self.pool[:, j] if isinstance(self.pool, np.ndarray) else self.pool[j]
        return whole if self.picked is None else whole[self.picked]

    def only(self, rows: Rows) -> "Values":
        return Values(self.pool, rows if self.picked is None else self.picked[rows])
