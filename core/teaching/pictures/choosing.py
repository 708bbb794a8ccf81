"""Choosing the degree and λ by the error on unseen rows, and what the results say."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...common.arrays import Matrix, Vector
from ...common.errors import DataError
from ...common.lazy import kept, lazy
from ...common.limits import HIGHEST_DEGREE
from ...common.reporting import stage
from ...common.wording import contrasted, listing, number
from ...data.examples import Examples
from ...design.design import Design
from ...solving.model import Model
from ...solving.problem import Problem
from ...validation import Errors, affordable_degrees, affordable_rows, sampled, score, sweep
from .contours import Columns

# One error must be this many times another to count as clearly worse.
CLEARLY = 1.1
# Beside the error of guessing, this much is only rounding.
ROUNDING = 1e-9
MOST_WEIGHTS = 12
LARGER_SAMPLE = 10


@dataclass(frozen=True, eq=False)
class Trial:
    """An exact fit with its errors, all on every row."""

    model: Model
    training: float
    unseen: float
    guessing: float
    has_minimum: bool

    @classmethod
    def of(cls, problem: Problem) -> "Trial":
        model, found = problem.exact, score(problem)
        training = problem.family.error(problem.scores(model), problem.examples.y)
        settled = model.status == "converged" and not found.unsettled
        return cls(model, training, found.error, found.baseline, settled)

    @property
    def rounding(self) -> float:
        return ROUNDING * self.guessing

    @property
    def beats_guessing(self) -> bool:
        return self.unseen < 0.98 * self.guessing

    def is_clearly_worse_than(self, other: "Trial") -> bool:
        return self.unseen > CLEARLY * other.unseen + self.rounding

    @property
    def remark(self) -> str:
        """What to add after its error on unseen rows."""
        if self.unseen <= self.rounding:
            return " That is only rounding: the fit is perfect."
        if self.beats_guessing:
            return ""
        gain = "no" if self.unseen >= self.guessing else "hardly"
        return f" That is {gain} better than guessing, which scores {number(self.guessing)}."


@dataclass(frozen=True, eq=False)
class Sweep:
    """The `errors` as one `option` of a problem, "degree" or "l2", runs through its `stops`."""

    problem: Problem
    option: str
    stops: Sequence[float]
    errors: Errors

    def name(self, stop: float) -> str:
        return f"degree {stop}" if self.option == "degree" else f"λ = {number(stop)}"

    def at(self, stop: float) -> Problem:
        if self.option == "l2":
            return replace(self.problem, l2=stop)
        return replace(self.problem, design=Design(self.problem.examples, int(stop)))

    @kept
    def trial(self, stop: float) -> Trial:
        return Trial.of(self.at(stop))

    @lazy
    def shrinking(self) -> tuple[dict[str, Columns], str]:
        """The largest weights at each λ that is ranked, and how far the penalty has pulled them."""
        return _shrinking(self)

    @property
    def is_sampled(self) -> bool:
        return self.errors.m < self.problem.examples.m

    @lazy
    def ranked(self) -> list[int]:
        """Which stops have a minimum, on all the rows and in every fold."""
        return np.flatnonzero(np.isfinite(self.errors.training + self.errors.validation)).tolist()

    def first_lowest(self, errors: Vector) -> float:
        """The ranked stop with the least error. Of those that differ by rounding, the first."""
        if not self.ranked:
            raise DataError(f"There is nothing to rank. {self.unranked_note}")
        errors, rounding = errors[self.ranked], ROUNDING * _guessing_error(self.problem)
        return self.stops[self.ranked[int(np.argmax(errors <= errors.min() + rounding))]]

    @lazy
    def best(self) -> float:
        return self.first_lowest(self.errors.validation)

    @property
    def unranked_note(self) -> str:
        left = [stop for i, stop in enumerate(self.stops) if i not in self.ranked]
        if not left:
            return ""
        which = listing(map(self.name, left), 4) if self.ranked else "any of these fits"
        if not self.problem.family.classifies:
            return f"Rounding hides the minimum for {which}. Turn on scaling."
        rows = "the sample" if self.is_sampled else "the rows"
        return (
            f"No minimum was found for {which}, on {rows} or on one of the folds, as happens when "
            "the classes separate. A fit with no minimum is not ranked; a larger λ gives it one."
        )

    @property
    def sample_note(self) -> str:
        if not self.is_sampled:
            return ""
        kept_alike = "λ/m and class balance" if self.problem.family.classifies else "λ/m"
        return f"The search uses a sample of {self.errors.m:,} rows, with the same {kept_alike}."


def by_degree(examples: Examples, scaling: str, centre: bool, l2: float) -> Sweep:
    problem = Problem(Design(examples), scaling, centre, l2)
    degrees = [d for d in affordable_degrees(problem, HIGHEST_DEGREE) if _can_fit(examples, d)]
    return Sweep(problem, "degree", degrees, _swept(problem, degrees, [l2]))


def by_penalty(design: Design, scaling: str, centre: bool, l2s: Sequence[float]) -> Sweep:
    problem = Problem(design, scaling, centre)
    affordable_degrees(problem, design.degree, needed=design.degree)
    return Sweep(problem, "l2", l2s, _swept(problem, [design.degree], l2s))


def _can_fit(examples: Examples, degree: int) -> bool:
    """A sample may take a degree that is past the limit for all the rows."""
    try:
        Design(examples, degree)
    except DataError:
        return False
    return True


def _guessing_error(problem: Problem) -> float:
    family, y = problem.family, problem.examples.y
    return family.error(np.full(len(y), family.guess(y.mean())), y)


def _swept(problem: Problem, degrees: Sequence[int], l2s: Sequence[float]) -> Errors:
    rows = affordable_rows(problem, degrees[-1])
    errors = sweep(problem, degrees, l2s, rows)
    # With only a row or two of a rare label, a sample can separate where the table does not.
    lost = np.isnan(errors.training[0, 0] + errors.validation[0, 0])
    if lost and errors.m < problem.examples.m and problem.exact.status == "converged":
        errors = sweep(problem, degrees, l2s, LARGER_SAMPLE * rows)
    return replace(errors, training=errors.training.ravel(), validation=errors.validation.ravel())


@dataclass(frozen=True)
class Advice:
    """`stop` is what to use: the search's best, unless all the rows prefer the current one."""

    stop: float
    finding: str


