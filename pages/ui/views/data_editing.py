"""Pasting a table, and editing one of any size."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from core import DataError
from core.common.typed_numbers import typed_number
from core.common.wording import quote
from core.reading import ColumnType

from .. import sources, tables
from ..sources import Source
from ..widgets import cell_text, remembered_number
from ..workspace import inputs, store
from ..workspace.value import Cell, Row

MOST_ROWS, MOST_CELLS = 500, 20_000
STARTER = b"x,y\n1,300\n2,500\n3,650\n"
# The grid's columns go by these and by number, since some names mean something else to it.
NUMBER, IN_USE = "row", "use"


def editing(source: Source) -> None:
    left, right = st.columns([5, 2], gap="medium")
    with left:
        _editor(source)
    with right:
        with st.form("paste", border=False):
            st.text_area(
                "Paste cells from a spreadsheet, with their header", key="pasted", height=220
            )
            st.form_submit_button("Use this table", type="primary", on_click=_use_pasted)
        st.button("Start a small x, y table", on_click=_add, args=("typed table", STARTER))


def _add(name: str, content: bytes) -> None:
    with store.refusing():
        tables.add(name, content)


def _use_pasted() -> None:
    with store.refusing():
        if not st.session_state["pasted"].strip():
            raise DataError("The box is empty. Paste some cells into it first.")
        tables.add("pasted table", st.session_state["pasted"].encode())
        st.session_state["pasted"] = ""


@dataclass
class Grid:
    """Some rows as text, so that numbers can be typed as people write them.

    The browser reports all that was typed since the grid opened, so `cells` must stay put.
    """

    identity: str
    version: str | None  # Of the table as the grid now shows it.
    first: int
    rows: list[Row]
    columns: list[tuple[str, ColumnType]]  # Each one's name and kind.
    cells: pd.DataFrame
    decimal: str | None
    key: str = field(default_factory=lambda: uuid.uuid4().hex[:8])
    typed: dict[tuple[int, str], Any] = field(default_factory=dict)

    @classmethod
    def of(cls, source: Source, first: int, size: int) -> "Grid":
        edited, profiles = source.edited, source.profile.columns
        part = edited.frame.iloc[first - 1 : first - 1 + size]
        positions = np.arange(len(part)) + first - 1
        in_use = True if edited.kept is None else np.isin(positions, edited.kept)
        texts = {str(j): list(map(_text, part[name])) for j, name in enumerate(profiles)}
        cells = pd.DataFrame({NUMBER: positions + 1, IN_USE: in_use} | texts)
        rows = [edited.row(int(position)) for position in positions]
        columns = [(name, profile.kind) for name, profile in profiles.items()]
        return cls(
            source.identity, source.version, first, rows, columns, cells, source.table.used.decimal
        )

    def hear(self, report: dict[str, Any]) -> None:
        changes = list(self._news(report))
        if not changes or self.identity not in sources.identities():
            return
        in_step = self.version == sources.version(self.identity)
        cells, refusal = [], ""
        for row, column, text in changes:
            try:
                if column != IN_USE:
                    name, kind = self.columns[int(column)]
                    cells.append((row, name, _cell(text or "", name, kind, self.decimal)))
            except DataError as error:
                refusal = str(error)
        uses = [(row, use) for row, column, use in changes if column == IN_USE]
        left_out, put_back = ([row for row, use in uses if bool(use) is it] for it in (False, True))
        try:
            if cells or uses:
                self.identity = tables.edit(self.identity, cells, left_out, put_back)
        except DataError as error:
            refusal = str(error)
        self.version = sources.version(self.identity) if in_step and not refusal else None
        inputs.scratch()["refused edit"] = sources.version(self.identity), refusal

    def _news(self, report: dict[str, Any]) -> Iterator[tuple[Row, str, Any]]:
        """Each cell that differs from the last report."""
        lines = {int(i): line for i, line in report["edited_rows"].items()}
        lines |= dict(enumerate(report["added_rows"], len(self.rows)))
        before = self.typed
        self.typed = {(i, column): v for i, line in lines.items() for column, v in line.items()}
        for i, column in dict.fromkeys([*before, *self.typed]):
            if i < len(self.rows):
                row, opened = self.rows[i], self.cells[column].iloc[i]
            else:
                row, opened = f"{self.key}-{i}", True if column == IN_USE else None
            old, new = (typed.get((i, column), opened) for typed in (before, self.typed))
            if old != new and column != NUMBER:
                yield row, column, new


def _text(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) and np.isfinite(value) else cell_text(value)


def _cell(text: str, name: str, kind: str, decimal: str | None) -> Cell:
    if not (text := text.strip()):
        return None
    try:
        if kind == "date":
            return datetime.fromisoformat(text).isoformat()
        if kind == "label":
            return text
        # Where the file writes 1,5, then 1,500 is not a thousand and a half.
        is_decimal_comma = decimal == "," and text.count(",") == 1 and "." not in text
        return typed_number(text.replace(",", ".") if is_decimal_comma else text)
    except ValueError:
        like = "a date like 2024-03-31" if kind == "date" else "a number like 160.5 or 2e3"
        raise DataError(f"{quote(text)} was not kept: {quote(name)} needs {like}.") from None


def _editor(source: Source) -> None:
    rows, columns = source.edited.frame.shape
    size, first = min(MOST_ROWS, max(round(MOST_CELLS // columns, -1), 10)), 1
    st.markdown("Edit a cell, add a row at the bottom, or untick a row to leave it out.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if rows > size:
            first = st.number_input(
                f"Show {size} rows from row (1 to {rows:,})",
                step=size,
                width=300,
                **remembered_number(f"first row.{source.identity}", rows, link="row"),
            )
        st.button(
            "Undo",
            icon=":material/undo:",
            disabled=not source.edited.applied,
            on_click=tables.undo,
            args=(source.identity,),
        )
        refused_on, refusal = inputs.scratch().get("refused edit", (None, ""))
        if refusal and refused_on == source.version:
            st.error(refusal)

    grid = inputs.scratch().get("grid")
    on_screen = grid and f"grid.{grid.key}" in st.session_state
    if not (grid and on_screen and (grid.version, grid.first) == (source.version, first)):
        grid = inputs.scratch()["grid"] = Grid.of(source, first, size)
    config = {
        NUMBER: st.column_config.NumberColumn("Row", disabled=True, width=60, pinned=True),
        IN_USE: st.column_config.CheckboxColumn("Use", default=True, width=64, pinned=True),
    } | {
        str(j): st.column_config.TextColumn(name, alignment="left" if kind == "label" else "right")
        for j, (name, kind) in enumerate(grid.columns)
    }
    st.data_editor(
        grid.cells,
        column_config=config,
        num_rows="add",
        hide_index=True,
        placeholder="",
        alt="The table, for editing",
        **inputs.heard_by("grid", f"grid.{grid.key}", grid.hear),
    )
    st.caption("Every page refits. Your file is kept as it was, under the edits.")
