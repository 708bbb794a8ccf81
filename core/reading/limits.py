"""The largest tables that are read. Each limit is checked before the memory is asked for."""

from ..common.errors import DataError
from .footprint import room_for_cells

MEGABYTE = 2**20
MAX_BYTES = 200 * MEGABYTE
MAX_ROWS = 2_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 25_000_000
# A workbook takes several times the memory of the same table as text.
MAX_UNPACKED_BYTES = 150 * MEGABYTE
MAX_SHEET_CELLS = 5_000_000
# The header is looked for this far down. Titles and footers do not count as rows.
HEAD_ROWS = 200
LONGEST_LINE = MEGABYTE


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise DataError(
            f"The file is larger than the limit of {MAX_BYTES // MEGABYTE} MB. "
            "Keep fewer rows or columns, and try again."
        )


def check_shape(rows: int, columns: int) -> None:
    for amount, limit, what, remedy in (
        (columns, MAX_COLUMNS, "columns", "Keep only the columns you need"),
        (rows, MAX_ROWS, "rows", "Keep a sample of the rows"),
        (rows * columns, MAX_CELLS, "cells", "Keep fewer rows or columns"),
    ):
        if amount > limit:
            raise DataError(
                f"The table has too many {what}: the limit is {limit:,}. {remedy}, and try again."
            )
    room_for_cells(rows, columns)
