"""Several features: what each adds to a prediction, their sizes, new ones, and a repeated one."""

from dataclasses import dataclass

import numpy as np

from ...common.arrays import Matrix, Vector
from ...common.errors import DataError
from ...common.wording import number
from ...data.engineering import Engineered
from ...data.features import Date
from ...solving.fitting import fit
from ...solving.problem import Problem
from ..pictures.contours import Columns
from ..pictures.scene import Scene, padded
from .lines import round_stops

MOST_BARS = 8
NOTHING_NEW = "nothing"


@dataclass(frozen=True, eq=False)
class Row:
    """One example's prediction by the exact fit, in the data's own units."""

    problem: Problem
    at: int

    @property
    def x(self) -> Vector:
        return np.append(1, self.problem.examples.encoded(slice(self.at, self.at + 1)))

    @property
    def weights(self) -> Vector:
        return self.problem.exact.solution.coefficients

    @property
    def prediction(self) -> float:
        return float(predictions(self.problem, self.at + 1)[-1])

    @property
    def actual(self) -> float:
        return float(self.problem.examples.y[self.at])

    @property
    def bars(self) -> dict[str, float]:
        """Each part of the prediction. Past the first few features, the rest share a bar."""
        parts, names = self.x * self.weights, self.problem.exact.names
        bars = {
            f"{number(self.weights[j], 3)} × {number(self.x[j])}: {names[j]}": parts[j]
            for j in range(1, min(len(parts), MOST_BARS))
        }
        if len(parts) > MOST_BARS:
            bars[f"{len(parts) - MOST_BARS:,} more"] = parts[MOST_BARS:].sum()
        return bars | {"intercept": parts[0]}


def predictions(problem: Problem, rows: int) -> Vector:
    """For the first few examples."""
    return problem.exact.scores(problem.examples.values[:rows])


def diagonal(ends: tuple[float, float]) -> Columns:
    return {"x": np.array(ends), "y": np.array(ends)}


def scaled_pair(problem: Problem, scene: Scene) -> tuple[Columns, tuple[float, float]]:
    """The first two features as descent sees them, and one range that holds both."""
    x, y = problem.basis.rows(problem.examples.encoded(scene.rows)).T[1:3]
    return {"x": x, "y": y, "tip": scene.tips()}, padded(np.concatenate([x, y, [0]]), 0.06)


@dataclass(frozen=True, eq=False)
class Candidate:
    """A fit with a new feature. `predicted` is for the scene's rows."""

    cost: float
    predicted: Vector

    def against_actual(self, scene: Scene) -> Columns:
        return {"x": scene.y, "y": self.predicted, "tip": scene.tips()}

    def curve(self, scene: Scene) -> Columns:
        x = scene.axes[0].values[scene.rows]
        return {"x": np.sort(x), "y": self.predicted[x.argsort()]}


def with_new_features(problem: Problem, scene: Scene) -> dict[str, Candidate]:
    """The model as it is, and with each of a few features built from its first two numbers."""
    numbers = {a.name: a for a in scene.axes if not isinstance(a.feature, Date)}
    if len(numbers) < 2:
        raise DataError("This step needs two number columns among the features.")
    pair, X = tuple(numbers)[:2], problem.examples.X
    designs = {NOTHING_NEW: X}
    for recipe in (
        Engineered("ratio", pair),
        Engineered("product", pair),
        Engineered("product", (pair[0], pair[0])),
    ):
        built = recipe.compute(*(numbers[name].values for name in recipe.columns))
        designs[str(recipe)] = np.column_stack([X, built])
    return _candidates(designs, scene)


def with_other_terms(scene: Scene) -> dict[str, Candidate]:
    """A straight line in each of a few functions of x."""
    x = scene.axes[0].values[:, None]
    with np.errstate(all="ignore"):
        terms = {"x": x, "x²": x**2, "√x": np.sqrt(x), "1/x": 1 / x, "log x": np.log(x)}
    return _candidates(terms, scene)


def _candidates(designs: dict[str, Matrix], scene: Scene) -> dict[str, Candidate]:
    """One that has no value in some row, as √x has none below 0, is left out."""
    found = {}
    for name, X in designs.items():
        if np.isfinite(X).all():
            model = fit(X, scene.examples.y)
            found[name] = Candidate(model.cost, model.predict(X[scene.rows]))
    return found


@dataclass(frozen=True, eq=False)
class Twins:
    """A line's one feature, given twice. Only the sum of the two weights then matters."""

    problem: Problem

    @property
    def total(self) -> float:
        return float(self.problem.exact.solution.coefficients[1])

    @property
    def stops(self) -> list[float]:
        return round_stops(self.total / 2, 1.5 * abs(self.total) or 1.0)

    def level(self, ring: int) -> Columns:
        """A contour: pairs of weights with one sum. Ring 0 is the floor, where it is the best."""
        x = np.array([self.stops[0], self.stops[-1]])
        return {"x": x, "y": self.total + ring * np.ptp(x) / 5 - x}

    def readings(self, first: float) -> dict[str, float]:
        """The best second weight for this first one, and the cost that the two then give."""
        second, b = self.total - first, self.problem.exact.solution.coefficients[0]
        J = self.problem.cost.evaluate(np.array([b, first + second]))[0]
        return {"first": first, "second": second, "total": self.total, "J": J}
