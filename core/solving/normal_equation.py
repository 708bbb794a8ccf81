"""The exact solution of least squares."""

import numpy as np

from ..common.arrays import Matrix, Vector, triangular_factor
from .cost import Cost


def normal_equation(cost: Cost) -> Vector:
    """Solve (XᵀX + λD) θ = Xᵀy, where D = diag(0, 1, …, 1).

    Nobody computes the inverse: forming XᵀX squares the condition number, and so doubles
    the digits lost. Factoring X = QR turns the equation into Rθ = Qᵀy, which is triangular.
    """
    return solve_for_penalties(cost.X, cost.y, cost.m * cost.penalty[None])[0]


def solve_for_penalties(X: Matrix, y: Vector, penalties: Matrix) -> Matrix:
    """One θ for each row of `penalties`, which holds the diagonal of λD."""
    m, n = X.shape
    # The penalty is the squared error of n extra rows, each asking one weight to be 0.
    rows = np.zeros((len(penalties), m + n, n + 1))
    rows[:, n:, :n], rows[:, n:, n] = X, y
    rows[:, range(n), range(n)] = np.sqrt(penalties)
    R = triangular_factor(rows if penalties.any() else rows[:, n:])
    return np.linalg.solve(R[:, :n, :n], R[:, :n, n:])[..., 0].astype(np.float64)


def smallest_solution(cost: Cost, rank: int) -> Vector:
    """Where XᵀX has no inverse: of all the best θ, the shortest (the pseudo-inverse's)."""
    U, singular, Vt = np.linalg.svd(cost.X, full_matrices=False)
    theta = Vt[:rank].T @ (U[:, :rank].T @ cost.y / singular[:rank])
    return np.where(cost.X.any(axis=0), theta, 0.0)
