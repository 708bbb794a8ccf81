"""A way for a caller to hear that slow work is going on, and to end it by raising."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[float], object] | None] = ContextVar("listener", default=None)


def report(share_done: float) -> None:
    if listener := _listener.get():
        listener(share_done)


@contextmanager
def reporting_to(listener: Callable[[float], object]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
