"""The kinds of feature. Each reads its raw column as one number a row, NaN for a blank."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..common.arrays import Rows, Vector
from ..common.errors import DataError
from ..common.wording import count, listing, names, number, quote
from .engineering import OPERATIONS, Engineered

ColumnKind = Literal["number", "date", "label"]
Choice = str | Engineered
# Labels of text features, each as (column, label).
LabelsOf = Collection[tuple[str, str]]

MOST_LABELS, FEWEST_ROWS, POOL = 20, 5, "any other"
NO_YES = ("no", "yes")
ANSWERS = {"no": 0, "n": 0, "false": 0, "yes": 1, "y": 1, "true": 1}
DAYS_IN = {"years": 365.25, "days": 1.0, "hours": 1 / 24}


def column_kind(column: pd.Series) -> ColumnKind:
    if column.dtype == object:
        held = pd.api.types.infer_dtype(column, skipna=True)
        if held in ("floating", "integer", "mixed-integer-float", "decimal"):
            return "number"
        return "date" if held in ("date", "datetime") else "label"
    kind = column.dtype.kind
    return "number" if kind in "fiub" else "date" if kind == "M" else "label"


def column_of(frame: pd.DataFrame, name: str) -> pd.Series:
    if name not in frame.columns:
        raise DataError(f"There is no column {quote(name)}. There are {names(frame.columns)}.")
    return frame[name]


def as_numbers(column: pd.Series) -> Vector:
    if column.dtype.kind not in "fiub":
        column = pd.to_numeric(column.astype(object), errors="coerce")
    return column.to_numpy(np.float64, na_value=np.nan)


def as_dates(column: pd.Series) -> pd.Series:
    """Text is taken only as year-month-day, the one order that cannot be misread."""
    if column.dtype.kind != "M":
        column = pd.to_datetime(column.astype(object), errors="coerce", format="ISO8601", utc=True)
    return column.dt.tz_convert(None) if column.dt.tz else column


def label_text(label: object) -> str:
    """1.0, 1 and '1' are all the label 1."""
    return str(int(label)) if isinstance(label, float) and label.is_integer() else str(label)


def label_key(label: object) -> str:
    """Labels that differ only in case, spacing or Unicode form have the same key."""
    return " ".join(unicodedata.normalize("NFKC", label_text(label)).casefold().split())


def distinct_labels(column: pd.Series) -> tuple[str, ...]:
    """A column's labels in alphabetical order, each as it is first spelled."""
    spellings = {label_key(x): label_text(x) for x in column.dropna().unique().tolist()[::-1]}
    keys = sorted(spellings.keys() - {""})
    if len(keys) > 2 and all(key in ANSWERS for key in keys):
        return NO_YES  # Y, yes and true are one answer, spelled three ways.
    return tuple(spellings[key] for key in keys)


def rows_by_code(codes: Vector, labels: int = 1) -> Rows:
    """How many rows have each label. Blanks and unseen labels are not counted."""
    return np.bincount(codes[codes >= 0].astype(int), minlength=labels)


@dataclass(frozen=True)
class Number:
    name: str

    @property
    def title(self) -> str:
        return self.name

    def read(self, frame: pd.DataFrame) -> Vector:
        return as_numbers(column_of(frame, self.name))


@dataclass(frozen=True)
class Date:
    """A date, counted from the first day in the data."""

    name: str
    origin: pd.Timestamp
    unit: str

    @classmethod
    def of(cls, name: str, column: pd.Series) -> "Date":
        dates = as_dates(column).dropna()
        if dates.empty:
            return cls(name, pd.Timestamp(0), "days")
        span = (dates.max() - dates.min()) / pd.Timedelta(days=1)
        unit = "years" if span > 1_500 else "hours" if 0 < span < 1 else "days"
        return cls(name, dates.min().normalize().as_unit("s"), unit)

    @property
    def title(self) -> str:
        return f"{self.name} ({self.unit} since {self.origin.date()})"

    def read(self, frame: pd.DataFrame) -> Vector:
        elapsed = as_dates(column_of(frame, self.name)).dt.as_unit("us") - self.origin
        return as_numbers(elapsed / np.timedelta64(1, "D")) / DAYS_IN[self.unit]


