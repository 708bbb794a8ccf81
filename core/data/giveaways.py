"""Columns that state the target instead of predicting it."""

import numpy as np

from ..common.arrays import Mask, Rows
from .columns import ColumnProfile, cross_table, standardised, strength
from .features import MOST_LABELS

# With fewer rows, two columns can rise together by chance, and only an exact copy counts.
ROWS_TO_TELL, ROWS_TO_TELL_A_COPY = 20, 8
SMALLEST_GROUP = 5
# The share of rows that may break a rule, as slips of the pen do.
SLIPS = 0.01
ALL_BUT_EXACT = 0.9995
# In units of the gaps around it. Chance makes one so wide about once in 300.
WIDE_GAP = 8


def gives_away(feature: ColumnProfile, target: ColumnProfile) -> bool:
    """Whether it is the target in other units, on another scale or in bands, or the reverse."""
    both = feature.known & target.known
    m = np.count_nonzero(both)
    if feature is target or m < ROWS_TO_TELL_A_COPY:
        return False
    if feature.kind == "label" and feature.distinct > m / 2:  # Names tell any rows apart.
        return False
    if _is_time(feature, both):  # Whatever grows steadily keeps step with it.
        return False
    if m < ROWS_TO_TELL:
        return strength(feature, target) > 1 - 1e-9
    if "label" not in (feature.kind, target.kind) and _keep_step(feature, target, both):
        return True
    coarse, fine = sorted((feature, target), key=lambda column: column.distinct)
    if determines(fine, coarse):
        return not (fine is target and _falls_in_clumps(target, feature, both))
    return _is_unset_for_one_class(feature, target, both)


def _is_time(feature: ColumnProfile, rows: Mask) -> bool:
    """Dates, or whole numbers that go up by equal steps from row to row, such as years."""
    steps = np.diff(feature.values[rows])
    is_even = feature.kind == "number" and steps[0] >= 1 and bool((steps == steps[0]).all())
    return feature.kind == "date" or is_even


def determines(fine: ColumnProfile, coarse: ColumnProfile) -> bool:
    """Whether the coarse column is only a grouping of the fine one's labels, or its bands."""
    both = fine.known & coarse.known
    x, groups = fine.ranks[both], coarse.ranks[both]
    # Always guessing the commonest group gets all but these rows right.
    telling = len(groups) - np.bincount(groups, minlength=1).max()
    if telling < SMALLEST_GROUP:
        return False
    repeats = fine.distinct * SMALLEST_GROUP <= len(x)
    if fine.kind == "label" or (repeats and fine.distinct <= MOST_LABELS):
        wrong = len(x) - cross_table(x, groups).max(axis=1).sum()
    elif coarse.kind == "label":
        middles = np.bincount(groups, x) / np.maximum(np.bincount(groups), 1)
        wrong = _out_of_order(x, middles.argsort().argsort()[groups])
    else:
        wrong = min(_out_of_order(x, groups), _out_of_order(x, groups.max() - groups))
    return bool(wrong <= SLIPS * telling)


def _out_of_order(x: Rows, bands: Rows) -> int:
    """How many rows are in the wrong band when sorted by x. Ties in x are put the worst way."""
    width = bands.max() + 1
    by_x = -np.sort(x * width - bands) % width
    return int(np.count_nonzero(by_x != np.sort(bands)))


def _falls_in_clumps(target: ColumnProfile, feature: ColumnProfile, both: Mask) -> bool:
    """Bands cut from a quantity meet end to end. Wide gaps are the work of a strong cause."""
    values, first = np.unique(target.values[both], return_index=True)
    if target.kind != "number" or len(values) <= MOST_LABELS:
        return False
    gaps, borders = np.diff(values), np.flatnonzero(np.diff(feature.ranks[both][first]))
    nearby = [np.delete(gaps[max(j - 5, 0) : j + 6], min(j, 5)) for j in borders.tolist()]
    wide = [gaps[j] > WIDE_GAP * near.mean() for j, near in zip(borders, nearby, strict=True)]
    return sum(wide) > len(wide) / 3


def _keep_step(feature: ColumnProfile, target: ColumnProfile, both: Mask) -> bool:
    """In a straight line or in the same order, but for rounding."""
    pairs = (feature.values, target.values), (feature.ranks, target.ranks)
    return any(
        (standardised(x[both]) @ standardised(y[both])) ** 2 > ALL_BUT_EXACT for x, y in pairs
    )


def _is_unset_for_one_class(feature: ColumnProfile, target: ColumnProfile, both: Mask) -> bool:
    """Such as the amount spent, which is 0 for all who did not buy and for few who did."""
    if target.distinct != 2 or feature.kind != "number" or feature.distinct <= MOST_LABELS:
        return False
    is_zero, classes = feature.values[both] == 0, target.ranks[both]
    sides = is_zero[classes == 0], is_zero[classes == 1]
    if min(map(len, sides)) < SMALLEST_GROUP:
        return False
    fewer, more = sorted(side.mean() for side in sides)
    return bool(more == 1 and fewer < 0.1)


def parts_of(target: ColumnProfile, features: list[ColumnProfile], rows: Mask) -> list[str]:
    """The features whose sum, difference or average is the target, in these complete rows.

    Any other exact formula is left for the fit to find: made-up tables are often built so.
    """
    numbers = [feature for feature in features if feature.kind == "number"]
    if target.kind != "number" or len(numbers) < 2 or rows.sum() < len(numbers) + SMALLEST_GROUP:
        return []
    X = np.array([standardised(feature.values[rows]) for feature in numbers]).T
    y = standardised(target.values[rows])
    weights = np.linalg.lstsq(X.T @ X, X.T @ y)[0]
    unexplained = float(np.sum((y - X @ weights) ** 2))
    # Rounding in the target gives every other column a little weight too.
    parts = np.flatnonzero(np.abs(weights) > max(3 * np.sqrt(unexplained), 1e-6))
    if unexplained > 1e-4 or len(parts) < 2:
        return []

    def spread(column: ColumnProfile) -> float:
        return float(standardised(column.values[rows]) @ column.values[rows])

    slopes = np.array([weights[j] * spread(target) / spread(numbers[j]) for j in parts])
    is_sum = np.allclose(np.abs(slopes), 1, atol=0.02)
    is_average = slopes.min() > 0 and abs(slopes.sum() - 1) < 0.02
    return [numbers[j].name for j in parts] if is_sum or is_average else []
