"""One cost to minimise, and both ways of doing so."""

import math
import time
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ..common.arrays import Matrix, Vector, triangular_factor
from ..common.errors import DataError
from ..common.lazy import lazy
from ..common.limits import MAX_ITERATIONS
from ..common.wording import names, quote
from ..data.examples import Examples
from ..design.basis import Basis
from ..design.design import Design
from ..textbook.descent import gradient_descent
from ..textbook.scaling import SCALINGS
from .agreement import CONVERGED_DIGITS, Yardstick
from .cost import Cost
from .curvature import Curvature
from .exact import Solution, best, best_unpenalised
from .model import Model
from .run import Progress, Run, follow

# An open-ended descent takes at most this many steps, and fewer when each step is dear.
PATIENCE = 400_000
CELLS_PER_CHEAP_STEP = 5_000
# A coefficient this small, beside what it could have been, is as good as zero.
NEGLIGIBLE = 1e-5


@dataclass(frozen=True, eq=False)
class Problem:
    """A design, with the scaling that descent works in and the penalty λ on those weights."""

    design: Design
    scaling: str = "zscore"
    centre: bool = True
    l2: float = 0.0

    def __post_init__(self) -> None:
        if self.scaling not in SCALINGS:
            raise DataError(f"The scalings are {names(SCALINGS)}, not {quote(self.scaling)}.")
        if not 0 <= self.l2 < math.inf:
            raise DataError("λ must be a number that is 0 or more. Use 0 for no penalty.")

    @property
    def examples(self) -> Examples:
        return self.design.examples

    @property
    def is_linear(self) -> bool:
        return self.examples.target.kind == "linear"

    @property
    def many_solutions(self) -> bool:
        return self.l2 == 0 and self.design.redundancy.found

    def on(self, examples: Examples) -> "Problem":
        """The same settings on other examples."""
        return replace(self, design=Design(examples, self.design.degree, self.design.intercept))

    @property
    def working_design(self) -> Design:
        """Powers of centred x when scaling, unless the course's order is asked for."""
        return self.design if self.centre and self.scaling != "none" else self.design.uncentred

    @lazy
    def basis(self) -> Basis:
        return self.working_design.basis(self.scaling)

    @lazy
    def cost(self) -> Cost:
        return self.working_design.cost(self.basis, self.l2)

    @lazy
    def exact(self) -> Model:
        started = time.perf_counter()
        with np.errstate(all="ignore"):
            if self.l2 == 0:
                solution = best_unpenalised(self.design)
            else:
                solution = best(self.working_design, self.basis, self.l2)
        if not np.isfinite(solution.coefficients).all():
            raise DataError(
                "The coefficients are too large for a computer's numbers. "
                "Lower the degree, or give the columns in other units."
            )
        return self._model(solution, started)

    @lazy
    def optimum(self) -> Vector:
        """The exact solution, as descent's θ."""
        return self.basis.express(self.exact.solution.theta, self.exact.solution.basis)

    def scores(self, model: Model) -> Vector:
        """A model's z on every training row."""
        basis = model.solution.basis
        design = self.design if basis.origin is self.design.origin else self.design.uncentred
        return basis.combine(design.expanded, model.solution.theta)

    @lazy
    def _summary_rows(self) -> Matrix:
        return self.working_design.summary.rows(self.basis)[0]

    def _curvature(self, rows: Matrix, is_bound: bool = False) -> Curvature:
        rank = self.design.redundancy.rank if self.l2 == 0 else self.basis.size
        curvature = Curvature.of(np.vstack([rows, self.cost.penalty_rows()]), rank, is_bound)
        if not (rank and 1e-305 < curvature.values[0] < 1e305):
            raise DataError(
                "Descent cannot work with these features as they are: their squares are "
                "beyond a computer's numbers. Turn on scaling."
            )
        return curvature

    @lazy
    def curvature(self) -> Curvature:
        """The most that the cost bends anywhere. Any α below its limit is safe."""
        rows = self._summary_rows * math.sqrt(self.cost.loss.greatest_curvature)
        return self._curvature(rows, is_bound=not self.is_linear)

    @lazy
    def curvature_at_minimum(self) -> Curvature:
        """Squared error bends alike everywhere; log loss flattens as it grows confident."""
        if self.is_linear:
            return self.curvature
        stride = 1 + self.examples.m // max(20_000, 20 * self.basis.size)
        rows = self.cost.on_rows(slice(None, None, stride)).weighted_rows(self.optimum)
        return self._curvature(triangular_factor(rows))

    @lazy
    def yardstick(self) -> Yardstick | None:
        """None where there is no minimum to compare with."""
        if self.exact.status != "converged":
            return None
        summary = self.design.summary
        spread = max(summary.sigma[-1], 1e-6 * abs(summary.mean[-1])) if self.is_linear else 1.0
        smallest = self.design.standard.reach(np.full(self.basis.size, NEGLIGIBLE * spread))
        sizes = np.maximum(np.abs(self.exact.solution.coefficients), smallest)
        rows = self._summary_rows / spread
        return Yardstick(self.basis, self.optimum, rows, None if self.many_solutions else sizes)

    def steps_needed(self, alpha: float, theta: Vector | None = None) -> float:
        """About how many steps it takes to converge from θ (zeros by default); ∞ for never.

        The bowl's shape at the minimum gives this in closed form, without taking the steps.
        """
        if self.yardstick is None or alpha >= self.curvature_at_minimum.limit:
            return math.inf
        error = (0 if theta is None else theta) - self.optimum
        steps = np.unique(np.rint(np.geomspace(1, 1e15, 700)))
        left = self.curvature_at_minimum.error_after(steps, alpha, error)
        short = np.flatnonzero(self.yardstick.digits_left(left) < CONVERGED_DIGITS)
        return float(np.append(steps, math.inf)[short[-1] + 1 if len(short) else 0])

    def descend(
        self,
        alpha: float | None = None,
        iterations: int | None = None,
        *,
        start: Vector | None = None,
        patience: int = PATIENCE,
        progress: Progress | None = None,
    ) -> Model:
        """Run gradient descent: for `iterations` steps, or else until it converges."""
        _check_pace(alpha, iterations)
        safe_alpha, yardstick = self.curvature.safe_alpha, self.yardstick
        alpha = safe_alpha if alpha is None else alpha
        start = np.zeros(self.basis.size) if start is None else start
        dearness = (1 if self.is_linear else 3) + self.cost.X.size // CELLS_PER_CHEAP_STEP
        steps = iterations
        if steps is None:
            steps = max(patience // dearness, 1_000)
            if self.steps_needed(alpha, start) > 1.5 * steps:
                steps = max(steps // 40, 300)  # It will not get there, so only show the way.

        started = time.perf_counter()
        run = follow(
            gradient_descent(self.cost.evaluate, alpha, start),
            alpha,
            int(steps),
            yardstick,
            stop_on_arrival=iterations is None,
            largest_batch=max(8_192 // dearness, 8),
            progress=progress,
        )
        theta = run.thetas[-1]
        with np.errstate(all="ignore"):
            coefficients = self.basis.own_units(theta)
        status = self._status(run)
        solution = Solution(self.basis, theta, coefficients, run.costs[-1], run.steps, status)
        return self._model(solution, started, run)

    def theta_at(self, run: Run, step: int) -> Vector:
        """θ after any step of a run, retraced from the last one that was kept."""
        nearest = int(np.searchsorted(run.kept, step, side="right")) - 1
        path = gradient_descent(self.cost.evaluate, run.alpha, run.thetas[nearest])
        return next(islice(path, step - int(run.kept[nearest]), None))[0]

    def _status(self, run: Run) -> str:
        if self.exact.status == "separated":
            return "separated"
        if run.digits >= CONVERGED_DIGITS and not run.blew_up:
            return "converged"
        if run.alpha < self.curvature.limit * (1 - 1e-12):
            return "unfinished"
        # Log loss may forgive an α above the safe limit, because it flattens on the way down.
        hopeless = self.is_linear or run.blew_up or run.alpha >= self.curvature_at_minimum.limit
        return "diverged" if hopeless or run.climbing else "unfinished"

    def _model(self, solution: Solution, started: float, run: Run | None = None) -> Model:
        examples, notes = self.examples, self.design.notes()
        if solution.status == "separated":
            notes.append("The classes separate, so no weights are best. Add a penalty λ.")
        seconds = time.perf_counter() - started
        return Model(
            solution, examples.encoder, examples.target, examples.m, tuple(notes), seconds, run
        )


def _check_pace(alpha: float | None, iterations: int | None) -> None:
    if alpha is not None and not 0 < alpha < math.inf:
        raise DataError("α must be a number above 0. Leave it out to have it chosen for you.")
    if iterations is not None and not (0 <= iterations <= MAX_ITERATIONS and iterations % 1 == 0):
        raise DataError(f"Iterations must be a whole number from 0 to {MAX_ITERATIONS:,}.")
