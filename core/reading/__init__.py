"""Read the table that a learner really has, and say what was done with it.

    bytes → text or sheet → header → data rows → typed columns → frame

`reader.read_table` reads as that pipeline. The steps are in these modules:

    open the file      source, limits, workbook, text, separator, regular, splitting, grid
    find the table     kinds, header, numeric_header, naming, rows, totals
    read the columns   inference, column, plain, numbers, spelling, dates, labels
    report             frame, receipt, table
"""

from .limits import (
    MAX_BYTES,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_SHEET_CELLS,
    MAX_UNPACKED_BYTES,
)
from .reader import read_table
from .table import Assumption, ColumnType, ReadOptions, Table

__all__ = [
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "MAX_SHEET_CELLS",
    "MAX_UNPACKED_BYTES",
    "Assumption",
    "ColumnType",
    "ReadOptions",
    "Table",
    "read_table",
]
