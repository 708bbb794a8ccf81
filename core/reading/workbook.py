"""Read one sheet of an Excel workbook as cells of text, to meet the same rules as a CSV file."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..common.errors import DataError
from ..common.wording import names, quote
from .grid import Grid, PlainColumns, Row, span, to_columns
from .kinds import kind_of
from .limits import HEAD_ROWS, MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, MEGABYTE, check_shape
from .source import SAVE_AS_CSV
from .table import ReadOptions

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"
OTHER_ZIPS = {
    "xl/workbook.bin": "a binary workbook (.xlsb)",
    "word/document.xml": "a Word document",
    "content.xml": "an OpenDocument file",
}
FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]+)(\d+)["'][^<>/]*>""")


def is_workbook(data: bytes) -> bool:
    return data.startswith((*ZIP_SIGNATURES, OLD_EXCEL_SIGNATURE))


class SheetPage:
    def __init__(self, data: bytes, options: ReadOptions) -> None:
        with _explaining_damage():
            if data.startswith(ZIP_SIGNATURES):
                _check_archive(data)
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            listed = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            self.sheets = tuple(sheet.name for sheet in listed)
            visible = [s.name for s in listed if s.visible == SheetVisibleEnum.Visible]
            if options.sheet is not None and options.sheet not in self.sheets:
                raise DataError(
                    f"The workbook has no sheet called {quote(options.sheet)}. "
                    f"Its sheets are {names(self.sheets)}."
                )
            choices = visible if options.sheet is None else [options.sheet]
            self._sheet = _first_table(book, choices)
            self.tail: list[Row] = []
            self.name = self._sheet.name
            self.head = list(islice(_rows(self._sheet), HEAD_ROWS + (options.header_row or 0)))

    def grid(self, start: int, width: int, plain: PlainColumns) -> Grid:
        # Nothing can shift in a sheet, so a cell beside the table is one more column.
        with _explaining_damage():
            columns = to_columns(islice(_rows(self._sheet), start, None), self._sheet.width)
        return Grid(columns, np.arange(len(columns[0])) + start + 1)


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        yield
    except (DataError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in calamine's Rust is not an Exception.
        raise DataError(
            f"This file is damaged, locked with a password, or not a workbook. {SAVE_AS_CSV}"
        ) from error


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.namelist()
        if "xl/workbook.xml" not in parts:
            for part, kind in OTHER_ZIPS.items():
                if part in parts:
                    raise DataError(f"This file is {kind}, which cannot be read. {SAVE_AS_CSV}")
            raise DataError("This file is a zip archive. Unpack it, and choose the table inside.")
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise DataError(
                f"Unpacked, the workbook is larger than the limit of "
                f"{MAX_UNPACKED_BYTES // MEGABYTE} MB. Save the sheet as a CSV file, and try again."
            )
        for part in parts:
            if "sheet" in part.lower():
                with archive.open(part) as xml:
                    _check_extent(xml)


def _check_extent(xml: IO[bytes]) -> None:
    """Calamine allocates the whole rectangle around the cells, however few of them there are."""
    rows = columns = 0
    block = b""
    while more := xml.read(MEGABYTE):
        block = block[-256:] + more
        if cells := FILLED_CELL.findall(block):
            rows = max(rows, *map(int, {digits for _, digits in cells}))
            columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
        if rows * columns > MAX_SHEET_CELLS:
            raise DataError(
                f"A sheet reaches row {rows:,} and column {columns:,}, past the limit of "
                f"{MAX_SHEET_CELLS:,} cells. Delete any stray cells far from the table, "
                "or save the table as a CSV file."
            )


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26, AA is 27."""
    return sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(reversed(letters)))


def _first_table(book: CalamineWorkbook, choices: list[str]) -> CalamineSheet:
    """The first sheet with rows of numbers, passing over covers; or else the first with cells."""
    fallback = None
    for name in choices:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        check_shape(sheet.height, sheet.width)
        if not sheet.height:
            continue
        rows = (row[:50] for row in islice(_rows(sheet), HEAD_ROWS) if span(row) > 1)
        numeric = (row for row in rows if "number" in map(kind_of, row))
        if len(list(islice(numeric, 3))) == 3:
            return sheet
        fallback = fallback or sheet
    if fallback is None:
        raise DataError("The sheet is empty. Choose a sheet or a file that holds a table.")
    return fallback


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    return (list(map(_as_text, row)) for row in sheet.iter_rows())


def _as_text(value: object) -> str:
    """A cell as text that reads back as exactly the same value."""
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A fourth decimal keeps 1.234 from ever being taken for a thousand and more.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value).strip()
