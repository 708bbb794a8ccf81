"""The fast and careful form of Newton's method, which also knows when there is no minimum."""

import math
from collections.abc import Callable

import numpy as np

from ..common.arrays import EPSILON, Vector
from ..common.reporting import report
from .cost import RowCost
from .hessian import MANY_ROWS, Solve, corrected, hessian_solver, is_dear
from .solution import Minimum, Status

# Ten Hessians are usual. A hard problem gets more, as far as this much arithmetic allows.
FEWEST_HESSIANS, MOST_HESSIANS, MOST_WORK = 60, 400, 3e9
# A step that promises less than this has all but stopped lowering the cost.
STALLED = 1e-10
# A score this far on its right side leaves a doubt that rounds to exactly 0.
CERTAIN = 745
# A score this far from 0 leaves its row almost no pull on θ.
CONFIDENT = 15
# A step that cuts the promise by this factor has no need of a new H.
QUICK = 50


def careful_newton(
    cost: RowCost,
    is_separable: Callable[[], bool],
    start: Vector | None = None,
    solve: Solve | None = None,
    *,
    short_cuts: bool = True,
    precision: float | None = None,
) -> Minimum:
    """Repeat θ ← θ − H⁻¹∇J until θ settles, or the classes are shown to separate.

    With `short_cuts`, a dear H is kept and corrected for as long as that is the quicker way, and
    `solve` may give a rough one to begin with. A few far rows would mislead both.
    """
    theta = np.zeros(len(cost.penalty)) if start is None else start
    (J, gradient), gain = cost.evaluate(theta), math.inf
    short_cuts, may_separate = short_cuts and is_dear(*cost.X.shape), not cost.penalised
    precision = precision or (1e-26 if cost.m >= MANY_ROWS or not short_cuts else 1e-30)
    price = 1 + len(theta) // 25  # Of H, in gradients.
    allowed = min(max(MOST_WORK / cost.m / len(theta) ** 2, FEWEST_HESSIANS), MOST_HESSIANS)
    steps = hessians = age = 0
    while hessians < allowed:
        steps += 1
        report(steps / (steps + 8))
        last_gain, stale, last = gain, False, False
        if solve and short_cuts:
            step = solve(gradient)
            gain = float(gradient @ step)  # Twice the fall in J that the step promises.
            last = _next_gain(gain, last_gain, is_rough=not hessians) <= precision * J
            if last:  # A rough H cannot tell that confident rows have left some direction flat.
                stale = hessians > 0 or not _is_confident(cost, theta)
            else:
                stale = gain < last_gain / QUICK or (age < price and gain > 0)
        if not (solve and stale):
            solve, hessians, age = hessian_solver(cost, theta), hessians + 1, 0
            step = solve(gradient)
            gain = float(gradient @ step)
            only_rounding_is_left = EPSILON * J > gain >= last_gain
            last = _next_gain(gain, last_gain) <= precision * J or only_rounding_is_left

        creeping = not stale and (last or gain < STALLED) and _moves_a_row(cost, theta, step)
        if may_separate and (creeping or (last and hessians and _is_flat(cost, theta))):
            if is_separable():
                return Minimum(theta, J, steps - 1, "separated")
            may_separate = False
        if last and not creeping:
            return Minimum(theta - step, J - gain / 2, steps)

        new_theta, J, new_gradient = _advance(
            cost, theta, J, _lengthened(cost, theta, step) if creeping else step
        )
        if short_cuts:
            solve = corrected(solve, new_theta - theta, new_gradient - gradient)
        theta, gradient, age = new_theta, new_gradient, age + 1
        if not cost.penalised and J * cost.m < math.log(2):  # One wrong row would cost that much.
            return Minimum(theta, J, steps, "separated")
    status: Status = "separated" if may_separate and is_separable() else "unfinished"
    return Minimum(theta, J, steps, status)


def _next_gain(gain: float, last_gain: float, is_rough: bool = False) -> float:
    """Near the end, each step cuts the gain about as sharply as the one before, or more."""
    sharpest = 1e-4 if is_rough else 1e-8
    return gain * max(gain / last_gain, sharpest) if 0 < last_gain < 1e-6 else abs(gain)


def _is_confident(cost: RowCost, theta: Vector) -> bool:
    z = cost.scores(theta)
    return not max(z.max(), -z.min()) < CONFIDENT


def _moves_a_row(cost: RowCost, theta: Vector, step: Vector) -> bool:
    """Where a Newton step moves no score by 1, a minimum exists. Near it, none moves by ½."""
    doubtful = (2 * cost.y - 1) * cost.scores(theta) < CERTAIN
    return bool(np.abs(cost.scores(step))[doubtful].max(initial=0) > 0.5)


def _is_flat(cost: RowCost, theta: Vector) -> bool:
    """Rows far on their right side stop pulling at θ, which can pass for a minimum."""
    if not _is_confident(cost, theta):
        return False
    H = cost.thinned().hessian(theta)
    return not (np.isfinite(H).all() and np.linalg.eigvalsh(H)[0] > 1e-7)


def _lengthened(cost: RowCost, theta: Vector, step: Vector) -> Vector:
    """A far row holds each step to 1 in its own score. Double it while that is still downhill."""
    for _ in range(10):
        if not cost.evaluate(theta - 2 * step)[1] @ step > 0:
            break
        step = 2 * step
    return step


def _advance(cost: RowCost, theta: Vector, J: float, step: Vector) -> tuple[Vector, float, Vector]:
    """Take the step, halving it for as long as it would raise the cost."""
    for _ in range(1_000):
        new_J, gradient = cost.evaluate(theta - step)
        if new_J <= J * (1 + 1e-12) + 4 * EPSILON:
            return theta - step, new_J, gradient
        step = step / (2 if new_J < 1e6 else 1_024)
    return theta, *cost.evaluate(theta)
