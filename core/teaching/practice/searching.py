"""Looking for what gives a learner's numbers: right code first, and only then the slips."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

import numpy as np

from ...common.errors import DataError
from .attempts import Attempt, Rehearsal
from .claims import Claim
from .matching import SCALED, Match, matches
from .ways import ways

# Code in float32, or with a small number added inside its logarithms, is off by up to this.
SINGLE_PRECISION = 1e-4
# Library solvers stop once the cost is within about this share of the lowest.
NEARLY_LOWEST = 1e-3
# Guessing at α and the steps is slow, so it is done for the commonest ways only.
WAYS_TO_GUESS_AT = 4
FOUR_DIGITS = (
    "Right to 4 digits. The later ones differ, as they do in float32, or where a solver stops "
    "when it is close."
)
AT_ZEROS = "Your cost function is right: that is J with every parameter at 0, before any step."
AT_PARAMETERS = "Your cost function is right: that is J at those parameters."


@dataclass(eq=False)
class Search:
    """`run` raises OutOfTime at the page's deadline, and what was `found` by then stands."""

    claims: list[Claim]
    page: Rehearsal
    found: list[Match] = field(default_factory=list)
    tried_every_way: bool = False
    erratic: bool = False

    def run(self) -> None:
        for stage in (self._right_code, self._cost_function):
            for run in self._runs():
                self._try(stage, run)
                if right := [m for m in self.found if m.sure and not (m.slips or m.loose)]:
                    if stage == self._right_code:  # To say which slips would look the same.
                        self._try(self._slips, right[0].run)
                    return
        self.tried_every_way = True
        for run in self._runs():
            self._try(self._near_the_lowest, run)
        self.erratic = any(run.is_erratic() for run in islice(self._runs(), 2))
        for i, run in enumerate(self._runs()):
            self._try(self._slips, run)
            if run.steps is not None or (self.claims[0].theta and i < WAYS_TO_GUESS_AT):
                self._try(self._early_stops, run)
            if self._explained():
                return

    def _explained(self) -> bool:
        return any(m.sure and not m.loose and len(m.keys) < 2 for m in self.found)

    def _runs(self) -> Iterator[Rehearsal]:
        for way in ways(self.page.way.problem):
            self.page.check_time()
            yield replace(self.page, way=way) if way.words else self.page

    def _try(self, stage: Callable[[Rehearsal], Iterable[Match]], run: Rehearsal) -> None:
        with suppress(DataError):  # A way that is beyond a computer's numbers.
            for match in stage(run):
                self.found.append(match)

    def _matches(self, run: Rehearsal, attempt: Attempt) -> Iterator[Match]:
        for claim in self.claims:
            yield from matches(claim, run, attempt)

    def _right_code(self, run: Rehearsal) -> Iterator[Match]:
        for attempt in run.right():
            yield from self._matches(run, attempt)
        for claim in self.claims if run.answer else ():
            assert run.answer
            if run.steps is None and claim.theta and run.way.problem.many_solutions:
                yield from matches(claim, run, _nearest_best(claim, run, run.answer))
            loosely = replace(claim, noise=SINGLE_PRECISION)
            for match in matches(loosely, run, replace(run.answer, verdict=FOUR_DIGITS)):
                if not match.slips:
                    yield replace(match, loose=True)

    def _slips(self, run: Rehearsal) -> Iterator[Match]:
        for attempt in run.faulty():
            yield from self._matches(run, attempt)

    def _early_stops(self, run: Rehearsal) -> Iterator[Match]:
        for attempt in run.unfinished():
            if self._explained():
                return
            yield from self._matches(run, attempt)

    def _cost_function(self, run: Rehearsal) -> Iterator[Match]:
        """Courses have their learners test the cost alone: at zeros, or at given parameters."""
        for claim in self.claims:
            if claim.cost and claim.theta:
                yield from _at_parameters(claim, run)
            elif claim.cost:
                zeros = np.zeros(len(run.cost.penalty))
                yield from matches(claim, run, Attempt.at(zeros, run.cost, AT_ZEROS))

    def _near_the_lowest(self, run: Rehearsal) -> Iterator[Match]:
        for claim in self.claims:
            yield from _near_the_lowest(claim, run)


