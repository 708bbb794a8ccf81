"""How sharply the cost bends, which decides the α that descent can take and its pace."""

import math
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Matrix, Vector


@dataclass(frozen=True, eq=False)
class Curvature:
    """The Hessian's eigenvalues, steepest first, and their `directions` as rows.

    With `is_bound`, they are the most that the cost can bend, and it usually bends less.
    """

    values: Vector
    directions: Matrix
    is_bound: bool = False

    @classmethod
    def of(cls, rows: Matrix, rank: int, is_bound: bool = False) -> "Curvature":
        """From rows whose square is the Hessian. Directions past `rank` are level."""
        _, singular, directions = np.linalg.svd(rows, full_matrices=False)
        with np.errstate(over="ignore"):
            return cls(singular[:rank] ** 2, directions[:rank], is_bound)

    @property
    def limit(self) -> float:
        """Each step multiplies the error along a direction by 1 − α × curvature.

        That grows the error once α passes 2 / (steepest curvature).
        """
        return 2 / float(self.values[0])

    @property
    def condition(self) -> float:
        """Steepest over flattest: 1 for a round bowl, large for a narrow valley."""
        flattest = float(self.values[-1])
        return float(self.values[0]) / flattest if flattest else math.inf

    @property
    def safe_alpha(self) -> float:
        """Up to half of the limit, or more if that is only a bound.

        In a round bowl it is a third of that, or one step would end the show.
        """
        alpha = 1 / float(self.values[0] + 2 * self.values[-1])
        return round_down(1.7 * alpha if self.is_bound else alpha)

    def error_after(self, steps: Vector, alpha: float, error: Vector) -> Matrix:
        """What remains of θ − θ* after each number of steps, in a bowl of this shape."""
        rate = alpha * self.values
        with np.errstate(all="ignore"):
            shrink = np.where(rate < 1, np.log1p(-rate), np.log(np.abs(1 - rate)))
            left = np.exp(np.outer(steps, np.maximum(shrink, -700)))
        left *= np.where(np.outer(steps % 2, rate > 1), -1, 1)
        return left * (self.directions @ error) @ self.directions


def round_down(value: float, digits: int = 2) -> float:
    """A short number to show and to type, never above the true one."""
    mantissa, exponent = f"{value:.14e}".split("e")
    return float(f"{mantissa[: digits + 1]}e{exponent}")
