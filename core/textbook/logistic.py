"""Logistic regression: the model f = g(w·x + b), its cost, and Newton's method."""

from collections.abc import Iterator

import numpy as np

from ..common.arrays import Matrix, Vector


def sigmoid(z: Vector) -> Vector:
    """g(z) = 1 / (1 + e⁻ᶻ), the probability that y is 1."""
    return 1 / (1 + np.exp(np.minimum(-z, 700)))  # Much past e⁷⁰⁰, a float overflows.


def log_loss(z: Vector, y: Vector) -> Vector:
    """−log f where y = 1, and −log(1 − f) where y = 0.

    These equal log(1 + e⁻ᶻ) and log(1 + eᶻ), which still work when f rounds to 0 or 1.
    """
    return np.logaddexp(0, np.where(y == 1, -z, z))


def cost_and_gradient(X: Matrix, y: Vector, penalty: Vector, theta: Vector) -> tuple[float, Vector]:
    """J = (1/m) Σ loss + (λ/2m) Σ w². The gradient is linear regression's, with another f."""
    m = len(y)
    z = X @ theta
    f = sigmoid(z)
    J = (log_loss(z, y).sum() + penalty @ theta**2 / 2) / m
    gradient = (X.T @ (f - y) + penalty * theta) / m
    return J, gradient


def hessian(X: Matrix, penalty: Vector, theta: Vector) -> Matrix:
    """The curvature of J: H = (1/m) (XᵀWX + λD), where W holds each example's f(1 − f)."""
    f = sigmoid(X @ theta)
    return (X.T * (f * (1 - f)) @ X + np.diag(penalty)) / len(X)


def newton(X: Matrix, y: Vector, penalty: Vector) -> Iterator[tuple[Vector, float]]:
    """Repeat θ ← θ − H⁻¹∇J from zeros, yielding each new θ and its cost, until θ settles.

    Logistic regression has no normal equation, but each of these steps solves a weighted one.
    Where the classes separate there is no lowest cost, and θ never settles.
    """
    theta = np.zeros(X.shape[1])
    J, gradient = cost_and_gradient(X, y, penalty, theta)
    while True:
        step = np.linalg.solve(hessian(X, penalty, theta), gradient)
        settled = np.abs(X @ step).max() < 1e-8
        new_J, gradient = cost_and_gradient(X, y, penalty, theta - step)
        while new_J > J + 1e-12:  # The step overshot.
            step = step / 2
            new_J, gradient = cost_and_gradient(X, y, penalty, theta - step)
        theta, J = theta - step, new_J
        yield theta, J
        if settled:
            return
