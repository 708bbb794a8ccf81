"""Marking a fitted model on given rows: its own, or a test set that it was never trained on."""

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Matrix
from ..data.examples import Examples
from ..solving.metrics import confusion_matrix, log_odds
from ..solving.model import Model
from ..solving.one_vs_all import OneVsAll, one_vs_all
from ..solving.problem import Problem
from .marking import error_of, guessing_error, row_losses, true_classes

Fit = Model | OneVsAll[Model]


@dataclass(frozen=True, eq=False)
class Marks:
    """RMSE or log loss on `m` rows, beside that of guessing from the training rows.

    For classes, `confusion` counts each true class (down) by the class predicted (across).
    """

    error: float
    baseline: float
    m: int
    confusion: np.ndarray | None

    @property
    def accuracy(self) -> float | None:
        return None if self.confusion is None else float(self.confusion.trace() / self.m)


def exact_fit(problem: Problem) -> Fit:
    """The exact model, or for one against all, that of every class."""
    many = problem.examples.target.classes
    return one_vs_all(problem, lambda each: each.exact) if many else problem.exact


def scores_of(fit: Fit, examples: Examples) -> Matrix:
    """z, with a row for each model."""
    with np.errstate(all="ignore"):
        return np.atleast_2d(fit.scores(examples.values))


def mark(fit: Fit, training: Examples, rows: Examples, threshold: float = 0.5) -> Marks:
    """`rows` are the training examples themselves, or others read as those were."""
    z, target = scores_of(fit, rows), rows.target
    confusion = None
    if target.labels:
        said = z.argmax(axis=0) if target.classes else z[0] >= log_odds(threshold)
        confusion = confusion_matrix(said, true_classes(rows), len(target.classes) or 2)
    error = error_of(rows, row_losses(rows, z))
    return Marks(error, guessing_error(training, rows), rows.m, confusion)
