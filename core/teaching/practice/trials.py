"""Variations of the problem on screen, kept small enough to try while the learner waits."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ...common.arrays import Vector
from ...common.errors import DataError
from ...common.limits import HIGHEST_DEGREE
from ...design.design import Design
from ...solving.problem import Problem

Option = TypeVar("Option")

MOST_TERMS = 100
MOST_ROWS = 2_000
FEWEST_ROWS_TO_VALIDATE = 8
STEPS_SHOWN = 40


def pick(options: Sequence[Option], problem: Problem) -> Option:
    """The same option for the same data, and often another for other data."""
    return options[zlib.crc32(problem.examples.values[:20].tobytes()) % len(options)]


def plain(problem: Problem, scaling: str = "zscore") -> Problem:
    """The same terms, with no penalty."""
    if len(problem.design.terms) > MOST_TERMS:
        raise DataError("There are too many terms to try. Choose fewer features.")
    if (problem.scaling, problem.centre, problem.l2) == (scaling, True, 0):
        return problem
    return Problem(problem.design, scaling)


def highest_degree(problem: Problem) -> int:
    terms = problem.design.terms
    return max(terms.degrees_within(MOST_TERMS, HIGHEST_DEGREE), default=1) if terms.numeric else 1


def for_validation(problem: Problem, degree: int) -> tuple[Problem, str]:
    """The problem at this degree on a sample of its rows, and a sentence that says so."""
    examples = problem.examples
    if examples.m < FEWEST_ROWS_TO_VALIDATE:
        raise DataError("There are too few rows to hold some back. Add more.")
    sample = examples.sample(MOST_ROWS)
    trial = replace(problem, design=Design(examples, degree, problem.design.intercept)).on(sample)
    trial.design.summary  # noqa: B018 (refuses powers that overflow)
    return trial, f" This uses a sample of {sample.m:,} rows." if sample.m < examples.m else ""


def has_signal(problem: Problem) -> bool:
    """Whether any term is correlated with y. If none is, every best weight is 0."""
    summary = problem.design.summary
    standard = summary.factor / np.where(summary.sigma > 0, summary.sigma, 1)
    return bool((np.abs(standard[:, -1] @ standard[:, :-1]) > 1e-6).any())


def first_costs(problem: Problem, alpha: float) -> Vector:
    run = problem.descend(alpha, STEPS_SHOWN).run
    return run.costs
