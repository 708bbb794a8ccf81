"""Delimited text, the one form that every file and sheet is brought to, split by Arrow."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from ..common.errors import DataError
from .cells import Cells, Row, filled, span
from .footprint import give_back
from .kinds import JUDGED_COLUMNS, usual_length
from .limits import HEAD_ROWS, LONGEST_LINE, MEGABYTE, check_shape

OWN_MARK = "\x1f"  # Parts the cells of text that was written here.


@dataclass
class Grid:
    """The rows under the header."""

    columns: list[Cells]
    surplus: Cells  # What a row holds beyond the last column.
    rows: np.ndarray  # The number that each row has in the file.
    is_short: np.ndarray

    def keep(self, is_kept: np.ndarray) -> None:
        size = np.count_nonzero(is_kept)
        is_prefix = is_kept[:size].all()  # Then a slice will do, which copies nothing.
        for at, cells in enumerate(self.columns):
            self.columns[at] = cells[:size] if is_prefix else cells.filter(is_kept)
        self.surplus = self.surplus[:size] if is_prefix else self.surplus.filter(is_kept)
        self.rows, self.is_short = self.rows[is_kept], self.is_short[is_kept]

    def rows_at(self, positions: np.ndarray) -> list[Row]:
        first, last = int(positions[0]), int(positions[-1])  # `take` would copy whole columns.
        near = (cells[first : last + 1] for cells in self.columns[:JUDGED_COLUMNS])
        columns = [cells.take(positions - first).to_pylist() for cells in near]
        return [[(cell or "").strip() for cell in row] for row in zip(*columns, strict=True)]


class Page:
    """Its first rows, the `head`, show where the table is."""

    def __init__(self, text: bytes, header_row: int | None, mark: str = OWN_MARK, quote: str = '"'):
        self.text, self.mark, self.quote = text, mark, quote
        self._rows = partial(csv.reader, delimiter=mark, quotechar=quote)
        self._first_lines = first_lines(text, header_row)
        self.head = [list(map(str.strip, row)) for row in self._rows(self._first_lines)]

    def grid(self, start: int, width: int) -> Grid:
        """The rows from this position on, as so many columns."""
        length, lines = usual_length(self.head[start:]) if width > 1 else 1, count_lines(self.text)
        check_shape(lines - HEAD_ROWS, max(width, length - 1))
        list(islice(above := self._rows(self._first_lines), start))
        offset = len("".join(self._first_lines[: above.line_num]).encode())
        table, odd = self._split(pa.py_buffer(self.text)[offset:], length, lines - above.line_num)
        rows = np.arange(start + 1, start + 1 + len(table) + len(odd))
        if start + len(rows) < lines:
            self._check_quotes(start)

        is_short, reach = np.full(len(rows), length < width), max(width, length)

        def fitted(at: int, row: Row) -> Row:
            if self.mark == "\t" and span(row) > filled(row) == width:
                row = list(filter(None, row))  # Tabs were doubled to line the columns up.
            is_short[at] = len(row) < width
            return [*row[:reach], *("" for _ in range(len(row), reach)), " ".join(row[reach:])]

        if odd:  # These rows are brought to one length, split, and put back in their places.
            text = as_text(map(fitted, odd, self._rows(odd.values())), self.mark, self.quote)
            places = np.append(np.delete(np.arange(len(rows)), list(odd)), list(odd))
            table = pa.concat_tables(
                [table, self._split(pa.py_buffer(text), reach + 1, len(odd))[0]],
                promote_options="default",
            )
            order = places.argsort()
            for at in range(table.num_columns) if min(odd) + len(odd) < len(rows) else ():
                table = table.set_column(at, str(at), table[at].take(order))
                give_back(len(rows))
        empty = pa.chunked_array([pa.nulls(len(rows), pa.string())])
        columns = [*table.columns, *(empty for _ in range(table.num_columns, width))]
        beyond = [cells.fill_null("") for cells in columns[width:] if cells.null_count < len(cells)]
        surplus = pc.binary_join_element_wise(*beyond, " ") if beyond else empty
        return Grid(columns[:width], surplus, rows, is_short)

    def _split(self, text: pa.Buffer, length: int, lines: int) -> tuple[pa.Table, dict[int, str]]:
        """The rows of this length, and by position the text of the odd ones."""
        types = dict.fromkeys(map(str, range(length)), pa.string())
        odd: dict[int, str] = {}

        def set_aside(row: arrow_csv.InvalidRow) -> str:
            odd[row.number - 1] = row.text
            return "skip"

        if not text.size:
            return pa.schema(types).empty_table(), odd
        block = max(LONGEST_LINE, 4096 * length)
        read = arrow_csv.ReadOptions(block_size=block, column_names=list(types))
        parse = arrow_csv.ParseOptions(delimiter=self.mark, quote_char=self.quote)
        parse.ignore_empty_lines = False
        convert = arrow_csv.ConvertOptions(column_types=types, null_values=[""], check_utf8=False)
        convert.strings_can_be_null = True
        with suppress(pa.ArrowInvalid):
            if len(table := arrow_csv.read_csv(text, read, parse, convert)) == lines:
                return table, odd
            del table
        # Not every line is a full row. With threads, Arrow would not say where the odd ones are.
        read.use_threads, parse.invalid_row_handler = False, set_aside
        parse.newlines_in_values = True
        return arrow_csv.read_csv(text, read, parse, convert), odd

    def _check_quotes(self, start: int) -> None:
        """Rows may run over several lines, but only between quotation marks that pair up."""
        reader = self._rows(lines_of(self.text), strict=True)
        for row in count(1):
            line = reader.line_num
            try:
                if next(reader, None) is None:
                    return
            except csv.Error as error:
                if reader.line_num > line + 1 and row >= start:
                    raise DataError(
                        f"A quotation mark in row {row} is not closed, so the rows after it run "
                        "together. Close it or remove it, and try again."
                    ) from error


def as_text(rows: Iterable[Row], mark: str = OWN_MARK, quote: str = '"') -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=mark, quotechar=quote).writerows(rows)
    return text.getvalue().encode()


def lines_of(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")


def count_lines(text: bytes) -> int:
    blocks = np.array_split(np.frombuffer(text, np.uint8), len(text) // MEGABYTE + 1)
    ends = [end for end in b"\r\n" if end in text]  # NumPy counts thrice as fast as `bytes`.
    counts = [sum(int(np.count_nonzero(block == end)) for block in blocks) for end in ends]
    return max(counts, default=0) + (text[-1] not in ends)


def first_lines(text: bytes, header_row: int | None) -> list[str]:
    """Enough lines to get past any titles and comments; fewer where lines are very long."""
    lines, size, rows = [], 0, -(header_row or 0)
    for line in lines_of(text):
        if len(line) >= LONGEST_LINE:
            raise DataError("A row is too long. Save the table with one row a line.")
        lines.append(line)
        size += len(line)
        rows += line[0] not in "#%@" or size > MEGABYTE / 4
        if rows >= (HEAD_ROWS if size < MEGABYTE / 4 else 12):
            break
    return lines
