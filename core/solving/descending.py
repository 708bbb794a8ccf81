"""Sending a descent down a bowl: how many steps it gets, and what its ending means."""

import numpy as np

from ..common.arrays import Vector
from .agreement import CONVERGED_DIGITS
from .bowl import Bowl
from .cost import TextbookCost
from .family import family_of
from .methods import Method
from .run import Progress, Run, follow
from .solution import Solution, Status

# An open-ended descent takes at most this many cheap steps, and fewer dear ones.
PATIENCE = 400_000
CELLS_PER_CHEAP_STEP = 5_000


def step_price(bowl: Bowl) -> int:
    """How many of the cheapest steps one of these is worth."""
    return (
        family_of(bowl.design.examples.target).step_price + bowl.cost.cells // CELLS_PER_CHEAP_STEP
    )


def descend(
    bowl: Bowl,
    method: Method,
    alpha: float | None,
    iterations: int | None,
    start: Vector | None,
    patience: int,
    progress: Progress | None,
) -> tuple[Solution, Run]:
    safe_alpha, price = method.safe_alpha(bowl.curvature), step_price(bowl)
    alpha = safe_alpha if alpha is None else alpha
    start = np.zeros(bowl.basis.size) if start is None else start
    steps = iterations
    if steps is None:
        steps = max(patience // price, 1_000) * method.patience
        if method.steps_for(bowl.steps_needed(alpha, start)) > 1.5 * steps:
            # It will not get there, so only show the way.
            steps = max(steps // (40 * method.patience), 300)

    run = follow(
        method,
        bowl.cost.evaluate,
        alpha,
        start,
        int(steps),
        bowl.yardstick,
        stop_on_arrival=iterations is None,
        largest_batch=max(8_192 // price, 8),
        progress=progress,
    )
    theta, seconds = run.thetas[-1], bowl.design.seconds + run.seconds
    with np.errstate(all="ignore"):
        coefficients = bowl.basis.own_units(theta)
    ending = run.costs[-1], run.steps, _status(bowl, run), seconds
    return Solution(
        bowl.basis, theta, coefficients, *ending, isinstance(bowl.cost, TextbookCost)
    ), run


def _status(bowl: Bowl, run: Run) -> Status:
    if bowl.exact.status == "separated":
        return "separated"
    if run.digits >= CONVERGED_DIGITS and not run.blew_up:
        return "converged"
    alpha = run.alpha / run.method.reach
    if alpha < bowl.curvature.limit * (1 - 1e-12):
        return "unfinished"
    # A limit that is only a bound may be forgiven, because the cost flattens on the way down.
    hopeless = not bowl.curvature.is_bound or alpha >= bowl.curvature_at_minimum.limit
    return "diverged" if hopeless or run.blew_up or run.climbing else "unfinished"
