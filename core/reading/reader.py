"""The reader, from the first byte to the frame."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from ..common.errors import DataError
from ..common.wording import names
from ..data.features import column_kind
from .column import Column
from .encodings import ask_encoding, previews
from .footprint import room_to_read
from .grid import Cells, Grid, Row, span
from .header import find_header
from .inference import read_columns
from .kinds import Profile, kind_of
from .limits import MEGABYTE, check_shape
from .naming import declared_names, headings, name_columns
from .new_rows import every_row, matched, set_aside_unplaced
from .page import Page, as_text
from .receipt import Receipt, row_list
from .rows import data_rows
from .source import Source, load, table_text
from .stand_ins import settle_stand_ins
from .table import AUTOMATIC, ReadOptions, Style, Table
from .text import SPACES, open_text
from .totals import summary_rows
from .workbook import Workbook, is_workbook


def read_table(source: Source, options: ReadOptions = AUTOMATIC, as_typed: bool = False) -> Table:
    """Read a CSV file, other delimited text or an Excel workbook, whatever its name.

    `source` is a path, bytes or a binary file. Anything that cannot be read raises `DataError`.
    """
    return _explained(load(source), options, {}, as_typed)


def read_new_rows(
    source: Source, training: Table, needed: Sequence[str], options: ReadOptions = AUTOMATIC
) -> Table:
    """Read rows to predict for. Every row under the header is kept, and `as_typed` is set.

    The `needed` columns get the names and types that they have in the training table. What the
    new cells leave open is read as it was there.
    """
    shared = {"decimal": training.used.decimal, "date_order": training.used.date_order}
    precedents = {
        name: shared | training.styles.get(name, {}) | {"type": column_kind(training.frame[name])}
        for name in needed
    }
    return _explained(load(source), options, precedents, as_typed=True)


def _explained(
    data: bytes, options: ReadOptions, precedents: dict[str, Style], as_typed: bool
) -> Table:
    try:
        room = room_to_read(data, is_workbook(data), as_typed)
        with room, np.errstate(over="ignore", invalid="ignore"):
            return _read(data, Receipt(options), precedents, as_typed)
    except (csv.Error, pa.ArrowInvalid) as error:
        raise DataError(
            "A row is too long, or a quotation mark is not closed. Correct it, and try again."
        ) from error
    except MemoryError as error:
        raise DataError(
            "There is not enough memory for this table. Keep fewer rows or columns, and try again."
        ) from error
    finally:
        if len(data) > 32 * MEGABYTE:  # Arrow would keep what it has freed, for reuse.
            pa.default_memory_pool().release_unused()


def _read(data: bytes, receipt: Receipt, precedents: dict[str, Style], as_typed: bool) -> Table:
    options = receipt.options
    page, used, book = _open(data, receipt)
    grid, above, header_row = _find_table(page, used.separator == SPACES, precedents, receipt)
    del page
    separator = used.separator if len(above) > 1 else None
    unread = {}
    for name, at in name_columns(grid.columns, above, receipt).items():
        is_stored = book and at in book.with_fractions and not options.turned
        own = replace(options, decimal=".") if is_stored else options
        unread[name] = Column(grid.columns[at], own, separator)
    typed = {name: column.cells for name, column in unread.items() if as_typed}
    if precedents:
        unread = matched(unread, precedents)
        typed |= set_aside_unplaced(unread.values(), grid, receipt)
    rows = grid.rows
    del grid
    columns, settled = read_columns(unread, receipt)
    totals = [] if precedents else summary_rows(list(columns.values()), rows, receipt)
    frame = _frame(columns, rows, totals, receipt)

    is_unicode = (used.encoding or "utf").lower().startswith("utf")
    languages = {} if is_unicode else previews(data)
    if not is_unicode and not options.encoding:
        ask_encoding(data, languages, receipt)
    types = tuple(pair for pair in options.column_types if pair[0] in columns)
    return Table(
        frame,
        receipt.summary(),
        tuple(receipt.assumptions),
        book.sheets if book else (),
        replace(used, header_row=header_row, column_types=types, **settled),
        {name: column.style for name, column in columns.items()},
        _text_frame(typed, totals) if as_typed else pd.DataFrame(),
        languages,
    )


def _find_table(
    page: Page, is_spaced: bool, precedents: dict[str, Style], receipt: Receipt
) -> tuple[Grid, Row, int | None]:
    """The rows of data, what stands above each column, and the number of the header's row."""
    profile, options = Profile(page.head, is_spaced), receipt.options
    above, start = declared_names(page.head)
    header = header_row = None
    if above and options.header_row is None:
        receipt.note("The columns were named as in the `@attribute` rows.")
    else:
        header, start = find_header(page.head, profile, receipt, precedents)
        above = headings(page.head, header, start, profile, receipt)
        header_row = 0 if header is None else header + 1
    if header_row == 0 and options.turned is None and _runs_across(page.head[start:]):
        text = "Each row was read as one example. It could also be that each column is one."
        receipt.assume(text, "Turn the table", turned=True)

    check_shape(1, len(above))
    grid = page.grid(start, len(above))
    headers = [] if header is None else page.head[header:start]
    if precedents:
        keep = every_row(grid, profile, receipt)
    else:
        keep = data_rows(grid, headers, profile, receipt)
    if not keep.any():
        raise DataError("The file has a header but no rows of data. Add some rows under it.")
    check_shape(int(keep.sum()), len(grid.columns))
    return grid.only(keep), above, header_row


