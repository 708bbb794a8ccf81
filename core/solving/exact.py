"""The best θ for a design. Every exact fit, in a fold or a sweep too, comes from here."""

import time
from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from ..common.arrays import Vector
from ..common.errors import DataError, NeedsScaling
from ..design.basis import Basis
from ..design.design import Design
from .coordinates import Coordinates, is_solvable, penalising, unpenalised
from .cost import Cost
from .family import family_of
from .solution import Minimum, Solution

# With λ = 0 the best fit is the same under every scaling, so it is found once.
_unpenalised: WeakKeyDictionary[Design, Solution] = WeakKeyDictionary()


def lowest_points(
    design: Design, chosen: Basis, l2s: Sequence[float], near: Solution | None = None
) -> list[Minimum | None]:
    """For each λ on the weights of the `chosen` basis, the best θ in the design's safest one.

    It is None where floats cannot find it. `near` is a fit with the same terms to start from.
    """
    basis = design.safest
    cost = family_of(design.examples).fast_cost(design, basis)
    start = basis.express(near.theta, near.basis) if near and near.status == "converged" else None
    groups = [(unpenalised(design), [0.0])] if 0 in l2s else []
    if any(l2s):
        coordinates = penalising(design, chosen)
        groups.append((coordinates, [x for x in l2s if x and is_solvable(design, coordinates, x)]))
    found = {
        l2: minimum
        if coordinates.mix is None
        else minimum._replace(theta=coordinates.theta(minimum.theta))
        for coordinates, group in groups
        if group
        for l2, minimum in zip(group, _minima(design, cost, coordinates, group, start), strict=True)
    }
    return list(map(found.get, l2s))


def _minima(
    design: Design,
    cost: Cost,
    coordinates: Coordinates,
    l2s: Sequence[float],
    start: Vector | None = None,
) -> list[Minimum]:
    """The choice of solver. The answers are in these coordinates."""
    family, penalties = family_of(design.examples), np.outer(l2s, coordinates.penalty)
    if coordinates.mix is not None:
        return family.minima(design, cost.mixed(coordinates.mix), penalties)
    if len(l2s) == 1 and not design.known and (plain := family.by_textbook(design, penalties[0])):
        return [plain]
    return family.minima(design, cost, penalties, start)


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
    if l2 and not is_solvable(design, coordinates, l2):
        raise too_large_for_penalty()
    family, basis = family_of(design.examples), design.safest
    cost, started = family.fast_cost(design, basis), time.perf_counter()
    [(v, J, steps, status, by_textbook)] = _minima(design, cost, coordinates, [l2])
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
