"""Choosing the degree and λ by the error on unseen rows, and what the results say."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...assessment import change_to
from ...common.arrays import Matrix
from ...common.errors import DataError
from ...common.lazy import kept, lazy
from ...common.reporting import stage
from ...common.wording import contrasted, count, number, sentences
from ...data.examples import Examples
from ...design.design import Design
from ...solving.problem import Problem
from ...validation import (
    ROUNDING,
    Errors,
    affordable_rows,
    check_refittable,
    sampled,
    sweep,
)
from ...validation.sweeping import AS_GOOD
from ...verdict import Fix
from .comparing import Trial, standing
from .contours import Columns

MOST_WEIGHTS = 6
LARGER_SAMPLE = 10
EVERY = slice(None)


@dataclass(frozen=True, eq=False)
class Grid:
    """The `errors` at each degree (down) and λ (across): on the `test` set, or cross-validated."""

    problem: Problem
    degrees: Sequence[int]
    l2s: Sequence[float]
    test: Examples | None
    errors: Errors

    @classmethod
    def of(
        cls,
        examples: Examples,
        scaling: str,
        centre: bool,
        degrees: Sequence[int],
        l2s: Sequence[float],
        test: Examples | None = None,
    ) -> "Grid":
        problem = Problem(Design(examples, degrees[0]), scaling, centre)
        check_refittable(problem.at(degrees[-1], 0))
        rows = affordable_rows(problem, degrees[-1])
        errors = sweep(problem, degrees, l2s, rows, test)
        # With only a row or two of a rare label, a sample can separate where the table does not.
        lost = not errors.ranked[0, 0] and errors.m < examples.m
        if lost and len(examples.target.classes) < 2 and problem.exact.status == "converged":
            errors = sweep(problem, degrees, l2s, LARGER_SAMPLE * rows, test)
        return cls(problem, degrees, l2s, test, errors)

    def name(self, degree: int, l2: float) -> str:
        penalty = f"λ = {number(l2)}"
        return f"degree {degree} with {penalty}" if len(self.degrees) > 1 else penalty

    @kept
    def trial(self, degree: int, l2: float) -> Trial:
        return Trial.of(self.problem.at(degree, l2), self.test)

    @property
    def best(self) -> tuple[int, float]:
        if self.errors.best is None:
            raise DataError(f"There is nothing to rank. {self.unranked_note}")
        row, column = divmod(self.errors.best, len(self.l2s))
        return self.degrees[row], self.l2s[column]

    @kept
    def along_degree(self, l2: float) -> "Sweep":
        errors = self.errors.part((EVERY, self.l2s.index(l2)))
        return Sweep(self, "degree", [(degree, l2) for degree in self.degrees], errors)

    @kept
    def along_l2(self, degree: int) -> "Sweep":
        errors = self.errors.part((self.degrees.index(degree), EVERY))
        return Sweep(self, "l2", [(degree, l2) for l2 in self.l2s], errors)

    @property
    def is_sampled(self) -> bool:
        return self.errors.m < self.problem.examples.m

    @property
    def unranked_note(self) -> str:
        if not (left := int(np.count_nonzero(~self.errors.ranked))):
            return ""
        which = f"{left:,} of these {count(self.errors.ranked.size, 'fit')}"
        if not self.problem.family.classifies:
            return f"Rounding hides the minimum for {which}. Turn on scaling."
        rows = "the sample" if self.is_sampled else "the rows"
        folds = "" if self.test else " or on one of the folds"
        return (
            f"No minimum was found for {which}, on {rows}{folds}, as happens when the classes "
            "separate. A fit with no minimum is not ranked; a larger λ gives it one."
        )

    @property
    def sample_note(self) -> str:
        if not self.is_sampled:
            return ""
        kept_alike = "λ/m and class balance" if self.problem.family.classifies else "λ/m"
        return f"The search uses a sample of {self.errors.m:,} rows, with the same {kept_alike}."


@dataclass(frozen=True, eq=False)
class Sweep:
    """One line of a grid. Along its `cells`, only the `option` changes: "degree" or "l2"."""

    grid: Grid
    option: str
    cells: Sequence[tuple[int, float]]
    errors: Errors

    @property
    def stops(self) -> Sequence[float]:
        return self.grid.degrees if self.option == "degree" else self.grid.l2s

    def name(self, i: int) -> str:
        stop = self.stops[i]
        return f"degree {stop}" if self.option == "degree" else f"λ = {number(stop)}"

    @property
    def best(self) -> int:
        """Its place among the stops."""
        as_grid = (EVERY, np.newaxis) if self.option == "degree" else (np.newaxis, EVERY)
        if (best := self.errors.part(as_grid).best) is None:
            raise DataError(f"There is nothing to rank. {self.grid.unranked_note}")
        return best

    @lazy
    def shrinking(self) -> tuple[dict[str, Columns], str]:
        """The largest weights at each λ that is ranked, and how far the penalty has pulled them."""
        return _shrinking(self)


@dataclass(frozen=True)
class Advice:
    """`fix` leads to the search's best, unless the learner's own model does as well."""

    fix: Fix | None
    finding: str


def advise(grid: Grid, degree: int, l2: float) -> Advice:
    """For a learner whose model has this degree and λ."""
    best, error = grid.best, grid.problem.family.error_name
    with stage(0, 2):
        trial = grid.trial(*best)
    with stage(1, 2):
        yours = grid.trial(degree, l2)
    name, where = grid.name(*best), "the test set" if grid.test else "unseen rows"
    compared = best != (degree, l2) and yours.has_minimum
    lowest, own = contrasted(trial.unseen, yours.unseen if compared else trial.unseen)
    opening = "In the sample" if grid.is_sampled else "Of these"
    fitted = f", using all {grid.problem.examples.m:,} rows" if grid.is_sampled else ""
    finding = sentences(
        f"{opening}, {name} does best. Its {error} on {where} is {lowest}{fitted}.", trial.remark
    )
    fix = change_to(grid.problem.at(degree, l2), *best)
    if not fix:
        return Advice(None, f"{finding} That is your model.")
    if not compared:
        return Advice(fix, finding)
    finding += f" Yours scores {own}"
    is_simpler = best[0] < degree and trial.unseen <= AS_GOOD * yours.unseen + trial.rounding
    if is_simpler and yours.unseen <= trial.unseen + trial.rounding:
        return Advice(fix, f"{finding}, which is too little gain for its higher degree.")
    if yours.unseen <= trial.unseen + trial.rounding:
        return Advice(None, f"{finding}, so keep it.")
    if trial.score and yours.score and standing(trial.score, yours.score).kind == "noise":
        finding += ", and the difference is within the noise between folds"
    return Advice(fix, f"{finding}.")


@dataclass(frozen=True, eq=False)
class Fit:
    role: str
    name: str
    trial: Trial


def three_fits(found: Sweep) -> tuple[list[Fit], str]:
    """The simplest, the best and the most flexible, each named for what its errors show."""
    middle, stops = found.best, np.flatnonzero(found.errors.ranked).tolist()
    simplest, freest = (stops[0], stops[-1]) if found.option == "degree" else (stops[-1], stops[0])
    shown, trials = list(dict.fromkeys([simplest, middle, freest])), {}
    for i, stop in enumerate(shown):
        with stage(i, len(shown)):
            trials[stop] = found.grid.trial(*found.cells[stop])
    # On all the rows, a sample's best may lose to one of the others.
    rounding = trials[middle].rounding
    winner = min(shown, key=lambda i: trials[i].unseen + (0 if i == middle else rounding))
    best = trials[winner]

    def role(stop: int) -> str:
        trial = trials[stop]
        if stop == winner:
            return "Good fit" if best.beats_guessing else "Best of these"
        if not trial.is_clearly_worse_than(best):
            return "About as good"
        return "Underfit" if trial.training > best.training + rounding else "Overfit"

    fits = [Fit(role(stop), found.name(stop), trials[stop]) for stop in shown]
    finding = (
        f"{'Only' if len(fits) == 1 else 'Of these,'} {found.name(winner)} "
        f"{'can be ranked' if len(fits) == 1 else 'does best'}, with {number(best.unseen)} on "
        "unseen rows."
    )
    finding = sentences(finding, best.remark)
    lessons = {
        "Underfit": "is worse even on its own training rows: it is too simple",
        "Overfit": "is at least as close to its training rows, but worse on others: it overfits",
    }
    for fit in fits:
        if fit.role in lessons:
            finding += f" The fit with {fit.name} {lessons[fit.role]}."
    if len(fits) > 1 and best.beats_guessing and all(fit.role != "Overfit" for fit in fits):
        finding += " None of them clearly overfits."
    return fits, finding


def _shrinking(found: Sweep) -> tuple[dict[str, Columns], str]:
    whole, ranked = found.grid.problem.at(*found.cells[found.best]), found.errors.ranked
    sample, l2s = sampled(whole, found.errors.m), np.array(found.stops)[ranked]
    share = sample.examples.m / whole.examples.m
    weights: Matrix = np.array([replace(sample, l2=l2 * share).optimum[1:] for l2 in l2s])
    largest = np.argsort(-np.abs(weights).max(axis=0))[:MOST_WEIGHTS]
    curves = {sample.design.names[j]: {"x": l2s, "y": weights[:, j]} for j in largest}

    first, last = np.hypot.reduce(np.abs(weights[[0, -1]]), axis=1, initial=0)
    training = found.errors.training[ranked]
    gain = found.errors.baseline - training
    if gain[0] <= ROUNDING * training[0]:
        return curves, "The features explain nothing here, so a penalty has nothing to shrink."
    whose = "the sample's weights" if found.grid.is_sampled else "the weights"
    span = f"From λ = {number(l2s[0])} to {number(l2s[-1])}, the overall size √Σw² of {whose}"
    if last > 0.99 * first:
        return curves, f"{span} hardly falls from {number(first, 3)}."
    finding = f"{span} falls from {number(first, 3)} to {number(last, 3)}"
    if gain[-1] < 0.1 * gain[0]:
        finding += ", which leaves little but the intercept"
    return curves, f"{finding}."
