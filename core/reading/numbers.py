"""Read a column of numbers as people write them.

A million cells have only a few dozen shapes, such as $9,999.99. Each shape is understood once,
in Python; Arrow then cuts out the digits of every cell and rounds them correctly.
"""

import re
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..wording import names, quote
from .column import Choice, Column, distinct, unread_cells
from .grid import Cells
from .spelling import GROUPERS, Spelling, spelling_of
from .units import POWERS, commonest, has_multipliers, units_of

DIGITS_TO_NINES = bytes.maketrans(b"012345678", b"9" * 9)
COULD_BE_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
FULL_WIDTH = re.compile("[！-～]")
SQUARE_OR_CUBE = re.compile("(m|ft)9$")


def read_plain_numbers(cells: Cells, expect_points: bool) -> Column | None:
    """The quick way, for a column that Arrow can read as it stands."""
    first = [cell for cell in cells[:8].to_pylist() if cell]
    values = np.empty(len(cells))
    try:
        list(map(float, first))  # Python gives up on a column of words sooner than Arrow does.
        end = 0
        for chunk in cells.chunks:
            start, end = end, end + len(chunk)
            values[start:end] = chunk.cast(pa.float64()).to_numpy(False)
    except ValueError:
        return None

    # A cell such as 0.25 shows that points are decimal marks; 1.250 does not.
    pointed = [cell for cell in first if "." in cell]
    if all(map(COULD_BE_GROUPED.fullmatch, pointed)):
        pointed = cells.filter(pc.match_substring(cells, "."))[:100].to_pylist()
    decimal = Choice(".") if pointed else None
    if pointed and all(map(COULD_BE_GROUPED.fullmatch, pointed)):
        if not expect_points:
            return None
        decimal = Choice(".", doubtful_cell=pointed[0])
    is_unread = ~np.isfinite(values)
    values[is_unread] = np.nan
    return Column(values, unread=unread_cells(cells, is_unread), decimal=decimal)


def read_numbers(cells: Cells, preferred: str | None) -> Column:
    """Numbers in the column's commonest unit. `preferred` is the decimal mark in case of doubt."""
    text, shapes, shape_of_cell = _shapes(pc.utf8_trim_whitespace(cells))
    amounts = np.bincount(shape_of_cell)
    spellings = {at: found for at, shape in enumerate(shapes) if (found := spelling_of(shape))}
    decimal = _decimal_mark(text, spellings, shape_of_cell, preferred)
    mark = decimal.value if decimal else "."
    spellings = {at: found for at, found in spellings.items() if mark in found.decimals}
    column = Column(values := np.full(len(cells), np.nan), decimal=decimal)

    if spellings:
        multipliers = has_multipliers(list(spellings.values()))
        units = dict(zip(spellings, units_of(list(spellings.values()), multipliers), strict=True))
        unit = commonest(list(units.values()), [amounts[at] for at in units])
        alike: dict[tuple[int, int, bool, int], list[int]] = defaultdict(list)
        for at, found in spellings.items():
            power = POWERS.get(found.unit, 0) if multipliers else 0
            if units[at] == unit and not (power and "e" in found.digits.lower()):
                margins = len(found.before.encode()), len(found.after.encode())
                alike[*margins, found.negative, power].append(at)

        kept = [spellings[at] for group in alike.values() for at in group]
        groupers = {sign for found in kept for sign in found.digits} & set(GROUPERS + ".,") - {mark}
        for (before, after, negative, power), group in alike.items():
            chosen = np.isin(np.arange(len(shapes)), group)[shape_of_cell]
            digits = pc.binary_slice(text.filter(chosen).cast("binary"), before, -after or 2**30)
            magnitudes = _to_floats(digits.cast("string"), mark, groupers, power)
            values[chosen] = -magnitudes if negative else magnitudes
        if unit:  # Nothing is nothing in any unit.
            values[pc.equal(text, "0").to_numpy(False)] = 0
        values[np.isinf(values)] = np.nan
        column.remarks = _remarks(kept, mark, groupers, unit, multipliers)
        if len(set(units.values())) > 1:
            found_units = names(sorted({unit or "no unit" for unit in units.values()}))
            column.mixed_units = found_units

    column.unread = unread_cells(cells, np.isnan(values))
    return column


def _shapes(cells: Cells) -> tuple[pa.Array, list[str], np.ndarray]:
    """The cells in one array, their different shapes, and which shape each cell has."""

    def shapes_of(text: pa.Array) -> tuple[list[str], np.ndarray]:
        _, offsets, characters = text.buffers()
        nines = pa.py_buffer(characters.to_pybytes().translate(DIGITS_TO_NINES))
        shaped = pa.StringArray.from_buffers(len(text), offsets, nines, offset=text.offset)
        shapes, shape_of_cell = distinct(shaped)
        return shapes.to_pylist(), shape_of_cell

    text = cells.fill_null("").combine_chunks()
    shapes, shape_of_cell = shapes_of(text)
    plain = text
    if any(map(FULL_WIDTH.search, shapes)):
        plain = pc.utf8_normalize(plain, "NFKC")
    if any(map(SQUARE_OR_CUBE.search, shapes)):  # The 2 of m2 is no digit.
        plain = pc.replace_substring_regex(plain, "(m|ft)2$", r"\1²")
        plain = pc.replace_substring_regex(plain, "(m|ft)3$", r"\1³")
    return (text, shapes, shape_of_cell) if plain is text else (plain, *shapes_of(plain))


def _decimal_mark(
    text: pa.Array, spellings: dict[int, Spelling], shape_of_cell: np.ndarray, preferred: str | None
) -> Choice | None:
    """The mark that most cells insist on, or a guess if none does. None if it makes no odds."""
    amounts = np.bincount(shape_of_cell)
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
    example = text[int(np.argmax(shape_of_cell == doubtful[0]))].as_py()
    return Choice(preferred or ".", doubtful_cell=example)


def _to_floats(digits: pa.Array, mark: str, groupers: set[str], power: int) -> np.ndarray:
    for grouper in groupers:
        digits = pc.replace_substring(digits, grouper, "")
    if mark == ",":
        digits = pc.replace_substring(digits, ",", ".")
    if power:  # In the text, since 1.1 × 1000 is not exactly 1100 in floating point.
        digits = pc.binary_join_element_wise(digits, f"e{power}", "")
    return digits.cast("float64").to_numpy()


def _remarks(
    spellings: list[Spelling], mark: str, groupers: set[str], unit: str, multipliers: bool
) -> list[str]:
    remarks = []
    if mark == "," and any("," in found.digits for found in spellings):
        remarks.append("the comma was read as the decimal mark")
    if groupers:
        remarks.append("the marks between thousands were removed")
    if unit == "%":
        remarks.append("the percent sign was removed, so 12% is 12")
    elif unit:
        remarks.append(f"the unit {quote(unit)} was removed from the numbers")
    if multipliers:
        remarks.append("endings such as k and M were read as thousands and millions")
    if any("(" in found.before for found in spellings):
        remarks.append("numbers in brackets were read as negative")
    return remarks
