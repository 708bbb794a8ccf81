"""The reader's questions and overrides, for any file: a table, a refused one, or new rows."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core import DataError, ReadOptions, Table
from core.common.errors import NoRoom
from core.common.wording import quote
from core.reading.encodings import LANGUAGES
from core.reading.footprint import room_to_read
from core.reading.glance import glance
from core.reading.workbook import is_workbook

from ..widgets import show_refusal, showing
from ..workspace import files
from ..workspace.value import File

Choose = Callable[[ReadOptions], None]
Menus = dict[str, tuple[str, dict[Any, str]]]  # By option: its label, and a title for each value.

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"}
HEADER_ROWS = {0: "no header"} | {row: f"row {row}" for row in range(1, 201)}
NOTATION: Menus = {
    "decimal": ("Decimal mark", {".": "point: 1.5", ",": "comma: 1,5"}),
    "date_order": ("Date order", {order: f"{order} first" for order in ("day", "month", "year")}),
}
TOTALS: Menus = {"totals": ("Rows such as Total", {"skip": "skip them", "keep": "keep as data"})}


def assumptions(
    key: str,
    table: Table,
    choose: Choose,
    confirmed: Collection[str] = (),
    confirm: Callable[[str], None] | None = None,
) -> None:
    """What the file could not settle, each with a switch to the other reading."""
    for i, assumption in enumerate(table.assumptions):
        if assumption.text in confirmed:
            continue
        with st.container(key=f"asked-{key}-{i}", horizontal=True, vertical_alignment="center"):
            st.warning(assumption.text)
            if assumption.option == "encoding":
                st.selectbox(
                    "The file's language",
                    list(table.previews),
                    index=None,
                    format_func=_languages(table.previews).__getitem__,
                    placeholder="Choose the one that reads rightly",
                    label_visibility="collapsed",
                    width=420,
                    **showing(
                        f"{key}.language",
                        None,
                        partial(_set, assumption.switch, choose, "encoding"),
                    ),
                )
            else:
                switch = partial(choose, assumption.switch)
                st.button(assumption.switch_label, key=f"{key}.{i}", on_click=switch)
            if confirm:
                agree = partial(confirm, assumption.text)
                st.button("That is right", key=f"{key}.confirm.{i}", on_click=agree)


def refused(key: str, file: File, error: DataError, choose: Choose) -> None:
    """The cause, the first lines, and the choices that may make the file readable."""
    if isinstance(error, NoRoom):
        show_refusal(error, quote(file.name))
        return
    st.error(f"{quote(file.name)} could not be used. {error}")
    try:
        content = files.content(file)
        with room_to_read(content, is_workbook(content)):
            seen = glance(content, file.options)
    except NoRoom:  # The cause has been given, and the rest is only a help.
        return
    if any(seen.lines):
        st.caption("The file begins:")
        st.code("\n".join(seen.lines), language=None, line_numbers=True)
    menus = layout_menus(seen.sheets, seen.previews) if seen.sheets or seen.previews else {}
    overrides(key, menus, file.options, ReadOptions(), choose)


def layout_menus(sheets: Collection[str], previews: dict[str, list[str]]) -> Menus:
    """The options that decide where the cells and their names are."""
    header: Menus = {"header_row": ("Header row", HEADER_ROWS)}
    if sheets:
        return {"sheet": ("Sheet", {name: name for name in sheets})} | header
    encodings = _languages(previews) or LANGUAGES
    return {"encoding": ("Encoding", encodings), "separator": ("Separator", SEPARATORS)} | header


def overrides(
    key: str, menus: Menus, options: ReadOptions, used: ReadOptions, choose: Choose
) -> None:
    slots = (slot for _ in range(0, len(menus), 3) for slot in st.columns(3))
    for (option, (label, titles)), slot in zip(menus.items(), slots, strict=False):
        chosen, found = getattr(options, option), getattr(used, option)
        automatic = f"Automatic: {titles[found]}" if found in titles else "Automatic"
        slot.selectbox(
            label,
            list(titles) if chosen in (None, *titles) else [*titles, chosen],
            index=None,
            placeholder="Automatic" if chosen is not None else automatic,
            format_func=partial(_title, titles),
            accept_new_options=option in ("encoding", "separator"),
            **showing(f"{key}.{option}", chosen, partial(_set, options, choose, option)),
        )
    if options != ReadOptions():
        st.button(
            "Work it all out again", key=f"{key}.again", on_click=choose, args=(ReadOptions(),)
        )


def _set(options: ReadOptions, choose: Choose, option: str, value: Any) -> None:
    """What was chosen for one sheet says nothing about another."""
    choose(replace(ReadOptions() if option == "sheet" else options, **{option: value}))


def _title(titles: dict[Any, str], value: object) -> str:
    return titles.get(value, str(value))


def _languages(previews: dict[str, list[str]]) -> dict[str, str]:
    """Each language, with what it makes of the file's own words."""
    return {
        encoding: f"{LANGUAGES[encoding]}: {', '.join(words[:4])}"[:80].removesuffix(": ")
        for encoding, words in previews.items()
    }
