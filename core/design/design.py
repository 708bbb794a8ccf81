"""The examples expanded into terms, and what one pass over them shows.

Nothing here depends on α, λ or the scaling, so one design serves many fits.
"""

from dataclasses import dataclass, field

import numpy as np

from ..common.arrays import Matrix, Vector
from ..common.errors import DataError
from ..common.lazy import lazy
from ..common.limits import MAX_DEGREE, check_design_size
from ..common.wording import quote
from ..data.examples import Examples
from ..solving.cost import Cost
from ..solving.losses import LOSSES
from ..textbook.scaling import shift_and_scale
from .basis import Basis
from .redundancy import Redundancy, find_redundancy
from .summary import Summary, column_extent, summarise
from .terms import Terms

LARGEST_POWER_OF_TEN = 290
LARGEST_TARGET = 1e153


@dataclass(frozen=True, eq=False)
class Design:
    """With `centred`, powers are taken of x − mean, which keeps them from looking alike."""

    examples: Examples
    degree: int = 1
    intercept: bool = True
    centred: bool = True
    _last_rows: dict[bytes, Matrix] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.degree, int | np.integer) and 1 <= self.degree <= MAX_DEGREE):
            raise DataError(f"The degree must be a whole number from 1 to {MAX_DEGREE}.")
        if not len(self.terms) + self.intercept:
            raise DataError("No feature varies, so there is nothing to fit. Choose another.")
        way_out = f"{'Lower the degree or choose' if self.degree > 1 else 'Choose'} fewer features."
        check_design_size(self.examples.m, len(self.terms), way_out, built=self.degree > 1)

    @lazy
    def terms(self) -> Terms:
        encoder = self.examples.encoder
        return Terms(len(encoder.columns), encoder.numeric, int(self.degree))

    @lazy
    def names(self) -> list[str]:
        return self.terms.names(self.examples.encoder.names)

    @lazy
    def origin(self) -> Vector | None:
        """Without an intercept, centring would change the model, so there is none."""
        if not (self.centred and self.intercept and self.terms.products):
            return None
        X, numeric = self.examples.X, list(self.terms.numeric)
        origin = np.zeros(self.terms.n)
        origin[numeric] = np.clip(X.mean(axis=0), *column_extent(X))[numeric]
        return origin

    @property
    def uncentred(self) -> "Design":
        return self if self.origin is None else self._uncentred

    @lazy
    def _uncentred(self) -> "Design":
        return Design(self.examples, self.degree, self.intercept, centred=False)

    @lazy
    def expanded(self) -> Matrix:
        if self.terms.products:
            self._check_powers_fit()
        return self.terms.expand(self.examples.X, self.origin)

    def _check_powers_fit(self) -> None:
        sizes = np.abs(column_extent(self.examples.X)).max(axis=0)
        for size, name in zip(sizes, self.examples.encoder.names, strict=True):
            if size and abs(np.log10(size)) * self.degree > LARGEST_POWER_OF_TEN:
                raise DataError(
                    f"{quote(name)} to the power {self.degree} is too "
                    f"{'large' if size > 1 else 'small'} for a computer's numbers. "
                    "Lower the degree, or give that column in other units."
                )

    @lazy
    def summary(self) -> Summary:
        summary = summarise(self.expanded, self.examples.y)
        if not abs(summary.pivot[-1]) + summary.sigma[-1] < LARGEST_TARGET:
            raise DataError(
                f"The squares of {quote(self.examples.target.name)} are too large for a "
                "computer's numbers. Give that column in larger units."
            )
        return summary

    @lazy
    def extent(self) -> tuple[Vector, Vector]:
        return column_extent(self.expanded)

    def basis(self, scaling: str) -> Basis:
        mean, sigma = self.summary.mean[:-1], self.summary.sigma[:-1]
        shift, scale = shift_and_scale(scaling, mean, sigma, lambda: self.extent)
        return Basis(self.terms, self.origin, shift * self.intercept, scale, self.intercept)

    @lazy
    def standard(self) -> Basis:
        """The basis in which the exact side works when λ = 0: every column has unit size."""
        if self.intercept:
            return self.basis("zscore")
        size = np.hypot(self.summary.mean, self.summary.sigma)[:-1]
        return Basis(self.terms, None, 0 * size, np.where(size > 0, size, 1.0), False)

    @lazy
    def redundancy(self) -> Redundancy:
        size, summary = self.standard.size, self.summary
        if self.intercept and summary.condition is not None:
            return Redundancy(size, size, summary.condition)
        n = self.terms.n
        middle = np.abs(summary.mean[:n] + (0 if self.origin is None else self.origin))
        remoteness = (middle / self.standard.scale[:n])[summary.sigma[:n] > 0].max(initial=1)
        X = summary.rows(self.standard)[0]
        return find_redundancy(X, self.examples.m, self.intercept, remoteness)

    def penalty(self, l2: float) -> Vector:
        """λ/m for each weight. The intercept is never penalised."""
        penalty = np.full(self.intercept + len(self.terms), l2 / self.examples.m)
        penalty[: int(self.intercept)] = 0
        return penalty

    def cost(self, basis: Basis, l2: float = 0.0) -> Cost:
        """Squared error runs on the summary. Log loss has none, and needs every row."""
        kind = self.examples.target.kind
        if kind == "linear":
            return Cost(*self.summary.rows(basis), LOSSES[kind], self.penalty(l2), m=1)
        key = basis.shift.tobytes() + basis.scale.tobytes()
        X = self._last_rows.get(key)
        if X is None:
            self._last_rows.clear()
            X = self._last_rows[key] = basis.design(self.expanded)
        return Cost(X, self.examples.y, LOSSES[kind], self.penalty(l2), self.examples.m)

    def notes(self) -> list[str]:
        notes = self.examples.notes()
        if self.redundancy.found:
            causes = self.redundancy.causes(self.names, self.examples.m)
            notes += [f"Redundant: {cause}." for cause in causes]
        return notes
