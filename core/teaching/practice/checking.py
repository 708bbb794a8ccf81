"""Whether the numbers from a learner's own code are right and, if not, which slip gives them."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd

from ...common.errors import DataError
from ...common.wording import count, listing, number
from ...solving.agreement import CONVERGED_DIGITS
from ...solving.problem import Problem
from ...textbook.scaling import SCALINGS
from .attempts import Attempt, OutOfTime, Rehearsal
from .matching import Claim, Match
from .notation import in_notation, parameter_names
from .slips import SLIPS
from .typed import Typed, orderings, parse_numbers

SECONDS = 6.0
# Two right programs differ by about this much after the same steps, through rounding alone.
ROUNDING = 1e-9
# A slip is named only where unrelated numbers would match it less often than this.
MOST_LUCK = 0.003
MORE_DIGITS = "Type more digits, or give the parameters and the cost after a few steps."


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """`slip` is a key of `SLIPS`. `expected` is the right θ in the data's own units."""

    right: bool
    slip: str | None
    message: str
    expected: pd.Series
    expected_cost: float


@dataclass(frozen=True, eq=False)
class Lead:
    """A match, and the run whose scaling it needs."""

    match: Match
    run: Rehearsal


def check_numbers(
    problem: Problem,
    *,
    theta: str = "",
    cost: str = "",
    alpha: float | None = None,
    steps: int | None = None,
    notation: str = "wb",
    seconds: float = SECONDS,
) -> Diagnosis:
    """Judge a typed θ, cost or both, after `steps` steps of size `alpha` from zeros.

    Without both of those, the numbers are taken as the final answer.
    """
    steps = _steps_claimed(problem, alpha, steps)
    claim = _read(problem, theta, cost, notation, final=steps is None)
    page = Rehearsal(problem, alpha, steps, time.monotonic() + seconds)
    with np.errstate(all="ignore"):
        try:
            page.right()
        except OutOfTime:
            raise DataError(
                "That many steps take too long to retrace on this data. "
                "Run your code for 10 steps, and check those numbers."
            ) from None
        leads, complete = _search(claim, page)
        right, slip, message, run = _conclude(claim, leads, page)
        if not right and _cost_fits_parameters(claim, problem):
            message = (
                "Your cost function is right: that is J at those parameters. As the end of a"
                f" descent: {message[0].lower()}{message[1:]}"
            )
        if not complete:
            message += " Time ran out before every slip was tried: check a run of fewer steps."
        answer = run.right()
        expected = pd.Series(answer.basis.own_units(answer.thetas[0]), problem.exact.names)
    message = in_notation(message, notation, problem.basis.size)
    return Diagnosis(right, slip, message, expected, float(answer.costs[0, 0]))


def _steps_claimed(problem: Problem, alpha: float | None, steps: int | None) -> int | None:
    if alpha is not None and not 0 < alpha < math.inf:
        raise DataError("α must be a number above 0. Give the one that your code used.")
    if steps is not None and not (steps >= 0 and steps % 1 == 0):
        raise DataError("The steps must be a whole number, 0 or more.")
    if alpha is not None and steps is not None:
        return int(steps)
    if problem.exact.status != "converged":
        raise DataError(
            "The classes separate, or very nearly, so there is no final answer to check. "
            "Give your α and steps, or add a penalty λ."
        )
    return None


def _read(problem: Problem, theta: str, cost: str, notation: str, final: bool) -> Claim:
    if not problem.design.intercept:
        raise DataError("Only a model with an intercept can be checked. Turn the intercept on.")
    names = parameter_names(notation, problem.basis.size)
    parameters, costs = parse_numbers(theta), parse_numbers(cost)
    if not (parameters or costs):
        raise DataError("Type the parameters that your code gave, its cost, or both.")
    hint = "Use a point for decimals, and no commas inside a number."
    if parameters and len(parameters) != len(names):
        raise DataError(
            f"This model has {count(len(names), 'parameter')} ({listing(names)}), but you typed "
            f"{count(len(parameters), 'number')}. {hint}"
        )
    if len(costs) > 1:
        raise DataError(f"The cost is one number, but you typed {len(costs):,}. {hint}")
    readings = orderings(parameters) if parameters else []
    noise = 10.0**-CONVERGED_DIGITS if final else ROUNDING
    return Claim(readings, costs[0] if costs else None, problem.examples.m, noise)


def _scalings(page: Rehearsal) -> list[Rehearsal]:
    """The page's own, then what else the learner's code may do: nothing, or plain z-scores."""
    problem, runs = page.problem, [page]
    if problem.scaling != "none":
        runs.append(replace(page, problem=replace(problem, scaling="none")))
    if problem.scaling != "zscore" or problem.basis.origin is not None:
        runs.append(replace(page, problem=replace(problem, scaling="zscore", centre=False)))
    return runs


def _search(claim: Claim, page: Rehearsal) -> tuple[list[Lead], bool]:
    """Everything that gives the claimed numbers, and whether there was time to try it all."""
    leads: list[Lead] = []

    def consider(run: Rehearsal, attempt: Attempt) -> None:
        leads.extend(Lead(match, run) for match in claim.matches(attempt))

    def right_ones() -> list[Rehearsal]:
        return [lead.run for lead in leads if not lead.match.slips][:1]

    if page.steps is None and page.problem.many_solutions:
        for reading in claim.readings:
            consider(page, _nearest_best(page, reading))
    try:
        runs = []
        for run in _scalings(page):
            # Other scalings may be beyond a computer's numbers, and then nobody used them.
            with suppress(DataError):
                if not right_ones():
                    consider(run, run.right())
                    runs.append(run)
        for run in right_ones() or runs:
            with suppress(DataError):
                for attempt in chain(run.faulty(), () if right_ones() else run.unfinished()):
                    consider(run, attempt)
    except OutOfTime:
        return leads, False
    return leads, True


