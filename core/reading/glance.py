"""What can be seen of a file that was refused, so that the learner can choose how to read it."""

import csv
from contextlib import suppress
from dataclasses import dataclass, field

from ..common.errors import DataError
from .encodings import previews
from .receipt import Receipt
from .source import decode, refuse_other_formats
from .table import ReadOptions
from .workbook import Workbook, is_workbook

LINES, CHARACTERS = 12, 200


@dataclass
class Glance:
    lines: list[str] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    previews: dict[str, list[str]] = field(default_factory=dict)


def glance(data: bytes, options: ReadOptions) -> Glance:
    """It is empty for a file that no option could make readable."""
    seen = Glance()
    if not data:
        return seen
    with suppress(DataError, LookupError, UnicodeError, csv.Error):
        if is_workbook(data):
            book = Workbook(data)
            seen.sheets = book.sheets
            lines = [" | ".join(row) for row in book.page(Receipt(options))[1].head[:LINES]]
        else:
            refuse_other_formats(data)
            seen.previews = previews(data)
            encoding = options.encoding or decode(data, None)[1]
            lines = data[: 2**16].decode(encoding, "replace").splitlines()
        seen.lines = [line[:CHARACTERS].replace("\0", "") for line in lines[:LINES]]
    return seen
