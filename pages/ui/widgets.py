"""Small building blocks. Users' text goes into them as text, never as markup."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import DataError
from core.common.wording import number

PROGRESS_AFTER_SECONDS = 0.4


def showing(key: str, value: object, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments that make a widget show `value` and report changes.

    The value lives outside the widget, so it survives page switches and one-click fixes.
    """
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def remembered(key: str, options: Sequence[Any], default: object = None) -> dict[str, Any]:
    """The same, for a choice that only its own view needs."""
    choices = st.session_state.setdefault("choices", {})
    fallback = options[0] if default is None else default
    value = choices[key] if choices.get(key) in options else fallback
    return showing(key, value, lambda new: choices.update({key: new})) | {"options": options}


def open_tab(key: str, names: Sequence[str]) -> tuple[str, DeltaGenerator]:
    """Lazy tabs: the name of the open one, and its container. The others are never drawn."""
    selector = remembered(key, names)
    containers = st.tabs(selector.pop("options"), **selector)
    return st.session_state[key], containers[names.index(st.session_state[key])]


def dial(
    label: str,
    key: str,
    value: float | None,
    stops: Sequence[float | None],
    on_change: Callable[[Any], object],
    help: str,
) -> None:
    """A slider over stops on a log scale, beside a box for any other value. None is 'auto'."""

    def show(stop: float | None) -> str:
        return "auto" if stop is None else f"{stop:.12g}"

    def parse(text: str) -> None:
        try:
            on_change(None if text.strip().casefold() in ("", "auto") else typed_number(text))
        except DataError as error:
            st.session_state[f"{key}.error"] = str(error)

    row = st.container(horizontal=True, wrap=False, vertical_alignment="bottom")
    options = sorted({*stops, value}, key=lambda stop: -1 if stop is None else stop)
    row.select_slider(
        label, list(map(show, options)), help=help, **showing(key, show(value), parse)
    )
    row.text_input(
        f"{label}, typed",
        label_visibility="collapsed",
        width=76,
        **showing(f"{key}.typed", show(value), parse),
    )
    if error := st.session_state.pop(f"{key}.error", None):
        st.error(error)


def typed_number(text: str) -> float:
    """A number as people type it: 0.01, 1e-2, 0,01 or 10,000."""
    text = "".join(text.replace("−", "-").split())
    whole, *groups = text.split(",")
    thousands = whole.lstrip("-") not in ("", "0") and all(
        len(group.split(".")[0]) == 3 for group in groups
    )
    try:
        value = float(text.replace(",", "" if thousands else "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise DataError("That is not a number. Type one like 0.01, 1e-7 or 1500.")
    return value


def cell_text(value: Any, digits: int = 6) -> str:
    """A table's cell in words. A blank is empty."""
    if pd.isna(value):
        return ""
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return number(value, digits) if isinstance(value, float) else str(value)


def _cell(value: object) -> str:
    return escape(number(value, 5) if isinstance(value, float) else str(value))


def table_html(heads: Sequence[str], rows: Iterable[Sequence[object]], words: bool = False) -> str:
    head = "".join(f"<th scope='col'>{escape(text)}</th>" for text in heads)
    body = "".join(
        f"<tr><th scope='row'>{_cell(first)}</th>"
        + "".join(f"<td>{_cell(value)}</td>" for value in rest)
        + "</tr>"
        for first, *rest in rows
    )
    return (
        f"<div class='scroll' tabindex='0'><table class='numbers{' words' * words}'>"
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def table(heads: Sequence[str], rows: Iterable[Sequence[object]], words: bool = False) -> None:
    st.html(table_html(heads, rows, words))


def facts_html(facts: dict[str, str]) -> str:
    items = (f"<div><dt>{escape(k)}</dt><dd>{escape(v)}</dd></div>" for k, v in facts.items())
    return f"<dl class='facts'>{''.join(items)}</dl>"


def percent(share: float) -> str:
    """Never rounded to 0% or 100% unless it is so."""
    if math.isnan(share):
        return "undefined"
    return "<0.1%" if 0 < share < 5e-4 else ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def notice(sentence: str) -> None:
    """What to notice in the picture above."""
    st.markdown(f"**Notice:** {sentence}")


@contextmanager
def progress(text: str) -> Iterator[Callable[[float], None]]:
    """A bar that appears only if the work is slow. Each update lets a newer click take over."""
    slot, first_due = st.empty(), time.perf_counter() + PROGRESS_AFTER_SECONDS
    due = first_due

    def report(share: float) -> None:
        nonlocal due
        if time.perf_counter() > due:
            slot.progress(min(share, 1.0), text)
            due = time.perf_counter() + 0.1

    yield report
    if due > first_due:
        slot.empty()


@contextmanager
def explained() -> Iterator[None]:
    """Where the data cannot support a view, say why in its place."""
    try:
        yield
    except DataError as error:
        st.info(str(error))
