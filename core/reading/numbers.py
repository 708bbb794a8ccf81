"""Read a column of numbers as people write them.

A million cells have only a few dozen shapes, such as $9,999.99. Each shape is understood once,
in Python; Arrow then cuts out the digits of every cell and rounds them correctly.
"""

import re
from collections import Counter, defaultdict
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
COULD_BE_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
FLAG = re.compile(" (?!d$)[bdepu]{1,3}")  # Statistics offices mark an estimate 5.2 e.
AREA_OR_VOLUME = re.compile(r"(?<=[mt])[23]$")
UNTIDY = re.compile(r"^\s|\s$|[！-～]|[mt]9$")
DIGITS_TO_NINES = bytes.maketrans(b"012345678", b"999999999")
USUAL_GAPS = ("NA", "N/A", "n/a", "?", "null", "NULL", "None", "-", "#N/A")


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
    """Most columns can be converted by Arrow as they stand, and leave no doubt."""
    cells = column.cells
    first = [cell for cell in cells[:20].to_pylist() if cell and cell not in USUAL_GAPS]
    values, end = np.empty(len(cells)), 0
    try:
        list(map(float, first))  # Python gives up on a column of words sooner than Arrow does.
        for chunk in cells.chunks:
            start, end = end, end + len(chunk)
            values[start:end] = _without_gaps(chunk).to_numpy(False)
    except ValueError:
        return None
    if not any("." in cell for cell in first):
        first = cells.filter(pc.match_substring(cells, "."))[:100].to_pylist()
    if with_point := [cell for cell in first if "." in cell]:
        if all(map(COULD_BE_GROUPED.fullmatch, with_point)):
            return None
        column.style["decimal"] = "."
    values[np.isinf(values)] = np.nan
    return column.finish(values)


def _without_gaps(chunk: pa.Array) -> pa.Array:
    try:
        return chunk.cast(pa.float64())
    except pa.ArrowInvalid:
        return pc.if_else(pc.is_in(chunk, pa.array(USUAL_GAPS)), None, chunk).cast(pa.float64())


def read_numbers(column: Column) -> Column:
    """Numbers in one unit. A cell in another unit is missing."""
    text, shapes, shape_of_cell = _shapes(column.cells)
    amounts = np.bincount(shape_of_cell)
    found = {at: spelling for at, shape in enumerate(shapes) if (spelling := spelling_of(shape))}

    def example(at: int) -> str:
        return text[int(np.argmax(shape_of_cell == at))].as_py()

    points, commas = (sum(amounts[at] for at in found if found[at].marks == m) for m in ".,")
    unclear = [at for at, s in found.items() if s.marks == ".," and set(s.digits) & set(".,")]
    if points != commas:
        column.style["decimal"] = "." if points > commas else ","
    elif points:
        column.style["decimal"] = column.options.decimal or "."
    elif unclear:
        has_hundreds = any(s.digits == "999" for s in found.values())
        _choose_decimal_mark(column, text, example(unclear[0]), has_hundreds)
    mark = column.style.get("decimal", ".")
    found = _with_flags_as_footnotes({at: s for at, s in found.items() if mark in s.marks})

    scaled = [at for at, spelling in found.items() if spelling.unit in POWERS]
    if scaled and _could_be_multipliers(list(found.values()), column):
        if amounts[scaled].sum() >= min(max(2, len(text) / 10), amounts[list(found)].sum() / 2):
            column.style["multipliers"] = True
        else:
            meaning = f"a number multiplied by {10 ** POWERS[found[scaled[0]].unit]:,}"
            column.choose("multipliers", example(scaled[0]), {False: "missing", True: meaning})
        if not column.style["multipliers"]:
            found = {at: s for at, s in found.items() if s.unit not in POWERS}
    kept = _in_one_unit(found, amounts, column)

    groupers = {x for s in kept.values() for x in s.digits} & set(GROUPERS + ".,") - {mark}
    changes = dict.fromkeys(groupers, "") | {mark: ".", "d": "e", "D": "e"}
    changes = {
        a: b for a, b in changes.items() if a != b and any(a in s.digits for s in kept.values())
    }
    cuts = defaultdict(list)
    for at, s in kept.items():
        power = POWERS.get(s.unit, 0) if column.style.get("multipliers") else 0
        cuts[len(s.before.encode()), len(s.after.encode()), power, s.sign].append(at)
    values = np.full(len(text), np.nan)
    for (before, after, power, sign), chosen in cuts.items():
        is_chosen = np.isin(np.arange(len(shapes)), chosen)[shape_of_cell]
        digits = (text if is_chosen.all() else text.filter(is_chosen)).cast(pa.binary())
        if before or after:
            digits = pc.binary_slice(digits, before, -after or 4 * LONGEST_VALUE)
        for old, new in changes.items():
            digits = pc.replace_substring(digits, old, new)
        if power:  # In the text, since 1.1 × 1000 is not exactly 1100 in floating point.
            digits = pc.binary_join_element_wise(digits, b"e%d" % power, b"")
        values[is_chosen] = sign * digits.cast(pa.float64()).to_numpy()
    if len(kept) < len(found):
        values[pc.equal(text, "0").fill_null(False).to_numpy()] = 0  # Nothing, in any unit.
    values[np.isinf(values)] = np.nan
    column.remarks += _remarks(list(kept.values()), changes, column)
    return column.finish(values)


