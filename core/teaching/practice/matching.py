"""Whether typed numbers are among those that an attempt would have printed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from ...common.arrays import Mask, Matrix
from .attempts import Attempt, Rehearsal
from .claims import Claim, fits
from .slips import Slip, faulty_totals
from .ways import Way

# A number that should be 0 comes out as about this share of the noise in its neighbours.
DUST = 1e-3
# A match counts only where unrelated numbers would make it less often than this.
MOST_LUCK_IF_RIGHT, MOST_LUCK_IF_SLIP = 0.25, 0.001

SCALED = (
    "Those are the scaled parameters, which predict from scaled inputs. The table has them "
    "in the data's own units too: both forms are the same model."
)
BEFORE_THE_UPDATE = "Your J is from just before the last update, where many loops record it."
WITHOUT_PENALTY = (
    "Your J leaves out the penalty, as a reported error often does. The table's J includes it."
)
HALF_CONVERTED = Slip(
    "half_converted",
    "Only {w} came back to the data's own units, and {b} did not. "
    "Subtract each weight × its feature's mean from {b}.",
)
# How a number differs from the page's: by a slip, in a way that is right too, or not at all.
Difference = Slip | str | None


@dataclass(frozen=True, eq=False)
class Match:
    """`attempt` is cut down to the step that matched.

    `luck` is the chance that unrelated numbers, typed to as many digits, would match too.
    A `loose` match forgives more than rounding, so it gives way to any slip that fits.
    """

    run: Rehearsal
    attempt: Attempt
    differences: tuple[Difference, ...]
    luck: float
    loose: bool = False

    @property
    def slips(self) -> list[Slip]:
        return [x for x in self.differences if isinstance(x, Slip)]

    @property
    def remarks(self) -> list[str]:
        return [x for x in self.differences if isinstance(x, str)]

    @property
    def keys(self) -> frozenset[str]:
        return frozenset(slip.key for slip in self.slips)

    @property
    def overflows(self) -> bool:
        return not np.isfinite(self.attempt.costs[0, 0])

    @property
    def sure(self) -> bool:
        if self.slips:
            return self.luck <= MOST_LUCK_IF_SLIP
        return self.luck <= MOST_LUCK_IF_RIGHT or self.overflows


def matches(claim: Claim, run: Rehearsal, attempt: Attempt) -> Iterator[Match]:
    if not len(attempt.thetas):
        return
    thetas = [found for found in _theta_fits(claim, run.way, attempt.thetas) if found[1].any()]
    order = "Your last number was read as {b}." if claim.b_last else None
    costs = _cost_fits(claim, run, attempt) if thetas else ()
    for (units, theta_fits), (total, cost_fits) in product(thetas, costs):
        if (rows := np.flatnonzero(theta_fits & cost_fits)).size:
            luck = _luck(claim, attempt) * run.way.chances
            differences = attempt.slip, order, units, *total
            yield Match(run, attempt.part(int(rows[0]), int(rows[0]) + 1), differences, luck)


def _theta_fits(claim: Claim, way: Way, scaled: Matrix) -> Iterator[tuple[Difference, Mask]]:
    if not claim.theta:
        yield None, np.ones(len(scaled), dtype=bool)
        return
    own, basis = way.own_units(scaled), way.problem.basis
    forms: dict[Difference, Matrix] = {None: own}
    if way.scales:
        forms[SCALED] = scaled
    if basis.shift.any() and basis.origin is None:
        forms[HALF_CONVERTED] = np.column_stack([scaled[:, 0], own[:, 1:]])
    for difference, thetas in forms.items():
        sizes = np.abs(thetas)
        # A weight in own units may be tiny for its feature's sake, so dust is measured in scaled.
        dust = DUST * np.abs(scaled).max(axis=1, keepdims=True) * _stretch(way, difference)
        noise = claim.noise * (sizes + dust)
        each = [fits(typed, thetas[:, j], noise[:, j]) for j, typed in enumerate(claim.theta)]
        yield difference, np.all(each, axis=0)


def _stretch(way: Way, form: Difference) -> np.ndarray | float:
    basis = way.problem.basis
    return 1.0 if form is SCALED else way.y_scale * basis.reach(np.ones(basis.size))


def _cost_fits(
    claim: Claim, run: Rehearsal, attempt: Attempt
) -> Iterator[tuple[tuple[Difference, ...], Mask]]:
    if claim.cost is None:
        yield (), np.ones(len(attempt.thetas), dtype=bool)
        return
    J, penalties = attempt.costs, attempt.penalties
    forms: list[tuple[Difference, Matrix]] = [(None, J)]
    if run.cost.penalised:
        forms.append((WITHOUT_PENALTY, J - penalties))
    summary = run.way.problem.design.summary
    # A perfect fit costs only rounding errors.
    dust = (DUST * claim.noise * math.hypot(summary.mean[-1], summary.sigma[-1])) ** 2
    for difference, totals in [*forms, *faulty_totals(run.cost, J, penalties)]:
        after, before = fits(claim.cost, totals, claim.noise * totals + dust).T
        yield (difference,), after
        yield (difference, BEFORE_THE_UPDATE), before & ~after


def _luck(claim: Claim, attempt: Attempt) -> float:
    """A long path offers many numbers, so matching one of them takes more digits."""
    sizes = np.abs(attempt.thetas).sum(axis=1) if claim.theta else attempt.costs[:, 0]
    distinct = len(np.unique(np.rint(np.log(sizes) / min(claim.vagueness))))
    return distinct * math.prod(claim.vagueness)
