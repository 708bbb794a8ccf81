"""Asking for the memory that reading takes: first for the file, then for its cells."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass

from ..common.room import room_for

# Bytes for each cell: its place in the text and its value; in a workbook, Python objects too.
PER_CELL, PER_WORKBOOK_CELL = 7, 150
# Bytes for each row, while a column or two are being converted.
PER_ROW = 50
# What a cell and a row take in the end, with a model fitted and scored beside the table.
PER_FITTED_CELL, PER_FITTED_ROW = 24, 150


@dataclass
class _Reading:
    for_text: int
    per_cell: int
    stack: ExitStack
    granted: int = 0

    def grow_to(self, size: int, rows: int = 0, in_all: int = 0) -> None:
        if size > self.granted:
            self.stack.enter_context(room_for(size - self.granted, rows, in_all))
            self.granted = size


_reading: ContextVar[_Reading | None] = ContextVar("reading", default=None)


@contextmanager
def room_to_read(data: bytes, is_workbook: bool, as_typed: bool = False) -> Iterator[None]:
    """With `as_typed`, the cells' text is kept beside their values."""
    if is_workbook:
        for_file, for_text, per_cell = 2 * _unpacked_size(data), 0, PER_WORKBOOK_CELL
    else:
        for_file, for_text = len(data) * (1 if data.isascii() else 3), len(data)
        per_cell = PER_CELL + (8 if as_typed else 0)
    with ExitStack() as stack:
        token = _reading.set(reading := _Reading(for_text, per_cell, stack))
        stack.callback(_reading.reset, token)
        reading.grow_to(for_file, in_all=5 * for_file)
        yield


def room_for_cells(rows: int, columns: int) -> None:
    """For the reading that is under way, each time that more is known of the table's shape."""
    if rows > 1 and (reading := _reading.get()):
        size = reading.for_text + rows * (PER_ROW + columns * reading.per_cell)
        reading.grow_to(size, rows, max(size, fitted_bytes(rows, columns)))


def fitted_bytes(rows: int, columns: int) -> int:
    return rows * (PER_FITTED_ROW + columns * PER_FITTED_CELL)


def _unpacked_size(data: bytes) -> int:
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
        return sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
    return 2 * len(data)  # An old workbook is not packed, and a damaged one is refused later.
