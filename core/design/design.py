"""The examples expanded into terms, and what one pass over them shows.

Nothing here depends on α, λ or the scaling, so one design serves many fits.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial, wraps
from typing import TypeVar

import numpy as np

from ..common.arrays import Tall, Vector, mapped, tall, tall_factor
from ..common.errors import DataError
from ..common.lazy import kept, lazy
from ..common.limits import MAX_DEGREE, check_design_size
from ..common.wording import quote
from ..data.examples import Examples
from ..textbook.scaling import shift_and_scale
from .basis import Basis
from .bulk import at_own_scale, bulk_basis
from .redundancy import Redundancy, find_redundancy
from .summary import Summary, column_extent, column_means, summarise
from .terms import Terms

LARGEST_POWER_OF_TEN = 290
LARGEST_TARGET = 1e153
# Past this, σ says more about a few far rows than about all the others.
LOPSIDED = 1_000

Value = TypeVar("Value")


def _of_all_classes(compute: Callable[["Design"], Value]) -> Callable[["Design"], Value]:
    """What depends only on the terms is worked out once, however many classes there are."""

    @wraps(compute)
    def shared(design: "Design") -> Value:
        whole = design.all_classes
        return compute(design) if whole is None else getattr(whole, compute.__name__)

    return shared


@dataclass(frozen=True, eq=False)
class Design:
    """With `centred`, powers are taken of x − mean, which keeps them from looking alike.

    A summary that is already `known` saves the pass over the rows. The design of one class
    borrows from that of `all_classes`.
    """

    examples: Examples
    degree: int = 1
    intercept: bool = True
    centred: bool = True
    known: Summary | None = None
    all_classes: "Design | None" = None
    _last_matrix: dict[bytes, Tall] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.degree, int | np.integer) and 1 <= self.degree <= MAX_DEGREE):
            raise DataError(f"The degree must be a whole number from 1 to {MAX_DEGREE}.")
        if not self.size:
            raise DataError("No feature varies, so there is nothing to fit. Choose another.")
        way_out = f"{'Lower the degree or choose' if self.degree > 1 else 'Choose'} fewer features."
        check_design_size(self.examples.m, len(self.terms), way_out, built=self.degree > 1)

    @lazy
    def terms(self) -> Terms:
        encoder = self.examples.encoder
        return Terms.of(len(encoder.columns), encoder.numeric, int(self.degree))

    @lazy
    def size(self) -> int:
        """The number of parameters."""
        return self.intercept + len(self.terms)

    @lazy
    def names(self) -> list[str]:
        return self.terms.names(self.examples.encoder.names)

    @lazy
    @_of_all_classes
    def X(self) -> Tall:
        """The examples' columns, before any powers."""
        examples = self.examples
        if examples.is_encoded:
            return examples.X
        return tall((examples.m, self.terms.n), examples.encoded)

    @lazy
    @_of_all_classes
    def origin(self) -> Vector | None:
        """Without an intercept, centring would change the model, so there is none."""
        if self.known:
            return self.known.origin
        if not (self.centred and self.intercept and self.terms.products):
            return None
        X, numeric = self.X, list(self.terms.numeric)
        origin = np.zeros(self.terms.n)
        origin[numeric] = np.clip(column_means(X), *column_extent(X))[numeric]
        return origin

    @property
    def uncentred(self) -> "Design":
        return self if self.origin is None else self._uncentred

    @lazy
    def _uncentred(self) -> "Design":
        return Design(self.examples, self.degree, self.intercept, centred=False)

    def at_degree(self, degree: int) -> "Design":
        """The design of this degree or a lower one, which shares the pass over the rows."""
        if degree == self.degree:
            return self
        known = self.summary.of_first(Terms.of(self.terms.n, self.terms.numeric, int(degree)))
        return Design(self.examples, degree, self.intercept, self.centred, known)

    def per_class(self) -> Iterator["Design"]:
        if not self.examples.target.classes:
            yield self
        for label in self.examples.target.classes:
            yield replace(self, examples=self.examples.of_class(label), all_classes=self)

    @lazy
    @_of_all_classes
    def expanded(self) -> Tall:
        if not self.terms.products:
            return self.X
        self._check_powers_fit()
        return mapped(partial(self.terms.expand, origin=self.origin), self.X, len(self.terms))

    def _check_powers_fit(self) -> None:
        sizes = np.abs(column_extent(self.X)).max(axis=0)
        for size, name in zip(sizes, self.examples.encoder.names, strict=True):
            if size and abs(np.log10(size)) * self.degree > LARGEST_POWER_OF_TEN:
                raise DataError(
                    f"{quote(name)} to the power {self.degree} is too "
                    f"{'large' if size > 1 else 'small'} for a computer's numbers. "
                    "Lower the degree, or give that column in other units."
                )

    @lazy
    @_of_all_classes
    def _pass(self) -> tuple[Summary, float]:
        started = time.perf_counter()
        summary = self.known or summarise(self.expanded, self.examples.y, self.origin)
        if not abs(summary.pivot[-1]) + summary.sigma[-1] < LARGEST_TARGET:
            raise DataError(
                f"The squares of {quote(self.examples.target.name)} are too large for a "
                "computer's numbers. Give that column in larger units."
            )
        return summary, time.perf_counter() - started

    @lazy
    def summary(self) -> Summary:
        summary = self._pass[0]
        return summary if self.all_classes is None else summary.for_class(self.examples.y.mean())

    @property
    def seconds(self) -> float:
        """How long the pass over the rows took. Every solver starts from it."""
        return self._pass[1]

    @lazy
    @_of_all_classes
    def extent(self) -> tuple[Vector, Vector]:
        return column_extent(self.expanded)

    @kept
    def basis(self, scaling: str) -> Basis:
        mean, sigma = self.summary.mean[:-1], self.summary.sigma[:-1]
        shift, scale = shift_and_scale(scaling, mean, sigma, lambda: self.extent)
        return Basis(self.terms, self.origin, shift * self.intercept, scale, self.intercept)

    def matrix(self, basis: Basis) -> Tall:
        """The design matrix X. The latest is kept, as both solvers usually want the same one."""
        if self.all_classes:
            return self.all_classes.matrix(basis)
        if basis.origin is not self.origin:
            return mapped(basis.rows, self.X, self.size)
        key = basis.shift.tobytes() + basis.scale.tobytes()
        X = self._last_matrix.get(key)
        if X is None:
            self._last_matrix.clear()
            X = self._last_matrix[key] = mapped(basis.design, self.expanded, self.size)
        return X

    def penalty(self, l2: float) -> Vector:
        """λ for each parameter. The intercept is never penalised."""
        penalty = np.full(self.size, float(l2))
        penalty[: int(self.intercept)] = 0
        return penalty

    @lazy
    @_of_all_classes
    def standard(self) -> Basis:
        """The basis in which every column has unit size."""
        if self.intercept:
            return self.basis("zscore")
        size = np.hypot(self.summary.mean, self.summary.sigma)[:-1]
        return Basis(self.terms, None, 0 * size, np.where(size > 0, size, 1.0), False)

    @lazy
    @_of_all_classes
    def bulk(self) -> Basis:
        """The basis in which most rows have unit size."""
        sigma = self.summary.sigma[: self.terms.n]
        return bulk_basis(self.terms, self.X, sigma, self.intercept)

    @lazy
    @_of_all_classes
    def is_lopsided(self) -> bool:
        """Whether z-scores hide rows that decide the fit.

        That takes classes: a far row on its right side stops counting, and the rest decide.
        """
        if not self.examples.target.labels:
            return False
        return bool((self.summary.sigma[:-1] > LOPSIDED * self.bulk.scale).any())

    @property
    def safest(self) -> Basis:
        """The basis in which the exact side works, whatever the scaling."""
        return self.bulk if self.is_lopsided else self.standard

    @lazy
    @_of_all_classes
    def redundancy(self) -> Redundancy:
        """Its `span` is in the safest basis."""
        summary, m = self.summary, self.examples.m
        if self.intercept and summary.condition is not None:
            return Redundancy(self.size, self.size, summary.condition)
        R = summary.reduced(self.standard)[0]
        centre = summary.mean[: self.terms.n] + (0 if self.origin is None else self.origin)
        found = find_redundancy(R, m, self.intercept, self._remoteness(centre, self.standard))
        if not (found.found and self.is_lopsided):
            return found
        R = tall_factor(mapped(at_own_scale, self.matrix(self.bulk), self.size))
        size = np.linalg.norm(R, axis=0)
        size[size == 0] = 1
        centre = self.bulk.shift if self.bulk.origin is None else self.bulk.origin
        found = find_redundancy(R / size, m, self.intercept, self._remoteness(centre, self.bulk))
        return found if found.span is None else replace(found, span=found.span / size[:, None])

    def _remoteness(self, centre: Vector, basis: Basis) -> float:
        """How many spreads from zero the farthest column that varies is."""
        n = self.terms.n
        return np.abs(centre[:n] / basis.scale[:n])[self.summary.sigma[:n] > 0].max(initial=1)

    def notes(self) -> list[str]:
        causes = (
            self.redundancy.causes(self.names, self.examples.m) if self.redundancy.found else []
        )
        return [*self.examples.notes(), *(f"Redundant: {cause}." for cause in causes)]
