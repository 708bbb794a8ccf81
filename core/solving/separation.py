"""Whether some boundary has no example on its wrong side.

If one does, scaling its weights up lowers the log loss for ever, and no best fit exists.
That is so even where some examples lie on the boundary itself.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Matrix, Vector, sample_rows, triangular_factor
from .cost import Cost

ROWS_AT_A_TIME = 500
ON_THE_BOUNDARY = 1e-8


@dataclass
class Lookout:
    """Watches Newton's method for signs of separation, and searches only when it sees one."""

    cost: Cost
    rank: int | None
    searched: bool = False

    @property
    def possible(self) -> bool:
        """A penalty gives every cost a minimum, and one fruitless search settles the matter."""
        return not (self.cost.penalised or self.searched)

    def has_every_row_right(self, J: float) -> bool:
        """One example on the wrong side would cost log 2 by itself."""
        return self.possible and J * self.cost.m < math.log(2)

    def is_running_away(self, step: Vector, gradient: Vector) -> bool:
        """The cost has stopped falling, yet a step still moves some example's score."""
        X, y = self.cost.X, self.cost.y
        suspicious = self.possible and gradient @ step < 1e-10 and np.abs(X @ step).max() > 0.5
        return bool(suspicious) and (separates(X, y, -step) or self.search())

    def is_false_minimum(self, theta: Vector) -> bool:
        """Rows far on their right side stop pulling at θ, which leaves the cost flat one way."""
        if not self.possible or np.abs(self.cost.X @ theta).max() < 15:
            return False
        curvatures = np.linalg.eigvalsh(self.cost.thinned().hessian(theta))
        return bool(curvatures[-(self.rank or len(theta))] < 1e-7) and self.search()

    def search(self) -> bool:
        found = self.possible and is_separable(self.cost.X, self.cost.y)
        self.searched = True
        return found


def separates(X: Matrix, y: Vector, direction: Vector) -> bool:
    """Whether moving θ along `direction` helps some example and harms none."""
    margins = (2 * y - 1) * (X @ direction)
    return bool(margins.max() > 0 and margins.min() >= -ON_THE_BOUNDARY * margins.max())


def is_separable(X: Matrix, y: Vector) -> bool:
    """Search for such a direction with a linear programme.

    It starts from a few rows and adds those that object, so it stays small on large data.
    """
    from scipy.optimize import linprog  # Slow to import, and seldom needed.

    # On perpendicular columns of equal size, the programme's tolerances mean what they say.
    _, singular, Vt = np.linalg.svd(triangular_factor(X), full_matrices=False)
    real = singular > 1e-13 * singular[0]
    whiten = Vt[real].T / singular[real] * np.sqrt(len(y))
    side = 2 * y - 1
    total_margin = side @ X @ whiten
    rows = sample_rows(len(y), ROWS_AT_A_TIME)
    while True:
        limits = -side[rows, None] * (X[rows] @ whiten)
        best = linprog(-total_margin, limits, np.zeros(len(rows)), bounds=(-1, 1))
        if best.x is None or np.abs(best.x).max() < 0.5:
            return False
        margins = side * (X @ (whiten @ best.x))
        worst = np.argsort(margins)[:ROWS_AT_A_TIME]
        objectors = np.setdiff1d(worst[margins[worst] < -ON_THE_BOUNDARY], rows)
        if not len(objectors):
            return separates(X, y, whiten @ best.x)
        rows = np.union1d(rows, objectors)
