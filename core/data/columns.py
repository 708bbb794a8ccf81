"""A look at each column of a table: what it holds, and whether it makes a sensible feature."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..common.arrays import Mask, Rows, Vector
from ..common.lazy import lazy
from .column_names import ID_NAME, NUMBERING_WORDS, words
from .features import MOST_LABELS, POOL, ColumnKind, Labels, column_kind, feature_for
from .target import MOST_CLASSES

ROW_NUMBERS, OFTEN_BLANK = "row numbers", "often blank"
# Pooling more of the rows than this leaves too little of a column.
MOST_POOLED = 0.9
# With fewer rows, that no value repeats says nothing.
ROWS_TO_TELL_AN_ID = 30
YEARS = range(1500, 2100)


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """`values` is a sample of the column as numbers: days for dates, positions for labels.

    `pooled` is the same as a fit takes it: of many labels, the rarer ones count as one.
    `objection` says why it is not a default feature for any target, or is empty.
    """

    name: str
    kind: ColumnKind
    blanks: int
    distinct: int
    objection: str
    values: Vector
    pooled: Vector

    @property
    def can_be_classes(self) -> bool:
        return self.kind != "date" and 2 <= self.distinct <= MOST_CLASSES

    @property
    def can_be_quantity(self) -> bool:
        return self.kind == "number" and self.distinct >= 2

    @property
    def has_many_labels(self) -> bool:
        return self.kind == "label" and self.distinct > MOST_LABELS

    @lazy
    def known(self) -> Mask:
        return np.isfinite(self.values)

    @lazy
    def ranks(self) -> Rows:
        """Each value's place among the distinct ones, from 0. Blanks come last."""
        return np.unique(np.where(self.known, self.values, np.inf), return_inverse=True)[1]


def profile_of(frame: pd.DataFrame, sample: pd.DataFrame, name: str) -> ColumnProfile:
    column, feature = frame[name], feature_for(name, sample)
    kind = column_kind(column)
    values = pooled = feature.read(sample)
    known = values[np.isfinite(values)]
    blanks, distinct = int(np.count_nonzero(pd.isna(column.array))), len(np.unique(known))
    if distinct < 3 and len(sample) < len(frame):  # A sample can miss a rare value.
        distinct = column.nunique()
    whole = kind == "label" or (kind == "number" and bool((known == known.round()).all()))

    if distinct < 2:
        objection = "never changes" if distinct else "empty"
    elif whole and distinct > 2 and _is_named_as_id(str(name), distinct, len(known)):
        objection = "an ID"
    elif whole and kind == "number" and distinct == len(values) and _numbers_rows(frame, name):
        objection = ROW_NUMBERS
    elif kind == "label" and distinct > max(2, len(known) / 2):
        objection = "names or free text"
    else:
        objection = OFTEN_BLANK if blanks > max(2, 0.3 * len(frame)) else ""
        if isinstance(feature, Labels) and distinct > MOST_LABELS:
            fewer = feature.pooling(sample)
            pooled = fewer.read(sample)
            if np.count_nonzero(pooled == fewer.labels.index(POOL)) > MOST_POOLED * len(known):
                objection = "too many labels"
    return ColumnProfile(name, kind, blanks, distinct, objection, values, pooled)


def _is_named_as_id(name: str, distinct: int, rows: int) -> bool:
    if ID_NAME.search(name):
        return True
    if distinct < max(ROWS_TO_TELL_AN_ID, 0.95 * rows):
        return False
    return name.endswith("ID") or not NUMBERING_WORDS.isdisjoint(words(name)[-1:])


def _numbers_rows(frame: pd.DataFrame, name: str) -> bool:
    """Whole steps that are nearly all 1 (some rows may be gone), and are not years.

    In a short table, only a first column that rises from 0 or 1 is taken for that.
    """
    cells = frame[name].to_numpy(np.float64, na_value=np.nan)
    if len(cells) >= ROWS_TO_TELL_AN_ID:
        cells = np.sort(cells)
    elif name != frame.columns[0] or cells[0] not in (0, 1):
        return False
    steps = np.diff(cells)
    rising = len(steps) > 1 and bool((steps >= 1).all()) and (steps == 1).mean() > 0.8
    return bool(rising) and not (int(cells[0]) in YEARS and int(cells[-1]) in YEARS)


def strength(feature: ColumnProfile, target: ColumnProfile, as_classes: bool = False) -> float:
    """The share of the target's variation that this column explains alone, from 0 to 1.

    With `as_classes`, the target's numbers are taken for labels.
    """
    both = feature.known & target.known
    x, y = feature.pooled[both], target.pooled[both]
    if len(y) < 2 or x.min() == x.max() or y.min() == y.max():
        return 0.0
    if as_classes or target.kind == "label":
        classes = _renumbered(y if target.kind == "label" else target.ranks[both])
        if feature.kind == "label":
            return _association(_renumbered(x), classes)
        return _explained_by_groups(classes, standardised(x))
    if feature.kind == "label":
        return _explained_by_groups(_renumbered(x), standardised(y))
    return min(float(standardised(x) @ standardised(y)) ** 2, 1.0)


def standardised(values: Vector | Rows) -> Vector:
    """Centred and of length 1, or all zeros if the values never change."""
    low, high = values.min() / 2, values.max() / 2  # Halved, so that their gap cannot overflow.
    if low == high:
        return np.zeros(len(values))
    centred = (values / 2 - low) / (high - low)
    centred -= centred.mean()
    return centred / np.sqrt(centred @ centred)


def cross_table(a: Rows, b: Rows) -> Rows:
    """How many rows have each pair of codes."""
    height, width = a.max() + 1, b.max() + 1
    return np.bincount(a * width + b, minlength=height * width).reshape(height, width)


def _renumbered(codes: np.ndarray) -> Rows:
    """The same groups, numbered from 0 with no gaps."""
    whole = codes.astype(int)
    return (np.cumsum(np.bincount(whole) > 0) - 1)[whole]


def _explained_by_groups(groups: Rows, standard: Vector) -> float:
    return min(float((np.bincount(groups, standard) ** 2 / np.bincount(groups)).sum()), 1.0)


def _association(groups: Rows, classes: Rows) -> float:
    """What the groups explain of being in a class, averaged over the classes."""
    table = cross_table(groups, classes)
    sizes, shares = table.sum(axis=1), table.sum(axis=0) / len(classes)
    between = sizes @ (table / sizes[:, None] - shares) ** 2 / len(classes)
    return min(float(np.mean(between / (shares * (1 - shares)))), 1.0)
