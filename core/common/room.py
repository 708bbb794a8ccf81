"""A way for a caller to ration memory. Work asks for room before it makes a large array."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

# Called with the bytes that are wanted, and the number of rows that they are for.
Ration = Callable[[int, int], AbstractContextManager[object]]

_ration: Ration | None = None


def room_for(size: int, rows: int) -> AbstractContextManager[object]:
    """Make and fill the array inside this. If memory is rationed, it may raise `NoRoom`."""
    return _ration(size, rows) if _ration else nullcontext()


def ration_with(ration: Ration | None) -> None:
    """It holds for every thread, as they all share one memory."""
    global _ration
    _ration = ration
