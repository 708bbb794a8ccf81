"""Pasting a table, and typing into a small one."""

import pandas as pd
import streamlit as st

from core import ReadOptions
from core.common.wording import quote

from .. import sources
from ..sources import Source

MOST_ROWS, MOST_COLUMNS = 1_000, 40
STARTER = b"x,y\n1,300\n2,500\n3,650\n"


def editing(source: Source) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with right:
        with st.form("paste", border=False):
            st.text_area(
                "Paste cells from a spreadsheet, with their header", key="pasted", height=220
            )
            st.form_submit_button("Use this table", type="primary", on_click=_use_pasted)
        st.button("Start a small x, y table", on_click=_start_small)
        if earlier := sources.earlier():
            st.button(f"Go back to {quote(earlier.name)}", on_click=sources.swap_with_earlier)
    with left:
        rows, columns = source.table.frame.shape
        if rows > MOST_ROWS or columns > MOST_COLUMNS:
            st.info(
                f"Tables of up to {MOST_ROWS:,} rows and {MOST_COLUMNS} columns can be edited here."
            )
        else:
            _editor(source)


def _start_small() -> None:
    sources.set_aside_for("typed table", STARTER)


def _use_pasted() -> None:
    sources.set_aside_for("pasted table", st.session_state["pasted"].encode())


def _editor(source: Source) -> None:
    """The editor holds its edits against the table it opened with, so that table must stay put."""
    state = st.session_state
    opened = state.get("editor")
    if not opened or opened["shows"] != source.version or opened["key"] not in state:
        frame = source.table.frame
        labels = [name for name, p in source.profile.columns.items() if p.kind == "label"]
        frame = frame.astype(dict.fromkeys(labels, "str"))
        key = f"editor.{source.version}"
        opened = state["editor"] = {
            "key": key,
            "frame": frame,
            "last": frame,
            "shows": source.version,
        }

    st.markdown("Edit a cell, or add a row at the bottom. Every page refits.")
    edited = st.data_editor(
        opened["frame"],
        key=opened["key"],
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        alt="The table, for editing",
    )
    if not edited.equals(opened["last"]):
        opened["last"] = edited
        if _adopt_edit(source, edited) and (own := sources.own()):
            opened["shows"] = own.version
        st.rerun()


def _adopt_edit(source: Source, edited: pd.DataFrame) -> bool:
    types = tuple((name, profile.kind) for name, profile in source.profile.columns.items())
    options = ReadOptions(
        encoding="utf-8", separator=",", header_row=1, decimal=".", column_types=types
    )
    name = (
        source.name if source.name.endswith((" (edited)", " table")) else f"{source.name} (edited)"
    )
    return sources.adopt(name, edited.to_csv(index=False).encode(), options, source)
