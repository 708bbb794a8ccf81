"""The cost as a map over two of the parameters."""

from dataclasses import dataclass

import numpy as np

from ...common.arrays import Matrix, Vector
from ...common.lazy import lazy
from ...common.wording import sentences
from ...solving.cost import Cost, RowCost
from ...solving.problem import Problem
from .contours import Columns, contour_lines

MOST_ROWS = 1_000
RINGS = 9


@dataclass(frozen=True, eq=False)
class Landscape:
    """A slice through the exact solution: the `pair` of parameters varies, and the rest stay.

    The window shows θ = 0 and the minimum. With `same_scale`, a unit is equally long on both
    axes, so a narrow valley looks as narrow as descent finds it.
    """

    problem: Problem
    pair: tuple[int, int]
    same_scale: bool = False

    @property
    def lowest(self) -> Vector:
        return self.problem.optimum[list(self.pair)]

    @lazy
    def cost(self) -> Cost:
        """A cost that reads every row is too slow to map, so a long table is sampled."""
        problem, cost = self.problem, self.problem.cost
        if not isinstance(cost, RowCost) or problem.family.is_quadratic or cost.m <= MOST_ROWS:
            return cost
        # Evenly spaced by class and score, the sample keeps the balance of the classes.
        order = np.lexsort((problem.scores(problem.exact), cost.y))
        return cost.on_rows(order[(2 * np.arange(MOST_ROWS) + 1) * cost.m // (2 * MOST_ROWS)])

    @property
    def note(self) -> str:
        problem = self.problem
        cross = "one of the exact solutions" if problem.many_solutions else "the exact solution"
        if problem.exact.status != "converged":
            cross = f"where {problem.exact.method} stopped"
        notes = [f"Each contour joins points of equal cost, and the blue cross is {cross}."]
        if problem.basis.size > 2:
            notes.append(
                "The map is a slice, with the other parameters as they are at the cross, so the "
                "path is its shadow and need not cross the contours squarely."
            )
        if problem.scaling != "none":
            notes.append("Its axes are the scaled features' weights, which are what descent moves.")
        if self.cost is not problem.cost:
            notes.append(f"The contours come from a sample of {self.cost.m:,} rows.")
        return sentences(*notes)

    @lazy
    def _bend(self) -> Matrix:
        """Rows whose square is the greatest curvature within the slice."""
        curvature = self.problem.bowl.curvature
        return np.sqrt(curvature.values)[:, None] * curvature.directions[:, list(self.pair)]

    @lazy
    def window(self) -> Matrix:
        """The least and greatest value on each axis, one axis a row."""
        steepness = np.ones(2) if self.same_scale else np.hypot.reduce(self._bend, axis=0)
        steepness = np.abs(np.where(steepness != 0, steepness, np.abs(steepness).max() or 1))
        reach = 1.15 * (np.abs(self.lowest * steepness).max() or 1.0) / steepness
        return np.column_stack([0.75 * self.lowest - reach, 0.75 * self.lowest + reach])

    def costs(self, points: Matrix) -> Vector:
        thetas = np.tile(self.problem.optimum, (len(points), 1))
        thetas[:, list(self.pair)] = points
        with np.errstate(all="ignore"):
            return self.cost.values(thetas)

    @lazy
    def contours(self) -> Columns:
        """Traced on rings stretched to the bowl's shape: a square grid would miss a thin valley."""
        width = self.window[:, 1] - self.window[:, 0]
        bend = np.vstack([self._bend * width, np.zeros(2)])
        _, steep, axes = np.linalg.svd(bend / (np.abs(bend).max() or 1), full_matrices=False)
        stretch = 1 / np.maximum(steep / (steep[0] or 1), 1e-3)
        angles = np.linspace(0, 2 * np.pi, 65)
        ring = (np.column_stack([np.cos(angles), np.sin(angles)]) * stretch) @ axes * width
        radii = np.linspace(0, 1, 2 * RINGS + 2) ** 1.7
        points = self.lowest + radii[:, None, None] * ring
        J = self.costs(points.reshape(-1, 2)).reshape(points.shape[:2])
        levels = np.median(J[2:-1:2], axis=1)
        return contour_lines(points[..., 0], points[..., 1], J, levels[np.isfinite(levels)])

    def project(self, thetas: Matrix) -> Columns:
        """Where each θ falls on the map. One far outside is pulled in, along its direction."""
        width = self.window[:, 1] - self.window[:, 0]
        away = (thetas[:, list(self.pair)] - self.lowest) / width
        away /= np.maximum(1, np.abs(away).max(axis=1, keepdims=True) / 20)
        x, y = (self.lowest + away * width).T
        return {"x": x, "y": y, "order": np.arange(len(thetas))}


def default_pair(problem: Problem) -> tuple[int, int]:
    """w across and b up for a line; otherwise the first two weights."""
    return (1, 0) if problem.basis.size == 2 else (1, 2)
