"""The training examples: the usable rows of a table, as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ..common.arrays import Mask, Matrix, Rows, Vector, in_blocks, sample_rows
from ..common.errors import DataError
from ..common.lazy import lazy
from ..common.room import room_for
from ..common.wording import count, listing, names, quote
from .encoding import Encoder, typical_value
from .engineering import OPERATIONS
from .features import (
    POOL,
    Built,
    Choice,
    Feature,
    Labels,
    LabelsOf,
    column_of,
    ingredients,
    label_key,
)
from .inputs import first_reading, later_reading
from .target import Target, read_target
from .values import Values


@dataclass(frozen=True, eq=False)
class Examples:
    """The rows `kept` of a table, or all of them, whose target column has these `cells`.

    `blanks` counts the table's blank cells by column, and `left_out` the rows lost to them.
    `dropped` counts the rows of each label that was left out on purpose.
    """

    values: Values
    cells: Vector
    kept: Rows | None
    encoder: Encoder
    target: Target
    blanks: dict[str, int]
    left_out: int
    dropped: dict[tuple[str, str], int] = field(default_factory=dict)
    pool_labels: bool = False

    @property
    def m(self) -> int:
        return len(self.cells if self.kept is None else self.kept)

    @lazy
    def outcomes(self) -> Vector:
        """The target as the table has it: its own numbers, or the positions of its labels."""
        return self.cells if self.kept is None else self.cells[self.kept]

    @lazy
    def y(self) -> Vector:
        return self.target.to_y(self.outcomes)

    @property
    def is_encoded(self) -> bool:
        """Whether the values are X already, so that it takes no memory of its own."""
        return self.values.is_matrix and not self.encoder.seen and self.encoder.fills is None

    @lazy
    def X(self) -> Matrix:
        """Built whole, and kept. A table that may be long is read through `encoded` instead."""
        if self.is_encoded:
            return self.encoded(slice(None))
        shape = self.m, len(self.encoder.columns)
        with room_for(8 * shape[0] * shape[1], self.m):
            X = np.empty(shape, order="F")
            in_blocks(lambda block: np.copyto(X[block], self.encoded(block)), shape)
        return X

    def encoded(self, rows: Rows | slice) -> Matrix:
        """Some rows of X, without building the others."""
        X = self.encoder.encode(self.values[rows])
        if self.encoder.fills is not None:
            self._check_built_from_fills(X)
        return X

    def _check_built_from_fills(self, X: Matrix) -> None:
        for k, (j, _) in enumerate(self.encoder.columns):
            feature = self.encoder.features[j]
            if isinstance(feature, Built) and np.isnan(X[:, k]).any():
                raise DataError(
                    f"{quote(feature.name)} has no value once blanks are filled with the mean: "
                    f"{OPERATIONS[feature.recipe.operation].needs}. Leave those rows out instead."
                )

    def column(self, j: int) -> Vector:
        """One column of the values, with any blanks filled. A label is its position."""
        cells, fills = self.values.column(j), self.encoder.fills
        if fills is None or np.isfinite(cells).all():
            return cells
        feature = (self.encoder.features + ingredients(self.encoder.features))[j]
        if not isinstance(feature, Built):
            return np.where(np.isfinite(cells), cells, fills[feature.name])
        k, shape = self.encoder.columns.index((j, None)), (self.m, len(self.encoder.columns))
        return np.concatenate(in_blocks(lambda block: self.encoded(block)[:, k].copy(), shape))

    @property
    def has_filled_blanks(self) -> bool:
        return self.encoder.fills is not None and not all(
            np.isfinite(self.values.column(j)).all() for j in range(self.values.width)
        )

    @lazy
    def typical(self) -> Vector:
        """An average case: each feature's mean, or its commonest label."""
        features = enumerate(self.encoder.features)
        return np.array([typical_value(feature, self.column(j)) for j, feature in features])

    @lazy
    def extent(self) -> tuple[Vector, Vector]:
        """Each feature's least and greatest value."""
        columns = map(self.column, range(len(self.encoder.features)))
        least, greatest = np.array([(column.min(), column.max()) for column in columns]).T
        return least, greatest

    @property
    def merged(self) -> list[tuple[str, str]]:
        """The labels that count as another, each with its column."""
        texts = (feature for feature in self.encoder.features if isinstance(feature, Labels))
        return [(feature.name, label) for feature in texts for label, _ in feature.merged]

    def table_rows(self, rows: Rows) -> Rows:
        """Where these examples stand in the table, counted from 0."""
        return rows if self.kept is None else self.kept[rows]

    def subset(self, rows: Rows, learned: Encoder | None = None) -> "Examples":
        """Some of the examples. Fills and labels are `learned` from these alone, now or before."""
        values, kept = self.values.only(rows), self.table_rows(rows)
        encoder = learned or self.encoder.relearned(values)
        return replace(self, values=values, kept=kept, encoder=encoder)

    def apart(self, rows: Rows) -> "Examples":
        """A subset that stands alone, as if the table's other rows had no target."""
        part = self.subset(rows)
        cells = np.full(len(self.cells), np.nan)
        cells[part.kept] = part.outcomes
        return replace(part, cells=cells)

    def of_class(self, label: str) -> "Examples":
        """This class against the rest."""
        return self.with_target(positive=label, classes=())

    def with_target(self, **changes: Any) -> "Examples":
        return replace(self, target=replace(self.target, **changes))

    def others(self, frame: pd.DataFrame) -> "Examples":
        """The rows of another table that can be predicted and checked. Nothing is learned."""
        values = later_reading(frame, self.encoder.features)
        cells = self.target.read(column_of(frame, self.target.name))
        usable = self.encoder.usable(values) & np.isfinite(self.target.to_y(cells))
        if self.target.classes:
            usable &= np.isin(cells, self.target.class_positions)
        if not len(kept := np.flatnonzero(usable)):
            raise DataError(f"No row has both a prediction and a known {quote(self.target.name)}.")
        left_out = len(cells) - len(kept)
        return Examples(Values(values, kept), cells, kept, self.encoder, self.target, {}, left_out)

    def with_features(
        self, frame: pd.DataFrame, features: Sequence[Choice], fill: bool = False
    ) -> "Examples":
        """These rows of their table with other features, but for any that then have a blank."""
        chosen, values = first_reading(frame, features, self.merged, self.pool_labels)
        fill = fill or self.encoder.fills is not None
        usable, blanks = _usable_rows(chosen, values, self.target, self.cells, fill)
        kept = self.table_rows(np.arange(self.m))
        kept = kept[usable[kept]]
        values = values.only(kept)
        encoder = _encoder(chosen, values, fill, self.pool_labels)
        return replace(self, values=values, kept=kept, encoder=encoder, blanks=blanks)

    def sample(self, most: int) -> "Examples":
        """About `most` examples. Each class keeps its share, but never has fewer than 2 rows."""
        if self.m <= most:
            return self
        if not self.target.labels:
            return self.apart(sample_rows(self.m, most))
        classes = [np.flatnonzero(self.outcomes == k) for k in range(len(self.target.labels))]
        shares = [max(round(most * len(rows) / self.m), 2) for rows in classes]
        drawn = [rows[sample_rows(len(rows), n)] for rows, n in zip(classes, shares, strict=True)]
        return self.apart(np.sort(np.concatenate(drawn)))

    def blank_notes(self) -> list[str]:
        filled = self.encoder.fills is not None
        lost = {k: v for k, v in self.blanks.items() if k == self.target.name or not filled}
        mended = {k: v for k, v in self.blanks.items() if k not in lost}
        notes = []
        if lost:
            notes.append(f"Left out {count(self.left_out, 'row')} with blanks: {_by_column(lost)}.")
        if mended:
            where = _by_column(mended)
            notes.append(f"Filled blanks with the training rows' mean or commonest label: {where}.")
        return notes

    def label_notes(self) -> list[str]:
        """Which labels were merged, pooled or left out."""
        notes = [
            f"In {quote(feature.name)}, counted {names(label for label, _ in feature.merged)} "
            f"as {quote(feature.merged[0][1])}."
            for feature in self.encoder.features
            if isinstance(feature, Labels) and feature.merged
        ]
        if pooled := [x.name for x in self.encoder.features if isinstance(x, Labels) and x.pooled]:
            notes.append(f"In {names(pooled)}, the rarer labels count as one: {quote(POOL)}.")
        if self.dropped:
            which = listing(
                f"{count(rows, 'row')} of {quote(f'{column} = {label}')}"
                for (column, label), rows in self.dropped.items()
            )
            notes.append(f"Left out {which}.")
        return notes

    def notes(self) -> list[str]:
        own = [*self.blank_notes(), *self.label_notes()]
        return [*own, *self.target.notes(), *self.encoder.notes()]


