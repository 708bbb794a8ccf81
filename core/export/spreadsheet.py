"""CSV files that a spreadsheet opens as data, and never as formulas."""

import codecs
import io
from collections.abc import Iterable
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..common.reporting import report
from ..data.features import as_dates, column_kind

# A spreadsheet set to split at semicolons or tabs may start a cell after one, or after a newline.
# Apostrophes that are there already get one more, so that different texts stay different.
FORMULA = r"""(^|[;\t\r\n])([ "']*[-+=@－＋＝＠])"""
LEADING_CONTROL = r"^('*[\t\r\n])"
NUMBER = r"^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
BLOCK_CELLS = 200_000


def safe_csv(frame: pd.DataFrame) -> bytes:
    """The columns of a frame, without its index. An infinite number is left blank."""
    file = io.BytesIO()
    write_csv(frame, file)
    return file.getvalue()


def write_csv(frame: pd.DataFrame, file: IO[bytes], header: bool = True) -> None:
    """What `safe_csv` gives, a block at a time. Without a `header`, it continues a file."""
    table = pa.table([_cells(column) for _, column in frame.items()], escaped(frame.columns))
    if header:
        file.write(codecs.BOM_UTF8)  # Without this mark, Excel does not read the file as UTF-8.
    options = pyarrow.csv.WriteOptions(include_header=header)
    with pyarrow.csv.CSVWriter(file, table.schema, write_options=options) as writer:
        rows = max(BLOCK_CELLS // max(table.num_columns, 1), 1)
        for start in range(0, len(table), rows):
            if start:
                report(start / len(table))
            writer.write(table.slice(start, rows))


def escaped(texts: Iterable[object]) -> list[str]:
    """Each text as `safe_csv` writes it."""
    return _defused(pa.array(map(str, texts), pa.string())).to_pylist()


def _defused(texts: pa.Array) -> pa.Array:
    """An apostrophe before a formula makes it text."""
    others = texts.filter(pc.invert(pc.match_substring_regex(texts, NUMBER)))
    if not pc.any(pc.match_substring_regex(others, f"{FORMULA}|{LEADING_CONTROL}")).as_py():
        return texts  # Looking is much quicker than replacing.
    marked = pc.replace_substring_regex(texts, FORMULA, r"\1'\2")
    marked = pc.replace_substring_regex(marked, LEADING_CONTROL, r"'\1")
    return pc.if_else(pc.match_substring_regex(texts, NUMBER), texts, marked)


def _cells(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "iub":
        return pa.array(column)
    if column.dtype.kind == "f":
        return pa.array(column.mask(np.isinf(column)) if np.isinf(column).any() else column)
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
