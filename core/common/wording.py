"""Names, counts and numbers as they appear in messages.

Messages read well as plain text and are safe as Markdown, because everything
that came from a user's file goes through `quote`.
"""

import math
import re
from collections.abc import Iterable

LONGEST_QUOTE = 80
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def code_span(text: str) -> str:
    """Text in backticks, with a fence that nothing inside can close."""
    text = " ".join(text.split()) or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def quote(value: object, longest: int = LONGEST_QUOTE) -> str:
    """A user's name or cell, shortened if long, as a code span."""
    text = str(value)
    return code_span(text if len(text) <= longest else text[: longest - 1] + "…")


def listing(items: Iterable[str], most: int = 6) -> str:
    """'a, b and c', ending in 'and 4 more' when there are many."""
    shown = list(items)
    if len(shown) > most:
        shown = [*shown[: most - 1], f"{len(shown) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def names(values: Iterable[object]) -> str:
    """Users' names, quoted and listed."""
    return listing(map(quote, values))


def count(amount: int, noun: str) -> str:
    """'1 row', '2,000 rows'."""
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def number(value: float, digits: int = 4) -> str:
    """A number to at least `digits` significant digits, in plain form where that is readable."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    magnitude = math.floor(math.log10(abs(value)))
    if not -5 < magnitude < 9:
        return f"{value:.{digits}g}".replace("-", "−")
    text = f"{value:,.{max(0, digits - 1 - magnitude)}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")


def round_up(amount: float) -> int:
    """The next whole number with two significant digits: 4,137 becomes 4,200."""
    unit = 10 ** max(0, int(math.log10(max(amount, 1))) - 1)
    return math.ceil(amount / unit) * unit


def about(amount: float) -> str:
    """An estimated count."""
    return "over a trillion" if amount > 1e12 else f"about {round_up(amount):,}"


def superscript(value: int) -> str:
    return str(value).translate(SUPERSCRIPTS)


def subscript(value: int) -> str:
    return str(value).translate(SUBSCRIPTS)


def x_symbols(n: int) -> list[str]:
    """x for a lone feature; otherwise x₁, x₂, …"""
    return ["x"] if n == 1 else [f"x{subscript(j + 1)}" for j in range(n)]


def percent(share: float) -> str:
    """Never rounded to 0% or 100% unless it is so."""
    if math.isnan(share):
        return "undefined"
    return "<0.1%" if 0 < share < 5e-4 else ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def contrasted(first: float, second: float, digits: int = 4) -> tuple[str, str]:
    """Two numbers, with enough digits to tell them apart if more than rounding parts them."""
    for enough in range(digits, 14):
        if number(first, enough) != number(second, enough):
            return number(first, enough), number(second, enough)
    return number(first, digits), number(second, digits)


def sentences(*parts: str) -> str:
    """One paragraph, without the parts that are empty."""
    return " ".join(filter(None, parts))
