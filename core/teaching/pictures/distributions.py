"""How values are spread, and whether a model's misses have a pattern."""

import numpy as np

from ...common.arrays import Vector


def histogram(values: Vector) -> tuple[Vector, np.ndarray]:
    """Bin edges, and the count in each bin."""
    known = values[np.isfinite(values)]
    least, width = known.min(), np.ptp(known) or 1.0
    bins = int(np.clip(1.5 * np.sqrt(len(known)), 5, 24))
    counts, edges = np.histogram((known - least) / width, bins, (0, 1))
    return least + edges * width, counts


def residual_patterns(x: Vector, misses: Vector, y: Vector) -> tuple[bool, bool]:
    """Whether the misses bend along x, and whether they fan out, by more than chance would."""
    known = np.isfinite(x)
    x, misses = x[known], misses[known]
    if len(x) < 10 or np.ptp(x) == 0 or np.ptp(misses) <= 1e-9 * np.ptp(y):
        return False, False
    x, misses = (x - x.mean()) / np.ptp(x), misses / np.ptp(misses)

    def related(a: Vector, b: Vector) -> bool:
        covariance = np.mean((a - a.mean()) * (b - b.mean()))
        return bool(abs(covariance) > 3 / np.sqrt(len(a)) * a.std() * b.std())

    return related(x * x, misses), related(x, np.abs(misses))
