"""The cost J: the mean loss plus the penalty. It is all that a solver sees."""

from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import BLOCK_CELLS, WIDEST_THREADED, Matrix, Rows, Vector, in_blocks
from ..common.lazy import lazy
from .losses import Loss

FEW_ROWS = 8_192


@dataclass(frozen=True, eq=False)
class Cost:
    """J(θ) = (1/m) Σ loss(θ·x, y) + (λ/2m) Σ wⱼ².

    X is the design matrix, with its column of ones. `penalty` holds λ/m for each
    weight, and 0 for the intercept.
    """

    X: Matrix
    y: Vector
    loss: Loss
    penalty: Vector
    m: int

    @lazy
    def penalised(self) -> bool:
        return bool(self.penalty.any())

    def evaluate(self, theta: Vector) -> tuple[float, Vector]:
        """J(θ), and its gradient (1/m) Xᵀ(f − y) + (λ/m) w."""
        total, slope = self._sums_over_all_rows(theta)
        if not self.penalised:
            return total / self.m, slope / self.m
        shrinkage = self.penalty * theta
        return total / self.m + shrinkage.dot(theta) / 2, slope / self.m + shrinkage

    def _sums(self, X: Matrix, y: Vector, theta: Vector) -> tuple[float, Vector]:
        total, errors = self.loss.total_and_errors(X @ theta, y)
        return total, errors @ X

    def _sums_over_all_rows(self, theta: Vector) -> tuple[float, Vector]:
        if len(self.y) <= FEW_ROWS or len(theta) > WIDEST_THREADED:
            return self._sums(self.X, self.y, theta)
        parts = in_blocks(lambda b: self._sums(self.X[b], self.y[b], theta), self.X.shape)
        return sum(total for total, _ in parts), np.sum([slope for _, slope in parts], axis=0)

    def values(self, thetas: Matrix) -> Vector:
        """J for each row of `thetas`."""
        groups = np.array_split(thetas, 1 + len(thetas) * len(self.y) // BLOCK_CELLS * 4)
        totals = [self.loss.each(group @ self.X.T, self.y).sum(axis=1) for group in groups]
        return np.concatenate(totals) / self.m + (thetas * self.penalty * thetas).sum(axis=1) / 2

    def weighted_rows(
        self, theta: Vector, block: slice = slice(None), dtype: type = np.float64
    ) -> Matrix:
        """√(W/m) X, where W holds each row's curvature."""
        X = self.X[block]
        weights = np.sqrt(self.loss.curvature(X @ theta) / self.m)
        return np.multiply(X, weights[:, None], dtype=dtype)

    def hessian(self, theta: Vector, dtype: type = np.float64) -> Matrix:
        """The curvature of J: (1/m) XᵀWX + (λ/m) D."""

        def square(block: slice) -> Matrix:
            rows = self.weighted_rows(theta, block, dtype)
            return rows.T @ rows

        return sum(in_blocks(square, self.X.shape), np.diag(self.penalty))

    def penalty_rows(self) -> Matrix:
        """Rows that, stacked under a design, add the penalty to its squared errors."""
        return np.diag(np.sqrt(self.penalty))[self.penalty > 0]

    def thinned(self) -> "Cost":
        """Estimated from every so-many-th row, keeping at least 50 for each parameter."""
        stride = min(self.m // (50 * self.X.shape[1]), 11)
        return self.on_rows(slice(None, None, stride)) if stride > 1 else self

    def on_rows(self, rows: Rows | slice) -> "Cost":
        """The same cost, estimated from some of the rows."""
        y = self.y[rows]
        return replace(self, X=self.X[rows].copy(order="K"), y=y, m=len(y))
