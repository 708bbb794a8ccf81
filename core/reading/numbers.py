"""Read a column of numbers as people write them.

A million cells have only a few dozen shapes, such as $9,999.99. Each shape is understood once,
in Python; Arrow then cuts out the digits of every cell and rounds them correctly.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..common.wording import quote
from .column import LONGEST_VALUE, Column
from .grid import Cells, distinct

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
UNTIDY = re.compile(r"^\s|\s$|[！-～]|[mt]9$")
SWAP_MARKS = bytes.maketrans(b".,", b",.")
NINES = bytes.maketrans(b"012345678", b"999999999")
USUAL_GAPS = {"NA", "N/A", "n/a", "?", "null", "NULL", "None", "-", "#N/A"}
COMMA_REMARK = "the comma was read as the decimal mark"


class Spelling(NamedTuple):
    before: str
    digits: str
    after: str
    sign: int
    currency: str
    unit: str
    footnote: str
    marks: str  # The decimal marks with which the digits make sense: ".", "," or both.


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
    has_gaps = not USUAL_GAPS.isdisjoint(first)
    mark = "," if "," in "".join(first) else "."
    values, end = np.empty(len(cells)), 0
    try:
        # Python gives up on a column of words sooner than Arrow does.
        for cell in set(first[:20]) - USUAL_GAPS:
            float(cell.replace(",", "."))
        for chunk in cells.chunks:
            if has_gaps:
                chunk = pc.if_else(pc.is_in(chunk, pa.array(USUAL_GAPS)), None, chunk)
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


class Shapes:
    """A column's cells, grouped by shape. `found` has the spelling of each shape of a number."""

    def __init__(self, text: Cells) -> None:
        shapes = self._group(text)
        if any(map(UNTIDY.search, shapes)):
            if any(re.search("[！-～]", shape) for shape in shapes):
                text = pc.utf8_normalize(text, "NFKC")
            text = pc.utf8_trim_whitespace(text)
            if any(re.search(r"[mt]9", shape) for shape in shapes):  # The 2 of m2 is no digit.
                text = pc.replace_substring_regex(text, "([mt])2$", r"\1²")
                text = pc.replace_substring_regex(text, "([mt])3$", r"\1³")
            shapes = self._group(text)
        self.text, self._amounts = text, np.bincount(self._shape_of_cell)
        self.found = {at: s for at, shape in enumerate(shapes) if (s := spelling_of(shape))}

    def _group(self, text: Cells) -> list[str]:
        nines = pa.chunked_array(_translated(chunk, NINES) for chunk in text.chunks)
        shapes, self._shape_of_cell = distinct(nines)
        return shapes.to_pylist()

    def count(self, shapes: Iterable[int]) -> int:
        return int(self._amounts[list(shapes)].sum())

    def where(self, shapes: list[int]) -> np.ndarray:
        return np.isin(np.arange(len(self._amounts)), shapes)[self._shape_of_cell]

    def example(self, shapes: list[int]) -> str:
        return self.text[int(self.where(shapes[:1]).argmax())].as_py()


def read_numbers(column: Column) -> Column:
    """Numbers in one unit. A cell in another unit is missing."""
    shapes = Shapes(column.cells)
    _settle_decimal_mark(shapes, column)
    mark = column.style.get("decimal", ".")
    shapes.found = _with_flags_as_footnotes(
        {at: s for at, s in shapes.found.items() if mark in s.marks}
    )
    _settle_multipliers(shapes, column)
    kept = _in_one_unit(shapes, column)

    used = {character for spelling in kept.values() for character in spelling.digits}
    changes = dict.fromkeys(GROUPERS + ".,", "") | {mark: ".", "d": "e", "D": "e"}
    changes = {old: new for old, new in changes.items() if old in used and old != new}
    changes = dict(sorted(changes.items(), key=itemgetter(1)))  # Points go before one is put in.
    cuts = defaultdict(list)
    for at, s in kept.items():
        power = POWERS.get(s.unit, 0) if column.style.get("multipliers") else 0
        cuts[len(s.before.encode()), len(s.after.encode()), power, s.sign].append(at)
    values = np.full(len(column.cells), np.nan)
    for (before, after, power, sign), alike in cuts.items():
        rows = shapes.where(alike)
        digits = (shapes.text if rows.all() else shapes.text.filter(rows)).cast(pa.binary())
        digits = pc.binary_slice(digits, before, -after or 4 * LONGEST_VALUE)
        for old, new in changes.items():
            digits = pc.replace_substring(digits, old, new)
        if power:  # In the text, since 1.1 × 1000 is not exactly 1100 in floating point.
            digits = pc.binary_join_element_wise(digits, b"e%d" % power, b"")
        values[rows] = sign * digits.cast(pa.float64()).to_numpy()
    if len(kept) < len(shapes.found):
        values[pc.equal(shapes.text, "0").fill_null(False).to_numpy()] = 0  # Nothing, in any unit.
    values[np.isinf(values)] = np.nan
    column.remarks += _remarks(list(kept.values()), changes, column)
    return column.finish(values)


