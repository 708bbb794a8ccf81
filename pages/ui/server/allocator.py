"""Keeping the server's memory flat.

Streamlit runs each redraw on a new thread. Both glibc and Arrow give threads their own heaps
and rarely hand those back, which adds about 200 MB over a few uploads.
"""

import ctypes
import os
import platform

M_ARENA_MAX = -8  # From glibc's malloc.h.
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Call this before pandas or Arrow is imported."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if _glibc:
        _glibc.mallopt(M_ARENA_MAX, 1)


def hand_back() -> None:
    """Return freed memory to the system."""
    if _glibc:
        _glibc.malloc_trim(0)
