"""The cost J(θ) = (1/m) Σ loss + (λ/2m) Σ w², in its forms. It is all that a solver sees.

TextbookCost   the course's own formulas, for small tables
RowCost        the same sums in blocks and threads, for many rows
UnscaledCost   the same again, with θ scaled in place of rows that are too many to copy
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
    Tall,
    Unbuilt,
    Vector,
    dot,
    in_blocks,
    mapped,
    take_rows,
    triangular_factor,
)
from ..common.lazy import lazy
from ..design.basis import Basis
from ..design.design import Design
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
    def thin_root(self, theta: Vector) -> Matrix:
        """A small matrix whose square is about the curvature of the mean loss, (1/m) XᵀWX."""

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

    def hessian(self, theta: Vector) -> Matrix:
        """The curvature of J: (1/m) XᵀWX + (λ/m) D."""
        rows = self.thin_root(theta)
        return rows.T @ rows + np.diag(self.shrinkage)


@dataclass(frozen=True, eq=False)
class RowCost(Cost):
    """X is the design matrix, with its column of ones."""

    X: Tall
    y: Vector

    @property
    def m(self) -> int:
        return len(self.y)

    @property
    def cells(self) -> int:
        return self.m * self.X.shape[1]

    def mean_loss_and_slope(self, theta: Vector) -> tuple[float, Vector]:
        def sums(X: Matrix, y: Vector) -> tuple[float, Vector]:
            total, errors = self.loss.total_and_errors(X @ theta, y)
            return total, errors @ X

        m = len(self.y)
        if isinstance(self.X, np.ndarray) and (m <= FEW_ROWS or len(theta) > WIDEST_THREADED):
            total, slope = sums(self.X[:], self.y)
            return total / m, slope / m
        totals, slopes = zip(
            *in_blocks(lambda b: sums(self.X[b], self.y[b]), self.X.shape), strict=True
        )
        return sum(totals) / m, np.sum(slopes, axis=0) / m

    def scores(self, theta: Vector) -> Vector:
        return self.X @ theta

    def mean_losses(self, thetas: Matrix) -> Vector:
        def totals(block: slice) -> Vector:
            X, y = self.X[block], self.y[block]
            groups = np.array_split(thetas, 1 + len(thetas) * len(y) // BLOCK_CELLS * 4)
            return np.concatenate([self.loss.each(group @ X.T, y).sum(axis=1) for group in groups])

        return np.sum(in_blocks(totals, self.X.shape), axis=0) / self.m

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
        X = mapped(lambda rows: rows @ mix, self.X, mix.shape[1])
        return replace(self, X=X, penalty=np.zeros(mix.shape[1]))

    def on_rows(self, rows: Rows | slice) -> "RowCost":
        """The same cost, estimated from some of the rows. It keeps λ/m."""
        X, y = np.asfortranarray(take_rows(self.X, rows)), self.y[rows]
        return RowCost(self.loss, self.shrinkage * len(y), X, y)

    def thinned(self) -> "RowCost":
        """Estimated from every so-many-th row, with at least 50 for each parameter."""
        stride = min(self.m // (50 * self.X.shape[1]), max(11, self.cells // 1_000_000))
        return self.on_rows(slice(None, None, stride)) if stride > 1 else self


class TextbookCost(RowCost):
    X: Matrix

    def evaluate(self, theta: Vector) -> tuple[float, Vector]:
        return self.loss.textbook(self.X, self.y, self.penalty, theta)


@dataclass(frozen=True, eq=False)
class UnscaledCost(RowCost):
    """X is the `expanded` terms as the `basis` scales them, times any `mix`."""

    expanded: Tall
    basis: Basis
    mix: Matrix | None = None

    @classmethod
    def of(cls, loss: Loss, design: Design, basis: Basis, l2: float = 0.0) -> Self:
        expanded = design.expanded
        rows = (
            Unbuilt((design.examples.m, design.size), lambda b: basis.design(expanded[b])),
            design.examples.y,
        )
        return cls(loss, design.penalty(l2), *rows, *basis.near_zero(expanded))

    def _unmixed(self, theta: Vector) -> Vector:
        return theta if self.mix is None else self.mix @ theta

    def _unscaled(self, theta: Vector) -> tuple[float, Vector]:
        """b and w for the terms as they are."""
        first, unscaled = int(self.basis.intercept), self.basis.unscale(self._unmixed(theta))
        return unscaled[0] if first else 0.0, unscaled[first:]

    def scores(self, theta: Vector) -> Vector:
        return self.basis.combine(self.expanded, self._unmixed(theta))

    def mean_loss_and_slope(self, theta: Vector) -> tuple[float, Vector]:
        basis, (b, w) = self.basis, self._unscaled(theta)

        def sums(block: slice) -> Vector:
            terms = self.expanded[block]
            total, errors = self.loss.total_and_errors(terms @ w + b, self.y[block])
            return np.append([total, errors.sum()], errors @ terms)

        means = np.sum(in_blocks(sums, self.expanded.shape), axis=0) / self.m
        means[2:] = (means[2:] - means[1] * basis.shift) / basis.scale
        slope = means[2 - basis.intercept :]
        return means[0], slope if self.mix is None else slope @ self.mix

    def hessian(self, theta: Vector, dtype: type = np.float64) -> Matrix:
        if dtype is np.float64:  # Unscaled squares could overflow.
            return super().hessian(theta)
        basis, (b, w) = self.basis, self._unscaled(theta)

        def square(block: slice) -> Matrix:
            terms = self.expanded[block]
            weights: Vector = np.sqrt(self.loss.curvature(terms @ w + b), dtype=dtype)
            rows: Matrix = terms.astype(dtype)
            rows -= basis.shift.astype(dtype)
            rows *= weights[:, None]
            edge = np.append(dot(weights, weights), weights @ rows)
            return np.vstack([edge, np.column_stack([edge[1:], rows.T @ rows])])

        scale, first = np.append(1, basis.scale), 1 - basis.intercept
        H = np.sum(in_blocks(square, self.expanded.shape), axis=0, dtype=float) / self.m
        H = (H / scale / scale[:, None])[first:, first:]
        return (H if self.mix is None else self.mix.T @ H @ self.mix) + np.diag(self.shrinkage)

    def mixed(self, mix: Matrix) -> Self:
        return replace(super().mixed(mix), mix=mix)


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

    def thin_root(self, theta: Vector) -> Matrix:
        return self.R

    def mixed(self, mix: Matrix) -> Self:
        return replace(self, R=self.R @ mix, penalty=np.zeros(mix.shape[1]))
