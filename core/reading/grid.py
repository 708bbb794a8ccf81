"""Cells as text, in the one form that both text files and sheets are brought to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Protocol, TypeAlias

import numpy as np
import pyarrow as pa

Row = list[str]
Cells: TypeAlias = pa.ChunkedArray  # A column of text or of plain numbers; empty cells are null.

BATCH_CELLS = 100_000


@dataclass(frozen=True)
class PlainColumns:
    """The columns that may be converted to numbers as the file is split, and their decimal mark."""

    positions: frozenset[int] = frozenset()
    mark: str = "."


@dataclass
class Grid:
    columns: list[Cells]
    rows: np.ndarray  # The number that each row has in the file.
    short_rows: list[int] = field(default_factory=list)
    long_rows: list[int] = field(default_factory=list)


class Page(Protocol):
    """A text file or a sheet. Its first rows show where the table is; then it is read whole."""

    head: list[Row]
    tail: list[Row]  # The last rows of a large text file.

    def grid(self, start: int, width: int, plain: PlainColumns) -> Grid:
        """The first `width` columns, leaving out `start` rows."""


def is_text(cells: Cells) -> bool:
    return bool(pa.types.is_string(cells.type))


def span(row: Row) -> int:
    """How far the row reaches, without the empty cells at its end."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return end


def usual_length(rows: Iterable[Row]) -> int:
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    return max(lengths, key=lambda length: (lengths[length], length), default=1)


def to_columns(rows: Iterable[Sequence[str]], width: int) -> list[Cells]:
    """Rows cut or padded to one width, a batch at a time so that few Python strings are alive."""
    remaining, padding = iter(rows), [""] * width
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    while batch := list(islice(remaining, BATCH_CELLS // width + 100)):
        cells = [cell or None for row in batch for cell in [*row, *padding][:width]]
        for at, column in enumerate(chunks):
            column.append(pa.array(cells[at::width], pa.string()))
    return [pa.chunked_array(column, pa.string()) for column in chunks]
