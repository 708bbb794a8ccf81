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
FOOTNOTE = re.compile(r"[*†©(\[]\D|.*:(\s|$)|(\S+ ){3}")
CREDIT = re.compile(
    r"(?i)©|```|# |(\w+ )?(sources?|notes?|quelle|fuente):|(generated|exported|updated) ?(on|at|by)"
)
TOO_LONG = "more cells than the table has columns, so it is unclear which cell goes where"


def data_rows(grid: Grid, headers: list[Row], profile: Profile, receipt: Receipt) -> np.ndarray:
    """Which rows of the grid hold data. `headers` are the header and the rows that continue it."""
    size, options = len(grid.rows), receipt.options
    is_long = ~blank(grid.surplus, size)
    is_lone = blank(grid.columns[:0:-1], size) & ~is_long  # Nothing after the first cell.
    is_empty = is_lone & blank(grid.columns[:1], size) if is_lone.any() else is_lone
    keep = ~is_empty
    if not keep.any():
        return keep

    def skip(rows: np.ndarray, reason: str) -> None:
        receipt.skipped(grid.rows[rows & keep], reason)
        keep[rows] = False

    end = size - int(keep[::-1].argmax())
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

    skip(_text_between(grid, is_lone & keep, is_header, profile), "a comment or a heading")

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


def _is_text(row: Row, is_apart: bool, profile: Profile) -> bool:
    """One sign is not enough: a row of data may lack its numbers, or be Alien: Covenant."""
    first = next(filter(None, row), "")[:LONGEST_VALUE]
    fitting, other = profile.tally(row)
    is_sparse = filled(row) < min(profile.fill, JUDGED_COLUMNS)
    lacks_values = (not fitting or other > fitting) if profile.value_kinds else is_sparse
    reads_as_note = is_comment(first) or (bool(FOOTNOTE.match(first)) and is_sparse)
    is_out_of_place = profile.tally(row[:1])[1] > 0
    signs = sum([lacks_values, reads_as_note, is_out_of_place, is_apart])
    is_text = signs > 1 or is_rule(row) or bool(CREDIT.match(first))
    return is_text and not profile.shared_labels(row)


def _text_between(
    grid: Grid, is_lone: np.ndarray, is_header: np.ndarray, profile: Profile
) -> np.ndarray:
    """Only rows marked with # are suspected, and lone words that can hardly be a row's label."""
    cells = grid.columns[0]
    is_apart = np.append(is_header[1:], False) | (grid.is_short & (profile.fill > 2))
    is_suspect = np.array(pc.starts_with(cells, "#").fill_null(False))
    is_suspect &= is_suspect.mean() <= 0.5
    if len(grid.columns) > 1 and is_lone.any():
        is_word = pc.match_substring_regex(cells, r"^\D|\pL{3}").fill_null(False).to_numpy()
        is_suspect |= is_lone & is_word & (is_apart | (0 in profile.value_kinds))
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


def _second_table(
    grid: Grid, is_empty: np.ndarray, is_header: np.ndarray, profile: Profile
) -> int | None:
    """Where, after an empty row and any titles, come other names or shorter rows of numbers."""
    for gap in np.flatnonzero(is_empty[:-1] & ~is_empty[1:])[:MOST_GAPS] + 1:
        positions = np.arange(gap, min(gap + LONGEST_TITLE, len(is_empty)))
        rows = grid.rows_at(positions)
        first = next((at for at, row in enumerate(rows) if profile.is_data(row)), None)
        if first is None:
            numeric = positions[list(map(_is_numeric, rows))]
            is_other = len(numeric) > 1 and bool(grid.is_short[numeric].all())
        else:
            has_names = (
                first > 0 and len(profile.value_kinds) > 1 and profile.is_names(rows[first - 1])
            )
            is_other = has_names and not is_header[gap : gap + first].any()
        if is_other and np.count_nonzero(~is_empty[:gap]) > 1:
            return int(gap)
    return None


def _is_numeric(row: Row) -> bool:
    return not is_comment(row[0]) and 2 * list(map(kind_of, row)).count("number") >= span(row) > 0
