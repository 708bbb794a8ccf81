"""The best θ for a design. Every exact fit, in a fold or a sweep too, comes from here."""

import time
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from ..common.arrays import Mask, Matrix, Vector
from ..common.errors import DataError, NeedsScaling
from ..design.basis import Basis
from ..design.design import Design
from .coordinates import Coordinates, penalising, solvable, unpenalised
from .family import family_of
from .solution import Minimum, Solution

# With λ = 0 the best fit is the same under every scaling, so it is found once.
_unpenalised: WeakKeyDictionary[Design, Solution] = WeakKeyDictionary()


def lowest_points(
    design: Design, chosen: Basis, l2s: Vector, near: Solution | None = None
) -> tuple[Matrix, Mask]:
    """For each λ on the `chosen` weights: the best θ in the safest basis, and if it is a minimum.

    θ is NaN where floats cannot find it. `near` is a fit with the same terms to start from.
    """
    basis = design.safest
    start = basis.express(near.theta, near.basis) if near and near.status == "converged" else None
    thetas, settled = np.full((len(l2s), design.size), np.nan), np.zeros(len(l2s), dtype=bool)

    def find(coordinates: Coordinates, which: Mask) -> None:
        if which.any():
            found = _minima(design, coordinates, l2s[which], start)
            thetas[which] = coordinates.theta(np.array([each.theta for each in found]))
            settled[which] = [each.status == "converged" for each in found]

    waiting = l2s == 0
    if l2s.any():
        coordinates = penalising(design, chosen)
        if waiting.any() and coordinates.mix is None and not design.redundancy.found:
            waiting[:] = False  # λ = 0 needs no coordinates of its own, and joins the others.
        find(coordinates, solvable(design, coordinates, l2s) | (l2s == 0) & ~waiting)
    if waiting.any():
        find(unpenalised(design), waiting)
    return thetas, settled


def _minima(
    design: Design,
    coordinates: Coordinates,
    l2s: Vector,
    start: Vector | None = None,
) -> list[Minimum]:
    """The choice of solver. The answers are in these coordinates."""
    family, penalties = family_of(design.examples.target), np.outer(l2s, coordinates.penalty)
    is_plain = coordinates.mix is None and len(l2s) == 1 and not design.known
    if is_plain and (minimum := family.by_textbook(design, penalties[0])):
        return [minimum]
    return family.minima(design, penalties, coordinates.mix, start)


def too_large_for_penalty() -> NeedsScaling:
    return NeedsScaling(
        "These powers are so large that the penalty is lost in their rounding. "
        "Turn on scaling, or lower the degree."
    )


def solve(design: Design, chosen: Basis, l2: float) -> Solution:
    """The exact solution, with λ on the weights of the `chosen` basis."""
    if l2:
        return _solve(design, penalising(design, chosen), l2, chosen)
    if design not in _unpenalised:
        _unpenalised[design] = _solve(design, unpenalised(design), l2, chosen)
    return _unpenalised[design]


def _solve(design: Design, coordinates: Coordinates, l2: float, chosen: Basis) -> Solution:
    l2s = np.array([l2], dtype=float)
    if l2 and not solvable(design, coordinates, l2s).all():
        raise too_large_for_penalty()
    family, basis = family_of(design.examples.target), design.safest
    started = time.perf_counter()
    [(v, J, steps, status, by_textbook)] = _minima(design, coordinates, l2s)
    theta = coordinates.theta(v)
    if coordinates.to_weights is None:
        coefficients = basis.own_units(theta)
    else:
        coefficients = _from_weights(coordinates.to_weights @ v[1:], chosen, theta, basis)
    solution = Solution(basis, theta, coefficients, J, steps, status, 0.0, by_textbook)
    if not l2:
        solution = family.polished(design, solution)
    if not np.isfinite(solution.coefficients).all():
        raise DataError(
            "The coefficients are too large for a computer's numbers. "
            "Lower the degree, or give the columns in other units."
        )
    return replace(solution, seconds=design.seconds + time.perf_counter() - started)


def _from_weights(w: Vector, chosen: Basis, theta: Vector, safest: Basis) -> Vector:
    """Raw coefficients from the chosen weights. b makes both bases agree at the safe origin."""
    assert safest.origin is not None
    at_origin = safest.origin[None]
    b = safest.scores(at_origin, theta)[0] - chosen.rows(at_origin)[0, 1:] @ w
    return chosen.own_units(np.append(b, w))