def prepare(
    X: Any,
    y: Any,
    kind: str = "linear",
    *,
    features: Sequence[Choice] | None = None,
    positive: object = None,
    fill: bool = False,
    merged_labels: LabelsOf = (),
    dropped_labels: LabelsOf = (),
    pool_labels: bool = False,
    log_target: bool = False,
) -> Examples:
    """Examples from raw rows. Rows with blanks are left out, unless `fill` can mend them."""
    chosen, values = first_reading(X, features, merged_labels, pool_labels)
    target, y = read_target(y, kind, positive)
    if log_target:
        if target.labels:
            raise DataError("Only a number has a logarithm. Fit classes as they are.")
        target = replace(target, logged=True)
        target.to_y(y)  # Names the table's own row, if one has no logarithm.
    if len(values) != len(y):
        raise DataError(f"X has {count(len(values), 'row')} and y has {len(y):,}. They must match.")

    usable, blanks = _usable_rows(chosen, values, target, y, fill)
    left_out = len(y) - np.count_nonzero(usable)
    dropped = {}
    for label, rows in _rows_of_labels(chosen, values, dropped_labels).items():
        dropped[label] = int(np.count_nonzero(rows & usable))
        usable &= ~rows
    kept = np.flatnonzero(usable) if left_out or dropped else None
    if kept is not None:
        values = values.only(kept)
    if len(values) < 2:
        lost = f" The others have blanks: {_by_column(blanks)}." if blanks else ""
        way_out = "Fill the blanks or choose other columns." if blanks else "Add more rows."
        raise DataError(
            f"A fit needs at least 2 rows, and there is {'only 1' if len(values) else 'none'}."
            f"{lost} {way_out}"
        )
    if kind == "one_vs_all":
        target = target.with_classes(y[usable])
    encoder = _encoder(chosen, values, fill, pool_labels)
    losses = blanks, int(left_out), dropped
    examples = Examples(values, y, kept, encoder, target, *losses, pool_labels)
    target.check_varies(examples.y)
    return examples


