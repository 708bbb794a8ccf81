"""Columns that add nothing: constants, and those that follow from others.

With such a column XᵀX has no inverse, and many different θ give the same best fit.
"""

from dataclasses import dataclass, field

import numpy as np

from ..common.arrays import EPSILON, Matrix
from ..common.wording import count, names, quote

MOST_NAMED = 8


@dataclass(frozen=True, eq=False)
class Redundancy:
    """`rank` counts the independent columns, and `condition` is that of XᵀX on them alone.

    `follows` maps each redundant term to the earlier terms that give it: none for a constant.
    When there are simply too few rows, only the constants are singled out.
    The columns of `span` are the directions in which θ changes the predictions.
    """

    rank: int
    size: int
    condition: float
    too_few_rows: bool = False
    follows: dict[int, list[int]] = field(default_factory=dict)
    span: Matrix | None = None

    @property
    def found(self) -> bool:
        return self.rank < self.size

    def causes(self, terms: list[str], m: int) -> list[str]:
        """Each cause as a clause, such as 'temp_f follows from temp_c'."""
        causes = []
        if self.too_few_rows:
            causes.append(f"{count(m, 'row')} cannot pin down {self.size:,} coefficients")
        if constant := [terms[j] for j, sources in self.follows.items() if not sources]:
            causes.append(f"{names(constant)} never {'change' if constant[1:] else 'changes'}")
        derived = [(j, sources) for j, sources in self.follows.items() if sources]
        causes += [
            f"{quote(terms[j])} follows from {names(terms[k] for k in sources)}"
            for j, sources in derived[:MOST_NAMED]
        ]
        if len(derived) > MOST_NAMED:
            causes.append(f"{len(derived) - MOST_NAMED:,} more terms follow from others")
        return causes


def find_redundancy(X: Matrix, m: int, intercept: bool, remoteness: float) -> Redundancy:
    """Examine a design whose columns have unit size.

    `remoteness` is how many spreads the farthest column lies from zero: the rounding of its
    cells is that much larger than it looks after centring.
    """
    size = X.shape[1]
    singular = np.linalg.svd(X, compute_uv=False)
    noise = np.clip(8 * EPSILON * remoteness, 1e-13, 1e-6) * singular[0]
    rank = int((singular > noise).sum())
    condition = (singular[0] / singular[rank - 1]) ** 2 if rank else 1.0
    if rank == size:
        return Redundancy(rank, size, condition)

    varying = np.flatnonzero(X.any(axis=0))
    follows: dict[int, list[int]] = {j - intercept: [] for j in range(size) if j not in varying}
    too_few_rows = rank == m < len(varying)
    directions, span = np.linalg.svd(X[:, varying])[2], np.zeros((size, rank))
    span[varying] = directions[:rank].T
    if not too_few_rows:
        for j, sources in _untangle(directions[rank:]).items():
            terms = varying[sources] - intercept
            follows[int(varying[j]) - intercept] = terms[terms >= 0].tolist()
    return Redundancy(rank, size, condition, too_few_rows, dict(sorted(follows.items())), span)


def _untangle(ties: Matrix) -> dict[int, list[int]]:
    """Each row of `ties` is a mix of columns that sums to zero. Solve each for its last column."""
    ties, solved = ties.copy(), {}
    waiting = list(range(len(ties)))
    for column in reversed(range(ties.shape[1])):
        if not waiting:
            break
        row = waiting[int(np.abs(ties[waiting, column]).argmax())]
        if abs(ties[row, column]) > 1e-6:
            pivot = ties[row] / ties[row, column]
            ties -= np.outer(ties[:, column], pivot)
            ties[row], solved[column] = pivot, row
            waiting.remove(row)
    return {
        column: np.flatnonzero(np.abs(ties[row, :column]) > 1e-6).tolist()
        for column, row in solved.items()
    }
