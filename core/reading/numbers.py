"""Read a column of numbers as people write them.

A million cells have only a few dozen shapes, such as $9,999.99. Each shape is understood once,
in Python; Arrow then cuts out the digits of every cell and rounds them correctly.
"""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..common.wording import names, quote
from .column import Choice, Column, distinct, unread_cells
from .grid import BATCH_CELLS, Cells
from .plain import COMMA_REMARK
from .spelling import (
    GROUPERS,
    LONGEST_NUMBER,
    POWERS,
    Spelling,
    commonest,
    has_multipliers,
    spelling_of,
    units_of,
    with_flags_as_footnotes,
)

DIGITS_TO_NINES = bytes.maketrans(b"012345678", b"9" * 9)
FULL_WIDTH = re.compile("[！-～]")
SQUARE_OR_CUBE = re.compile(r"(m|ft)9\s*$")


class Cut(NamedTuple):
    """How to get from a cell to its value."""

    before: int  # Bytes to drop on either side of the digits.
    after: int
    sign: int
    power: int  # Of ten, for endings such as k.


def read_numbers(cells: Cells, preferred: str | None) -> Column:
    """Numbers in the column's commonest unit. `preferred` is the decimal mark in case of doubt."""
    text, shapes, shape_of_cell = _shapes(cells)
    amounts = np.bincount(shape_of_cell)
    spellings = {at: found for at, s in enumerate(shapes) if (found := spelling_of(s.strip()))}
    decimal = _decimal_mark(text, spellings, amounts, shape_of_cell, preferred)
    mark = decimal.value if decimal else "."
    spellings = {at: found for at, found in spellings.items() if mark in found.decimals}

    spellings = with_flags_as_footnotes(spellings)
    multipliers = has_multipliers(list(spellings.values()))
    units = units_of(spellings, multipliers)
    unit = commonest(units, amounts)
    kept = {at: found for at, found in spellings.items() if units[at] == unit}
    groupers = {sign for found in kept.values() for sign in found.digits}
    groupers &= set(GROUPERS + ".,") - {mark}

    values = np.full(len(cells), np.nan)
    cuts = {at: _cut(found, multipliers) for at, found in kept.items()}
    has_margins = any(shapes[at] != shapes[at].strip() for at in kept)
    for cut in set(cuts.values()):
        is_cut_so = np.array([cuts.get(at) == cut for at in range(len(shapes))])
        for start in range(0, len(cells), BATCH_CELLS):
            batch = slice(start, start + BATCH_CELLS)
            chosen = is_cut_so[shape_of_cell[batch]]
            texts = text[batch] if chosen.all() else text[batch].filter(chosen)
            texts = pc.utf8_trim_whitespace(texts) if has_margins else texts
            values[batch][chosen] = _to_floats(texts, cut, mark, groupers)

    remarks = _remarks(list(kept.values()), mark, groupers, unit, multipliers)
    column = Column(values, remarks, decimal=decimal)
    if len(kept) < len(spellings):
        values[pc.equal(text, "0").fill_null(False).to_numpy()] = 0  # Nothing, in any unit.
        column.mixed_units = names(sorted({unit or "no unit" for unit in units.values()}))
    values[np.isinf(values)] = np.nan
    column.unread = unread_cells(cells, np.isnan(values))
    return column


def _shapes(cells: Cells) -> tuple[Cells, list[str], np.ndarray]:
    """The cells with plain digits, their different shapes, and which shape each cell has."""

    def with_nines(chunk: pa.Array) -> pa.Array:
        validity, offsets, characters = chunk.buffers()
        nines = pa.py_buffer(characters.to_pybytes().translate(DIGITS_TO_NINES))
        buffers = [validity, offsets, nines]
        return pa.Array.from_buffers(pa.string(), len(chunk), buffers, offset=chunk.offset)

    def shapes_of(text: Cells) -> tuple[list[str], np.ndarray]:
        shapes, shape_of_cell = distinct(pa.chunked_array(map(with_nines, text.chunks)))
        return shapes.to_pylist(), shape_of_cell

    shapes, shape_of_cell = shapes_of(cells)
    text = cells
    if any(map(FULL_WIDTH.search, shapes)):
        text = pc.utf8_normalize(text, "NFKC")
    if any(map(SQUARE_OR_CUBE.search, shapes)):  # The 2 of m2 is no digit.
        text = pc.replace_substring_regex(text, r"(m|ft)2\s*$", r"\1²")
        text = pc.replace_substring_regex(text, r"(m|ft)3\s*$", r"\1³")
    return (text, shapes, shape_of_cell) if text is cells else (text, *shapes_of(text))


def _decimal_mark(
    text: Cells,
    spellings: dict[int, Spelling],
    amounts: np.ndarray,
    shape_of_cell: np.ndarray,
    preferred: str | None,
) -> Choice | None:
    """The mark that most cells insist on, or a guess if none does. None if it makes no odds."""
    points, commas = (
        sum(amounts[at] for at, found in spellings.items() if found.decimals == mark)
        for mark in ".,"
    )
    if points or commas:
        return Choice(preferred or "." if points == commas else "." if points > commas else ",")
    doubtful = [at for at, found in spellings.items() if found.is_ambiguous]
    if not doubtful:
        return None
    for mark in ".,":  # Thousands never start with a zero.
        if pc.any(pc.match_substring_regex(text, rf"^\D*0[{mark}]\d")).as_py():
            return Choice(mark)
    example = text[int(np.argmax(shape_of_cell == doubtful[0]))].as_py().strip()
    return Choice(preferred or ".", doubtful_cell=example)


def _cut(found: Spelling, multipliers: bool) -> Cut:
    power = POWERS.get(found.unit, 0) if multipliers else 0
    margins = len(found.before.encode()), len(found.after.encode())
    return Cut(*margins, -1 if found.negative else 1, power)


def _to_floats(texts: Cells, cut: Cut, mark: str, groupers: set[str]) -> np.ndarray:
    digits = texts.cast(pa.binary())
    if cut.before or cut.after:
        digits = pc.binary_slice(digits, cut.before, -cut.after or LONGEST_NUMBER * 4)
    for grouper in groupers:
        digits = pc.replace_substring(digits, grouper, "")
    if mark == ",":
        digits = pc.replace_substring(digits, ",", ".")
    if cut.power:  # In the text, since 1.1 × 1000 is not exactly 1100 in floating point.
        digits = pc.binary_join_element_wise(digits, b"e%d" % cut.power, b"")
    return cut.sign * digits.cast(pa.float64()).to_numpy()


def _remarks(
    spellings: list[Spelling], mark: str, groupers: set[str], unit: str, multipliers: bool
) -> list[str]:
    remarks = []
    if mark == "," and any("," in found.digits for found in spellings):
        remarks.append(COMMA_REMARK)
    if groupers:
        remarks.append("the marks between thousands were removed")
    if unit == "%":
        remarks.append("the percent sign was removed, so 12% is 12")
    elif unit:
        remarks.append(f"the unit {quote(unit)} was removed from the numbers")
    if multipliers:
        remarks.append("endings such as k and M were read as thousands and millions")
    if footnote := max((found.footnote.replace("9", "1") for found in spellings), default=""):
        remarks.append(f"marks like {quote(footnote)} were taken for footnotes and removed")
    if any("(" in found.before for found in spellings):
        remarks.append("numbers in brackets were read as negative")
    return remarks
