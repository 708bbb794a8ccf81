"""The size at which one method overtakes another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Crossover:
    size: float
    extrapolated: bool


def find_crossover(
    sizes: Sequence[int], ratios: Sequence[float], extrapolated: Sequence[bool]
) -> Crossover | None:
    """Where the ratio of two times falls below 1 for good. None if it ends at 1 or above."""
    behind = np.flatnonzero(np.array(ratios) >= 1)
    if not len(behind):
        return Crossover(sizes[0], extrapolated[0])
    last = int(behind[-1])
    if last == len(sizes) - 1:
        return None
    # Times follow powers of the size, so they are straight lines between logarithms.
    before, after = np.log(ratios[last : last + 2])
    size = sizes[last] * (sizes[last + 1] / sizes[last]) ** (before / (before - after))
    return Crossover(float(size), extrapolated[last + 1])
