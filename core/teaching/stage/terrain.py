"""The cost over two parameters: shaded rings from above, or a bowl, with descent's path."""

import math
from dataclasses import dataclass

import numpy as np

from ...common.arrays import Matrix, Vector
from ...common.lazy import lazy
from ...common.wording import number
from ...solving.curvature import Curvature
from ...solving.problem import Problem
from ..pictures.landscape import Landscape
from .effects import effects
from .reel import Reel
from .window import FARTHEST, MOST_WIDENING, SPAN, Drawing, Window

RINGS, RAYS, SOUNDINGS = 13, 48, 9
MESH = 21
START_DIGITS = 6


@dataclass(frozen=True, eq=False)
class Plane:
    """θ @ `reading` is its place on the map. Each row of `moves` shifts that by 1 along an axis."""

    reading: Matrix
    moves: Matrix

    @classmethod
    def of(cls, problem: Problem, pair: tuple[int, int], scaled: bool) -> "Plane":
        unit = np.eye(problem.basis.size)
        reading = (unit if scaled else problem.basis.own_units(unit))[:, list(pair)]
        return cls(reading, np.linalg.inv(reading[list(pair)]) @ unit[list(pair)])

    def moved(self, theta: Vector, places: np.ndarray) -> np.ndarray:
        """θ with the pair changed so that it falls at each of these places."""
        return theta + (places - theta @ self.reading) @ self.moves


def as_start(theta: Vector) -> tuple[float, ...]:
    """Short enough for a link."""
    return tuple(float(f"{value:.{START_DIGITS}g}") for value in theta)


def telling_pair(problem: Problem) -> tuple[int, int]:
    """w across and b up for a line; otherwise the two weights with the largest effects."""
    if problem.basis.size == 2:
        return 1, 0
    first, second = sorted(1 + np.argsort(-effects(problem), kind="stable")[:2])
    return int(first), int(second)


