"""The reader, from the first byte to the frame."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa

from ..common.errors import DataError
from ..common.wording import count, names
from ..data.features import column_kind, label_key
from .column import Column
from .encodings import ask_encoding, previews
from .grid import Cells, Grid, Page, Row, RowsPage, blank, span
from .header import find_header
from .inference import read_columns, settle_stand_ins
from .kinds import Profile, kind_of
from .limits import HEAD_ROWS, check_shape
from .naming import declared_names, headings, unique_names
from .receipt import Receipt, row_list
from .rows import TOO_LONG, data_rows, note_short_rows
from .source import Source, decode, load
from .table import AUTOMATIC, ReadOptions, Style, Table
from .text import SPACES, TextPage
from .totals import summary_rows
from .workbook import Workbook, is_workbook

SURPLUS = "cells beyond the header"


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
        with np.errstate(over="ignore", invalid="ignore"):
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
        pa.default_memory_pool().release_unused()


def _read(data: bytes, receipt: Receipt, precedents: dict[str, Style], as_typed: bool) -> Table:
    options = receipt.options
    page, used, sheets = _open(data, receipt)
    profile = Profile(page.head, is_spaced=used.separator == SPACES)
    above, start = declared_names(page.head)
    header = None
    if above and options.header_row is None:
        receipt.note("The columns were named as in the `@attribute` rows.")
    else:
        header, start = find_header(page.head, profile, receipt, precedents)
        above = headings(page.head, header, start, profile, receipt)
        used = replace(used, header_row=0 if header is None else header + 1)
    if header is None and options.turned is None and _runs_across(page.head[start:]):
        text = "Each row was read as one example. It could also be that each column is one."
        receipt.assume(text, "Turn the table", turned=True)

    check_shape(1, len(above))
    grid = page.grid(start, len(above))
    if precedents:
        keep = _every_row(grid, profile, receipt)
    else:
        headers = [] if header is None else page.head[header:start]
        keep = data_rows(grid, headers, profile, receipt)
    if not keep.any():
        raise DataError("The file has a header but no rows of data. Add some rows under it.")
    check_shape(int(keep.sum()), len(grid.columns))
    del page

    rows, cells = grid.rows[keep], [_kept(column, keep) for column in grid.columns]
    positions = _named_columns(cells, above, receipt)
    typed = {name: cells[at] for name, at in positions.items()} if as_typed else {}
    if precedents:
        positions = _matched(positions, precedents, has_header=any(above))
        cells = _without_unplaced(cells, grid, keep, typed, receipt)
    separator = used.separator if len(above) > 1 else None
    with_point = replace(options, decimal=".")
    unread = {
        name: Column(
            cells[at],
            with_point if at in grid.stored_as_numbers else options,
            separator,
            precedents.get(name, {}),
        )
        for name, at in positions.items()
    }
    del grid, cells
    columns, settled = read_columns(unread, receipt)

    totals = [] if precedents else summary_rows(list(columns.values()), rows, receipt)
    for column in columns.values() if totals else ():
        _drop_rows(column, totals)
    receipt.note_columns((name, loss) for name, c in columns.items() for loss in _losses(c, rows))
    settle_stand_ins(columns, np.delete(rows, totals), receipt)
    receipt.note_columns((name, remark) for name, c in columns.items() for remark in c.remarks)
    is_unicode = (used.encoding or "utf").startswith("utf")
    if used.encoding and not is_unicode and not options.encoding:
        ask_encoding(data, used.encoding, above, receipt)

    types = tuple(pair for pair in options.column_types if pair[0] in columns)
    return Table(
        pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False),
        receipt.summary(),
        tuple(receipt.assumptions),
        sheets,
        replace(used, column_types=types, **settled),
        {name: column.style for name, column in columns.items()},
        pa.table(typed).to_pandas().drop(index=totals, errors="ignore").reset_index(drop=True),
        {} if is_unicode else previews(data),
    )


def _open(data: bytes, receipt: Receipt) -> tuple[Page, ReadOptions, tuple[str, ...]]:
    """The page to read, the options that opened it, and the names of a workbook's sheets."""
    options = receipt.options
    page: Page
    sheets: tuple[str, ...] = ()
    if is_workbook(data):
        book = Workbook(data)
        name, page = book.page(receipt)
        used, sheets = replace(options, sheet=name, encoding=None, separator=None), book.sheets
    else:
        text, encoding = decode(data, options.encoding)
        page = text_page = TextPage(text, options)
        used = replace(options, sheet=None, encoding=encoding, separator=text_page.separator)
    if not any(map(any, page.head)):
        raise DataError("The file is empty at the top. Remove any empty rows above the table.")
    if options.turned:
        width = max(map(len, page.head))
        columns = page.grid(0, width).columns
        rows = [[cell or "" for cell in column.to_pylist()] for column in columns]
        page = RowsPage(rows, [list(map(str.strip, row)) for row in rows[:HEAD_ROWS]])
    return page, used, sheets


