"""Small building blocks. Users' text goes into them as text, never as markup."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import DataError
from core.common.errors import NoRoom
from core.common.typed_numbers import typed_number
from core.common.wording import number

from .workspace import address
from .workspace.inputs import scratch, showing


def remembered(
    key: str, options: Sequence[Any], default: object = None, link: str | None = None
) -> dict[str, Any]:
    """Arguments for a choice that only its own view needs. `link` names it in the address.

    It is kept as `str(option)`. Give no `link` to a choice among the learner's own names.
    """
    by_text = {str(option): option for option in options}
    fallback = str(default if str(default) in by_text and default is not None else options[0])
    here = by_text[address.place(key, fallback, by_text.__contains__, link)]
    return showing(key, here, lambda new: address.move(key, str(new))) | {"options": options}


def remembered_number(key: str, highest: int, link: str | None = None) -> dict[str, Any]:
    """The same, for a number input that counts from 1."""
    place = address.place(key, "1", lambda text: text.isdecimal() and len(text) < 10, link)
    here = min(max(int(place), 1), highest)
    limits = {"min_value": 1, "max_value": highest}
    return showing(key, here, lambda new: address.move(key, str(new))) | limits


def open_tab(key: str, names: Sequence[str]) -> tuple[str, DeltaGenerator]:
    """Lazy tabs: the name of the open one, and its container. The others are never drawn."""
    selector = remembered(key, names, link="tab")
    name = st.session_state[selector["key"]]
    containers = st.tabs(names, key=selector["key"], on_change=selector["on_change"])
    return name, containers[names.index(name)]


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

    def slide(text: str) -> None:
        on_change(None if text == "auto" else float(text))

    def parse(text: str) -> None:
        try:
            typed = typed_setting(text)
            on_change(typed)
            scratch()[key] = typed, text.strip() and text, ""
        except DataError as error:
            scratch()[key] = value, text, str(error)

    # The box keeps the learner's own spelling, or their mistake, until the value moves on.
    typed_for, text, error = scratch().get(key, (value, "", ""))
    if typed_for != value:
        scratch().pop(key)
        text, error = "", ""
    row = st.container(horizontal=True, wrap=False, vertical_alignment="bottom")
    options = sorted({*stops, value}, key=lambda stop: -1 if stop is None else stop)
    row.select_slider(
        label, list(map(show, options)), help=help, **showing(key, show(value), slide)
    )
    row.text_input(
        f"{label}, typed",
        label_visibility="collapsed",
        width=76,
        **showing(f"{key}.typed", text or show(value), parse),
    )
    if error:
        st.error(error)


def typed_setting(text: str) -> float | None:
    """None is 'auto'."""
    return None if text.strip().casefold() in ("", "auto") else typed_number(text)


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
    style = "numbers words" if words else "numbers"
    return (
        f"<div class='scroll' tabindex='0'><table class='{style}'>"
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def table(heads: Sequence[str], rows: Iterable[Sequence[object]], words: bool = False) -> None:
    st.html(table_html(heads, rows, words))


def facts_html(facts: dict[str, str]) -> str:
    items = (f"<div><dt>{escape(k)}</dt><dd>{escape(v)}</dd></div>" for k, v in facts.items())
    return f"<dl class='facts'>{''.join(items)}</dl>"


def notice(sentence: str) -> None:
    """What to notice in the picture above."""
    st.markdown(f"**Notice:** {sentence}")


@contextmanager
def explained() -> Iterator[None]:
    """Where the data cannot support a view, say why in its place."""
    try:
        yield
    except NoRoom as error:
        show_refusal(error)
    except DataError as error:
        st.info(str(error))


def show_refusal(error: NoRoom, subject: str = "") -> None:
    """Memory may be free by the next run, so it comes with a way to ask for one."""
    with st.container():
        what = f" for {subject}" if subject else ""
        st.warning(f"**There is not enough memory{what}.** {error}", icon=":material/memory:")
        st.button("Try again", key=f"again.{id(error)}", icon=":material/refresh:")
