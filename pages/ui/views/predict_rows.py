"""Predictions for many rows: uploaded ones, or those of the table itself."""

from functools import partial

import streamlit as st

import core
from core.common.wording import count, quote
from core.data.inputs import needed_columns
from core.export import safe_csv
from core.prediction import match_columns, with_predictions

from .. import tables
from ..analysis import Analysis
from ..server.visitor_memory import deferred
from ..uploads import uploader
from ..widgets import cell_text, remembered, table
from ..workspace import files
from ..workspace.value import File

PREVIEW_ROWS, PREVIEW_COLUMNS = 50, 12


def _read_rows(file: File, options: core.ReadOptions) -> core.Table:
    return core.read_table(files.content(file), options)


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
        partial(tables.keep_new_rows, analysis.source.identity),
    )
    choices, uploaded = {}, None
    if file := tables.new_rows(analysis.source.identity):
        try:
            uploaded = analysis.result(_read_rows, file, _same_reading(analysis))
            choices["The uploaded rows"] = lambda: uploaded.frame
        except core.DataError as error:
            st.error(f"{quote(file.name)} could not be used. {error}")
    blank = frame[analysis.settings.target].isna()
    if blank.any():
        choices[f"The {count(int(blank.sum()), 'row')} with a blank target"] = lambda: frame[blank]
    choices["All of this table's rows"] = lambda: frame
    which = st.radio(
        "Predict for",
        horizontal=True,
        **remembered(f"rows.{analysis.source.identity}.{file and file.sha256[:8]}", list(choices)),
    )
    rows = match_columns(choices[which](), analysis.examples)
    if uploaded and which == "The uploaded rows" and uploaded.notes:
        st.caption(" ".join(uploaded.notes))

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
