"""Whether the numbers from a learner's own code are right and, if not, which slip gives them."""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...common.errors import DataError
from ...common.limits import check_alpha, check_iterations
from ...common.wording import count, number
from ...solving.agreement import CONVERGED_DIGITS
from ...solving.problem import Problem
from ...validation import ROUNDING
from .attempts import RIGHT, Attempt, OutOfTime, Rehearsal
from .claims import read_claims
from .matching import MOST_LUCK_IF_RIGHT, Match, matches
from .notation import in_notation, parameter_names
from .searching import AT_PARAMETERS, AT_ZEROS, Search
from .slips import SLIPS
from .ways import Way

SECONDS = 6.0
MORE_DIGITS = "Type more digits, or give the parameters and the cost after a few steps."
ERRATIC = (
    "This run cannot be checked. Without scaling, or as this page scales, α is so large that "
    "the steps bounce about, and two right programs end far apart through rounding alone. "
    "Check a smaller α, or 10 steps."
)


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """`slip` is a key of `SLIPS`. The rest is what right code gives, or NaN where nothing does.

    `expected` is θ in the data's own units. Where the code scales, `scaled` is θ as it holds
    it, and `scaled_cost` its J, which differs only if y is scaled too.
    """

    right: bool
    slip: str | None
    message: str
    expected: pd.Series
    expected_cost: float
    scaled: pd.Series | None = None
    scaled_cost: float | None = None

    def table(self, names: list[str]) -> pd.DataFrame:
        """The right values under the parameters' names, in each form."""
        forms = {"Right value, in the data's units": [*self.expected, self.expected_cost]}
        if self.scaled is not None:
            forms["Right value, scaled"] = [*self.scaled, self.scaled_cost]
        return pd.DataFrame(forms, index=[*names, "J"])


def check_numbers(
    problem: Problem,
    *,
    theta: str = "",
    cost: str = "",
    alpha: float | None = None,
    steps: float | None = None,
    notation: str = "wb",
    seconds: float = SECONDS,
) -> Diagnosis:
    """Judge a typed θ, cost or both, after `steps` steps of size `alpha` from zeros.

    Without both of those, the numbers are taken as the final answer or as a test of the cost.
    """
    check_alpha(alpha)
    check_iterations(steps)
    if not problem.design.intercept:
        raise DataError("Only a model with an intercept can be checked. Turn the intercept on.")
    claimed = None if alpha is None or steps is None else int(steps)
    noise = 10.0**-CONVERGED_DIGITS if claimed is None else ROUNDING
    claims = read_claims(theta, cost, parameter_names(notation, problem.basis.size), noise)
    problem.exact  # noqa: B018 (the page's own fit is not on the clock)
    search = Search(claims, Rehearsal(Way(problem), alpha, claimed, time.monotonic() + seconds))
    with np.errstate(all="ignore"):
        diagnosis = _diagnose(search)
    return replace(diagnosis, message=in_notation(diagnosis.message, notation, problem.basis.size))


def _diagnose(search: Search) -> Diagnosis:
    try:
        search.run()
    except OutOfTime:
        if diagnosis := _explain(search):
            return diagnosis
        if not search.tried_every_way:
            raise DataError(
                "That run takes too long to retrace on this data, in all the ways that right "
                "code may scale it. Run your code for 10 steps, and check those numbers."
            ) from None
        return _doubt(search, "Time ran out before every slip was tried.")
    return _explain(search) or _doubt(search)


def _explain(search: Search) -> Diagnosis | None:
    """Right code wins over a slip, and one slip over two. A match by luck explains nothing."""
    sure = [match for match in search.found if match.sure]
    if search.page.steps is not None:  # A right J does not make a descent right.
        sure = [m for m in sure if not (m.loose and m.attempt.verdict == AT_PARAMETERS)]
    if not sure:
        return None
    best = min(sure, key=lambda m: (m.loose, len(m.keys), m.attempt.verdict == AT_PARAMETERS))
    best = replace(best, run=replace(best.run, deadline=math.inf))  # For its right answer.
    if not best.slips:
        paragraphs = [_confirmation(best), *_asides(best), _look_alikes(best, search.found)]
        return _diagnosis(True, None, paragraphs, best.run, best.attempt)
    if any(len(m.keys) == len(best.keys) and m.keys != best.keys for m in sure):
        return None
    step = f"{best.attempt.first_step:,}"
    advice = [slip.advice.replace("{step}", step) for slip in best.slips]
    finding = " ".join([f"Your numbers are what you get from **{_named([best])}**.", *advice])
    shown = best.run.answer if best.attempt.slip else best.attempt
    return _diagnosis(False, best.slips[0].key, [finding, *_asides(best)], best.run, shown)


