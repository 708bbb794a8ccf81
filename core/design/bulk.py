"""Measuring from where most of the rows are.

One far row, or the powers of a skewed column, drag the mean and σ so far that z-scores squash
all the other rows together. The median, and the typical distance from it, stay with them.
"""

import numpy as np

from ..common.arrays import Matrix, Tall, Vector, take_rows
from .basis import Basis
from .terms import Terms

ROWS_LOOKED_AT = 200


def median_and_spread(X: Tall, sigma: Vector) -> tuple[Vector, Vector]:
    """Each column's median, and the median distance from it of the cells that are not on it."""
    sample = take_rows(X, np.arange(0, len(X), 1 + len(X) // ROWS_LOOKED_AT))
    median = np.sort(sample, axis=0)[len(sample) // 2]
    distances = np.sort(np.abs(sample - median), axis=0)
    middle = (len(sample) - 1 + (distances == 0).sum(axis=0)) // 2
    spread = distances[middle, np.arange(X.shape[1])]
    return median, np.where(spread > 0, spread, np.where(sigma > 0, sigma, 1.0))


def bulk_basis(terms: Terms, X: Tall, sigma: Vector, intercept: bool) -> Basis:
    """Terms that are 0 at the median row, and about 1 in size for most others."""
    median, spread = median_and_spread(X, sigma)
    if not intercept:
        median, spread = 0 * median, np.abs(median) + spread
    scale = terms.expand(spread[None], None)[0]
    if terms.products and intercept:
        return Basis(terms, median, 0 * scale, scale, intercept)
    return Basis(terms, None, terms.expand(median[None], None)[0], scale, intercept)


def at_own_scale(rows: Matrix) -> Matrix:
    """Each row divided by its largest entry, so that none outweighs the others."""
    size = np.abs(rows).max(axis=1, keepdims=True)
    return rows / np.where(size > 0, size, 1.0)
