"""The usual slips in a learner's code or arithmetic, each as a change to the right formula."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...common.arrays import Vector
from ...solving.cost import Cost
from ...solving.losses import SquaredLoss
from ...textbook.descent import Evaluate

SLIPS = {
    "not_simultaneous": "updates that are not simultaneous",
    "b_from_w": "an intercept updated from the weight",
    "missing_m": "a missing 1/m",
    "missing_half": "a missing ½",
    "penalised_intercept": "a penalised intercept",
    "penalty_left_out": "a penalty left out",
    "half_converted": "an intercept left in scaled units",
    "too_few_steps": "too few steps",
}


@dataclass(frozen=True)
class Slip:
    """`key` is one of `SLIPS`. `advice` has {b} and {w} in place of the parameters' names."""

    key: str
    advice: str


def faulty_objectives(cost: Cost) -> Iterator[tuple[Slip, Cost, float]]:
    """Slips that descend another cost: that cost, and the factor by which its slope is off."""
    sums = Slip("missing_m", "The gradient adds up the rows but is not divided by m. Divide it.")
    doubled = Slip(
        "missing_half",
        "The gradient is twice too large, as it is for a cost without the ½. Drop its 2.",
    )
    m = cost.m
    factors = [(sums, m), (doubled, 2)] if isinstance(cost.loss, SquaredLoss) else [(sums, m)]
    for slip, factor in factors:
        yield slip, cost, factor
    if not cost.penalty.any():
        return
    for slip, factor in factors:
        yield slip, replace(cost, penalty=cost.penalty / factor), factor
    for key, advice, penalty in (
        (
            "penalised_intercept",
            "The penalty also counts {b}. It should count only {w}.",
            np.full_like(cost.penalty, cost.penalty[-1]),
        ),
        ("missing_m", "The penalty uses λ where it should use λ/m.", cost.penalty * m),
        ("penalty_left_out", "The penalty is missing. Add it for {w}.", cost.penalty * 0),
    ):
        yield Slip(key, advice), replace(cost, penalty=penalty), 1


def faulty_steps(cost: Cost, alpha: float) -> Iterator[tuple[Slip, Evaluate]]:
    """Each slip as a stand-in for `cost.evaluate`, so that the one descent loop can make it."""
    for slip, objective, factor in faulty_objectives(cost):
        yield slip, _steeper(objective, factor)
    yield from intercept_from_weight(cost, alpha)

    size, b, w = len(cost.penalty), slice(0, 1), slice(1, None)
    orders = {"{w} changed before the gradient for {b}": [w, b]}
    orders["{b} changed before the gradient for {w}"] = [b, w]
    if size > 2:
        singly = [slice(j, j + 1) for j in range(size)]
        orders["each parameter changed before the next one's gradient"] = singly
    for what, order in orders.items():
        advice = f"The step has {what} was taken. Work out every gradient first, then update."
        yield Slip("not_simultaneous", advice), _in_turn(cost, alpha, order)


def intercept_from_weight(cost: Cost, alpha: float) -> Iterator[tuple[Slip, Evaluate]]:
    """b ← w − α ∂J/∂b, with the old w or the new one. It takes a single weight to make."""

    def starting_from(share_of_step: float) -> Evaluate:
        def evaluate(theta: Vector) -> tuple[float, Vector]:
            J, gradient = cost.evaluate(theta)
            w = theta[1] - share_of_step * alpha * gradient[1]
            gradient[0] += (theta[0] - w) / alpha
            return J, gradient

        return evaluate

    if len(cost.penalty) == 2:
        slip = Slip("b_from_w", "The update of {b} starts from {w}. It must start from {b}.")
        yield from ((slip, starting_from(share)) for share in (0, 1))


def faulty_totals(cost: Cost, J: Vector, penalty: Vector) -> Iterator[tuple[Slip, Vector]]:
    """Slips in adding up a cost J, of which `penalty` is the penalty's part."""
    m = cost.m
    slips = [(Slip("missing_m", "The cost is a sum, not a mean. Divide it by m."), m)]
    if isinstance(cost.loss, SquaredLoss):
        slips += [
            (Slip("missing_half", "The cost lacks its ½. Divide the sum by 2m, not by m."), 2),
            (Slip("missing_m", "The cost is the plain sum of squares. Divide it by 2m."), 2 * m),
        ]
    for slip, factor in slips:
        yield slip, factor * J
        if cost.penalty.any():
            yield slip, factor * (J - penalty) + penalty
    if cost.penalty.any():
        yield Slip("missing_half", "The penalty lacks its ½. Use λ/2m, not λ/m."), J + penalty


def _steeper(cost: Cost, factor: float) -> Evaluate:
    def evaluate(theta: Vector) -> tuple[float, Vector]:
        J, gradient = cost.evaluate(theta)
        return J, factor * gradient

    return evaluate


def _in_turn(cost: Cost, alpha: float, order: Sequence[slice]) -> Evaluate:
    """Each group of parameters takes its gradient after the groups before it have moved."""

    def evaluate(theta: Vector) -> tuple[float, Vector]:
        J, gradient = cost.evaluate(theta)
        moved = theta.copy()
        for done, group in pairwise(order):
            moved[done] -= alpha * gradient[done]
            gradient[group] = cost.evaluate(moved)[1][group]
        return J, gradient

    return evaluate
