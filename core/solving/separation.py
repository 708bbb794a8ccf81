"""Whether some boundary has no example on its wrong side.

If one does, scaling its weights up lowers the log loss for ever, and no best fit exists.
That is so even where most examples lie on the boundary itself.
"""

from dataclasses import dataclass

import numpy as np

from ..common.arrays import (
    Tall,
    Vector,
    mapped,
    sample_rows,
    tall,
    tall_factor,
)
from ..common.reporting import report
from ..common.wording import number, quote
from ..data.examples import Examples
from ..design.bulk import at_own_scale
from ..design.design import Design
from ..design.summary import column_means

ROWS_AT_A_TIME = 500
# Beside the parts that it is the sum of, a score this small is 0 but for rounding.
ON_THE_BOUNDARY = 1e-11


@dataclass(frozen=True)
class OneSided:
    """`rows` examples that one feature picks out, and that all have the same `y`.

    They are those with this `label`; or, for a number, those above or below a `value`.
    """

    feature: str
    rows: int
    y: int
    label: str | None = None
    value: float = 0.0
    above: bool = True

    def __str__(self) -> str:
        if self.label is not None:
            return quote(f"{self.feature} = {self.label}")
        return f"{quote(self.feature)} {'above' if self.above else 'below'} {number(self.value, 8)}"


def one_sided_groups(examples: Examples) -> list[OneSided]:
    """Each is a separation by itself: its own weight can grow without harming another row."""
    encoder, y, groups = examples.encoder, examples.y, []
    for j, feature in enumerate(encoder.features):
        name, column = feature.name, examples.column(j)
        if j in encoder.seen:
            rows, ones = np.bincount(column.astype(int)), np.bincount(column.astype(int), y)
            pure = np.flatnonzero((rows > 0) & (rows < len(y)) & ((ones == 0) | (ones == rows)))
            groups += [
                OneSided(name, int(rows[k]), int(ones[k] > 0), encoder.label(j, int(k)))
                for k in pure
            ]
            continue
        for above, value in ((True, column.min()), (False, column.max())):
            others = y[column != value]
            if len(others) and others.min() == others.max():
                groups.append(OneSided(name, len(others), int(others[0]), None, value, above))
    return groups


def is_separable(design: Design) -> bool:
    """True only where a separating direction has been found, and checked on every row."""
    if design.intercept and one_sided_groups(design.examples):
        return True
    X, y = design.matrix(design.bulk), design.examples.y
    signed = tall(
        (len(y), design.size), lambda rows: at_own_scale(X[rows]) * (2 * y[rows, None] - 1)
    )
    direction = _search(signed)
    without_dust = np.where(np.abs(direction) > 1e-9 * np.abs(direction).max(), direction, 0)
    return _separates(signed, direction) or _separates(signed, without_dust)


def _separates(signed: Tall, direction: Vector) -> bool:
    """Whether moving θ this way helps some example and harms none, each at its own scale."""
    margins = signed @ direction
    rounding = ON_THE_BOUNDARY * (mapped(np.abs, signed, len(direction)) @ np.abs(direction))
    return bool((margins >= -rounding).all() and (margins > 1_000 * rounding).any())


def _search(signed: Tall) -> Vector:
    """The most promising direction, by a linear programme, or zeros if there is none.

    It starts from a few rows and adds those that object, so it stays small on large data.
    """
    from scipy.optimize import linprog  # Slow to import, and seldom needed.

    # On perpendicular columns of equal size, the programme's tolerances mean what they say.
    _, singular, Vt = np.linalg.svd(tall_factor(signed), full_matrices=False)
    real = singular > 1e-13 * singular[0]
    whiten = Vt[real].T / singular[real]
    even = mapped(lambda rows: at_own_scale(rows @ whiten), signed, whiten.shape[1])
    total, rows = column_means(even) * len(even), sample_rows(len(even), ROWS_AT_A_TIME)
    while True:
        report(len(rows) / len(even))
        best = linprog(-total, -even[rows], np.zeros(len(rows)), bounds=(-1, 1)).x
        if best is None or np.abs(best).max() < 0.5:
            return np.zeros(signed.shape[1])
        margins = even @ best
        worst = np.argsort(margins)[:ROWS_AT_A_TIME]
        objectors = np.setdiff1d(worst[margins[worst] < -1e-9], rows)
        if not len(objectors):
            return whiten @ best
        rows = np.union1d(rows, objectors)
