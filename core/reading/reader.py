"""The reader, from the first byte to the frame."""

import csv
from dataclasses import replace
from typing import cast

import numpy as np

from ..common.errors import DataError
from ..common.wording import names, quote
from .frame import build_frame
from .grid import Page
from .header import find_layout
from .inference import read_columns
from .kinds import Profile
from .limits import MEGABYTE, check_shape, release_memory
from .naming import headings, name_columns
from .plain import find_notation
from .receipt import Receipt
from .rows import data_rows
from .separator import WHITESPACE
from .source import Source, load
from .table import AUTOMATIC, DateOrder, DecimalMark, ReadOptions, Table
from .text import TextPage
from .workbook import SheetPage, is_workbook


def read_table(source: Source, options: ReadOptions = AUTOMATIC) -> Table:
    """Read a CSV file, other delimited text or an Excel workbook, whatever its name.

    `source` is a path, bytes or a binary file. Anything that cannot be read raises `DataError`.
    """
    data = load(source)
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            return _read(data, options)
    except UnicodeError as error:
        chosen = f"the encoding {quote(options.encoding)}" if options.encoding else "one encoding"
        raise DataError(
            f"The file cannot be read in {chosen}. "
            "Choose another encoding, or save the file as CSV UTF-8."
        ) from error
    except csv.Error as error:
        raise DataError(
            "A cell is too long, or a quotation mark is not closed. Correct it, and try again."
        ) from error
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
    cells = name_columns(grid.columns, above, keep, receipt, has_header=bool(headers))
    grid.columns.clear()
    columns, prefer = read_columns(cells, keep, notation, receipt)
    frame = build_frame(columns, grid.rows[keep], receipt)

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
