"""A way for a caller to ration memory. Work asks for room before it makes a large array."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Ration = Callable[[int, int, int], AbstractContextManager[object]]

_ration: Ration | None = None


def room_for(size: int, rows: int, columns: int = 0) -> AbstractContextManager[object]:
    """Make and fill up to `size` bytes inside this. If memory is rationed, it may raise `NoRoom`.

    That says how many of the `rows` would fit. Give `columns` for a table that is yet to be read.
    """
    return _ration(size, rows, columns) if _ration else nullcontext()


def ration_with(ration: Ration | None) -> None:
    """It holds for every thread, as they all share one memory."""
    global _ration
    _ration = ration
