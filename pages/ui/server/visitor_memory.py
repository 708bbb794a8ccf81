"""What the server holds for one visitor, and how it is dropped once the visitor has gone.

Streamlit forgets a closed session only when another one comes or goes, which on a quiet
server could be never.
"""

import gc
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import streamlit as st

from . import internals
from .allocator import hand_back

Part = TypeVar("Part")
Memory = dict[type, Any]

CHECKS = 4
_in_hand: ContextVar[Memory | None] = ContextVar("in_hand", default=None)


class Downloads(dict[str, Callable[[], bytes]]):
    """How to make each file that the page on screen offers."""


def per_visitor(kind: type[Part]) -> Part:
    """This visitor's own instance of a class."""
    memory = _memory()
    return memory[kind] if kind in memory else memory.setdefault(kind, kind())


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A newer click ends a run at its next use of session state. In here, none is made."""
    token = _in_hand.set(_memory())
    try:
        yield
    finally:
        _in_hand.reset(token)


def deferred(name: str, make: Callable[[], bytes]) -> Callable[[], bytes]:
    """A download for this redraw. Streamlit would hold `make`, and all its data, for longer."""
    downloads = per_visitor(Downloads)
    downloads[name] = make
    return lambda: downloads[name]()


def forget_downloads() -> None:
    per_visitor(Downloads).clear()


def _memory() -> Memory:
    if (memory := _in_hand.get()) is not None:
        return memory
    if (memory := st.session_state.get("visitor")) is None:
        st.session_state["visitor"] = memory = {}
        if st.context.url and (session := internals.find_the_session()):
            threading.Thread(target=_drop_when_gone, args=(session, memory), daemon=True).start()
    return memory


def _drop_when_gone(session: object, memory: Memory) -> None:
    """Wait as long as Streamlit would for a lost connection to come back."""
    pause, missed = max(st.get_option("server.disconnectedSessionTTL"), 1) / CHECKS, 0
    while missed <= CHECKS:
        time.sleep(pause)
        if (connected := internals.tell_if_connected(session)) is None:
            return
        missed = 0 if connected else missed + 1
    internals.close_a_session(session)
    memory.clear()
    time.sleep(1)  # The session is closed on the server's own thread.
    gc.collect()
    hand_back()
