"""One sheet of an Excel workbook as cells of text, to meet the same rules as a CSV file."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ..common.errors import DataError
from ..common.wording import count, names, quote
from .cells import Row, filled
from .kinds import JUDGED_COLUMNS, kind_of
from .limits import HEAD_ROWS, MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, MEGABYTE, check_shape
from .page import Page, as_text
from .receipt import Receipt
from .source import SAVE_AS_CSV
from .table import Assumption, ReadOptions

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"
OTHER_ZIPS = {
    "xl/workbook.bin": "a binary workbook (.xlsb)",
    "word/document.xml": "a Word document",
    "content.xml": "an OpenDocument file",
}
FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]{1,9})(\d{1,12})["'][^<>/]{0,200}>""")
UNCOMPUTED = re.compile(rb'(?<!t="str")><f(?: [^<>]*+)?>(?:[^<]*+</f>)?(?:<v ?/>|<v></v>)?</c>')


def is_workbook(data: bytes) -> bool:
    return data.startswith((*ZIP_SIGNATURES, OLD_EXCEL_SIGNATURE))


class Workbook:
    def __init__(self, data: bytes) -> None:
        with _explaining_damage():
            self._uncomputed = _check_archive(data) if data.startswith(ZIP_SIGNATURES) else 0
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            listed = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.with_fractions: set[int] = set()  # Columns in which a point is a decimal point.
        self.sheets = tuple(sheet.name for sheet in listed)
        self._visible = [s.name for s in listed if s.visible == SheetVisibleEnum.Visible]

    def page(self, receipt: Receipt) -> tuple[str, Page]:
        """The name and the cells of the chosen sheet, or else of the first that holds a table."""
        chosen = receipt.options.sheet
        if chosen is not None and chosen not in self.sheets:
            raise DataError(
                f"The workbook has no sheet called {quote(chosen)}. "
                f"Its sheets are {names(self.sheets)}."
            )
        with _explaining_damage():
            sheet = self._first_table(receipt) if chosen is None else self._sheet(chosen)
            values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            merged = sheet.merged_cell_ranges
        if not sheet.height:
            raise DataError("The sheet is empty. Choose a sheet or a file that holds a table.")
        if others := [name for name in self.sheets if name != sheet.name]:
            receipt.note(f"Read the sheet {quote(sheet.name)}, and not {names(others)}.")
        if self._uncomputed:
            receipt.note(
                f"The workbook has {count(self._uncomputed, 'formula')} with no saved result. "
                "Such cells are blank: open the file in a spreadsheet, and save it again."
            )
        self.with_fractions = {
            at for row in values for at, x in enumerate(row) if isinstance(x, float) and x % 1
        }
        rows = [list(map(_cell_text, row)) for row in values]
        if sum(_fill_down(rows, *corners) for corners in merged):
            receipt.note("A cell that is merged down a column was repeated in each of its rows.")
        return sheet.name, Page(as_text(rows), receipt.options.header_row)

    def _sheet(self, name: str) -> CalamineSheet:
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
        check_shape(sheet.height, sheet.width)
        return sheet

    def _first_table(self, receipt: Receipt) -> CalamineSheet:
        names = self._visible or self.sheets
        tables = list(islice(filter(_holds_table, map(self._sheet, names)), 2))
        if len(tables) == 2:
            first, second = (quote(sheet.name) for sheet in tables)
            text = f"The sheet {first} was read. {second} holds a table too."
            # What was chosen for one sheet says nothing about another.
            switch = ReadOptions(sheet=tables[1].name)
            receipt.assumptions.append(Assumption(text, f"Read {second}", switch, "sheet"))
        return tables[0] if tables else max(map(self._sheet, names), key=lambda x: x.height > 0)


def _holds_table(sheet: CalamineSheet) -> bool:
    """A sheet that describes the table has a number here and there. The table has rows of them."""
    rows = (
        [_cell_text(x).strip() for x in row[:JUDGED_COLUMNS]]
        for row in sheet.to_python(nrows=HEAD_ROWS)
    )
    counts = [
        list(map(kind_of, row)).count("number")
        for row in rows
        if filled(row) >= min(2, sheet.width)
    ]
    return sum(n > 1 for n in counts) > 2 or sum(n > 0 for n in counts) > max(2, 0.7 * len(counts))


def _fill_down(rows: list[Row], first: tuple[int, int], last: tuple[int, int]) -> bool:
    (top, at), (bottom, right) = first, last
    if at != right or top >= min(bottom, len(rows)) or at >= len(rows[top]) or not rows[top][at]:
        return False
    for row in range(top + 1, min(bottom + 1, len(rows))):
        if rows[row][at]:
            break
        rows[row][at] = rows[top][at]
    return True


def _cell_text(value: object) -> str:
    """A cell as text that reads back as exactly the same value."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        sign = "-" if value.days < 0 else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return value.value if isinstance(value, CellError) else str(value)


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


def _check_archive(data: bytes) -> int:
    """Refuse what is too large or no workbook, and count the formulas that have no result."""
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
        return sum(_check_sheet(archive.read(part)) for part in parts if "sheet" in part.lower())


def _check_sheet(xml: bytes) -> int:
    """Calamine allocates the whole rectangle around the cells, however few of them there are."""
    rows = columns = 0
    for start in range(0, len(xml), MEGABYTE):
        if cells := FILLED_CELL.findall(xml, start, start + MEGABYTE + 256):
            rows = max(rows, *map(int, {digits for _, digits in cells}))
            columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
        if rows * columns > MAX_SHEET_CELLS:
            raise DataError(
                f"A sheet reaches row {rows:,} and column {columns:,}, past the limit of "
                f"{MAX_SHEET_CELLS:,} cells. Delete any stray cells far from the table, "
                "or save the table as a CSV file."
            )
    return sum(1 for _ in UNCOMPUTED.finditer(xml)) if b"<f" in xml else 0


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26, AA is 27."""
    return sum((letter - ord("A") + 1) * 26**at for at, letter in enumerate(reversed(letters)))
