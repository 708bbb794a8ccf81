"""One against all in a picture: where each class wins, and the axes that show it best."""

import numpy as np

from ...common.arrays import Matrix, Rows
from ...solving.model import Model
from ...solving.one_vs_all import OneVsAll
from ..pictures.scene import Axis


def leads(fit: OneVsAll[Model], cases: Matrix) -> Matrix:
    """For each class, how far its z is above the best of the others'. It wins where that is > 0."""
    with np.errstate(all="ignore"):
        z = fit.scores(cases)
        second, best = np.sort(z, axis=0)[-2:]
        return z - np.where(z == best, second, best)


def spread_of_classes(axis: Axis, classes: Rows) -> float:
    """The share of this column's variance that lies between the classes' means."""
    low, high = axis.extent
    if low == high:
        return 0.0
    x = (axis.values - low) / (high - low)
    means = np.bincount(classes, x) / np.maximum(np.bincount(classes), 1)
    return float(means[classes].var() / x.var())
