"""The receipt of what the reader did to a table, and the controls to overrule it."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core import ReadOptions
from core.common.wording import quote

from .. import tables
from ..sources import Source
from ..widgets import remembered, showing
from .reading_choices import NOTATION, TOTALS, layout_menus, overrides


def reading(source: Source) -> None:
    table = source.table
    st.header("What was done", anchor=False)
    notes = table.notes or ["The file was clean: nothing was skipped, converted or assumed."]
    st.markdown("\n".join(f"- {note}" for note in notes))
    if any("row" in note for note in table.notes):
        st.caption("These row numbers count every row of the file, titles and header included.")
    st.header("Read it another way", anchor=False)
    _column_type(source)
    menus = layout_menus(table.sheets, table.previews) | NOTATION | TOTALS
    overrides("read", menus, source.options, table.used, partial(tables.reread, source.identity))


def _column_type(source: Source) -> None:
    profiles, (left, middle, _) = source.profile.columns, st.columns(3)
    name = left.selectbox("Change the type of", **remembered("retype", list(profiles)))
    set_type = partial(_set_type, source.identity, source.options, name)
    middle.selectbox(
        f"Read {quote(name, 24)} as",
        ["number", "date", "label"],
        **showing("read.type", profiles[name].kind, set_type),
    )


def _set_type(identity: str, options: ReadOptions, column: str, kind: Any) -> None:
    types = dict(options.column_types) | {column: kind}
    tables.reread(identity, replace(options, column_types=tuple(types.items())))
