"""Many degrees and penalties at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import Matrix, Rows, Vector, in_blocks, take_rows
from ..common.errors import DataError
from ..common.limits import check_penalty
from ..common.reporting import stage
from ..data.examples import Examples
from ..design.basis import Basis
from ..design.design import Design
from ..solving.exact import lowest_points
from ..solving.problem import Problem
from .folds import splits, training_designs
from .marking import row_losses, true_classes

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
        tally = np.bincount(true_classes(examples))
        rarer_share = tally.min() / examples.m
        rows = int(np.clip(FEWEST_OF_A_CLASS / rarer_share, rows, 10 * rows))
    return min(rows, examples.m)


def sampled(problem: Problem, most_rows: int) -> Problem:
    """The problem on about this many rows, with the same class balance and the same λ/m."""
    sample = problem.examples.sample(most_rows)
    if sample is problem.examples:
        return problem
    return replace(problem.on(sample), l2=problem.l2 * sample.m / problem.examples.m)


def sweep(
    problem: Problem,
    degrees: Sequence[int],
    l2s: Sequence[float],
    most_rows: int | None = None,
    test: Examples | None = None,
) -> Errors:
    """The errors for each degree (rows) and each λ (columns).

    Training error is that of the fit to all the rows, and validation is cross-validated, or
    measured on the `test` set.
    With `most_rows`, a larger table is sampled, and each λ is shrunk to keep its λ/m.
    """
    for l2 in l2s:
        check_penalty(l2)
    examples = problem.examples.sample(most_rows or problem.examples.m)
    strengths = np.array(l2s, dtype=float) * (examples.m / problem.examples.m)
    # The terms of a lower degree are the first columns of a higher one, so all share one pass.
    whole = Design(examples, max(degrees), problem.design.intercept)
    top, error_from = replace(problem, design=whole, l2=strengths.max()), problem.family.error_from
    if test is not None:
        both = _mean_losses(top, degrees, strengths, [(examples, None), (test, None)])
        return Errors(error_from(both[0]), error_from(both[1]), examples.m)

    parts = splits(examples)
    with stage(0, len(parts) + 1):
        [training] = _mean_losses(top, degrees, strengths, [(examples, None)])
    validation = np.zeros_like(training)
    for i, design in enumerate(training_designs(whole, parts)):
        held = parts[i][1]
        with stage(i + 1, len(parts) + 1):
            [losses] = _mean_losses(
                replace(top, design=design), degrees, strengths, [(examples, held)]
            )
        validation += losses * (len(held) / examples.m)
    return Errors(error_from(training), error_from(validation), examples.m)


def _mean_losses(
    top: Problem, degrees: Sequence[int], l2s: Vector, marked: list[tuple[Examples, Rows | None]]
) -> np.ndarray:
    """Mean loss by set of rows, degree and λ. Each set is some examples' rows, or all of them."""
    losses, designs = np.empty((len(marked), len(degrees), len(l2s))), list(top.design.per_class())
    encode = top.examples.encoder.encode
    inputs = [encode(e.values if rows is None else take_rows(e.values, rows)) for e, rows in marked]
    for i, degree in enumerate(degrees):
        with stage(i, len(degrees)), np.errstate(all="ignore"):
            fits = [_fits(replace(top, design=each.at_degree(degree)), l2s) for each in designs]
            for k, (X, (examples, rows)) in enumerate(zip(inputs, marked, strict=True)):
                losses[k, i] = _total_losses(fits, X, examples, rows) / len(X)
    return losses


def _fits(problem: Problem, l2s: Vector) -> tuple[Basis, Matrix]:
    """θ for each λ, or NaN where there is no minimum."""
    thetas, settled = lowest_points(problem.design, problem.penalised_basis, l2s)
    thetas[~settled] = np.nan
    return problem.design.safest, thetas


def _total_losses(
    fits: list[tuple[Basis, Matrix]], X: Matrix, examples: Examples, rows: Rows | None
) -> Vector:
    def total(block: slice) -> Vector:
        z = np.array([thetas @ basis.rows(X[block]).T for basis, thetas in fits])
        return row_losses(examples, z, block if rows is None else rows[block]).sum(axis=-1)

    return np.sum(in_blocks(total, X.shape, most_rows=4_096), axis=0)
