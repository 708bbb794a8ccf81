"""The same model fitted to other rows: to more and more of them, and to redrawn ones."""

import numpy as np

from ..common.arrays import Matrix, Rows
from ..common.reporting import stage
from ..data.examples import Examples
from ..solving.problem import Problem
from .folds import splits
from .marking import guessing_error, row_losses
from .sweeping import Errors
from .testing import exact_fit, scores_of


def learning_curve(
    problem: Problem, points: int = 8, test: Examples | None = None
) -> tuple[Rows, Errors]:
    """Errors as the training rows grow: the numbers of rows, and the pooled errors.

    With a `test` set, the rows are taken in the table's order, as the course takes them.
    """
    examples = problem.examples
    if test is None:
        trials = [
            (np.random.default_rng(i).permutation(train), examples.subset(held))
            for i, (train, held) in enumerate(splits(examples))
        ]
    else:
        trials = [(np.arange(examples.m), test)]
    most = min(len(order) for order, _ in trials)
    fewest = min(most, max(3, most // 50), problem.design.size + 2) if most > 3 else 2
    sizes = np.unique(np.rint(np.geomspace(fewest, most, points)).astype(int))
    if test is not None and most <= 3 * points:
        sizes = np.arange(2, most + 1)
    losses, rows_seen = np.zeros((2, 2, len(sizes)))
    for i, (order, unseen) in enumerate(trials):
        for j, size in enumerate(sizes):
            # The last point uses the whole training part, and so is the cross-validated error.
            part = examples.subset(order[:size] if size < most else order)
            with stage(i * len(sizes) + j, len(trials) * len(sizes)):
                fit = exact_fit(problem.on(part))
            for side, rows in enumerate((part, unseen)):
                total = row_losses(rows, scores_of(fit, rows)).sum()
                losses[side, j] += total if fit.status == "converged" else np.nan
                rows_seen[side, j] += rows.m
    training, validation = problem.family.error_from(losses / rows_seen)
    return sizes, Errors(training, validation, examples.m, guessing_error(examples, examples))


def refits(problem: Problem, at: Matrix, times: int = 20) -> Matrix:
    """Predictions `at` some cases, from fits to the rows drawn again with replacement."""
    examples = problem.examples
    draws = np.random.default_rng(0).integers(examples.m, size=(times, examples.m))
    models = (problem.on(examples.subset(rows)).exact for rows in draws)
    return np.array([model.output(model.scores(at)) for model in models])
