"""Predictions for many rows: uploaded ones, or those of the table itself."""

from functools import partial

import streamlit as st

import core
from core.common.wording import count, quote
from core.data.inputs import needed_columns
from core.export import safe_csv
from core.prediction import match_columns, with_predictions

from ..analysis import Analysis
from ..server.visitor_files import deferred, visitor_files
from ..uploads import uploader
from ..widgets import cell_text, remembered, table

PREVIEW_ROWS, PREVIEW_COLUMNS = 50, 12


def _take_rows(options: core.ReadOptions, name: str, content: bytes) -> None:
    try:
        visitor_files()["new rows"] = name, core.read_table(content, options)
    except core.DataError as error:
        st.session_state["new rows error"] = f"{quote(name)} could not be used. {error}"


def _same_reading(analysis: Analysis) -> core.ReadOptions:
    """A few new rows cannot show how they write numbers and dates; the training table can."""
    used, profiles = analysis.source.table.used, analysis.source.profile.columns
    columns = needed_columns(analysis.examples.encoder.features)
    types = tuple((name, profiles[name].kind) for name in columns)
    return core.ReadOptions(decimal=used.decimal, date_order=used.date_order, column_types=types)


def many_rows(analysis: Analysis) -> None:
    frame = analysis.source.table.frame
    uploader(
        "Upload new rows, with the same column names",
        "predict",
        partial(_take_rows, _same_reading(analysis)),
    )
    if error := st.session_state.pop("new rows error", None):
        st.error(error)
    choices = {}
    if uploaded := visitor_files().get("new rows"):
        choices["The uploaded rows"] = lambda: uploaded[1].frame
    blank = frame[analysis.settings.target].isna()
    if blank.any():
        choices[f"The {count(int(blank.sum()), 'row')} with a blank target"] = lambda: frame[blank]
    choices["All of this table's rows"] = lambda: frame
    which = st.radio(
        "Predict for", horizontal=True, **remembered(f"rows.{id(uploaded)}", list(choices))
    )
    rows = match_columns(choices[which](), analysis.examples)
    if uploaded and which == "The uploaded rows" and uploaded[1].notes:
        st.caption(" ".join(uploaded[1].notes))

    problem, descent, threshold = analysis.problem, analysis.descent, analysis.settings.threshold
    preview = with_predictions(problem, descent, rows.head(PREVIEW_ROWS), threshold)
    st.download_button(
        f"Download {count(len(rows), 'row')} with predictions",
        deferred(
            "predictions", lambda: safe_csv(with_predictions(problem, descent, rows, threshold))
        ),
        "predictions.csv",
        "text/csv",
        on_click="ignore",
        type="primary",
    )
    shown = [*preview.columns[rows.shape[1] :], *rows.columns[:PREVIEW_COLUMNS]]
    cells = preview[shown].itertuples(index=False)
    table(
        ["Row", *shown], ([i, *map(cell_text, row)] for i, row in enumerate(cells, 1)), words=True
    )
    more = f" The first {PREVIEW_ROWS} are shown." * (len(rows) > PREVIEW_ROWS)
    st.caption(
        "Every row comes back in order. The note says why one has no prediction, or"
        f" deserves doubt.{more}"
    )
