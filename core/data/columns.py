"""A look at each column of a table: what it holds, and whether it makes a sensible feature."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..common.arrays import Vector
from .features import ColumnKind, column_kind, feature_for
from .target import MOST_CLASSES

ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|code|zip|zipcode|postcode|phone)$|^id[\W_]|^unnamed"
    r"|^(#|no\.?|nr\.?|index|idx|row|rownames?|key|s\.? ?no\.?|serial.*)$)|[a-z]I[dD]$"
)


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """`values` is a sample of the column as numbers: days for dates, positions for labels.

    `objection` says why it is not a default feature, and is empty if it is one.
    """

    name: str
    kind: ColumnKind
    blanks: int
    distinct: int
    objection: str
    values: Vector

    @property
    def can_be_classes(self) -> bool:
        return self.kind != "date" and 2 <= self.distinct <= MOST_CLASSES

    @property
    def can_be_quantity(self) -> bool:
        return self.kind == "number" and self.distinct >= 2


ROW_NUMBERS, OFTEN_BLANK = "row numbers", "often blank"


def profile_of(frame: pd.DataFrame, sample: pd.DataFrame, name: str) -> ColumnProfile:
    column, kind = frame[name], column_kind(frame[name])
    values = feature_for(name, sample).read(sample)
    known = values[np.isfinite(values)]
    blanks, distinct = int(column.isna().sum()), len(np.unique(known))
    if distinct < 3 and len(sample) < len(frame):  # A sample can miss a rare value.
        distinct = column.nunique()
    whole = kind == "label" or (kind == "number" and bool((known % 1 == 0).all()))

    if distinct < 2:
        objection = "never changes" if distinct else "empty"
    elif whole and distinct > 2 and ID_NAME.search(name):
        objection = "an ID"
    elif kind == "number" and name == frame.columns[0] and _counts_rows(column):
        objection = ROW_NUMBERS
    elif kind == "label" and distinct > max(2, len(known) / 2):
        objection = "names or free text"
    elif kind == "label" and distinct > MOST_CLASSES:
        objection = "too many labels"
    else:
        objection = OFTEN_BLANK if blanks > max(2, 0.3 * len(frame)) else ""
    return ColumnProfile(name, kind, blanks, distinct, objection, values)


def _counts_rows(column: pd.Series) -> bool:
    """0 or 1, then rising in whole steps that are nearly all 1 (some rows may be gone)."""
    steps = np.diff(column.to_numpy(np.float64, na_value=np.nan))
    rising = len(steps) > 1 and bool((steps >= 1).all()) and (steps == 1).mean() > 0.8
    return rising and column.iloc[0] in (0, 1)


def _where_both_known(feature: ColumnProfile, target: ColumnProfile) -> tuple[Vector, Vector]:
    both = np.isfinite(feature.values) & np.isfinite(target.values)
    return feature.values[both], target.values[both]


def strength(feature: ColumnProfile, target: ColumnProfile) -> float:
    """The share of the target's variation that this column explains alone, from 0 to 1."""
    x, y = _where_both_known(feature, target)
    if len(y) < 2 or x.min() == x.max() or y.min() == y.max():
        return 0.0
    if feature.kind == "label":
        classes = [y == label for label in np.unique(y)] if target.kind == "label" else [y]
        return float(np.mean([_explained_by_groups(x, each) for each in classes[:MOST_CLASSES]]))
    if target.kind == "label":
        return _explained_by_groups(y, x)
    return float(np.corrcoef(_unit_range(x), _unit_range(y))[0, 1] ** 2)


def _unit_range(values: Vector) -> Vector:
    return (values - values.min()) / (values.max() - values.min())


def _explained_by_groups(groups: Vector, values: np.ndarray) -> float:
    values, group = _unit_range(values.astype(float)), np.unique(groups, return_inverse=True)[1]
    means = np.bincount(group, values) / np.bincount(group)
    return float(means[group].var() / values.var())


def gives_away(feature: ColumnProfile, target: ColumnProfile) -> bool:
    """Whether the column alone all but states the target, as a copy in other units would."""
    x, y = _where_both_known(feature, target)
    if feature is target or len(y) < 20 or (feature.kind == "label" and feature.objection):
        return False
    if target.distinct == 2 and feature.kind != "label" and y.min() < y.max():
        ones, zeros = x[y == y.max()], x[y == y.min()]
        apart = ones.min() > zeros.max() or ones.max() < zeros.min()
        return bool(apart) and min(len(ones), len(zeros)) >= 5
    return strength(feature, target) > 0.9995
