"""Columns of text, and how to search them without a Python string for each cell."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Row = list[str]
Cells: TypeAlias = pa.ChunkedArray  # A column of text. An empty cell is null.

JUDGED_COLUMNS = 60


@dataclass
class Grid:
    """The rows under the header. Cells that do not fit the table are in the `surplus` columns."""

    columns: list[Cells]
    surplus: list[Cells]
    rows: np.ndarray  # The number that each row has in the file.
    is_short: np.ndarray

    def only(self, keep: np.ndarray) -> "Grid":
        size = np.count_nonzero(keep)
        is_prefix = keep[:size].all()  # Then a slice will do, which copies nothing.
        columns, surplus = (
            [cells[:size] if is_prefix else cells.filter(keep) for cells in part]
            for part in (self.columns, self.surplus)
        )
        return Grid(columns, surplus, self.rows[keep], self.is_short[keep])

    def rows_at(self, positions: np.ndarray) -> list[Row]:
        first, last = int(positions[0]), int(positions[-1])  # `take` would copy whole columns.
        near = (cells[first : last + 1] for cells in self.columns[:JUDGED_COLUMNS])
        columns = [cells.take(positions - first).to_pylist() for cells in near]
        return [[(cell or "").strip() for cell in row] for row in zip(*columns, strict=True)]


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


def positions_by_text(cells: Cells | pa.Array) -> dict[str, np.ndarray]:
    """Where each text stands, unless it is empty."""
    texts, which = distinct(cells)
    positions = np.split(pc.sort_indices(which).to_numpy(), np.bincount(which).cumsum()[:-1])
    return {text: at for text, at in zip(texts.to_pylist(), positions, strict=True) if text}
