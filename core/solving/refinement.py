"""Winning back the digits that rounding took from a least squares solution.

The gradient at the true minimum is zero. So measure the gradient very precisely, and solve
for the small correction that removes it. The precision comes from cutting each number into
a short leading part and a remainder: products of short numbers, and their sums, are exact.
"""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Literal

import numpy as np

from ..common.arrays import (
    EPSILON,
    Matrix,
    Vector,
    in_blocks,
    power_of_two_above,
    triangular_factor,
)
from ..common.reporting import report
from ..design.basis import Basis
from ..design.design import Design
from .compensated import expansion_error, leading_bits, two_sum
from .solution import Solution

# 20 bits × 20 bits, summed over 2¹² rows, fits the 53 bits of a float.
BITS, BLOCK_ROWS = 20, 2**12
CACHED_CELLS = 40_000  # A block is gone over many times, so it should stay in the cache.
MOST_ROUNDS = 5
# Up to this magnification of rounding errors, 13 digits are right without help.
HARMLESS_LOSS = 300
CHEAP_CELLS = 5_000


def polish(design: Design, solution: Solution) -> Solution:
    """An unpenalised fit, refined if it needs to be."""
    return refine(design, solution) if _has_lost_digits(design, solution) else solution


def _has_lost_digits(design: Design, solution: Solution) -> bool:
    """Digits go to ill conditioning, and to cancellation on the way back to raw units."""
    if design.terms.products:
        return True
    basis, spread = design.standard, design.summary.sigma[-1]
    theta, matters = solution.theta, np.abs(solution.coefficients)
    if design.examples.m * len(design.terms) <= CHEAP_CELLS:
        lost = basis.reach(np.abs(theta) + spread)
    else:
        # Another pass over many rows is dear. It is not spent on one more digit, nor on the
        # last digits of a coefficient whose whole effect is small beside the spread of y.
        unit_effect = spread / np.append(np.ones(int(basis.intercept)), basis.scale)
        lost, matters = basis.reach(theta), 10 * np.maximum(matters, unit_effect)
    return bool((design.redundancy.condition * lost > HARMLESS_LOSS * matters).any())


def refine(design: Design, solution: Solution) -> Solution:
    """With θ, its coefficients in raw units and its cost right to the last digit."""
    basis = _binary_basis(design)
    R = triangular_factor(design.summary.reduced(basis)[0])
    level = design.summary.mean[-1] if basis.intercept else 0.0
    unit = float(power_of_two_above(design.summary.sigma[-1] or abs(level)))

    # θ is held as level + unit × (coarse + fine), which has more digits than one float.
    start = basis.express(solution.theta, design.standard)
    start[0] -= level
    coarse = leading_bits(start / unit, 52 - BITS - basis.size.bit_length())
    fine = start / unit - coarse
    for done in range(MOST_ROUNDS):
        report(done / MOST_ROUNDS)
        gradient, cost = _precise_slope(design, basis, level, unit, coarse, fine)
        correction = np.linalg.solve(R, np.linalg.solve(R.T, gradient))
        fine -= correction
        cost -= float(gradient @ correction) / 2
        still_wrong = np.abs(correction).max() * design.redundancy.condition * EPSILON
        if still_wrong <= 2.0**-BITS * EPSILON * np.abs(coarse).max():
            break

    exact = (_fractions(coarse) + _fractions(fine)) * Fraction(unit)
    exact[0] += Fraction(level)
    origin = None if basis.origin is None else _fractions(basis.origin)
    exactly = replace(
        basis, origin=origin, shift=_fractions(basis.shift), scale=_fractions(basis.scale)
    )
    coefficients = exactly.own_units(exact).astype(np.float64)
    theta = design.standard.express(exact.astype(np.float64), basis)
    return replace(
        solution, theta=theta, coefficients=coefficients, cost=max(cost, 0) * unit * unit
    )


def _fractions(values: Vector) -> np.ndarray:
    return np.array([Fraction(value) for value in values.tolist()], dtype=object)


def _binary_basis(design: Design) -> Basis:
    """Columns within ±1, reached by a scale and a shift that round nothing."""
    standard = design.standard
    scale = power_of_two_above(np.abs(np.array(design.extent) - standard.shift).max(axis=0))
    grid = scale / 2.0**BITS
    return replace(standard, shift=np.rint(standard.shift / grid) * grid, scale=scale)


def _precise_slope(
    design: Design, basis: Basis, level: float, unit: float, coarse: Vector, fine: Vector
) -> tuple[Vector, float]:
    """The gradient and the cost, with about six digits more than plain floats give."""
    first, grid = int(basis.intercept), basis.scale / 2.0**BITS

    def sums(block: slice) -> tuple[Matrix, float]:
        # In units of the grid, the design matrix is `whole` numbers plus the `rest`.
        terms = design.expanded[block]
        layout: Literal["C", "F"] = "C" if terms.flags.c_contiguous and basis.size > 12 else "F"
        whole, rest = (np.empty((len(terms), basis.size), order=layout) for _ in range(2))
        whole[:, :first], rest[:, :first] = 2.0**BITS, 0
        np.divide(terms, grid, out=rest[:, first:])
        np.rint(rest[:, first:], out=whole[:, first:])
        rest[:, first:] -= whole[:, first:]
        whole[:, first:] -= basis.shift / grid
        if basis.terms.products:
            X = design.X[block]
            rest[:, first:] += expansion_error(basis.terms, X, basis.origin, terms) / grid

        minus_y, lost = two_sum(-design.examples.y[block] / unit, level / unit)
        errors, also_lost = two_sum(whole @ coarse / 2.0**BITS, minus_y)
        small = lost + also_lost + (whole @ fine + rest @ (coarse + fine)) / 2.0**BITS
        errors, small = two_sum(errors, small)
        short = leading_bits(errors, BITS)
        parts = [short @ whole, (errors - short + small) @ whole, errors @ rest]
        return np.array(parts), float(errors @ errors)

    rows = min(BLOCK_ROWS, 256 + CACHED_CELLS // basis.size)
    slopes, squares = zip(*in_blocks(sums, design.expanded.shape, rows), strict=True)
    gradient = np.array([math.fsum(column) for column in np.vstack(slopes).T])
    return gradient / 2.0**BITS / design.examples.m, sum(squares) / 2 / design.examples.m
