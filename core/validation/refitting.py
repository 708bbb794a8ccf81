"""The same model fitted to other rows: to more and more of them, and to redrawn ones."""

import numpy as np

from ..common.arrays import Matrix, Rows
from ..common.reporting import stage
from ..solving.problem import Problem
from .folds import splits
from .sweeping import Errors


def learning_curve(problem: Problem, points: int = 8) -> tuple[Rows, Errors]:
    """Errors as the training part grows: the numbers of rows, and the pooled errors."""
    examples, family = problem.examples, problem.family
    parts = splits(examples)
    most = min(len(train) for train, _ in parts)
    fewest = min(most, max(3, most // 50), problem.design.size + 2) if most > 3 else 2
    sizes = np.unique(np.rint(np.geomspace(fewest, most, points)).astype(int))
    losses, rows_seen = np.zeros((2, 2, len(sizes)))
    for i, (train, test) in enumerate(parts):
        order = np.random.default_rng(i).permutation(train)
        for j, size in enumerate(sizes):
            # The last point uses the whole training part, and so is the cross-validated error.
            part = order[:size] if size < most else order
            with stage(i * len(sizes) + j, len(parts) * len(sizes)):
                model = problem.on(examples.subset(part)).exact
            for side, rows in enumerate((part, test)):
                with np.errstate(over="ignore"):
                    each = family.loss.each(model.scores(examples.values[rows]), examples.y[rows])
                    losses[side, j] += each.sum() if model.status == "converged" else np.nan
                rows_seen[side, j] += len(rows)
    training, validation = family.error_from(losses / rows_seen)
    return sizes, Errors(training, validation, examples.m)


def refits(problem: Problem, at: Matrix, times: int = 20) -> Matrix:
    """Predictions `at` some cases, from fits to the rows drawn again with replacement."""
    examples = problem.examples
    draws = np.random.default_rng(0).integers(examples.m, size=(times, examples.m))
    models = (problem.on(examples.subset(rows)).exact for rows in draws)
    return np.array([model.output(model.scores(at)) for model in models])
