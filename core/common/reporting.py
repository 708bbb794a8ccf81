"""A way for a caller to hear how far slow work has got, and to end it by raising."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

# Called with the share of the work that is done.
Listener = Callable[[float], object]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(share_done: float) -> None:
    if listener := _listener.get():
        listener(share_done)


@contextmanager
def reporting_to(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def between(start: float, end: float) -> Iterator[None]:
    """What is reported inside counts as a share of this stretch of the work."""
    outer = _listener.get()
    report(start)
    with reporting_to(outer and (lambda share: outer(start + share * (end - start)))):
        yield


def stage(done: int, of: int) -> AbstractContextManager[None]:
    """One of several equal stretches."""
    return between(done / of, (done + 1) / of)
