"""The column to predict, as numbers: its own for linear regression, 0 and 1 for logistic."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..common.arrays import Vector
from ..common.errors import DataError
from ..common.wording import names, number, quote
from .features import Labels, as_numbers, column_kind, distinct_labels, label_key, label_text

KINDS = ("linear", "logistic", "one_vs_all")
MOST_CLASSES = 20
AFFIRMATIVE = ("yes", "true", "y")


@dataclass(frozen=True)
class Target:
    """For logistic regression, `positive` is the one of `labels` that counts as 1.

    With `classes`, each of those has its turn as 1. With `logged`, y is the column's logarithm.
    """

    name: str
    kind: str
    labels: tuple[str, ...] = ()
    positive: str = ""
    classes: tuple[str, ...] = ()
    logged: bool = False

    @property
    def negative(self) -> str:
        others = [label for label in self.labels if label != self.positive]
        return others[0] if len(others) == 1 else f"not {self.positive}"

    @property
    def title(self) -> str:
        """The name of what is fitted."""
        return f"log({self.name})" if self.logged else self.name

    @property
    def meaning_of_y(self) -> str:
        if self.labels:
            return f"1 for {quote(self.positive)}, and 0 for any other class"
        return f"the natural logarithm of {quote(self.name)}" if self.logged else quote(self.name)

    @property
    def class_positions(self) -> list[int]:
        return [self.labels.index(label) for label in self.classes]

    def with_classes(self, cells: Vector) -> "Target":
        """One against all, for the labels that these cells hold."""
        classes = tuple(self.labels[int(k)] for k in np.unique(cells))
        if len(classes) > MOST_CLASSES:
            raise DataError(f"One against all takes at most {MOST_CLASSES} classes. Choose fewer.")
        positive = self.positive if self.positive in classes else classes[-1]
        return replace(self, classes=classes, positive=positive)

    def to_y(self, cells: Vector) -> Vector:
        """From the column's numbers, or the positions of its labels. A blank stays NaN."""
        if self.labels[1:] == (self.positive,):  # The positions are 0 and 1 already.
            return cells
        if self.labels:
            return np.where(np.isfinite(cells), cells == self.labels.index(self.positive), np.nan)
        if not self.logged:
            return cells
        if len(wrong := np.flatnonzero(cells <= 0)):
            raise DataError(
                f"A logarithm needs more than 0, and {quote(self.name)} is "
                f"{number(cells[wrong[0]])} in row {wrong[0] + 1:,}. Fit the target as it is."
            )
        return np.log(cells)

    def read(self, column: pd.Series) -> Vector:
        """The cells of this target in another table. A label that is new counts as a blank."""
        if not self.labels:
            return as_numbers(column)
        codes = Labels(self.name, self.labels).read(column.to_frame(self.name))
        return np.where(codes == Labels.UNSEEN, np.nan, codes)

    def notes(self) -> list[str]:
        if self.logged:
            return [
                f"The model is fitted to log({quote(self.name)}), and predicts e to that power."
            ]
        if not self.labels or (self.negative, self.positive) == ("0", "1"):
            return []
        others = names(label for label in self.labels if label != self.positive)
        return [f"In {quote(self.name)}, {quote(self.positive)} counts as 1, and {others} as 0."]

    def check_varies(self, y: Vector) -> None:
        if y.min() == y.max():
            value = (self.negative, self.positive)[int(y[0])] if self.labels else number(y[0], 10)
            raise DataError(
                f"The target {quote(self.name)} has only one value, {quote(value)}, in the usable "
                "rows, so there is nothing to learn. Choose a target that varies."
            )


def read_target(y: Any, kind: str, positive: object = None) -> tuple[Target, Vector]:
    """The target and its cells: numbers, or the positions of labels, with NaN for blanks."""
    if kind not in KINDS:
        raise DataError(f"kind must be 'linear', 'logistic' or 'one_vs_all', not {quote(kind)}.")
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    name = "y" if getattr(y, "name", None) is None else str(y.name)
    if not isinstance(y, pd.Series):
        y = np.asarray(y)
        if y.shape[1:] not in ((), (1,)):
            raise DataError("The target must be a single column. Choose one.")
        y = y.ravel() if y.dtype.kind in "fiu" else pd.Series(y.ravel())

    if isinstance(y, np.ndarray):
        values = y.astype(np.float64, copy=False)
    elif column_kind(y) == "number" and (kind == "linear" or y.dtype.kind != "b"):
        values = as_numbers(y)
    elif kind == "linear":
        raise DataError(
            f"The target {quote(name)} holds {column_kind(y)}s, not numbers. Choose a number "
            "column, or use logistic regression to predict a label."
        )
    else:
        labels = distinct_labels(y)
        codes = Labels(name, labels).read(y.to_frame(name))
        return _classes(name, labels, positive), codes

    if kind == "linear":
        return Target(name, kind), values
    classes = _distinct(values)
    labels = tuple(label_text(float(value)) for value in classes)
    places = values == classes[-1] if len(classes) == 2 else np.searchsorted(classes, values)
    return _classes(name, labels, positive), np.where(np.isfinite(values), places, np.nan)


def _distinct(values: Vector) -> Vector:
    if len(values) and np.isfinite(ends := np.array([values.min(), values.max()])).all():
        two_classes = ((values == ends[0]) | (values == ends[1])).all()
        if two_classes and ends[0] < ends[1]:  # The usual case, with no sorting.
            return ends
    return np.unique(values[np.isfinite(values)])


def _classes(name: str, labels: tuple[str, ...], positive: object) -> Target:
    if not labels:
        raise DataError(f"The target {quote(name)} is blank in every row. Choose another.")
    if len(labels) > MOST_CLASSES and positive is None:
        raise DataError(
            f"The target {quote(name)} has {len(labels):,} different values, too many to be "
            "classes. Choose a column with a few labels, or use linear regression."
        )
    keys = [label_key(label) for label in labels]
    wanted = [*AFFIRMATIVE, keys[-1]] if positive is None else [label_key(positive)]
    chosen = next((keys.index(key) for key in wanted if key in keys), None)
    if chosen is None:
        raise DataError(f"{quote(name)} has no label {quote(positive)}. It has {names(labels)}.")
    return Target(name, "logistic", labels, labels[chosen])