def _at_parameters(claim: Claim, run: Rehearsal) -> Iterator[Match]:
    """The parameters were given if J fits them exactly, and are a rounded result otherwise."""
    assert claim.cost
    way, alone = run.way, partial(replace, claim, theta=())
    if not claim.cost.unit:
        return
    for form, theta in enumerate(way.meanings(claim.values)):
        attempt = Attempt.at(theta, run.cost, AT_PARAMETERS)
        J, gradient = run.cost.evaluate(theta)
        moves = np.array([way.meanings(claim.values + x)[form] for x in np.diag(claim.units)])
        moves -= theta
        leeway = run.cost.evaluate(theta + np.copysign(1, moves @ gradient) @ moves)[0] - J
        given = leeway > 100 * claim.cost.unit or not theta.any()
        exactly = list(matches(alone(), run, attempt)) if given else []
        rounded = alone(cost=replace(claim.cost, unit=claim.cost.unit + 2 * leeway))
        for match in exactly or matches(rounded, run, attempt):
            if exactly or (match.luck < 0.05 and not match.slips):
                differences = (*match.differences, SCALED if form else None)
                yield replace(match, differences=differences, loose=not exactly)


def _near_the_lowest(claim: Claim, run: Rehearsal) -> Iterator[Match]:
    """An answer from a solver that stops when it is close, or from another starting point."""
    problem, lowest = run.way.problem, run.lowest
    if lowest is None:
        return
    least, guess = lowest.costs[0, 0], np.zeros(problem.basis.size)
    guess[0] = problem.family.guess(problem.design.summary.mean[-1])
    gain = run.cost.evaluate(guess)[0] - least
    allowed = max(NEARLY_LOWEST * min(least, gain), 1e-8 * gain)
    verdict = (
        "Right: that is as good as the lowest point. A solver that stops when it is close gives "
        "digits that differ a little from the exact ones."
    )
    if run.steps is not None:
        verdict += " A descent from zeros with that α and those steps gives other digits."
    near = replace(lowest, verdict=verdict)
    if not claim.theta:
        if run.steps is None and claim.cost and 0 <= claim.cost.value - least <= allowed:
            yield Match(run, near, (), NEARLY_LOWEST, loose=True)
        return
    for form, theta in enumerate(run.way.meanings(claim.values)):
        there = Attempt.at(theta, run.cost)
        if there.costs[0, 0] - least <= allowed:
            for match in matches(replace(claim, noise=NEARLY_LOWEST), run, there):
                if not match.slips and (SCALED in match.differences) == bool(form):
                    yield replace(match, attempt=near, luck=NEARLY_LOWEST, loose=True)


def _nearest_best(claim: Claim, run: Rehearsal, best: Attempt) -> Attempt:
    """Redundant features leave many best θ. This is the one most like the typed numbers."""
    problem = run.way.problem
    steep = problem.bowl.curvature.directions
    level = np.linalg.svd(steep)[2][len(steep) :]
    leeway = claim.units + 1e-9 * np.abs(claim.values).max()
    effects = problem.basis.own_units(level) * run.way.y_scale / leeway
    gap = (claim.values - run.way.own_units(best.thetas[0])) / leeway
    if not (np.isfinite(effects).all() and np.isfinite(gap).all()):
        return best
    moves = np.linalg.lstsq(effects.T, gap)[0]
    # The fit spreads the rounding errors about, so it is their total that must be small.
    if np.mean((moves @ effects - gap) ** 2) > 0.25:
        return best
    return replace(best, thetas=run.way.meanings(claim.values)[0][None])
