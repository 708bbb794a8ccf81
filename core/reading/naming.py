"""Give every column a name of its own."""

from collections import Counter
from itertools import accumulate

from ..wording import names as quote_names
from .grid import Row, span
from .header import Layout
from .kinds import kind_of
from .profile import Profile, filled
from .receipt import Receipt


def headings(head: list[Row], layout: Layout, profile: Profile, receipt: Receipt) -> Row:
    """What stands above each column of the table, or "" where nothing does."""
    data = [row for row in head[layout.start :] if profile.is_wide(row)]
    spans = Counter(map(span, data))
    if layout.header is None:
        lengths = Counter(map(len, data))
        return [""] * max(lengths, key=lambda length: (lengths[length], length), default=1)

    row = head[layout.header]
    length = Counter(map(len, data)).most_common(1)[0][0] if data else len(row)
    if row[0] == "#" and len(row) == length + 1:
        row = row[1:]
    elif data and spans.most_common(1)[0][0] == len(row) + 1 and _has_row_names(data):
        receipt.note("The header is one name short, so the first column was taken for row names.")
        row = ["", *row]
    elif layout.header:
        row = _with_groups(row, head[layout.header - 1])
    # Where the header is padded with empty cells, the rows may use them. Else most rows must.
    reach = max((reach for reach, amount in spans.items() if amount > len(data) / 2), default=0)
    used = max((reach for reach in spans if reach <= len(row)), default=0)
    width = max(span(row), reach, used, min(len(row), length))
    return (row + [""] * width)[:width]


def unique_names(headings: dict[int, str], receipt: Receipt, has_header: bool) -> list[str]:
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
    are_names = all(cell.isdigit() or kind_of(cell) != "number" for cell in first)
    are_numbers = all(map(str.isdecimal, first))
    is_counting = not are_numbers or max(map(float, first)) <= 1000 * len(first)
    return len(set(first)) == len(first) and are_names and is_counting


def _with_groups(row: Row, above: Row) -> Row:
    """Complete blank and repeated names from group headings: Height under Men, Height under Women."""
    if filled(above) < 2 or len(above) > len(row):
        return row
    above = above + [""] * (len(row) - len(above))
    groups = accumulate(above, lambda group, cell: cell or group)
    amounts = Counter(row)
    return [
        over if not name else f"{group} {name}".strip() if amounts[name] > 1 else name
        for name, over, group in zip(row, above, groups, strict=True)
    ]
