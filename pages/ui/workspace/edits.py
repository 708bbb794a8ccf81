"""A table as it was read, with the learner's edits on top."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from core import Table
from core.common.room import room_for

from .value import Cell, Edit, Row

FEWEST_ROWS = 2


@dataclass(frozen=True, eq=False)
class Edited:
    """`frame` has every row: those that were read, then those that were added."""

    frame: pd.DataFrame
    added: tuple[str, ...] = ()
    kept: np.ndarray | None = None  # The positions of the rows in use, if any is left out.
    applied: tuple[Edit, ...] = ()

    def in_use(self) -> pd.DataFrame:
        if self.kept is None:
            return self.frame
        with room_for(8 * self.frame.size, len(self.frame)):
            return _without_unused_labels(self.frame.iloc[self.kept].reset_index(drop=True))

    def row(self, position: int) -> Row:
        """How an edit names the row at this position of `frame`."""
        read = len(self.frame) - len(self.added)
        return position + 1 if position < read else self.added[position - read]


def made_on(table: Table, edit: Edit) -> bool:
    return (edit.sheet, edit.rows) == (table.used.sheet, len(table.frame))


def apply(table: Table, edits: Iterable[Edit]) -> Edited:
    applied, read = tuple(edit for edit in edits if made_on(table, edit)), len(table.frame)
    if not applied:
        return Edited(table.frame)
    cells = [cell for edit in applied for cell in edit.cells]
    added = tuple(dict.fromkeys(row for row, _, _ in cells if isinstance(row, str)))
    added_at = {row: read + i for i, row in enumerate(added)}

    def position(row: Row) -> int | None:
        if isinstance(row, str):
            return added_at.get(row)
        return row - 1 if row <= read else None

    columns: dict[str, dict[int, Cell]] = {}
    for row, name, cell in cells:
        if name in table.frame and (at := position(row)) is not None:
            columns.setdefault(name, {})[at] = cell
    frame = table.frame.copy(deep=False)
    with room_for(8 * read * (len(columns) + (frame.shape[1] if added else 1)), read):
        frame = frame.reindex(range(read + len(added))) if added else frame
        for name, new in columns.items():
            frame[name] = _with_cells(frame[name], new)

    keep = np.ones(len(frame), bool)
    for edit in applied:
        for rows, wanted in ((edit.left_out, False), (edit.put_back, True)):
            keep[[at for at in map(position, rows) if at is not None]] = wanted
    kept = np.flatnonzero(keep) if FEWEST_ROWS <= keep.sum() < len(keep) else None
    return Edited(frame, added, kept, applied)


def _with_cells(column: pd.Series, cells: dict[int, Cell]) -> pd.Series:
    """A cell that does not suit the column, whose type may have been changed since, is a blank."""
    values: list[Any]
    if column.dtype.kind == "M":
        column, values = column.dt.as_unit("us").copy(), [_date(cell) for cell in cells.values()]
    elif column.dtype.kind in "fiu":
        column, values = column.astype(float).copy(), [_number(cell) for cell in cells.values()]
    else:
        values = [f"{cell:.15g}" if isinstance(cell, float) else cell for cell in cells.values()]
        column = column.astype("category")
        labels = {label for label in values if isinstance(label, str)}
        column = column.cat.add_categories(sorted(labels.difference(column.cat.categories)))
    new: Any = pd.Series(values, dtype=column.dtype).array
    column.iloc[list(cells)] = new
    return _without_unused_labels(column.to_frame()).iloc[:, 0]


def _number(cell: Cell) -> float:
    try:
        number = math.nan if cell is None else float(cell)
    except ValueError:
        return math.nan
    return number if math.isfinite(number) else math.nan


def _date(cell: Cell) -> datetime | None:
    try:
        return datetime.fromisoformat(cell).replace(tzinfo=None) if isinstance(cell, str) else None
    except ValueError:
        return None


def _without_unused_labels(frame: pd.DataFrame) -> pd.DataFrame:
    for name in frame.select_dtypes("category"):
        frame[name] = frame[name].cat.remove_unused_categories()
    return frame
