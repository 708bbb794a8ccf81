"""Array types, and passes over many rows in blocks that fit the processor's cache."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Result = TypeVar("Result")

EPSILON = float(np.finfo(np.float64).eps)
BLOCK_CELLS, FEWEST_BLOCK_ROWS = 360_000, 4_096
# BLAS spreads a wide block over the cores by itself; a narrow one needs a second thread.
WIDEST_THREADED = 64
# A matrix of up to this many numbers is built once and kept.
MOST_KEPT_CELLS = 2_000_000

_threads = ThreadPoolExecutor(2, thread_name_prefix="blocks")


def in_blocks(
    work: Callable[[slice], Result], shape: tuple[int, ...], most_rows: int = 17_000
) -> list[Result]:
    """`work` applied to each block of rows of a matrix of this shape, in order."""
    m, width = shape
    size = min(most_rows, max(BLOCK_CELLS // max(width, 1), FEWEST_BLOCK_ROWS))
    if m <= size:
        return [work(slice(0, m))]
    blocks = [slice(start, min(start + size, m)) for start in range(0, m, size)]
    if width > WIDEST_THREADED:
        return [work(block) for block in blocks]

    # A new thread does not inherit what the caller chose to do about overflow.
    errors = np.geterr()

    def work_through(share: list[slice]) -> list[Result]:
        with np.errstate(**errors):
            return [work(block) for block in share]

    middle = len(blocks) // 2
    second_half = _threads.submit(work_through, blocks[middle:])
    first_half = work_through(blocks[:middle])
    # If the other threads are all busy with someone else's rows, do not wait for them.
    rest = work_through(blocks[middle:]) if second_half.cancel() else second_half.result()
    return first_half + rest


@dataclass(frozen=True, eq=False)
class Unbuilt:
    """A matrix that is never held whole. Asking for some of its rows builds just those."""

    shape: tuple[int, int]
    build: Callable[[Rows | slice], Matrix]

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: Rows | slice) -> Matrix:
        return self.build(rows)

    def __matmul__(self, weights: Vector) -> Vector:
        return np.concatenate(in_blocks(lambda block: self[block] @ weights, self.shape))


# Code that takes one of these reads it a block at a time.
Tall = Matrix | Unbuilt


def tall(shape: tuple[int, int], build: Callable[[Rows | slice], Matrix]) -> Tall:
    """The matrix whose rows `build` makes, left unbuilt if it is too large to keep."""
    return build(slice(None)) if shape[0] * shape[1] <= MOST_KEPT_CELLS else Unbuilt(shape, build)


def mapped(change: Callable[[Matrix], Matrix], matrix: Tall, width: int) -> Tall:
    """`change(matrix)`, for a change that treats each row by itself."""
    return tall((len(matrix), width), lambda rows: change(take_rows(matrix, rows)))


def dot(a: Vector, b: Vector) -> float:
    """a·b. BLAS would wake its threads for a long one, which stalls when the cores are busy."""
    return a.dot(b) if len(a) <= 10_000 else np.einsum("i,i", a, b)


def triangular_factor(rows: Matrix) -> Matrix:
    """R of rows = QR. It is small, and RᵀR equals rowsᵀrows without the loss of forming that."""
    return np.asarray(np.linalg.qr(rows, mode="r"))


def tall_factor(matrix: Tall) -> Matrix:
    """The same from blocks of rows: the factor of their factors is that of the whole."""
    most_rows = max(2_048, 4 * matrix.shape[1])
    factors = in_blocks(lambda block: triangular_factor(matrix[block]), matrix.shape, most_rows)
    return factors[0] if len(factors) == 1 else triangular_factor(np.vstack(factors))


def power_of_two_above(size: Vector | float) -> Vector:
    """The next power of two. Dividing by one changes no digit of a float."""
    return np.ldexp(1.0, np.frexp(size)[1])


def root_mean_square(values: Vector) -> float:
    """√(mean of squares), also where the squares themselves would overflow."""
    with np.errstate(over="ignore"):
        plain = float(np.sqrt(dot(values, values) / len(values)))
    if 1e-140 < plain < 1e140:
        return plain
    unit = float(np.abs(values).max()) or 1.0
    return unit * float(np.sqrt(np.mean((values / unit) ** 2)))


def sample_rows(m: int, most: int, seed: int = 0) -> Rows:
    """All of m rows, or a seeded sample of `most` of them, in their own order."""
    if m <= most:
        return np.arange(m)
    return np.sort(np.random.default_rng(seed).choice(m, most, replace=False))


def take_rows(matrix: Tall, rows: Rows | slice) -> Matrix:
    """matrix[rows], copied along the grain of its memory, which is several times quicker."""
    if isinstance(matrix, Unbuilt) or isinstance(rows, slice):
        return matrix[rows]
    return matrix.T.take(rows, axis=1).T if matrix.flags.f_contiguous else matrix.take(rows, axis=0)


def pivoted_qr(rows: Matrix) -> tuple[Matrix, Matrix, Rows]:
    """Q, R and an `order` with rows[:, order] = QR.

    Taking the largest rows and columns first keeps the digits of the smallest, however uneven.
    """
    from scipy.linalg import qr  # Slow to import, and seldom needed.

    largest_first = np.argsort(-np.abs(rows).max(axis=1), kind="stable")
    Q, R, order = qr(rows[largest_first], mode="economic", pivoting=True, check_finite=False)
    return np.asarray(Q[np.argsort(largest_first)]), np.asarray(R), order.astype(np.intp)
