"""Array types, and passes over many rows in blocks that fit the processor's cache."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Result = TypeVar("Result")

EPSILON = float(np.finfo(np.float64).eps)
BLOCK_CELLS = 200_000
# BLAS spreads a wide block over the cores by itself; a narrow one needs our threads.
WIDEST_THREADED = 64

_threads = ThreadPoolExecutor(min(4, os.cpu_count() or 1), thread_name_prefix="blocks")


def in_blocks(
    work: Callable[[slice], Result], shape: tuple[int, ...], most_rows: int = 16_384
) -> list[Result]:
    """`work` applied to each block of rows of a matrix of this shape, in order."""
    m, width = shape
    size = min(most_rows, max(BLOCK_CELLS // max(width, 1), 4_096))
    if m <= size:
        return [work(slice(0, m))]
    blocks = [slice(start, min(start + size, m)) for start in range(0, m, size)]
    if width > WIDEST_THREADED:
        return [work(block) for block in blocks]
    # A new thread does not inherit what the caller chose to do about overflow.
    with_same_errors = np.errstate(**np.geterr())(work)
    return list(_threads.map(with_same_errors, blocks))


def power_of_two_above(size: Vector | float) -> Vector:
    """The next power of two. Dividing by one changes no digit of a float."""
    return np.ldexp(1.0, np.frexp(size)[1])


def root_mean_square(values: Vector) -> float:
    """√(mean of squares), also where the squares themselves would overflow."""
    with np.errstate(over="ignore"):
        plain = float(np.sqrt(np.einsum("i,i", values, values) / len(values)))
    if 1e-140 < plain < 1e140:
        return plain
    unit = float(np.abs(values).max()) or 1.0
    return unit * float(np.sqrt(np.mean((values / unit) ** 2)))


def sample_rows(m: int, most: int, seed: int = 0) -> Rows:
    """All of m rows, or a seeded sample of `most` of them, in their own order."""
    if m <= most:
        return np.arange(m)
    return np.sort(np.random.default_rng(seed).choice(m, most, replace=False))
