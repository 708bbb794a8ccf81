"""Stating a cost so that it is safe to solve.

The exact side always works in the design's safest basis. What λ means still belongs to the
scaling that was chosen, so the penalty is translated; and without one, the directions that
change no prediction are taken out.
"""

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Mask, Matrix, Vector, pivoted_qr
from ..design.basis import Basis
from ..design.design import Design

# Squared, it is near the ends of a float.
WIDEST_STRETCH = 1e150
# Past this condition, six digits are not sure. Less is safe where λ alone picks the answer.
WORST_CONDITION, WORST_IF_REDUNDANT = 1e11, 1e6
# A λ/m of this on columns of unit size keeps the condition well below the first.
NEVER_LOST = 1e-16


@dataclass(frozen=True, eq=False)
class Coordinates:
    """A solver finds v, with a penalty of λ × `penalty` on each. Then θ is `mix` @ v.

    With a mix, `to_weights` gives the chosen scaling's weights from v, with nothing cancelling.
    """

    penalty: Vector
    mix: Matrix | None = None
    to_weights: Matrix | None = None

    def theta(self, v: np.ndarray) -> np.ndarray:
        return v if self.mix is None else v @ self.mix.T


def unpenalised(design: Design) -> Coordinates:
    """Of many equally good θ, this leaves only the shortest."""
    return Coordinates(np.zeros(design.redundancy.rank), design.redundancy.span)


def penalising(design: Design, chosen: Basis) -> Coordinates:
    """Σw² of the `chosen` basis."""
    safest, first = design.safest, int(design.intercept)
    if chosen.origin is safest.origin:  # The same terms, at another scale.
        return Coordinates(np.append(np.zeros(first), _penalty(safest.scale / chosen.scale)))

    # Powers about another origin, such as year, year², year³, are nearly one and the same column.
    # Rotating the weights leaves Σw² as it is, and one rotation makes those columns distinct.
    terms = safest.express(np.eye(design.size), chosen)[1:, 1:]
    rotation, R, order = pivoted_qr(terms)
    stretch = R.diagonal()
    mix = np.eye(design.size)
    mix[1 + order, 1:] = R.T / stretch
    return Coordinates(np.append(0, _penalty(stretch)), mix, rotation / stretch)


def _penalty(stretch: Vector) -> Vector:
    """A parameter that is `stretch` times its weight needs 1/stretch² of the penalty."""
    return np.clip(np.abs(stretch), 1 / WIDEST_STRETCH, WIDEST_STRETCH) ** -2.0


def solvable(design: Design, coordinates: Coordinates, l2s: Vector) -> Mask:
    """Which λ are above 0, and not lost in the rounding of huge powers where they are needed."""
    shrinkages = l2s / design.examples.m
    if not design.terms.products:
        return shrinkages > 0
    sure = shrinkages * coordinates.penalty[int(design.intercept) :].min() > NEVER_LOST
    for i in np.flatnonzero(~sure & (shrinkages > 0)):
        sure[i] = _is_well_posed(design, coordinates, shrinkages[i])
    return sure


def _is_well_posed(design: Design, coordinates: Coordinates, shrinkage: float) -> bool:
    if design.is_lopsided:  # The summary says little about the rows that decide this fit.
        return not design.redundancy.found
    R = design.summary.reduced(design.safest)[0]
    pull = np.diag(np.sqrt(shrinkage * coordinates.penalty))
    rows = np.vstack([R if coordinates.mix is None else R @ coordinates.mix, pull])
    worst = WORST_IF_REDUNDANT if design.redundancy.found else WORST_CONDITION
    return bool(np.linalg.cond(rows / np.abs(rows).max(axis=0)) < worst)
