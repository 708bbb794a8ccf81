"""The ways in which right code may prepare the data. Each leads descent to other numbers."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from ...common.arrays import Matrix, Vector
from ...common.errors import DataError
from ...common.lazy import lazy
from ...design.basis import Basis
from ...design.design import Design
from ...solving.problem import Problem
from ...textbook.scaling import shift_and_scale

SCALERS = {
    "none": "no scaling",
    "zscore": "z-scores",
    "sample": "z-scores whose σ divides by m − 1, as Octave's and pandas's `std` do",
    "mean": "mean normalisation",
    "minmax": "min–max scaling",
    "max": "division by the largest value",
    "centre": "centring alone",
}


@dataclass(frozen=True, eq=False)
class Rescaled(Problem):
    """A problem in a basis that the page need not offer."""

    chosen: Basis = field(kw_only=True)

    @lazy
    def basis(self) -> Basis:
        return self.chosen


@dataclass(frozen=True, eq=False)
class Way:
    """`words` say how it scales, and the page's own way has none. It may scale y too.

    Among many ways, luck has many `chances`, so a rare way takes more digits to be believed.
    """

    problem: Problem
    words: str = ""
    y_shift: float = 0.0
    y_scale: float = 1.0
    chances: int = 1

    @property
    def scales(self) -> bool:
        basis = self.problem.basis
        return bool(basis.shift.any() or (basis.scale != 1).any() or basis.origin is not None)

    def own_units(self, thetas: Matrix) -> Matrix:
        own = self.problem.basis.own_units(thetas) * self.y_scale
        own[..., 0] += self.y_shift
        return own

    def meanings(self, numbers: Vector) -> list[Vector]:
        """The θ that typed numbers stand for: if in the data's own units, and if scaled."""
        if not self.scales:
            return [numbers]
        basis = self.problem.basis
        raw = replace(basis, origin=None, shift=0 * basis.shift, scale=np.ones_like(basis.scale))
        own = np.append(numbers[0] - self.y_shift, numbers[1:]) / self.y_scale
        return [basis.express(own, raw), numbers]


def ways(page: Problem) -> Iterator[Way]:
    """The page's own, then the others, commonest first. Each is built only when it is wanted."""
    yield Way(page)
    seen = {_fingerprint(page.basis, 1.0)}
    for make in (_of_the_terms, _with_the_target, _before_the_powers, _sparing_the_dummies):
        for scaler in SCALERS:
            # Where a way is beyond a computer's numbers, nobody used it.
            with suppress(DataError):
                way = make(page, scaler)
                if way and (mark := _fingerprint(way.problem.basis, way.y_scale)) not in seen:
                    seen.add(mark)
                    yield replace(way, chances=25 if make is _of_the_terms else 250)


def _of_the_terms(page: Problem, scaler: str) -> Way:
    after = " after taking the powers" if page.design.terms.products and scaler != "none" else ""
    return Way(_in_basis(page, _basis(page, scaler)), SCALERS[scaler] + after)


def _with_the_target(page: Problem, scaler: str) -> Way | None:
    if page.family.classifies or scaler in ("none", "centre"):
        return None
    examples = page.examples
    shift, scale = (float(x[-1]) for x in _shift_and_scale(page.design, scaler))
    cells = (examples.target.to_y(examples.cells) - shift) / scale
    scaled = page.on(replace(examples.with_target(logged=False), cells=cells))
    words = f"{SCALERS[scaler]}, for y as well as the features"
    return Way(_in_basis(scaled, _basis(page, scaler)), words, shift, scale)


def _before_the_powers(page: Problem, scaler: str) -> Way | None:
    design = page.design
    if design.origin is None or scaler not in ("zscore", "sample", "mean", "centre"):
        return None
    of_x = _shift_and_scale(design, scaler)[1]
    scale = np.array([of_x[list(factors)].prod() for factors in design.terms.factors])
    scale[_dummies(design)] = 1
    basis = Basis(design.terms, design.origin, 0 * scale, scale, intercept=True)
    return Way(_in_basis(page, basis), f"{SCALERS[scaler]}, before taking the powers")


def _sparing_the_dummies(page: Problem, scaler: str) -> Way:
    basis, dummies = _basis(page, scaler), _dummies(page.design)
    basis.shift[dummies], basis.scale[dummies] = 0, 1
    return Way(_in_basis(page, basis), f"{SCALERS[scaler]}, but not for the 0/1 columns of labels")


def _dummies(design: Design) -> list[int]:
    return [k for k, (_, label) in enumerate(design.examples.encoder.columns) if label is not None]


def _basis(page: Problem, scaler: str) -> Basis:
    shift, scale = _shift_and_scale(page.design.uncentred, scaler)
    return Basis(page.design.terms, None, shift[:-1].copy(), scale[:-1].copy(), intercept=True)


def _shift_and_scale(design: Design, scaler: str) -> tuple[Vector, Vector]:
    """For each term, and then for y."""
    mean, sigma, y = design.summary.mean, design.summary.sigma, design.examples.y

    def extent() -> tuple[Vector, Vector]:
        return np.append(design.extent[0], y.min()), np.append(design.extent[1], y.max())

    match scaler:
        case "sample":
            return shift_and_scale("zscore", mean, sigma / math.sqrt(1 - 1 / len(y)), extent)
        case "minmax":
            return shift_and_scale("mean", extent()[0], sigma, extent)
        case "centre":
            return mean, np.ones_like(mean)
    return shift_and_scale(scaler, mean, sigma, extent)


def _in_basis(problem: Problem, basis: Basis) -> Problem:
    return Rescaled(problem.design, centre=basis.origin is not None, l2=problem.l2, chosen=basis)


def _fingerprint(basis: Basis, y_scale: float) -> tuple[object, ...]:
    return basis.origin is None, y_scale, *basis.shift, *basis.scale
