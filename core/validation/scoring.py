"""A model's score: its error on every row, each predicted by a fit that did not see it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..common.arrays import Rows, Vector, root_mean_square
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
from .marking import error_of, guesses, row_losses


@dataclass(frozen=True)
class Difference:
    """A fall in error, and its `noise`: twice its standard error from fold to fold."""

    amount: float
    noise: float

    @classmethod
    def of(cls, amount: float, by_fold: Vector) -> "Difference":
        return cls(
            amount, 2 * root_mean_square(by_fold - by_fold.mean()) / (len(by_fold) - 1) ** 0.5
        )

    @property
    def is_clear(self) -> bool:
        return abs(self.amount) > self.noise


@dataclass(frozen=True, eq=False)
class Score:
    """`error` is the RMSE or log loss, pooled over the `m` rows that could be used.

    `baseline` is that of guessing the training rows' mean, or their share of each class.
    `predictions` and `folds` have an entry for each row of the table: NaN and −1 for one left out.
    For one against all, the predictions have a column for each class.
    `unsettled` counts the folds whose fit reached no minimum, as when their classes separate.
    If there are any, the error depends on where the solver stopped.
    """

    error: float
    baseline: float
    predictions: Vector
    folds: Rows
    m: int
    unsettled: int
    fold_errors: Vector
    fold_baselines: Vector

    @property
    def gain(self) -> Difference:
        """How much lower the error is than that of guessing."""
        return Difference.of(self.baseline - self.error, self.fold_baselines - self.fold_errors)

    def gain_over(self, other: "Score") -> Difference:
        """How much lower it is than another model's, on the same rows and folds."""
        return Difference.of(other.error - self.error, other.fold_errors - self.fold_errors)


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
    rows = len(examples.cells)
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
    examples = problem.examples
    fold = deal(examples) if fold is None else fold
    parts, models = splits(examples, fold), len(examples.target.classes) or 1
    z, guessed = np.empty((2, models, examples.m))
    settled = np.empty((models, len(parts)), dtype=bool)
    for k, each in enumerate(problem.per_class()):
        for i, design in enumerate(training_designs(each.design, parts)):
            test = parts[i][1]
            X = design.examples.encoder.encode(examples.values[test])
            with stage(k * len(parts) + i, settled.size), np.errstate(all="ignore"):
                basis, theta, settled[k, i] = _fit_part(each, design, solve)
                z[k, test] = basis.scores(X, theta)
    for train, test in parts:
        guessed[:, test] = guesses(examples, train)[:, None]

    rows, size = examples.table_rows(np.arange(examples.m)), len(examples.cells)
    predictions, folds = np.full((size, models), np.nan), np.full(size, -1)
    predictions[rows], folds[rows] = problem.family.judged_by.predict(z).T, fold
    ours, guessing = row_losses(examples, z), row_losses(examples, guessed)
    return Score(
        error=error_of(examples, ours),
        baseline=error_of(examples, guessing),
        predictions=predictions if examples.target.classes else predictions[:, 0],
        folds=folds,
        m=examples.m,
        unsettled=int((~settled.all(axis=0)).sum()),
        fold_errors=np.array([error_of(examples, ours[test]) for _, test in parts]),
        fold_baselines=np.array([error_of(examples, guessing[test]) for _, test in parts]),
    )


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
