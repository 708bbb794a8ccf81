"""What a learner typed, in each of the ways that it may be meant."""

import math
import re
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ...common.arrays import Mask, Vector
from ...common.errors import DataError
from ...common.typed_numbers import Typed, readings
from ...common.wording import count, listing, quote

INTERCEPT_NAMES = {"b", "bias", "intercept", "const", "constant"}
# How often an unrelated result is exactly some round number, such as 1 or 0.5.
ROUND_BY_CHANCE = 1e-4


@dataclass(frozen=True)
class Claim:
    """A θ with b first, a cost, or both. `noise` is the relative error that is forgiven."""

    theta: tuple[Typed, ...]
    cost: Typed | None
    b_last: bool
    noise: float

    @property
    def values(self) -> Vector:
        return np.array([typed.value for typed in self.theta])

    @property
    def units(self) -> Vector:
        return np.array([typed.unit for typed in self.theta])

    @property
    def vagueness(self) -> list[float]:
        """For each number, the chance that an unrelated one of its size has the same digits."""
        numbers = [*self.theta, self.cost] if self.cost else self.theta
        return [max(_vagueness(typed), self.noise) for typed in numbers]


def read_claims(theta: str, cost: str, names: list[str], noise: float) -> list[Claim]:
    """Every reading that has a number for each of these parameters, the likeliest first."""
    if not (theta.strip() or cost.strip()):
        raise DataError("Type the parameters that your code gave, its cost, or both.")
    wanted = f"This model has {count(len(names), 'parameter')} ({listing(names)})"
    thetas = [order for x in _readings(theta, len(names), wanted) for order in _orders(x)]
    costs = _readings(cost, 1, "The cost is one number")
    claims = [
        Claim(tuple(map(meant, numbers)), meant(J[0]) if J else None, b_last, noise)
        for meant in (_as_typed, _as_rounded, _as_exact)
        for (numbers, b_last), J in product(thetas, costs)
    ]
    return list(dict.fromkeys(claims))


def fits(typed: Typed, values: Vector, noise: Vector) -> Mask:
    """Which values, give or take their noise, round to the typed number or are cut off to it."""
    if not math.isfinite(typed.value):
        return ~np.isfinite(values)
    beyond = (values - typed.value) * math.copysign(1, typed.value)
    rounded = np.abs(values - typed.value) <= typed.unit / 2 + noise
    return np.isfinite(values) & (rounded | ((beyond > 0) & (beyond < typed.unit * (1 - 1e-9))))


def _vagueness(typed: Typed) -> float:
    if not math.isfinite(typed.value):
        return 1.0
    return typed.unit / max(abs(typed.value), typed.unit) if typed.unit else ROUND_BY_CHANCE


def _readings(text: str, size: int, wanted: str) -> list[list[Typed]]:
    if not text.strip():
        return [[]]
    found = readings(text)
    if not found:
        raise DataError(f"There is no number in {quote(text)}. Type numbers such as -3.63, 1.166.")
    if fitting := [numbers for numbers in found if len(numbers) == size]:
        return fitting
    raise DataError(f"{wanted}, but you typed {count(len(found[0]), 'number')}.")


def _as_typed(typed: Typed) -> Typed:
    return typed


def _as_rounded(typed: Typed) -> Typed:
    """334,300 may stand for 334,302."""
    if typed.unit != 1 or not 0 < abs(typed.value) < math.inf:
        return typed
    digits = f"{typed.value:.0f}"
    return replace(typed, unit=10.0 ** (len(digits) - len(digits.rstrip("0"))))


def _as_exact(typed: Typed) -> Typed:
    """2 may stand for 2.000000."""
    return replace(typed, unit=0.0)


def _orders(numbers: list[Typed]) -> list[tuple[list[Typed], bool]]:
    """Each order with b first, and whether b was typed last. Labels settle it."""
    if len({_place(typed.name) for typed in numbers}) != 1:
        return [(sorted(numbers, key=lambda typed: _place(typed.name)), False)]
    return [(numbers, False), ([numbers[-1], *numbers[:-1]], True)]


def _place(name: str) -> float:
    """b comes first, then w₁, w₂, … Weights with no index stay in the order typed."""
    if index := re.fullmatch(r"(?:[wxt]|theta|beta|coef|weights?)_?[\[(]?(\d{1,4})[\])]?", name):
        return int(index[1])
    return -1 if INTERCEPT_NAMES & set(re.findall("[a-z]+", name)) else math.inf