@dataclass(frozen=True, eq=False)
class Terrain:
    """A slice through the exact solution, in the data's own units unless `scaled`.

    It is seen `through` a window, or else through one that suits a descent from zeros.
    """

    problem: Problem
    pair: tuple[int, int]
    scaled: bool = False
    through: Window | None = None

    @lazy
    def plane(self) -> Plane:
        return Plane.of(self.problem, self.pair, self.scaled)

    @lazy
    def lowest(self) -> Vector:
        return self.problem.optimum @ self.plane.reading

    @lazy
    def _landscape(self) -> Landscape:
        return Landscape(self.problem, self.pair)

    def costs(self, places: np.ndarray) -> np.ndarray:
        weights = (places.reshape(-1, 2) - self.lowest) @ self.plane.moves[:, list(self.pair)]
        return self._landscape.costs(self._landscape.lowest + weights).reshape(places.shape[:-1])

    def _heights(self, places: np.ndarray) -> np.ndarray:
        """How far the cost is above that at the middle."""
        with np.errstate(all="ignore"):
            return np.maximum(np.nan_to_num(self.costs(places) - self.costs(self.lowest)), 0)

    @property
    def _curvature(self) -> Curvature:
        bowl = self.problem.bowl
        return bowl.curvature_at_minimum if bowl.yardstick else bowl.curvature

    @lazy
    def _bend(self) -> Matrix:
        """Rows whose square is the curvature across the map."""
        curvature = self._curvature
        return np.sqrt(curvature.values)[:, None] * curvature.directions @ self.plane.moves.T

    @lazy
    def window(self) -> Window:
        """It has room for a descent from zeros and for its overshoot, whatever α is."""
        if self.through and self.through.holds(self.lowest):
            return self.through
        curvature, error = self._curvature, -self.problem.optimum
        on_the_way = curvature.error_after(
            np.logspace(0, 11, 12, base=4).round(), curvature.limit / 4, error
        )
        overshoot = curvature.error_after(np.ones(1), 0.95 * curvature.limit, error)
        errors = np.vstack([0 * error, error, on_the_way, overshoot])
        places = self.lowest + errors @ self.plane.reading
        low, high = places.min(axis=0), places.max(axis=0)

        # Neither axis is stretched much more than the other, so a round bowl looks round.
        steepness = np.hypot.reduce(self._bend, axis=0)
        steepness = np.where(steepness > 0, steepness, steepness.max() or 1.0)
        rise = ((high - low) * steepness).max()
        natural = self.problem.family.natural_size(self.problem.design)
        reach = 0.64 * np.maximum(high - low, 0.8 * max(rise, 0.1 * natural) / steepness)
        low, high = (low + high) / 2 - reach, (low + high) / 2 + reach
        return Window((low[0], high[0]), (low[1], high[1]))

    def window_for(self, reel: Reel, bowl: bool) -> Window:
        """With room for where this descent starts and swings. A bowl is centred on its bottom."""
        with np.errstate(all="ignore"):
            start, swings = (
                thetas @ self.plane.reading for thetas in (reel.thetas[:1], reel.swings)
            )
        window = self.window.widened(start).widened(swings, MOST_WIDENING)
        if not bowl:
            return window
        reach = np.maximum(self.lowest - window.corner, window.corner + window.size - self.lowest)
        low, high = self.lowest - reach, self.lowest + reach
        return Window((low[0], high[0]), (low[1], high[1]))

    def _grid(self, size: int) -> np.ndarray:
        sides = np.linspace(*self.window.x, size), np.linspace(*self.window.y, size)
        return np.stack(np.meshgrid(*sides), axis=-1)

    @lazy
    def _top(self) -> float:
        """A convex cost is highest at a corner."""
        return float(self._heights(self._grid(2)).max()) or 1.0

    @lazy
    def _rings(self) -> tuple[Vector, np.ndarray]:
        """Each ring's height as a share of the top, and its points. The outermost is first.

        A convex cost only rises on the way out from its minimum, so a ray meets each ring once.
        The rays are stretched to the bowl's shape, or they would miss a thin valley.
        """
        size = self.window.size
        bend = np.vstack([self._bend * size, np.zeros(2)])
        _, steep, axes = np.linalg.svd(bend / (np.abs(bend).max() or 1), full_matrices=False)
        stretch = 1 / np.maximum(steep / (steep[0] or 1), 2e-3)
        corners = (self._grid(2).reshape(-1, 2) - self.lowest) / size
        farthest = 1.05 * np.hypot(*(corners @ axes.T / stretch).T).max()
        angles = np.linspace(0, 2 * np.pi, RAYS, endpoint=False)
        rays = (np.column_stack([np.cos(angles), np.sin(angles)]) * stretch) @ axes * size

        radii = farthest * np.linspace(0.1, 1, SOUNDINGS) ** 2.5
        heights = self._heights(self.lowest + radii[:, None] * rays[:, None]) / self._top
        rising = np.log(np.maximum.accumulate(np.maximum(heights, 1e-30), axis=1))
        # In a thin valley the inner rings crowd together, so that some of them close in view.
        crowding = min(2.6 + 1.5 * math.log10(stretch[1]), 5.0)
        levels = (np.arange(RINGS, 0, -1) / (RINGS + 1)) ** crowding
        reached = np.exp([np.interp(np.log(levels), ray, np.log(radii)) for ray in rising])
        return levels, self.lowest + reached.T[:, :, None] * rays

    def _place(self, places: np.ndarray) -> list:
        """One that is far outside is pulled in along its direction, which keeps the path's aim."""
        with np.errstate(all="ignore"):
            away = np.nan_to_num((places - self.lowest) / self.window.size)
            away /= np.maximum(1, np.abs(away).max(axis=-1, keepdims=True) / (FARTHEST - 1))
        near = self.lowest + away * self.window.size
        return self.window.place(near[..., 0], near[..., 1])

    def _lift(self, heights: np.ndarray) -> list:
        return np.rint(SPAN * np.minimum(heights / self._top, FARTHEST)).astype(int).tolist()

    def drawing(self, reel: Reel, symbols: list[str], bowl: bool = False) -> Drawing:
        """`symbols` names every parameter."""
        levels, rings = self._rings
        with np.errstate(all="ignore"):
            path = reel.thetas @ self.plane.reading
        across, up = (symbols[j] for j in self.pair)
        drawing = self.window.axes(*(self.title(j, symbols[j]) for j in self.pair)) | {
            "symbols": [across, up],
            "rings": self._place(rings),
            "lowest": self._place(self.lowest[None]),
            "path": self._place(path),
            "readings": [
                [f"{across} = {number(x)},", f"{up} = {number(y)}"] for x, y in path[reel.stops]
            ],
            "note": self._note(bowl),
        }
        if bowl:
            drawing["heights"] = {
                "mesh": self._lift(self._heights(self._grid(MESH))),
                "rings": self._lift(levels * self._top),
                "path": self._lift(self._heights(path)),
            }
        return drawing

    def title(self, j: int, symbol: str) -> str:
        return f"{symbol}{', scaled' if self.scaled else ''}: {self.problem.exact.names[j]}"

    def _note(self, bowl: bool) -> str:
        problem = self.problem
        cross = "one exact solution of many" if problem.many_solutions else "the exact solution"
        if problem.exact.status != "converged":
            cross = f"where {problem.exact.method} stopped"
        shows = "Height is cost. Drag to turn it." if bowl else "Rings join equal costs."
        usual = bowl and problem.exact.status == "converged" and not problem.many_solutions
        note = shows if usual else f"{shows} The cross is {cross}."
        if problem.basis.size > 2:
            others = "parameters" if problem.scaling == "none" else "scaled parameters"
            note = f"The cross is {cross}. The other {others} are held there."
        rows = self._landscape.cost.m
        return note if rows == problem.examples.m else f"{note} Drawn from {rows:,} rows."