def _runs_across(rows: list[Row]) -> bool:
    """A few long rows, each with a name of its own in front."""
    rows = [row for row in rows if any(row)]
    is_named = all(kind_of(row[0]) == "text" for row in rows)
    return is_named and 1 < len({row[0] for row in rows}) == len(rows) < span(rows[0]) - 2


def _kept(cells: Cells, keep: np.ndarray) -> Cells:
    amount = np.count_nonzero(keep)
    return cells[:amount] if keep[:amount].all() else cells.filter(keep)  # A slice copies nothing.


def _named_columns(cells: list[Cells], above: Row, receipt: Receipt) -> dict[str, int]:
    """The position of each column by name, without those that have neither a name nor a value."""
    last, size = receipt.options.last_column, len(cells[0])
    pairs = enumerate(zip_longest(cells, above[: len(cells)], fillvalue=""))
    kept = {at: name for at, (own, name) in pairs if name or not blank([own], size).all()}
    if empty := len(cells) - len(kept):
        receipt.note(f"Skipped {count(empty, 'empty column')} without a name.")
    gaps = [
        at for at in range(2, len(cells) - 2) if at not in kept and {at - 1, at - 2} <= kept.keys()
    ]
    if last is not None:
        kept = {at: name for at, name in kept.items() if at < last}
    elif gaps and sum(bool(name) for at, name in kept.items() if at > gaps[0]) > 1:
        receipt.assume(
            f"Column {gaps[0] + 1} is empty. The columns on both sides of it were read as one "
            "table. They could also be two tables side by side.",
            "Read only the left one",
            last_column=gaps[0],
        )
    if not kept:
        raise DataError("The file is empty. Choose a file that holds a table.")
    return unique_names(kept, receipt)


def _drop_rows(column: Column, positions: list[int]) -> None:
    keep = np.ones(len(column.values), bool)
    keep[positions] = False
    column.values, column.unread = (
        column.values[keep],
        column.unread[keep[column.unread.index.to_numpy(int)]],
    )
    if isinstance(column.values, pd.Categorical):
        column.values = column.values.remove_unused_categories()


def _losses(column: Column, rows: np.ndarray) -> Iterator[str]:
    """Remarks on the cells that held some text and are now missing."""
    if column.unread.empty:
        return
    what = "date" if column.values.dtype.kind == "M" else "number"
    if len({*column.style.get("units", []), column.style.get("unit", "")}) > 1:
        what += " in the column's unit"
    strays = column.strays()
    usual = column.unread[~column.unread.index.isin(strays.index)]
    for cells, reason in ((strays, f"not a {what}, so "), (usual, "")):
        if len(cells):
            where = row_list(rows[cells.index])
            yield f"{names(cells.unique()[:50])} ({where}): {reason}counted as missing"


def _every_row(grid: Grid, profile: Profile, receipt: Receipt) -> np.ndarray:
    """New rows are all kept, down to the last that has anything in it."""
    is_filled = ~blank([*grid.columns, *grid.surplus], len(grid.rows))
    note_short_rows(grid.rows[grid.is_short & is_filled], profile, receipt)
    return np.logical_or.accumulate(is_filled[::-1])[::-1]


def _matched(
    positions: dict[str, int], needed: dict[str, Style], has_header: bool
) -> dict[str, int]:
    """The columns under the training table's names, where they differ only in case or spacing."""
    by_key = {label_key(name): at for name, at in reversed(positions.items())}
    found = {name: positions.get(name, by_key.get(label_key(name))) for name in needed}
    if lacking := [name for name, at in found.items() if at is None]:
        has = f"Its columns are {names(positions)}" if has_header else "It has no header"
        raise DataError(
            f"The model needs {names(lacking)}, which this file lacks. {has}. "
            "Name the columns as in the training table, or choose another header row."
        )
    matched = {name: at for name, at in found.items() if at is not None}
    return {name: at for name, at in positions.items() if at not in matched.values()} | matched


def _without_unplaced(
    cells: list[Cells], grid: Grid, keep: np.ndarray, typed: dict[str, Cells], receipt: Receipt
) -> list[Cells]:
    """A new row with too many cells comes back whole in `typed`, but none of them is trusted."""
    is_long = ~blank(grid.surplus, len(keep))
    is_unplaced = is_long | (grid.is_short & (receipt.options.short_rows == "skip"))
    if not is_unplaced.any():
        return cells
    if is_long.any():
        receipt.note(f"In {row_list(grid.rows[is_long])} there are {TOO_LONG}.")
        surplus = pa.compute.binary_join_element_wise(*grid.surplus, " ", null_handling="skip")
        typed[SURPLUS] = _kept(surplus, keep)
    return [pa.compute.if_else(is_unplaced[keep], None, column) for column in cells]
