"""Newton's method: the exact side of logistic regression, which has no normal equation."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from .arrays import EPSILON, Matrix, Vector, triangular_factor
from .cost import Cost
from .heartbeat import beat
from .separation import is_separable, separates

# Ten steps are usual. A hard problem gets more, as far as this much arithmetic allows.
FEWEST_STEPS, MOST_STEPS, MOST_WORK = 40, 400, 3e9
MANY_ROWS = 4_000

Solve = Callable[[Vector], Vector]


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
    can_separate = not cost.penalised
    gain = math.inf  # Twice the fall in J that a step promises.
    allowed = min(max(int(MOST_WORK / cost.m / len(theta) ** 2), FEWEST_STEPS), MOST_STEPS)
    for steps in range(1, allowed + 1):
        beat(steps / (steps + 5))
        # On many rows H is the dear part, so an old one serves while it makes quick progress.
        fresh = solve is None or cost.m < MANY_ROWS or gradient @ solve(gradient) > gain / 50
        if fresh or solve is None:
            solve = hessian_solver(cost, theta, rank)
        step = solve(gradient)
        gain, last_gain = float(gradient @ step), gain

        if can_separate and fresh and gain < 1e-10 and _moves_a_score(cost, step):
            # The cost has stopped falling but some example's score has not: suspicious.
            if separates(cost.X, cost.y, -step) or is_separable(cost.X, cost.y):
                return NewtonResult(theta, J, steps - 1, "separated")
            can_separate = False
        # Each step cuts the gain about as sharply as the one before, or more so.
        next_gain = gain * gain / last_gain if 0 < last_gain < 1e-6 else gain
        if next_gain <= precision * J or EPSILON * J > gain >= last_gain:
            if (
                can_separate
                and _has_flat_direction(cost, theta, rank)
                and is_separable(cost.X, cost.y)
            ):
                return NewtonResult(theta, J, steps, "separated")
            return NewtonResult(theta - step, J - gain / 2, steps, "converged")

        theta, J, gradient = _backtrack(cost, theta, J, step)
        if can_separate and J * cost.m < math.log(2):
            # One example on the wrong side would cost log 2 by itself, so there is none.
            return NewtonResult(theta, J, steps, "separated")
    separated = can_separate and is_separable(cost.X, cost.y)
    return NewtonResult(theta, J, allowed, "separated" if separated else "unfinished")


def hessian_solver(cost: Cost, theta: Vector, rank: int | None = None) -> Solve:
    """A function that turns a gradient into the Newton step H⁻¹∇J."""
    # H only steers; the gradient decides where the steps end. So on many rows, where half
    # the precision is twice as quick, that is tried first.
    precisions: list[tuple[type, float]] = [(np.float32, 1e3)] if cost.m >= MANY_ROWS else []
    precisions.append((np.float64, 1e10))
    for dtype, worst_condition in precisions if rank is None else []:
        with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
            H = cost.hessian(theta, dtype)
            size = np.sqrt(H.diagonal())
            lower = np.linalg.cholesky(H / size / size[:, None])
            if lower.diagonal().min() ** -2 < worst_condition:
                return partial(_times_square, np.linalg.inv(lower) / size)

    # H is nearly singular, so work from the weighted rows, which hold twice its digits.
    rows = np.vstack([cost.weighted_rows(theta), cost.penalty_rows()])
    size = np.abs(rows).max(axis=0) if rank is None else np.ones(len(theta))
    size[size == 0] = 1
    _, singular, Vt = np.linalg.svd(triangular_factor(rows / size), full_matrices=False)
    kept = np.flatnonzero(singular[:rank] > 1e-14 * singular[0])
    return partial(_times_square, Vt[kept] / singular[kept, None] / size)


def _times_square(root: Matrix, gradient: Vector) -> Vector:
    """H⁻¹∇J, where H⁻¹ = rootᵀ root."""
    return root.T @ (root @ gradient)


def _backtrack(cost: Cost, theta: Vector, J: float, step: Vector) -> tuple[Vector, float, Vector]:
    """Take the step, halving it for as long as it would raise the cost."""
    for _ in range(60):
        new_J, gradient = cost.evaluate(theta - step)
        if new_J <= J * (1 + 1e-12) + 4 * EPSILON:
            return theta - step, new_J, gradient
        step = step / 2
    return theta, *cost.evaluate(theta)


def _moves_a_score(cost: Cost, step: Vector) -> bool:
    """A Newton step that changes every z by less than 1 proves that a minimum exists."""
    return bool(np.abs(cost.X @ step).max() > 0.5)


def _has_flat_direction(cost: Cost, theta: Vector, rank: int | None) -> bool:
    """Rows far on their right side stop pulling at θ, so separation can look like a minimum."""
    if np.abs(cost.X @ theta).max() < 15:
        return False
    sample = cost.on_rows(slice(None, None, max(1, _stride(cost))))
    return bool(np.linalg.eigvalsh(sample.hessian(theta))[-(rank or len(theta))] < 1e-7)


def _stride(cost: Cost) -> int:
    """Taking every so-many-th row still leaves about 50 for each parameter."""
    return min(cost.m // (50 * cost.X.shape[1]), 11)


def _head_start(cost: Cost, rank: int | None) -> tuple[Vector, Solve | None]:
    """Zeros; or, on many rows, a rough fit to a few of them and its H, which save full passes."""
    zeros = np.zeros(cost.X.shape[1])
    stride = _stride(cost)
    if cost.m < MANY_ROWS or stride < 3:
        return zeros, None
    sample = cost.on_rows(slice(None, None, stride))
    # A slight penalty keeps the sample from separating where the whole does not.
    sample = replace(sample, penalty=cost.penalty + 0.01 / sample.m)
    theta = newton(sample, rank, precision=1e-3).theta
    others = cost.on_rows(slice(1, None, 1 + cost.m // 2_000))
    if others.evaluate(theta)[0] >= math.log(2):  # No better than zeros.
        return zeros, None
    return theta, hessian_solver(sample, theta, rank)
