"""Whether typed numbers are among those that an attempt would have printed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...common.arrays import Mask, Matrix
from .attempts import Attempt
from .slips import Slip, faulty_totals
from .typed import Typed

# A number that should be 0 comes out as about this share of its neighbours.
DUST = 1e-12
SCALED = Slip(
    "scaled_units",
    "These are the weights of the scaled features. They predict well from scaled inputs. For "
    "the data's own units, divide each weight by its feature's scale, then subtract each new "
    "weight × its feature's shift (the mean, for z-scores) from {b}.",
)
HALF_CONVERTED = Slip(
    "scaled_units",
    "Only {w} came back to the data's own units, and {b} did not. "
    "Subtract each weight × its feature's mean from {b}.",
)


@dataclass(frozen=True)
class Match:
    """`luck` is the chance that unrelated numbers, typed to as many digits, would match too."""

    slips: tuple[Slip, ...]
    step: int
    b_last: bool
    luck: float

    @property
    def keys(self) -> frozenset[str]:
        return frozenset(slip.key for slip in self.slips)


@dataclass(frozen=True)
class Claim:
    """Each way to read the typed θ, and the typed cost. `noise` is the relative error forgiven."""

    readings: list[list[Typed]]
    cost: Typed | None
    m: int
    noise: float

    def parts(self) -> dict[str, "Claim"]:
        return {"parameters": replace(self, cost=None), "cost": replace(self, readings=[])}

    def matches(self, attempt: Attempt) -> Iterator[Match]:
        cost_matches = list(self._cost_matches(attempt))
        for units_slip, b_last, theta_fits in self._theta_matches(attempt):
            for total_slip, cost_fits in cost_matches:
                if (rows := np.flatnonzero(theta_fits & cost_fits)).size:
                    slips = tuple(filter(None, (attempt.slip, units_slip, total_slip)))
                    yield Match(slips, int(rows[0]), b_last, self._luck(attempt))

    def _theta_matches(self, attempt: Attempt) -> Iterator[tuple[Slip | None, bool, Mask]]:
        if not self.readings:
            yield None, False, np.ones(len(attempt.thetas), dtype=bool)
            return
        for slip, thetas in _in_each_unit(attempt):
            noise = self.noise * np.abs(thetas) + DUST * np.abs(thetas).max(axis=1, keepdims=True)
            for b_last, reading in enumerate(self.readings):
                fits = [typed.fits(thetas[:, j], noise[:, j]) for j, typed in enumerate(reading)]
                yield slip, bool(b_last), np.all(fits, axis=0)

    def _cost_matches(self, attempt: Attempt) -> Iterator[tuple[Slip | None, Mask]]:
        if self.cost is None:
            yield None, np.ones(len(attempt.thetas), dtype=bool)
            return
        cost, J = attempt.cost, attempt.costs
        dust = (
            DUST**2 * cost.mean_losses(0 * attempt.thetas[:1])[0] * 2
        )  # A perfect fit costs only rounding errors.
        penalty = cost.penalties(attempt.thetas)[:, None]
        for slip, totals in [(None, J), *faulty_totals(cost, self.m, J, penalty)]:
            after, before = self.cost.fits(totals, self.noise * totals + dust).T
            yield slip, after | before

    def _luck(self, attempt: Attempt) -> float:
        """A long path offers many numbers, so matching one of them takes more digits."""
        typed = [*(self.readings[0] if self.readings else []), *filter(None, [self.cost])]
        vagueness = [number.vagueness for number in typed]
        sizes = np.abs(attempt.thetas).sum(axis=1) if self.readings else attempt.costs[:, 0]
        distinct = len(np.unique(np.rint(np.log(sizes) / max(min(vagueness), self.noise))))
        return distinct * math.prod(vagueness)


def _in_each_unit(attempt: Attempt) -> Iterator[tuple[Slip | None, Matrix]]:
    basis, thetas = attempt.basis, attempt.thetas
    own = basis.own_units(thetas)
    yield None, own
    if basis.shift.any() or (basis.scale != 1).any():
        yield SCALED, thetas
    if basis.shift.any() and basis.origin is None:
        yield HALF_CONVERTED, np.column_stack([thetas[:, 0], own[:, 1:]])
