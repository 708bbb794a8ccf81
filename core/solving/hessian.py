"""Solving H·step = ∇J, the linear algebra of one Newton step."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from ..common.arrays import Matrix, Vector, triangular_factor
from .cost import Cost

MANY_ROWS = 4_000

Solve = Callable[[Vector], Vector]


def hessian_solver(cost: Cost, theta: Vector, rank: int | None = None) -> Solve:
    """A function that turns a gradient into the Newton step H⁻¹∇J."""
    # H only steers; the gradient decides where the steps end. So on many rows, where half
    # the precision is twice as quick, that is tried first.
    precisions: list[tuple[type, float]] = [(np.float32, 1e3)] if cost.m >= MANY_ROWS else []
    precisions.append((np.float64, 1e10))
    for dtype, worst_condition in precisions if rank is None else []:
        with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
            H = cost.hessian(theta, dtype)
            size = np.sqrt(H.diagonal())
            lower = np.linalg.cholesky(H / size / size[:, None])
            if lower.diagonal().min() ** -2 < worst_condition:
                return partial(_times_square, np.linalg.inv(lower) / size)

    # H is nearly singular, so work from the weighted rows, which hold twice its digits.
    rows = np.vstack([cost.weighted_rows(theta), cost.penalty_rows()])
    size = np.abs(rows).max(axis=0) if rank is None else np.ones(len(theta))
    size[size == 0] = 1
    _, singular, Vt = np.linalg.svd(triangular_factor(rows / size), full_matrices=False)
    kept = np.flatnonzero(singular[:rank] > 1e-14 * singular[0])
    return partial(_times_square, Vt[kept] / singular[kept, None] / size)


def _times_square(root: Matrix, gradient: Vector) -> Vector:
    """H⁻¹∇J, where H⁻¹ = rootᵀ root."""
    return root.T @ (root @ gradient)
