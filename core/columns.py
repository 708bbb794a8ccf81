"""A look at each column of a table: what it holds, and whether it makes a sensible feature."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .arrays import Vector, sample_rows
from .errors import DataError
from .features import ColumnKind, column_kind, distinct_labels, feature_for
from .lazy import kept, lazy
from .target import MOST_CLASSES, read_target
from .wording import count

SAMPLE = 5_000
MOST_DEFAULT_FEATURES = 50
ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|code|zip|zipcode|postcode|phone)$|^id[\W_]|^unnamed"
    r"|^(#|no\.?|nr\.?|index|idx|row|rownames?|key|s\.? ?no\.?|serial.*)$)|[a-z]I[dD]$"
)


@dataclass(frozen=True, eq=False)
class Profile:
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


ROW_NUMBERS = "row numbers"


def _profile(frame: pd.DataFrame, sample: pd.DataFrame, name: str) -> Profile:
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
        objection = "often blank" if blanks > max(2, 0.3 * len(frame)) else ""
    return Profile(name, kind, blanks, distinct, objection, values)


def _counts_rows(column: pd.Series) -> bool:
    """0 or 1, then rising in whole steps that are nearly all 1 (some rows may be gone)."""
    steps = np.diff(column.to_numpy(np.float64, na_value=np.nan))
    rising = len(steps) > 1 and bool((steps >= 1).all()) and (steps == 1).mean() > 0.8
    return rising and column.iloc[0] in (0, 1)


def strength(feature: Profile, target: Profile) -> float:
    """The share of the target's variation that this column explains alone, from 0 to 1."""
    both = np.isfinite(feature.values) & np.isfinite(target.values)
    x, y = feature.values[both], target.values[both]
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


def gives_away(feature: Profile, target: Profile) -> bool:
    """Whether the column alone all but states the target, as a copy in other units would."""
    both = np.isfinite(feature.values) & np.isfinite(target.values)
    x, y = feature.values[both], target.values[both]
    if feature is target or len(y) < 20 or (feature.kind == "label" and feature.objection):
        return False
    if target.distinct == 2 and feature.kind != "label" and y.min() < y.max():
        ones, zeros = x[y == y.max()], x[y == y.min()]
        apart = ones.min() > zeros.max() or ones.max() < zeros.min()
        return bool(apart) and min(len(ones), len(zeros)) >= 5
    return strength(feature, target) > 0.9995


@dataclass(frozen=True, eq=False)
class Survey:
    """The profiles of a table's columns, and the target and features that they suggest."""

    frame: pd.DataFrame

    @lazy
    def sample(self) -> pd.DataFrame:
        return self.frame.iloc[sample_rows(len(self.frame), SAMPLE)]

    @lazy
    def profiles(self) -> dict[str, Profile]:
        return {name: _profile(self.frame, self.sample, name) for name in self.frame.columns}

    def targets(self, kind: str) -> list[str]:
        """Every column that could be the target."""
        return [
            name
            for name, profile in self.profiles.items()
            if (profile.can_be_quantity if kind == "linear" else profile.can_be_classes)
        ]

    def target(self, kind: str) -> str:
        """The last suitable column."""
        m = len(self.frame)
        if m < 2:
            raise DataError(f"A fit needs at least 2 rows, and this table has {count(m, 'row')}.")
        possible = [self.profiles[name] for name in self.targets(kind)]
        possible = [p for p in possible if p.objection in ("", "often blank")]
        if kind == "linear":
            suitable = [p for p in possible if p.distinct > 2] or possible
            lack = "no number column that varies, so there is no quantity to predict"
        else:
            last, repeated = self.frame.columns[-1], [p for p in possible if p.distinct <= m / 2]
            suitable = [p for p in repeated if p.kind == "label"]
            suitable += [p for p in possible if p.distinct == 2 and (m > 2 or p.kind == "label")]
            suitable += [p for p in repeated if p.name == last and _looks_like_codes(p)]
            lack = "no column with a few repeated labels, such as yes and no, to predict"
        if not suitable:
            raise DataError(f"This table has {lack}.")
        return ([p for p in suitable if not p.objection] or suitable)[-1].name

    @kept
    def features(self, target: str, one_number: bool = False) -> list[str]:
        """Every sensible feature, or with `one_number` the single most telling one."""
        goal = self.profiles[target]
        others = [p for p in self.profiles.values() if p is not goal]
        others = [p for p in others if not (one_number and p.kind == "label")]
        sensible = [p for p in others if not p.objection]
        # With nothing else to go on, 1, 2, 3, … is more likely a real x than row numbers.
        sensible = sensible or [p for p in others if p.objection in (ROW_NUMBERS, "often blank")]
        if not sensible:
            wanted = "number or date column" if one_number else "column"
            raise DataError(f"Apart from the target, this table has no {wanted} to predict from.")
        most = 1 if one_number else MOST_DEFAULT_FEATURES
        if len(sensible) > most:
            ranked = sorted(sensible, key=lambda p: (gives_away(p, goal), -strength(p, goal)))
            sensible = [p for p in sensible if p in ranked[:most]]
        return [p.name for p in sensible]

    @kept
    def labels(self, name: str) -> tuple[str, ...]:
        """The classes that a column would give as a logistic target."""
        return read_target(self.frame[name].drop_duplicates(), "logistic")[0].labels

    @kept
    def categories(self, name: str) -> tuple[str, ...]:
        return distinct_labels(self.frame[name].drop_duplicates())

    def typical(self, name: str) -> float | str | pd.Timestamp:
        """A real cell from the middle of the column, or its commonest label."""
        cells = self.sample[name].dropna()
        cells = cells if len(cells) else self.frame[name].dropna()
        if self.profiles[name].kind == "label":
            return str(cells.value_counts().index[0])
        middle = cells.sort_values().iloc[len(cells) // 2]
        return middle if isinstance(middle, pd.Timestamp) else float(middle)

    def has_times(self, name: str) -> bool:
        """Whether a date column has times of day."""
        dates = self.sample[name].dropna()
        return bool((dates != dates.dt.normalize()).any())

    def step(self, name: str) -> float:
        """A round amount by which to nudge a number of this column."""
        values = self.profiles[name].values
        known = values[np.isfinite(values)]
        step = 10.0 ** np.floor(np.log10((np.ptp(known) if len(known) else 0) / 10 or 1))
        return float(max(step, 1) if (known % 1 == 0).all() else step)

    def giveaways(self, target: str, features: list[str]) -> list[str]:
        goal = self.profiles[target]
        return [name for name in features if gives_away(self.profiles[name], goal)]


def _looks_like_codes(profile: Profile) -> bool:
    known = profile.values[np.isfinite(profile.values)]
    return profile.kind == "label" or (profile.distinct <= 10 and bool((known % 1 == 0).all()))
