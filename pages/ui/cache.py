"""Results that are kept between reruns, for one visitor alone."""

import functools
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, TypeVarTuple

from .server.visitor_memory import Results, per_visitor

Value = TypeVar("Value")
Arguments = TypeVarTuple("Arguments")

# Enough for a view that shows several results of one function side by side.
KEPT_PER_FUNCTION = 4


class Cache(Results):
    """A few results of each function, and at most one inner cache. So memory stays flat."""

    def __init__(self) -> None:
        self._functions: dict[Callable[..., Any], Callable[..., Any]] = {}
        self._inner: tuple[Hashable, Cache] | None = None

    def result(self, compute: Callable[[*Arguments], Value], *arguments: *Arguments) -> Value:
        """`compute(*arguments)`, worked out once. Give a named function, never a closure."""
        if (keeping := self._functions.get(compute)) is None:
            keeping = self._functions[compute] = functools.lru_cache(KEPT_PER_FUNCTION)(compute)
        return keeping(*arguments)

    def within(self, key: Hashable) -> "Cache":
        """A cache for everything that depends on `key`. It is emptied when that changes."""
        if (inner := self._inner) is None or inner[0] != key:
            inner = self._inner = key, Cache()
        return inner[1]

    def clear(self) -> None:
        self._functions.clear()
        self._inner = None


def visitor_cache() -> Cache:
    return per_visitor(Cache)
