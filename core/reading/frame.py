"""Put the columns together, and note what became of each."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..wording import names
from .column import Column, is_missing
from .receipt import Receipt, row_list
from .totals import summary_rows


def build_frame(columns: dict[str, Column], rows: np.ndarray, receipt: Receipt) -> pd.DataFrame:
    """The frame without its rows of totals, and the notes on each column."""
    keep = np.ones(len(rows), bool)
    if totals := summary_rows(list(columns.values()), rows, receipt):
        keep[totals] = False
        kept = slice(min(totals)) if min(totals) == keep.sum() else keep  # A slice copies nothing.
        for column in columns.values():
            column.values = column.values[kept]
            if isinstance(column.values, pd.Categorical):
                column.values = _without_unused(column.values)

    # What was lost comes before what was only converted, in case the receipt is cut short.
    receipt.note_columns(
        (name, remark) for name, column in columns.items() for remark in _losses(column, rows, keep)
    )
    receipt.note_columns(
        (name, remark) for name, column in columns.items() for remark in column.remarks
    )
    return pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False)


def _without_unused(labels: pd.Categorical) -> pd.Categorical:
    """Like `remove_unused_categories`, without its sort of every row."""
    amounts = np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.categories))
    return labels.remove_categories(labels.categories[amounts == 0])


def _losses(column: Column, rows: np.ndarray, keep: np.ndarray) -> Iterator[str]:
    """Remarks on the cells that held some text and are now missing."""
    if column.unread is None:
        return
    unread = column.unread[keep[column.unread.index]]
    is_usual = unread.isin([cell for cell in unread.unique() if is_missing(cell)])
    what = "date" if column.values.dtype.kind == "M" else "number"
    what += " in the same unit as the rest" if column.mixed_units else ""
    for cells, reason in ((unread[~is_usual], f"not a {what}, so "), (unread[is_usual], "")):
        if len(cells):
            spellings, where = names(cells.unique()[:50].tolist()), row_list(rows[cells.index])
            yield f"{spellings} ({where}): {reason}counted as missing"
