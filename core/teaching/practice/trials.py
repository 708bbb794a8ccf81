"""Variations of the problem on screen that an exercise can try."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ...common.arrays import Vector
from ...common.errors import DataError
from ...common.limits import HIGHEST_DEGREE, MAX_DESIGN_CELLS
from ...design.design import Design
from ...solving.problem import Problem
from ...validation import sampled

Option = TypeVar("Option")

MOST_TERMS = 100
ROWS_TO_TRY = 2_000
FEWEST_ROWS_TO_VALIDATE = 8
STEPS_SHOWN = 40


def pick(options: Sequence[Option], problem: Problem, turn: int = 0) -> Option:
    """The same option for the same data, and the next one at each turn."""
    return options[(zlib.crc32(problem.examples.values[:20].tobytes()) + turn) % len(options)]


def plain(problem: Problem, scaling: str = "zscore") -> Problem:
    """The same terms, with no penalty."""
    if len(problem.design.terms) > MOST_TERMS:
        raise DataError("There are too many terms to try. Choose fewer features.")
    if (problem.scaling, problem.centre, problem.l2) == (scaling, True, 0):
        return problem
    return Problem(problem.design, scaling)


def highest_degree(problem: Problem) -> int:
    terms, most = problem.design.terms, min(MOST_TERMS, MAX_DESIGN_CELLS // problem.examples.m)
    return max(terms.degrees_within(most, HIGHEST_DEGREE), default=1) if terms.numeric else 1


def at_degree(problem: Problem, degree: int) -> Problem:
    if degree == problem.design.degree:
        return problem
    return replace(problem, design=Design(problem.examples, degree, problem.design.intercept))


def check_can_validate(problem: Problem, degree: int) -> None:
    if problem.examples.m < FEWEST_ROWS_TO_VALIDATE:
        raise DataError("There are too few rows to hold some back. Add more.")
    trial = at_degree(sampled(problem, ROWS_TO_TRY), degree)
    trial.design.summary  # noqa: B018 (refuses powers that overflow)


def without_dust(error: float, problem: Problem) -> float:
    """An error that is only rounding counts as 0, since comparing two such means nothing."""
    return 0.0 if error < 1e-7 * problem.examples.outcomes.std() else float(error)


def has_signal(problem: Problem) -> bool:
    """Whether any term is correlated with y. If none is, every best weight is 0."""
    summary = problem.design.summary
    standard = summary.factor / np.where(summary.sigma > 0, summary.sigma, 1)
    return bool((np.abs(standard[:, -1] @ standard[:, :-1]) > 1e-6).any())


def first_costs(problem: Problem, alpha: float) -> Vector:
    return problem.descend(alpha, STEPS_SHOWN).run.costs
