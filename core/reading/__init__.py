"""Read the table that a learner really has, and say what was done with it.

    bytes → text or sheet → header → rows of data → typed columns → frame

A row is dropped, a name moved or a cell rescaled only where the whole column or file supports
it. Where two readings are plausible, the table carries an assumption with a switch.
"""

from .limits import (
    MAX_BYTES,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_SHEET_CELLS,
    MAX_UNPACKED_BYTES,
)
from .reader import read_new_rows, read_table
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
    "read_new_rows",
    "read_table",
]
