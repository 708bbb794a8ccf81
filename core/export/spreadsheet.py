"""CSV files that a spreadsheet opens as data, and never as formulas."""

import codecs
import io
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..data.features import as_dates, column_kind

# A spreadsheet set to split at semicolons or tabs may start a cell after one, or after a newline.
# Apostrophes that are there already get one more, so that different texts stay different.
FORMULA = r"""(^|[;\t\r\n])([ "']*[-+=@－＋＝＠])"""
LEADING_CONTROL = r"^('*[\t\r\n])"
NUMBER = r"^-(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


def safe_csv(frame: pd.DataFrame) -> bytes:
    """The columns of a frame, without its index. An infinite number is left blank."""
    table = pa.table([_cells(column) for _, column in frame.items()], escaped(frame.columns))
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)  # Without this mark, Excel does not read the file as UTF-8.
    pyarrow.csv.write_csv(table, file)
    return file.getvalue()


def escaped(texts: Iterable[object]) -> list[str]:
    """Each text as `safe_csv` writes it."""
    return _defused(pa.array(map(str, texts), pa.string())).to_pylist()


def _defused(texts: pa.Array) -> pa.Array:
    """An apostrophe before a formula makes it text."""
    marked = pc.replace_substring_regex(texts, FORMULA, r"\1'\2")
    marked = pc.replace_substring_regex(marked, LEADING_CONTROL, r"'\1")
    return pc.if_else(pc.match_substring_regex(texts, NUMBER), texts, marked)


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "iub":
        return pa.array(column)
    if column.dtype.kind == "f":
        return pa.array(column.where(np.isfinite(column)))
    if column_kind(column) == "date":
        return _dates(as_dates(column))
    return _defused(pa.array(column.astype("string")))


def _dates(dates: pd.Series) -> pa.Array:
    """Days alone, or with as much of the time as the column needs."""
    known = dates.dropna()
    for unit, shorter in (("D", pa.date32()), ("s", pa.timestamp("s"))):
        if known.equals(known.dt.floor(unit)):
            return pa.array(dates).cast(shorter)
    return pa.array(dates)