def _open(data: bytes, receipt: Receipt) -> tuple[Page, ReadOptions, Workbook | None]:
    """The page to read, the options that opened it, and any workbook that it is part of."""
    options = receipt.options
    if book := Workbook(data) if is_workbook(data) else None:
        name, page = book.page(receipt)
        used = replace(options, sheet=name, encoding=None, separator=None)
    else:
        text, encoding = table_text(data, options.encoding)
        page, separator = open_text(text, options)
        used = replace(options, sheet=None, encoding=encoding, separator=separator)
    if not any(map(any, page.head)):
        raise DataError("The file is empty at the top. Remove any empty rows above the table.")
    if options.turned:
        columns = page.grid(0, max(map(len, page.head))).columns
        page = Page(as_text(column.to_pylist() for column in columns), options.header_row)
    return page, used, book


def _runs_across(rows: list[Row]) -> bool:
    """A few long rows, each with a name of its own in front."""
    rows = [row for row in rows if any(row)]
    is_named = all(kind_of(row[0]) == "text" for row in rows)
    return is_named and 1 < len({row[0] for row in rows}) == len(rows) < span(rows[0]) - 2


def _frame(
    columns: dict[str, Column], rows: np.ndarray, totals: list[int], receipt: Receipt
) -> pd.DataFrame:
    """The columns without their totals. Losses are noted first, as the receipt may be cut short."""
    for column in columns.values() if totals else ():
        column.drop_rows(totals)
    receipt.note_columns((name, loss) for name, c in columns.items() for loss in _losses(c, rows))
    settle_stand_ins(columns, np.delete(rows, totals), receipt)
    receipt.note_columns((name, remark) for name, c in columns.items() for remark in c.remarks)
    return pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False)


def _text_frame(cells: dict[str, Cells], totals: list[int]) -> pd.DataFrame:
    return pa.table(cells).to_pandas().drop(totals).reset_index(drop=True)


def _losses(column: Column, rows: np.ndarray) -> Iterator[str]:
    """Remarks on the cells that held some text and are now missing."""
    what = "date" if column.values.dtype.kind == "M" else "number"
    if len({*column.style.get("units", []), column.style.get("unit", "")}) > 1:
        what += " in the column's unit"
    strays = column.strays()
    usual = {text: at for text, at in column.unread.items() if text not in strays}
    for cells, reason in ((strays, f"not a {what}, so "), (usual, "")):
        if cells:
            where = row_list(rows[np.sort(np.concatenate(list(cells.values())))])
            yield f"{names(cells)} ({where}): {reason}counted as missing"
