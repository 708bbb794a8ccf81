"""A way for a caller to hear how far slow work has got, and to end it by raising."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
def stage(done: int, of: int) -> Iterator[None]:
    """One of several equal stages. What is reported inside counts as a share of this stage."""
    outer = _listener.get()
    report(done / of)
    with reporting_to(outer and (lambda share: outer((done + share) / of))):
        yield
