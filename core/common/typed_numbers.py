"""Numbers as people type and paste them: 0.01, 1e-2, 0,01, 1,230.6, array([-3.63, 1.166])."""

import math
import re
from dataclasses import dataclass, replace

from .errors import DataError

LONGEST_TEXT = 100_000
PLAIN = str.maketrans("−–—‐‑₀₁₂₃₄₅₆₇₈₉\u00a0\u2009\u202f’", "-----0123456789   '")
RAISED = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789")
POWER_OF_TEN = re.compile(
    r"(?:(?<=\d) ?[×x*·] ?|(?P<alone>(?<![\w.,])))10(?:\^|\*\*|(?P<raised>[⁻⁺]?[⁰¹²³⁴-⁹]+))"
)
# A decimal mark and a thousands mark, the likeliest pair first.
MARKS = [(".", ","), (".", ""), (",", ""), (",", "."), *((d, t) for t in " '_" for d in ".,")]
# What programs print around their numbers, and has digits of its own.
CLUTTER = r"""(?:shape|dtype)\s*[=:]\s*(?:\([\d, ]*\)|[\w.]+)
    | columns?\ \d+(?:\ (?:through|and)\ \d+)?
    | (?:iteration|epoch|step)\s+\d+"""
# Words are matched too, so that the digits in float64 or theta_1 are not taken for numbers.
WORD = r"""(?P<name>[a-z_]\w*(?:\[\d{1,4}\]|\(\d{1,4}\)(?=\s*=))?)(?P<equals>['"]?\s*[=:≈])?"""


@dataclass(frozen=True)
class Typed:
    """`unit` is the worth of the last digit typed. `name` is the latest label, such as 'w'."""

    value: float
    unit: float
    name: str = ""


def typed_number(text: str) -> float:
    """One finite number, and nothing else. 1,500 is read as 1500, and 1,5 as 1.5."""
    plain = _plain(text).strip()
    for decimal, thousands in MARKS:
        token = re.fullmatch(_number(decimal, thousands), plain, re.ASCII)
        if token and math.isfinite(value := _typed(token, decimal, thousands).value):
            return value
    raise DataError("That is not a number. Type one like 0.01, 1e-7 or 1500.")


def readings(text: str) -> list[list[Typed]]:
    """Each way to read the numbers in a text, the likeliest first.

    '1,230' may be one number or two, and only the caller knows how many there should be.
    """
    plain, found = _plain(text), []
    for decimal, thousands in MARKS:
        numbers = _read(plain, decimal, thousands)
        for reading in (numbers, _without_index(numbers)):
            if reading and reading not in found:
                found.append(reading)
    return found


def _plain(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise DataError("That text is too long. Paste only the numbers.")

    def as_exponent(power: re.Match[str]) -> str:
        return ("e" if power["alone"] is None else "1e") + (power["raised"] or "").translate(RAISED)

    return POWER_OF_TEN.sub(as_exponent, text.translate(PLAIN).lower().replace("θ", "theta"))


def _number(decimal: str, thousands: str) -> str:
    point, mark = re.escape(decimal), re.escape(thousands)
    whole = rf"[1-9]\d{{0,2}}(?:{mark}\d{{3}})+(?!\d)|\d*" if thousands else r"\d*"
    # NumPy prints 200. with a point, but a comma after 200 only parts it from the next number.
    decimals = r"\d*" if decimal == "." else r"\d+"
    return (
        rf"(?P<number>(?:[-+][ ]?)?(?:(?:nan|inf(?:inity)?)\b|∞|(?={point}?\d)(?:{whole})"
        rf"(?:{point}(?P<decimals>{decimals}))?(?:e(?P<exponent>[-+]?\d{{1,3}}))?))"
    )


def _typed(token: re.Match[str], decimal: str, thousands: str) -> Typed:
    digits = token["number"].replace(thousands, "").replace(" ", "").replace(decimal, ".")
    last_place = int(token["exponent"] or 0) - len(token["decimals"] or "")
    return Typed(float(digits.replace("∞", "inf")), float(f"1e{last_place}"))


def _read(text: str, decimal: str, thousands: str) -> list[Typed]:
    """The numbers, if the text can have been written with these marks."""
    pattern = rf"{CLUTTER} | {_number(decimal, thousands)}(?P<after>\s*\*|(?=[.,]\d))? | {WORD}"
    numbers: list[Typed] = []
    name, factor = "", 1.0
    for token in re.finditer(pattern, text, re.VERBOSE | re.ASCII):
        if token["equals"]:
            name, factor = token["name"], 1.0
        elif token["number"]:
            typed = _typed(token, decimal, thousands)
            if token["after"]:  # MATLAB prints a factor that a whole vector shares: 1.0e+05 *
                factor = typed.value
            elif decimal == "," and (token["after"] == "" or text.endswith(".", 0, token.start())):
                return []  # 1,2,3 and 1.25 and .5 have no decimal comma.
            else:
                numbers.append(Typed(typed.value * factor, typed.unit * factor, name))
    return numbers


def _without_index(numbers: list[Typed]) -> list[Typed]:
    """pandas prints 0, 1, 2… before the values."""
    index = [replace(typed, name="") for typed in numbers[::2]]
    counts = len(index) > 1 and index == [Typed(i, 1) for i in range(len(numbers) // 2)]
    return numbers[1::2] if counts else []
