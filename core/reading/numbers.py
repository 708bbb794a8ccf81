"""Read a column of numbers as people write them. Arrow rounds every one correctly."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..common.wording import quote
from .cells import Shape, shapes, translated
from .column import Column

CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫₱₦฿¢]|Rs\.?|Rp\.?|kr\.?|zł|Kč"
    r"|USD|EUR|GBP|JPY|INR|CHF|CAD|AUD|CNY|BRL|MXN|SEK|NOK|DKK|PLN|ZAR)"
)
MINUS = "-−–‒‐‑"
GROUPERS = " \u00a0\u202f\u2009'’"  # Unlike a point or a comma, these can only group thousands.
POWERS = {"k": 3, "K": 3, "M": 6, "m": 6, "mn": 6, "B": 9, "b": 9, "bn": 9}
POWERS |= {"thousand": 3, "million": 6, "billion": 9}
WORD = r"(?:[^\W\d_]|[°/²³·]|(?<=[mt])[23]$)+"
NUMBER = re.compile(
    rf"""
    (?P<before> [{MINUS}+(]? \s*+ (?P<currency>{CURRENCY})? \s*+ [{MINUS}+(]? \s*+ )
    (?P<digits> (?P<mantissa> [0-9]++ (?:[.,{GROUPERS}][0-9]++)* [.,]? | [.,][0-9]++ )
                (?:[eE][-+]?[0-9]++ | [dD][-+][0-9]++)? )
    (?P<after> \)? \s*+
        (?: (?P<times>[kKM])? \s? (?P<behind>{CURRENCY}(?:/{WORD})?)
          | (?P<unit> [%‰"'″′] | (?!(?:st|nd|rd|th)$) (?:sq\.?\s)? {WORD} \.? ) )?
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
UNTIDY = re.compile(r"[！-～]|[mt][23]$")  # Wide characters; and the 2 of m2 is no digit.
SWAP_MARKS, AS_PYTHON = bytes.maketrans(b".,", b",."), bytes.maketrans(b",dD", b".ee")
USUAL_GAPS = {"NA", "N/A", "n/a", "?", "null", "NULL", "None", "-", "#N/A"}
COMMA_REMARK = "the comma was read as the decimal mark"


@dataclass
class Spelling:
    parts: re.Match
    sign: int
    currency: str
    unit: str
    footnote: str
    marks: str  # The decimal marks with which the digits make sense: ".", "," or both.


Shapes = list[Shape[Spelling]]


def spelling_of(cell: str) -> Spelling | None:
    """How a trimmed cell writes its number, or None if it is not one."""
    if not (parts := NUMBER.fullmatch(cell)):
        return None
    signs = re.sub(rf"[^{MINUS}+()]", "", parts["before"] + parts["after"])
    marks = "".join(mark for mark in ".," if MANTISSA[mark].fullmatch(parts["mantissa"]))
    if not marks or signs not in ("", "+", "()", *MINUS):
        return None
    currency, unit = parts["currency"] or parts["behind"], parts["unit"] or parts["times"]
    sign = 1 if signs in ("", "+") else -1
    return Spelling(parts, sign, currency or "", unit or "", parts["footnote"] or "", marks)


def read_plain(column: Column) -> Column | None:
    """Most columns need no more than Arrow's own conversion, and leave no doubt."""
    cells = column.cells
    first = [cell for cell in cells[:100].to_pylist() if cell]
    gaps = USUAL_GAPS.intersection(first)
    if len(cells) > 50_000:  # A gap that is missed here costs the slower reading.
        gaps = set(cells[:2_000].filter(pc.is_in(cells[:2_000], pa.array(USUAL_GAPS))).to_pylist())
    mark = "," if "," in "".join(first) else "."
    try:
        for cell in set(first[:20]) - gaps:  # Python gives up on words sooner than Arrow does.
            float(cell.replace(",", "."))
        for gap in gaps:
            cells = pc.if_else(pc.equal(cells, gap), None, cells)
        if mark == ",":
            cells = pa.chunked_array([translated(chunk, SWAP_MARKS) for chunk in cells.chunks])
        values = np.require(cells.cast(pa.float64()).to_numpy(), requirements="W")
    except ValueError:
        return None
    if not any(mark in cell for cell in first):
        first = cells.filter(pc.match_substring(cells, "."))[:100].to_pylist()
    if marked := [cell for cell in first if mark in cell]:
        if all(map(COULD_BE_GROUPED.fullmatch, marked)):
            return None
        column.style["decimal"] = mark
        column.remarks += [COMMA_REMARK] if mark == "," else []
    values[np.isinf(values)] = np.nan
    return column.finish(values)


def read_numbers(column: Column) -> Column:
    """Numbers in one unit. A cell in another unit is missing."""
    text = pc.utf8_trim_whitespace(column.cells).combine_chunks()
    found = list(shapes(text, lambda cell: UNTIDY.search(cell) or spelling_of(cell)))
    if any(isinstance(shape.understood, re.Match) for shape in found):
        text = pc.replace_substring_regex(pc.utf8_normalize(text, "NFKC"), "([mt])2$", r"\1²")
        text = pc.replace_substring_regex(text, "([mt])3$", r"\1³")
        found = list(shapes(text, spelling_of))

    mark = _decimal_mark(found, text, column)
    found = [shape for shape in found if mark in shape.understood.marks]
    with_unit = [x.understood for x in found if x.understood.unit or x.understood.currency]
    if len(with_unit) < len(found) and all(FLAG.fullmatch(x.parts["after"]) for x in with_unit):
        for spelling in with_unit:
            spelling.unit, spelling.footnote = "", spelling.unit
    found = _settle_multipliers(found, column)
    kept = _in_one_unit(found, column)

    values = np.full(len(text), np.nan)
    for shape in kept:
        spelling = shape.understood
        digits = shape.cut(*spelling.parts.span("digits"))
        for grouper in set(spelling.parts["digits"]) & set(GROUPERS + ".,") - {mark}:
            digits = pc.replace_substring(digits, grouper, "")
        if column.style.get("multipliers") and spelling.unit in POWERS:
            # In the text, since 1.1 × 1000 is not exactly 1100 in floating point.
            digits = pc.binary_join_element_wise(digits, f"e{POWERS[spelling.unit]}", "")
        values[shape.rows] = spelling.sign * translated(digits, AS_PYTHON).cast("f8").to_numpy()
    if len(kept) < len(found):
        values[pc.equal(text, "0").fill_null(False).to_numpy(False)] = 0  # Nothing, in any unit.
    values[np.isinf(values)] = np.nan
    column.remarks += _remarks([shape.understood for shape in kept], mark, column)
    return column.finish(values)


def _count(found: Iterable[Shape]) -> int:
    return sum(len(shape.rows) for shape in found)


def _decimal_mark(found: Shapes, text: pa.Array, column: Column) -> str:
    """The mark that most cells insist on. A cell such as 1,234 insists on neither."""
    votes = {mark: _count(x for x in found if x.understood.marks == mark) for mark in ".,"}
    unclear = next((x.example for x in found if re.search(r"\d[.,]\d", x.example)), None)
    if unclear and not any(votes.values()):
        for mark in ".,":  # Thousands never start with a zero.
            votes[mark] = pc.sum(pc.match_substring_regex(text, rf"^\D*0[{mark}]\d")).as_py()
    if any(votes.values()):
        column.style["decimal"] = max(
            [column.options.decimal or ".", *votes], key=lambda x: votes[x]
        )
    elif unclear:
        digits = re.findall(r"\d+[.,]\d+", unclear)[0]
        own, other = ",." if "," in digits else ".,"
        readings = {own: digits.replace(",", "."), other: digits.replace(own, "")}
        # Semicolons are used where the comma is taken. But 1.250 there is only likely to be a
        # thousand and more if it stands among whole numbers such as 850.
        has_hundreds = any(len(shape.understood.parts["digits"]) == 3 for shape in found)
        separator, precedent = column.separator, column.precedent.get("decimal")
        usual = precedent or ("," if separator == ";" and (own == "," or has_hundreds) else ".")
        is_plain = own == "." and (
            separator in (",", " ") or (precedent == "." and separator != ";")
        )
        mark = column.choose("decimal", unclear, readings, "." if is_plain else usual)
        if is_plain and mark == "." and precedent != ",":
            del readings[","]  # Other columns may yet overrule it, but it is not worth a question.
    return column.style.get("decimal", ".")


def _settle_multipliers(found: Shapes, column: Column) -> Shapes:
    """Whether k, M and B mean thousands and more here. Alone, K is kelvin and m metres."""
    units, was_scaled = {x.understood.unit for x in found}, column.precedent.get("multipliers")
    scaled = [shape for shape in found if shape.understood.unit in POWERS]
    is_plausible = (
        was_scaled
        or any(shape.understood.currency for shape in found)
        or not units.isdisjoint({"k", "mn", "bn", "thousand", "million", "billion"})
        or len(units & {"", "K", "M", "B"}) > 1
    )
    has_exponent = any(set(shape.understood.parts["digits"]) & set("eEdD") for shape in scaled)
    if not scaled or not is_plausible or has_exponent or column.precedent.get("unit") in POWERS:
        return found
    power = POWERS[scaled[0].understood.unit]
    readings = {False: "missing", True: f"a number times {10**power:,}"}
    if was_scaled or _count(scaled) >= min(max(2, _count(found) / 10), _count(found) / 2):
        column.style["multipliers"] = True
    elif not column.choose("multipliers", scaled[0].example, readings):
        return [shape for shape in found if shape.understood.unit not in POWERS]
    return found


def _in_one_unit(found: Shapes, column: Column) -> Shapes:
    """The shapes in the commonest unit. New rows may be in the training unit, or bare."""
    currencies = {shape.understood.currency for shape in found} - {""}
    # Accounts often put the currency sign on the first amount only.
    implied = currencies.pop() if len(currencies) == 1 else ""
    by_unit = defaultdict(list)
    for shape in found:
        currency, unit = shape.understood.currency or implied, shape.understood.unit
        unit = "" if column.style.get("multipliers") and unit in POWERS else _singular(unit)
        by_unit[f"{currency} {unit}".strip()].append(shape)
    commonest = max(by_unit, key=lambda unit: _count(by_unit[unit]), default="")
    unit = column.precedent.get("unit") or commonest
    column.style |= {"unit": unit, "units": sorted(by_unit)}
    bare = by_unit[implied] if column.precedent and unit != implied else []
    return by_unit[unit] + [shape for shape in bare if not shape.understood.currency]


def _singular(unit: str) -> str:
    """Years and year are one unit, as are KG and kg; ms and m, or mW and MW, are not."""
    unit = re.sub(r"(?<=^[^/]{2})([^/]*)s$", r"\1", unit.removesuffix("."))
    return unit if len(unit) < 2 or (unit[0] in "mM" and len(unit) < 4) else unit.lower()


def _remarks(spellings: list[Spelling], mark: str, column: Column) -> list[str]:
    unit = next((f"{s.currency} {s.unit}".strip() for s in spellings if s.currency or s.unit), "")
    is_scaled = column.style.get("multipliers")
    unit = column.style["unit"] if is_scaled else unit
    footnote = max((spelling.footnote for spelling in spellings), default="")
    marks = set("".join(s.parts["digits"] for s in spellings)) & set(GROUPERS + ".,")
    remarks = {
        COMMA_REMARK: mark == "," and mark in marks,
        "the marks between thousands were removed": marks - {mark},
        "the percent sign was removed, so 12% is 12": unit == "%",
        f"the unit {quote(unit)} was removed from the numbers": unit not in ("", "%"),
        "endings such as k and M were read as thousands and millions": is_scaled,
        f"marks like {quote(footnote)} were taken for footnotes and removed": footnote,
        "numbers in brackets were read as negative": any("(" in s.parts[0] for s in spellings),
    }
    return [remark for remark, holds in remarks.items() if holds]
