"""Newton's method: the exact side of logistic regression, which has no normal equation."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .arrays import EPSILON, Vector
from .cost import Cost
from .separation import is_separable, separates

MOST_STEPS = 100
MANY_ROWS = 4_000
WORST_CONDITION = 1e10


@dataclass(frozen=True, eq=False)
class NewtonResult:
    theta: Vector
    cost: float
    steps: int
    status: str


def newton(cost: Cost, rank: int | None = None, precision: float = 1e-26) -> NewtonResult:
    """Repeat θ ← θ − H⁻¹∇J, where H = (1/m) XᵀWX and W holds each example's f(1 − f).

    Each step solves a weighted normal equation. `rank` is that of X, where it is not full.
    """
    theta = _head_start(cost, rank)
    J, gradient = cost.evaluate(theta)
    can_separate = not cost.penalty.any()
    gain = last_gain = math.inf
    for steps in range(1, MOST_STEPS + 1):
        # Close to the minimum H hardly changes, and on many rows it is the dear part.
        if cost.m < MANY_ROWS or not gain < min(1e-3 * J, last_gain / 100):
            solve = hessian_solver(cost, theta, rank)
        step = solve(gradient)
        gain, last_gain = gradient @ step, gain  # Twice the fall in J that the step promises.

        if can_separate and gain < 1e-10 and _moves_a_score(cost, step):
            # The cost has stopped falling but some example's score has not: suspicious.
            if separates(cost.X, cost.y, -step) or is_separable(cost.X, cost.y):
                return NewtonResult(theta, J, steps - 1, "separated")
            can_separate = False
        # Each step cuts the gain at least as sharply as the one before.
        next_gain = gain * gain / last_gain if 0 < last_gain < 1e-6 else gain
        if next_gain < precision * J or EPSILON * J > gain >= last_gain:
            return NewtonResult(theta - step, J - gain / 2, steps, "converged")

        theta, J, gradient = _backtrack(cost, theta, J, step)
        if can_separate and J * cost.m < math.log(2):
            # One example on the wrong side would cost log 2 by itself, so there is none.
            return NewtonResult(theta, J, steps, "separated")
    separated = can_separate and is_separable(cost.X, cost.y)
    return NewtonResult(theta, J, MOST_STEPS, "separated" if separated else "unfinished")


def hessian_solver(
    cost: Cost, theta: Vector, rank: int | None = None
) -> Callable[[Vector], Vector]:
    """A function that turns a gradient into the Newton step H⁻¹∇J."""
    if rank is None:
        with np.errstate(all="ignore"):
            H = cost.hessian(theta)
            size = np.sqrt(H.diagonal())
            H = H / size / size[:, None]
        try:
            if np.linalg.cholesky(H).diagonal().min() ** -2 < WORST_CONDITION:
                return lambda gradient: np.linalg.solve(H, gradient / size) / size
        except np.linalg.LinAlgError:
            pass

    # H is nearly singular, so work from the weighted rows, which hold twice its digits.
    rows = np.vstack([cost.weighted_rows(theta), cost.penalty_rows()])
    size = np.abs(rows).max(axis=0) if rank is None else np.ones(len(theta))
    size[size == 0] = 1
    _, singular, Vt = np.linalg.svd(np.linalg.qr(rows / size, mode="r"), full_matrices=False)
    kept = np.flatnonzero(singular[:rank] > 1e-14 * singular[0])
    root = Vt[kept] / singular[kept, None] / size
    return lambda gradient: root.T @ (root @ gradient)


def _backtrack(cost: Cost, theta: Vector, J: float, step: Vector) -> tuple[Vector, float, Vector]:
    """Take the step, halving it for as long as it would raise the cost."""
    for _ in range(60):
        new_J, gradient = cost.evaluate(theta - step)
        if new_J <= J * (1 + 1e-12):
            return theta - step, new_J, gradient
        step = step / 2
    return theta, *cost.evaluate(theta)


def _moves_a_score(cost: Cost, step: Vector) -> bool:
    """A Newton step that changes every z by less than 1 proves that a minimum exists."""
    return bool(np.abs(cost.X @ step).max() > 0.5)


def _head_start(cost: Cost, rank: int | None) -> Vector:
    """Zeros; or, on many rows, a rough fit to a few of them, which saves most full passes."""
    zeros = np.zeros(cost.X.shape[1])
    stride = min(cost.m // (50 * len(zeros)), 11)
    if cost.m < MANY_ROWS or stride < 3:
        return zeros
    sample = cost.on_rows(slice(None, None, stride))
    # A slight penalty keeps the sample from separating where the whole does not.
    steadied = Cost(sample.X, sample.y, cost.loss, cost.penalty + 0.01 / sample.m, sample.m)
    theta = newton(steadied, rank, precision=1e-4).theta
    others = cost.on_rows(slice(1, None, 3 * stride))
    return theta if others.evaluate(theta)[0] < math.log(2) else zeros
