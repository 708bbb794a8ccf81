"""The careful form of the normal equation."""

from dataclasses import replace

import numpy as np

from ..common.arrays import Matrix, triangular_factor
from ..design.design import Design
from .cost import SummaryCost
from .solution import Minimum

# Under this λ/m, the rounding in redundant columns would pull at their weights noticeably.
FAINT = 1e-6


def normal_equation_by_qr(cost: SummaryCost, penalties: Matrix) -> list[Minimum]:
    """Solve (XᵀX + λD) θ = Xᵀy, once for each row of `penalties`.

    Forming XᵀX squares the condition number, and so doubles the digits lost. Factoring X = QR
    turns the equation into Rθ = Qᵀy, which is triangular.
    """
    height, n = cost.R.shape
    # The penalty is the squared error of n extra rows, each asking one weight to be 0.
    shrinkage = penalties / cost.m
    rows = np.zeros((len(penalties), n + height, n + 1))
    rows[:, n:, :n], rows[:, n:, n] = cost.R, cost.r
    rows[:, range(n), range(n)] = np.sqrt(shrinkage)
    R = triangular_factor(rows if penalties.any() else rows[:, n:])
    thetas = np.linalg.solve(R[:, :n, :n], R[:, :n, n:])[..., 0].astype(np.float64)
    costs = cost.mean_losses(thetas) + (thetas * shrinkage * thetas).sum(axis=1) / 2
    return list(map(Minimum, thetas, costs))


def without_rounding(cost: SummaryCost, design: Design) -> SummaryCost:
    """The cost with nothing in the directions that redundant columns only seem to reach."""
    U = np.linalg.svd(design.summary.reduced(design.standard)[0])[0]
    R = U.T @ cost.R
    R[design.redundancy.rank :] = 0
    return replace(cost, R=R, r=U.T @ cost.r)
