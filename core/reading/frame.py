"""Put the columns together, and note what became of each."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..common.wording import names, quote
from .column import Column, is_missing
from .receipt import Receipt, row_list
from .totals import summary_rows

STAND_INS = {-99, -99.9, -99.99, -200, -999, -999.9, -999.99, -9900, -9999, -9999.9, -99999}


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
    data_rows = rows[keep] if totals else rows
    receipt.note_columns(
        (name, remark) for name, c in columns.items() if (remark := _stand_in(c, data_rows))
    )
    receipt.note_columns(
        (name, remark) for name, column in columns.items() for remark in column.remarks
    )
    return pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False)


def _without_unused(labels: pd.Categorical) -> pd.Categorical:
    """Like `remove_unused_categories`, without its sort of every row."""
    amounts = np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.categories))
    codes = np.append(np.cumsum(amounts > 0) - 1, -1).astype(labels.codes.dtype)[labels.codes]
    return pd.Categorical.from_codes(codes, labels.categories[amounts > 0])


def _losses(column: Column, rows: np.ndarray, keep: np.ndarray) -> Iterator[str]:
    """Remarks on the cells that held some text and are now missing."""
    if (unread := column.unread) is None:
        return
    is_kept, is_usual = keep[unread.positions], unread.where(is_missing)
    what = "date" if column.values.dtype.kind == "M" else "number"
    what += " in the same unit as the rest" if column.mixed_units else ""
    for chosen, reason in ((is_kept & ~is_usual, f"not a {what}, so "), (is_kept & is_usual, "")):
        if chosen.any():
            spellings = names(
                unread.texts[at] for at in pd.unique(unread.text_of_cell[chosen])[:50]
            )
            where = row_list(rows[unread.positions[chosen]])
            yield f"{spellings} ({where}): {reason}counted as missing"


def _stand_in(column: Column, rows: np.ndarray) -> str | None:
    """A remark on a number such as -999 that lies far below all others in its column."""
    values = column.values
    if not isinstance(values, np.ndarray) or values.dtype != np.float64:
        return None
    lowest = np.fmin.reduce(values)
    if lowest not in STAND_INS or np.any((lowest < values) & (values < lowest / 2)):
        return None
    return (
        f"{quote(f'{lowest:g}')} ({row_list(rows[values == lowest])}) was kept as a number. "
        "If it stands for a missing value, empty those cells in the file"
    )
