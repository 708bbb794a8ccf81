"""The examples that are plotted, and the model's curve or boundary across them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd

from ...common.arrays import Matrix, Rows, Vector
from ...common.errors import DataError
from ...common.lazy import kept, lazy
from ...data.examples import Examples
from ...data.features import Built, Feature, Labels, ingredients
from ...solving.metrics import log_odds
from ...solving.model import Model
from ...solving.problem import Problem
from .contours import Columns, contour_lines, grid_cells
from .plotted import Numbering, from_one, plotted_rows, row_tips

MOST_TIP_FEATURES = 4
WORST_MISSES = 10


@dataclass(frozen=True, eq=False)
class Axis:
    """A number or date column, with its value in every example. It also shows what is `beyond`."""

    feature: Feature
    read: Callable[[], Vector]
    beyond: tuple[float, ...] = ()

    @property
    def values(self) -> Vector:
        """Not kept: where rows were left out or filled, each axis would be a copy of its column."""
        return self.read()

    @property
    def name(self) -> str:
        return self.feature.name

    @property
    def title(self) -> str:
        return self.feature.title

    @lazy
    def extent(self) -> tuple[float, float]:
        values = self.values
        return float(values.min()), float(values.max())

    @lazy
    def mean(self) -> float:
        return float(self.values.mean())

    @property
    def ends(self) -> tuple[float, float]:
        return padded(np.array([*self.extent, *self.beyond]), 0.04)

    def span(self, points: int) -> Vector:
        return np.linspace(*self.ends, points)


def padded(values: Vector, share: float) -> tuple[float, float]:
    least, greatest = float(values.min()), float(values.max())
    margin = share * (greatest - least) or share * abs(least) or 1.0
    return least - margin, greatest + margin


@dataclass(frozen=True, eq=False)
class Scene:
    """`axes` are the columns that the model depends on, those inside engineered features too.

    The plotted `rows` favour the extremes, so no figure may be worked out from them.
    """

    examples: Examples
    frame: pd.DataFrame
    numbering: Numbering
    axes: list[Axis]
    rows: Rows

    @classmethod
    def of(
        cls, examples: Examples, frame: pd.DataFrame, numbering: Numbering = from_one
    ) -> "Scene":
        features = examples.encoder.features
        axes: dict[str, Axis] = {}
        for j, feature in enumerate(features):
            if not isinstance(feature, Labels | Built):
                axes[feature.name] = Axis(feature, partial(examples.column, j))
        for j, feature in enumerate(ingredients(features), len(features)):
            axes.setdefault(feature.name, Axis(feature, partial(examples.column, j)))
        classes = [examples.y] if examples.target.labels else []
        rows = plotted_rows(chain([examples.y], (axis.values for axis in axes.values())), classes)
        return cls(examples, frame, numbering, list(axes.values()), rows)

    def with_worst_misses(self, problem: Problem) -> "Scene":
        """Also the rows on which the exact fit does worst, and those it scores most extremely."""
        if not self.is_sample:
            return self
        z, y = problem.scores(problem.exact), self.examples.y
        misses = self._heights - problem.exact.output(z)
        with np.errstate(over="ignore"):
            worst = np.argpartition(problem.family.loss.each(z, y), -WORST_MISSES)[-WORST_MISSES:]
        extremes = [z.argmin(), z.argmax(), misses.argmin(), misses.argmax()]
        return replace(self, rows=np.union1d(self.rows, [*worst, *extremes]))

    @property
    def is_sample(self) -> bool:
        return len(self.rows) < self.examples.m

    @property
    def note(self) -> str:
        if not self.is_sample:
            return ""
        classes = ", enough of each class" if self.examples.target.labels else ""
        return (
            f"The dots are {len(self.rows):,} of the {self.examples.m:,} rows, chosen to include "
            f"the extremes{classes} and the worst misses."
        )

    @property
    def _heights(self) -> Vector:
        """A number is drawn in its own units, even where its logarithm is fitted."""
        return self.examples.y if self.examples.target.labels else self.examples.outcomes

    @property
    def y(self) -> Vector:
        return self._heights[self.rows]

    @lazy
    def values(self) -> Matrix:
        return self.examples.encoder.filled(self.examples.values[self.rows])

    @kept
    def tips(self, *first: str) -> np.ndarray:
        """Each plotted row's number, these columns, a few other features, and its target."""
        examples = self.examples
        features = [feature.name for feature in (*self.axes, *examples.encoder.features)]
        columns = [name for name in dict.fromkeys([*first, *features]) if name in self.frame]
        shown = [*columns[:MOST_TIP_FEATURES], examples.target.name]
        return row_tips(self.frame, examples.table_rows(self.rows), shown, self.numbering)

    def row_number(self, example: int) -> int:
        return int(self.numbering(self.examples.table_rows(np.array([example])))[0])

    def require_axis(self) -> None:
        if not self.axes:
            raise DataError("This picture needs a number or a date among the features. Add one.")

    def is_whole(self, shown: int) -> bool:
        """Whether that many axes show all that the model depends on."""
        return len(self.axes) == shown and not self.examples.encoder.seen

    def cases(self, moving: dict[str, Vector]) -> Matrix:
        """Feature values where some columns take these values, and the rest are typical."""
        size = len(next(iter(moving.values())))
        values = np.tile(self.examples.typical, (size, 1))
        held = {axis.name: np.full(size, axis.mean) for axis in self.axes} | moving
        for j, feature in enumerate(self.examples.encoder.features):
            if isinstance(feature, Built) and moving.keys() & feature.recipe.columns:
                values[:, j] = feature.recipe.compute(*(held[x] for x in feature.recipe.columns))
            elif feature.name in moving:
                values[:, j] = moving[feature.name]
        return values

    def along(self, axis: Axis, points: int = 120) -> tuple[Vector, Matrix]:
        """Evenly spaced x, where every feature has a value, and the cases there."""
        x = axis.span(points)
        cases = self.cases({axis.name: x})
        defined = np.isfinite(cases).all(axis=1)
        return x[defined], cases[defined]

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

    def boundary(self, model: Model, across: Axis, up: Axis, threshold: float) -> Columns:
        """The lines along which the probability equals the threshold."""
        built = any(isinstance(feature, Built) for feature in model.encoder.features)
        size = 50 if built or model.solution.basis.terms.products else 8
        x, y = np.meshgrid(across.span(size), up.span(size))
        z = self._scores_over(model, across, up, x.ravel(), y.ravel())
        return contour_lines(x, y, z.reshape(x.shape), [log_odds(threshold)])

    def probabilities(self, model: Model, across: Axis, up: Axis, size: int = 30) -> Columns:
        cells = grid_cells(across.span(size + 1), up.span(size + 1))
        z = self._scores_over(model, across, up, cells["mid_x"], cells["mid_y"])
        return {k: v[np.isfinite(z)] for k, v in (cells | {"p": model.output(z)}).items()}
