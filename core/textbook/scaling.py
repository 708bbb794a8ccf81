"""Feature scaling: each column becomes (x − shift) / scale."""

from collections.abc import Callable

import numpy as np

from ..common.arrays import Vector

SCALINGS = {
    "zscore": "z-score",
    "mean": "mean normalisation",
    "max": "divide by max",
    "none": "no scaling",
}


def shift_and_scale(
    method: str, mean: Vector, sigma: Vector, extent: Callable[[], tuple[Vector, Vector]]
) -> tuple[Vector, Vector]:
    """zscore: (x − μ) / σ.  mean: (x − μ) / (max − min).  max: x / max|x|.  none: x.

    σ is the population's: its sum of squares is divided by m, not by m − 1.
    """
    zero = np.zeros_like(mean)
    match method:
        case "zscore":
            shift, scale = mean, sigma
        case "mean":
            least, greatest = extent()
            shift, scale = mean, greatest - least
        case "max":
            shift, scale = zero, np.abs(extent()).max(axis=0)
        case _:
            shift, scale = zero, zero + 1
    # A column that never changes has nothing to divide by.
    return shift, np.where(scale > 0, scale, 1.0)
