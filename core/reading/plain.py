"""The quick way to read numbers that are written plainly, as most are."""

import re
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .column import Choice, Column, unread_cells
from .grid import Cells, PlainColumns, Row
from .separator import WHITESPACE
from .table import ReadOptions

SAMPLE_CELLS = 100
COMMA_REMARK = "the comma was read as the decimal mark"
COULD_BE_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
CODE_OR_DATE = re.compile(r"0\d{4,}|\d{8}")
ONLY_NUMBERS = {
    mark: re.compile(rf"(?:(?:[-+]?\d++(?:[{mark}]\d*+)?(?:[eE][-+]?\d++)?)?\n)*+", re.ASCII)
    for mark in ".,"
}
USUAL_GAPS = ["NA", "N/A", "n/a", "?", "null", "NULL", "None", "-", "#N/A"]


@dataclass(frozen=True)
class Notation:
    """What the separator and a sample of rows show about how numbers are written."""

    separator: str | None
    expect_points: bool
    plain: PlainColumns


def find_notation(
    rows: list[Row], headings: Row, separator: str | None, options: ReadOptions
) -> Notation:
    expect_points = _expects_points(rows, separator, options.decimal)
    # A column with a chosen type is needed as text. If its name is invented, it could be any.
    chosen = {name for name, _ in options.column_types}
    is_named_so = chosen <= set(headings)
    allowed = {at for at, name in enumerate(headings) if is_named_so and name not in chosen}
    return Notation(separator, expect_points, _plain_columns(rows, expect_points, allowed))


def _expects_points(rows: list[Row], separator: str | None, decimal: str | None) -> bool:
    """Whether 1.250 is beyond doubt: between commas or spaces, with no comma in any number."""
    if decimal is not None or separator not in (",", WHITESPACE):
        return decimal == "."
    text = "\n".join(map("\n".join, rows))
    return "," not in text or not re.search(r"\d,\d", text)


def _plain_columns(rows: list[Row], expect_points: bool, allowed: set[int]) -> PlainColumns:
    """Judged by the first and last rows. If a later cell disagrees, all are read as text."""
    found: dict[str, set[int]] = {".": set(), ",": set()}
    for at, cells in enumerate(zip_longest(*rows, fillvalue="")):
        text = "\n".join(cells) + "\n"
        mark = "," if "," in text else "."
        if at not in allowed or not any(cells) or not ONLY_NUMBERS[mark].fullmatch(text):
            continue
        if mark not in text and any(map(CODE_OR_DATE.fullmatch, cells)):
            continue
        if (expect_points and mark == ".") or _proves(mark, cells):
            found[mark].add(at)
    mark = max(found, key=lambda mark: len(found[mark]))
    return PlainColumns(frozenset(found[mark]), mark)


def read_converted(cells: Cells, mark: str) -> Column:
    """A column that Arrow has already converted."""
    values = np.require(cells.to_numpy(), requirements="W")
    has_fractions = any(value % 1 > 0 for value in values[:SAMPLE_CELLS].tolist())
    column = Column(values, [COMMA_REMARK] if mark == "," else [])
    column.decimal = Choice(mark) if has_fractions else None
    return _without_infinities(column, values, cells)


def read_plain(cells: Cells, expect_points: bool) -> Column | None:
    """A column of text that Arrow can convert as it stands, if that leaves no doubt."""
    first = [cell for cell in cells[:8].to_pylist() if cell and cell not in USUAL_GAPS]
    values, end, gaps = np.empty(len(cells)), 0, pa.array(USUAL_GAPS)
    try:
        list(map(float, first))  # Python gives up on a column of words sooner than Arrow does.
        for chunk in cells.chunks:
            start, end = end, end + len(chunk)
            is_gap = pc.is_in(chunk, gaps)
            numbers = pc.if_else(is_gap, None, chunk) if is_gap.true_count else chunk
            values[start:end] = numbers.cast(pa.float64()).to_numpy(False)
    except ValueError:
        return None
    if not _proves(".", first):
        first = cells.filter(pc.match_substring(cells, "."))[:SAMPLE_CELLS].to_pylist()
        if first and not (expect_points or _proves(".", first)):
            return None
    column = Column(values, decimal=Choice(".") if first else None)
    return _without_infinities(column, values, cells)


def _proves(mark: str, cells: Row | tuple[str, ...]) -> bool:
    """A cell such as 0.25 shows that its mark is the decimal mark. 1.250 does not."""
    return any(mark in cell and not COULD_BE_GROUPED.fullmatch(cell) for cell in cells)


def _without_infinities(column: Column, values: np.ndarray, cells: Cells) -> Column:
    is_finite = np.isfinite(values)
    if not is_finite.all():
        values[~is_finite] = np.nan
        column.unread = unread_cells(cells, ~is_finite)
    return column
