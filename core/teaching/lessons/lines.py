"""A line that the learner sets, its misses, and its cost. The problem has one unscaled feature."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...common.arrays import Vector, sample_rows
from ...solving.curvature import round_down
from ...solving.model import Descent
from ...solving.problem import Problem
from ..pictures.contours import Columns
from ..pictures.landscape import Landscape, default_pair
from ..pictures.paths import DRAWN_STEPS, spaced_steps
from ..pictures.scene import Scene, padded

NOTCHES = 20
MOST_SQUARES = 40


def round_stops(middle: float, reach: float) -> list[float]:
    """Evenly spaced round numbers for a slider, about `reach` to each side of the `middle`."""
    power = 10.0 ** math.floor(math.log10(reach / NOTCHES))
    notch = next(k * power for k in (5, 2, 1, 0.5) if k * power <= reach / NOTCHES)
    first, last = (round((middle + side * reach) / notch) for side in (-1, 1))
    return list(dict.fromkeys(float(f"{k * notch:.12g}") for k in range(first, last + 1)))


@dataclass(frozen=True, eq=False)
class Lines:
    """All the lines that the sliders can set. The best is near the middle of both."""

    problem: Problem
    scene: Scene

    @property
    def weights(self) -> list[float]:
        farthest = np.abs(self.scene.axes[0].extent).max()
        return round_stops(self.problem.optimum[1], np.ptp(self.scene.y) / farthest)

    @property
    def intercepts(self) -> list[float]:
        return round_stops(self.problem.optimum[0], np.ptp(self.scene.y) / 2)

    @property
    def opening(self) -> tuple[float, float]:
        """A w and a b that are near enough to be seen, and plainly not the best."""
        weights, intercepts = self.weights, self.intercepts
        return weights[len(weights) // 4], intercepts[3 * len(intercepts) // 4]

    @property
    def middle_intercept(self) -> float:
        return self.intercepts[len(self.intercepts) // 2]

    @property
    def window(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """It takes in x = 0, where the intercept is, unless that would crowd the rows."""
        axis, y = self.scene.axes[0], self.scene.y
        if 0 <= axis.extent[0] <= np.ptp(axis.extent):
            return (0, axis.ends[1]), padded(np.append(y, self.problem.optimum[0]), 0.15)
        return axis.ends, padded(y, 0.15)

    def line(self, w: float, b: float) -> Columns:
        x = np.array(self.window[0])
        return {"x": x, "y": w * x + b}

    def misses(self, w: float, b: float) -> Columns:
        """From each of a few dots, at `y`, to the line, at `y2`."""
        rows = self.scene.rows[sample_rows(len(self.scene.rows), MOST_SQUARES)]
        x = self.scene.axes[0].values[rows]
        return {"x": x, "y": self.problem.examples.y[rows], "y2": w * x + b}

    def readings(self, w: float, b: float) -> dict[str, float]:
        """The cost and its slope, and the prediction for the first row."""
        examples = self.problem.examples
        J, gradient = self.problem.cost.evaluate(np.array([b, w]))
        x, squares = float(examples.encoded(slice(1))[0, 0]), 2 * examples.m * J
        first = {"first_x": x, "prediction": w * x + b}
        return {"w": w, "b": b, "J": J, "squares": squares, "slope": gradient[1]} | first

    def parabola(self, b: float) -> Columns:
        w = np.linspace(self.weights[0], self.weights[-1], 81)
        return {"x": w, "y": self.problem.cost.values(np.column_stack([np.full(len(w), b), w]))}

    def tangent(self, w: float, b: float) -> Columns:
        J, gradient = self.problem.cost.evaluate(np.array([b, w]))
        along = np.array([-1, 1]) * (self.weights[-1] - self.weights[0]) / 6
        return {"x": w + along, "y": J + gradient[1] * along}

    def step(self, w: float, b: float) -> dict[str, float]:
        """One step of w alone, with an α that goes at most half of the way down."""
        cost, theta = self.problem.cost, np.array([b, w])
        alpha = round_down(0.5 / cost.hessian(theta)[1, 1], 1)
        theta[1] -= alpha * cost.evaluate(theta)[1][1]
        return {"alpha": alpha, "next_w": theta[1], "next_J": cost.evaluate(theta)[0]}


def walk(problem: Problem, steps: int, same_scale: bool) -> tuple[Landscape, Columns, float]:
    """The map, descent's path across it, and the cost that it got to."""
    landscape = Landscape(problem, default_pair(problem), same_scale)
    run = problem.descend(None, steps).run
    drawn = np.searchsorted(run.kept, spaced_steps(run.steps, DRAWN_STEPS))
    return landscape, landscape.project(run.thetas[drawn]), float(run.costs[-1])


def leap(landscape: Landscape) -> Columns:
    """From zeros straight to the bottom."""
    return landscape.project(np.outer([0, 1], landscape.problem.optimum))


def standing_start(problem: Problem) -> tuple[tuple[float, ...], float]:
    """A line that is plainly too flat, and an α too small to move it by anything that shows."""
    level = problem.basis.rescale(np.array([problem.examples.y.mean(), 0]))
    start = 0.9 * level + 0.1 * problem.optimum
    return tuple(start.tolist()), 1e-12 * problem.bowl.curvature.limit


def line_readings(problem: Problem, theta: Vector) -> dict[str, Any]:
    b, w = problem.basis.own_units(theta)
    return {"theta": theta, "w": w, "b": b, "J": problem.cost.evaluate(theta)[0]}


def descent_readings(problem: Problem, descent: Descent) -> dict[str, float]:
    costs, curvature = descent.run.costs, problem.bowl.curvature
    return {
        "alpha": descent.run.alpha,
        "first_J": costs[0],
        "second_J": costs[1] if len(costs) > 1 else math.inf,
        "bend": curvature.values[0],
        "limit": curvature.limit,
    }
