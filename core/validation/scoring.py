"""A model's score: its error on every row, each predicted by a fit that did not see it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd

from ..common.arrays import Rows, Vector, in_blocks, root_mean_square
from ..common.errors import DataError
from ..common.reporting import stage
from ..common.wording import count
from ..data.encoding import Encoder
from ..data.engineering import Engineered
from ..data.examples import Examples
from ..data.features import Choice
from ..design.basis import Basis
from ..solving.exact import lowest_points, too_large_for_penalty
from ..solving.fitting import fit, pose
from ..solving.model import Model
from ..solving.problem import Problem
from ..solving.solution import Solution
from .folds import deal, held_back
from .marking import guessing_losses, row_losses
from .training import Folds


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


def cross_validate(X: Any, y: Any, folds: Any = None, **options: Any) -> Score:
    """Score the model that `fit` would make with these options.

    `folds` has a fold number for each row. By default there are five, seeded and stratified.
    """
    asked = signature(fit).bind(X, y, **options)
    asked.apply_defaults()
    problem, solve = pose(**asked.arguments)
    fold = None if folds is None else _given_folds(folds, problem.examples)
    return score(problem, fold, None if asked.arguments["solver"] == "exact" else solve)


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
    folds = Folds.of(problem.design) if fold is None else Folds(fold)
    tests, size = held_back(examples, folds.fold), len(examples.cells)
    # Newton's method needs few steps from the fit to all the rows.
    from_whole = not (solve or problem.family.is_quadratic)
    with stage(0, len(tests) + 1):
        starts = [each.exact.solution if from_whole else None for each in problem.per_class()]

    predictions, row_folds = np.full((size, len(starts)), np.nan), np.full(size, -1)
    ours, guessing = np.empty((2, len(tests)))
    unsettled = 0
    for i, design in enumerate(folds.training_designs(problem.design, tests)):
        test, rows = tests[i], examples.table_rows(tests[i])
        same_terms = design.examples.encoder.seen == examples.encoder.seen
        z, settled = np.empty((len(starts), len(test))), np.empty(len(starts), dtype=bool)
        with stage(i + 1, len(tests) + 1), np.errstate(all="ignore"):
            for k, part in enumerate(replace(problem, design=design).per_class()):
                with stage(k, len(starts)):
                    basis, theta, settled[k] = _fit_part(
                        part, solve, starts[k] if same_terms else None
                    )
                z[k] = _scores(examples, test, part.examples.encoder, basis, theta)
        predictions[rows], row_folds[rows] = problem.family.judged_by.predict(z).T, folds.fold[test]
        ours[i] = np.sum(row_losses(examples, z, test) / len(test))
        guessing[i] = np.sum(guessing_losses(design.examples, examples, test) / len(test))
        unsettled += not settled.all()

    shares, error_from = [len(test) / examples.m for test in tests], problem.family.error_from
    return Score(
        error=float(error_from(ours @ shares)),
        baseline=float(error_from(guessing @ shares)),
        predictions=predictions if examples.target.classes else predictions[:, 0],
        folds=row_folds,
        m=examples.m,
        unsettled=unsettled,
        fold_errors=error_from(ours),
        fold_baselines=error_from(guessing),
    )


def _fit_part(
    part: Problem, solve: Callable[[Problem], Model] | None, near: Solution | None
) -> tuple[Basis, Vector, bool]:
    """A basis, θ in it, and whether that is a minimum. Predictions need no polished digits."""
    if solve:
        solution = solve(part).solution
        return solution.basis, solution.theta, solution.status == "converged"
    [theta], [settled] = lowest_points(part.design, part.penalised_basis, np.array([part.l2]), near)
    if np.isnan(theta).any():
        raise too_large_for_penalty()
    return part.design.safest, theta, bool(settled)


def _scores(
    examples: Examples, test: Rows, encoder: Encoder, basis: Basis, theta: Vector
) -> Vector:
    """z for these rows, as a fold's own encoder reads them."""

    def of_block(block: slice) -> Vector:
        return basis.scores(encoder.encode(examples.values[test[block]]), theta)

    return np.concatenate(in_blocks(of_block, (len(test), basis.size)))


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
