"""A model as an equation that gives its predictions when typed into a calculator."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from .common.arrays import Vector, sample_rows
from .common.wording import superscript, x_symbols
from .data.examples import Examples
from .solving.model import Model

FEWEST_DIGITS, MOST_RAW_DIGITS = 5, 9
# The printed equation stays this close to the model, relative to the predictions' spread.
TOLERANCE = 2e-5


@dataclass(frozen=True, eq=False)
class Equation:
    """`right_side` is written in `symbols`, one for each column of X.

    `digits` is how many the raw coefficients need. Where that is too many, it is `centred`:
    written in x − c for a round c near the mean.
    """

    right_side: str
    symbols: list[str]
    digits: int
    centred: bool


def write_equation(model: Model, examples: Examples, centre: bool = False) -> Equation:
    """`centre` asks for the centred form even where it is not needed, to match another."""
    basis, raw = model.solution.basis, model.solution.coefficients
    n = basis.terms.n
    symbols = x_symbols(n)
    values = examples.values[sample_rows(examples.m, 200)]
    X, z = model.encoder.encode(values), model.scores(values)
    allowed = TOLERANCE * (np.ptp(z) or np.abs(z).max())

    def digits_needed(coefficients: Vector, origin: Vector | None) -> int:
        terms = basis.terms.expand(X, origin)
        for digits in range(FEWEST_DIGITS, 17):
            rounded = np.array([float(f"{c:.{digits}g}") for c in coefficients])
            typed = terms @ rounded[int(basis.intercept) :] + rounded[0] * basis.intercept
            if np.abs(typed - z).max() <= allowed:
                return digits
        return 17

    with np.errstate(all="ignore"):
        digits = digits_needed(raw, None)
        if (digits <= MOST_RAW_DIGITS and not centre) or not basis.intercept:
            return Equation(_polynomial(model, raw, symbols, digits), symbols, digits, False)
        origin = np.zeros(n)
        for j in basis.terms.numeric:
            origin[j] = _round_middle(X[:, j])
        about = replace(basis, origin=origin, shift=0 * basis.shift, scale=basis.scale**0)
        coefficients = about.express(model.solution.theta, basis)
        shifted = [
            f"({x} {'−+'[int(c < 0)]} {_typed(abs(c), 15)})" if c else x
            for x, c in zip(symbols, origin, strict=True)
        ]
        text = _polynomial(model, coefficients, shifted, digits_needed(coefficients, origin))
    return Equation(text, symbols, digits, True)


def _round_middle(column: Vector) -> float:
    spread = np.ptp(column) / 4
    return round(float(column.mean()), -int(np.floor(np.log10(spread)))) if spread else 0.0


def _typed(value: float, digits: int) -> str:
    """A number as a calculator takes it: no thousands marks."""
    short = float(f"{value:.{digits}g}")
    plain = 1e-4 <= abs(short) < 1e12
    return np.format_float_positional(short, trim="-") if plain else f"{short:.{digits}g}"


def _polynomial(model: Model, coefficients: Vector, symbols: list[str], digits: int) -> str:
    basis = model.solution.basis
    text, constant = "", [()] if basis.intercept else []
    for value, factors in zip(coefficients, [*constant, *basis.terms.factors], strict=True):
        powers = [
            symbols[column] + (superscript(power) if power > 1 else "")
            for column, power in Counter(factors).items()
        ]
        minus, plus = (" − ", " + ") if text else ("−", "")
        text += (minus if value < 0 else plus) + "·".join([_typed(abs(value), digits), *powers])
    return text
