"""A curve's errors as its degree or its penalty changes, and what the penalty does to it."""

from dataclasses import replace

from ...common.errors import DataError
from ...data.examples import Examples
from ...design.design import Design
from ...solving.problem import Problem
from ...validation import Errors, affordable_rows, sweep
from ..practice.trials import check_can_validate

DEGREES = tuple(range(1, 13))


def errors_along(examples: Examples, degrees: tuple[int, ...], l2s: tuple[float, ...]) -> Errors:
    """On training and on unseen rows, in one list. Only the degree or only λ may vary."""
    problem = Problem(Design(examples, degrees[0]))
    check_can_validate(problem, degrees[-1])
    errors = sweep(problem, degrees, l2s, affordable_rows(problem, degrees[-1]))
    if errors.best is None:
        raise DataError("None of these curves can be scored on this table.")
    return replace(errors, training=errors.training.ravel(), validation=errors.validation.ravel())


def cost_parts(problem: Problem) -> dict[str, float]:
    """The lowest cost, as what the misses add to it and what the penalty does."""
    J, penalty = problem.exact.cost, float(problem.cost.penalties(problem.optimum[None])[0])
    return {"J": J, "misses": J - penalty, "penalty": penalty}


def shrinking(problem: Problem, alpha: float) -> dict[str, float]:
    """The factor by which each step multiplies a weight, before it moves."""
    return {"l2": problem.l2, "factor": 1 - alpha * problem.l2 / problem.examples.m}
