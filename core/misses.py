"""The rows that a model gets most wrong, and those that pull hardest at it."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from .common.arrays import Rows, Vector, in_blocks
from .solving.problem import Problem
from .validation import Fit
from .validation.marking import row_losses
from .validation.testing import scores_of


@dataclass(frozen=True, eq=False)
class Misses:
    """One entry for each training row, in the target's own units.

    `predicted` is a value, a probability, or for one against all the winner's place in `classes`.
    `influence` is Cook's distance: how far all the predictions move if the row is left out. It is
    NaN without a minimum, and for a row that alone decides a coefficient.
    """

    predicted: Vector
    loss: Vector
    influence: Vector

    def worst(self, how_many: int) -> Rows:
        return _largest(self.loss, how_many)

    def most_influential(self, how_many: int) -> Rows:
        return _largest(self.influence, how_many)


def _largest(values: Vector, how_many: int) -> Rows:
    known = np.flatnonzero(values > 0)
    if len(known) > how_many:
        known = known[np.argpartition(-values[known], how_many)[:how_many]]
    return known[np.argsort(-values[known], kind="stable")]


def misses(problem: Problem, fit: Fit) -> Misses:
    """With many classes, a row's influence is the greatest that it has on any one of them."""
    examples, z = problem.examples, scores_of(fit, problem.examples)
    many = examples.target.classes
    predicted = z.argmax(axis=0).astype(float) if many else problem.family.judged_by.predict(z[0])
    influence = reduce(np.fmax, map(_cooks_distance, problem.per_class()))
    return Misses(predicted, row_losses(examples, z), influence)


def _cooks_distance(problem: Problem) -> Vector:
    examples, loss = problem.examples, problem.family.loss
    if problem.exact.status != "converged":
        return np.full(examples.m, np.nan)
    if not problem.l2:  # Any scaling gives the same fit, so take the one that keeps most digits.
        problem = replace(problem, scaling="zscore", centre=True)
    bend, z = problem.bowl.curvature_at_minimum, problem.scores(problem.exact)
    with np.errstate(all="ignore"):
        root = bend.directions.T / np.sqrt(examples.m * bend.values)
        errors, rank = loss.predict(z) - examples.y, len(bend.values)
        noise = errors @ errors / (examples.m - rank) if problem.family.is_quadratic else 1.0

        def distances(block: slice) -> Vector:
            # xᵀH⁻¹x is how far a row's own score gives way to its pull.
            give = ((problem.basis.rows(examples.encoded(block)) @ root) ** 2).sum(axis=1)
            leverage = loss.curvature(z[block]) * give
            distance = errors[block] ** 2 * give / (1 - leverage) ** 2 / (rank * noise)
            return np.where((leverage < 1 - 1e-8) & np.isfinite(distance), distance, np.nan)

        return np.concatenate(in_blocks(distances, (examples.m, problem.design.size)))
