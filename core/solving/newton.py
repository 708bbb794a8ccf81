"""The fast and careful form of Newton's method, which also knows when there is no minimum."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..common.arrays import EPSILON, Vector
from ..common.reporting import report
from .cost import RowCost
from .hessian import MANY_ROWS, Solve, hessian_solver
from .solution import Minimum

# Ten steps are usual. A hard problem gets more, as far as this much arithmetic allows.
FEWEST_STEPS, MOST_STEPS, MOST_WORK = 60, 400, 3e9
# A step that promises less than this has all but stopped lowering the cost.
STALLED = 1e-10
# A score this far on its right side leaves a doubt that rounds to exactly 0.
CERTAIN = 745


def careful_newton(
    cost: RowCost,
    is_separable: Callable[[], bool],
    start: Vector | None = None,
    *,
    short_cuts: bool = True,
    precision: float = 1e-24,
) -> Minimum:
    """Repeat θ ← θ − H⁻¹∇J until θ settles, or the classes are shown to separate.

    On many rows H is the dear part. With `short_cuts` it comes from a sample at first, and an old
    one serves for as long as it makes quick progress. A few far rows would mislead both.
    """
    short_cuts = short_cuts and cost.m >= MANY_ROWS
    theta, solve = np.zeros(len(cost.penalty)) if start is None else start, None
    if short_cuts:
        theta, solve = _head_start(cost, theta)
    (J, gradient), gain = cost.evaluate(theta), math.inf
    may_separate = not cost.penalised
    allowed = min(max(int(MOST_WORK / cost.m / len(theta) ** 2), FEWEST_STEPS), MOST_STEPS)
    for steps in range(1, allowed + 1):
        report(steps / (steps + 5))
        if solve is None or not short_cuts or gradient @ solve(gradient) > gain / 50:
            solve = hessian_solver(cost, theta)
            stale = False
        else:
            stale = True
        step = solve(gradient)
        gain, last_gain = float(gradient @ step), gain  # Twice the fall in J that it promises.
        last = _is_last_step(gain, last_gain, J, precision)
        creeping = not stale and (last or gain < STALLED) and _moves_a_row(cost, theta, step)
        if may_separate and (creeping or (last and _is_flat(cost, theta))):
            if is_separable():
                return Minimum(theta, J, steps - 1, "separated")
            may_separate = False
        if last and not creeping:
            return Minimum(theta - step, J - gain / 2, steps)

        theta, J, gradient = _advance(
            cost, theta, J, _lengthened(cost, theta, step) if creeping else step
        )
        if not cost.penalised and J * cost.m < math.log(2):  # One wrong row would cost that much.
            return Minimum(theta, J, steps, "separated")
    return Minimum(
        theta, J, allowed, "separated" if may_separate and is_separable() else "unfinished"
    )


def _is_last_step(gain: float, last_gain: float, J: float, precision: float) -> bool:
    """Near the end, each step cuts the gain at least as sharply as the one before."""
    next_gain = gain * gain / last_gain if 0 < last_gain < 1e-6 else gain
    only_rounding_is_left = EPSILON * J > gain >= last_gain
    return next_gain <= precision * J or only_rounding_is_left


def _moves_a_row(cost: RowCost, theta: Vector, step: Vector) -> bool:
    """Where a Newton step moves no score by 1, a minimum exists. Near it, none moves by ½."""
    doubtful = (2 * cost.y - 1) * cost.scores(theta) < CERTAIN
    return bool(np.abs(cost.scores(step))[doubtful].max(initial=0) > 0.5)


def _is_flat(cost: RowCost, theta: Vector) -> bool:
    """Rows far on their right side stop pulling at θ, which can pass for a minimum."""
    if np.abs(cost.scores(theta)).max() < 15:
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


def _head_start(cost: RowCost, theta: Vector) -> tuple[Vector, Solve | None]:
    """A rough fit to a few of the rows, unless θ is one already, and their H."""
    if (sample := cost.thinned()).m > cost.m / 2.5:
        return theta, None
    # A slight penalty keeps the sample from separating where the whole does not.
    sample = replace(sample, penalty=sample.penalty + 0.01)
    if not theta.any():
        rough = careful_newton(sample, lambda: False, precision=1e-3).theta
        others = cost.on_rows(slice(1, None, 1 + cost.m // 2_000))
        if others.evaluate(rough)[0] >= math.log(2):  # No better than zeros.
            return theta, None
        theta = rough
    return theta, hessian_solver(sample, theta)