def _settle_decimal_mark(shapes: Shapes, column: Column) -> None:
    """The mark that most cells insist on. A cell such as 1,234 insists on neither."""
    found = shapes.found
    votes = {mark: shapes.count(at for at in found if found[at].marks == mark) for mark in ".,"}
    unclear = [at for at, s in found.items() if s.marks == ".," and set(s.digits) & set(".,")]
    if unclear and not any(votes.values()):
        for mark in ".,":  # Thousands never start with a zero.
            votes[mark] = pc.sum(pc.match_substring_regex(shapes.text, rf"^\D*0[{mark}]\d")).as_py()
    if any(votes.values()):
        column.style["decimal"] = max(
            column.options.decimal or ".", ".", ",", key=votes.__getitem__
        )
    elif unclear:
        cell = shapes.example(unclear)
        digits = re.findall(r"\d+[.,]\d+", cell)[0]
        own, other = (",", ".") if "," in digits else (".", ",")
        readings = {own: digits.replace(",", "."), other: digits.replace(own, "")}
        # Semicolons are used where the comma is taken. But 1.250 there is only likely to be a
        # thousand and more if it stands among whole numbers such as 850.
        has_hundreds = any(spelling.digits == "999" for spelling in found.values())
        first = "," if column.separator == ";" and (own == "," or has_hundreds) else "."
        column.choose("decimal", cell, {first: readings[first]} | readings)


def _with_flags_as_footnotes(found: dict[int, Spelling]) -> dict[int, Spelling]:
    marked = {at: s for at, s in found.items() if s.unit or s.currency}
    if len(marked) == len(found) or not all(FLAG.fullmatch(s.after) for s in marked.values()):
        return found
    return found | {at: s._replace(unit="", footnote=s.unit) for at, s in marked.items()}


def _settle_multipliers(shapes: Shapes, column: Column) -> None:
    """Whether k, M and B mean thousands and more here. Alone, K is kelvin and m metres."""
    found = shapes.found
    units = {spelling.unit for spelling in found.values()}
    scaled = [at for at in found if found[at].unit in POWERS]
    is_plausible = (
        column.precedent.get("multipliers")
        or any(spelling.currency for spelling in found.values())
        or not units.isdisjoint({"k", "mn", "bn", "thousand", "million", "billion"})
        or len(units & {"", "K", "M", "B"}) > 1
    )
    has_exponent = any(re.search("[eEdD]", found[at].digits) for at in scaled)
    if (
        not scaled
        or not is_plausible
        or has_exponent
        or column.precedent.get("unit") in units - {""}
    ):
        return
    enough = min(max(2, shapes.count(found) / 10), shapes.count(found) / 2)
    readings = {False: "missing", True: f"a number times {10 ** POWERS[found[scaled[0]].unit]:,}"}
    if shapes.count(scaled) >= enough or column.precedent.get("multipliers"):
        column.style["multipliers"] = True
    elif not column.choose("multipliers", shapes.example(scaled), readings):
        shapes.found = {at: s for at, s in found.items() if s.unit not in POWERS}


def _in_one_unit(shapes: Shapes, column: Column) -> dict[int, Spelling]:
    """The spellings in the commonest unit. New rows may be in the training unit, or bare."""
    found = shapes.found
    currencies = {spelling.currency for spelling in found.values()} - {""}
    # Accounts often put the currency sign on the first amount only.
    implied = currencies.pop() if len(currencies) == 1 else ""
    units, totals = {}, Counter[str]()
    for at, spelling in found.items():
        is_multiplier = column.style.get("multipliers") and spelling.unit in POWERS
        unit = "" if is_multiplier else _singular(spelling.unit)
        units[at] = f"{spelling.currency or implied} {unit}".strip()
        totals[units[at]] += shapes.count([at])
    unit = column.precedent.get("unit") or max(totals, key=totals.__getitem__, default="")
    column.style |= {"unit": unit, "units": sorted(totals)}
    is_new = bool(column.precedent)
    return {
        at: spelling
        for at, spelling in found.items()
        if units[at] == unit or (is_new and not spelling.currency and not units[at].strip(implied))
    }


def _singular(unit: str) -> str:
    """Years and year are one unit, as are KG and kg; ms and m, or mW and MW, are not."""
    unit = unit.removesuffix(".")
    if len(unit) > 2 and "/" not in unit:
        unit = unit.removesuffix("s")
    return unit if len(unit) < 2 or (unit[0] in "mM" and len(unit) < 4) else unit.lower()


def _remarks(spellings: list[Spelling], changes: dict[str, str], column: Column) -> list[str]:
    unit = next((f"{s.currency} {s.unit}".strip() for s in spellings if s.currency or s.unit), "")
    is_scaled = column.style.get("multipliers")
    unit = column.style["unit"] if is_scaled else unit
    footnote = max((spelling.footnote for spelling in spellings), default="").replace("9", "1")
    remarks = {
        COMMA_REMARK: changes.get(",") == ".",
        "the marks between thousands were removed": "" in changes.values(),
        "the percent sign was removed, so 12% is 12": unit == "%",
        f"the unit {quote(unit)} was removed from the numbers": unit not in ("", "%"),
        "endings such as k and M were read as thousands and millions": is_scaled,
        f"marks like {quote(footnote)} were taken for footnotes and removed": footnote,
        "numbers in brackets were read as negative": any("(" in s.before for s in spellings),
    }
    return [remark for remark, holds in remarks.items() if holds]
