"""Many degrees and penalties at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import Matrix, Vector, take_rows
from ..common.errors import DataError
from ..common.limits import check_penalty
from ..common.reporting import stage
from ..design.design import Design
from ..solving.cost import RowCost
from ..solving.exact import lowest_points
from ..solving.problem import Problem
from .folds import splits, training_designs

FEWEST_SAMPLED, MOST_SAMPLED = 1_000, 50_000
# A sample grows, up to ten times over, to hold this many rows of the rarer class.
FEWEST_OF_A_CLASS = 50


@dataclass(frozen=True, eq=False)
class Errors:
    """RMSE or log loss: on the rows that were fitted, and on those held back.

    Each is NaN where a fit behind it has no minimum, so that there is no error to speak of.
    `m` counts the rows that were used.
    """

    training: np.ndarray
    validation: np.ndarray
    m: int

    @property
    def best(self) -> int | None:
        """Where validation is lowest. Of those that differ only by rounding, the first."""
        ranked = np.where(np.isnan(self.training), np.nan, self.validation)
        if np.isnan(ranked).all():
            return None
        margin = 1e-9 * np.nanmax(self.training)
        return int(np.flatnonzero(ranked <= np.nanmin(ranked) + margin)[0])


def affordable_degrees(problem: Problem, highest: int, needed: int = 1) -> list[int]:
    """The degrees up to `highest` whose terms are few enough to refit dozens of times."""
    terms, most = problem.design.terms, problem.family.most_swept_terms
    degrees = terms.degrees_within(most, highest)
    if needed not in degrees:
        raise DataError(
            f"This view refits the model many times, so it takes at most {most} terms. "
            "Choose fewer features or a lower degree."
        )
    return degrees if terms.numeric else [1]


def affordable_rows(problem: Problem, degree: int | None = None) -> int:
    """How many rows can be refitted dozens of times, at this degree or the problem's own."""
    design, examples = problem.design, problem.examples
    size = 1 + len(replace(design.terms, degree=degree or design.degree))
    rows = int(np.clip(problem.family.most_swept_cells // size, FEWEST_SAMPLED, MOST_SAMPLED))
    if examples.target.labels:
        rarer_share = min(examples.y.mean(), 1 - examples.y.mean())
        rows = int(np.clip(FEWEST_OF_A_CLASS / rarer_share, rows, 10 * rows))
    return min(rows, examples.m)


def sampled(problem: Problem, most_rows: int) -> Problem:
    """The problem on about this many rows, with the same class balance and the same λ/m."""
    sample = problem.examples.sample(most_rows)
    if sample is problem.examples:
        return problem
    return replace(problem.on(sample), l2=problem.l2 * sample.m / problem.examples.m)


def sweep(
    problem: Problem, degrees: Sequence[int], l2s: Sequence[float], most_rows: int | None = None
) -> Errors:
    """The errors for each degree (rows) and each λ (columns).

    Training error is that of the fit to all the rows, and validation is cross-validated.
    With `most_rows`, a larger table is sampled, and each λ is shrunk to keep its λ/m.
    """
    for l2 in l2s:
        check_penalty(l2)
    examples = problem.examples.sample(most_rows or problem.examples.m)
    strengths = np.array(l2s, dtype=float) * (examples.m / problem.examples.m)
    # The terms of a lower degree are the first columns of a higher one, so all share one pass.
    whole = Design(examples, max(degrees), problem.design.intercept)
    parts, penalised = splits(examples), replace(problem, l2=strengths.max())

    with stage(0, len(parts) + 1):
        training = _mean_losses(replace(penalised, design=whole), degrees, strengths)
    validation = np.zeros_like(training)
    for i, design in enumerate(training_designs(whole, parts)):
        test = parts[i][1]
        unseen = design.examples.encoder.encode(take_rows(examples.values, test)), examples.y[test]
        with stage(i + 1, len(parts) + 1):
            losses = _mean_losses(replace(penalised, design=design), degrees, strengths, unseen)
        validation += losses * (len(test) / examples.m)
    error_from = problem.family.error_from
    return Errors(error_from(training), error_from(validation), examples.m)


def _mean_losses(
    top: Problem, degrees: Sequence[int], l2s: Vector, unseen: tuple[Matrix, Vector] | None = None
) -> Matrix:
    """Each fit's mean loss on some `unseen` rows, or else on its own."""
    family, losses = top.family, np.empty((len(degrees), len(l2s)))
    for i, degree in enumerate(degrees):
        design = top.design.at_degree(degree)
        with stage(i, len(degrees)), np.errstate(all="ignore"):
            thetas, settled = lowest_points(
                design, replace(top, design=design).penalised_basis, l2s
            )
            if unseen is None:
                cost = family.fast_cost(design, design.safest)
            else:
                cost = RowCost(
                    family.loss, design.penalty(0), design.safest.rows(unseen[0]), unseen[1]
                )
            losses[i] = np.where(settled, cost.mean_losses(thetas), np.nan)
    return losses
