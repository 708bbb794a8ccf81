"""Asking for the memory that reading takes: first for the file, then for its cells."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass

import pyarrow as pa

from ..common.room import room_for

# Bytes for each cell: its place in the text; or its value, if the text is shorter than that.
PER_CELL_OF_TEXT, PER_VALUE, PER_WORKBOOK_CELL = 5, 9, 250
# Bytes for each row, while a column or two are being converted.
PER_ROW = 30
LONG_COLUMN = 200_000


@dataclass
class _Reading:
    """`for_cells` gives the bytes that so many cells take."""

    for_cells: Callable[[int], int]
    stack: ExitStack
    granted: int = 0

    def grow_to(self, size: int, rows: int = 0, columns: int = 0) -> None:
        if size > self.granted:
            self.stack.enter_context(room_for(size - self.granted, rows, columns))
            self.granted = size


_reading: ContextVar[_Reading | None] = ContextVar("reading", default=None)


@contextmanager
def room_to_read(data: bytes, is_workbook: bool, as_typed: bool = False) -> Iterator[None]:
    """With `as_typed`, the cells' text is kept beside their values."""
    if is_workbook:
        size, to_open, copies = _unpacked_size(data), 2, 0
    elif data.isascii():
        size, to_open, copies = len(data), 1, 1
    else:  # Python's text takes 2 bytes a character, or 4 with an emoji. A UTF-8 copy then stays.
        size, to_open, copies = len(data), 5 if b"\xf0\x9f" in data else 3, 2

    def for_cells(cells: int) -> int:
        if is_workbook:
            return cells * PER_WORKBOOK_CELL
        text, values = copies * size + cells * PER_CELL_OF_TEXT, cells * PER_VALUE
        return text + values if as_typed else max(text, values)

    with ExitStack() as stack:
        token = _reading.set(reading := _Reading(for_cells, stack))
        stack.callback(_reading.reset, token)
        reading.grow_to(to_open * size)
        yield


def room_for_cells(rows: int, columns: int) -> None:
    """For the reading that is under way, each time that more is known of the table's shape."""
    if rows > 1 and (reading := _reading.get()):
        size = rows * PER_ROW + reading.for_cells(rows * columns)
        reading.grow_to(size, rows, columns)


def give_back(rows: int) -> None:
    """After a column is freed. The allocator would keep its memory, and so double the peak."""
    if rows >= LONG_COLUMN:
        pa.default_memory_pool().release_unused()


def _unpacked_size(data: bytes) -> int:
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
        return sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
    return 2 * len(data)  # An old workbook is not packed, and a damaged one is refused later.
