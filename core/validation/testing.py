"""Marking a fitted model on given rows: its own, or a test set that it was never trained on."""

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Matrix, in_blocks
from ..data.examples import Examples
from ..solving.family import family_of
from ..solving.metrics import confusion_matrix, log_odds
from ..solving.model import Model
from ..solving.one_vs_all import OneVsAll, one_vs_all
from ..solving.problem import Problem
from .marking import guessing_error, row_losses, true_classes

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
    target, classes = rows.target, len(rows.target.classes) or 2
    values, confusions = rows.values, []

    def share_of_loss(block: slice) -> float:
        z = np.atleast_2d(fit.scores(values[block]))
        if target.labels:
            said = z.argmax(axis=0) if target.classes else z[0] >= log_odds(threshold)
            confusions.append(confusion_matrix(said, true_classes(rows, block), classes))
        return float(np.sum(row_losses(rows, z, block) / rows.m))

    with np.errstate(all="ignore"):
        mean_loss = np.sum(in_blocks(share_of_loss, (rows.m, classes)))
    error = float(family_of(target).error_from(np.asarray(mean_loss)))
    confusion = np.sum(confusions, axis=0) if confusions else None
    return Marks(error, guessing_error(training, rows), rows.m, confusion)
