"""Solving H·step = ∇J, the linear algebra of one Newton step."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from ..common.arrays import Matrix, Vector, in_blocks, pivoted_qr
from .cost import RowCost

MANY_ROWS = 4_000

Solve = Callable[[Vector], Vector]


def hessian_solver(cost: RowCost, theta: Vector) -> Solve:
    """A function that turns a gradient into the Newton step H⁻¹∇J."""
    # H only steers; the gradient decides where the steps end. So on many rows, where half
    # the precision is twice as quick, that is tried first.
    precisions: list[tuple[type, float]] = [(np.float32, 1e3)] if cost.m >= MANY_ROWS else []
    for dtype, worst_condition in [*precisions, (np.float64, 1e10)]:
        with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
            H = cost.hessian(theta, dtype)
            size = np.sqrt(H.diagonal())
            root = np.linalg.inv(np.linalg.cholesky(H / size / size[:, None]))
            if np.abs(root).max() ** 2 < worst_condition:
                return partial(_times_square, root / size)

    # H is nearly singular, so work from the weighted rows, which hold twice its digits.
    def squeezed(block: slice) -> Matrix:
        rows = cost.weighted_rows(theta, block)
        if len(rows) == cost.m:
            return rows
        _, R, order = pivoted_qr(rows)
        return R[:, np.argsort(order)]

    _, R, order = pivoted_qr(np.vstack([*in_blocks(squeezed, cost.X.shape), cost.penalty_rows()]))
    pivots = np.abs(R.diagonal())
    rank = np.count_nonzero(pivots > 1e-15 * min(pivots[0], 1))
    root = np.zeros((rank, len(theta)))
    root[:, order[:rank]] = np.linalg.inv(R[:rank, :rank]).T
    return partial(_times_square, root)


def _times_square(root: Matrix, gradient: Vector) -> Vector:
    """H⁻¹∇J, where H⁻¹ = rootᵀ root."""
    return root.T @ (root @ gradient)
