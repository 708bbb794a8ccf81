"""The cost J(θ) = (1/m) Σ loss + (λ/2m) Σ w², in its forms. It is all that a solver sees.

TextbookCost   the course's own formulas, for small tables
RowCost        the same sums in blocks and threads, for many rows
SummaryCost    squared error from a summary, with no rows at all
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..common.arrays import (
    BLOCK_CELLS,
    WIDEST_THREADED,
    Matrix,
    Rows,
    Vector,
    in_blocks,
    triangular_factor,
)
from ..common.lazy import lazy
from .losses import Loss

FEW_ROWS = 8_192


@dataclass(frozen=True, eq=False)
class Cost(ABC):
    """`penalty` holds λ for each weight, and 0 for the intercept."""

    loss: Loss
    penalty: Vector

    @property
    @abstractmethod
    def m(self) -> int:
        """The number of examples."""

    @property
    @abstractmethod
    def cells(self) -> int:
        """How many numbers one gradient has to read."""

    @abstractmethod
    def mean_loss_and_slope(self, theta: Vector) -> tuple[float, Vector]:
        """J and its gradient, without the penalty."""

    @abstractmethod
    def mean_losses(self, thetas: Matrix) -> Vector:
        """J without the penalty, for each row of `thetas`."""

    @abstractmethod
    def weighted_rows(self, theta: Vector) -> Matrix:
        """A matrix whose square is the curvature of the mean loss, (1/m) XᵀWX."""

    @abstractmethod
    def mixed(self, mix: Matrix) -> Self:
        """The mean loss as a function of v, where θ = mix @ v."""

    @lazy
    def shrinkage(self) -> Vector:
        """λ/m: how hard the penalty pulls at each parameter."""
        return self.penalty / self.m

    @lazy
    def penalised(self) -> bool:
        return bool(self.penalty.any())

    def evaluate(self, theta: Vector) -> tuple[float, Vector]:
        """J(θ), and its gradient (1/m) Xᵀ(f − y) + (λ/m) w."""
        mean_loss, slope = self.mean_loss_and_slope(theta)
        if not self.penalised:
            return mean_loss, slope
        pull = self.shrinkage * theta
        return mean_loss + pull.dot(theta) / 2, slope + pull

    def penalties(self, thetas: Matrix) -> Vector:
        """What the penalty adds to J, for each row of `thetas`."""
        return (thetas * self.shrinkage * thetas).sum(axis=1) / 2

    def values(self, thetas: Matrix) -> Vector:
        """J for each row of `thetas`."""
        return self.mean_losses(thetas) + self.penalties(thetas)

    def penalty_rows(self) -> Matrix:
        """Rows that, stacked under the weighted ones, add the penalty's curvature."""
        return np.diag(np.sqrt(self.shrinkage))[self.penalty > 0]

    def thin_root(self, theta: Vector) -> Matrix:
        """A small matrix with about the same square as the weighted rows."""
        return self.weighted_rows(theta)

    def hessian(self, theta: Vector) -> Matrix:
        """The curvature of J: (1/m) XᵀWX + (λ/m) D."""
        rows = self.weighted_rows(theta)
        return rows.T @ rows + np.diag(self.shrinkage)


@dataclass(frozen=True, eq=False)
class RowCost(Cost):
    """X is the design matrix, with its column of ones."""

    X: Matrix
    y: Vector

    @property
    def m(self) -> int:
        return len(self.y)

    @property
    def cells(self) -> int:
        return self.X.size

    def mean_loss_and_slope(self, theta: Vector) -> tuple[float, Vector]:
        def sums(X: Matrix, y: Vector) -> tuple[float, Vector]:
            total, errors = self.loss.total_and_errors(X @ theta, y)
            return total, errors @ X

        m = len(self.y)
        if m <= FEW_ROWS or len(theta) > WIDEST_THREADED:
            total, slope = sums(self.X, self.y)
            return total / m, slope / m
        totals, slopes = zip(
            *in_blocks(lambda b: sums(self.X[b], self.y[b]), self.X.shape), strict=True
        )
        return sum(totals) / m, np.sum(slopes, axis=0) / m

    def mean_losses(self, thetas: Matrix) -> Vector:
        groups = np.array_split(thetas, 1 + len(thetas) * self.m // BLOCK_CELLS * 4)
        totals = [self.loss.each(group @ self.X.T, self.y).sum(axis=1) for group in groups]
        return np.concatenate(totals) / self.m

    def weighted_rows(
        self, theta: Vector, block: slice = slice(None), dtype: type = np.float64
    ) -> Matrix:
        X = self.X[block]
        weights = np.sqrt(self.loss.curvature(X @ theta) / self.m)
        return np.multiply(X, weights[:, None], dtype=dtype)

    def thin_root(self, theta: Vector) -> Matrix:
        stride = 1 + self.m // max(20_000, 20 * len(theta))
        return triangular_factor(self.on_rows(slice(None, None, stride)).weighted_rows(theta))

    def hessian(self, theta: Vector, dtype: type = np.float64) -> Matrix:
        def square(block: slice) -> Matrix:
            rows = self.weighted_rows(theta, block, dtype)
            return rows.T @ rows

        return sum(in_blocks(square, self.X.shape), np.diag(self.shrinkage))

    def mixed(self, mix: Matrix) -> Self:
        return replace(self, X=self.X @ mix, penalty=np.zeros(mix.shape[1]))

    def on_rows(self, rows: Rows | slice) -> Self:
        """The same cost, estimated from some of the rows. It keeps λ/m."""
        y = self.y[rows]
        return replace(self, X=self.X[rows].copy(order="K"), y=y, penalty=self.shrinkage * len(y))

    def thinned(self) -> Self:
        """Estimated from every so-many-th row, keeping at least 50 for each parameter."""
        stride = min(self.m // (50 * self.X.shape[1]), 11)
        return self.on_rows(slice(None, None, stride)) if stride > 1 else self


class TextbookCost(RowCost):
    def evaluate(self, theta: Vector) -> tuple[float, Vector]:
        return self.loss.textbook(self.X, self.y, self.penalty, theta)


@dataclass(frozen=True, eq=False)
class SummaryCost(Cost):
    """‖Rθ − r‖² is the mean of (Xθ − y)² over the `rows` examples that R and r sum up."""

    R: Matrix
    r: Vector
    rows: int

    @property
    def m(self) -> int:
        return self.rows

    @property
    def cells(self) -> int:
        return self.R.size

    def mean_loss_and_slope(self, theta: Vector) -> tuple[float, Vector]:
        gaps = self.R @ theta - self.r
        return gaps.dot(gaps) / 2, gaps @ self.R

    def mean_losses(self, thetas: Matrix) -> Vector:
        return ((thetas @ self.R.T - self.r) ** 2).sum(axis=1) / 2

    def weighted_rows(self, theta: Vector) -> Matrix:
        return self.R

    def mixed(self, mix: Matrix) -> Self:
        return replace(self, R=self.R @ mix, penalty=np.zeros(mix.shape[1]))
