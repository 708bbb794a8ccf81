"""The training examples: the usable rows of a table, as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..common.arrays import Mask, Matrix, Rows, Vector, sample_rows
from ..common.errors import DataError
from ..common.lazy import lazy
from ..common.wording import count, listing, quote
from ..solving.losses import LOSSES
from .encoding import Encoder
from .features import Choice, Feature
from .inputs import first_reading
from .target import Target, read_target


@dataclass(frozen=True, eq=False)
class Examples:
    """`values` has one column for each feature. `kept` says which of the table's rows these are.

    `blanks` counts the table's blank cells by column, and `left_out` the rows lost to them.
    """

    values: Matrix
    y: Vector
    encoder: Encoder
    target: Target
    kept: Rows | None
    blanks: dict[str, int]
    left_out: int

    @property
    def m(self) -> int:
        return len(self.y)

    @lazy
    def X(self) -> Matrix:
        return self.encoder.encode(self.values)

    @lazy
    def typical(self) -> Vector:
        """An average case: each feature's mean, or its commonest label."""
        fills = Encoder.learn(self.encoder.features, self.values, fill=True).fills
        assert fills is not None
        return fills

    @lazy
    def extent(self) -> tuple[Vector, Vector]:
        """Each feature's least and greatest value."""
        values = self.encoder.filled(self.values)
        return values.min(axis=0), values.max(axis=0)

    def table_rows(self, rows: Rows) -> Rows:
        """Where these examples stand in the table, counted from 0."""
        return rows if self.kept is None else self.kept[rows]

    def subset(self, rows: Rows) -> "Examples":
        """Some of the examples. Fills and labels are learned afresh, from these alone."""
        values, fill = self.values[rows], self.encoder.fills is not None
        encoder = Encoder.learn(self.encoder.features, values, fill)
        kept = self.table_rows(rows)
        return Examples(
            values, self.y[rows], encoder, self.target, kept, self.blanks, self.left_out
        )

    def sample(self, most: int) -> "Examples":
        """At most about `most` examples, with some of each class."""
        if self.m <= most:
            return self
        rows = sample_rows(self.m, most)
        if self.target.labels:
            rare = np.flatnonzero(self.y == (self.y.mean() < 0.5))
            rows = np.union1d(rows, rare[sample_rows(len(rare), 5)])
        return self.subset(rows)

    def blank_notes(self) -> list[str]:
        filled = self.encoder.fills is not None
        lost = {k: v for k, v in self.blanks.items() if k == self.target.name or not filled}
        mended = {k: v for k, v in self.blanks.items() if k not in lost}
        notes = []
        if lost:
            notes.append(f"Left out {count(self.left_out, 'row')} with blanks: {_tally(lost)}.")
        if mended:
            notes.append(
                f"Filled blanks with the training rows' mean or commonest label: {_tally(mended)}."
            )
        return notes

    def notes(self) -> list[str]:
        return [*self.blank_notes(), *self.target.notes(), *self.encoder.notes()]


def prepare(
    X: Any,
    y: Any,
    kind: str = "linear",
    *,
    features: Sequence[Choice] | None = None,
    positive: object = None,
    fill: bool = False,
) -> Examples:
    """Examples from raw rows. Rows with blanks are left out, unless `fill` can mend them."""
    if kind not in LOSSES:
        raise DataError(f"kind must be 'linear' or 'logistic', not {quote(kind)}.")
    chosen, values = first_reading(X, features)
    target, y = read_target(y, kind, positive)
    if len(values) != len(y):
        raise DataError(f"X has {count(len(values), 'row')} and y has {len(y):,}. They must match.")

    kept, m = None, len(y)
    blanks: dict[str, int] = {}
    with np.errstate(all="ignore"):
        complete = np.isfinite(values @ np.ones(len(chosen)) + y).all()
    if not complete:
        usable, blanks = _usable_rows(chosen, values, target, y, fill)
        if not usable.all():
            kept = np.flatnonzero(usable)
            values, y = values[kept], y[kept]
    if len(y) < 2:
        lost = f" The others have blanks: {_tally(blanks)}." if blanks else ""
        way_out = "Fill the blanks or choose other columns." if blanks else "Add more rows."
        raise DataError(
            f"A fit needs at least 2 rows, and there is {'only 1' if len(y) else 'none'}."
            f"{lost} {way_out}"
        )
    target.check_varies(y)
    encoder = Encoder.learn(chosen, values, fill)
    return Examples(values, y, encoder, target, kept, blanks, m - len(y))


def _usable_rows(
    features: tuple[Feature, ...], values: Matrix, target: Target, y: Vector, fill: bool
) -> tuple[Mask, dict[str, int]]:
    present, usable = np.isfinite(values), np.isfinite(y)
    missing = [*(len(y) - present.sum(axis=0)), len(y) - usable.sum()]
    columns = [*(feature.name for feature in features), target.name]
    blanks = {name: int(amount) for name, amount in zip(columns, missing, strict=True) if amount}
    for name, amount in blanks.items():
        if amount == len(y):
            raise DataError(f"{quote(name)} is blank in every row. Choose another column.")
    return (usable if fill else usable & present.all(axis=1)), blanks


def _tally(blanks: dict[str, int]) -> str:
    return listing(f"{amount:,} in {quote(name)}" for name, amount in blanks.items())