def _nearest_best(page: Rehearsal, reading: list[Typed]) -> Attempt:
    """Redundant features leave many best θ. This is the one most like the typed numbers."""
    problem, best = page.problem, page.right()
    basis, steep = problem.basis, problem.bowl.curvature.directions
    level = np.linalg.svd(steep)[2][len(steep) :]
    values, units = np.array([(typed.value, typed.unit) for typed in reading]).T
    leeway = units + ROUNDING * np.abs(values).max()
    effects = basis.own_units(level) / leeway
    gap = (values - basis.own_units(best.thetas[0])) / leeway
    if not (np.isfinite(effects).all() and np.isfinite(gap).all()):
        return best
    moves = np.linalg.lstsq(effects.T, gap)[0]
    # The fit spreads the rounding errors about, so it is their total that must be small.
    if np.mean((moves @ effects - gap) ** 2) > 0.25:
        return best
    typed = basis.express(values, replace(problem, scaling="none").basis)
    return replace(best, thetas=typed[None])


def _conclude(
    claim: Claim, leads: list[Lead], page: Rehearsal
) -> tuple[bool, str | None, str, Rehearsal]:
    """The explanation with the fewest slips wins, if it is the only one and is not luck."""
    if not leads:
        return False, None, _unexplained(claim, page), page
    best = min(leads, key=lambda lead: (len(lead.match.keys), lead.match.luck > MOST_LUCK))
    match, aside = best.match, _asides(best, page)
    if not match.slips:
        right, message = _confirm(claim, best, leads)
        return right, None, message + aside, best.run

    rivals = [lead.match for lead in leads if len(lead.match.keys) == len(match.keys)]
    if match.luck <= MOST_LUCK:
        rivals = [rival for rival in rivals if rival.luck <= MOST_LUCK]
    suspects = ", or from ".join(dict.fromkeys(map(_named, rivals)))
    if match.luck > MOST_LUCK or any(rival.keys != match.keys for rival in rivals):
        message = f"Not right. It could come from {suspects}, but what you typed cannot settle it."
        return False, None, f"{message} {MORE_DIGITS}", page
    advice = " ".join(slip.advice for slip in match.slips).replace("{step}", f"{match.step:,}")
    message = f"Your numbers are what you get from **{_named(match)}**. {advice}{aside}"
    return False, match.slips[0].key, message, best.run


def _confirm(claim: Claim, best: Lead, leads: list[Lead]) -> tuple[bool, str]:
    answer = best.run.right()
    if not np.isfinite(answer.costs[0, 0]):
        return (
            True,
            (
                f"A right descent overflows too, because α = {number(best.run.alpha or 0)} is too "
                "large here. Try a smaller α, and check again."
            ),
        )
    if best.match.luck > 0.25 and not any(_sharpened(claim).matches(answer)):
        return False, f"That is near the right answer, but too rough to tell. {MORE_DIGITS}"
    message = "Right, to the digits that you typed."
    unseen = [_named(lead.match) for lead in leads if len(lead.match.keys) == 1]
    # With no penalty every scaling has the same final answer, so there σ does no harm.
    if unseen and (best.run.steps is not None or best.run.problem.l2):
        message += (
            f" This check cannot rule out {', or '.join(dict.fromkeys(unseen))}: "
            "here that gives the same digits."
        )
    return True, message


def _sharpened(claim: Claim) -> Claim:
    """The same claim, read as exact: 2 stands for 2.000000."""
    readings = [[replace(typed, unit=0.0) for typed in reading] for reading in claim.readings]
    return replace(claim, readings=readings, cost=claim.cost and replace(claim.cost, unit=0.0))


def _cost_fits_parameters(claim: Claim, problem: Problem) -> bool:
    """Courses have their learners test the cost function alone, at given parameters."""
    if claim.cost is None:
        return False
    raw = replace(problem, scaling="none").basis
    thetas = [problem.basis.express(np.array([t.value for t in r]), raw) for r in claim.readings]
    leeway = claim.cost.unit + ROUNDING * abs(claim.cost.value)
    precise = leeway < abs(claim.cost.value) / 100
    return precise and any(
        abs(problem.cost.evaluate(t)[0] - claim.cost.value) <= leeway for t in thetas
    )


def _unexplained(claim: Claim, page: Rehearsal) -> str:
    opening = "Not right, and none of the usual slips gives these numbers."
    for name, part in claim.parts().items():
        if claim.readings and claim.cost and any(not m.slips for m in part.matches(page.right())):
            return f"{opening} Taken alone, what you typed for the {name} is right."
    return (
        f"{opening} Check that your code uses the same rows, features and λ as this page and "
        "starts from zeros. Then compare after a single step."
    )


def _named(match: Match) -> str:
    return " together with ".join(dict.fromkeys(SLIPS[slip.key] for slip in match.slips))


def _asides(lead: Lead, page: Rehearsal) -> str:
    problem, text = lead.run.problem, " Your last number was read as {b}." * lead.match.b_last
    if lead.run is not page:
        order = ", taken after the powers" * (
            problem.scaling != "none" and problem.design.degree > 1
        )
        text += (
            " Your code seems to scale differently from this page: it fits "
            f"“{SCALINGS[problem.scaling]}”{order}. Choose that here to see the same numbers."
        )
    return text
