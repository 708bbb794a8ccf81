"""Tell a header made of numbers, such as years or wavelengths, from a first row of data."""

import re
from itertools import pairwise

from .grid import Row
from .kinds import Profile, kind_of

YEAR = re.compile(r"(18|19|20|21)\d\d")
NUMBER = re.compile(r"-?\d+([.,]\d+)?")


def is_run_of_years(row: Row, profile: Profile) -> bool:
    """Names such as 2019, 2020, 2021, above numbers that are not years."""
    numbers = _numbers(row, profile)
    steps = _steps(numbers)
    is_run = all(0 < step <= 10 for step in steps) or all(-10 <= step < 0 for step in steps)
    return bool(steps) and is_run and _are_years(row, profile)


def could_be_names(row: Row, profile: Profile) -> bool:
    """Whether a first row with numbers in it is odd enough to ask about."""
    others = [other for other in profile.rows if other is not row]
    if not others:
        return False
    has_corner = 0 in profile.value_kinds and not row[0] and all(other[0] for other in others)
    is_scale = _is_even(row, profile) and not any(_is_even(other, profile) for other in others)
    has_words = profile.tally(row)[1] > 0
    is_year = _are_years(row, profile) and _is_far_out(row, profile)
    return has_corner or is_scale or has_words or is_year or _is_numbered(row, profile)


def is_likely_names(row: Row, profile: Profile) -> bool:
    """Whether an odd first row is more likely the header than data."""
    if not could_be_names(row, profile):
        return False
    is_named_scale = profile.tally(row)[1] > 0 and _is_even(row, profile)
    return is_named_scale or _is_numbered(row, profile) or _is_far_out(row, profile)


def _numbers(row: Row, profile: Profile) -> dict[int, float]:
    cells = {at: row[at] for at in profile.value_kinds if at < len(row)}
    return {at: float(c.replace(",", ".")) for at, c in cells.items() if NUMBER.fullmatch(c)}


def _steps(numbers: dict[int, float]) -> set[float]:
    return {round(b - a, 9) for a, b in pairwise(numbers.values())}


def _is_even(row: Row, profile: Profile) -> bool:
    numbers = _numbers(row, profile)
    steps = _steps(numbers)
    return len(numbers) > 2 and len(steps) == 1 and min(steps) > 0


def _are_years(row: Row, profile: Profile) -> bool:
    columns = [at for at in profile.value_kinds if at < len(row) and kind_of(row[at]) == "number"]
    if not all(YEAR.fullmatch(row[at]) for at in columns):
        return False
    below = [bool(YEAR.fullmatch(cell)) for at in columns for cell in profile.column(at)]
    return sum(below) < len(below) / 2


def _is_numbered(row: Row, profile: Profile) -> bool:
    """0, 1, 2, as pandas names columns that have no names. Data that counts so is all whole."""
    names = row if row[0] else row[1:]
    if len(names) < 2 or names != [str(at) for at in range(len(names))]:
        return False
    return not row[0] or len(row) > 4 or any("." in cell for cell in profile.column(0))


def _is_far_out(row: Row, profile: Profile) -> bool:
    """Whether each of the row's numbers is much larger than any other in its column."""
    numbers = _numbers(row, profile)
    others = [_numbers(other, profile) for other in profile.rows if other is not row]
    below = {at: [abs(other[at]) for other in others if at in other] for at in numbers}
    return bool(numbers) and all(below[at] and numbers[at] > 5 * max(below[at]) for at in numbers)
