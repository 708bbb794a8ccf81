"""The address bar as a lesson: it holds the example, the settings and the tab.

Nothing about a visitor's own table ever goes into it.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from core import Engineered
from core.data.features import Choice
from datasets import CATALOGUE

from . import notation, sources
from .settings import Choices
from .topics import Topic


def _switch(text: str) -> bool:
    return {"on": True, "off": False}[text]


def _or_auto(text: str) -> float | None:
    return None if text == "auto" else float(text)


def _feature(text: str) -> Choice:
    """A column's name, or 'log|x', 'ratio|x|y' or 'power|x|3'."""
    operation, *columns = text.split("|")
    if operation == "power" and columns:
        return Engineered(operation, tuple(columns[:-1]), float(columns[-1]))
    return Engineered(operation, tuple(columns)) if columns else text


READERS: dict[str, Callable[[str], Any]] = {
    "target": str,
    "features": lambda text: tuple(dict.fromkeys(map(_feature, text.split(",")))),
    "positive": str,
    "fill": _switch,
    "hold_out": _switch,
    "degree": int,
    "scaling": str,
    "centre": _switch,
    "l2": float,
    "alpha": _or_auto,
    "iterations": _or_auto,
    "threshold": float,
    "start": lambda text: tuple(map(float, text.split(","))),
}


def _spell(value: Any) -> str:
    match value:
        case None:
            return "auto"
        case bool():
            return "on" if value else "off"
        case tuple():
            return ",".join(map(_spell, value))
        case Engineered(operation, columns, power):
            return "|".join([operation, *columns, *[f"{power:g}"] * (operation == "power")])
        case _:
            return str(value)


def follow_link(topic: Topic) -> None:
    """Take over what the address says, on arrival and after the browser's Back or Forward."""
    state, asked = st.session_state, st.query_params.to_dict()
    if state["just_arrived"]:
        navigated = bool(asked)
    else:
        # After a control moves, the address may simply be lagging, and must not undo the move.
        published, snapshot = state.get("published", ({}, ""))
        navigated = asked != published and snapshot == _snapshot()
    if navigated:
        _apply(topic, asked)


def _snapshot() -> str:
    state, own = st.session_state, sources.own()
    return repr(
        [own and own.version, *map(state.get, ("chosen", "changes", "choices", "notation"))]
    )


def _apply(topic: Topic, asked: dict[str, str]) -> None:
    """Whatever makes no sense is passed over."""
    if asked.get("notation") in notation.NOTATIONS:
        notation.choose(asked["notation"])
    place = {f"{part}.{topic.key}": asked.get(part) for part in ("tab", "view")}
    st.session_state.setdefault("choices", {}).update(place)
    names_settings = bool(asked.keys() & {"data", *READERS})
    if not names_settings and (st.session_state["just_arrived"] or sources.own()):
        return
    dataset = CATALOGUE.get(asked.get("data", ""))
    key = dataset.key if dataset and topic.key in dataset.pages else topic.example
    sources.choose(topic.key, key)
    choices = Choices(topic, key)
    choices.reset()
    for name, read in READERS.items():
        with suppress(KeyError, ValueError):
            choices.change(**{name: read(asked[name])})


def publish_link(choices: Choices, place: dict[str, str]) -> None:
    """Each new address is a step of the browser's history, so an untouched page gets none."""
    link, dataset = dict(place), choices.source.dataset
    changes = {k: v for k, v in choices.changes.items() if v is not None or k != "start"}
    if dataset and (changes or dataset.key != choices.topic.example):
        link = {"data": dataset.key} | {k: _spell(v) for k, v in changes.items()} | link
    if notation.current().key != notation.DEFAULT:
        link["notation"] = notation.current().key
    if link != st.query_params.to_dict():
        st.query_params.from_dict(link)
    st.session_state["published"] = link, _snapshot()
