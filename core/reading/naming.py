"""Give every column a name of its own."""

import re
from collections import Counter
from itertools import zip_longest

from ..common.errors import DataError
from ..common.wording import count, names, quote
from .cells import Cells, Row, filled, matching, span
from .header import unmarked
from .kinds import Profile, kind_of, usual_length
from .receipt import Receipt
from .source import EMPTY

ATTRIBUTE = re.compile(r"""(?i)@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)""")


def declared_names(head: list[Row]) -> tuple[Row, int]:
    """Weka's files list their columns as @attribute rows. The names, and where the data starts."""
    end = next((at for at, row in enumerate(head) if row and row[0].lower() == "@data"), 0)
    found = (ATTRIBUTE.match(" ".join(row)) for row in head[:end])
    return [match[1].strip("'\"") for match in found if match], end + 1


def ask_to_turn(rows: list[Row], receipt: Receipt) -> None:
    """If there are a few long rows, each with a name of its own in front."""
    firsts = [row[0] for row in rows if any(row)]
    is_named = all(kind_of(cell) == "text" for cell in firsts) and receipt.options.turned is None
    if is_named and 1 < len(set(firsts)) == len(firsts) < span(rows[0]) - 2:
        text = "Each row was read as one example. It could also be that each column is one."
        receipt.assume(text, "Turn the table", turned=True)


def headings(
    head: list[Row], header: int | None, start: int, profile: Profile, receipt: Receipt
) -> Row:
    """What stands above each column of the table, or "" where nothing does."""
    data = list(filter(profile.is_wide, head[start:]))
    if profile.value_kinds and len(set(map(len, data))) > 1:
        data = list(filter(profile.is_data, data))
    length = usual_length(data)
    if header is None:
        return ["" for _ in range(length)]

    row = unmarked(head[header], profile)
    if header and row == head[header] and not profile.is_spaced:
        row = _with_groups(row, head[header - 1])
    # Under two rows of names, pandas gives the first column's name a row of its own.
    *stack, last = head[:start][-3:]
    is_stacked = 1 < start - header <= 4 and list(map(filled, stack)) == [len(row), len(row)]
    if is_stacked and span(last) == 1:
        row = [last[0], *row[1:]]
    # Rows that all run past the header hold more columns. If only some do, they are faulty.
    reach = min(max(map(span, data), default=0), length) if length > len(row) else length
    if reach <= len(row) or sum(len(cells) == length for cells in data) <= 0.9 * len(data):
        return row[: max(span(row), length)]
    if reach > len(row) + 1:
        receipt.note("The header is shorter than the rows. Its names went to the first columns.")
    elif _has_row_names(row, data, receipt):
        return ["", *row]
    return [*row, *("" for _ in range(reach - len(row)))]


def _has_row_names(row: Row, data: list[Row], receipt: Receipt) -> bool:
    """R writes no name above its first column, which holds different labels or row numbers."""
    if receipt.options.row_names is not None:
        return receipt.options.row_names
    first = [cells[0] for cells in data]
    if all(cell.isdecimal() for cell in first):
        numbers = list(map(float, first))
        is_shuffled = len(first) >= 20 and max(numbers) <= 5 * len(first)
        are_names = numbers == sorted(numbers) or is_shuffled
    else:
        are_names = any(kind_of(cell) != "number" for cell in first)
    are_names = are_names and len(set(first)) == len(first)
    taken, other = ("second", "first") if are_names else ("first", "second")
    receipt.assume(
        f"The header is one name short. {quote(row[0])} was taken for the {taken} column. "
        f"It could also name the {other}.",
        f"Start the names at the {other} column",
        row_names=not are_names,
    )
    return are_names


def _with_groups(row: Row, above: Row) -> Row:
    """Complete blank and repeated names from the headings above: Men height, Women height."""
    if filled(above) < 2 or len(above) > len(row):
        return row
    completed, group, amounts = [], "", Counter(row)
    for name, over in zip_longest(row, above, fillvalue=""):
        group = over or group
        completed.append(f"{group} {name}".strip() if name and amounts[name] > 1 else name or over)
    return completed


def name_columns(columns: list[Cells], above: Row, receipt: Receipt) -> dict[str, int]:
    """The position of each column by name, without those that have neither a name nor a value."""
    pairs = enumerate(zip_longest(columns, above[: len(columns)], fillvalue=""))
    kept = {at: name for at, (own, name) in pairs if name or not matching([own]).all()}
    if empty := len(columns) - len(kept):
        receipt.note(f"Skipped {count(empty, 'empty column')} without a name.")
    gap = next(
        (at for at in range(len(columns)) if at not in kept and {at - 1, at - 2} <= kept.keys()), 0
    )
    if (last := receipt.options.last_column) is not None:
        kept = {at: name for at, name in kept.items() if at < last}
    elif gap and sum(bool(name) for at, name in kept.items() if at > gap) > 1:
        receipt.assume(
            f"Column {gap + 1} is empty. The columns on both sides of it were read as one "
            "table. They could also be two tables side by side.",
            "Read only the left one",
            last_column=gap,
        )
    if not kept:
        raise DataError(EMPTY)
    return _unique_names(kept, receipt)


def _unique_names(headings: dict[int, str], receipt: Receipt) -> dict[str, int]:
    """A name for the column at each position: as typed, unless blank or already taken."""
    typed = set(headings.values())
    positions: dict[str, int] = {}
    copies: Counter[str] = Counter()
    for at, heading in headings.items():
        name = base = heading or f"column {at + 1}"
        while name in positions or (name != heading and name in typed):
            copies[base] += 1
            name = f"{base} ({copies[base] + 1})"
        positions[name] = at
    invented = [name for name, at in positions.items() if name != headings[at]]
    if invented and any(typed):
        receipt.note(f"Columns with a blank or repeated name were called {names(invented)}.")
    return positions
