"""Widgets as views of the workspace, so that the last thing done always wins.

Two habits of Streamlit's would otherwise lose input:

- A click ends the run before it, even one whose callbacks are still to come. So `listen` compares
  what each widget holds with what it held before, at the start of every run.
- Every message from the browser repeats every widget's value. If the server has set a value
  meanwhile, the repeat looks like the learner setting it back. So a widget that is on screen is
  never given a value: it is replaced by a new one, under a new key.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from ..server.visitor_memory import per_visitor, uninterrupted
from .store import Store, refusing

# Keys are used again after this many replacements, since Streamlit never forgets one.
KEYS_PER_WIDGET = 8
_ABSENT = object()


@dataclass
class Shown:
    """A widget on screen, and the value that it holds."""

    key: str
    value: object
    on_change: Callable[[Any], object]

    def hear(self, value: object) -> None:
        if value != self.value:
            self.value = value
            self.on_change(value)


@dataclass
class Inputs:
    """The widgets of the open page."""

    shown: dict[str, Shown] = field(default_factory=dict)
    # For each widget, by its real key. The one just replaced may still have something to say.
    listeners: dict[str, dict[str, Callable[[Any], object]]] = field(default_factory=dict)
    # These outlast the page, as its widgets may in a browser that comes straight back to it.
    turns: dict[str, int] = field(default_factory=dict)
    # For what a widget must remember, but only while this page is open.
    scratch: dict[str, Any] = field(default_factory=dict)


def showing(key: str, value: object, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments that make a widget show `value` and report changes. They include its real key."""
    inputs = per_visitor(Inputs)
    shown = inputs.shown.get(key)
    if shown is None or shown.value != value or shown.key not in st.session_state:
        turn = inputs.turns[key] = (inputs.turns.get(key, -1) + 1) % KEYS_PER_WIDGET
        shown = Shown(f"{key}#{turn}" if turn else key, value, on_change)
        st.session_state[shown.key] = value
        inputs.shown[key] = shown
    shown.on_change = on_change
    # With `persist_state`, Streamlit sends the value again if the browser never got it.
    return heard_by(key, shown.key, shown.hear) | {"persist_state": "page"}


def heard_by(name: str, key: str, listener: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments that pass a widget's value to `listener` on every run, changed or not.

    `name` stays the same when the widget is replaced by one with another `key`.
    """
    listeners = per_visitor(Inputs).listeners
    earlier = [(old, hear) for old, hear in listeners.get(name, {}).items() if old != key]
    listeners[name] = dict([*earlier[-1:], (key, listener)])
    return {"key": key, "on_change": listen}


def listen() -> None:
    inputs = per_visitor(Inputs)
    with per_visitor(Store).lock:
        reports = [
            (listener, st.session_state.get(key, _ABSENT))
            for listeners in list(inputs.listeners.values())
            for key, listener in listeners.items()
        ]
        with uninterrupted():
            for listener, value in reports:
                if value is not _ABSENT:
                    with refusing():
                        listener(value)


def scratch() -> dict[str, Any]:
    return per_visitor(Inputs).scratch


def leave_page() -> None:
    inputs = per_visitor(Inputs)
    with per_visitor(Store).lock:
        inputs.shown, inputs.listeners, inputs.scratch = {}, {}, {}
