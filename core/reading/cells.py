"""Cells of text, and how to go through a million without a Python string for each."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Row = list[str]
Cells: TypeAlias = pa.ChunkedArray  # A column of text. An empty cell is null.
Meaning = TypeVar("Meaning")

LONGEST_VALUE = 80  # No pattern is tried on a longer cell, so none can take long.
NINES = bytes.maketrans(b"012345678", b"999999999")
# The usual ways to write that a number or a date is missing, in lower case.
MISSING = frozenset(
    {"na", "n/a", "n.a.", "n.a", "nan", "-nan", "nat", "<na>", "null", "none", "nil", "\\n"}
    | {"missing", "unknown", "nd", "n.d.", "n/d", "k.a.", "no data", "not available", "(blank)"}
    | {"?", "??", "-", "--", "---", "–", "—", "−", ".", "..", "...", "…", ":", "$-", "$ -"}
    | {"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "-∞", "*", "**", "***"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "****", "*****"}
)


def is_missing(cell: str) -> bool:
    return " ".join(cell.lower().split()) in MISSING


def filled(row: Row) -> int:
    return len(row) - row.count("")


def span(row: Row) -> int:
    """How far the row reaches, without the empty cells at its end."""
    return next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)


def matching(
    columns: Sequence[Cells], row: Sequence[str] | None = None, among: np.ndarray | None = None
) -> np.ndarray:
    """Which rows hold these cells, or else none. Only the rows still possible are searched."""
    is_match = np.ones(len(columns[0]), bool) if among is None else among.copy()
    for cells, wanted in zip(columns, row or repeat(""), strict=False):
        if not is_match.any() or (not wanted and cells.null_count == len(cells)):
            continue
        if is_match.all():  # Comparing is several times quicker than trimming.
            could = pc.less(cells, "!")
            could = pc.or_(could, pc.starts_with(cells, wanted)) if wanted else could
            is_match = np.array(could.combine_chunks().fill_null(True), bool)
        trimmed = pc.ascii_trim_whitespace(cells.filter(is_match))
        is_match[is_match] = pc.equal(trimmed, wanted).fill_null(not wanted).to_numpy()
    return is_match


def distinct(cells: Cells) -> tuple[pa.Array, np.ndarray]:
    """The different texts, and which of them each cell holds. An empty cell holds ""."""
    encoded = pc.dictionary_encode(cells, null_encoding="encode").combine_chunks()
    return encoded.dictionary.fill_null(""), encoded.indices.to_numpy()


def translated(cells: pa.Array, table: bytes) -> pa.Array:
    """One character for another in every cell, at the speed of a copy."""
    validity, offsets, characters = cells.buffers()
    buffers = [validity, offsets, pa.py_buffer(characters.to_pybytes().translate(table))]
    return pa.Array.from_buffers(pa.string(), len(cells), buffers, offset=cells.offset)


@dataclass
class Shape(Generic[Meaning]):
    """The cells that differ only in their digits, such as all those like $9,999.99.

    A column has few shapes. Each is `understood` once, from its `example`, and Arrow then cuts
    the same characters out of all its cells.
    """

    example: str
    understood: Meaning
    rows: np.ndarray
    column: pa.Array

    def cut(self, start: int, end: int) -> pa.Array:
        return pc.utf8_slice_codeunits(self.column.take(self.rows), start, end)

    def number(self: "Shape[re.Match]", group: str) -> np.ndarray | int:
        """The digits in a group of the match that was understood, or 0 if it is empty."""
        start, end = self.understood.span(group)
        return self.cut(start, end).cast(pa.float64()).to_numpy() if start < end else 0


def shapes(column: pa.Array, understand: Callable[[str], Any]) -> Iterator[Shape]:
    """Those that can be understood."""
    _, which = distinct(pa.chunked_array([translated(column, NINES)]))
    order, sizes = pc.sort_indices(which).to_numpy(), np.bincount(which)
    starts = sizes.cumsum() - sizes
    examples = column.take(order[starts]).to_pylist()
    for example, start, size in zip(examples, starts, sizes, strict=True):
        if example and len(example) <= LONGEST_VALUE and (understood := understand(example)):
            yield Shape(example, understood, order[start : start + size], column)
