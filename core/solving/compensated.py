"""Arithmetic that keeps what rounding would lose, using only ordinary floats."""

import numpy as np

from ..common.arrays import Matrix, Vector, power_of_two_above
from ..design.terms import Terms

Pair = tuple[np.ndarray, np.ndarray]


def two_sum(a: np.ndarray, b: np.ndarray | float) -> Pair:
    """a + b as it rounds, and the exact error of that (Knuth)."""
    total = a + b
    part_of_b = total - a
    return total, (a - (total - part_of_b)) + (b - part_of_b)


def two_product(a: np.ndarray, b: np.ndarray) -> Pair:
    """a × b as it rounds, and the exact error of that (Dekker)."""
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    product = a * b
    return product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low


def _halves(a: np.ndarray) -> Pair:
    spread = a * (2**27 + 1)
    high = spread - (spread - a)
    return high, a - high


def leading_bits(values: Vector, bits: int) -> Vector:
    """The values on a grid so coarse that the largest needs only `bits` bits."""
    grid = power_of_two_above(np.abs(values).max()) / 2.0**bits
    return np.rint(values / grid) * grid


def expansion_error(terms: Terms, X: Matrix, origin: Vector | None, expanded: Matrix) -> Matrix:
    """What rounding took from each entry of `terms.expand(X, origin)`."""
    error = np.zeros_like(expanded)
    if origin is not None:
        error[:, : terms.n] = two_sum(X, -origin)[1]
    for k, i, j in terms.products:
        a, b = expanded[:, i], expanded[:, j]
        error[:, k] = two_product(a, b)[1] + a * error[:, j] + error[:, i] * b
    return error
