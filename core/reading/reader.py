"""The reader, from the first byte to the frame."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..errors import DataError
from ..wording import count, names, quote
from .column import Column, is_missing
from .conventions import read_columns
from .grid import Cells, Page, Row, is_text
from .header import find_layout
from .limits import MEGABYTE, check_shape, release_memory
from .naming import headings, unique_names
from .plain import find_notation
from .profile import Profile
from .receipt import Receipt, row_list
from .rows import data_rows
from .separator import WHITESPACE
from .source import Source, load
from .table import AUTOMATIC, DateOrder, DecimalMark, ReadOptions, Table
from .text import TextPage
from .totals import summary_rows
from .workbook import SheetPage, is_workbook


def read_table(source: Source, options: ReadOptions = AUTOMATIC) -> Table:
    """Read a CSV file, other delimited text or an Excel workbook, whatever its name.

    `source` is a path, bytes or a binary file. Anything that cannot be read raises `DataError`.
    """
    data = load(source)
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            return _read(data, options)
    except MemoryError as error:
        raise DataError(
            "There is not enough memory for this table. Keep fewer rows or columns, and try again."
        ) from error
    finally:
        if len(data) > MEGABYTE:
            release_memory()


def _read(data: bytes, options: ReadOptions) -> Table:
    receipt = Receipt(options)
    page, used, sheets = _open(data, receipt)
    if not any(map(any, page.head)):
        raise DataError("The file is empty at the top. Remove any empty rows above the table.")

    profile = Profile(page.head, is_split_at_spaces=used.separator == WHITESPACE)
    layout = find_layout(page.head, profile, receipt)
    above = headings(page.head, layout, profile, receipt)
    check_shape(1, len(above))
    notation = find_notation(page.head[layout.start :] + page.tail, above, used.separator, options)
    grid = page.grid(layout.start, len(above), notation.plain)
    headers = [] if layout.header is None else page.head[layout.header : layout.start]
    del page

    keep = data_rows(grid, headers, profile, receipt)
    if not keep.any():
        raise DataError("The file has a header but no rows of data. Add some rows under it.")
    check_shape(int(keep.sum()), len(grid.columns))
    cells = _name_columns(grid.columns, above, keep, receipt, has_header=bool(headers))
    grid.columns.clear()
    columns, prefer = read_columns(cells, keep, notation, receipt)
    frame = _build_frame(columns, grid.rows[keep], receipt)

    used = replace(
        used,
        header_row=0 if layout.header is None else layout.header + 1,
        decimal=cast(DecimalMark, prefer.decimal),
        date_order=cast(DateOrder | None, prefer.date_order),
        column_types=tuple(pair for pair in options.column_types if pair[0] in columns),
    )
    return Table(frame, receipt.summary(), tuple(receipt.assumptions), sheets, used)


def _open(data: bytes, receipt: Receipt) -> tuple[Page, ReadOptions, tuple[str, ...]]:
    """The page to read, the options that opened it, and the names of a workbook's sheets."""
    if is_workbook(data):
        sheet = SheetPage(data, receipt.options)
        if others := [name for name in sheet.sheets if name != sheet.name]:
            receipt.note(f"Read the sheet {quote(sheet.name)}, and not {names(others)}.")
        return sheet, ReadOptions(sheet=sheet.name), sheet.sheets
    text = TextPage(data, receipt.options)
    if text.encoding == "cp1252" and not receipt.options.encoding:
        receipt.note(
            "The text was read as Windows-1252 (Western European). "
            "If some letters look wrong, choose another encoding."
        )
    return text, ReadOptions(encoding=text.encoding, separator=text.separator), ()


def _name_columns(
    columns: list[Cells], above: Row, keep: np.ndarray, receipt: Receipt, has_header: bool
) -> dict[str, Cells]:
    """The columns by name, without those that have neither a name nor a value."""

    def has_values(cells: Cells) -> bool:
        if not is_text(cells) or (cells[int(keep.argmax())].as_py() or "").strip():
            return True
        return bool(pc.max(pc.utf8_trim_whitespace(cells.filter(keep))).as_py())

    above = above + [""] * (len(columns) - len(above))
    kept = {at: name for at, name in enumerate(above) if name or has_values(columns[at])}
    if not kept:
        raise DataError("The file is empty. Choose a file that holds a table.")
    if empty := len(columns) - len(kept):
        receipt.note(f"Skipped {count(empty, 'empty column')} without a name.")
    titles = unique_names(kept, receipt, has_header)
    return {name: columns[at] for name, at in zip(titles, kept, strict=True)}


def _build_frame(columns: dict[str, Column], rows: np.ndarray, receipt: Receipt) -> pd.DataFrame:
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
