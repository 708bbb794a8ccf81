"""Keeping the server's memory flat.

Streamlit runs each redraw on a new thread. Both glibc and Arrow give threads their own heaps
and rarely hand those back, which adds about 200 MB over a few uploads.
"""

import ctypes
import gc
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # From glibc's malloc.h.
MEGABYTE = 2**20
# From this size on, a block is mapped on its own, and goes back to the system once it is freed.
USUALLY_MAPPED, MAPPED_WITH_CARE = 4 * MEGABYTE, MEGABYTE // 4
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Call this before NumPy, pandas or Arrow is imported."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # BLAS's threads spin while they wait, so a fit on busy cores would take ten times as long.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if _glibc:
        _glibc.mallopt(M_ARENA_MAX, 1)
        _glibc.mallopt(M_MMAP_THRESHOLD, USUALLY_MAPPED)
        # Heaps that were made before this keep up to so much each, even after `hand_back`.
        _glibc.mallopt(M_TRIM_THRESHOLD, 8 * MEGABYTE)


@contextmanager
def leaving_no_holes() -> Iterator[None]:
    """A little slower, but Arrow's many passing buffers then take a quarter less at their peak."""
    if _glibc:
        _glibc.mallopt(M_MMAP_THRESHOLD, MAPPED_WITH_CARE)
    try:
        yield
    finally:
        if _glibc:
            _glibc.mallopt(M_MMAP_THRESHOLD, USUALLY_MAPPED)


def in_use() -> int:
    """This process's resident memory, in bytes."""
    return int(psutil.Process().memory_info().rss)


def hand_back(with_garbage: bool = False) -> None:
    """Return freed memory to the system. Collecting the garbage first takes about 0.1 s."""
    if with_garbage:
        gc.collect()
    if _glibc:
        _glibc.malloc_trim(0)
