"""From features to the columns of X: blanks filled, and labels turned into dummies."""

from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import Mask, Matrix, Vector
from ..common.lazy import lazy
from ..common.limits import check_design_size
from ..common.wording import quote
from .features import Built, Date, Feature, Labels, ingredients, rows_by_code
from .values import Values


@dataclass(frozen=True, eq=False)
class Encoder:
    """What was learned about the features from the training rows.

    `seen` lists the labels of each text feature. The first is its baseline, and each of
    the others gets a dummy: a column that is 1 for that label and 0 otherwise.
    `fills`, where blanks are filled, has what a blank becomes in each column, by name.
    If it is `lenient`, a new row with a label that was never seen gets a prediction too.
    """

    features: tuple[Feature, ...]
    seen: dict[int, list[int]]
    fills: dict[str, float] | None
    lenient: bool = False

    @classmethod
    def learn(cls, features: tuple[Feature, ...], values: Values, fill: bool) -> "Encoder":
        seen = {
            j: np.flatnonzero(rows_by_code(values.column(j))).tolist() or [0]
            for j, feature in enumerate(features)
            if isinstance(feature, Labels)
        }
        if seen:
            busiest = max(seen, key=lambda j: len(seen[j]))
            check_design_size(
                len(values),
                len(features) + sum(len(codes) - 2 for codes in seen.values()),
                f"{quote(features[busiest].name)} has {len(seen[busiest]):,} labels, each with "
                "a column of its own. Leave it out.",
            )
        if not fill:
            return cls(features, seen, None)
        fills = {
            source.name: typical_value(source, values.column(j))
            for j, source in enumerate(features + ingredients(features))
            if not isinstance(source, Built)
        }
        return cls(features, seen, fills)

    def relearned(self, values: Values) -> "Encoder":
        fresh = Encoder.learn(self.features, values, self.fills is not None)
        return replace(fresh, lenient=self.lenient)

    @lazy
    def columns(self) -> list[tuple[int, int | None]]:
        """For each column of X: its feature, and its label if it is a dummy."""
        return [
            (j, code)
            for j in range(len(self.features))
            for code in (self.seen[j][1:] if j in self.seen else [None])
        ]

    @lazy
    def names(self) -> list[str]:
        return [
            self.features[j].title + ("" if code is None else f" = {self.label(j, code)}")
            for j, code in self.columns
        ]

    @property
    def numeric(self) -> tuple[int, ...]:
        """The columns of X that get powers and cross terms.

        Dummies do not. Nor does √x where x is a feature too: its square is only x again.
        """
        plain = {feature.name for feature in self.features}
        beside_source = {
            j
            for j, feature in enumerate(self.features)
            if isinstance(feature, Built) and plain & set(feature.recipe.columns)
        }
        return tuple(
            k for k, (j, code) in enumerate(self.columns) if code is None and j not in beside_source
        )

    def label(self, j: int, code: float) -> str:
        feature = self.features[j]
        assert isinstance(feature, Labels)
        return feature.labels[int(code)]

    def filled(self, values: Matrix) -> Matrix:
        """One column for each feature. An engineered one is built from its filled ingredients."""
        own, extra = np.hsplit(values, [len(self.features)])
        if self.fills is None or np.isfinite(own).all():
            return own
        own = _fill(own, self.features, self.fills)
        if extra.size:
            sources = ingredients(self.features)
            mended = _fill(extra, sources, self.fills)
            cells = {source.name: mended[:, j] for j, source in enumerate(sources)}
            for j, feature in enumerate(self.features):
                if isinstance(feature, Built):
                    own[:, j] = feature.recipe.compute(*(cells[x] for x in feature.recipe.columns))
        return own

    def unseen(self, values: Matrix) -> dict[int, np.ndarray]:
        """For each text feature, the rows whose label was not in the training rows."""
        return {
            j: np.isfinite(values[:, j]) & ~np.isin(values[:, j], codes)
            for j, codes in self.seen.items()
        }

    def usable(self, values: Matrix) -> Mask:
        """Which new rows can be predicted."""
        filled = self.filled(values)
        usable = np.asarray(np.isfinite(filled).all(axis=1))
        for unseen in () if self.lenient else self.unseen(filled).values():
            usable &= ~unseen
        return usable

    def encode(self, values: Matrix) -> Matrix:
        """The matrix X. A label that training never saw counts as the baseline."""
        values = self.filled(values)
        if not self.seen:
            return values
        X = np.empty((len(values), len(self.columns)), order="F")
        for k, (j, code) in enumerate(self.columns):
            X[:, k] = values[:, j] if code is None else values[:, j] == code
        return X

    def notes(self) -> list[str]:
        notes = []
        for j, feature in enumerate(self.features):
            if not isinstance(feature, Date | Labels):
                continue
            name = quote(feature.name)
            if isinstance(feature, Date):
                notes.append(f"{name} counts as {feature.unit} since {feature.origin.date()}.")
            else:
                baseline = quote(self.label(j, self.seen[j][0]))
                notes.append(
                    f"The baseline of {name} is {baseline}: each other label's coefficient is "
                    "its difference from that."
                    if len(self.seen[j]) > 1
                    else f"{name} is {baseline} in every row, so it tells the model nothing."
                )
        return notes


def typical_value(feature: Feature, column: Vector) -> float:
    """The mean, or the commonest label, of the cells that are not blank."""
    if isinstance(feature, Labels):
        return float(rows_by_code(column).argmax())
    known = column[np.isfinite(column)]
    return float(np.clip(known.mean(), known.min(), known.max())) if len(known) else 0.0


def _fill(values: Matrix, sources: tuple[Feature, ...], fills: dict[str, float]) -> Matrix:
    return np.where(np.isfinite(values), values, [fills.get(x.name, np.nan) for x in sources])
