"""Marking predictions, in the target's own units.

Scores come with a first axis for the models: one for each class, or else just one.
"""

import numpy as np

from ..common.arrays import Rows, Vector
from ..data.examples import Examples
from ..solving.family import family_of

EVERY_ROW = slice(None)
# This share of a figure, such as the error of guessing, is only rounding.
ROUNDING = 1e-9


def row_losses(
    examples: Examples, scores: np.ndarray, rows: Rows | slice = EVERY_ROW
) -> np.ndarray:
    """The loss of each of these rows, which are the last axis of the scores."""
    if not examples.target.classes:
        with np.errstate(over="ignore"):
            return family_of(examples.target).judged_by.each(scores[0], examples.y[rows])
    # −log of the true class's share, once the probabilities are scaled to sum to 1.
    logs = -np.logaddexp(0, -scores)
    truth = np.broadcast_to(true_classes(examples, rows), (1, *logs.shape[1:]))
    return np.logaddexp.reduce(logs) - np.take_along_axis(logs, truth, axis=0)[0]


def true_classes(examples: Examples, rows: Rows | slice = EVERY_ROW) -> Rows:
    """Each example's place among the classes: 0 or 1 unless it is one against all."""
    if not examples.target.classes:
        return examples.y[rows].astype(np.intp)
    return np.searchsorted(examples.target.class_positions, examples.outcomes[rows])


def guesses(training: Examples) -> Vector:
    """Each model's best score if it saw only the targets, and no feature."""
    target, family = training.target, family_of(training.target)
    if target.classes:
        means = [np.mean(training.outcomes == k) for k in target.class_positions]
    else:
        means = [np.mean(training.y if target.labels else training.outcomes)]
    return np.array([family.guess(float(mean)) for mean in means])


def error_of(examples: Examples, losses: Vector) -> float:
    """RMSE or log loss, from the losses of some rows."""
    return float(family_of(examples.target).error_from(np.asarray(np.sum(losses / len(losses)))))


def guessing_losses(
    training: Examples, examples: Examples, rows: Rows | slice = EVERY_ROW
) -> Vector:
    """The loss of each of these rows, under a guess from the training targets alone."""
    guessed = guesses(training)[:, None]
    if examples.target.classes:  # Each class has one loss, whatever the row.
        logs = -np.logaddexp(0, -guessed[:, 0])
        return (np.logaddexp.reduce(logs) - logs)[true_classes(examples, rows)]
    return row_losses(examples, guessed, rows)


def guessing_error(training: Examples, examples: Examples) -> float:
    """The baseline."""
    return error_of(examples, guessing_losses(training, examples))
