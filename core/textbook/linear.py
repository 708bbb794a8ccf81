"""Linear regression: the model f = w·x + b, its cost, and the normal equation."""

import numpy as np

from ..common.arrays import Matrix, Vector


def cost_and_gradient(X: Matrix, y: Vector, penalty: Vector, theta: Vector) -> tuple[float, Vector]:
    """J = (1/2m) Σ (f − y)² + (λ/2m) Σ w², and ∇J = (1/m) Xᵀ(f − y) + (λ/m) w."""
    m = len(y)
    f = X @ theta
    errors = f - y
    J = (errors @ errors + penalty @ theta**2) / (2 * m)
    gradient = (X.T @ errors + penalty * theta) / m
    return float(J), gradient


def normal_equation(X: Matrix, y: Vector, penalty: Vector) -> Vector:
    """The gradient is zero where (XᵀX + λD) θ = Xᵀy, with D = diag(0, 1, …, 1).

    Solving that is quicker than computing the inverse, and loses fewer digits.
    """
    return np.asarray(np.linalg.solve(X.T @ X + np.diag(penalty), X.T @ y))
