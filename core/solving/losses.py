"""What examples cost, given their scores z = w·x + b and their targets y, on many rows at once."""

import math
from typing import Protocol

import numpy as np

from ..common.arrays import Matrix, Vector, dot
from ..textbook import linear, logistic


class Marking(Protocol):
    def predict(self, z: Vector) -> Vector:
        """The model's output f."""

    def each(self, z: Vector, y: Vector) -> Vector:
        """The loss of each example."""


class Loss(Marking, Protocol):
    greatest_curvature: float

    def textbook(
        self, X: Matrix, y: Vector, penalty: Vector, theta: Vector
    ) -> tuple[float, Vector]:
        """The cost and its gradient, as the course writes them."""

    def total_and_errors(self, z: Vector, y: Vector) -> tuple[float, Vector]:
        """The summed loss, and each example's ∂loss/∂z. For both losses that is f − y."""

    def curvature(self, z: Vector) -> Vector:
        """Each example's ∂²loss/∂z²."""


class SquaredLoss:
    """½(f − y)², with f = z."""

    greatest_curvature = 1.0
    textbook = staticmethod(linear.cost_and_gradient)

    def predict(self, z: Vector) -> Vector:
        return z

    def each(self, z: Vector, y: Vector) -> Vector:
        losses = z - y
        losses *= losses  # In place, as a sweep's scores are many.
        losses /= 2
        return losses

    def total_and_errors(self, z: Vector, y: Vector) -> tuple[float, Vector]:
        errors = z - y
        return dot(errors, errors) / 2, errors

    def curvature(self, z: Vector) -> Vector:
        return np.ones_like(z)


class SquaredLossOfExp:
    """Squared error in the target's own units, where z and y are logarithms."""

    def predict(self, z: Vector) -> Vector:
        return np.exp(np.minimum(z, 300))  # Its square still fits in a float.

    def each(self, z: Vector, y: Vector) -> Vector:
        return (self.predict(z) - np.exp(y)) ** 2 / 2


class LogLoss:
    """−log f where y = 1, and −log(1 − f) where y = 0, with f = g(z)."""

    greatest_curvature = 0.25
    textbook = staticmethod(logistic.cost_and_gradient)

    def predict(self, z: Vector) -> Vector:
        return logistic.sigmoid(z)

    def each(self, z: Vector, y: Vector) -> Vector:
        wrongness = (1 - 2 * y) * z
        return np.maximum(wrongness, 0) + np.log1p(np.exp(-np.abs(z)))

    def total_and_errors(self, z: Vector, y: Vector) -> tuple[float, Vector]:
        # f is its nearer class, 0 or 1, give or take a doubt of g(−|z|). Keeping the two apart
        # keeps the digits of f − y when f is very near y, and needs one exponential for all.
        doubt = np.exp(-np.abs(z))
        factors = doubt + 1
        doubt /= factors
        nearer_class = ~np.signbit(z)
        errors = nearer_class - y
        total = dot(errors, z) + _sum_of_logs(factors)
        errors -= np.copysign(doubt, z, out=doubt)
        return total, errors

    def curvature(self, z: Vector) -> Vector:
        tail = np.exp(-np.abs(z))
        return tail / (1 + tail) ** 2  # f(1 − f)


def _sum_of_logs(factors: Vector) -> float:
    """Logarithms are slow, so multiply first: a thousand factors of at most 2 cannot overflow."""
    if len(factors) <= 1_000:
        return math.log(np.multiply.reduce(factors))
    return np.log(np.multiply.reduceat(factors, np.arange(0, len(factors), 1_000))).sum()
