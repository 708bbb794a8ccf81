"""Rows to predict differ from a table to learn from: none may be dropped, and names are known."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ..common.errors import DataError
from ..common.wording import names
from ..data.features import label_key
from .cells import Cells, matching
from .column import Column
from .kinds import Profile
from .page import Grid
from .receipt import Receipt, row_list
from .rows import TOO_LONG, note_short_rows
from .table import Style


def every_row(grid: Grid, profile: Profile, receipt: Receipt) -> np.ndarray:
    """All rows are kept, down to the last that has anything in it."""
    is_filled = ~matching([*grid.columns, grid.surplus])
    note_short_rows(grid.rows[grid.is_short & is_filled], profile, receipt)
    return np.logical_or.accumulate(is_filled[::-1])[::-1]


def matched(columns: dict[str, Column], needed: dict[str, Style]) -> dict[str, Column]:
    """The columns under the training table's names, where they differ only in case or spacing."""
    by_key = {label_key(name): name for name in reversed(columns)}
    found = {name: name if name in columns else by_key.get(label_key(name), "") for name in needed}
    if lacking := [name for name, own in found.items() if not own]:
        raise DataError(
            f"The model needs {names(lacking)}, but this file has {names(columns)}. "
            "Name the columns as in the training table, or choose another header row."
        )
    others = {name: column for name, column in columns.items() if name not in found.values()}
    return others | {name: replace(columns[found[name]], precedent=needed[name]) for name in needed}


def set_aside_unplaced(columns: Iterable[Column], grid: Grid, receipt: Receipt) -> dict[str, Cells]:
    """Blank the rows whose cells may have shifted. Returns a column of any surplus cells."""
    is_long = ~matching([grid.surplus])
    is_unplaced = is_long | (grid.is_short & (receipt.options.short_rows == "skip"))
    for column in columns if is_unplaced.any() else ():
        column.cells = pc.if_else(is_unplaced, None, column.cells)
    if not is_long.any():
        return {}
    receipt.note(f"In {row_list(grid.rows[is_long])} there are {TOO_LONG}.")
    return {"cells beyond the header": pc.utf8_trim_whitespace(grid.surplus)}