@dataclass(frozen=True)
class Labels:
    """A text column. It reads as each label's position, and as UNSEEN for any other label.

    `merged` pairs each label that has no place of its own with the one that it counts as.
    If any are `pooled`, the label POOL stands for them, and for any label that is new.
    """

    UNSEEN = -1

    name: str
    labels: tuple[str, ...]
    merged: tuple[tuple[str, str], ...] = ()
    pooled: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.name

    def read(self, frame: pd.DataFrame) -> Vector:
        codes, found = pd.factorize(column_of(frame, self.name))
        known = {"": np.nan} | {label_key(label): i for i, label in enumerate(self.labels)}
        if self.labels == NO_YES:
            known |= ANSWERS
        known |= {label_key(label): known[label_key(into)] for label, into in self.merged}
        other = known[POOL] if self.pooled else self.UNSEEN
        positions = [known.get(label_key(label), other) for label in found]
        return np.array([*positions, np.nan])[codes]  # A blank has code −1: the last entry.

    def merging(self, rare: Collection[str], frame: pd.DataFrame) -> "Labels":
        """The same column, with these labels counted as the commonest of its others."""
        keys, rows = set(map(label_key, rare)), self._rows_by_label(frame)
        staying = tuple(label for label in self.labels if label_key(label) not in keys)
        if not staying:
            return self
        into = max(staying, key=rows.__getitem__)
        merged = tuple((label, into) for label in self.labels if label not in staying)
        return Labels(self.name, staying, merged, self.pooled)

    def pooling(self, frame: pd.DataFrame) -> "Labels":
        """Where there are many labels, only the commonest keep a place of their own."""
        if len(self.labels) <= MOST_LABELS:
            return self
        rows = self._rows_by_label(frame)
        common = sorted(self.labels, key=lambda label: -rows[label])[: MOST_LABELS - 1]
        staying = [x for x in self.labels if x in common and rows[x] >= FEWEST_ROWS and x != POOL]
        rare = tuple(label for label in self.labels if label not in staying)
        return Labels(self.name, (*staying, POOL), pooled=rare)

    def unpooled(self) -> "Labels":
        """It tells a label that is new from one that is only rare."""
        return Labels(self.name, (*self.labels, *self.pooled), self.merged)

    def _rows_by_label(self, frame: pd.DataFrame) -> dict[str, int]:
        rows = rows_by_code(self.read(frame), len(self.labels))
        return dict(zip(self.labels, rows.tolist(), strict=True))


@dataclass(frozen=True)
class Built:
    """An engineered feature."""

    recipe: Engineered

    @property
    def name(self) -> str:
        return str(self.recipe)

    title = name

    def read(self, frame: pd.DataFrame) -> Vector:
        return self.recipe.compute(*self._ingredients(frame))

    def _ingredients(self, frame: pd.DataFrame) -> list[Vector]:
        return [Number(name).read(frame) for name in self.recipe.columns]

    def check(self, frame: pd.DataFrame) -> None:
        """Refuse to lose rows silently: a row with its ingredients must have a value."""
        for name in self.recipe.columns:
            if column_kind(column_of(frame, name)) != "number":
                raise DataError(f"{quote(self.name)} needs numbers, and {quote(name)} has none.")
        ingredients = self._ingredients(frame)
        lost = np.flatnonzero(np.isnan(self.read(frame)) & np.isfinite(ingredients).all(axis=0))
        if len(lost):
            cells = listing(
                f"{quote(name)} is {number(values[lost[0]])}"
                for name, values in zip(self.recipe.columns, ingredients, strict=True)
            )
            raise DataError(
                f"{quote(self.name)} has no value in {count(len(lost), 'row')}. In row "
                f"{lost[0] + 1:,}, {cells}, and {OPERATIONS[self.recipe.operation].needs}. "
                "Remove this feature or build another."
            )


Feature = Number | Date | Labels | Built


def feature_for(choice: Choice, frame: pd.DataFrame) -> Feature:
    if isinstance(choice, Engineered):
        built = Built(choice)
        built.check(frame)
        return built
    column = column_of(frame, choice)
    match column_kind(column):
        case "number":
            return Number(choice)
        case "date":
            return Date.of(choice, column)
        case "label":
            return Labels(choice, distinct_labels(column))


def source_columns(feature: Feature) -> tuple[str, ...]:
    return feature.recipe.columns if isinstance(feature, Built) else (feature.name,)


def ingredients(features: tuple[Feature, ...]) -> tuple[Number, ...]:
    """The columns that the engineered features are built from."""
    built = (feature for feature in features if isinstance(feature, Built))
    return tuple(dict.fromkeys(Number(name) for each in built for name in each.recipe.columns))
