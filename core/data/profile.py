"""A whole table at a glance: the target, features and typical values that it suggests."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..common.arrays import sample_rows
from ..common.errors import DataError
from ..common.lazy import kept, lazy
from ..common.wording import count
from .columns import OFTEN_BLANK, ROW_NUMBERS, ColumnProfile, gives_away, profile_of, strength
from .features import distinct_labels
from .target import read_target

SAMPLE = 5_000
MOST_DEFAULT_FEATURES = 50


@dataclass(frozen=True, eq=False)
class TableProfile:
    """The profiles of a table's columns, and the target and features that they suggest."""

    frame: pd.DataFrame

    @lazy
    def sample(self) -> pd.DataFrame:
        return self.frame.iloc[sample_rows(len(self.frame), SAMPLE)]

    @lazy
    def columns(self) -> dict[str, ColumnProfile]:
        return {name: profile_of(self.frame, self.sample, name) for name in self.frame.columns}

    def targets(self, kind: str) -> list[str]:
        """Every column that could be the target."""
        return [
            name
            for name, profile in self.columns.items()
            if (profile.can_be_quantity if kind == "linear" else profile.can_be_classes)
        ]

    def target(self, kind: str) -> str:
        """The last suitable column."""
        m = len(self.frame)
        if m < 2:
            raise DataError(f"A fit needs at least 2 rows, and this table has {count(m, 'row')}.")
        possible = [self.columns[name] for name in self.targets(kind)]
        possible = [p for p in possible if p.objection in ("", OFTEN_BLANK)]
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
        goal = self.columns[target]
        others = [p for p in self.columns.values() if p is not goal]
        others = [p for p in others if not (one_number and p.kind == "label")]
        sensible = [p for p in others if not p.objection]
        # With nothing else to go on, 1, 2, 3, … is more likely a real x than row numbers.
        sensible = sensible or [p for p in others if p.objection in (ROW_NUMBERS, OFTEN_BLANK)]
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
        if self.columns[name].kind == "label":
            return str(cells.value_counts().index[0])
        middle = cells.sort_values().iloc[len(cells) // 2]
        return middle if isinstance(middle, pd.Timestamp) else float(middle)

    def has_times(self, name: str) -> bool:
        """Whether a date column has times of day."""
        dates = self.sample[name].dropna()
        return bool((dates != dates.dt.normalize()).any())

    def step(self, name: str) -> float:
        """A round amount by which to nudge a number of this column."""
        values = self.columns[name].values
        known = values[np.isfinite(values)]
        step = 10.0 ** np.floor(np.log10((np.ptp(known) if len(known) else 0) / 10 or 1))
        return float(max(step, 1) if (known % 1 == 0).all() else step)

    def giveaways(self, target: str, features: list[str]) -> list[str]:
        goal = self.columns[target]
        return [name for name in features if gives_away(self.columns[name], goal)]


def _looks_like_codes(profile: ColumnProfile) -> bool:
    known = profile.values[np.isfinite(profile.values)]
    return profile.kind == "label" or (profile.distinct <= 10 and bool((known % 1 == 0).all()))
