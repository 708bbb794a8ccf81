"""Tell the rows of data from empty rows, headings, comments, footers and other tables."""

import re

import numpy as np
import pyarrow.compute as pc

from ..common.errors import DataError
from .column import LONGEST_VALUE
from .grid import JUDGED_COLUMNS, Grid, Row, blank, filled, matching, span
from .kinds import Profile, is_comment, is_rule, kind_of
from .limits import HEAD_ROWS
from .receipt import Receipt, quote_row, row_list

MOST_GAPS, LONGEST_TITLE = 30, 12
FOOTNOTE = re.compile(r"[*†©(\[]|.*:(\s|$)")
CREDIT = re.compile(
    r"(?i)©|```|(\w+ )?(sources?|notes?|quelle|fuente):|(generated|exported|updated) ?(on|at|by|:)"
)
TOO_LONG = "more cells than the table has columns, so it is unclear which cell goes where"


def data_rows(grid: Grid, headers: list[Row], profile: Profile, receipt: Receipt) -> np.ndarray:
    """Which rows of the grid hold data. `headers` are the header and the rows that continue it."""
    size, options = len(grid.rows), receipt.options
    is_long = ~blank(grid.surplus, size)
    is_lone = blank(grid.columns[:0:-1], size) & ~is_long  # Nothing after the first cell.
    is_empty = is_lone & blank(grid.columns[:1], size) if is_lone.any() else is_lone
    keep = ~is_empty

    def skip(rows: np.ndarray, reason: str) -> None:
        receipt.skipped(grid.rows[rows & keep], reason)
        keep[rows] = False

    end = size - int(keep[::-1].argmax()) if keep.any() else 0
    receipt.skipped(grid.rows[:end][is_empty[:end]], "empty")
    is_header = np.zeros(size, bool)
    for header in headers:
        if "text" in map(kind_of, header):  # A header of numbers alone can equal a row of data.
            is_header |= matching(grid.columns, header, size)
    skip(is_header, "the header again")

    if options.last_row is not None:
        skip(grid.rows > options.last_row, "below the chosen last row")
    elif (second := _second_table(grid, is_empty[:end], is_header, profile)) is not None:
        receipt.assume(
            f"From row {grid.rows[second]} on there seems to be a second table, which was skipped.",
            "Read all rows as one table",
            last_row=int(grid.rows[end - 1]),
        )
        keep[second:] = False
    elif any(map(any, footer := _footer(grid, end, profile))):
        is_footer = np.arange(size) >= end - len(footer)
        skip(is_footer, f"text below the table ({quote_row(next(filter(any, footer)))})")
    skip(_comments(grid, profile), "comments")
    if len(grid.columns) > 1 and profile.value_kinds:
        skip(_headings(grid, is_lone & keep, is_header, profile), "a heading between the rows")

    if np.count_nonzero(is_long & keep) > max(2, keep.sum() / 5):
        raise DataError(
            "There are more cells than the table has columns in "
            f"{row_list(grid.rows[is_long & keep])}. Put quotation marks around cells that "
            "contain the separator, or choose another separator or header row."
        )
    skip(is_long, TOO_LONG)
    if options.short_rows == "skip":
        skip(grid.is_short, "fewer cells than the table has columns")
    note_short_rows(grid.rows[grid.is_short & keep], profile, receipt)
    return keep


def note_short_rows(rows: np.ndarray, profile: Profile, receipt: Receipt) -> None:
    if not len(rows):
        return
    text = f"There are fewer cells than columns in {row_list(rows)}. The last were left empty."
    if profile.is_spaced and receipt.options.short_rows is None:
        doubt = "Spaces do not show which cells are missing, so some may be in the wrong column."
        receipt.assume(f"{text} {doubt}", "Leave those rows out", short_rows="skip")
    else:
        receipt.note(text)


