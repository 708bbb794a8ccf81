"""Give every column a name of its own."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from ..common.errors import DataError
from ..common.wording import count
from ..common.wording import names as quote_names
from .grid import Cells, Row, is_text, span
from .header import Layout, has_marker, is_index_name
from .kinds import Profile, filled, kind_of
from .receipt import Receipt


def headings(head: list[Row], layout: Layout, profile: Profile, receipt: Receipt) -> Row:
    """What stands above each column of the table, or "" where nothing does."""
    data = [row for row in head[layout.start :] if profile.is_wide(row)]
    if profile.value_kinds and len(set(map(len, data))) > 1:
        data = [row for row in data if profile.is_data(row)]
    lengths = Counter(map(len, data))
    length = max(lengths, key=lambda length: (lengths[length], length), default=1)
    if layout.header is None:
        return [*layout.declared] or [""] * length

    row = head[layout.header]
    if has_marker(row, profile):
        row = row[1:]
    elif layout.header:
        row = _with_groups(row, head[layout.header - 1])
    last = head[layout.start - 1]
    is_stacked = sum(filled(r) == len(row) for r in head[: layout.start - 1][-2:]) == 2
    if is_stacked and layout.start > layout.header + 1 and is_index_name(last):
        row = [last[0], *row[1:]]
    # Rows that all run past the header hold more columns. If only some do, they are faulty.
    reach = min(max(map(span, data), default=0), length)
    if reach > len(row) and lengths[length] > 0.9 * len(data):
        if reach == len(row) + 1 and _has_row_names(data):
            receipt.note("The header is one name short. The first column was taken for row names.")
            return ["", *row]
        receipt.note("The header is shorter than the rows. Its names went to the first columns.")
        return row + [""] * (reach - len(row))
    return row[: max(span(row), length)]


def name_columns(
    columns: list[Cells], above: Row, keep: np.ndarray, receipt: Receipt, has_header: bool
) -> dict[str, Cells]:
    """The columns by name, without those that have neither a name nor a value."""

    def has_values(cells: Cells) -> bool:
        if not is_text(cells) or (cells[int(keep.argmax())].as_py() or "").strip():
            return True
        return bool(pc.max(pc.utf8_trim_whitespace(cells.filter(keep))).as_py())

    above = above + [""] * (len(columns) - len(above))
    kept = {at: name for at, name in enumerate(above) if name or has_values(columns[at])}
    if not kept:
        raise DataError("The file is empty. Choose a file that holds a table.")
    if empty := len(columns) - len(kept):
        receipt.note(f"Skipped {count(empty, 'empty column')} without a name.")
    titles = _unique_names(kept, receipt, has_header)
    return {name: columns[at] for name, at in zip(titles, kept, strict=True)}


def _unique_names(headings: dict[int, str], receipt: Receipt, has_header: bool) -> list[str]:
    """Names for the columns at these positions: as typed, unless blank or already taken."""
    typed = set(headings.values())
    names: dict[str, None] = {}
    invented = []
    copies: Counter[str] = Counter()
    for at, heading in headings.items():
        name = base = heading or f"column {at + 1}"
        while name in names or (name != heading and name in typed):
            copies[base] += 1
            name = f"{base} ({copies[base] + 1})"
        names[name] = None
        if name != heading:
            invented.append(name)
    if invented and has_header:
        receipt.note(f"Columns with a blank or repeated name were called {quote_names(invented)}.")
    return list(names)


def _has_row_names(data: list[Row]) -> bool:
    """R writes no name above its first column, which holds different labels or row numbers."""
    first = [row[0] for row in data]
    if all(cell.isdecimal() for cell in first):
        steps = [float(b) - float(a) for a, b in pairwise(first)]
        is_counting = steps.count(1) >= len(steps) / 2
        is_shuffled = len(first) >= 20 and max(map(float, first)) <= 5 * len(first)
        are_names = is_counting or is_shuffled
    else:
        are_names = any(kind_of(cell) != "number" for cell in first)
    return are_names and len(set(first)) == len(first)


def _with_groups(row: Row, above: Row) -> Row:
    """Complete blank and repeated names from the headings above: Men height, Women height."""
    if filled(above) < 2 or len(above) > len(row):
        return row
    above = above + [""] * (len(row) - len(above))
    groups = [next(filter(None, above[at::-1]), "") for at in range(len(row))]
    amounts = Counter(row)
    return [
        over if not name else f"{group} {name}".strip() if amounts[name] > 1 else name
        for name, over, group in zip(row, above, groups, strict=True)
    ]
