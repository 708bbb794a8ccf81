"""Two models side by side: each one's errors, and whether the difference is more than noise."""

from dataclasses import dataclass
from typing import Literal

from ...assessment import CLEARLY_BETTER, OBVIOUS, WORTH_HAVING
from ...common.wording import number, percent
from ...data.examples import Examples
from ...solving.problem import Problem
from ...validation import ROUNDING, Fit, Score, exact_fit, mark, score


@dataclass(frozen=True, eq=False)
class Trial:
    """An exact fit with its errors, all on every row. Those on a test set come with no `score`."""

    model: Fit
    training: float
    unseen: float
    guessing: float
    has_minimum: bool
    score: Score | None

    @classmethod
    def of(cls, problem: Problem, test: Examples | None = None) -> "Trial":
        model, examples = exact_fit(problem), problem.examples
        training, settled = mark(model, examples, examples).error, model.status == "converged"
        if test:
            marks = mark(model, examples, test)
            return cls(model, training, marks.error, marks.baseline, settled, None)
        found = score(problem)
        settled = settled and not found.unsettled
        return cls(model, training, found.error, found.baseline, settled, found)

    @property
    def rounding(self) -> float:
        return ROUNDING * self.guessing

    @property
    def beats_guessing(self) -> bool:
        return self.unseen < (1 - WORTH_HAVING) * self.guessing

    def is_clearly_worse_than(self, other: "Trial") -> bool:
        return self.unseen > (1 + 2 * CLEARLY_BETTER) * other.unseen + self.rounding

    @property
    def remark(self) -> str:
        """What to add after its error on unseen rows."""
        if self.unseen <= self.rounding:
            return "That is only rounding: the fit is perfect."
        if self.beats_guessing:
            return ""
        gain = "no" if self.unseen >= self.guessing else "hardly"
        return f"That is {gain} better than guessing, which scores {number(self.guessing)}."


@dataclass(frozen=True)
class Standing:
    """How one model's error stands to another's. `words` follow "the error is"."""

    kind: Literal["better", "worse", "noise", "same", "unknown"]
    words: str


def standing(ours: Score, theirs: Score) -> Standing:
    """Both scores must be of the same rows and folds."""
    if ours.unsettled or theirs.unsettled:
        return Standing("unknown", "not comparable, as a fit has no minimum")
    gain = ours.gain_over(theirs)
    if abs(gain.amount) <= ROUNDING * theirs.baseline:
        return Standing("same", "the same")
    if ours.error > 2 * theirs.error:
        words = "more than double"
    else:
        share = percent(abs(gain.amount) / theirs.error)
        words = f"{share} {'lower' if gain.amount > 0 else 'higher'}"
    if not gain.is_clear:
        if abs(gain.amount) <= OBVIOUS * max(ours.error, theirs.error):
            return Standing("noise", f"{words}, which is within the noise between folds")
        words += ", though that varies widely between folds"
    return Standing("better" if gain.amount > 0 else "worse", words)
