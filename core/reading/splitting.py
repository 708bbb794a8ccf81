"""Split rows of text into columns. Arrow takes the rows of the usual length; `csv` the others."""

import csv
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from .grid import Cells, Grid, PlainColumns, Row, is_text, span, to_columns
from .limits import MEGABYTE, release_memory

MOST_PIECES = 200
# The rows that have the usual length, and the other rows by position.
Part = tuple[pa.Table, dict[int, str]]


@dataclass(frozen=True)
class Splitter:
    text: bytes
    delimiter: str
    first_row: int  # Its number in the file.
    length: int  # How many cells most rows have.
    width: int  # How many columns the table has.

    def split(self, start: int, tail_start: int, tail: list[Row], plain: PlainColumns) -> Grid:
        """The rows from byte `start` on. The `tail`, where any footers are, is already split."""
        part = None
        with suppress(pa.ArrowInvalid):
            part = self._read(start, tail_start, plain)
        if part is None:  # Some row is not as plain as the first and last ones promised.
            release_memory()
            part = self._read(start, tail_start, PlainColumns())
        columns, uneven = part[0].columns, part[1]
        end = len(columns[0]) + len(uneven)
        rows = (next(csv.reader([line], delimiter=self.delimiter)) for line in uneven.values())
        positions = [*uneven, *range(end, end + len(tail))]
        return self._assemble(columns, positions, chain(rows, tail), plain.mark)

    def _read(self, start: int, end: int, plain: PlainColumns) -> Part:
        """Read two halves side by side. Arrow's own threads would not number the uneven rows."""
        middle = self.text.find(b"\n", (start + end) // 2, end - 1) + 1
        is_quoted = self.text.find(b'"', start, end) >= 0
        if (
            end - start < MEGABYTE // 4
            or not middle
            or (is_quoted and self.text.count(b'"', start, middle) % 2)
        ):
            return self._read_part(start, end, plain)
        with ThreadPoolExecutor(1) as pool:
            other_half = pool.submit(self._read_part, middle, end, plain)
            upper, uneven = self._read_part(start, middle, plain)
            lower, lower_uneven = other_half.result()
        offset = len(upper) + len(uneven)
        uneven |= {offset + at: line for at, line in lower_uneven.items()}
        return pa.concat_tables([upper, lower]), uneven

    def _read_part(self, start: int, end: int, plain: PlainColumns) -> Part:
        uneven: dict[int, str] = {}

        def set_aside(row: arrow_csv.InvalidRow) -> str:
            uneven[row.number - 1] = row.text
            return "error" if plain.positions else "skip"

        types = {
            str(at): pa.float64() if at in plain.positions else pa.string()
            for at in range(self.length)
        }
        if start == end:
            return pa.schema(types).empty_table(), uneven
        # `read_csv` would hold every block in memory until the last was parsed.
        blocks = arrow_csv.open_csv(
            pa.BufferReader(pa.py_buffer(self.text)[start:end]),
            arrow_csv.ReadOptions(
                column_names=list(types),
                use_threads=False,
                block_size=max(MEGABYTE, 4096 * self.length),
            ),
            arrow_csv.ParseOptions(
                delimiter=self.delimiter,
                newlines_in_values=self.text.find(b'"', start, end) >= 0,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(
                column_types=types,
                decimal_point=plain.mark,
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
        return blocks.read_all(), uneven

    def _assemble(
        self, columns: list[Cells], positions: list[int], others: Iterable[Row], mark: str
    ) -> Grid:
        """Bring every row to the table's width, and put the other rows in their positions."""
        even = len(columns[0])
        is_even = np.ones(even + len(positions), bool)
        is_even[positions] = False
        grid = Grid(columns, np.arange(len(is_even), dtype=np.int32) + self.first_row)

        for extra in columns[self.width :]:
            is_filled = pc.not_equal(pc.utf8_trim_whitespace(extra), "").fill_null(False)
            grid.long_rows += grid.rows[is_even][is_filled.to_numpy()].tolist()
        del columns[self.width :]
        if lacking := self.width - len(columns):
            columns += [pa.chunked_array([pa.nulls(even, pa.string())])] * lacking
            grid.short_rows += grid.rows[is_even].tolist()

        def measured() -> Iterator[Row]:
            for at, row in zip(positions, others, strict=True):
                filled = [cell for cell in row if cell.strip()]
                if self.delimiter == "\t" and span(row) > len(filled) == self.width:
                    row = filled  # Tabs were doubled to line the columns up.
                elif span(row) > self.width:
                    grid.long_rows.append(self.first_row + at)
                elif len(row) < self.width:
                    grid.short_rows.append(self.first_row + at)
                yield row

        if positions:
            edges = [0, *(np.flatnonzero(np.diff(is_even)) + 1).tolist(), len(is_even)]
            for at, more in enumerate(to_columns(measured(), self.width)):
                if not is_text(columns[at]):
                    more = pc.replace_substring(more, mark, ".").cast(pa.float64())
                columns[at] = _interleaved(columns[at], more, is_even, edges)
        return grid


def _interleaved(even: Cells, others: Cells, is_even: np.ndarray, edges: list[int]) -> Cells:
    """The cells in the order of the file: as slices, which copy nothing, if a few will do."""
    if len(edges) > MOST_PIECES:
        sources = np.where(is_even, is_even.cumsum(), len(even) + (~is_even).cumsum()) - 1
        return pa.chunked_array(even.chunks + others.chunks, even.type).take(sources)
    chunks, taken = [], {True: 0, False: 0}
    for start, end in pairwise(edges):
        side = bool(is_even[start])
        chunks += (even if side else others).slice(taken[side], end - start).chunks
        taken[side] += end - start
    return pa.chunked_array(chunks, even.type)
