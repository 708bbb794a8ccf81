"""The column to predict, as numbers: its own for linear regression, 0 and 1 for logistic."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..common.arrays import Vector
from ..common.errors import DataError
from ..common.wording import names, number, quote
from .features import Labels, as_numbers, column_kind, distinct_labels, label_key, label_text

KINDS = ("linear", "logistic")
MOST_CLASSES = 20
AFFIRMATIVE = ("yes", "true", "y")


@dataclass(frozen=True)
class Target:
    """For logistic regression, `positive` is the one of `labels` that counts as 1."""

    name: str
    kind: str
    labels: tuple[str, ...] = ()
    positive: str = ""

    @property
    def negative(self) -> str:
        others = [label for label in self.labels if label != self.positive]
        return others[0] if len(others) == 1 else f"not {self.positive}"

    def notes(self) -> list[str]:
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
    """The target and its values, with NaN for blanks."""
    if kind not in KINDS:
        raise DataError(f"kind must be 'linear' or 'logistic', not {quote(kind)}.")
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
        return _one_against_the_rest(name, labels, np.arange(len(labels)), codes, positive)

    if kind == "linear":
        return Target(name, kind), values
    classes = _distinct(values)
    labels = tuple(label_text(float(value)) for value in classes)
    return _one_against_the_rest(name, labels, classes, values, positive)


def _distinct(values: Vector) -> Vector:
    if len(values) and np.isfinite(ends := np.array([values.min(), values.max()])).all():
        two_classes = ((values == ends[0]) | (values == ends[1])).all()
        if two_classes and ends[0] < ends[1]:  # The usual case, with no sorting.
            return ends
    return np.unique(values[np.isfinite(values)])


def _one_against_the_rest(
    name: str, labels: tuple[str, ...], codes: np.ndarray, values: Vector, positive: object
) -> tuple[Target, Vector]:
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
    y = (values == codes[chosen]).astype(np.float64)
    y[~np.isfinite(values)] = np.nan
    return Target(name, "logistic", labels, labels[chosen]), y
