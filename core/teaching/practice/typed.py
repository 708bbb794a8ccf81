"""Numbers as people paste them, each with the precision that it was typed to."""

import math
import re
from dataclasses import dataclass

import numpy as np

from ...common.arrays import Mask, Vector
from ...common.errors import DataError
from ...common.wording import quote

LONGEST_TEXT = 100_000
PLAIN = str.maketrans("−–—‐‑₀₁₂₃₄₅₆₇₈₉", "-----0123456789")
# Words are matched too, so that the digits in float64 or theta_1 are not taken for numbers.
TOKEN = re.compile(
    r"""(?:shape|dtype)\s*[=:]\s*(?:\([\d, ]*\)|[\w.]+)
      | (?P<number>(?:[-+][ ]?)?(?:(?:nan|inf(?:inity)?)\b|∞
            |(?=\.?\d)\d*(?:\.(?P<decimals>\d*))?(?:e(?P<exponent>[-+]?\d{1,3}))?))
      | (?P<name>[^\W\d]\w*(?:\[\d{1,4}\])?)(?P<equals>['"]?\s*[=:≈])?""",
    re.VERBOSE | re.ASCII,
)


@dataclass(frozen=True)
class Typed:
    """`unit` is the worth of the last digit typed. `name` is the latest label, such as 'w'."""

    value: float
    unit: float
    name: str = ""

    @property
    def vagueness(self) -> float:
        """The chance that an unrelated number of this size has the same digits."""
        return min(self.unit / abs(self.value), 1.0) if 0 < abs(self.value) < math.inf else 1.0

    def fits(self, values: Vector, noise: Vector) -> Mask:
        """Which values, give or take their noise, round to this or are cut off to it."""
        if not math.isfinite(self.value):
            return ~np.isfinite(values)
        beyond = (values - self.value) * np.sign(self.value)
        rounded = np.abs(values - self.value) <= self.unit / 2 + noise
        return np.isfinite(values) & (rounded | ((beyond > 0) & (beyond < self.unit * 0.999)))


def parse_numbers(text: str) -> list[Typed]:
    """The numbers in '[-3.63, 1.166]', 'array([[1.2], [3e-4]])', 'w = 1.17, b = −3.63'…"""
    if len(text) > LONGEST_TEXT:
        raise DataError("That text is too long. Paste only the numbers.")
    plain = text.translate(PLAIN).lower().replace("θ", "theta")
    plain = re.sub(r"(?<=\d) ?[×x*] ?10(?:\^|\*\*)", "e", plain)
    numbers, name = [], ""
    for token in TOKEN.finditer(plain):
        if token["equals"]:
            name = token["name"]
        elif token["number"]:
            value = float(token["number"].replace(" ", "").replace("∞", "inf"))
            last_place = int(token["exponent"] or 0) - len(token["decimals"] or "")
            numbers.append(Typed(value, float(f"1e{last_place}"), name))
    if text.strip() and not numbers:
        raise DataError(f"There is no number in {quote(text)}. Type numbers such as -3.63, 1.166.")
    return numbers


def orderings(numbers: list[Typed]) -> list[list[Typed]]:
    """The ways to read these as θ. Labels settle it; without them b may be first or last."""
    places = [_place(number.name) for number in numbers]
    if len(set(places)) > 1:
        return [sorted(numbers, key=lambda number: _place(number.name))]
    return [numbers, [numbers[-1], *numbers[:-1]]]


def _place(name: str) -> float:
    """b comes first, then w₁, w₂, … Weights with no index stay in the order typed."""
    if index := re.search(r"(\d{1,4})\]?$", name):
        return int(index[1])
    return -1 if {"b", "bias", "intercept"} & set(name.split("_")) else math.inf
