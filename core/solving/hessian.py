"""Solving H·step = ∇J, the linear algebra of one Newton step."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from ..common.arrays import Matrix, Vector, in_blocks, pivoted_qr
from .cost import RowCost

MANY_ROWS, MANY_PRODUCTS = 4_000, 2_000_000

# From a gradient to the Newton step H⁻¹∇J.
Solve = Callable[[Vector], Vector]


def is_dear(m: int, size: int) -> bool:
    """Whether H takes long enough to be worth doing without."""
    return m >= MANY_ROWS or m * size**2 >= MANY_PRODUCTS


def hessian_solver(cost: RowCost, theta: Vector) -> Solve:
    # H only steers; the gradient decides where the steps end. So where H is dear, half the
    # precision is tried first, as it is twice as quick.
    precisions: list[tuple[type, float]] = [(np.float32, 1e3)] if is_dear(*cost.X.shape) else []
    for dtype, worst_condition in [*precisions, (np.float64, 1e10)]:
        with np.errstate(all="ignore"):
            if solve := by_cholesky(cost.hessian(theta, dtype), worst_condition):
                return solve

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


def by_cholesky(H: Matrix, worst_condition: float) -> Solve | None:
    with suppress(np.linalg.LinAlgError):
        size = np.sqrt(H.diagonal())
        root = np.linalg.inv(np.linalg.cholesky(H / size / size[:, None]))
        if np.abs(root).max() ** 2 < worst_condition:
            return partial(_times_square, root / size)
    return None


def corrected(solve: Solve, move: Vector, change: Vector) -> Solve:
    """An old H, made to agree that this move of θ gave this change of the gradient (BFGS)."""
    bend = move @ change
    if not bend > 0:
        return solve

    def new_solve(gradient: Vector) -> Vector:
        along = move @ gradient / bend
        rest = solve(gradient - along * change)
        return rest + (along - change @ rest / bend) * move

    return new_solve


def _times_square(root: Matrix, gradient: Vector) -> Vector:
    """H⁻¹∇J, where H⁻¹ = rootᵀ root."""
    return root.T @ (root @ gradient)