def _confirmation(match: Match) -> str:
    run, verdict = match.run, match.attempt.verdict
    if match.overflows and run.alpha:
        return (
            f"A right descent overflows too, because α = {number(run.alpha)} is too large here. "
            "Try a smaller α, and check again."
        )
    if verdict in (AT_ZEROS, AT_PARAMETERS) and run.steps and run.answer:
        steps, J = count(run.steps, "step"), number(run.answer.costs[0, 0], 6)
        return f"{verdict} It says nothing of your descent: after {steps}, J should be {J}."
    if verdict in (AT_ZEROS, AT_PARAMETERS):
        return f"{verdict} To check descent too, give its α, its steps and what it ends with."
    if verdict == RIGHT and run.steps:
        return "Your descent is right, to the digits that you typed."
    return verdict.replace("{step}", f"{match.attempt.first_step:,}")


def _asides(match: Match) -> list[str]:
    """How the code differs from this page, in ways that are right too."""
    words = match.run.way.words
    scaling = f"Your code seems to use {words}. That is sound, though this page does otherwise."
    return [scaling, *match.remarks] if words else match.remarks


def _look_alikes(right: Match, found: list[Match]) -> str:
    slips = [m for m in found if len(m.keys) == 1 and m.run.way.words == right.run.way.words]
    if not slips or right.overflows or right.attempt.verdict in (AT_ZEROS, AT_PARAMETERS):
        return ""
    return f"This check cannot rule out {_named(slips)}: here that gives the same digits."


def _doubt(search: Search, *more: str) -> Diagnosis:
    page, found = search.page, search.found
    if page.answer is None:
        raise DataError(
            "The classes separate, or very nearly, so there is no final answer to check. "
            "Give your α and steps, or add a penalty λ."
        )
    suspects = [m for m in found if m.slips and (m.luck < MOST_LUCK_IF_RIGHT or m.overflows)]
    if any(not m.slips and not m.loose for m in found):
        finding = f"That may be right, but it is too rough to tell. {MORE_DIGITS}"
    elif search.erratic:
        finding = ERRATIC
    elif suspects:
        likeliest = min((not m.sure, len(m.keys)) for m in suspects)
        named = _named(m for m in suspects if (not m.sure, len(m.keys)) == likeliest)
        finding = f"{_mismatch(page)} It could come from {named}. {MORE_DIGITS}"
    else:
        finding = f"{_mismatch(page)} None of the usual slips gives it. {_next_move(search)}"
    if any(m.attempt.verdict == AT_PARAMETERS and m.sure and not m.slips for m in found):
        finding = f"{AT_PARAMETERS} {finding}"
    return _diagnosis(False, None, [finding, *more], page, page.answer)


def _mismatch(page: Rehearsal) -> str:
    if page.steps is None:
        return "What you typed is not the final answer."
    return f"What you typed is not what descent from zeros gives in {count(page.steps, 'step')}."


def _next_move(search: Search) -> str:
    page = search.page
    assert page.answer
    for claim in search.claims:
        parts = {"parameters": replace(claim, cost=None), "cost": replace(claim, theta=())}
        for name, part in parts.items() if claim.theta and claim.cost else ():
            if any(m.sure and not m.slips for m in matches(part, page, page.answer)):
                return f"Taken alone, what you typed for the {name} is right."
    same = "Check that your code uses the same rows, features and λ as this page."
    if page.steps is None:
        return f"If it comes from a descent that stopped on the way, give its α and steps. {same}"
    return f"{same} Then start from zeros, and compare after a single step."


def _named(found: Iterable[Match]) -> str:
    each = (" together with ".join(dict.fromkeys(SLIPS[x.key] for x in m.slips)) for m in found)
    return ", or ".join(dict.fromkeys(each))


def _diagnosis(
    right: bool, slip: str | None, paragraphs: list[str], run: Rehearsal, shown: Attempt | None
) -> Diagnosis:
    way, message = run.way, "\n\n".join(filter(None, paragraphs))
    names = ["intercept", *way.problem.design.names]
    if shown is None:
        return Diagnosis(right, slip, message, pd.Series(math.nan, names), math.nan)
    theta, J = shown.thetas[0], float(shown.costs[0, 0])
    own = pd.Series(way.own_units(theta), names), J * way.y_scale**2
    if not ((way.scales and theta.any()) or way.y_scale != 1):
        return Diagnosis(right, slip, message, *own)
    return Diagnosis(right, slip, message, *own, pd.Series(theta, names), J)
