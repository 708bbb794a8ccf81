"""A whole table at a glance: the target, features and typical values that it suggests."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..common.arrays import sample_rows
from ..common.errors import DataError
from ..common.lazy import kept, lazy
from ..common.wording import count
from .columns import ColumnProfile, profile_of
from .default_features import best_number, left_out
from .features import distinct_labels
from .giveaways import gives_away
from .likely_target import likely_target
from .target import read_target

SAMPLE = 5_000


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

    @kept
    def target(self, kind: str) -> str:
        """The column that the table was most likely made to predict."""
        m = len(self.frame)
        if m < 2:
            raise DataError(f"A fit needs at least 2 rows, and this table has {count(m, 'row')}.")
        return likely_target(list(self.columns.values()), kind, m)

    @kept
    def features(self, target: str, one_number: bool = False) -> list[str]:
        """The default features, or with `one_number` the single most telling one."""
        if one_number:
            return [best_number(list(self.columns.values()), self.columns[target])]
        unwanted = {target, *self.left_out(target)}
        return [name for name in self.columns if name not in unwanted]

    @kept
    def left_out(self, target: str) -> dict[str, str]:
        """Why each of the other columns is not a default feature, in a few words."""
        return left_out(list(self.columns.values()), self.columns[target], len(self.frame))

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
