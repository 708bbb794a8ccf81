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
from .cells import Row
from .column import Column
from .dialect import SPACES, open_text
from .encodings import ask_encoding
from .footprint import room_to_read
from .header import find_header
from .inference import ask_about, read_columns
from .kinds import Profile
from .limits import check_shape
from .naming import ask_to_turn, declared_names, headings, name_columns
from .new_rows import every_row, matched, set_aside_unplaced
from .page import Grid, Page, as_text
from .receipt import Receipt, row_list
from .rows import data_rows
from .source import Source, load, table_text
from .stand_ins import settle_stand_ins
from .table import AUTOMATIC, ReadOptions, Style, Table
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
        with room_to_read(data, is_workbook(data), as_typed), np.errstate(all="ignore"):
            return _read(data, Receipt(options), precedents, as_typed)
    except (csv.Error, pa.ArrowInvalid) as error:
        cause = "A row is too long, or a quotation mark is not closed."
        raise DataError(f"{cause} Correct it, and try again.") from error
    except MemoryError as error:
        cause = "There is not enough memory for this table."
        raise DataError(f"{cause} Keep fewer rows or columns, and try again.") from error


def _read(data: bytes, receipt: Receipt, precedents: dict[str, Style], as_typed: bool) -> Table:
    options = receipt.options
    if book := Workbook(data) if is_workbook(data) else None:
        sheet, page = book.page(receipt)
        used = replace(options, sheet=sheet, encoding=None, separator=None)
    else:
        text, encoding = table_text(data, options.encoding)
        page, separator = open_text(text, options)
        used = replace(options, sheet=None, encoding=encoding, separator=separator)
        del text
    grid, above, header_row = _find_table(page, used.separator == SPACES, precedents, receipt)

    columns = {}
    for name, at in name_columns(grid.columns, above, receipt).items():
        is_stored = book and at in book.with_fractions and not options.turned
        own = replace(options, decimal=".") if is_stored else options
        columns[name] = Column(grid.columns[at], own, used.separator if len(above) > 1 else None)
    typed = {name: column.cells for name, column in columns.items() if as_typed}
    if precedents:
        columns = matched(columns, precedents)
        typed |= set_aside_unplaced(columns.values(), grid, receipt)
    rows = grid.rows
    del page, grid  # So that each column's text is freed once it is read.
    settled = read_columns(columns)
    # In new rows, a column that the model does not use is evidence and no more.
    columns = {name: columns[name] for name in precedents or columns}
    ask_about(columns, receipt)

    totals = [] if precedents else summary_rows(list(columns.values()), rows, receipt)
    frame = _frame(columns, rows, totals, receipt)
    previews = ask_encoding(data, used.encoding, receipt)
    types = tuple(pair for pair in options.column_types if pair[0] in columns)
    settled = {option: getattr(options, option) or value for option, value in settled.items()}
    return Table(
        frame,
        receipt.summary(),
        tuple(receipt.assumptions),
        book.sheets if book else (),
        replace(used, header_row=header_row, column_types=types, **settled),
        {name: column.style for name, column in columns.items()},
        pa.table(typed).to_pandas().drop(totals).reset_index(drop=True)
        if typed
        else pd.DataFrame(),
        previews,
    )


def _find_table(
    page: Page, is_spaced: bool, precedents: dict[str, Style], receipt: Receipt
) -> tuple[Grid, Row, int | None]:
    """The rows of data, what stands above each column, and the number of the header's row."""
    if not any(map(any, page.head)):
        raise DataError("The file is empty at the top. Remove any empty rows above the table.")
    if receipt.options.turned:
        columns = page.grid(0, max(map(len, page.head))).columns
        page = Page(as_text(column.to_pylist() for column in columns), receipt.options.header_row)
    profile = Profile(page.head, is_spaced)
    (above, start), header, header_row = declared_names(page.head), None, None
    if above and receipt.options.header_row is None:
        receipt.note("The columns were named as in the `@attribute` rows.")
    else:
        header, start = find_header(page.head, profile, receipt, precedents)
        above = headings(page.head, header, start, profile, receipt)
        header_row = 0 if header is None else header + 1
    if header_row == 0:
        ask_to_turn(page.head[start:], receipt)

    check_shape(1, len(above))
    grid = page.grid(start, len(above))
    if precedents:
        keep = every_row(grid, profile, receipt)
    else:
        keep = data_rows(grid, [] if header is None else page.head[header:start], profile, receipt)
    if not keep.any():
        raise DataError("The file has a header but no rows of data. Add some rows under it.")
    check_shape(int(np.count_nonzero(keep)), len(grid.columns))
    grid.keep(keep)
    return grid, above, header_row


def _frame(
    columns: dict[str, Column], rows: np.ndarray, totals: list[int], receipt: Receipt
) -> pd.DataFrame:
    """The columns without their totals. Losses are noted first, as the receipt may be cut short."""
    receipt.note_columns((name, x) for name, c in columns.items() for x in _losses(c, rows, totals))
    for column in columns.values() if totals else ():
        column.values = column.values[np.delete(np.arange(len(rows)), totals)]
        if isinstance(column.values, pd.Categorical):
            column.values = column.values.remove_unused_categories()
    settle_stand_ins(columns, np.delete(rows, totals), receipt)
    receipt.note_columns((name, remark) for name, c in columns.items() for remark in c.remarks)
    return pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False)


def _losses(column: Column, rows: np.ndarray, totals: list[int]) -> Iterator[str]:
    """Remarks on the cells that held some text and are now missing."""
    has_units = len({*column.style.get("units", []), column.style.get("unit", "")}) > 1
    what = f"{column.holds} in the column's unit" if has_units else column.holds
    for cells, reason in ((column.strays, f"not a {what}, so "), (column.gaps, "")):
        if len(cells) and len(cells := cells[~cells.index.isin(totals)]):
            where = row_list(rows[cells.index])
            yield f"{names(cells.unique())} ({where}): {reason}counted as missing"
