"""Whether a model is any good on rows that it has not seen, and the next thing to try."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from .common.errors import DataError
from .common.lazy import kept, lazy
from .common.reporting import stage
from .common.wording import names, number, percent, sentences
from .data.examples import Examples
from .design.design import Design
from .solving.problem import Problem
from .validation import (
    Errors,
    Fit,
    Score,
    affordable_degrees,
    affordable_rows,
    exact_fit,
    mark,
    score,
    sweep,
)
from .validation.sweeping import AS_GOOD
from .verdict import Fix, more_penalty

Kind = Literal["unknown", "too good", "overfit", "guessing", "underfit", "good"]

# Each is a share of the error. Less than the first is no gain to speak of.
WORTH_HAVING, CLEARLY_BETTER, TOO_GOOD = 0.03, 0.05, 0.01
# A gain this large counts even if the folds disagree, since one wild fold is then the very point.
OBVIOUS = 0.2
# Unseen error over training error: a gap worth explaining, and one that explains itself.
GAP, WIDE_GAP = 1.1, 2.0
SKEWED = 1.0


@dataclass(frozen=True, eq=False)
class Alternative:
    """A nearby model, scored on all the same rows."""

    fix: Fix
    score: Score
    is_simpler: bool


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The other models to try for a design. What is learned of them serves for every λ."""

    design: Design
    scaling: str = "zscore"
    centre: bool = True
    highest_degree: int = 1

    @lazy
    def _problem(self) -> Problem:
        return Problem(self.design, self.scaling, self.centre)

    @lazy
    def _degrees(self) -> list[int]:
        return affordable_degrees(self._problem, min(self.highest_degree, self.design.degree + 3))

    @kept
    def _errors(self, degrees: Sequence[int], l2s: Sequence[float]) -> Errors:
        rows = affordable_rows(self._problem, self._degrees[-1])
        return sweep(self._problem, degrees, l2s, rows)

    @kept
    def _scored(self, degree: int, l2: float) -> tuple[Score, float]:
        """With its training error."""
        other, examples = self._problem.at(degree, l2), self.design.examples
        return _without_rows(score(other)), mark(exact_fit(other), examples, examples).error

    def best_for(self, problem: Problem, training: float) -> Alternative | None:
        """The most promising one, found on a sample if need be, and scored on every row."""
        l2s = (0.0, *(10.0**power for power in range(-2, len(str(problem.examples.m)))))
        errors = self._errors(tuple(self._degrees), l2s)
        if errors.best is None:
            return None
        row, column = divmod(errors.best, len(l2s))
        degree, l2, own = self._degrees[row], l2s[column], None
        if problem.l2 in l2s:
            own = errors.part((row, l2s.index(problem.l2)))
        elif degree != self.design.degree:
            own = self._errors((degree,), (problem.l2,))
        if own and own.ranked and own.validation <= AS_GOOD * errors.validation[row, column]:
            l2 = problem.l2  # One change is easier to learn from than two.
        if not (fix := change_to(problem, degree, l2)):
            return None
        found, its_training = self._scored(degree, l2)
        return Alternative(fix, found, its_training > training)

    @lazy
    def _rescaled(self) -> Design | None:
        examples = self.design.examples
        log = not examples.target.logged
        if log and not is_skewed(examples):
            return None
        return self._problem.on(examples.with_target(logged=log)).design

    def on_the_other_scale(self, problem: Problem) -> Alternative | None:
        """The log of a skewed target; or, where the log is fitted now, the target as it is."""
        if (design := self._rescaled) is None:
            return None
        log = design.examples.target.logged
        label = "Use the log of the target" if log else "Use the plain target"
        found = score(replace(problem, design=design))
        return Alternative(Fix(label, {"log_target": log}), found, False)


def _without_rows(found: Score) -> Score:
    """Its errors alone, which are small enough to keep."""
    return replace(found, predictions=np.empty(0), folds=np.empty(0, dtype=np.intp))


@dataclass(frozen=True, eq=False)
class Assessment:
    """`score` has the unseen error and the baseline. It is None where there is no fair one."""

    kind: Kind
    headline: str
    reason: str
    training: float
    score: Score | None
    fixes: tuple[Fix, ...] = ()


