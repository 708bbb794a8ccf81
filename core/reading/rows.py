"""Tell the rows of data from empty rows, headings, comments, footers and other tables."""

import re

import numpy as np
import pyarrow.compute as pc

from ..common.errors import DataError
from .cells import LONGEST_VALUE, Row, filled, matching
from .kinds import JUDGED_COLUMNS, Profile, is_comment, is_rule, kind_of
from .limits import HEAD_ROWS
from .page import Grid
from .receipt import Receipt, quote_row, row_list

MOST_GAPS, LONGEST_TITLE = 30, 12
FOOTNOTE = re.compile(r"[*†©(\[]\D|.*:(\s|$)|(\S+ ){3}")
CREDIT = re.compile(
    r"(?i)©|```|# |(\w+ )?(sources?|notes?|quelle|fuente):|(generated|exported|updated) ?(on|at|by)"
)
TOO_LONG = "more cells than the table has columns, so it is unclear which cell goes where"


def data_rows(grid: Grid, headers: list[Row], profile: Profile, receipt: Receipt) -> np.ndarray:
    """Which rows of the grid hold data. `headers` are the header and the rows that continue it."""
    is_long = ~matching([grid.surplus])
    is_lone = matching([grid.surplus, *grid.columns[:0:-1]])  # Nothing after the first cell.
    keep = ~matching(grid.columns[:1], among=is_lone)
    if not keep.any():
        return keep

    def skip(rows: np.ndarray, reason: str) -> None:
        receipt.skipped(grid.rows[rows & keep], reason)
        keep[rows] = False

    end = len(keep) - int(keep[::-1].argmax())
    is_empty, is_header = ~keep[:end], np.zeros_like(keep)
    receipt.skipped(grid.rows[:end][is_empty], "empty")
    for header in headers:
        if "text" in map(kind_of, header):  # A header of numbers alone can equal a row of data.
            is_header |= matching(grid.columns, header)
    skip(is_header, "the header again")

    if receipt.options.last_row is not None:
        skip(grid.rows > receipt.options.last_row, "below the chosen last row")
    elif second := _second_table(grid, is_empty, is_header, profile):
        receipt.assume(
            f"From row {grid.rows[second]} on there seems to be a second table, which was skipped.",
            "Read all rows as one table",
            last_row=int(grid.rows[end - 1]),
        )
        keep[second:] = False
    elif any(map(any, footer := _footer(grid, end, profile))):
        reason = f"text below the table ({quote_row(next(filter(any, footer)))})"
        skip(grid.rows >= grid.rows[end - len(footer)], reason)
    skip(_text_between(grid, is_lone & keep, is_header, profile), "a comment or a heading")

    if np.count_nonzero(is_long & keep) > max(2, np.count_nonzero(keep) / 5):
        raise DataError(
            "There are more cells than the table has columns in "
            f"{row_list(grid.rows[is_long & keep])}. Put quotation marks around cells that "
            "contain the separator, or choose another separator or header row."
        )
    skip(is_long, TOO_LONG)
    if receipt.options.short_rows == "skip":
        skip(grid.is_short, "fewer cells than the table has columns")
    note_short_rows(grid.rows[grid.is_short & keep], profile, receipt)
    return keep


def note_short_rows(rows: np.ndarray, profile: Profile, receipt: Receipt) -> None:
    text = f"There are fewer cells than columns in {row_list(rows)}. The last were left empty."
    if len(rows) and profile.is_spaced and receipt.options.short_rows is None:
        doubt = "Spaces do not show which cells are missing, so some may be in the wrong column."
        receipt.assume(f"{text} {doubt}", "Leave those rows out", short_rows="skip")
    elif len(rows):
        receipt.note(text)


def _is_text(row: Row, is_apart: bool, profile: Profile) -> bool:
    """One sign is not enough: a row of data may lack its numbers, or be Alien: Covenant."""
    first = next(filter(None, row), "")[:LONGEST_VALUE]
    fitting, other = profile.tally(row)
    is_sparse = filled(row) < min(profile.fill, JUDGED_COLUMNS)
    lacks_values = (not fitting or other > fitting) if profile.value_kinds else is_sparse
    reads_as_note = is_comment(first) or (bool(FOOTNOTE.match(first)) and is_sparse)
    signs = sum([lacks_values, reads_as_note, profile.tally(row[:1])[1], is_apart])
    is_text = signs > 1 or is_rule(row) or bool(CREDIT.match(first))
    return is_text and not profile.shared_labels(row)


def _text_between(
    grid: Grid, is_lone: np.ndarray, is_header: np.ndarray, profile: Profile
) -> np.ndarray:
    """Only rows marked with # are suspected, and lone words that can hardly be a row's label."""
    is_apart = np.append(is_header[1:], False) | (grid.is_short & (profile.fill > 2))
    is_suspect = np.array(pc.starts_with(grid.columns[0], "#").fill_null(False))
    is_suspect &= np.count_nonzero(is_suspect) <= len(is_suspect) / 2
    if len(grid.columns) > 1 and is_lone.any():
        is_word = pc.match_substring_regex(grid.columns[0], r"^\D|\pL{3}").fill_null(False)
        is_suspect |= is_lone & is_word.to_numpy() & (is_apart | (0 in profile.value_kinds))
    if len(suspects := np.flatnonzero(is_suspect)):
        pairs = zip(grid.rows_at(suspects), is_apart[suspects], strict=True)
        is_suspect[suspects] = [_is_text(row, apart, profile) for row, apart in pairs]
    return is_suspect


def _footer(grid: Grid, end: int, profile: Profile) -> list[Row]:
    """The rows of text at the bottom. Those after an empty row below the data stand apart."""
    if not _is_text(grid.rows_at(np.array([end - 1]))[0], True, profile):
        return []
    rows = grid.rows_at(np.arange(max(0, end - HEAD_ROWS), end))
    last_data = next((at for at in reversed(range(len(rows))) if profile.is_data(rows[at])), 0)
    gap = next((at for at in range(last_data, len(rows)) if not any(rows[at])), len(rows))
    top = len(rows)
    while top > 1 and (not any(rows[top - 1]) or _is_text(rows[top - 1], top > gap, profile)):
        top -= 1
    return rows[top:]


def _second_table(grid: Grid, is_empty: np.ndarray, is_header: np.ndarray, profile: Profile) -> int:
    """Where, after an empty row and any titles, come other names or shorter rows of numbers."""
    for gap in np.flatnonzero(is_empty[:-1] & ~is_empty[1:])[:MOST_GAPS] + 1:
        rows = grid.rows_at(positions := np.arange(gap, min(gap + LONGEST_TITLE, len(is_empty))))
        first = next((at for at, row in enumerate(rows) if profile.is_data(row)), None)
        if first is None:
            numeric = positions[[kind_of(row[0]) == "number" for row in rows]]
            is_other = len(numeric) > 1 and bool(grid.is_short[numeric].all())
        else:
            has_names = first > 0 and profile.is_names(rows[first - 1])
            is_new = len(profile.value_kinds) > 1 and not is_header[gap : gap + first].any()
            is_other = has_names and is_new
        if is_other and np.count_nonzero(~is_empty[:gap]) > 1:
            return int(gap)
    return 0
