"""Tell the rows of data from empty rows, repeated headers, comments and footers."""

import re
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..common.errors import DataError
from .grid import Cells, Grid, Row, is_text
from .kinds import JUDGED_COLUMNS, PLAIN_NUMBER, Profile, filled, is_comment, is_rule, kind_of
from .receipt import Receipt, quote_row, row_list

LONGEST_FOOTER = 30
FOOTNOTE = re.compile(r"[*†©(\[]|.*:(\s|$)")
CREDIT = re.compile(
    r"(?i)©|(\w+ )?(sources?|notes?|quelle|fuente):|(generated|exported|updated) ?(on|at|by|:)"
)


def data_rows(grid: Grid, headers: list[Row], profile: Profile, receipt: Receipt) -> np.ndarray:
    """Which rows of the grid hold data. `headers` are the header and the rows that continue it."""
    keep = np.ones(len(grid.rows), bool)

    def skip(positions: np.ndarray | list[int], reason: str) -> None:
        positions = np.asarray(positions, int)
        positions = positions[keep[positions]]
        receipt.skipped(grid.rows[positions], reason)
        keep[positions] = False

    empty = _matching(grid.columns, [""] * len(grid.columns))
    long = _positions(grid, grid.long_rows)
    empty = np.setdiff1d(empty, long) if len(long) else empty
    keep[empty] = False
    end = len(keep) - int(keep[::-1].argmax()) if keep.any() else 0
    receipt.skipped(grid.rows[empty[empty < end]], "empty")
    for header in headers:
        if "text" in map(kind_of, header):  # A header of numbers alone can equal a row of data.
            skip(_matching(grid.columns, header), "the header again")
    skip(_second_table(grid, empty, keep, profile), "a second table, under other names")
    if footer := _footer(grid, end, profile):
        skip(list(footer), f"text below the table ({quote_row(next(iter(footer.values())))})")
    skip(_comments(grid, profile), "comments")

    long = long[keep[long]]
    if len(long) > max(2, keep.sum() / 5):
        raise DataError(
            f"There are more cells than the table has columns in {row_list(grid.rows[long])}. "
            "Put quotation marks around cells that contain the separator, "
            "or choose another separator or header row."
        )
    skip(long, "more cells than the table has columns, so it is unclear which cell goes where")
    short = _positions(grid, grid.short_rows)
    if len(short := short[keep[short]]):
        receipt.note(
            f"There are fewer cells than columns in {row_list(grid.rows[short])}. "
            "The last columns were left empty there."
        )
    return keep


def _positions(grid: Grid, rows: list[int]) -> np.ndarray:
    return np.searchsorted(grid.rows, np.unique(np.array(rows, grid.rows.dtype)))


def _matching(columns: list[Cells], row: Row) -> np.ndarray:
    """The positions of the rows that equal this one. Numbers narrow the search fastest."""
    positions = None
    for cells, wanted in sorted(zip(columns, row, strict=False), key=lambda pair: is_text(pair[0])):
        cells = cells if positions is None else cells.take(positions)
        if is_text(cells):
            is_equal = pc.equal(pc.ascii_trim_whitespace(cells), wanted)
        elif PLAIN_NUMBER.fullmatch(wanted):
            is_equal = pc.equal(cells, float(wanted.replace(",", ".")))
        elif not wanted and cells.null_count:
            is_equal = cells.is_null()
        else:
            return np.array([], int)
        found = np.flatnonzero(is_equal.fill_null(not wanted).to_numpy())
        positions = found if positions is None else positions[found]
        if not len(positions):
            break
    return np.array([], int) if positions is None else positions


def _comments(grid: Grid, profile: Profile) -> list[int]:
    """Rows that start like a comment and hold no values."""
    if not is_text(grid.columns[0]):
        return []
    marked = np.flatnonzero(pc.starts_with(grid.columns[0], "#").fill_null(False).to_numpy())
    if not len(marked) or len(marked) > max(LONGEST_FOOTER, len(grid.rows) / 2):
        return []
    rows = _rows_at(grid, marked)
    return [
        int(at)
        for at, row in zip(marked, rows, strict=True)
        if is_comment(row[0])
        and (row[0] == "#" or row[0].startswith("# ") or not profile.tally(row)[0])
        and (profile.value_kinds or filled(row) < profile.usual_fill)
    ]


def _footer(grid: Grid, end: int, profile: Profile) -> dict[int, Row]:
    """The rows of text at the bottom, by position."""
    positions = np.arange(max(0, end - LONGEST_FOOTER), end)
    if not end or not _is_footer(_rows_at(grid, positions[-1:])[0], True, profile):
        return {}
    rows = _rows_at(grid, positions)
    footer: dict[int, Row] = {}
    for at in reversed(range(1, len(rows))):
        if any(rows[at]):
            gap = max((above for above in range(at) if not any(rows[above])), default=None)
            is_apart = gap is not None and not any(map(profile.is_data, rows[gap:at]))
            if not _is_footer(rows[at], is_apart, profile):
                break
            footer[int(positions[at])] = rows[at]
    return dict(reversed(footer.items()))


def _is_footer(row: Row, is_apart: bool, profile: Profile) -> bool:
    """A row of data may lack its numbers too, so a footer must also read like one."""
    first = next((cell for cell in row if cell), "")
    if is_rule(row) or first.startswith("```") or CREDIT.match(first):
        return not profile.shared_labels(row)
    fitting, other = profile.tally(row)
    is_sparse = filled(row) < min(profile.usual_fill, JUDGED_COLUMNS)
    is_out_of_place = profile.tally(row[:1]) == (0, 1)
    is_footnote = bool(FOOTNOTE.match(first)) and kind_of(first) == "text"
    if is_out_of_place and other > 3 * fitting > 0:  # A sentence with a number in it.
        return True
    if fitting:  # Alien: Covenant, 2017 is data, unless it stands apart from the table.
        return is_footnote and (is_out_of_place or (is_apart and is_sparse))
    if is_sparse:
        is_sentence = filled(row) == 1 and (is_footnote or first.count(" ") >= 3)
        return is_apart or is_out_of_place or is_sentence
    return other > 0 and (is_apart or (is_out_of_place and (other > 1 or is_footnote)))


def _second_table(grid: Grid, empty: np.ndarray, keep: np.ndarray, profile: Profile) -> list[int]:
    """The rows from where, after an empty row, a different header follows."""
    if len(profile.value_kinds) < 2:
        return []
    for at in (empty[:LONGEST_FOOTER] + 1).tolist():
        if at + 1 < len(keep) and keep[at] and keep[:at].sum() > 1:
            rows = _rows_at(grid, np.arange(at, min(at + 3, len(keep))))
            for (row, below), is_new in zip(pairwise(rows), keep[at:], strict=False):
                if is_new and profile.is_names(row) and profile.is_data(below):
                    return list(range(at, len(keep)))
    return []


def _rows_at(grid: Grid, positions: np.ndarray) -> list[Row]:
    """The cells of a few rows, as far across as the profile looks."""
    first, last = int(positions[0]), int(positions[-1])
    offsets = pa.array(positions - first)
    columns = [
        cells[first : last + 1].take(offsets).to_pylist() for cells in grid.columns[:JUDGED_COLUMNS]
    ]
    return [
        [f"{cell:.15g}" if isinstance(cell, float) else (cell or "").strip() for cell in row]
        for row in zip(*columns, strict=True)
    ]
