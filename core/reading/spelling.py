"""How one number is written: its sign, its digits and marks, and its unit."""

import re
from dataclasses import dataclass

CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫₱₦฿¢]|Rs\.?|Rp\.?|kr\.?|zł|Kč"
    r"|USD|EUR|GBP|JPY|INR|CHF|CAD|AUD|CNY|BRL|MXN|SEK|NOK|DKK|PLN|ZAR)"
)
MINUS = "-−–‒‐‑"
SPACES = " \u00a0\u202f\u2009"
# Spaces and apostrophes can only group thousands; a point or a comma can also be the decimal mark.
GROUPERS = SPACES + "'’"
LONGEST_NUMBER = 80
WORD = r"(?:[^\W\d_]|[°/²³·])+"

NUMBER = re.compile(
    rf"""
    (?P<before> [{MINUS}+(]? \s* (?P<currency>{CURRENCY})? \s* [{MINUS}+(]? \s* )
    (?P<digits> (?: [0-9]+ (?:[.,{GROUPERS}][0-9]+)* [.,]? | [.,][0-9]+ ) (?:[eE][-+]?[0-9]+)? )
    (?P<after> \)? \s*
        (?P<unit> (?:[kKM]\s?)?{CURRENCY}(?:/{WORD})? | [%‰"'″′] | (?!(?:st|nd|rd|th)$)
                  (?:sq\.?\s)? {WORD} (?:(?<=[mt])[23])? \.? )?
        \s* [{MINUS})]? )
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
    return Spelling(before, digits, after, signs not in ("", "+"), currency, unit, decimals)
