"""A model's score: its error on every row, each predicted by a fit that did not see it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..common.arrays import Rows, Vector, take_rows
from ..common.errors import DataError
from ..common.reporting import stage
from ..common.wording import count
from ..data.engineering import Engineered
from ..data.examples import Examples, prepare
from ..data.features import Choice
from ..design.basis import Basis
from ..design.design import Design
from ..solving.exact import lowest_points, too_large_for_penalty
from ..solving.fitting import solver_named
from ..solving.model import Model
from ..solving.problem import Problem
from .folds import deal, splits, training_designs


@dataclass(frozen=True, eq=False)
class Score:
    """`error` is the RMSE or log loss, pooled over the `m` rows that could be used.

    `baseline` is that of guessing the training rows' mean, or their share of each class.
    `predictions` and `folds` have an entry for each row of the table: NaN and −1 for one left out.
    `unsettled` counts the folds whose fit reached no minimum, as when their classes separate.
    If there are any, the error depends on where the solver stopped.
    """

    error: float
    baseline: float
    predictions: Vector
    folds: Rows
    m: int
    unsettled: int


def cross_validate(
    X: Any,
    y: Any,
    folds: Any = None,
    *,
    solver: str = "exact",
    degree: int = 1,
    l2: float = 0.0,
    scaling: str = "zscore",
    centre: bool = True,
    intercept: bool = True,
    alpha: float | None = None,
    iterations: int | None = None,
    **preparing: Any,
) -> Score:
    """Score the model that `fit` would make with these options.

    `folds` has a fold number for each row. By default there are five, seeded and stratified.
    """
    solve, examples = solver_named(solver, alpha, iterations), prepare(X, y, **preparing)
    problem = Problem(Design(examples, degree, bool(intercept)), scaling, centre, l2)
    fold = None if folds is None else _given_folds(folds, examples)
    return score(problem, fold, None if solver == "exact" else solve)


def _given_folds(folds: Any, examples: Examples) -> Rows:
    rows = len(examples.table_y)
    if np.shape(folds) != (rows,):
        raise DataError(f"folds needs one fold number for each of the {count(rows, 'row')}.")
    used = np.asarray(folds)[examples.table_rows(np.arange(examples.m))]
    fold = pd.factorize(used, sort=True)[0]
    if fold.min() < 0:
        raise DataError("Some rows have a blank in folds. Give each row a fold number.")
    return fold


def score(
    problem: Problem, fold: Rows | None = None, solve: Callable[[Problem], Model] | None = None
) -> Score:
    """The cross-validated score of the exact fit, or of whatever `solve` makes."""
    examples, family = problem.examples, problem.family
    fold = deal(examples) if fold is None else fold
    parts = splits(examples, fold)
    (z, guesses), unsettled = np.empty((2, examples.m)), 0
    for i, design in enumerate(training_designs(problem.design, parts)):
        test = parts[i][1]
        X = design.examples.encoder.encode(take_rows(examples.values, test))
        with stage(i, len(parts)), np.errstate(all="ignore"):
            basis, theta, settled = _fit_part(problem, design, solve)
            z[test] = basis.scores(X, theta)
        guesses[test] = family.guess(design.summary.mean[-1])
        unsettled += not settled

    rows = examples.table_rows(np.arange(examples.m))
    predictions, folds = np.full(len(examples.table_y), np.nan), np.full(len(examples.table_y), -1)
    predictions[rows], folds[rows] = family.loss.predict(z), fold
    errors = family.error(z, examples.y), family.error(guesses, examples.y)
    return Score(*errors, predictions, folds, examples.m, unsettled)


def _fit_part(
    whole: Problem, design: Design, solve: Callable[[Problem], Model] | None
) -> tuple[Basis, Vector, bool]:
    """A basis, θ in it, and whether that is a minimum. Predictions need no polished digits."""
    part = replace(whole, design=design)
    if solve:
        solution = solve(part).solution
        return solution.basis, solution.theta, solution.status == "converged"
    # Newton's method needs few steps from the fit to all the rows.
    same_terms = design.examples.encoder.seen == whole.examples.encoder.seen
    near = whole.exact.solution if same_terms and not whole.family.is_quadratic else None
    [theta], [settled] = lowest_points(design, part.penalised_basis, np.array([part.l2]), near)
    if np.isnan(theta).any():
        raise too_large_for_penalty()
    return design.safest, theta, bool(settled)


def compare(first: Problem, second: Problem) -> tuple[Score, Score]:
    """Two models of one table's target, on the rows that both can use and in the same folds."""
    ours, theirs = (p.examples.table_rows(np.arange(p.examples.m)) for p in (first, second))

    def on_shared_rows(problem: Problem, shared: Rows) -> Score:
        whole = len(shared) == problem.examples.m
        part = problem if whole else problem.on(problem.examples.subset(shared))
        return score(part, fold)

    _, in_first, in_second = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
    fold = deal(first.examples)[in_first]
    return on_shared_rows(first, in_first), on_shared_rows(second, in_second)


def compare_features(
    problem: Problem, frame: pd.DataFrame, features: Sequence[Choice], extra: Engineered
) -> tuple[Score, Score]:
    """The score without an extra feature and with it. `frame` is the problem's table."""
    examples = problem.examples

    def using(chosen: Sequence[Choice]) -> Problem:
        return problem.on(examples.with_features(frame, chosen))

    return compare(using(features), using([*features, extra]))
