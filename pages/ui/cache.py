"""Results that are kept between reruns, for one visitor alone."""

import functools
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, TypeVarTuple

import streamlit as st

Value = TypeVar("Value")
Arguments = TypeVarTuple("Arguments")

# Enough for a view that shows several results of one function side by side.
KEPT_PER_FUNCTION = 4


class Cache:
    """A few results of each function, and at most one inner cache. So memory stays flat."""

    def __init__(self) -> None:
        self._functions: dict[Callable[..., Any], Callable[..., Any]] = {}
        self._inner: tuple[Hashable, Cache] | None = None

    def result(self, compute: Callable[[*Arguments], Value], *arguments: *Arguments) -> Value:
        """`compute(*arguments)`, worked out once. Give a named function, never a closure."""
        if compute not in self._functions:
            self._functions[compute] = functools.lru_cache(KEPT_PER_FUNCTION)(compute)
        return self._functions[compute](*arguments)

    def within(self, key: Hashable) -> "Cache":
        """A cache for everything that depends on `key`. It is emptied when that changes."""
        if self._inner is None or self._inner[0] != key:
            self._inner = key, Cache()
        return self._inner[1]

    def clear(self) -> None:
        self._functions.clear()
        self._inner = None


@st.cache_resource(scope="session", show_spinner=False)
def visitor_cache() -> Cache:
    return Cache()