def _encoder(features: tuple[Feature, ...], values: Values, fill: bool, pool: bool) -> Encoder:
    encoder = Encoder.learn(features, values, fill)
    return replace(encoder, lenient=True) if fill and pool else encoder


def _usable_rows(
    features: tuple[Feature, ...], values: Values, target: Target, y: Vector, fill: bool
) -> tuple[Mask, dict[str, int]]:
    """Which rows can be fitted, and how many blanks each column has."""
    ones = np.ones(values.width)
    with np.errstate(all="ignore"):
        sums = in_blocks(lambda b: (values[b] @ ones + y[b]).sum(), (len(y), values.width))
    if np.isfinite(sums).all():
        return np.ones(len(y), dtype=bool), {}
    has_target, missing = np.isfinite(y), {}
    complete = has_target.copy()
    for j, source in enumerate(features + ingredients(features)):
        complete &= (present := np.isfinite(values.column(j)))
        if not isinstance(source, Built):
            missing[source.name] = len(y) - int(present.sum())
    missing[target.name] = len(y) - int(has_target.sum())
    blanks = {name: amount for name, amount in missing.items() if amount}
    for name, amount in blanks.items():
        if amount == len(y):
            raise DataError(f"{quote(name)} is blank in every row. Choose another column.")
    return (has_target if fill else complete), blanks


def _rows_of_labels(
    features: tuple[Feature, ...], values: Values, wanted: LabelsOf
) -> dict[tuple[str, str], Mask]:
    keys = {(column, label_key(label)) for column, label in wanted}
    return {
        (feature.name, label): values.column(j) == code
        for j, feature in enumerate(features if keys else ())
        if isinstance(feature, Labels)
        for code, label in enumerate(feature.labels)
        if (feature.name, label_key(label)) in keys
    }


def _by_column(blanks: dict[str, int]) -> str:
    return listing(f"{amount:,} in {quote(name)}" for name, amount in blanks.items())
