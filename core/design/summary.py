"""One pass over the rows, after which least squares never needs them again.

Squared error depends on the rows only through their means and covariances. So it can be had
from the means and a small factor R with RᵀR = covariance, at a price that does not grow with m.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import (
    Matrix,
    Rows,
    Tall,
    Unbuilt,
    Vector,
    in_blocks,
    power_of_two_above,
    tall_factor,
    triangular_factor,
)
from .basis import Basis
from .terms import Terms

# Forming XᵀX loses about log₁₀(condition) digits, so it is only trusted this far.
WORST_FAST_CONDITION = 1e4
# Up to here its factor is still good enough to take the likeness out of the columns.
WORST_SECOND_PASS_CONDITION = 1e11
FEWEST_FOR_SECOND_PASS = 2_000


@dataclass(frozen=True, eq=False)
class Summary:
    """The terms and then y, over m rows. Each mean is pivot + offset, to keep its digits.

    `condition` is that of the scaled XᵀX, where that has been formed.
    The terms are those of x − `origin`, if there is one.
    """

    m: int
    pivot: Vector
    offset: Vector
    sigma: Vector
    factor: Matrix
    condition: float | None = None
    origin: Vector | None = None

    @property
    def mean(self) -> Vector:
        return self.pivot + self.offset

    def reduced(self, basis: Basis) -> tuple[Matrix, Vector]:
        """A small R and r for which ‖Rθ − r‖² is the mean of (Xθ − y)², whatever θ is."""
        both = np.zeros((1 + len(self.factor), 1 + len(self.pivot)))
        both[0, 0] = 1
        both[0, 1:] = self.pivot
        both[0, 1:-1] -= basis.shift
        both[0, 1:] += self.offset
        both[1:, 1:] = self.factor
        both[:, 1:-1] /= basis.scale
        return np.ascontiguousarray(both[:, 1 - basis.intercept : -1]), both[:, -1].copy()

    def of_first(self, terms: Terms) -> "Summary":
        """That of a lower degree, whose terms are the first of these."""
        kept = np.array([*range(len(terms)), -1])
        pivot, origin = self.pivot[kept], self.origin
        if origin is not None and not terms.products:  # A straight line is never centred.
            pivot, origin = pivot + np.append(origin, 0), None
        columns = self.offset[kept], self.sigma[kept], self.factor[:, kept]
        return Summary(self.m, pivot, *columns, origin=origin)

    def for_class(self, share: float) -> "Summary":
        """With a y that is 1 in this share of the rows. How it goes with the terms is unknown."""
        pivot, offset, sigma, factor = map(
            np.copy, (self.pivot, self.offset, self.sigma, self.factor)
        )
        pivot[-1], offset[-1], sigma[-1] = share, 0, np.sqrt(share * (1 - share))
        factor[:, -1] = np.nan
        return replace(self, pivot=pivot, offset=offset, sigma=sigma, factor=factor)

    def recentred(self, terms: Terms) -> "Summary":
        """With the origin moved to these rows' own mean. New terms are sums of the old ones."""
        if self.origin is None:
            return self
        move = np.zeros(terms.n)
        move[list(terms.numeric)] = self.mean[list(terms.numeric)]
        new = np.eye(len(terms) + 2)
        new[:-1, :-1] = terms.multiply_out(new[:-1, :-1], move)
        mean, factor = new[1:] @ np.append(1, self.mean), self.factor @ new[1:, 1:].T
        sigma = np.hypot.reduce(factor, axis=0, initial=0)
        moved = replace(self, pivot=mean, offset=0 * mean, sigma=sigma, factor=factor)
        return replace(moved, condition=None, origin=self.origin + move)


def pooled(parts: Sequence[Summary]) -> Summary:
    """Several sets of rows together: the spread within each, and the spread of their means."""
    first, m = parts[0], sum(part.m for part in parts)
    shares = np.array([part.m / m for part in parts])
    offsets = np.array([part.pivot - first.pivot + part.offset for part in parts])
    offset = shares @ offsets
    within = [np.sqrt(share) * part.factor for share, part in zip(shares, parts, strict=True)]
    between = np.sqrt(shares)[:, None] * (offsets - offset)
    factor = triangular_factor(np.vstack([*within, between]))
    sigma = np.hypot.reduce(factor, axis=0, initial=0)
    return Summary(m, first.pivot, offset, sigma, factor, origin=first.origin)


def summarise(X: Tall, y: Vector, origin: Vector | None = None) -> Summary:
    with np.errstate(all="ignore"):
        fast = _by_cholesky(X, y) if len(y) > X.shape[1] + 1 else None
    summary = fast or _by_qr(X, y)
    return summary if origin is None else replace(summary, origin=origin)


def column_extent(X: Tall) -> tuple[Vector, Vector]:
    def ends(block: slice) -> tuple[Vector, Vector]:
        rows = X[block]
        return rows.min(axis=0), rows.max(axis=0)

    least, greatest = zip(*in_blocks(ends, X.shape), strict=True)
    return np.min(least, axis=0), np.max(greatest, axis=0)


