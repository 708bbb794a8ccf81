"""Results that are kept between reruns, for one visitor alone."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

Value = TypeVar("Value")


class Cache:
    """Each slot holds one result. A new key replaces it, so memory stays flat."""

    def __init__(self) -> None:
        self._slots: dict[str, tuple[object, Any]] = {}

    def get(self, slot: str, key: object, make: Callable[[], Value]) -> Value:
        held = self._slots.get(slot)
        if held is None or held[0] != key:
            del held
            self._slots.pop(slot, None)  # Free the old result before making the new one.
            held = self._slots[slot] = key, make()
        return held[1]

    def clear(self) -> None:
        self._slots.clear()

    def keep(self, slot: str, make: Callable[[], Value]) -> Value:
        return self.get(slot, None, make)

    def section(self, slot: str, key: object) -> "Cache":
        """A cache for everything that depends on `key`. It is emptied when that changes."""
        return self.get(slot, key, Cache)


@st.cache_resource(scope="session", show_spinner=False)
def visitor_cache() -> Cache:
    return Cache()