def assess(
    problem: Problem, fit: Fit, neighbours: Neighbours, giveaways: Sequence[str] = ()
) -> Assessment:
    """`fit` is the problem's exact one, and `neighbours` are its design's.

    `giveaways` are features from which the target can be read straight off.
    """
    training, name = mark(fit, problem.examples, problem.examples).error, problem.family.error_name
    with stage(0, 3):
        found = score(problem) if fit.status == "converged" else None
    if giveaways and len(giveaways) < len(problem.examples.encoder.features):
        reason = (
            f"The target can be read straight off {names(giveaways)}. If that is only known "
            "afterwards, the model will not have it when it matters."
        )
        fair = found if found and not found.unsettled else None
        drop = Fix(f"Drop {names(giveaways)}", drop=tuple(giveaways))
        return Assessment("too good", "Too good to be true", reason, training, fair, (drop,))
    if found is None or found.unsettled:
        reason = (
            f"{'With some rows held back' if found else 'Here'} the cost has no lowest point, so "
            "any score would depend on where the solver stopped. A penalty gives it one."
        )
        return Assessment(
            "unknown", "No fair score yet", reason, training, None, more_penalty(problem)
        )
    if found.error < TOO_GOOD * found.baseline:
        reason = (
            f"The {name} on unseen rows is under {TOO_GOOD:.0%} of guessing's. Unless the target "
            "really follows from these features, one of them gives it away."
        )
        return Assessment("too good", "Too good to be true", reason, training, found)

    other = None
    with stage(1, 3), suppress(DataError):  # One that is past a limit is no fault of this model.
        other = neighbours.best_for(problem, training)
    kind, headline, reason = _diagnose(training, found, other, name)
    with stage(2, 3):
        tried = other, neighbours.on_the_other_scale(problem)
    helpful = [each for each in tried if each and _helps(each, found)]
    helpful.sort(key=lambda each: each.score.error)
    advice = _outlook(helpful[0], found, name) if helpful else _advice(kind, problem)
    fixes = tuple(each.fix for each in helpful)
    return Assessment(kind, headline, sentences(reason, advice), training, found, fixes)


def _helps(other: Alternative, found: Score) -> bool:
    gain = other.score.gain_over(found)
    wanted = WORTH_HAVING / 3 if gain.is_clear else OBVIOUS
    return not other.score.unsettled and gain.amount > wanted * found.error


def _diagnose(
    training: float, found: Score, other: Alternative | None, name: str
) -> tuple[Kind, str, str]:
    gain, gap = found.gain, found.error / training if training else np.inf
    better = (
        other and _helps(other, found) and other.score.error < (1 - CLEARLY_BETTER) * found.error
    )
    if gap > WIDE_GAP or (gap > GAP and other and better and other.is_simpler):
        times = f"{number(gap, 2)} times that" if gap < 1e6 else "far above that"
        return (
            "overfit",
            "Overfit",
            f"The {name} on unseen rows is {times} on the training rows, so the model has learned "
            "some of their noise.",
        )
    share = percent(abs(gain.amount) / found.baseline)
    if gain.amount <= 0 or not gain.is_clear or gain.amount < WORTH_HAVING * found.baseline:
        side = "below" if gain.amount > 0 else "above"
        noise = "" if gain.is_clear else ", which is within the noise between folds"
        headline = "Hardly better" if gain.is_clear and gain.amount > 0 else "No better"
        reason = f"On unseen rows its {name} is {share} {side} guessing's{noise}."
        return "guessing", f"{headline} than guessing", reason
    beats = f"On unseen rows its {name} is {share} below guessing's"
    if other and better and not other.is_simpler:
        return "underfit", "Underfit", f"{beats}, but it is too stiff to follow the pattern."
    return "good", "A good model", f"{beats}."


def _outlook(other: Alternative, found: Score, name: str) -> str:
    change = other.fix.label.removeprefix("Use ")
    share = percent(1 - other.score.error / found.error)
    return f"With {change}, the unseen {name} falls by {share}, to {number(other.score.error)}."


def _advice(kind: Kind, problem: Problem) -> str:
    if kind == "overfit":
        several = len(problem.examples.encoder.features) > 1
        return "Try fewer features, or more rows." if several else "Try more rows."
    return "No other setting that was tried does clearly better."


def change_to(problem: Problem, degree: int, l2: float) -> Fix | None:
    """What to press to get this degree and λ, unless they are the problem's own."""
    options: dict[str, object] = {}
    words = []
    if degree != problem.design.degree:
        options["degree"] = degree
        words.append(f"degree {degree}")
    if l2 != problem.l2:
        options["l2"] = l2
        words.append(f"λ = {number(l2)}")
    return Fix(f"Use {' and '.join(words)}", options) if options else None


def is_skewed(examples: Examples) -> bool:
    """Whether the target is above 0 with a long tail upwards, as prices and counts often are."""
    y = examples.outcomes
    if examples.target.labels or y.min() <= 0:
        return False
    y = y / y.max()
    return bool(np.mean(((y - y.mean()) / y.std()) ** 3) > SKEWED)
