"""Predictions for many rows: uploaded ones, or those of the table itself."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

import core
from core.common.arrays import Rows
from core.common.reporting import reporting_to
from core.common.wording import count, names, quote
from core.data.inputs import needed_columns
from core.export import safe_csv, write_csv
from core.prediction import Remark, blocks_to_predict, remarks_on, with_predictions
from core.reading import read_new_rows
from core.reading.receipt import row_list

from .. import tables
from ..analysis import Analysis
from ..downloads import download_button
from ..sources import Source
from ..uploads import uploader
from ..waiting import working
from ..widgets import cell_text, remembered, table
from ..workspace import files
from ..workspace.value import File
from .classes import separation_note
from .reading_choices import NOTATION, assumptions, layout_menus, overrides, refused

PREVIEW_ROWS, PREVIEW_COLUMNS, MOST_REMARKS = 50, 12, 5
MOST_CELLS_REREAD = 1_000_000
UPLOADED, BLANK_TARGET, WHOLE_TABLE = "The uploaded rows", "Rows with a blank target", "This table"
MENDED_BY_FILLING = {"blank": "Fill the blanks", "unseen": "Fill blanks and new labels"}

# From row numbers to those rows' cells, as text.
Typed = Callable[[Rows], pd.DataFrame]


@dataclass(frozen=True, eq=False)
class Batch:
    """Rows to predict: as the model reads them, and as the learner typed them."""

    rows: pd.DataFrame
    numbers: Rows
    first_as_typed: pd.DataFrame
    as_typed: Callable[[], Typed]
    cells_reread: int = 0


def many_rows(analysis: Analysis) -> None:
    source, target = analysis.source, analysis.settings.target
    needed = tuple(needed_columns(analysis.examples.encoder.features))
    label = f"Upload new rows, with {'a column' if len(needed) == 1 else 'columns'} {names(needed)}"
    uploader(label, "predict", partial(tables.keep_new_rows, source.identity))
    file = tables.new_rows(source.identity)
    offered = {UPLOADED: file, BLANK_TARGET: source.profile.columns[target].blanks, WHOLE_TABLE: 1}
    choices = [choice for choice, exists in offered.items() if exists]
    key = f"rows.{source.identity}.{file and file.sha256[:8]}"
    which = WHOLE_TABLE
    if len(choices) > 1:
        which = st.radio("Predict for", horizontal=True, **remembered(key, choices))

    if file is None or which != UPLOADED:
        _results(analysis, analysis.result(_own_rows, source, target, which == BLANK_TARGET))
        return
    choose = partial(tables.reread_new_rows, source.identity)
    try:
        new, batch = analysis.result(_new_rows, source, file, needed)
    except files.Gone as error:
        st.info(str(error))
    except core.DataError as error:
        refused("new", file, error, choose)
    else:
        assumptions("new", new, choose)
        _results(analysis, batch)
        with st.expander(f"How {quote(file.name)} was read"):
            st.markdown("\n".join(f"- {note}" for note in new.notes) or "Nothing was converted.")
            menus = layout_menus(new.sheets, new.previews) | NOTATION
            overrides("new", menus, file.options, new.used, choose)
    st.button("Remove the uploaded rows", on_click=tables.remove_new_rows, args=(source.identity,))


def _new_rows(source: Source, file: File, needed: tuple[str, ...]) -> tuple[core.Table, Batch]:
    new = read_new_rows(files.content(file), source.table, needed, file.options)
    typed = new.as_typed
    first, numbers = typed.head(PREVIEW_ROWS), np.arange(len(typed)) + 1
    return new, Batch(new.frame, numbers, first, lambda: lambda numbers: typed.iloc[numbers - 1])


def _own_rows(source: Source, target: str, only_blank_targets: bool) -> Batch:
    frame = source.table.frame
    rows = frame[frame[target].isna()] if only_blank_targets else frame
    numbers = source.row_numbers(rows.index.to_numpy())
    # A large table's text is not worth keeping: it is read again for the download.
    as_typed = partial(_as_typed, source)
    if frame.size >= MOST_CELLS_REREAD:  # Its preview shows the cells as they were read.
        return Batch(rows, numbers, rows.head(PREVIEW_ROWS), as_typed, frame.size)
    return Batch(rows, numbers, as_typed()(numbers[:PREVIEW_ROWS]), as_typed)


def _as_typed(source: Source) -> Typed:
    """Rows as the file has them, with any cell that was edited as it now is."""
    whole = core.read_table(source.content(), source.options, as_typed=True).as_typed
    edited = source.edited
    changed = {(row, name) for edit in edited.applied for row, name, _ in edit.cells}

    def rows_at(numbers: Rows) -> pd.DataFrame:
        typed = whole.reindex(numbers - 1)
        for name in {name for _, name in changed} & set(typed.columns):
            rows = [at for at in typed.index if (edited.row(at), name) in changed]
            values = edited.frame[name][rows]
            typed.loc[rows, name] = values.astype("str").str.removesuffix(".0")
        return typed

    return rows_at


def _as_csv(batch: Batch, predict: Callable[..., pd.DataFrame]) -> bytes:
    file, typed = io.BytesIO(), batch.as_typed()
    for block in blocks_to_predict(batch.rows):
        results = predict(batch.rows.iloc[block], as_typed=typed(batch.numbers[block]))
        with reporting_to(None):
            write_csv(results, file, header=not block.start)
    return file.getvalue()


def _remarks(problem: core.Problem, batch: Batch) -> tuple[int, list[Remark]]:
    return remarks_on(problem, batch.rows)


def _results(analysis: Analysis, batch: Batch) -> None:
    size, threshold = len(batch.rows), analysis.settings.threshold
    with working("Predicting every row"):
        lacking, remarks = analysis.result(_remarks, analysis.problem, batch)
    if lacking:
        headline = f"{lacking:,} of {count(size, 'row')} {'has' if lacking == 1 else 'have'} no"
    else:
        headline = "The row has a" if size == 1 else f"All {size:,} rows have a"
    rule = ""
    if analysis.settings.all_classes:
        rule = (
            " The class is the most probable one. Each probability is from that class's own model, "
            f"so they need not sum to 1. {separation_note(analysis.fit)}"
        )
    elif analysis.problem.family.classifies:
        positive = quote(analysis.examples.target.positive)
        rule = f" The class is {positive} from a probability of {threshold:g}."
    st.markdown(f"**{headline} prediction.**{rule}")
    remarks = sorted(remarks, key=_gravest_first)
    first_to_fill = next((remark for remark in remarks if remark.cause in MENDED_BY_FILLING), None)
    for i, remark in enumerate(remarks[:MOST_REMARKS]):
        with st.container(horizontal=True, vertical_alignment="center"):
            where = row_list(batch.numbers[remark.rows])
            sentence = f"{quote(remark.subject)} {remark.phrase} in {where}."
            (st.markdown if remark.prevents_prediction else st.caption)(sentence, width="content")
            if remark is first_to_fill:
                _offer_fill(analysis, remark)
            _offer_drop(analysis, remark, f"rows.fix.{i}")

    predict = partial(
        with_predictions, analysis.problem, analysis.descent, threshold=threshold, fit=analysis.fit
    )
    first = predict(batch.rows.head(PREVIEW_ROWS), as_typed=batch.first_as_typed)
    _preview(first, batch)
    download_button(
        f"Download {count(size, 'row')} with predictions",
        "predictions.csv",
        "text/csv",
        partial(_as_csv, batch, predict),
        len(safe_csv(first)) * size // len(first) if size > PREVIEW_ROWS else 0,
        size,
        batch.cells_reread,
        type="primary",
    )


def _gravest_first(remark: Remark) -> tuple[bool, bool, int]:
    """A new label is likelier to be a slip than a blank is, so many blanks must not hide it."""
    is_new_label = remark.cause in ("baseline", "pooled")
    return not remark.prevents_prediction, not is_new_label, -len(remark.rows)


def _offer_fill(analysis: Analysis, remark: Remark) -> None:
    st.button(
        MENDED_BY_FILLING[remark.cause],
        key="rows.fill",
        help="A blank gets the mean or the commonest label, in the training rows too. A new label "
        "counts as its column's baseline, the first label.",
        on_click=partial(analysis.choices.change, fill=True),
    )


def _offer_drop(analysis: Analysis, remark: Remark, key: str) -> None:
    features, choices = analysis.examples.encoder.features, analysis.choices
    if remark.cause in ("unseen", "undefined") and len(features) > 1:
        drop = partial(choices.drop_features, remark.subject)
        st.button(f"Fit without {quote(remark.subject, 30)}", key=key, on_click=drop)
    elif remark.prevents_prediction:
        st.caption("Correct those cells in the file, and upload it again.", width="content")


def _preview(results: pd.DataFrame, batch: Batch) -> None:
    """The answers come first, since the learner's own columns may run off the screen."""
    own = list(batch.first_as_typed.columns)
    answers = [name for name in results.columns[len(own) :] if results[name].ne("").any()]
    shown = [*answers, *own[:PREVIEW_COLUMNS]]
    rows = zip(batch.numbers.tolist(), results[shown].itertuples(index=False), strict=False)
    table(["Row", *shown], ([number, *map(cell_text, row)] for number, row in rows), words=True)
    if len(batch.rows) > PREVIEW_ROWS or len(own) > PREVIEW_COLUMNS:
        st.caption("This is the start. The download has every row and column, in order.")
