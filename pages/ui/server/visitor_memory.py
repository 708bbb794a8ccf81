"""What the server holds for one visitor, and how it is dropped: for room, or once they have gone.

Streamlit forgets a closed session only when another one comes or goes, which on a quiet
server could be never.
"""

import math
import threading
import time
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from . import internals
from .allocator import hand_back

Part = TypeVar("Part")

CHECKS = 4


class Results(ABC):
    """A part of a visitor's memory that can be worked out again, and so may be dropped for room."""

    @abstractmethod
    def clear(self) -> None: ...


class InUse(Results, ABC):
    """The same, but only once they are idle, since a page that is being drawn relies on it."""


@dataclass(eq=False)
class Visitor:
    """They are at work while their page is being drawn, or a job of theirs is running."""

    parts: dict[type, Any] = field(default_factory=dict)
    at_work: int = 0
    last_large_work: float = -math.inf
    lock: threading.Lock = field(default_factory=threading.Lock)
    has_large_results: bool = False
    # Of the table that they last read, which has to fit again if it is dropped.
    file_size: int = 0
    table_shape: tuple[int, int] = (0, 0)
    # What is reserved for as long as they are at work.
    room: ExitStack = field(default_factory=ExitStack)
    room_kept: int = 0

    @property
    def table_bytes(self) -> int:
        return 8 * self.table_shape[0] * self.table_shape[1]

    def begin_work(self) -> None:
        with self.lock:
            self.at_work += 1

    def end_work(self) -> None:
        with self.lock:
            if self.has_large_results:
                self.last_large_work = time.monotonic()
            self.at_work -= 1
            if not self.at_work:
                self.room.close()
                self.room_kept = 0

    def drop_results(self) -> None:
        is_idle = not self.at_work
        for part in list(self.parts.values()):
            if isinstance(part, Results) and (is_idle or not isinstance(part, InUse)):
                part.clear()
        self.has_large_results = not is_idle


_visitors: weakref.WeakValueDictionary[int, Visitor] = weakref.WeakValueDictionary()
_in_hand: ContextVar[Visitor | None] = ContextVar("in_hand", default=None)
_at_work: ContextVar[Visitor | None] = ContextVar("at_work", default=None)


def per_visitor(kind: type[Part]) -> Part:
    """This visitor's own instance of a class."""
    parts = visitor().parts
    return parts[kind] if kind in parts else parts.setdefault(kind, kind())


def visitor() -> Visitor:
    if isinstance(found := _in_hand.get() or st.session_state.get("visitor"), Visitor):
        return found
    if found:  # It is from before the app's code was replaced. The browser has the work.
        found.parts.clear()
    st.session_state["visitor"] = new = Visitor()
    _visitors[id(new)] = new
    if st.context.url and (session := internals.find_the_session()):
        threading.Thread(target=_drop_when_gone, args=(session, new), daemon=True).start()
    return new


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A newer click ends a run at its next use of session state. In here, none is made."""
    token = _in_hand.set(visitor())
    try:
        yield
    finally:
        _in_hand.reset(token)


@contextmanager
def at_work() -> Iterator[None]:
    who = visitor()
    who.begin_work()
    with _ending_work(who):
        yield


def in_a_thread(work: Callable[[], object]) -> None:
    """The visitor is at work from now until it ends."""
    who = visitor()
    who.begin_work()
    threading.Thread(target=_ending_work(who)(work), daemon=True).start()


@contextmanager
def _ending_work(who: Visitor) -> Iterator[None]:
    token = _at_work.set(who)
    try:
        yield
    finally:
        _at_work.reset(token)
        who.end_work()


def visitor_at_work() -> Visitor | None:
    return _at_work.get()


def visitors() -> list[Visitor]:
    return [who for each in _visitors.valuerefs() if (who := each())]


def _drop_when_gone(session: object, who: Visitor) -> None:
    """Wait as long as Streamlit would for a lost connection to come back."""
    pause, missed = max(st.get_option("server.disconnectedSessionTTL"), 1) / CHECKS, 0
    while missed <= CHECKS:
        time.sleep(pause)
        if (connected := internals.tell_if_connected(session)) is None:
            return
        missed = 0 if connected else missed + 1
    internals.close_a_session(session)
    who.parts.clear()
    time.sleep(1)  # The session is closed on the server's own thread.
    hand_back(with_garbage=True)
