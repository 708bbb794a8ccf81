"""Dealing the rows into folds, or into a training set and a test set."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..common.arrays import Rows
from ..common.errors import DataError
from ..common.wording import quote
from ..data.examples import Examples
from ..data.features import Labels, LabelsOf

FOLDS = 5


def deal(examples: Examples) -> Rows:
    """Each example's fold.

    The table's rows are shuffled, sorted by class and dealt out like cards, before any is lost to
    a blank feature. So a row is in the same fold for every model of this target.
    """
    y = examples.cells
    order = np.random.default_rng(0).permutation(len(y))
    order = order[np.isfinite(y)[order]]
    if examples.target.labels:
        smallest = np.min_scalar_type(len(examples.target.labels))  # Far quicker to sort.
        order = order[np.argsort(y[order].astype(smallest), kind="stable")]
    fold = np.zeros(len(y), dtype=np.intp)
    for i in range(FOLDS):
        fold[order[i::FOLDS]] = i
    return fold if examples.kept is None else fold[examples.kept]


def held_back(examples: Examples, fold: Rows | None = None) -> list[Rows]:
    """The rows that each fold tests on. Each row is tested once."""
    if examples.m < 4:
        raise DataError("Testing on unseen rows needs at least 4 rows. Add more.")
    fold = deal(examples) if fold is None else fold
    tests = [np.flatnonzero(fold == i) for i in np.flatnonzero(np.bincount(fold))]
    if examples.m - max(map(len, tests)) < 2:
        raise DataError("One fold holds nearly every row, which leaves too few to train on.")
    if examples.target.labels and _loses_a_class(examples, tests):
        raise DataError(
            "Testing on unseen rows needs at least 2 rows of each class, in different folds. "
            "Add more."
        )
    return tests


def _loses_a_class(examples: Examples, tests: list[Rows]) -> bool:
    classes = (examples.outcomes if examples.target.classes else examples.y).astype(np.intp)
    rows = np.bincount(classes)
    held = np.array([np.bincount(classes[test], minlength=len(rows)) for test in tests])
    return bool((held == rows)[:, rows > 0].any())


def all_but(test: Rows, m: int) -> Rows:
    """The rows that are left to train on."""
    left = np.ones(m, dtype=bool)
    left[test] = False
    return np.flatnonzero(left)


def splits(examples: Examples) -> list[tuple[Rows, Rows]]:
    """The training rows and the test rows of every fold at once."""
    return [(all_but(test, examples.m), test) for test in held_back(examples)]


def hold_out(examples: Examples) -> tuple[Examples, Examples]:
    """Four fifths of the examples to train on, and one fifth to test on."""
    return split_off(examples, held_back(examples)[0])


def split_by_labels(
    examples: Examples, frame: pd.DataFrame, split: LabelsOf
) -> tuple[Examples, Examples]:
    """The rows with the first label to train on, and those with the second to test on."""
    (column, trained), (_, tested) = split
    part = Labels(column, (trained, tested)).read(frame)[examples.table_rows(np.arange(examples.m))]
    if np.count_nonzero(part == 0) < 2 or not (part == 1).any():
        raise DataError(
            f"Splitting by {quote(column)} needs 2 usable rows of {quote(trained)} to train on, "
            f"and 1 of {quote(tested)} to test on. Choose other labels."
        )
    used = np.flatnonzero(part >= 0)
    return split_off(examples.apart(used), np.flatnonzero(part[used] == 1))


def split_off(examples: Examples, test: Rows) -> tuple[Examples, Examples]:
    """The other examples to train on, and these to test on, read as training taught."""
    train = all_but(test, examples.m)
    if len(train) < 2 or not len(test):
        raise DataError("A split needs at least 2 usable rows to train on, and 1 to test on.")
    training = examples.apart(train)
    if examples.target.classes:
        training = replace(training, target=examples.target.with_classes(training.outcomes))
        test = test[np.isin(examples.outcomes[test], training.target.class_positions)]
    training.target.check_varies(training.y)
    return training, replace(examples.apart(test), encoder=training.encoder, target=training.target)
