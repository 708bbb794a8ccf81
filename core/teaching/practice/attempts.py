"""What a learner's code would have printed: if it is right, and if it makes each slip."""

import math
import time
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ...common.arrays import Matrix, Vector
from ...common.lazy import lazy
from ...common.wording import number
from ...design.basis import Basis
from ...solving.cost import Cost
from ...solving.problem import Problem
from ...textbook.descent import Evaluate, gradient_descent
from .slips import Slip, faulty_objectives, faulty_steps, intercept_from_weight

# Where the learner gives no α or no steps, these are tried for a descent that stopped early.
USUAL_ALPHAS = (0.01, 0.1, 0.001, 0.03, 0.3)
USUAL_STEPS = 10_000
MOST_KEPT_NUMBERS = 3_000_000
SAMPLE_SIGMA = Slip(
    "sample_sigma",
    "The scaling uses the sample σ, which divides by m − 1, as pandas does. "
    "The course divides by m: use `std(ddof=0)`.",
)


class OutOfTime(Exception):
    """A descent passed the deadline, or grew too long to keep."""


@dataclass(frozen=True, eq=False)
class Attempt:
    """Each row of `thetas` is a θ that this code might print, and of `costs` the J beside it.

    `costs` has two columns, because many loops record J just before their last update.
    """

    slip: Slip | None
    basis: Basis
    cost: Cost
    thetas: Matrix
    costs: Matrix


@dataclass(frozen=True, eq=False)
class Rehearsal:
    """Descent from zeros as the learner ran it. With no `steps`, they claim the final answer."""

    problem: Problem
    alpha: float | None
    steps: int | None
    deadline: float

    def right(self) -> Attempt:
        problem = self.problem
        if self.steps is None:
            return _settled(None, problem.basis, problem.cost, problem.optimum, problem.exact.cost)
        return _last(self._right_path)

    def faulty(self) -> Iterator[Attempt]:
        return self._faulty_answers() if self.steps is None else self._faulty_descents()

    def unfinished(self) -> Iterator[Attempt]:
        """Descents that stopped before the end that is claimed."""
        if self.steps is not None:
            advice = "A right descent passes through these numbers at step {step}, before the end. "
            slip = Slip("too_few_steps", advice + "Check how often your loop runs.")
            yield replace(self._right_path, slip=slip)
            return
        basis, cost = self.problem.basis, self.problem.cost
        for alpha in [self.alpha] if self.alpha else USUAL_ALPHAS:
            if alpha < self.problem.bowl.curvature_at_minimum.limit:
                advice = f"A right descent with α = {number(alpha)} passes through these numbers "
                slip = Slip("too_few_steps", advice + "at step {step}. Let it run for longer.")
                yield self._walk(slip, basis, cost, cost.evaluate, alpha)
                for slip, evaluate in intercept_from_weight(cost, alpha):
                    yield _last(self._walk(slip, basis, cost, evaluate, alpha))

    @lazy
    def _right_path(self) -> Attempt:
        assert self.alpha is not None
        cost = self.problem.cost
        return self._walk(None, self.problem.basis, cost, cost.evaluate, self.alpha)

    def _faulty_descents(self) -> Iterator[Attempt]:
        assert self.alpha is not None
        problem = self.problem
        for basis, cost in self._sample_scaled():
            yield _last(self._walk(SAMPLE_SIGMA, basis, cost, cost.evaluate, self.alpha))
        for slip, evaluate in faulty_steps(problem.cost, problem.examples.m, self.alpha):
            yield _last(self._walk(slip, problem.basis, problem.cost, evaluate, self.alpha))

    def _faulty_answers(self) -> Iterator[Attempt]:
        """Only a slip that changes the cost itself can move its lowest point."""
        problem = self.problem
        changed = [(SAMPLE_SIGMA, basis, cost) for basis, cost in self._sample_scaled()]
        for slip, cost, _ in faulty_objectives(problem.cost, problem.examples.m):
            if cost is not problem.cost:
                changed.append((slip, problem.basis, cost))
        for slip, basis, cost in changed:
            self._check_time()
            if not cost.penalty.any():
                unpenalised = replace(problem, l2=0.0).exact.solution
                theta = basis.express(unpenalised.theta, unpenalised.basis)
            else:
                fast = problem.family.fast_cost(problem.working_design, basis)
                theta = problem.family.minima(problem.design, fast, cost.penalty[None])[0].theta
            yield _settled(slip, basis, cost, theta, cost.evaluate(theta)[0])

    def _sample_scaled(self) -> Iterator[tuple[Basis, Cost]]:
        problem, m = self.problem, self.problem.examples.m
        if problem.scaling == "zscore":
            basis = replace(problem.basis, scale=problem.basis.scale * math.sqrt(m / (m - 1)))
            yield basis, problem.family.cost(problem.working_design, basis, problem.l2)

    def _walk(
        self, slip: Slip | None, basis: Basis, cost: Cost, evaluate: Evaluate, alpha: float
    ) -> Attempt:
        """Every step, up to the last or until θ stops changing."""
        steps = USUAL_STEPS if self.steps is None else self.steps
        thetas, costs = array("d"), array("d")
        before = b""
        for theta, J in islice(gradient_descent(evaluate, alpha, np.zeros(basis.size)), steps + 1):
            self._check_time()
            thetas.frombytes(now := theta.tobytes())
            costs.append(J)
            if len(thetas) > MOST_KEPT_NUMBERS:
                raise OutOfTime
            if now == before:
                break
            before = now
        after_and_before = np.column_stack([costs, costs[:1] + costs[:-1]])
        return Attempt(slip, basis, cost, np.reshape(thetas, (-1, basis.size)), after_and_before)

    def _check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime


def _settled(slip: Slip | None, basis: Basis, cost: Cost, theta: Vector, J: float) -> Attempt:
    return Attempt(slip, basis, cost, theta[None], np.array([[J, J]]))


def _last(path: Attempt) -> Attempt:
    return replace(path, thetas=path.thetas[-1:].copy(), costs=path.costs[-1:].copy())
