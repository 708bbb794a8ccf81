"""Read the table that a learner really has, and say what was done with it.

    bytes → text or sheet → header → data rows → typed columns → frame

`reader.read_table` reads as that pipeline; each step has a module of its own.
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
