"""The careful form of the normal equation."""

from dataclasses import replace

import numpy as np

from ..common.arrays import Matrix, triangular_factor
from ..design.design import Design
from .cost import SummaryCost
from .solution import Minimum

# Under this λ/m, the rounding in redundant columns would pull at their weights noticeably.
FAINT = 1e-8


def careful_normal_equation(cost: SummaryCost, penalties: Matrix) -> list[Minimum]:
    """Solve (XᵀX + λD) θ = Xᵀy, once for each row of `penalties`, without forming XᵀX.

    Forming it squares the condition number, and so doubles the digits lost.
    """
    shrinkages = penalties / cost.m
    alike = len(penalties) > 1 and (penalties[:, 1:] == penalties[:, -1:]).all()
    if alike and penalties[:, -1].any() and not penalties[:, 0].any():
        thetas = _by_svd(cost, shrinkages[:, -1:])
    else:
        thetas = _by_qr(cost, shrinkages)
    costs = cost.mean_losses(thetas) + (thetas * shrinkages * thetas).sum(axis=1) / 2
    return list(map(Minimum, thetas, costs.tolist()))


def _by_qr(cost: SummaryCost, shrinkages: Matrix) -> Matrix:
    """Factoring X = QR turns the equation into Rθ = Qᵀy, which is triangular."""
    height, n = cost.R.shape
    # The penalty is the squared error of n extra rows, each asking one weight to be 0.
    rows = np.zeros((len(shrinkages), n + height, n + 1))
    rows[:, n:, :n], rows[:, n:, n] = cost.R, cost.r
    rows[:, range(n), range(n)] = np.sqrt(shrinkages)
    R = triangular_factor(rows if shrinkages.any() else rows[:, n:])
    return np.linalg.solve(R[:, :n, :n], R[:, :n, n:])[..., 0].astype(np.float64)


def _by_svd(cost: SummaryCost, shrinkages: Matrix) -> Matrix:
    """Where every weight has the same λ, one factoring serves any number of λ."""
    # A summary's first row holds the means, which b alone can match; the others hold the spread.
    U, singular, Vt = np.linalg.svd(cost.R[1:, 1:], full_matrices=False)
    w = singular / (singular**2 + shrinkages) * (cost.r[1:] @ U) @ Vt
    return np.column_stack([cost.r[0] - w @ cost.R[0, 1:], w])


def without_rounding(cost: SummaryCost, design: Design) -> SummaryCost:
    """The cost with nothing in the directions that redundant columns only seem to reach."""
    first = int(design.intercept)
    U = np.linalg.svd(design.summary.reduced(design.standard)[0][first:])[0]
    R, r = cost.R.copy(), cost.r.copy()
    R[first:], r[first:] = U.T @ R[first:], U.T @ r[first:]
    R[design.redundancy.rank :] = 0
    return replace(cost, R=R, r=r)