def _comments(grid: Grid, profile: Profile) -> np.ndarray:
    """Rows that start with # and a space, or with # and hold no values."""
    is_marked = np.array(pc.starts_with(grid.columns[0], "#").fill_null(False))
    if is_marked.sum() > max(HEAD_ROWS, len(is_marked) / 2):
        return np.zeros_like(is_marked)
    if is_marked.any():
        is_marked[is_marked] = [
            is_comment(row[0])
            and (row[0].partition(" ")[0] == "#" or not profile.tally(row)[0])
            and (bool(profile.value_kinds) or filled(row) < profile.fill)
            for row in grid.rows_at(np.flatnonzero(is_marked))
        ]
    return is_marked


def _headings(
    grid: Grid, is_lone: np.ndarray, is_header: np.ndarray, profile: Profile
) -> np.ndarray:
    """Lone words among values, or above the header again. Elsewhere they may be a row's label."""
    if 0 not in profile.value_kinds:
        is_lone = is_lone & (np.append(is_header[1:], False) | (grid.is_short & (profile.fill > 2)))
    if is_lone.any():
        cells = grid.columns[0].filter(is_lone).to_pylist()
        is_lone[is_lone] = [kind_of(cell.strip()) == "text" for cell in cells]
    return is_lone


def _footer(grid: Grid, end: int, profile: Profile) -> list[Row]:
    """The rows of text at the bottom."""
    if end < 2 or not _is_footer(grid.rows_at(np.array([end - 1]))[0], True, profile):
        return []
    rows = grid.rows_at(np.arange(max(0, end - HEAD_ROWS), end))
    last_data = max((at for at, row in enumerate(rows) if profile.is_data(row)), default=0)
    gap = next((at for at in range(last_data, len(rows)) if not any(rows[at])), len(rows))
    top = len(rows)
    while top > 1 and (not any(rows[top - 1]) or _is_footer(rows[top - 1], top > gap, profile)):
        top -= 1
    return rows[top:]


def _is_footer(row: Row, is_apart: bool, profile: Profile) -> bool:
    """A row of data may lack its numbers too, so a footer must also read like one."""
    first = next(filter(None, row), "")[:LONGEST_VALUE]
    if is_rule(row) or CREDIT.match(first):
        return not profile.shared_labels(row)
    fitting, other = profile.tally(row)
    is_out_of_place = profile.tally(row[:1]) == (0, 1)
    if other > fitting and (is_apart or (is_out_of_place and (other > 1 or not fitting))):
        return True
    is_sparse = filled(row) < min(profile.fill, JUDGED_COLUMNS)
    is_footnote = bool(FOOTNOTE.match(first)) and kind_of(first) == "text"
    if fitting:  # Alien: Covenant, 2017 is data, unless it stands apart from the table.
        return is_footnote and (is_out_of_place or (is_apart and is_sparse))
    is_sentence = filled(row) == 1 and (is_footnote or first.count(" ") >= 3)
    return is_sparse and (is_apart or is_sentence)


def _second_table(
    grid: Grid, is_empty: np.ndarray, is_header: np.ndarray, profile: Profile
) -> int | None:
    """Where, after an empty row and any titles, come other names or rows of another length."""
    for gap in np.flatnonzero(is_empty[:-1] & ~is_empty[1:])[:MOST_GAPS] + 1:
        if np.count_nonzero(~is_empty[:gap]) < 2:
            continue
        positions = np.arange(gap, min(gap + LONGEST_TITLE, len(is_empty)))
        rows = grid.rows_at(positions)
        numeric = [
            at
            for at, row in enumerate(rows)
            if not is_comment(row[0])
            and 2 * list(map(kind_of, row)).count("number") >= span(row) > 0
        ]
        first = next((at for at, row in enumerate(rows) if profile.is_data(row)), None)
        if first is not None and len(profile.value_kinds) > 1:
            if (
                first
                and not is_header[gap : gap + first].any()
                and profile.is_names(rows[first - 1])
            ):
                return int(gap)
        elif first is None and len(numeric) > 1 and grid.is_short[positions[numeric]].all():
            return int(gap)
    return None
