"""Newton's method: the exact side of logistic regression, which has no normal equation."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import EPSILON, Vector
from ..common.reporting import report
from .cost import Cost
from .hessian import MANY_ROWS, Solve, hessian_solver
from .separation import Lookout

# Ten steps are usual. A hard problem gets more, as far as this much arithmetic allows.
FEWEST_STEPS, MOST_STEPS, MOST_WORK = 40, 400, 3e9


@dataclass(frozen=True, eq=False)
class NewtonResult:
    theta: Vector
    cost: float
    steps: int
    status: str


def newton(cost: Cost, rank: int | None = None, precision: float = 1e-24) -> NewtonResult:
    """Repeat θ ← θ − H⁻¹∇J, where H = (1/m) XᵀWX and W holds each example's f(1 − f).

    Each step solves a weighted normal equation. `rank` is that of X, where it is not full.
    """
    theta, solve = _head_start(cost, rank)
    J, gradient = cost.evaluate(theta)
    lookout, gain = Lookout(cost, rank), math.inf
    allowed = min(max(int(MOST_WORK / cost.m / len(theta) ** 2), FEWEST_STEPS), MOST_STEPS)
    for steps in range(1, allowed + 1):
        report(steps / (steps + 5))
        # On many rows H is the dear part, so an old one serves while it makes quick progress.
        if solve is None or cost.m < MANY_ROWS or gradient @ solve(gradient) > gain / 50:
            solve = hessian_solver(cost, theta, rank)
            if lookout.is_running_away(solve(gradient), gradient):
                return NewtonResult(theta, J, steps - 1, "separated")
        step = solve(gradient)
        gain, last_gain = float(gradient @ step), gain  # Twice the fall in J that it promises.
        if _is_last_step(gain, last_gain, J, precision):
            status = "separated" if lookout.is_false_minimum(theta) else "converged"
            return NewtonResult(theta - step, J - gain / 2, steps, status)

        theta, J, gradient = _backtrack(cost, theta, J, step)
        if lookout.has_every_row_right(J):
            return NewtonResult(theta, J, steps, "separated")
    return NewtonResult(theta, J, allowed, "separated" if lookout.search() else "unfinished")


def _is_last_step(gain: float, last_gain: float, J: float, precision: float) -> bool:
    """Near the end, each step cuts the gain at least as sharply as the one before."""
    next_gain = gain * gain / last_gain if 0 < last_gain < 1e-6 else gain
    only_rounding_is_left = EPSILON * J > gain >= last_gain
    return next_gain <= precision * J or only_rounding_is_left


def _backtrack(cost: Cost, theta: Vector, J: float, step: Vector) -> tuple[Vector, float, Vector]:
    """Take the step, halving it for as long as it would raise the cost."""
    for _ in range(60):
        new_J, gradient = cost.evaluate(theta - step)
        if new_J <= J * (1 + 1e-12) + 4 * EPSILON:
            return theta - step, new_J, gradient
        step = step / 2
    return theta, *cost.evaluate(theta)


def _head_start(cost: Cost, rank: int | None) -> tuple[Vector, Solve | None]:
    """Zeros; or, on many rows, a rough fit to a few of them and its H, which save full passes."""
    zeros = np.zeros(cost.X.shape[1])
    if cost.m < MANY_ROWS or (sample := cost.thinned()).m > cost.m / 2.5:
        return zeros, None
    # A slight penalty keeps the sample from separating where the whole does not.
    sample = replace(sample, penalty=cost.penalty + 0.01 / sample.m)
    theta = newton(sample, rank, precision=1e-3).theta
    others = cost.on_rows(slice(1, None, 1 + cost.m // 2_000))
    if others.evaluate(theta)[0] >= math.log(2):  # No better than zeros.
        return zeros, None
    return theta, hessian_solver(sample, theta, rank)
