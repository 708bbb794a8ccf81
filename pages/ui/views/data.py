"""The Data page."""

import numpy as np
import streamlit as st

from core.common.wording import count, quote
from datasets import CATALOGUE

from .. import links
from ..picker import pick_source, show_assumptions
from ..settings import Choices
from ..sources import Source
from ..topics import TOPICS
from ..widgets import explained, open_tab, showing
from . import data_columns, data_editing, data_reading, data_row

EXAMPLE = "penguins"
PREVIEW_ROWS = 1_000
PREVIEW_CELLS = 100_000


def data_page() -> None:
    st.title("Data", anchor=False)
    with st.container():
        source = pick_source("data", EXAMPLE, CATALOGUE)
        if source is None:
            return
        frame = source.table.frame
        size = f"{count(len(frame), 'row')} and {count(frame.shape[1], 'column')}"
        has = "has, as edited," if source.edited.applied else "has"
        credit = f" Source: {d.source} Licence: {d.licence}." if (d := source.dataset) else ""
        st.caption(f"{quote(source.name)} {has} {size}.{credit}")
        show_assumptions(source)
    with st.sidebar:
        _blanks(source)
    views = {
        "Overview": _overview,
        "Columns": data_columns.columns,
        "How it was read": data_reading.reading,
        "Paste or edit": data_editing.editing,
        "Follow a row": data_row.follow,
    }
    name, tab = open_tab("tab.data", list(views))
    with tab, explained():
        views[name](source)
    links.publish_table(source.identity, EXAMPLE)


def _blanks(source: Source) -> None:
    pages = [Choices(topic, source.identity) for topic in TOPICS.values()]

    def set_everywhere(fill: bool) -> None:
        for choices in pages:
            choices.change(fill=fill)

    st.radio(
        "Rows with blanks in the chosen columns",
        [False, True],
        format_func=lambda fill: "Fill the blanks" if fill else "Leave them out",
        help="A blank number gets the mean of the training rows, and a blank label the commonest "
        "one. A row with a blank target is always left out.",
        **showing("fill", any(choices.changes.get("fill") for choices in pages), set_everywhere),
    )


def _overview(source: Source) -> None:
    frame = source.table.frame
    data_columns.gallery(source)
    preview = frame.head(min(PREVIEW_ROWS, PREVIEW_CELLS // frame.shape[1]))
    days = {
        name: st.column_config.DateColumn(format="YYYY-MM-DD")
        for name, profile in source.profile.columns.items()
        if profile.kind == "date" and not source.profile.has_times(name)
    }
    st.dataframe(
        preview.set_axis(source.row_numbers(np.arange(len(preview)))),
        column_config=days,
        placeholder="",
        alt="The first rows of the table",
    )
    shown = f"These are the first {len(preview):,} rows. " if len(preview) < len(frame) else ""
    done = count(len(source.table.notes), "note") if source.table.notes else ""
    st.caption(
        f"{shown}Under **How it was read** you will find {done} on what was skipped or converted."
        if done
        else f"{shown}Nothing in the file had to be skipped, converted or assumed."
    )