def column_means(X: Tall) -> Vector:
    return np.sum(in_blocks(lambda block: X[block].sum(axis=0), X.shape), axis=0) / len(X)


def _by_cholesky(X: Tall, y: Vector) -> Summary | None:
    """The fast way, through XᵀX. None where that would cost digits."""
    n = X.shape[1]
    pivot, moments = _moments(X, y)
    offset = moments[-1, :-1]
    covariance = moments[:-1, :-1] - offset[:, None] * offset
    variance = covariance.diagonal()
    if not ((variance > moments.diagonal()[:-1] / 16) & (variance > 1e-280)).all():
        return None
    sigma = np.sqrt(variance)
    correlation = covariance / sigma / sigma[:, None]
    curvatures = np.linalg.eigvalsh(correlation[:n, :n])
    least, greatest = (curvatures[0], curvatures[-1]) if n else (1, 1)
    is_long = len(y) >= FEWEST_FOR_SECOND_PASS
    is_sharp = greatest < WORST_FAST_CONDITION * least
    if not (is_sharp or (is_long and greatest < WORST_SECOND_PASS_CONDITION * least)):
        return None

    # An exact fit would leave nothing to factor in y's corner, so 1 is lent to it.
    correlation[n, n] += 1
    factor = np.linalg.cholesky(correlation).T
    if not is_sharp:
        return _by_second_pass(X, y, pivot, factor[:n, :n] * sigma[:n], greatest / least)
    unexplained = factor[n, n] ** 2 - 1
    if unexplained < 1e-4:  # Too small to get by subtraction: measure it on the rows.
        w = np.linalg.solve(factor[:n, :n], factor[:n, n]) / sigma[:n]

        def errors(block: slice) -> Vector:
            return (X[block] - pivot[:n]) @ w - (y[block] - pivot[n]) / sigma[n]

        unexplained = np.concatenate(in_blocks(errors, X.shape)).var()
    factor[n, n] = np.sqrt(unexplained)
    return Summary(len(y), pivot, offset, sigma, factor * sigma, greatest / least)


def _by_second_pass(X: Tall, y: Vector, pivot: Vector, rough: Matrix, condition: float) -> Summary:
    """Dividing by a `rough` factor leaves columns so unalike that their XᵀX loses nothing."""
    n, inverse = len(rough), np.linalg.inv(rough)
    unalike = summarise(Unbuilt((len(y), n), lambda rows: (X[rows] - pivot[:n]) @ inverse), y)
    factor = np.column_stack([unalike.factor[:, :n] @ rough, unalike.factor[:, n]])
    pivot = np.append(pivot[:n], unalike.pivot[n])
    offset = np.append(unalike.mean[:n] @ rough, unalike.offset[n])
    return Summary(len(y), pivot, offset, np.hypot.reduce(factor, axis=0), factor, condition)


def _moments(X: Tall, y: Vector) -> tuple[Vector, Matrix]:
    """A pivot near the middle of [X y], and the mean products of [X y 1] about that pivot."""
    m, n = X.shape
    stride = 1 + m // 128
    sample = X[::stride]
    pivot = np.zeros(n + 1)
    pivot[:n], pivot[n] = sample.sum(axis=0) / len(sample), y[::stride].sum() / len(sample)
    # Columns that already straddle zero can be multiplied where they lie, with no copy.
    in_place = m > 1_000 and bool((np.abs(pivot[:n]) <= 2.5 * sample.std(axis=0)).all())
    if in_place:
        pivot[:n] = 0

    def products(block: slice) -> Matrix:
        x = X[block] if in_place else X[block] - pivot[:n]
        last = np.ones((2, len(x)))
        np.subtract(y[block], pivot[n], out=last[0])
        sums = np.empty((n + 2, n + 2))
        sums[:n, :n], sums[n:, :n], sums[n:, n:] = x.T @ x, last @ x, last @ last.T
        sums[:n, n:] = sums[n:, :n].T
        return sums

    first, *others = in_blocks(products, X.shape)
    return pivot, sum(others, first) / m


def _by_qr(X: Tall, y: Vector) -> Summary:
    """The careful way, for constant, redundant, huge or tiny columns, and for few rows."""
    least, greatest = column_extent(X)
    least, greatest = np.append(least, y.min()), np.append(greatest, y.max())
    # The mean of a constant column can be off by a rounding; clipping makes it exact.
    pivot = np.clip(np.append(column_means(X), y.mean()), least, greatest)
    unit = power_of_two_above(greatest - least)

    def centred(block: Rows | slice) -> Matrix:
        rows = np.ones((len(y[block]), len(pivot) + 1), order="F")
        rows[:, 1:-1], rows[:, -1] = X[block], y[block]
        rows[:, 1:] -= pivot
        rows[:, 1:] /= unit
        return rows

    R = tall_factor(Unbuilt((len(y), len(pivot) + 1), centred))
    R = R[:, 1:] / R[0, 0]
    return Summary(len(y), pivot, R[0] * unit, np.linalg.norm(R[1:], axis=0) * unit, R[1:] * unit)
