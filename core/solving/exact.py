"""The best θ for a design: by the normal equation, or by Newton's method."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from ..common.arrays import Vector
from ..design.basis import Basis
from ..design.design import Design
from .newton import newton
from .normal_equation import normal_equation, smallest_solution
from .refinement import needs_refinement, refine


@dataclass(frozen=True, eq=False)
class Solution:
    """θ in its basis, and the same model as `coefficients` in the data's own units."""

    basis: Basis
    theta: Vector
    coefficients: Vector
    cost: float
    steps: int = 1
    status: str = "converged"


_unpenalised: WeakKeyDictionary[Design, Solution] = WeakKeyDictionary()


def best_unpenalised(design: Design) -> Solution:
    """With λ = 0 the best fit is the same in every basis, so find it once, in the safest."""
    if design not in _unpenalised:
        _unpenalised[design] = best(design, design.standard, l2=0.0)
    return _unpenalised[design]


def best(design: Design, basis: Basis, l2: float) -> Solution:
    cost = design.cost(basis, l2)
    rank = design.redundancy.rank if l2 == 0 and design.redundancy.found else None
    if design.examples.target.kind == "logistic":
        end = newton(cost, rank)
        theta = end.theta * cost.X.any(axis=0) if rank is not None else end.theta
        return Solution(basis, theta, basis.own_units(theta), end.cost, end.steps, end.status)

    theta = normal_equation(cost) if rank is None else smallest_solution(cost, rank)
    coefficients = basis.own_units(theta)
    if l2 == 0 and rank is None and needs_refinement(design, theta, coefficients):
        return Solution(basis, *refine(design, theta))
    return Solution(basis, theta, coefficients, cost.evaluate(theta)[0])
