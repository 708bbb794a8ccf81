"""How a number is written (sign, digits, marks and unit), and which units are the same."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫₱₦฿¢]|Rs\.?|Rp\.?|kr\.?|zł|Kč"
    r"|USD|EUR|GBP|JPY|INR|CHF|CAD|AUD|CNY|BRL|MXN|SEK|NOK|DKK|PLN|ZAR)"
)
MINUS = "-−–‒‐‑"
SPACES = " \u00a0\u202f\u2009"
# Spaces and apostrophes can only group thousands; a point or a comma can also be the decimal mark.
GROUPERS = SPACES + "'’"
LONGEST_NUMBER = 80
POWERS = {"k": 3, "K": 3, "M": 6, "m": 6, "mn": 6, "B": 9, "b": 9, "bn": 9}
POWERS |= {"thousand": 3, "million": 6, "billion": 9}
FLAG = re.compile(" (?!d$)[bdepu]{1,3}")
WORD = r"(?:[^\W\d_]|[°/²³·])+"

NUMBER = re.compile(
    rf"""
    (?P<before> [{MINUS}+(]? \s* (?P<currency>{CURRENCY})? \s* [{MINUS}+(]? \s* )
    (?P<digits> (?: [0-9]+ (?:[.,{GROUPERS}][0-9]+)* [.,]? | [.,][0-9]+ ) (?:[eE][-+]?[0-9]+)? )
    (?P<after> \)? \s*
        (?P<unit> (?:[kKM]\s?)?{CURRENCY}(?:/{WORD})? | [%‰"'″′] | (?!(?:st|nd|rd|th)$)
                  (?:sq\.?\s)? {WORD} (?:(?<=[mt])[23])? \.? )?
        \s* [{MINUS})]? (?P<footnote> [*#†‡]{{1,3}} | (?:\[\w{{1,3}}\])+ )? )
    """,
    re.VERBOSE,
)


def _digits_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    group = f"[{thousands}{GROUPERS}]"
    western, indian = (
        rf"[0-9]{{1,3}}(?:{group}[0-9]{{3}})+",
        rf"[0-9][0-9]?(?:{group}[0-9][0-9])+{group}[0-9]{{3}}",
    )
    return re.compile(rf"(?:[0-9]*|{western}|{indian})(?:[{decimal}][0-9]*)?(?:[eE][-+]?[0-9]+)?")


DIGITS = {".": _digits_pattern(".", ","), ",": _digits_pattern(",", ".")}


@dataclass(frozen=True)
class Spelling:
    before: str
    digits: str
    after: str
    negative: bool
    currency: str
    unit: str
    footnote: str
    decimals: str  # The decimal marks with which the digits make sense: ".", "," or both.

    @property
    def is_ambiguous(self) -> bool:
        """Whether the value depends on the decimal mark, as that of 1,234 does."""
        return len(self.decimals) == 2 and ("." in self.digits or "," in self.digits)


def spelling_of(cell: str) -> Spelling | None:
    """How a trimmed cell writes its number, or None if it is not one."""
    parts = NUMBER.fullmatch(cell) if len(cell) < LONGEST_NUMBER else None
    if parts is None:
        return None
    before, digits, after = parts["before"], parts["digits"], parts["after"]
    signs = "".join(sign for sign in before + after if sign in MINUS + "+()")
    decimals = "".join(mark for mark, pattern in DIGITS.items() if pattern.fullmatch(digits))
    if not decimals or signs not in ("", "+", "()", *MINUS):
        return None
    currency, unit = parts["currency"] or "", parts["unit"] or ""
    if not currency and (behind := re.search(f"{CURRENCY}$", unit)):
        currency, unit = behind[0], unit[: behind.start()].strip()
    negative, footnote = signs not in ("", "+"), parts["footnote"] or ""
    return Spelling(before, digits, after, negative, currency, unit, footnote, decimals)


def with_flags_as_footnotes(spellings: dict[int, Spelling]) -> dict[int, Spelling]:
    """Among bare numbers, statistics offices mark an estimate 5.2 e, and a provisional 5.2 p."""
    marked = {at: s for at, s in spellings.items() if s.unit or s.currency}
    if len(marked) == len(spellings) or not all(FLAG.fullmatch(s.after) for s in marked.values()):
        return spellings
    return spellings | {at: replace(s, unit="", footnote=s.unit) for at, s in marked.items()}


def has_multipliers(spellings: list[Spelling]) -> bool:
    """Whether k, M and B mean thousands and more here. Alone, K may be kelvin and m metres."""
    units = {spelling.unit for spelling in spellings}
    used = units & POWERS.keys()
    if not used or any(s.unit in used and "e" in s.digits.lower() for s in spellings):
        return False
    return (
        any(spelling.currency for spelling in spellings)
        or not used.isdisjoint({"k", "mn", "bn", "thousand", "million", "billion"})
        or ("M" in used and not units.isdisjoint({"", "K", "B"}))
        or {"K", ""} <= units
    )


def units_of(spellings: dict[int, Spelling], multipliers: bool) -> dict[int, str]:
    """The unit of each spelling, with one name for the ways of writing the same unit."""
    currencies = {spelling.currency for spelling in spellings.values()} - {""}
    # Accounts often put the currency sign on the first amount only.
    implied = currencies.pop() if len(currencies) == 1 else ""
    names: dict[str, str] = {}
    units = {}
    for at, spelling in spellings.items():
        unit = "" if multipliers and spelling.unit in POWERS else spelling.unit
        unit = names.setdefault(_singular(unit), unit)
        units[at] = f"{spelling.currency or implied} {unit}".strip()
    return units


def commonest(units: dict[int, str], amounts: np.ndarray) -> str:
    totals: Counter[str] = Counter()
    for at, unit in units.items():
        totals[unit] += int(amounts[at])
    return max(totals, key=totals.__getitem__, default="")


def _singular(unit: str) -> str:
    """Years and year are one unit, as are KG and kg; ms and m, or mW and MW, are not."""
    unit = unit.removesuffix(".")
    if len(unit) > 2 and "/" not in unit:
        unit = unit.removesuffix("s")
    return unit if len(unit) < 2 or (unit[0] in "mM" and len(unit) < 4) else unit.lower()
