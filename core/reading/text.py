"""Split a text file into cells. Arrow does the bulk; `csv` takes the head and uneven rows."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import count, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from ..errors import DataError
from .grid import Cells, Grid, Row, span, to_columns
from .limits import HEAD_ROWS, MEGABYTE, check_shape
from .separator import WHITESPACE, find_separator, has_wide_gaps, usual_length
from .source import decode, wrong_encoding
from .table import ReadOptions

HEAD_BYTES = MEGABYTE // 4
LONGEST_LINE = MEGABYTE
TOO_LONG = "A row is too long to be read. Save the table with one row a line and fewer columns."


class TextPage:
    def __init__(self, data: bytes, options: ReadOptions) -> None:
        text, self.encoding = decode(data, options.encoding)
        if not re.search(rb'[^\s,;"]', text):
            raise DataError("The file is empty. Choose a file that holds a table.")
        self._line_count = _count_lines(text)
        check_shape(self._line_count - HEAD_ROWS, 1)

        depth = HEAD_ROWS + (options.header_row or 0)
        lines = _first_lines(text, depth)
        self.separator = options.separator or find_separator(lines)
        self._text, self._delimiter = _regularise(text, self.separator, lines)

        self.head: list[Row] = []
        self._offsets = [0]  # Where each row of the head starts, in bytes.
        lines = _first_lines(self._text, depth)
        ends = np.cumsum([len(line.encode(errors="surrogateescape")) for line in lines])
        reader = csv.reader(lines, delimiter=self._delimiter)
        for row in reader:
            self.head.append(list(map(str.strip, row)))
            self._offsets.append(int(ends[reader.line_num - 1]))
        try:
            "".join(lines).encode()
        except UnicodeError as error:
            raise wrong_encoding(self.encoding) from error

    def grid(self, start: int, width: int) -> Grid:
        # Arrow wants one row length, so it is given the commonest.
        length = usual_length(self.head[start:]) if width > 1 else 1
        check_shape(self._line_count - HEAD_ROWS, max(width, length - 1))
        body = pa.py_buffer(self._text)[self._offsets[start] :]
        try:
            columns, uneven = self._split(body, length)
        except (pa.ArrowInvalid, UnicodeError) as error:
            if "utf" in str(error).lower():
                raise wrong_encoding(self.encoding) from error
            self._check_quotes()
            raise DataError(TOO_LONG) from error

        grid = self._assemble(columns, uneven, start, width)
        if start + len(grid.rows) < self._line_count:
            self._check_quotes()
        return grid

    def _split(self, body: pa.Buffer, length: int) -> tuple[list[Cells], dict[int, str]]:
        """The columns of the rows that have this length, and the other rows by position."""
        names = [str(at) for at in range(length)]
        uneven: dict[int, str] = {}

        def set_aside(row: arrow_csv.InvalidRow) -> str:
            uneven[row.number - 1] = row.text
            return "skip"

        def read(threads: bool) -> list[Cells]:
            return arrow_csv.read_csv(
                pa.BufferReader(body),
                arrow_csv.ReadOptions(
                    column_names=names, use_threads=threads, block_size=MEGABYTE + 2048 * length
                ),
                arrow_csv.ParseOptions(
                    delimiter=self._delimiter,
                    newlines_in_values=self._text.find(b'"', len(self._text) - body.size) >= 0,
                    ignore_empty_lines=False,
                    invalid_row_handler=None if threads else set_aside,
                ),
                arrow_csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()),
                    null_values=[""],
                    strings_can_be_null=True,
                ),
            ).columns

        if not body.size:
            return to_columns([], length), uneven
        try:
            return read(threads=True), uneven
        except pa.ArrowInvalid as error:
            if "UTF8" in str(error):
                raise
        # Only on a single thread does Arrow know the number of an uneven row.
        pa.default_memory_pool().release_unused()
        return read(threads=False), uneven

    def _assemble(
        self, columns: list[Cells], uneven: dict[int, str], start: int, width: int
    ) -> Grid:
        """Bring every row to the table's width, and put the uneven ones back in their places."""
        is_even = np.ones(len(columns[0]) + len(uneven), bool)
        is_even[list(uneven)] = False
        grid = Grid(columns, np.arange(start + 1, start + 1 + len(is_even), dtype=np.int32))
        length = len(columns)

        for extra in columns[width:]:
            is_filled = pc.not_equal(pc.utf8_trim_whitespace(extra), "").fill_null(False)
            grid.long_rows += grid.rows[is_even][is_filled.to_numpy()].tolist()
        del columns[width:]
        if length < width:
            columns += [pa.chunked_array([pa.nulls(is_even.sum(), pa.string())])] * (width - length)
            grid.short_rows += grid.rows[is_even].tolist()

        def split_uneven() -> Iterator[Row]:
            for at, line in uneven.items():
                row = next(csv.reader(io.StringIO(line, newline=""), delimiter=self._delimiter), [])
                if span(row) > width:
                    grid.long_rows.append(start + 1 + at)
                elif len(row) < width:
                    grid.short_rows.append(start + 1 + at)
                yield row

        if uneven:
            order = np.argsort(np.argsort(~is_even, kind="stable"))
            in_order = is_even[: -len(uneven)].all()
            for at, more in enumerate(to_columns(split_uneven(), width)):
                joined = pa.chunked_array(columns[at].chunks + more.chunks, pa.string())
                columns[at] = joined if in_order else joined.take(order)
        return grid

    def _check_quotes(self) -> None:
        """A cell may hold line breaks, but only between quotation marks that pair up."""
        reader = csv.reader(_lines(self._text), delimiter=self._delimiter, strict=True)
        for row_number in count(1):
            line = reader.line_num
            try:
                if next(reader, None) is None:
                    return
            except csv.Error as error:
                if reader.line_num > line + 1:
                    raise DataError(
                        f"A quotation mark in row {row_number} is not closed, so the rows after "
                        "it run together. Close it or remove it, and try again."
                    ) from error


