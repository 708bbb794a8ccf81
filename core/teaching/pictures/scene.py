"""A sample of the examples to plot, and the model's curve or boundary across them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...common.arrays import Matrix, Rows, Vector, sample_rows
from ...common.lazy import lazy
from ...data.examples import Examples
from ...data.features import Built, Labels, Number
from ...solving.model import Model
from .contours import Columns, contour_lines
from .landscape import grid_cells

MOST_POINTS = 600


@dataclass(frozen=True, eq=False)
class Axis:
    """A number or date column of the table, with its value at each plotted point."""

    name: str
    title: str
    values: Vector

    @property
    def ends(self) -> tuple[float, float]:
        return padded(self.values, 0.04)

    def span(self, points: int) -> Vector:
        return np.linspace(*self.ends, points)


def padded(values: Vector, share: float) -> tuple[float, float]:
    least, greatest = float(np.nanmin(values)), float(np.nanmax(values))
    margin = share * (greatest - least) or share * abs(least) or 1.0
    return least - margin, greatest + margin


@dataclass(frozen=True, eq=False)
class Scene:
    examples: Examples
    frame: pd.DataFrame

    @lazy
    def rows(self) -> Rows:
        return sample_rows(self.examples.m, MOST_POINTS)

    @property
    def y(self) -> Vector:
        return self.examples.y[self.rows]

    @lazy
    def values(self) -> Matrix:
        return self.examples.encoder.filled(self.examples.values[self.rows])

    @lazy
    def axes(self) -> list[Axis]:
        """The columns that the model depends on, those inside engineered features included."""
        features = self.examples.encoder.features
        axes = {
            feature.name: Axis(feature.name, feature.title, self.values[:, j])
            for j, feature in enumerate(features)
            if not isinstance(feature, Labels | Built)
        }
        for feature in features:
            for name in feature.recipe.columns if isinstance(feature, Built) else ():
                table = self.frame[[name]].iloc[self.examples.table_rows(self.rows)]
                axes.setdefault(name, Axis(name, name, Number(name).read(table)))
        return [axis for axis in axes.values() if np.isfinite(axis.values).any()]

    def is_whole(self, shown: int) -> bool:
        """Whether that many axes show all that the model depends on."""
        return len(self.axes) == shown and not self.examples.encoder.seen

    def position(self, axis: Axis, case: dict[str, object]) -> Vector:
        """Where a raw row falls along an axis."""
        named = [f for f in self.examples.encoder.features if f.name == axis.name]
        return (named[0] if named else Number(axis.name)).read(pd.DataFrame([case]))

    def cases(self, moving: dict[str, Vector]) -> Matrix:
        """Feature values where some columns take these values, and the rest are typical."""
        size = len(next(iter(moving.values())))
        values = np.tile(self.examples.typical, (size, 1))
        held = {axis.name: np.full(size, np.nanmean(axis.values)) for axis in self.axes} | moving
        for j, feature in enumerate(self.examples.encoder.features):
            if isinstance(feature, Built) and moving.keys() & feature.recipe.columns:
                values[:, j] = feature.recipe.compute(
                    *map(held.__getitem__, feature.recipe.columns)
                )
            elif feature.name in moving:
                values[:, j] = moving[feature.name]
        return values

    def along(self, axis: Axis, points: int = 120) -> tuple[Vector, Matrix]:
        """Evenly spaced x, where every feature has a value, and the cases there."""
        x = axis.span(points)
        cases = self.cases({axis.name: x})
        defined = np.isfinite(cases).all(axis=1)
        return x[defined], cases[defined]

    def curve(self, model: Model, axis: Axis, points: int = 120) -> Columns:
        x, cases = self.along(axis, points)
        return {"x": x, "y": self.outputs(model, cases)}

    def outputs(self, model: Model, cases: Matrix) -> Vector:
        with np.errstate(all="ignore"):
            return self.drawable(model.output(model.scores(cases)))

    def drawable(self, predictions: np.ndarray) -> np.ndarray:
        """Kept near enough to the data that a wild prediction can still be drawn."""
        return np.clip(np.nan_to_num(predictions), *padded(self.y, 100))

    def _scores_over(self, model: Model, across: Axis, up: Axis, x: Vector, y: Vector) -> Vector:
        cases = self.cases({across.name: x, up.name: y})
        with np.errstate(all="ignore"):
            return np.where(np.isfinite(cases).all(axis=1), model.scores(cases), np.nan)

    def boundary(self, model: Model, across: Axis, up: Axis) -> Columns:
        """The lines where z = 0, so that both classes are equally likely."""
        built = any(isinstance(feature, Built) for feature in model.encoder.features)
        size = 50 if built or model.solution.basis.terms.products else 8
        x, y = np.meshgrid(across.span(size), up.span(size))
        z = self._scores_over(model, across, up, x.ravel(), y.ravel())
        return contour_lines(x, y, z.reshape(x.shape), [0.0])

    def probabilities(self, model: Model, across: Axis, up: Axis, size: int = 30) -> Columns:
        cells = grid_cells(across.span(size + 1), up.span(size + 1))
        z = self._scores_over(model, across, up, cells["mid_x"], cells["mid_y"])
        return {k: v[np.isfinite(z)] for k, v in (cells | {"p": model.output(z)}).items()}

    def misclassified(self, model: Model) -> np.ndarray:
        with np.errstate(all="ignore"):
            return (model.scores(self.values) >= 0) != (self.y == 1)
