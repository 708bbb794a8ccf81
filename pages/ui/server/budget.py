"""The server's memory, shared by all its visitors. Large work reserves its part, or is refused.

What is in use is measured. Only what is about to be used has to be estimated.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain

from core.common.errors import NoRoom

from . import allocator, limit
from .limit import MB
from .visitor_memory import droppable_of_the_idle, visitor_at_work

# Work this small is never refused. The margin is left for it, and for estimates that fall short.
SMALL, MARGIN = 5 * MB, 40 * MB
LONGEST_WAIT_SECONDS = 20

# From the bytes that are free, a sentence on what would fit.
Advice = Callable[[int], str]


@dataclass(eq=False)
class Reservation:
    size: int
    owner: object


class Budget:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._open: list[Reservation] = []
        self._waiting: list[object] = []
        # The most that can come to be in use, under the reservations that have been granted.
        self._promised = 0
        self._bare_server = allocator.in_use()

    def reserve(self, size: int, advice: Advice) -> Reservation:
        """Drop what can be worked out again, then wait for others' work to end, or else refuse."""
        asker, who = _asker(), visitor_at_work()
        could_ever_fit = size <= _ceiling() - self._bare_server
        deadline = time.monotonic() + (LONGEST_WAIT_SECONDS if could_ever_fit else 0)
        with self._changed:
            while not self._make_room(size, droppable_of_the_idle()):
                if not self._wait_for_others(asker, deadline):
                    if who and self._make_room(size, iter([who.drop_results])):
                        break
                    raise NoRoom(self._refusal(size, advice))
            self._promised = self._committed() + size
            self._open.append(reservation := Reservation(size, asker))
        if who:
            who.has_large_results = True
        return reservation

    def release(self, reservation: Reservation) -> None:
        allocator.hand_back()
        with self._changed:
            self._open.remove(reservation)
            self._changed.notify_all()

    def reserved_by(self, owner: object) -> int:
        return sum(each.size for each in self._open if each.owner == owner)

    def _committed(self) -> int:
        """Part of each reservation is in use already, and should not be counted twice."""
        in_use = allocator.in_use()
        return max(in_use, min(self._promised, in_use + sum(each.size for each in self._open)))

    def _free(self) -> int:
        return max(_ceiling() - self._committed(), 0)

    def _make_room(self, size: int, drops: Iterator[Callable[[], None]]) -> bool:
        """No more is dropped than has to be. At first that is only garbage."""
        for drop in chain([lambda: None], drops):
            if size <= self._free():
                break
            drop()
            allocator.hand_back(with_garbage=True)
        return size <= self._free()

    def _wait_for_others(self, asker: object, deadline: float) -> bool:
        """False if that is no use. Two that waited for each other would both wait in vain."""
        working = {each.owner for each in self._open} - {asker, *self._waiting}
        if not working or time.monotonic() >= deadline:
            return False
        self._waiting.append(asker)
        self._changed.wait(deadline - time.monotonic())
        self._waiting.remove(asker)
        return True

    def _refusal(self, size: int, advice: Advice) -> str:
        free = self._free()
        sentence = (
            f"It needs about {-(-size // MB):,} MB more, and the server has {free // MB:,} MB "
            f"free. {advice(free)}"
        )
        if any(each.owner != _asker() for each in self._open):
            return f"{sentence} Other work is under way, and more will be free when it ends."
        return sentence


def _asker() -> object:
    return visitor_at_work() or threading.get_ident()


def _ceiling() -> int:
    return limit.memory_limit() - MARGIN


_budget = Budget()


@contextmanager
def reserved(size: int, advice: Advice) -> Iterator[None]:
    """Allocate and fill up to `size` bytes inside this. It may raise `NoRoom`."""
    if size < SMALL:
        yield
        return
    reservation = _budget.reserve(size, advice)
    try:
        yield
    finally:
        _budget.release(reservation)


def keep_while_at_work(size: int, advice: Advice) -> None:
    """Room for the visitor's passing arrays, until their page and their job have both ended."""
    if not (who := visitor_at_work()):
        with reserved(size, advice):
            return
    if (more := size - who.room_kept) >= SMALL:
        who.room.enter_context(reserved(more, advice))
        who.room_kept = size


def held_by_asker() -> int:
    """Their table and their reservations, which would be free for a smaller table."""
    who = visitor_at_work()
    return _budget.reserved_by(_asker()) + (who.table_bytes if who else 0)
