"""How many digits a θ shares with the exact solution."""

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Matrix, Vector
from ..design.basis import Basis

CONVERGED_DIGITS = 6
POLISHED_DIGITS = 8
MOST_DIGITS = 15


@dataclass(frozen=True, eq=False)
class Yardstick:
    """Judges the predictions, and every coefficient in the data's own units.

    `rows` turns a change of θ into the change of the predictions, relative to their spread.
    `sizes` is what each coefficient's error is measured against. Where many θ are equally
    good there are no `sizes`, and only the predictions count.
    """

    basis: Basis
    optimum: Vector
    rows: Matrix
    sizes: Vector | None

    def digits(self, thetas: Matrix) -> Vector:
        return self.digits_left(thetas - self.optimum)

    def digits_left(self, errors: Matrix) -> Vector:
        with np.errstate(all="ignore"):
            worst = np.linalg.norm(errors @ self.rows.T, axis=1)
            if self.sizes is not None:
                relative = np.abs(self.basis.own_units(errors)) / self.sizes
                worst = np.maximum(worst, relative.max(axis=1))
            return np.nan_to_num(np.clip(-np.log10(worst), 0, MOST_DIGITS))
