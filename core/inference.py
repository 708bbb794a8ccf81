"""How sure an unpenalised fit is: standard errors and intervals.

Those of least squares assume independent errors of equal spread, roughly bell-shaped.
"""

from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np
import pandas as pd

from .common.arrays import Matrix, Vector
from .common.errors import DataError
from .solving.curvature import Curvature
from .solving.problem import Problem


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """`root` times its transpose is the covariance of θ, in units of the residual variance."""

    problem: Problem
    residual_sd: float
    degrees_of_freedom: int
    root: Matrix

    @classmethod
    def of(cls, problem: Problem) -> "Uncertainty":
        if not problem.family.is_quadratic or problem.l2:
            raise DataError("These intervals hold only for least squares with λ = 0.")
        design, m = problem.design, problem.examples.m
        rank = design.redundancy.rank
        if m <= rank:
            raise DataError(
                "There are as many coefficients as rows, so none is left to measure the noise. "
                "Add rows, or use fewer terms."
            )
        bowl = Curvature.of(design.summary.reduced(design.standard)[0], rank)
        root = bowl.directions / np.sqrt(m * bowl.values)[:, None]
        residual_sd = np.sqrt(problem.exact.cost) * np.sqrt(2 * m / (m - rank))
        return cls(problem, float(residual_sd), m - rank, root)

    def _t(self, level: float) -> float:
        from scipy.special import stdtrit  # Imported here to keep start-up quick.

        return float(stdtrit(self.degrees_of_freedom, (1 + level) / 2))

    def coefficients(self, level: float = 0.95) -> pd.DataFrame:
        """Each coefficient with its standard error and confidence interval."""
        if self.problem.many_solutions:
            raise DataError(
                "With redundant columns the coefficients are not pinned down, so they have no "
                "standard errors. Drop those columns first."
            )
        spread = np.hypot.reduce(self.problem.design.standard.own_units(self.root), axis=0)
        value, error = self.problem.exact.coefficients, self.residual_sd * np.abs(spread)
        margin = self._t(level) * error
        columns = {"standard error": error, "low": value - margin, "high": value + margin}
        return value.to_frame().assign(**columns)

    def prediction_margin(self, values: Matrix, level: float = 0.95) -> Vector:
        """Half the width of the interval in which a new case's own y should fall."""
        rows = self.problem.design.standard.rows(self.problem.examples.encoder.encode(values))
        leverage = ((rows @ self.root.T) ** 2).sum(axis=1)
        return self._t(level) * self.residual_sd * np.sqrt(1 + leverage)


def log_odds_ratios(problem: Problem, level: float = 0.95) -> pd.DataFrame:
    """Each logistic weight with its Wald interval, from how sharply the cost bends at its minimum.

    Under a penalty there is no such interval, and both its ends are the weight itself.
    """
    if problem.exact.status != "converged" or problem.many_solutions:
        raise DataError(
            "The weights are not pinned down, so they have no odds ratios. Add a penalty λ, or "
            "use fewer features."
        )
    value, margin = problem.exact.coefficients, np.zeros(problem.design.size)
    if not problem.l2:
        standard = replace(problem, scaling="zscore", centre=True)
        bend = standard.bowl.curvature_at_minimum
        root = bend.directions / np.sqrt(problem.examples.m * bend.values)[:, None]
        error = np.abs(np.hypot.reduce(standard.basis.own_units(root), axis=0))
        margin = NormalDist().inv_cdf((1 + level) / 2) * error
    return value.to_frame().assign(low=value - margin, high=value + margin).iloc[1:]
