"""One step of each method, with every number that goes into it."""

from dataclasses import dataclass

import numpy as np

from ...common.arrays import Matrix, Vector
from ...common.wording import contrasted, number
from ...design.basis import Basis
from ...solving.problem import Problem
from ...solving.run import Run

SHOWN_ROWS = 4
# Relative to its neighbours, anything this small is a zero that rounding has disturbed.
DUST = 1e-12


@dataclass(frozen=True, eq=False)
class WorkedStep:
    """The first few rows in full, then the sums over all of them.

    `rolled` is where momentum carries θ on to, from the `updated` one of a plain step.
    """

    theta: Vector
    rows: Matrix
    y: Vector
    predictions: Vector
    errors: Vector
    error_sums: Vector
    shrinkage: Vector
    gradient: Vector
    updated: Vector
    rolled: Vector | None
    cost: float
    next_cost: float

    @property
    def finding(self) -> str:
        before, after = contrasted(self.cost, self.next_cost, 7)
        if before == after:
            return f"This step leaves the cost at {before}: any change is lost in rounding."
        return f"This step takes the cost from {before} to {after}."


def first_rows(problem: Problem) -> tuple[Matrix, Vector]:
    examples = problem.examples
    return problem.basis.rows(examples.encoded(slice(SHOWN_ROWS))), examples.y[:SHOWN_ROWS]


def work_descent_step(problem: Problem, run: Run, step: int) -> WorkedStep:
    cost, (rows, y), alpha = problem.cost, first_rows(problem), run.alpha
    with np.errstate(all="ignore"):
        theta = run.theta_at(step - 1, cost.evaluate)
        rolled = run.theta_at(step, cost.evaluate) if run.method.remembers else None
        J, gradient = cost.evaluate(theta)
        z, shrinkage, updated = rows @ theta, cost.shrinkage * theta, theta - alpha * gradient
        f, sums = cost.loss.predict(z), (gradient - shrinkage) * problem.examples.m
        next_J = cost.evaluate(updated if rolled is None else rolled)[0]
    return WorkedStep(
        theta, rows, y, f, f - y, sums, shrinkage, gradient, updated, rolled, J, next_J
    )


@dataclass(frozen=True, eq=False)
class ExactStep:
    """XᵀWX + λD, the right side Xᵀ(y − f), and the change of θ from zeros that solves them.

    For least squares W is 1 and f is 0, so this is the normal equation itself.
    """

    square: Matrix
    right: Vector
    change: Vector
    finding: str


def work_exact_step(problem: Problem) -> ExactStep:
    cost, m, zeros = problem.cost, problem.examples.m, np.zeros(problem.basis.size)
    J, gradient = cost.evaluate(zeros)
    with np.errstate(over="ignore"):
        square, right = m * cost.hessian(zeros), -m * gradient
    size, exact = np.sqrt(square.diagonal()), problem.exact
    if problem.family.is_quadratic:
        change = problem.optimum
        finding = f"One solve gives the lowest cost, {number(exact.cost, 6)}, with no α at all."
    else:
        unit = np.where(size > 0, size, 1)  # Columns of one size lose the fewest digits.
        change = np.linalg.lstsq(square / unit / unit[:, None], right / unit)[0] / unit
        before, after = contrasted(J, cost.evaluate(change)[0])
        ending = (
            f"ends at {number(exact.cost)}"
            if exact.status == "converged"
            else f"finds no lowest cost: it was stopped at {number(exact.cost)}"
        )
        finding = (
            f"This one step takes the cost from {before} to {after}. Newton's method repeats it "
            f"with fresh weights, and {ending}."
        )
    if problem.many_solutions:
        finding = "This matrix has no inverse, because some columns are redundant. Many θ solve it."
    dust = np.abs(square) < DUST * size * size[:, None]
    return ExactStep(np.where(dust, 0.0, square), right, change, finding)


def term_names(problem: Problem) -> list[str]:
    """The terms as they are before scaling: (x − 5)² where x is centred first."""
    basis, names = problem.basis, problem.examples.encoder.names
    if basis.origin is not None:
        names = [
            f"{name} {'+' if mean < 0 else '−'} {number(abs(mean), 5)}" if mean else name
            for name, mean in zip(names, basis.origin, strict=True)
        ]
    return basis.terms.names(names)


def shifts(basis: Basis) -> Vector:
    return np.where(np.abs(basis.shift) < DUST * basis.scale, 0.0, basis.shift)


@dataclass(frozen=True, eq=False)
class Journey:
    """One row on its way into X: each term before and after scaling."""

    names: list[str]
    terms: Vector
    scaled: Vector


def follow_row(problem: Problem, values: Matrix) -> Journey:
    basis = problem.basis
    expanded = basis.terms.expand(problem.examples.encoder.encode(values), basis.origin)
    scaled = basis.design(expanded)[0, int(basis.intercept) :]
    return Journey(term_names(problem), expanded[0], scaled)
