"""Cells as text, in the one form that both text files and sheets are brought to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import Protocol, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Row = list[str]
Cells: TypeAlias = pa.ChunkedArray  # A column of text. An empty cell is null.

BATCH_CELLS = 100_000
JUDGED_COLUMNS = 60


@dataclass
class Grid:
    """The rows under the header. Cells that do not fit the table are in the `surplus` columns."""

    columns: list[Cells]
    surplus: list[Cells]
    rows: np.ndarray  # The number that each row has in the file.
    is_short: np.ndarray
    stored_as_numbers: set[int] = field(default_factory=set)  # Columns of a sheet.

    def only(self, keep: np.ndarray) -> "Grid":
        size = np.count_nonzero(keep)
        is_prefix = keep[:size].all()  # Then a slice will do, which copies nothing.
        columns, surplus = (
            [cells[:size] if is_prefix else cells.filter(keep) for cells in part]
            for part in (self.columns, self.surplus)
        )
        return Grid(columns, surplus, self.rows[keep], self.is_short[keep], self.stored_as_numbers)

    def rows_at(self, positions: np.ndarray) -> list[Row]:
        first, last = int(positions[0]), int(positions[-1])  # `take` would copy whole columns.
        near = (cells[first : last + 1] for cells in self.columns[:JUDGED_COLUMNS])
        columns = [cells.take(positions - first).to_pylist() for cells in near]
        return [[(cell or "").strip() for cell in row] for row in zip(*columns, strict=True)]


class Page(Protocol):
    """A text file or a sheet. Its first rows show where the table is; then it is read whole."""

    head: list[Row]

    def grid(self, start: int, width: int) -> Grid: ...


@dataclass
class RowsPage:
    """Rows that are split already. Nothing can shift, so a cell beside the table is a column."""

    rows: list[Row]
    head: list[Row]
    stored_as_numbers: set[int] = field(default_factory=set)

    def grid(self, start: int, width: int) -> Grid:
        columns = to_table(self.rows[start:], max(map(len, self.rows))).columns
        rows = np.arange(start, len(self.rows)) + 1
        return Grid(columns, [], rows, np.zeros(len(rows), bool), self.stored_as_numbers)


def to_table(rows: Iterable[Sequence[str]], width: int) -> pa.Table:
    """Rows padded to one width, a batch at a time so that few Python strings are alive."""
    remaining = iter(rows)
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    while batch := list(islice(remaining, BATCH_CELLS // width + 100)):
        for column, (_, *cells) in zip(chunks, zip_longest(range(width), *batch), strict=False):
            column.append(pa.array([cell or None for cell in cells], pa.string()))
    return pa.table({str(at): pa.chunked_array(c, pa.string()) for at, c in enumerate(chunks)})


def filled(row: Row) -> int:
    return len(row) - row.count("")


def span(row: Row) -> int:
    """How far the row reaches, without the empty cells at its end."""
    return next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)


def matching(columns: Sequence[Cells], row: Iterable[str], size: int) -> np.ndarray:
    """Which rows hold these cells. Each column is searched only in the rows still possible."""
    is_match = np.ones(size, bool)
    for cells, wanted in zip(columns, row, strict=False):
        if is_match.all():  # Comparing is several times quicker than trimming.
            could_match = pc.less(cells, "!")
            if wanted:
                could_match = pc.or_(could_match, pc.starts_with(cells, wanted))
            is_match = np.array(could_match.fill_null(True), bool)
        if not is_match.any():
            break
        trimmed = pc.ascii_trim_whitespace(cells.filter(is_match))
        is_match[is_match] = pc.equal(trimmed, wanted).fill_null(not wanted).to_numpy()
    return is_match


def blank(columns: Sequence[Cells], size: int) -> np.ndarray:
    return matching(columns, ("" for _ in columns), size)


def distinct(cells: Cells | pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The different texts, and which of them each cell holds. An empty cell holds ""."""
    encoded = pc.dictionary_encode(cells, null_encoding="encode")
    chunks = encoded.chunks if isinstance(encoded, pa.ChunkedArray) else [encoded]
    texts = chunks[-1].dictionary.fill_null("")
    return texts, np.concatenate([chunk.indices.to_numpy() for chunk in chunks])
