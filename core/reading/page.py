"""Delimited text, the one form that every file and sheet is brought to, and its cells."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from ..common.errors import DataError
from .grid import Grid, Row, span
from .kinds import usual_length
from .limits import HEAD_ROWS, LONGEST_LINE, MEGABYTE, check_shape

OWN_MARK = "\x1f"  # Parts the cells of text that was written here.
HEAD_CHARACTERS = MEGABYTE // 4


class Page:
    """Its first rows, the `head`, show where the table is. Then Arrow splits it whole."""

    def __init__(self, text: bytes, header_row: int | None, mark: str = OWN_MARK, quote: str = '"'):
        self._text, self._mark, self._quote = text, mark, quote
        self._first_lines = first_lines(text, header_row)
        self.head = [list(map(str.strip, row)) for row in self._rows(self._first_lines)]

    def grid(self, start: int, width: int) -> Grid:
        """The rows from this position on, as so many columns."""
        length = usual_length(self.head[start:]) if width > 1 else 1
        line_count, reach = count_lines(self._text), max(width, length)
        check_shape(line_count - HEAD_ROWS, max(width, length - 1))
        above = self._rows(self._first_lines)
        list(islice(above, start))
        offset = len("".join(self._first_lines[: above.line_num]).encode())
        table, odd = self._split(pa.py_buffer(self._text)[offset:], length)
        rows = np.arange(len(table) + len(odd)) + start + 1
        if start + len(rows) < line_count:
            self._check_quotes(start)

        is_short = np.full(len(rows), length < width)

        def fitted(at: int, row: Row) -> Row:
            cells = [cell for cell in row if cell.strip()]
            if self._mark == "\t" and span(row) > len(cells) == width:
                row = cells  # Tabs were doubled to line the columns up.
            is_short[at] = len(row) < width
            padding = ("" for _ in range(len(row), reach))
            return [*row[:reach], *padding, " ".join(row[reach : span(row)])]

        if odd:  # These rows are brought to one length, split, and put back in their places.
            text = as_text(map(fitted, odd, self._rows(odd.values())), self._mark, self._quote)
            mended, _ = self._split(pa.py_buffer(text), reach + 1)
            places = np.append(np.delete(np.arange(len(rows)), list(odd)), list(odd))
            is_in_order = min(odd) == len(table)
            table = pa.concat_tables([table, mended], promote_options="default")
            table = table if is_in_order else table.take(places.argsort(kind="stable"))
        empty = pa.chunked_array([pa.nulls(len(rows), pa.string())])
        columns = [*table.columns[:width], *(empty for _ in range(table.num_columns, width))]
        surplus = [cells for cells in table.columns[width:] if cells.null_count < len(cells)]
        return Grid(columns, surplus, rows, is_short)

    def _split(self, text: pa.Buffer, length: int) -> tuple[pa.Table, dict[int, str]]:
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
        parse = arrow_csv.ParseOptions(delimiter=self._mark, quote_char=self._quote)
        parse.ignore_empty_lines = False
        parse.newlines_in_values = self._quote.encode() in self._text
        convert = arrow_csv.ConvertOptions(column_types=types, null_values=[""], check_utf8=False)
        convert.strings_can_be_null = True
        with suppress(pa.ArrowInvalid):
            return arrow_csv.read_csv(text, read, parse, convert), odd
        # With threads, Arrow would not say where the odd rows are.
        read.use_threads, parse.invalid_row_handler = False, set_aside
        return arrow_csv.read_csv(text, read, parse, convert), odd

    def _rows(self, lines: Iterable[str], strict: bool = False) -> Any:
        return csv.reader(lines, delimiter=self._mark, quotechar=self._quote, strict=strict)

    def _check_quotes(self, start: int) -> None:
        """Rows may run over several lines, but only between quotation marks that pair up."""
        reader = self._rows(lines_of(self._text), strict=True)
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
    codes = np.frombuffer(text, np.uint8)  # NumPy counts several times quicker than `bytes`.
    blocks = np.array_split(codes, len(codes) // MEGABYTE + 1)
    ends = [end for end in b"\r\n" if end in text]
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
        rows += line[0] not in "#%@" or size > HEAD_CHARACTERS
        if rows >= (HEAD_ROWS if size < HEAD_CHARACTERS else 12):
            break
    return lines
