"""Choosing features by what they add on unseen rows.

Every trial is a straight fit on z-scores, with blanks filled, on the same rows and folds.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ..common.errors import DataError
from ..common.reporting import between, report, stage
from ..common.room import room_for
from ..data.features import Choice
from ..solving.problem import Problem
from .marking import ROUNDING
from .sweeping import FEWEST_SAMPLED
from .trials import EliminationTrials, NewtonTrials, Trials

MOST_TERMS = 800
# A search stops once no feature lowers the error by this share.
WORTH_ADDING = 0.001


@dataclass(frozen=True, eq=False)
class Ranking:
    """`gains` has, by name, how far each feature lowers the error: in the model, or not.

    That is measured on `m` rows with this `l2`, where the model's own features score `error`.
    """

    gains: dict[str, float]
    chosen: set[str]
    error: float
    m: int
    l2: float
    baseline: float

    @property
    def percents(self) -> dict[str, float]:
        """Each gain against the error without that feature."""
        return {
            name: 100 * gain / max(self.error + (gain if name in self.chosen else 0), self.least)
            for name, gain in self.gains.items()
        }

    @property
    def least(self) -> float:
        """Errors below this are a perfect fit, and their ratios mean nothing."""
        return 1e-4 * self.baseline


@dataclass(frozen=True, eq=False)
class Search:
    """The features in the order found. `errors` starts with none of them, and adds one a time."""

    features: list[Choice]
    errors: list[float]
    m: int
    l2: float


def rank_features(
    problem: Problem, frame: pd.DataFrame, chosen: Sequence[Choice], others: Sequence[Choice]
) -> Ranking:
    """What each `chosen` feature adds to the rest of those, and what each other would add."""
    features = [*chosen, *others]
    trials, inside = _trials(problem, frame, features), list(range(len(chosen)))
    baseline = trials.error()
    for j in inside:
        trials.keep(j, refit=j == inside[-1])
    error, gains = trials.error(), {}
    for j in inside:
        report(j / len(features))
        gains[str(chosen[j])] = trials.without(j) - error
    outside, done = list(range(len(chosen), len(features))), len(chosen) / max(len(features), 1)
    with between(done, 1):
        for feature, with_it in zip(others, trials.adding(outside), strict=True):
            gains[str(feature)] = error - with_it
    ranked = dict(sorted(gains.items(), key=lambda gain: -gain[1]))
    return Ranking(
        ranked, set(map(str, chosen)), error, trials.examples.m, trials.whole_l2, baseline
    )


def forward_search(
    problem: Problem, frame: pd.DataFrame, candidates: Sequence[Choice], most: int = 50
) -> Search:
    """Start with no feature, and keep adding the one that lowers the unseen error most."""
    trials, waiting = _trials(problem, frame, candidates), list(range(len(candidates)))
    found: list[Choice] = []
    errors = [trials.error()]
    while waiting and len(found) < most:
        with stage(len(found), min(most, len(candidates))):
            tried = trials.promising(waiting)
            error, best = min(zip(trials.adding(tried), tried, strict=True))
        if not errors[-1] - error > WORTH_ADDING * errors[-1] + ROUNDING * errors[0]:
            break
        trials.keep(best)
        waiting.remove(best)
        found.append(candidates[best])
        errors.append(error)
    return Search(found, errors, trials.examples.m, trials.whole_l2)


def _trials(problem: Problem, frame: pd.DataFrame, features: Sequence[Choice]) -> Trials:
    form = EliminationTrials if problem.family.is_quadratic else NewtonTrials
    # Each feature makes at least one term, so no more rows than these can be used.
    most = max(form.most_cells // (len(features) + 1), FEWEST_SAMPLED)
    examples = problem.examples.sample(most).with_features(frame, features, fill=True)
    if (terms := len(examples.encoder.columns)) > MOST_TERMS:
        raise DataError(
            f"These features make {terms:,} terms, and at most {MOST_TERMS} can be compared. "
            "Leave some out of the table."
        )
    sample = examples.sample(max(form.most_cells // (terms + 1), FEWEST_SAMPLED))
    # A few copies of the rows, and of each fold's products of columns.
    with room_for(8 * (6 * sample.m + 15 * terms) * terms, len(frame)):
        return form(sample, max(problem.l2, form.least_l2), sample.m / problem.examples.m)
