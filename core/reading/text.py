"""A text file as a page: its separator, its first and last rows, and then all of its cells."""

import codecs
import csv
import io
import re
from itertools import accumulate, count

import numpy as np

from ..common.errors import DataError
from .grid import Grid, PlainColumns, Row, usual_length
from .limits import HEAD_ROWS, MEGABYTE, check_shape
from .regular import regularise, unwrap_rows
from .separator import find_separator
from .source import decode
from .splitting import Splitter
from .table import ReadOptions

HEAD_BYTES = MEGABYTE // 4
FEWEST_HEAD_ROWS = 12
TAIL_BYTES = 4096
LONGEST_LINE = MEGABYTE
ANY_CONTENT = re.compile(rb'[^\s,;"]')


class TextPage:
    def __init__(self, data: bytes, options: ReadOptions) -> None:
        text, self.encoding = decode(data, options.encoding)
        if not ANY_CONTENT.search(text, _start_of(text)):
            raise DataError("The file is empty. Choose a file that holds a table.")
        self._line_count = _count_lines(text)
        check_shape(self._line_count - HEAD_ROWS, 1)

        lines = _first_lines(text, options.header_row or 0)
        if (unwrapped := unwrap_rows(text, lines)) is not text:
            text, lines = unwrapped, _first_lines(unwrapped, options.header_row or 0)
        self.separator = options.separator or find_separator(lines)
        self._text, self._delimiter = regularise(text, self.separator, lines)
        if self._text is not text:
            lines = _first_lines(self._text, options.header_row or 0)

        self.head: list[Row] = []
        self._offsets = [_start_of(self._text)]  # Where each row of the head starts, in bytes.
        ends = list(accumulate((len(line.encode()) for line in lines), initial=self._offsets[0]))
        reader = csv.reader(lines, delimiter=self._delimiter)
        for row in reader:
            self.head.append(list(map(str.strip, row)))
            self._offsets.append(ends[reader.line_num])

        self._tail_start = _tail_start(self._text, after=ends[-1])
        tail = io.StringIO(self._text[self._tail_start :].decode(), newline="")
        self.tail = [list(map(str.strip, r)) for r in csv.reader(tail, delimiter=self._delimiter)]

    def grid(self, start: int, width: int, plain: PlainColumns) -> Grid:
        length = usual_length(self.head[start:]) if width > 1 else 1
        check_shape(self._line_count - HEAD_ROWS, max(width, length - 1))
        splitter = Splitter(self._text, self._delimiter, start + 1, length, width)
        is_even = all(len(row) == length for row in self.tail)
        end, tail = (len(self._text), []) if is_even else (self._tail_start, self.tail)
        try:
            grid = splitter.split(self._offsets[start], end, tail, plain)
        except ValueError as error:
            if "utf" in str(error).lower():
                raise UnicodeError from error
            self._check_quotes(start)
            raise _too_long() from error
        if start + len(grid.rows) < self._line_count:
            self._check_quotes(start)
        return grid

    def _check_quotes(self, start: int) -> None:
        """A cell may hold line breaks, but only between quotation marks that pair up."""
        reader = csv.reader(_lines(self._text), delimiter=self._delimiter, strict=True)
        for row_number in count(1):
            line = reader.line_num
            try:
                if next(reader, None) is None:
                    return
            except csv.Error as error:
                is_title = row_number < start
                if reader.line_num > line + 1 and not is_title:
                    raise DataError(
                        f"A quotation mark in row {row_number} is not closed, so the rows after "
                        "it run together. Close it or remove it, and try again."
                    ) from error


def _first_lines(text: bytes, skipped: int) -> list[str]:
    """Enough lines to get past any titles and comments; fewer where lines are very long."""
    stream = _lines(text)
    lines: list[str] = []
    size, rows = 0, -skipped
    while line := stream.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise _too_long()
        lines.append(line if line.isascii() else line.encode("latin-1").decode())
        size += len(line)
        rows += line[0] not in "#%@" or size > HEAD_BYTES
        if rows >= (FEWEST_HEAD_ROWS if size > HEAD_BYTES else HEAD_ROWS):
            break
    return lines


def _too_long() -> DataError:
    return DataError("A row is too long. Save the table with one row a line, and fewer columns.")


def _start_of(text: bytes) -> int:
    """Past any byte order mark, since cutting it off would copy the whole file."""
    return len(codecs.BOM_UTF8) if text.startswith(codecs.BOM_UTF8) else 0


def _lines(text: bytes) -> io.TextIOWrapper:
    """The lines with their own endings, a character for each byte, as they are asked for."""
    stream = io.BytesIO(text)
    stream.seek(_start_of(text))
    return io.TextIOWrapper(stream, "latin-1", newline="")


def _count_lines(text: bytes) -> int:
    """Several times quicker than `bytes.count`."""
    codes = np.frombuffer(text, np.uint8)
    blocks = [codes[at : at + HEAD_BYTES] for at in range(0, len(codes), HEAD_BYTES)]
    ends = [end for end in b"\r\n" if end in text]
    counts = (sum(int(np.count_nonzero(block == end)) for block in blocks) for end in ends)
    return max(counts, default=0) + (text[-1] not in ends)


def _tail_start(text: bytes, after: int) -> int:
    """Where the last few rows of a large file start; its end if it is small or that is unclear."""
    start = text.rfind(b"\n", after + MEGABYTE, -TAIL_BYTES) + 1
    is_inside_quotes = text.count(b'"', start) % 2 if start else True
    return len(text) if is_inside_quotes else start
