"""Read a column of numbers as people write them.

A million cells have only a few dozen shapes, such as $9,999.99. Each shape is understood once,
in Python; Arrow then cuts out the digits of every cell and rounds them correctly.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..common.wording import quote
from .column import LONGEST_VALUE, Column
from .grid import positions_by_text

CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫₱₦฿¢]|Rs\.?|Rp\.?|kr\.?|zł|Kč"
    r"|USD|EUR|GBP|JPY|INR|CHF|CAD|AUD|CNY|BRL|MXN|SEK|NOK|DKK|PLN|ZAR)"
)
MINUS = "-−–‒‐‑"
GROUPERS = " \u00a0\u202f\u2009'’"  # Unlike a point or a comma, these can only group thousands.
POWERS = {"k": 3, "K": 3, "M": 6, "m": 6, "mn": 6, "B": 9, "b": 9, "bn": 9}
POWERS |= {"thousand": 3, "million": 6, "billion": 9}
WORD = r"(?:[^\W\d_]|[°/²³·])+"
NUMBER = re.compile(
    rf"""
    (?P<before> [{MINUS}+(]? \s*+ (?P<currency>{CURRENCY})? \s*+ [{MINUS}+(]? \s*+ )
    (?P<digits> (?P<mantissa> [0-9]++ (?:[.,{GROUPERS}][0-9]++)* [.,]? | [.,][0-9]++ )
                (?:[eE][-+]?[0-9]++ | [dD][-+][0-9]++)? )
    (?P<after> \)? \s*+
        (?P<unit> (?:[kKM]\s?)?{CURRENCY}(?:/{WORD})? | [%‰"'″′] | (?!(?:st|nd|rd|th)$)
                  (?:sq\.?\s)? {WORD} \.? )?
        \s*+ [{MINUS})]? (?P<footnote> [*#†‡]{{1,3}} | (?:\[\w{{1,3}}\])+ )? )
    """,
    re.VERBOSE,
)
# Thousands are grouped in threes, or in twos and a three as in India.
MANTISSA = {
    mark: re.compile(rf"(\d*|\d{{1,3}}({g}\d{{3}})+|\d\d?({g}\d\d)+{g}\d{{3}})([{mark}]\d*)?")
    for mark, g in ((".", f"[,{GROUPERS}]"), (",", f"[.{GROUPERS}]"))
}
COULD_BE_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
FLAG = re.compile(" (?!d$)[bdepu]{1,3}")  # Statistics offices mark an estimate 5.2 e.
AREA_OR_VOLUME = re.compile(r"(?<=[mt])[23]$")
UNTIDY = re.compile(r"[！-～]|[mt]9$")  # Wide characters; and the 2 of m2 is no digit.
SWAP_MARKS = bytes.maketrans(b".,", b",.")
AS_PYTHON = bytes.maketrans(b",dD", b".ee")
NINES = bytes.maketrans(b"012345678", b"999999999")
USUAL_GAPS = {"NA", "N/A", "n/a", "?", "null", "NULL", "None", "-", "#N/A"}
COMMA_REMARK = "the comma was read as the decimal mark"


@dataclass
class Spelling:
    before: str
    digits: str
    after: str
    sign: int
    currency: str
    unit: str
    footnote: str
    marks: str  # The decimal marks with which the digits make sense: ".", "," or both.
    rows: np.ndarray = field(init=False)  # The cells of a column that have this shape.


def spelling_of(cell: str) -> Spelling | None:
    """How a trimmed cell writes its number, or None if it is not one."""
    parts = len(cell) < LONGEST_VALUE and NUMBER.fullmatch(AREA_OR_VOLUME.sub("²", cell))
    if not parts:
        return None
    before, after = parts["before"], parts["after"]
    signs = "".join(sign for sign in before + after if sign in MINUS + "+()")
    marks = "".join(mark for mark in ".," if MANTISSA[mark].fullmatch(parts["mantissa"]))
    if not marks or signs not in ("", "+", "()", *MINUS):
        return None
    currency, unit = parts["currency"] or "", parts["unit"] or ""
    if unit and not currency and (behind := re.search(f"{CURRENCY}$", unit)):
        currency, unit = behind[0], unit[: behind.start()].strip()
    sign, footnote = 1 if signs in ("", "+") else -1, parts["footnote"] or ""
    return Spelling(before, parts["digits"], after, sign, currency, unit, footnote, marks)


def read_plain(column: Column) -> Column | None:
    """Most columns need no more than Arrow's own conversion, and leave no doubt."""
    cells = column.cells
    first = [cell for cell in cells[:200].to_pylist() if cell]
    gaps = USUAL_GAPS.intersection(first)
    mark = "," if "," in "".join(first) else "."
    values, end = np.empty(len(cells)), 0
    try:
        # Python gives up on a column of words sooner than Arrow does.
        for cell in set(first[:20]) - gaps:
            float(cell.replace(",", "."))
        for chunk in cells.chunks:
            for gap in gaps:
                chunk = pc.if_else(pc.equal(chunk, gap), None, chunk)
            if mark == ",":
                chunk = _translated(chunk, SWAP_MARKS)
            start, end = end, end + len(chunk)
            values[start:end] = chunk.cast(pa.float64()).to_numpy(False)
    except ValueError:
        return None
    if not any(mark in cell for cell in first):
        first = cells.filter(pc.match_substring(cells, mark))[:200].to_pylist()
    if marked := [cell for cell in first if mark in cell]:
        if all(map(COULD_BE_GROUPED.fullmatch, marked)):
            return None
        column.style["decimal"] = mark
        column.remarks += [COMMA_REMARK] if mark == "," else []
    values[np.isinf(values)] = np.nan
    return column.finish(values)


def _translated(chunk: pa.Array, table: bytes) -> pa.Array:
    """One character for another in every cell, at the speed of a copy."""
    validity, offsets, characters = chunk.buffers()
    buffers = [validity, offsets, pa.py_buffer(characters.to_pybytes().translate(table))]
    return pa.Array.from_buffers(pa.string(), len(chunk), buffers, offset=chunk.offset)


def read_numbers(column: Column) -> Column:
    """Numbers in one unit. A cell in another unit is missing."""
    text = pc.utf8_trim_whitespace(column.cells).combine_chunks()
    shapes = positions_by_text(_translated(text, NINES))
    if any(map(UNTIDY.search, shapes)):
        text = pc.replace_substring_regex(pc.utf8_normalize(text, "NFKC"), "([mt])2$", r"\1²")
        text = pc.replace_substring_regex(text, "([mt])3$", r"\1³")
        shapes = positions_by_text(_translated(text, NINES))
    found = []
    for shape, rows in shapes.items():
        if spelling := spelling_of(shape):
            spelling.rows = rows
            found.append(spelling)

    mark = _settle_decimal_mark(found, text, column)
    found = [spelling for spelling in found if mark in spelling.marks]
    with_unit = [spelling for spelling in found if spelling.unit or spelling.currency]
    if len(with_unit) < len(found) and all(FLAG.fullmatch(s.after) for s in with_unit):
        for spelling in with_unit:
            spelling.unit, spelling.footnote = "", spelling.unit
    found = _settle_multipliers(found, text, column)
    kept = _in_one_unit(found, column)

    values = np.full(len(text), np.nan)
    for spelling in kept:
        power = POWERS.get(spelling.unit, 0) if column.style.get("multipliers") else 0
        values[spelling.rows] = _convert(text.take(spelling.rows), spelling, mark, power)
    if len(kept) < len(found):
        values[pc.equal(text, "0").fill_null(False).to_numpy(False)] = 0  # Nothing, in any unit.
    values[np.isinf(values)] = np.nan
    column.remarks += _remarks(kept, mark, column)
    return column.finish(values)


def _convert(cells: pa.Array, spelling: Spelling, mark: str, power: int) -> np.ndarray:
    start = len(spelling.before.encode())
    digits = pc.binary_slice(cells.cast(pa.binary()), start, start + len(spelling.digits.encode()))
    for grouper in set(spelling.digits) & set(GROUPERS + ".,") - {mark}:
        digits = pc.replace_substring(digits, grouper, "")
    if power:  # In the text, since 1.1 × 1000 is not exactly 1100 in floating point.
        digits = pc.binary_join_element_wise(digits, b"e%d" % power, b"")
    return spelling.sign * _translated(digits, AS_PYTHON).cast(pa.float64()).to_numpy()


def _count(spellings: Iterable[Spelling]) -> int:
    return sum(len(spelling.rows) for spelling in spellings)


def _settle_decimal_mark(found: list[Spelling], text: pa.Array, column: Column) -> str:
    """The mark that most cells insist on. A cell such as 1,234 insists on neither."""
    votes = {mark: _count(s for s in found if s.marks == mark) for mark in ".,"}
    unclear = [s for s in found if s.marks == ".," and set(s.digits) & set(".,")]
    if unclear and not any(votes.values()):
        for mark in ".,":  # Thousands never start with a zero.
            votes[mark] = pc.sum(pc.match_substring_regex(text, rf"^\D*0[{mark}]\d")).as_py()
    if any(votes.values()):
        column.style["decimal"] = max(
            [column.options.decimal or ".", *votes], key=votes.__getitem__
        )
    elif unclear:
        cell = text[unclear[0].rows[0]].as_py()
        digits = re.findall(r"\d+[.,]\d+", cell)[0]
        own, other = (",", ".") if "," in digits else (".", ",")
        readings = {own: digits.replace(",", "."), other: digits.replace(own, "")}
        # Semicolons are used where the comma is taken. But 1.250 there is only likely to be a
        # thousand and more if it stands among whole numbers such as 850.
        has_hundreds = any(spelling.digits == "999" for spelling in found)
        first = "," if column.separator == ";" and (own == "," or has_hundreds) else "."
        column.choose("decimal", cell, {first: readings[first]} | readings)
    return column.style.get("decimal", ".")


def _settle_multipliers(found: list[Spelling], text: pa.Array, column: Column) -> list[Spelling]:
    """Whether k, M and B mean thousands and more here. Alone, K is kelvin and m metres."""
    units, was_scaled = {s.unit for s in found}, column.precedent.get("multipliers")
    scaled = [spelling for spelling in found if spelling.unit in POWERS]
    is_plausible = (
        was_scaled
        or any(spelling.currency for spelling in found)
        or not units.isdisjoint({"k", "mn", "bn", "thousand", "million", "billion"})
        or len(units & {"", "K", "M", "B"}) > 1
    )
    is_unit = column.precedent.get("unit") in units - {""}
    if (
        not scaled
        or not is_plausible
        or is_unit
        or any(set(s.digits) & set("eEdD") for s in scaled)
    ):
        return found
    readings = {False: "missing", True: f"a number times {10 ** POWERS[scaled[0].unit]:,}"}
    if was_scaled or _count(scaled) >= min(max(2, _count(found) / 10), _count(found) / 2):
        column.style["multipliers"] = True
    elif not column.choose("multipliers", text[scaled[0].rows[0]].as_py(), readings):
        return [spelling for spelling in found if spelling.unit not in POWERS]
    return found


def _in_one_unit(found: list[Spelling], column: Column) -> list[Spelling]:
    """The spellings in the commonest unit. New rows may be in the training unit, or bare."""
    currencies = {spelling.currency for spelling in found} - {""}
    # Accounts often put the currency sign on the first amount only.
    implied = currencies.pop() if len(currencies) == 1 else ""
    by_unit = defaultdict(list)
    for spelling in found:
        is_multiplier = column.style.get("multipliers") and spelling.unit in POWERS
        unit = "" if is_multiplier else _singular(spelling.unit)
        by_unit[f"{spelling.currency or implied} {unit}".strip()].append(spelling)
    commonest = max(by_unit, key=lambda unit: _count(by_unit[unit]), default="")
    unit = column.precedent.get("unit") or commonest
    column.style |= {"unit": unit, "units": sorted(by_unit)}
    bare = by_unit[implied] if column.precedent and unit != implied else []
    return by_unit[unit] + [spelling for spelling in bare if not spelling.currency]


def _singular(unit: str) -> str:
    """Years and year are one unit, as are KG and kg; ms and m, or mW and MW, are not."""
    unit = unit.removesuffix(".")
    if len(unit) > 2 and "/" not in unit:
        unit = unit.removesuffix("s")
    return unit if len(unit) < 2 or (unit[0] in "mM" and len(unit) < 4) else unit.lower()


def _remarks(spellings: list[Spelling], mark: str, column: Column) -> list[str]:
    unit = next((f"{s.currency} {s.unit}".strip() for s in spellings if s.currency or s.unit), "")
    is_scaled = column.style.get("multipliers")
    unit = column.style["unit"] if is_scaled else unit
    footnote = max((spelling.footnote for spelling in spellings), default="").replace("9", "1")
    marks = set("".join(spelling.digits for spelling in spellings)) & set(GROUPERS + ".,")
    remarks = {
        COMMA_REMARK: mark == "," and mark in marks,
        "the marks between thousands were removed": marks - {mark},
        "the percent sign was removed, so 12% is 12": unit == "%",
        f"the unit {quote(unit)} was removed from the numbers": unit not in ("", "%"),
        "endings such as k and M were read as thousands and millions": is_scaled,
        f"marks like {quote(footnote)} were taken for footnotes and removed": footnote,
        "numbers in brackets were read as negative": any("(" in s.before for s in spellings),
    }
    return [remark for remark, holds in remarks.items() if holds]
