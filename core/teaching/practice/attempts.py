"""What a learner's code would have printed: if it is right, and if it makes each slip."""

import time
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ...common.arrays import Matrix, Vector
from ...common.lazy import lazy
from ...common.reporting import report
from ...common.wording import number
from ...solving.cost import Cost
from ...textbook.descent import Evaluate, gradient_descent
from .slips import Slip, faulty_objectives, faulty_steps, intercept_from_weight
from .ways import Way

# Where the learner gives no α or no steps, these are tried for a descent that stopped early.
USUAL_ALPHAS = (0.01, 0.1, 0.001, 0.03, 0.3)
USUAL_STEPS = 10_000
MOST_KEPT_NUMBERS = 3_000_000
RIGHT = "Right, to the digits that you typed."
TOO_FEW_STEPS = Slip(
    "too_few_steps",
    "A right descent passes through these numbers at step {step}, before the end. "
    "Check how often your loop runs.",
)


class OutOfTime(Exception):
    """A descent passed the deadline, or grew too long to keep."""


@dataclass(frozen=True, eq=False)
class Attempt:
    """Each row of `thetas` is a θ that this code might print, and of `costs` the J beside it.

    `costs` has two columns, because many loops record J just before their last update.
    `penalties` is the penalty's part of each. `verdict` is what to say if there is no `slip`.
    """

    thetas: Matrix
    costs: Matrix
    penalties: Matrix
    slip: Slip | None = None
    verdict: str = RIGHT
    first_step: int = 0

    @classmethod
    def at(cls, theta: Vector, cost: Cost, verdict: str = RIGHT) -> "Attempt":
        thetas = theta[None]
        J, penalty = cost.values(thetas), cost.penalties(thetas)
        return cls(thetas, np.tile(J, (1, 2)), np.tile(penalty, (1, 2)), verdict=verdict)

    def part(self, start: int, stop: int | None = None) -> "Attempt":
        rows = slice(start, stop)
        return replace(
            self,
            thetas=self.thetas[rows].copy(),
            costs=self.costs[rows].copy(),
            penalties=self.penalties[rows].copy(),
            first_step=self.first_step + rows.indices(len(self.thetas))[0],
        )


@dataclass(frozen=True, eq=False)
class Rehearsal:
    """Descent from zeros as the learner ran it. With no `steps`, they claim the final answer."""

    way: Way
    alpha: float | None
    steps: int | None
    deadline: float

    @property
    def cost(self) -> Cost:
        return self.way.problem.cost

    @lazy
    def lowest(self) -> Attempt | None:
        """The final answer, where there is one."""
        self.check_time()
        problem = self.way.problem
        if problem.exact.status != "converged":
            return None
        J = problem.exact.cost
        return replace(Attempt.at(problem.optimum, self.cost), costs=np.array([[J, J]]))

    @property
    def answer(self) -> Attempt | None:
        return self.lowest if self.steps is None else self._path.part(-2, -1)

    def right(self) -> Iterator[Attempt]:
        if self.answer:
            yield self.answer
        if self.steps:
            verdict = (
                "Your descent is right. These numbers come one step later, as they do from a "
                "loop that counts from 0."
            )
            yield replace(self._path.part(-1), verdict=verdict)

    def faulty(self) -> Iterator[Attempt]:
        if self.alpha is None or self.steps is None:
            yield from self._faulty_answers()
            return
        for slip, evaluate in faulty_steps(self.cost, self.alpha):
            yield replace(self._walk(evaluate, self.alpha, self.steps).part(-1), slip=slip)

    def unfinished(self) -> Iterator[Attempt]:
        """Descents that stop early. That is a slip only where more steps are claimed."""
        if self.steps is not None:
            yield replace(self._path.part(0, -2), slip=TOO_FEW_STEPS)
            return
        alphas = [self.alpha] if self.alpha else USUAL_ALPHAS
        limit = self.way.problem.bowl.curvature.limit
        for alpha in filter(lambda alpha: self.alpha or alpha < limit, alphas):
            verdict = (
                f"Your descent is right: with α = {number(alpha)}, it gives these numbers at about "
                "step {step}. They are not the final answer."
            )
            path = self._walk(self.cost.evaluate, alpha, USUAL_STEPS)
            yield replace(path.part(1), verdict=verdict)
            if alpha == alphas[0]:
                for slip, evaluate in intercept_from_weight(self.cost, alpha):
                    yield replace(self._walk(evaluate, alpha, USUAL_STEPS).part(-1), slip=slip)

    def is_erratic(self) -> bool:
        """Whether the steps magnify rounding so much that two right programs would part ways."""
        if self.alpha is None or self.steps is None or self.way.problem.family.is_quadratic:
            return False
        if self.alpha < self.way.problem.bowl.curvature.limit:
            return False
        nudged = self._walk(self.cost.evaluate, self.alpha * (1 + 1e-13), self.steps)
        return not np.allclose(nudged.thetas[-1], self._path.thetas[-2], 1e-6, 0, equal_nan=True)

    def check_time(self) -> None:
        if (left := self.deadline - time.monotonic()) < 0:
            raise OutOfTime
        report(1 / (1 + left))

    @lazy
    def _path(self) -> Attempt:
        """A right descent, with one step more than is claimed."""
        assert self.alpha is not None and self.steps is not None
        return self._walk(self.cost.evaluate, self.alpha, self.steps + 1)

    def _faulty_answers(self) -> Iterator[Attempt]:
        """Only a slip that changes the cost itself can move its lowest point."""
        problem = self.way.problem
        for slip, cost, _ in faulty_objectives(self.cost):
            if cost is self.cost:
                continue
            self.check_time()
            if cost.penalty[0]:  # No problem of ours penalises b.
                working = problem.working_design
                mix = working.safest.express(np.eye(working.size), problem.basis).T
                theta = problem.family.minima(working, cost.penalty[None], mix)[0].theta
            else:
                theta = replace(problem, l2=float(cost.penalty[-1])).optimum
            yield replace(Attempt.at(theta, cost), slip=slip)

    def _walk(self, evaluate: Evaluate, alpha: float, steps: int) -> Attempt:
        """Every step, up to the last or until θ stops changing."""
        size = len(self.cost.penalty)
        numbers, costs = array("d"), array("d")
        before, repeats = b"", 0
        for theta, J in islice(gradient_descent(evaluate, alpha, np.zeros(size)), steps + 1):
            self.check_time()
            numbers.frombytes(now := theta.tobytes())
            costs.append(J)
            if len(numbers) > MOST_KEPT_NUMBERS:
                raise OutOfTime
            before, repeats = now, repeats + (now == before)
            if repeats == 2:
                break
        thetas = np.reshape(numbers, (-1, size))
        penalties = self.cost.penalties(thetas)
        return Attempt(thetas, _after_and_before(np.array(costs)), _after_and_before(penalties))


def _after_and_before(values: Vector) -> Matrix:
    return np.column_stack([values, np.append(values[0], values[:-1])])
