"""The receipt of what the reader did, and the controls to overrule it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core import ReadOptions
from core.common.wording import quote

from .. import sources, tables
from ..sources import Source
from ..widgets import remembered, showing
from ..workspace import store

ENCODINGS = ["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "shift_jis", "gb18030", "euc_kr"]
CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "separator": (
        "Separator",
        {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"},
    ),
    "decimal": ("Decimal mark", {".": "point: 1.5", ",": "comma: 1,5"}),
    "date_order": ("Date order", {"day": "day first", "month": "month first"}),
    "encoding": ("Encoding", {name: name for name in ENCODINGS}),
    "header_row": ("Header row", {0: "no header"} | {row: f"row {row}" for row in range(1, 101)}),
}


def reading(source: Source) -> None:
    st.header("What was done", anchor=False)
    notes = source.table.notes or ["The file was clean: nothing was skipped, converted or assumed."]
    st.markdown("\n".join(f"- {note}" for note in notes))
    if any("row" in note for note in source.table.notes):
        st.caption("These row numbers count every row of the file, titles and header included.")
    st.header("Read it another way", anchor=False)
    choices = dict(CHOICES)
    if sheets := source.table.sheets:
        del choices["separator"], choices["encoding"]
        choices["sheet"] = ("Sheet", {name: name for name in sheets})
    slots = [*st.columns(3), *st.columns(3)]
    for slot, (option, (label, titles)) in zip(slots, choices.items(), strict=False):
        with slot:
            _override(source, option, label, titles)
    _column_type(source)
    if source.options != ReadOptions():
        st.button(
            "Work it all out again", on_click=tables.reread, args=(source.identity, ReadOptions())
        )


def refused(
    key: str,
    name: str,
    content: bytes,
    options: ReadOptions,
    error: str,
    choose: Callable[[ReadOptions], None],
) -> None:
    st.error(f"{quote(name)} could not be used. {error}")
    if options != ReadOptions():
        st.button("Work it all out again", on_click=choose, args=(ReadOptions(),))


def _set_option(identity: str, option: str, value: Any) -> None:
    source = sources.find(identity)
    with store.refusing():
        tables.reread(identity, replace(source.options, **{option: value}))


def _set_type(identity: str, column: str, kind: Any) -> None:
    types = dict(sources.find(identity).options.column_types) | {column: kind}
    _set_option(identity, "column_types", tuple(types.items()))


def _override(source: Source, option: str, label: str, titles: dict[Any, str]) -> None:
    chosen, used = getattr(source.options, option), getattr(source.table.used, option)
    found = "" if used is None or chosen is not None else f": {titles.get(used, used)}"

    st.selectbox(
        label,
        list(dict.fromkeys([*titles, *([] if chosen is None else [chosen])])),
        index=None,
        placeholder=f"Automatic{found}",
        format_func=lambda value: titles.get(value, str(value)),
        accept_new_options=option in ("encoding", "separator"),
        **showing(f"read.{option}", chosen, partial(_set_option, source.identity, option)),
    )


def _column_type(source: Source) -> None:
    profiles, (left, middle, _) = source.profile.columns, st.columns(3)
    name = left.selectbox("Change the type of", **remembered("retype", list(profiles)))

    middle.selectbox(
        f"Read {quote(name, 24)} as",
        ["number", "date", "label"],
        **showing("read.type", profiles[name].kind, partial(_set_type, source.identity, name)),
    )