def _shapes(text: Cells) -> tuple[Cells, list[str], np.ndarray]:
    """The cells once tidied, their different shapes, and which shape each cell has."""

    def with_nines(chunk: pa.Array) -> pa.Array:
        validity, offsets, characters = chunk.buffers()
        nines = pa.py_buffer(characters.to_pybytes().translate(DIGITS_TO_NINES))
        buffers = [validity, offsets, nines]
        return pa.Array.from_buffers(pa.string(), len(chunk), buffers, offset=chunk.offset)

    def shapes_of(text: Cells) -> tuple[list[str], np.ndarray]:
        shapes, shape_of_cell = distinct(pa.chunked_array(map(with_nines, text.chunks)))
        return shapes.to_pylist(), shape_of_cell

    shapes, shape_of_cell = shapes_of(text)
    if not any(map(UNTIDY.search, shapes)):
        return text, shapes, shape_of_cell
    if any(re.search("[！-～]", shape) for shape in shapes):
        text = pc.utf8_normalize(text, "NFKC")
    text = pc.utf8_trim_whitespace(text)
    if any(re.search(r"[mt]9", shape) for shape in shapes):  # The 2 of m2 is no digit.
        text = pc.replace_substring_regex(text, "([mt])2$", r"\1²")
        text = pc.replace_substring_regex(text, "([mt])3$", r"\1³")
    return text, *shapes_of(text)


def _choose_decimal_mark(column: Column, text: Cells, cell: str, has_hundreds: bool) -> None:
    """For a column in which every mark has three digits after it, as in 1,234."""
    for mark in ".,":  # Thousands never start with a zero.
        if pc.any(pc.match_substring_regex(text, rf"^\D*0[{mark}]\d")).as_py():
            column.style["decimal"] = mark
            return
    digits = re.findall(r"\d+[.,]\d+", cell)[0]
    own, other = (",", ".") if "," in digits else (".", ",")
    readings = {own: digits.replace(",", "."), other: digits.replace(own, "")}
    # Semicolons are used where the comma is taken. But 1.250 there is only likely to be a
    # thousand and more if it stands among whole numbers such as 850.
    first = "," if column.separator == ";" and (own == "," or has_hundreds) else "."
    column.choose("decimal", cell, {first: readings[first]} | readings)


def _with_flags_as_footnotes(found: dict[int, Spelling]) -> dict[int, Spelling]:
    marked = {at: s for at, s in found.items() if s.unit or s.currency}
    if len(marked) == len(found) or not all(FLAG.fullmatch(s.after) for s in marked.values()):
        return found
    return found | {at: s._replace(unit="", footnote=s.unit) for at, s in marked.items()}


def _could_be_multipliers(spellings: list[Spelling], column: Column) -> bool:
    """Whether k, M and B could mean thousands and more here. Alone, K is kelvin and m metres."""
    units = {spelling.unit for spelling in spellings}
    if any(s.unit in POWERS and re.search("[eEdD]", s.digits) for s in spellings):
        return False
    return column.precedent.get("unit") not in units - {""} and (
        column.precedent.get("multipliers")
        or any(spelling.currency for spelling in spellings)
        or not units.isdisjoint({"k", "mn", "bn", "thousand", "million", "billion"})
        or len(units & {"", "K", "M", "B"}) > 1
    )


def _in_one_unit(
    found: dict[int, Spelling], amounts: np.ndarray, column: Column
) -> dict[int, Spelling]:
    """The spellings in the commonest unit. New rows may be in the training unit, or bare."""
    currencies = {spelling.currency for spelling in found.values()} - {""}
    # Accounts often put the currency sign on the first amount only.
    implied = currencies.pop() if len(currencies) == 1 else ""
    units, totals = {}, Counter[str]()
    for at, spelling in found.items():
        is_multiplier = column.style.get("multipliers") and spelling.unit in POWERS
        unit = "" if is_multiplier else _singular(spelling.unit)
        units[at] = f"{spelling.currency or implied} {unit}".strip()
        totals[units[at]] += amounts[at]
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
        "the comma was read as the decimal mark": changes.get(",") == ".",
        "the marks between thousands were removed": "" in changes.values(),
        "the percent sign was removed, so 12% is 12": unit == "%",
        f"the unit {quote(unit)} was removed from the numbers": unit not in ("", "%"),
        "endings such as k and M were read as thousands and millions": is_scaled,
        f"marks like {quote(footnote)} were taken for footnotes and removed": footnote,
        "numbers in brackets were read as negative": any("(" in s.before for s in spellings),
    }
    return [remark for remark, holds in remarks.items() if holds]
