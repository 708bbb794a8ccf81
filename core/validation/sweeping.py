"""Many degrees and penalties at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import Matrix, Rows, Vector, in_blocks
from ..common.errors import DataError
from ..common.limits import check_penalty
from ..common.reporting import stage
from ..data.examples import Examples
from ..design.basis import Basis
from ..design.design import Design
from ..solving.exact import lowest_points
from ..solving.problem import Problem
from .folds import held_back
from .marking import ROUNDING, guessing_error, row_losses, true_classes
from .training import Folds

FEWEST_SAMPLED, MOST_SAMPLED = 1_000, 50_000
# A sample grows, up to ten times over, to hold this many rows of the rarer class.
FEWEST_OF_A_CLASS = 50
# An error within this factor of the lowest is as good, and so no reason for a higher degree.
AS_GOOD = 1.01
# The learner's own model may have this many times the terms that a search would try unasked.
MOST_REFITTED = 3


@dataclass(frozen=True, eq=False)
class Errors:
    """RMSE or log loss: on the rows that were fitted, and on those held back.

    Each is NaN where a fit behind it has no minimum, so that there is no error to speak of.
    `m` counts the rows that were used, and `baseline` is the error of guessing on them.
    """

    training: np.ndarray
    validation: np.ndarray
    m: int
    baseline: float

    @property
    def ranked(self) -> np.ndarray:
        """Which fits have a minimum, on all the rows and in every fold."""
        return np.isfinite(self.training + self.validation)

    @property
    def best(self) -> int | None:
        """The best λ of the lowest degree that does as well as any, as a flat index.

        Of errors that differ only by rounding, the first counts as the lowest.
        """
        if not self.ranked.any():
            return None
        errors = np.atleast_2d(np.where(self.ranked, self.validation, np.inf))
        rounding, by_degree = ROUNDING * self.baseline, errors.min(axis=1)
        row = int(np.argmax(by_degree <= AS_GOOD * by_degree.min() + rounding))
        return row * errors.shape[1] + int(np.argmax(errors[row] <= by_degree[row] + rounding))

    def part(self, where: tuple[int | slice | None, ...]) -> "Errors":
        return replace(self, training=self.training[where], validation=self.validation[where])


def affordable_degrees(problem: Problem, highest: int) -> list[int]:
    """The problem's own degree, and those up to `highest` that can be refitted dozens of times."""
    design = problem.design
    within = design.terms.degrees_within(problem.family.most_swept_terms, highest)
    others = [d for d in within if design.terms.numeric and _can_fit(problem.examples, d)]
    return sorted({*others, design.degree})


def _can_fit(examples: Examples, degree: int) -> bool:
    """A sample may take a degree that is past the limit for all the rows."""
    try:
        Design(examples, degree)
    except DataError:
        return False
    return True


def check_refittable(problem: Problem) -> None:
    if problem.design.size > (most := MOST_REFITTED * problem.family.most_swept_terms):
        raise DataError(
            f"This view refits the model many times, so it takes at most {most} terms. "
            "Choose fewer features or a lower degree."
        )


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
    whole = (
        (problem if examples is problem.examples else problem.on(examples))
        .at(max(degrees), 0)
        .design
    )
    top, error_from = replace(problem, design=whole, l2=strengths.max()), problem.family.error_from
    about = examples.m, guessing_error(examples, examples)
    if test is not None:
        both = _mean_losses(top, degrees, strengths, [(examples, None), (test, None)])
        return Errors(error_from(both[0]), error_from(both[1]), *about)

    folds = Folds.of(whole)
    tests = held_back(examples, folds.fold)
    with stage(0, len(tests) + 1):
        [training] = _mean_losses(top, degrees, strengths, [(examples, None)])
    validation = np.zeros_like(training)
    for i, (held, design) in enumerate(
        zip(tests, folds.training_designs(whole, tests), strict=True)
    ):
        with stage(i + 1, len(tests) + 1):
            [losses] = _mean_losses(
                replace(top, design=design), degrees, strengths, [(examples, held)]
            )
        validation += losses * (len(held) / examples.m)
    return Errors(error_from(training), error_from(validation), *about)


def _mean_losses(
    top: Problem, degrees: Sequence[int], l2s: Vector, marked: list[tuple[Examples, Rows | None]]
) -> np.ndarray:
    """Mean loss by set of rows, degree and λ. Each set is some examples' rows, or all of them."""
    losses = np.empty((len(marked), len(degrees), len(l2s)))
    encode = top.examples.encoder.encode
    inputs = [encode(e.values[slice(None) if rows is None else rows]) for e, rows in marked]
    for i, degree in enumerate(degrees):
        with stage(i, len(degrees)), np.errstate(all="ignore"):
            problem = replace(top, design=top.design.at_degree(degree))
            basis, thetas = problem.design.safest, _fits(problem, l2s)
            for k, (X, (examples, rows)) in enumerate(zip(inputs, marked, strict=True)):
                losses[k, i] = _total_losses(basis, thetas, X, examples, rows) / len(X)
    return losses


def _fits(problem: Problem, l2s: Vector) -> np.ndarray:
    """θ in the safest basis, by class and λ. It is NaN where there is no minimum."""
    found = [
        lowest_points(each.design, problem.penalised_basis, l2s) for each in problem.per_class()
    ]
    return np.array([np.where(settled[:, None], thetas, np.nan) for thetas, settled in found])


def _total_losses(
    basis: Basis, thetas: np.ndarray, X: Matrix, examples: Examples, rows: Rows | None
) -> Vector:
    def total(block: slice) -> Vector:
        z = thetas @ basis.rows(X[block]).T
        return row_losses(examples, z, block if rows is None else rows[block]).sum(axis=-1)

    return np.sum(in_blocks(total, X.shape, most_rows=4_096), axis=0)