def _count_lines(text: bytes) -> int:
    end = b"\n" if b"\n" in text else b"\r"
    codes = np.frombuffer(text, np.uint8)
    blocks = (codes[at : at + HEAD_BYTES] for at in range(0, len(codes), HEAD_BYTES))
    return sum(int(np.count_nonzero(block == ord(end))) for block in blocks) + (text[-1:] != end)


def _lines(text: bytes) -> io.TextIOWrapper:
    """The lines with their own endings, decoded only as they are asked for."""
    return io.TextIOWrapper(io.BytesIO(text), "utf-8", errors="surrogateescape", newline="")


def _first_lines(text: bytes, depth: int) -> list[str]:
    """Up to `depth` lines; fewer where they are very long."""
    lines: list[str] = []
    stream, size = _lines(text), 0
    for line in islice(iter(lambda: stream.readline(LONGEST_LINE), ""), depth):
        lines.append(line)
        size += len(line)
        if len(line) == LONGEST_LINE:
            raise DataError(TOO_LONG)
        if size > HEAD_BYTES and len(lines) > depth - HEAD_ROWS + 12:
            break
    return lines


def _regularise(text: bytes, separator: str, head: list[str]) -> tuple[bytes, str]:
    """Text with exactly one delimiter between cells, as Arrow needs, and that delimiter."""
    if separator != WHITESPACE:
        if any(f'{separator} "' in line for line in head):
            mark = separator.encode()
            text = re.sub(re.escape(mark) + b' +"', lambda _: mark + b'"', text)
        return text, separator
    regular = io.BytesIO()
    lines = io.BytesIO(text.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
    if has_wide_gaps(head):
        gap = re.compile(rb"\s{2,}|\t")
        regular.writelines(gap.sub(b"\t", line.strip()) + b"\n" for line in lines)
        return regular.getvalue(), "\t"
    regular.writelines(b" ".join(line.split()) + b"\n" for line in lines)
    return regular.getvalue(), WHITESPACE
