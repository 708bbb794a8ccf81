"""The cost as descent meets it: how it bends, where its bottom is, and how far off that is."""

import math
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Matrix, Vector
from ..common.errors import NeedsScaling
from ..common.lazy import lazy
from ..design.basis import Basis
from ..design.design import Design
from .agreement import CONVERGED_DIGITS, Yardstick
from .cost import Cost
from .curvature import Curvature
from .family import family_of
from .solution import Solution

# A coefficient this small, beside what it could have been, is as good as zero.
NEGLIGIBLE = 1e-5


@dataclass(frozen=True, eq=False)
class Bowl:
    """`cost` is J over the `basis`, which scales the terms of the `working` design."""

    design: Design
    working: Design
    basis: Basis
    cost: Cost
    exact: Solution
    optimum: Vector

    @lazy
    def _root(self) -> Matrix:
        """A small matrix whose square is (1/m) XᵀX."""
        return self.working.summary.reduced(self.basis)[0]

    def _curvature(self, rows: Matrix, is_bound: bool = False) -> Curvature:
        rank = self.basis.size if self.cost.penalised else self.design.redundancy.rank
        curvature = Curvature.of(np.vstack([rows, self.cost.penalty_rows()]), rank, is_bound)
        if not (rank and 1e-305 < curvature.values[0] < 1e305):
            raise NeedsScaling(
                "Descent cannot work with these features as they are: their squares are "
                "beyond a computer's numbers. Turn on scaling."
            )
        return curvature

    @lazy
    def curvature(self) -> Curvature:
        """The most that the cost bends anywhere. Any α below its limit is safe."""
        rows = self._root * math.sqrt(self.cost.loss.greatest_curvature)
        return self._curvature(
            rows, is_bound=not family_of(self.design.examples.target).is_quadratic
        )

    @lazy
    def curvature_at_minimum(self) -> Curvature:
        """Squared error bends alike everywhere; log loss flattens as it grows confident."""
        if not self.curvature.is_bound:
            return self.curvature
        return self._curvature(self.cost.thin_root(self.optimum))

    @lazy
    def yardstick(self) -> Yardstick | None:
        """None where there is no minimum to compare with."""
        if self.exact.status != "converged":
            return None
        spread = family_of(self.design.examples.target).natural_size(self.design)
        smallest = self.design.standard.reach(np.full(self.basis.size, NEGLIGIBLE * spread))
        sizes = np.maximum(np.abs(self.exact.coefficients), smallest)
        many = self.design.redundancy.found and not self.cost.penalised
        return Yardstick(self.basis, self.optimum, self._root / spread, None if many else sizes)

    def steps_needed(self, alpha: float, theta: Vector | None = None) -> float:
        """About how many plain steps it takes to converge from θ (zeros by default); ∞ for never.

        The bowl's shape at the minimum gives this in closed form, without taking the steps.
        """
        if self.yardstick is None or alpha >= self.curvature_at_minimum.limit:
            return math.inf
        error = (0 if theta is None else theta) - self.optimum
        steps = np.unique(np.rint(np.geomspace(1, 1e15, 700)))
        left = self.curvature_at_minimum.error_after(steps, alpha, error)
        short = np.flatnonzero(self.yardstick.digits_left(left) < CONVERGED_DIGITS)
        return float(np.append(steps, math.inf)[short[-1] + 1 if len(short) else 0])
