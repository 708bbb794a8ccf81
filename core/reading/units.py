"""Which numbers of a column are in the same unit, and so can be compared."""

from collections import Counter

import numpy as np

from .spelling import Spelling

POWERS = {"k": 3, "K": 3, "M": 6, "m": 6, "mn": 6, "B": 9, "b": 9, "bn": 9}
POWERS |= {"thousand": 3, "million": 6, "billion": 9}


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
