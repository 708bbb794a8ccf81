"""Which form of Newton's method finds a logistic minimum, and where it starts."""

from dataclasses import replace

import numpy as np

from ..common.arrays import BLOCK_CELLS, Matrix, Vector
from ..common.reporting import between, stage
from ..design.design import Design
from .cost import RowCost
from .hessian import Solve, by_cholesky, is_dear
from .metrics import log_odds
from .newton import careful_newton
from .separation import is_separable
from .solution import Minimum
from .together import MOST_TOGETHER, newton_together

WORTH_SAMPLING = 20_000


def logistic_minima(
    design: Design, cost: RowCost, penalties: Matrix, mix: Matrix | None, start: Vector | None
) -> list[Minimum]:
    """The lowest point of the safest basis's cost under each penalty, as v where θ = mix @ v."""
    cost, short_cuts = cost if mix is None else cost.mixed(mix), not design.is_lopsided
    start = None if start is None else _unmixed(start, mix)
    found = _together(cost, penalties) if short_cuts else {}
    for i, penalty in enumerate(penalties):
        if i not in found:
            cost, solve = replace(cost, penalty=penalty), None
            with stage(i, len(penalties)):
                if start is None and short_cuts and is_dear(*cost.X.shape):
                    start, solve = _head_start(design, cost, mix)
                found[i] = careful_newton(
                    cost, lambda: is_separable(design), start, solve, short_cuts=short_cuts
                )
        # The next penalty is usually a neighbour of this one.
        start = found[i].theta if found[i].status == "converged" else None
    return [found[i] for i in range(len(penalties))]


def _unmixed(theta: Vector, mix: Matrix | None) -> Vector:
    return theta if mix is None else np.asarray(np.linalg.lstsq(mix, theta)[0], float)


def _together(cost: RowCost, penalties: Matrix) -> dict[int, Minimum]:
    """By its place, each minimum that plain steps find, if there are several and all are small."""
    if cost.cells > MOST_TOGETHER or not 1 < len(penalties) <= BLOCK_CELLS / cost.cells:
        return {}
    thetas, settled = newton_together(cost.X[:], cost.y, penalties, np.zeros_like(penalties))
    with np.errstate(all="ignore"):
        costs = cost.mean_losses(thetas) + (penalties * thetas**2).sum(axis=1) / (2 * cost.m)
    return {int(i): Minimum(thetas[i], costs[i]) for i in np.flatnonzero(settled)}


def _head_start(design: Design, cost: RowCost, mix: Matrix | None) -> tuple[Vector, Solve | None]:
    """A θ from the share of each class, or from a fit to a sample of the rows, and a rough H."""
    guess, root = np.zeros(design.size), design.summary.reduced(design.safest)[0]
    guess[: int(design.intercept)] = log_odds(cost.y.mean())
    guess, root = _unmixed(guess, mix), root if mix is None else root @ mix

    def rough_solver(on: RowCost, theta: Vector) -> Solve | None:
        """H as if every row had the mean weight. The summary has that for all of the rows."""
        weight = on.loss.curvature(on.scores(theta)).mean()
        return by_cholesky(weight * root.T @ root + np.diag(on.shrinkage), 1e10)

    few = cost.on_rows(slice(1, None, 1 + cost.m // 2_000))
    if cost.m < WORTH_SAMPLING or (sample := cost.thinned()).m > cost.m / 2.5:
        return guess, rough_solver(few, guess)
    # A slight penalty keeps the sample from separating where the whole does not.
    sample = replace(sample, penalty=sample.penalty + 0.01)
    solve = rough_solver(few, guess)
    with between(0, 0):
        theta = careful_newton(sample, lambda: False, guess, solve, precision=1e-4).theta
    if few.evaluate(theta)[0] >= few.evaluate(guess)[0]:  # The sample was not like the others.
        return guess, solve
    return theta, rough_solver(few, theta)
