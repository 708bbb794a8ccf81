"""The sigmoid, one row's loss, several classes' probabilities, and each solver's work."""

from dataclasses import dataclass

import numpy as np

from ...common.arrays import Matrix, Vector
from ...solving.metrics import log_odds
from ...solving.one_vs_all import OneVsAll
from ...solving.problem import Problem
from ...textbook.logistic import log_loss, sigmoid
from ..pictures.contours import Columns
from ..pictures.scene import Axis, Scene
from .lines import round_stops

WEIGHTS = np.linspace(-10, 10, 41)


def stops_along(axis: Axis) -> list[float]:
    """Round values of a feature, from its least to its greatest."""
    least, greatest = axis.extent
    return round_stops((least + greatest) / 2, (greatest - least) / 2 or 1.0)


def sigmoid_curve(through: float) -> Columns:
    """Wide enough to take in this z."""
    z = np.union1d(np.linspace(-7, 7, 57), [through])
    return {"x": z, "y": sigmoid(z)}


def squashed(coefficients: Vector, x: float) -> dict[str, float]:
    b, w = coefficients
    z = w * x + b
    return {"w": w, "b": b, "at": x, "z": z, "p": float(sigmoid(np.array([z]))[0])}


def both_losses(p: float) -> dict[str, float]:
    """What the prediction p costs in a row of each class."""
    if_0, if_1 = log_loss(np.full(2, log_odds(p)), np.array([0.0, 1.0]))
    return {"p": p, "if_0": if_0, "if_1": if_1}


@dataclass(frozen=True, eq=False)
class CostCurve:
    """A cost of the sigmoid on one feature's z-scores, against its weight. The intercept is 0."""

    weights: Vector
    costs: Vector
    slopes: Vector

    @property
    def curve(self) -> Columns:
        return {"x": self.weights, "y": self.costs}

    def at(self, w: float) -> tuple[float, float]:
        """The cost, and its slope."""
        k = np.abs(self.weights - w).argmin()
        return float(self.costs[k]), float(self.slopes[k])

    def tangent(self, w: float) -> Columns:
        (J, slope), along = self.at(w), np.array([-3, 3])
        return {"x": w + along, "y": J + slope * along}


def two_costs(problem: Problem) -> tuple[CostCurve, CostCurve]:
    """Half the mean squared error, and the log loss. The problem has one feature, as z-scores."""
    x, y = problem.basis.rows(problem.examples.X)[:, 1], problem.examples.y

    def both(w: float) -> Vector:
        f = sigmoid(w * x)
        pull = (f - y) * x
        squared = [np.mean((f - y) ** 2) / 2, np.mean(pull * f * (1 - f))]
        return np.array([*squared, log_loss(w * x, y).mean(), pull.mean()])

    found = np.array([both(w) for w in WEIGHTS]).T
    return CostCurve(WEIGHTS, *found[:2]), CostCurve(WEIGHTS, *found[2:])


def class_curves(fit: OneVsAll, scene: Scene, second: float) -> dict[str, Columns]:
    """Each class's probability along the first feature, with the second held at this value."""
    x = scene.axes[0].span(120)
    chances = sigmoid(_scores(fit, scene, x, second))
    return {label: {"x": x, "y": p} for label, p in zip(fit.classes, chances, strict=True)}


def winner_at(fit: OneVsAll, scene: Scene, first: float, second: float) -> tuple[str, float]:
    """The most probable class, and its probability."""
    z = _scores(fit, scene, np.array([first]), second)[:, 0]
    return fit.classes[z.argmax()], float(sigmoid(z).max())


def _scores(fit: OneVsAll, scene: Scene, first: Vector, second: float) -> Matrix:
    across, held = scene.axes
    return fit.scores(scene.cases({across.name: first, held.name: np.full(len(first), second)}))


def multiplications(m: float, steps: float) -> tuple[Columns, Columns]:
    """Roughly how many descent needs at each number of features, and the normal equation."""
    n = np.geomspace(1, 1e6, 61)
    return {"x": n, "y": steps * m * n}, {"x": n, "y": m * n**2 + n**3}


def break_even(m: float, steps: float) -> float:
    """The n at which both need as many, to two digits: the root of n² + mn = km."""
    return float(f"{2 * steps / (1 + (1 + 4 * steps / m) ** 0.5):.2g}")
