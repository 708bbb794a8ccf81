"""Three ways to solve one least squares problem to the same accuracy, timed part by part."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ...common.arrays import Matrix, Vector
from ...solving.agreement import CONVERGED_DIGITS
from ...solving.cost import RowCost
from ...solving.losses import SquaredLoss
from ...textbook.descent import Evaluate, gradient_descent

Clock = Callable[[], float]
Result = TypeVar("Result")

NORMAL_EQUATION = "Normal equation"
ON_ROWS = "Descent on the rows"
ON_SQUARE = "Descent on XᵀX"
ORDERS = {NORMAL_EQUATION: "O(mn² + n³)", ON_ROWS: "O(kmn)", ON_SQUARE: "O(mn² + kn²)"}
# Quick work is repeated and its best time kept, because other programs only ever add time.
REPEATS = 5
QUICK = 0.15


@dataclass(frozen=True)
class Lap:
    """Seconds for each part of the work, on m rows and n features. Descent took k steps."""

    m: int
    n: int
    k: int
    forming: float
    solving: float
    row_steps: float
    square_steps: float
    extrapolated: bool = False

    @property
    def seconds(self) -> dict[str, float]:
        return {
            NORMAL_EQUATION: self.forming + self.solving,
            ON_ROWS: self.row_steps,
            ON_SQUARE: self.forming + self.square_steps,
        }

    def scaled_to(self, m: int, n: int) -> "Lap":
        """Each part grows as its count of operations does, and k stays as it is."""
        rows, features = m / self.m, n / self.n
        return Lap(
            m,
            n,
            self.k,
            forming=self.forming * rows * features**2,
            solving=self.solving * features**3,
            row_steps=self.row_steps * rows * features,
            square_steps=self.square_steps * features**2,
            extrapolated=True,
        )


def correlated_data(m: int, n: int, correlation: float) -> tuple[Matrix, Vector]:
    """Features of unit spread, each with this correlation to the one before it."""
    random = np.random.default_rng(0)
    X = random.standard_normal((n, m)).T
    for j in range(1, n):
        X[:, j] = correlation * X[:, j - 1] + math.sqrt(1 - correlation**2) * X[:, j]
    return X, X @ random.standard_normal(n) + random.standard_normal(m)


def run_lap(X: Matrix, y: Vector, clock: Clock, deadline: float) -> Lap:
    """Descent gets its best α free of charge. Raises TimeoutError once past the deadline."""
    m, n = X.shape
    forming, (square, moment) = _timed(lambda: (X.T @ X, y @ X), clock)
    solving, best = _timed(lambda: np.linalg.solve(square, moment), clock)
    curvatures = np.linalg.eigvalsh(square) / m
    alpha = 2 / (curvatures[0] + curvatures[-1])
    near_enough = (best @ best) / 100.0**CONVERGED_DIGITS

    def descend(evaluate: Evaluate) -> int:
        for k, (theta, _) in enumerate(gradient_descent(evaluate, alpha, np.zeros(n))):
            error = theta - best
            if error @ error <= near_enough:
                return k
            if clock() > deadline:
                break
        raise TimeoutError

    def on_square(theta: Vector) -> tuple[float, Vector]:
        return math.nan, (square @ theta - moment) / m  # Nothing here needs J itself.

    on_rows = RowCost(SquaredLoss(), np.zeros(n), X, y).evaluate
    row_steps, k = _timed(lambda: descend(on_rows), clock)
    square_steps, _ = _timed(lambda: descend(on_square), clock)
    return Lap(m, n, k, forming, solving, row_steps, square_steps)


def _timed(work: Callable[[], Result], clock: Clock) -> tuple[float, Result]:
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < QUICK:
        started = clock()
        result = work()
        times.append(clock() - started)
    return min(times), result
