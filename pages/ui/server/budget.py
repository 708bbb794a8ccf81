"""The server's memory, shared by all its visitors. Large work reserves its part, or is refused.

What is in use is measured. Only what is about to be used has to be estimated.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from core.common.errors import NoRoom

from . import allocator, internals, limit
from .limit import MB
from .visitor_memory import Visitor, visitor_at_work, visitors

# Work this small is never refused. The margin is left for it, and for estimates that fall short.
SMALL, MARGIN = 5 * MB, 40 * MB
LONGEST_WAIT_SECONDS, SECONDS_BETWEEN_TRIES = 30, 1
# More comes free just after others' work ends: a thread lets go of it, or an upload is packed.
SECONDS_TO_LET_GO = 2

# From the bytes that are free, a sentence on what would fit.
Advice = Callable[[int], str]


@dataclass(eq=False)
class Reservation:
    size: int
    owner: Visitor | None  # None outside a page, as while a file arrives.


class Budget:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._open: list[Reservation] = []
        self._waiting: list[Visitor | None] = []
        self._last_upload = -math.inf
        # The most that can come to be in use, under the reservations that have been granted.
        self._promised = 0
        self._bare_server = allocator.in_use()

    def reserve(self, size: int, advice: Advice) -> Reservation:
        """Drop what can be worked out again, then wait for others' work to end, or else refuse."""
        who, could_ever_fit = visitor_at_work(), size <= _ceiling() - self._bare_server
        deadline = time.monotonic() + (LONGEST_WAIT_SECONDS if could_ever_fit else 0)
        with self._changed:
            while not self._make_room(size, _idle_visitors()):
                if time.monotonic() < deadline and self._is_worth_waiting(who):
                    self._waiting.append(who)
                    self._changed.wait(SECONDS_BETWEEN_TRIES)
                    self._waiting.remove(who)
                elif not (who and self._make_room(size, [who])):
                    raise NoRoom(self._refusal(size, advice, who))
            self._promised = self._committed() + size
            self._open.append(reservation := Reservation(size, who))
        if who:
            who.has_large_results = True
        return reservation

    def release(self, reservation: Reservation) -> None:
        allocator.hand_back()
        with self._changed:
            self._open.remove(reservation)
            if reservation.owner is None:
                self._last_upload = time.monotonic()
            self._changed.notify_all()

    def reserved_by(self, who: Visitor) -> int:
        return sum(each.size for each in self._open if each.owner is who)

    def _committed(self) -> int:
        """Part of each reservation is in use already, and should not be counted twice."""
        in_use = allocator.in_use()
        return max(in_use, min(self._promised, in_use + sum(each.size for each in self._open)))

    def _free(self) -> int:
        return max(_ceiling() - self._committed(), 0)

    def _make_room(self, size: int, givers: list[Visitor]) -> bool:
        """No more is dropped than has to be. At first that is only garbage."""
        for drop in (internals.drop_served_downloads, *(who.drop_results for who in givers)):
            if size <= self._free():
                break
            drop()
            allocator.hand_back(with_garbage=True)
        return size <= self._free()

    def _others_at_work(self, who: Visitor | None) -> list[Visitor]:
        return [other for other in _large_visitors() if other.at_work and other is not who]

    def _is_worth_waiting(self, who: Visitor | None) -> bool:
        """Two that waited for each other would both wait in vain."""
        ends = (
            self._last_upload,
            *(other.last_large_work for other in visitors() if other is not who),
        )
        return (
            any(other not in self._waiting for other in self._others_at_work(who))
            or any(each.owner is None for each in self._open)
            or time.monotonic() < max(ends) + SECONDS_TO_LET_GO
        )

    def _refusal(self, size: int, advice: Advice, who: Visitor | None) -> str:
        free = self._free()
        sentence = (
            f"The next step would take about {math.ceil(size / MB):,} MB, and the server has "
            f"{free // MB:,} MB free. {advice(free)}"
        )
        if self._others_at_work(who) or any(each.owner is None for each in self._open):
            return f"{sentence} Other work is under way, and more will be free when it ends."
        return sentence


def _large_visitors() -> list[Visitor]:
    return [who for who in visitors() if who.has_large_results]


def _idle_visitors() -> list[Visitor]:
    """Beginning with whoever has been idle for longest."""
    idle = (who for who in _large_visitors() if not who.at_work)
    return sorted(idle, key=lambda who: who.last_large_work)


def _ceiling() -> int:
    return limit.memory_limit() - MARGIN


_budget = Budget()
_advance = ContextVar("advance", default=0)


@contextmanager
def reserved(size: int, advice: Advice) -> Iterator[None]:
    """Allocate and fill up to `size` bytes inside this. It may raise `NoRoom`."""
    advance = _advance.get()
    _advance.set(max(advance - size, 0))
    if size - advance < SMALL:
        yield
        return
    reservation = _budget.reserve(size - advance, advice)
    try:
        yield
    finally:
        _budget.release(reservation)


@contextmanager
def in_advance(size: int, advice: Advice) -> Iterator[None]:
    """What is reserved inside comes out of this first. So nobody waits with half of it in hand."""
    with reserved(size, advice):
        token = _advance.set(size)
        try:
            yield
        finally:
            _advance.reset(token)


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
    return _budget.reserved_by(who) + who.table_bytes if who else 0