def advise(found: Sweep, current: float, yours: Trial) -> Advice:
    """`yours` is the model as it stands, with the option at `current`."""
    best, error = found.best, found.problem.family.error_name
    name, trial = found.name(best), yours if best == current else found.trial(best)
    compared = best != current and yours.has_minimum
    lowest, own = contrasted(trial.unseen, yours.unseen if compared else trial.unseen)
    if len(found.ranked) == 1:
        finding = f"Only {name} can be ranked. Its {error} on unseen rows is {lowest}."
    elif found.is_sampled:
        finding = (
            f"In the sample, {name} does best. Cross-validated on all {trial.model.m:,} rows, its "
            f"{error} is {lowest}."
        )
    else:
        finding = f"Of these, {name} does best on unseen rows, with {error} {lowest}."
    finding += trial.remark

    if compared:
        finding += f" Your {found.name(current)} scores {own}"
        if yours.unseen < trial.unseen - trial.rounding:
            return Advice(current, f"{finding}, so keep it.")
        close = yours.unseen < 1.01 * trial.unseen + trial.rounding
        finding += ", so there is little to gain." if close else "."
    if (closest := found.first_lowest(found.errors.training)) != best:
        finding += f" Training error alone would pick {found.name(closest)}."
    return Advice(best, finding)


@dataclass(frozen=True, eq=False)
class Fit:
    role: str
    name: str
    trial: Trial


def three_fits(found: Sweep) -> tuple[list[Fit], str]:
    """The simplest, the best and the most flexible, each named for what its errors show."""
    middle, stops = found.best, [found.stops[i] for i in found.ranked]
    simplest, freest = (stops[0], stops[-1]) if found.option == "degree" else (stops[-1], stops[0])
    shown, trials = list(dict.fromkeys([simplest, middle, freest])), {}
    for i, stop in enumerate(shown):
        with stage(i, len(shown)):
            trials[stop] = found.trial(stop)
    # On all the rows, a sample's best may lose to one of the others.
    rounding = trials[middle].rounding
    winner = min(shown, key=lambda stop: trials[stop].unseen + (0 if stop == middle else rounding))
    best = trials[winner]

    def role(stop: float) -> str:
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
        f"unseen rows.{best.remark}"
    )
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
    sample, l2s = sampled(found.problem, found.errors.m), np.array(found.stops)[found.ranked]
    share = sample.examples.m / found.problem.examples.m
    weights: Matrix = np.array([replace(sample, l2=l2 * share).optimum[1:] for l2 in l2s])
    largest = np.argsort(-np.abs(weights).max(axis=0))[:MOST_WEIGHTS]
    curves = {sample.design.names[j]: {"x": l2s, "y": weights[:, j]} for j in largest}

    first, last = np.hypot.reduce(np.abs(weights[[0, -1]]), axis=1, initial=0)
    training = found.errors.training[found.ranked]
    gain = _guessing_error(sample) - training
    if gain[0] <= ROUNDING * training[0]:
        return curves, "The features explain nothing here, so a penalty has nothing to shrink."
    whose = "the sample's weights" if found.is_sampled else "the weights"
    span = f"From λ = {number(l2s[0])} to {number(l2s[-1])}, the overall size √Σw² of {whose}"
    if last > 0.99 * first:
        return curves, f"{span} hardly falls from {number(first, 3)}."
    finding = f"{span} falls from {number(first, 3)} to {number(last, 3)}"
    if gain[-1] < 0.1 * gain[0]:
        finding += ", which leaves little but the intercept"
    return curves, f"{finding}."
