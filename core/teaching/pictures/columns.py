"""A table's columns before any model: each one's spread, and one against another."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...common.arrays import Rows, Vector
from ...data.features import Feature, Labels, feature_for
from .contours import Columns
from .plotted import Numbering, plotted_rows, row_tips

MOST_LABELS = 12
OTHERS = "(others)"


@dataclass(frozen=True, eq=False)
class Column:
    """`values` has a number for every row: a label's position, or NaN for a blank."""

    feature: Feature
    values: Vector

    @classmethod
    def of(cls, frame: pd.DataFrame, name: str) -> "Column":
        feature = feature_for(name, frame)
        return cls(feature, feature.read(frame))

    @property
    def labels(self) -> tuple[str, ...]:
        return self.feature.labels if isinstance(self.feature, Labels) else ()

    @property
    def is_empty(self) -> bool:
        return not np.isfinite(self.values).any()

    def _common(self) -> tuple[Rows, Rows]:
        """The positions of the commonest labels, in order, and how many rows each label has."""
        counts = np.bincount(self.values[np.isfinite(self.values)].astype(int))
        return np.sort(np.argsort(-counts, kind="stable")[:MOST_LABELS]), counts

    def label_counts(self) -> dict[str, float]:
        common, counts = self._common()
        shown = {self.labels[code]: counts[code] for code in common}
        rest = counts.sum() - counts[common].sum()
        return shown | {OTHERS: rest} if rest else shown

    def at(self, rows: Rows) -> np.ndarray:
        """Where these rows, none of them blank, lie on an axis."""
        if not self.labels:
            return self.values[rows]
        names = {code: self.labels[code] for code in self._common()[0]}
        return np.array([names.get(code, OTHERS) for code in self.values[rows].astype(int)])


def relation(
    frame: pd.DataFrame, x: Column, y: Column, numbering: Numbering
) -> tuple[Columns, int]:
    """Dots for one column against another, and how many rows have both. There may be none."""
    both = np.flatnonzero(np.isfinite(x.values) & np.isfinite(y.values))
    if not len(both):
        return {}, 0
    classes = [y.values[both]] if len(y.labels) == 2 else []
    rows = both[plotted_rows([x.values[both], y.values[both]], classes)]
    tips = row_tips(frame, rows, [x.feature.name, y.feature.name], numbering)
    return {"x": x.at(rows), "y": y.at(rows), "tip": tips}, len(both)
